/* Counts as plain text, with a column for each byte order. */
#ifndef HARNESS_REPORT_SUMMARY_H
#define HARNESS_REPORT_SUMMARY_H

#include "harness/results/results.h"

/* "20 pass, 4 wrong (3 known)" */
void summary_add_tally(struct buffer *out, const struct tally *tally);

/* Defects and files by class; a row for each area and for damaged cases; reasons for not-shown. */
void summary_add_areas(struct buffer *out, const struct results *run);
/* A row for each run, and another for its damaged cases. */
void summary_add_matrix(struct buffer *out, const struct results *runs, size_t count);

#endif
