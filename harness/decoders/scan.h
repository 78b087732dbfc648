/*
 * Reads a tool's text against templates that mirror its format strings, and builds
 * the loose values that come of it. Nothing backtracks, so the time is linear.
 *
 * In a template, every character stands for itself, apart from:
 *
 *   {key:d}  a decimal number, perhaps negative, after any blanks
 *   {key:x}  a hex number, with or without 0x, after any blanks
 *   {key:s}  text up to the first place where the next literal stands, or to the end
 *   {key:S}  text up to the last such place
 *   ~        any white space, or none
 *   $        the end of the text
 *
 * An empty key discards the value. A brace that starts none of these is a literal.
 */
#ifndef HARNESS_DECODERS_SCAN_H
#define HARNESS_DECODERS_SCAN_H

#include "generators/listing/value.h"

/*
 * On a match, moves `text` past it and adds a member to `into` for each key.
 * Otherwise changes nothing.
 */
bool scan(struct span *text, const char *template, struct arena *arena, struct value *into);
/* The same for a template that has no keys. */
bool consume(struct span *text, const char *template);
/* These add an element to an array: the template's one value, or an object of all its keys. */
bool scan_element(struct span *text, const char *template, struct arena *arena,
		  struct value *array);
bool scan_object(struct span *text, const char *template, struct arena *arena, struct value *array);

static inline bool starts_with(struct span text, const char *template)
{
	return consume(&text, template);
}

#define NANOSECONDS UINT64_C(1000000000)

bool scan_number(struct span *text, unsigned base, uint64_t *number);
/* Seconds, a point, and a fraction that counts in units of `unit` nanoseconds. */
bool scan_time(struct span *text, uint64_t unit, uint64_t *nanoseconds);
/* The place of the word among names, of which some may be NULL; -1 if it is not there. */
int index_of(struct span word, const char *const *names, size_t count);

/* Each of these replaces the member if the object has it already. */
struct value *set_member(struct arena *arena, struct value *object, const char *key,
			 enum value_type type);
void set_number(struct arena *arena, struct value *object, const char *key, uint64_t number);
void set_null(struct arena *arena, struct value *object, const char *key);
/* A number of which perf shows only the bits in `mask`. */
void set_bits(struct arena *arena, struct value *object, const char *key, uint64_t bits,
	      uint64_t mask);
/* A number that perf shows rounded. */
void set_range(struct arena *arena, struct value *object, const char *key, uint64_t least,
	       uint64_t most);

/* Text that perf prints in place of a value and that cannot be one, so that it is judged wrong. */
void set_unreadable(struct arena *arena, struct value *object, const char *key, struct span text);

/* Another way in which the tool shows the member of the view's key. Each must be right. */
void add_view(struct arena *arena, struct value *object, const struct value *view);

/* The member, which is added if it is absent. */
struct value *member_of(struct arena *arena, struct value *object, const char *key,
			enum value_type type);
/*
 * Lays one view of an object over another: its values win, but a null hides
 * nothing, nor a range a number within it. Arrays of one length merge element by element. Both must
 * be in `arena`.
 */
void overlay(struct arena *arena, struct value *base, const struct value *layer);

#endif
