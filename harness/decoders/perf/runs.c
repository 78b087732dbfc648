/* The command lines. They let nothing of the host in, apart from what perf reads regardless. */
#include "harness/decoders/perf/abilities.h"
#include "harness/decoders/perf/payloads.h"
#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

#define INPUT " -f -i ./perf.data"
#define CONFINED " --symfs . --kallsyms /dev/null"
/* perf decodes AUX data, but makes nothing of it. For s390 it refuses nearly every letter. */
#define DECODE_ONLY " --itrace=,"

bool run_evlist(const struct session *session, struct listing *attrs)
{
	SCOPED(buffer) output = { 0 };
	bool ok = perf_capture(session, "evlist -v" INPUT, &output);

	for (struct span text = span_of_buffer(&output); ok && text.size;)
		parse_evlist_line(next_piece(&text, "\n"), attrs);
	return ok;
}

bool run_header(const struct session *session, struct buffer *text)
{
	const char *streaming =
		"script --header -I -G -F brstack --comms=/ --no-itrace" CONFINED INPUT;

	if (!perf_capture(session, "report --header-only -I" CONFINED INPUT, text))
		return false;
	/* An older report ends the header of a pipe stream before it has looked at any record. */
	if (perf_finished(session) &&
	    starts_with(span_of_buffer(text), "{:S}# feat offset~: 0\n# ========\n#\n$"))
		return perf_capture(session, streaming, text);
	return true;
}

bool run_buildid_list(const struct session *session, struct buffer *text)
{
	return perf_capture(session, "buildid-list" INPUT, text);
}

/* Only when it decodes AUX data, and does not dump, does perf follow the index to that data. */
bool run_aux_decoder(const struct session *session)
{
	SCOPED(buffer) text = { 0 };

	return perf_capture(session, "script -G -F brstack" DECODE_ONLY CONFINED INPUT, &text);
}

static bool wants_counters(unsigned routes, const struct listing *attrs)
{
	const uint64_t counting = SAMPLE_BRANCH_ANY | SAMPLE_BRANCH_COUNTERS;

	return (routes & 1U << ROUTE_COUNTERS) && attrs->count &&
	       (common_bits_of(attrs, "branch_sample_type").any & counting) == counting;
}

static bool wants_names(unsigned routes, const struct listing *attrs, uint64_t registers)
{
	return (routes & 1U << ROUTE_REGISTER_NAMES) && attrs->count &&
	       (common_bits_of(attrs, "sample_type").all & registers);
}

/* Without the plug-in, only the column of events tells such a sample from another. */
static bool has_off_cpu_event(const struct listing *attrs)
{
	for (size_t i = 0; i < attrs->count; i++) {
		const char *name = value_string_of(attrs->lines[i], "name");

		if (name && !strcmp(name, OFF_CPU_EVENT))
			return common_bits_of(attrs, "sample_type").any & SAMPLE_RAW;
	}
	return false;
}

/* Told not to decode, perf refuses a file of s390 sampling, and takes a pipe's AUX data for
 * records. */
static bool must_decode(const struct task *task, const struct listing *attrs)
{
	for (size_t i = 0; i < attrs->count; i++)
		if (value_number_of(attrs->lines[i], "config") == CONFIG_S390_SAMPLING)
			return true;
	return holds_stream(task);
}

/* perf refuses to print a column that the events lack. */
static void add_columns(struct buffer *command, const struct abilities *abilities, unsigned routes,
			const struct listing *attrs)
{
	bool trailers = (routes & 1U << ROUTE_TRAILERS) &&
			(common_bits_of(attrs, "sample_type").all & SAMPLE_TID);

	buffer_printf(command, " -F brstack%s%s%s%s%s", trailers ? ",pid,tid" : "",
		      !abilities->plugin && has_off_cpu_event(attrs) ? ",event" : "",
		      wants_names(routes, attrs, SAMPLE_REGS_INTR) ? ",iregs" : "",
		      wants_names(routes, attrs, SAMPLE_REGS_USER) ? ",uregs" : "",
		      wants_counters(routes, attrs) ? ",brstackinsn,brcntr -v" : "");
	if (trailers)
		buffer_add(command, abilities->trailer_options.bytes,
			   abilities->trailer_options.size);
}

