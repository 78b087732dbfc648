#include "generators/container/long_trace.h"

#include <unistd.h>

#include "generators/base/interrupt.h"

enum {
	LISTED_PIECE_SIZE = 64 << 10 /* so that its values stay in the cache */
};

static bool spool(struct long_trace *trace, struct input *input, uint64_t size, struct error *error)
{
	struct span bytes;

	output_abandon(&trace->spool);
	if (!output_open_nameless(&trace->spool, error))
		return false;
	trace->fd = trace->spool.fd;
	trace->name = trace->spool.name;
	trace->offset = 0;
	for (trace->size = 0; trace->size < size; trace->size += bytes.size) {
		if (!input_peek(input, 1, &bytes, error))
			return false;
		if (!bytes.size)
			break;
		bytes.size = (size_t)MIN(bytes.size, size - trace->size);
		if (!output_write(&trace->spool, bytes, error))
			return false;
		input_skip(input, bytes.size);
	}
	return true;
}

bool long_trace_take(struct long_trace *trace, struct input *input, uint64_t size,
		     struct error *error)
{
	if (!input->seekable)
		return spool(trace, input, size, error);
	trace->fd = input->fd;
	trace->name = input->name;
	trace->offset = input->offset;
	trace->size = MIN(size, input->size - MIN(input->offset, input->size));
	return input_seek(input, trace->offset + trace->size, error);
}

void long_trace_release(struct long_trace *trace)
{
	output_abandon(&trace->spool);
	buffer_release(&trace->window);
	arena_release(&trace->arena);
}

static bool read_window(struct long_trace *trace, uint64_t at, size_t size, struct error *error)
{
	struct buffer *window = &trace->window;

	size = (size_t)MIN(trace->size - at, size);
	if (interrupted())
		return fail(error, EX_TEMPFAIL, "interrupted");
	for (window->size = 0; window->size < size;) {
		size_t wanted = size - window->size;
		ssize_t got = pread(trace->fd, buffer_room(window, wanted), wanted,
				    (off_t)(trace->offset + at + window->size));

		if (got < 0)
			return fail_errno(error, EX_IOERR, "%s", trace->name);
		if (!got)
			return fail(error, EX_IOERR, "%s: it changed while it was read",
				    trace->name);
		window->size += (size_t)got;
	}
	return true;
}

static struct payload_piece read_piece(struct trace_reading *reading, struct span bytes, bool more,
				       struct arena *arena)
{
	struct payload_piece piece = { reading->layout, reading->order, bytes, more,
				       .arena = reading->listed ? arena : NULL };

	if (reading->layout && reading->reordered)
		piece.copy = arena_copy(arena, bytes.bytes, bytes.size);
	if (reading->layout && payload_read(&piece))
		return piece;
	reading->layout = NULL;
	return (struct payload_piece){ .used = bytes.size };
}

bool long_trace_read(struct long_trace *trace, struct trace_reading *reading,
		     piece_handler *handler, void *context, struct error *error)
{
	size_t size = reading->listed ? LISTED_PIECE_SIZE : TRACE_PIECE_SIZE;
	const struct buffer *window = &trace->window;

	for (uint64_t at = 0; at < trace->size && (handler || reading->layout);) {
		struct payload_piece piece;
		struct span bytes;

		if (!read_window(trace, at, size, error))
			return false;
		arena_reset(&trace->arena);
		piece = read_piece(reading, span_of_buffer(window), at + window->size < trace->size,
				   &trace->arena);
		bytes = (struct span){ piece.copy ? piece.copy : window->bytes, piece.used };
		if (handler && !handler(context, bytes, piece.values, error))
			return false;
		at += piece.used;
	}
	return true;
}
