/* The first release that can write a line or a case, and how much a case matters. */
#include "tests/support/unit.h"

#include <glob.h>

#include "generators/format/keys.h"
#include "generators/format/layouts.h"
#include "generators/listing/parse.h"
#include "suite/case.h"
#include "suite/history/since.h"

static void assert_release(unsigned release, const char *expected, const char *subject)
{
	struct buffer text = { 0 };

	release_print(&text, release);
	if (strcmp(buffer_string(&text), expected) != 0)
		fail_msg("%s: expected %s, got %s", subject, expected, buffer_string(&text));
	buffer_release(&text);
}

static bool interpret(const char *text, struct loaded_case *loaded, struct error *error)
{
	*loaded = (struct loaded_case){ 0 };
	assert_ok(parse_lines_of_text(span_of_string(text), "listing", listing_keep,
				      &loaded->listing, error),
		  error);
	return case_interpret(loaded, error);
}

TEST(a_release_is_read_as_people_write_it)
{
	static const char *const good[][2] = {
		{ "6.8", "6.8" },	{ "v6.8", "6.8" },   { "6.1.195", "6.1" },
		{ "7.2-rc1", "7.2" },	{ "2.6.31", "2.6" }, { "6.12.0+deb13", "6.12" },
		{ "future", "future" },
	};
	static const char *const bad[] = {
		"", "6", "6.", ".8", "6.x", "6.8x", "-6.8", "6. 8", "6.1000", "0.0", "4294967302.1",
	};
	unsigned release;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_true(release_parse(good[i][0], &release));
		assert_release(release, good[i][1], good[i][0]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (release_parse(bad[i], &release))
			fail_msg("'%s' was taken for a release", bad[i]);
	assert_true(RELEASE(6, 8) < RELEASE(6, 12));
}

/* The scaffold's attr has 112 bytes, so most cases start from 4.1. */
TEST(a_case_is_as_late_as_its_latest_content)
{
	static const char *const cases[][2] = {
		{ "feature/hostname", "4.1" },
		{ "attr/size-120", "5.5" },
		{ "attr/size-136", "6.3" },
		{ "branch/layout-4.3", "4.3" },
		{ "branch/layout-6.1", "6.1" },
		{ "branch/hw-idx", "5.7" },
		{ "branch/not-taken", "6.15" },
		{ "record/read-lost", "6.0" },
		{ "record/mmap2-build-id", "5.12" },
		{ "record/callchain-deferred", "6.19" },
		{ "record/event-update-cpus", "6.1" },
		{ "feature/cpu-topology", "5.3" },
		{ "feature/hybrid-topology", "5.14" },
		{ "feature/pmu-caps", "5.14" },
		{ "container/pipe-end-mark-32", "5.14" },
		{ "container/dir-one-file", "5.5" },
		{ "container/dir", "5.18" },
		{ "sample/data-src", "7.0" },
		{ "container/pipe", "4.14" },
		{ "container/pipe-no-features", "4.1" },
		{ "container/compressed2", "6.16" },
		{ "container/unknown-kernel-record", "future" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct error error = { 0 };
		struct loaded_case loaded;
		unsigned since;

		assert_non_null(suite_find(cases[i][0]));
		assert_ok(case_load(suite_find(cases[i][0]), &loaded, &error), &error);
		assert_ok(case_since(&loaded, &since, &error), &error);
		assert_release(since, cases[i][1], cases[i][0]);
		case_release(&loaded);
	}
}

static void note_version(void *version, const struct value *line)
{
	if (key_of_line(line) == key_find("feature.version"))
		release_parse(value_string_of(line, "value"), version);
}

/* Returns how many state the version of the perf that wrote them. */
static size_t check_dates(const char *pattern)
{
	size_t dated = 0;
	glob_t paths;

	assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const struct loaded_case loaded = { .recording = paths.gl_pathv[i] };
		unsigned version = 0, since;
		struct error error = { 0 };

		if (!case_visit_lines(&loaded, note_version, &version, &error) || !version)
			continue;
		assert_ok(case_since(&loaded, &since, &error), &error);
		/* A vendor's kernel wrote it, with speculation flags before any release. */
		if (strstr(loaded.recording, "perf.data.branch_stack_spec"))
			assert_release(since, "6.1", loaded.recording);
		else if (since > version)
			fail_msg("%s is of %u, but is dated %u", loaded.recording, version, since);
		dated++;
	}
	globfree(&paths);
	return dated;
}

/* Our test PMU is left out: it makes up values that no release defines. */
TEST(no_real_case_is_dated_later_than_its_writer)
{
	assert_int_not_equal(check_dates("suite/cases/real/power10-*/perf.data"), 0);
	assert_int_not_equal(check_dates("suite/cases/real/[sx]*/perf.data"), 0);
}

TEST(no_shared_recording_is_dated_later_than_its_writer)
{
	shared_path("real");
	shared_path("real-be");
	assert_int_not_equal(check_dates("../shared/real/*data*"), 0);
	assert_int_not_equal(check_dates("../shared/real-be/*/*.data"), 0);
}

static unsigned release_of_unknown(bool feature, uint64_t number)
{
	struct arena arena = { 0 };
	struct value *line = value_new_line(&arena, feature ? "feature" : "unknown");
	struct dating dating = { 0 };

	value_add_string(&arena, line, "name", "unknown");
	value_add_number(&arena, line, "number", number);
	dating_take_line(&dating, line);
	arena_release(&arena);
	return dating.release;
}

/* simpleperf's features, and hiperf's. */
static bool is_of_another_writer(uint32_t feature)
{
	return (feature >= 128 && feature < 136) || (feature >= 192 && feature < 200);
}

/* Otherwise a decoder would be excused for refusing it, for ever. */
TEST(nothing_that_has_a_layout_is_of_the_future)
{
	for (uint32_t number = 1; number < FEATURE_BITS; number++) {
		if (kernel_record_layout(number) || user_record_layout(number))
			assert_int_not_equal(release_of_unknown(false, number), RELEASE_FUTURE);
		/* Two released cases have other bytes at this number, which 7.4 rightly refuses. */
		if (number == FEATURE_MEMORY_RANGES)
			continue;
		assert_int_equal(release_of_unknown(true, number) == RELEASE_FUTURE,
				 !feature_layout(number) && !is_of_another_writer(number));
	}
}

TEST(a_case_is_real_unless_it_says_otherwise)
{
	struct error error = { 0 };
	struct loaded_case loaded;

	assert_true(interpret("{\"kind\":\"case\",\"why\":\"x\"}", &loaded, &error));
	assert_int_equal(loaded.level, LEVEL_REAL);
	case_release(&loaded);
	assert_true(interpret("{\"kind\":\"case\",\"why\":\"x\",\"level\":\"theoretical\"}",
			      &loaded, &error));
	assert_int_equal(loaded.level, LEVEL_THEORETICAL);
	case_release(&loaded);
	assert_false(interpret("{\"kind\":\"case\",\"why\":\"x\",\"level\":1}", &loaded, &error));
	assert_contains(error.message, "level: must be");
	case_release(&loaded);
}

/* simpleperf and hiperf put their own features and records at numbers that no release defines. */
TEST(a_committed_case_of_the_future_is_theoretical)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (const struct test_case *each = cases; each < cases + count; each++) {
		struct error error = { 0 };
		struct loaded_case loaded;
		unsigned since;

		if (!each->committed || !strcmp(each->name, "container/unknown-feature-high") ||
		    strstr(each->name, "simpleperf"))
			continue;
		assert_ok(case_load(each, &loaded, &error), &error);
		assert_ok(case_since(&loaded, &since, &error), &error);
		if (since == RELEASE_FUTURE && loaded.level == LEVEL_REAL)
			fail_msg("%s is real, but no release can write it", each->name);
		case_release(&loaded);
	}
}

