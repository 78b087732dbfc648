/* Payloads and descriptions, held to literal bytes and types. */
#include "tests/support/unit.h"

#include <stdio.h>

#include "generators/base/text.h"
#include "generators/convert.h"
#include "generators/format/tracing_data.h"
#include "generators/listing/parse.h"
#include "suite/case.h"
#include "tests/support/recordings.h"

#define START(form, fields) DESCRIBE(form, fields, "")
#define PRINTING(fields, fmt) DESCRIBE("", fields, ",'print_fmt':'" fmt "'")
#define DESCRIBE(form, fields, more)                                                  \
	"{'kind':'file','listing':1,'scaffold':1,'form':{" form "}}\n"                \
	"{'kind':'attr','type':2,'config':258,'sample_type':'0x400'}\n"               \
	"{'kind':'feature','name':'tracing_data','events':[{'system':'s','name':'e'," \
	"'id':258,'fields':[" fields "]" more "}]}\n"
#define FIELD(type, name) "{'type':'" type "','name':'" name "'}"
#define SAMPLE(members) "{'kind':'sample'," members "}\n"

/* As the lines of a reading spell it. */
static void assert_listed(const char *path, const char *part)
{
	char *wanted = xstrdup(part);

	for (char *quote = wanted; (quote = strchr(quote, '\''));)
		*quote = '"';
	assert_contains(read_recording(path)->lines, wanted);
	free(wanted);
}

static const char *written(const char *listing, enum byte_order order)
{
	const char *path = scratch_path("written.data");
	struct expected_lines lines = write_recording(path, listing, order);

	expected_lines_release(&lines);
	return path;
}

TEST(a_payload_has_the_order_and_word_size_of_its_twin)
{
#define LAID_OUT(form)                                                                 \
	START(form, FIELD("s16", "a") "," FIELD("long", "b") "," FIELD("u16[2]", "c")) \
	SAMPLE("'fields':[{'name':'c','values':[3,4]},{'name':'a','value':-2},{'name':'b','value':5}]")
	assert_listed(written(LAID_OUT(""), ORDER_LE),
		      "'0201000000000000feff000000000000050000000000000003000400'");
	assert_listed(written(LAID_OUT(""), ORDER_BE),
		      "'0102000000000000fffe000000000000000000000000000500030004'");
	assert_listed(written(LAID_OUT("'word':32"), ORDER_BE),
		      "'0102000000000000fffe00000000000500030004'");
	assert_listed(written(LAID_OUT(""), ORDER_BE), "{'name':'a','value':'0xfffffffffffffffe'}");
}

TEST(a_location_is_one_word_with_the_size_on_top)
{
	static const char listing[] =
		START("", FIELD("__data_loc char[]", "a") "," FIELD("__rel_loc u16[]", "b"))
			SAMPLE("'fields':[{'name':'a','text':'x'},{'name':'b','values':[7]}]");

	assert_listed(written(listing, ORDER_LE), "'0201000000000000100002000200020078000700'");
	assert_listed(written(listing, ORDER_BE), "'0102000000000000000200100002000278000007'");
}

TEST(a_field_outside_the_payload_has_no_value)
{
	assert_listed(written(START("", FIELD("__data_loc char[]", "a") "," FIELD("u64", "b"))
				      SAMPLE("'raw':'02010000000000000a000300'"),
			      ORDER_LE),
		      "{'name':'a'},{'name':'b'}]");
}

#define TWO_ARRAYS(locations)                                                       \
	START("", FIELD("__data_loc u16[]", "a") "," FIELD("__data_loc u8[]", "b")) \
	SAMPLE("'raw':'0201000000000000" locations "01020304'")

TEST(data_that_is_that_of_another_field_is_no_value)
{
	assert_listed(written(TWO_ARRAYS("1200020010000200"), ORDER_LE),
		      "{'name':'a','values':[1027]},{'name':'b','values':[1,2]}]");
	assert_listed(written(TWO_ARRAYS("1000020011000200"), ORDER_LE),
		      "{'name':'a','values':[513]},{'name':'b'}]");
	assert_listed(written(TWO_ARRAYS("0000020000000000"), ORDER_LE),
		      "{'name':'a'},{'name':'b','values':[]}]");
}

