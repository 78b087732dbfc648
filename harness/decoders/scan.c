#include "harness/decoders/scan.h"

#include <ctype.h>

#include "generators/base/text.h"

static bool take_literal(struct span *text, struct span literal)
{
	if (text->size < literal.size ||
	    !span_equal((struct span){ text->bytes, literal.size }, literal))
		return false;
	*text = span_after(*text, literal.size);
	return true;
}

static void skip_any_of(struct span *text, const char *characters)
{
	while (text->size && text->bytes[0] && strchr(characters, text->bytes[0]))
		*text = span_after(*text, 1);
}

bool scan_number(struct span *text, unsigned base, uint64_t *number)
{
	struct span rest = *text;
	size_t digits = 0;

	*number = 0;
	if (base == 16)
		take_literal(&rest, span_of_string("0x"));
	for (; digits < rest.size; digits++) {
		unsigned digit = (unsigned)hex_digit_value(rest.bytes[digits]);

		if (digit >= base)
			break;
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit, number))
			return false;
	}
	if (!digits)
		return false;
	rest = span_after(rest, digits);
	*text = rest;
	return true;
}

bool scan_time(struct span *text, uint64_t unit, uint64_t *nanoseconds)
{
	uint64_t seconds, fraction;

	if (!consume(text, "~") || !scan_number(text, 10, &seconds) || !consume(text, ".") ||
	    !scan_number(text, 10, &fraction))
		return false;
	*nanoseconds = seconds * NANOSECONDS + fraction * unit;
	return true;
}

/* The length of the {key:type} that starts the template, or 0. */
static size_t slot_length(const char *template)
{
	size_t length = 1;

	if (*template != '{')
		return 0;
	while (template[length] == '_' || isalnum((unsigned char)template[length]))
		length++;
	return template[length] == ':' && template[length + 1] ? length + 3 : 0;
}

static struct span literal_at(const char *template)
{
	size_t length = 0;

	while (template[length] && template[length] != '~' && template[length] != '$' &&
	       !slot_length(template + length))
		length++;
	return (struct span){ (const uint8_t *)template, length };
}

/* The size of the text before the literal; all of it if the literal is empty or not there. */
static size_t size_before(struct span text, struct span literal, bool last)
{
	for (size_t i = 0; literal.size && i + literal.size <= text.size; i++) {
		size_t at = last ? text.size - literal.size - i : i;

		if (text.bytes[at] == literal.bytes[0] &&
		    !memcmp(text.bytes + at, literal.bytes, literal.size))
			return at;
	}
	return text.size;
}

static bool read_slot(struct span *text, char type, const char *after, struct value *found)
{
	if (type == 's' || type == 'S') {
		found->type = VALUE_TEXT;
		found->span.bytes = text->bytes;
		found->span.size = size_before(*text, literal_at(after), type == 'S');
		*text = span_after(*text, found->span.size);
		return true;
	}
	skip_any_of(text, " ");
	found->type = VALUE_NUMBER;
	found->negative = type == 'd' && take_literal(text, span_of_string("-"));
	return scan_number(text, type == 'x' ? 16 : 10, &found->number);
}

static bool scan_slot(struct span *text, const char *slot, size_t length, struct arena *arena,
		      struct value *into)
{
	size_t key_length = length - strlen("{:d}");
	struct value found = { 0 };

	if (!read_slot(text, slot[length - 2], slot + length, &found))
		return false;
	if (into && key_length)
		value_add_copy(arena, into, NULL, &found)->key =
			arena_copy(arena, slot + 1, key_length);
	return true;
}

static bool scan_all(struct span *text, const char *template, struct arena *arena,
		     struct value *into)
{
	while (*template) {
		size_t length = slot_length(template);

		if (length) {
			if (!scan_slot(text, template, length, arena, into))
				return false;
		} else if (*template == '~') {
			skip_any_of(text, " \t\n");
		} else if (*template == '$') {
			if (text->size)
				return false;
		} else if (text->size && text->bytes[0] == (uint8_t) template[0]) {
			*text = span_after(*text, 1);
		} else {
			return false;
		}
		template += length ? length : 1;
	}
	return true;
}

