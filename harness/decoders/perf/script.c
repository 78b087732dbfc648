/*
 * The output of `perf script -D -F ...`. For each record perf prints a heading, a
 * hex dump, which we seldom need, a title and details; for a sample, the plug-in's
 * line and the -F columns follow. All of it makes one line of a listing.
 */
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/parse.h"
#include "harness/decoders/perf/hex_dump.h"
#include "harness/decoders/perf/payloads.h"
#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	/* Samples that may queue behind one whose deferred callchain has not come. */
	MOST_PENDING = 256,
	LONGEST_RECORD_TEXT = 1 << 20,
};

struct pending {
	struct arena arena;
	struct dumped_sample dumped;
	struct value *view;    /* the plug-in's */
	struct value *brstack; /* the -F column's */
	struct value *jumps;
	unsigned deliveries;
	struct pending *next;
};

struct script_reader {
	struct script_setup setup;
	struct script_findings findings;
	bool stopped;

	enum {
		BEFORE_RECORDS,
		BEFORE_TITLE,
		IN_SAMPLE,
		IN_RECORD
	} state;
	uint64_t type;
	struct buffer stamp, text; /* of a record that is no sample: before its name, and after */
	struct buffer bytes;
	struct buffer payload; /* what a sample has before its title */
	struct arena arena;

	struct pending *first, *last, *spare;
	size_t pending_count;
	struct pending *delivered; /* the sample that -F columns are about; may be NULL */
};

struct script_reader *script_new(const struct script_setup *setup)
{
	struct script_reader *script = xcalloc(1, sizeof(*script));

	script->setup = *setup;
	return script;
}

static void note_fault(struct script_reader *script, struct span text)
{
	AUTO_FREE char *excerpt = printable_excerpt(text, 60);

	snprintf(script->findings.fault, sizeof(script->findings.fault), "%s", excerpt);
	script->stopped = true;
}

static void emit(struct script_reader *script, const struct value *line)
{
	script->findings.lines = true;
	/* What follows records that perf skipped would be taken for those records. */
	if (!script->stopped && !script->findings.compressed)
		script->stopped = !script->setup.take_line(script->setup.context, line);
}

/*
 * perf prints whichever of cpu and time the events have, unlabelled. Only that one is judged.
 * In a pipe stream it may have chosen the columns when it knew only the first event.
 */
static void read_stamp(const struct script_reader *script, struct span stamp, struct arena *arena,
		       struct value *into)
{
	if (scan(&stamp, "{cpu:d} {time:d} {:x} $", arena, into))
		return;
	if (script->findings.piped_attrs > 1) {
		set_null(arena, into, "time");
		set_null(arena, into, "cpu");
	} else if (scan(&stamp, "{time:d} {:x} $", arena, into)) {
		value_add_copy(arena, into, "cpu", into->last);
	}
}

static void add_counter_words(struct pending *sample, struct value *branches)
{
	const struct value *word = value_first(sample->dumped.counter_words);

	for (struct value *branch = value_first(branches); branch && word;
	     branch = branch->next, word = word->next)
		if (branch->type == VALUE_OBJECT)
			set_number(&sample->arena, branch, "counter_word", word->number);
}

/*
 * A perf that does not know the flag is held to the kernel's `reserved`, for which the key must be
 * absent. An N is kept all the same, since that is how the probe learns of the flag.
 */
static void settle_not_taken(struct arena *arena, struct value *branch, bool known)
{
	if (known && !value_member(branch, "not_taken"))
		value_add(arena, branch, "not_taken", VALUE_NULL);
	else if (!known && !value_number_of(branch, "not_taken"))
		value_remove(branch, "not_taken");
}

static void merge_branches(struct pending *sample, const struct script_setup *setup)
{
	static const char *const optional[] = {
		"to",	"mispred", "predicted", "in_tx", "abort",    "cycles",
		"type", "spec",	   "new_type",	"priv",	 "reserved", "counters",
	};
	struct arena *arena = &sample->arena;
	struct value *line = sample->dumped.line;

	/*
	 * Which bits the dump calls reserved varies with perf's age and architecture. The plug-in
	 * has those of the kernel's header, which are one too many if perf knows not_taken.
	 */
	if (setup->plugin)
		for_each_value(branch,
			       value_member(setup->not_taken ? sample->view : line, "branches"))
			value_remove(branch, "reserved");
	merge_plugin_sample(arena, line, sample->view);
	if (sample->brstack)
		overlay(arena, line, sample->brstack);
	add_counter_words(sample, value_member(line, "branches"));
	assign_counters(arena, value_member(line, "branches"), sample->jumps,
			sample->dumped.counter_slots);
	for_each_value(branch, value_member(line, "branches")) {
		if (branch->type != VALUE_OBJECT)
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(optional); i++)
			if (!value_member(branch, optional[i]))
				value_add(arena, branch, optional[i], VALUE_NULL);
		settle_not_taken(arena, branch, setup->not_taken);
	}
}

