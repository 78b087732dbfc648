/* The judge, on a right answer that each test spoils in one way. */
#include "tests/support/unit.h"

#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "harness/judge/judge.h"
#include "harness/judge/twins.h"

static const char listing_text[] =
	"{\"kind\":\"file\",\"listing\":1}\n"
	"{\"kind\":\"attr\",\"size\":112,\"sample_type\":\"0x803\",\"branch_sample_type\":8}\n"
	"{\"kind\":\"feature\",\"name\":\"hostname\",\"value\":\"power9\"}\n"
	"{\"kind\":\"feature\",\"name\":\"arch\",\"value\":\"ppc64\"}\n"
	"{\"kind\":\"feature\",\"name\":\"unknown\",\"number\":200,\"bytes\":\"aa\"}\n"
	"{\"kind\":\"feature\",\"name\":\"unknown\",\"number\":201,\"bytes\":\"bb\"}\n"
	"{\"kind\":\"comm\",\"pid\":7,\"tid\":7,\"comm\":\"sh\"}\n"
	"{\"kind\":\"sample\",\"ip\":\"0xa1\",\"pid\":-1,\"tid\":11,\"branches\":["
	"{\"from\":\"0x10\",\"to\":\"0x20\",\"predicted\":1},{\"from\":\"0x30\",\"cycles\":9}]}\n"
	"{\"kind\":\"sample\",\"ip\":\"0xa2\",\"pid\":2,\"tid\":12,\"branches\":[]}\n"
	"{\"kind\":\"sample\",\"ip\":\"0xa3\",\"pid\":3,\"tid\":13,\"branches\":[]}\n";

struct edit {
	const char *old, *new;
};

/* What is left out is a decoder that shows everything and prints the right answer. */
struct scene {
	struct edit edits[2];	 /* each replaces its first match */
	const char *drop;	 /* the lines that hold this go */
	const char *move_to_end; /* and these come last */
	const char *before, *after;
	const char *shows, *focus;
	enum decoder_end ended;
	enum expectation expect;
	enum byte_order order;
	bool adapted; /* the lines come as trees */
	struct observations *observations;
};

static struct file_result judged;

static void apply(struct buffer *text, struct edit edit)
{
	char *old = buffer_detach(text);
	const char *found = strstr(old, edit.old);

	if (!found)
		fail_msg("no %s in %s", edit.old, old);
	buffer_printf(text, "%.*s%s%s", (int)(found - old), old, edit.new,
		      found + strlen(edit.old));
	free(old);
}

static char *answer_for(const struct expected_lines *twin, const struct scene *scene)
{
	struct buffer text = { 0 }, end = { 0 }, line = { 0 };

	buffer_add_string(&text, scene->before ? scene->before : "");
	for (size_t i = 0; i < twin->count; i++) {
		const char *printed;

		line.size = 0;
		print_line(&line, twin->lines[i].value);
		printed = buffer_string(&line);
		if (scene->move_to_end && strstr(printed, scene->move_to_end))
			buffer_add_string(&end, printed);
		else if (!scene->drop || !strstr(printed, scene->drop))
			buffer_add_string(&text, printed);
	}
	buffer_printf(&text, "%s%s", buffer_string(&end), scene->after ? scene->after : "");
	for (size_t i = 0; i < ARRAY_SIZE(scene->edits) && scene->edits[i].old; i++)
		apply(&text, scene->edits[i]);
	buffer_release(&end);
	buffer_release(&line);
	return buffer_detach(&text);
}

static bool take_tree(void *judge, struct value *line, struct error *error)
{
	(void)error;
	return judge_take_line(judge, line);
}

static void feed(struct judge *judge, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");

		assert_true(judge_take_text(judge, (struct span){ (const uint8_t *)text, length }));
		text += length + (text[length] == '\n');
	}
}

static enum verdict play(struct scene scene)
{
	char *patterns[] = { (char *)(scene.shows ? scene.shows : "*"), NULL };
	struct selection shows = { 0 }, focus = { 0 };
	struct listing listing = { 0 };
	struct error error = { 0 };
	struct expected_lines twin = { 0 };
	struct generation generation = { scratch_path("perf.data"), .order = scene.order,
					 .expected = &twin };
	struct judge_options options = { .expect = scene.expect,
					 .shows = &shows,
					 .focus = &focus,
					 .observe = scene.observations ? observations_add : NULL,
					 .observer_context = scene.observations };
	struct judge *judge;
	char *answer;

