/* The messages of quipper's perf_data.proto, as lines. */
#include "generators/format/abi.h"
#include "harness/decoders/quipper/quipper.h"
#include "harness/decoders/scan.h"

enum {
	PLAIN_BUILD_ID_SIZE = 20
};

static const struct rule rules[] = {
	RENAME("sample_freq", "sample_period"),
	RENAME("wakeup_watermark", "wakeup_events"),
	RENAME("sample_info", "sample_id"),
	RENAME("sample_time_ns", "time"),
	RENAME("fork_time_ns", "time"),
	RENAME("time_ns", "time"),
	RENAME("start", "addr"),
	RENAME("read_info", "read"),
	RENAME("read_value", "cntr"),
	RENAME("branch_stack", "branches"),
	RENAME("branch_stack_hw_idx", "hw_idx"),
	RENAME("from_ip", "from"),
	RENAME("to_ip", "to"),
	RENAME("mispredicted", "mispred"),
	RENAME("in_transaction", "in_tx"),
	RENAME("physical_addr", "phys_addr"),
	RENAME("num_lost", "lost"),
	{ "is_truncated", "flags", .shift = 0, .width = 1 },
	{ "is_overwrite", "flags", .shift = 1, .width = 1 },
	{ "is_partial", "flags", .shift = 2, .width = 1 },
	RENAME("unparsed_binary_blob_priv_data", "priv"),
	RENAME("trace_data", "data"),
	RENAME("value", "val"),
	RENAME("enabled", "ena"),
	RENAME("running", "run"),
	RENAME("build_id_hash", "build_id"),
	RENAME("core_siblings", "sockets"),
	RENAME("thread_siblings", "threads"),
	RENAME("available_cpus", "cpus"),
	RENAME("id", "node"),
	RENAME("total_memory", "mem_total"),
	RENAME("free_memory", "mem_free"),
	RENAME("num_members", "nr_members"),
	RENAME("pmu_name", "name"),
	/* These are whole features, or their elements. */
	RENAME("build_ids", "entries"),
	RENAME("event_types", "events"),
	RENAME("numa_topology", "nodes"),
	RENAME("pmu_mappings", "pmus"),
	RENAME("group_desc", "groups"),
	RENAME("hybrid_topology", "pmus"),
	{ 0 },
};

/* By the record's type. quipper skips the others. */
static const char *const kinds[] = {
	[1] = "mmap",	       [2] = "lost",
	[3] = "comm",	       [4] = "exit",
	[5] = "throttle",      [6] = "unthrottle",
	[7] = "fork",	       [9] = "sample",
	[10] = "mmap2",	       [11] = "aux",
	[12] = "itrace_start", [13] = "lost_samples",
	[14] = "switch",       [15] = "switch_cpu_wide",
	[16] = "namespaces",   [17] = "ksymbol",
	[19] = "cgroup",       [68] = "finished_round",
	[69] = "id_index",     [70] = "auxtrace_info",
	[71] = "auxtrace",     [72] = "auxtrace_error",
	[73] = "thread_map",   [75] = "stat_config",
	[76] = "stat",	       [77] = "stat_round",
	[79] = "time_conv",
};

static bool is_named(const struct value *member, const char *name)
{
	return !strcmp(member->key, name);
}

static bool lists_id(const struct value *file_attr, uint64_t id)
{
	for_each_value(member, file_attr) {
		uint64_t listed;

		if (is_named(member, "ids") && value_to_number(member, 64, &listed) == NUMBER_OK &&
		    listed == id)
			return true;
	}
	return false;
}

/* A single value is printed as a group of one, and only its event tells them apart. */
static void ungroup_read(struct arena *arena, const struct value *header, struct value *sample)
{
	const struct value *event = value_member(header, "file_attrs");
	struct value *read = value_member(sample, "read");

	if (!read)
		return;
	for_each_value(member, header)
		if (is_named(member, "file_attrs") &&
		    lists_id(member, value_number_of(sample, "id")))
			event = member;
	if (value_number_of(value_member(event, "attr"), "read_format") & FORMAT_GROUP)
		return;
	for_each_value(member, value_first(value_remove(read, "cntr")))
		value_add_copy(arena, read, member->key, member);
}

/* What the message spells in its own way. */
static void respell(struct arena *arena, const struct value *header, struct value *line)
{
	struct value *build_id = value_member(line, "build_id");

	if (value_has_kind(line, "sample"))
		ungroup_read(arena, header, line);
	else if (value_is(build_id, VALUE_BYTES))
		build_id->type = VALUE_TEXT; /* it is in hex already */
	else if (value_has_kind(line, "auxtrace") && !value_member(line, "data"))
		value_add(arena, line, "data", VALUE_BYTES);
}

