#include "generators/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool span_is_zero(struct span span)
{
	for (size_t i = 0; i < span.size; i++)
		if (span.bytes[i])
			return false;
	return true;
}

struct span next_piece(struct span *text, const char *separator)
{
	size_t length = strlen(separator);
	const uint8_t *end = text->size ? memmem(text->bytes, text->size, separator, length) : NULL;
	struct span piece = { text->bytes, end ? (size_t)(end - text->bytes) : text->size };

	*text = span_after(*text, piece.size + (end ? length : 0));
	return piece;
}

void buffer_grow(struct buffer *buffer, size_t more)
{
	size_t needed = buffer->size + more + 1;

	buffer->capacity = MAX(needed, buffer->capacity + buffer->capacity / 2 + 64);
	buffer->bytes = xrealloc(buffer->bytes, buffer->capacity);
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

void buffer_fill(struct buffer *buffer, char byte, size_t count)
{
	memset(buffer_extend(buffer, count), byte, count);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list args;
	size_t size;

	va_start(args, format);
	size = (size_t)vsnprintf(NULL, 0, format, args);
	va_end(args);
	va_start(args, format);
	vsnprintf((char *)buffer_extend(buffer, size), size + 1, format, args);
	va_end(args);
}

void buffer_add_replacing(struct buffer *buffer, struct span text, const char *old, const char *new)
{
	while (text.size) {
		size_t size = text.size;
		struct span piece = next_piece(&text, old);

		buffer_add(buffer, piece.bytes, piece.size);
		buffer_add_string(buffer, piece.size < size ? new : "");
	}
}

void buffer_drop_front(struct buffer *buffer, size_t size)
{
	if (!size)
		return;
	buffer->size -= size;
	memmove(buffer->bytes, buffer->bytes + size, buffer->size);
}

const char *buffer_string(struct buffer *buffer)
{
	*buffer_room(buffer, 1) = 0;
	return (const char *)buffer->bytes;
}

char *buffer_detach(struct buffer *buffer)
{
	char *text = (char *)buffer_string(buffer);

	*buffer = (struct buffer){ 0 };
	return text;
}
