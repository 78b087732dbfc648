/*
 * perf makes a sample of each entry of a trace, in the order of the entries of its cpu. Each is
 * kept as the values of an entry that it tells.
 */
#include <math.h>
#include <stdlib.h>

#include "harness/decoders/perf/payloads.h"
#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	/* They wait in memory. A recording's later entries are judged by the dump alone. */
	MOST_SAMPLES = 1 << 16,
	MOST_QUEUES = 1 << 12,
	CPUMODE_KERNEL = 1,
	LEVEL_PARTITION = 1,
	LEVEL_GUEST = 2,
	HOST_ASN = 0xffff,
	CLOCK_TICKS_IN_A_MICROSECOND = 4096,
	SPE_ADDRESS_BITS = 56,
};

struct trace_queue {
	uint32_t cpu;
	struct value *next, *samples;
	uint64_t boot_tb, tb_freq; /* of a dispatch log, as the dump showed them */
	bool broken;		   /* it is not known which entry the next sample is of */
};

const char *trace_samples_options(enum trace_type type)
{
	if (type == TRACE_S390_SAMPLING)
		return "-F cpu,time,pid,tid,ip";
	return type == TRACE_DISPATCH_LOG ? "-F cpu,time,synth,ip" :
					    "-F cpu,event,brstack --itrace=bl";
}

static struct trace_queue *queue_of(struct trace_samples *samples, uint64_t cpu)
{
	for (size_t i = 0; i < samples->queue_count; i++)
		if (samples->queues[i].cpu == (uint32_t)cpu)
			return &samples->queues[i];
	if (samples->queue_count == MOST_QUEUES)
		return NULL;
	/* Traces of threads have no cpu, and perf mixes their samples by time. */
	APPEND(samples->queues, samples->queue_count) = (struct trace_queue){
		(uint32_t)cpu,
		.samples = value_add(&samples->arena, NULL, NULL, VALUE_ARRAY),
		.broken = (uint32_t)cpu == UINT32_MAX && !samples->complete,
	};
	return &samples->queues[samples->queue_count - 1];
}

/* `columns` has its cpu. NULL if there is no room. */
static struct value *add_sample(struct trace_samples *samples, const struct value *columns)
{
	struct trace_queue *queue = NULL;
	struct value *sample;
	uint64_t cpu;

	if (value_to_number(value_member(columns, "cpu"), 32, &cpu) == NUMBER_OK)
		queue = queue_of(samples, cpu);
	if (!queue)
		return NULL;
	samples->count++;
	sample = value_add(&samples->arena, queue->samples, NULL, VALUE_OBJECT);
	if (!queue->next)
		queue->next = sample;
	return sample;
}

/* Only these samples have no time. perf takes the pid for the tid too. */
static void take_s390(struct trace_samples *samples, struct span text, struct value *columns)
{
	struct arena *arena = &samples->arena;
	struct value *sample;
	uint64_t pid;

	if (!scan(&text, "{pid:d}/{:d}~[{cpu:d}]~0.000000000:{ia:x}$", arena, columns) ||
	    !(sample = add_sample(samples, columns)))
		return;
	value_add_copy(arena, sample, "ia", value_member(columns, "ia"));
	if (value_to_number(value_member(columns, "pid"), 32, &pid) == NUMBER_OK)
		set_bits(arena, sample, "hpp", pid, UINT32_MAX);
	if (samples->cpumode)
		set_number(arena, sample, "P", samples->cpumode != CPUMODE_KERNEL);
}

static void take_dispatch(struct trace_samples *samples, struct span text, struct value *columns)
{
	struct arena *arena = &samples->arena;
	struct value *sample = samples->open;

	if (sample) {
		scan(&text, DISPATCH_DELAYS ", processor_id: {processor_id:d}{srr0:x}$", arena,
		     sample);
		samples->open = NULL;
	} else if (scan(&text, "[{cpu:d}]{seconds:d}.{fraction:d}:~timebase: ", arena, columns) &&
		   (sample = add_sample(samples, columns))) {
		set_number(arena, sample, "time",
			   value_number_of(columns, "seconds") * 1000000000 +
				   value_number_of(columns, "fraction"));
		scan(&text, "{timebase:d} ", arena, sample);
		parse_dispatch_reasons(&text, arena, sample);
		samples->open = sample;
	}
}

/* The stack's first entry is the branch. P hides the flag mispred, and M beside N only says "not
 * P". */
static void take_spe(struct trace_samples *samples, struct span text, struct value *columns)
{
	const uint64_t mask = low_bits(SPE_ADDRESS_BITS);
	struct arena *arena = &samples->arena;
	struct value *stack = value_add(arena, columns, "stack", VALUE_ARRAY), *sample;
	const struct value *branch;

	if (!scan(&text, "[{cpu:d}]~branch{:s}:", arena, columns) ||
	    !parse_brstack(text, arena, stack) || !stack->first ||
	    !(sample = add_sample(samples, columns)))
		return;
	branch = stack->first;
	set_bits(arena, sample, "pc", value_number_of(branch, "from") & mask, mask);
	set_bits(arena, sample, "target", value_number_of(branch, "to") & mask, mask);
	set_number(arena, sample, "not_taken", value_number_of(branch, "not_taken"));
	set_number(arena, sample, "mispredicted", !value_number_of(branch, "predicted"));
	set_number(arena, sample, "latency", value_number_of(branch, "cycles"));
}

