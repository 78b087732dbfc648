/* Words that hold several values. Swapping their bytes is not enough: see bitfield_shift(). */
#ifndef GENERATORS_FORMAT_BITFIELDS_H
#define GENERATORS_FORMAT_BITFIELDS_H

#include "generators/format/codec.h"

struct bitfield {
	const char *key;
	unsigned width;
};

/* The fields are in the order of their declaration, and fill the word. */
struct packed_word {
	const struct bitfield *fields;
	size_t count;
	unsigned width;
	/* Declared once for each byte order, so that the word has one value in both. */
	bool mirrored;
};

/* The one word that is listed as a single number: see code_gathered_bitfields(). */
extern const struct packed_word aux_action_word;

static inline unsigned packed_shift(const struct packed_word *layout, unsigned before,
				    unsigned width, enum byte_order order)
{
	return bitfield_shift(before, width, layout->width, layout->mirrored ? ORDER_LE : order);
}

/* Inline, so that a constant layout becomes a few masks and shifts. */
static inline uint64_t move_bitfields(const struct packed_word *layout, uint64_t word,
				      enum byte_order from, enum byte_order to)
{
	uint64_t moved = 0;
	unsigned before = 0;

#pragma GCC unroll 16
	for (size_t i = 0; i < layout->count; i++) {
		unsigned width = layout->fields[i].width;
		uint64_t number =
			word >> packed_shift(layout, before, width, from) & low_bits(width);

		moved |= number << packed_shift(layout, before, width, to);
		before += width;
	}
	return moved;
}

/* Each field is a key of its own. */
void code_bitfields(struct codec *codec, const struct packed_word *layout);
/* The word is one number, with its fields where little-endian has them. */
void code_gathered_bitfields(struct codec *codec, const char *key,
			     const struct packed_word *layout);

#endif
