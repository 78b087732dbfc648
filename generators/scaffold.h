/*
 * Scaffold 1: the ordinary parts that make a file look like one of perf record's,
 * so that a case states only what it tests. It steers clear of known defects, so
 * that they fail their own cases and no others.
 *
 * Files that users keep depend on every value here. Never change one: a different
 * scaffold gets a new number.
 */
#ifndef GENERATORS_SCAFFOLD_H
#define GENERATORS_SCAFFOLD_H

#include "generators/container/form.h"
#include "generators/format/recording.h"
#include "generators/listing/listing.h"

enum {
	SCAFFOLD_VERSION = 1
};

/* All zero is a new one. */
struct scaffold {
	uint64_t time; /* of the latest record */
	uint64_t first_id;
};

/* Completes the attrs of the lines before the first record, and adds the usual features. */
void scaffold_complete_head(struct scaffold *scaffold, struct listing *head,
			    const struct form *form, const struct value *without);
/* Whether `without` may name this feature. */
bool scaffold_has_feature(const char *name);
/* What stands in for the keys that a record leaves out. */
struct value *scaffold_record_defaults(struct scaffold *scaffold, const struct value *record,
				       struct arena *arena);

#endif
