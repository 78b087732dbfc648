/*
 * libtraceevent shares nothing with us, and is what perf and trace-cmd read tracepoints with. It
 * must find in our files, and in those of real kernels, what our listings say.
 */
#include "tests/support/unit.h"

#include <glob.h>
#include <traceevent/event-parse.h>

#include "generators/convert.h"
#include "generators/listing/names.h"
#include "generators/reader.h"
#include "suite/case.h"

enum {
	BIG_ENDIAN_AT = 14, /* in tracing data, after the magic and the version */
	LONG_SIZE_AT = 15,
};

struct witness {
	const char *name;
	struct tep_handle *tep;
	size_t values;
};

static struct tep_handle *new_tep(bool big_endian, int long_size)
{
	struct tep_handle *tep = tep_alloc();

	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(tep, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tep, tep_is_bigendian() ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, long_size);
	return tep;
}

/* Each description is found by its first words, so that not even our walk is trusted. */
static size_t load_descriptions(struct witness *witness, struct span bytes)
{
	const uint8_t *at = bytes.bytes, *end = at + bytes.size;
	size_t count = 0;

	witness->tep = new_tep(at[BIG_ENDIAN_AT], at[LONG_SIZE_AT]);
	for (; (at = memmem(at, (size_t)(end - at), "name: ", strlen("name: "))); count++) {
		size_t size = tep_read_number(witness->tep, at - 8, 8);

		assert_in_range(size, 1, end - at);
		tep_parse_event(witness->tep, (const char *)at, size, "any");
		at += size;
	}
	return count;
}

static struct tep_format_field *next_field(const struct tep_event *event,
					   const struct tep_format_field *field)
{
	if (!field)
		return event->format.common_fields;
	if (!field->next && tep_find_common_field((struct tep_event *)event, field->name) == field)
		return event->format.fields;
	return field->next;
}

static void check_description(struct witness *witness, const struct value *listed)
{
	struct tep_event *event = tep_find_event(witness->tep, (int)value_number_of(listed, "id"));
	struct tep_format_field *field = NULL;

	assert_non_null(event);
	assert_string_equal(event->name, value_string_of(listed, "name"));
	for_each_value(ours, value_member(listed, "fields")) {
		field = next_field(event, field);
		assert_non_null(field);
		assert_string_equal(field->name, value_string_of(ours, "name"));
		assert_string_equal(field->type, value_string_of(ours, "type"));
		assert_int_equal(field->offset, value_number_of(ours, "offset"));
		assert_int_equal(field->size, value_number_of(ours, "size"));
		assert_int_equal(!!(field->flags & TEP_FIELD_IS_SIGNED),
				 value_number_of(ours, "signed"));
	}
	assert_null(next_field(event, field));
}

static void check_number(struct witness *witness, const struct tep_format_field *field,
			 const uint8_t *data, unsigned size, const struct value *ours)
{
	uint64_t number = tep_read_number(witness->tep, data, (int)size);

	if (field->flags & TEP_FIELD_IS_SIGNED && number >> (8 * size - 1))
		number |= ~low_bits(8 * size);
	if (number != ours->number)
		fail_msg("%s: %s is 0x%jx, and we list 0x%jx", witness->name, field->name,
			 (uintmax_t)number, (uintmax_t)ours->number);
	witness->values++;
}

static void check_field(struct witness *witness, struct tep_format_field *field, struct span raw,
			const struct value *ours)
{
	struct tep_record record = { .data = (void *)raw.bytes, .size = (int)raw.size };
	const struct value *value = ours->last;
	const uint8_t *data = raw.bytes + field->offset;
	int size = field->size;

	if (field->flags & TEP_FIELD_IS_DYNAMIC)
		data = tep_get_field_raw(NULL, field->event, field->name, &record, &size, 0);
	else if (!size)
		size = (int)raw.size - field->offset;
	assert_string_equal(field->name, value_string_of(ours, "name"));
	if (value->type == VALUE_NUMBER) {
		check_number(witness, field, data, (unsigned)size, value);
	} else if (value->type == VALUE_ARRAY) {
		/* Version 1.7 has no size for the longs of a dynamic array. */
		unsigned unit = field->elementsize ? field->elementsize :
						     (unsigned)tep_get_long_size(witness->tep);

		/* The rest of a payload may end in padding. */
		assert_int_equal(value_count(value) * unit,
				 field->size ? size : size - size % (int)unit);
		for_each_value(element, value) {
			check_number(witness, field, data, unit, element);
			data += unit;
		}
	} else {
		if (value->type == VALUE_TEXT)
			size = (int)strnlen((const char *)data, (size_t)size);
		assert_true(span_equal(value->span, (struct span){ data, (size_t)size }));
		witness->values++;
	}
}

static void check_sample(struct witness *witness, const struct value *sample)
{
	struct span raw = value_member(sample, "raw")->span;
	struct tep_record record = { .data = (void *)raw.bytes, .size = (int)raw.size };
	struct tep_event *event = tep_find_event_by_record(witness->tep, &record);
	struct tep_format_field *field = NULL;

	assert_non_null(event);
	for_each_value(ours, value_member(sample, "fields")) {
		field = next_field(event, field);
		assert_non_null(field);
		check_field(witness, field, raw, ours);
	}
	assert_null(next_field(event, field));
}

