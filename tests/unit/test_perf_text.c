/* The perf adapter's parsers, on text in the shape that each generation of perf prints. */
#include "tests/support/unit.h"

#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

static struct listing lines, attrs;

static int forget(void **state)
{
	(void)state;
	listing_release(&lines);
	listing_release(&attrs);
	return 0;
}

/* JSON with ' for ", which keeps it readable in C. */
static struct value *json(const char *text)
{
	char *copy = arena_copy(&lines.arena, text, strlen(text));
	struct error error;
	struct value *value;

	for (char *quote = copy; (quote = strchr(quote, '\''));)
		*quote = '"';
	value = parse_object(span_of_string(copy), &lines.arena, &error);
	assert_ok(value, &error);
	return value;
}

/* Members that `wanted` does not name are not looked at. */
static bool holds(const struct value *got, const struct value *wanted)
{
	const struct value *element = value_first(got);
	uint64_t a, b;
	struct span bytes;

	if (!got)
		return false;
	if (got->type == VALUE_NUMBER)
		return value_to_number(got, 64, &a) == NUMBER_OK &&
		       value_to_number(wanted, 64, &b) == NUMBER_OK && a == b;
	if (got->type == VALUE_BYTES)
		return value_to_bytes(wanted, &lines.arena, &bytes) && span_equal(bytes, got->span);
	if (got->type != wanted->type)
		return false;
	if (got->type == VALUE_TEXT)
		return span_equal(got->span, wanted->span);
	for_each_value(child, wanted) {
		if (!holds(child->key ? value_member(got, child->key) : element, child))
			return false;
		element = element ? element->next : NULL;
	}
	return got->type != VALUE_ARRAY || !element;
}

static void assert_holds(const struct value *got, const char *wanted)
{
	struct buffer text = { 0 };

	if (holds(got, json(wanted)))
		return;
	if (got)
		print_value(&text, got);
	fail_msg("expected %s\nin %s", wanted, buffer_string(&text));
}

static const struct value *line_at(size_t index)
{
	return index < lines.count ? lines.lines[index] : NULL;
}

static const struct value *entry(const char *text)
{
	struct value *branches = value_add(&lines.arena, NULL, NULL, VALUE_ARRAY);

	assert_true(is_brstack_line(span_of_string(text)));
	assert_true(parse_brstack(span_of_string(text), &lines.arena, branches));
	assert_int_equal(value_count(branches), 1);
	return branches->first;
}

TEST(templates)
{
	struct span text = span_of_string("a:b:  -7/0xff tail");
	struct value *into = json("{}");

	assert_false(scan(&text, "{name:S}:{n:d}/{m:x}$", &lines.arena, into));
	assert_int_equal(value_count(into), 0);
	assert_true(scan(&text, "{name:S}:{n:d}/{m:x}~", &lines.arena, into));
	assert_holds(into, "{'name':'a:b','n':-7,'m':255}");
	assert_true(span_is(text, "tail"));
	assert_true(starts_with(span_of_string("18446744073709551615"), "{:d}$"));
	assert_false(starts_with(span_of_string("18446744073709551616"), "{:d}"));
}

TEST(brstack_of_each_generation)
{
	assert_holds(entry(" 0x10/0xc00000000dce7604/M/X/-/4660 "),
		     "{'from':16,'to':'0xc00000000dce7604','mispred':1,'predicted':0,'in_tx':1,"
		     "'abort':0,'cycles':4660}");
	assert_null(value_member(entry("0x1/0x2/-/-/-/0"), "type"));
	assert_holds(entry("0x1/0x2/-/-/A/0/"), "{'mispred':0,'abort':1,'type':0}");
	assert_holds(entry("0x1/0x2/-/-/-/0/-"), "{'type':0}");
	assert_null(value_member(entry("0x1/0x2/-/-/-/0/CALL"), "spec"));
	assert_holds(entry("0x1/0x2/-/-/-/0//-"), "{'type':0,'spec':0}");
	assert_holds(entry("0x1/0x2/P/-/-/1/NO_TX/NON_SPEC_CORRECT_PATH"), "{'type':14,'spec':2}");
	assert_holds(entry("0x1/0x2/-/-/-/0/FAULT_INST/-"), "{'type':15,'new_type':2}");
	assert_holds(entry("0x1/0x2/-/-/-/0/ARM64_DEBUG_DATA"), "{'type':15,'new_type':7}");
	assert_holds(entry("   ffffffff81000000 [unknown] 0x1/0x2/P/-/-/3 "), "{'cycles':3}");
}

