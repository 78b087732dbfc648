#include "harness/diagnose/hypotheses.h"

#include "generators/format/bitfields.h"

enum {
	NUMBERS = PACKING_NONE | PACKING_BITFIELD | PACKING_PART | PACKING_SLOT,
	WORD_SIZE = 8,
};

enum packing packing_of(const struct observation *seen)
{
	if (seen->field->type != VALUE_NUMBER)
		return PACKING_BYTES;
	if (!strcmp(seen->field->path, "sample.branches.counters"))
		return PACKING_SLOT;
	if (!strcmp(seen->field->parent->name, "weight_struct"))
		return PACKING_PART;
	return seen->place.gathered || seen->place.width < 8 * seen->place.size ? PACKING_BITFIELD :
										  PACKING_NONE;
}

static bool load_at(const struct observation *seen, int64_t offset, size_t size,
		    enum byte_order order, uint64_t *number)
{
	if (offset < 0 || !size || (uint64_t)offset + size > seen->line.size)
		return false;
	*number = load_integer(seen->line.bytes + offset, size, order);
	return true;
}

uint64_t word_of(const struct observation *seen, enum byte_order order)
{
	uint64_t word = 0;

	load_at(seen, seen->place.offset, seen->place.size, order, &word);
	return word;
}

static bool gave(const struct observation *seen, uint64_t prediction)
{
	return seen->answered && (prediction & ~seen->hidden) == seen->got;
}

static uint64_t bits_of(uint64_t word, unsigned shift, unsigned width)
{
	return word >> shift & low_bits(width);
}

static unsigned word_width(const struct compared_value *reading)
{
	return 8U * reading->seen->place.size;
}

static unsigned shift_from_other_end(const struct compared_value *reading)
{
	return word_width(reading) - reading->seen->place.shift - reading->seen->place.width;
}

/* The field as a machine of the other byte order finds it in a word that it has loaded. */
static bool gave_as_other(const struct compared_value *reading, uint64_t word)
{
	const struct observation *seen = reading->seen;
	bool moves = packing_of(seen) == PACKING_BITFIELD;

	if (seen->place.gathered)
		return gave(seen, move_bitfields(&aux_action_word, word,
						 other_order(reading->order), ORDER_LE));
	return gave(seen, bits_of(word, moves ? shift_from_other_end(reading) : seen->place.shift,
				  seen->place.width));
}

bool found_at(const struct observation *seen, enum byte_order order, int64_t distance)
{
	uint64_t word;

	return load_at(seen, seen->place.offset + distance, seen->place.size, order, &word) &&
	       gave(seen, bits_of(word, seen->place.shift, seen->place.width));
}

static bool in_other_order(const struct compared_value *reading, unsigned native)
{
	return reading->native == native &&
	       gave_as_other(reading, word_of(reading->seen, other_order(reading->order)));
}

/* Swapping a 64-bit word brings each narrower number in it to the opposite place. */
static bool from_opposite_place(const struct compared_value *reading, unsigned swapped_again)
{
	const struct observation *seen = reading->seen;
	size_t size = seen->place.size;
	uint64_t number;

	if (size == WORD_SIZE)
		return !swapped_again && gave(seen, seen->expected << 32 | seen->expected >> 32);
	return load_at(seen, seen->place.offset ^ (uint32_t)(WORD_SIZE - size), size,
		       swapped_again ? other_order(reading->order) : reading->order, &number) &&
	       gave(seen, number);
}

/* Only a file of the other byte order is swapped. */
static bool from_other_half(const struct compared_value *reading, unsigned unused)
{
	return !reading->native && from_opposite_place(reading, unused);
}

static bool bytes_as_words(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;
	bool text = seen->field->type == VALUE_TEXT;
	size_t size = seen->got_bytes.size;

	(void)unused;
	if (!seen->answered || (!text && size != seen->expected_bytes.size))
		return false;
	/* A text ends where the swap put a NUL. */
	for (size_t i = 0; i < size + text; i++) {
		size_t from = (seen->place.offset + i) ^ (WORD_SIZE - 1);

		if (from >= seen->line.size ||
		    seen->line.bytes[from] != (i < size ? seen->got_bytes.bytes[i] : 0))
			return false;
	}
	return true;
}

static bool not_moved(const struct compared_value *reading, unsigned unused)
{
	(void)unused;
	return gave_as_other(reading, word_of(reading->seen, reading->order));
}