TEST(raw_beside_fields_may_be_in_either_order_and_keeps_its_gaps)
{
	static const char listing[] = START("", FIELD("u16", "a"))
		SAMPLE("'raw':'02010000000000000700eeee','fields':[{'name':'a','value':7}]");

	assert_listed(written(listing, ORDER_LE), "'02010000000000000700eeee'");
	assert_listed(written(listing, ORDER_BE), "'01020000000000000007eeee'");
}

TEST(a_faulty_listing_is_explained)
{
	static const char *const faults[][2] = {
		{ START("", FIELD("u8", "a")) SAMPLE("'fields':[{'name':'a','value':256}]"),
		  "fields[0].value: 256 does not fit in 8 bits" },
		{ START("", FIELD("u8", "a")) SAMPLE("'fields':[{'name':'b','value':1}]"),
		  "fields[0].name: the event has no such field" },
		{ START("", FIELD("u8", "a")) SAMPLE("'fields':[{'name':'a','text':'x'}]"),
		  "fields[0].text: not stored here" },
		{ START("", FIELD("char[2]", "a")) SAMPLE("'fields':[{'name':'a','text':'abc'}]"),
		  "3 bytes do not fit in 2" },
		{ START("", FIELD("u8", "a")) SAMPLE(
			  "'raw':'020100000000000001000000','fields':[{'name':'a','value':2}]"),
		  "fields: they are not what raw holds" },
		{ START("", FIELD("struct pair", "a")), "events[0].fields[0].size: missing" },
		{ START("", FIELD("u8", "a;b")), "would be read back as another" },
		{ "{'kind':'attr','type':2,'size':64,'sample_type':'0x400'}\n" SAMPLE(
			  "'fields':[]"),
		  "no tracing data before this sample describes its event" },
		{ "{'kind':'feature','name':'tracing_data','bytes':'00','events':[]}\n",
		  "events: they are not what bytes describes" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		const struct generation generation = { .path = scratch_path("faulty.data") };
		char *text = xstrdup(faults[i][0]);
		struct listing listing = { 0 };
		struct error error = { 0 };

		for (char *quote = text; (quote = strchr(quote, '\''));)
			*quote = '"';
		assert_ok(parse_lines_of_text(span_of_string(text), "listing", listing_keep,
					      &listing, &error),
			  &error);
		assert_false(generate(&listing, &generation, &error));
		assert_contains(error.message, faults[i][1]);
		listing_release(&listing);
		free(text);
	}
}

TEST(a_declaration_tells_the_size_of_its_elements_or_is_left_alone)
{
	static const struct {
		const char *declaration;
		unsigned size;
		enum trace_shape shape;
		unsigned unit;
	} fields[] = {
		{ "struct page *page", 4, TRACE_NUMBER, 4 },
		{ "dev_t dev", 4, TRACE_NUMBER, 4 },
		{ "int fd", 8, TRACE_NUMBER, 8 },
		{ "char state", 1, TRACE_NUMBER, 1 },
		{ "char comm[TASK_COMM_LEN]", 16, TRACE_TEXT, 1 },
		{ "char * names[2]", 8, TRACE_ARRAY, 4 },
		{ "sector_t range[2]", 16, TRACE_ARRAY, 8 },
		{ "__u8 saddr[sizeof(struct sockaddr_in6)]", 28, TRACE_ARRAY, 1 },
		{ "u32 words[2 + 2]", 16, TRACE_ARRAY, 4 },
		{ "unsigned long caller[]", 0, TRACE_ARRAY, 4 },
		{ "__data_loc cpumask_t mask", 4, TRACE_ARRAY, 4 },
		{ "__be16 port", 2, TRACE_FIXED_ORDER, 1 },
		{ "__be32 * pointer", 4, TRACE_NUMBER, 4 },
		{ "struct pair both", 8, TRACE_UNKNOWN, 1 },
		{ "__data_loc own_t[] list", 4, TRACE_UNKNOWN, 1 },
		{ "__data_loc char[] early", 2, TRACE_UNKNOWN, 1 },
		{ "uuid_t id", 16, TRACE_UNKNOWN, 1 },
	};
	struct arena arena = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		char *line = xasprintf("\tfield:%s;\toffset:8;\tsize:%u;", fields[i].declaration,
				       fields[i].size);
		struct trace_field field;

		assert_true(trace_field_parse(&field, span_of_string(line), &arena));
		trace_field_classify(&field, 4);
		if (field.shape != fields[i].shape || field.unit != fields[i].unit)
			fail_msg("%s has shape %d and unit %d", line, field.shape, field.unit);
		free(line);
	}
	arena_release(&arena);
}

