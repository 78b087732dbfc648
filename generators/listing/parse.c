/*
 * Each function takes the place to read from, and returns the place after what it read, or NULL
 * once it has noted what is wrong.
 */
#include "generators/listing/parse.h"

#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/number.h"

enum {
	/* Up to here it is quicker to compare each key with the earlier ones than to sort them. */
	FEW_MEMBERS = 64,
	/* No number of so few digits overflows. */
	SAFE_DIGITS = 19,
};

struct json_reader {
	const uint8_t *start, *end;
	struct arena *arena;
	unsigned depth;
	size_t values;
	struct error *error;
	bool cut_short; /* more text might have made it valid */
};

static const uint8_t *read_parent(struct json_reader *reader, const uint8_t *at,
				  struct value *value, const struct value *model);

/* In a pretty-printed object, a count of characters from its start would help nobody. */
static const uint8_t *refuse(struct json_reader *reader, const uint8_t *at, const char *cause)
{
	size_t line = 1, column = 1;

	for (const uint8_t *each = reader->start; each < at; each++) {
		line += *each == '\n';
		column = *each == '\n' ? 1 : column + 1;
	}
	reader->cut_short = at == reader->end;
	if (reader->cut_short)
		cause = "it ends too soon";
	if (line == 1)
		fail(reader->error, EX_DATAERR, "not valid JSON: %s at character %zu", cause,
		     column);
	else
		fail(reader->error, EX_DATAERR,
		     "not valid JSON: %s at character %zu of this object's line %zu", cause, column,
		     line);
	return NULL;
}

/* A NUL stands for the end, since it is valid nowhere. */
static inline uint8_t character_at(const struct json_reader *reader, const uint8_t *at)
{
	return at < reader->end ? *at : 0;
}

static inline const uint8_t *skip_blanks(const struct json_reader *reader, const uint8_t *at)
{
	while (at < reader->end && *at <= ' ' && is_json_blank(*at))
		at++;
	return at;
}

/* The place after this mark and the blanks around it, or NULL if it does not come next. */
static inline const uint8_t *skip_mark(const struct json_reader *reader, const uint8_t *at,
				       uint8_t mark)
{
	if (reader->end - at > 1 && *at == mark && at[1] > ' ')
		return at + 1;
	at = skip_blanks(reader, at);
	return character_at(reader, at) == mark ? skip_blanks(reader, at + 1) : NULL;
}

static inline bool is_digit(uint8_t character)
{
	return character >= '0' && character <= '9';
}

static inline bool is_plain(uint8_t character)
{
	return character >= ' ' && character <= '~' && character != '"' && character != '\\';
}

static const uint8_t *read_digits(struct json_reader *reader, const uint8_t *at)
{
	if (!is_digit(character_at(reader, at)))
		return refuse(reader, at, "expected a digit");
	while (is_digit(character_at(reader, at)))
		at++;
	return at;
}

static const uint8_t *read_fraction_and_exponent(struct json_reader *reader, const uint8_t *at)
{
	if (character_at(reader, at) == '.')
		at = read_digits(reader, at + 1);
	if (!at || (character_at(reader, at) | 0x20) != 'e')
		return at;
	at++;
	return read_digits(
		reader, at + (character_at(reader, at) == '+' || character_at(reader, at) == '-'));
}

/* Any number at all. One that is no 64-bit integer becomes text. */
static const uint8_t *read_any_number(struct json_reader *reader, const uint8_t *start,
				      struct value *value)
{
	const uint8_t *digits = start + (*start == '-'), *point = read_digits(reader, digits), *end;
	struct integer integer;
	struct span spelling;

	if (point && *digits == '0' && point > digits + 1)
		return refuse(reader, digits, "a number has a leading zero");
	end = point ? read_fraction_and_exponent(reader, point) : NULL;
	if (!end)
		return NULL;
	spelling = (struct span){ start, (size_t)(end - start) };
	if (end == point && parse_integer(spelling, &integer) == NUMBER_OK) {
		value->number = integer.magnitude;
		value->negative = integer.negative && integer.magnitude;
		return end;
	}
	value->type = VALUE_TEXT;
	value->unquoted = true;
	value->span =
		(struct span){ arena_copy(reader->arena, start, spelling.size), spelling.size };
	return end;
}

/* From a digit. Most numbers are short and whole, and end at a comma. */
static inline const uint8_t *read_number(struct json_reader *reader, const uint8_t *start,
					 struct value *value)
{
	const uint8_t *at = start + 1;
	uint64_t number = *start - (uint64_t)'0';
	uint8_t next;

	for (; is_digit(next = character_at(reader, at)) && number; at++)
		number = 10 * number + next - '0';
	if ((next != ',' && next != '}' && next != ']') || at - start > SAFE_DIGITS)
		return read_any_number(reader, start, value);
	value->number = number;
	return at;
}

