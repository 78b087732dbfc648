/* Each hypothesis against literal bytes, with answers worked out from the layouts. */
#include "tests/support/unit.h"

#include "harness/diagnose/hypotheses.h"

/* mispred, in_tx, cycles 0x1234, type 15, spec 1, new_type 2 and priv 1, as gcc lays them out. */
#define FLAGS_LE "\x45\x23\xf1\x49\0\0\0\0"
#define FLAGS_BE "\xa1\x23\x4f\x48\x80\0\0\0"
#define COUNTING "\x81\x92\xa3\xb4\xc5\xd6\xe7\xf8"

/* A counter is always the second of four. */
enum {
	SLOT = 1,
	SLOTS = 4
};

struct sighting {
	const char *field;
	enum byte_order order;
	const char *bytes; /* eight */
	struct place place;
};

#define CYCLES "sample.branches.cycles"
#define NEW_TYPE "sample.branches.new_type"

/* A number at the start of its line. */
#define SIGHTING(name, field, order, bytes, length, from, bits)                             \
	static const struct sighting name = {                                               \
		field, order, bytes, { .size = (length), .shift = (from), .width = (bits) } \
	}

SIGHTING(cycles_be, CYCLES, ORDER_BE, FLAGS_BE, 8, 44, 16);
SIGHTING(cycles_le, CYCLES, ORDER_LE, FLAGS_LE, 8, 4, 16);
SIGHTING(full_word, CYCLES, ORDER_BE, COUNTING, 8, 44, 16);
SIGHTING(high_cycles, CYCLES, ORDER_LE, "\x10\0\x08\0\0\0\0\0", 8, 4, 16);
SIGHTING(new_type_be, NEW_TYPE, ORDER_BE, FLAGS_BE, 8, 34, 4);
SIGHTING(new_type_le, NEW_TYPE, ORDER_LE, FLAGS_LE, 8, 26, 4);
SIGHTING(precise_ip, "attr.precise_ip", ORDER_BE, "\0\0\x80\0\0\0\0\0", 8, 47, 2);
SIGHTING(pid, "sample.pid", ORDER_BE, COUNTING, 4, 0, 32);
SIGHTING(ip, "sample.ip", ORDER_BE, COUNTING, 8, 0, 64);
SIGHTING(kernel_ip, "sample.ip", ORDER_BE, "\xc0\0\0\0\0\x45\xc0\x28", 8, 0, 64);
SIGHTING(weight, "sample.weight_struct.var2_w", ORDER_BE, COUNTING, 8, 32, 16);
SIGHTING(slot, "sample.branches.counters", ORDER_BE, COUNTING, 8, 8, 8);
SIGHTING(raw, "sample.raw", ORDER_BE, "\0\0\0\004abcd", 0, 0, 0);

static const struct example {
	const struct sighting *sighting;
	uint64_t got;
	uint64_t mistakes; /* all that fit */
} examples[] = {
	{ &cycles_be, 0xf23a, MISTAKE(NO_SWAP) },
	{ &cycles_le, 0x523f, MISTAKE(NO_SWAP) },
	{ &full_word, 0x6e7f, MISTAKE(FIELDS_NOT_MOVED) },
	{ &cycles_be, 0x2c48, MISTAKE(BITS_REVERSED) },
	{ &cycles_be, 0x34, MISTAKE(TRUNCATED_TO_8) },
	{ &cycles_be, 0x3412, 0 },
	{ &high_cycles, 0xffff8001, MISTAKE(SIGN_EXTENDED) },
	{ &high_cycles, 0xffffffffffff8001, MISTAKE(SIGN_EXTENDED) },
	{ &new_type_be, 4, MISTAKE(BITS_REVERSED) },
	{ &new_type_le, 4, MISTAKE(BITS_REVERSED) },
	{ &precise_ip, 2, MISTAKE(BITS_REVERSED) },
	{ &pid, 0xb4a39281, MISTAKE(NO_SWAP) },
	{ &pid, 0xc5d6e7f8, MISTAKE(HALVES_EXCHANGED) | MISTAKE(MEMBERS_EXCHANGED) },
	{ &pid, 0xf8e7d6c5, MISTAKE(SWAPPED_TWICE) },
	{ &pid, 0x8192, MISTAKE(READ_TOO_NARROW) },
	{ &pid, 0x8192a3b4c5d6e7f8, MISTAKE(READ_TOO_WIDE) },
	{ &pid, 0xa3b4, MISTAKE(TRUNCATED_TO_16) },
	{ &pid, 0x8192a3b5, 0 },
	{ &ip, 0xc5d6e7f88192a3b4, MISTAKE(HALVES_EXCHANGED) | MISTAKE(MEMBERS_EXCHANGED) },
	{ &ip, 0xc5d6e7f8, MISTAKE(TRUNCATED_TO_32) },
	{ &ip, 0xffffffffc5d6e7f8, MISTAKE(SIGN_EXTENDED_FROM_32) },
	{ &ip, 0x7fffffffffffffff, MISTAKE(CLAMPED) },
	{ &ip, 0x8192a3b4c5d6e800, MISTAKE(THROUGH_DOUBLE) },
	{ &ip, 0x8192a3b4c5d6e000, 0 },
	{ &weight, 0xc5d6, MISTAKE(PARTS_FROM_WRONG_END) },
	{ &slot, 2, MISTAKE(GEOMETRY_4X2) },
	{ &slot, 0xf, MISTAKE(GEOMETRY_16X4) },
	{ &slot, 0x92, MISTAKE(SLOTS_FROM_WRONG_END) | MISTAKE(NO_SWAP) },
	{ &slot, 0xd6, MISTAKE(SLOTS_REVERSED) },
};

