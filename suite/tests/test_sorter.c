#include "suite/tests/support/unit.h"

#include "harness/decoders/reference/sorter.h"

enum {
	PIECES = 2000,
	TIMES = 97,
};

static unsigned time_of(unsigned piece)
{
	return piece * piece * 31 % TIMES;
}

static void add_piece_text(struct buffer *text, unsigned piece)
{
	buffer_printf(text, "%u%*s\n", piece, (int)(piece % 9), "");
}

static void check_sorting(size_t memory_limit, bool spills)
{
	struct sorter sorter = { .memory_limit = memory_limit };
	struct buffer text = { 0 }, sorted;
	const char *path = scratch_path("sorted");
	struct output output;
	struct error error;

	for (unsigned piece = 0; piece < PIECES; piece++) {
		add_piece_text(&text, piece);
		assert_ok(sorter_add(&sorter, (uint64_t)time_of(piece) << 40, span_of_buffer(&text),
				     &error),
			  &error);
		assert_true(sorter.text.size < memory_limit);
		text.size = 0;
	}
	assert_int_equal(sorter.run_count > 0, spills);
	assert_ok(output_open(&output, path, path, &error) &&
			  sorter_finish(&sorter, &output, &error) && output_close(&output, &error),
		  &error);
	for (unsigned time = 0; time < TIMES; time++)
		for (unsigned piece = 0; piece < PIECES; piece++)
			if (time_of(piece) == time)
				add_piece_text(&text, piece);
	sorted = file_contents(path);
	assert_string_equal(buffer_string(&sorted), buffer_string(&text));
	buffer_release(&sorted);
	buffer_release(&text);
	sorter_release(&sorter);
}

TEST(equal_times_keep_their_order_in_memory)
{
	check_sorting(1 << 20, false);
}

TEST(runs_on_disk_merge_to_the_same_order)
{
	check_sorting(1, true);
	check_sorting(700, true);
	check_sorting(40000, true);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_times_keep_their_order_in_memory),
		cmocka_unit_test(runs_on_disk_merge_to_the_same_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
