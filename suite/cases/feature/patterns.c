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

static void begin_round(struct listing *listing, const char *subject, uint64_t round)
{
	struct node cpus;

	begin_case(listing, "", "The numbers of %s, with %s", subject,
		   round ? "each bit of the previous case flipped" : "no two bytes alike");
	cpus = add_feature(listing, "nrcpus");
	set(cpus, "available", CPUS);
	set(cpus, "online", CPUS);
}

static void build_features(struct listing *listing, uint64_t round)
{
	begin_round(listing, "many features", round);
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct node feature = add_pattern(listing, &patterns[i], (unsigned)round);
		unsigned cpu = 0;

		for_each_value(node, value_member(feature.value, "nodes"))
			set_text((struct node){ feature.arena, node }, "cpus", "%u", cpu++);
	}
	set(add_line(listing, "sample"), "cpu", CPUS - 1);
}

/* Alone, since an older perf stops reading features at a socket id above the number of CPUs. */
static void build_topology(struct listing *listing, uint64_t round)
{
	begin_round(listing, "the CPU topology", round);
	add_pattern(listing, &(struct pattern){ .path = "feature.cpu_topology" }, (unsigned)round);
	set(add_line(listing, "sample"), "cpu", CPUS - 1);
}

void register_feature_patterns(struct registry *registry)
{
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		add_sweep(registry, build_features, round, "feature/bit-patterns-%u", round);
	for (unsigned round = 0; round < PATTERN_ROUNDS; round++)
		add_sweep(registry, build_topology, round, "feature/bit-patterns-cpu-topology-%u",
			  round);
}
