/*
 * Payloads of x86 that a listing has only as bytes. They are little-endian in any file, so it takes
 * `run --against` to judge them, with a build of each byte order.
 */
#include "generators/format/bytes.h"
#include "suite/cases/traces.h"
#include "suite/programs/code.h"

enum {
	TYPE_PMU = 8,
	TRACE_INTEL_PT = 1,
	TRACE_INTEL_BTS = 2,
	WITHOUT_TIME = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID,

	PT_CONFIG_BRANCHES = 0x2001,
	PT_CONFIG_POWER = 0x10,
	/* The packets that have an address of 6 bytes. */
	PT_ENABLED = 0x71,
	PT_FLOW_UPDATE = 0x7d,
	PT_DISABLED = 0x01,
	/* The second bytes of those that start with 2. */
	PT_CLOCK_RATIO = 0x03,
	PT_SYNC = 0x82,
	PT_SYNC_END = 0x23,
	PT_MWAIT = 0xc2,
	PT_POWER_ENTRY = 0x22,
	PT_STOPPED = 0xe2,
	PT_POWER_EXIT = 0xa2,

	BTS_PREDICTED = 0x10,
};

static void add_number(struct buffer *out, uint64_t number, size_t size)
{
	store_integer(buffer_extend(out, size), size, number, ORDER_LE);
}

static void add_packet(struct buffer *out, uint8_t kind, uint64_t number, size_t size)
{
	add_number(out, (uint64_t)kind << 8 | 2, 2);
	if (size)
		add_number(out, number, size);
}

static void add_address_packet(struct buffer *out, uint8_t kind, unsigned block)
{
	add_number(out, code_block_start(block) << 8 | kind, 7);
}

/* One thread runs the program that lies beside the file. */
static void add_thread_trace(struct listing *listing, const char *event, uint64_t config,
			     unsigned type, const uint64_t *words, size_t count,
			     struct buffer *trace)
{
	struct node attr = add_pmu_event(listing, event, TYPE_PMU, config, WITHOUT_TIME), map;

	set(attr, "sample_period", 1);
	set(attr, "exclude_kernel", 1);
	add_machine(listing, "x86_64", "GenuineIntel,6,143,8");
	begin_trace(listing, type, words, count);
	map = add_line(listing, "mmap");
	set(map, "misc", MISC_USER);
	set(map, "pid", TRACED_PID);
	set(map, "tid", TRACED_PID);
	set(map, "addr", CODE_BASE);
	set(map, "len", CODE_MAP_SIZE);
	set_text(map, "filename", CODE_PATH);
	set_bytes(add_trace_of(listing, UINT32_MAX), "data", span_of_buffer(trace));
	end_trace(listing);
	buffer_release(trace);
}

/*
 * To prove that a tool reads the trace, `run` alters the second half of it. So that the trace stays
 * valid, that half has only the clock's ratio, which the tool prints, the last packet and padding.
 */
static void end_pt(struct buffer *trace)
{
	size_t half = align_up(trace->size + 2, 4);

	buffer_fill(trace, 0, half - 2 - trace->size);
	add_packet(trace, PT_CLOCK_RATIO, 36, 2);
	add_number(trace, PT_DISABLED, 1);
	buffer_fill(trace, 0, 2 * half - trace->size);
}

enum pt_content {
	SHORT_JUMPS,
	NEAR_JUMP,
	POWER_EVENTS,
};

