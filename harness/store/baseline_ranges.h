/*
 * What a baseline says of the files that do not fail. There are some thousands, so each line of
 * it names a range of cases by how their names start, and a diff shows only what changed.
 */
#ifndef HARNESS_STORE_BASELINE_RANGES_H
#define HARNESS_STORE_BASELINE_RANGES_H

#include "harness/results/results.h"

/* Where two of these are said of one file, the later one holds. */
enum state_kind {
	STATE_UNKNOWN, /* the file has never been run */
	STATE_PASS,
	STATE_NEW, /* an update raised the edition, but left this file out */
	STATE_NOT_SHOWN,
	STATE_FAILS, /* the baseline has entries for it, and no range */
};

/* The key of a range's line. */
extern const char *const state_keys[STATE_FAILS];

struct file_state {
	enum state_kind kind;
	enum unshown unshown;
	bool partly; /* as in a file_result */
};

struct baseline_range {
	const char *cases; /* a name, or the start of one and then "*" */
	bool orders[ORDER_COUNT];
	struct file_state state;
};

/* All zero is empty. The caller frees the list. */
struct baseline_ranges {
	struct baseline_range *list;
	size_t count;
};

/* With `named`, only a range that has the whole name counts. */
struct file_state ranges_state(const struct baseline_ranges *ranges, const char *name,
			       enum byte_order order, bool named);

struct case_state {
	const char *name;
	struct file_state files[ORDER_COUNT];
};

/* Adds few ranges that say the same as `cases`, which it sorts. The names go in the arena. */
void ranges_add_cases(struct baseline_ranges *ranges, struct case_state *cases, size_t count,
		      struct arena *arena);

#endif