/* perf says nothing of registers when the sample says that there are none. */
static void add_absent_registers(struct arena *arena, struct value *line, const char *key)
{
	if (!value_member(line, key))
		value_add_number(arena, value_add(arena, line, key, VALUE_OBJECT), "abi", 0);
}

static void free_pending(struct pending *sample)
{
	if (sample)
		arena_release(&sample->arena);
	free(sample);
}

static void release_first(struct script_reader *script)
{
	struct pending *sample = script->first;

	merge_branches(sample, &script->setup);
	add_absent_registers(&sample->arena, sample->dumped.line, "regs_user");
	add_absent_registers(&sample->arena, sample->dumped.line, "regs_intr");
	settle_sample_payloads(script->setup.stream, &sample->arena, sample->dumped.line);
	if (!script->setup.stats)
		emit(script, sample->dumped.line);
	script->first = sample->next;
	if (!script->first)
		script->last = NULL;
	script->pending_count--;
	free_pending(script->spare);
	script->spare = sample;
}

static bool is_waiting(const struct script_reader *script, const struct pending *sample)
{
	return script->setup.plugin && sample->dumped.deferred && !sample->view;
}

static void begin_sample(struct script_reader *script, struct span stamp, struct span title)
{
	struct pending *sample = script->spare ? script->spare : xcalloc(1, sizeof(*sample));

	script->spare = NULL;
	arena_reset(&sample->arena);
	*sample = (struct pending){ .arena = sample->arena };
	sample->dumped.line = value_new_line(&sample->arena, "sample");
	sample->jumps = value_add(&sample->arena, NULL, NULL, VALUE_ARRAY);
	*(script->last ? &script->last->next : &script->first) = sample;
	script->last = script->delivered = sample;
	script->pending_count++;
	script->state = IN_SAMPLE;
	read_stamp(script, stamp, &sample->arena, sample->dumped.line);
	for_each_piece(text, span_of_buffer(&script->payload), "\n")
		parse_raw_payload_line(text, &sample->arena, sample->dumped.line);
	/* perf breaks off after the name if the sample belongs to no event that it knows. */
	if (title.size && !parse_sample_title(title, &sample->arena, &sample->dumped))
		note_fault(script, title);
	if (script->setup.hex)
		add_hex_fields(span_of_buffer(&script->bytes), title, &sample->arena,
			       sample->dumped.line);
}

static void note_time(struct script_findings *findings, uint64_t time)
{
	if (time && (!findings->first_time || time < findings->first_time))
		findings->first_time = time;
	findings->last_time = MAX(findings->last_time, time);
}

static void end_record(struct script_reader *script)
{
	struct span stamp = span_of_buffer(&script->stamp), text = span_of_buffer(&script->text);
	const char *kind = dumped_kind(script->type);
	struct value *line;
	bool stat;

	if (script->type == RECORD_COMPRESSED || script->type == RECORD_COMPRESSED2)
		script->findings.compressed |= starts_with(text, "{:s}: unhandled!");
	if (!kind || (script->type == RECORD_AUXTRACE && script->findings.trace_type))
		return;
	stat = !strcmp(kind, "stat") || !strcmp(kind, "stat_round");
	script->findings.stats |= stat;
	if (stat != script->setup.stats)
		return;
	arena_reset(&script->arena);
	line = value_new_line(&script->arena, kind);
	if (script->type < RECORD_USER_TYPE_START && !starts_with(stamp, "-1 -1 "))
		read_stamp(script, stamp, &script->arena,
			   value_add(&script->arena, line, "sample_id", VALUE_OBJECT));
	if (!parse_record(script->type, text, script->setup.attrs, &script->arena, line)) {
		note_fault(script, text);
		return;
	}
	if (script->setup.hex)
		add_hex_fields(span_of_buffer(&script->bytes), text, &script->arena, line);
	note_time(&script->findings, value_number_of(value_member(line, "sample_id"), "time"));
	if (script->type == RECORD_AUXTRACE_INFO && script->setup.leaves_traces &&
	    dumped_trace_layout(value_number_of(line, "type")))
		script->findings.trace_type = (uint32_t)value_number_of(line, "type");
	emit(script, line);
}

static void end_event(struct script_reader *script, bool last)
{
	if (script->state == IN_RECORD)
		end_record(script);
	script->delivered = NULL;
	while (script->first &&
	       (last || script->pending_count > MOST_PENDING || !is_waiting(script, script->first)))
		release_first(script);
}

static bool same_number(const struct value *dumped, const struct value *view, const char *key,
			unsigned width)
{
	uint64_t number;

	return !value_member(view, key) ||
	       (value_to_number(value_member(dumped, key), width, &number) == NUMBER_OK &&
		number == value_number_of(view, key));
}

