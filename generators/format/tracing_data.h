/*
 * Tracing data: the descriptions of a recording's tracepoints, in a container that perf took over
 * from trace-cmd. It states its own byte order, which the payloads of the samples share.
 */
#ifndef GENERATORS_FORMAT_TRACING_DATA_H
#define GENERATORS_FORMAT_TRACING_DATA_H

#include "generators/format/bytes.h"
#include "generators/format/tracepoint.h"

/* A line of the printk table, which has the kernel's strings that events point to. */
struct printk_string {
	uint64_t address;
	const char *text; /* with the table's escapes */
};

struct tracing_data {
	enum byte_order order;
	size_t long_size;		/* the kernel's, in bytes */
	struct tracepoint *tracepoints; /* as stored, without those that cannot be parsed */
	size_t count;
	struct printk_string *strings; /* as stored */
	struct printk_string *by_address;
	size_t string_count;
	struct arena arena;
};

/* False, with no tracepoints, if the bytes are no whole tracing data. Release it either way. */
bool tracing_data_parse(struct tracing_data *data, struct span bytes);
void tracing_data_release(struct tracing_data *data);
/* NULL if the printk table has nothing there. */
const char *tracing_data_string_at(const struct tracing_data *data, uint64_t address);

/* Rewrites `copy`, which holds the same bytes. False, with no change, as above. */
bool tracing_data_reorder(struct span bytes, enum byte_order order, uint8_t *copy);
/* Adds these tracepoints and strings, as perf record writes them on such a machine. */
void tracing_data_write(struct buffer *out, const struct tracing_data *data,
			struct encoding encoding);

#endif