TEST(brstack_guesses_nothing)
{
	struct value *branches = value_add(&lines.arena, NULL, NULL, VALUE_ARRAY);

	assert_null(value_member(entry("0x1/0x2/P/-/-/0"), "mispred"));
	assert_null(value_member(entry("0x1/0x2/MN/-/-/0//-"), "mispred"));
	assert_holds(entry("0x1/0x2/PN/-/-/0/COND/-"), "{'predicted':1,'type':1}");
	assert_null(value_member(entry("0x1/0x2/-/-/-/0/CALL/-"), "new_type"));
	assert_false(parse_brstack(span_of_string("0x1/0x2/Q/-/-/0"), &lines.arena, branches));
}

static struct value *event(const char *text)
{
	size_t count = attrs.count;

	parse_evlist_line(span_of_string(text), &attrs);
	assert_int_equal(attrs.count, count + 1);
	return attrs.lines[count];
}

TEST(evlist_of_each_generation)
{
	assert_holds(event("cycles:ppp: size: 112, { sample_period, sample_freq }: 4000, "
			   "sample_type: IP|TID|BRANCH_STACK, precise_ip: 3, "
			   "{ bp_addr, config1 }: 0x10, clockid: -1"),
		     "{'name':'cycles:ppp','size':112,'sample_period':4000,'sample_type':2051,"
		     "'precise_ip':3,'bp_addr':16,'clockid':-1}");
	assert_holds(event("a: size: 1: type: 4 (cpu), size: 136, config: 0x1c (cpu/a=1, b=2/), "
			   "branch_sample_type: ANY|COUNTERS, aux_resume: 1, aux_start_paused: 1"),
		     "{'name':'a: size: 1','type':4,'size':136,'config':28,"
		     "'branch_sample_type':'0x80008','aux_action':5}");
	/* perf can name no bit of this read_format, and repeats itself. */
	assert_holds(event("x: size: 64, sample_type: IP|ID, read_format: IP|ID"),
		     "{'read_format':0}");
	parse_evlist_line(span_of_string("# Tip: use 'perf evlist -g' to show groups"), &attrs);
	assert_int_equal(attrs.count, 3);
}

TEST(a_member_that_is_not_printed_is_zero_only_if_perf_could_print_it)
{
	struct value *attr = event("x: size: 112, sample_type: IP");

	complete_attr(&attrs.arena, attr, json("{'size':1,'pinned':1,'sample_type':7}"));
	assert_holds(attr, "{'pinned':0,'sigtrap':null,'sample_type':{'bits':1,'mask':7}}");
}

TEST(the_plugin_completes_only_an_attr_that_it_can_tell_from_the_rest)
{
	const char *const listed[] = { "a: size: 136", "a: size: 136", "a: size: 136, pinned: 1" };

	for (size_t i = 0; i < ARRAY_SIZE(listed); i++)
		complete_attr(&attrs.arena, event(listed[i]), json("{'size':1,'pinned':1}"));
	merge_plugin_attr(&attrs, json("{'name':'61','size':136,'pinned':0,'config3':5}"));
	merge_plugin_attr(&attrs, json("{'name':'61','size':136,'pinned':1,'config3':6}"));
	assert_holds(attrs.lines[0], "{'config3':null}");
	assert_holds(attrs.lines[1], "{'config3':null}");
	assert_holds(attrs.lines[2], "{'config3':6}");
}

static void assert_feature(const char *text, const char *wanted)
{
	struct listing features = { 0 };
	const struct value *last = NULL;

	parse_header(span_of_string(text), NULL, &features);
	for (size_t i = 0; i < features.count; i++)
		if (value_has_kind(features.lines[i], "feature"))
			last = features.lines[i];
	assert_holds(last, wanted);
	listing_release(&features);
}

