#include "harness/report/summary.h"

#include <stdlib.h>

#include "harness/analysis/findings.h"

enum {
	COLUMN_COUNT = 1 + ORDER_COUNT,
	COLUMN_GAP = 3,
	CELL_WIDTH = 40, /* beyond which a list of counts goes on in the next line */
};

struct table {
	struct row {
		struct buffer cells[COLUMN_COUNT];
	} * rows;
	size_t count;
};

/* Adds to a list that began at `start`. */
static void add_count(struct buffer *out, size_t start, size_t count, const char *name)
{
	if (count)
		buffer_printf(out, "%s%zu %s", out->size > start ? ", " : "", count, name);
}

void summary_add_tally(struct buffer *out, const struct tally *tally)
{
	static const enum verdict shown[] = {
		VERDICT_PASS,  VERDICT_NOT_SHOWN, VERDICT_WRONG,   VERDICT_REFUSED,
		VERDICT_CRASH, VERDICT_TIMEOUT,	  VERDICT_GARBLED, VERDICT_NOT_RUN,
	};
	size_t start = out->size, unsupported = tally->unshown[UNSHOWN_UNSUPPORTED];

	for (size_t i = 0; i < ARRAY_SIZE(shown); i++) {
		size_t apart = shown[i] == VERDICT_NOT_SHOWN ? unsupported : 0;

		add_count(out, start, tally->verdicts[shown[i]] - apart, verdict_names[shown[i]]);
		add_count(out, start, apart, unshown_names[UNSHOWN_UNSUPPORTED]);
	}
	if (!tally->total)
		buffer_add_char(out, '-');
	if (tally->changes[CHANGE_SAME])
		buffer_printf(out, " (%zu known)", tally->changes[CHANGE_SAME]);
}

static struct row *add_row(struct table *table, struct span title)
{
	struct row *row = &APPEND(table->rows, table->count);

	*row = (struct row){ 0 };
	buffer_add(&row->cells[0], title.bytes, title.size);
	return row;
}

static struct row *add_titles(struct table *table, const char *first)
{
	struct row *row = add_row(table, span_of_string(first));

	for_each_order(order)
		buffer_printf(&row->cells[1 + order], "%s.data", order_name(order));
	return row;
}

/* An empty area stands for all of them. */
static void fill_row(struct row *row, const struct results *run, struct span area, bool damaged)
{
	for_each_order(order) {
		struct tally tally = { 0 };

		for (size_t i = 0; i < run->case_count; i++) {
			const struct case_result *result = &run->cases[i];

			if (result->damaged == damaged &&
			    (!area.size || span_equal(area, case_area(result))))
				tally_add(&tally, &result->files[order]);
		}
		summary_add_tally(&row->cells[1 + order], &tally);
	}
}

/* Takes from a cell's text as many of its counts as fit on a line, and at least one. */
static struct span take_counts(const char **rest)
{
	const char *start = *rest, *end = start + strlen(start);

	for (const char *comma = strstr(start, ", ");
	     comma && strlen(start) > CELL_WIDTH && (!*end || comma - start < CELL_WIDTH);
	     comma = strstr(comma + 1, ", "))
		end = comma + 1;
	*rest = end + strspn(end, " ");
	return (struct span){ (const uint8_t *)start, (size_t)(end - start) };
}

static void print_row(struct buffer *out, struct row *row, const size_t widths[COLUMN_COUNT])
{
	const char *rest[COLUMN_COUNT];
	bool more = true;

	for (size_t column = 0; column < COLUMN_COUNT; column++)
		rest[column] = buffer_string(&row->cells[column]);
	while (more) {
		size_t blanks = 0;

		more = false;
		for (size_t column = 0; column < COLUMN_COUNT; column++) {
			struct span part = take_counts(&rest[column]);

			if (part.size) {
				buffer_fill(out, ' ', blanks);
				buffer_add(out, part.bytes, part.size);
				blanks = 0;
			}
			blanks += widths[column] + COLUMN_GAP - part.size;
			more |= *rest[column] != '\0';
		}
		buffer_add_char(out, '\n');
	}
}

static void print_and_release(struct buffer *out, struct table *table)
{
	size_t widths[COLUMN_COUNT] = { 0 };

	for (size_t i = 0; i < table->count; i++)
		for (size_t column = 0; column < COLUMN_COUNT; column++)
			for (const char *rest = buffer_string(&table->rows[i].cells[column]);
			     *rest;) {
				size_t width = take_counts(&rest).size;

				widths[column] = MAX(widths[column], width);
			}
	for (size_t i = 0; i < table->count; i++) {
		print_row(out, &table->rows[i], widths);
		for (size_t column = 0; column < COLUMN_COUNT; column++)
			buffer_release(&table->rows[i].cells[column]);
	}
	free(table->rows);
}

