/* struct perf_branch_entry. It is in a header so that loops over many can be compiled around it. */
#ifndef GENERATORS_FORMAT_BRANCH_ENTRY_H
#define GENERATORS_FORMAT_BRANCH_ENTRY_H

#include "generators/format/bitfields.h"

enum {
	BRANCH_TO_OFFSET = 8,
	BRANCH_FLAGS_OFFSET = 16,
	BRANCH_ENTRY_SIZE = 24,
};

static const struct bitfield branch_flag_fields[BRANCH_FLAG_COUNT] = {
	[BRANCH_MISPRED] = { "mispred", 1 },	[BRANCH_PREDICTED] = { "predicted", 1 },
	[BRANCH_IN_TX] = { "in_tx", 1 },	[BRANCH_ABORT] = { "abort", 1 },
	[BRANCH_CYCLES] = { "cycles", 16 },	[BRANCH_TYPE] = { "type", 4 },
	[BRANCH_SPEC] = { "spec", 2 },		[BRANCH_NEW_TYPE] = { "new_type", 4 },
	[BRANCH_PRIV] = { "priv", 3 },		[BRANCH_NOT_TAKEN] = { "not_taken", 1 },
	[BRANCH_RESERVED] = { "reserved", 30 },
};

static const struct packed_word branch_flag_word = { branch_flag_fields, BRANCH_FLAG_COUNT, 64,
						     false };

/* All but the counter word. With a constant order it is a few masks and shifts. */
static ALWAYS_INLINE void branch_unpack(const uint8_t *entry, enum byte_order order,
					struct branch *branch)
{
	uint64_t word = load_u64(entry + BRANCH_FLAGS_OFFSET, order);
	unsigned before = 0;

	branch->from = load_u64(entry, order);
	branch->to = load_u64(entry + BRANCH_TO_OFFSET, order);
#pragma GCC unroll 16
	for (size_t i = 0; i < BRANCH_FLAG_COUNT; i++) {
		unsigned width = branch_flag_fields[i].width;

		branch->flags[i] =
			(uint32_t)(word >> packed_shift(&branch_flag_word, before, width, order) &
				   low_bits(width));
		before += width;
	}
}

#endif
