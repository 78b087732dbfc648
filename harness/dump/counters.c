/* For each block of code, its cycles and a histogram of the events counted in it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/dump/blocks.h"
#include "harness/dump/format.h"
#include "harness/dump/slots.h"

enum {
	BLOCK_MEMORY = 16 << 20,
	PAGE_WIDTH = 100,
	LETTERS = 26,
	LONGEST_BAR = 3,
	LABEL_SIZE = 24,
	CELL_SIZE = 48,
	FIGURES_WIDTH = 72, /* of all that a row has before its histogram */
	WRAP_INDENT = 8,
};

/* The table of one group. */
struct group_table {
	struct block *const *blocks;
	size_t count;
	struct slots slots;
	char labels[SLOTS_MAX][LABEL_SIZE];
	size_t cell_width;
};

static void begin(struct dump *dump)
{
	((struct blocks *)dump->state)->memory_limit = BLOCK_MEMORY;
}

/* An entry's cycles and counts are those since the entry before it, which is the next index. */
static bool take(struct dump *dump, const struct line *sample, struct error *error)
{
	const struct recording *recording = reader_recording(dump->reader);
	struct block_key key = { .leader = recording->events[sample->event].leader,
				 .kind = BLOCK_NO_START };
	struct slots slots = { .count = 0 };

	(void)error;
	if (sample->branches.counter_words)
		slots_of_event(recording, sample->event, &slots);
	for (size_t i = sample->branches.count; i--;) {
		struct branch branch;

		branch_stack_get(&sample->branches, i, &branch);
		key.end = branch.from;
		blocks_add(dump->state, key, &branch, recording->geometry, slots.count);
		key.start = branch.to;
		key.kind = BLOCK_WHOLE;
	}
	return true;
}

/* A to Z, then A0 to Z0 and so on, as perf has them. */
static void make_label(char label[LABEL_SIZE], size_t number)
{
	char letter = (char)('A' + number % LETTERS);

	if (number < LETTERS)
		snprintf(label, LABEL_SIZE, "%c", letter);
	else
		snprintf(label, LABEL_SIZE, "%c%zu", letter, number / LETTERS - 1);
}

static void make_cell(char cell[CELL_SIZE], const char *label, const struct block *block,
		      unsigned slot)
{
	const char bar[LONGEST_BAR] = { *label, *label, *label };
	const char *mark;
	uint64_t average;

	*cell = '\0';
	if (slot >= block->slot_count)
		return;
	average = block_average(block, slot);
	mark = block->tallies[slot].saturated ? "+" : "";
	if (!average)
		snprintf(cell, CELL_SIZE, "-");
	else if (average <= LONGEST_BAR && !label[1])
		snprintf(cell, CELL_SIZE, "%.*s%s", (int)average, bar, mark);
	else
		snprintf(cell, CELL_SIZE, "%s=%" PRIu64 "%s", label, average, mark);
}

static void measure_cells(struct group_table *table)
{
	table->cell_width = LONGEST_BAR + 1;
	for (size_t i = 0; i < table->count; i++) {
		for (unsigned slot = 0; slot < table->slots.count; slot++) {
			char cell[CELL_SIZE];

			make_cell(cell, table->labels[slot], table->blocks[i], slot);
			table->cell_width = MAX(table->cell_width, strlen(cell));
		}
	}
}

/* Beside the figures if all the cells fit, and otherwise on lines of their own. */
static void add_cells(struct buffer *out, const struct group_table *table,
		      const struct block *block)
{
	size_t step = table->cell_width + 1, count = table->slots.count;
	bool beside = FIGURES_WIDTH + 2 + count * step < PAGE_WIDTH;
	size_t per_line = beside ? count : (PAGE_WIDTH - WRAP_INDENT - 1) / step;

	for (unsigned slot = 0; slot < count; slot++) {
		char cell[CELL_SIZE];

		if (slot % per_line == 0)
			buffer_printf(out, "%s%*s|", beside ? "" : "\n", beside ? 2 : WRAP_INDENT,
				      "");
		if (block)
			make_cell(cell, table->labels[slot], block, slot);
		buffer_printf(out, "%-*s|", (int)table->cell_width,
			      block ? cell : table->labels[slot]);
	}
	buffer_add_char(out, '\n');
}

