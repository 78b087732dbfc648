/* Payloads with a byte order of their own, held to literal bytes; and traces of any length. */
#include "tests/support/unit.h"

#include <stdio.h>

#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/container/long_trace.h"
#include "generators/convert.h"
#include "generators/listing/parse.h"
#include "harness/dump/dump.h"
#include "tests/support/recordings.h"

#define FILE_LINE "{'kind':'file','listing':1,'scaffold':1}\n"
#define ON_S390(config)                                                                    \
	FILE_LINE "{'kind':'attr','type':4,'config':'" config "','sample_type':'0x400'}\n" \
		  "{'kind':'feature','name':'arch','value':'s390x'}\n"
#define OFF_CPU   \
	FILE_LINE \
	"{'kind':'attr','name':'offcpu-time','type':1,'config':10,'sample_type':'0x400'}\n"
#define INFO(type, words) FILE_LINE "{'kind':'auxtrace_info','type':" #type ",'priv':[" words "]}\n"
#define SAMPLE(members) "{'kind':'sample'," members "}\n"
#define TRACE(members) "{'kind':'auxtrace'," members "}\n"
#define ZEROS_8 "0000000000000000"
#define ZEROS_16 ZEROS_8 ZEROS_8

static char *with_quotes(const char *text)
{
	char *copy = xstrdup(text);

	for (char *quote = copy; (quote = strchr(quote, '\''));)
		*quote = '"';
	return copy;
}

static const char *written(const char *listing, enum byte_order order)
{
	const char *path = scratch_path("written.data");
	struct expected_lines lines = write_recording(path, listing, order);

	expected_lines_release(&lines);
	return path;
}

static void assert_listed(const char *path, const char *part)
{
	char *wanted = with_quotes(part);

	assert_contains(read_recording(path)->lines, wanted);
	free(wanted);
}

static void assert_in_both_twins(const char *listing, const char *part)
{
	for_each_order(order)
		assert_listed(written(listing, order), part);
}

static void assert_refused(const char *listing, const char *message)
{
	struct generator *generator =
		generator_new(&(struct generation){ .path = scratch_path("refused.data") });
	char *text = with_quotes(listing);
	struct error error = { 0 };

	assert_false(parse_lines_of_text(span_of_string(text), "listing", generator_add, generator,
					 &error));
	assert_contains(error.message, message);
	generator_free(generator);
	free(text);
}

static unsigned warnings;

static void count_warning(const char *message)
{
	assert_contains(message, "keeps its byte order");
	warnings++;
}

static const char *converted(const char *path, enum byte_order order)
{
	const struct conversion conversion = { .input = path,
					       .path = scratch_path("converted.data"),
					       .order = order,
					       .warn = count_warning };
	struct error error = { 0 };

	warnings = 0;
	assert_ok(convert_recording(&conversion, &error), &error);
	return conversion.path;
}

TEST(a_sampling_block_is_big_endian_and_its_entries_are_unaligned)
{
	static const char listing[] = INFO(5, "") TRACE(
		"'s390_sampling':[{'dsdes':1983,'f':1,'t':1,'overflow':258,'clock_base':1,"
		"'timestamp':'0x1112131415161718','progusage2':'0x2122232425262728','entries':["
		"{'U':9,'T':1,'P':1,'AS':2,'CL':1,'LS':1,'prim_asn':'0xa1a2','ia':1,'gpp':2,'hpp':3,"
		"'diag_def':'0x8005'},{'W':1,'I':1,'H':1,'diag_def':'0x8001','diag_I':1}]}]");

	assert_in_both_twins(listing, "'data':'0001092c5000a1a2"
				      "0000000000000001"
				      "0000000000000002"
				      "0000000000000003"
				      "80050000");
	assert_in_both_twins(listing, "00"
				      "0001001120000000" ZEROS_16 ZEROS_8 "80010001");
	assert_in_both_twins(listing, "a0000000002007bf"
				      "0000000000000102"
				      "0011121314151617"
				      "1800000000000000" ZEROS_16 "8000000000000000"
				      "2122232425262728'");
}

TEST(counter_sets_and_pai_are_big_endian)
{
	assert_in_both_twins(ON_S390("0xbc000")
				     SAMPLE("'s390_counters':{'sets':[{'set':3,'counters':[258]}],"
					    "'speed':1,'lcda':1,'cfvn':1,'csvn':2,'cpu_speed':3,"
					    "'tod_base':4,'mach_type':'0x3931'}"),
			     "'raw':'feef000300010000"
			     "0000000000000102"
			     "4800000000000000"
			     "0001000200000003" ZEROS_16 ZEROS_16 "0000000000000004"
			     "3931000000000000"
			     "00000000'");
	assert_in_both_twins(ON_S390("0x1800") SAMPLE("'s390_pai':[{'num':258,'value':772}]"),
			     "'raw':'0102"
			     "0000000000000304"
			     "0000'");
}

