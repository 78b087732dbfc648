/* Which parts of a recording to explain. */
#ifndef HARNESS_EXPLAIN_CHOICE_H
#define HARNESS_EXPLAIN_CHOICE_H

#include "generators/format/selection.h"

/* One line of a kind, or one element of an array. */
struct pin {
	const struct key *key;
	uint64_t index;
};

/* All zero chooses everything. */
struct choice {
	struct selection fields; /* everything, while it is empty */
	struct pin *pins;
	size_t pin_count;
	uint64_t limit; /* of the lines of a kind, and the elements of an array; 0 for none */
	bool nonzero;	/* leave out lines and elements whose chosen fields are all zero */
};

/* Takes patterns of keys, or a place as reports print it: "sample[2].branches[17].type". */
bool choice_add(struct choice *choice, const char *text, struct error *error);
void choice_release(struct choice *choice);

bool choice_has_key(const struct choice *choice, const struct key *key);
bool choice_has_pins(const struct choice *choice, const struct key *key);
/* Whether the line or element at `index` is wanted, when `taken` before it were. */
bool choice_has_item(const struct choice *choice, const struct key *key, const struct value *item,
		     uint64_t index, uint64_t taken);

/* Whether any chosen field in the value is other than zero. */
bool has_nonzero_field(const struct choice *choice, const struct key *key,
		       const struct value *value);

#endif