TEST(tracing_data_that_is_cut_anywhere_describes_nothing)
{
	struct trace_field field = { .type = "u16", .name = "common_type", .size = 2 };
	struct tracepoint tracepoint = { "s", "e", "\"\"", .fields = &field, .field_count = 1 };
	struct buffer bytes = { 0 };

	tracing_data_write(&bytes, &(struct tracing_data){ .tracepoints = &tracepoint, .count = 1 },
			   (struct encoding){ ORDER_BE, 32 });
	for (size_t size = 0; size <= bytes.size; size++) {
		struct tracing_data data;

		assert_int_equal(tracing_data_parse(&data, (struct span){ bytes.bytes, size }),
				 size == bytes.size);
		assert_int_equal(data.count, size == bytes.size);
		tracing_data_release(&data);
	}
	buffer_release(&bytes);
}

TEST(tracing_data_that_names_neither_byte_order_describes_nothing)
{
	const size_t order_at = sizeof("\027\010Dtracing0.6");
	struct buffer bytes = { 0 };
	struct tracing_data data;

	tracing_data_write(&bytes, &(struct tracing_data){ 0 }, (struct encoding){ ORDER_BE, 64 });
	assert_int_equal(bytes.bytes[order_at], 1);
	for (uint8_t order = 1; order <= 2; order++) {
		bytes.bytes[order_at] = order;
		assert_int_equal(tracing_data_parse(&data, span_of_buffer(&bytes)), order == 1);
		tracing_data_release(&data);
	}
	buffer_release(&bytes);
}

static struct buffer warnings;

static void note_warning(const char *message)
{
	buffer_printf(&warnings, "%s\n", message);
}

static const char *converted(const char *listing, bool keep_bytes)
{
	const struct conversion conversion = { .input = written(listing, ORDER_LE),
					       .path = scratch_path("converted.data"),
					       .order = ORDER_BE,
					       .contents = keep_bytes ? CONTENTS_KEPT :
									CONTENTS_REORDERED,
					       .warn = note_warning };
	struct error error = { 0 };

	warnings.size = 0;
	assert_ok(convert_recording(&conversion, &error), &error);
	return conversion.path;
}

TEST(convert_reorders_payloads_and_stacks_unless_told_not_to)
{
	static const char traced[] =
		START("", FIELD("u32", "a")) SAMPLE("'fields':[{'name':'a','value':7}]");
	static const char stack[] = "{'kind':'attr','size':96,'sample_type':'0x2000'}\n" SAMPLE(
		"'stack_user':{'data':'00010203040506071011121314151617'}");

	assert_listed(converted(traced, false), "'010200000000000000000007'");
	assert_int_equal(warnings.size, 0);
	assert_listed(converted(traced, true), "'020100000000000007000000'");
	assert_listed(converted(traced, true), "'foreign':1");
	assert_listed(converted(traced, true), "{'name':'a','value':7}");
	assert_listed(converted(stack, false), "'07060504030201001716151413121110'");
	assert_listed(converted(stack, true), "'00010203040506071011121314151617'");
}

