/*
 * The two bitfields of an attr: the flag word and aux_action. One file holds an event
 * for each bit.
 */
#include "suite/cases/events.h"

enum {
	SIZE_WITH_AUX_ACTION = 120,
	AUX_ACTIONS_DEFINED = 3,
};

/* All events of a file must agree on sample_id_all, so its bit walks in files of its own. */
static bool walks(const struct key *key)
{
	return strcmp(key->name, "sample_id_all") != 0;
}

#define for_each_flag(key)                                      \
	for (const struct key *key = key_find("attr.disabled"); \
	     strcmp((key)->name, "__reserved_1") != 0; (key) = (key)->next)

static struct node add_flagged_event(struct listing *listing, uint64_t background)
{
	struct node attr = add_event(listing, USUAL_SAMPLE);

	for_each_flag(key)
		set(attr, key->name, background & low_bits(key->width));
	return attr;
}

static void build_walk(struct listing *listing, uint64_t background)
{
	begin_case(listing, "",
		   "Each named bit of the flag word but sample_id_all is in turn the only one %s",
		   background ? "clear" : "set");
	if (background)
		set_invalid(listing);
	for_each_flag(key) {
		if (!walks(key))
			continue;
		add_focus(listing, "%s", key->path);
		for (unsigned bit = 0; bit < key->width; bit++)
			set(add_flagged_event(listing, background), key->name,
			    (background ^ BIT(bit)) & low_bits(key->width));
	}
}

static void build_sample_id_all(struct listing *listing, uint64_t background)
{
	struct node attr;

	begin_case(listing, "attr.sample_id_all",
		   "sample_id_all, on which the events of a file must agree, is %s",
		   background ? "clear between set neighbours" : "the only flag set");
	attr = add_flagged_event(listing, 0);
	set(attr, "sample_id_all", !background);
	set(attr, "mmap_data", background & 1);
	set(attr, "exclude_host", background & 1);
}

static void build_reserved_walk(struct listing *listing, uint64_t unused)
{
	const struct key *reserved = key_find("attr.__reserved_1");

	(void)unused;
	begin_case(
		listing, reserved->path,
		"Each reserved bit of the flag word is in turn the only one set, as a later kernel may");
	set_invalid(listing);
	for (unsigned bit = 0; bit < reserved->width; bit++)
		set(add_flagged_event(listing, 0), reserved->name, BIT(bit));
}

static void build_precise_ip(struct listing *listing, uint64_t level)
{
	begin_case(listing, "attr.precise_ip",
		   "precise_ip is %u: its two bits lie in different bytes, and %s", (unsigned)level,
		   level % 3 ? "mirroring them exchanges 1 and 2" :
			       "must not mix with their neighbours");
	struct node attr = add_event(listing, USUAL_SAMPLE);

	set_text(attr, "name", "cycles%s%.*s", level ? ":" : "", (int)level, "ppp");
	set(attr, "type", TYPE_HARDWARE);
	set(attr, "precise_ip", level);
	set(attr, "watermark", !level);
	set(attr, "mmap_data", !level);
}

static void add_aux_actions(struct listing *listing, unsigned first, unsigned end,
			    uint64_t background)
{
	for (unsigned bit = first; bit < end; bit++) {
		struct node attr = add_event(listing, USUAL_SAMPLE);

		set(attr, "size", SIZE_WITH_AUX_ACTION);
		set(attr, "aux_action", background ^ BIT(bit));
	}
}

static void build_aux_action_walk(struct listing *listing, uint64_t background)
{
	begin_case(
		listing, "attr.aux_action",
		"aux_action is a bitfield of its own, and each of its flags is in turn the only one %s",
		background ? "clear" : "set");
	/* The kernel takes no event that both pauses and resumes. */
	if (background)
		set_invalid(listing);
	add_aux_actions(listing, 0, AUX_ACTIONS_DEFINED, background);
}

static void build_aux_action_reserved_walk(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(
		listing, "attr.aux_action",
		"Each reserved bit of aux_action is in turn the only one set, as a later kernel may");
	set_invalid(listing);
	add_aux_actions(listing, AUX_ACTIONS_DEFINED, key_find("attr.aux_action")->width, 0);
}

void register_attr_flags(struct registry *registry)
{
	add_case(registry, build_walk, 0, "attr/walking-one");
	add_case(registry, build_walk, UINT64_MAX, "attr/walking-zero");
	add_case(registry, build_sample_id_all, 0, "attr/sample-id-all-walking-one");
	add_case(registry, build_sample_id_all, UINT64_MAX, "attr/sample-id-all-clear");
	add_case(registry, build_reserved_walk, 0, "attr/reserved-walking-one");
	for (unsigned level = 0; level < 4; level++)
		add_case(registry, build_precise_ip, level, "attr/precise-ip-%u", level);
	add_case(registry, build_aux_action_walk, 0, "attr/aux-action-walking-one");
	add_case(registry, build_aux_action_walk, low_bits(AUX_ACTIONS_DEFINED),
		 "attr/aux-action-walking-zero");
	add_case(registry, build_aux_action_reserved_walk, 0,
		 "attr/aux-action-reserved-walking-one");
}
