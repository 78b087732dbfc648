/* A reproducer writes its files from lines of values, and knows a fault by a few words. */
#include "tests/support/unit.h"

#include <fnmatch.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/listing/names.h"
#include "harness/reduce/candidate.h"

/* The script's tool is diff, which holds what it wrote to what the generator did. */
static void check_files_of(const struct test_case *test_case)
{
	AUTO_REMOVE char *directory = xstrdup(scratch_path("script"));
	AUTO_FREE char *arguments = xasprintf("-rs \"$here\" '%s'/\"$order\"", directory);
	SCOPED(file_lines) files = { 0 };
	SCOPED(printout) printout = { 0 };
	SCOPED(buffer) text = { 0 };
	struct loaded_case loaded;
	struct error error = { 0 };
	struct workbench bench = {
		.loaded = &loaded,
		.directory = directory,
		.script = { .fault = "fails",
			    .tool = "diff",
			    .environment = &(struct words){ 0 },
			    .local = &(struct local_values){ 0 },
			    .files = &files,
			    .commands = &(struct script_commands){ .last = arguments },
			    .test = &(struct script_test){ .must_succeed = true } },
	};

	assert_ok(case_load(test_case, &loaded, &error), &error);
	assert_ok(create_directory(directory, &error), &error);
	for_each_order(order) {
		AUTO_FREE char *twin = xasprintf("%s/%s", directory, order_name(order));

		assert_ok(workbench_write_twin(&bench, order, twin, &error), &error);
	}
	assert_ok(file_lines_make(&files, directory, &error), &error);
	script_print(&text, &bench.script, SCRIPT_REPRODUCER);
	assert_ok(workbench_run(&bench, span_of_buffer(&text), NULL, &printout, &error), &error);
	if (printout.status)
		fail_msg("%s: the script wrote other bytes, and exited %d", test_case->name,
			 printout.status);
	case_release(&loaded);
}

/* SCRIPT_CASES=GLOB takes those cases instead. */
TEST(a_script_writes_the_bytes_of_both_twins)
{
	const char *const *usual =
		NAMES("attr/aux-action-walking-one", "branch/walking-zero",
		      "container/dir-compressed", "container/word-32-mem-topology",
		      "damaged/raw-size", "record/comm-not-ascii", "tracepoint/pipe-record-12");
	const char *glob = getenv("SCRIPT_CASES");
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; glob && i < count; i++)
		if (!fnmatch(glob, cases[i].name, 0))
			check_files_of(&cases[i]);
	for (; !glob && *usual; usual++) {
		assert_non_null(suite_find(*usual));
		check_files_of(suite_find(*usual));
	}
}

static struct printout printout_of(const char *text)
{
	struct printout printout = { 0 };

	words_add_pieces(&printout.lines, text, "\n");
	return printout;
}

TEST(the_expected_words_are_those_that_differ_and_that_follow_the_field)
{
	/* For the sound twin, the failing one, and the sound one with another value. */
	static const char *const rows[][4] = {
		{ "a: 1, ip: 1, b: 1", "a: 1, ip: 2, b: 1", "a: 1, ip: 3, b: 1", "ip: 1" },
		{ "ip: 1", "ip: 12", "ip: 3", "ip: 1" },
		{ "map 0]: r-xp", "map 0]: ---p", "map 0]: --xp", "0]: r-xp" },
		{ "ip: 1\norder: le", "ip: 2\norder: be", "ip: 3\norder: le", "ip: 1" },
		{ "5", "6", "7", "5" },
		{ "order: le", "order: be", "order: le", "none" },
		{ "in .../f", "in .../g", "in .../h", "none" },
		{ "at $HOME 1", "at 2", "at 3", "none" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		SCOPED(printout) sound = printout_of(rows[i][0]), failing = printout_of(rows[i][1]),
				 altered = printout_of(rows[i][2]);
		AUTO_FREE char *words = words_only_in(&sound.lines, &failing, &altered);

		assert_string_equal(words ? words : "none", rows[i][3]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_script_writes_the_bytes_of_both_twins),
		cmocka_unit_test(
			the_expected_words_are_those_that_differ_and_that_follow_the_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