	assert_ok(parse_lines_of_text(span_of_string(listing_text), "listing", listing_keep,
				      &listing, &error),
		  &error);
	assert_ok(generate(&listing, &generation, &error), &error);
	assert_ok(selection_declare(&shows, patterns, &error), &error);
	assert_ok(!scene.focus || selection_add(&focus, scene.focus, &error), &error);
	options.expected = expected_of_lines(&twin);
	judge = judge_new(&options);
	answer = answer_for(&twin, &scene);
	if (scene.adapted)
		assert_ok(parse_lines_of_text(span_of_string(answer), "answer", take_tree, judge,
					      &error),
			  &error);
	else
		feed(judge, answer);
	file_result_release(&judged);
	judge_conclude(judge, &(struct decoder_status){ .kind = scene.ended }, &judged);

	free(answer);
	expected_release_lines(&options.expected);
	expected_lines_release(&twin);
	listing_release(&listing);
	selection_release(&shows);
	selection_release(&focus);
	return judged.verdict;
}

#define assert_verdict(verdict, ...) \
	assert_string_equal(verdict_names[play((struct scene){ __VA_ARGS__ })], verdict)

/* The verdict is "wrong", and this is its only miss. */
#define assert_miss(at, wanted, given, ...)                                \
	do {                                                               \
		assert_verdict("wrong", __VA_ARGS__);                      \
		assert_int_equal(judged.miss_count, 1);                    \
		assert_string_equal(judged.misses->place, at);             \
		assert_string_equal(judged.misses->expected.text, wanted); \
		assert_string_equal(judged.misses->got.text, given);       \
	} while (0)

#define EDIT(old, new) .edits = { { old, new } }
#define LOST_PREDICTED EDIT("\"predicted\":1", "\"predicted\":0")

TEST(counts_the_same_values_whether_it_parses_or_not)
{
	assert_verdict("pass", .shows = "sample.ip,sample.branches.from");
	/* Three ips, two branches and two empty stacks. */
	assert_int_equal(judged.compared, 7);
	assert_verdict("pass", .shows = "sample.ip,sample.branches.from", EDIT("\"0xa1\"", " 161"));
	assert_int_equal(judged.compared, 7);
}

TEST(spelling_does_not_matter)
{
	assert_verdict("pass", EDIT("\"predicted\":1", "\"predicted\":true"));
	assert_verdict("pass", EDIT("4294967295", "-1"));
	assert_verdict("pass", EDIT("\"0xa1\"", "\"0X00A1\""));
	assert_verdict("pass", EDIT("\"power9\"", "{\"hex\":\"706f77657239\"}"));
	assert_verdict("pass", EDIT("\"pid\":2,\"tid\":12", "\"tid\":12, \"pid\":2"));
	assert_verdict("pass", .before = "\xef\xbb\xbf", EDIT("\n", "\r\n\r\n"));
}

TEST(what_it_does_not_know_is_ignored)
{
	assert_verdict("pass", EDIT("\"tid\":12", "\"tid\":12,\"symbol\":[1],\"cpu\":5"));
	assert_verdict("pass", .after = "{\"kind\":\"note\"}\n{\"kind\":\"file\"}\n"
					"{\"kind\":\"feature\",\"name\":\"colour\"}");
	assert_verdict("pass", EDIT(",\"branches\":[]", ""));
	assert_verdict("pass", .shows = "sample.ip", .drop = "\"kind\":\"comm\"", LOST_PREDICTED);
}

