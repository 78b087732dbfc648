/* A packed word drawn bit by bit, with a letter under each bit for the field that owns it. */
#ifndef HARNESS_EXPLAIN_BITS_H
#define HARNESS_EXPLAIN_BITS_H

#include "harness/explain/leaves.h"

/* '*' for a field in focus, and otherwise a space. `focus` may be NULL. */
char focus_mark(const struct selection *focus, const struct leaf *leaf);

/* The fields share one word. For a repeat of a layout, the legend skips what is zero. */
void draw_bits(struct buffer *out, const struct pair *pair, const struct leaf *fields, size_t count,
	       const struct selection *focus, bool repeat);

#endif
