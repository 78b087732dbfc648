/* An AUX trace that is too long to be held. It stays in a file, and is read a piece at a time. */
#ifndef GENERATORS_CONTAINER_LONG_TRACE_H
#define GENERATORS_CONTAINER_LONG_TRACE_H

#include "generators/base/output.h"
#include "generators/format/payload_layout.h"

enum {
	TRACE_PIECE_SIZE = 128 << 10 /* a longer trace is not part of its item */
};

/* All zero is none. */
struct long_trace {
	int fd;
	const char *name; /* for messages */
	uint64_t offset, size;
	struct output spool; /* holds a trace that came down a pipe */
	/* Of the piece in hand. They are kept, since fresh memory costs more than the reading. */
	struct buffer window;
	struct arena arena;
};

/*
 * Takes the next `size` bytes of the input, or as many as it has. The trace lasts until the next
 * call, and as long as the input is open.
 */
bool long_trace_take(struct long_trace *trace, struct input *input, uint64_t size,
		     struct error *error);
void long_trace_release(struct long_trace *trace);

/* What is wanted of each piece. All zero asks for its bytes as they are. */
struct trace_reading {
	/* It becomes NULL at the first piece that does not fit it, and the rest come as bytes. */
	const struct payload_layout *layout;
	enum byte_order order; /* of the file */
	bool reordered, listed;
};

/* `values` is an array if they are listed, and NULL otherwise. */
typedef bool piece_handler(void *context, struct span bytes, const struct value *values,
			   struct error *error);

/* Without a handler, it only finds out whether all of the trace fits. */
bool long_trace_read(struct long_trace *trace, struct trace_reading *reading,
		     piece_handler *handler, void *context, struct error *error);

#endif
