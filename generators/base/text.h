/* Numbers as text, and bytes of unknown origin made safe to show. */
#ifndef GENERATORS_BASE_TEXT_H
#define GENERATORS_BASE_TEXT_H

#include <endian.h>

#include "generators/base/buffer.h"

/* The longest number that put_decimal() or put_hex() writes. */
enum {
	NUMBER_TEXT_MAX = 20
};

/*
 * These need NUMBER_TEXT_MAX bytes of room, and return the number's end. They add no NUL,
 * and may scribble on the rest of the room. put_hex() includes "0x".
 */
uint8_t *put_long_decimal(uint8_t *to, uint64_t number);

/* The sixteen digits of a word's bytes, as they lie in memory. Without vectors it is plain code. */
static inline void put_hex_of_bytes(uint8_t *to, uint64_t word)
{
	typedef uint8_t vector __attribute__((vector_size(16)));
	typedef int8_t signed_vector __attribute__((vector_size(16)));
	typedef uint64_t words __attribute__((vector_size(16)));
	vector bytes = (vector)(words){ word };
	vector high = bytes >> 4, low = bytes & 15;
	vector digits = { high[0], low[0], high[1], low[1], high[2], low[2], high[3], low[3],
			  high[4], low[4], high[5], low[5], high[6], low[6], high[7], low[7] };

	digits += '0' + ((vector)((signed_vector)digits > 9) & ('a' - '0' - 10));
	memcpy(to, &digits, sizeof(digits));
}

/* Sixteen digits at once, from the first that counts: a loop of any other length would be
 * mispredicted. */
static inline uint8_t *put_hex(uint8_t *to, uint64_t number)
{
	unsigned zeros = (unsigned)__builtin_clzll(number | 1) / 4;

	to[0] = '0';
	to[1] = 'x';
	put_hex_of_bytes(to + 2, htobe64(number << 4 * zeros));
	return to + 2 + 2 * sizeof(number) - zeros;
}

static inline uint8_t *put_decimal(uint8_t *to, uint64_t number)
{
	if (number > 99)
		return put_long_decimal(to, number);
	*to = (uint8_t)('0' + (unsigned)number / 10);
	to += number > 9;
	*to = (uint8_t)('0' + (unsigned)number % 10);
	return to + 1;
}

void buffer_add_decimal(struct buffer *buffer, uint64_t number);
void buffer_add_hex(struct buffer *buffer, uint64_t number);
void buffer_add_hex_bytes(struct buffer *buffer, struct span bytes);
void buffer_add_base64(struct buffer *out, struct span span);

extern const uint8_t hex_digit_ranks[256];

/* 0 to 15, or -1. */
static inline int hex_digit_value(uint8_t character)
{
	return hex_digit_ranks[character] - 1;
}

/* The length of the well-formed UTF-8 character that starts the text, or 0. */
size_t utf8_decode(struct span text, uint32_t *character);
bool is_utf8(struct span text);
/* True for characters that act on a terminal or reorder a page instead of showing. */
bool is_control(uint32_t character);

/* Control characters and bytes that are not UTF-8 become \xNN. */
void buffer_add_printable(struct buffer *buffer, struct span text);
/* Whether that would leave the text as it is. */
bool is_printable(struct span text);
/* A printable copy, cut to about `limit` bytes of the original. The caller frees it. */
char *printable_excerpt(struct span text, size_t limit);

/* One printable line on standard error, after a start such as the program's name. */
void print_complaint(const char *start, const char *message);

/* Adds one word of a shell command, quoted if it needs to be. */
void buffer_add_shell_word(struct buffer *buffer, const char *word);
/* Likewise each of these, up to a NULL, after a blank. */
void buffer_add_shell_words(struct buffer *buffer, char *const *words);

/* The bytes since the last newline. */
size_t buffer_column(const struct buffer *out);
/* Adds words from column `indent` on, in lines of `width` columns, and ends the last line. */
void buffer_add_wrapped(struct buffer *out, const char *text, size_t indent, size_t width);

#endif
