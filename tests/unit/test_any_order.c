/* A decoder may print records in any order, and finding each must not take a search through all. */
#include "tests/support/unit.h"

#include "harness/judge/recorded.h"
#include "tests/support/recordings.h"

enum {
	COUNT = 1009 /* a prime, so that every stride visits every sample */
};

static size_t comparisons;

static size_t distance_by_ip(void *got, const struct line *line)
{
	comparisons++;
	return value_number_of(got, "ip") != value_number_of(line->value, "ip");
}

/* The decoder misreads the period, and shows no other field. */
static const struct line *answer(struct expected *expected, uint64_t index, uint64_t time)
{
	struct arena arena = { 0 };
	struct value *got = value_new_line(&arena, "sample");
	const struct line *line;

	value_add_number(&arena, got, "ip", 0x1000 + index);
	value_add_number(&arena, got, "time", time);
	value_add_number(&arena, got, "period", 7 * index);
	assert_non_null(expected->next(expected->context, "sample"));
	line = expected->exchange(expected->context, "sample", got, distance_by_ip, got);
	arena_release(&arena);
	return line;
}

static void assert_paired(struct expected *expected, uint64_t stride, uint64_t time)
{
	comparisons = 0;
	for (uint64_t i = 1; i <= COUNT; i++) {
		uint64_t index = (i * stride - 1) % COUNT;

		assert_int_equal(value_number_of(answer(expected, index, time)->value, "ip"),
				 0x1000 + index);
		assert_int_equal(expected->ordinal(expected->context, "sample"), index);
	}
	assert_null(expected->next(expected->context, "sample"));
	assert_in_range(comparisons, 0, 3 * COUNT);
}

static void try_both_sources(uint64_t stride, uint64_t time)
{
	const char *path = scratch_path("ties.data");
	struct buffer listing = { 0 };
	struct expected_lines lines;
	struct expected expected;
	struct error error = { 0 };
	uint64_t size, largest;

	buffer_add_string(&listing, "{'kind':'file','listing':1,'scaffold':1}\n");
	for (int i = 0; i < COUNT; i++)
		buffer_printf(&listing, "{'kind':'sample','time':5,'ip':%d}\n", 0x1000 + i);
	lines = write_recording(path, buffer_string(&listing), ORDER_BE);
	expected = expected_of_lines(&lines);
	assert_paired(&expected, stride, time);
	expected_release_lines(&expected);
	assert_ok(expected_of_recording(&expected, path, &size, &largest, &error), &error);
	assert_paired(&expected, stride, time);
	assert_ok(expected_release_recording(&expected, &error), &error);
	expected_lines_release(&lines);
	buffer_release(&listing);
}

TEST(samples_of_one_time_take_few_comparisons_in_any_order)
{
	try_both_sources(COUNT - 1, 5);
	try_both_sources(2, 5);
	try_both_sources(400, 5);
}

TEST(samples_with_a_misread_time_are_paired_in_the_order_of_the_file)
{
	try_both_sources(1, 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_of_one_time_take_few_comparisons_in_any_order),
		cmocka_unit_test(samples_with_a_misread_time_are_paired_in_the_order_of_the_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