TEST(header_features)
{
	assert_feature("# hostname : two\nlines\n#\n", "{'name':'hostname','value':'two\\nlines'}");
	assert_feature("# nrcpus online : 2\n# nrcpus avail : 4\n# arch : (null)\n",
		       "{'name':'nrcpus','online':2,'available':4}");
	assert_feature("# event : name = a, b, , id = { 7, 8 }, size = 112, precise_ip = 2\n",
		       "{'events':[{'name':'a, b','ids':[7,8],'attr':{'precise_ip':2}}]}");
	assert_feature("# event : name = x, , size = 64\n# event : name = a,b, , size = 64\n"
		       "# event : name = c, , size = 64\n# group: {a,b,c}\n",
		       "{'groups':[{'name':'{anon_group}','leader_idx':1,'nr_members':2}]}");
	assert_feature("# sibling sockets : 0-1\n# sibling dies    : 0\n# sibling threads : 1\n"
		       "# CPU 0: Core ID 3, Die ID 4, Socket ID 5\n",
		       "{'sockets':['0-1'],'dies':['0'],'threads':['1'],'die_ids':[4],"
		       "'cpus':[{'core_id':3,'socket_id':5}]}");
	assert_feature("# CPU cache info:\n#  L1 Instruction          32K [0,8]\n",
		       "{'caches':[{'level':1,'type':'Instruction','size':'32K','map':'0,8'}]}");
	assert_feature("# memory nodes (nr 1, block size 0x80):\n#    3 [512B]: 0,2-4\n",
		       "{'block_size':128,'nodes':[{'node':3,'blocks':[0,2,3,4]}]}");
	assert_feature("# time of first sample : 3.000004\n",
		       "{'first_sample_time':{'least':3000004000,'most':3000004999}}");
	/* 0x0102030405060708 times 1000, modulo 2^64 */
	assert_feature("# clockid frequency: 17283627569254201152 MHz\n",
		       "{'value':{'bits':'0x0102030405060708'}}");
	assert_feature("# cpu pmu capabilities: a=1, b=x=y\n",
		       "{'name':'cpu_pmu_caps','caps':[{'name':'a'},{'name':'b','value':'x=y'}]}");
	assert_feature("# cpu pmu capabilities: a=1, 2\n", "{'caps':null}");
	assert_feature("# cpu pmu capabilities: a=1\n"
		       "# missing features: NUMA_TOPOLOGY GROUP_DESC CPU_PMU_CAPS \n",
		       "{'name':'pmu_caps','pmus':[{'name':'cpu'}]}");
}

TEST(a_stream_may_hold_a_feature_that_prints_nothing)
{
	parse_header(span_of_string("# hostname : a\n"), NULL, &lines);
	assert_holds(line_at(lines.count - 1), "{'kind':'unseen','name':'pmu_caps'}");
}

static bool keep(void *context, const struct value *line)
{
	(void)context;
	overlay(&lines.arena, listing_add(&lines, ""),
		value_add_copy(&lines.arena, NULL, NULL, line));
	return true;
}

static struct script_findings read_script(const char *output, bool plugin)
{
	struct script_reader *script = script_new(
		&(struct script_setup){ .attrs = &attrs, .plugin = plugin, .take_line = keep });
	struct span text = span_of_string(output);
	struct script_findings findings;

	listing_release(&lines);
	while (text.size && script_take(script, next_piece(&text, "\n")))
		;
	script_end(script, true, &findings);
	return findings;
}

#define HEADING(type)                                                                       \
	"\n0x100@./perf.data [0x40]: event: " #type "\n.\n. ... raw event: size 64 bytes\n" \
	".  0000:  09 00 00 00 02 00 40 00  0x1/0x2/ [0x8]: PERF_RECORD_\n\n"
#define RECORD(type, text) HEADING(type) "3 1000 0x100 [0x40]: PERF_RECORD_" text "\n"
#define SAMPLE(ip, details) RECORD(9, "SAMPLE(IP, 0x2): 5/-1: " ip " period: 9 addr: 0") details
#define TWO_BRANCHES                                                            \
	"... branch stack: nr:2\n"                                              \
	".....  0: 0000000000000010 -> 0000000000000020 7 cycles MP T 5 RET \n" \
	".....  1: 0000000000000030 -> 0000000000000040 0 cycles   A  0  \n"
