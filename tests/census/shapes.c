/* One line: its kind and misc, the shapes of its names and arrays, and its padding. */
#include <inttypes.h>

#include "generators/format/keys.h"
#include "generators/format/layouts.h"
#include "tests/census/census.h"

enum {
	CPUMODE_MASK = 7,
	MISC_BITS = 16,
	FIRST_VENDOR_FEATURE = 128,
	FIRST_VENDOR_RECORD = 1 << 15,
	CONTEXT_COUNT = 4095, /* the markers of a call chain are the highest addresses */
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Decoders tell the kernel, modules and anonymous memory by the name of the map. */
static const char *shape_of_file_name(const char *name)
{
	if (starts_with(name, "[kernel.kallsyms]"))
		return name[strlen("[kernel.kallsyms]")] ? "the kernel with a symbol" :
							   "the kernel";
	if (*name == '[')
		return "in brackets";
	if (starts_with(name, "//"))
		return "anonymous";
	if (strstr(name, " (deleted)"))
		return "deleted";
	if (strstr(name, ".ko"))
		return "a module";
	return *name == '/' ? "a path" : "no path";
}

static void note_text(struct census *census, const struct key *key, const struct value *value)
{
	const char *text = (const char *)value->span.bytes;
	bool ascii = true;

	for (size_t i = 0; i < value->span.size; i++)
		ascii &= value->span.bytes[i] >= ' ' && value->span.bytes[i] <= '~';
	NOTE(census, !*text, "%s is empty", key->path);
	NOTE(census, !ascii, "%s is not printable ASCII", key->path);
	if (!*text || (strcmp(key->name, "filename") != 0 && strcmp(key->name, "comm") != 0))
		return;
	NOTE(census, strchr(text, ' '), "%s has a space", key->path);
	NOTE(census, *key->name == 'f', "%s is %s", key->path, shape_of_file_name(text));
}

/* These numbers mean "none" or "all" to a decoder. */
static void note_number(struct census *census, const struct key *key, uint64_t number)
{
	static const char *const special[] = { "pid",	 "tid",	     "cpu", "ip", "from",
					       "period", "dyn_size", "len", "abi" };

	for (size_t i = 0; i < ARRAY_SIZE(special); i++) {
		if (strcmp(key->name, special[i]) != 0 || starts_with(key->path, "feature.cpu"))
			continue;
		/* A trailer is the same in any record. */
		const char *path = strstr(key->path, "sample_id.") ?
					   strstr(key->path, "sample_id.") :
					   key->path;

		NOTE(census, !number && strcmp(key->name, "cpu") != 0, "%s is 0", path);
		NOTE(census, number == low_bits(key->width), "%s is -1", path);
	}
}

static void note_values(struct census *census, const struct key *key, const struct value *value)
{
	if (!key)
		return;
	if (value->type == VALUE_TEXT)
		note_text(census, key, value);
	else if (value->type == VALUE_NUMBER)
		note_number(census, key, value->number);
	NOTE(census, value->type == VALUE_ARRAY && !value->first, "%s is empty", key->path);
	NOTE(census, value->type == VALUE_BYTES && !value->span.size, "%s is empty", key->path);
	NOTE(census,
	     value->type == VALUE_BYTES && !strcmp(key->name, "build_id") &&
		     value->span.size != BUILD_ID_SIZE,
	     "%s is shorter than 20 bytes", key->path);
	for_each_value(child, value)
		note_values(census, child->key ? key_child(key, child->key) : key, child);
}

static void note_misc(struct census *census, const char *what, const struct value *holder)
{
	uint64_t misc = value_number_of(holder, "misc");

	NOTE(census, value_member(holder, "misc"), "%s has cpumode %" PRIu64, what,
	     misc & CPUMODE_MASK);
	for (unsigned bit = 3; bit < MISC_BITS; bit++)
		NOTE(census, misc >> bit & 1, "%s has bit %u of misc", what, bit);
}

static bool is_context(uint64_t address)
{
	return address >= -(uint64_t)CONTEXT_COUNT;
}

static void note_sample(struct census *census, const struct line *line)
{
	const struct value *sample = line->value, *chain = value_member(sample, "callchain");
	const struct value *stack = value_member(sample, "stack_user");
	const struct value *raw = value_member(sample, "raw");
	const struct event *event = &census->recording.events[line->event];

	NOTE(census, value_first(chain) && !is_context(chain->first->number),
	     "sample.callchain starts without a context");
	NOTE(census, value_first(chain) && is_context(chain->last->number),
	     "sample.callchain ends with a context");
	for_each_value(entry, chain)
		NOTE(census, !entry->number, "sample.callchain has an address of 0");
	NOTE(census,
	     stack && value_number_of(stack, "dyn_size") < value_member(stack, "data")->span.size,
	     "sample.stack_user is partly filled");
	NOTE(census, value_member(sample, "tail"), "sample has bytes to spare");
	NOTE(census, raw && (raw->span.size + 4) % 8, "sample.raw does not end on 8 bytes");
	NOTE(census,
	     value_member(sample, "branches") && !value_member(sample, "hw_idx") &&
		     event->branch_sample_type & SAMPLE_BRANCH_HW_INDEX,
	     "sample.branches lacks its hw_idx");
}

static void note_map(struct census *census, const char *kind, const struct value *map)
{
	uint64_t address = value_number_of(map, "addr"),
		 end = address + value_number_of(map, "len");

	NOTE(census,
	     value_number_of(map, "pid") == UINT32_MAX &&
		     (value_number_of(map, "misc") & CPUMODE_MASK) == 1,
	     "%s is the kernel's own", kind);
	NOTE(census, !address, "%s starts at 0", kind);
	NOTE(census, end < address || end == UINT64_MAX, "%s reaches the end of memory", kind);
}

static void note_owner(struct census *census, const char *what, const struct value *holder)
{
	const struct value *id = value_member(holder, "identifier");

	if (!id)
		id = value_member(holder, "id");
	NOTE(census, id && !recording_event_by_id(&census->recording, id->number),
	     "%s has %s, among %s", what, id->number ? "an id that no event has" : "an id of 0",
	     census->recording.event_count > 1 ? "several events" : "one event");
}

/* How the stored bytes differ from those that `gen` writes for the same values by default. */
static void note_padding(struct census *census, const char *path, const struct item *item,
			 const struct line *line)
{
	const struct item_context context = { census->source.encoding, &census->recording,
					      &census->arena };
	struct buffer bytes = { 0 };
	struct item usual;
	struct error error;
	struct line again;

	/* Its line lacks the trace, so the record would be written with another size. */
	if (item->origin.trace_apart)
		return;
	if (!item_encode(line->value, NULL, item->kind == ITEM_RECORD, &context, &bytes, &usual,
			 &again, &error))
		traits_add(census->traits, "%s cannot be written by default", path);
	else if (bytes.size != item->bytes.size)
		traits_add(census->traits, "%s is %s than by default", path,
			   item->bytes.size < bytes.size ? "shorter" : "longer");
	else
		NOTE(census, !span_equal(usual.bytes, item->bytes), "%s has other padding", path);
	buffer_release(&bytes);
}

static void note_unknown(struct census *census, const struct item *item, const struct line *line)
{
	uint64_t number = value_number_of(line->value, "number");

	if (value_has_kind(line->value, "feature") && feature_name(number))
		traits_add(census->traits, "feature.%s fits no layout", feature_name(number));
	else if (value_has_kind(line->value, "feature"))
		traits_add(census->traits, "unknown feature of %s",
			   number < FIRST_VENDOR_FEATURE ? "a later perf" : "another writer");
	else if (strcmp(item_kind_name(item), "unknown") != 0)
		traits_add(census->traits, "%s fits no layout",
			   number < RECORD_USER_TYPE_START ? item_kind_name(item) :
							     "a record with one of perf's types");
	else
		traits_add(census->traits, "unknown record of %s",
			   number < FIRST_VENDOR_RECORD ? "a later perf" : "another writer");
}

void note_shape(struct census *census, const struct item *item, const struct line *line)
{
	const struct value *value = line->value;
	const struct key *key = key_of_line(value);
	bool pipe = census->source.form.mode == MODE_PIPE, record = item->kind == ITEM_RECORD;

	for (enum habit habit = 0; habit < HABIT_COUNT; habit++)
		NOTE(census, line->habits & habit_bit(habit), "habit: %s", habit_names[habit]);
	NOTE(census, record && !item->origin.packed && item->origin.offset % 8,
	     "%s: a record starts off an 8-byte boundary", pipe ? "pipe" : "file");
	if (!strcmp(key->name, "unknown")) {
		note_unknown(census, item, line);
		NOTE(census, record && item->bytes.size % 8, "unknown record of an unaligned size");
		return;
	}
	traits_add(census->traits, "%s in a %s", key->path, pipe ? "pipe" : "file");
	NOTE(census, item->origin.packed, "%s in a compressed record", key->path);
	note_misc(census, key->path, value);
	if (!strcmp(key->path, "feature.build_id"))
		for_each_value(entry, value_member(value, "entries"))
			note_misc(census, key->path, entry);
	note_values(census, key, value);
	note_owner(census, "sample_id", value_member(value, "sample_id"));
	if (value_has_kind(value, "sample")) {
		note_owner(census, "sample", value);
		note_sample(census, line);
		note_payload(census, line);
	}
	if (strstr(key->name, "tracing_data"))
		note_tracing_data(
			census,
			value_member(value, value_has_kind(value, "feature") ? "bytes" : "data")
				->span);
	if (value_member(value, "pgoff"))
		note_map(census, key->path, value);
	/* A habit is a trait already, and explains the difference. */
	if (!line->habits)
		note_padding(census, key->path, item, line);
}
