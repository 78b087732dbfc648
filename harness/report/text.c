/* The report for people: what the tool reads, each defect once, and then the counts. */

#include "generators/base/text.h"
#include "harness/report/advice.h"
#include "harness/report/bit_map_text.h"
#include "harness/report/brief.h"
#include "harness/report/notes.h"
#include "harness/report/phrases.h"
#include "harness/report/report.h"
#include "harness/report/summary.h"

enum {
	NAMES_SHOWN = 3,
	DEFECT_INDENT = 4,
	/* More would scroll out of sight, so they get a line each. */
	FINDINGS_IN_FULL = 8,
};

static const char red[] = "1;31", green[] = "1;32", yellow[] = "1;33";

static const struct status_label {
	const char *text, *colour;
} labels[] = {
	[CHANGE_NONE] = { "FAIL", red },	   [CHANGE_NEW] = { "FAIL", red },
	[CHANGE_UNCOVERED] = { "UNCOVERED", red }, [CHANGE_LOST] = { "LOST", red },
	[CHANGE_FIXED] = { "FIXED", green },	   [CHANGE_ALTERED] = { "CHANGED", red },
	[CHANGE_SAME] = { "KNOWN", yellow },	   [CHANGE_UNKNOWN] = { "CHANGED", red },
	[CHANGE_COUNT] = { "NEW", yellow },
};

/* The last one is for what is of a later edition than the baseline. */
static const struct status_label *label_of(const struct finding *finding)
{
	return &labels[finding->is_later ? CHANGE_COUNT : finding->change];
}

struct text_report {
	struct buffer *out;
	const struct report *report;
	const struct results *run;
	bool one_screen;
};

static void add_label(const struct text_report *page, struct status_label label)
{
	if (page->report->colour)
		buffer_printf(page->out, "\033[%sm%s\033[m", label.colour, label.text);
	else
		buffer_add_string(page->out, label.text);
}

static void add_symptom(struct buffer *out, const struct failure *failure)
{
	phrase_symptom(out, failure);
	buffer_add_char(out, '\n');
}

static const char *case_of(const struct failure *failure)
{
	return failure->result->name;
}

static const char *field_of(const struct failure *failure)
{
	return failure->miss ? failure->miss->field : NULL;
}

/* One line with the first few names that the example does not have, if there are any. */
static void add_others(struct buffer *out, const struct finding *finding, const char *noun,
		       const char *(*name_of)(const struct failure *))
{
	SCOPED(words) names = { 0 };

	for (size_t i = 0; i < finding->failure_count; i++)
		if (name_of(&finding->failures[i]))
			words_add_once(&names, name_of(&finding->failures[i]));
	if (names.count < 2)
		return;
	buffer_printf(out, "  and %zu more %s%s: ", names.count - 1, noun, plural(names.count - 1));
	phrase_names(out, names.words + 1, names.count - 1, NAMES_SHOWN);
	buffer_add_char(out, '\n');
}

static void add_every_other(struct buffer *out, const struct finding *finding)
{
	for (size_t i = 1; i < finding->failure_count; i++) {
		const struct failure *failure = &finding->failures[i];

		buffer_printf(out, "  and %s  %s.data  ", case_of(failure),
			      order_name(failure->order));
		add_symptom(out, failure);
	}
}

static void add_defect(struct buffer *out, const struct finding *finding)
{
	if (!finding->defect && !finding->uncatalogued)
		return;
	buffer_add_string(out, "  defect: ");
	phrase_defect(out, finding->defect);
	buffer_add_char(out, '\n');
	if (!finding->defect)
		return;
	buffer_add_wrapped(out, finding->defect->symptom, DEFECT_INDENT, PAGE_WIDTH);
	buffer_add_wrapped(out, finding->defect->cause, DEFECT_INDENT, PAGE_WIDTH);
	if (finding->defect->upstream_link)
		buffer_printf(out, "  upstream: %s\n", finding->defect->upstream_link);
	if (finding->defect->upstream_note)
		buffer_add_wrapped(out, finding->defect->upstream_note, DEFECT_INDENT, PAGE_WIDTH);
}

static void add_finding(const struct text_report *page, const struct finding *finding)
{
	const struct failure *first = &finding->failures[0];
	const struct file_result *file = failure_file(first);
	struct buffer *out = page->out;

	add_label(page, *label_of(finding));
	buffer_printf(out, " %s  %s.data  ", case_of(first), order_name(first->order));
	results_add_title(out, page->run);
	if (failure_dependence(first) != DEPENDENCE_UNKNOWN) {
		buffer_add_string(out, "     ");
		phrase_dependence(out, first);
	}
	buffer_add_string(out, "\n  ");
	add_symptom(out, first);
	if (first->miss && first->miss->byte_count) {
		buffer_add_string(out, "  ");
		phrase_bytes(out, first->miss);
		buffer_add_char(out, '\n');
	}
	phrase_outputs(out, page->run, first);
	phrase_errors(out, file);
	if (finding->failure_class)
		buffer_printf(out, "  class: %s\n", class_names[finding->failure_class]);
	phrase_conditions(out, finding, "  ");
	phrase_recordings(out, page->run, finding, "  ");
	if (page->report->verbose && first->result->why)
		buffer_printf(out, "  why: %s\n", first->result->why);
	if (finding->cause && (!finding->defect || finding->cause->kind == CAUSE_MISTAKE))
		buffer_printf(out, "  cause: %s\n", finding->cause->sentence);
	add_defect(out, finding);
	if (file->reason)
		buffer_printf(out, "  baseline: %s\n", file->reason);
	if (page->report->verbose) {
		add_every_other(out, finding);
	} else {
		add_others(out, finding, "field", field_of);
		add_others(out, finding, "case", case_of);
	}
	phrase_commands(out, page->run, file);
	buffer_add_string(out, "  rerun: ");
	phrase_rerun(out, page->run, case_of(first));
	buffer_add_string(out, "\n\n");
	for (size_t i = 0; i < page->run->bit_map_count; i++)
		if (finding_has_map(finding, &page->run->bit_maps[i]))
			bit_map_add_text(out, &page->run->bit_maps[i], page->report->verbose);
}

