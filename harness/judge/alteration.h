/* A recording written anew with other values in some fields, and with all else as it was. */
#ifndef HARNESS_JUDGE_ALTERATION_H
#define HARNESS_JUDGE_ALTERATION_H

#include "generators/format/selection.h"
#include "generators/generator.h"

enum alteration_step {
	STEP_SMALL, /* the next value, which is the likeliest to be as valid as the old one */
	STEP_LARGE, /* for a tool that rounds, or cuts text short */
	STEP_COUNT,
};

struct alteration {
	const size_t *fields; /* key indexes; with none, the recording is only written anew */
	size_t field_count;
	enum alteration_step step;

	/* These are set by the writing. */
	uint64_t changed; /* values */
	uint64_t size;	  /* of all attrs, features and records */
};

/* False for a field that ties records together, so that any other value makes the file invalid. */
bool field_is_alterable(const struct key *field);
/* Marks each field of which the line has a value. */
void mark_fields_of(const struct value *line, struct selection *fields);

/* The status is EX_DATAERR if the new values make no valid file. */
bool alteration_write(struct alteration *alteration, const char *from, const char *to,
		      struct error *error);

#endif
