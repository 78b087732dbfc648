#include "tests/support/unit.h"

#include "harness/store/baseline.h"
#include "harness/version.h"
#include "suite/random/dice.h"

#define VERSION_1 "{\"baseline\":1}\n"
#define VERSION_2 "{\"baseline\":2,\"edition\":1}\n"
#define REASON "{\"reason\":\"old\",\"text\":\"An old bug\"}\n"
#define HEADER VERSION_2 REASON
#define PART "{\"target\":\"x86_64\",\"edition\":1,\"judged_by\":\""
/* What an update writes if it keeps some of the old verdicts, and if it keeps none. */
#define PARTLY_UPDATED "{\"baseline\":3}\n" REASON PART "0.1.0\"}\n"
#define UPDATED(reason) "{\"baseline\":3}\n" reason PART PERFCONFORM_VERSION "\"}\n"
#define ENTRY(name, order, rest) \
	"{\"case\":\"" name "\",\"order\":\"" order "\"," rest ",\"reason\":\"old\"}\n"
#define PID "\"field\":\"sample.pid\",\"count\":2,\"digest\":\"0xabc\""
#define ANY_PID "\"field\":\"sample.pid\",\"digest\":\"any\""
#define TID "\"field\":\"sample.tid\",\"count\":1,\"digest\":\"0x1\""
#define CRASH "\"verdict\":\"crash\""
/* A case of the suite that these results did not run. */
#define UNSELECTED_CASE "branch/power-predicted"

static const struct selection no_fields;
static struct results results;
static struct baseline baseline;
static struct error error;
static const struct catalogue no_defects;
static const struct baseline_news news = { &results, &no_fields, &no_defects, EDITION_FIRST };

/* One case, t/a: le.data passes, and be.data has two wrong pids. */
static int set_up(void **state)
{
	struct case_result result = { .name = xstrdup("t/a") };
	struct file_result *be = &result.files[ORDER_BE];

	(void)state;
	result.files[ORDER_LE] = (struct file_result){ .selected = true, .verdict = VERDICT_PASS };
	*be = (struct file_result){ .selected = true, .verdict = VERDICT_WRONG, .compared = 9 };
	APPEND(be->misses, be->miss_count) =
		(struct miss){ .field = xstrdup("sample.pid"), .count = 2, .digest = 0xabc };
	results.target = xstrdup("x86_64");
	APPEND(results.cases, results.case_count) = result;
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	results_release(&results);
	baseline_release(&baseline);
	return 0;
}

static struct file_result *be(void)
{
	return &results.cases[0].files[ORDER_BE];
}

static bool load(const char *text)
{
	baseline_release(&baseline);
	return baseline_read_file(&baseline, scratch_file("known.jsonl", text), &error);
}

/* Whether fresh results conform to this baseline. */
static bool conforms(const char *text)
{
	tear_down(NULL);
	set_up(NULL);
	assert_ok(load(text), &error);
	baseline_apply(&baseline, &(struct catalogue){ 0 }, &results);
	return results_conform(&results);
}

static void assert_updates_to(const char *before, const char *after)
{
	struct buffer text = { 0 };

	assert_ok(load(before), &error);
	assert_ok(baseline_update(&baseline, &news, &error), &error);
	baseline_print(&text, &baseline);
	assert_string_equal(buffer_string(&text), after);
	buffer_release(&text);
}

TEST(a_listed_failure_does_not_fail_the_run)
{
	assert_false(conforms(HEADER));
	assert_true(conforms(HEADER ENTRY("t/a", "be", PID)));
	assert_int_equal(be()->change, CHANGE_SAME);
	assert_string_equal(be()->reason, "An old bug");
	assert_true(conforms(HEADER ENTRY("t/a", "be", ANY_PID)));
	assert_true(conforms("\xef\xbb\xbf" HEADER "\r\n" ENTRY(
		"t/a", "be", "\"digest\":\"0XABC\",\n\"count\":\"2\",\"field\":\"sample.pid\"")));
}

