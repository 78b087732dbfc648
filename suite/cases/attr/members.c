/* The plain members of an attr, one at a time, and the sizes that it has had. */
#include "suite/cases/events.h"

enum {
	USUAL_SIZE = 112,
	SIZE_OF_NO_RELEASE = 88,
	SIZE_FUTURE = 160,
};

static const struct member {
	const char *name, *key;
	unsigned size;
	const char *why;
} members[] = {
	{ "type", "type", USUAL_SIZE, "type has 32 bits: PMUs get their numbers at run time" },
	{ "config", "config", USUAL_SIZE,
	  "config has 64 bits: a hybrid machine puts the PMU in the top half" },
	{ "sample-period", "sample_period", USUAL_SIZE, "sample_period has 64 bits" },
	{ "wakeup-events", "wakeup_events", USUAL_SIZE,
	  "wakeup_events shares a word with bp_type" },
	{ "bp-type", "bp_type", USUAL_SIZE, "bp_type shares a word with wakeup_events" },
	{ "bp-addr", "bp_addr", USUAL_SIZE,
	  "bp_addr, which is also config1, ends the first published attr" },
	{ "bp-len", "bp_len", USUAL_SIZE,
	  "bp_len, which is also config2, was the first member added" },
	{ "sample-regs-user", "sample_regs_user", USUAL_SIZE,
	  "sample_regs_user is one 64-bit mask, not an array of longs" },
	{ "sample-stack-user", "sample_stack_user", USUAL_SIZE,
	  "sample_stack_user shares a word with clockid" },
	{ "clockid", "clockid", USUAL_SIZE,
	  "clockid is signed, and took the place of padding that needed no swap" },
	{ "sample-regs-intr", "sample_regs_intr", USUAL_SIZE,
	  "sample_regs_intr is one 64-bit mask, which says what registers a sample holds" },
	{ "aux-watermark", "aux_watermark", USUAL_SIZE,
	  "aux_watermark shares a word with two 16-bit members" },
	{ "sample-max-stack", "sample_max_stack", USUAL_SIZE, "sample_max_stack has only 16 bits" },
	{ "reserved-2", "__reserved_2", USUAL_SIZE,
	  "The 16 reserved bits after sample_max_stack must not leak into it" },
	{ "aux-sample-size", "aux_sample_size", 120,
	  "aux_sample_size shares a word with aux_action" },
	{ "sig-data", "sig_data", 128,
	  "sig_data came with size 128, and must be swapped like the rest" },
	{ "config3", "config3", 136,
	  "config3 came with size 136, and must be swapped like the rest" },
	{ "config4", "config4", 144,
	  "config4 came with size 144, and must be swapped like the rest" },
};

static void build_member(struct listing *listing, uint64_t index)
{
	const struct member *member = &members[index];
	const struct key *key = key_child(key_find("attr"), member->key);

	begin_case(listing, key->path, "%s", member->why);
	if (key == key_find("attr.__reserved_2"))
		set_invalid(listing);
	for (unsigned round = 0; round < 2; round++) {
		struct node attr = add_event(listing, USUAL_SAMPLE);

		set(attr, "size", member->size);
		/* A raw event may have any config. */
		set(attr, "type", TYPE_RAW);
		set(attr, key->name, alternating(8 + (unsigned)index, key->width, round));
	}
	/*
	 * perf prints these two nowhere, and gives a plug-in an attr only with one of
	 * its samples.
	 */
	if (key == key_find("attr.config3") || key == key_find("attr.config4")) {
		add_sample_of(listing, 0);
		add_sample_of(listing, 1);
	}
}

static const struct mask {
	const char *name, *key;
	unsigned defined; /* bits */
} masks[] = {
	{ "sample-type", "sample_type", 25 },
	{ "read-format", "read_format", 5 },
	{ "branch-sample-type", "branch_sample_type", 20 },
};

/* Only the first event has samples, so the others' masks need not describe any. */
static void add_masks(struct listing *listing, const struct mask *mask, uint64_t bits)
{
	bool sample_type = !strcmp(mask->key, "sample_type");

	add_event(listing, USUAL_SAMPLE);
	for (unsigned round = 0; round < 2; round++)
		set(add_event(listing, USUAL_SAMPLE), mask->key,
		    (alternating(mask->defined, 64, round) & bits) |
			    (sample_type ? USUAL_SAMPLE : 0));
	add_focus(listing, "attr.%s", mask->key);
}

static void build_mask(struct listing *listing, uint64_t index)
{
	const struct mask *mask = &masks[index];

	begin_case(listing, "",
		   "%s is a plain integer, not a bitfield: its %u bits stay where they are",
		   mask->key, mask->defined);
	add_masks(listing, mask, low_bits(mask->defined));
}

static void build_undefined_mask(struct listing *listing, uint64_t index)
{
	const struct mask *mask = &masks[index];

	begin_case(listing, "", "Bits of %s from a later kernel, in events that have no samples",
		   mask->key);
	set_invalid(listing);
	add_masks(listing, mask, ~low_bits(mask->defined));
}

/* The second event and its sample show whether the first attr was stepped over. */
static struct node add_sized_events(struct listing *listing, uint64_t size)
{
	struct node first = { 0 };

	for (unsigned event = 0; event < 2; event++) {
		struct node attr = add_event(listing, USUAL_SAMPLE);

		set(attr, "size", size);
		set(attr, "sample_period", 100003 + event);
		if (!event)
			first = attr;
	}
	add_sample_of(listing, 0);
	add_sample_of(listing, 1);
	return first;
}

#define SIZE_FOCUS "attr.size,attr.sample_period"

static void build_size(struct listing *listing, uint64_t size)
{
	/* A decoder need not tell 0 from 64, which it stands for. */
	const char *focus = size > ATTR_SIZE_FIRST ? SIZE_FOCUS : "attr.sample_period";

	if (!size)
		begin_case(listing, focus,
			   "A size of 0 stands for the first published attr, of 64 bytes");
	else if (size > FIRST_EDITION_ATTR_SIZE)
		begin_case(listing, focus,
			   "An attr from a later kernel, whose new members are all zero");
	else
		begin_case(
			listing, focus,
			"Attrs of %u bytes: the file says how long they are, not the decoder's header",
			(unsigned)size);
	/* perf refuses an attr that is longer than its own on purpose. */
	if (size == SIZE_OF_NO_RELEASE || size > FIRST_EDITION_ATTR_SIZE)
		set_invalid(listing);
	add_sized_events(listing, size);
}

static void build_tail(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, SIZE_FOCUS ",attr.tail",
		   "An attr from a later kernel, which uses its new members");
	set_invalid(listing);
	set_counting_bytes(add_sized_events(listing, SIZE_FUTURE), "tail",
			   SIZE_FUTURE - FIRST_EDITION_ATTR_SIZE, 0x78);
}

void register_attr_members(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(members); i++)
		add_case(registry, build_member, i, "attr/%s", members[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
		add_case(registry, build_mask, i, "attr/%s", masks[i].name);
		add_case(registry, build_undefined_mask, i, "attr/%s-undefined", masks[i].name);
	}
	add_case(registry, build_size, 0, "attr/size-0");
	for (unsigned size = 64; size <= FIRST_EDITION_ATTR_SIZE; size += 8)
		add_case(registry, build_size, size, "attr/size-%u", size);
	add_case(registry, build_size, SIZE_FUTURE, "attr/size-future");
	add_case(registry, build_tail, 0, "attr/size-future-in-use");
}