static void build_pt(struct listing *listing, uint64_t content)
{
	static const char *const whys[] = {
		[SHORT_JUMPS] =
			"An Intel PT trace, whose reader must follow short jumps in the program",
		[NEAR_JUMP] =
			"An Intel PT trace, whose reader must follow a jump with a displacement "
			"of 32 bits",
		[POWER_EVENTS] = "Intel PT's power events, whose parts are a few bits of "
				 "little-endian bytes",
	};
	/* The PMU's type, no clock, and then where the bits of the config are. */
	static const uint64_t words[] = { TYPE_PMU, 0,	   1,	    0, 0, 0x400, 0x800, 0, 0,
					  0,	    0x200, 0x3c000, 0, 0, 2,	 20,	0 };
	const bool power = content == POWER_EVENTS;
	struct buffer trace = { 0 };

	begin_case(listing, "auxtrace.data", "%s", whys[content]);
	for (unsigned i = 0; i < 8; i++)
		add_packet(&trace, PT_SYNC, 0, 0);
	add_number(&trace, 0x0199, 2); /* 64-bit code */
	add_packet(&trace, PT_SYNC_END, 0, 0);
	add_address_packet(&trace, PT_ENABLED, content == NEAR_JUMP ? CODE_BLOCKS - 2 : 0);
	if (power) {
		add_packet(&trace, PT_MWAIT, UINT64_C(1) << 32 | 0x31, 8);
		add_packet(&trace, PT_POWER_ENTRY, 0x3180, 2);
		add_packet(&trace, PT_STOPPED, 0, 0);
		add_address_packet(&trace, PT_FLOW_UPDATE, 1);
		add_packet(&trace, PT_POWER_EXIT, 0x0426, 5);
	}
	add_address_packet(&trace, PT_FLOW_UPDATE, 3);
	end_pt(&trace);
	add_thread_trace(listing, "intel_pt//u", PT_CONFIG_BRANCHES | (power ? PT_CONFIG_POWER : 0),
			 TRACE_INTEL_PT, words, ARRAY_SIZE(words), &trace);
}

static void build_bts(struct listing *listing, uint64_t unused)
{
	static const uint64_t words[] = { TYPE_PMU, 0, 1, 0, 0, 0 };
	struct buffer trace = { 0 };

	(void)unused;
	begin_case(listing, "auxtrace.data",
		   "An Intel BTS trace, whose reader finds the kind of each branch in the program");
	for (unsigned block = 0; block < 4; block++) {
		add_number(&trace, code_block_branch(block), 8);
		add_number(&trace, code_block_start(block + 1), 8);
		add_number(&trace, block % 2 ? 0 : BTS_PREDICTED, 8);
	}
	add_thread_trace(listing, "intel_bts//u", 0, TRACE_INTEL_BTS, words, ARRAY_SIZE(words),
			 &trace);
}

static void build_ibs(struct listing *listing, uint64_t unused)
{
	/* Control, with "valid"; the address; a retired, mispredicted branch; no memory access. */
	static const uint64_t registers[] = { 0x61a2b, 0x401a2b, UINT64_C(0x3801230045), 0, 0, 0,
					      0,       0x403c4d };
	struct node pmu;
	struct buffer raw = { 0 };

	(void)unused;
	begin_case(listing, "sample.raw",
		   "AMD IBS: 32 bits of capabilities, and then registers that hold bitfields");
	add_pmu_event(listing, "ibs_op//", TYPE_PMU, 0, USUAL_SAMPLE | SAMPLE_RAW);
	add_machine(listing, "x86_64", "AuthenticAMD,25,17,1");
	pmu = append_object(array_in(add_feature(listing, "pmu_mappings"), "pmus"));
	set(pmu, "type", TYPE_PMU);
	set_text(pmu, "name", "ibs_op");
	add_number(&raw, 0x3ff, 4);
	for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
		add_number(&raw, registers[i], 8);
	set_bytes(add_line(listing, "sample"), "raw", span_of_buffer(&raw));
	buffer_release(&raw);
}

void register_payload_opaque(struct registry *registry)
{
	add_case(registry, build_pt, SHORT_JUMPS, "payload/intel-pt");
	add_case(registry, build_pt, NEAR_JUMP, "payload/intel-pt-near-jump");
	add_case(registry, build_pt, POWER_EVENTS, "payload/intel-pt-power");
	add_case(registry, build_bts, 0, "payload/intel-bts");
	add_case(registry, build_ibs, 0, "payload/amd-ibs");
}
