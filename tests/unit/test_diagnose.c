/* When a mistake is named, and when it is not. Each file holds one sample, in big-endian. */
#include "tests/support/unit.h"

#include "harness/diagnose/circumstances.h"
#include "harness/diagnose/diagnose.h"
#include "harness/diagnose/hypotheses.h"
#include "harness/report/bit_map_text.h"

enum {
	IP,
	PID,
	TID,
	TIME,
	CPU,
	PERIOD,
	FIELD_COUNT,
	PIPE = 1 << IN_PIPE,
};

static const uint8_t sample[] = "\x11\x12\x13\x14\x95\x16\x17\x18"
				"\x21\x22\x23\x24\x31\x32\x33\x34"
				"\x41\x42\x43\x44\x45\x46\x47\x48"
				"\0\0\0\3\0\0\0\0"
				"\x51\x52\x53\x54\x55\x56\x57\x58";

static const struct {
	const char *path;
	uint8_t offset, size;
} fields[FIELD_COUNT] = {
	{ "sample.ip", 0, 8 },	  { "sample.pid", 8, 4 },  { "sample.tid", 12, 4 },
	{ "sample.time", 16, 8 }, { "sample.cpu", 24, 4 }, { "sample.period", 32, 8 },
};

#define ZERO UINT64_MAX

/* An answer that is left out is right. */
struct file {
	unsigned circumstances;
	uint64_t answers[FIELD_COUNT];
};

static void add_file(struct results *results, struct file file)
{
	struct case_result result = { .circumstances = file.circumstances };
	struct file_result *judged = &result.files[ORDER_BE];
	struct observations observations = { 0 };

	for (size_t i = 0; i < FIELD_COUNT; i++) {
		struct observation seen = {
			.field = key_find(fields[i].path),
			.right = !file.answers[i],
			.line = { sample, sizeof(sample) - 1 },
			.line_serial = 1,
			.place = { fields[i].offset, fields[i].size, 0,
				   (uint8_t)(8 * fields[i].size), false, false },
			.got = file.answers[i] == ZERO ? 0 : file.answers[i],
			.answered = true,
		};

		seen.expected = word_of(&seen, ORDER_BE);
		if (seen.right)
			seen.got = seen.expected;
		else
			APPEND(judged->misses, judged->miss_count) = (struct miss){
				.field = xstrdup(fields[i].path),
				.expected.text = xstrdup("1"),
				.got.text = xstrdup("2"),
				.count = 1,
			};
		observations_add(&observations, &seen);
	}
	judged->verdict = judged->miss_count ? VERDICT_WRONG : VERDICT_PASS;
	diagnosis_gather(results, &result, ORDER_BE, &observations);
	APPEND(results->cases, results->case_count) = result;
	observations_release(&observations);
}

/* `expected` has the cause of each wrong field, file by file. */
static void check(const struct file *files, size_t count, const char *expected)
{
	struct results results = { .native = ORDER_LE };
	struct buffer causes = { 0 };

	for (size_t i = 0; i < count; i++)
		add_file(&results, files[i]);
	diagnose(&results);
	diagnose(&results);
	for (size_t i = 0; i < count; i++) {
		const struct file_result *judged = &results.cases[i].files[ORDER_BE];

		for (size_t j = 0; j < judged->miss_count; j++)
			buffer_printf(&causes, "%s%s", causes.size ? " " : "",
				      judged->misses[j].cause);
	}
	assert_string_equal(buffer_string(&causes), expected);
	buffer_release(&causes);
	results_release(&results);
}

#define assert_causes(expected, ...)                                                        \
	check((struct file[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct file[]){ __VA_ARGS__ })), \
	      expected)

TEST(one_zero_is_too_little)
{
	assert_causes("too-little-evidence", { 0, { [PERIOD] = ZERO } });
	assert_causes("always-zero always-zero", { 0, { [PERIOD] = ZERO } },
		      { 0, { [PERIOD] = ZERO } });
}

TEST(a_zero_takes_the_cause_of_its_neighbours)
{
	assert_causes("too-little-evidence", { 0, { [CPU] = ZERO } });
	assert_causes("halves-exchanged halves-exchanged halves-exchanged",
		      { 0, { [PID] = 0x31323334, [TID] = 0x21222324, [CPU] = ZERO } });
}

