/* The results page: one file that needs no other. Its script and style are in page/. */
#include <assert.h>
#include <sha2.h>

#include "generators/base/text.h"
#include "harness/report/advice.h"
#include "harness/report/comparison.h"
#include "harness/report/escape.h"

enum {
	/* The comparisons grow with the square of this. */
	MOST_RUNS_COMPARED = 32
};

/* The Makefile embeds these. */
extern const unsigned char page_script[], page_style[];

static void add_permission(struct buffer *out, const char *directive, const unsigned char *text)
{
	uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA2_CTX context;

	SHA256Init(&context);
	SHA256Update(&context, text, strlen((const char *)text));
	SHA256Final(digest, &context);
	buffer_printf(out, "; %s 'sha256-", directive);
	buffer_add_base64(out, (struct span){ digest, sizeof(digest) });
	buffer_add_char(out, '\'');
}

/* The browser may use our own script and style, and nothing else at all. */
static void add_head(struct buffer *out, const struct report *report)
{
	buffer_add_string(out, "<head>\n<meta charset=\"utf-8\">\n"
			       "<meta http-equiv=\"Content-Security-Policy\" content=\""
			       "default-src 'none'; base-uri 'none'; form-action 'none'; "
			       "require-trusted-types-for 'script'");
	add_permission(out, "script-src", page_script);
	add_permission(out, "style-src", page_style);
	buffer_printf(out,
		      "\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
		      "<title>perfconform: %s</title>\n<style>%s</style>\n</head>\n",
		      report->compare	    ? "comparison" :
		      report_status(report) ? "FAIL" :
					      "PASS",
		      page_style);
}

/* As indexes into the JSON report: [case, order, miss]. */
static void add_failure(struct buffer *out, const struct results *run,
			const struct failure *failure)
{
	buffer_printf(out, "[%td,\"%s\",", failure->result - run->cases,
		      order_name(failure->order));
	if (failure->miss)
		buffer_printf(out, "%td]", failure->miss - failure_file(failure)->misses);
	else
		buffer_add_string(out, "null]");
}

static void add_maps(struct buffer *out, const struct results *run, const struct finding *finding)
{
	const char *before = "";

	buffer_add_string(out, ",\"maps\":[");
	for (size_t i = 0; i < run->bit_map_count; i++) {
		if (!finding_has_map(finding, &run->bit_maps[i]))
			continue;
		buffer_printf(out, "%s%zu", before, i);
		before = ",";
	}
	buffer_add_char(out, ']');
}

static void add_sending(struct buffer *out, const struct results *run,
			const struct finding *finding)
{
	SCOPED(buffer) note = { 0 };
	SCOPED(words) lines = { 0 };

	advice_add_note_to_send(&note, run, finding);
	words_add_pieces(&lines, buffer_string(&note), "\n");
	buffer_add_string(out, ",\"note\":");
	add_json_strings(out, (const char *const *)lines.words, lines.count);
}

static void add_finding(struct buffer *out, const struct results *run,
			const struct finding *finding)
{
	buffer_printf(out, "\n{\"change\":\"%s\",\"uncatalogued\":%s,\"class\":",
		      change_names[finding->change], finding->uncatalogued ? "true" : "false");
	add_json_string(out, finding->failure_class ? class_names[finding->failure_class] : NULL);
	buffer_add_string(out, ",\"cause\":");
	add_json_string(out, finding->cause ? finding->cause->id : NULL);
	buffer_add_string(out, ",\"defect\":");
	add_json_string(out, finding->defect ? finding->defect->name : NULL);
	if (finding->failure_class)
		add_sending(out, run, finding);
	add_maps(out, run, finding);
	buffer_add_string(out, ",\"failures\":[");
	for (size_t i = 0; i < finding->failure_count; i++) {
		buffer_add_string(out, i ? "," : "");
		add_failure(out, run, &finding->failures[i]);
	}
	buffer_add_string(out, "]}");
}

/* The page groups failures just as the text does. */
static void add_grouping(struct buffer *out, const struct compared_run *runs, size_t count)
{
	buffer_add_char(out, '[');
	for (const struct compared_run *run = runs; run < runs + count; run++) {
		buffer_add_string(out, run > runs ? ",[" : "[");
		for (size_t i = 0; i < run->findings.count; i++) {
			buffer_add_string(out, i ? "," : "");
			add_finding(out, run->results, &run->findings.list[i]);
		}
		buffer_add_char(out, ']');
	}
	buffer_add_char(out, ']');
}

