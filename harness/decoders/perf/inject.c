/* `perf inject` copies a recording. Whatever our reader finds in the copy is its answer. */

#include <unistd.h>

#include "generators/base/output.h"
#include "generators/format/item.h"
#include "generators/format/payload_layout.h"
#include "generators/reader.h"
#include "harness/decoders/perf/tool.h"
#include "suite/history/since.h"

#define COPY_NAME "injected.data"

enum {
	MOST_IDS_IN_PIPE = 8000 /* which leaves room in a record for any attr */
};

enum way {
	WAY_PLAIN,
	WAY_WITH_BUILD_IDS, /* it sorts the records, and parses each sample */
	WAY_TO_PIPE,
	WAY_COUNT,
};

/*
 * perf writes its own size of attr, and makes these features anew from what it
 * has learned. The records are ones that it consumes, or may add.
 */
static const char rewritten[] =
	"attr.size,attr.tail,feature.tracing_data,feature.build_id,feature.cmdline,"
	"feature.event_desc.events.attr.size,feature.event_desc.events.attr.tail,"
	"feature.event_types,feature.branch_stack,feature.group_desc,feature.auxtrace,"
	"feature.stat,feature.dir_format,feature.sample_time,feature.e_machine,"
	"feature.compressed,feature.unknown,finished_round,finished_init,header_event_type,"
	"header_tracing_data,header_build_id,unknown";

/* To a pipe it sends the features of its own host, by design, and these fields rest on them. */
static const char rewritten_for_pipe[] =
	"feature,sample.branches.counters,sample.regs_*.names,sample.s390_*";

/* An older perf takes all features from the host on which it runs, by design. */
static const char probe_listing[] =
	"{\"kind\":\"file\",\"listing\":1,\"scaffold\":1}\n"
	"{\"kind\":\"feature\",\"name\":\"cpudesc\",\"value\":\"probe\"}\n";

/* The byte orders of a file's header, and of its tracing data. */
struct orders {
	enum byte_order file, tracing;
};

static bool find_orders(const char *path, struct orders *orders)
{
	struct reader *reader = reader_open(path, NULL, IGNORED_ERROR);

	if (!reader)
		return false;
	/* Tracing data comes before the samples that it describes. */
	reader_only_kind(reader, "sample");
	reader_next(reader);
	*orders = (struct orders){ reader_encoding(reader).order,
				   reader_recording(reader)->tracing.order };
	reader_close(reader, IGNORED_ERROR);
	return true;
}

/* A right copy in the other byte order has swapped the words of a stack dump, as convert does. */
static void restore_stack(const struct value *line, struct buffer *restored)
{
	struct value *stack = value_member(value_member(line, "stack_user"), "data");

	if (!stack || !stack->span.size)
		return;
	restored->size = 0;
	buffer_add(restored, stack->span.bytes, stack->span.size);
	reorder_stack_dump(restored->bytes, stack->span.bytes, stack->span.size,
			   value_number_of(value_member(line, "regs_user"), "abi"));
	stack->span = span_of_buffer(restored);
}

/* It has swapped the fields of a payload too, so its raw data is other bytes than the file's. */
static void restore_payload(const struct line *line, const struct recording *recording,
			    struct buffer *restored)
{
	struct value *raw = value_member(line->value, "raw");

	if (!raw || !value_member(line->value, "fields"))
		return;
	restored->size = 0;
	buffer_add(restored, raw->span.bytes, raw->span.size);
	reorder_payload(restored->bytes, raw->span, recording, line->event);
	raw->span = span_of_buffer(restored);
}

/* The same holds for the parts of other payloads that are in the order of the file. */
static void restore_file_order(const struct value *line, enum byte_order order,
			       struct buffer *restored)
{
	struct payload_piece piece = { payload_layout_of_line(line), .order = order };
	struct value *bytes;

	if (!piece.layout || !piece.layout->has_file_order)
		return;
	bytes = value_member(line, piece.layout->bytes_key);
	restored->size = 0;
	buffer_add(restored, bytes->span.bytes, bytes->span.size);
	piece.bytes = bytes->span;
	piece.copy = restored->bytes;
	if (payload_read(&piece))
		bytes->span = span_of_buffer(restored);
}

/*
 * perf sched, kmem, lock and trace read a field in the order of the file's header, whatever the
 * tracing data says. Returns whether that gives another value for some field.
 */
