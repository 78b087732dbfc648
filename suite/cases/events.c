#include "suite/cases/events.h"

static const uint64_t text_address = UINT64_C(0x00005581a2c40000);
/* Clocks and other software events that need no setting up. */
static const uint64_t software_events = 9;

uint64_t event_id(unsigned event)
{
	return 0x1a01 + event;
}

static unsigned count_events(const struct listing *listing)
{
	unsigned count = 0;

	for (size_t i = 0; i < listing->count; i++)
		count += value_has_kind(listing->lines[i], "attr");
	return count;
}

struct node add_event(struct listing *listing, uint64_t sample_type)
{
	unsigned event = count_events(listing);
	struct node attr = add_line(listing, "attr");

	set_text(attr, "name", "event%u", event);
	set(attr, "type", TYPE_SOFTWARE);
	set(attr, "config", event % software_events);
	set(attr, "sample_type", sample_type);
	append(array_in(attr, "ids"), event_id(event));
	return attr;
}

struct node add_branch_event(struct listing *listing, uint64_t sample_type,
			     uint64_t branch_sample_type)
{
	static const char *const names[] = { "cycles", "instructions" };
	unsigned event = count_events(listing) % ARRAY_SIZE(names);
	struct node attr = add_event(listing, sample_type | SAMPLE_BRANCH_STACK);

	set_text(attr, "name", "%s", names[event]);
	set(attr, "type", TYPE_HARDWARE);
	set(attr, "config", event);
	set(attr, "branch_sample_type", branch_sample_type);
	return attr;
}

static struct node feature_in(struct listing *listing, const char *name)
{
	for (size_t i = 0; i < listing->count; i++) {
		struct value *line = listing->lines[i];

		if (value_has_kind(line, "feature") && !strcmp(value_string_of(line, "name"), name))
			return (struct node){ &listing->arena, line };
	}
	return add_feature(listing, name);
}

void add_group(struct listing *listing, unsigned leader, unsigned members)
{
	struct node group = append_object(array_in(feature_in(listing, "group_desc"), "groups"));

	set_text(group, "name", "{anon_group}");
	set(group, "leader_idx", leader);
	set(group, "nr_members", members);
}

struct node add_sample_of(struct listing *listing, unsigned event)
{
	struct node sample = add_line(listing, "sample");

	set(sample, "identifier", event_id(event));
	return sample;
}

void set_sentinel(struct node sample, unsigned round)
{
	set(sample, "phys_addr", UINT64_C(0x00005e471ae10000) + round + 1);
}

struct node add_branch(struct node sample, unsigned index)
{
	struct node branch = append_object(array_in(sample, "branches"));

	/* Entries are newest first, so each lands a little before the previous one's source. */
	set(branch, "from", text_address + 0xfff0 - UINT64_C(0x130) * index);
	set(branch, "to", text_address + 0xfff0 - UINT64_C(0x130) * index + 0x11c);
	return branch;
}

void add_branches(struct node sample, unsigned depth)
{
	array_in(sample, "branches");
	for (unsigned i = 0; i < depth; i++)
		add_branch(sample, i);
}
