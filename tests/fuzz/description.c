/* The description of a tracepoint; and then, as a second part, a payload that it describes. */
#include "generators/base/text.h"
#include "generators/convert.h"
#include "generators/format/tracing_data.h"
#include "generators/generator.h"
#include "generators/listing/parse.h"
#include "tests/fuzz/fuzz.h"

static const char first_path[] = "first.data", second_path[] = "second.data";

/* What we print of a description is read as the same description. */
static void check_printing(const struct tracepoint *tracepoint, struct arena *arena)
{
	struct buffer once = { 0 }, twice = { 0 }, plain = { 0 };
	struct tracepoint again;

	tracepoint_print(&once, tracepoint);
	require(tracepoint_parse(&again, span_of_buffer(&once), 8, arena),
		"a description that we printed cannot be parsed");
	tracepoint_print(&twice, &again);
	require_same_text(&once, &twice, "a description changes when it is printed");
	tracepoint_print_plain_fmt(&plain, tracepoint);
	buffer_release(&once);
	buffer_release(&twice);
	buffer_release(&plain);
}

static void write_recording(struct buffer *text, const char *path, enum byte_order order)
{
	struct listing listing = { 0 };
	struct error error = { 0 };

	require(parse_lines_of_text(span_of_buffer(text), "listing", listing_keep, &listing,
				    &error) &&
			generate(&listing, &(struct generation){ .path = path, .order = order },
				 &error),
		"%s", error.message);
	listing_release(&listing);
}

static void list_bytes(struct buffer *text, const struct tracepoint *tracepoint,
		       struct span payload)
{
	struct tracepoint only = *tracepoint;
	struct buffer bytes = { 0 };

	tracing_data_write(&bytes, &(struct tracing_data){ .tracepoints = &only, .count = 1 },
			   (struct encoding){ ORDER_LE, 64 });
	buffer_printf(
		text,
		"{\"kind\":\"attr\",\"type\":2,\"size\":64,\"config\":%u,\"sample_type\":1024}\n"
		"{\"kind\":\"feature\",\"name\":\"hostname\",\"value\":\"fuzz\"}\n"
		"{\"kind\":\"feature\",\"name\":\"tracing_data\",\"bytes\":\"",
		tracepoint->id);
	buffer_add_hex_bytes(text, span_of_buffer(&bytes));
	buffer_add_string(text, "\"}\n{\"kind\":\"sample\",\"raw\":\"");
	buffer_add_hex_bytes(text, payload);
	buffer_add_string(text, "\"}\n");
	buffer_release(&bytes);
}

static struct buffer fields_of(struct compared_value *reading)
{
	const char *sample = strstr(buffer_string(&reading->lines), "\n{\"kind\":\"sample\"");
	const char *fields = sample ? strstr(sample, "\"fields\"") : NULL;
	struct buffer text = { 0 };

	require(reading->intact && sample, "the sample is lost: %s", reading->error.message);
	buffer_add_string(&text, fields ? fields : "none");
	return text;
}

static void require_same_fields(struct compared_value *original, const char *what)
{
	struct compared_value twin = read_recording(second_path);
	struct buffer expected = fields_of(original), got = fields_of(&twin);

	require_same_text(&expected, &got, what);
	buffer_release(&expected);
	buffer_release(&got);
	reading_release(&twin);
}

/* Unless convert warns, it keeps every field, and so does gen from the dump. */
static void check_payload(const struct tracepoint *tracepoint, struct span payload)
{
	const struct conversion conversion = {
		.input = first_path, .path = second_path, .order = ORDER_BE, .warn = count_warning
	};
	unsigned warnings = warning_count;
	struct buffer text = { 0 };
	struct error error = { 0 };
	struct compared_value original;

	list_bytes(&text, tracepoint, payload);
	write_recording(&text, first_path, ORDER_LE);
	original = read_recording(first_path);
	require_printable(span_of_buffer(&original.lines), "the listing");
	require(convert_recording(&conversion, &error), "%s", error.message);
	if (!original.too_long && warning_count == warnings) {
		require_same_fields(&original, "convert");
		write_recording(&original.lines, second_path, ORDER_BE);
		require_same_fields(&original, "gen");
	}
	reading_release(&original);
	buffer_release(&text);
}

void fuzz_description(struct span input)
{
	struct span text = next_part(&input);
	struct tracepoint tracepoint;
	struct arena arena = { 0 };

	if (tracepoint_parse(&tracepoint, text, 8, &arena)) {
		tracepoint.system = "fuzz";
		check_printing(&tracepoint, &arena);
		check_payload(&tracepoint, input);
	}
	arena_release(&arena);
}