TEST(a_miss_has_its_place_and_bytes)
{
	static const uint8_t word[] = { 0x40, 0, 0, 0, 0, 0, 0, 0 };
	struct buffer file;

	assert_miss("sample[0].branches[0].predicted", "1", "0", LOST_PREDICTED, .order = ORDER_BE);
	assert_string_equal(judged.misses[0].field, "sample.branches.predicted");
	assert_int_equal(judged.misses[0].shift, 62);
	assert_int_equal(judged.misses[0].width, 1);
	assert_int_equal(judged.misses[0].byte_count, sizeof(word));
	assert_memory_equal(judged.misses[0].bytes, word, sizeof(word));
	file = file_contents(scratch_path("perf.data"));
	assert_memory_equal(file.bytes + judged.misses[0].offset, word, sizeof(word));
	buffer_release(&file);
}

TEST(numbers_are_never_cut_to_fit)
{
	assert_miss("sample[0].branches[0].predicted", "1", "3",
		    EDIT("\"predicted\":1", "\"predicted\":3"));
	assert_miss("sample[1].pid", "2", "4294967298", EDIT("\"pid\":2", "\"pid\":4294967298"));
	assert_miss("sample[0].ip", "0xa1", "\"0x100000000000000a1\"",
		    EDIT("0xa1", "0x100000000000000a1"));
	assert_miss("sample[1].pid", "2", "an array of 1", EDIT("\"pid\":2", "\"pid\":[2]"));
}

TEST(what_is_missing_or_surplus_is_wrong)
{
	assert_miss("sample[0].branches[0].mispred", "0", "nothing", EDIT("\"mispred\":0,", ""));
	assert_miss("sample[2]", "a line", "nothing", .drop = "0xa3");
	assert_miss("comm[1]", "nothing", "a line", .after = "{\"kind\":\"comm\"}");
	assert_miss("mmap[0]", "nothing", "a line", .after = "{\"kind\":\"mmap\"}");
	assert_miss("feature.arch", "a line", "nothing", .drop = "ppc64");
	assert_miss("sample[1].branches", "an array of 0", "an array of 1",
		    EDIT("\"branches\":[]", "\"branches\":[{}]"));
	assert_miss("sample[0].branches", "an array of 2", "nothing",
		    EDIT("\"branches\":[{", "\"other\":[{"));
	assert_miss("sample[0].branches[1].counters", "nothing", "an array of 2",
		    EDIT("\"cycles\":9", "\"cycles\":9,\"counters\":[0,0]"));
}

#define PAST_SIZE(text) EDIT("\"size\":112", "\"size\":112,\"sig_data\":" text)

TEST(an_attr_is_zero_past_its_size)
{
	assert_miss("attr[0].sig_data", "nothing", "104", PAST_SIZE("104"));
	assert_verdict("pass", PAST_SIZE("\"0x0\""));
	assert_verdict("pass", PAST_SIZE("null"));
	assert_verdict("pass", PAST_SIZE("104"), .shows = "attr.size");
}

TEST(lines_pair_up_within_their_kind)
{
	assert_verdict("pass", .move_to_end = "\"kind\":\"comm\"");
	assert_verdict("pass", .move_to_end = "hostname");
	assert_verdict("pass", .move_to_end = "\"number\":200");
	assert_miss("sample[1].ip", "0xa2", "0xa3", .move_to_end = "0xa2", .shows = "sample.ip");
	assert_int_equal(judged.misses[0].count, 2);
	assert_verdict("wrong", EDIT("\"number\":200", "\"number\":202"));
}

TEST(null_needs_a_question_mark)
{
	const struct edit null = { "\"cycles\":9", "\"cycles\":null" };
	const char *shows = "sample.*,sample.branches.cycles?";

	assert_miss("sample[0].branches[1].cycles", "9", "null", .edits = { null });
	assert_verdict("pass", .edits = { null }, .shows = shows, .focus = "sample.ip");
	assert_verdict("not-shown", .edits = { null }, .shows = shows, .focus = "sample.branches");
	assert_verdict("wrong", EDIT("\"cycles\":9,", ""), .shows = shows);
	assert_verdict("wrong", EDIT("\"cycles\":9", "\"cycles\":8"), .shows = shows);
}

