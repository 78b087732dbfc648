/*
 * A hash by which a decoder's line finds its expected one among many of the same time. It is the
 * same for every spelling of a value, and leaves out the fields in which the two sides have been
 * seen to differ. Equal hashes prove nothing: they only say which line to compare first.
 */
#ifndef HARNESS_JUDGE_FINGERPRINT_H
#define HARNESS_JUDGE_FINGERPRINT_H

#include "generators/format/keys.h"

/* `left_out` has a flag for each key. */
uint64_t fingerprint(const struct value *line, const bool *left_out);
/* Leaves out the fields in which the two lines differ, and says whether any of them is new. */
bool fingerprint_leave_out_differences(const struct value *a, const struct value *b,
				       bool *left_out);

#endif
