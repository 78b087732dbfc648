/* Faults in plain integers: their swaps and their widths. */
#include <byteswap.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/decoders/faulty/faults.h"

static bool is_plain(const struct value *number)
{
	return number->place.width == 8 * number->place.size;
}

static void visit_sample(const struct record *record, number_visitor *visit)
{
	if (value_has_kind(record->line, "sample"))
		visit_numbers(record, record->line, visit);
}

static void load_unswapped(const struct record *record, struct value *number)
{
	if (is_plain(number))
		number->number = load_native(record, number->place.offset, number->place.size);
}

void never_swap(const struct record *record)
{
	visit_numbers(record, record->line, load_unswapped);
}

static void load_and_swap(const struct record *record, struct value *number)
{
	load_unswapped(record, number);
	if (is_plain(number))
		number->number = swap_bytes(number->number, number->place.size);
}

void always_swap(const struct record *record)
{
	visit_numbers(record, record->line, load_and_swap);
}

/* A reader of single bits that starts each byte at the end where this machine's compiler stops. */
static void load_bit_by_bit(const struct record *record, struct value *number)
{
	const struct place *place = &number->place;
	uint64_t word = swap_bytes(load_native(record, place->offset, place->size), place->size);

	if (!is_plain(number))
		number->number = word >> (8 * place->size - place->shift - place->width) &
				 low_bits(place->width);
}

void bits_from_top(const struct record *record)
{
	if (!record->foreign && value_has_kind(record->line, "attr"))
		visit_numbers(record, record->line, load_bit_by_bit);
}

void members_in_wrong_order(const struct record *record)
{
	uint64_t online = value_number_of(record->line, "online");

	set_member(record->line, "online", value_number_of(record->line, "available"));
	set_member(record->line, "available", online);
}

/* A copy of the record, as perf has it before it repairs what is not a 64-bit word. */
static struct record swapped_as_words(const struct record *record)
{
	uint64_t *words = arena_copy(record->arena, record->bytes.bytes, record->bytes.size);
	struct record swapped = *record;

	for (size_t i = 1; record->foreign && i < record->bytes.size / sizeof(*words); i++)
		words[i] = bswap_64(words[i]);
	swapped.bytes.bytes = (const uint8_t *)words;
	return swapped;
}

static void load_u32_unswapped(const struct record *record, struct value *number)
{
	if (number->place.size == sizeof(uint32_t))
		load_unswapped(record, number);
}

void swap_as_words(const struct record *record)
{
	struct record swapped = swapped_as_words(record);

	visit_sample(&swapped, load_u32_unswapped);
}

static void load_u32_swapped(const struct record *record, struct value *number)
{
	if (number->place.size == sizeof(uint32_t))
		number->number = load_swapped(record, number->place.offset, sizeof(uint32_t));
}

void swap_twice(const struct record *record)
{
	struct record swapped = swapped_as_words(record);

	visit_sample(&swapped, load_u32_swapped);
}

void swap_payload(const struct record *record)
{
	struct value *payloads[] = {
		value_member(record->line, "raw"),
		value_member(value_member(record->line, "stack_user"), "data"),
		value_member(record->line, "aux"),
	};
	struct record swapped = swapped_as_words(record);

	for (size_t i = 0; i < ARRAY_SIZE(payloads); i++)
		if (value_is(payloads[i], VALUE_BYTES))
			payloads[i]->span.bytes = swapped.bytes.bytes + payloads[i]->place.offset;
}

void weight_in_order(const struct record *record)
{
	struct value *weight = value_member(record->line, "weight_struct");
	size_t at = weight ? weight->first->place.offset : 0;

	set_member(weight, "var1_dw", load_swapped(record, at, 4));
	set_member(weight, "var2_w", load_swapped(record, at + 4, 2));
	set_member(weight, "var3_w", load_swapped(record, at + 6, 2));
}

static void load_as_u32(const struct record *record, struct value *number)
{
	if (number->place.width == 64)
		number->number = load_swapped(record, number->place.offset, sizeof(uint32_t));
}

void narrow_read(const struct record *record)
{
	visit_sample(record, load_as_u32);
}

static void load_as_u64(const struct record *record, struct value *number)
{
	if (number->place.size == sizeof(uint32_t) && number->place.offset % sizeof(uint64_t) == 0)
		number->number = load_swapped(record, number->place.offset, sizeof(uint64_t));
}

void wide_read(const struct record *record)
{
	visit_sample(record, load_as_u64);
}

static uint64_t after_strtoll(uint64_t number)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	return (uint64_t)strtoll(text, NULL, 10);
}

static uint64_t after_double(uint64_t number)
{
	volatile double kept = (double)number; /* or an x87 would keep 64 bits */

	return kept < 0x1p64 ? (uint64_t)kept : UINT64_MAX;
}

/* A fault that takes each of a sample's numbers of this width through a cast or a function. */
#define CONVERTING(fault, bits, convert)                                           \
	static void fault##_one(const struct record *record, struct value *number) \
	{                                                                          \
		(void)record;                                                      \
		if (number->place.width == (bits))                                 \
			number->number = (uint64_t)convert(number->number);        \
	}                                                                          \
	void fault(const struct record *record)                                    \
	{                                                                          \
		visit_sample(record, fault##_one);                                 \
	}

CONVERTING(keep_in_uint8, 16, (uint8_t))
CONVERTING(keep_in_uint16, 32, (uint16_t))
CONVERTING(keep_in_uint32, 64, (uint32_t))
CONVERTING(keep_in_int16, 16, (int16_t))
CONVERTING(keep_in_int32, 64, (int32_t))
CONVERTING(pass_through_strtoll, 64, after_strtoll)
CONVERTING(keep_in_double, 64, after_double)
