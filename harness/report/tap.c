/* TAP 13, in kselftest's dialect. prove reads it too, and does not know version 14. */
#include "harness/report/checks.h"
#include "harness/report/escape.h"
#include "harness/report/notes.h"
#include "harness/report/phrases.h"
#include "harness/report/report.h"
#include "harness/report/summary.h"

/* kselftest has no TODO, and would count its "not ok" as a failure. */
static const char *const directives[CHECK_STATE_COUNT] = {
	[CHECK_SKIPPED] = "SKIP",
	[CHECK_KNOWN] = "XFAIL",
};

struct tap {
	struct buffer body;
	size_t count, states[CHECK_STATE_COUNT];
};

static void add_diagnostics(struct buffer *out, const char *lines)
{
	for_each_piece(line, span_of_string(lines), "\n") {
		/* kselftest nests tests behind "# ", so no text of a decoder's may come first. */
		buffer_add_string(out, "# | ");
		add_tap_text(out, line);
		buffer_add_char(out, '\n');
	}
}

static void add_check(struct tap *tap, const struct check *check, struct span prefix)
{
	struct buffer *out = &tap->body;

	tap->states[check->state]++;
	buffer_printf(out, "%s %zu ", check->state == CHECK_FAILED ? "not ok" : "ok", ++tap->count);
	add_tap_text(out, prefix);
	add_tap_text(out, span_of_string(check->name));
	if (directives[check->state]) {
		buffer_printf(out, " # %s ", directives[check->state]);
		add_tap_text(out, span_of_string(check->summary));
	}
	buffer_add_char(out, '\n');
	add_diagnostics(out, check->details);
}

static void add_conclusion(struct buffer *out, const struct results *run)
{
	SCOPED(words) notes = notes_of(run);
	SCOPED(buffer) text = { 0 };

	summary_add_areas(&text, run);
	buffer_add_string(&text, results_conform(run) ? "PASS: " : "FAIL: ");
	phrase_conclusion(&text, run);
	for (size_t i = 0; i < notes.count; i++)
		buffer_printf(&text, "\n%s", notes.words[i]);
	add_diagnostics(out, buffer_string(&text));
}

static void add_run(struct tap *tap, const struct results *run, bool among_others)
{
	SCOPED(buffer) heading = { 0 }, prefix = { 0 };
	SCOPED(checks) checks = checks_of(run);

	phrase_run(&heading, run);
	add_diagnostics(&tap->body, buffer_string(&heading));
	if (among_others) {
		results_add_title(&prefix, run);
		buffer_add_string(&prefix, ": ");
	}
	for (size_t i = 0; i < checks.count; i++)
		add_check(tap, &checks.list[i], span_of_buffer(&prefix));
	add_conclusion(&tap->body, run);
}

void write_tap_report(struct buffer *out, const struct report *report)
{
	struct tap tap = { 0 };

	for (size_t i = 0; i < report->run_count; i++)
		add_run(&tap, &report->runs[i], report->run_count > 1);
	buffer_printf(out, "TAP version 13\n1..%zu\n", tap.count);
	buffer_add(out, tap.body.bytes, tap.body.size);
	buffer_printf(out, "# Totals: pass:%zu fail:%zu xfail:%zu xpass:0 skip:%zu error:0\n",
		      tap.states[CHECK_PASSED], tap.states[CHECK_FAILED], tap.states[CHECK_KNOWN],
		      tap.states[CHECK_SKIPPED]);
	buffer_release(&tap.body);
}
