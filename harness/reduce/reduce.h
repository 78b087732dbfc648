/* From a case that fails to the smallest listing that fails in the same way. */
#ifndef HARNESS_REDUCE_REDUCE_H
#define HARNESS_REDUCE_REDUCE_H

#include "harness/reduce/symptom.h"

struct reduction {
	const struct trial *setup;
	const struct symptom *symptom;
	void (*progress)(size_t trials, size_t lines); /* may be NULL */

	/*
	 * The result. It has a scaffold, so that what was taken out is filled with ordinary
	 * values and the file stays plausible. Release it after a failure too.
	 */
	struct loaded_case smallest;
	size_t trials;
	const char *cpuid; /* that must stay; may be NULL */
};

bool reduce_case(struct reduction *reduction, const struct loaded_case *loaded,
		 struct error *error);

#endif
