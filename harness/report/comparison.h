/* The reports of `report --compare`. */
#ifndef HARNESS_REPORT_COMPARISON_H
#define HARNESS_REPORT_COMPARISON_H

#include "harness/analysis/changes.h"
#include "harness/report/report.h"

report_writer write_text_comparison, write_markdown_comparison;

struct comparison_totals {
	size_t worse_pairs;
	size_t unrelated_pairs; /* that have no file in common */
};

struct comparison_totals comparison_totals_of(const struct report *report);

/* What a reader must know beyond the findings, as sentences. The caller releases them. */
struct words comparison_notes(const struct changes *changes);

#endif
