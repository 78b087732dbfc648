/* The parts of a recording around an AUX trace. */
#ifndef SUITE_CASES_TRACES_H
#define SUITE_CASES_TRACES_H

#include "suite/cases/events.h"

enum {
	TRACED_PID = 0x4a1b3d
};

/* Names the machine. `cpuid` may be NULL. */
void add_machine(struct listing *listing, const char *arch, const char *cpuid);
/* An event of a PMU, whose type the kernel gave out. */
struct node add_pmu_event(struct listing *listing, const char *name, unsigned type, uint64_t config,
			  uint64_t sample_type);
/* The auxtrace_info, and then the traced task's name. */
void begin_trace(struct listing *listing, unsigned type, const uint64_t *words, size_t count);
/* The first AUXTRACE record of a cpu's buffer. */
struct node add_trace_of(struct listing *listing, uint32_t cpu);
/* The task's exit, later than any entry: perf decodes a trace only up to the time of a record. */
void end_trace(struct listing *listing);

#endif
