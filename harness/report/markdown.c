/* GitHub's Markdown, short enough for a job's summary. All that is not our own text is code. */
#include "generators/base/text.h"
#include "harness/report/advice.h"
#include "harness/report/escape.h"
#include "harness/report/notes.h"
#include "harness/report/phrases.h"
#include "harness/report/report.h"
#include "harness/report/summary.h"

/* GitHub drops a summary of more than 1 MiB. The runs share this. */
enum {
	FINDINGS_SIZE_LIMIT = 512 << 10
};

static void add_phrase(struct buffer *out, const struct results *run,
		       void (*phrase)(struct buffer *, const struct results *))
{
	SCOPED(buffer) text = { 0 };

	phrase(&text, run);
	add_markdown_code(out, buffer_string(&text));
}

static const char *result_of(bool conforms)
{
	return conforms ? "PASS" : "FAIL";
}

static void add_order_cells(struct buffer *out, const struct results *run, bool damaged)
{
	for_each_order(order) {
		struct tally tally = { 0 };

		for (size_t i = 0; i < run->case_count; i++)
			if (run->cases[i].damaged == damaged)
				tally_add(&tally, &run->cases[i].files[order]);
		buffer_add_string(out, tally.failing ? " | **" : " | ");
		summary_add_tally(out, &tally);
		if (tally.failing)
			buffer_add_string(out, "**");
		if (order == run->native && !damaged)
			buffer_add_string(out, " (native)");
	}
	buffer_add_string(out, " |\n");
}

static void add_matrix(struct buffer *out, const struct report *report)
{
	buffer_add_string(out, "Each case is two files with the same values: le.data is "
			       "little-endian, and be.data big-endian.\n\n"
			       "| Decoder | Result | le.data | be.data |\n|---|---|---|---|\n");
	for (size_t i = 0; i < report->run_count; i++) {
		const struct results *run = &report->runs[i];

		buffer_add_string(out, "| ");
		add_phrase(out, run, results_add_title);
		buffer_printf(out, " | %s", result_of(results_conform(run)));
		add_order_cells(out, run, false);
		if (results_tally(run, true).total) {
			buffer_add_string(out, "| &emsp;damaged files |");
			add_order_cells(out, run, true);
		}
	}
}

/* Findings end in a blank line, and only whole ones are kept. */
static void cut_findings(struct buffer *text, size_t limit)
{
	if (text->size <= limit)
		return;
	text->size = limit;
	while (text->size > 1 && memcmp(text->bytes + text->size - 2, "\n\n", 2) != 0)
		text->size--;
	if (text->size == 1)
		text->size = 0;
	buffer_add_string(text, "... and more, which the other formats have\n\n");
}

static void add_details(struct buffer *out, const struct report *report, const struct results *run)
{
	const struct report plain = { .verbose = report->verbose };
	SCOPED(buffer) text = { 0 };

	write_text_findings(&text, &plain, run);
	cut_findings(&text, FINDINGS_SIZE_LIMIT / report->run_count);
	summary_add_areas(&text, run);
	buffer_printf(out, "<details%s><summary>Findings, and counts by area</summary>\n\n",
		      report->run_count == 1 && !results_conform(run) ? " open" : "");
	add_markdown_block(out, buffer_string(&text));
	buffer_add_string(out, "\n</details>\n");
}

static void add_answer_table(struct buffer *out, const struct answer *answer)
{
	buffer_add_string(out, "| What it reads");
	for (enum situation at = 0; at < SITUATION_COUNT; at++) {
		buffer_add_string(out, " | ");
		advice_add_situation(out, answer->run, at);
	}
	buffer_add_string(out, " |\n|---|---|---|---|---|\n");
	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
		if (!topic_is_tested(answer, topic))
			continue;
		buffer_printf(out, "| %s", topic_name(topic));
		for (enum situation at = 0; at < SITUATION_COUNT; at++) {
			const char *stress = answer->cells[topic][at].failed ? "**" : "";

			buffer_printf(out, " | %s", stress);
			advice_add_cell(out, answer->run, &answer->cells[topic][at]);
			buffer_add_string(out, stress);
		}
		buffer_add_string(out, " |\n");
	}
	buffer_add_char(out, '\n');
	advice_add_legend(out, answer->run);
	buffer_add_string(out, "\n\n");
}

static void add_pitfall(struct buffer *out, const struct results *run,
			const struct pitfall *pitfall)
{
	SCOPED(buffer) sentences = { 0 }, text = { 0 }, note = { 0 };

	advice_add_claim(out, run, pitfall);
	buffer_add_string(out, "\n\n");
	advice_add_symptom(&sentences, pitfall->finding, &pitfall->example);
	buffer_add_char(&sentences, '\n');
	advice_add_ways_round(&sentences, run, pitfall);
	buffer_add_wrapped(&text, buffer_string(&sentences), 0, PAGE_WIDTH);
	add_markdown_block(out, buffer_string(&text));
	buffer_add_string(out, "\n<details><summary>What to send</summary>\n\n");
	advice_add_note_to_send(&note, run, pitfall->finding);
	add_markdown_block(out, buffer_string(&note));
	buffer_add_string(out, "\n</details>\n\n");
}

static void add_answer(struct buffer *out, const struct results *run)
{
	SCOPED(findings) findings = findings_of(run);
	struct answer answer = answer_of(run, &findings);

	add_answer_table(out, &answer);
	for (size_t i = 0; i < answer.pitfall_count; i++)
		add_pitfall(out, run, &answer.pitfalls[i]);
	advice_add_summary(out, &answer);
	buffer_add_string(out, "\n\n");
}

static void add_run(struct buffer *out, const struct report *report, const struct results *run)
{
	SCOPED(words) notes = notes_of(run);

	buffer_printf(out, "\n### %s: ", result_of(results_conform(run)));
	add_phrase(out, run, results_add_title);
	buffer_add_string(out, "\n\n");
	if (advice_is_due(run))
		add_answer(out, run);
	buffer_add_string(out, "- ");
	add_phrase(out, run, phrase_run);
	buffer_add_string(out, "\n- ");
	add_phrase(out, run, phrase_conclusion);
	for (size_t i = 0; i < notes.count; i++) {
		buffer_add_string(out, "\n- ");
		add_markdown_code(out, notes.words[i]);
	}
	if (run->stale.count)
		buffer_printf(out, "\n- the baseline lists %zu case%s that the suite lacks",
			      run->stale.count, plural(run->stale.count));
	buffer_add_string(out, "\n\n");
	add_details(out, report, run);
}

void write_markdown_report(struct buffer *out, const struct report *report)
{
	SCOPED(buffer) own = { 0 };

	buffer_printf(out, "## perfconform: %s\n", result_of(!report_status(report)));
	for (size_t i = 0; i < report->run_count; i++)
		if (!report_folds(report, &report->runs[i]))
			add_run(out, report, &report->runs[i]);
	report_phrase_folded(&own, report);
	buffer_add_string(out, "\n### All runs\n\n");
	if (own.size) {
		add_markdown_code(out, buffer_string(&own));
		buffer_add_string(out, "\n\n");
	}
	add_matrix(out, report);
}
