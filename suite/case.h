/* The cases: listings that are built into the program, and families that C computes. */
#ifndef SUITE_CASE_H
#define SUITE_CASE_H

#include "generators/format/selection.h"
#include "generators/generator.h"

/* Cheap to list: the listing is made only by case_load(). */
struct test_case {
	const char *name; /* "area/name" */
	bool committed;	  /* under corpus/, as opposed to computed at run time */
	unsigned edition; /* that added it; 0 if it is not one of the suite's */
	bool (*build)(const struct test_case *test_case, struct listing *listing,
		      struct error *error);
	const void *source;
	uint64_t parameter;
	bool core; /* it is among the few that catch nearly all that the whole suite does */
	const char *recording; /* a user's file, which stands in for all but the "case" line */
};

enum expectation {
	EXPECT_VALUES,
	EXPECT_REFUSE,
	EXPECT_EITHER,
};

/* As a "case" line spells it. */
const char *expectation_name(enum expectation expect);

enum level {
	LEVEL_REAL,	   /* some kernel, perf or other known writer writes such a file */
	LEVEL_THEORETICAL, /* only the format allows it */
	LEVEL_COUNT,
};

/* As a "case" line spells them. A NULL follows the last, for find_name(). */
extern const char *const level_names[LEVEL_COUNT + 1];

/* A listing, and what its "case" line says. */
struct loaded_case {
	struct listing listing;
	const char *why;
	struct selection focus;
	enum expectation expect;
	enum level level;
	const char *recording;
	/*
	 * A real recording holds much else, and so does a container into which a case was moved.
	 * One defect there would fail every such case, so they are judged on their focus alone.
	 */
	bool focus_only;
	/*
	 * Of a case that a real kernel recorded: what its "case" line says of that, and the name
	 * under which the original is built in.
	 */
	const struct value *recorded;
	const char *original;
};

/* By area, then in a fixed order. The array lasts as long as the program. */
const struct test_case *suite_cases(size_t *count);
const struct test_case *suite_find(const char *name);
/* The latest edition that has a case or a key. The one in progress may have none yet. */
unsigned suite_edition(void);
/* Changes whenever a case is added or corrected. */
const char *suite_version(void);

/* Release the case after a failure too. */
bool case_load(const struct test_case *test_case, struct loaded_case *loaded, struct error *error);
/* The same for a listing that the caller has put in an otherwise all-zero `loaded`. */
bool case_interpret(struct loaded_case *loaded, struct error *error);
void case_release(struct loaded_case *loaded);

/* The "form" of its "file" line; NULL if it has none. */
const struct value *case_form(const struct loaded_case *loaded);
/* Without damage, "either" marks a file that is whole but that a decoder need not accept. */
bool case_has_damage(const struct loaded_case *loaded);
/* Whether it is counted apart: its files have damage, or must be refused. */
bool case_is_damaged(const struct loaded_case *loaded);

typedef void line_visitor(void *context, const struct value *line);

/* Visits the exact lines of its files. A listing is generated in a temporary directory for that. */
bool case_visit_lines(const struct loaded_case *loaded, line_visitor *visit, void *context,
		      struct error *error);
/* The first Linux release that can write its content, as in suite/history/since.h. */
bool case_since(const struct loaded_case *loaded, unsigned *since, struct error *error);

/* Like generate(), but a twin that a real kernel recorded gets the bytes of that recording. */
bool case_generate(const struct loaded_case *loaded, const struct generation *generation,
		   struct error *error);

/* Writes into `directory` the files that a case's records name, such as its code. */
bool case_write_companions(const struct loaded_case *loaded, const char *directory,
			   struct error *error);
/* Both of those: what a decoder is given. The file is "perf.data", whatever the generation says. */
bool case_write_into(const struct loaded_case *loaded, const char *directory,
		     struct generation generation, struct error *error);

#endif