static void add_row(struct buffer *out, const struct group_table *table, const struct block *block)
{
	char start[CELL_SIZE] = "?", end[CELL_SIZE] = "(all others)";

	if (block->key.kind == BLOCK_WHOLE)
		snprintf(start, sizeof(start), "0x%" PRIx64, block->key.start);
	if (block->key.kind != BLOCK_OTHERS)
		snprintf(end, sizeof(end), "0x%" PRIx64, block->key.end);
	buffer_printf(out, "%18s  %18s %12" PRIu64 " %10" PRIu64 " %9" PRIu64, start, end,
		      block->cycles, block->runs, block->cycles / block->runs);
	add_cells(out, table, block);
}

static void add_heading(struct buffer *out, const struct recording *recording,
			const struct group_table *table)
{
	char *name = event_display_name(recording, table->blocks[0]->key.leader);

	buffer_printf(out, "# Samples of %s\n", name);
	free(name);
	for (unsigned slot = 0; slot < table->slots.count; slot++) {
		name = event_display_name(recording, table->slots.events[slot]);
		buffer_printf(out, "# %s = %s\n", table->labels[slot], name);
		free(name);
	}
	if (table->slots.count)
		buffer_printf(out,
			      "# Each letter is one event in an average run, and A=5 is five.\n"
			      "# '-' no event; '+' the counter saturated at %" PRIu64
			      ", so events may be lost\n",
			      low_bits(recording->geometry.width));
	buffer_printf(out, "#\n#%17s  %18s %12s %10s %9s", "start", "end", "cycles", "runs",
		      "average");
	add_cells(out, table, NULL);
}

static bool print_table(struct dump *dump, struct group_table *table, size_t *labels_used,
			struct error *error)
{
	const struct recording *recording = reader_recording(dump->reader);

	slots_of_event(recording, table->blocks[0]->key.leader, &table->slots);
	for (unsigned slot = 0; slot < table->slots.count; slot++)
		make_label(table->labels[slot], (*labels_used)++);
	measure_cells(table);
	add_heading(&dump->output->pending, recording, table);
	for (size_t i = 0; i < table->count; i++) {
		add_row(&dump->output->pending, table, table->blocks[i]);
		if (!output_drain(dump->output, error))
			return false;
	}
	return true;
}

static const char *reason_for_no_counts(const struct recording *recording)
{
	for (size_t i = 0; i < recording->event_count; i++)
		if (event_counts_branches(&recording->events[i]))
			return "the file does not say how its counter words are packed";
	return "no event has branch counters (perf record -j any,counter)";
}

static bool finish(struct dump *dump, struct error *error)
{
	struct blocks *blocks = dump->state;
	size_t labels_used = 0;

	blocks_sort(blocks);
	for (size_t first = 0, end = 0; first < blocks->count; first = end) {
		struct group_table table = { .blocks = blocks->all + first };

		while (end < blocks->count &&
		       blocks->all[end]->key.leader == blocks->all[first]->key.leader)
			end++;
		table.count = end - first;
		if (first)
			buffer_add_char(&dump->output->pending, '\n');
		if (!print_table(dump, &table, &labels_used, error))
			return false;
	}
	if (blocks->count && !labels_used)
		warn_through(dump->request->warn, "%s: showing cycles alone: %s", dump->name,
			     reason_for_no_counts(reader_recording(dump->reader)));
	if (blocks->memory_used >= blocks->memory_limit)
		warn_through(dump->request->warn,
			     "%s: any blocks after the first %zu are added up in one row; "
			     "--format csv has no such limit",
			     dump->name, blocks->count);
	return true;
}

static void release(void *state)
{
	blocks_release(state);
}

const struct dump_format counters_format = {
	.name = "counters",
	.only_branches = true,
	.state_size = sizeof(struct blocks),
	.begin = begin,
	.take = take,
	.finish = finish,
	.release = release,
};
