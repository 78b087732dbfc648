/* Says when a decoder fails, for the failures that have no wrong value to tell the cause. */
#ifndef HARNESS_CONDITIONS_WHEN_H
#define HARNESS_CONDITIONS_WHEN_H

#include "harness/results/results.h"

/* Runs the decoder on files that are written for the purpose, and that the run does not count. */
struct experiment {
	/* Sets a result for each twin. It fails only for a fault of the setup. */
	bool (*run)(const void *context, const struct loaded_case *loaded,
		    struct file_result files[ORDER_COUNT], struct error *error);
	const void *context;
};

/*
 * Sets each file's `when` afresh. The defects must have been named. `experiment` is NULL if the
 * decoder is not at hand, and a condition that rests on few files is then left out.
 */
bool find_conditions(struct results *results, const struct test_case *cases, size_t count,
		     const struct experiment *experiment, struct error *error);

/* If the decoder refuses even the plainest file, finds the parts of it that it refuses. */
bool find_refused_parts(struct results *results, const struct experiment *experiment,
			struct error *error);

#endif