static struct observation observed(const struct sighting *sighting, uint64_t got)
{
	struct observation seen = {
		.field = key_find(sighting->field),
		.line = { (const uint8_t *)sighting->bytes, 8 },
		.place = sighting->place,
		.element = SLOT,
		.got = got,
		.answered = true,
	};

	seen.expected =
		word_of(&seen, sighting->order) >> seen.place.shift & low_bits(seen.place.width);
	seen.right = seen.expected == got;
	return seen;
}

static uint64_t fitting(const struct sighting *sighting, struct observation seen, bool native)
{
	struct compared_value reading = { &seen, sighting->order, native, .slots = SLOTS };

	return mistakes_fitting(&reading, ALL_MISTAKES);
}

static bool fits(const struct sighting *sighting, uint64_t got, enum mistake mistake)
{
	return fitting(sighting, observed(sighting, got), false) & MISTAKE(mistake);
}

TEST(each_answer_fits_just_its_mistakes)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		const struct example *each = &examples[i];
		uint64_t found =
			fitting(each->sighting, observed(each->sighting, each->got), false);

		if (found != each->mistakes)
			fail_msg("example %zu fits %#jx, not %#jx", i, (uintmax_t)found,
				 (uintmax_t)each->mistakes);
	}
}

/* Bits 0-39 of the big-endian word, 0x4880000000, land at 24-63; and the other way round. */
TEST(an_old_layout_spoils_only_later_fields)
{
	assert_true(fits(&cycles_be, 0x1234, LAYOUT_BEFORE_6_1));
	assert_true(fits(&new_type_be, 0, LAYOUT_BEFORE_6_1));
	assert_false(fits(&new_type_be, 2, LAYOUT_BEFORE_6_1));
	assert_true(fits(&new_type_le, 0, LAYOUT_BEFORE_6_1));
	assert_true(fits(&cycles_be, 0x1234, LAYOUT_BEFORE_4_14));
	assert_false(fits(&cycles_be, 0x1234, LAYOUT_BEFORE_4_3));
}

TEST(a_swap_of_a_native_file_is_needless)
{
	assert_int_equal(fitting(&pid, observed(&pid, 0xb4a39281), true), MISTAKE(NEEDLESS_SWAP));
}

TEST(a_double_may_be_printed_with_the_fewest_digits)
{
	assert_true(fits(&kernel_ip, UINT64_C(13835058055286734848), THROUGH_DOUBLE));
	assert_true(fits(&kernel_ip, UINT64_C(13835058055286735000), THROUGH_DOUBLE));
	assert_false(fits(&kernel_ip, UINT64_C(13835058055286734888), THROUGH_DOUBLE));
}

TEST(hidden_bits_tell_against_nothing)
{
	struct observation seen = observed(&pid, 0x81);

	assert_false(fitting(&pid, seen, false) & MISTAKE(NO_SWAP));
	seen.hidden = ~UINT64_C(0xff);
	assert_true(fitting(&pid, seen, false) & MISTAKE(NO_SWAP));
}

/* Its length, 4, comes first in the word, so the payload trades places with that. */
TEST(a_payload_is_swapped_with_the_words_of_its_record)
{
	struct observation seen = observed(&raw, 0);

	seen.place.offset = 4;
	seen.right = false;
	seen.expected_bytes = span_of_string("abcd");
	seen.got_bytes = (struct span){ (const uint8_t *)"\4\0\0\0", 4 };
	assert_int_equal(fitting(&raw, seen, false), MISTAKE(BYTES_AS_WORDS));
	seen.got_bytes = span_of_string("dcba");
	assert_int_equal(fitting(&raw, seen, false), 0);
}

TEST(ids_are_distinct)
{
	for (size_t i = 0; i < MISTAKE_COUNT; i++)
		for (size_t j = 0; j < i; j++)
			assert_string_not_equal(hypotheses[i].id, hypotheses[j].id);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_answer_fits_just_its_mistakes),
		cmocka_unit_test(an_old_layout_spoils_only_later_fields),
		cmocka_unit_test(a_swap_of_a_native_file_is_needless),
		cmocka_unit_test(a_double_may_be_printed_with_the_fewest_digits),
		cmocka_unit_test(hidden_bits_tell_against_nothing),
		cmocka_unit_test(a_payload_is_swapped_with_the_words_of_its_record),
		cmocka_unit_test(ids_are_distinct),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
