/* Tracing data whose 32-bit sizes need their high half. It is too large to commit. */
#include "generators/format/bytes.h"
#include "generators/format/tracing_data.h"
#include "suite/cases/tracer.h"

enum {
	LINES = 2400,
	/* Of the three files that end tracing data, when each is empty. */
	LAST_SIZES = 4 + 4 + 8,
};

static void add_file(struct buffer *data, struct span text, size_t width)
{
	store_integer(buffer_extend(data, width), width, text.size, ORDER_LE);
	buffer_add(data, text.bytes, text.size);
}

/* Only an old perf writes the kernel's symbols. */
static void set_tracing_data(struct node line, const char *key)
{
	struct buffer data = { 0 }, symbols = { 0 }, formats = { 0 };

	for (unsigned i = 0; i < LINES; i++) {
		buffer_printf(&symbols, "ffffffff81%06x T function_%u\n", 0x40 * i, i);
		buffer_printf(&formats, "0xffffffff82%06x : \"message %u\"\n", 0x20 * i, i);
	}
	tracing_data_write(&data, &(struct tracing_data){ 0 }, (struct encoding){ ORDER_LE, 64 });
	data.size -= LAST_SIZES;
	add_file(&data, span_of_buffer(&symbols), 4);
	add_file(&data, span_of_buffer(&formats), 4);
	add_file(&data, span_of_string("4856637 server\n"), 8);
	array_in(line, "events");
	set_bytes(line, key, span_of_buffer(&data));
	buffer_release(&formats);
	buffer_release(&symbols);
	buffer_release(&data);
}

static void build_file(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "feature.hostname",
		   "The kernel's symbols and its printk formats each take more than 64 KiB");
	set_tracing_data(add_feature(listing, "tracing_data"), "bytes");
}

static void build_pipe(struct listing *listing, uint64_t storage)
{
	struct node sample;

	begin_tracing(listing, storage, "sample.ip",
		      "More than 64 KiB of tracing data come between two records");
	add_event(listing, USUAL_SAMPLE & ~SAMPLE_CPU & ~SAMPLE_TID);
	set_tracing_data(add_line(listing, "header_tracing_data"), "data");
	sample = add_line(listing, "sample");
	set(sample, "ip", UINT64_C(0x5581a2c41a2b));
}

void register_tracepoint_large(struct registry *registry)
{
	add_sweep(registry, build_file, 0, "tracepoint/large-tables");
	add_sweep(registry, build_pipe, IN_PIPE | SHORT_RECORD, "tracepoint/large-tables-pipe");
}