/* As a StoredChange of page/model.js. */
static void add_change(struct buffer *out, const struct changes *changes,
		       const struct changed_finding *change)
{
	const struct compared_run *run = change->of_newer ? changes->newer : changes->older;

	static_assert(OUTCOME_COUNT <= 16, "an outcome is one hexadecimal digit");
	buffer_printf(out, "[%d,%s,", change->kind - CHANGE_NEW,
		      change->of_newer ? "true" : "false");
	if (change->finding == changes->shown_less)
		add_finding(out, run->results, change->finding);
	else
		buffer_printf(out, "%td", change->finding - run->findings.list);
	buffer_add_string(out, ",\"");
	for (size_t i = 0; i < change->finding->failure_count; i++)
		buffer_printf(out, "%x", change->outcomes[i]);
	buffer_add_string(out, "\"]");
}

static void add_pair(struct buffer *out, const struct compared_run *older,
		     const struct compared_run *newer)
{
	SCOPED(changes) changes = changes_between(older, newer);
	SCOPED(words) notes = comparison_notes(&changes);

	buffer_add_string(out, "\n{\"notes\":");
	add_json_strings(out, (const char *const *)notes.words, notes.count);
	buffer_add_string(out, ",\"changes\":[");
	for (size_t i = 0; i < changes.count; i++) {
		buffer_add_string(out, i ? "," : "");
		add_change(out, &changes, &changes.list[i]);
	}
	buffer_add_string(out, "]}");
}

/* Every pair is worked out here, so that the page has no rules of its own. */
static void add_comparisons(struct buffer *out, const struct compared_run *runs,
			    const struct report *report)
{
	size_t count = report->run_count > 1 && report->run_count <= MOST_RUNS_COMPARED ?
			       report->run_count :
			       0;

	buffer_printf(out,
		      "{\"opening\":%s,\"kinds\":", report->compare && count ? "true" : "false");
	add_json_strings(out, change_names + CHANGE_NEW, CHANGE_COUNT - CHANGE_NEW);
	buffer_add_string(out, ",\"outcomes\":[");
	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
		buffer_printf(out, "%s\"%s\"", outcome ? "," : "",
			      outcome_meanings[outcome].phrase);
	buffer_add_string(out, "],\"pairs\":[");
	for (size_t older = 0; older < count; older++) {
		buffer_add_string(out, older ? ",[" : "[");
		for (size_t newer = 0; newer < count; newer++) {
			buffer_add_string(out, newer ? "," : "");
			add_pair(out, &runs[older], &runs[newer]);
		}
		buffer_add_char(out, ']');
	}
	buffer_add_string(out, "]}");
}

static void add_text_for_no_script(struct buffer *out, struct report report)
{
	SCOPED(buffer) text = { 0 };

	report.colour = false;
	(report.compare ? write_text_comparison : write_text_report)(&text, &report);
	buffer_add_string(out, "<noscript><pre>");
	add_markup_text(out, buffer_string(&text));
	buffer_add_string(out, "</pre></noscript>\n");
}

void write_html_report(struct buffer *out, const struct report *report)
{
	struct compared_run *runs =
		compared_runs_of(report->runs, report->run_count, !report->compare);

	buffer_add_string(out, "<!DOCTYPE html>\n<html lang=\"en\">\n");
	add_head(out, report);
	buffer_add_string(out, "<body>\n");
	add_text_for_no_script(out, *report);
	buffer_add_string(out, "<script type=\"application/json\" id=\"results\">\n");
	write_json_report(out, report);
	buffer_add_string(out, "</script>\n<script type=\"application/json\" id=\"grouping\">");
	add_grouping(out, runs, report->run_count);
	buffer_add_string(out, "</script>\n<script type=\"application/json\" id=\"folded\">[");
	for (size_t i = 0; i < report->run_count; i++)
		buffer_printf(out, "%s%s", i ? "," : "",
			      report_folds(report, &report->runs[i]) ? "true" : "false");
	buffer_add_string(out, "]</script>\n<script type=\"application/json\" id=\"comparisons\">");
	add_comparisons(out, runs, report);
	buffer_printf(out, "</script>\n<script type=\"module\">%s</script>\n</body>\n</html>\n",
		      page_script);
	compared_runs_release(runs, report->run_count);
}