static const uint8_t *read_word(struct json_reader *reader, const uint8_t *at, struct value *value)
{
	const char *word = *at == 't' ? "true" : *at == 'f' ? "false" : "null";

	value->type = *at == 'n' ? VALUE_NULL : VALUE_NUMBER;
	value->is_boolean = *at != 'n';
	value->number = *at == 't';
	for (; *word; word++, at++)
		if (character_at(reader, at) != (uint8_t)*word)
			return refuse(reader, at, "expected true, false or null");
	return at;
}

/* From the backslash of a \uXXXX. -1 if it is none. */
static int32_t code_unit_at(const struct json_reader *reader, const uint8_t *at)
{
	int32_t unit = 0;

	if (reader->end - at < 6 || at[0] != '\\' || at[1] != 'u')
		return -1;
	for (size_t i = 2; i < 6; i++) {
		if (hex_digit_value(at[i]) < 0)
			return -1;
		unit = unit << 4 | hex_digit_value(at[i]);
	}
	return unit;
}

static uint8_t *put_utf8(uint8_t *to, uint32_t character)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (character > 0x7f) + (character > 0x7ff) + (character > 0xffff);

	*to++ = (uint8_t)(leads[more] | character >> 6 * more);
	while (more--)
		*to++ = (uint8_t)(0x80 | (character >> 6 * more & 0x3f));
	return to;
}

/* Half a surrogate pair is no character, and becomes U+FFFD. */
static const uint8_t *read_escape(struct json_reader *reader, const uint8_t *at, uint8_t **to)
{
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
	int32_t unit = code_unit_at(reader, at), low;

	if (letter) {
		*(*to)++ = (uint8_t)meanings[letter - letters];
		return at + 2;
	}
	if (unit < 0)
		return refuse(reader, at, "an unknown escape");
	at += 6;
	if (unit >> 10 == 0xd800 >> 10 && (low = code_unit_at(reader, at)) >= 0xdc00 &&
	    low < 0xe000) {
		unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
		at += 6;
	}
	*to = put_utf8(*to, unit >> 11 == 0xd800 >> 11 ? 0xfffd : (uint32_t)unit);
	return at;
}

/* Bytes above 127 are taken as they are, since a name in a recording need not be UTF-8. */
static const uint8_t *read_escaped_text(struct json_reader *reader, const uint8_t *at,
					struct span *text)
{
	const uint8_t *close = at;
	uint8_t *to;

	for (; character_at(reader, close) != '"'; close++) {
		close += character_at(reader, close) == '\\';
		if (character_at(reader, close) < ' ')
			return refuse(reader, close,
				      "a line break or control character is in a string");
	}
	text->bytes = to = arena_take(reader->arena, (size_t)(close - at) + 1);
	while (at && at < close) {
		if (*at == '\\')
			at = read_escape(reader, at, &to);
		else
			*to++ = *at++;
	}
	*to = 0;
	text->size = (size_t)(to - text->bytes);
	return at ? close + 1 : NULL;
}

/* From after the opening quote. `odd` is set if the text is not plain ASCII as it stands. */
static inline const uint8_t *read_text(struct json_reader *reader, const uint8_t *start,
				       struct span *text, bool *odd)
{
	const uint8_t *at = start;

	while (at < reader->end && is_plain(*at))
		at++;
	*odd = character_at(reader, at) != '"';
	if (*odd)
		return read_escaped_text(reader, start, text);
	text->size = (size_t)(at - start);
	text->bytes = arena_copy(reader->arena, start, text->size);
	return at + 1;
}

static ALWAYS_INLINE const uint8_t *read_child(struct json_reader *reader, const uint8_t *at,
					       struct value *parent, const char *key)
{
	const struct value *elder = parent->last;
	struct value *value = value_add(reader->arena, parent, key, VALUE_NUMBER);
	uint8_t first = character_at(reader, at);
	bool odd;

	if (++reader->values > VALUE_LIMIT) {
		fail(reader->error, EX_DATAERR, "a line is over the limit of %d values",
		     VALUE_LIMIT);
		return NULL;
	}
	if (is_digit(first))
		return read_number(reader, at, value);
	if (first == '-')
		return read_any_number(reader, at, value);
	if (first == '{' || first == '[')
		return read_parent(reader, at, value, elder);
	if (first == 't' || first == 'f' || first == 'n')
		return read_word(reader, at, value);
	if (first != '"')
		return refuse(reader, at, "expected a value");
	value->type = VALUE_TEXT;
	return read_text(reader, at + 1, &value->span, &odd);
}

