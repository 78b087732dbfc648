/* The flag word of a branch entry: each field, each bit, and each layout that it has had. */
#include "suite/cases/events.h"

enum {
	TYPE_COND = 1,
	TYPE_EXTENDED = 15, /* the type is in new_type */
	DEPTH = 32,
	/* Entries in each file of a sweep. */
	SWEEP_SIZE = 8192,
};

/* Deals entries into samples of an ordinary depth. */
struct stacks {
	struct listing *listing;
	struct node sample;
	unsigned count;
};

static struct stacks begin_stacks(struct listing *listing, uint64_t saved)
{
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY | saved);
	return (struct stacks){ .listing = listing };
}

static struct node next_branch(struct stacks *stacks)
{
	if (stacks->count % DEPTH == 0)
		stacks->sample = add_line(stacks->listing, "sample");
	return add_branch(stacks->sample, stacks->count++);
}

static void set_flag(struct node branch, enum branch_flag flag, uint64_t value)
{
	/* Without this key, the lowest bit of `reserved` would be the flag. */
	if (flag == BRANCH_RESERVED && !value_member(branch.value, "not_taken"))
		set(branch, "not_taken", 0);
	if (value)
		set(branch, branch_flag_name(flag), value);
}

static void focus_on_flags(struct listing *listing, enum branch_flag first, enum branch_flag last)
{
	for (enum branch_flag flag = first; flag <= last; flag++)
		add_focus(listing, "sample.branches.%s", branch_flag_name(flag));
}

/* Spreads a number over the fields up to `last`, lowest bits first. */
static void set_flags(struct node branch, uint64_t bits, enum branch_flag last)
{
	for (enum branch_flag flag = 0; flag <= last; flag++) {
		set_flag(branch, flag, bits & low_bits(branch_flag_width(flag)));
		bits >>= branch_flag_width(flag);
	}
}

/* What perf record would have asked for, to get the fields up to `last`. */
static uint64_t saved_up_to(enum branch_flag last)
{
	return (last >= BRANCH_TYPE ? SAMPLE_BRANCH_TYPE_SAVE : 0) |
	       (last >= BRANCH_PRIV ? SAMPLE_BRANCH_PRIV_SAVE : 0);
}

#define VALUES(...) { __VA_ARGS__ }, ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ }))

static const struct field_case {
	const char *name;
	enum branch_flag flag;
	uint32_t type; /* of every entry */
	uint32_t values[16];
	size_t count;
	const char *why;
	enum level level;
} field_cases[] = {
	{ "mispred", BRANCH_MISPRED, 0, VALUES(1, 0, 1, 1),
	  "mispred is the first flag: bit 0 on little-endian, bit 63 on big-endian", LEVEL_REAL },
	{ "predicted", BRANCH_PREDICTED, 0, VALUES(1, 0, 1, 1),
	  "predicted alone: bit 1 on little-endian, bit 62 on big-endian", LEVEL_REAL },
	{ "in-tx", BRANCH_IN_TX, 0, VALUES(1, 0, 1, 1),
	  "in_tx alone: bit 2 on little-endian, bit 61 on big-endian", LEVEL_REAL },
	{ "abort", BRANCH_ABORT, 0, VALUES(1, 0, 1, 1),
	  "abort alone: bit 3 on little-endian, bit 60 on big-endian", LEVEL_REAL },
	{ "cycles", BRANCH_CYCLES, 0,
	  VALUES(0x1234, 0xedcb, 1, 0x8000, 0x000f, 0x0ff0, 0xf000, 0x00ff, 0xffff, 0),
	  "cycles lies across three bytes, and asymmetric values show a swap or mirror inside it",
	  LEVEL_REAL },
	{ "type", BRANCH_TYPE, 0, VALUES(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0),
	  "Every branch type that stands by itself, from unknown to NO_TX", LEVEL_REAL },
	{ "spec", BRANCH_SPEC, 0, VALUES(1, 2, 3, 0),
	  "Every value of spec, the first field that Linux 6.1 took from the reserved bits",
	  LEVEL_REAL },
	{ "new-type", BRANCH_NEW_TYPE, TYPE_EXTENDED, VALUES(1, 2, 3, 4, 5, 6, 7, 0),
	  "Every defined new_type, under the type 15 that gives it meaning", LEVEL_REAL },
	{ "new-type-undefined", BRANCH_NEW_TYPE, TYPE_EXTENDED,
	  VALUES(8, 9, 10, 11, 12, 13, 14, 15),
	  "new_type 8 to 15 have no name yet, and overrun a table that has only the defined ones",
	  LEVEL_THEORETICAL },
	{ "new-type-unused", BRANCH_NEW_TYPE, TYPE_COND, VALUES(1, 2, 4, 7),
	  "A new_type under a type other than 15 must not change that type", LEVEL_THEORETICAL },
	{ "priv", BRANCH_PRIV, 0, VALUES(1, 2, 3, 0),
	  "Every defined priv, a field that crosses the middle of the word", LEVEL_REAL },
	{ "priv-undefined", BRANCH_PRIV, 0, VALUES(4, 5, 6, 7),
	  "priv 4 to 7 have no name yet, and their top bit is in the other half of the word",
	  LEVEL_THEORETICAL },
	{ "reserved", BRANCH_RESERVED, 0, VALUES(0x091a2b3c, 0x36e5d4c3, 0x20000000, 1, 0),
	  "Bits that a later kernel may use must not leak into today's fields", LEVEL_THEORETICAL },
};