TEST(a_pass_needs_the_whole_focus)
{
	assert_verdict("pass", .shows = "sample.ip", .focus = "sample.ip");
	assert_verdict("not-shown", .shows = "sample.ip", .focus = "sample.ip,sample.branches.to");
	assert_contains(judged.detail, "sample.branches.to");
	assert_verdict("not-shown", .shows = "sample.ip", .focus = "sample.ip,comm.comm");
	assert_verdict("not-shown", .shows = "sample.ip", .focus = "sample.ip,feature.arch");
	assert_verdict("not-shown", .focus = "sample.weight");
	assert_verdict("not-shown", .shows = "mmap", .drop = "kind");
	assert_verdict("wrong", .shows = "sample.branches", .focus = "comm", LOST_PREDICTED);
}

#define TID_AS(text) EDIT("\"tid\":13", "\"tid\":" text), .focus = "sample.tid"

TEST(only_an_adapter_may_show_part_of_a_number)
{
	assert_verdict("pass", TID_AS("{\"bits\":13,\"mask\":15}"), .adapted = true);
	assert_verdict("wrong", TID_AS("{\"bits\":13,\"mask\":15}"));
	assert_verdict("not-shown", TID_AS("{\"bits\":5,\"mask\":7}"), .adapted = true);
	assert_verdict("not-shown", TID_AS("{\"least\":10,\"most\":19}"), .adapted = true);
	assert_miss("sample[2].tid", "13", "4", TID_AS("{\"bits\":4,\"mask\":7}"), .adapted = true);
	assert_miss("sample[2].tid", "13", "20", TID_AS("{\"least\":20,\"most\":29}"),
		    .adapted = true);
}

#define HIDES_COMM                                                                     \
	.drop = "\"kind\":\"comm\"", .after = "{\"kind\":\"unseen\",\"of\":\"comm\"}", \
	.focus = "comm"

TEST(only_an_adapter_may_excuse_a_kind)
{
	assert_verdict("not-shown", HIDES_COMM, .adapted = true);
	assert_verdict("wrong", HIDES_COMM);
}

TEST(the_status_comes_before_the_output)
{
	assert_verdict("garbled", .drop = "kind");
	assert_verdict("garbled", .after = "\033[2Jdone\n");
	assert_contains(judged.detail, "\\x1b[2Jdone");
	assert_verdict("garbled", .before = "{}\n");
	assert_verdict("garbled", .before = "{\n  \"kind\": \"file\"\n}\n");
	assert_contains(judged.detail, "each object on a line of its own");
	assert_verdict("garbled", .before = "[{\"kind\":\"file\"}]\n");
	assert_contains(judged.detail, "each object on a line of its own");
	assert_verdict("garbled", .ended = DECODER_GARBLED);
	assert_verdict("crash", .before = "oops\n", .ended = DECODER_CRASHED);
	assert_verdict("timeout", .ended = DECODER_TIMED_OUT);
	assert_verdict("not-run", .ended = DECODER_INTERRUPTED);
	assert_verdict("refused", LOST_PREDICTED, .ended = DECODER_REFUSED);
	assert_int_equal(judged.miss_count + judged.compared, 0);
}

#define REFUSES .expect = EXPECT_REFUSE, .ended = DECODER_REFUSED

TEST(damage_may_lose_values_but_not_invent_them)
{
	assert_verdict("pass", REFUSES, .drop = "kind");
	assert_verdict("pass", REFUSES, .drop = "0xa3", .after = "{\"kind\":\"sam");
	assert_verdict("garbled", REFUSES, .before = "oops\n");
	assert_verdict("wrong", REFUSES, LOST_PREDICTED);
	assert_verdict("wrong", .expect = EXPECT_REFUSE);
	assert_verdict("crash", .expect = EXPECT_EITHER, .ended = DECODER_CRASHED);
	assert_verdict("pass", .expect = EXPECT_EITHER, .drop = "0xa2");
	assert_verdict("pass", .expect = EXPECT_EITHER, .ended = DECODER_REFUSED);
	assert_verdict("wrong", .expect = EXPECT_EITHER, .move_to_end = "0xa2");
	assert_miss("sample[2].tid", "13", "0", .expect = EXPECT_EITHER,
		    EDIT("\"tid\":13", "\"tid\":0"));
}

static enum dependence dependence_between(struct scene le, struct scene be)
{
	struct case_result result = { 0 };
	const struct file_result *first = &result.files[ORDER_LE];
	enum dependence found;

