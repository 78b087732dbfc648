/*
 * The "print fmt" of a tracepoint: the arguments of a printf(), as C source.
 *
 *	"src=%pISpc len=%zu name=%s", REC->saddr, REC->len, __get_str(name)
 *
 * It tells which fields are socket addresses, and what text a sample prints. We work that text out
 * only where each argument is one field, and the kernel and libtraceevent mean the same by it.
 */
#ifndef GENERATORS_FORMAT_PRINT_FORMAT_H
#define GENERATORS_FORMAT_PRINT_FORMAT_H

#include "generators/format/tracing_data.h"

enum print_style {
	PRINT_NOTHING, /* the piece that ends the format */
	PRINT_NUMBER,
	PRINT_CHARACTER,
	PRINT_TEXT,
	PRINT_POINTED_TEXT, /* that the printk table has at the field's address */
	PRINT_BITMASK,
	PRINT_CPUMASK,
	PRINT_SOCKADDR,
};

/* Literal text, and the conversion that follows it. */
struct print_piece {
	const struct print_piece *next;
	struct span literal;
	enum print_style style;
	size_t field;	/* an index into the tracepoint's `stored` */
	size_t element; /* of an array */
	char letter;	/* c, d, i, u, o, x, X, s or p */
	unsigned bits;	/* of the number that the conversion takes */
	unsigned width;
	bool left, zeros;
};

/* Sets the tracepoint's `pieces`, and marks its socket addresses. */
void print_format_parse(struct tracepoint *tracepoint, size_t long_size, struct arena *arena);

/*
 * printed.c: adds the text of a sample. `data` is that of each stored field, with no bytes if the
 * payload lacks it. False if these values have no certain text on one line.
 */
bool print_sample_text(struct buffer *out, const struct tracing_data *tracing,
		       const struct tracepoint *tracepoint, const struct span *data);

#endif
