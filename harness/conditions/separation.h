/* Searches for the simplest condition that parts failing files from those that are read. */
#ifndef HARNESS_CONDITIONS_SEPARATION_H
#define HARNESS_CONDITIONS_SEPARATION_H

#include "harness/conditions/facts.h"

enum {
	MOST_TESTS = 3
};

/* It holds if all of its tests do. */
struct separation {
	const struct candidate_test *tests[MOST_TESTS];
	size_t count; /* 0 if none was found */
};

/*
 * The result holds for no file that is `read`, for each that is `required`, and for as many that
 * are `failing` as its cost is worth. Several defects take several calls.
 */
struct separation separate(struct test_table *table, const file_bits *failing,
			   const file_bits *required, const file_bits *read);

bool separation_holds(const struct separation *separation, size_t file);
/* As a condition is written, to be freed. */
char *separation_text(const struct separation *separation);

#endif
