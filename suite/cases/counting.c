#include "suite/cases/counting.h"

#include <stdio.h>

#include "suite/programs/code.h"

enum {
	PID = 4242424,
	RAW_CONFIG = 0x1c4,
};

const struct counter_geometry intel_geometry = { 4, 2 };

struct node add_counter_event(struct listing *listing, unsigned event, uint64_t sample_type,
			      uint64_t branch_sample_type)
{
	static const struct {
		const char *name;
		uint64_t config;
	} hardware[] = {
		{ "branch-instructions", 4 },
		{ "branch-misses", 5 },
		{ "cache-misses", 3 },
		{ "instructions", 1 },
	};
	struct node attr = add_branch_event(listing, sample_type, branch_sample_type);

	if (event < ARRAY_SIZE(hardware)) {
		set_text(attr, "name", "%s", hardware[event].name);
		set(attr, "config", hardware[event].config);
	} else {
		set_text(attr, "name", "r%x", RAW_CONFIG + 0x100 * event);
		set(attr, "type", TYPE_RAW);
		set(attr, "config", RAW_CONFIG + 0x100 * event);
	}
	return attr;
}

void add_counter_group(struct listing *listing, unsigned members, uint64_t sample_type,
		       uint64_t branch_sample_type)
{
	for (unsigned event = 0; event < members; event++)
		add_counter_event(listing, event, sample_type, branch_sample_type);
	if (members > 1)
		add_group(listing, 0, members);
}

void add_capability(struct node pmu, const char *name, const char *value)
{
	struct node capability = append_object(array_in(pmu, "caps"));

	set_text(capability, "name", "%s", name);
	set_text(capability, "value", "%s", value);
}

void add_geometry(struct node pmu, struct counter_geometry geometry)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", geometry.count);
	add_capability(pmu, "branch_counter_nr", text);
	snprintf(text, sizeof(text), "%u", geometry.width);
	add_capability(pmu, "branch_counter_width", text);
}

void set_level_by_geometry(struct listing *listing, struct counter_geometry geometry)
{
	if (geometry.count != intel_geometry.count || geometry.width != intel_geometry.width)
		set_level(listing, LEVEL_THEORETICAL);
}

/* Not MMAP2: every perf misreads its prot in a foreign file, which would fail all these cases. */
void add_code_mapping(struct listing *listing)
{
	struct node mapping = add_line(listing, "mmap");

	set(mapping, "misc", MISC_USER);
	set(mapping, "pid", PID);
	set(mapping, "tid", PID);
	set(mapping, "addr", CODE_BASE);
	set(mapping, "len", CODE_MAP_SIZE);
	set_text(mapping, "filename", CODE_PATH);
}

void add_counter_setup(struct listing *listing, struct counter_geometry geometry)
{
	add_counter_group(listing, geometry.count, USUAL_SAMPLE, COUNTING);
	add_geometry(add_feature(listing, "cpu_pmu_caps"), geometry);
	set_level_by_geometry(listing, geometry);
	add_code_mapping(listing);
}

struct counted_sample add_counted_sample(struct listing *listing, unsigned event)
{
	struct counted_sample sample = { add_sample_of(listing, event), CODE_BLOCKS - 1, true };

	set(sample.node, "misc", MISC_USER);
	set(sample.node, "ip", code_block_branch(sample.block));
	set(sample.node, "pid", PID);
	set(sample.node, "tid", PID);
	array_in(sample.node, "branches");
	return sample;
}

struct node add_counted_branch(struct counted_sample *sample)
{
	struct node branch = append_object(array_in(sample->node, "branches"));

	set(branch, "from", code_block_branch(sample->block));
	set(branch, "to", code_block_start(sample->block + 1));
	if (sample->timed)
		set(branch, "cycles", CODE_BLOCKS + 2 - sample->block);
	sample->block = (sample->block + CODE_BLOCKS - 1) % CODE_BLOCKS;
	return branch;
}

void add_distinct_counts(struct counted_sample *sample, struct counter_geometry geometry)
{
	enum {
		RISING,
		MARKED,
		COMPLEMENT,
		FIRST_ONLY,
		LAST_ONLY,
		PATTERNS
	};
	uint64_t full = low_bits(geometry.width);

	for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
		struct node counts = array_in(add_counted_branch(sample), "counters");

		for (unsigned slot = 0; slot < geometry.count; slot++) {
			uint64_t marked = marker(3, 64) >> slot * geometry.width;
			const uint64_t count[PATTERNS] = {
				[RISING] = slot + 1,
				[MARKED] = marked,
				[COMPLEMENT] = ~marked,
				[FIRST_ONLY] = slot == 0,
				[LAST_ONLY] = slot == geometry.count - 1 ? full : 0,
			};

			append(counts, count[pattern] & full);
		}
	}
}
