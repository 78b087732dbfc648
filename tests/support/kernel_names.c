#include "tests/support/kernel_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/format/item_layout.h"
#include "generators/listing/names.h"

enum {
	NAME_SIZE = 64,
	BITS_IN_A_WORD = 64,
};

const char *const abi_header_paths[] = {
	[HEADER_OF_KERNEL] = "include/uapi/linux/perf_event.h",
	[HEADER_OF_RECORDS] = "tools/lib/perf/include/perf/event.h",
	[HEADER_OF_FEATURES] = "tools/perf/util/header.h",
};

/* Where a listing's key is not the header's name in lower case. */
static const char *const renamed[][2] = {
	{ "sample.branch_stack", "sample.branches" },
	{ "sample.read.total_time_enabled", "sample.read.time_enabled" },
	{ "sample.read.total_time_running", "sample.read.time_running" },
	{ "sample.read.group", "sample.read.cntr" },
	{ "attr.aux_start_paused", "attr.aux_action" },
	{ "attr.aux_pause", "attr.aux_action" },
	{ "attr.aux_resume", "attr.aux_action" },
	{ "attr.__reserved_3", "attr.aux_action" },
};

/* A name of the header, in lower case and without its prefix. */
struct entry {
	char name[NAME_SIZE];
	uint64_t value; /* a member's width, if it is a bitfield */
};

const struct key *check_key(struct name_check *check, const char *parent, const char *name)
{
	char path[2 * NAME_SIZE];
	const struct key *key;

	snprintf(path, sizeof(path), "%s%s", parent, name);
	key = key_find(path);
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (!strcmp(path, renamed[i][0]))
			key = key_find(renamed[i][1]);
	if (key && check->focused && !selection_of(check->focused, key))
		buffer_printf(&check->gaps, "%s is in no case's focus\n", path);
	return key;
}

/* Each of these says whether we know the entry, and by that number. */

static bool knows_record(struct name_check *check, const struct entry *entry)
{
	static const char *const containers[] = {
		[RECORD_HEADER_ATTR] = "header_attr",
		[RECORD_HEADER_FEATURE] = "header_feature",
		[RECORD_COMPRESSED] = "compressed",
		[RECORD_COMPRESSED2] = "compressed2",
	};
	const struct layout *layout = record_layout((uint32_t)entry->value);

	if (entry->value < ARRAY_SIZE(containers) && containers[entry->value])
		return !strcmp(containers[entry->value], entry->name);
	return check_key(check, "", entry->name) && layout && !strcmp(layout->name, entry->name);
}

static bool knows_feature(struct name_check *check, const struct entry *entry)
{
	const char *name = feature_name(entry->value);

	return check_key(check, "feature.", entry->name) && name && !strcmp(name, entry->name);
}

static bool knows_sample_bit(struct name_check *check, const struct entry *entry)
{
	return check_key(check, "sample.", entry->name) && entry->value & SAMPLE_KNOWN_BITS;
}

static bool knows_read_format(struct name_check *check, const struct entry *entry)
{
	return check_key(check, "sample.read.", entry->name) && entry->value & FORMAT_KNOWN_BITS;
}

/* Two shape a sample, and the others only choose branches. */
static bool knows_branch_type(struct name_check *check, const struct entry *entry)
{
	const uint64_t shaping = SAMPLE_BRANCH_HW_INDEX | SAMPLE_BRANCH_COUNTERS;
	uint64_t bit = entry->value < BITS_IN_A_WORD ? UINT64_C(1) << entry->value : 0;

	if (!strcmp(entry->name, "hw_index_shift"))
		return check_key(check, "sample.", "hw_idx") && bit == SAMPLE_BRANCH_HW_INDEX;
	if (!strcmp(entry->name, "counters_shift"))
		return check_key(check, "sample.branches.", "counter_word") &&
		       bit == SAMPLE_BRANCH_COUNTERS;
	return check_key(check, "attr.", "branch_sample_type") &&
	       bit & SAMPLE_BRANCH_KNOWN_BITS & ~shaping;
}

