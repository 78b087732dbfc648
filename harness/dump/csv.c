/* A row for each branch, in file order, with two columns for each event that is counted. */
#include <stdlib.h>

#include "generators/base/text.h"
#include "harness/dump/format.h"
#include "harness/dump/slots.h"

struct csv {
	bool has_header;
	bool warned;
	size_t *counted; /* the events that have columns, rising */
	size_t counted_count;
	uint64_t sample_count;
	struct buffer row_start; /* the cells that all rows of a sample share */
};

static void add_quoted(struct buffer *out, const char *text)
{
	char first = text[strspn(text, " ")];

	buffer_add_char(out, '"');
	/* Quotes do not stop a spreadsheet from evaluating a cell; an apostrophe does. */
	if (first && strchr("=+-@", first))
		buffer_add_char(out, '\'');
	buffer_add_replacing(out, span_of_string(text), "\"", "\"\"");
	buffer_add_char(out, '"');
}

/* The index keeps apart two events of one name. */
static void add_counter_headings(struct buffer *out, const struct recording *recording,
				 size_t event)
{
	static const char *const columns[] = { "count", "saturated" };
	AUTO_FREE char *name = event_display_name(recording, event);

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		AUTO_FREE char *heading = xasprintf("%s[%zu] %s", columns[i], event, name);

		buffer_add_char(out, ',');
		add_quoted(out, heading);
	}
}

/* It waits for the first sample, by when a pipe stream has told of its events. */
static void add_header(struct csv *csv, const struct recording *recording, struct buffer *out)
{
	if (csv->has_header)
		return;
	csv->has_header = true;
	buffer_add_string(out, "sample,event,time,branch,from,to");
	for (enum branch_flag flag = 0; flag < BRANCH_NOT_TAKEN; flag++)
		buffer_printf(out, ",%s", branch_flag_name(flag));
	buffer_add_string(out, ",reserved,counter_word");
	for (size_t i = 0; recording->geometry.count && i < recording->event_count; i++) {
		if (!event_counts_branches(&recording->events[i]))
			continue;
		APPEND(csv->counted, csv->counted_count) = i;
		add_counter_headings(out, recording, i);
	}
	buffer_add_char(out, '\n');
}

static void add_number_cell(struct buffer *out, uint64_t number)
{
	buffer_add_char(out, ',');
	buffer_add_decimal(out, number);
}

static void add_branch_cells(struct buffer *out, const struct branch *branch, bool has_word)
{
	buffer_add_char(out, ',');
	buffer_add_hex(out, branch->from);
	buffer_add_char(out, ',');
	buffer_add_hex(out, branch->to);
	for (enum branch_flag flag = 0; flag < BRANCH_NOT_TAKEN; flag++)
		add_number_cell(out, branch->flags[flag]);
	/* Scripts count on the columns, so not_taken stays the lowest bit of this one. */
	add_number_cell(out, branch->flags[BRANCH_RESERVED] << 1 | branch->flags[BRANCH_NOT_TAKEN]);
	buffer_add_char(out, ',');
	if (has_word)
		buffer_add_hex(out, branch->counter_word);
}

/* The cells of an event that this sample does not count stay empty, which is not zero. */
static void add_counter_cells(struct buffer *out, const struct csv *csv, const struct slots *slots,
			      struct counter_geometry geometry, uint64_t word)
{
	unsigned slot = 0;

	for (size_t i = 0; i < csv->counted_count; i++) {
		if (slot < slots->count && slots->events[slot] == csv->counted[i]) {
			uint64_t count = branch_counter(word, geometry, slot++);

			add_number_cell(out, count);
			add_number_cell(out, is_saturated(count, geometry));
		} else {
			buffer_add_string(out, ",,");
		}
	}
}

static void start_rows(struct csv *csv, const struct recording *recording,
		       const struct line *sample)
{
	AUTO_FREE char *name = event_display_name(recording, sample->event);

	csv->row_start.size = 0;
	buffer_add_decimal(&csv->row_start, csv->sample_count++);
	buffer_add_char(&csv->row_start, ',');
	add_quoted(&csv->row_start, name);
	buffer_add_char(&csv->row_start, ',');
	if (sample->time)
		buffer_add_decimal(&csv->row_start, sample->time);
}

static void warn_of_missing_columns(struct dump *dump, const struct slots *slots)
{
	struct csv *csv = dump->state;

	if (csv->warned ||
	    (slots->count && csv->counted_count &&
	     slots->events[slots->count - 1] <= csv->counted[csv->counted_count - 1]))
		return;
	csv->warned = true;
	warn_through(dump->request->warn,
		     "%s: some counts are in counter_word alone: nothing before the first sample "
		     "says how to unpack them",
		     dump->name);
}

static bool take(struct dump *dump, const struct line *sample, struct error *error)
{
	const struct recording *recording = reader_recording(dump->reader);
	const struct branch_stack *stack = &sample->branches;
	struct buffer *out = &dump->output->pending;
	struct csv *csv = dump->state;
	struct slots slots = { .count = 0 };

	add_header(csv, recording, out);
	start_rows(csv, recording, sample);
	if (stack->counter_words) {
		slots_of_event(recording, sample->event, &slots);
		warn_of_missing_columns(dump, &slots);
	}
	for (size_t i = 0; i < stack->count; i++) {
		struct branch branch;

		branch_stack_get(stack, i, &branch);
		buffer_add(out, csv->row_start.bytes, csv->row_start.size);
		add_number_cell(out, i);
		add_branch_cells(out, &branch, stack->counter_words != NULL);
		add_counter_cells(out, csv, &slots, recording->geometry, branch.counter_word);
		buffer_add_char(out, '\n');
		if (!output_drain(dump->output, error))
			return false;
	}
	return true;
}

static bool finish(struct dump *dump, struct error *error)
{
	(void)error;
	add_header(dump->state, reader_recording(dump->reader), &dump->output->pending);
	return true;
}

static void release(void *state)
{
	struct csv *csv = state;

	free(csv->counted);
	buffer_release(&csv->row_start);
}

const struct dump_format csv_format = {
	.name = "csv",
	.only_branches = true,
	.state_size = sizeof(struct csv),
	.take = take,
	.finish = finish,
	.release = release,
};