#define LOG_VALUES                                                                           \
	"'dispatch_log':[{'boot_tb':1,'tb_freq':2},{'dispatch_reason':3,'preempt_reason':4," \
	"'processor_id':5,'enqueue_to_dispatch_time':6,'ready_to_enqueue_time':7,"           \
	"'waiting_to_ready_time':8,'timebase':9,'fault_addr':10,'srr0':11,'srr1':12}]"
#define LOG_ENTRY          \
	"0304000500000006" \
	"0000000700000008" \
	"0000000000000009" \
	"000000000000000a" \
	"000000000000000b" \
	"000000000000000c"
#define LOG_LE                     \
	"'data':'0100000000000000" \
	"0200000000000000" ZEROS_16 ZEROS_16 LOG_ENTRY "'"
#define LOG_BE                     \
	"'data':'0000000000000001" \
	"0000000000000002" ZEROS_16 ZEROS_16 LOG_ENTRY "'"

TEST(only_the_first_entry_of_a_dispatch_log_has_the_order_of_its_file)
{
	assert_listed(written(INFO(7, "13") TRACE(LOG_VALUES), ORDER_LE), LOG_LE);
	assert_listed(written(INFO(7, "13") TRACE(LOG_VALUES), ORDER_BE), LOG_BE);
	assert_listed(converted(written(INFO(7, "13") TRACE(LOG_VALUES), ORDER_BE), ORDER_LE),
		      LOG_LE);
	assert_int_equal(warnings, 0);
	assert_listed(written(INFO(7, "13") TRACE(LOG_LE "," LOG_VALUES), ORDER_BE), LOG_BE);
	assert_listed(written(INFO(7, "13") TRACE(LOG_LE), ORDER_BE), LOG_LE);
}

TEST(an_off_cpu_payload_has_the_order_of_its_file)
{
	static const char listing[] =
		OFF_CPU SAMPLE("'off_cpu':{'pid':1,'tid':2,'period':3,'callchain':[4],'cgroup':5}");

	assert_listed(written(listing, ORDER_BE), "'raw':'0000000100000002"
						  "0000000000000003"
						  "0000000000000001"
						  "0000000000000004"
						  "0000000000000005"
						  "00000000'");
	assert_listed(converted(written(listing, ORDER_BE), ORDER_LE), "'raw':'0100000002000000"
								       "0300000000000000"
								       "0100000000000000"
								       "0400000000000000"
								       "0500000000000000"
								       "00000000'");
}

TEST(spe_lists_whole_branch_records_and_steps_over_the_rest)
{
	assert_in_both_twins(INFO(4, "8,1") TRACE("'spe_branches':[{'pc':258,'indirect':1,"
						  "'not_taken':1,'latency':772}]"),
			     "'data':'b00201000000000000"
			     "4a02"
			     "524000"
			     "980403"
			     "01"
			     "000000000000'");
	/*
	 * A load; a branch with its packets in another order, and a counter of index
	 * 8; a cut one.
	 */
	assert_in_both_twins(INFO(4, "8,1") TRACE("'data':'b00100000000000000"
						  "4900"
						  "01"
						  "0000"
						  "4a01"
						  "6282000000"
						  "980500"
						  "21980700"
						  "b00200000000000000"
						  "710300000000000000"
						  "b00400000000000000"
						  "4a01"
						  "b105'"),
			     "'spe_branches':[{'pc':'0x2','conditional':1,'indirect':0,'retired':1,"
			     "'not_taken':0,'mispredicted':1,'latency':5,'timestamp':'0x3'}]}");
}

TEST(registers_have_the_names_of_the_recorded_machine)
{
#define REGISTERS(arch, mask)                                                              \
	FILE_LINE "{'kind':'attr','sample_type':'0x1000','sample_regs_user':'" mask "'}\n" \
		  "{'kind':'feature','name':'arch','value':'" arch                         \
		  "'}\n" SAMPLE("'regs_user':{'abi':2,'regs':[1,2]}")
	assert_in_both_twins(REGISTERS("ppc64le", "0x100000001"), "'names':'r0 nip'");
	assert_in_both_twins(REGISTERS("ppc", "0x500000000000000"), "'names':'pmc6 siar'");
	assert_in_both_twins(REGISTERS("s390x", "0x280000000"), "'names':'fp15 pc'");
	assert_in_both_twins(REGISTERS("s390x", "0x400000001"), "'regs':['0x1','0x2']}");
	assert_in_both_twins(REGISTERS("x86_64", "0x3"), "'regs':['0x1','0x2']}");
}

