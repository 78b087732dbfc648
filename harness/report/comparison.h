/* The reports of `report --compare`. */
#ifndef HARNESS_REPORT_COMPARISON_H
#define HARNESS_REPORT_COMPARISON_H

#include "harness/analysis/changes.h"
#include "harness/report/report.h"

enum {
	MAIL_WIDTH = 72
};

report_writer write_text_comparison, write_markdown_comparison, write_table_comparison;

/* The defect's name, or else what is wrong. */
void phrase_title(struct buffer *out, const struct changed_finding *change);
/* "attr/clockid be.data: attr[0].clockid   expected 4, got 67108864" */
void phrase_file(struct buffer *out, const struct failure *failure);

struct comparison_totals {
	size_t worse_pairs;
	size_t unrelated_pairs; /* that have no file in common */
};

struct comparison_totals comparison_totals_of(const struct report *report);

/* What a reader must know beyond the findings, as sentences. The caller releases them. */
struct words comparison_notes(const struct changes *changes);

#endif