static void check_line(struct witness *witness, const struct value *line, enum byte_order order)
{
	const struct value *bytes =
		value_member(line, value_member(line, "data") ? "data" : "bytes");

	if (value_has_kind(line, "sample") && value_member(line, "raw"))
		check_sample(witness, line);
	if (!bytes || !value_member(line, "events"))
		return;
	assert_int_equal(bytes->span.bytes[BIG_ENDIAN_AT], order == ORDER_BE);
	assert_int_equal(load_descriptions(witness, bytes->span),
			 value_count(value_member(line, "events")));
	for_each_value(event, value_member(line, "events"))
		check_description(witness, event);
}

/* Returns how many values were compared. */
static size_t check_file(const char *name, const char *path)
{
	struct witness witness = { .name = name };
	struct error error = { 0 };
	struct reader *reader = reader_open(path, NULL, &error);

	assert_ok(reader, &error);
	for (const struct line *line; (line = reader_next(reader));)
		check_line(&witness, line->value, reader_encoding(reader).order);
	assert_ok(reader_close(reader, &error), &error);
	assert_non_null(witness.tep);
	tep_free(witness.tep);
	return witness.values;
}

/* The catalogue says why the library is no witness of these. */
static bool is_misread(const char *name, enum byte_order order)
{
	const char *const *in_both = NAMES("tracepoint/probe-array", "tracepoint/probe-strings");
	const char *const *big = NAMES("tracepoint/synthetic", "tracepoint/socket-address",
				       "tracepoint/socket-address-dynamic");

	return find_name(in_both, name) >= 0 || (order == ORDER_BE && find_name(big, name) >= 0);
}

TEST(it_reads_each_tracepoint_case_as_we_list_it)
{
	const char *path = scratch_path("case.data");
	size_t count, values = 0;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		struct error error = { 0 };
		struct loaded_case loaded;

		if (strncmp(cases[i].name, "tracepoint/", strlen("tracepoint/")) != 0)
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		for_each_order(order) {
			if (is_misread(cases[i].name, order))
				continue;
			remove(path);
			assert_ok(generate(&loaded.listing,
					   &(struct generation){ .path = path, .order = order },
					   &error),
				  &error);
			values += check_file(cases[i].name, path);
		}
		case_release(&loaded);
	}
	print_message("%zu values\n", values);
	assert_true(values > 0);
}

TEST(it_reads_an_s390x_recording_and_its_twin_as_we_list_them)
{
	static const char *const names[] = { "real-be/s390x/tp-sched.data",
					     "real-be/s390x/tp-syscalls.data" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct conversion conversion = { .input = shared_path(names[i]),
						       .path = scratch_path("twin.data"),
						       .order = ORDER_LE };
		size_t values = check_file(names[i], conversion.input);
		struct error error = { 0 };

		remove(conversion.path);
		assert_ok(convert_recording(&conversion, &error), &error);
		print_message("%zu values\n", values);
		assert_true(values > 0);
		assert_int_equal(check_file(names[i], conversion.path), values);
	}
}

static void check_format_file(const char *path, struct tep_handle *tep, struct arena *arena)
{
	struct buffer text = { 0 };
	struct tep_format_field *field = NULL;
	struct tracepoint ours;
	struct tep_event *event;
	FILE *file = fopen(path, "r");
	const char *print_format;

	/* These files claim a size of 0. */
	for (int byte; file && (byte = getc(file)) != EOF;)
		buffer_add_char(&text, (char)byte);
	assert_true(file && !fclose(file));
	if (!tracepoint_parse(&ours, span_of_buffer(&text), sizeof(long), arena))
		fail_msg("%s cannot be parsed", path);
	/* We read no print format, and libtraceevent leaks memory on some of them. */
	print_format = strstr(buffer_string(&text), "print fmt:");
	if (print_format)
		text.size = (size_t)(print_format - buffer_string(&text));
	buffer_add(&text, "print fmt: \"\"\n", strlen("print fmt: \"\"\n"));
	tep_parse_event(tep, (const char *)text.bytes, text.size, "any");
	event = tep_find_event(tep, ours.id);
	if (!event)
		fail_msg("libtraceevent cannot parse %s", path);
	for (size_t i = 0; i < ours.field_count; i++) {
		field = next_field(event, field);
		if (!field || strcmp(field->name, ours.fields[i].name) != 0 ||
		    field->offset != ours.fields[i].offset || field->size != ours.fields[i].size)
			fail_msg("%s: we differ on %s", path, ours.fields[i].name);
	}
	buffer_release(&text);
}

TEST(it_finds_the_fields_that_we_do_in_each_event_of_this_kernel)
{
	struct tep_handle *tep;
	struct arena arena = { 0 };
	glob_t formats;

	if (glob("/sys/kernel/tracing/events/*/*/format", 0, NULL, &formats))
		skip_because("tracefs cannot be read");
	tep = new_tep(tep_is_bigendian(), sizeof(long));
	for (size_t i = 0; i < formats.gl_pathc; i++)
		check_format_file(formats.gl_pathv[i], tep, &arena);
	print_message("%zu events\n", formats.gl_pathc);
	globfree(&formats);
	arena_release(&arena);
	tep_free(tep);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_reads_each_tracepoint_case_as_we_list_it),
		cmocka_unit_test(it_reads_an_s390x_recording_and_its_twin_as_we_list_them),
		cmocka_unit_test(it_finds_the_fields_that_we_do_in_each_event_of_this_kernel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
