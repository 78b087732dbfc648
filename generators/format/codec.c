/* How each sort of value is stored. codec_frames.c has the trees on either side. */
#include "generators/format/codec.h"

#include <inttypes.h>

#include "generators/format/item.h"

const uint8_t *code_raw(struct codec *codec, const char *key, size_t size, struct span bytes)
{
	const uint8_t *start;

	if (codec->status)
		return NULL;
	if (reading(codec)) {
		if (size > codec_left(codec)) {
			codec_fail(codec, CODEC_MISFIT, key, "needs %zu bytes, but %zu are left",
				   size, codec_left(codec));
			return NULL;
		}
		start = codec->in + codec->at;
	} else {
		if (bytes.size > size) {
			codec_fail(codec, CODEC_IMPOSSIBLE, key, "%zu bytes do not fit in %zu",
				   bytes.size, size);
			return NULL;
		}
		if (size > ITEM_SIZE_LIMIT - codec->at) {
			codec_fail(codec, CODEC_IMPOSSIBLE, key,
				   "the line would take more than the limit of %d MiB",
				   ITEM_SIZE_LIMIT >> 20);
			return NULL;
		}
		start = memset(buffer_extend(codec->out, size), 0, size);
		if (bytes.size)
			memcpy(codec->out->bytes + codec->at, bytes.bytes, bytes.size);
	}
	codec->at += size;
	return start;
}

uint64_t write_derived(struct codec *codec, const char *key, size_t size, uint64_t number)
{
	size_t at = codec->at;

	if (!reading(codec) && number > low_bits(8 * (unsigned)size))
		codec_fail(codec, CODEC_IMPOSSIBLE, key, "too long: its length has %zu bits",
			   8 * size);
	if (!code_raw(codec, key, size, (struct span){ 0 }))
		return 0;
	codec_patch(codec, at, size, number);
	return number;
}

void codec_patch(struct codec *codec, size_t offset, size_t size, uint64_t number)
{
	if (!reading(codec) && !codec->status)
		store_integer(codec->out->bytes + offset, size, number, codec->encoding.order);
}

void code_alignment(struct codec *codec)
{
	size_t size = align_up(codec->at, 8) - codec->at;

	if (!size)
		return;
	if (reading(codec))
		code_padding(codec, MIN(size, codec_left(codec)));
	else if (!codec->unpadded)
		code_padding(codec, size);
}

void code_end(struct codec *codec)
{
	if (!reading(codec) || !codec_left(codec))
		return;
	if (!span_is_zero((struct span){ codec->in + codec->at, codec_left(codec) }))
		codec_fail(codec, CODEC_MISFIT, NULL, "%zu bytes are left over", codec_left(codec));
	codec->at = codec->end;
}

uint64_t code_number(struct codec *codec, const char *key, size_t size)
{
	struct place place = { .offset = (uint32_t)codec->at,
			       .size = (uint8_t)size,
			       .width = (uint8_t)(8 * size),
			       .reversed = codec->reversed };
	uint64_t number = reading(codec) ? 0 : given_number(codec, key, place.width);

	number = code_derived(codec, key, size, number);
	list_number(codec, key, number, place);
	return number;
}

size_t codec_check_count(struct codec *codec, const char *key, uint64_t count, size_t least)
{
	if (reading(codec) && count > codec_left(codec) / least)
		codec_fail(codec, CODEC_IMPOSSIBLE, key,
			   "a %s of %" PRIu64 " is impossible in the %zu bytes that are left",
			   least == 1 ? "size" : "count", count, codec_left(codec));
	return codec->status ? 0 : (size_t)count;
}

size_t code_count(struct codec *codec, const char *key, size_t size, size_t least)
{
	uint64_t count = codec->source == FROM_NOTHING ? 1 : value_count(given_peek(codec, key));

	return codec_check_count(codec, key, code_derived(codec, key, size, count), least);
}

void code_given_bytes(struct codec *codec, const char *key, size_t size, struct span given)
{
	size_t at = codec->at;
	const uint8_t *bytes = code_raw(codec, key, size, given);

	if (bytes)
		list_span(codec, key, VALUE_BYTES, at, (struct span){ bytes, size });
}

void code_bytes(struct codec *codec, const char *key, size_t size)
{
	code_given_bytes(codec, key, size, given_bytes(codec, key));
}

size_t code_length(struct codec *codec, const char *key, size_t size)
{
	uint64_t length = code_derived(codec, key, size, given_bytes(codec, key).size);

	return codec_check_count(codec, key, length, 1);
}

size_t code_blob(struct codec *codec, const char *key, size_t size)
{
	return code_given_blob(codec, key, size, given_bytes(codec, key));
}

size_t code_given_blob(struct codec *codec, const char *key, size_t size, struct span given)
{
	size_t start = codec->at + size;
	size_t length = align_up(start + given.size, 8) - start;

	length = codec_check_count(codec, key, code_derived(codec, key, size, length), 1);
	code_given_bytes(codec, key, length, given);
	return length;
}

void code_remaining_bytes(struct codec *codec, const char *key)
{
	struct span given = given_bytes(codec, key);

	code_given_bytes(codec, key, reading(codec) ? codec_left(codec) : given.size, given);
	codec->ends_in_bytes = true;
}

static void code_given_text(struct codec *codec, const char *key, size_t size, struct span given)
{
	size_t at = codec->at;
	const uint8_t *text = code_raw(codec, key, size, given);

	if (text)
		list_span(codec, key, VALUE_TEXT, at,
			  (struct span){ text, strnlen((const char *)text, size) });
}

void code_chars(struct codec *codec, const char *key, size_t size)
{
	code_given_text(codec, key, size, given_text(codec, key));
}

void code_name(struct codec *codec, const char *key, size_t size)
{
	struct span given = given_text(codec, key);
	size_t padding_at = codec->at + given.size + 1;

	code_given_text(codec, key, size, given);
	if (has_habit(codec, HABIT_STALE_PADDING, false) && padding_at < codec->at)
		memset(codec->out->bytes + padding_at, STALE_BYTE, codec->at - padding_at);
}

void code_string(struct codec *codec, const char *key)
{
	size_t end = codec->at + given_text(codec, key).size + 1;

	if (doubts_trailer(codec))
		end = MIN(codec->end, align_up(codec->at +
						       strnlen((const char *)codec->in + codec->at,
							       codec_left(codec)) +
						       1,
					       8));
	else if (reading(codec))
		end = codec->end;
	else if (!codec->unpadded)
		end = align_up(end, 8);
	code_name(codec, key, end - codec->at);
}

void code_counted_string(struct codec *codec, const char *key)
{
	struct span given = given_text(codec, key);
	bool unpadded =
		has_habit(codec, HABIT_UNPADDED_STRINGS, codec_peek(codec, 4) % STRING_UNIT);
	uint64_t size =
		code_derived(codec, key, 4, align_up(given.size + 1, unpadded ? 1 : STRING_UNIT));

	code_given_text(codec, key, codec_check_count(codec, key, size, 1), given);
}
