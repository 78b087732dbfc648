/* Runs of bytes: borrowed (span) or owned and growing (buffer). All zero is empty. */
#ifndef GENERATORS_BASE_BUFFER_H
#define GENERATORS_BASE_BUFFER_H

#include <stdint.h>
#include <string.h>

#include "generators/base/error.h"
#include "generators/base/memory.h"

struct span {
	const uint8_t *bytes;
	size_t size;
};

struct buffer {
	uint8_t *bytes;
	size_t size;
	size_t capacity;
};

static inline struct span span_of_string(const char *text)
{
	return (struct span){ (const uint8_t *)text, strlen(text) };
}

static inline struct span span_of_buffer(const struct buffer *buffer)
{
	return (struct span){ buffer->bytes, buffer->size };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
}

static inline bool span_is(struct span text, const char *word)
{
	return span_equal(text, span_of_string(word));
}

/* Either may be NULL, which is the same only as NULL. */
static inline bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

/* What follows its first `size` bytes. */
static inline struct span span_after(struct span span, size_t size)
{
	return size ? (struct span){ span.bytes + size, span.size - size } : span;
}

bool span_is_zero(struct span span);
/* Takes what comes before the separator, or all that is left, and drops the separator. */
struct span next_piece(struct span *text, const char *separator);

#define for_each_piece(piece, text, separator)         \
	for (struct span piece, piece##_rest = (text); \
	     piece##_rest.size && (piece = next_piece(&piece##_rest, separator), true);)

void buffer_grow(struct buffer *buffer, size_t more);
void buffer_release(struct buffer *buffer);

/* Room for `size` more bytes, which the caller fills and then counts. */
static inline NEVER_NULL uint8_t *buffer_room(struct buffer *buffer, size_t size)
{
	if (size >= buffer->capacity - buffer->size)
		buffer_grow(buffer, size);
	return buffer->bytes + buffer->size;
}

/* As buffer_room(), with the bytes already counted. */
static inline NEVER_NULL uint8_t *buffer_extend(struct buffer *buffer, size_t size)
{
	uint8_t *room = buffer_room(buffer, size);

	buffer->size += size;
	return room;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	if (size)
		memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_add_char(struct buffer *buffer, char character)
{
	*buffer_extend(buffer, 1) = (uint8_t)character;
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void buffer_fill(struct buffer *buffer, char byte, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the text with `new` in place of each `old`. */
void buffer_add_replacing(struct buffer *buffer, struct span text, const char *old,
			  const char *new);
void buffer_drop_front(struct buffer *buffer, size_t size);

/* The contents as a C string: borrowed until the next change, or handed over to be freed. */
const char *buffer_string(struct buffer *buffer) NEVER_NULL;
char *buffer_detach(struct buffer *buffer) NEVER_NULL;

#endif