/* The first `known` bits of the branch flags move field by field, and the rest as one. */
static uint64_t move_branch_flags(uint64_t word, enum byte_order from, unsigned known)
{
	uint64_t moved = 0;
	unsigned before = 0;

	for (enum branch_flag flag = 0; before < 64; flag++) {
		unsigned width = before < known ? branch_flag_width(flag) : 64 - before;

		moved |= bits_of(word, bitfield_shift(before, width, 64, from), width)
			 << bitfield_shift(before, width, 64, other_order(from));
		before += width;
	}
	return moved;
}

static bool is_branch_flag(const struct compared_value *reading)
{
	return !strcmp(reading->seen->field->parent->path, "sample.branches");
}

static bool moved_twice(const struct compared_value *reading, unsigned unused)
{
	uint64_t once =
		move_branch_flags(word_of(reading->seen, reading->order), reading->order, 64);

	(void)unused;
	return is_branch_flag(reading) &&
	       gave_as_other(reading, move_branch_flags(once, reading->order, 64));
}

static bool old_layout(const struct compared_value *reading, unsigned known)
{
	uint64_t word = word_of(reading->seen, reading->order);

	return is_branch_flag(reading) &&
	       gave_as_other(reading, move_branch_flags(word, reading->order, known));
}

/* To reverse each byte of the unswapped word is to reverse all of the swapped one. */
static bool bits_reversed(const struct compared_value *reading, unsigned bytes_too)
{
	uint64_t word =
		word_of(reading->seen, bytes_too ? other_order(reading->order) : reading->order);
	uint64_t reversed = 0;

	for (unsigned bit = 0; bit < word_width(reading); bit++)
		reversed = reversed << 1 | bits_of(word, bit, 1);
	return gave_as_other(reading, reversed);
}

static bool from_other_end(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;

	(void)unused;
	return gave(seen, bits_of(word_of(seen, reading->order), shift_from_other_end(reading),
				  seen->place.width));
}

static bool too_narrow(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;
	uint64_t half;

	(void)unused;
	return load_at(seen, seen->place.offset, seen->place.size / 2U, reading->order, &half) &&
	       gave(seen, half);
}

static bool too_wide(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;
	uint64_t both;

	(void)unused;
	if (packing_of(seen) != PACKING_NONE)
		return gave(seen, word_of(seen, reading->order) >> seen->place.shift);
	return seen->place.size < WORD_SIZE &&
	       load_at(seen, seen->place.offset, (size_t)2 * seen->place.size, reading->order,
		       &both) &&
	       gave(seen, both);
}

static bool truncated(const struct compared_value *reading, unsigned width)
{
	return gave(reading->seen, reading->seen->expected & low_bits(width));
}

/* From `width` bits, or from the field's own if that is 0; to an int or to 64 bits. */
static bool sign_extended(const struct compared_value *reading, unsigned width)
{
	const struct observation *seen = reading->seen;
	uint64_t number;

	if (width >= seen->place.width)
		return false;
	width = width ? width : seen->place.width;
	number = seen->expected & low_bits(width);
	if (bits_of(number, width - 1, 1))
		number |= ~low_bits(width);
	return gave(seen, number) || (width < 32 && gave(seen, number & UINT32_MAX));
}

static bool clamped(const struct compared_value *reading, unsigned unused)
{
	(void)unused;
	return gave(reading->seen, MIN(reading->seen->expected, (uint64_t)INT64_MAX));
}

/* To 53 significant bits, with ties to even. 2^64 comes out as 0. */
static uint64_t rounded_as_double(uint64_t number)
{
	uint64_t unit = 1;

	while (number / unit >> 53)
		unit *= 2;
	if (unit == 1)
		return number;
	return (number + unit / 2 - !(number & unit)) & ~(unit - 1);
}

static bool through_double(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;
	uint64_t rounded = rounded_as_double(seen->expected);

	(void)unused;
	if (seen->expected && !rounded)
		return !seen->answered || gave(seen, UINT64_MAX) || gave(seen, 0);
	/* JavaScript and jq print just the digits that tell doubles apart, and then zeros. */
	return gave(seen, rounded) ||
	       (seen->answered && seen->got % 10 == 0 && rounded_as_double(seen->got) == rounded);
}