bool scan(struct span *text, const char *template, struct arena *arena, struct value *into)
{
	struct value found = { .type = VALUE_OBJECT };
	struct span rest = *text;

	if (!scan_all(&rest, template, arena, into ? &found : NULL))
		return false;
	if (into && found.first) {
		*(into->last ? &into->last->next : &into->first) = found.first;
		into->last = found.last;
	}
	*text = rest;
	return true;
}

bool consume(struct span *text, const char *template)
{
	return scan(text, template, NULL, NULL);
}

bool scan_element(struct span *text, const char *template, struct arena *arena, struct value *array)
{
	if (!scan(text, template, arena, array))
		return false;
	array->last->key = NULL;
	return true;
}

bool scan_object(struct span *text, const char *template, struct arena *arena, struct value *array)
{
	return starts_with(*text, template) &&
	       scan(text, template, arena, value_add(arena, array, NULL, VALUE_OBJECT));
}

int index_of(struct span word, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (names[i] && span_is(word, names[i]))
			return (int)i;
	return -1;
}

struct value *set_member(struct arena *arena, struct value *object, const char *key,
			 enum value_type type)
{
	struct value *member = value_member(object, key);

	if (!member)
		return value_add(arena, object, key, type);
	*member = (struct value){
		.key = member->key, .next = member->next, .type = (uint8_t)type, .span = { 0 }
	};
	return member;
}

void set_number(struct arena *arena, struct value *object, const char *key, uint64_t number)
{
	set_member(arena, object, key, VALUE_NUMBER)->number = number;
}

void set_null(struct arena *arena, struct value *object, const char *key)
{
	set_member(arena, object, key, VALUE_NULL);
}

void set_bits(struct arena *arena, struct value *object, const char *key, uint64_t bits,
	      uint64_t mask)
{
	struct value *partial = set_member(arena, object, key, VALUE_OBJECT);

	value_add_number(arena, partial, "bits", bits);
	value_add_number(arena, partial, "mask", mask);
}

void set_range(struct arena *arena, struct value *object, const char *key, uint64_t least,
	       uint64_t most)
{
	struct value *partial = set_member(arena, object, key, VALUE_OBJECT);

	value_add_number(arena, partial, "least", least);
	value_add_number(arena, partial, "most", most);
}

void set_unreadable(struct arena *arena, struct value *object, const char *key, struct span text)
{
	value_remove(object, key);
	value_add_span(arena, object, key, VALUE_TEXT, text);
}

struct value *member_of(struct arena *arena, struct value *object, const char *key,
			enum value_type type)
{
	struct value *member = value_member(object, key);

	return value_is(member, type) ? member : set_member(arena, object, key, type);
}

static bool is_within(const struct value *value, const struct value *range)
{
	uint64_t number;

	return value_is(range, VALUE_OBJECT) && value_member(range, "most") &&
	       value_to_number(value, 64, &number) == NUMBER_OK &&
	       number >= value_number_of(range, "least") &&
	       number <= value_number_of(range, "most");
}

static void overlay_value(struct arena *arena, struct value *base, const struct value *layer)
{
	if (layer->type == VALUE_NULL || is_within(base, layer))
		return;
	if (base->type == VALUE_OBJECT && layer->type == VALUE_OBJECT) {
		overlay(arena, base, layer);
	} else if (base->type == VALUE_ARRAY && layer->type == VALUE_ARRAY &&
		   value_count(base) == value_count(layer)) {
		for (struct value *under = base->first, *over = layer->first; under && over;
		     under = under->next, over = over->next)
			overlay_value(arena, under, over);
	} else {
		struct value replacement = *layer;

		replacement.key = base->key;
		replacement.next = base->next;
		*base = replacement;
	}
}

void overlay(struct arena *arena, struct value *base, const struct value *layer)
{
	for_each_value(over, layer) {
		struct value *under = value_member(base, over->key);

		overlay_value(arena, under ? under : value_add(arena, base, over->key, VALUE_NULL),
			      over);
	}
}

void add_view(struct arena *arena, struct value *object, const struct value *view)
{
	const struct value *first = value_remove(object, view->key);
	struct value *views;

	if (!first || first->type == VALUE_NULL) {
		value_add_copy(arena, object, view->key, view);
		return;
	}
	views = value_add(arena, value_add(arena, object, first->key, VALUE_OBJECT), "views",
			  VALUE_ARRAY);
	value_add_copy(arena, views, NULL, first);
	value_add_copy(arena, views, NULL, view);
}
