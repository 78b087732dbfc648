/* Any bytes as a perf.data file: through the reader, and then dump, convert or gen. */
#include "generators/container/source.h"
#include "generators/convert.h"
#include "generators/format/item_layout.h"
#include "generators/generator.h"
#include "generators/listing/parse.h"
#include "harness/dump/dump.h"
#include "tests/fuzz/fuzz.h"

static const char input_path[] = "input.data", output_path[] = "output.data";

/* The reading was in the first format, the listing. */
static unsigned other_format(size_t choice)
{
	size_t others = 1;

	while (dump_format_name(others + 1))
		others++;
	return (unsigned)(1 + choice % others);
}

static void check_format(const struct compared_value *original, size_t choice)
{
	unsigned format = other_format(choice);
	const struct dump_request request = {
		.path = input_path,
		.format = format,
		.generation = (enum brstack_generation)(choice % (BRSTACK_CURRENT + 1)),
		.warn = count_warning,
	};
	struct error error = { 0 };
	struct output output;
	struct input printed;
	struct span text;
	bool intact;

	require(output_open(&output, output_path, output_path, &error), "%s", error.message);
	intact = dump_recording(&request, &output, &error);
	output_abandon(&output);
	require(intact == original->intact, "%s and the listing disagree on damage: %s%s",
		dump_format_name(format), error.message, original->error.message);
	require(input_open(&printed, output_path, &error) &&
			input_peek(&printed, SIZE_MAX, &text, &error),
		"%s", error.message);
	require_printable(text, dump_format_name(format));
	input_close(&printed);
}

/* gen ends a sample's raw data and the like on 8 bytes, as the kernel does. Not all writers do. */
static void drop_padding(const struct buffer *original, struct buffer *copy)
{
	const char *text = buffer_string(copy);
	size_t kept = 0, at = 0;

	while (at < copy->size) {
		size_t zeros = 0;

		if (kept < original->size && original->bytes[kept] == '"')
			zeros = strspn(text + at, "0");
		if (zeros % 2 == 0 && zeros < 16 && text[at + zeros] == '"')
			at += zeros;
		copy->bytes[kept++] = copy->bytes[at++];
	}
	copy->size = kept;
}

/* Tracing data that keeps its bytes becomes foreign, or ceases to be. */
static void drop_foreign_marks(struct buffer *lines)
{
	static const char mark[] = ",\"foreign\":1";
	char *at = (char *)buffer_string(lines);

	while ((at = strstr(at, mark))) {
		memmove(at, at + strlen(mark), strlen(at + strlen(mark)) + 1);
		lines->size -= strlen(mark);
	}
}

/* Where a payload has the order of its file, its bytes change and the values after them do not. */
static void drop_bytes_before(const char *values, struct buffer *lines)
{
	char *at = (char *)buffer_string(lines);

	while ((at = strstr(at, values))) {
		char *start = at;

		while (start[-1] != '"')
			start--;
		memmove(start, at, strlen(at) + 1);
		lines->size -= (size_t)(at - start);
		at = start + 1;
	}
}

static void drop_what_converting_changes(struct buffer *lines)
{
	drop_foreign_marks(lines);
	drop_bytes_before("\",\"off_cpu\":{", lines);
	drop_bytes_before("\",\"dispatch_log\":[", lines);
}

static bool may_have_payload_in_file_order(struct buffer *lines)
{
	return strstr(buffer_string(lines), "offcpu-time") ||
	       strstr(buffer_string(lines), "\"type\":7,\"priv\"");
}

static bool may_have_payload(struct buffer *lines)
{
	return strstr(buffer_string(lines), "\"fields\":[") ||
	       strstr(buffer_string(lines), "s390") ||
	       strstr(buffer_string(lines), "auxtrace_info") ||
	       may_have_payload_in_file_order(lines);
}

static void require_same_values(struct compared_value *original, struct encoding written,
				const char *what)
{
	struct compared_value copy = read_recording(output_path);
	size_t padded_size = copy.lines.size;
	bool comparable = true;

	if (!strcmp(what, "gen")) {
		drop_padding(&original->lines, &copy.lines);
		/* The padding can complete a field that a payload had cut short, or leave too much
		 * over. */
		comparable = copy.lines.size == padded_size || !may_have_payload(&original->lines);
	} else {
		drop_what_converting_changes(&original->lines);
		drop_what_converting_changes(&copy.lines);
	}
	if (!was_fairly_misjudged(&copy, written, &original->lines)) {
		require(copy.intact, "%s wrote a damaged file: %s", what, copy.error.message);
		if (comparable)
			require_same_text(&original->lines, &copy.lines, what);
	}
	reading_release(&copy);
}

