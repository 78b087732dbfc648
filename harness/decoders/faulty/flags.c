/* Faults in a branch's flag word, which this machine's compiler unpacks. */
#include <byteswap.h>

#include "harness/decoders/faulty/faults.h"

union flags {
	uint64_t word;
	struct {
		uint64_t mispred : 1, predicted : 1, in_tx : 1, abort : 1, cycles : 16, type : 4,
			spec : 2, new_type : 4, priv : 3, not_taken : 1, reserved : 30;
	};
};

static const unsigned widths[] = { 1, 1, 1, 1, 16, 4, 2, 4, 3, 1 };

/* Takes the word as it is in a foreign file, and should give it as this machine has it. */
typedef uint64_t conversion(uint64_t stored, size_t known);

static void convert_flags(const struct record *record, conversion *convert, size_t known)
{
	for_each_value(branch, branches_of(record)) {
		size_t offset = value_member(branch, "mispred")->place.offset;
		union flags flags = { load_native(record, offset, sizeof(flags)) };

		if (record->foreign)
			flags.word = convert(flags.word, known);
		set_member(branch, "mispred", flags.mispred);
		set_member(branch, "predicted", flags.predicted);
		set_member(branch, "in_tx", flags.in_tx);
		set_member(branch, "abort", flags.abort);
		set_member(branch, "cycles", flags.cycles);
		set_member(branch, "type", flags.type);
		set_member(branch, "spec", flags.spec);
		set_member(branch, "new_type", flags.new_type);
		set_member(branch, "priv", flags.priv);
		set_member(branch, "not_taken", flags.not_taken);
		set_member(branch, "reserved", flags.reserved);
	}
}

/* Takes fields off the writer's end of the word, and pushes them on at ours. */
static uint64_t move_fields(uint64_t word, size_t known)
{
	uint64_t moved = 0;
	unsigned left = 64;

	for (size_t i = 0; i <= known; i++) {
		unsigned width = i < known ? widths[i] : left;

		if (HOST_IS_BIG) {
			moved = moved << width | (word & low_bits(width));
			word >>= width;
		} else {
			moved = moved >> width | (word & ~low_bits(64 - width));
			word <<= width;
		}
		left -= width;
	}
	return moved;
}

static uint64_t swapped(uint64_t stored, size_t known)
{
	return known ? move_fields(bswap_64(stored), known) : bswap_64(stored);
}

static uint64_t moved_twice(uint64_t stored, size_t known)
{
	return move_fields(swapped(stored, known), known);
}

static uint64_t each_byte_reversed(uint64_t stored, size_t known)
{
	(void)known;
	stored = (stored & 0xf0f0f0f0f0f0f0f0) >> 4 | (stored & 0x0f0f0f0f0f0f0f0f) << 4;
	stored = (stored & 0xcccccccccccccccc) >> 2 | (stored & 0x3333333333333333) << 2;
	return (stored & 0xaaaaaaaaaaaaaaaa) >> 1 | (stored & 0x5555555555555555) << 1;
}

static uint64_t word_reversed(uint64_t stored, size_t known)
{
	uint64_t word = swapped(stored, known), reversed = 0;

	for (uint64_t from = 1, to = UINT64_C(1) << 63; from; from <<= 1, to >>= 1)
		reversed |= word & from ? to : 0;
	return reversed;
}

static uint64_t swapped_and_reversed(uint64_t stored, size_t known)
{
	return each_byte_reversed(bswap_64(stored), known);
}

/* Moves as many fields as the parameter says, and the rest as one. With 0 it only swaps. */
void know_some_flags(const struct record *record)
{
	convert_flags(record, swapped, record->parameter);
}

void move_twice(const struct record *record)
{
	convert_flags(record, moved_twice, ARRAY_SIZE(widths));
}

void reverse_each_byte(const struct record *record)
{
	convert_flags(record, each_byte_reversed, 0);
}

void reverse_word(const struct record *record)
{
	convert_flags(record, word_reversed, 0);
}

void swap_and_reverse(const struct record *record)
{
	convert_flags(record, swapped_and_reversed, 0);
}

static uint64_t cycles_swapped(uint64_t stored, size_t known)
{
	union flags flags = { swapped(stored, known) };

	flags.cycles = bswap_16(flags.cycles);
	return flags.word;
}

/* No hypothesis describes this one, so that "none fits" is tested too. */
void swap_cycles(const struct record *record)
{
	convert_flags(record, cycles_swapped, ARRAY_SIZE(widths));
}

void forget_priv(const struct record *record)
{
	for_each_value(branch, branches_of(record))
		set_member(branch, "priv", 0);
}
