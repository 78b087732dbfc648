/*
 * Recordings of one run of the program "loops", as the tools that make profiles want them: a
 * comm, an MMAP2, and branch stacks that the program could really have produced.
 */
#include "suite/cases/counting.h"
#include "suite/programs/code.h"

enum {
	PID = 4343434,
	SAMPLE_BRANCH_USER = 1 << 0,
	MISC_COMM_EXEC = 1 << 13,
	/*
	 * PROT_READ | PROT_EXEC at both ends of the word. Every perf leaves the prot of a foreign
	 * MMAP2 unswapped, and a plain 5 would fail all these cases for that alone.
	 */
	EXECUTABLE_IN_EITHER_ORDER = 0x05000005,
	MAP_IS_PRIVATE = 2,

	TYPE_CONDITIONAL = 1,
	TYPE_UNCONDITIONAL = 2,
	SPECULATED_RIGHTLY = 3,

	PENALTY = 17, /* in cycles, of a misprediction */
	JUMPS = 120,
	/* Not 32: perf2bolt drops two entries of such a stack, for an erratum of Skylake. */
	DEPTH = 8,
};

/* How a recording differs from that of `perf record -j any,u ./loops` on an Intel machine. */
enum trait {
	WITH_TYPES = 1 << 0,
	WITH_SPECULATION = 1 << 1,
	WITH_HW_INDEX = 1 << 2,
	WITH_COUNTERS = 1 << 3,
	WITH_NOT_TAKEN = 1 << 4,
	WITHOUT_FLAGS = 1 << 5,
	ONE_ENTRY = 1 << 6,
	UNEVEN_DEPTHS = 1 << 7,
	PIPED = 1 << 8,
	COMPRESSED = 1 << 9,
	ABOUT_MISPREDICTIONS = 1 << 10,
};

static const struct profile_case {
	const char *name;
	unsigned traits;
	const char *why;
} profile_cases[] = {
	{ "plain", 0, "A profile counts each edge; without save_type, no branch has a type" },
	{ "mispredictions", ABOUT_MISPREDICTIONS,
	  "A profile may also count how often each edge was mispredicted" },
	{ "no-prediction", WITHOUT_FLAGS,
	  "Some hardware tells no prediction, for which perf prints neither P nor M" },
	{ "types", WITH_TYPES, "With save_type, a later perf adds a field to each brstack entry" },
	{ "speculation", WITH_SPECULATION,
	  "AMD's LbrExtV2 sets spec, for which a later perf adds another field" },
	{ "hw-idx", WITH_HW_INDEX,
	  "A tool that does not step over hw_idx takes each target for a source" },
	{ "counters", WITH_COUNTERS, "Counter words follow the entries, and are no branches" },
	{ "not-taken", WITH_NOT_TAKEN | WITH_TYPES | ONE_ENTRY,
	  "Arm SPE also samples branches that were not taken, for which perf prints PN or MN" },
	{ "one-entry", ONE_ENTRY, "A stack of one entry has an edge, but no range" },
	{ "uneven-depths", UNEVEN_DEPTHS, "Stacks differ in depth, and some are empty" },
	/* Every perf misreads the flags of a foreign pipe stream, and other cases show that. */
	{ "pipe", PIPED | WITHOUT_FLAGS, "A pipe stream holds the same edges as a file" },
	{ "compressed", COMPRESSED,
	  "A tool that skips compressed records makes an empty profile, and may not say so" },
};

/* The program, as it runs. */
struct execution {
	unsigned traits;
	unsigned block; /* that comes next */
	unsigned visits[LOOPS_BLOCKS];
	unsigned jumps; /* that have been recorded */
};

struct jump {
	struct loops_block block;
	bool taken, mispredicted;
};

static struct jump run_block(struct execution *execution)
{
	/* Of each `period` visits the first `taken` jump. The edges then differ in their sums. */
	static const struct {
		unsigned taken, period, mispredicted_every;
	} habits[LOOPS_BLOCKS] = {
		{ 3, 5, 3 }, { 1, 1, 0 }, { 1, 3, 2 }, { 3, 5, 4 }, { 4, 7, 5 }, { 1, 1, 0 },
	};
	unsigned at = execution->block, visit = execution->visits[at]++;
	struct jump jump = { .block = loops_block(at) };

	jump.taken = visit % habits[at].period < habits[at].taken;
	jump.mispredicted = jump.block.conditional && visit % habits[at].mispredicted_every == 1;
	execution->block = jump.taken ? jump.block.target : at + 1;
	return jump;
}

static struct jump next_recorded_jump(struct execution *execution)
{
	struct jump jump = run_block(execution);

	while (!jump.taken && !(execution->traits & WITH_NOT_TAKEN))
		jump = run_block(execution);
	execution->jumps++;
	return jump;
}

