/* What the reader makes of files that are damaged, mixed, or from other writers than perf. */
#include "tests/support/unit.h"

#include "generators/base/output.h"
#include "generators/container/header.h"
#include "tests/support/recordings.h"

#define FILE_LINE(form) "{'kind':'file','form':{" form "}}"
#define DAMAGED(step) FILE_LINE("'damage':[{" step "}]")
#define PIPE FILE_LINE("'mode':'pipe'")
/* IP and CALLCHAIN: a sample of 32 bytes has its count at offset 16. */
#define ATTR "{'kind':'attr','size':64,'sample_type':'0x21','ids':[7]}"
#define HOSTNAME "{'kind':'feature','name':'hostname','value':'power'}"
#define NRCPUS "{'kind':'feature','name':'nrcpus','available':4}"
#define SAMPLE(ip) "{'kind':'sample','ip':" #ip ",'callchain':[5]}"
#define CONTENTS ATTR HOSTNAME NRCPUS SAMPLE(1) SAMPLE(2) SAMPLE(3)

static const struct compared_value *reading_of(const char *listing, enum byte_order order)
{
	struct expected_lines twin = write_recording(scratch_path("file"), listing, order);

	expected_lines_release(&twin);
	return read_recording(scratch_path("file"));
}

/* Each line's kind, or name, and a sample's ip: "attr hostname sample1". */
static void assert_outline(const struct compared_value *reading, const char *expected)
{
	struct buffer outline = { 0 };

	for (const char *line = reading->lines; *line; line = strchr(line, '\n') + 1) {
		const char *word = line + strlen("{\"kind\":\"");

		if (!strncmp(word, "feature", strlen("feature")))
			word += strlen("feature\",\"name\":\"");
		buffer_printf(&outline, "%s%.*s", outline.size ? " " : "", (int)strcspn(word, "\""),
			      word);
		if (!strncmp(word, "sample", strlen("sample")))
			buffer_add(&outline, strstr(word, "0x") + 2, 1);
	}
	assert_string_equal(buffer_string(&outline), expected);
	buffer_release(&outline);
}

static void assert_read(const char *listing, const char *outline, const char *warning)
{
	for_each_order(order) {
		const struct compared_value *reading = reading_of(listing, order);

		assert_ok(!reading->error.status, &reading->error);
		assert_outline(reading, outline);
		if (warning)
			assert_contains(reading->warnings, warning);
		else
			assert_string_equal(reading->warnings, "");
	}
}

static void assert_refusal(const struct compared_value *reading, const char *outline,
			   const char *message)
{
	assert_int_equal(reading->error.status, EX_DATAERR);
	assert_contains(reading->error.message, ": offset 0x");
	assert_contains(reading->error.message, message);
	assert_outline(reading, outline);
}

static void assert_refused(const char *listing, const char *outline, const char *message)
{
	for_each_order(order)
		assert_refusal(reading_of(listing, order), outline, message);
}

#define KILLED "'do':'set','in':'header','at':48,'value':0},{'do':'cut',"

TEST(a_killed_recording_gives_its_records)
{
	assert_read(DAMAGED(KILLED "'in':'feature_table'") CONTENTS, "attr sample1 sample2 sample3",
		    "as when perf record is killed");
	assert_refused(DAMAGED(KILLED "'in':'data','at':-4") CONTENTS, "attr sample1 sample2",
		       "the file ends 28 bytes into a record");
	assert_read(ATTR HOSTNAME, "attr hostname", NULL);
}

TEST(a_pipe_may_end_in_messages_but_not_in_junk)
{
	/* "[ perf record: Woken up ]\n" */
	assert_read(FILE_LINE("'mode':'pipe','damage':[{'do':'append','bytes':"
			      "'5b2070657266207265636f72643a20576f6b656e207570205d0a'}]") CONTENTS,
		    "attr hostname nrcpus sample1 sample2 sample3", "ends in 26 bytes of text");
	assert_refused(FILE_LINE("'mode':'pipe','damage':[{'do':'append','bytes':"
				 "'5b2070657266207265636f7264000102'}]") CONTENTS,
		       "attr hostname nrcpus sample1 sample2 sample3", "16 bytes into a record");
}

