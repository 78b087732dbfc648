/* The lines of plugin_main.c, and what may be believed of them. */
#include "generators/format/keys.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

static const char *const plugin_only[] = {
	"identifier", "id", "stream_id", "raw", "hw_idx", "cgroup",
};

/*
 * perf delivers a sample that has read values once for each counter that moved,
 * under that counter's id and attr: perhaps never.
 */
void merge_plugin_sample(struct arena *arena, struct value *sample, struct value *view)
{
	bool per_counter = value_member(sample, "read");

	if (view) {
		if (per_counter) {
			value_remove(view, "identifier");
			value_remove(view, "id");
		} else if (value_member(view, "id") && value_member(view, "identifier")) {
			set_null(arena, view, "identifier"); /* perf keeps only the later one */
		}
		overlay(arena, sample, view);
	}
	if (view && !per_counter)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(plugin_only); i++)
		if (!value_member(sample, plugin_only[i]))
			set_null(arena, sample, plugin_only[i]);
}

static bool agrees(const struct value *listed, const struct value *view, const struct key *key)
{
	const struct value *member = value_member(listed, key->name);
	uint64_t seen = value_number_of(view, key->name), number;

	if (value_is(member, VALUE_OBJECT))
		return (seen & value_number_of(member, "mask")) == value_number_of(member, "bits");
	return value_to_number(member, key->width, &number) != NUMBER_OK || number == seen;
}

static bool may_be(const struct value *listed, const struct value *view, struct span name)
{
	const struct value *listed_name = value_member(listed, "name");

	if (!value_is(listed_name, VALUE_TEXT) || !span_equal(listed_name->span, name))
		return false;
	for_each_key(key, key_find("attr"))
		if (key->type == VALUE_NUMBER && !key->array && !agrees(listed, view, key))
			return false;
	return true;
}

/* The plug-in is not told which attr it has, and sees none that has no samples. */
static struct value *identify(struct listing *attrs, const struct value *view)
{
	struct value *found = NULL;
	struct span name;

	if (attrs->count == 1)
		return attrs->lines[0];
	if (!value_to_bytes(value_member(view, "name"), &attrs->arena, &name))
		return NULL;
	for (size_t i = 0; i < attrs->count; i++) {
		if (!may_be(attrs->lines[i], view, name))
			continue;
		if (found)
			return NULL;
		found = attrs->lines[i];
	}
	return found;
}

void merge_plugin_attr(struct listing *attrs, const struct value *view)
{
	struct value *attr = identify(attrs, view);

	for_each_value(member, attr) {
		const struct value *seen = value_member(view, member->key);
		bool gap = member->type == VALUE_NULL ||
			   (member->type == VALUE_OBJECT && attr_prints_bit_names(member->key));

		if (gap && value_is(seen, VALUE_NUMBER))
			set_number(&attrs->arena, attr, member->key, seen->number);
	}
}