static bool knows_register_abi(struct name_check *check, const struct entry *entry)
{
	if (!strcmp(entry->name, "simd"))
		return check_key(check, "sample.regs_user.", "simd") &&
		       entry->value == REGS_ABI_SIMD;
	return entry->value < REGS_ABI_MASK;
}

/* Reserved bits shrink as the kernel grows, and a renamed member is only a part of its key. */
static bool knows_member(struct name_check *check, const char *parent, const struct entry *entry)
{
	const struct key *key = check_key(check, parent, entry->name);

	return key && (!entry->value || strstr(entry->name, "reserved") ||
		       strcmp(key->name, entry->name) != 0 || key->width == entry->value);
}

static bool knows_attr_member(struct name_check *check, const struct entry *entry)
{
	return knows_member(check, "attr.", entry);
}

static bool knows_branch_member(struct name_check *check, const struct entry *entry)
{
	return knows_member(check, "sample.branches.", entry);
}

/* A listing has misc and data_src as plain numbers, but a new bit needs a date, and may need a
 * layout. */
static bool knows_misc(struct name_check *check, const struct entry *entry)
{
	(void)check;
	return find_name(NAMES("cpumode_mask", "cpumode_unknown", "kernel", "user", "hypervisor",
			       "guest_kernel", "guest_user", "proc_map_parse_timeout", "mmap_data",
			       "comm_exec", "fork_exec", "switch_out", "exact_ip",
			       "switch_out_preempt", "mmap_build_id", "ext_reserved"),
			 entry->name) >= 0;
}

static bool knows_data_source(struct name_check *check, const struct entry *entry)
{
	(void)check;
	return find_name(NAMES("op", "lvl", "snoop", "lock", "dtlb", "lvl_num", "remote", "snoopx",
			       "blk", "hops", "region", "rsvd"),
			 entry->name) >= 0;
}

/* One enum or struct. `body` is just inside its brace. */
struct walk {
	struct name_check *check;
	const struct name_list *list;
	const char *body;
};

static void walk_enum(const struct walk *walk);
static void walk_struct(const struct walk *walk);
static void walk_prefixed(const struct walk *walk);

static const struct name_list {
	enum abi_header header;
	const char *what, *start, *prefix;
	void (*walk)(const struct walk *walk);
	bool (*knows)(struct name_check *check, const struct entry *entry);
} lists[] = {
	/* clang-format off */
	{ HEADER_OF_KERNEL, "record type", "enum perf_event_type {", "PERF_RECORD_", walk_enum, knows_record },
	{ HEADER_OF_KERNEL, "sample_type bit", "enum perf_event_sample_format {", "PERF_SAMPLE_", walk_enum, knows_sample_bit },
	{ HEADER_OF_KERNEL, "read_format bit", "enum perf_event_read_format {", "PERF_FORMAT_", walk_enum, knows_read_format },
	{ HEADER_OF_KERNEL, "branch_sample_type bit", "enum perf_branch_sample_type_shift {", "PERF_SAMPLE_BRANCH_", walk_enum, knows_branch_type },
	{ HEADER_OF_KERNEL, "register ABI", "enum perf_sample_regs_abi {", "PERF_SAMPLE_REGS_ABI_", walk_enum, knows_register_abi },
	{ HEADER_OF_KERNEL, "attr member", "struct perf_event_attr {", NULL, walk_struct, knows_attr_member },
	{ HEADER_OF_KERNEL, "branch member", "struct perf_branch_entry {", NULL, walk_struct, knows_branch_member },
	{ HEADER_OF_KERNEL, "misc bit", "#define PERF_RECORD_MISC_", "PERF_RECORD_MISC_", walk_prefixed, knows_misc },
	{ HEADER_OF_KERNEL, "data_src member", "union perf_mem_data_src {", "mem_", walk_prefixed, knows_data_source },
	{ HEADER_OF_RECORDS, "record type", "PERF_RECORD_USER_TYPE_START", "PERF_RECORD_", walk_enum, knows_record },
	{ HEADER_OF_FEATURES, "feature", "HEADER_FIRST_FEATURE", "HEADER_", walk_enum, knows_feature },
	/* clang-format on */
};