static bool has_ordered_bytes(struct compared_value *reading)
{
	const char *text = buffer_string(&reading->lines);

	return strstr(text, "tracing_data\"") || strstr(text, "\"stack_user\"");
}

/*
 * It may refuse, or warn of what it drops. Otherwise it keeps every value, and every byte if
 * it is told to. The target "description" checks the payloads that it reorders.
 */
static void check_convert(struct compared_value *original, size_t choice)
{
	const struct conversion conversion = {
		.input = input_path,
		.path = output_path,
		.order = choice & 1 ? ORDER_BE : ORDER_LE,
		.word = choice & 2 ? 32 : 64,
		.drop_unknown = choice & 4,
		.contents = choice & 8 ? CONTENTS_KEPT : CONTENTS_REORDERED,
		.warn = count_warning,
	};
	unsigned warnings = warning_count;
	struct error error = { 0 };

	if (!convert_recording(&conversion, &error)) {
		require_refusal(&error);
		return;
	}
	require(original->intact, "convert hid damage: %s", original->error.message);
	if (warning_count == warnings &&
	    (conversion.contents == CONTENTS_KEPT ?
		     !may_have_payload_in_file_order(&original->lines) :
		     !has_ordered_bytes(original)))
		require_same_values(original,
				    (struct encoding){ conversion.order, conversion.word },
				    "convert");
}

/* We read some files that perf never writes, and gen refuses to write them. */
static bool is_deliberate(const struct error *refusal)
{
	return strstr(refusal->message, "a file's attrs have one size") ||
	       strstr(refusal->message, "an attr must come before the first record");
}

/*
 * With the habit feature_records, the features that perf sends down a pipe are in records, and the
 * others in the table. No form says that one is in the other place.
 */
static bool has_misplaced_feature(void)
{
	struct source source;
	struct error unheard;
	struct item item;
	bool found = false;

	if (source_open(&source, input_path, NULL, &unheard) &&
	    form_has_habit(&source.form, HABIT_FEATURE_RECORDS))
		while (!found && source_next(&source, &item)) {
			int64_t number = item_feature_number(&item, source.encoding.order);
			bool in_record = item.kind == ITEM_RECORD;

			found = number >= 0 &&
				in_record != feature_travels_in_pipe((uint64_t)number) &&
				!(in_record && is_end_mark((uint32_t)number,
							   item.bytes.size - FEATURE_RECORD_SIZE));
		}
	source_close(&source, &unheard);
	return found;
}

static void check_gen(struct compared_value *original)
{
	const struct generation generation = { .path = output_path,
					       .order = original->encoding.order };
	struct generator *generator = generator_new(&generation);
	struct error error = { 0 };

	if (parse_lines_of_text(span_of_buffer(&original->file_line), "the first line",
				generator_add, generator, &error) &&
	    parse_lines_of_text(span_of_buffer(&original->lines), "the rest", generator_add,
				generator, &error) &&
	    generator_finish(generator, &error))
		require_same_values(original, original->encoding, "gen");
	else
		require(is_deliberate(&error), "gen refuses a dump: %s", error.message);
	generator_free(generator);
}

/*
 * The way and its options come from the bytes, so that a finding needs nothing else
 * to be repeated.
 */
static size_t choice_of(struct span input)
{
	size_t sum = 0;

	for (size_t i = 0; i < input.size; i++)
		sum += input.bytes[i];
	return sum;
}

void fuzz_recording(struct span input)
{
	size_t choice = choice_of(input);
	struct error error = { 0 };
	struct compared_value original;

	require(write_file(input_path, input, &error), "%s", error.message);
	original = read_recording(input_path);
	if (!original.intact)
		require_refusal(&original.error);
	require_printable(span_of_buffer(&original.lines), "the listing");
	if (original.lines.size && !original.too_long) {
		if (choice % 4 == 0)
			check_format(&original, choice / 4);
		else if (choice % 4 == 1 || !original.intact)
			check_convert(&original, choice / 4);
		else if (!has_misplaced_feature())
			check_gen(&original);
	}
	reading_release(&original);
}
