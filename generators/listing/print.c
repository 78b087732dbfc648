#include "generators/listing/print.h"

#include "generators/base/text.h"

enum {
	EXCERPT_SIZE = 72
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
		text.bytes += length;
		text.size -= length;
	}
	buffer_add_char(out, '"');
}

static void print_number(struct buffer *out, const struct value *value)
{
	uint8_t *to = buffer_room(out, NUMBER_TEXT_MAX + 2);

	if (value->place.width == 64) {
		*to = '"';
		to = put_hex(to + 1, value->number);
		*to++ = '"';
	} else {
		if (value->negative)
			*to++ = '-';
		to = put_decimal(to, value->number);
	}
	out->size = (size_t)(to - out->bytes);
}

static void print_odd_key(struct buffer *out, const char *key)
{
	struct buffer shown = { 0 };

	buffer_add_printable(&shown, span_of_string(key));
	print_text(out, span_of_buffer(&shown));
	buffer_add_char(out, ':');
	buffer_release(&shown);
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

static void print_children(struct buffer *out, const struct value *parent, const char brackets[2])
{
	buffer_add_char(out, brackets[0]);
	for_each_value(child, parent) {
		if (child->key && child->odd_key)
			print_odd_key(out, child->key);
		else if (child->key)
			print_key(out, child->key);
		print_value(out, child);
		if (child->next)
			buffer_add_char(out, ',');
	}
	buffer_add_char(out, brackets[1]);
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
		print_children(out, value, "[]");
		break;
	case VALUE_OBJECT:
		print_children(out, value, "{}");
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
	struct buffer text = { 0 };
	char *excerpt;

	print_value(&text, value);
	excerpt = printable_excerpt(span_of_buffer(&text), EXCERPT_SIZE);
	buffer_release(&text);
	return excerpt;
}