TEST(what_the_kernel_or_perf_rejects_on_purpose_may_be_refused)
{
	static const char *const names[] = {
		"attr/size-88",
		"attr/size-future",
		"attr/size-future-in-use",
		"attr/reserved-walking-one",
		"attr/reserved-2",
		"attr/aux-action-reserved-walking-one",
		"sample/cpu-undefined",
		"sample/read-without-id",
		"sample/read-group-without-id",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct error error = { 0 };
		struct loaded_case loaded;

		assert_ok(case_load(suite_find(names[i]), &loaded, &error), &error);
		if (loaded.expect != EXPECT_EITHER)
			fail_msg("a decoder fails by refusing %s", names[i]);
		case_release(&loaded);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_release_is_read_as_people_write_it),
		cmocka_unit_test(a_case_is_as_late_as_its_latest_content),
		cmocka_unit_test(no_real_case_is_dated_later_than_its_writer),
		cmocka_unit_test(no_shared_recording_is_dated_later_than_its_writer),
		cmocka_unit_test(nothing_that_has_a_layout_is_of_the_future),
		cmocka_unit_test(a_case_is_real_unless_it_says_otherwise),
		cmocka_unit_test(a_committed_case_of_the_future_is_theoretical),
		cmocka_unit_test(what_the_kernel_or_perf_rejects_on_purpose_may_be_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
