/* The files of a run's failures, and what the decoder makes of them, for the user to look at. */
#ifndef HARNESS_RUN_KEEP_H
#define HARNESS_RUN_KEEP_H

#include "generators/base/staging.h"
#include "harness/run/schedule.h"

/*
 * Decodes each file that fails the run once more, in a directory AREA-NAME-ORDER, which stays.
 * Without such a file, nothing is made.
 */
bool keep_failures(struct staging *staging, const struct schedule *schedule,
		   const struct results *results, struct error *error);

#endif