static void build_field(struct listing *listing, uint64_t index)
{
	const struct field_case *field = &field_cases[index];
	struct stacks stacks;

	begin_case(listing, field->type ? "sample.branches.type" : "", "%s", field->why);
	set_level(listing, field->level);
	focus_on_flags(listing, field->flag, field->flag);
	stacks = begin_stacks(listing, saved_up_to(field->flag));
	for (size_t i = 0; i < field->count; i++) {
		struct node branch = next_branch(&stacks);

		set_flag(branch, BRANCH_TYPE, field->type);
		set_flag(branch, field->flag, field->values[i]);
	}
}

static void build_walk(struct listing *listing, uint64_t background)
{
	struct stacks stacks;

	begin_case(listing, "", "Each of the flag word's 64 bits is in turn the only one %s",
		   background ? "clear" : "set");
	set_level(listing, LEVEL_THEORETICAL);
	/* A decoder that follows the kernel's header shows not_taken as a part of `reserved`. */
	focus_on_flags(listing, 0, BRANCH_PRIV);
	focus_on_flags(listing, BRANCH_RESERVED, BRANCH_RESERVED);
	stacks = begin_stacks(listing, saved_up_to(BRANCH_RESERVED));
	for (unsigned bit = 0; bit < 64; bit++)
		set_flags(next_branch(&stacks), background ^ BIT(bit), BRANCH_RESERVED);
}

static const struct layout {
	const char *release;
	enum branch_flag last;
} layouts[] = {
	{ "3.4", BRANCH_PREDICTED }, { "3.11", BRANCH_ABORT }, { "4.3", BRANCH_CYCLES },
	{ "4.14", BRANCH_TYPE },     { "6.1", BRANCH_PRIV },
};

static void build_layout(struct listing *listing, uint64_t index)
{
	static const uint32_t entries[][BRANCH_FLAG_COUNT] = {
		{ 1, 0, 1, 0, 0x1234, 4, 1, 0, 1 },  { 0, 1, 0, 1, 0xedcb, 11, 2, 0, 2 },
		{ 0, 1, 1, 1, 0x0001, 1, 3, 0, 3 },  { 1, 0, 0, 0, 0x8000, 6, 0, 0, 1 },
		{ 0, 1, 0, 0, 0x0143, 15, 1, 2, 1 },
	};
	const struct layout *layout = &layouts[index];
	/* The last entry has an extended type. */
	size_t count = ARRAY_SIZE(entries) - (layout->last < BRANCH_NEW_TYPE);
	struct stacks stacks;

	begin_case(listing, "", "The flag word as Linux %s fills it: every field up to %s together",
		   layout->release, branch_flag_name(layout->last));
	focus_on_flags(listing, 0, layout->last);
	stacks = begin_stacks(listing, saved_up_to(layout->last));
	for (size_t i = 0; i < count; i++) {
		struct node branch = next_branch(&stacks);

		for (enum branch_flag flag = 0; flag <= layout->last; flag++)
			set_flag(branch, flag, entries[i][flag]);
	}
}

static void build_cycles_sweep(struct listing *listing, uint64_t first)
{
	struct stacks stacks;

	begin_case(listing, "sample.branches.cycles", "Every value of cycles from %u to %u",
		   (unsigned)first, (unsigned)first + SWEEP_SIZE - 1);
	stacks = begin_stacks(listing, 0);
	for (unsigned i = 0; i < SWEEP_SIZE; i++)
		set_flag(next_branch(&stacks), BRANCH_CYCLES, first + i);
}

/* `part` is the bits of the flags, cycles left out, above those that one file counts through. */
static void build_flags_sweep(struct listing *listing, uint64_t part)
{
	struct stacks stacks;

	begin_case(listing, "",
		   "Every combination of the flags but cycles, with priv %u and %s new_type",
		   (unsigned)part / 2, part % 2 ? "an undefined" : "a defined");
	set_level(listing, LEVEL_THEORETICAL);
	focus_on_flags(listing, 0, BRANCH_ABORT);
	focus_on_flags(listing, BRANCH_TYPE, BRANCH_PRIV);
	stacks = begin_stacks(listing, saved_up_to(BRANCH_PRIV));
	for (unsigned i = 0; i < SWEEP_SIZE; i++) {
		struct node branch = next_branch(&stacks);
		uint64_t bits = part * SWEEP_SIZE + i;

		for (enum branch_flag flag = 0; flag <= BRANCH_PRIV; flag++) {
			if (flag == BRANCH_CYCLES)
				continue;
			set_flag(branch, flag, bits & low_bits(branch_flag_width(flag)));
			bits >>= branch_flag_width(flag);
		}
	}
}

void register_branch_flags(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(field_cases); i++)
		add_case(registry, build_field, i, "branch/%s", field_cases[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		add_case(registry, build_layout, i, "branch/layout-%s", layouts[i].release);
	add_case(registry, build_walk, 0, "branch/walking-one");
	add_case(registry, build_walk, UINT64_MAX, "branch/walking-zero");

	for (unsigned first = 0; first <= UINT16_MAX; first += SWEEP_SIZE)
		add_sweep(registry, build_cycles_sweep, first, "branch/sweep-cycles-%u-%u", first,
			  first + SWEEP_SIZE - 1);
	for (unsigned part = 0; part < 2U << branch_flag_width(BRANCH_PRIV); part++)
		add_sweep(registry, build_flags_sweep, part, "branch/sweep-priv-%u-new-type-%s",
			  part / 2, part % 2 ? "undefined" : "defined");
}
