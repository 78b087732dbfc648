/* What `perf record --off-cpu` gets from its BPF program. */
#include "generators/format/payload_layout.h"
#include "suite/cases/traces.h"

static void build_off_cpu(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(
		listing, "sample.off_cpu",
		"The raw data of an off-CPU sample has the task, the time and the call chain, in "
		"the kernel's byte order");
	add_pmu_event(listing, "cycles", TYPE_HARDWARE, 0, USUAL_SAMPLE);
	add_pmu_event(listing, "offcpu-time", TYPE_SOFTWARE, CONFIG_BPF_OUTPUT,
		      USUAL_SAMPLE | SAMPLE_RAW);
	add_sample_of(listing, 0);
	for (unsigned round = 0; round < 2; round++) {
		struct node off_cpu = object_in(add_sample_of(listing, 1), "off_cpu");

		set(off_cpu, "pid", alternating(1, 32, round));
		set(off_cpu, "tid", alternating(2, 32, round));
		set(off_cpu, "period", alternating(3, 64, round));
		append(array_in(off_cpu, "callchain"), CONTEXT_USER);
		for (unsigned i = 0; i < 2 + round; i++)
			append(array_in(off_cpu, "callchain"), alternating(4 + i, 64, round));
		set(off_cpu, "cgroup", alternating(8, 64, round));
	}
}

void register_payload_off_cpu(struct registry *registry)
{
	add_case(registry, build_off_cpu, 0, "payload/off-cpu");
}
