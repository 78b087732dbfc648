/* A tool's profile, against the sums that follow from the expected samples. */
#ifndef HARNESS_JUDGE_SUMS_H
#define HARNESS_JUDGE_SUMS_H

#include "harness/judge/pairing.h"

/* Takes every expected sample, and notes each sum that differs. decoder.h describes `profile`. */
void sums_compare(struct pairing *pairing, const struct value *profile);

#endif
