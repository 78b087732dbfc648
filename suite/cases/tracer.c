#include "suite/cases/tracer.h"

enum {
	/* An id reads as no other in the wrong byte order. */
	FIRST_TRACEPOINT_ID = 0x04d9,
	ID_STEP = 0x35,
	TRACED_TID = 0x4a1b3d,
	KERNEL_MODE = 1,
};

struct tracer begin_tracing(struct listing *listing, uint64_t storage, const char *focus,
			    const char *why)
{
	struct node file = begin_case(listing, focus, "%s%s", why,
				      storage & WORD_32 ? ", from a 32-bit kernel" : "");
	struct arena *arena = &listing->arena;

	if (storage & WORD_32)
		set(object_in(file, "form"), "word", 32);
	if (storage & IN_PIPE)
		set_text(object_in(file, "form"), "mode", "pipe");
	if (storage & SHORT_RECORD)
		set_text(array_in(object_in(file, "form"), "habits"), NULL, "short_tracing_record");
	return (struct tracer){ listing, storage, storage & WORD_32 ? 32 : 64,
				.descriptions = { arena,
						  value_add(arena, NULL, NULL, VALUE_ARRAY) } };
}

/* The ids fall, so a reader cannot count on their order. */
static uint64_t tracepoint_id(size_t index)
{
	return FIRST_TRACEPOINT_ID - ID_STEP * index;
}

struct node describe_tracepoint(struct tracer *tracer, const char *system, const char *name,
				const struct declaration *fields)
{
	size_t index = value_count(tracer->descriptions.value);
	struct node description = append_object(tracer->descriptions);

	set_text(description, "system", "%s", system);
	set_text(description, "name", "%s", name);
	set(description, "id", tracepoint_id(index));
	for (; fields->type; fields++) {
		struct node field = append_object(array_in(description, "fields"));

		set_text(field, "type", "%s", fields->type);
		set_text(field, "name", "%s", fields->name);
	}
	return description;
}

struct node add_tracepoint(struct tracer *tracer, const char *system, const char *name,
			   uint64_t more, const struct declaration *fields)
{
	struct node attr = add_event(tracer->listing, USUAL_SAMPLE | SAMPLE_RAW | more);
	struct node description = describe_tracepoint(tracer, system, name, fields);

	set_text(attr, "name", "%s:%s", system, name);
	set(attr, "type", TYPE_TRACEPOINT);
	set(attr, "config", value_number_of(description.value, "id"));
	set(attr, "sample_period", 1);
	return description;
}

struct node add_tracing_data(struct tracer *tracer)
{
	struct node line = tracer->storage & IN_PIPE ?
				   add_line(tracer->listing, "header_tracing_data") :
				   add_feature(tracer->listing, "tracing_data");

	value_add_copy(line.arena, line.value, "events", tracer->descriptions.value);
	return line;
}

struct node add_field(struct node sample, const char *name)
{
	struct node field = append_object(array_in(sample, "fields"));

	set_text(field, "name", "%s", name);
	return field;
}

struct node add_hit(struct tracer *tracer, unsigned event)
{
	struct node sample = add_sample_of(tracer->listing, event);

	set(sample, "misc", KERNEL_MODE);
	set(sample, "ip", tracer->word == 32 ? 0xc01a2b3c : UINT64_C(0xffffffff811a2b3c));
	set(sample, "period", 1);
	set(add_field(sample, "common_flags"), "value", 1);
	set(add_field(sample, "common_preempt_count"), "value", ++tracer->hits % 4);
	set(add_field(sample, "common_pid"), "value", TRACED_TID);
	return sample;
}
