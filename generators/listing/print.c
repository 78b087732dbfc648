#include "generators/listing/print.h"

#include "generators/base/text.h"

enum {
	EXCERPT_SIZE = 72,
	NUMBER_ROOM = NUMBER_TEXT_MAX + 2,
	LABEL_COUNT = 16,
};

/*
 * A key as it is printed, kept because the objects of an array repeat their keys.
 * The text has one size, so that copying it is a single move.
 */
struct label {
	const char *key;
	size_t size;
	uint8_t text[16];
};

static void print_hex_string(struct buffer *out, struct span bytes)
{
	buffer_add_char(out, '"');
	buffer_add_hex_bytes(out, bytes);
	buffer_add_char(out, '"');
}

static void print_text(struct buffer *out, struct span text)
{
	if (!is_utf8(text)) {
		buffer_add_string(out, "{\"hex\":");
		print_hex_string(out, text);
		buffer_add_char(out, '}');
		return;
	}
	buffer_add_char(out, '"');
	while (text.size) {
		uint32_t character;
		size_t length = utf8_decode(text, &character);

		if (character == '"' || character == '\\')
			buffer_add_char(out, '\\');
		if (is_control(character))
			buffer_printf(out, "\\u%04x", (unsigned)character);
		else
			buffer_add(out, text.bytes, length);
		text = span_after(text, length);
	}
	buffer_add_char(out, '"');
}

static inline uint8_t *put_number(uint8_t *to, const struct value *value)
{
	if (value->place.width == 64) {
		*to = '"';
		to = put_hex(to + 1, value->number);
		*to++ = '"';
		return to;
	}
	if (value->negative)
		*to++ = '-';
	return put_decimal(to, value->number);
}

static void print_number(struct buffer *out, const struct value *value)
{
	uint8_t *start = buffer_room(out, NUMBER_ROOM);

	if (value->is_boolean)
		buffer_add_string(out, value->number ? "true" : "false");
	else
		out->size += (size_t)(put_number(start, value) - start);
}

static void print_odd_key(struct buffer *out, const char *key)
{
	SCOPED(buffer) shown = { 0 };

	buffer_add_printable(&shown, span_of_string(key));
	print_text(out, span_of_buffer(&shown));
	buffer_add_char(out, ':');
}

/* Nearly every key is a name from our own tables, and needs no escapes. */
static void print_key(struct buffer *out, const char *key)
{
	size_t length = strlen(key);
	uint8_t *to = buffer_extend(out, length + 3);

	to[0] = '"';
	memcpy(to + 1, key, length + 1);
	to[length + 1] = '"';
	to[length + 2] = ':';
}

static void print_member(struct buffer *out, const struct value *member, struct label *label)
{
	size_t start = out->size;

	if (member->odd_key)
		print_odd_key(out, member->key);
	else
		print_key(out, member->key);
	if (label && out->size - start <= sizeof(label->text)) {
		label->key = member->key;
		label->size = out->size - start;
		memcpy(label->text, out->bytes + start, label->size);
	}
	print_value(out, member);
	buffer_add_char(out, ',');
}

/* Prints members for as long as each is a number that has its label. Returns how many. */
static size_t print_labelled(struct buffer *out, const struct value **next,
			     const struct label *labels)
{
	uint8_t *start = buffer_room(out, LABEL_COUNT * (sizeof(labels->text) + NUMBER_ROOM + 1));
	const struct value *member = *next;
	uint8_t *to = start;
	size_t i = 0;

	for (; member && i < LABEL_COUNT; member = member->next, i++) {
		if (member->key != labels[i].key || member->type != VALUE_NUMBER)
			break;
		memcpy(to, labels[i].text, sizeof(labels->text));
		to = put_number(to + labels[i].size, member);
		*to++ = ',';
	}
	out->size += (size_t)(to - start);
	*next = member;
	return i;
}

/* The bracket takes the place of the last child's comma. */
static void print_closing(struct buffer *out, const struct value *parent, char bracket)
{
	out->size -= parent->first != NULL;
	buffer_add_char(out, bracket);
}

static void print_object(struct buffer *out, const struct value *object, struct label *labels)
{
	const struct value *member = object->first;
	size_t i;

	buffer_add_char(out, '{');
	i = labels ? print_labelled(out, &member, labels) : LABEL_COUNT;
	for (; member; member = member->next, i++)
		print_member(out, member, i < LABEL_COUNT ? &labels[i] : NULL);
	print_closing(out, object, '}');
}

static void print_array(struct buffer *out, const struct value *array)
{
	struct label labels[LABEL_COUNT] = { 0 };

	buffer_add_char(out, '[');
	for_each_value(element, array) {
		if (element->type == VALUE_OBJECT)
			print_object(out, element, labels);
		else
			print_value(out, element);
		buffer_add_char(out, ',');
	}
	print_closing(out, array, ']');
}

void print_value(struct buffer *out, const struct value *value)
{
	switch (value->type) {
	case VALUE_NUMBER:
		print_number(out, value);
		break;
	case VALUE_TEXT:
		print_text(out, value->span);
		break;
	case VALUE_BYTES:
		print_hex_string(out, value->span);
		break;
	case VALUE_ARRAY:
		print_array(out, value);
		break;
	case VALUE_OBJECT:
		print_object(out, value, NULL);
		break;
	default:
		buffer_add_string(out, "null");
	}
}

void print_line(struct buffer *out, const struct value *line)
{
	print_value(out, line);
	buffer_add_char(out, '\n');
}

char *value_excerpt(const struct value *value)
{
	SCOPED(buffer) text = { 0 };

	print_value(&text, value);
	return printable_excerpt(span_of_buffer(&text), EXCERPT_SIZE);
}
