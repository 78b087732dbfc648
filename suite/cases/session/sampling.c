/*
 * Short sessions of `perf record` on the suite's code. A tool that sums samples by symbol or by
 * cache line says nothing of the lone, far-flung values that the other cases have.
 */
#include "suite/cases/counting.h"
#include "suite/programs/code.h"

enum {
	/* That of add_code_mapping(). */
	PID = 4242424,
	THREADS = 2,
	ROUNDS = 12,
	SECOND_NODE_CPU = 8,
	MAPS_DATA = 1 << 13, /* in an mmap record's misc */

	/* The parts of data_src. */
	LOAD = 0x02,
	STORE = 0x04,
	LEVEL_HIT = 0x02 << 5,
	LEVEL_L1 = 0x08 << 5,
	LEVEL_L3 = 0x40 << 5,
	LEVEL_LOCAL_RAM = 0x80 << 5,
	LEVEL_REMOTE_CACHE = 0x400 << 5,
	SNOOP_NONE = 0x02 << 19,
	SNOOP_MODIFIED = 0x10 << 19,
	TLB_L1_HIT = 0x0a << 26,
};

static const uint64_t heap_address = UINT64_C(0x00005581a3e62000), heap_physical = 0x1a2b3c000;

static void add_threads(struct listing *listing)
{
	for (unsigned thread = 0; thread < THREADS; thread++) {
		struct node comm = add_line(listing, "comm");

		set(comm, "pid", PID);
		set(comm, "tid", PID + thread);
		set_text(comm, "comm", "worker-%u", thread);
	}
	add_code_mapping(listing);
}

/* No two rounds have the same period, so no table has a tie to break. */
static struct node add_code_sample(struct listing *listing, unsigned event, unsigned round)
{
	struct node sample = add_sample_of(listing, event);

	set(sample, "pid", PID);
	set(sample, "tid", PID + round % THREADS);
	set(sample, "ip", code_block_start(1 + round % (CODE_LONG_BLOCKS - 1)));
	set(sample, "period", 100003 + 7919 * round * round);
	return sample;
}

static void build_hot_code(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "sample.ip,sample.period",
		   "perf record -g: two threads, whose periods add up by symbol and instruction");
	set_text(add_event(listing, USUAL_SAMPLE | SAMPLE_CALLCHAIN), "name", "cpu-clock");
	add_threads(listing);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_code_sample(listing, 0, round);
		struct node chain = array_in(sample, "callchain");

		append(chain, CONTEXT_USER);
		append(chain, value_number_of(sample.value, "ip"));
		append(chain, code_block_start(CODE_LONG_BLOCKS + round % 3));
	}
}

static const char *const mapped_fields[] = { "ip", "tid", "cpu", "time", "period", "addr" };

static void build_mapped(struct listing *listing, uint64_t index)
{
	AUTO_FREE char *focus = xasprintf("sample.%s", mapped_fields[index]);

	begin_case(
		listing, focus,
		"%s, in samples of a named task and its mapping, since some tools drop any other",
		mapped_fields[index]);
	set_text(add_event(listing, USUAL_SAMPLE | SAMPLE_ADDR), "name", "page-faults");
	add_threads(listing);
	for (unsigned round = 0; round < 2 * THREADS; round++) {
		struct node sample = add_code_sample(listing, 0, round);

		set(sample, "cpu", 1 + round);
		set(sample, "addr", heap_address + UINT64_C(0x1008) * round);
	}
}

static void build_branches(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "sample.branches.mispred,sample.branches.cycles",
		   "perf record -b: mispredictions and cycles add up by block");
	add_branch_event(listing, USUAL_SAMPLE, SAMPLE_BRANCH_ANY);
	add_threads(listing);
	for (unsigned round = 0; round < 3; round++) {
		struct counted_sample sample = add_counted_sample(listing, 0);

		sample.block = CODE_LONG_BLOCKS - 2;
		set(sample.node, "ip", code_block_start(sample.block + 1));
		for (unsigned depth = 0; depth < 4 + round; depth++) {
			struct node branch = add_counted_branch(&sample);

			set(branch, depth == round ? "mispred" : "predicted", 1);
			set(branch, "cycles", 0x123 * (depth + 1) + round);
		}
	}
}