#define SET(in, at, size, value) \
	DAMAGED("'do':'set','in':'" in "','at':" #at ",'size':" #size ",'value':" #value) CONTENTS

TEST(an_impossible_count_loses_only_its_own_line)
{
	assert_refused(SET("data", 48, 8, 2), "attr hostname nrcpus sample1 sample3",
		       "callchain: a count of 2 is impossible in the 8 bytes");
	/* Times 8, it wraps around to 8. */
	assert_refused(SET("data", 48, 8, '0x2000000000000001'),
		       "attr hostname nrcpus sample1 sample3", "a count of 2305843009213693953");
	assert_refused(SET("feature_table", 8, 8, -1), "attr nrcpus sample1 sample2 sample3",
		       "18446744073709551615 bytes of the hostname feature");
}

TEST(an_impossible_size_ends_the_reading)
{
	assert_refused(SET("data", 38, 2, 7), "attr hostname nrcpus sample1", "record size of 7");
	assert_refused(SET("data", 38, 2, 72), "attr hostname nrcpus sample1", "runs past the end");
	assert_refused(SET("header", 16, 8, 0), "", "attrs of 0 bytes each");
	assert_refused(SET("header", 48, 8, -1), "", "bytes of data at 0x");
	assert_refused(SET("attrs", 4, 4, 72), "", "size: 72, in an entry of 64 bytes");
	assert_refused(SET("attrs", -8, 8, 12), "", "12 bytes of ids are impossible");
}

/* One line of the file, from byte `from` of it on, comes from the other twin. */
static const struct compared_value *reading_of_mixture(const char *listing, enum byte_order order,
						       size_t index, size_t from)
{
	const char *path = scratch_path("file");
	struct expected_lines other = write_recording(path, listing, other_order(order));
	struct expected_lines twin = write_recording(path, listing, order);
	const struct line *line = &other.lines[index];
	size_t end = line->origin.ids_at ? line->origin.ids_at : line->bytes.size;
	struct buffer bytes = file_contents(path);
	struct error error;

	memcpy(bytes.bytes + line->origin.offset + from, line->bytes.bytes + from, end - from);
	assert_ok(write_file(path, span_of_buffer(&bytes), &error), &error);
	buffer_release(&bytes);
	expected_lines_release(&twin);
	expected_lines_release(&other);
	return read_recording(path);
}

/* Nothing after it can be believed: perf inject half converts the samples too. */
TEST(mixed_byte_order_is_named_and_ends_the_reading)
{
	for_each_order(order) {
		assert_refusal(reading_of_mixture(CONTENTS, order, 1, 0), "",
			       "attr: mixed byte order");
		assert_refusal(reading_of_mixture(CONTENTS, order, 2, 0), "attr",
			       "feature hostname: mixed byte order");
		assert_refusal(
			reading_of_mixture(CONTENTS, order, 5, 0), "attr hostname nrcpus sample1",
			order == ORDER_LE ? "record is big-endian" : "record is little-endian");
		assert_refusal(reading_of_mixture(PIPE CONTENTS, order, 2, 16), "attr",
			       "feature hostname: mixed byte order");
	}
}

#define VENDOR(number, bytes) "{'kind':'unknown','number':" #number ",'bytes':'" bytes "'}"

TEST(records_need_not_be_aligned)
{
	assert_read(ATTR VENDOR(200, "010203") SAMPLE(1), "attr unknown sample1", NULL);
	/* A comm as old perf cut it: pid, tid, "sh". */
	assert_read(ATTR VENDOR(3, "0101010102020202736800") SAMPLE(1), "attr comm sample1", NULL);
	assert_contains(read_recording(scratch_path("file"))->lines, "\"comm\":\"sh\"");
}

/* Vendors took the numbers of auxtrace, thread_map and compressed before perf did. */
TEST(a_vendor_record_at_one_of_perfs_numbers_is_listed_as_bytes)
{
	assert_read(ATTR VENDOR(71, "ffffffffffffffff") VENDOR(73, "ffffffffffffffff")
			    VENDOR(81, "0102030405060708") SAMPLE(1),
		    "attr unknown unknown unknown sample1", NULL);
}

/* It numbers its own records from 32768, and its features from 128. */
TEST(a_file_like_simpleperfs_is_ordinary)
{
	assert_read(ATTR HOSTNAME
		    "{'kind':'feature','name':'unknown','number':129,'bytes':'610062'}" VENDOR(
			    32769, "0102030405060708") SAMPLE(1) VENDOR(32774, "") SAMPLE(2),
		    "attr hostname unknown unknown sample1 unknown sample2", NULL);
	assert_contains(read_recording(scratch_path("file"))->lines,
			"\"number\":32769,\"misc\":0,\"bytes\":\"0102030405060708\"");
}

TEST(a_feature_that_fits_no_layout_is_bytes_and_a_warning)
{
	assert_read(SET("features", 0, 4, -1), "attr unknown nrcpus sample1 sample2 sample3",
		    "feature hostname: value: a size of 4294967295");
	assert_read(SET("feature_table", 24, 8, 4), "attr hostname unknown sample1 sample2 sample3",
		    "feature nrcpus: online: needs 4 bytes, but 0 are left; it is listed as bytes");
}

TEST(event_types_that_cannot_be_read_cost_nothing_else)
{
	assert_read(SET("header", 64, 8, 71), "attr hostname nrcpus sample1 sample2 sample3",
		    "71 bytes of event types");
	assert_read(SET("header", 64, 8, 72000), "attr hostname nrcpus sample1 sample2 sample3",
		    "72000 bytes of event types");
}

/* Found by the fuzzer: its bytes were a null pointer. */
TEST(an_empty_feature_may_lie_past_the_end)
{
	assert_read(DAMAGED("'do':'set','in':'feature_table','value':9999") ATTR
		    "{'kind':'feature','name':'branch_stack'}" SAMPLE(1),
		    "attr branch_stack sample1", NULL);
}

/* Found by the fuzzer: they were listed as a tail, for which gen had no room. */
TEST(bytes_past_an_attrs_size_are_padding)
{
	assert_read(
		DAMAGED("'do':'set','in':'attrs','at':4,'size':4,'value':64") "{'kind':'attr','size':72,'bp_len':-1}",
		"attr", NULL);
	assert_null(strstr(read_recording(scratch_path("file"))->lines, "ffff"));
}

/* Found by the fuzzer: gen would pad it, but the reader must not. */
TEST(raw_data_need_not_fill_its_word)
{
	assert_read("{'kind':'attr','size':64,'sample_type':'0x401'}" VENDOR(
			    9, "01010101010101010000000000000000"),
		    "attr sample1", NULL);
	assert_contains(read_recording(scratch_path("file"))->lines, "\"raw\":\"\"");
}

TEST(features_cannot_all_be_the_whole_file)
{
	struct buffer listing = { 0 };
	const struct compared_value *reading;

	buffer_add_string(&listing, "{'kind':'file','form':{'damage':[{'do':'append'}");
	for (int i = 0; i < 8; i++)
		buffer_printf(&listing,
			      ",{'do':'set','in':'feature_table','at':%d,'value':0}"
			      ",{'do':'set','in':'feature_table','at':%d,'value':300}",
			      i * EXTENT_SIZE, i * EXTENT_SIZE + 8);
	buffer_add_string(&listing, "]}}" ATTR SAMPLE(1));
	for (int i = 0; i < 8; i++)
		buffer_printf(&listing, "{'kind':'feature','name':'unknown','number':%d}", 200 + i);
	reading = reading_of(buffer_string(&listing), ORDER_LE);
	assert_refusal(reading, "attr unknown unknown sample1", "the features overlap");
	buffer_release(&listing);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_killed_recording_gives_its_records),
		cmocka_unit_test(a_pipe_may_end_in_messages_but_not_in_junk),
		cmocka_unit_test(an_impossible_count_loses_only_its_own_line),
		cmocka_unit_test(an_impossible_size_ends_the_reading),
		cmocka_unit_test(mixed_byte_order_is_named_and_ends_the_reading),
		cmocka_unit_test(records_need_not_be_aligned),
		cmocka_unit_test(a_vendor_record_at_one_of_perfs_numbers_is_listed_as_bytes),
		cmocka_unit_test(a_file_like_simpleperfs_is_ordinary),
		cmocka_unit_test(a_feature_that_fits_no_layout_is_bytes_and_a_warning),
		cmocka_unit_test(event_types_that_cannot_be_read_cost_nothing_else),
		cmocka_unit_test(an_empty_feature_may_lie_past_the_end),
		cmocka_unit_test(bytes_past_an_attrs_size_are_padding),
		cmocka_unit_test(raw_data_need_not_fill_its_word),
		cmocka_unit_test(features_cannot_all_be_the_whole_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