/* perf has no use for this obsolete record, so it loses nothing by skipping a short one. */
static void excuse_skipped_record(void *task, const char *line)
{
	if (strstr(line, "EVENT_TYPE (65) event size"))
		withdraw_kind(task, "header_event_type");
}

static bool read_dump(const struct session *session, const char *command, const char *plugin,
		      struct script_setup setup, struct script_findings *findings)
{
	struct task task = *session->task;
	struct session watched = *session;
	struct script_reader *script;
	bool ok;

	watched.task = &task;
	task.take_error = excuse_skipped_record;
	task.error_context = &task;
	setup.plugin = plugin;
	setup.take_line = session->task->take_line;
	setup.context = session->task->context;
	script = script_new(&setup);
	ok = perf_run(&watched, command, plugin, script_take, script);
	script_end(script, ok && perf_finished(session), findings);
	if (ok && *findings->fault)
		perf_conclude(session, DECODER_GARBLED, "perf printed text of no known shape: %s",
			      findings->fault);
	return ok;
}

static bool dump_records(const struct session *session, const struct abilities *abilities,
			 unsigned routes, struct listing *attrs, struct script_findings *findings)
{
	SCOPED(buffer) command = { 0 };

	buffer_add_string(&command, "script -D -G" CONFINED INPUT);
	add_columns(&command, abilities, routes, attrs);
	if (!(routes & 1U << ROUTE_AUXTRACE_ERRORS))
		buffer_add_string(&command,
				  must_decode(session->task, attrs) ? DECODE_ONLY : " --no-itrace");
	/*
	 * This stops perf from sorting by time. It takes a directory's files in any order,
	 * though, so there the times are the better guide.
	 */
	if (!holds_directory(session->task))
		buffer_add_string(&command, " --show-round-events");
	if (abilities->plugin)
		buffer_add_string(&command, " --dlfilter");
	return read_dump(
		session, buffer_string(&command), abilities->plugin,
		(struct script_setup){ .attrs = attrs,
				       .not_taken = abilities->not_taken,
				       .hex = routes & 1U << ROUTE_HEX_DUMP,
				       .stream = holds_stream(session->task),
				       .leaves_traces = routes & 1U << ROUTE_TRACE,
				       .iregs = wants_names(routes, attrs, SAMPLE_REGS_INTR) },
		findings);
}

bool run_script(const struct session *session, const struct abilities *abilities, unsigned routes,
		struct listing *attrs)
{
	struct script_findings findings;
	bool ok = dump_records(session, abilities, routes, attrs, &findings);

	/* In a pipe stream perf checks our columns before it has met the event that counts. */
	if (ok && session->status->kind == DECODER_REFUSED && findings.piped_attrs &&
	    !findings.lines && wants_counters(routes, attrs))
		ok = dump_records(session, abilities, routes & ~(1U << ROUTE_COUNTERS), attrs,
				  &findings);
	/* In a pipe stream evlist stops at the first feature, and once did not look at all. */
	if (ok && findings.piped_attrs && !attrs->count)
		withdraw_kind(session->task, "attr");
	if (ok && findings.compressed)
		withdraw_records(session->task);
	if (ok && findings.trace_type && !findings.compressed && perf_finished(session))
		ok = run_trace(session, abilities, routes, &findings);
	if (ok && findings.stats && perf_finished(session))
		ok = read_dump(session, "report -D --stdio" CONFINED INPUT, NULL,
			       (struct script_setup){ .attrs = attrs, .stats = true }, &findings);
	return ok;
}
