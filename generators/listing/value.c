#include "generators/listing/value.h"

#include "generators/base/text.h"
#include "generators/listing/number.h"

struct value *value_new_line(struct arena *arena, const char *kind)
{
	struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT);

	value_add_string(arena, line, "kind", kind);
	return line;
}

struct value *value_add_number(struct arena *arena, struct value *parent, const char *key,
			       uint64_t number)
{
	struct value *value = value_add(arena, parent, key, VALUE_NUMBER);

	value->number = number;
	return value;
}

struct value *value_add_span(struct arena *arena, struct value *parent, const char *key,
			     enum value_type type, struct span span)
{
	struct value *value = value_add(arena, parent, key, type);

	value->span = (struct span){ arena_copy(arena, span.bytes, span.size), span.size };
	return value;
}

struct value *value_add_string(struct arena *arena, struct value *parent, const char *key,
			       const char *text)
{
	return value_add_span(arena, parent, key, VALUE_TEXT, span_of_string(text));
}

struct value *value_add_copy(struct arena *arena, struct value *parent, const char *key,
			     const struct value *original)
{
	struct value *copy;

	if (key)
		key = arena_copy(arena, key, strlen(key));
	if (original->type == VALUE_TEXT || original->type == VALUE_BYTES)
		copy = value_add_span(arena, parent, key, original->type, original->span);
	else if (original->type == VALUE_NUMBER)
		copy = value_add_number(arena, parent, key, original->number);
	else
		copy = value_add(arena, parent, key, original->type);
	copy->place = original->place;
	copy->negative = original->negative;
	copy->is_boolean = original->is_boolean;
	copy->unquoted = original->unquoted;
	copy->odd_key = original->odd_key;
	for_each_value(child, original)
		value_add_copy(arena, copy, child->key, child);
	return copy;
}

struct value *value_remove(struct value *object, const char *key)
{
	struct value *member = value_member(object, key), *before = NULL;

	if (!member)
		return NULL;
	for (struct value *other = object->first; other != member; other = other->next)
		before = other;
	*(before ? &before->next : &object->first) = member->next;
	if (object->last == member)
		object->last = before;
	return member;
}

struct value *value_member(const struct value *object, const char *key)
{
	if (!value_is(object, VALUE_OBJECT))
		return NULL;
	for_each_value(member, object)
		if (member->key[0] == key[0] && !strcmp(member->key, key))
			return member;
	return NULL;
}

size_t value_count(const struct value *parent)
{
	size_t count = 0;

	for_each_value(child, parent)
		count++;
	return count;
}

uint64_t value_number_of(const struct value *object, const char *key)
{
	uint64_t number;

	return value_to_number(value_member(object, key), 64, &number) == NUMBER_OK ? number : 0;
}

const char *value_string_of(const struct value *object, const char *key)
{
	const struct value *member = value_member(object, key);

	if (!value_is(member, VALUE_TEXT) || member->unquoted ||
	    memchr(member->span.bytes, 0, member->span.size))
		return NULL;
	return (const char *)member->span.bytes;
}

bool value_has_text(const struct value *object, const char *key, const char *text)
{
	const char *own = value_string_of(object, key);

	return own && !strcmp(own, text);
}

bool value_has_kind(const struct value *line, const char *kind)
{
	return value_has_text(line, "kind", kind);
}

enum number_reading value_to_number(const struct value *value, unsigned width, uint64_t *number)
{
	struct integer integer;

	*number = 0;
	if (value_is(value, VALUE_NUMBER)) {
		integer = (struct integer){ value->number, value->negative };
	} else if (value_is(value, VALUE_TEXT)) {
		enum number_reading reading = parse_integer(value->span, &integer);

		if (reading != NUMBER_OK)
			return reading;
	} else {
		return NUMBER_INVALID;
	}
	if (integer.magnitude > (integer.negative ? UINT64_C(1) << (width - 1) : low_bits(width)))
		return NUMBER_TOO_WIDE;
	*number = (integer.negative ? -integer.magnitude : integer.magnitude) & low_bits(width);
	return NUMBER_OK;
}

bool value_to_bytes(const struct value *value, struct arena *arena, struct span *bytes)
{
	uint8_t *decoded;

	*bytes = (struct span){ 0 };
	if (value_is(value, VALUE_BYTES)) {
		*bytes = value->span;
		return true;
	}
	if (!value_is(value, VALUE_TEXT) || value->unquoted || value->span.size % 2)
		return false;
	decoded = arena_take(arena, value->span.size / 2);
	for (size_t i = 0; i < value->span.size / 2; i++) {
		int high = hex_digit_value(value->span.bytes[2 * i]);
		int low = hex_digit_value(value->span.bytes[2 * i + 1]);

		if (high < 0 || low < 0)
			return false;
		decoded[i] = (uint8_t)(high << 4 | low);
	}
	*bytes = (struct span){ decoded, value->span.size / 2 };
	return true;
}

bool value_to_text(const struct value *value, struct arena *arena, struct span *text)
{
	if (!value_is(value, VALUE_TEXT))
		return value_to_bytes(value_member(value, "hex"), arena, text);
	*text = value->span;
	return !value->unquoted;
}