TEST(a_changed_failure_does)
{
	static const struct {
		const char *text;
		enum change change;
	} rows[] = {
		{ HEADER ENTRY("t/a", "be", CRASH), CHANGE_UNCOVERED },
		{ HEADER ENTRY("t/a", "be", "\"verdict\":\"wrong\""), CHANGE_NEW },
		{ HEADER ENTRY("t/a", "be", TID), CHANGE_NEW },
		{ HEADER ENTRY("t/a", "be", PID) ENTRY("t/a", "be", TID), CHANGE_FIXED },
		{ HEADER ENTRY("t/a", "be", "\"field\":\"sample.pid\",\"count\":2,\"digest\":7"),
		  CHANGE_ALTERED },
		{ HEADER ENTRY("t/a", "be", "\"field\":\"sample.pid\",\"count\":1,\"digest\":7"),
		  CHANGE_NEW },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_false(conforms(rows[i].text));
		assert_int_equal(be()->change, rows[i].change);
		assert_contains(be()->reason, "An old bug");
	}
}

TEST(so_does_an_entry_that_matches_nothing)
{
	assert_false(conforms(HEADER ENTRY("t/a", "be", PID) ENTRY("t/a", "le", PID)));
	assert_int_equal(results.cases[0].files[ORDER_LE].change, CHANGE_FIXED);
	assert_false(conforms(HEADER ENTRY("t/a", "be", PID) ENTRY("t/gone", "le", CRASH)));
	assert_contains(results.stale.words[0], "t/gone");
	assert_true(conforms(HEADER ENTRY("t/a", "be", PID) ENTRY(UNSELECTED_CASE, "le", CRASH)));
}

/* Whether the results conform after le.data has stopped being shown. */
static bool conforms_if_unshown(const char *text, enum unshown why)
{
	tear_down(NULL);
	set_up(NULL);
	results.cases[0].files[ORDER_LE].verdict = VERDICT_NOT_SHOWN;
	results.cases[0].files[ORDER_LE].unshown = why;
	assert_ok(load(text), &error);
	baseline_apply(&baseline, &(struct catalogue){ 0 }, &results);
	return !results_tally_all(&results).failing;
}

TEST(a_pass_that_is_no_longer_shown_fails_the_run)
{
#define KNOWN HEADER ENTRY("t/a", "be", PID)
	assert_true(conforms_if_unshown(KNOWN, UNSHOWN_UNDECLARED));
	assert_false(conforms_if_unshown(KNOWN "{\"pass\":\"t/*\"}", UNSHOWN_UNDECLARED));
	assert_false(conforms_if_unshown(KNOWN "{\"pass\":\"t/a\"}", UNSHOWN_UNSUPPORTED));
	assert_true(conforms_if_unshown(KNOWN "{\"pass\":\"t/*\",\"order\":\"be\"}",
					UNSHOWN_UNDECLARED));
	assert_true(conforms_if_unshown(
		KNOWN "{\"not-shown\":\"t/a\",\"why\":\"undeclared\"}{\"pass\":\"*\"}",
		UNSHOWN_UNDECLARED));
}

TEST(a_file_that_showed_part_of_its_focus_must_go_on_showing_some)
{
	assert_false(conforms_if_unshown(
		KNOWN "{\"not-shown\":\"t/a\",\"why\":\"undeclared\",\"partly\":true}",
		UNSHOWN_NO_VALUE));
}

TEST(an_old_baseline_is_spared_nothing_but_the_run_says_why)
{
#define REFUSALS REASON ENTRY("t/a", "be", PID) ENTRY("t/a", "le", "\"verdict\":\"refused\"")
	assert_false(conforms_if_unshown(VERSION_1 REFUSALS, UNSHOWN_UNSUPPORTED));
	assert_true(results.baseline_is_older);
	assert_true(conforms(UPDATED(REASON) ENTRY("t/a", "be", PID)));
	assert_false(results.baseline_is_older);
}

/* Whether be.data's failure is let through as new, if its case is of edition 2. */
static bool is_let_through(const char *text)
{
	tear_down(NULL);
	set_up(NULL);
	results.cases[0].edition = 2;
	assert_ok(load(text), &error);
	baseline_apply(&baseline, &(struct catalogue){ 0 }, &results);
	assert_int_equal(be()->is_later, results_conform(&results));
	return be()->is_later;
}