TEST(convert_warns_once_of_each_kind_that_it_leaves)
{
#define TWICE(sample_type, members)                                                   \
	"{'kind':'attr','size':64,'sample_type':'" sample_type "'}\n" SAMPLE(members) \
		SAMPLE(members)
	static const char *const kinds[][3] = {
		{ TWICE("0x400", "'raw':'01020304'"), "raw data without a description",
		  "01020304" },
		{ TWICE("0x100000", "'aux':'0102030405060708'"), "AUX data", "0102030405060708" },
		{ "{'kind':'auxtrace','data':'0102030405060708'}\n", "AUX data",
		  "0102030405060708" },
		{ TWICE("0x1", "'tail':'0102030405060708'"), "after the last field",
		  "0102030405060708" },
		{ START("", "{'type':'struct pair','name':'a','size':4}")
			  SAMPLE("'fields':[{'name':'a','bytes':'0a0b0c0d'}]"),
		  "a field whose type", "'01020000000000000a0b0c0d'" },
		{ TWO_ARRAYS("1000020000000200"), "type or place",
		  "'0102000000000000000200100002000002010304'" },
		{ "{'kind':'feature','name':'tracing_data','bytes':'0a0b0c0d'}\n"
		  "{'kind':'finished_round'}\n",
		  "cannot be parsed", "0a0b0c0d" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		assert_listed(converted(kinds[i][0], false), kinds[i][2]);
		assert_contains(buffer_string(&warnings), kinds[i][1]);
		assert_string_equal(strchr(buffer_string(&warnings), '\n'), "\n");
		converted(kinds[i][0], true);
		assert_int_equal(warnings.size, 0);
	}
}

/* Both ways to the big-endian twin of a payload: convert, and gen from what dump lists. */
static void assert_twin(const char *listing, const char *raw)
{
	char *dumped = xstrdup(read_recording(written(listing, ORDER_LE))->lines);

	assert_listed(written(dumped, ORDER_BE), raw);
	assert_listed(converted(listing, false), raw);
	free(dumped);
}

#define QUOTED(text) "\\'" text "\\'"
#define COMMON_LE "0201000000000000"
#define COMMON_BE "0102000000000000"
#define IPV6_PORT_AND_ADDRESS "01bb000a0b0c20010db8000000000000000000000001"

TEST(the_print_fmt_tells_which_bytes_are_a_socket_address)
{
#define FIXED_ADDRESS(fmt)                  \
	PRINTING(FIELD("u8[28]", "a"), fmt) \
	SAMPLE("'raw':'" COMMON_LE "0a00" IPV6_PORT_AND_ADDRESS "07000000'")
#define DYNAMIC_ADDRESS(argument, family)                                       \
	PRINTING(FIELD("__data_loc u8[]", "a"), QUOTED("%pISpc") ", " argument) \
	SAMPLE("'raw':'" COMMON_LE "0c001000" family "00507f0000010000000000000000'")
	static const char *const fixed[] = {
		FIXED_ADDRESS(QUOTED("%pISpc") ", REC->a"),
		FIXED_ADDRESS(QUOTED("%*d%% %s %pIS") ", 3, (1, 2), f(0, { 1, " QUOTED(
			",)") " }), (struct sockaddr *)&REC->a"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(fixed); i++) {
		assert_twin(fixed[i], COMMON_BE "000a" IPV6_PORT_AND_ADDRESS "00000007");
		assert_int_equal(warnings.size, 0);
	}
	assert_listed(converted(fixed[0], false), "'values':[10,0,1,187,");
	assert_listed(converted(fixed[0], false), "'printed':'[2001:db8::1]:443'");
	assert_twin(FIXED_ADDRESS(QUOTED("%pI6c") ", REC->a"), COMMON_BE "0a00");
	assert_twin(DYNAMIC_ADDRESS("__get_sockaddr(a)", "0200"), COMMON_BE "0010000c00020050");
	assert_twin(DYNAMIC_ADDRESS("(struct sockaddr *)__get_dynamic_array(a)", "0200"),
		    "'printed':'127.0.0.1:80'");
	assert_twin(DYNAMIC_ADDRESS("__get_sockaddr(a)", "2100"), COMMON_BE "0010000c00210050");
	assert_contains(buffer_string(&warnings), "a field whose type");
}

TEST(a_socket_address_may_be_given_in_either_order)
{
#define ADDRESS(family)                                             \
	PRINTING(FIELD("u8[16]", "a"), QUOTED("%pISpc") ", REC->a") \
	SAMPLE("'fields':[{'name':'a','values':[" family ",0,80]}]")
	assert_listed(written(ADDRESS("2,0"), ORDER_BE), COMMON_BE "00020050");
	assert_listed(written(ADDRESS("0,2"), ORDER_BE), COMMON_BE "00020050");
	assert_listed(written(ADDRESS("0,2"), ORDER_LE), COMMON_LE "02000050");
}

#define SYNTHETIC(more)                                                          \
	PRINTING("{'type':'__data_loc char[]','name':'a','size':8}", QUOTED("")) \
	SAMPLE("'raw':'" COMMON_LE "10000300000000006c730000'" more)
#define STRINGS(more)                                        \
	START("", FIELD("__data_loc char[][2]", "a"))        \
	SAMPLE("'raw':'" COMMON_LE "10000200120002007800790" \
	       "0'" more)

TEST(synthetic_events_and_probes_have_locations_of_their_own_size)
{
	assert_twin(SYNTHETIC(""), COMMON_BE "00030010000000006c730000");
	assert_twin(SYNTHETIC(""), "{'name':'a','text':'ls'}");
	assert_twin(STRINGS(""), COMMON_BE "000200100002001278007900");
	assert_twin(STRINGS(""), "{'name':'a[0]','text':'x'},{'name':'a[1]','text':'y'}");
	assert_int_equal(warnings.size, 0);
}

TEST(a_listing_that_has_such_locations_as_bytes_still_opens)
{
#define AS_BYTES(hex) \
	",'fields':[{'name':'common_type','value':258},{'name':'a','bytes':'" hex "'}]"
	assert_listed(written(SYNTHETIC(AS_BYTES("1000030000000000")), ORDER_BE),
		      COMMON_BE "00030010");
	assert_listed(written(STRINGS(AS_BYTES("1000020012000200")), ORDER_BE),
		      COMMON_BE "0002001000020012");
}

TEST(bytes_after_the_fields_get_a_warning_unless_they_are_padding)
{
#define ENDING(hex) START("", FIELD("u8", "a")) SAMPLE("'raw':'" COMMON_LE "05" hex "'")
	converted(ENDING("eeeeee0000000000000000"), false);
	assert_int_equal(warnings.size, 0);
	converted(ENDING("0000000000000044332211"), false);
	assert_contains(buffer_string(&warnings), "raw data without a description");
}

TEST(a_sample_lists_its_text_only_where_that_is_certain)
{
#define PRINTS(type, value, fmt, argument)                    \
	PRINTING(FIELD(type, "a"), QUOTED(fmt) ", " argument) \
	SAMPLE("'fields':[{'name':'a'," value "}]")
	static const char *const texts[][2] = {
		{ PRINTS("s16", "'value':-2", "%d", "REC->a"), "-2" },
		{ PRINTS("s16", "'value':-2", "%x", "REC->a"), "fffffffe" },
		{ PRINTS("u16", "'value':65534", "%hd", "REC->a"), "-2" },
		{ PRINTS("u64", "'value':'0x100000005'", "<%4u>", "(REC->a)"), "<   5>" },
		{ PRINTS("size_t", "'value':'0x100000005'", "%zu", "REC->a"), "4294967301" },
		{ PRINTS("__data_loc cpumask_t", "'values':['0x8000000000000006',5]", "%s",
			 "__get_cpumask(a)"),
		  "1-2,63-64,66" },
		{ PRINTS("__data_loc unsigned long[]", "'values':[6,1]", "%s", "__get_bitmask(a)"),
		  "00000000,00000001,00000000,00000006" },
		{ PRINTS("int", "'value':338", "%c", "REC->a"), "R" },
		{ PRINTS("int", "'value':256", "%c", "REC->a"), NULL },
		{ PRINTS("int", "'value':1", "%d", "REC->a + 1"), NULL },
		{ PRINTS("int", "'value':1", "%d", "REC->ab"), NULL },
		{ PRINTS("int", "'value':1", "%d", "(u8)REC->a"), NULL },
		{ PRINTS("int", "'value':1", "%lld", "REC->a"), NULL },
		{ PRINTS("int", "'value':0", "%#x", "REC->a"), NULL },
		{ PRINTS("int", "'value':1", "%d %d", "REC->a"), NULL },
		{ PRINTS("int[2]", "'values':[1,2]", "%d", "REC->a[2]"), NULL },
		{ PRINTS("void *", "'value':1", "%p", "REC->a"), NULL },
		{ PRINTS("char *", "'value':1", "%s", "REC->a"), NULL },
		{ PRINTS("char[2]", "'text':'ab'", "%s", "REC->a"), NULL },
		{ PRINTS("char[4]", "'text':'a\\nb'", "%s", "REC->a"), NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		for_each_order(order) {
			struct expected_lines lines =
				write_recording(scratch_path("text.data"), texts[i][0], order);
			const char *text =
				value_string_of(lines.lines[lines.count - 1].value, "printed");

			assert_string_equal(text ? text : "none",
					    texts[i][1] ? texts[i][1] : "none");
			expected_lines_release(&lines);
		}
}

/* The samples' texts, one on each line. */
static void add_text(struct buffer *texts, const struct value *line)
{
	const struct value *given = value_member(line, "printed");
	struct arena arena = { 0 };
	struct span text;

	if (given && value_to_text(given, &arena, &text))
		buffer_printf(texts, "%.*s\n", (int)text.size, (const char *)text.bytes);
	arena_release(&arena);
}

static void check_stated_texts(const struct listing *listing, const char *stated)
{
	for_each_order(order) {
		struct expected_lines lines = { 0 };
		const struct generation generation = { .path = scratch_path("stated.data"),
						       .order = order,
						       .expected = &lines };
		struct buffer listed = { 0 };
		struct error error = { 0 };

		remove(generation.path);
		assert_ok(generate(listing, &generation, &error), &error);
		for (size_t i = 0; i < lines.count; i++)
			add_text(&listed, lines.lines[i].value);
		assert_string_equal(buffer_string(&listed), stated);
		buffer_release(&listed);
		expected_lines_release(&lines);
	}
}

/* gen works a text out from the fields, so this is what holds it to the words of the case. */
TEST(the_text_that_a_case_states_is_what_both_twins_list)
{
	size_t count, stating = 0;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		struct buffer stated = { 0 };
		struct error error = { 0 };
		struct loaded_case loaded;

		if (strncmp(cases[i].name, "tracepoint/", strlen("tracepoint/")) != 0)
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		for (size_t line = 0; line < loaded.listing.count; line++)
			add_text(&stated, loaded.listing.lines[line]);
		if (selection_of(&loaded.focus, key_find("sample.printed"))) {
			assert_true(stated.size);
			check_stated_texts(&loaded.listing, buffer_string(&stated));
			stating++;
		}
		buffer_release(&stated);
		case_release(&loaded);
	}
	assert_true(stating);
}

/* Only its size tells whether such a sample has hw_idx, and a tail must not hide that. */
TEST(an_empty_stack_is_read_in_the_way_that_leaves_nothing_over)
{
#define STACKS "{'kind':'attr','size':112,'sample_type':'0x2800','branch_sample_type':'0x20000'}\n"
	assert_listed(written(STACKS SAMPLE("'hw_idx_absent':1,'stack_user':{'dyn_size':8,"
					    "'data':'0000000000000000'}"),
			      ORDER_BE),
		      "'branches':[],'hw_idx_absent':1,'stack_user':{'data':'0000000000000000',");
	assert_listed(
		written(STACKS SAMPLE("'hw_idx':'0x99','tail':'0102030405060708'"), ORDER_BE),
		"'hw_idx':'0x99','branches':[],'stack_user':{'data':''},'tail':'0102030405060708'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_payload_has_the_order_and_word_size_of_its_twin),
		cmocka_unit_test(a_location_is_one_word_with_the_size_on_top),
		cmocka_unit_test(a_field_outside_the_payload_has_no_value),
		cmocka_unit_test(data_that_is_that_of_another_field_is_no_value),
		cmocka_unit_test(raw_beside_fields_may_be_in_either_order_and_keeps_its_gaps),
		cmocka_unit_test(a_faulty_listing_is_explained),
		cmocka_unit_test(a_declaration_tells_the_size_of_its_elements_or_is_left_alone),
		cmocka_unit_test(tracing_data_that_is_cut_anywhere_describes_nothing),
		cmocka_unit_test(tracing_data_that_names_neither_byte_order_describes_nothing),
		cmocka_unit_test(convert_reorders_payloads_and_stacks_unless_told_not_to),
		cmocka_unit_test(convert_warns_once_of_each_kind_that_it_leaves),
		cmocka_unit_test(the_print_fmt_tells_which_bytes_are_a_socket_address),
		cmocka_unit_test(a_socket_address_may_be_given_in_either_order),
		cmocka_unit_test(synthetic_events_and_probes_have_locations_of_their_own_size),
		cmocka_unit_test(a_listing_that_has_such_locations_as_bytes_still_opens),
		cmocka_unit_test(bytes_after_the_fields_get_a_warning_unless_they_are_padding),
		cmocka_unit_test(a_sample_lists_its_text_only_where_that_is_certain),
		cmocka_unit_test(the_text_that_a_case_states_is_what_both_twins_list),
		cmocka_unit_test(an_empty_stack_is_read_in_the_way_that_leaves_nothing_over),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
