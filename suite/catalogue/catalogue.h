/*
 * The known defects of real decoders. They are data, in suite/catalogue/, and the build puts
 * them into the program. docs/catalogue-files.md gives the format, which users may write too.
 */
#ifndef SUITE_CATALOGUE_CATALOGUE_H
#define SUITE_CATALOGUE_CATALOGUE_H

#include <regex.h>

#include "generators/base/words.h"
#include "suite/catalogue/condition.h"

/* One way in which a defect shows. A list has commas between its globs, and NULL fits anything. */
struct defect_rule {
	const char *decoders, *targets, *twins, *classes;
	const char *command;	  /* globs with blanks between them, each for some word of it */
	const char *fields, *how; /* of a miss */
	const char *verdicts;	  /* of a failure that has no miss */
	const char *held_to;	  /* of output: the authority */
	regex_t *says;		  /* in its detail or its standard error */
	regex_t *lines;		  /* of output: in each expected line that differs */
	size_t condition;	  /* an index among the catalogue's */
	bool varies;		  /* the wrong values differ from run to run */
};

/* What a decoder's own project is known to have done about a defect. */
enum upstream_state {
	UPSTREAM_UNKNOWN,
	UPSTREAM_REPORTED,
	UPSTREAM_POSTED, /* a patch */
	UPSTREAM_PARTLY_MERGED,
	UPSTREAM_MERGED,
	UPSTREAM_INTENDED, /* it is known, and left so */
	UPSTREAM_STATE_COUNT,
};

/* As catalogues and JSON reports spell them. */
extern const char *const upstream_names[UPSTREAM_STATE_COUNT];

/* The texts are Markdown. */
struct defect {
	const char *name, *symptom, *cause;
	const char *fixed;	/* the first version that was seen without it; may be NULL */
	const char *fixed_note; /* these two may be NULL too */
	const char *theoretical;
	enum upstream_state upstream;
	const char *upstream_link, *upstream_note; /* NULL if it is unknown */
	const char *example_case, *example_build;  /* NULL only in a supplied entry */
	bool supplied;				   /* it is from a file that the user named */
	size_t section;
	struct defect_rule *rules;
	size_t rule_count;
};

struct catalogue_section {
	const char *title, *text;
	const char *decoders, *command; /* of its rules that name neither */
};

/* All zero is empty. */
struct catalogue {
	struct catalogue_section *sections;
	size_t section_count;
	struct defect *defects;
	size_t defect_count;
	struct condition *conditions;
	size_t condition_count;
	struct arena arena;
};

/* Adds the entries of one file. Release the catalogue after a failure too. */
bool catalogue_read_file(struct catalogue *catalogue, const char *path, struct error *error);
/* Adds those of the user's files, which thus come first, and then those that are built in. */
bool catalogue_read(struct catalogue *catalogue, const struct words *paths, struct error *error);
void catalogue_release(struct catalogue *catalogue);

/* NULL if there is no such entry. */
const struct defect *catalogue_find(const struct catalogue *catalogue, const char *name);

#endif
