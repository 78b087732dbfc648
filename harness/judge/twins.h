/* What the files of one case say about each other's failures. */
#ifndef HARNESS_JUDGE_TWINS_H
#define HARNESS_JUDGE_TWINS_H

#include "harness/results/results.h"

/* Says of each failure of a case whether its twin shares it. */
void settle_dependence(struct case_result *result);
/*
 * Gives each failure its class. `native` may be NULL: it is the
 * result for the same values in the decoder's own byte order and word size.
 */
void settle_classes(struct case_result *result, const struct results *run,
		    const struct file_result *native);

/* Two signals are two faults, and so are two refusals in other words. */
bool end_with_same_words(const struct file_result *a, const struct file_result *b);

#endif
