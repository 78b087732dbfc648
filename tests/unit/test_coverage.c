/*
 * Everything that <linux/perf_event.h> names has a row in the layouts and is in some case's
 * focus. PERF_EVENT_H names the header.
 */
#include "tests/support/unit.h"

#include <stdio.h>

#include "suite/case.h"
#include "tests/support/kernel_names.h"

static struct selection focus_of_all_cases(void)
{
	struct selection all = { 0 };
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		struct loaded_case loaded;
		struct error error = { 0 };

		/* They are slow to build, and about nothing new. */
		if (strstr(cases[i].name, "/sweep-"))
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		for (size_t index = 0; !case_has_damage(&loaded) && index < key_count(); index++)
			if (key_is_field(key_at(index)) &&
			    selection_of(&loaded.focus, key_at(index)))
				selection_mark(&all, key_at(index), SELECTED);
		case_release(&loaded);
	}
	return all;
}

static struct selection focused;
static struct name_check whole = { .focused = &focused };

/* It takes the text. */
static const char *gaps_in(enum abi_header header, struct buffer text)
{
	whole.gaps.size = whole.count = 0;
	check_header(&whole, header, span_of_buffer(&text));
	buffer_release(&text);
	return buffer_string(&whole.gaps);
}

static const char *header_path(void)
{
	const char *path = getenv("PERF_EVENT_H");

	return path ? path : "/usr/include/linux/perf_event.h";
}

TEST(all_that_the_kernel_header_names_is_covered)
{
	if (*gaps_in(HEADER_OF_KERNEL, file_contents(header_path())))
		fail_msg("%s:\n%s", header_path(), buffer_string(&whole.gaps));
	printf("# %zu names of %s\n", whole.count, header_path());
}

TEST(what_a_later_kernel_adds_is_noticed)
{
	static const char *const additions[][3] = {
		{ "enum perf_event_type {", "PERF_RECORD_NOVEL = 60,", "record type novel = 60\n" },
		{ "enum perf_event_type {", "PERF_RECORD_COMM = 4,", "record type comm = 4\n" },
		{ "enum perf_event_sample_format {", "PERF_SAMPLE_NOVEL = 1U << 30,",
		  "sample_type bit novel = 1073741824\n" },
		{ "enum perf_event_read_format {", "PERF_FORMAT_NOVEL = 1U << 9,",
		  "read_format bit novel = 512\n" },
		{ "enum perf_branch_sample_type_shift {", "PERF_SAMPLE_BRANCH_NOVEL_SHIFT = 20,",
		  "branch_sample_type bit novel_shift = 20\n" },
		{ "enum perf_sample_regs_abi {", "PERF_SAMPLE_REGS_ABI_NOVEL = (1 << 3),",
		  "register ABI novel = 8\n" },
		{ "enum perf_sample_regs_abi {", "PERF_SAMPLE_REGS_ABI_SIMD = (1 << 2),", "" },
		{ "struct perf_event_attr {", "__u64 novel : 1, pinned : 1;",
		  "attr member novel:1\n" },
		{ "struct perf_event_attr {", "union { __u64 novel; __u64 other; };",
		  "attr member novel\n" },
		{ "struct perf_event_attr {",
		  "union { __u32 aux_action; struct { __u32 novel : 1; }; };",
		  "attr member novel:1\n" },
		{ "struct perf_branch_entry {", "__u64 cycles : 20;", "branch member cycles:20\n" },
		{ "#define PERF_RECORD_MISC_KERNEL", " 1\n#define PERF_RECORD_MISC_NOVEL",
		  "misc bit novel\n" },
		{ "union perf_mem_data_src {", "__u64 mem_novel : 1;", "data_src member novel\n" },
	};
	struct buffer original = file_contents(header_path());
	const char *text = buffer_string(&original);

	for (size_t i = 0; i < ARRAY_SIZE(additions); i++) {
		const char *start = strstr(text, additions[i][0]);
		struct buffer header = { 0 };

		assert_non_null(start);
		start += strlen(additions[i][0]);
		buffer_printf(&header, "%.*s%s%s", (int)(start - text), text, additions[i][1],
			      start);
		assert_string_equal(gaps_in(HEADER_OF_KERNEL, header), additions[i][2]);
	}
	buffer_release(&original);
}

static const char *gaps_in_text(enum abi_header header, const char *text)
{
	struct buffer copy = { 0 };

	buffer_add_string(&copy, text);
	return gaps_in(header, copy);
}

TEST(what_a_later_perf_adds_is_noticed)
{
	assert_string_equal(
		gaps_in_text(
			HEADER_OF_FEATURES,
			"enum { HEADER_FIRST_FEATURE = 1, HEADER_CLN_SIZE = 34, HEADER_MEMORY_RANGES, HEADER_NOVEL, HEADER_LAST_FEATURE, HEADER_FEAT_BITS = 256 };"),
		"feature novel = 36\n");
	assert_string_equal(
		gaps_in_text(
			HEADER_OF_RECORDS,
			"enum { PERF_RECORD_USER_TYPE_START = 64, PERF_RECORD_HEADER_ATTR = 64, PERF_RECORD_STAT = 76, PERF_RECORD_NOVEL = 87, PERF_RECORD_HEADER_MAX };"),
		"record type novel = 87\n");
	assert_contains(gaps_in_text(HEADER_OF_FEATURES, "enum { MOVED };"), "no feature follows");
}

TEST(every_kind_and_feature_is_in_focus)
{
	whole.gaps.size = 0;
	for_each_key(kind, key_root())
		check_key(&whole, "", kind->name);
	for_each_key(feature, key_find("feature"))
		check_key(&whole, "feature.", feature->name);
	assert_string_equal(buffer_string(&whole.gaps), "");
}

static int gather_focus(void **state)
{
	(void)state;
	focused = focus_of_all_cases();
	return 0;
}

static int release_coverage(void **state)
{
	(void)state;
	selection_release(&focused);
	buffer_release(&whole.gaps);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(all_that_the_kernel_header_names_is_covered),
		cmocka_unit_test(what_a_later_kernel_adds_is_noticed),
		cmocka_unit_test(what_a_later_perf_adds_is_noticed),
		cmocka_unit_test(every_kind_and_feature_is_in_focus),
	};

	return cmocka_run_group_tests(tests, gather_focus, release_coverage);
}
