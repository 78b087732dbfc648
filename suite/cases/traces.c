#include "suite/cases/traces.h"

void add_machine(struct listing *listing, const char *arch, const char *cpuid)
{
	set_text(add_feature(listing, "arch"), "value", "%s", arch);
	if (cpuid)
		set_text(add_feature(listing, "cpuid"), "value", "%s", cpuid);
}

struct node add_pmu_event(struct listing *listing, const char *name, unsigned type, uint64_t config,
			  uint64_t sample_type)
{
	struct node attr = add_event(listing, sample_type);

	set_text(attr, "name", "%s", name);
	set(attr, "type", type);
	set(attr, "config", config);
	return attr;
}

static struct node add_task_record(struct listing *listing, const char *kind, uint64_t time)
{
	struct node record = add_line(listing, kind), trailer = object_in(record, "sample_id");

	set(record, "pid", TRACED_PID);
	set(record, "tid", TRACED_PID);
	set(trailer, "pid", TRACED_PID);
	set(trailer, "tid", TRACED_PID);
	if (value_number_of(listing->lines[2], "sample_type") & SAMPLE_TIME)
		set(trailer, "time", time);
	return record;
}

void begin_trace(struct listing *listing, unsigned type, const uint64_t *words, size_t count)
{
	struct node info;

	add_feature(listing, "auxtrace");
	info = add_line(listing, "auxtrace_info");
	set(info, "type", type);
	for (size_t i = 0; i < count; i++)
		append(array_in(info, "priv"), words[i]);
	set_text(add_task_record(listing, "comm", 1000), "comm", "work");
}

struct node add_trace_of(struct listing *listing, uint32_t cpu)
{
	struct node record = add_line(listing, "auxtrace");

	set(record, "reference", 0x1a2b3c4d);
	set(record, "idx", cpu == UINT32_MAX ? 0 : cpu);
	set(record, "cpu", cpu);
	set(record, "tid", TRACED_PID);
	return record;
}

void end_trace(struct listing *listing)
{
	const uint64_t time = UINT64_C(200000000000);
	struct node record = add_task_record(listing, "exit", time);

	set(record, "ppid", 1);
	set(record, "ptid", 1);
	set(record, "time", time);
}