static bool read_in_header_order(const struct line *line, enum byte_order order)
{
	bool changed = false;

	for_each_value(field, value_member(line->value, "fields")) {
		struct value *value = value_member(field, "value");
		const uint8_t *bytes = value ? line->bytes.bytes + value->place.offset : NULL;

		if (value && load_integer(bytes, value->place.size, order) !=
				     (value->number & low_bits(8U * value->place.size))) {
			value->number = load_integer(bytes, value->place.size, order);
			changed = true;
		}
	}
	return changed;
}

/* perf finds a file's traces by its index, which inject makes anew as it copies them. */
static bool index_finds_traces(const char *path)
{
	struct reader *reader = reader_open(path, NULL, IGNORED_ERROR);
	SCOPED(arena) arena = { 0 };
	const struct value *entry = NULL;

	if (!reader)
		return true;
	for (const struct line *line; (line = reader_next(reader));) {
		if (key_of_line(line->value) == key_find("feature.auxtrace"))
			entry = value_first(value_member(
				value_add_copy(&arena, NULL, NULL, line->value), "entries"));
		else if (entry && value_has_kind(line->value, "auxtrace") &&
			 value_number_of(entry, "file_offset") == line->origin.offset)
			entry = entry->next;
	}
	reader_close(reader, IGNORED_ERROR);
	return !entry;
}

/* Returns false if the copy's tracing data was left in the other order, and no value shows it. */
static bool take_lines(const struct task *task, struct reader *reader)
{
	AUTO_FREE char *input = xasprintf("%s/perf.data", task->directory);
	enum byte_order order = reader_encoding(reader).order;
	SCOPED(buffer) stack = { 0 }, payload = { 0 };
	struct orders original;
	bool reordered = find_orders(input, &original) && original.file != order;
	bool mixed = false, misread = false;

	for (const struct line *line; (line = reader_next(reader));) {
		mixed |= reordered && value_number_of(line->value, "foreign");
		if (reordered) {
			restore_stack(line->value, &stack);
			restore_file_order(line->value, order, &payload);
		}
		if (reordered && reader_recording(reader)->tracing.order != original.tracing)
			restore_payload(line, reader_recording(reader), &payload);
		if (mixed)
			misread |= read_in_header_order(line, order);
		task->take_line(task->context, line->value);
	}
	return !mixed || misread;
}

static void list_copy(const struct session *session, const char *path)
{
	const struct task *task = session->task;
	struct error error = { 0 };
	struct reader *reader = reader_open(path, NULL, &error);
	const char *message = error.message;

	if (reader) {
		bool of_one_order = take_lines(task, reader);

		if (reader_close(reader, &error)) {
			if (of_one_order && index_finds_traces(path))
				return;
			message =
				of_one_order ?
					"an entry of its AUX index leads to no trace" :
					"mixed byte order: its tracing data is not in that of its header";
		}
	}
	/* The directory's name is random, and two runs should give one report. */
	if (strstr(message, COPY_NAME))
		message = strstr(message, COPY_NAME);
	perf_conclude(session, DECODER_WROTE_UNREADABLE, "it wrote a damaged file: %s", message);
}

struct piped_copy {
	struct output output;
	struct error *error;
	bool ok;
};

static bool store_piece(void *context, struct span piece)
{
	struct piped_copy *copy = context;

	buffer_add(&copy->output.pending, piece.bytes, piece.size);
	copy->ok = output_drain(&copy->output, copy->error);
	return copy->ok;
}

static bool copy_to_pipe(const struct session *session, const char *path)
{
	struct words *commands = session->task->commands;
	struct piped_copy copy = { .error = session->error, .ok = true };
	struct session binary = *session;
	struct task task = *session->task;

	binary.task = &task;
	task.keeps_newlines = true;
	if (!output_open(&copy.output, path, path, session->error))
		return false;
	if (!perf_run(&binary, "inject -f -i ./perf.data -o -", NULL, store_piece, &copy) ||
	    !copy.ok) {
		output_abandon(&copy.output);
		return false;
	}
	if (commands) {
		AUTO_FREE char *bare = commands->words[commands->count - 1];

		commands->words[commands->count - 1] = xasprintf("%s >./" COPY_NAME, bare);
	}
	return output_close(&copy.output, session->error);
}