#define TWO_ENTRIES " 0x10/0x20/P/X/-/7/RET/-  0x30/0x40/-/-/A/0//- \n"
#define COUNTERS                                                                \
	"... branch stack counters: nr:2 (counter width: 2 max counter nr:3)\n" \
	".....  0: 0000000000000007\n.....  1: 0000000000000002\n"

static void assert_record(const char *output, const char *wanted)
{
	assert_string_equal(read_script(output, false).fault, "");
	assert_int_equal(lines.count, 1);
	assert_holds(line_at(0), wanted);
}

TEST(dumped_samples)
{
	assert_record("\n0 [0x28]: event: 9\n.\n7 0 [0x28]: PERF_RECORD_SAMPLE(IP, 0x1): 1/2: 0 "
		      "period: 1 addr: 0x8\n",
		      "{'time':7,'misc':1,'pid':1,'tid':2,'addr':8,'id':null}");
	assert_record(SAMPLE("0x1", TWO_BRANCHES "... thread: :5:5\n" TWO_ENTRIES),
		      "{'cpu':3,'time':1000,'tid':-1,'branches':[{'mispred':1,'predicted':1,"
		      "'in_tx':1,'reserved':5,'type':6,'priv':null},{'abort':1,'from':48}]}");
	assert_record(SAMPLE("0x1", "... LBR call chain: nr:1\n.....  0: 0000000000000009\n"
				    "... FP chain: nr:1\n"
				    ".....  0: fffffffffffffe00 (PERF_CONTEXT_USER)\n"
				    "... branch callstack: nr:2\n.....  0: 0000000000000020\n"
				    ".....  1: 0000000000000010\n"),
		      "{'callchain':['0xfffffffffffffe00'],"
		      "'branches':[{'from':16,'to':32,'mispred':null}]}");
	assert_record(SAMPLE("0x1",
			     "... user regs: mask 0x3 ABI 64-bit\n"
			     ".... AX    0x0000000000000001\n.... (null) 0x0000000000000002\n"
			     "... ustack: size 8, offset 0x10\n... weight: 1,0x2,0x3\n"
			     " . data_src: 0x42\n .. data page size: 4K\n"
			     "... sample_read:\n...... time enabled 000000000000000a\n"
			     ".... group nr 1\n..... id 0000000000000001, value "
			     "0000000000000010, lost 10\n"),
		      "{'regs_user':{'abi':2,'regs':[1,2]},'regs_intr':{'abi':0},"
		      "'stack_user':{'dyn_size':8},'weight_struct':{'var3_w':3},'data_src':66,"
		      "'data_page_size':{'least':4096,'most':5119},"
		      "'read':{'time_enabled':10,'cntr':[{'value':16,'lost':10}]}}");
}

TEST(dumped_records)
{
	assert_record(RECORD(10, "MMAP2 1/2: [0x10(0x20) @ 0 b3:05 6 7]: r-xs /a b"),
		      "{'kind':'mmap2','maj':179,'ino_generation':7,'prot':{'bits':5,'mask':7},"
		      "'flags':{'bits':1,'mask':1},'filename':'/a b',"
		      "'sample_id':{'cpu':3,'time':1000,'pid':null}}");
	assert_record(RECORD(1, "MMAP -1/0: [0x10(0x20) @ 0x30]: x /a\nproblem"),
		      "{'pid':-1,'pgoff':48,'filename':null}");
	assert_record(RECORD(1, "MMAP 1/1: [0x10(0x20) @ 0]: x [vdso]\n"
				"problem processing PERF_RECORD_MMAP, skipping event."),
		      "{'filename':'[vdso]'}");
	assert_record(
		RECORD(3, "COMM exec: a:1/2:3/4\n    8/9     PERF_RECORD_COMM exec: a:1/2:3/4"),
		"{'comm':'a:1/2','pid':3,'misc':{'bits':8192},'sample_id':{'pid':8,'tid':9}}");
	assert_record(RECORD(4, "EXIT5000001/5000002 PERF_RECORD_EXIT(1:2):(3:4)\n(1:2):(3:4)"),
		      "{'pid':1,'tid':2,'ppid':3,'sample_id':{'pid':5000001,'tid':5000002}}");
	assert_record(RECORD(16, "NAMESPACES 1/2 - nr_namespaces: 2\n\t\t[0/net: 3/0xf, \n"
				 "\t\t 1/uts: 4/0]"),
		      "{'link_info':[{'dev':3,'ino':15},{'dev':4,'ino':0}]}");
	assert_record(
		RECORD(20, "TEXT_POKE ff10  old len 2 new len 0\n            Old bytes: 0f 1f"),
		"{'addr':'0xff10','old_bytes':'0f1f','new_bytes':''}");
	assert_record(RECORD(79, "TIME_CONV\n... Time Shift      31\n... Time Muliplier  2\n"
				 "... Time Zero       3\n: unhandled!"),
		      "{'time_shift':31,'time_mult':2,'time_zero':3}");
	assert_record(RECORD(78, "EVENT_UPDATE\n... id:    4\n... scale: 0.000000"),
		      "{'type':1,'scale':{'least':0,'most':'0x3eb0c6f7a0b5ed8d'}}");
	assert_record(RECORD(72, "AUXTRACE_ERROR trace error type 1 time 5.4294967297 cpu -1 pid 2 "
				 "tid 3 ip 0 code 4: a: b"),
		      "{'time':null,'cpu':-1,'code':4,'msg':'a: b'}");
	assert_contains(read_script(RECORD(2, "LOST many"), false).fault, "LOST many");
}

