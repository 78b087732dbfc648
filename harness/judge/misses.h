/* Differences, folded into one miss for each field. */
#ifndef HARNESS_JUDGE_MISSES_H
#define HARNESS_JUDGE_MISSES_H

#include "generators/format/keys.h"
#include "generators/format/line.h"
#include "harness/results/results.h"

/* The way from a line down to one of its values, innermost first. */
struct key_step {
	const struct key_step *outer; /* NULL for the line itself */
	const struct key *key;
	bool indexed;
	uint64_t index;
};

struct difference {
	const struct key_step *at;
	const struct line *line;      /* NULL for a surplus line, and a sum */
	const struct value *expected; /* NULL if it is surplus */
	const struct value *got;      /* NULL if it is missing; else respelled, if it can be read */
};

/* All zero is empty. */
struct misses {
	struct miss *list; /* by first appearance */
	size_t count;
	uint16_t *slots; /* by key index: 1 + the index in `list` */
	struct buffer text;
};

void misses_add(struct misses *misses, const struct difference *difference);
/* For a sum of a profile, which `sum` names as in struct miss. */
void misses_add_sum(struct misses *misses, const struct key *field, const char *sum,
		    uint64_t expected, uint64_t got);
/* Hands the list over, and frees the rest. */
void misses_move(struct misses *misses, struct file_result *file);
void misses_release(struct misses *misses);

static inline bool misses_have(const struct misses *misses, const struct key *field)
{
	return misses->slots && misses->slots[field->index];
}

#endif
