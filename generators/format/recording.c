#include "generators/format/recording.h"

#include <stdlib.h>

#include "generators/format/layouts.h"
#include "generators/listing/print.h"

static const char count_capability[] = "branch_counter_nr";
static const char width_capability[] = "branch_counter_width";

struct event_id {
	uint64_t id;
	size_t event; /* its index plus 1; 0 in an empty slot */
};

/* The table's address is part of the hash, so that no file can make all its ids collide. */
static struct event_id *id_slot(const struct recording *recording, uint64_t id)
{
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t mixed = (id ^ (uintptr_t)recording->ids) * odd;
	size_t mask = recording->id_capacity - 1;
	size_t slot = (size_t)((mixed ^ mixed >> 32) * odd >> 32) & mask;

	while (recording->ids[slot].event && recording->ids[slot].id != id)
		slot = (slot + 1) & mask;
	return &recording->ids[slot];
}

static void grow_ids(struct recording *recording)
{
	struct event_id *old = recording->ids;
	size_t capacity = recording->id_capacity;

	recording->id_capacity = capacity ? 2 * capacity : 16;
	recording->ids = xcalloc(recording->id_capacity, sizeof(*old));
	for (size_t i = 0; i < capacity; i++)
		if (old[i].event)
			*id_slot(recording, old[i].id) = old[i];
	free(old);
}

static void add_id(struct recording *recording, uint64_t id, size_t event)
{
	struct event_id *slot;

	if (2 * recording->id_count >= recording->id_capacity)
		grow_ids(recording);
	slot = id_slot(recording, id);
	recording->id_count += !slot->event;
	*slot = (struct event_id){ id, event + 1 };
}

static struct event *find_event(const struct recording *recording, uint64_t id)
{
	size_t event = recording->id_count ? id_slot(recording, id)->event : 0;

	return event ? &recording->events[event - 1] : NULL;
}

const struct event *recording_event_by_id(const struct recording *recording, uint64_t id)
{
	return find_event(recording, id);
}

bool event_counts_branches(const struct event *event)
{
	return event->branch_sample_type & SAMPLE_BRANCH_COUNTERS;
}

static bool same_layout(const struct event *a, const struct event *b)
{
	uint64_t shaping = SAMPLE_BRANCH_HW_INDEX | SAMPLE_BRANCH_COUNTERS;

	return a->sample_type == b->sample_type && a->read_format == b->read_format &&
	       a->sample_id_all == b->sample_id_all && a->sample_regs_user == b->sample_regs_user &&
	       a->sample_regs_intr == b->sample_regs_intr &&
	       a->simd_registers == b->simd_registers &&
	       !((a->branch_sample_type ^ b->branch_sample_type) & shaping);
}

static void learn_attr(struct recording *recording, const struct value *attr)
{
	struct event event = {
		.type = (uint32_t)value_number_of(attr, "type"),
		.config = value_number_of(attr, "config"),
		.sample_type = value_number_of(attr, "sample_type"),
		.read_format = value_number_of(attr, "read_format"),
		.branch_sample_type = value_number_of(attr, "branch_sample_type"),
		.sample_regs_user = value_number_of(attr, "sample_regs_user"),
		.sample_regs_intr = value_number_of(attr, "sample_regs_intr"),
		.sample_id_all = value_number_of(attr, "sample_id_all"),
		.simd_registers = value_number_of(attr, "sample_simd_regs_enabled"),
		.unknown_flag = attr_unknown_flag(attr),
		.leader = recording->event_count,
		.members = 1,
	};

	event.counter_words = event_counts_branches(&event);
	for_each_value(id, value_member(attr, "ids"))
		add_id(recording, id->number, recording->event_count);
	APPEND(recording->events, recording->event_count) = event;
	recording->layouts_differ |= !same_layout(recording->events, &event);
}

static void rename_event(struct event *event, const char *name)
{
	if (!event || !name)
		return;
	free(event->name);
	event->name = xstrdup(name);
}

static void learn_names(struct recording *recording, const struct value *feature)
{
	size_t index = 0;

	for_each_value(described, value_member(feature, "events")) {
		const struct value *id = value_first(value_member(described, "ids"));
		struct event *event = id ? find_event(recording, id->number) : NULL;

		if (!event && index < recording->event_count)
			event = &recording->events[index];
		rename_event(event, value_string_of(described, "name"));
		index++;
	}
}

static void learn_groups(struct recording *recording, const struct value *feature)
{
	for_each_value(group, value_member(feature, "groups")) {
		uint64_t leader = value_number_of(group, "leader_idx");
		uint64_t end = leader + value_number_of(group, "nr_members");
		bool counts = false;

		if (leader < recording->grouped_until || end > recording->event_count)
			continue;
		for (uint64_t i = leader; i < end; i++)
			counts |= event_counts_branches(&recording->events[i]);
		for (uint64_t i = leader; i < end; i++) {
			recording->events[i].leader = (size_t)leader;
			recording->events[i].members = (size_t)(end - leader);
			recording->events[i].counter_words = counts;
		}
		recording->grouped_until = (size_t)end;
	}
}

static const struct value *find_capability(const struct value *pmu, const char *name)
{
	for_each_value(capability, value_member(pmu, "caps"))
		if (!strcmp(value_string_of(capability, "name"), name))
			return value_member(capability, "value");
	return NULL;
}

