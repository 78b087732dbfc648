/*
 * A condition on what a file holds, such as "file.order=be !file.form.mode=pipe attr.size>112".
 * Catalogues, --unsupported and reports all use this one language: see docs/conditions.md.
 */
#ifndef SUITE_CATALOGUE_CONDITION_H
#define SUITE_CATALOGUE_CONDITION_H

#include "suite/case.h"

/* One question about a file, such as "has it an attr whose size is 0?". */
struct content_test {
	const char *path; /* of a key, "file.order" or "file.form.KEY" */
	char relation;	  /* '=', '>', '&' or '#'; 0 if it is enough that the key is there */
	const char *operand;
	uint64_t number; /* the operand, if it is one */
	bool is_number, negated;
};

bool content_test_is_of_order(const struct content_test *test);
/* Steps over `name` and a dot at the start of the path. Returns NULL if it starts otherwise. */
const char *path_after(const char *path, const char *name);

/* It holds if all of its tests do, so one that is all zero always holds. */
struct condition {
	const char *text;
	struct content_test *tests;
	size_t count;
};

/* All that the condition needs goes into the arena. The status of a failure is EX_DATAERR. */
bool condition_parse(struct condition *condition, const char *text, struct arena *arena,
		     struct error *error);

/* Whether each twin of a case meets one condition. */
struct condition_answer {
	bool holds[ORDER_COUNT];
};

/* Fills an answer for each condition, in one pass through the case's lines. */
bool conditions_test(const struct condition *conditions, size_t count,
		     const struct loaded_case *loaded, struct condition_answer *answers,
		     struct error *error);

/* Whether one of the globs, which have commas between them, matches. NULL matches any name. */
bool glob_list_matches(const char *globs, const char *name);

#endif
