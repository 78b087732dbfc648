#include "generators/base/text.h"

#include <stdio.h>

#define HEX_ROW(high)                                                                         \
	high "0" high "1" high "2" high "3" high "4" high "5" high "6" high "7" high "8" high \
	     "9" high "a" high "b" high "c" high "d" high "e" high "f"

/* clang-format off */
static const char hex_pairs[] =
	HEX_ROW("0") HEX_ROW("1") HEX_ROW("2") HEX_ROW("3") HEX_ROW("4") HEX_ROW("5")
	HEX_ROW("6") HEX_ROW("7") HEX_ROW("8") HEX_ROW("9") HEX_ROW("a") HEX_ROW("b")
	HEX_ROW("c") HEX_ROW("d") HEX_ROW("e") HEX_ROW("f");

const uint8_t hex_digit_ranks[256] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	['A'] = 11, 12, 13, 14, 15, 16,
	['a'] = 11, 12, 13, 14, 15, 16,
};
/* clang-format on */

static void put_hex_byte(uint8_t *to, size_t byte)
{
	memcpy(to, &hex_pairs[2 * byte], 2);
}

uint8_t *put_long_decimal(uint8_t *to, uint64_t number)
{
	uint8_t *end = to + 1;

	for (uint64_t rest = number; rest > 9; rest /= 10)
		end++;
	for (uint8_t *digit = end; digit > to; number /= 10)
		*--digit = (uint8_t)('0' + number % 10);
	return end;
}

void buffer_add_decimal(struct buffer *buffer, uint64_t number)
{
	uint8_t *start = buffer_room(buffer, NUMBER_TEXT_MAX);

	buffer->size += (size_t)(put_decimal(start, number) - start);
}

void buffer_add_hex(struct buffer *buffer, uint64_t number)
{
	uint8_t *start = buffer_room(buffer, NUMBER_TEXT_MAX);

	buffer->size += (size_t)(put_hex(start, number) - start);
}

void buffer_add_hex_bytes(struct buffer *buffer, struct span bytes)
{
	uint8_t *to = buffer_extend(buffer, 2 * bytes.size);
	size_t i = 0;

	for (uint64_t word; i + sizeof(word) <= bytes.size; i += sizeof(word)) {
		memcpy(&word, bytes.bytes + i, sizeof(word));
		put_hex_of_bytes(to + 2 * i, word);
	}
	for (; i < bytes.size; i++)
		put_hex_byte(to + 2 * i, bytes.bytes[i]);
}

size_t utf8_decode(struct span text, uint32_t *character)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	uint8_t lead = text.bytes[0];
	size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	uint32_t code = lead & (0x7fU >> length);

	*character = lead;
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead > 0xf4 || length > text.size)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text.bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text.bytes[i] & 0x3f);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	*character = code;
	return length;
}

bool is_utf8(struct span text)
{
	while (text.size) {
		uint32_t character;
		size_t length = utf8_decode(text, &character);

		if (!length)
			return false;
		text = span_after(text, length);
	}
	return true;
}

bool is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
	       (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
	       character == 0xffff;
}

void buffer_add_printable(struct buffer *buffer, struct span text)
{
	while (text.size) {
		uint32_t character;
		size_t length = utf8_decode(text, &character);

		if (length && !is_control(character)) {
			buffer_add(buffer, text.bytes, length);
		} else {
			buffer_printf(buffer, "\\x%02x", text.bytes[0]);
			length = 1;
		}
		text = span_after(text, length);
	}
}

bool is_printable(struct span text)
{
	SCOPED(buffer) shown = { 0 };

	buffer_add_printable(&shown, text);
	return shown.size == text.size;
}

char *printable_excerpt(struct span text, size_t limit)
{
	struct buffer excerpt = { 0 };
	size_t size = MIN(text.size, limit);

	/* Half a character would show as bytes that are not UTF-8. */
	while (size && size < text.size && limit - size < 3 && (text.bytes[size] & 0xc0) == 0x80)
		size--;
	buffer_add_printable(&excerpt, (struct span){ text.bytes, size });
	if (text.size > limit)
		buffer_add_string(&excerpt, "...");
	return buffer_detach(&excerpt);
}

void print_complaint(const char *start, const char *message)
{
	AUTO_FREE char *shown = printable_excerpt(span_of_string(message), SIZE_MAX);

	fprintf(stderr, "%s: %s\n", start, shown);
}

/* Only $'...' can spell a control character without printing it. */
static void add_escaped_word(struct buffer *buffer, const char *word)
{
	buffer_add_string(buffer, "$'");
	for (const uint8_t *at = (const uint8_t *)word; *at; at++) {
		if (*at < 0x20 || *at > 0x7e || *at == '\'' || *at == '\\')
			buffer_printf(buffer, "\\%03o", *at);
		else
			buffer_add_char(buffer, (char)*at);
	}
	buffer_add_char(buffer, '\'');
}

static void add_quoted_word(struct buffer *buffer, const char *word)
{
	buffer_add_char(buffer, '\'');
	buffer_add_replacing(buffer, span_of_string(word), "'", "'\\''");
	buffer_add_char(buffer, '\'');
}

void buffer_add_shell_word(struct buffer *buffer, const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789_-+=.,/:@%";

	if (!is_printable(span_of_string(word)))
		add_escaped_word(buffer, word);
	else if (!*word || word[strspn(word, plain)])
		add_quoted_word(buffer, word);
	else
		buffer_add_string(buffer, word);
}

void buffer_add_shell_words(struct buffer *buffer, char *const *words)
{
	for (; words && *words; words++) {
		buffer_add_char(buffer, ' ');
		buffer_add_shell_word(buffer, *words);
	}
}

void buffer_add_base64(struct buffer *out, struct span span)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const uint8_t *bytes = span.bytes;
	size_t size = span.size;

	for (size_t bit = 0; bit < 8 * size; bit += 6) {
		size_t at = bit / 8;
		unsigned pair = (unsigned)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0U);

		buffer_add_char(out, digits[pair >> (10 - bit % 8) & 63]);
	}
	buffer_fill(out, '=', (3 - size % 3) % 3);
}

size_t buffer_column(const struct buffer *out)
{
	size_t column = 0;

	while (column < out->size && out->bytes[out->size - column - 1] != '\n')
		column++;
	return column;
}

void buffer_add_wrapped(struct buffer *out, const char *text, size_t indent, size_t width)
{
	bool first = true;

	for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
		size_t length = strcspn(text, " \n");
		size_t column = buffer_column(out);

		if (!length) {
			buffer_add_char(out, *text++);
			first = true;
			continue;
		}
		if (first ? column > indent : column + 1 + length > width) {
			buffer_add_char(out, '\n');
			column = 0;
		}
		buffer_fill(out, ' ', first || !column ? indent - column : 1);
		buffer_add(out, text, length);
		text += length;
		first = false;
	}
	buffer_add_char(out, '\n');
}