TEST(a_later_case_fails_no_run_until_it_is_taken_in)
{
	assert_true(is_let_through(VERSION_1));
	assert_true(is_let_through(VERSION_2));
	assert_false(is_let_through("{\"baseline\":2,\"edition\":2}"));
	assert_true(
		is_let_through("{\"baseline\":2,\"edition\":2}{\"pass\":\"*\"}{\"new\":\"t/*\"}"));
}

TEST(a_case_that_is_added_after_an_update_is_new_to_it)
{
	const struct baseline_news latest = { &results, &no_fields, &no_defects, EDITION_LATEST };

	assert_ok(load(VERSION_2 "{\"pass\":\"*\"}"), &error);
	assert_ok(baseline_update(&baseline, &latest, &error), &error);
	assert_int_equal(
		baseline_state(baseline.parts, "branch/added", EDITION_LATEST, ORDER_BE).kind,
		STATE_NEW);
}

/* The states come in runs, as real ones do, so that ranges of every width are made. */
TEST(ranges_say_the_same_as_the_states_that_they_were_made_from)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	struct case_state *states = xcalloc(count, sizeof(*states));

	for (uint64_t seed = 0; seed < 8; seed++) {
		struct file_state state[ORDER_COUNT] = { 0 };
		struct dice dice = { seed };
		struct arena arena = { 0 };
		struct baseline_ranges ranges = { 0 };

		for (size_t i = 0; i < count; i++) {
			for_each_order(order) {
				if (one_in(&dice, 2U << seed)) {
					state[order].kind = (enum state_kind)roll_between(
						&dice, 0, STATE_FAILS);
					state[order].unshown =
						state[order].kind == STATE_NOT_SHOWN ?
							(enum unshown)roll_between(&dice, 1, 2) :
							0;
				}
			}
			states[i] = (struct case_state){ cases[i].name, { state[0], state[1] } };
		}
		ranges_add_cases(&ranges, states, count, &arena);
		for (size_t i = 0; i < count; i++) {
			for_each_order(order) {
				struct file_state said =
					ranges_state(&ranges, states[i].name, order, false);

				if (states[i].files[order].kind == STATE_FAILS)
					continue;
				assert_int_equal(said.kind, states[i].files[order].kind);
				assert_int_equal(said.unshown, states[i].files[order].unshown);
			}
		}
		free(ranges.list);
		arena_release(&arena);
	}
	free(states);
}

TEST(a_run_needs_a_pass)
{
	assert_true(conforms(HEADER ENTRY("t/a", "be", PID)));
	results.cases[0].files[ORDER_LE].verdict = VERDICT_NOT_SHOWN;
	assert_false(results_conform(&results));
}

TEST(an_update_keeps_reasons_and_what_was_not_run)
{
	assert_updates_to(
		HEADER ENTRY("t/gone", "le", CRASH) ENTRY("t/a", "le", TID)
			ENTRY("t/a", "be", "\"field\":\"sample.pid\",\"count\":9,\"digest\":9")
				ENTRY(UNSELECTED_CASE, "le", CRASH),
		PARTLY_UPDATED ENTRY(UNSELECTED_CASE, "le", CRASH) ENTRY("t/a", "be", PID));
	results.cases[0].files[ORDER_LE].selected = false;
	assert_updates_to(HEADER ENTRY("t/a", "be", ANY_PID) ENTRY("t/a", "le", TID),
			  UPDATED(REASON) ENTRY("t/a", "le", TID) ENTRY("t/a", "be", ANY_PID));
}

