/* The shape of a branch stack: its depth, its addresses, and what is before and after it. */
#include "suite/cases/events.h"

enum {
	/*
	 * As many entries as a record of 65,528 bytes holds beside the usual fields
	 * and a sentinel.
	 */
	DEPTH_MAX = 2727,
};

static void build_depth(struct listing *listing, uint64_t depth)
{
	begin_case(listing, BRANCH_ADDRESSES,
		   "A stack of depth %u ends where the next field begins", (unsigned)depth);
	add_branch_event(listing, USUAL_SAMPLE | SAMPLE_SENTINEL, SAMPLE_BRANCH_ANY);
	for (unsigned round = 0; round < 2; round++) {
		struct node sample = add_line(listing, "sample");

		add_branches(sample, (unsigned)depth);
		set_sentinel(sample, round);
	}
}

static void build_deepest(struct listing *listing, uint64_t hw_index)
{
	struct node sample;

	begin_case(listing, BRANCH_ADDRESSES,
		   "The deepest stack that fits a record%s: its size needs all 16 bits",
		   hw_index ? ", after a hw_idx" : "");
	set_level(listing, LEVEL_THEORETICAL);
	add_branch_event(listing, USUAL_SAMPLE | SAMPLE_SENTINEL, SAMPLE_BRANCH_ANY | hw_index);
	sample = add_line(listing, "sample");
	if (hw_index)
		set(sample, "hw_idx", 7);
	add_branches(sample, DEPTH_MAX - (hw_index != 0));
	set_sentinel(sample, 0);
}

static void build_varying_depth(struct listing *listing, uint64_t unused)
{
	static const unsigned depths[] = { 3, 0, 1, 16, 2 };

	(void)unused;
	begin_case(
		listing, BRANCH_ADDRESSES,
		"Depth changes from sample to sample, and no entry survives from an earlier one");
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY);
	for (unsigned i = 0, index = 0; i < ARRAY_SIZE(depths); i++) {
		struct node sample = add_line(listing, "sample");

		add_branches(sample, 0);
		for (unsigned j = 0; j < depths[i]; j++)
			add_branch(sample, index++);
	}
}

static void build_addresses(struct listing *listing, uint64_t unused)
{
	struct node sample;

	(void)unused;
	begin_case(listing, BRANCH_ADDRESSES,
		   "Addresses use all 64 bits, and every byte tells where it came from");
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY);
	sample = add_line(listing, "sample");
	for (unsigned round = 0; round < 4; round++) {
		struct node branch = add_branch(sample, round);

		set(branch, "from", alternating(1, 64, round));
		set(branch, "to", alternating(2, 64, round));
	}
}

static const struct hw_idx_case {
	const char *name, *focus;
	uint64_t indexes[2];
	unsigned depth;
	const char *why;
} hw_idx_cases[] = {
	{ "hw-idx",
	  "sample.hw_idx",
	  { 0x0123456789abcdef, 0xfedcba9876543210 },
	  2,
	  "hw_idx is a plain 64-bit word between the count and the entries" },
	{ "hw-idx-all-ones",
	  "sample.hw_idx",
	  { UINT64_MAX, 0 },
	  2,
	  "A hw_idx of all ones, which a driver gives when it has no index" },
	{ "hw-idx-depth-0", "sample.hw_idx", { 7, 31 }, 0, "An empty stack still has its hw_idx" },
	{ "hw-idx-skipped",
	  BRANCH_ADDRESSES,
	  { 7, 31 },
	  3,
	  "A decoder that has no use for hw_idx must step over it, or each entry shifts by a word" },
};

static void build_hw_idx(struct listing *listing, uint64_t index)
{
	const struct hw_idx_case *each = &hw_idx_cases[index];

	begin_case(listing, each->focus, "%s", each->why);
	add_branch_event(listing, USUAL_SAMPLE | SAMPLE_SENTINEL,
			 SAMPLE_BRANCH_ANY | SAMPLE_BRANCH_HW_INDEX);
	for (unsigned round = 0; round < ARRAY_SIZE(each->indexes); round++) {
		struct node sample = add_line(listing, "sample");

		set(sample, "hw_idx", each->indexes[round]);
		add_branches(sample, each->depth);
		set_sentinel(sample, round);
	}
}

static void build_mixed_events(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(
		listing, BRANCH_ADDRESSES,
		"Of two events only the second has hw_idx, so the layout follows each sample's id");
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY);
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY | SAMPLE_BRANCH_HW_INDEX);
	for (unsigned round = 0; round < 4; round++) {
		struct node sample = add_sample_of(listing, round % 2);

		if (round % 2)
			set(sample, "hw_idx", round);
		add_branches(sample, 1 + round);
	}
}

void register_branch_stacks(struct registry *registry)
{
	static const unsigned depths[] = { 0, 1, 32 };

	for (size_t i = 0; i < ARRAY_SIZE(depths); i++)
		add_case(registry, build_depth, depths[i], "branch/depth-%u", depths[i]);
	add_case(registry, build_deepest, 0, "branch/depth-max");
	add_sweep(registry, build_deepest, SAMPLE_BRANCH_HW_INDEX, "branch/hw-idx-depth-max");
	add_case(registry, build_varying_depth, 0, "branch/depth-varying");
	add_case(registry, build_addresses, 0, "branch/addresses");
	for (size_t i = 0; i < ARRAY_SIZE(hw_idx_cases); i++)
		add_case(registry, build_hw_idx, i, "branch/%s", hw_idx_cases[i].name);
	add_case(registry, build_mixed_events, 0, "branch/hw-idx-one-event");
}
