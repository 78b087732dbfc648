/* The dispatch trace log of a POWER partition. */
#include "generators/format/payload_layout.h"
#include "suite/cases/traces.h"

#define BOOT_TIMEBASE UINT64_C(0x4c1a2b3c4d5e6f)

enum {
	TYPE_VPA_DTL = 13,
	CONFIG_ALL_REASONS = 7,
	TIMEBASE_FREQUENCY = 512000000,
	PREEMPT_REASONS = 10,
};

static void begin_log(struct listing *listing)
{
	add_pmu_event(listing, "vpa_dtl/dtl_all/", TYPE_VPA_DTL, CONFIG_ALL_REASONS,
		      USUAL_SAMPLE | SAMPLE_RAW);
	add_machine(listing, "ppc64", NULL);
	begin_trace(listing, TRACE_DISPATCH_LOG, (uint64_t[]){ TYPE_VPA_DTL }, 1);
}

static struct node add_log_of(struct listing *listing, uint32_t cpu, uint64_t boot_timebase,
			      uint64_t frequency)
{
	struct node log = array_in(add_trace_of(listing, cpu), "dispatch_log");
	struct node first = append_object(log);

	set(first, "boot_tb", boot_timebase);
	set(first, "tb_freq", frequency);
	return log;
}

static void build_log(struct listing *listing, uint64_t unused)
{
	/* Reason 5 is left out, since perf calls it by the name of reason 1. */
	static const unsigned reasons[PREEMPT_REASONS] = { 3, 0, 7, 1, 10, 2, 8, 4, 9, 6 };
	struct node logs[2];

	(void)unused;
	begin_case(listing,
		   "auxtrace.dispatch_log.boot_tb,auxtrace.dispatch_log.tb_freq,"
		   "auxtrace.dispatch_log.*_reason,auxtrace.dispatch_log.processor_id,"
		   "auxtrace.dispatch_log.*_time,auxtrace.dispatch_log.timebase,"
		   "auxtrace.dispatch_log.srr0",
		   "A dispatch log's first entry is in the kernel's byte order, and the others are "
		   "big-endian in any file");
	begin_log(listing);
	for (unsigned i = 0; i < ARRAY_SIZE(logs); i++)
		logs[i] = add_log_of(listing, 2 + 3 * i, BOOT_TIMEBASE, TIMEBASE_FREQUENCY);
	for (unsigned i = 0; i < PREEMPT_REASONS; i++) {
		struct node entry = append_object(logs[i % 2]);

		set(entry, "dispatch_reason", reasons[i]);
		set(entry, "preempt_reason", i);
		set(entry, "processor_id", 0x102 + i);
		set(entry, "enqueue_to_dispatch_time", 0x11b98 + i);
		set(entry, "ready_to_enqueue_time", 0x203bb + i);
		set(entry, "waiting_to_ready_time", 0x164e33d + i);
		/* One has 0 in its low half, which must not pass for the first entry's mark. */
		set(entry, "timebase",
		    0x4c1a3800000000 + UINT64_C(0x1234567) * i - UINT64_C(0x1234567) * 4);
		set(entry, "fault_addr", reasons[i] == 8 ? 0xc000001a2b3c4d50 : 0);
		set(entry, "srr0", 0xc0000000001fcd28 + 4 * i);
		set(entry, "srr1", 0x8000000000001033);
	}
	end_trace(listing);
}

static void build_log_patterns(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "auxtrace.dispatch_log.fault_addr,auxtrace.dispatch_log.srr1",
		   "A fault's address and the machine's state, in dispatch logs where each bit is "
		   "once set and once clear");
	set_level(listing, LEVEL_THEORETICAL);
	begin_log(listing);
	for (unsigned round = 0; round < 2; round++) {
		struct node entry = append_object(add_log_of(
			listing, round, alternating(1, 64, round), alternating(2, 64, round)));
		unsigned tag = 2;

		for (const struct key *key = key_find("auxtrace.dispatch_log.dispatch_reason"); key;
		     key = key->next)
			set(entry, key->name, alternating(++tag, key->width, round));
	}
	end_trace(listing);
}

void register_payload_power(struct registry *registry)
{
	add_case(registry, build_log, 0, "payload/dispatch-log");
	add_sweep(registry, build_log_patterns, 0, "payload/bit-patterns-dispatch-log");
}
