/* What the judge saw in one file, right and wrong, for working out why. */
#ifndef HARNESS_JUDGE_OBSERVATIONS_H
#define HARNESS_JUDGE_OBSERVATIONS_H

#include "generators/format/keys.h"

/* One value that was compared. */
struct observation {
	const struct key *field;
	bool right;
	struct span line;     /* all the bytes of its attr, feature or record */
	uint64_t ordinal;     /* of that line among those of its kind */
	uint64_t line_serial; /* from 1; the same for all values of one line */
	size_t element;	      /* its index in the innermost array that it is in; 0 if none */
	struct place place;   /* within `line` */

	/* Of a number. `got` is whole, however narrow the field; a negative one has 64 bits. */
	uint64_t expected, got;
	uint64_t hidden; /* the bits that the tool does not print, which are 0 in `got` */
	/* Of text or bytes. */
	struct span expected_bytes, got_bytes;
	/* False if the decoder left it out, or gave something of another type. */
	bool answered;
};

/* The observation lasts until it returns. It is called in the thread that decodes the file. */
typedef void observer(void *context, const struct observation *observation);

enum {
	/* Of each field, this many right ones and as many wrong: a walk over a word fits. */
	OBSERVATIONS_KEPT = 80,
	/* Of lines and texts, this much for right observations and as much for wrong. */
	OBSERVED_BYTES_KEPT = 256 << 10,
};

struct field_observations {
	const struct key *field;
	struct observation *kept; /* the first ones, in file order */
	size_t kept_count;
	uint64_t right_count, wrong_count; /* of all that were seen */
};

/* All zero is empty. */
struct observations {
	struct field_observations *fields; /* by first appearance */
	size_t field_count;

	uint16_t *slots;       /* by key index: 1 + the index in `fields` */
	size_t bytes_kept[2];  /* by `right` */
	struct span last_line; /* our copy, which the observations of one line share */
	uint64_t last_serial;
	struct arena arena;
};

/* An observer that keeps a bounded copy in the struct observations that is its context. */
void observations_add(void *context, const struct observation *seen);
void observations_release(struct observations *observations);

#endif