bool trace_samples_take(void *context, struct span text)
{
	struct trace_samples *samples = context;
	struct value columns = { .type = VALUE_OBJECT, .span = { 0 } };

	if (samples->count >= MOST_SAMPLES && !samples->open) {
		samples->complete = false;
	} else if (consume(&text, PLUGIN_MARKER)) {
		samples->cpumode = 0;
		if (consume(&text, "{:s}\"cpumode\":"))
			scan_number(&text, 10, &samples->cpumode);
	} else if (samples->type == TRACE_S390_SAMPLING) {
		take_s390(samples, text, &columns);
	} else if (samples->type == TRACE_DISPATCH_LOG) {
		take_dispatch(samples, text, &columns);
	} else {
		take_spe(samples, text, &columns);
	}
	return true;
}

/* In nanoseconds, by perf's own reading of the log's clock. */
static double time_of_timebase(const struct trace_queue *queue, const struct value *sample)
{
	return (double)(value_number_of(sample, "timebase") - queue->boot_tb) /
	       (double)queue->tb_freq * 1e9;
}

/* Returns the element's sample, which is NULL if there is none. */
static const struct value *join_element(struct trace_queue *queue, struct arena *arena,
					struct value *element)
{
	const struct value *sample = queue->broken ? NULL : queue->next;

	if (sample)
		queue->next = sample->next;
	for_each_value(view, sample)
		if (value_member(element, view->key))
			add_view(arena, element, view);
	return sample;
}

static void miss_sample(const struct trace_samples *samples, const struct trace_queue *queue,
			struct arena *arena, struct value *element, const char *key)
{
	if (samples->complete && !queue->broken)
		set_unreadable(arena, element, key, span_of_string("no sample"));
}

/* Only a sample tells an entry's time, so a missing one just leaves its values unshown. */
static void join_dispatch(struct trace_queue *queue, struct arena *arena, struct value *entry)
{
	const struct value *sample;

	if (value_member(entry, "boot_tb")) {
		queue->boot_tb = value_number_of(entry, "boot_tb");
		queue->tb_freq = value_number_of(entry, "tb_freq");
		return;
	}
	sample = join_element(queue, arena, entry);
	/* perf reckons the time in doubles too, so a microsecond is allowed for. */
	if (sample && queue->tb_freq &&
	    fabs(time_of_timebase(queue, sample) - (double)value_number_of(sample, "time")) > 1e3)
		set_unreadable(arena, entry, "timebase",
			       span_of_string("a sample at another time"));
}

/* perf prints no sample of a guest. Older machines do not state the level. */
static bool is_of_guest(const struct value *entry)
{
	uint64_t level = value_number_of(entry, "CL");

	return level == LEVEL_GUEST ||
	       (level != LEVEL_PARTITION &&
		(value_number_of(entry, "gpp") || value_number_of(entry, "prim_asn") != HOST_ASN));
}

static void join_block(struct trace_samples *samples, struct trace_queue *queue,
		       struct arena *arena, struct value *block)
{
	uint64_t ticks = value_number_of(block, "timestamp") - value_number_of(block, "progusage2");
	uint64_t microseconds = ticks / CLOCK_TICKS_IN_A_MICROSECOND;

	/* perf gives up on a buffer when it cannot tell the time. */
	queue->broken |= !value_number_of(block, "clock_base") || !value_number_of(block, "t") ||
			 !microseconds;
	for_each_value(entry, value_member(block, "entries"))
		if (!is_of_guest(entry) && !join_element(queue, arena, entry) &&
		    microseconds < samples->due_until / 1000)
			miss_sample(samples, queue, arena, entry, "ia");
}

void trace_samples_join(struct trace_samples *samples, uint64_t cpu, struct arena *arena,
			struct value *elements)
{
	struct trace_queue *queue = queue_of(samples, cpu);

	for_each_value(element, queue ? elements : NULL) {
		if (samples->type == TRACE_S390_SAMPLING)
			join_block(samples, queue, arena, element);
		else if (samples->type == TRACE_DISPATCH_LOG)
			join_dispatch(queue, arena, element);
		else if (!join_element(queue, arena, element))
			miss_sample(samples, queue, arena, element, "pc");
	}
}

size_t trace_samples_left(const struct trace_samples *samples)
{
	size_t left = 0;

	for (size_t i = 0; i < samples->queue_count; i++)
		for (const struct value *sample = samples->queues[i].next;
		     sample && !samples->queues[i].broken; sample = sample->next)
			left++;
	return left;
}

void trace_samples_release(struct trace_samples *samples)
{
	free(samples->queues);
	arena_release(&samples->arena);
}
