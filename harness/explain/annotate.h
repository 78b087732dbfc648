/* Lines of a recording as an annotated hex dump, both byte orders side by side. */
#ifndef HARNESS_EXPLAIN_ANNOTATE_H
#define HARNESS_EXPLAIN_ANNOTATE_H

#include "harness/explain/leaves.h"

enum {
	EXPLANATION_WIDTH = 100
};

/*
 * Draws the chosen fields of one line, and marks those in `focus`, which may be NULL.
 * Returns whether the limit or an index left any of them out.
 */
bool annotate_line(struct buffer *out, const char *title, const struct pair *pair,
		   const struct choice *choice, const struct selection *focus);

#endif
