/*
 * What a file's attrs and features say about its records. Reading and writing
 * both learn it from the lines that pass through them.
 */
#ifndef GENERATORS_FORMAT_RECORDING_H
#define GENERATORS_FORMAT_RECORDING_H

#include "generators/format/branch.h"
#include "generators/format/tracing_data.h"
#include "generators/listing/value.h"

/* Compressed records could otherwise describe more than memory holds. */
enum {
	EVENT_LIMIT = 1 << 16,
	ID_LIMIT = 1 << 24,
};

struct event {
	char *name; /* from EVENT_DESC or an update; NULL if unknown. Any bytes. */
	uint32_t type;
	uint64_t config;
	uint64_t sample_type, read_format, branch_sample_type;
	uint64_t sample_regs_user, sample_regs_intr;
	bool sample_id_all;
	bool simd_registers;
	const char *unknown_flag; /* the member of its attr that has one; NULL if none does */
	/* Its group is `members` events from index `leader` on: itself, if it has none. */
	size_t leader, members;
	/* Its samples have counter words, because it or another member counts. */
	bool counter_words;
};

/* Of the recorded machine. Only those that some layout depends on. */
enum arch {
	ARCH_OTHER,
	ARCH_POWER,
	ARCH_S390,
};

struct recording {
	struct event *events;
	size_t event_count;
	size_t grouped_until; /* no event before this index can join a group any more */
	bool layouts_differ;  /* a record cannot be read without knowing its event */
	struct counter_geometry geometry;
	char *geometry_fault; /* why the capabilities were not believed; NULL if they were */
	bool geometry_settled;
	uint32_t cpu_count;
	enum arch arch;
	uint32_t trace_type; /* these two are of the latest auxtrace_info */
	size_t trace_words;
	unsigned habits;	     /* to write with; the generator sets them */
	bool given_in_other_order;   /* the listing's bytes are not in the order that is written */
	struct tracing_data tracing; /* the latest, with its tracepoints sorted by id */
	struct event_id *ids;	     /* a hash table */
	size_t id_count, id_capacity;
};

/* Takes an exact line of any kind. */
void recording_learn(struct recording *recording, const struct value *line);
void recording_release(struct recording *recording);

/* NULL if no event has this id. */
const struct event *recording_event_by_id(const struct recording *recording, uint64_t id);
/* NULL unless the event is a tracepoint, with a description by which its payloads can be read. */
const struct tracepoint *recording_tracepoint(const struct recording *recording,
					      const struct event *event);
/* Whether an event takes a slot. Slot n is the n-th member of the group that does. */
bool event_counts_branches(const struct event *event);

#endif
