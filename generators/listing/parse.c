#include "generators/listing/parse.h"

#include <json-c/json.h>

#include "generators/listing/number.h"
#include "generators/listing/plain.h"

/* A fraction keeps its spelling, as text. A long integer sheds the ".0" that the scan gave it. */
static struct value *adopt_fraction(struct arena *arena, struct value *parent, const char *key,
				    const char *spelling)
{
	const char *point = strchr(spelling, '.');
	struct span text = span_of_string(spelling);
	struct integer integer;
	struct value *value;

	if (!point || point - spelling <= SAFE_DIGITS || strcmp(point, ".0"))
		return value_add_span(arena, parent, key, VALUE_TEXT, text);
	text.size -= strlen(point);
	if (parse_integer(text, &integer) != NUMBER_OK)
		return value_add_span(arena, parent, key, VALUE_TEXT, text);
	value = value_add_number(arena, parent, key, integer.magnitude);
	value->negative = integer.negative;
	return value;
}

static bool is_odd_key(const char *key)
{
	for (const uint8_t *at = (const uint8_t *)key; *at; at++)
		if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
			return true;
	return false;
}

static struct value *adopt_scalar(struct arena *arena, struct value *parent, const char *key,
				  struct json_object *json)
{
	struct value *value;
	struct span text;
	int64_t number;

	switch (json_object_get_type(json)) {
	case json_type_boolean:
	case json_type_int:
		number = json_object_get_int64(json);
		value = value_add_number(arena, parent, key,
					 number < 0 ? -(uint64_t)number : (uint64_t)number);
		value->negative = number < 0;
		value->is_boolean = json_object_is_type(json, json_type_boolean);
		return value;
	case json_type_string:
		text.bytes = (const uint8_t *)json_object_get_string(json);
		text.size = (size_t)json_object_get_string_len(json);
		return value_add_span(arena, parent, key, VALUE_TEXT, text);
	case json_type_double:
		return adopt_fraction(arena, parent, key, json_object_get_string(json));
	default:
		return value_add(arena, parent, key, VALUE_NULL);
	}
}

static struct value *adopt(struct arena *arena, struct value *parent, const char *key,
			   struct json_object *json, size_t *keys)
{
	struct json_object_iter member;
	struct value *value;

	if (json_object_is_type(json, json_type_array)) {
		value = value_add(arena, parent, key, VALUE_ARRAY);
		for (size_t i = 0; i < json_object_array_length(json); i++)
			adopt(arena, value, NULL, json_object_array_get_idx(json, i), keys);
		return value;
	}
	if (!json_object_is_type(json, json_type_object))
		return adopt_scalar(arena, parent, key, json);
	value = value_add(arena, parent, key, VALUE_OBJECT);
	json_object_object_foreachC(json, member)
	{
		const char *name = arena_copy(arena, member.key, strlen(member.key));

		++*keys;
		adopt(arena, value, name, member.val, keys)->odd_key = is_odd_key(name);
	}
	return value;
}

/*
 * Strict json-c 0.18 takes a byte above 127 for a control character where char is signed, so
 * each run of those goes in on its own, leniently. `end` is where the tokener stopped.
 */
static struct json_object *feed(struct json_tokener *tokener, struct buffer *text, size_t *end)
{
	const char *bytes = buffer_string(text);
	struct json_object *json = NULL;

	for (size_t start = 0, at = 0; start <= text->size; start = at) {
		bool high = (uint8_t)bytes[start] > 127;

		while (at <= text->size && ((uint8_t)bytes[at] > 127) == high)
			at++;
		json_tokener_set_flags(tokener, high ? 0 : JSON_TOKENER_STRICT);
		json = json_tokener_parse_ex(tokener, bytes + start, (int)(at - start));
		*end = start + json_tokener_get_parse_end(tokener);
		if (json_tokener_get_error(tokener) != json_tokener_continue)
			break;
	}
	return json;
}

/* In a pretty-printed object, a count of characters from its start would help nobody. */
static void refuse_syntax(struct span before, const char *cause, struct error *error)
{
	size_t line = 1, column = 1;

	for (size_t i = 0; i < before.size; i++) {
		line += before.bytes[i] == '\n';
		column = before.bytes[i] == '\n' ? 1 : column + 1;
	}
	if (line == 1)
		fail(error, EX_DATAERR, "not valid JSON: %s at character %zu", cause, column);
	else
		fail(error, EX_DATAERR,
		     "not valid JSON: %s at character %zu of this object's line %zu", cause, column,
		     line);
}

static struct json_object *tokenize(struct buffer *text, struct error *error)
{
	struct json_tokener *tokener = json_tokener_new_ex(NESTING_LIMIT);
	struct json_object *json;
	enum json_tokener_error cause;
	size_t end = 0;

	if (!tokener) {
		fail(error, EX_OSERR, "out of memory");
		return NULL;
	}
	json = feed(tokener, text, &end);
	cause = json_tokener_get_error(tokener);
	if (json && end < text->size) {
		json_object_put(json);
		json = NULL;
		cause = json_tokener_error_parse_unexpected;
	}
	if (cause == json_tokener_error_depth)
		fail(error, EX_DATAERR, "nested more than %d deep", NESTING_LIMIT);
	else if (!json)
		refuse_syntax((struct span){ text->bytes, MIN(end, text->size) },
			      json_tokener_error_desc(cause), error);
	json_tokener_free(tokener);
	return json;
}

static struct json_object *tokenize_within_limits(struct object_scan *scan, struct error *error)
{
	struct span text = span_of_buffer(&scan->copy);

	if (!text.size || text.bytes[0] != '{' || memchr(text.bytes, 0, text.size))
		fail(error, EX_DATAERR, "not a JSON object");
	else if (scan->at > LINE_SIZE_LIMIT)
		fail(error, EX_DATAERR, "a line is longer than %d MiB", LINE_SIZE_LIMIT >> 20);
	else if (scan->values > VALUE_LIMIT || scan->objects > OBJECT_LIMIT)
		fail(error, EX_DATAERR, "a line is over the limit of %d values, or of %d objects",
		     VALUE_LIMIT, OBJECT_LIMIT);
	else
		return tokenize(&scan->copy, error);
	return NULL;
}

struct value *parse_scanned(struct object_scan *scan, struct arena *arena, struct error *error)
{
	struct json_object *json = tokenize_within_limits(scan, error);
	struct value *object;
	size_t kept = 0;

	buffer_release(&scan->copy);
	if (!json)
		return NULL;
	object = adopt(arena, NULL, NULL, json, &kept);
	json_object_put(json);
	if (kept != scan->keys) {
		fail(error, EX_DATAERR, "an object has the same key twice");
		return NULL;
	}
	return object;
}

struct value *parse_object(struct span text, struct arena *arena, struct error *error)
{
	struct span plain = text;
	struct value *object = parse_plain(&plain, arena);
	struct object_scan scan = { 0 };

	if (object && plain.size == text.size)
		return object;
	scan_object(&scan, text);
	/* json-c says what is wrong with anything that follows the object. */
	buffer_add(&scan.copy, text.bytes + scan.at, text.size - scan.at);
	return parse_scanned(&scan, arena, error);
}
