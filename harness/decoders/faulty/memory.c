#include <byteswap.h>

#include "harness/decoders/faulty/faults.h"

void copy_out(const struct record *record, size_t offset, void *to, size_t size)
{
	memset(to, 0, size);
	if (offset < record->bytes.size)
		memcpy(to, record->bytes.bytes + offset, MIN(size, record->bytes.size - offset));
}

uint64_t load_native(const struct record *record, size_t offset, size_t size)
{
	union {
		uint8_t u8;
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} number = { .u64 = 0 };

	copy_out(record, offset, &number, size);
	if (size <= sizeof(number.u16))
		return size == sizeof(number.u8) ? number.u8 : number.u16;
	return size == sizeof(number.u32) ? number.u32 : number.u64;
}

uint64_t swap_bytes(uint64_t number, size_t size)
{
	return bswap_64(number) >> (64 - 8 * size);
}

uint64_t load_swapped(const struct record *record, size_t offset, size_t size)
{
	uint64_t number = load_native(record, offset, size);

	return record->foreign ? swap_bytes(number, size) : number;
}

void visit_numbers(const struct record *record, struct value *parent, number_visitor *visit)
{
	for_each_value(child, parent) {
		if (child->type != VALUE_NUMBER)
			visit_numbers(record, child, visit);
		else if (child->place.size && !child->place.gathered)
			visit(record, child);
	}
}

void set_member(struct value *object, const char *key, uint64_t number)
{
	struct value *member = value_member(object, key);

	if (member)
		member->number = number;
}
