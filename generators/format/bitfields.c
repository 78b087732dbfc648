#include "generators/format/bitfields.h"

static uint64_t code_word(struct codec *codec, const char *key, const struct packed_word *layout,
			  uint64_t word)
{
	size_t at = codec->at, size = layout->width / 8;

	word = code_derived(codec, key, size, word);
	if (codec->copy && !codec->status)
		store_integer(
			codec->copy + at, size,
			move_bitfields(layout, word, codec->encoding.order, codec->target.order),
			codec->target.order);
	return word;
}

static uint64_t given_word(struct codec *codec, const struct packed_word *layout)
{
	uint64_t word = 0;
	unsigned before = 0;

	for (size_t i = 0; i < layout->count; i++) {
		const struct bitfield *field = &layout->fields[i];

		if (field->key)
			word |= given_number(codec, field->key, field->width) << packed_shift(
					layout, before, field->width, codec->encoding.order);
		before += field->width;
	}
	return word;
}

uint64_t code_packed_word(struct codec *codec, const struct packed_word *layout)
{
	uint64_t word = reading(codec) ? 0 : given_word(codec, layout);

	return code_word(codec, layout->fields[0].key, layout, word);
}

void code_gathered_bitfields(struct codec *codec, const char *key, const struct packed_word *layout)
{
	struct place place = { .offset = (uint32_t)codec->at,
			       .size = (uint8_t)(layout->width / 8),
			       .width = (uint8_t)layout->width,
			       .gathered = true };
	enum byte_order order = codec->encoding.order;
	uint64_t word = given_number(codec, key, layout->width);

	word = code_word(codec, key, layout, move_bitfields(layout, word, ORDER_LE, order));
	list_number(codec, key, move_bitfields(layout, word, order, ORDER_LE), place);
}