static bool shifted(const struct compared_value *reading, unsigned later)
{
	const struct observation *seen = reading->seen;
	int64_t room = (int64_t)seen->line.size - seen->place.offset - seen->place.size;

	for (size_t i = 0; !seen->right && i < reading->shift_count; i++) {
		int32_t distance = reading->shifts[i];

		/* Past the record's end there may be anything. */
		if ((distance > 0) == later &&
		    (distance > room || found_at(seen, reading->order, distance)))
			return true;
	}
	/* A 0 does not tell where it came from, but the next word may hold one. */
	return seen->right || (!seen->got && packing_of(seen) == PACKING_NONE &&
			       found_at(seen, reading->order, later ? WORD_SIZE : -WORD_SIZE));
}

#define GEOMETRY(count, width) ((count) << 8 | (width))

static bool fixed_geometry(const struct compared_value *reading, unsigned geometry)
{
	const struct observation *seen = reading->seen;
	unsigned count = geometry >> 8, width = geometry & 0xff;

	return seen->element < count && gave(seen, bits_of(word_of(seen, reading->order),
							   (unsigned)seen->element * width, width));
}

static bool slots_reversed(const struct compared_value *reading, unsigned unused)
{
	const struct observation *seen = reading->seen;
	unsigned slot = (unsigned)(reading->slots - 1 - seen->element), width = seen->place.width;

	(void)unused;
	return gave(seen, bits_of(word_of(seen, reading->order), slot * width, width));
}

#define OLD_LAYOUT(release, known, last)                                                  \
	{                                                                                 \
		"layout-before-" release, old_layout, known, PACKING_BITFIELD, WORD_WIDE, \
			"the layout is that of before Linux " release,                    \
			": all that follows " last " was moved as one block"              \
	}
#define TRUNCATED(width)                                                      \
	{                                                                     \
		"truncated-to-" #width, truncated, width, NUMBERS, LOSSY,     \
			.statement = "only the low " #width " bits were kept" \
	}
#define FIXED_GEOMETRY(count, width)                                                             \
	{                                                                                        \
		"geometry-" #count "x" #width, fixed_geometry, GEOMETRY(count, width),           \
			PACKING_SLOT, LOSSY,                                                     \
			.statement = "the word was taken to hold " #count " counters of " #width \
				     " bits, whatever the file's capabilities say"               \
	}

