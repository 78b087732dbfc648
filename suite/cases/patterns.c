#include "suite/cases/patterns.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "suite/cases/events.h"

enum {
	ELEMENTS = 2,
	BYTES_SIZE = 8,
	/*
	 * User mode. Its complement is a guest's user mode, and neither makes perf
	 * load a kernel.
	 */
	MISC = 0x92ca,
	TAG_OF_IDS = 100,
};

struct filling {
	struct listing *listing;
	const struct pattern *pattern;
	unsigned round, tag;
	struct selection focused;
};

uint64_t pattern_id(unsigned round)
{
	return alternating(TAG_OF_IDS, 64, round);
}

struct node add_pattern_event(struct listing *listing)
{
	struct node attr = add_event(listing, USUAL_SAMPLE | SAMPLE_ID | SAMPLE_STREAM_ID);

	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		append(array_in(attr, "ids"), pattern_id(round));
	return attr;
}

static const char *inner_path(const struct filling *filling, const struct key *key)
{
	return key->path + strlen(filling->pattern->path) + 1;
}

static bool is_left_out(const struct filling *filling, const struct key *key)
{
	char *globs = xstrdup(filling->pattern->without ? filling->pattern->without : ""), *rest;
	bool found = false;

	for (char *glob = strtok_r(globs, ",", &rest); glob; glob = strtok_r(NULL, ",", &rest))
		found |= !fnmatch(glob, inner_path(filling, key), 0);
	free(globs);
	return found;
}

static const struct fixed_number *find_fixed(const struct filling *filling, const struct key *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(filling->pattern->fixed); i++) {
		const struct fixed_number *fixed = &filling->pattern->fixed[i];

		if (fixed->key && !strcmp(fixed->key, inner_path(filling, key)))
			return fixed;
	}
	return NULL;
}

/* Time rises, the ids are the event's, and -1 is the one cpu with high bits that perf accepts. */
static void fill_trailer(struct node trailer, unsigned round)
{
	set(trailer, "pid", alternating(TAG_OF_IDS + 1, 32, round));
	set(trailer, "tid", alternating(TAG_OF_IDS + 2, 32, round));
	set(trailer, "time", alternating(TAG_OF_IDS + 3, 64, !round));
	set(trailer, "id", pattern_id(round));
	set(trailer, "stream_id", alternating(TAG_OF_IDS + 4, 64, round));
	set(trailer, "cpu", round ? UINT32_MAX : 0);
	set(trailer, "identifier", pattern_id(round));
}

static void fill_field(struct filling *filling, struct node parent, const char *name,
		       const struct key *key)
{
	const struct fixed_number *fixed = find_fixed(filling, key);
	unsigned tag = ++filling->tag, round = filling->round;
	uint8_t bytes[BYTES_SIZE];

	if (fixed) {
		set(parent, name, fixed->number);
	} else if (key->type == VALUE_NUMBER) {
		set(parent, name, alternating(tag, key->width, round));
	} else if (key->type == VALUE_TEXT) {
		set_text(parent, name, "%.8s-%u%c", key->name, tag, 'a' + round);
	} else {
		store_u64(bytes, alternating(tag, 64, round), ORDER_BE);
		set_bytes(parent, name, (struct span){ bytes, sizeof(bytes) });
	}
	if (!selection_of(&filling->focused, key))
		add_focus(filling->listing, "%s", key->path);
	selection_mark(&filling->focused, key, SELECTED);
}

static void fill_members(struct filling *filling, struct node object, const struct key *parent);

static void fill_value(struct filling *filling, struct node parent, const char *name,
		       const struct key *key)
{
	if (key_is_field(key))
		fill_field(filling, parent, name, key);
	else
		fill_members(filling, object_in(parent, name), key);
}

static void fill_members(struct filling *filling, struct node object, const struct key *parent)
{
	for_each_key_of_edition(key, parent, key_find(filling->pattern->path)->edition) {
		if (is_left_out(filling, key))
			continue;
		if (!strcmp(key->name, "sample_id"))
			fill_trailer(object_in(object, key->name), filling->round);
		else if (!strcmp(key->name, "misc"))
			set(object, key->name, filling->round ? (uint16_t)~MISC : MISC);
		else if (!key->array)
			fill_value(filling, object, key->name, key);
		else
			for (unsigned i = 0; i < ELEMENTS; i++)
				fill_value(filling, array_in(object, key->name), NULL, key);
	}
}

struct node add_pattern(struct listing *listing, const struct pattern *pattern, unsigned round)
{
	const struct key *key = key_find(pattern->path);
	struct filling filling = { listing, pattern, round, .tag = (unsigned)key->name[0] };
	struct node line = key->parent == key_root() ? add_line(listing, key->name) :
						       add_feature(listing, key->name);

	for_each_value(path, value_member(listing->lines[0], "focus"))
		selection_mark(&filling.focused, key_find((const char *)path->span.bytes),
			       SELECTED);
	fill_members(&filling, line, key);
	selection_release(&filling.focused);
	return line;
}
