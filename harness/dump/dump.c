#include "harness/dump/dump.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/format/abi.h"
#include "generators/listing/print.h"
#include "harness/dump/format.h"

static bool print_piece_bytes(void *context, struct span bytes, const struct value *values,
			      struct error *error)
{
	struct output *output = context;

	(void)values;
	buffer_add_hex_bytes(&output->pending, bytes);
	return output_drain(output, error);
}

struct long_array {
	struct output *output;
	bool begun;
};

/* The pieces' arrays are printed as one, of which the caller prints the closing bracket. */
static bool print_piece_values(void *context, struct span bytes, const struct value *values,
			       struct error *error)
{
	struct long_array *array = context;
	struct buffer *out = &array->output->pending;
	size_t start = out->size;

	(void)bytes;
	if (!value_first(values))
		return true;
	print_value(out, values);
	if (array->begun)
		out->bytes[start] = ',';
	array->begun = true;
	out->size--;
	return output_drain(array->output, error);
}

/* Prints the line that the record would have if its trace were short. */
static bool print_long_trace(struct dump *dump, const struct line *line, struct error *error)
{
	struct long_trace *trace = reader_long_trace(dump->reader);
	struct trace_reading reading = { trace_layout(reader_recording(dump->reader)),
					 .order = reader_encoding(dump->reader).order };
	struct long_array array = { .output = dump->output };
	struct buffer *out = &dump->output->pending;

	print_value(out, line->value);
	out->size--;
	buffer_add_string(out, ",\"data\":\"");
	if (!long_trace_read(trace, &reading, print_piece_bytes, dump->output, error))
		return false;
	buffer_add_char(out, '"');
	if (reading.layout) {
		buffer_printf(out, ",\"%s\":", reading.layout->key);
		reading.listed = true;
		if (!long_trace_read(trace, &reading, print_piece_values, &array, error))
			return false;
		if (!reading.layout)
			return fail(error, EX_IOERR, "%s: it changed while it was read",
				    dump->name);
		buffer_add_string(out, array.begun ? "]" : "[]");
	}
	buffer_add_string(out, "}\n");
	return true;
}

static bool take_listing_line(struct dump *dump, const struct line *line, struct error *error)
{
	if (line->origin.trace_apart)
		return print_long_trace(dump, line, error);
	print_line(&dump->output->pending, line->value);
	return true;
}

static const struct dump_format listing_format = { .name = "listing", .take = take_listing_line };

static const struct dump_format *const formats[] = {
	&listing_format,
	&brstack_format,
	&csv_format,
	&counters_format,
};

const char *dump_format_name(size_t index)
{
	return index < ARRAY_SIZE(formats) ? formats[index]->name : NULL;
}

/* A sample that does not fit its event's layout is listed as bytes. */
static bool is_unreadable_sample(const struct value *line)
{
	return value_has_kind(line, "unknown") && value_number_of(line, "number") == RECORD_SAMPLE;
}

static bool take_lines(struct dump *dump, const struct dump_format *format, struct error *error)
{
	const struct dump_request *request = dump->request;
	const struct line *line;
	uint64_t unreadable = 0;
	bool any_stack = false;

	for (uint64_t count = 0; (line = reader_next(dump->reader)); count++) {
		if (format->only_branches && line->value)
			unreadable += is_unreadable_sample(line->value);
		else if (!format->take(dump, line, error) || !output_drain(dump->output, error))
			return false;
		any_stack |= line->branches.entries != NULL;
		if (request->progress && count % LINES_BETWEEN_PROGRESS == 0)
			request->progress("Reading", reader_progress(dump->reader));
	}
	if (unreadable)
		warn_through(request->warn,
			     "%s: samples that fit no event's layout are left out (%" PRIu64
			     "); the listing has their bytes",
			     dump->name, unreadable);
	else if (format->only_branches && !any_stack)
		warn_through(request->warn, "%s: no sample has a branch stack (perf record -b)",
			     dump->name);
	return true;
}

static bool print_recording(struct dump *dump, const struct dump_format *format,
			    struct error *error)
{
	bool ok;

	dump->state = xcalloc(1, format->state_size + 1);
	reader_keep_traces_apart(dump->reader);
	if (format->only_branches)
		reader_skim_samples(dump->reader);
	if (format->begin)
		format->begin(dump);
	ok = take_lines(dump, format, error) && (!format->finish || format->finish(dump, error)) &&
	     output_flush(dump->output, error);
	if (format->release)
		format->release(dump->state);
	free(dump->state);
	return ok;
}

bool dump_recording(const struct dump_request *request, struct output *output, struct error *error)
{
	struct dump dump = {
		.request = request,
		.name = strcmp(request->path, "-") ? request->path : "standard input",
		.reader = reader_open(request->path, request->warn, error),
		.output = output,
	};

	if (!dump.reader)
		return false;
	if (print_recording(&dump, formats[request->format], error))
		return reader_close(dump.reader, error);
	reader_close(dump.reader, IGNORED_ERROR);
	return false;
}
