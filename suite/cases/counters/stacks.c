/* Where the counter words are in a sample, and which events they belong to. */
#include "suite/cases/counting.h"
#include "suite/programs/code.h"

enum {
	/*
	 * As many entries as a record of 65,528 bytes holds beside the usual fields
	 * and a sentinel.
	 */
	DEPTH_MAX = 2045,
};

static void add_intel_machine(struct listing *listing)
{
	add_geometry(add_feature(listing, "cpu_pmu_caps"), intel_geometry);
	add_code_mapping(listing);
}

static const struct shape {
	const char *name, *focus;
	bool hw_index, sentinel;
	unsigned depth;
	const char *why;
} shapes[] = {
	{ "hw-idx", COUNTS, true, false, 3,
	  "hw_idx moves the entries, and so the counter words after them" },
	{ "sentinel", BRANCH_ADDRESSES, false, true, 3,
	  "A decoder that has no use for counters must step over them to find the next field" },
	{ "hw-idx-sentinel", COUNTS, true, true, 3,
	  "hw_idx, entries, counter words and then another field" },
	{ "depth-0", BRANCH_ADDRESSES, false, true, 0, "An empty stack has no counter words" },
	{ "depth-max", COUNTS, false, true, DEPTH_MAX,
	  "The deepest stack with counters that fits a record" },
};

static void build_shape(struct listing *listing, uint64_t index)
{
	const struct shape *shape = &shapes[index];

	begin_case(listing, shape->focus, "%s", shape->why);
	if (shape->depth == DEPTH_MAX)
		set_level(listing, LEVEL_THEORETICAL);
	add_counter_group(listing, intel_geometry.count,
			  USUAL_SAMPLE | (shape->sentinel ? SAMPLE_SENTINEL : 0),
			  COUNTING | (shape->hw_index ? SAMPLE_BRANCH_HW_INDEX : 0));
	add_intel_machine(listing);
	for (unsigned round = 0; round < 2; round++) {
		struct counted_sample sample = add_counted_sample(listing, 0);

		if (shape->hw_index)
			set(sample.node, "hw_idx", 7 + round);
		for (unsigned i = 0; i < shape->depth; i++)
			set(add_counted_branch(&sample), "counter_word",
			    (0x39 + 0x55 * i + round) &
				    low_bits(intel_geometry.count * intel_geometry.width));
		if (shape->sentinel)
			set_sentinel(sample.node, round);
	}
}

static const struct grouping {
	const char *name;
	/* A letter for each event: c counts and n does not. A capital starts a group. */
	const char *events;
	uint64_t sampling; /* a bit for each event that has a sample */
	const char *why;
} groupings[] = {
	{ "group-one-event", "C", 1, "An event that is in no group takes the first slot" },
	{ "group-two-events", "Cc", 1, "Two events leave two of the four slots empty" },
	{ "group-gap", "Cncncc", 1, "Members that do not count take no slot" },
	{ "group-leader-not-counting", "Ncccc", 1,
	  "The leader's samples have counter words because its members count, though it does not" },
	{ "group-member-samples", "Cccc", 5,
	  "Slots are numbered from the leader, whichever member took the sample" },
	{ "two-groups", "CcccCccc", 0x11, "Each group numbers its slots from zero" },
	{ "two-groups-one-counting", "NnCccc", 5,
	  "Only the samples of the group that counts have counter words" },
};

static bool leads(char event)
{
	return event == 'C' || event == 'N';
}

static bool counts(char event)
{
	return event == 'C' || event == 'c';
}

static unsigned group_size(const char *leader)
{
	return 1 + (unsigned)strcspn(leader + 1, "CN");
}

static void add_group_sample(struct listing *listing, const char *events, unsigned event)
{
	struct counted_sample sample = add_counted_sample(listing, event);
	const char *leader = events + event;
	unsigned slots = 0;

	while (!leads(*leader))
		leader--;
	for (unsigned i = 0; i < group_size(leader); i++)
		slots += counts(leader[i]);
	for (unsigned i = 0; i < 3; i++) {
		struct node branch = add_counted_branch(&sample);

		for (unsigned slot = 0; slots && slot < intel_geometry.count; slot++)
			append(array_in(branch, "counters"),
			       slot < slots ?
				       (1 + slot + i + event) & low_bits(intel_geometry.width) :
				       0);
	}
}

static void build_grouping(struct listing *listing, uint64_t index)
{
	const struct grouping *grouping = &groupings[index];
	const char *events = grouping->events;

	begin_case(listing, COUNTS, "%s", grouping->why);
	for (unsigned i = 0; events[i]; i++)
		add_counter_event(listing, i, USUAL_SAMPLE,
				  counts(events[i]) ? COUNTING : SAMPLE_BRANCH_ANY);
	for (unsigned i = 0; events[i]; i++)
		if (leads(events[i]) && group_size(events + i) > 1)
			add_group(listing, i, group_size(events + i));
	add_intel_machine(listing);
	for (unsigned i = 0; events[i]; i++)
		if (grouping->sampling & BIT(i))
			add_group_sample(listing, events, i);
}

/* No count follows a saturated one, since perf's histogram would mark both with a '+'. */
static void build_histogram(struct listing *listing, uint64_t unused)
{
	static const struct {
		unsigned cycles, branches, misses;
	} blocks[] = {
		{ 3, 1, 0 },   { 2, 2, 0 }, { 28, 2, 1 }, { 46, 3, 0 },
		{ 524, 1, 1 }, { 9, 0, 0 }, { 1, 1, 0 },
	};

	(void)unused;
	begin_case(
		listing, "sample.branches.counter_word,sample.branches.cycles",
		"Two passes over blocks of several instructions, as perf report --total-cycles sums them");
	add_counter_group(listing, 2, USUAL_SAMPLE, COUNTING);
	add_intel_machine(listing);
	for (unsigned pass = 0; pass < 2; pass++) {
		struct counted_sample sample = add_counted_sample(listing, 0);

		sample.block = CODE_LONG_BLOCKS - 1;
		set(sample.node, "ip", code_block_branch(sample.block));
		for (size_t i = 0; i < ARRAY_SIZE(blocks); i++) {
			struct node branch = add_counted_branch(&sample);

			set(branch, blocks[i].misses ? "mispred" : "predicted", 1);
			set(branch, "cycles", blocks[i].cycles + 2 * pass);
			set(branch, "counter_word",
			    blocks[i].branches | blocks[i].misses << intel_geometry.width);
		}
	}
}

void register_counters_stacks(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		(shapes[i].depth == DEPTH_MAX ? add_sweep : add_case)(
			registry, build_shape, i, "counters/%s", shapes[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(groupings); i++)
		add_case(registry, build_grouping, i, "counters/%s", groupings[i].name);
	add_case(registry, build_histogram, 0, "counters/histogram");
}
