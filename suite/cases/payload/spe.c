/* Branch records of Arm's Statistical Profiling Extension. */
#include "generators/format/payload_layout.h"
#include "suite/cases/traces.h"

#define NOT_SECURE BIT(63)
#define IN_THE_KERNEL (BIT(61) | UINT64_C(0xff800080000000))

enum {
	TYPE_SPE = 8
};

static struct node begin_spe(struct listing *listing)
{
	struct node clock;

	set(add_pmu_event(listing, "arm_spe_0//", TYPE_SPE, 1, USUAL_SAMPLE), "sample_period",
	    1024);
	add_machine(listing, "aarch64", "0x00000000410fd0c0");
	clock = add_line(listing, "time_conv");
	set(clock, "time_mult", 1);
	set(clock, "time_mask", UINT64_MAX);
	set(clock, "cap_user_time_zero", 1);
	begin_trace(listing, TRACE_ARM_SPE, (uint64_t[]){ TYPE_SPE, 1 }, 2);
	return array_in(add_trace_of(listing, 0), "spe_branches");
}

static void build_branches(struct listing *listing, uint64_t unused)
{
	struct node records;

	(void)unused;
	begin_case(listing, "auxtrace.spe_branches",
		   "SPE's records are little-endian in any file, and give a branch stack its flags "
		   "M, P and N");
	records = begin_spe(listing);
	for (unsigned i = 0; i < 6; i++) {
		struct node record = append_object(records);
		uint64_t pc = NOT_SECURE | (i == 5 ? IN_THE_KERNEL : 0xaaaab0000000) |
			      (0x401a20 + 0x10 * i);
		bool conditional = i < 4, not_taken = conditional && i & 2;

		set(record, "pc", pc);
		set(record, "conditional", conditional);
		set(record, "indirect", i == 4);
		set(record, "retired", 1);
		set(record, "not_taken", not_taken);
		set(record, "mispredicted", i & 1);
		set(record, "latency", 0x123 + 0x111 * i);
		set(record, "target", pc + (not_taken ? 4 : 0x2220));
		set(record, "timestamp", 0x1a2b3c4d + 0x1010 * i);
	}
	end_trace(listing);
}

static void build_patterns(struct listing *listing, uint64_t unused)
{
	struct node records;

	(void)unused;
	begin_case(listing, "auxtrace.spe_branches.retired,auxtrace.spe_branches.timestamp",
		   "Two SPE records, in which each bit is once set and once clear");
	set_level(listing, LEVEL_THEORETICAL);
	records = begin_spe(listing);
	for (unsigned round = 0; round < 2; round++) {
		struct node record = append_object(records);
		unsigned tag = 0;

		for_each_key(key, key_find("auxtrace.spe_branches"))
			set(record, key->name,
			    key->width == 1 ? (++tag + round) % 2 :
					      alternating(++tag, key->width, round));
	}
	end_trace(listing);
}

void register_payload_spe(struct registry *registry)
{
	add_case(registry, build_branches, 0, "payload/spe-branches");
	add_sweep(registry, build_patterns, 0, "payload/bit-patterns-spe");
}