static void add_entry(struct node sample, struct jump jump, unsigned traits)
{
	struct node entry = append_object(array_in(sample, "branches"));

	set(entry, "from", jump.block.jump);
	set(entry, "to", jump.taken ? loops_block(jump.block.target).start : jump.block.end);
	if (traits & WITHOUT_FLAGS)
		return;
	set(entry, jump.mispredicted ? "mispred" : "predicted", 1);
	set(entry, "cycles", jump.block.end - jump.block.start + (jump.mispredicted ? PENALTY : 0));
	if (traits & WITH_TYPES)
		set(entry, "type", jump.block.conditional ? TYPE_CONDITIONAL : TYPE_UNCONDITIONAL);
	if (traits & WITH_SPECULATION)
		set(entry, "spec", SPECULATED_RIGHTLY);
	if (traits & WITH_COUNTERS)
		set(entry, "counter_word", marker((unsigned)(jump.block.jump - CODE_START), 8));
	if (!jump.taken)
		set(entry, "not_taken", 1);
}

static void add_stack(struct listing *listing, struct execution *execution, unsigned depth)
{
	struct node sample = add_sample_of(listing, 0);
	struct jump jumps[DEPTH];

	for (unsigned i = 0; i < depth; i++)
		jumps[i] = next_recorded_jump(execution);
	set(sample, "misc", MISC_USER);
	set(sample, "ip", loops_block(execution->block).start);
	set(sample, "pid", PID);
	set(sample, "tid", PID);
	if (execution->traits & WITH_HW_INDEX)
		set(sample, "hw_idx", (execution->jumps + DEPTH - 1) % (2 * DEPTH));
	array_in(sample, "branches");
	while (depth)
		add_entry(sample, jumps[--depth], execution->traits);
}

static void add_events(struct listing *listing, unsigned traits)
{
	uint64_t filter = SAMPLE_BRANCH_USER | SAMPLE_BRANCH_ANY |
			  (traits & WITH_TYPES ? SAMPLE_BRANCH_TYPE_SAVE : 0) |
			  (traits & WITH_HW_INDEX ? SAMPLE_BRANCH_HW_INDEX : 0) |
			  (traits & WITH_COUNTERS ? SAMPLE_BRANCH_COUNTERS : 0);
	struct node attr = add_branch_event(listing, USUAL_SAMPLE & ~SAMPLE_CPU, filter);

	set(attr, "mmap", 1);
	set(attr, "mmap2", 1);
	set(attr, "comm", 1);
	set(attr, "comm_exec", 1);
	if (traits & WITH_COUNTERS)
		add_geometry(add_feature(listing, "cpu_pmu_caps"), intel_geometry);
}

static struct node add_task_record(struct listing *listing, const char *kind, uint64_t misc)
{
	struct node record = add_line(listing, kind);

	set(record, "misc", misc);
	set(record, "pid", PID);
	set(record, "tid", PID);
	set(object_in(record, "sample_id"), "pid", PID);
	set(object_in(record, "sample_id"), "tid", PID);
	return record;
}

static void add_exec(struct listing *listing)
{
	struct node mapping;

	set_text(add_task_record(listing, "comm", MISC_COMM_EXEC), "comm", LOOPS_NAME);
	mapping = add_task_record(listing, "mmap2", MISC_USER);
	set(mapping, "addr", CODE_BASE);
	set(mapping, "len", CODE_MAP_SIZE);
	set(mapping, "maj", 259);
	set(mapping, "min", 2);
	set(mapping, "ino", 0x1a2b3c);
	set(mapping, "prot", EXECUTABLE_IN_EITHER_ORDER);
	set(mapping, "flags", MAP_IS_PRIVATE);
	set_text(mapping, "filename", LOOPS_PATH);
}

static void build_profile(struct listing *listing, uint64_t index)
{
	const struct profile_case *each = &profile_cases[index];
	struct node file = begin_case(listing, BRANCH_ADDRESSES, "%s", each->why);
	struct execution execution = { .traits = each->traits };
	unsigned depth = each->traits & ONE_ENTRY ? 1 : DEPTH;
	/* Each entry then takes a whole sample, and the corpus should stay small. */
	unsigned jumps = each->traits & ONE_ENTRY ? JUMPS / 3 : JUMPS;

	if (each->traits & ABOUT_MISPREDICTIONS)
		add_focus(listing, "sample.branches.mispred");
	if (each->traits & PIPED)
		set_text(object_in(file, "form"), "mode", "pipe");
	if (each->traits & COMPRESSED)
		set_text(object_in(file, "form"), "compress", "compressed");
	add_events(listing, each->traits);
	add_exec(listing);
	while (execution.jumps < jumps) {
		add_stack(listing, &execution, depth);
		if (each->traits & UNEVEN_DEPTHS)
			depth = (depth + 5) % (DEPTH + 1);
	}
}

void register_profile_runs(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(profile_cases); i++)
		add_case(registry, build_profile, i, "profile/%s", profile_cases[i].name);
}