TEST(what_fits_no_layout_is_listed_as_bytes_and_converted_with_a_warning)
{
	static const struct {
		const char *listing, *end;
		unsigned warnings;
	} misfits[] = {
		{ INFO(7, "") TRACE(LOG_BE), LOG_BE "}\n", 1 },
		{ INFO(4, "8") TRACE("'data':'0100000000000000'"), "'0100000000000000'}\n", 1 },
		{ INFO(7, "13") TRACE("'data':'0000000000000001" ZEROS_16 ZEROS_16 ZEROS_16 "'"),
		  "'0000000000000001" ZEROS_16 ZEROS_16 ZEROS_16 "'}\n", 1 },
		{ OFF_CPU SAMPLE("'raw':'0000000100000002" ZEROS_8 "00000000000000ff00000000'"),
		  "'0000000100000002" ZEROS_8 "00000000000000ff00000000'}\n", 1 },
		{ INFO(5, "") TRACE("'data':'0001000000000000'"), "'0001000000000000'}\n", 0 },
		{ INFO(4, "8,1") TRACE("'data':'0300000000000000'"), "'0300000000000000'}\n", 0 },
		{ ON_S390("0xbc000") SAMPLE("'raw':'feef0000ffff000000000000'"),
		  "'feef0000ffff000000000000'}\n", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(misfits); i++) {
		const char *path = written(misfits[i].listing, ORDER_BE);

		assert_listed(path, misfits[i].end);
		assert_int_equal(read_recording(path)->error.status, 0);
		assert_listed(converted(path, ORDER_LE), misfits[i].end);
		assert_int_equal(warnings, misfits[i].warnings);
	}
}

TEST(values_that_cannot_be_written_are_refused_with_their_key)
{
	assert_refused(FILE_LINE TRACE(LOG_VALUES),
		       "dispatch_log: it needs an auxtrace_info of type 7");
	assert_refused(OFF_CPU SAMPLE("'s390_pai':[]"), "s390_pai: it needs the arch s390x");
	assert_refused(INFO(7, "13") TRACE("'dispatch_log':[{'srr0':1}]"),
		       "dispatch_log[0].timebase: 0 marks");
	assert_refused(INFO(7, "13") TRACE(LOG_LE ",'dispatch_log':[{'boot_tb':1,'tb_freq':2}]"),
		       "dispatch_log: it is not what data holds");
	assert_refused(INFO(7, "13") TRACE(LOG_LE ",'dispatch_log':[{'boot_tb':1},{'timebase':8}]"),
		       "dispatch_log: it is not what data holds");
	assert_refused(INFO(5, "") TRACE("'s390_sampling':[{}]"), "dsdes: 0 is not from 4 to 4000");
	assert_refused(INFO(5, "") TRACE("'s390_sampling':[{'dsdes':159,'entries':[{}]}]"),
		       "entries: with this dsdes a block has 21");
	assert_refused(INFO(5, "") TRACE("'s390_sampling':[{'dsdes':4000,'entries':[{}]}]"),
		       "entries[0].diag_def: the first format is 0x8001");
	assert_refused(INFO(4, "8,1") TRACE("'spe_branches':[{'pc':1,'cycles':2}]"),
		       "spe_branches[0].cycles: unknown key");
}

TEST(gen_works_out_the_index)
{
#define AT_512(line) "{'kind':'file','listing':1,'scaffold':1,'form':{'data_offset':512}}\n" line
#define INDEX(more) "{'kind':'feature','name':'auxtrace'" more "}\n"
#define TWO_TRACES(content) \
	"{'kind':'auxtrace_info','type':7,'priv':[13]}\n" TRACE(content) TRACE(content)
	static const char entries[] = "'entries':[{'file_offset':'0x218','sz':'0x30'},"
				      "{'file_offset':'0x2a8','sz':'0x30'}]";

	assert_in_both_twins(AT_512(INDEX("")) TWO_TRACES(LOG_LE), entries);
	assert_in_both_twins(AT_512("") TWO_TRACES(LOG_VALUES), entries);
	assert_in_both_twins(AT_512(INDEX(",'entries':[]")) TWO_TRACES(LOG_VALUES), "'entries':[]");
	assert_null(strstr(read_recording(written(AT_512("") TWO_TRACES(LOG_LE), ORDER_LE))->lines,
			   "file_offset"));
}

/* Elements of each kind of trace, in hex, of which a long one is made. */
static const struct {
	const char *info, *key;
	const char *elements[3];
} long_traces[] = {
	{ INFO(7, "13"),
	  "dispatch_log",
	  { LOG_ENTRY, LOG_ENTRY,
	    "0000000000000001"
	    "0000000000000002" ZEROS_16 ZEROS_16 } },
	{ INFO(4, "8,1"),
	  "spe_branches",
	  { "b00201000000000000"
	    "4a02"
	    "01",
	    "00",
	    "4900"
	    "710300000000000000" } },
	{ INFO(2, "8"), NULL, { "0102030405", "06", "0708" } },
};

static char *long_listing(size_t kind, unsigned seed, const char *end)
{
	size_t size = (size_t)(1 + seed % 3) * TRACE_PIECE_SIZE + seed * 37;
	struct buffer text = { 0 };

	buffer_printf(&text, "%s{'kind':'auxtrace','data':'", long_traces[kind].info);
	while (text.size < 2 * size + 200)
		buffer_add_string(&text, long_traces[kind].elements[rand_r(&seed) % 3]);
	buffer_printf(&text, "%s'}\n{'kind':'sample'}\n", end);
	return buffer_detach(&text);
}

/* dump takes a long trace in pieces, and read_recording() takes it whole. */
static void assert_dumped_as_a_whole(const char *path)
{
	const char *dumped = scratch_path("dumped.jsonl");
	struct error error = { 0 };
	struct output output;
	struct buffer text;

	assert_ok(output_open(&output, dumped, dumped, &error) &&
			  dump_recording(&(struct dump_request){ .path = path }, &output, &error) &&
			  output_close(&output, &error),
		  &error);
	text = file_contents(dumped);
	assert_true(!strcmp(strchr(buffer_string(&text), '\n') + 1, read_recording(path)->lines));
	buffer_release(&text);
}

static void assert_same_files(const char *a, const char *b)
{
	struct buffer first = file_contents(a), second = file_contents(b);

	assert_true(span_equal(span_of_buffer(&first), span_of_buffer(&second)));
	buffer_release(&first);
	buffer_release(&second);
}

TEST(a_long_trace_is_listed_and_converted_as_a_short_one_is)
{
	for (unsigned seed = 0; seed < 4 * ARRAY_SIZE(long_traces); seed++) {
		size_t kind = seed / 4;
		bool spoiled = seed % 4 == 3, fits = long_traces[kind].key && !spoiled;
		char *listing = long_listing(kind, seed, spoiled ? "0303030303030303" : "");
		const char *path = written(listing, ORDER_BE), *twin = scratch_path("twin.data");
		char *lines = xasprintf("{'kind':'file','form':{'order':'be'}}\n%s",
					read_recording(path)->lines);
		struct expected_lines unused = write_recording(twin, lines, ORDER_LE);

		assert_int_equal(strstr(lines, "\"dispatch_log\":[{") ||
					 strstr(lines, "\"spe_branches\":[{"),
				 fits);
		assert_dumped_as_a_whole(path);
		assert_same_files(converted(path, ORDER_LE), twin);
		assert_int_equal(warnings, kind == 2 || (kind == 0 && spoiled));
		expected_lines_release(&unused);
		free(lines);
		free(listing);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sampling_block_is_big_endian_and_its_entries_are_unaligned),
		cmocka_unit_test(counter_sets_and_pai_are_big_endian),
		cmocka_unit_test(only_the_first_entry_of_a_dispatch_log_has_the_order_of_its_file),
		cmocka_unit_test(an_off_cpu_payload_has_the_order_of_its_file),
		cmocka_unit_test(spe_lists_whole_branch_records_and_steps_over_the_rest),
		cmocka_unit_test(registers_have_the_names_of_the_recorded_machine),
		cmocka_unit_test(
			what_fits_no_layout_is_listed_as_bytes_and_converted_with_a_warning),
		cmocka_unit_test(values_that_cannot_be_written_are_refused_with_their_key),
		cmocka_unit_test(gen_works_out_the_index),
		cmocka_unit_test(a_long_trace_is_listed_and_converted_as_a_short_one_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