	be.order = ORDER_BE;
	for_each_order(order) {
		play(order == ORDER_LE ? le : be);
		result.files[order] = judged;
		judged = (struct file_result){ 0 };
	}
	settle_dependence(&result);
	found = first->miss_count ? first->misses[0].dependence : first->dependence;
	case_result_release(&result);
	return found;
}

TEST(twins_tell_whether_order_matters)
{
	const struct scene right = { 0 }, crash = { .ended = DECODER_CRASHED };
	const struct scene five = { EDIT("\"tid\":12", "\"tid\":5") };

	assert_int_equal(dependence_between(five, right), ORDER_DEPENDENT);
	assert_int_equal(
		dependence_between(five, (struct scene){ EDIT("\"tid\":12", "\"tid\":\"0x5\"") }),
		ORDER_INDEPENDENT);
	assert_int_equal(
		dependence_between(five, (struct scene){ EDIT("\"tid\":12", "\"tid\":6") }),
		ORDER_DEPENDENT);
	assert_int_equal(
		dependence_between(five, (struct scene){ EDIT("\"tid\":13", "\"tid\":5") }),
		ORDER_DEPENDENT);
	assert_int_equal(dependence_between(five, crash), DEPENDENCE_UNKNOWN);
	assert_int_equal(dependence_between(five, (struct scene){ .drop = "\"sample\"" }),
			 DEPENDENCE_UNKNOWN);
	assert_int_equal(dependence_between(crash, crash), ORDER_INDEPENDENT);
	assert_int_equal(dependence_between(crash, right), ORDER_DEPENDENT);
}

/* Baselines store it. This is FNV-1a of "sample[0].branches[0].predicted=0\n". */
TEST(the_digest_never_changes)
{
	play((struct scene){ LOST_PREDICTED });
	assert_int_equal(judged.misses[0].digest, 0x2caaafbf6c8d558a);
}

TEST(evidence_has_right_and_wrong_values_with_their_bytes)
{
	struct observations observations = { 0 };
	const struct field_observations *tids = NULL;

	play((struct scene){ EDIT("\"tid\":12", "\"tid\":5"), .observations = &observations });
	for (size_t i = 0; i < observations.field_count; i++) {
		assert_ptr_not_equal(observations.fields[i].field, key_find("sample.cpu"));
		if (observations.fields[i].field == key_find("sample.tid"))
			tids = &observations.fields[i];
	}
	if (!tids)
		fail_msg("sample.tid was not observed");
	assert_int_equal(tids->right_count, 2);
	assert_int_equal(tids->wrong_count, 1);
	assert_int_equal(tids->kept_count, 3);
	assert_int_equal(tids->kept[1].got, 5);
	for (size_t i = 0; i < 3; i++) {
		const struct observation *seen = &tids->kept[i];

		assert_int_equal(load_u32(seen->line.bytes + seen->place.offset, ORDER_LE), 11 + i);
	}
	observations_release(&observations);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_the_same_values_whether_it_parses_or_not),
		cmocka_unit_test(spelling_does_not_matter),
		cmocka_unit_test(what_it_does_not_know_is_ignored),
		cmocka_unit_test(a_miss_has_its_place_and_bytes),
		cmocka_unit_test(numbers_are_never_cut_to_fit),
		cmocka_unit_test(what_is_missing_or_surplus_is_wrong),
		cmocka_unit_test(an_attr_is_zero_past_its_size),
		cmocka_unit_test(lines_pair_up_within_their_kind),
		cmocka_unit_test(null_needs_a_question_mark),
		cmocka_unit_test(a_pass_needs_the_whole_focus),
		cmocka_unit_test(only_an_adapter_may_show_part_of_a_number),
		cmocka_unit_test(only_an_adapter_may_excuse_a_kind),
		cmocka_unit_test(the_status_comes_before_the_output),
		cmocka_unit_test(damage_may_lose_values_but_not_invent_them),
		cmocka_unit_test(twins_tell_whether_order_matters),
		cmocka_unit_test(the_digest_never_changes),
		cmocka_unit_test(evidence_has_right_and_wrong_values_with_their_bytes),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	file_result_release(&judged);
	return failed;
}
