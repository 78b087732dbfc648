/*
 * What became of one file between an older result and a newer one. A baseline and a comparison of
 * two runs both go by these rules: docs/baselines.md has them as a table.
 */
#ifndef HARNESS_ANALYSIS_OUTCOME_H
#define HARNESS_ANALYSIS_OUTCOME_H

#include "harness/results/results.h"

enum outcome {
	OUTCOME_NONE, /* nothing, or what the other side's failure already tells */
	/* Of a newer failure. */
	OUTCOME_WAS_PASSING,
	OUTCOME_WAS_UNSEEN,
	OUTCOME_WAS_FAILING_OTHERWISE,
	OUTCOME_WAS_OUT_OF_SIGHT,
	OUTCOME_WAS_NOT_RUN,
	/* Of an older failure. */
	OUTCOME_FIXED,
	OUTCOME_SAME,
	OUTCOME_ALTERED,
	OUTCOME_NOTHING_COMPARED,
	OUTCOME_NOT_SHOWN,
	OUTCOME_GETS_FURTHER,
	OUTCOME_HIDDEN,
	OUTCOME_NOT_RUN,
	/* Of a file that did not fail. */
	OUTCOME_SHOWS_LESS,
	OUTCOME_COUNT,
};

extern const struct outcome_meaning {
	enum change change;
	const char *phrase; /* it follows "3 files" */
} outcome_meanings[OUTCOME_COUNT];

/* One file in two runs. Either result is NULL if that run did not try it. */
struct file_history {
	const struct file_result *before, *now;
	const struct results *newer;
};

/* `miss` is one of that side's, or NULL for a failure that has none. */
enum outcome outcome_of_older(struct file_history file, const struct miss *miss);
enum outcome outcome_of_newer(struct file_history file, const struct miss *miss);
/* For a file that failed in neither run. */
enum outcome outcome_of_sight(struct file_history file);

/* Adds the fields that were declared before, and that the newer run does not declare. */
void list_lost_fields(const struct selection *before, const struct results *newer,
		      struct words *lost);

#endif
