#include "generators/listing/plain.h"

/* Each is well within the limits of parse.h, which therefore need no check here. */
enum {
	PLAIN_SIZE = 1 << 20,
	PLAIN_DEPTH = 8,
	PLAIN_MEMBERS = 128,
	PLAIN_DIGITS = 18,
};

/*
 * Each function takes the place to read from and returns the place after what it read,
 * or NULL if that is not plain.
 */
struct reading {
	const uint8_t *end;
	struct arena *arena;
	unsigned depth;
};

static const uint8_t *read_parent(struct reading *reading, const uint8_t *at, struct value *value,
				  const struct value *model);

static bool is_at(const struct reading *reading, const uint8_t *at, uint8_t character)
{
	return at && at < reading->end && *at == character;
}

static const uint8_t *read_mark(const struct reading *reading, const uint8_t *at, uint8_t mark)
{
	return is_at(reading, at, mark) ? at + 1 : NULL;
}

static bool is_plain(uint8_t character)
{
	return character >= ' ' && character <= '~' && character != '"' && character != '\\';
}

/* From after the opening quote. */
static const uint8_t *read_text(const struct reading *reading, const uint8_t *at, struct span *text)
{
	const uint8_t *start = at;

	while (at < reading->end && is_plain(*at))
		at++;
	text->size = (size_t)(at - start);
	text->bytes = arena_copy(reading->arena, start, text->size);
	return read_mark(reading, at, '"');
}

/* The same, if the text is `known`. */
static const uint8_t *read_known(const struct reading *reading, const uint8_t *at,
				 const char *known)
{
	for (; *known; known++, at++)
		if (at == reading->end || *at != (uint8_t)*known)
			return NULL;
	return read_mark(reading, at, '"');
}

static const uint8_t *read_number(const struct reading *reading, const uint8_t *at,
				  uint64_t *number)
{
	const uint8_t *start = at;
	uint64_t sum = 0;

	while (at < reading->end && *at >= '0' && *at <= '9')
		sum = 10 * sum + (uint64_t)(*at++ - '0');
	*number = sum;
	return at == start + 1 || (at > start && at - start <= PLAIN_DIGITS && *start != '0') ?
		       at :
		       NULL;
}

static inline const uint8_t *read_child(struct reading *reading, const uint8_t *at,
					struct value *parent, const char *key)
{
	const struct value *elder = parent->last;
	struct value *value = value_add(reading->arena, parent, key, VALUE_NUMBER);

	if (at == reading->end)
		return NULL;
	if (*at == '{' || *at == '[')
		return read_parent(reading, at, value, elder);
	if (*at != '"')
		return read_number(reading, at, &value->number);
	value->type = VALUE_TEXT;
	return read_text(reading, at + 1, &value->span);
}

/*
 * The objects of an array repeat their keys. For as long as they are those of the `model`, a
 * member of the object before, they need no copy and cannot be duplicates.
 */
static const uint8_t *read_key(const struct reading *reading, const uint8_t *at,
			       const struct value *object, const struct value **model,
			       const char **key)
{
	const uint8_t *after = *model ? read_known(reading, at, (*model)->key) : NULL;
	struct span text;

	if (after) {
		*key = (*model)->key;
		*model = (*model)->next;
		return after;
	}
	*model = NULL;
	after = read_text(reading, at, &text);
	*key = (const char *)text.bytes;
	return value_member(object, *key) ? NULL : after;
}

static const uint8_t *read_members(struct reading *reading, const uint8_t *at, struct value *object,
				   const struct value *model)
{
	for (unsigned count = 0; count < PLAIN_MEMBERS && is_at(reading, at, '"'); count++) {
		const char *key;

		at = read_mark(reading, read_key(reading, at + 1, object, &model, &key), ':');
		if (at)
			at = read_child(reading, at, object, key);
		if (!is_at(reading, at, ','))
			return at;
		at++;
	}
	return NULL;
}

static const uint8_t *read_elements(struct reading *reading, const uint8_t *at, struct value *array)
{
	while (is_at(reading, at = read_child(reading, at, array, NULL), ','))
		at++;
	return at;
}

static const uint8_t *read_parent(struct reading *reading, const uint8_t *at, struct value *value,
				  const struct value *model)
{
	bool object = *at++ == '{';
	uint8_t closing = object ? '}' : ']';

	value->type = object ? VALUE_OBJECT : VALUE_ARRAY;
	if (++reading->depth > PLAIN_DEPTH)
		return NULL;
	if (!is_at(reading, at, closing))
		at = object ? read_members(reading, at, value,
					   value_is(model, VALUE_OBJECT) ? model->first : NULL) :
			      read_elements(reading, at, value);
	reading->depth--;
	return read_mark(reading, at, closing);
}

struct value *parse_plain(struct span *text, struct arena *arena)
{
	struct reading reading = { .arena = arena };
	struct value *object;
	const uint8_t *after;

	if (!text->size || text->bytes[0] != '{')
		return NULL;
	reading.end = text->bytes + MIN(text->size, PLAIN_SIZE);
	object = value_add(arena, NULL, NULL, VALUE_OBJECT);
	after = read_parent(&reading, text->bytes, object, NULL);
	if (!after)
		return NULL;
	text->size = (size_t)(after - text->bytes);
	return object;
}