const struct hypothesis hypotheses[MISTAKE_COUNT] = {
	[NO_SWAP] = { "no-swap", in_other_order, false, NUMBERS, WORD_WIDE,
		      .statement = "the bytes were not swapped (or were swapped back)" },
	[NEEDLESS_SWAP] = { "needless-swap", in_other_order, true, NUMBERS, WORD_WIDE,
			    .statement =
				    "the bytes were swapped, though the file has the target's own order" },
	[BITFIELDS_FROM_OTHER_END] = { "bitfields-from-other-end", in_other_order, true,
				       PACKING_BITFIELD, WORD_WIDE,
				       .statement =
					       "the bitfields were counted from the other end of each byte",
				       ", as a compiler of the other byte order lays them out" },
	[MEMBERS_EXCHANGED] = { "members-exchanged", from_opposite_place, false, PACKING_NONE, 0,
				.statement = "it has changed places with its neighbour",
				", as when two members are declared in the wrong order" },
	[SWAPPED_TWICE] = { "swapped-twice", from_opposite_place, true, PACKING_NONE, 0,
			    .statement = "the bytes were swapped twice",
			    ", as a 64-bit word and as its parts: each part has the other's bytes, reversed" },
	[HALVES_EXCHANGED] = { "halves-exchanged", from_other_half, false, PACKING_NONE, 0,
			       .statement = "the halves of a 64-bit word were exchanged",
			       ", as by a swap of the wrong width" },
	[BYTES_AS_WORDS] = { "bytes-as-words", bytes_as_words, 0, PACKING_BYTES, 0,
			     .statement = "bytes that have no order were swapped as 64-bit words" },
	[FIELDS_NOT_MOVED] = { "fields-not-moved", not_moved, 0, PACKING_BITFIELD, WORD_WIDE,
			       .statement = "bytes were swapped, but fields were not moved" },
	[FIELDS_MOVED_TWICE] = { "fields-moved-twice", moved_twice, 0, PACKING_BITFIELD, WORD_WIDE,
				 .statement = "the fields were moved twice" },
	[BITS_REVERSED] = { "bits-reversed", bits_reversed, false, PACKING_NONE | PACKING_BITFIELD,
			    WORD_WIDE,
			    .statement =
				    "bits were reversed, in each byte or in the whole swapped word",
			    ": single bits come right, wider fields mirrored" },
	[BITS_AND_BYTES_REVERSED] = { "bits-and-bytes-reversed", bits_reversed, true,
				      PACKING_NONE | PACKING_BITFIELD, WORD_WIDE,
				      .statement =
					      "the bytes were swapped, and the bits of each reversed too" },
	[LAYOUT_BEFORE_3_11] = OLD_LAYOUT("3.11", 2, "predicted"),
	[LAYOUT_BEFORE_4_3] = OLD_LAYOUT("4.3", 4, "abort"),
	[LAYOUT_BEFORE_4_14] = OLD_LAYOUT("4.14", 20, "cycles"),
	[LAYOUT_BEFORE_6_1] = OLD_LAYOUT("6.1", 24, "type"),
	[LAYOUT_BEFORE_6_15] = OLD_LAYOUT("6.15", 33, "priv"),
	[PARTS_FROM_WRONG_END] = { "parts-from-wrong-end", from_other_end, 0, PACKING_PART,
				   WORD_WIDE,
				   .statement =
					   "the parts were taken from the wrong end of the word" },
	[READ_TOO_NARROW] = { "read-too-narrow", too_narrow, 0, PACKING_NONE, LOSSY,
			      .statement =
				      "it was read at half its width, from the first of its bytes" },
	[READ_TOO_WIDE] = { "read-too-wide", too_wide, 0, NUMBERS, 0,
			    .statement =
				    "it was read too wide, together with what lies beside it" },
	[TRUNCATED_TO_8] = TRUNCATED(8),
	[TRUNCATED_TO_16] = TRUNCATED(16),
	[TRUNCATED_TO_32] = TRUNCATED(32),
	[SIGN_EXTENDED] = { "sign-extended", sign_extended, 0, NUMBERS, LOSSY,
			    .statement = "its top bit was taken for a sign, and extended" },
	[SIGN_EXTENDED_FROM_32] = { "sign-extended-from-32", sign_extended, 32, NUMBERS, LOSSY,
				    .statement = "it went through a signed 32-bit integer" },
	[CLAMPED] = { "clamped", clamped, 0, NUMBERS, LOSSY,
		      .statement = "it was clamped to the largest signed 64-bit integer" },
	[THROUGH_DOUBLE] = { "through-double", through_double, 0, NUMBERS, LOSSY,
			     .statement = "it was rounded to the 53 bits of a double" },
	[FIELD_NOT_SKIPPED] = { "field-not-skipped", shifted, false, NUMBERS, SHIFT,
				.statement = "it was read from earlier in the record",
				", as when a field before it is not skipped" },
	[TOO_MUCH_SKIPPED] = { "too-much-skipped", shifted, true, NUMBERS, SHIFT,
			       .statement = "it was read from later in the record",
			       ", as when a field that is absent is skipped" },
	[GEOMETRY_4X2] = FIXED_GEOMETRY(4, 2),
	[GEOMETRY_16X4] = FIXED_GEOMETRY(16, 4),
	[SLOTS_FROM_WRONG_END] = { "slots-from-wrong-end", from_other_end, 0, PACKING_SLOT, 0,
				   .statement = "counters were taken from the top of the word down",
				   ", as if they were big-endian bitfields" },
	[SLOTS_REVERSED] = { "slots-reversed", slots_reversed, 0, PACKING_SLOT, 0,
			     .statement = "the counters are in reverse order" },
	[ALWAYS_ZERO] = { "always-zero", truncated, 0, NUMBERS, LOSSY,
			  .statement = "it is 0, whatever the file holds" },
};

uint64_t mistakes_fitting(const struct compared_value *reading, uint64_t mistakes)
{
	enum packing packing = packing_of(reading->seen);

	for (unsigned i = 0; i < MISTAKE_COUNT; i++) {
		const struct hypothesis *each = &hypotheses[i];

		if ((mistakes & MISTAKE(i)) &&
		    !((each->packings & packing) && each->fits(reading, each->parameter)))
			mistakes &= ~MISTAKE(i);
	}
	return mistakes;
}

uint64_t mistakes_with(enum trait trait)
{
	uint64_t mistakes = 0;

	for (unsigned i = 0; i < MISTAKE_COUNT; i++)
		if (hypotheses[i].traits & trait)
			mistakes |= MISTAKE(i);
	return mistakes;
}

uint64_t mistakes_with_slots(size_t count)
{
	uint64_t mistakes = 0;

	for (unsigned i = 0; i < MISTAKE_COUNT; i++)
		if (hypotheses[i].fits == fixed_geometry && hypotheses[i].parameter >> 8 == count)
			mistakes |= MISTAKE(i);
	return mistakes;
}