TEST(a_copy_is_no_exchange)
{
	assert_causes("none-fits", { 0, { [TID] = 0x21222324 } });
}

TEST(a_right_value_refutes)
{
	assert_causes("truncated-to-32", { 0, { [IP] = 0x95161718 } });
	assert_causes("none-fits", { 0, { [IP] = 0x95161718 } }, { 0, { 0 } });
}

TEST(a_right_value_under_other_conditions_does_not)
{
	assert_causes("truncated-to-32", { PIPE, { [IP] = 0x95161718 } }, { 0, { 0 } });
}

TEST(one_field_can_fail_for_two_reasons)
{
	assert_causes("no-swap halves-exchanged halves-exchanged", { 0, { [PID] = 0x24232221 } },
		      { PIPE, { [PID] = 0x31323334, [TID] = 0x21222324 } });
}

TEST(an_unknown_mistake_is_not_named_from_its_lucky_files)
{
	assert_causes("none-fits none-fits", { 0, { [IP] = 0x95161718 } }, { 0, { [IP] = 0x99 } });
	assert_causes("none-fits none-fits", { PIPE, { [IP] = 0x95161718 } },
		      { 0, { [IP] = 0x99 } });
}

TEST(eight_reversed_bytes_speak_for_themselves)
{
	assert_causes("no-swap", { 0, { [IP] = 0x1817169514131211 } }, { 0, { 0 } });
}

TEST(a_shift_reaches_the_end_of_the_record)
{
	assert_causes("field-not-skipped", { 0, { [PERIOD] = 0x4142434445464748 } });
	assert_causes("none-fits", { 0, { [TIME] = 0x1112131495161718 } });
}

TEST(an_exchange_is_no_shift)
{
	assert_causes("none-fits none-fits",
		      { 0, { [TIME] = 0x5152535455565758, [PERIOD] = 0x4142434445464748 } });
}

TEST(a_cause_says_where_it_is_confined)
{
	struct results results = { .native = ORDER_LE };

	add_file(&results, (struct file){ PIPE, { [PID] = 0x31323334, [TID] = 0x21222324 } });
	diagnose(&results);
	assert_null(strstr(results.causes[0].sentence, "only"));
	add_file(&results, (struct file){ 0, { 0 } });
	diagnose(&results);
	assert_contains(results.causes[0].sentence, "; only in pipe mode");
	results_release(&results);
}

TEST(a_bit_map_is_drawn_in_runs)
{
	static const int used[] = { 0, 2, 1, 0, NO_BIT, NO_BIT, 9, 10, NO_BIT };
	struct wire wires[ARRAY_SIZE(used)] = { { (char *)"word.right", 0, 0, 0 } };
	struct bit_map map = { (char *)"word", 16, ORDER_BE, wires, ARRAY_SIZE(wires) };
	struct buffer text = { 0 };

	for (unsigned i = 1; i < ARRAY_SIZE(used); i++)
		wires[i] = (struct wire){ (char *)"word.wrong", i - 1, (int)i, used[i] };
	bit_map_add_text(&text, &map, false);
	assert_string_equal(buffer_string(&text),
			    "BIT MAP word  be.data  (each field's lowest bit first)\n"
			    "  field  is in     came from\n"
			    "  wrong  1-8       2-0 none*2 9-10 none\n\n");
	buffer_release(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_zero_is_too_little),
		cmocka_unit_test(a_zero_takes_the_cause_of_its_neighbours),
		cmocka_unit_test(a_copy_is_no_exchange),
		cmocka_unit_test(a_right_value_refutes),
		cmocka_unit_test(a_right_value_under_other_conditions_does_not),
		cmocka_unit_test(one_field_can_fail_for_two_reasons),
		cmocka_unit_test(an_unknown_mistake_is_not_named_from_its_lucky_files),
		cmocka_unit_test(eight_reversed_bytes_speak_for_themselves),
		cmocka_unit_test(a_shift_reaches_the_end_of_the_record),
		cmocka_unit_test(an_exchange_is_no_shift),
		cmocka_unit_test(a_cause_says_where_it_is_confined),
		cmocka_unit_test(a_bit_map_is_drawn_in_runs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