TEST(a_new_entry_takes_the_cause_as_its_reason)
{
	static const char unexplained[] = UPDATED(
		"{\"reason\":\"unexplained\",\"text\":\"Not yet explained\"}\n") "{\"case\":\"t/a\",\"order\":\"be\"," PID
										 ",\"reason\":\"unexplained\"}\n";

	assert_updates_to(HEADER, unexplained);
	results_add_cause(&results, (struct cause){ .id = xstrdup("no-swap"),
						    .sentence = xstrdup("not swapped") });
	be()->misses[0].cause = xstrdup("no-swap");
	assert_updates_to(
		unexplained,
		UPDATED("{\"reason\":\"no-swap\",\"text\":\"not swapped\"}\n") "{\"case\":\"t/a\",\"order\":\"be\"," PID
									       ",\"reason\":\"no-swap\"}\n");
}

TEST(an_unfinished_run_updates_nothing)
{
	results.stopped = (struct stop){ STOPPED_BY_INTERRUPT, xstrdup("it was interrupted") };
	assert_false(baseline_update(&baseline, &news, &error));
	assert_contains(error.message, "interrupted");
}

TEST(a_bad_file_is_refused_with_the_cause)
{
	static const struct {
		const char *text, *message;
	} rows[] = {
		{ "", "starts with {\"baseline\":3}" },
		{ ENTRY("t/a", "be", PID), "line 1: a baseline starts with" },
		{ "{\"baseline\":4}", "up to version 3" },
		{ "{\"baseline\":3}", "no line names a target" },
		{ UPDATED("") PART "0.3.0\"}", "line 3: target" },
		{ "{\"baseline\":2}", "edition" },
		{ "{\"baseline\":2,\"edition\":99}", "edition" },
		{ HEADER "{\"pass\":\"*/a\"}", "only at the end" },
		{ HEADER "{\"not-shown\":\"t/a\",\"why\":\"shy\"}", "line 3: why" },
		{ HEADER "{\"shows\":\"sample\",\"fields\":[\"pdi\"]}", "'sample.pid'" },
		{ HEADER "{\"shows\":\"sample\",\"fields\":[7]}", "array of keys" },
		{ HEADER ENTRY("t/a", "pdp", PID), "line 3: order" },
		{ HEADER ENTRY("t/a", "be", "\"verdict\":\"pass\""), "verdict" },
		{ HEADER ENTRY("t/a", "be", "\"feild\":\"x\""), "did you mean 'field'" },
		{ HEADER ENTRY("t/a", "be", "\"field\":\"x\",\"count\":1"), "digest" },
		{ HEADER ENTRY("t/\\u001b", "be", PID), "case: must be one line of text" },
		{ HEADER ENTRY("t/a", "be", PID) ENTRY("t/a", "be", PID), "listed twice" },
		{ HEADER ENTRY("t/a", "be", PID) ENTRY("t/a", "be", CRASH), "listed twice" },
		{ HEADER "{\"reason\":\"old\",\"text\":\"again\"}", "given twice" },
		{ "{\"baseline\":1}\n" ENTRY("t/a", "be", PID), "text of reason 'old'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_false(load(rows[i].text));
		assert_int_equal(error.status, EX_DATAERR);
		assert_contains(error.message, "known.jsonl");
		assert_contains(error.message, rows[i].message);
	}
}

#define WITH_RESULTS(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_RESULTS(a_listed_failure_does_not_fail_the_run),
		WITH_RESULTS(a_changed_failure_does),
		WITH_RESULTS(so_does_an_entry_that_matches_nothing),
		WITH_RESULTS(a_pass_that_is_no_longer_shown_fails_the_run),
		WITH_RESULTS(a_file_that_showed_part_of_its_focus_must_go_on_showing_some),
		WITH_RESULTS(an_old_baseline_is_spared_nothing_but_the_run_says_why),
		WITH_RESULTS(a_case_that_is_added_after_an_update_is_new_to_it),
		WITH_RESULTS(a_later_case_fails_no_run_until_it_is_taken_in),
		cmocka_unit_test(ranges_say_the_same_as_the_states_that_they_were_made_from),
		WITH_RESULTS(a_run_needs_a_pass),
		WITH_RESULTS(an_update_keeps_reasons_and_what_was_not_run),
		WITH_RESULTS(a_new_entry_takes_the_cause_as_its_reason),
		WITH_RESULTS(an_unfinished_run_updates_nothing),
		WITH_RESULTS(a_bad_file_is_refused_with_the_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
