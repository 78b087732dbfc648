/*
 * Small faults that a decoder might have in one field, applied to the lines that it
 * should print.
 */
#ifndef TESTS_SUPPORT_MUTATION_H
#define TESTS_SUPPORT_MUTATION_H

#include "generators/format/keys.h"

enum mutation {
	STUCK_AT_0, /* one bit of a number, or of each of some opaque bytes */
	STUCK_AT_1,
	DROPPED,
	EXCHANGED, /* with the next field of the key table */
	REVERSED,  /* an array's elements */
	SHORTENED, /* text or bytes, by their last byte */
	PADDED,	   /* text or bytes, with a NUL */
	SWAPPED,   /* text or bytes, as if they were 64-bit words */
	MUTATION_COUNT,
};

extern const char *const mutation_names[MUTATION_COUNT];

struct mutant {
	const struct key *field;
	enum mutation mutation;
	unsigned bit; /* 0 unless a bit is stuck */
};

/* A bit for each mutant of this sort that the field has. */
uint64_t mutants_of(const struct key *field, enum mutation mutation);
/* Changes each value of the field below `object`, whose key is `key`. False if none changed. */
bool mutate(const struct mutant *mutant, struct value *object, const struct key *key,
	    struct arena *arena);

#endif
