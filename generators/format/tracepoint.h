/*
 * The description of a tracepoint: the text of its "format" file in tracefs, which says where
 * each field is in the payload of a sample.
 *
 *	name: sched_wakeup
 *	ID: 237
 *	format:
 *		field:unsigned short common_type;	offset:0;	size:2;	signed:0;
 *		...
 *		field:char comm[16];	offset:8;	size:16;	signed:0;
 *
 *	print fmt: "comm=%s", REC->comm
 */
#ifndef GENERATORS_FORMAT_TRACEPOINT_H
#define GENERATORS_FORMAT_TRACEPOINT_H

#include "generators/base/buffer.h"

/* Every sample lists each field by name. The kernel's largest events have 132 fields. */
enum {
	TRACE_FIELD_LIMIT = 512,
	TRACE_NAME_LIMIT = 256,
	LOCATION_SIZE = 4,
};

enum trace_shape {
	TRACE_NUMBER,
	TRACE_ARRAY,	   /* of numbers */
	TRACE_TEXT,	   /* an array of char */
	TRACE_FIXED_ORDER, /* __be32 and the like, whose bytes are the same on every machine */
	TRACE_UNKNOWN,	   /* a struct, or elements whose size the description does not tell */
};

enum trace_location {
	LOCATION_FIXED,
	LOCATION_REST,	   /* a size of 0: all that is left of the payload */
	LOCATION_ABSOLUTE, /* __data_loc: a u32 that holds the data's size << 16 | its offset */
	LOCATION_RELATIVE, /* __rel_loc: the same, with the offset counted from that u32's end */
};

struct trace_field {
	const char *type; /* as libtraceevent spells it: "char[16]", "__data_loc u32[]" */
	const char *name;
	uint16_t offset, size;
	bool is_signed;

	/* trace_field_classify() works these out from the above. */
	enum trace_shape shape;
	enum trace_location location;
	uint8_t unit;	  /* the size of each number; 1 if there are none */
	uint16_t strings; /* of a probe's "__data_loc char[][N]", which is N locations; else 0 */

	bool is_sockaddr; /* only the print fmt tells */
};

struct tracepoint {
	const char *system, *name, *print_fmt;
	uint16_t id;
	struct trace_field *fields;
	size_t field_count;

	/* tracepoint_parse() works these out from the above. */
	bool tangled; /* its fields overlap or are out of order, so its payloads stay opaque */
	/*
	 * The fields of a payload: the same, but for one named "argv[0]" and so on
	 * for each string.
	 */
	struct trace_field *stored;
	size_t stored_count;
	const struct print_piece *pieces; /* NULL unless we can work out the text that it prints */
};

/*
 * Fills in all but `system`. `long_size` is that of the kernel, in bytes. False if the text is
 * no description, or is past a limit.
 */
bool tracepoint_parse(struct tracepoint *tracepoint, struct span text, size_t long_size,
		      struct arena *arena);
void tracepoint_print(struct buffer *out, const struct tracepoint *tracepoint);
/* A print fmt that shows every field as name=value, with a tab after each. */
void tracepoint_print_plain_fmt(struct buffer *out, const struct tracepoint *tracepoint);

/* Parses one "field:" line, as the header_page file has them too. */
bool trace_field_parse(struct trace_field *field, struct span line, struct arena *arena);
void trace_field_classify(struct trace_field *field, size_t long_size);
/* Sets `size` and `is_signed` as a C compiler would. False if we do not know the type. */
bool trace_field_measure(struct trace_field *field, size_t long_size);

/* Takes the text before the next newline, or all that is left. */
struct span next_text_line(struct span *text);

#endif
