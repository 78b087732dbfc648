/* Totals for each block of code: what ran from one branch's target up to the next branch. */
#ifndef HARNESS_DUMP_BLOCKS_H
#define HARNESS_DUMP_BLOCKS_H

#include "generators/base/memory.h"
#include "generators/format/branch.h"

enum block_kind {
	BLOCK_WHOLE,
	BLOCK_NO_START, /* ends in the oldest branch of a stack */
	BLOCK_OTHERS,	/* all those that came after memory ran out */
};

struct block_key {
	uint64_t start, end;
	size_t leader; /* of the group that sampled it */
	enum block_kind kind;
};

/* A sum of 64-bit counts, with their halves added apart. */
struct slot_sum {
	uint64_t high, low;
	bool saturated;
};

struct block {
	struct block_key key;
	struct block *next; /* in its bucket */
	uint64_t runs, cycles;
	unsigned slot_count;
	struct slot_sum tallies[];
};

/* Set `memory_limit` and zero the rest. */
struct blocks {
	size_t memory_limit, memory_used;
	struct block **all;
	size_t count;
	struct block **buckets;
	struct arena arena;
};

/* Counts one run of the block that `branch` ends. */
void blocks_add(struct blocks *blocks, struct block_key key, const struct branch *branch,
		struct counter_geometry geometry, unsigned slot_count);
/* Orders `all` by group, and then with the most cycles first. */
void blocks_sort(struct blocks *blocks);
void blocks_release(struct blocks *blocks);

/* For one run, rounded up so that a rare event still shows. */
uint64_t block_average(const struct block *block, unsigned slot);

#endif
