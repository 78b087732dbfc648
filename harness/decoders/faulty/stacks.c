/* Faults in the parts of a branch stack that came later: hw_idx and counters. */
#include "harness/decoders/faulty/faults.h"

/* Reads every number from `start` on as if the record's bytes lay `distance` further on. */
static void displace(const struct record *record, struct value *parent, size_t start, long distance)
{
	for_each_value(child, parent) {
		struct place place = child->place;

		if (child->type != VALUE_NUMBER)
			displace(record, child, start, distance);
		else if (place.offset >= start)
			child->number =
				load_swapped(record, (size_t)((long)place.offset + distance),
					     place.size) >>
					place.shift &
				low_bits(place.width);
	}
}

static size_t offset_of(const struct value *object, const char *key)
{
	const struct value *member = value_member(object, key);

	return member ? member->place.offset : 0;
}

void ignore_hw_idx(const struct record *record)
{
	size_t offset = offset_of(record->line, "hw_idx");

	if (offset)
		displace(record, record->line, offset + 8, -8);
}

void assume_hw_idx(const struct record *record)
{
	size_t entries = offset_of(value_first(branches_of(record)), "from");

	if (entries && !value_member(record->line, "hw_idx"))
		displace(record, record->line, entries, 8);
}

void ignore_counters(const struct record *record)
{
	size_t words = offset_of(value_first(branches_of(record)), "counter_word");
	size_t size = 8 * value_count(branches_of(record));

	if (words)
		displace(record, record->line, words + size, -(long)size);
}

struct unpacking {
	unsigned count, width; /* 0 takes the file's word for it */
	bool from_top, backwards;
};

static void unpack(const struct record *record, struct value *counters, struct unpacking how)
{
	struct place place = counters->first->place;
	unsigned count = how.count ? how.count : (unsigned)value_count(counters);
	unsigned width = how.width ? how.width : place.width;
	uint64_t word = load_swapped(record, place.offset, sizeof(word));

	counters->first = counters->last = NULL;
	for (unsigned i = 0; i < count; i++) {
		unsigned below = (how.backwards ? count - 1 - i : i) * width;
		uint64_t at_top = word << (how.from_top ? below : 64 - width - below);

		value_add_number(record->arena, counters, NULL, at_top >> (64 - width));
	}
}

static void unpack_all(const struct record *record, struct unpacking how)
{
	for_each_value(branch, branches_of(record))
		if (value_first(value_member(branch, "counters")))
			unpack(record, value_member(branch, "counters"), how);
}

void counters_4x2(const struct record *record)
{
	unpack_all(record, (struct unpacking){ .count = 4, .width = 2 });
}

void counters_16x4(const struct record *record)
{
	unpack_all(record, (struct unpacking){ .count = 16, .width = 4 });
}

void counters_wrong_end(const struct record *record)
{
	unpack_all(record, (struct unpacking){ .from_top = record->big });
}

void counters_reversed(const struct record *record)
{
	unpack_all(record, (struct unpacking){ .backwards = true });
}
