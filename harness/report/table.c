/* What one patch mends and breaks, as rows for the table of a cover letter. */
#include <stdlib.h>

#include "generators/base/text.h"
#include "harness/report/comparison.h"
#include "harness/report/phrases.h"

enum {
	INDENT = 4,
	COUNTS_WIDTH = 14,
};

/* One finding, in all the runs that have it. */
struct row {
	enum change kind; /* CHANGE_FIXED stands for every finding of the older runs */
	char *title, *words;
	size_t before, after; /* files */
};

struct table {
	struct row *rows;
	size_t count;
};

/* A catalogue's first sentence gives the symptom. A mail has no use for its backticks. */
static char *describe(const struct changed_finding *change)
{
	const struct known_defect *defect = change->finding->defect;
	const char *end = defect ? strstr(defect->symptom, ". ") : NULL;
	struct buffer words = { 0 };
	struct span sentence;

	if (change->kind == CHANGE_LOST) {
		buffer_printf(&words, "what was compared, as in %s", change->example->result->name);
	} else if (defect) {
		sentence = span_of_string(defect->symptom);
		sentence.size = end ? (size_t)(end + 1 - defect->symptom) : sentence.size;
		buffer_add_replacing(&words, sentence, "`", "");
	} else {
		phrase_file(&words, change->example);
	}
	return buffer_detach(&words);
}

static struct row *row_of(struct table *table, enum change kind,
			  const struct changed_finding *change)
{
	SCOPED(buffer) title = { 0 };

	if (kind != CHANGE_LOST)
		phrase_title(&title, change);
	for (size_t i = 0; i < table->count; i++)
		if (table->rows[i].kind == kind &&
		    !strcmp(table->rows[i].title, buffer_string(&title)))
			return &table->rows[i];
	APPEND(table->rows, table->count) =
		(struct row){ kind, xstrdup(buffer_string(&title)), .words = describe(change) };
	return &table->rows[table->count - 1];
}

/* The files of a finding that have one of these outcomes, which are a bit each. */
static size_t count_files(const struct changed_finding *change, unsigned outcomes)
{
	const struct finding *finding = change->finding;
	size_t count = 0;

	for (size_t i = 0; i < finding->failure_count; i++) {
		bool is_first = outcomes >> change->outcomes[i] & 1;

		for (size_t at = 0; is_first && at < i; at++)
			is_first = !(outcomes >> change->outcomes[at] & 1) ||
				   failure_file(&finding->failures[at]) !=
					   failure_file(&finding->failures[i]);
		count += is_first;
	}
	return count;
}

static void add_change(struct table *table, const struct changed_finding *change)
{
	const unsigned any = ~(1U << OUTCOME_NONE);
	const unsigned gone =
		1U << OUTCOME_FIXED | 1U << OUTCOME_GETS_FURTHER | 1U << OUTCOME_NOTHING_COMPARED;
	struct row *row;

	if (change->kind == CHANGE_LOST) {
		row_of(table, CHANGE_LOST, change)->after +=
			count_files(change, 1U << OUTCOME_NOT_SHOWN | 1U << OUTCOME_SHOWS_LESS);
	} else if (!change->of_newer) {
		row = row_of(table, CHANGE_FIXED, change);
		row->before += count_files(change, any);
		row->after += count_files(change, any & ~gone);
	} else if (change_is_for_the_worse(change->kind)) {
		row = row_of(table, change->kind, change);
		row->after += change->finding->file_count;
		row->before += change->finding->file_count - count_files(change, any);
	}
}

static const char *verb_of(const struct row *row)
{
	if (row->kind == CHANGE_FIXED)
		return row->after ? "Mends in part" : "Mends";
	if (row->kind == CHANGE_LOST)
		return "NO LONGER SHOWS";
	return row->kind == CHANGE_NEW ? "BREAKS" : "Uncovers";
}

static void add_row(struct buffer *out, const struct row *row)
{
	AUTO_FREE char *text = xasprintf("%s: %s", verb_of(row), row->words);
	AUTO_FREE char *counts = xasprintf("%zu -> %zu", row->before, row->after);

	buffer_add_wrapped(out, text, INDENT, MAIL_WIDTH - COUNTS_WIDTH);
	out->size--;
	if (buffer_column(out) > MAIL_WIDTH - COUNTS_WIDTH)
		buffer_add_char(out, '\n');
	buffer_printf(out, "%*s\n", (int)(MAIL_WIDTH - buffer_column(out)), counts);
}

static void add_rows(struct buffer *out, const struct table *table, enum change kind)
{
	for (const struct row *row = table->rows; row < table->rows + table->count; row++)
		if (row->kind == kind && row->before != row->after)
			add_row(out, row);
}

void write_table_comparison(struct buffer *out, const struct report *report)
{
	static const enum change order[] = { CHANGE_FIXED, CHANGE_UNCOVERED, CHANGE_NEW,
					     CHANGE_LOST };
	struct compared_run *runs = compared_runs_of(report->runs, report->run_count, false);
	SCOPED(words) notes = { 0 };
	struct table table = { 0 };
	size_t start = out->size;

	for (size_t i = 0; i + 1 < report->run_count; i += 2) {
		SCOPED(changes) changes = changes_between(&runs[i], &runs[i + 1]);
		SCOPED(words) own = comparison_notes(&changes);

		for (size_t at = 0; at < changes.count; at++)
			add_change(&table, &changes.list[at]);
		for (size_t at = 0; at < own.count; at++)
			words_add_once(&notes, own.words[at]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		add_rows(out, &table, order[i]);
	if (out->size == start)
		buffer_add_wrapped(out, "Mends nothing, and breaks nothing.", INDENT, MAIL_WIDTH);
	for (size_t i = 0; i < notes.count; i++)
		buffer_add_wrapped(out, notes.words[i], INDENT, MAIL_WIDTH);
	for (size_t i = 0; i < table.count; i++) {
		free(table.rows[i].title);
		free(table.rows[i].words);
	}
	free(table.rows);
	compared_runs_release(runs, report->run_count);
}