static bool is_told(const struct text_report *page, const struct finding *finding)
{
	return page->report->verbose || finding->change != CHANGE_SAME;
}

static void add_brief_table(const struct text_report *page, const struct findings *findings,
			    const struct status_label *label, int name_width)
{
	size_t before = page->out->size;

	for (size_t i = 0; i < findings->count; i++) {
		if (label_of(&findings->list[i]) != label)
			continue;
		if (page->out->size == before) {
			add_label(page, *label);
			buffer_add_char(page->out, '\n');
			brief_add_heading(page->out, name_width);
		}
		brief_add_finding(page->out, &findings->list[i], name_width);
	}
}

/* False if they are few enough to be told in full. */
static bool add_brief_tables(const struct text_report *page, const struct findings *findings)
{
	size_t told = 0, name_width = strlen("first case");

	for (size_t i = 0; i < findings->count; i++) {
		if (!is_told(page, &findings->list[i]))
			continue;
		told++;
		name_width = MAX(name_width, strlen(case_of(findings->list[i].failures)));
	}
	if (!page->one_screen || page->report->verbose || told <= FINDINGS_IN_FULL)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		if (i != CHANGE_SAME)
			add_brief_table(page, findings, &labels[i], (int)name_width);
	brief_add_legend(page->out);
	buffer_add_string(page->out,
			  "For the values and bytes of one, or with --verbose of all:\n  ");
	phrase_rerun(page->out, page->run, "CASE");
	buffer_add_string(page->out, "\nFor a report and a reproducer to send:\n  ");
	advice_add_reduce(page->out, page->run, "CASE");
	buffer_add_string(page->out, "\n\n");
	return true;
}

static void add_findings(const struct text_report *page)
{
	SCOPED(findings) findings = findings_of(page->run);
	bool brief = add_brief_tables(page, &findings);

	for (size_t i = 0; i < findings.count && !brief; i++)
		if (is_told(page, &findings.list[i]))
			add_finding(page, &findings.list[i]);
	for (size_t i = 0; i < page->run->stale.count; i++) {
		add_label(page, (struct status_label){ "STALE", red });
		buffer_printf(page->out, " %s\n\n", page->run->stale.words[i]);
	}
	if (page->run->lost_fields.count) {
		add_label(page, labels[CHANGE_LOST]);
		buffer_add_char(page->out, ' ');
		phrase_lost_fields(page->out, &page->run->lost_fields, page->report->verbose);
		buffer_add_string(page->out, "\n\n");
	}
}

static void add_not_shown(const struct text_report *page)
{
	size_t before = page->out->size;

	for (size_t i = 0; i < page->run->case_count; i++) {
		for_each_order(order) {
			struct failure file = { &page->run->cases[i], order, NULL };

			if (failure_file(&file)->verdict != VERDICT_NOT_SHOWN)
				continue;
			buffer_printf(page->out, "%s  %s.data  ", case_of(&file),
				      order_name(order));
			add_symptom(page->out, &file);
		}
	}
	if (page->out->size != before)
		buffer_add_char(page->out, '\n');
}

static void add_conclusion(const struct text_report *page)
{
	const struct results *run = page->run;
	SCOPED(words) notes = notes_of(run);
	struct buffer *out = page->out;

	add_label(page, results_conform(run) ? (struct status_label){ "PASS", green } :
					       labels[CHANGE_NONE]);
	buffer_add_string(out, ": ");
	phrase_conclusion(out, run);
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < notes.count; i++)
		buffer_printf(out, "  %s\n", notes.words[i]);
}

static void add_answer(const struct text_report *page)
{
	SCOPED(findings) findings = findings_of(page->run);
	struct answer answer = answer_of(page->run, &findings);

	advice_add_text(page->out, &answer);
}

static void add_run(const struct text_report *page)
{
	/* A decoder that does not work at all has one fault, not one for each case. */
	bool useless = page->run->stopped.kind >= STOPPED_BY_DECODER;

	phrase_run(page->out, page->run);
	buffer_add_string(page->out, "\n\n");
	if (advice_is_due(page->run))
		add_answer(page);
	if (!useless || page->report->verbose) {
		add_findings(page);
		if (page->report->verbose)
			add_not_shown(page);
		summary_add_areas(page->out, page->run);
		buffer_add_char(page->out, '\n');
	}
	add_conclusion(page);
}

void write_text_findings(struct buffer *out, const struct report *report, const struct results *run)
{
	add_findings(&(struct text_report){ out, report, run, .one_screen = false });
}

void write_text_report(struct buffer *out, const struct report *report)
{
	SCOPED(buffer) own = { 0 };

	for (size_t i = 0; i < report->run_count; i++) {
		if (report_folds(report, &report->runs[i]))
			continue;
		add_run(&(struct text_report){ out, report, &report->runs[i], .one_screen = true });
		if (report->run_count > 1)
			buffer_add_char(out, '\n');
	}
	report_phrase_folded(&own, report);
	if (own.size)
		buffer_printf(out, "%s\n\n", buffer_string(&own));
	if (report->run_count > 1)
		summary_add_matrix(out, report->runs, report->run_count);
}