/* A null is never wrong, so it would pass a perf that prints one of these for a known value. */
TEST(a_word_for_several_values_still_rules_out_the_others)
{
	struct value *branches = value_add(&lines.arena, NULL, NULL, VALUE_ARRAY);

	assert_feature("# compressed : Unknown, level = 1, ratio = 2\n",
		       "{'type':{'bits':0,'mask':1},'level':1}");
	assert_feature("# time of first sample : -5.000004\n",
		       "{'first_sample_time':{'least':2147483648000000000}}");
	assert_feature("# time of first sample : never\n", "{'first_sample_time':'never'}");
	assert_feature("# event : name = a, , size = 64\n# event : name = a, , size = 64\n"
		       "# event : name = a, , size = 64\n# group: {a,a}\n",
		       "{'groups':[{'leader_idx':{'least':0,'most':1},'nr_members':2}]}");
	assert_holds(entry("0x1/0x2/-/-/-/0/(null)/-"), "{'type':15,'new_type':{'least':8}}");
	assert_holds(entry("0x1/0x2/-/-/-/0/(null)"), "{'type':{'least':13,'most':15}}");
	assert_false(parse_brstack(span_of_string("0x1/0x2/-/-/-/0/RET/(null)"), &lines.arena,
				   branches));
	assert_record(
		SAMPLE("0x1", "... user regs: mask 0x3 ABI unknown\n .. code page size: 4?\n"),
		"{'regs_user':{'abi':{'least':3}},'code_page_size':'4?'}");
	assert_record(RECORD(78, "EVENT_UPDATE\n... id:    4\n... scale: nan"),
		      "{'scale':{'least':'0x7ff0000000000000','most':'0x7fffffffffffffff'}}");
	assert_record(
		RECORD(78, "EVENT_UPDATE\n... id:    4\n... scale: 36893488147419103232.000000"),
		"{'scale':{'least':'0x4400000000000000','most':'0x4400000000000000'}}");
	assert_record(RECORD(74, "CPU_MAP: 2,5"), "{'start_cpu':'2,5','end_cpu':'2,5'}");
	assert_record(RECORD(78, "EVENT_UPDATE\n... id:    4\n... failed to get cpus"),
		      "{'cpus':{'start_cpu':null}}");
	assert_record(RECORD(74, "CPU_MAP: -1,2-5"), "{'start_cpu':2,'end_cpu':5}");
	assert_record(RECORD(74, "CPU_MAP: -1-5,-1"), "{'start_cpu':0,'end_cpu':5}");
}

TEST(a_range_hides_no_number_within_it)
{
	struct value *base = json("{'a':9,'b':2}");

	overlay(&lines.arena, base, json("{'a':{'least':8,'most':15},'b':{'least':8,'most':15}}"));
	assert_holds(base, "{'a':9,'b':{'least':8}}");
}

TEST(what_perf_respells_on_purpose_is_not_wrong)
{
	assert_feature("# node1 meminfo  : total = 7 kB, free = 6 kB\n# node1 cpu list : -1\n",
		       "{'nodes':[{'cpus':''}]}");
}

