/* From a decoder and its cases to all that a report says. */
#ifndef HARNESS_RUN_PASSES_H
#define HARNESS_RUN_PASSES_H

#include "harness/run/keep.h"
#include "harness/store/baseline.h"

struct run_plan {
	struct schedule schedule;
	const struct catalogue *catalogue;
	struct baseline *baseline; /* may be NULL */
	const char *update;	   /* the path of a baseline to rewrite; may be NULL */
	struct staging *keep;	   /* for the directories of the failures; may be NULL */
	unsigned edition;	   /* the latest of the cases */
};

/* Adds to results that name the decoder. They can be reported after a failure too. */
bool run_passes(const struct run_plan *plan, struct results *results, struct error *error);

#endif
