/*
 * Each kind of record with both values in every bit that perf accepts. The values that it
 * rightly refuses are in damaged/extremes.c.
 */
#include "suite/cases/patterns.h"
#include "suite/cases/events.h"

enum {
	MISC_PROC_MAP_PARSE_TIMEOUT = 1 << 12
};

typedef void record_adjuster(struct node record, unsigned round);

static void set_misc_bit(struct node record, uint64_t bit, bool on)
{
	set(record, "misc", (value_number_of(record.value, "misc") & ~bit) | (on ? bit : 0));
}

/* A decoder may discard a mapping that is marked as incomplete, and refuse one that wraps. */
static void plausible_map(struct node record, unsigned round)
{
	(void)round;
	set_misc_bit(record, MISC_PROC_MAP_PARSE_TIMEOUT, false);
	set(record, "len", ~value_number_of(record.value, "addr"));
}

static void with_inode(struct node record, unsigned round)
{
	plausible_map(record, round);
	set_misc_bit(record, MISC_MMAP_BUILD_ID, false);
}

static void with_build_id(struct node record, unsigned round)
{
	plausible_map(record, round);
	set_misc_bit(record, MISC_MMAP_BUILD_ID, true);
}

static void of_the_event(struct node record, unsigned round)
{
	set(record, "id", pattern_id(round));
}

static void index_the_event(struct node record, unsigned round)
{
	for_each_value(entry, value_member(record.value, "entries"))
		set((struct node){ record.arena, entry }, "id", pattern_id(round++ % 2));
}

static const struct patterned_record {
	const char *name;
	struct pattern pattern;
	record_adjuster *adjust;
	uint64_t read_format;
} records[] = {
	{ "mmap", .pattern.path = "mmap", .adjust = plausible_map },
	{ "lost", .pattern.path = "lost" },
	{ "comm", .pattern.path = "comm" },
	{ "exit", .pattern.path = "exit" },
	{ "throttle", .pattern.path = "throttle" },
	{ "unthrottle", .pattern.path = "unthrottle" },
	{ "fork", .pattern.path = "fork" },
	{ "read", .pattern = { "read", .without = "values.cntr" },
	  .read_format = FIRST_EDITION_FORMAT_BITS & ~FORMAT_GROUP },
	{ "read-group", .pattern = { "read", .without = "values.value,values.id,values.lost" },
	  .read_format = FIRST_EDITION_FORMAT_BITS },
	{ "mmap2", .pattern = { "mmap2", .without = "build_id" }, with_inode },
	{ "mmap2-build-id", .pattern = { "mmap2", .without = "maj,min,ino*,prot,flags" },
	  with_build_id },
	{ "aux", .pattern.path = "aux" },
	{ "itrace-start", .pattern.path = "itrace_start" },
	{ "lost-samples", .pattern.path = "lost_samples" },
	{ "switch", .pattern.path = "switch" },
	{ "switch-cpu-wide", .pattern.path = "switch_cpu_wide" },
	{ "namespaces", .pattern.path = "namespaces" },
	{ "ksymbol", .pattern.path = "ksymbol" },
	{ "bpf-event", .pattern.path = "bpf_event" },
	{ "cgroup", .pattern.path = "cgroup" },
	{ "text-poke", .pattern.path = "text_poke" },
	{ "aux-output-hw-id", .pattern.path = "aux_output_hw_id" },
	{ "callchain-deferred", .pattern.path = "callchain_deferred" },

	{ "header-event-type", .pattern.path = "header_event_type" },
	{ "header-build-id", .pattern.path = "header_build_id" },
	{ "finished-round", .pattern.path = "finished_round" },
	{ "finished-init", .pattern.path = "finished_init" },
	{ "id-index", .pattern = { "id_index", .without = "guests" }, index_the_event },
	{ "auxtrace-error",
	  .pattern = { "auxtrace_error", .fixed = { { "type", 1 }, { "fmt", 2 } } } },
	{ "event-update",
	  .pattern = { "event_update", "unit,name,cpus", { { "type", UPDATE_SCALE } } },
	  of_the_event },
	{ "time-conv", .pattern = { "time_conv", .without = "cap_*" } },
	{ "bpf-metadata", .pattern.path = "bpf_metadata" },
	{ "schedstat-cpu", .pattern = { "schedstat_cpu", .fixed = { { "version", 17 } } } },
};

static void build_record(struct listing *listing, uint64_t index)
{
	const struct patterned_record *each = &records[index];
	const char *kind = each->pattern.path;

	begin_case(listing, "", "Two %s records, in which each bit is once set and once clear",
		   kind);
	set_level(listing, LEVEL_THEORETICAL);
	set(add_pattern_event(listing), "read_format", each->read_format);
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++) {
		struct node record = add_pattern(listing, &each->pattern, round);

		if (each->adjust)
			each->adjust(record, round);
	}
	if (!value_count(value_member(listing->lines[0], "focus")))
		add_focus(listing, "%s.misc", kind);
	add_line(listing, "sample");
}

/* Version 17 split each count of imbalances into four. */
static void build_domain(struct listing *listing, uint64_t version)
{
	const struct pattern pattern = { "schedstat_domain",
					 version < 17 ? "*_imbalance_*" : "*_imbalance",
					 { { "version", version } } };

	begin_case(listing, "",
		   "A scheduling domain's 32-bit counts, whose order is that of version %u of "
		   "/proc/schedstat",
		   (unsigned)version);
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		add_pattern(listing, &pattern, round);
	add_line(listing, "sample");
}

void register_record_patterns(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		add_case(registry, build_record, i, "record/bit-patterns-%s", records[i].name);
	for (unsigned version = 15; version <= 17; version++)
		add_case(registry, build_domain, version, "record/schedstat-domain-%u", version);
}
