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

/* The stored word, with nothing listed yet. */
uint64_t code_packed_word(struct codec *codec, const struct packed_word *layout);

/* Lists each field of the word at `offset` as a key of its own. Inline for the same reason. */
static inline void list_bitfields(struct codec *codec, const struct packed_word *layout,
				  uint32_t offset, uint64_t word)
{
	enum byte_order order = codec->encoding.order;
	struct value *members;
	unsigned before = 0;

	if (!codec->frame->made)
		return;
	members = value_add_run(codec->arena, codec->frame->made, layout->count);
#pragma GCC unroll 16
	for (size_t i = 0; i < layout->count; i++) {
		unsigned width = layout->fields[i].width;
		unsigned shift = packed_shift(layout, before, width, order);

		members[i] = (struct value){
			.key = layout->fields[i].key,
			.next = i + 1 < layout->count ? &members[i + 1] : NULL,
			.number = word >> shift & low_bits(width),
			.place = { offset, (uint8_t)(layout->width / 8), (uint8_t)shift,
				   (uint8_t)width, false },
			.type = VALUE_NUMBER,
		};
		before += width;
	}
}

static inline void code_bitfields(struct codec *codec, const struct packed_word *layout)
{
	uint32_t offset = (uint32_t)codec->at;

	list_bitfields(codec, layout, offset, code_packed_word(codec, layout));
}

/* The word is one number, with its fields where little-endian has them. */
void code_gathered_bitfields(struct codec *codec, const char *key,
			     const struct packed_word *layout);

#endif