/* Decimal, as sysfs prints it. Returns the complaint, or NULL. */
static const char *read_capability(const struct value *value, unsigned *number)
{
	const char *text = value ? (const char *)value->span.bytes : "";

	if (!value)
		return "one of them is missing";
	if (!*text || text[strspn(text, "0123456789")])
		return "both must be decimal numbers";
	*number = (unsigned)MIN(strtoull(text, NULL, 10), UINT16_MAX);
	return *number ? NULL : "neither may be zero";
}

static char *describe_fault(const struct value *count, const struct value *width,
			    const char *complaint)
{
	char *count_text = count ? value_excerpt(count) : xstrdup("absent");
	char *width_text = width ? value_excerpt(width) : xstrdup("absent");
	char *fault = xasprintf("%s is %s and %s is %s: %s", count_capability, count_text,
				width_capability, width_text, complaint);

	free(count_text);
	free(width_text);
	return fault;
}

/* False if this PMU says nothing of counters. */
static bool learn_geometry(struct recording *recording, const struct value *pmu)
{
	const struct value *count = find_capability(pmu, count_capability);
	const struct value *width = find_capability(pmu, width_capability);
	struct counter_geometry geometry = { 0 };
	const char *complaint;

	if (!count && !width)
		return false;
	complaint = read_capability(count, &geometry.count);
	if (!complaint)
		complaint = read_capability(width, &geometry.width);
	if (!complaint && geometry.count * geometry.width > 64)
		complaint = "that is more than the 64 bits of a counter word";
	free(recording->geometry_fault);
	recording->geometry_fault = complaint ? describe_fault(count, width, complaint) : NULL;
	recording->geometry = complaint ? (struct counter_geometry){ 0 } : geometry;
	return true;
}

static int compare_tracepoints(const void *left, const void *right)
{
	const struct tracepoint *a = left, *b = right;

	return a->id - b->id;
}

static void learn_tracing_data(struct recording *recording, const struct value *bytes)
{
	struct tracing_data *tracing = &recording->tracing;

	tracing_data_release(tracing);
	if (tracing_data_parse(tracing, bytes->span) && tracing->count)
		qsort(tracing->tracepoints, tracing->count, sizeof(struct tracepoint),
		      compare_tracepoints);
}

const struct tracepoint *recording_tracepoint(const struct recording *recording,
					      const struct event *event)
{
	const struct tracepoint wanted = { .id = (uint16_t)event->config }, *found;

	if (event->type != TYPE_TRACEPOINT || event->config > UINT16_MAX ||
	    !recording->tracing.count)
		return NULL;
	found = bsearch(&wanted, recording->tracing.tracepoints, recording->tracing.count,
			sizeof(wanted), compare_tracepoints);
	return found && !found->tangled ? found : NULL;
}

static enum arch arch_named(const char *name)
{
	if (!name)
		return ARCH_OTHER;
	if (!strncmp(name, "ppc", strlen("ppc")) || !strncmp(name, "powerpc", strlen("powerpc")))
		return ARCH_POWER;
	return !strncmp(name, "s390", strlen("s390")) ? ARCH_S390 : ARCH_OTHER;
}

static void learn_trace(struct recording *recording, const struct value *info)
{
	recording->trace_type = (uint32_t)value_number_of(info, "type");
	recording->trace_words = value_count(value_member(info, "priv"));
}

static void learn_feature(struct recording *recording, const struct value *feature)
{
	const char *name = value_string_of(feature, "name");

	if (!strcmp(name, "nrcpus")) {
		recording->cpu_count = (uint32_t)value_number_of(feature, "available");
	} else if (!strcmp(name, "tracing_data")) {
		learn_tracing_data(recording, value_member(feature, "bytes"));
	} else if (!strcmp(name, "arch")) {
		recording->arch = arch_named(value_string_of(feature, "value"));
	} else if (!strcmp(name, "event_desc")) {
		learn_names(recording, feature);
	} else if (!strcmp(name, "group_desc")) {
		learn_groups(recording, feature);
	} else if (!strcmp(name, "cpu_pmu_caps")) {
		recording->geometry_settled |= learn_geometry(recording, feature);
	} else if (!strcmp(name, "pmu_caps") && !recording->geometry_settled) {
		/* A hybrid machine has no "cpu" PMU, and lists its core PMUs first. */
		for_each_value(pmu, value_member(feature, "pmus"))
			if (learn_geometry(recording, pmu))
				break;
	}
}

void recording_learn(struct recording *recording, const struct value *line)
{
	if (value_has_kind(line, "attr"))
		learn_attr(recording, line);
	else if (value_has_kind(line, "feature"))
		learn_feature(recording, line);
	else if (value_has_kind(line, "header_tracing_data"))
		learn_tracing_data(recording, value_member(line, "data"));
	else if (value_has_kind(line, "auxtrace_info"))
		learn_trace(recording, line);
	else if (value_has_kind(line, "event_update"))
		rename_event(find_event(recording, value_number_of(line, "id")),
			     value_string_of(line, "name"));
}

void recording_release(struct recording *recording)
{
	for (size_t i = 0; i < recording->event_count; i++)
		free(recording->events[i].name);
	free(recording->events);
	free(recording->ids);
	tracing_data_release(&recording->tracing);
	free(recording->geometry_fault);
	*recording = (struct recording){ 0 };
}
