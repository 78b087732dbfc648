#include "generators/scaffold.h"

#include <stdio.h>

#include "generators/format/layouts.h"
#include "generators/listing/names.h"

enum {
	USUAL_ATTR_SIZE = 112, /* every perf since 5.10 opens it, and so do other decoders */
	USUAL_SAMPLE_TYPE = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_CPU |
			    SAMPLE_PERIOD,
	TYPE_SOFTWARE = 1,
	FIRST_ID = 0x1101,
	/* Above any real pid, since perf looks into /proc for the ones that it meets. */
	PID = 0x4a1b2c,
	TID = 0x4a1b3d,
	CPU = 3,
	CPUS_AVAILABLE = 16,
	CPUS_ONLINE = 12,
	IP = 0x401a2b,
	PERIOD = 100003,
	TIME_STEP = 1000,
	ZSTD_TYPE = 1,
	MMAP_LENGTH = 129 * 4096,
};

static const uint64_t first_time = UINT64_C(1234567890123);

bool scaffold_has_feature(const char *name)
{
	return find_name(NAMES("hostname", "osrelease", "arch", "nrcpus", "event_desc",
			       "branch_stack", "dir_format", "compressed"),
			 name) >= 0;
}

static void supply(struct arena *arena, struct value *object, const char *key, uint64_t number)
{
	if (!value_member(object, key))
		value_add_number(arena, object, key, number);
}

/* A file's attrs all have one size. */
static size_t common_attr_size(const struct listing *head)
{
	size_t size = USUAL_ATTR_SIZE;

	for (size_t i = 0; i < head->count; i++) {
		if (!value_has_kind(head->lines[i], "attr"))
			continue;
		if (value_member(head->lines[i], "size"))
			return attr_size_of(head->lines[i]);
		size = MAX(size, attr_size_needed(head->lines[i]));
	}
	return size;
}

static void complete_attr(struct arena *arena, struct value *attr, size_t size, size_t index)
{
	struct value *branch_filter = value_add(arena, NULL, NULL, VALUE_OBJECT);

	supply(arena, attr, "type", TYPE_SOFTWARE);
	supply(arena, attr, "size", size);
	supply(arena, attr, "sample_period", PERIOD);
	supply(arena, attr, "sample_type", USUAL_SAMPLE_TYPE);
	supply(arena, attr, "sample_id_all", 1);
	supply(arena, branch_filter, "branch_sample_type", SAMPLE_BRANCH_ANY);
	if (value_number_of(attr, "sample_type") & SAMPLE_BRANCH_STACK &&
	    attr_size_of(attr) >= attr_size_needed(branch_filter))
		supply(arena, attr, "branch_sample_type", SAMPLE_BRANCH_ANY);
	if (!value_member(attr, "ids"))
		value_add_number(arena, value_add(arena, attr, "ids", VALUE_ARRAY), NULL,
				 FIRST_ID + index);
}

/* Also takes the attr's "name", which is no member of the struct. */
static void describe_event(struct arena *arena, struct value *events, struct value *attr,
			   size_t index)
{
	struct value *event = value_add(arena, events, NULL, VALUE_OBJECT), *copy;
	const struct value *name = value_member(attr, "name");
	char numbered[32];

	snprintf(numbered, sizeof(numbered), "event%zu", index);
	if (name)
		value_add_copy(arena, event, "name", name);
	else
		value_add_string(arena, event, "name", index ? numbered : "cpu-clock");
	value_remove(attr, "name");
	value_add_copy(arena, event, "ids", value_member(attr, "ids"));
	copy = value_add_copy(arena, event, "attr", attr);
	value_remove(copy, "kind");
	value_remove(copy, "ids");
}

/* A feature that is not wanted is made all the same, and left out of the head. */
static struct value *add_feature(struct listing *head, const struct value *without,
				 const char *name)
{
	bool wanted = true;
	struct value *line;

	for (size_t i = 0; i < head->count; i++)
		wanted &= !(value_has_kind(head->lines[i], "feature") &&
			    value_has_text(head->lines[i], "name", name));
	for_each_value(dropped, without)
		wanted &= !span_equal(dropped->span, span_of_string(name));
	line = wanted ? listing_add(head, "feature") : value_new_line(&head->arena, "feature");
	value_add_string(&head->arena, line, "name", name);
	return line;
}

