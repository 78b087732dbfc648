/* What changed between two runs, as text for a cover letter and as Markdown for a pull request. */
#include "harness/report/comparison.h"

#include "generators/base/text.h"
#include "harness/diagnose/causes.h"
#include "harness/report/escape.h"
#include "harness/report/phrases.h"

enum {
	INDENT = 4,
	/* GitHub drops a summary of more than 1 MiB. */
	MARKDOWN_SIZE_LIMIT = 512 << 10,
};

static void note_run(struct words *notes, const char *which, const struct results *run)
{
	if (run->stopped.kind)
		words_take(notes, xasprintf("The %s run: %s.", which, run->stopped.reason));
	if (run->notice)
		words_take(notes, xasprintf("The %s run: %s.", which, run->notice));
}

struct words comparison_notes(const struct changes *changes)
{
	const struct results *older = changes->older->results, *newer = changes->newer->results;
	struct words notes = { 0 };
	struct buffer lost = { 0 };

	if (!changes->common_files)
		words_add(&notes,
			  "The runs have no file in common that they judged in the same way.");
	if (older->corpus && newer->corpus && strcmp(older->corpus, newer->corpus) != 0)
		words_add(&notes,
			  "The runs are of different corpora, so files are paired by name.");
	if (older->native != newer->native)
		words_add(&notes, "The runs have different native byte orders, so a fault may only "
				  "have moved to the other twin.");
	note_run(&notes, "older", older);
	note_run(&notes, "newer", newer);
	if (changes->passes_unrun)
		words_take(&notes, xasprintf("%zu file%s that passed before %s not run any more.",
					     changes->passes_unrun, plural(changes->passes_unrun),
					     changes->passes_unrun == 1 ? "is" : "are"));
	if (changes->lost_fields.count) {
		buffer_add_string(&lost, "Lost: ");
		phrase_lost_fields(&lost, &changes->lost_fields, false);
		buffer_add_char(&lost, '.');
		words_take(&notes, buffer_detach(&lost));
	}
	return notes;
}

void phrase_title(struct buffer *out, const struct changed_finding *change)
{
	const struct finding *finding = change->finding;
	const struct failure *example = change->example;

	if (finding->defect) {
		buffer_add_string(out, finding->defect->name);
		return;
	}
	buffer_add_string(out, example->miss ? example->miss->field :
					       verdict_names[failure_file(example)->verdict]);
	if (finding->cause) {
		buffer_add_string(out, ": ");
		cause_add_statement(out, finding->cause);
	}
}

/* "3 files now read rightly; 1 file now not shown" */
static void phrase_outcomes(struct buffer *out, const struct changed_finding *change)
{
	const char *before = "";

	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		if (!change->files[outcome])
			continue;
		buffer_printf(out, "%s%zu file%s %s", before, change->files[outcome],
			      plural(change->files[outcome]), outcome_meanings[outcome].phrase);
		before = "; ";
	}
}

void phrase_file(struct buffer *out, const struct failure *failure)
{
	buffer_printf(out, "%s %s.data: ", failure->result->name, order_name(failure->order));
	phrase_symptom(out, failure);
}

static void phrase_counts(struct buffer *out, const struct changes *changes)
{
	buffer_add_string(out, "Findings: ");
	phrase_counts_of_changes(out, changes->kinds, CHANGE_UNKNOWN);
	buffer_printf(out, ". Both runs have %zu file%s.", changes->common_files,
		      plural(changes->common_files));
}

/* These two empty `text`. */
static void add_paragraph(struct buffer *out, struct buffer *text, size_t indent)
{
	buffer_add_wrapped(out, buffer_string(text), indent, MAIL_WIDTH);
	buffer_release(text);
}

static void add_code(struct buffer *out, struct buffer *text)
{
	add_markdown_code(out, buffer_string(text));
	buffer_release(text);
}

static void add_text_change(struct buffer *out, const struct changed_finding *change, bool verbose)
{
	const struct finding *finding = change->finding;
	struct buffer text = { 0 };

	phrase_title(&text, change);
	if (finding->failure_class)
		buffer_printf(&text, " (%s)", class_names[finding->failure_class]);
	add_paragraph(out, &text, INDENT / 2);
	phrase_outcomes(&text, change);
	add_paragraph(out, &text, INDENT);
	for (size_t i = 0; i < finding->failure_count; i++) {
		const struct failure *failure = &finding->failures[i];
		bool telling = failure == change->example &&
			       (!finding->defect || change_is_for_the_worse(change->kind));

		if (!change->outcomes[i] || !(verbose || telling))
			continue;
		phrase_file(&text, failure);
		if (verbose)
			buffer_printf(&text, " [%s]", outcome_meanings[change->outcomes[i]].phrase);
		add_paragraph(out, &text, INDENT);
	}
}