bool quipper_translate_event(struct translation *translation, const struct value *header,
			     const struct value *event)
{
	const struct value *record_header = value_member(event, "header");
	uint64_t type = value_number_of(record_header, "type");
	struct value *line;

	if (type >= ARRAY_SIZE(kinds) || !kinds[type])
		return true;
	line = value_new_line(&translation->arena, kinds[type]);
	set_number(&translation->arena, line, "misc", value_number_of(record_header, "misc"));
	for_each_value(body, event)
		if (body != record_header &&
		    !translate(translation, rules, body, key_of_line(line), line))
			return false;
	respell(&translation->arena, header, line);
	translation_emit(translation, line);
	return true;
}

static bool translate_attr(struct translation *translation, const struct value *file_attr)
{
	struct value *line = value_new_line(&translation->arena, "attr");
	const struct key *key = key_of_line(line);

	if (!translate(translation, rules, value_member(file_attr, "attr"), key, line) ||
	    !translate(translation, rules, file_attr, key, line))
		return false;
	translation_emit(translation, line);
	return true;
}

/* Nothing if `message` is NULL. */
static bool translate_feature(struct translation *translation, const char *name,
			      const struct value *message)
{
	struct value *line = new_feature_line(&translation->arena, name);

	if (!message)
		return true;
	if (!translate(translation, rules, message, key_of_line(line), line))
		return false;
	translation_emit(translation, line);
	return true;
}

/* A message of just the members that have this name; NULL if there are none. */
static struct value *gather(struct arena *arena, const struct value *message, const char *name)
{
	struct value *gathered = value_add(arena, NULL, NULL, VALUE_OBJECT);

	for_each_value(member, message)
		if (is_named(member, name))
			value_add_copy(arena, gathered, name, member);
	return gathered->first ? gathered : NULL;
}

static bool translate_strings(struct translation *translation, const struct value *strings)
{
	static const char *const names[][2] = {
		{ "hostname", "hostname" },	  { "kernel_version", "osrelease" },
		{ "perf_version", "version" },	  { "architecture", "arch" },
		{ "cpu_description", "cpudesc" }, { "cpu_id", "cpuid" },
	};
	struct arena *arena = &translation->arena;
	struct value *cmdline = value_add(arena, NULL, NULL, VALUE_OBJECT);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!translate_feature(translation, names[i][1],
				       value_member(strings, names[i][0])))
			return false;
	for_each_value(token, strings)
		if (is_named(token, "perf_command_line_token") && value_member(token, "value"))
			value_add_copy(arena, cmdline, "argv", value_member(token, "value"));
	return !value_member(strings, "perf_command_line_whole") ||
	       translate_feature(translation, "cmdline", cmdline);
}

/* quipper keeps such a feature as a bare list, in file order. */
static bool translate_numbers(struct translation *translation, const char *name,
			      const struct value *message)
{
	struct value *named = value_add(&translation->arena, NULL, NULL, VALUE_OBJECT);
	const struct key *key = key_child(key_find("feature"), name)->first;

	for_each_value(member, message) {
		if (key && is_named(member, "data")) {
			value_add_copy(&translation->arena, named, key->name, member);
			key = key->next;
		}
	}
	return !message || translate_feature(translation, name, named);
}

/* quipper leaves off a build id's trailing zeros, and gives the size beside it. */
static void pad_build_ids(struct arena *arena, const struct value *entries)
{
	for_each_value(entry, entries) {
		struct value *id = value_member(entry, "build_id_hash");
		size_t size = value_member(entry, "size") ?
				      (uint8_t)value_number_of(entry, "size") :
				      PLAIN_BUILD_ID_SIZE;
		uint8_t *padded;

		if (!value_is(id, VALUE_BYTES) || id->span.size >= size)
			continue;
		padded = memset(arena_take(arena, size), 0, size);
		memcpy(padded, id->span.bytes, id->span.size);
		id->span = (struct span){ padded, size };
	}
}

static bool translate_lists(struct translation *translation, const struct value *header)
{
	static const char *const names[][2] = {
		{ "build_ids", "build_id" },	      { "event_types", "event_desc" },
		{ "numa_topology", "numa_topology" }, { "pmu_mappings", "pmu_mappings" },
		{ "group_desc", "group_desc" },	      { "hybrid_topology", "hybrid_topology" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct value *list = gather(&translation->arena, header, names[i][0]);

		pad_build_ids(&translation->arena, list);
		/* A node's CPUs are text. A hybrid PMU's are too, and then listed again under this
		 * name. */
		for_each_value(element, list)
			if (value_member(element, "cpu_list") && !value_member(element, "cpus"))
				value_member(element, "cpu_list")->key = "cpus";
		if (!translate_feature(translation, names[i][1], list))
			return false;
	}
	return true;
}

bool quipper_translate_header(struct translation *translation, const struct value *header)
{
	for_each_value(member, header)
		if (is_named(member, "file_attrs") && !translate_attr(translation, member))
			return false;
	return translate_strings(translation, value_member(header, "string_metadata")) &&
	       translate_numbers(translation, "nrcpus", value_member(header, "uint32_metadata")) &&
	       translate_numbers(translation, "total_mem",
				 value_member(header, "uint64_metadata")) &&
	       translate_feature(translation, "cpu_topology",
				 value_member(header, "cpu_topology")) &&
	       translate_lists(translation, header);
}
