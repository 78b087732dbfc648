/* What the perf adapter reads from the hex dump, `perf buildid-list` and its Python script. */
#include "tests/support/unit.h"

#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/print.h"
#include "harness/decoders/perf/fields.h"
#include "harness/decoders/perf/hex_dump.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

static void assert_prints(const struct value *value, const char *wanted)
{
	struct buffer text = { 0 };

	assert_non_null(value);
	print_value(&text, value);
	assert_string_equal(buffer_string(&text), wanted);
	buffer_release(&text);
}

static void assert_member(const char *kind, const char *dump, const char *text, const char *key,
			  const char *wanted)
{
	struct arena arena = { 0 };
	struct buffer bytes = { 0 };
	struct value *line = value_new_line(&arena, kind);

	for (struct span rest = span_of_string(dump); rest.size;)
		take_hex_line(next_piece(&rest, "\n"), &bytes);
	add_hex_fields(span_of_buffer(&bytes), span_of_string(text), &arena, line);
	assert_prints(value_member(line, key), wanted);
	buffer_release(&bytes);
	arena_release(&arena);
}

TEST(numbers_are_in_the_order_of_the_header)
{
	assert_member(
		"throttle",
		". ... raw event: size 32 bytes\n"
		".  0000:  05 00 00 00 00 00 20 00 01 00 00 00 00 00 00 00  ...... .........\n"
		".  0010:  02 01 00 00 00 00 00 00 03 00 00 00 00 00 00 00  ................\n",
		"", "id", "258");
	assert_member(
		"throttle",
		".  0000:  00 00 00 05 00 00 00 20 00 00 00 00 00 00 00 01  ....... ........\n"
		".  0010:  00 00 00 00 00 00 01 02 00 00 00 00 00 00 00 03  ................\n",
		"", "id", "258");
}

TEST(characters_are_not_taken_for_bytes)
{
	assert_member(
		"sample",
		".  0000:  09 00 00 00 00 00 18 00 08 00 00 00 00 00 00 00  ................\n"
		".  0010:  61 62 20 63 64 20 65 66                          ab cd ef        \n",
		"", "aux", "\"6162206364206566\"");
}

TEST(aux_data_that_could_start_in_two_places_is_null)
{
	assert_member(
		"sample",
		".  0000:  09 00 00 00 00 00 18 00 08 00 00 00 00 00 00 00  ................\n"
		".  0010:  00 00 00 00 00 00 00 00                          ........        \n",
		"", "aux", "null");
}

TEST(cpus_come_from_the_text_and_their_form_from_the_bytes)
{
	const char *list =
		".  0000:  4a 00 00 00 00 00 18 00 00 00 04 00 ff ff ff ff  ................";
	const char *mask =
		".  0000:  4a 00 00 00 00 00 18 00 01 00 02 00 04 00 ff ff  ................";

	assert_member("cpu_map", list, "CPU_MAP: 7,-1-1", "cpu", "[7,65535,0,1]");
	assert_member("cpu_map", list, "CPU_MAP: failed to get cpumap", "cpu", "null");
	assert_member("cpu_map", list, "CPU_MAP: 1-0,1-0", "cpu", "null");
	assert_member("cpu_map", mask, "CPU_MAP: 0,2-3", "mask32", "[13,0]");
	assert_member("cpu_map", mask, "CPU_MAP: 33,64", "mask32", "[0,2,1]");
}

TEST(several_build_ids_are_only_counted)
{
	struct listing features = { 0 };

	parse_buildid_list(span_of_string("0f1e     /a b\n     /no/id\n"), &features);
	parse_buildid_list(span_of_string("0f1e /a\n2d3c /b\n"), &features);
	assert_prints(value_member(features.lines[0], "entries"),
		      "[{\"build_id\":\"0f1e\",\"filename\":\"/a b\"}]");
	assert_prints(
		value_member(features.lines[1], "entries"),
		"[{\"build_id\":null,\"filename\":null},{\"build_id\":null,\"filename\":null}]");
	listing_release(&features);
}

static bool is_disputed(const char *printed, const char *python)
{
	char *first = xasprintf("1.000000002: s:e: common_type=7\t%s\t", printed);
	char *second = xasprintf("1.000000002\tother=1\t%s", python);
	struct hits hits = { 0 };
	struct buffer before = { 0 }, after = { 0 };
	bool changed;

	hits_take_script_line(&hits, span_of_string(first));
	print_value(&before, hits_at(&hits, 1000000002));
	hits_compare_python_line(&hits, span_of_string(second));
	print_value(&after, hits_at(&hits, 1000000002));
	changed = !span_equal(span_of_buffer(&before), span_of_buffer(&after));
	buffer_release(&after);
	buffer_release(&before);
	hits_release(&hits);
	free(second);
	free(first);
	return changed;
}

TEST(a_field_is_wrong_where_python_gets_another_value)
{
	assert_false(is_disputed("pid=258", "pid=258"));
	assert_true(is_disputed("pid=258", "pid=513"));
	assert_false(is_disputed("pid=258", "pids=513"));
	assert_false(is_disputed("ret=-2", "ret=4294967294"));
	assert_true(is_disputed("ret=-2", "ret=4278190079"));
	assert_true(is_disputed("size=65538", "size=2"));
	assert_false(is_disputed("comm='sh'", "comm:73680041"));
	assert_true(is_disputed("comm='sh'", "comm:6873"));
	assert_true(is_disputed("comm='sh'", "comm:"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_in_the_order_of_the_header),
		cmocka_unit_test(characters_are_not_taken_for_bytes),
		cmocka_unit_test(aux_data_that_could_start_in_two_places_is_null),
		cmocka_unit_test(cpus_come_from_the_text_and_their_form_from_the_bytes),
		cmocka_unit_test(several_build_ids_are_only_counted),
		cmocka_unit_test(a_field_is_wrong_where_python_gets_another_value),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