static void check_entry(const struct walk *walk, const struct entry *entry)
{
	struct buffer *gaps = &walk->check->gaps;

	walk->check->count++;
	if (walk->list->knows(walk->check, entry))
		return;
	buffer_printf(gaps, "%s %s", walk->list->what, entry->name);
	if (entry->value)
		buffer_printf(gaps, walk->list->walk == walk_enum ? " = %" PRIu64 : ":%" PRIu64,
			      entry->value);
	buffer_add_char(gaps, '\n');
}

static const char *take_name(const char *text, char *name)
{
	size_t length = 0;

	for (; (isalnum((unsigned char)*text) || *text == '_') && length < NAME_SIZE - 1; text++)
		name[length++] = (char)tolower((unsigned char)*text);
	name[length] = '\0';
	return text + strspn(text, " \t\n");
}

/* N or 1U << N, perhaps in parentheses. Any other spelling is a value that we do not know. */
static uint64_t take_value(const char *text)
{
	uint64_t value;
	char *rest;

	text += strspn(text, "= \t(");
	value = strtoull(text, &rest, 0);
	if (rest == text)
		return UINT32_MAX;
	rest += strspn(rest, "UL \t");
	return strncmp(rest, "<<", 2) != 0 ? value :
					     value << strtoul(rest + 2, NULL, 0) % BITS_IN_A_WORD;
}

static void walk_enum(const struct walk *walk)
{
	const char *const *last = NAMES("max", "max_shift", "header_max", "last_feature");
	const char *text = walk->body, *end = strchrnul(text, '}'), *prefix = walk->list->prefix;
	struct entry entry = { 0 };

	while ((text = strstr(text, prefix)) && text < end) {
		text = take_name(text + strlen(prefix), entry.name);
		if (find_name(last, entry.name) >= 0)
			break;
		entry.value = *text == '=' ? take_value(text) : entry.value + 1;
		check_entry(walk, &entry);
		text = strchrnul(text, ',');
	}
}

/* A member is the name before a colon, comma or semicolon. A union goes by its first, and its
 * bitfields. */
static void walk_struct(const struct walk *walk)
{
	const char *text = walk->body;
	size_t in_union = 0;

	for (int depth = 1; depth && *text;) {
		struct entry entry = { 0 };

		if (!isalpha((unsigned char)*text) && *text != '_') {
			depth += (*text == '{') - (*text == '}');
			in_union = depth > 1 ? in_union : 0;
			text++;
			continue;
		}
		text = take_name(text, entry.name);
		if (*text == ':')
			entry.value = strtoull(text + 1, NULL, 10);
		if (strchr(":,;[", *text) && (depth == 1 || entry.value || !in_union++))
			check_entry(walk, &entry);
	}
}

/* Each name with the prefix, up to the next closing brace. */
static void walk_prefixed(const struct walk *walk)
{
	const char *text = walk->body, *end = strchrnul(text, '}'), *prefix = walk->list->prefix;

	while ((text = strstr(text, prefix)) && text < end) {
		struct entry entry = { 0 };

		text = take_name(text + strlen(prefix), entry.name);
		check_entry(walk, &entry);
	}
}

static void blank_comments(char *text)
{
	while ((text = strstr(text, "/*"))) {
		const char *end = strstr(text, "*/");

		memset(text, ' ', end ? (size_t)(end - text) + 2 : strlen(text));
	}
}

void check_header(struct name_check *check, enum abi_header header, struct span text)
{
	char *plain = xasprintf("%.*s", (int)text.size, (const char *)text.bytes);

	blank_comments(plain);
	for (const struct name_list *list = lists; list < lists + ARRAY_SIZE(lists); list++) {
		const char *start = strstr(plain, list->start);
		size_t before = check->count;

		if (list->header != header)
			continue;
		if (start)
			list->walk(&(struct walk){ check, list, start + strlen(list->start) });
		/* Silence would say that nothing is new. */
		if (check->count == before)
			buffer_printf(&check->gaps, "no %s follows '%s' in %s\n", list->what,
				      list->start, abi_header_paths[header]);
	}
	free(plain);
}
