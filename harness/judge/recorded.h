/*
 * The right answer for a recording that has no listing: the reference decoder's
 * reading, with a reader for each kind of line, so that nothing is held in memory.
 */
#ifndef HARNESS_JUDGE_RECORDED_H
#define HARNESS_JUDGE_RECORDED_H

#include "harness/judge/expected.h"

/*
 * Reads the recording through once. A damaged one is an error. `size` is of all its lines'
 * bytes, and `largest` of any one line's.
 */
bool expected_of_recording(struct expected *expected, const char *path, uint64_t *size,
			   uint64_t *largest, struct error *error);
/* From here on, tells how far the decoder has come. `progress` may be NULL. */
void expected_show_progress(struct expected *expected, progress_handler *progress);
/* Fails if any of the answer could not be had, which voids the verdict. */
bool expected_release_recording(struct expected *expected, struct error *error);

#endif