static bool starts_kind(const struct changes *changes, size_t index)
{
	return !index || changes->list[index - 1].kind != changes->list[index].kind;
}

static void add_text(struct buffer *out, const struct changes *changes, bool verbose)
{
	SCOPED(words) notes = comparison_notes(changes);
	struct buffer text = { 0 };

	buffer_add_string(out, "older: ");
	results_add_title(out, changes->older->results);
	buffer_add_string(out, "\nnewer: ");
	results_add_title(out, changes->newer->results);
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < changes->count; i++) {
		enum change kind = changes->list[i].kind;

		if (starts_kind(changes, i))
			buffer_printf(out, "\n%zu %s:\n", changes->kinds[kind], change_names[kind]);
		add_text_change(out, &changes->list[i], verbose);
	}
	buffer_add_char(out, '\n');
	phrase_counts(&text, changes);
	add_paragraph(out, &text, 0);
	for (size_t i = 0; i < notes.count; i++)
		buffer_add_wrapped(out, notes.words[i], 0, MAIL_WIDTH);
}

static void add_markdown_row(struct buffer *out, const struct changed_finding *change)
{
	struct buffer text = { 0 };

	buffer_add_string(out, "| ");
	phrase_title(&text, change);
	add_code(out, &text);
	buffer_printf(out, " | %s | ", class_names[change->finding->failure_class]);
	phrase_outcomes(out, change);
	buffer_add_string(out, " | ");
	phrase_file(&text, change->example);
	add_code(out, &text);
	buffer_add_string(out, " |\n");
}

static void add_markdown_heading(struct buffer *out, const struct changes *changes)
{
	SCOPED(words) notes = comparison_notes(changes);
	struct buffer text = { 0 };

	buffer_add_string(out, "## perfconform: from ");
	results_add_title(&text, changes->older->results);
	add_code(out, &text);
	buffer_add_string(out, " to ");
	results_add_title(&text, changes->newer->results);
	add_code(out, &text);
	buffer_add_string(out, "\n\n");
	phrase_counts(out, changes);
	buffer_add_string(out, notes.count ? "\n\n" : "\n");
	for (size_t i = 0; i < notes.count; i++) {
		buffer_add_string(out, "- ");
		add_markdown_code(out, notes.words[i]);
		buffer_add_char(out, '\n');
	}
}

static void add_markdown(struct buffer *out, const struct changes *changes, bool verbose)
{
	(void)verbose;
	add_markdown_heading(out, changes);
	for (size_t i = 0; i < changes->count; i++) {
		enum change kind = changes->list[i].kind;

		if (out->size > MARKDOWN_SIZE_LIMIT) {
			buffer_add_string(out, "\n... and more, which the other formats have\n");
			return;
		}
		if (starts_kind(changes, i))
			buffer_printf(out,
				      "\n### %zu %s\n\n| Finding | Class | Files | Example |\n"
				      "|---|---|---|---|\n",
				      changes->kinds[kind], change_names[kind]);
		add_markdown_row(out, &changes->list[i]);
	}
}

static void write_pairs(struct buffer *out, const struct report *report,
			void (*add)(struct buffer *, const struct changes *, bool verbose))
{
	struct compared_run *runs = compared_runs_of(report->runs, report->run_count, false);

	for (size_t i = 0; i + 1 < report->run_count; i += 2) {
		SCOPED(changes) changes = changes_between(&runs[i], &runs[i + 1]);

		buffer_add_string(out, i ? "\n" : "");
		add(out, &changes, report->verbose);
	}
	compared_runs_release(runs, report->run_count);
}

struct comparison_totals comparison_totals_of(const struct report *report)
{
	struct compared_run *runs = compared_runs_of(report->runs, report->run_count, false);
	struct comparison_totals totals = { 0 };

	for (size_t i = 0; i + 1 < report->run_count; i += 2) {
		SCOPED(changes) changes = changes_between(&runs[i], &runs[i + 1]);

		totals.worse_pairs += changes_are_for_the_worse(&changes);
		totals.unrelated_pairs += !changes.common_files;
	}
	compared_runs_release(runs, report->run_count);
	return totals;
}

void write_text_comparison(struct buffer *out, const struct report *report)
{
	write_pairs(out, report, add_text);
}

void write_markdown_comparison(struct buffer *out, const struct report *report)
{
	write_pairs(out, report, add_markdown);
}