/* perf delivers a sample at once, or when the deferred callchain of its thread has come. */
static struct pending *sample_of_view(const struct script_reader *script, const struct value *view)
{
	if (script->state == IN_SAMPLE && !script->last->view && !script->last->dumped.deferred)
		return script->last;
	for (struct pending *sample = script->first; sample; sample = sample->next)
		if (is_waiting(script, sample) &&
		    same_number(sample->dumped.line, view, "tid", 32) &&
		    same_number(sample->dumped.line, view, "time", 64))
			return sample;
	return NULL;
}

static void take_plugin_line(struct script_reader *script, struct span text)
{
	struct value *view;

	arena_reset(&script->arena);
	view = parse_object(text, &script->arena, IGNORED_ERROR);
	if (!view) {
		note_fault(script, text);
	} else if (value_has_kind(view, "attr")) {
		merge_plugin_attr(script->setup.attrs, view);
	} else {
		script->delivered = sample_of_view(script, view);
		if (script->delivered)
			script->delivered->view =
				value_add_copy(&script->delivered->arena, NULL, NULL, view);
	}
}

/* A sample with read values is printed once for each counter. The first will do. */
static void take_brstack(struct script_reader *script, struct span line)
{
	struct pending *sample = script->delivered;

	if (!sample || (sample->dumped.deferred && !sample->view) || sample->deliveries++)
		return;
	sample->brstack = value_add(&sample->arena, NULL, NULL, VALUE_OBJECT);
	if (!parse_brstack(line, &sample->arena,
			   value_add(&sample->arena, sample->brstack, "branches", VALUE_ARRAY)))
		note_fault(script, line);
}

/* "[cpu] [time] offset [size]: PERF_RECORD_NAME...". The hex dump's lines start with a dot. */
static void look_for_title(struct script_reader *script, struct span line)
{
	struct span stamp;

	if (starts_with(line, ".")) {
		if (script->setup.hex && script->bytes.size < LONGEST_RECORD_TEXT)
			take_hex_line(line, &script->bytes);
		return;
	}
	if (starts_with(line, "\t") || starts_with(line, "    [")) {
		if (script->payload.size < LONGEST_RECORD_TEXT) {
			buffer_add(&script->payload, line.bytes, line.size);
			buffer_add_char(&script->payload, '\n');
		}
		return;
	}
	stamp = next_piece(&line, "[0x");
	if (!consume(&line, "{:x}]: PERF_RECORD_"))
		return;
	if (script->type == RECORD_SAMPLE && consume(&line, "SAMPLE")) {
		begin_sample(script, stamp, line);
		return;
	}
	script->stamp.size = script->text.size = 0;
	buffer_add(&script->stamp, stamp.bytes, stamp.size);
	buffer_add(&script->text, line.bytes, line.size);
	script->state = IN_RECORD;
}

bool is_record_heading(struct span line, uint64_t *type)
{
	return (consume(&line, "{:x} [{:x}]: event: ") ||
		consume(&line, "{:x}@{:S} [{:x}]: event: ")) &&
	       scan_number(&line, 10, type) && !line.size;
}

static void take_detail(struct script_reader *script, struct span line)
{
	struct pending *sample = script->delivered;

	if (consume(&line, PLUGIN_MARKER)) {
		take_plugin_line(script, line);
		return;
	}
	if (sample && !starts_with(line, "~."))
		parse_sample_columns(line, script->setup.iregs, &sample->arena,
				     sample->dumped.line);
	if (!starts_with(line, ".") && is_brstack_line(line)) {
		take_brstack(script, line);
	} else if (sample && starts_with(line, "\t")) {
		if (sample->deliveries == 1)
			parse_brcntr(line, script->setup.attrs, &sample->arena, sample->jumps);
	} else if (script->state == IN_SAMPLE) {
		parse_sample_detail(line, &script->last->arena, &script->last->dumped);
	} else if (script->text.size < LONGEST_RECORD_TEXT) {
		buffer_add_char(&script->text, '\n');
		buffer_add(&script->text, line.bytes, line.size);
	}
}

bool script_take(void *context, struct span line)
{
	struct script_reader *script = context;
	uint64_t type;

	if (is_record_heading(line, &type)) {
		/* A heading starts with a newline of its own. */
		if (script->text.size && script->text.bytes[script->text.size - 1] == '\n')
			script->text.size--;
		end_event(script, false);
		script->findings.piped_attrs += type == RECORD_HEADER_ATTR;
		script->type = type;
		script->bytes.size = script->payload.size = 0;
		script->state = BEFORE_TITLE;
	} else if (script->state == BEFORE_TITLE) {
		look_for_title(script, line);
	} else if (script->state != BEFORE_RECORDS) {
		take_detail(script, line);
	}
	return !script->stopped;
}

void script_end(struct script_reader *script, bool complete, struct script_findings *findings)
{
	script->stopped |= !complete;
	if (script->stopped)
		script->state = BEFORE_RECORDS;
	end_event(script, true);
	*findings = script->findings;
	free_pending(script->spare);
	buffer_release(&script->stamp);
	buffer_release(&script->text);
	buffer_release(&script->bytes);
	buffer_release(&script->payload);
	arena_release(&script->arena);
	free(script);
}