static bool has_row(const struct table *table, struct span title)
{
	for (size_t i = 1; i < table->count; i++)
		if (span_equal(title, span_of_buffer(&table->rows[i].cells[0])))
			return true;
	return false;
}

static void add_classes(struct buffer *out, const struct results *run, const struct tally *all)
{
	SCOPED(findings) findings = findings_of(run);
	size_t defects[CLASS_COUNT] = { 0 }, uncatalogued = 0;
	SCOPED(buffer) list = { 0 }, files = { 0 };

	for (size_t i = 0; i < findings.count; i++) {
		defects[findings.list[i].failure_class]++;
		uncatalogued += findings.list[i].uncatalogued;
	}
	for (enum failure_class each = CLASS_BYTE_ORDER; each < CLASS_COUNT; each++) {
		add_count(&list, 0, defects[each], class_names[each]);
		add_count(&files, 0, all->classes[each], class_names[each]);
	}
	if (uncatalogued)
		buffer_printf(&list, "; %zu of them not in the catalogue", uncatalogued);
	if (files.size)
		buffer_printf(out, "defects:       %s\nfailing files: %s\n\n", buffer_string(&list),
			      buffer_string(&files));
}

static void add_unshown(struct buffer *out, const struct tally *all)
{
	static const char *const reasons[UNSHOWN_COUNT] = {
		[UNSHOWN_UNSUPPORTED] = "the decoder refused a file that is later than it",
		[UNSHOWN_MAY_REFUSE] = "the decoder refused a file that it is free to refuse",
		[UNSHOWN_CONTROL_FAILED] = "the decoder fails the file even without its damage",
		[UNSHOWN_UNDECLARED] = "the decoder does not show a field that the case is about",
		[UNSHOWN_NOT_PRINTED] =
			"the decoder shows such a field, but printed none for this file",
		[UNSHOWN_PARTLY_PRINTED] =
			"the decoder prints only part of a value that the case is about",
		[UNSHOWN_NO_VALUE] = "the decoder shows no value that the case is about",
		[UNSHOWN_UNSUITED] = "the tool, or its emulator, is not made for such a file",
		[UNSHOWN_UNPROVEN] = "the twins alone cannot tell whether the command is right",
		[UNSHOWN_UNSTEADY] = "two runs on one file differ",
	};

	if (all->verdicts[VERDICT_NOT_SHOWN] > all->unshown[UNSHOWN_UNSTATED])
		buffer_add_string(out, "\nfiles not shown, by reason:\n");
	for (enum unshown why = UNSHOWN_UNSUPPORTED; why < UNSHOWN_COUNT; why++)
		if (all->unshown[why])
			buffer_printf(out, "%6zu %s: %s\n", all->unshown[why], unshown_names[why],
				      reasons[why]);
}

void summary_add_areas(struct buffer *out, const struct results *run)
{
	const struct span all = { 0 };
	struct tally tally = results_tally_all(run);
	struct table table = { 0 };

	add_classes(out, run, &tally);
	buffer_add_string(&add_titles(&table, "area")->cells[1 + run->native], " (native)");
	for (size_t i = 0; i < run->case_count; i++) {
		struct span area = case_area(&run->cases[i]);

		if (!run->cases[i].damaged && !has_row(&table, area))
			fill_row(add_row(&table, area), run, area, false);
	}
	if (table.count > 2)
		fill_row(add_row(&table, span_of_string("total")), run, all, false);
	if (results_tally(run, true).total)
		fill_row(add_row(&table, span_of_string("damaged files")), run, all, true);
	print_and_release(out, &table);
	add_unshown(out, &tally);
}

void summary_add_matrix(struct buffer *out, const struct results *runs, size_t count)
{
	const struct span all = { 0 };
	struct table table = { 0 };

	add_titles(&table, "decoder");
	for (const struct results *run = runs; run < runs + count; run++) {
		struct row *row = add_row(&table, all);

		results_add_title(&row->cells[0], run);
		fill_row(row, run, all, false);
		buffer_add_string(&row->cells[1 + run->native], " *");
		if (results_tally(run, true).total)
			fill_row(add_row(&table, span_of_string("  damaged files")), run, all,
				 true);
	}
	print_and_release(out, &table);
	buffer_add_string(out, "* native to the target\n");
}
