/*
 * Every key that a listing can hold, as a tree. It is worked out from the
 * layouts themselves, so it cannot disagree with them.
 *
 * A path names a key without array indexes: "attr.precise_ip",
 * "sample.branches.predicted", "mmap2.sample_id.time", "feature.hostname.value".
 * A leaf is called a field.
 */
#ifndef GENERATORS_FORMAT_KEYS_H
#define GENERATORS_FORMAT_KEYS_H

#include "generators/listing/value.h"

/* A release that adds cases or keys is a new edition, so that users can take them in at will. */
enum {
	EDITION_FIRST = 1,
	EDITION_LATEST = 4, /* it is in progress: whatever no release lists is of this one */
	EDITION_RELEASED = EDITION_LATEST - 1,
};

struct key {
	const char *name;
	const char *path;
	const struct key *parent, *first, *next;
	size_t index;	      /* below key_count(); a parent comes before its children */
	enum value_type type; /* number, text, bytes or object; of the elements, for an array */
	bool array;
	unsigned width;	  /* of a number, in bits */
	unsigned edition; /* that added it; of an object, that added its first field */
};

/* Visits the children of a key. */
#define for_each_key(child, parent) \
	for (const struct key *child = (parent)->first; (child); (child) = (child)->next)

/* Visits every field, in the order of their indexes. */
#define for_each_field(field) \
	for (const struct key *field = key_root(); (field = key_next_field(field));)

/* Released cases and seeds are made from these children, so that a new key cannot change them. */
#define for_each_key_of_edition(child, parent, last) \
	for_each_key(child, parent)                  \
		if (child->edition <= (last))

/* The root, whose children are the kinds. These functions are safe in any thread. */
const struct key *key_root(void);
size_t key_count(void);
const struct key *key_at(size_t index);

/* These return NULL for what the format does not have. */
const struct key *key_child(const struct key *parent, const char *name);
const struct key *key_find(const char *path);
const struct key *key_next_field(const struct key *key);
/*
 * The key whose children a line's members are: "sample", or "feature.hostname".
 * A feature that has no body has the one field "name".
 */
const struct key *key_of_line(const struct value *line);

/* The same for the line that a key is in. */
const struct key *key_line(const struct key *key);

static inline bool key_is_field(const struct key *key)
{
	return key->type != VALUE_OBJECT;
}

#endif
