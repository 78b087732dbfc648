/*
 * Whole files with values that no machine records: billions of cpus, versions that do not exist.
 * A decoder may refuse them, as perf does, but one that lists them must keep every bit.
 */
#include "suite/cases/events.h"
#include "suite/cases/patterns.h"

enum {
	MEMORY_BLOCKS_MAX = 1 << 22, /* that a listing may have */
	STACK_SIZE = 16,
	MISC_PROC_MAP_PARSE_TIMEOUT = 1 << 12,
};

static const struct pattern records[] = {
	{ .path = "header_tracing_data" },
	{ .path = "id_index" },
	{ .path = "auxtrace_info" },
	{ .path = "auxtrace" },
	{ .path = "auxtrace_error" },
	{ .path = "thread_map" },
	{ "cpu_map", "mask*,*_cpu", { { "type", 0 } } },
	{ "cpu_map", "cpu,mask64,*_cpu", { { "type", 1 } } },
	{ "cpu_map", "cpu,mask32,*_cpu", { { "type", 1 } } },
	{ "cpu_map", "cpu,mask*", { { "type", 2 } } },
	{ .path = "stat_config" },
	{ .path = "stat" },
	{ .path = "stat_round" },
	{ "event_update", "unit,scale,name,*.mask*,*_cpu", { { "type", 3 }, { "cpus.type", 0 } } },
	{ "event_update",
	  "unit,scale,name,*.cpu,*.mask64,*_cpu",
	  { { "type", 3 }, { "cpus.type", 1 } } },
	{ "event_update",
	  "unit,scale,name,*.cpu,*.mask32,*_cpu",
	  { { "type", 3 }, { "cpus.type", 1 } } },
	{ "event_update", "unit,scale,name,*.cpu,*.mask*", { { "type", 3 }, { "cpus.type", 2 } } },
	{ .path = "time_conv" },
	{ .path = "schedstat_cpu" },
	{ .path = "unknown" },
};

static const struct pattern features[] = {
	{ .path = "feature.build_id" },
	{ .path = "feature.nrcpus" },
	{ .path = "feature.group_desc" },
	{ .path = "feature.cache" },
	{ .path = "feature.mem_topology", .without = "nodes.nbits,nodes.blocks" },
	{ .path = "feature.dir_format" },
	{ .path = "feature.bpf_prog_info" },
	{ .path = "feature.bpf_btf" },
	{ .path = "feature.compressed" },
	{ .path = "feature.clock_data" },
	{ .path = "feature.cpu_domain_info" },
	{ .path = "feature.unknown", .fixed = { { "number", FEATURE_BITS - 1 } } },
};

static void begin_extreme(struct listing *listing, const char *focus, const char *why)
{
	begin_case(listing, focus, "%s", why);
	set_invalid(listing);
}

static void build_records(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_extreme(listing, "", "perf's own records, with both values in every bit");
	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
			add_pattern(listing, &records[i], round);
	/* Some readers drop a mapping with this mark, so the patterned ones do without it. */
	set(add_line(listing, "mmap"), "misc", MISC_USER | MISC_PROC_MAP_PARSE_TIMEOUT);
	set(add_line(listing, "mmap2"), "misc", MISC_USER | MISC_PROC_MAP_PARSE_TIMEOUT);
}

static void build_stack_size(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_extreme(listing, "sample.stack_user.dyn_size",
		      "More of a stack dump is said to be in use than there is");
	set(add_event(listing, USUAL_SAMPLE | SAMPLE_STACK_USER), "sample_stack_user", STACK_SIZE);
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++) {
		struct node stack = object_in(add_line(listing, "sample"), "stack_user");

		set_counting_bytes(stack, "data", STACK_SIZE, 0x41);
		set(stack, "dyn_size", alternating(0, 64, round));
	}
}

static void set_memory_blocks(struct node topology, unsigned round)
{
	struct node node = { topology.arena, value_member(topology.value, "nodes")->first };

	set(node, "nbits", MEMORY_BLOCKS_MAX - round);
	append(array_in(node, "blocks"), 0);
	append(array_in(node, "blocks"), MEMORY_BLOCKS_MAX - 1 - round);
}

/*
 * The attr takes about a page, the most that the kernel allows. That also makes every perf refuse
 * the file; before 7.2 it would pass over a bad feature and print zeros for the later ones.
 */
static void build_header(struct listing *listing, uint64_t round)
{
	begin_extreme(
		listing, "attr.size",
		round ? "A huge attr, and the previous case's features with each bit flipped" :
			"A huge attr, and features whose counts and versions are arbitrary");
	set(add_event(listing, USUAL_SAMPLE), "size", ATTR_SIZE_LIMIT - 8 * round);
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		struct node feature = add_pattern(listing, &features[i], (unsigned)round);

		if (!strcmp(features[i].path, "feature.mem_topology"))
			set_memory_blocks(feature, (unsigned)round);
	}
}

void register_damaged_extremes(struct registry *registry)
{
	add_case(registry, build_records, 0, "damaged/extreme-records");
	add_sweep(registry, build_stack_size, 0, "damaged/extreme-stack-size");
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		add_sweep(registry, build_header, round, "damaged/extreme-header-%u", round);
}