static void add_machine(struct listing *head, const struct value *without)
{
	struct arena *arena = &head->arena;
	struct value *cpus;

	value_add_string(arena, add_feature(head, without, "hostname"), "value", "perfconform");
	value_add_string(arena, add_feature(head, without, "osrelease"), "value", "6.1.0");
	value_add_string(arena, add_feature(head, without, "arch"), "value", "x86_64");
	cpus = add_feature(head, without, "nrcpus");
	supply(arena, cpus, "available", CPUS_AVAILABLE);
	supply(arena, cpus, "online", CPUS_ONLINE);
}

static void add_container(struct listing *head, const struct form *form,
			  const struct value *without)
{
	struct arena *arena = &head->arena;
	struct value *compressed;

	if (form->mode == MODE_DIR)
		supply(arena, add_feature(head, without, "dir_format"), "version", 1);
	if (!form->compression)
		return;
	compressed = add_feature(head, without, "compressed");
	supply(arena, compressed, "type", ZSTD_TYPE);
	supply(arena, compressed, "level", 1);
	supply(arena, compressed, "ratio", 1);
	supply(arena, compressed, "mmap_len", MMAP_LENGTH);
}

static bool has_attr(const struct listing *head)
{
	for (size_t i = 0; i < head->count; i++)
		if (value_has_kind(head->lines[i], "attr"))
			return true;
	return false;
}

void scaffold_complete_head(struct scaffold *scaffold, struct listing *head,
			    const struct form *form, const struct value *without)
{
	struct arena *arena = &head->arena;
	struct value *events = value_add(arena, NULL, NULL, VALUE_ARRAY);
	size_t size = common_attr_size(head), index = 0;
	bool branches = false;

	if (!has_attr(head))
		listing_add(head, "attr");
	for (size_t i = 0; i < head->count; i++) {
		struct value *attr = head->lines[i];

		if (!value_has_kind(attr, "attr"))
			continue;
		complete_attr(arena, attr, size, index);
		describe_event(arena, events, attr, index);
		if (!index++)
			value_to_number(value_first(value_member(attr, "ids")), 64,
					&scaffold->first_id);
		branches |= (value_number_of(attr, "sample_type") & SAMPLE_BRANCH_STACK) != 0;
	}
	scaffold->time = first_time;
	if (form->short_header)
		return;
	add_machine(head, without);
	value_add_copy(arena, add_feature(head, without, "event_desc"), "events", events);
	/* perf record never sends this one down a pipe. */
	if (branches && form->mode != MODE_PIPE)
		add_feature(head, without, "branch_stack");
	add_container(head, form, without);
}

/* A record that names its event by one of these keys means the other too. */
static uint64_t id_of(const struct scaffold *scaffold, const struct value *given)
{
	if (value_member(given, "identifier"))
		return value_number_of(given, "identifier");
	return value_member(given, "id") ? value_number_of(given, "id") : scaffold->first_id;
}

static void add_identity(struct scaffold *scaffold, const struct value *given, struct arena *arena,
			 struct value *defaults)
{
	uint64_t time = value_number_of(given, "time");

	/* perf sorts by time, so go on from any that is given. */
	if (time > scaffold->time && time < UINT64_MAX - UINT32_MAX)
		scaffold->time = time;
	else
		scaffold->time += TIME_STEP;
	value_add_number(arena, defaults, "identifier", id_of(scaffold, given));
	value_add_number(arena, defaults, "id", id_of(scaffold, given));
	value_add_number(arena, defaults, "pid", PID);
	value_add_number(arena, defaults, "tid", TID);
	value_add_number(arena, defaults, "time", scaffold->time);
	value_add_number(arena, defaults, "cpu", CPU);
}

struct value *scaffold_record_defaults(struct scaffold *scaffold, const struct value *record,
				       struct arena *arena)
{
	struct value *defaults = value_add(arena, NULL, NULL, VALUE_OBJECT);

	if (!value_has_kind(record, "sample")) {
		add_identity(scaffold, value_member(record, "sample_id"), arena,
			     value_add(arena, defaults, "sample_id", VALUE_OBJECT));
		return defaults;
	}
	add_identity(scaffold, record, arena, defaults);
	value_add_number(arena, defaults, "misc", MISC_USER);
	value_add_number(arena, defaults, "ip", IP);
	value_add_number(arena, defaults, "period", PERIOD);
	value_add_number(arena, value_add(arena, defaults, "read", VALUE_OBJECT), "id",
			 id_of(scaffold, record));
	return defaults;
}