TEST(one_unlabelled_column_says_nothing_in_a_stream_of_several_events)
{
#define TIMED HEADING(9) "7 0 [0x28]: PERF_RECORD_SAMPLE(IP, 0x1): 1/2: 0 period: 1 addr: 0\n"
	assert_record(RECORD(64, "ATTR") TIMED, "{'time':7}");
	assert_record(RECORD(64, "ATTR") RECORD(64, "ATTR") TIMED, "{'time':null,'cpu':null}");
}

TEST(counts_of_each_generation)
{
	event("a 1: size: 112");
	event("a: size: 112");
	assert_record(SAMPLE("0x1", TWO_BRANCHES COUNTERS TWO_ENTRIES
			     "\t0000000000000030\tnop\tbr_cntr: a 1 2 a 0 \t# ABORT\n"
			     "\t0000000000000040\tnop\n"
			     "\t0000000000000010\tnop\t\t# br_cntr: a 1 3+ a 1   PRED 7 cycles\n"),
		      "{'branches':[{'counter_word':7,'counters':[3,1,null]},"
		      "{'counter_word':2,'counters':[2,0,null]}]}");
	assert_record(SAMPLE("0x1", TWO_BRANCHES COUNTERS TWO_ENTRIES
			     "\t0000000000000010\tnop\tbr_cntr: a -2 \t#\n"),
		      "{'branches':[{'counters':[4294967294,null,null]},{'counters':null}]}");
}

#define VIEW(members) "perfconform: {\"kind\":\"sample\"," members "}\n"

TEST(a_sample_delivered_for_each_counter_is_one_line)
{
	read_script(SAMPLE("0x1", "... sample_read:\n" VIEW("\"id\":1,\"cgroup\":4")
					  VIEW("\"id\":2,\"cgroup\":4"))
			    SAMPLE("0x2", "... sample_read:\n"),
		    true);
	assert_int_equal(lines.count, 2);
	assert_holds(line_at(0), "{'ip':1,'id':null,'cgroup':4}");
	assert_holds(line_at(1), "{'ip':2,'cgroup':null}");
}

TEST(a_deferred_sample_keeps_its_place_and_gets_its_own_values)
{
	read_script(
		SAMPLE("0x1", TWO_BRANCHES "...... (deferred)\n") SAMPLE(
			"0x2", VIEW("\"id\":2")) RECORD(22, "CALLCHAIN_DEFERRED")
			VIEW("\"tid\":4294967295,\"time\":1000,\"id\":1") " 0x10/0x20/P/X/-/99/RET/-  0x30/0x40/-/-/A/0//- \n",
		true);
	assert_int_equal(lines.count, 3);
	assert_holds(line_at(1), "{'ip':1,'id':1,'branches':[{'cycles':99},{}]}");
	assert_holds(line_at(2), "{'ip':2,'id':2}");
}

TEST(nothing_is_listed_after_records_that_perf_could_not_unpack)
{
	assert_true(read_script(SAMPLE("0x1", "") RECORD(81, "COMPRESSED: unhandled!")
					SAMPLE("0x2", ""),
				false)
			    .compressed);
	assert_int_equal(lines.count, 1);
}

#define CASE(name) cmocka_unit_test_teardown(name, forget)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(templates),
		CASE(brstack_of_each_generation),
		CASE(brstack_guesses_nothing),
		CASE(evlist_of_each_generation),
		CASE(a_member_that_is_not_printed_is_zero_only_if_perf_could_print_it),
		CASE(the_plugin_completes_only_an_attr_that_it_can_tell_from_the_rest),
		CASE(header_features),
		CASE(a_stream_may_hold_a_feature_that_prints_nothing),
		CASE(dumped_samples),
		CASE(one_unlabelled_column_says_nothing_in_a_stream_of_several_events),
		CASE(dumped_records),
		CASE(a_word_for_several_values_still_rules_out_the_others),
		CASE(a_range_hides_no_number_within_it),
		CASE(what_perf_respells_on_purpose_is_not_wrong),
		CASE(counts_of_each_generation),
		CASE(a_sample_delivered_for_each_counter_is_one_line),
		CASE(a_deferred_sample_keeps_its_place_and_gets_its_own_values),
		CASE(nothing_is_listed_after_records_that_perf_could_not_unpack),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
