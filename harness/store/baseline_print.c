/* Writes a baseline as JSON Lines, in an order that depends only on what it says. */
#include "generators/listing/print.h"
#include "harness/store/baseline.h"

static bool is_given(const struct baseline *baseline, const char *reason)
{
	for (size_t i = 0; i < baseline->part_count; i++)
		for (size_t at = 0; at < baseline->parts[i].entry_count; at++)
			if (!strcmp(baseline->parts[i].entries[at].reason, reason))
				return true;
	return false;
}

static void add_if_any(struct arena *arena, struct value *line, const char *key, const char *text)
{
	if (text)
		value_add_string(arena, line, key, text);
}

static struct value *entry_line(struct arena *arena, const struct baseline_entry *entry)
{
	struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT);

	value_add_string(arena, line, "case", entry->case_name);
	value_add_string(arena, line, "order", order_name(entry->order));
	if (*entry->field)
		value_add_string(arena, line, "field", entry->field);
	else
		value_add_string(arena, line, "verdict", verdict_names[entry->verdict]);
	if (entry->any_values) {
		value_add_string(arena, line, "digest", ANY_DIGEST);
	} else if (*entry->field) {
		value_add_number(arena, line, "count", entry->count);
		value_add_number(arena, line, "digest", entry->digest)->place.width = 64;
	}
	if (entry->absent)
		value_add_number(arena, line, "absent", 1);
	if (entry->unprinted)
		value_add_number(arena, line, "unprinted", entry->unprinted);
	if (entry->expected_output)
		value_add_number(arena, line, "expected", entry->expected_output)->place.width = 64;
	add_if_any(arena, line, "unseen", entry->unseen);
	value_add_string(arena, line, "reason", entry->reason);
	add_if_any(arena, line, "detail", entry->detail);
	return line;
}

static struct value *range_line(struct arena *arena, const struct baseline_range *range)
{
	struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT);

	value_add_string(arena, line, state_keys[range->state.kind], range->cases);
	for_each_order(order)
		if (!range->orders[other_order(order)])
			value_add_string(arena, line, "order", order_name(order));
	if (range->state.kind == STATE_NOT_SHOWN)
		value_add_string(arena, line, "why", unshown_names[range->state.unshown]);
	if (range->state.partly)
		value_add_number(arena, line, "partly", 1);
	return line;
}

static void print_shows_line(struct buffer *out, struct arena *arena,
			     const struct baseline_part *part, const struct key *key)
{
	struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT), *fields;
	SCOPED(words) paths = { 0 };

	value_add_string(arena, line, "shows", key->parent ? key->path : "*");
	if (!selection_has_whole(&part->shows, key, part->edition)) {
		fields = value_add(arena, line, "fields", VALUE_ARRAY);
		selection_list(&part->shows, key, part->edition, &paths);
		for (size_t i = 0; i < paths.count; i++)
			value_add_string(arena, fields, NULL,
					 paths.words[i] + strlen(key->path) + 1);
	}
	print_line(out, line);
}

/* A line for each kind of record and each feature, unless one line can say it of them all. */
static void print_shows(struct buffer *out, struct arena *arena, const struct baseline_part *part,
			const struct key *key)
{
	bool holds_lines = key == key_root() || key == key_find("feature");

	if (!selection_of(&part->shows, key))
		return;
	if (!holds_lines || selection_has_whole(&part->shows, key, part->edition)) {
		print_shows_line(out, arena, part, key);
		return;
	}
	for_each_key_of_edition(child, key, part->edition)
		print_shows(out, arena, part, child);
}

/* A wildcard would also cover the keys that the edition in progress has yet to add. */
static void print_later_shows(struct buffer *out, struct arena *arena,
			      const struct baseline_part *part)
{
	for_each_key(kind, key_root()) {
		struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT), *fields;

		value_add_string(arena, line, "shows", kind->path);
		fields = value_add(arena, line, "fields", VALUE_ARRAY);
		for_each_selected(field, &part->shows)
			if (field->edition > part->edition && path_covers(kind->path, field->path))
				value_add_string(arena, fields, NULL,
						 field->path + strlen(kind->path) + 1);
		if (value_first(fields))
			print_line(out, line);
	}
}

static void print_part(struct buffer *out, struct arena *arena, const struct baseline_part *part)
{
	struct value *line = value_add(arena, NULL, NULL, VALUE_OBJECT);
	SCOPED(selection) released = selection_copy(&part->shows);
	struct baseline_part up_to_edition = *part;

	add_if_any(arena, line, "target", part->target);
	add_if_any(arena, line, "version", part->version);
	value_add_number(arena, line, "edition", part->edition);
	value_add_string(arena, line, "judged_by", part->judged_by);
	print_line(out, line);
	selection_keep_edition(&released, part->edition);
	up_to_edition.shows = released;
	print_shows(out, arena, &up_to_edition, key_root());
	print_later_shows(out, arena, part);
	for (size_t i = 0; i < part->ranges.count; i++)
		print_line(out, range_line(arena, &part->ranges.list[i]));
	for (size_t i = 0; i < part->entry_count; i++) {
		arena_reset(arena);
		print_line(out, entry_line(arena, &part->entries[i]));
	}
}

void baseline_print(struct buffer *out, const struct baseline *baseline)
{
	SCOPED(arena) arena = { 0 };
	struct value *line = value_add(&arena, NULL, NULL, VALUE_OBJECT);

	value_add_number(&arena, line, "baseline", BASELINE_VERSION);
	add_if_any(&arena, line, "decoder", baseline->decoder);
	print_line(out, line);
	for (size_t i = 0; i < baseline->reason_count; i++) {
		line = value_add(&arena, NULL, NULL, VALUE_OBJECT);
		value_add_string(&arena, line, "reason", baseline->reasons[i].name);
		value_add_string(&arena, line, "text", baseline->reasons[i].text);
		if (is_given(baseline, baseline->reasons[i].name))
			print_line(out, line);
	}
	for (size_t i = 0; i < baseline->part_count; i++)
		print_part(out, &arena, &baseline->parts[i]);
}