static const uint8_t *refuse_repeated_key(const struct json_reader *reader)
{
	fail(reader->error, EX_DATAERR, "an object has the same key twice");
	return NULL;
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool repeats_a_key(const struct value *object, size_t count)
{
	const char **keys = xcalloc(count, sizeof(*keys));
	size_t index = 0;

	for_each_value(member, object)
		keys[index++] = member->key;
	SORT(keys, count, compare_keys);
	for (index = 1; index < count && strcmp(keys[index - 1], keys[index]) != 0;)
		index++;
	free(keys);
	return index < count;
}

/* From after the opening quote: the place after the closing one if the key is `known`, or NULL. */
static inline const uint8_t *skip_known_key(const struct json_reader *reader, const uint8_t *at,
					    const char *known)
{
	for (; *known; known++, at++)
		if (at == reader->end || *at != (uint8_t)*known)
			return NULL;
	return character_at(reader, at) == '"' ? at + 1 : NULL;
}

/*
 * The objects of an array repeat their keys. For as long as they are those of the `model`, a
 * member of the object before, they need no copy and cannot be duplicates.
 */
static ALWAYS_INLINE const uint8_t *read_member(struct json_reader *reader, const uint8_t *at,
						struct value *object, size_t index,
						const struct value **model)
{
	const uint8_t *after = NULL;
	struct span key;
	bool odd = false;

	if (character_at(reader, at) != '"')
		return refuse(reader, at, "expected a key in double quotes");
	if (*model && !(*model)->odd_key)
		after = skip_known_key(reader, at + 1, (*model)->key);
	if (after) {
		key.bytes = (const uint8_t *)(*model)->key;
		*model = (*model)->next;
	} else {
		*model = NULL;
		after = read_text(reader, at + 1, &key, &odd);
		if (!after)
			return NULL;
		if (odd && memchr(key.bytes, 0, key.size))
			return refuse(reader, at, "a key has a NUL in it");
		if (index < FEW_MEMBERS && value_member(object, (const char *)key.bytes))
			return refuse_repeated_key(reader);
	}
	at = skip_mark(reader, after, ':');
	if (!at)
		return refuse(reader, skip_blanks(reader, after), "expected ':'");
	at = read_child(reader, at, object, (const char *)key.bytes);
	object->last->odd_key = odd;
	return at;
}

static const uint8_t *read_parent(struct json_reader *reader, const uint8_t *at,
				  struct value *value, const struct value *model)
{
	bool object = *at == '{';
	uint8_t closing = object ? '}' : ']';
	size_t count = 0;

	value->type = object ? VALUE_OBJECT : VALUE_ARRAY;
	model = value_is(model, VALUE_OBJECT) ? model->first : NULL;
	if (++reader->depth > NESTING_LIMIT) {
		fail(reader->error, EX_DATAERR, "nested more than %d deep", NESTING_LIMIT);
		return NULL;
	}
	at = skip_blanks(reader, at + 1);
	for (const uint8_t *next = character_at(reader, at) == closing ? NULL : at; next; count++) {
		at = object ? read_member(reader, next, value, count, &model) :
			      read_child(reader, next, value, NULL);
		if (!at)
			return NULL;
		next = skip_mark(reader, at, ',');
	}
	at = skip_blanks(reader, at);
	if (character_at(reader, at) != closing)
		return refuse(reader, at, object ? "expected ',' or '}'" : "expected ',' or ']'");
	reader->depth--;
	if (object && count > FEW_MEMBERS && repeats_a_key(value, count))
		return refuse_repeated_key(reader);
	return at + 1;
}

struct value *parse_leading_object(struct span *text, bool *cut_short, struct arena *arena,
				   struct error *error)
{
	struct json_reader reader = { text->bytes, text->bytes + MIN(text->size, LINE_SIZE_LIMIT),
				      arena, .error = error };
	struct value *object = value_add(arena, NULL, NULL, VALUE_OBJECT);
	const uint8_t *after = read_parent(&reader, text->bytes, object, NULL);

	*cut_short = reader.cut_short && text->size <= LINE_SIZE_LIMIT;
	if (reader.cut_short && !*cut_short)
		fail(error, EX_DATAERR, "a line is longer than %d MiB", LINE_SIZE_LIMIT >> 20);
	if (!after)
		return NULL;
	text->size = (size_t)(after - text->bytes);
	return object;
}

struct value *parse_object(struct span text, struct arena *arena, struct error *error)
{
	struct span whole = trim_line(text), used = whole;
	struct json_reader reader = { whole.bytes, whole.bytes + whole.size, .error = error };
	struct value *object;

	if (!whole.size || whole.bytes[0] != '{') {
		fail(error, EX_DATAERR, "not a JSON object");
		return NULL;
	}
	object = parse_leading_object(&used, &reader.cut_short, arena, error);
	if (!object || used.size == whole.size)
		return object;
	refuse(&reader, skip_blanks(&reader, used.bytes + used.size), "text follows the object");
	return NULL;
}
