/* A sample's branch stack, for callers that want it faster than a tree can give it. */
#ifndef GENERATORS_FORMAT_BRANCH_H
#define GENERATORS_FORMAT_BRANCH_H

#include "generators/format/bytes.h"
#include "generators/listing/value.h"

/* In the order of their declaration. perf's own header has not_taken, and the kernel's does not. */
enum branch_flag {
	BRANCH_MISPRED,
	BRANCH_PREDICTED,
	BRANCH_IN_TX,
	BRANCH_ABORT,
	BRANCH_CYCLES,
	BRANCH_TYPE,
	BRANCH_SPEC,
	BRANCH_NEW_TYPE,
	BRANCH_PRIV,
	BRANCH_NOT_TAKEN,
	BRANCH_RESERVED,
	BRANCH_FLAG_COUNT,
};

struct branch {
	uint64_t from, to;
	uint32_t flags[BRANCH_FLAG_COUNT];
	uint64_t counter_word;
};

/* Points into a record. `entries` is NULL if the sample has no stack at all. */
struct branch_stack {
	const uint8_t *entries;
	const uint8_t *counter_words; /* NULL if there are none */
	size_t count;
	enum byte_order order;
};

/* How counters are packed into a word. All zero if the file does not say, or says nonsense. */
struct counter_geometry {
	unsigned count, width;
};

/* Entry 0 is the newest. */
void branch_stack_get(const struct branch_stack *stack, size_t index, struct branch *branch);
uint64_t branch_counter(uint64_t counter_word, struct counter_geometry geometry, unsigned slot);

/*
 * By the kernel's header, `reserved` has 31 bits, of which not_taken is the lowest on little-endian
 * and the highest on big-endian. This gives that field of an exact branch, with its place.
 */
struct value branch_widen_reserved(const struct value *branch);

const char *branch_flag_name(enum branch_flag flag);
unsigned branch_flag_width(enum branch_flag flag);

#endif
