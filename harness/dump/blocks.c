#include "harness/dump/blocks.h"

#include <stdlib.h>

#include "harness/dump/slots.h"

enum {
	BUCKET_BITS = 17
};

static int compare_keys(const struct block_key *a, const struct block_key *b)
{
	int order = COMPARE(a->leader, b->leader) ?: COMPARE(a->kind, b->kind);

	return order ?: COMPARE(a->start, b->start) ?: COMPARE(a->end, b->end);
}

/* The link that points to the block, or the null one where it belongs. */
static struct block **find(struct blocks *blocks, const struct block_key *key)
{
	const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t hash = ((key->start * golden ^ key->end) * golden ^ key->leader) * golden;
	struct block **link;

	if (!blocks->buckets)
		blocks->buckets = xcalloc(1U << BUCKET_BITS, sizeof(struct block *));
	link = &blocks->buckets[hash >> (64 - BUCKET_BITS)];
	while (*link && compare_keys(&(*link)->key, key))
		link = &(*link)->next;
	return link;
}

static struct block *find_or_make(struct blocks *blocks, struct block_key key, unsigned slot_count)
{
	size_t size = sizeof(struct block) + slot_count * sizeof(struct slot_sum);
	struct block **link = find(blocks, &key);

	if (!*link && blocks->memory_used >= blocks->memory_limit) {
		key = (struct block_key){ .leader = key.leader, .kind = BLOCK_OTHERS };
		link = find(blocks, &key);
	}
	if (!*link) {
		*link = memset(arena_take(&blocks->arena, size), 0, size);
		(*link)->key = key;
		(*link)->slot_count = slot_count;
		blocks->memory_used += size;
		blocks->all = grow_array(blocks->all, blocks->count, sizeof(struct block *));
		blocks->all[blocks->count++] = *link;
	}
	return *link;
}

void blocks_add(struct blocks *blocks, struct block_key key, const struct branch *branch,
		struct counter_geometry geometry, unsigned slot_count)
{
	struct block *block = find_or_make(blocks, key, slot_count);

	block->runs++;
	block->cycles += branch->flags[BRANCH_CYCLES];
	for (unsigned slot = 0; slot < MIN(slot_count, block->slot_count); slot++) {
		uint64_t count = branch_counter(branch->counter_word, geometry, slot);
		struct slot_sum *tally = &block->tallies[slot];

		tally->high += count >> 32;
		tally->low += count & UINT32_MAX;
		tally->saturated |= is_saturated(count, geometry);
	}
}

uint64_t block_average(const struct block *block, unsigned slot)
{
	const struct slot_sum *tally = &block->tallies[slot];
	uint64_t runs = block->runs;
	uint64_t high = tally->high + (tally->low >> 32);
	uint64_t rest = high % runs << 32 | (tally->low & UINT32_MAX);

	return (high / runs << 32) + rest / runs + (rest % runs != 0);
}

static int compare_blocks(const void *left, const void *right)
{
	const struct block *a = *(struct block *const *)left, *b = *(struct block *const *)right;

	if (a->key.leader == b->key.leader && a->cycles != b->cycles)
		return COMPARE(b->cycles, a->cycles);
	return compare_keys(&a->key, &b->key);
}

void blocks_sort(struct blocks *blocks)
{
	if (blocks->count)
		qsort(blocks->all, blocks->count, sizeof(struct block *), compare_blocks);
}

void blocks_release(struct blocks *blocks)
{
	free(blocks->all);
	free(blocks->buckets);
	arena_release(&blocks->arena);
	*blocks = (struct blocks){ 0 };
}
