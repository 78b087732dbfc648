/* Lines that are filled from the key table, so that a new field gets its values unasked. */
#ifndef SUITE_CASES_PATTERNS_H
#define SUITE_CASES_PATTERNS_H

#include "suite/cases/builder.h"

enum {
	PATTERN_ROUNDS = 2
};

/* One shape of a record or feature. Keys are written from the line down: "cpus.type". */
struct pattern {
	const char *path;    /* "mmap2", "feature.cache" */
	const char *without; /* globs, comma-separated; may be NULL */
	/* Numbers that choose the shape, or that readers check. */
	struct fixed_number {
		const char *key;
		uint64_t number;
	} fixed[3];
};

/*
 * Adds a line with every other field, and puts those in focus. Two rounds give each
 * bit both values. `misc` and the trailer are filled too, but left out of the focus.
 */
struct node add_pattern(struct listing *listing, const struct pattern *pattern, unsigned round);

/* The event that such records need: its trailer has every field, and its ids every bit. */
struct node add_pattern_event(struct listing *listing);
uint64_t pattern_id(unsigned round);

#endif