static bool copy_and_list(const struct session *session)
{
	AUTO_FREE char *path = xasprintf("%s/" COPY_NAME, session->task->directory);
	bool ok;

	if (session->task->way == WAY_TO_PIPE)
		ok = copy_to_pipe(session, path);
	else if (session->task->way == WAY_WITH_BUILD_IDS)
		ok = perf_run(session,
			      "inject -b --kallsyms /dev/null -f -i ./perf.data -o ./" COPY_NAME,
			      NULL, NULL, NULL);
	else
		ok = perf_run(session, "inject -f -i ./perf.data -o ./" COPY_NAME, NULL, NULL,
			      NULL);
	if (ok && perf_finished(session))
		list_copy(session, path);
	return ok;
}

/*
 * For a pipe, perf describes a file's tracepoints from the tracefs of its own host. And the record
 * of an attr has room for only so many ids.
 */
static bool fits_in_pipe(const struct task *task)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", task->directory);
	struct reader *reader = holds_stream(task) ? NULL : reader_open(path, NULL, IGNORED_ERROR);
	bool fits = true;

	if (!reader)
		return true;
	reader_next(reader);
	for (const struct line *line;
	     (line = reader_next(reader)) && value_has_kind(line->value, "attr");)
		fits &= value_number_of(line->value, "type") != TYPE_TRACEPOINT &&
			value_count(value_member(line->value, "ids")) <= MOST_IDS_IN_PIPE;
	reader_close(reader, IGNORED_ERROR);
	return fits;
}

static void plan(const struct decoder *decoder, const struct task *task, struct selection *shows)
{
	const struct key *event_desc = key_find("feature.event_desc");
	SCOPED(selection) excluded = { 0 };

	if (task->way == WAY_TO_PIPE && !holds_stream(task))
		selection_add(&excluded, rewritten_for_pipe, IGNORED_ERROR);
	/* An older perf spoils the ids of nearly every attr there, which would fail every case. */
	if (task->way == WAY_TO_PIPE && !selection_of(task->focus, key_find("attr.ids")))
		selection_mark(&excluded, key_find("attr.ids"), SELECTED);
	/* perf makes up the names of events if it cannot read them, as after an odd feature. */
	for_each_selected(field, &decoder->shows)
		if (key_line(field) == event_desc && !selection_of(task->focus, field))
			selection_mark(&excluded, field, SELECTED);
	for_each_selected(field, &decoder->shows)
		if (!selection_of(&excluded, field))
			selection_mark(shows, field, SELECTED);
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	AUTO_FREE char *second_thread = xasprintf("%s/perf.data/data.1", task->directory);
	struct task feasible = *task;

	/* perf takes the files of a directory's threads in any order, unless it sorts. */
	if (!access(second_thread, F_OK))
		feasible.way = WAY_WITH_BUILD_IDS;
	else if (task->way == WAY_TO_PIPE && !fits_in_pipe(task))
		feasible.way = WAY_PLAIN;
	return copy_and_list(&(struct session){ decoder, &feasible, status, error });
}

static bool kept_probe_feature(const struct listing *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		if (value_has_text(lines->lines[i], "value", "probe"))
			return true;
	return false;
}

static bool open_inject(struct decoder *decoder, struct error *error)
{
	SCOPED(selection) excluded = { 0 };
	SCOPED_BY(probe_end) struct probe probe = { 0 };
	bool ok;

	if (decoder->options->variant)
		return fail(error, EX_USAGE, "perf-inject has no variants");
	if (!perf_find(decoder, error))
		return false;
	ok = probe_begin(&probe, decoder, error) && probe_write(&probe, probe_listing) &&
	     copy_and_list(&probe.session) && probe_require(&probe, "inject") &&
	     selection_add(&excluded, rewritten, error) &&
	     (kept_probe_feature(&probe.lines) || selection_add(&excluded, "feature", error));
	/* To an older perf it is an unknown feature, which inject drops on purpose. */
	if (decoder->release < RELEASE(7, 4))
		selection_mark(&excluded, key_find("feature.memory_ranges"), SELECTED);
	for_each_field(field)
		if (!selection_of(&excluded, field))
			selection_mark(&decoder->shows, field, SELECTED);
	return ok;
}

const struct decoder_type perf_inject_decoder = {
	.name = "perf-inject",
	.takes_perf = true,
	.hex_dump_lines = PERF_HEX_DUMP_LINES,
	.read_back = "--no-pager script -D --header -F brstack -f -i ./" COPY_NAME,
	.more_ways = WAY_COUNT - 1,
	.open = open_inject,
	.plan = plan,
	.decode = decode,
};
