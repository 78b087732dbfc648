/* The runs that show an AUX trace. The samples come first, and the dump's entries pick them up. */
#include "harness/decoders/perf/payloads.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

#define TRACE_INPUT " --symfs . --kallsyms /dev/null -f -i ./perf.data"

struct trace_dump {
	const struct task *task;
	struct trace_samples samples;
	struct arena arena;
	struct value *line, *elements, *open; /* of the record in hand; `line` is NULL if none is */
};

const struct payload_layout *dumped_trace_layout(uint64_t type)
{
	return trace_layout(
		&(struct recording){ .trace_type = (uint32_t)type, .trace_words = SIZE_MAX });
}

static bool end_record(struct trace_dump *dump)
{
	struct value *line = dump->line;
	uint64_t cpu;

	dump->line = dump->open = NULL;
	if (!line)
		return true;
	if (value_to_number(value_member(line, "cpu"), 32, &cpu) == NUMBER_OK)
		trace_samples_join(&dump->samples, cpu, &dump->arena, dump->elements);
	return dump->task->take_line(dump->task->context, line);
}

/* What a title lacks is missed in its line, so one of no known shape needs no other complaint. */
static void begin_record(struct trace_dump *dump, struct span title)
{
	arena_reset(&dump->arena);
	dump->line = value_new_line(&dump->arena, "auxtrace");
	parse_record(RECORD_AUXTRACE, title, NULL, &dump->arena, dump->line);
	dump->elements = value_add(&dump->arena, dump->line,
				   dumped_trace_layout(dump->samples.type)->key, VALUE_ARRAY);
}

static bool take_dump_line(void *context, struct span text)
{
	struct trace_dump *dump = context;
	struct span title = text;
	uint64_t type;

	if (is_record_heading(text, &type))
		return end_record(dump);
	if (dump->line)
		parse_trace_line(dump->samples.type, text, &dump->arena, dump->elements,
				 &dump->open);
	else if (consume(&title, "{:d}{:d}{:x} [{:x}]: PERF_RECORD_") &&
		 starts_with(title, "AUXTRACE "))
		begin_record(dump, title);
	return true;
}

/* A recording may lack a column that we ask for, and its trace may have gaps. */
static bool find_samples(const struct session *session, const struct abilities *abilities,
			 struct trace_samples *samples)
{
	bool is_case = session->task->focus != &session->decoder->shows, ok;
	const char *plugin = samples->type == TRACE_S390_SAMPLING ? abilities->plugin : NULL;
	AUTO_FREE char *command = NULL;

	/* The branch stacks of SPE came together with the flag N. */
	if (samples->type == TRACE_ARM_SPE && (!is_case || !abilities->not_taken))
		return true;
	samples->complete = is_case;
	command = xasprintf("script -G --ns %s" TRACE_INPUT "%s",
			    trace_samples_options(samples->type), plugin ? " --dlfilter" : "");
	ok = perf_run(session, command, plugin, trace_samples_take, samples);
	if (!is_case && session->status->kind == DECODER_REFUSED)
		*session->status = (struct decoder_status){ .kind = DECODER_FINISHED };
	return ok;
}

bool run_trace(const struct session *session, const struct abilities *abilities, unsigned routes,
	       const struct script_findings *findings)
{
	/* One record's time starts perf's decoder, and a later one makes it decode up to there. */
	bool driven = findings->first_time < findings->last_time && !holds_stream(session->task);
	struct trace_dump dump = {
		.task = session->task,
		.samples = { findings->trace_type, .due_until = driven ? findings->last_time : 0 },
	};
	bool ok = !(routes & 1U << ROUTE_TRACE_SAMPLES) ||
		  find_samples(session, abilities, &dump.samples);

	if (ok && perf_finished(session))
		ok = perf_run(session, "report -D --stdio" TRACE_INPUT, NULL, take_dump_line,
			      &dump);
	if (ok && perf_finished(session) && end_record(&dump) && dump.samples.complete &&
	    trace_samples_left(&dump.samples))
		perf_conclude(session, DECODER_GARBLED,
			      "perf made %zu samples for which its dump shows no entry",
			      trace_samples_left(&dump.samples));
	trace_samples_release(&dump.samples);
	arena_release(&dump.arena);
	return ok;
}
