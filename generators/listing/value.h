/*
 * One line of a listing, as a tree in an arena.
 *
 * A tree that was parsed or that an adapter built is loose: 7, "7" and "0x7"
 * are all there is to say that a number is seven, and value_to_*() reads them.
 * A tree that the format code made is exact: each leaf has its field's type,
 * its width, and the place of its bytes.
 */
#ifndef GENERATORS_LISTING_VALUE_H
#define GENERATORS_LISTING_VALUE_H

#include "generators/base/buffer.h"

enum {
	LISTING_VERSION = 1
};

enum value_type {
	VALUE_NULL,
	VALUE_NUMBER,
	VALUE_TEXT,
	VALUE_BYTES,
	VALUE_ARRAY,
	VALUE_OBJECT,
};

/* Where an exact value is stored, within its attr, feature or record. */
struct place {
	uint32_t offset;
	uint8_t size;	   /* in bytes, of the integer that holds a number */
	uint8_t shift;	   /* of the number in that integer, once that is loaded */
	uint8_t width;	   /* in bits */
	bool gathered : 1; /* not one run of that integer's bits, so `shift` says nothing */
	bool reversed : 1; /* that integer is in the other byte order than its file */
};

struct value {
	const char *key; /* NULL in an array */
	struct value *next;
	union {
		uint64_t number;
		struct span span;
		struct {
			struct value *first, *last;
		};
	};
	struct place place;
	uint8_t type;	 /* enum value_type */
	bool negative;	 /* a loose number is minus `number` */
	bool is_boolean; /* a loose number that was typed as true or false */
	bool unquoted;	 /* text that is a number's spelling: it has a fraction, or is too wide */
	bool odd_key;	 /* parsed, and not fit to print without escapes */
	bool used;	 /* the writer found a field for it */
};

#define for_each_value(child, parent) \
	for (struct value *child = value_first(parent); (child); (child) = (child)->next)

static inline uint64_t low_bits(unsigned width)
{
	return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

/* Building. A key is borrowed; text and bytes are copied. A null parent makes a root. */

/* Makes a root the last child. */
static inline void value_adopt(struct value *parent, struct value *value)
{
	*(parent->last ? &parent->last->next : &parent->first) = value;
	parent->last = value;
}

static inline struct value *value_add(struct arena *arena, struct value *parent, const char *key,
				      enum value_type type)
{
	struct value *value = arena_take(arena, sizeof(*value));

	*value = (struct value){ .key = key, .type = (uint8_t)type, .span = { 0 } };
	if (parent)
		value_adopt(parent, value);
	return value;
}

/* Room for one or more children side by side. The caller sets all of each, `next` too. */
static inline struct value *value_add_run(struct arena *arena, struct value *parent, size_t count)
{
	struct value *run = arena_take(arena, count * sizeof(*run));

	*(parent->last ? &parent->last->next : &parent->first) = run;
	parent->last = &run[count - 1];
	return run;
}

/* A line: an object that has only its "kind" yet. */
struct value *value_new_line(struct arena *arena, const char *kind);
struct value *value_add_number(struct arena *arena, struct value *parent, const char *key,
			       uint64_t number);
struct value *value_add_string(struct arena *arena, struct value *parent, const char *key,
			       const char *text);
struct value *value_add_span(struct arena *arena, struct value *parent, const char *key,
			     enum value_type type, struct span span);
/* Copies everything, keys too. */
struct value *value_add_copy(struct arena *arena, struct value *parent, const char *key,
			     const struct value *original);
/* Unlinks a member and returns it; NULL if there is none. */
struct value *value_remove(struct value *object, const char *key);

/* Looking. Each takes NULL for a value that is absent. */

static inline bool value_is(const struct value *value, enum value_type type)
{
	return value && value->type == type;
}

static inline struct value *value_first(const struct value *parent)
{
	return parent && parent->type >= VALUE_ARRAY ? parent->first : NULL;
}

struct value *value_member(const struct value *object, const char *key);
size_t value_count(const struct value *parent);
/* A member as a number; 0 if it is absent or no number. */
uint64_t value_number_of(const struct value *object, const char *key);
/* A member that is text without a NUL in it; NULL otherwise. */
const char *value_string_of(const struct value *object, const char *key);
/* Whether a member is this text. */
bool value_has_text(const struct value *object, const char *key, const char *text);
bool value_has_kind(const struct value *line, const char *kind);

/* Reading loose values. */

enum number_reading {
	NUMBER_OK,
	NUMBER_TOO_WIDE,
	NUMBER_INVALID,
};

/* A negative number that fits the width reads as its two's complement. */
enum number_reading value_to_number(const struct value *value, unsigned width, uint64_t *number);
/* Opaque bytes, from a string of hex digits. */
bool value_to_bytes(const struct value *value, struct arena *arena, struct span *bytes);
/* A string, or {"hex":"..."}. */
bool value_to_text(const struct value *value, struct arena *arena, struct span *text);

#endif
