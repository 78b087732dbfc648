/* Words that hold several values. Swapping their bytes is not enough: see bitfield_shift(). */
#ifndef GENERATORS_FORMAT_BITFIELDS_H
#define GENERATORS_FORMAT_BITFIELDS_H

#include "generators/format/codec.h"

struct bitfield {
	const char *key; /* NULL for bits that are not listed, and are written as zeros */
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
static ALWAYS_INLINE void list_bitfields(struct codec *codec, const struct packed_word *layout,
					 uint32_t offset, uint64_t word)
{
	enum byte_order order = codec->encoding.order;
	struct value *members;
	size_t count = 0, listed = 0;
	unsigned before = 0;

	if (!codec->frame->made)
		return;
#pragma GCC unroll 16
	for (size_t i = 0; i < layout->count; i++)
		count += layout->fields[i].key != NULL;
	members = value_add_run(codec->arena, codec->frame->made, count);
#pragma GCC unroll 16
	for (size_t i = 0; i < layout->count; i++) {
		unsigned width = layout->fields[i].width;
		unsigned shift = packed_shift(layout, before, width, order);

		before += width;
		if (!layout->fields[i].key)
			continue;
		members[listed] = (struct value){
			.key = layout->fields[i].key,
			.next = listed + 1 < count ? &members[listed + 1] : NULL,
			.number = word >> shift & low_bits(width),
			.place = { offset, (uint8_t)(layout->width / 8), (uint8_t)shift,
				   (uint8_t)width, false, codec->reversed },
			.type = VALUE_NUMBER,
		};
		listed++;
	}
}

/* Returns the stored word. */
static ALWAYS_INLINE uint64_t code_bitfields(struct codec *codec, const struct packed_word *layout)
{
	uint32_t offset = (uint32_t)codec->at;
	uint64_t word = reading(codec) && !codec->copy ?
				code_derived(codec, layout->fields[0].key, layout->width / 8, 0) :
				code_packed_word(codec, layout);

	list_bitfields(codec, layout, offset, word);
	return word;
}

/* The word is one number, with its fields where little-endian has them. */
void code_gathered_bitfields(struct codec *codec, const char *key,
			     const struct packed_word *layout);

#endif
