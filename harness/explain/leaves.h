/* The values of one line in both byte orders, in the order of their bytes. */
#ifndef HARNESS_EXPLAIN_LEAVES_H
#define HARNESS_EXPLAIN_LEAVES_H

#include "generators/format/line.h"
#include "harness/explain/choice.h"

/* A line as each order stores it. One of the two may be NULL. */
struct pair {
	const struct line *lines[ORDER_COUNT];
	enum byte_order main; /* never NULL; its offsets are the ones shown */
};

struct leaf {
	const struct value *values[ORDER_COUNT];
	const struct key *key;
	const char *path; /* within the line, with indexes */
	uint32_t offset, size;
	size_t rank;  /* in the listing */
	bool chosen;  /* false for another field */
	bool skipped; /* in an element that is left out */
};

/* All zero is empty. */
struct leaves {
	struct leaf *items;
	size_t count;
	struct arena arena;
};

/* Values that have no bytes of their own, such as "kind", are not among them. */
void leaves_collect(struct leaves *leaves, const struct pair *pair, const struct choice *choice);
void leaves_release(struct leaves *leaves);

static inline bool is_part_of_word(const struct value *value)
{
	return value->type == VALUE_NUMBER && !value->place.gathered &&
	       value->place.width < 8 * value->place.size;
}

/* Whether two trees have the same keys, types and lengths, so that they can form a pair. */
bool have_same_shape(const struct value *a, const struct value *b);

#endif
