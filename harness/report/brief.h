/* Many findings on one screen: a line for each. */
#ifndef HARNESS_REPORT_BRIEF_H
#define HARNESS_REPORT_BRIEF_H

#include "harness/analysis/findings.h"

/* `name_width` is that of the longest case name among the findings' first failures. */
void brief_add_heading(struct buffer *out, int name_width);
/* What the columns mean. */
void brief_add_legend(struct buffer *out);
void brief_add_finding(struct buffer *out, const struct finding *finding, int name_width);

#endif