static void add_memory_event(struct listing *listing, const char *name, uint64_t config)
{
	struct node attr = add_event(listing, USUAL_SAMPLE | SAMPLE_ADDR | SAMPLE_WEIGHT_STRUCT |
						      SAMPLE_DATA_SRC | SAMPLE_PHYS_ADDR);

	set_text(attr, "name", "%s", name);
	set(attr, "type", TYPE_RAW);
	set(attr, "config", config);
	set(attr, "mmap_data", 1);
	set(attr, "precise_ip", 3);
}

static void add_two_nodes(struct listing *listing)
{
	struct node nodes = array_in(add_feature(listing, "numa_topology"), "nodes");

	for (unsigned number = 0; number < 2; number++) {
		struct node node = append_object(nodes);

		set(node, "node", number);
		set(node, "mem_total", 0x1f4a300 + number);
		set(node, "mem_free", 0x12c5b00 + number);
		set_text(node, "cpus", "%u-%u", number * SECOND_NODE_CPU,
			 (number + 1) * SECOND_NODE_CPU - 1);
	}
}

static void add_access(struct listing *listing, unsigned round)
{
	static const uint64_t sources[] = {
		LOAD | LEVEL_L3 | SNOOP_MODIFIED,    LOAD | LEVEL_REMOTE_CACHE | SNOOP_MODIFIED,
		STORE | LEVEL_L1 | SNOOP_NONE,	     LOAD | LEVEL_L3 | SNOOP_MODIFIED,
		LOAD | LEVEL_LOCAL_RAM | SNOOP_NONE,
	};
	uint64_t source = sources[round % ARRAY_SIZE(sources)] | LEVEL_HIT | TLB_L1_HIT;
	uint64_t offset = (round % 3 ? 0x140 : 0x2c0) + 8 * (round % THREADS);
	struct node sample = add_code_sample(listing, source & STORE ? 1 : 0, round);
	struct node weight = object_in(sample, "weight_struct");

	set(sample, "cpu", 1 + round % THREADS * SECOND_NODE_CPU);
	set(sample, "addr", heap_address + offset);
	set(sample, "phys_addr", heap_physical + offset);
	set(sample, "data_src", source);
	set(weight, "var1_dw", 0x131 + 0x25 * round);
	set(weight, "var2_w", 0x152 + 0x29 * round);
}

static void build_memory(struct listing *listing, uint64_t unused)
{
	struct node heap;

	(void)unused;
	begin_case(listing, "sample.addr,sample.data_src,sample.weight_struct.var1_dw",
		   "perf c2c record: threads on two nodes fight over two cache lines");
	add_memory_event(listing, "cpu/mem-loads,ldlat=30/P", 0x1cd);
	add_memory_event(listing, "cpu/mem-stores/P", 0x2cd);
	add_two_nodes(listing);
	add_threads(listing);
	heap = add_line(listing, "mmap");
	set(heap, "misc", MISC_USER | MAPS_DATA);
	set(heap, "pid", PID);
	set(heap, "tid", PID);
	set(heap, "addr", heap_address);
	set(heap, "len", 0x21000);
	set_text(heap, "filename", "[heap]");
	for (unsigned round = 0; round < ROUNDS; round++)
		add_access(listing, round);
}

void register_session_sampling(struct registry *registry)
{
	add_case(registry, build_hot_code, 0, "session/hot-code");
	for (size_t i = 0; i < ARRAY_SIZE(mapped_fields); i++)
		add_case(registry, build_mapped, i, "session/mapped-%s", mapped_fields[i]);
	add_case(registry, build_branches, 0, "session/branches");
	add_case(registry, build_memory, 0, "session/memory");
}
