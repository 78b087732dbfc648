/*
 * The features' numbers with both values in every bit that perf accepts. A file has each
 * feature once, so that takes two files. What perf rightly refuses is in damaged/extremes.c.
 */
#include "suite/cases/patterns.h"

enum {
	CPUS = 2 /* as many as a pattern's arrays have elements */
};

static const struct pattern patterns[] = {
	{ .path = "feature.total_mem" },
	/* Older perf takes no socket above the number of cpus but -1. */
	{ .path = "feature.cpu_topology", .fixed = { { "cpus.socket_id", UINT32_MAX } } },
	{ .path = "feature.numa_topology", .without = "nodes.cpus" },
	{ .path = "feature.pmu_mappings" },
	{ .path = "feature.auxtrace" },
	{ .path = "feature.cache", .fixed = { { "version", 1 } } },
	{ .path = "feature.sample_time" },
	{ .path = "feature.clockid" },
	{ .path = "feature.clock_data", .fixed = { { "version", 1 } } },
	{ .path = "feature.e_machine" },
	{ .path = "feature.cln_size" },
};

static void build_features(struct listing *listing, uint64_t round)
{
	struct node cpus;

	begin_case(listing, "", "The numbers of many features, with %s",
		   round ? "each bit of the previous case flipped" : "no two bytes alike");
	set_level(listing, LEVEL_THEORETICAL);
	cpus = add_feature(listing, "nrcpus");
	set(cpus, "available", CPUS);
	set(cpus, "online", CPUS);
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct node feature = add_pattern(listing, &patterns[i], (unsigned)round);
		unsigned cpu = 0;

		for_each_value(node, value_member(feature.value, "nodes"))
			set_text((struct node){ feature.arena, node }, "cpus", "%u", cpu++);
	}
	set(add_line(listing, "sample"), "cpu", CPUS - 1);
}

void register_feature_patterns(struct registry *registry)
{
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		add_case(registry, build_features, round, "feature/bit-patterns-%u", round);
}
