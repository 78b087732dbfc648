/* The files that users keep. Each input is tried as a baseline, a report, a catalogue and a
 * description. */
#include <stdlib.h>

#include "generators/base/output.h"
#include "harness/cli/command.h"
#include "harness/report/report.h"
#include "harness/store/baseline.h"
#include "harness/store/stored.h"
#include "tests/fuzz/fuzz.h"

static const char path[] = "stored.json";

/* Reads the file and writes it anew. */
typedef bool rewriter(struct buffer *out, struct error *error);

static bool rewrite_baseline(struct buffer *out, struct error *error)
{
	struct baseline baseline;
	bool ok = baseline_read_file(&baseline, path, error);

	if (ok)
		baseline_print(out, &baseline);
	baseline_release(&baseline);
	return ok;
}

static bool rewrite_report(struct buffer *out, struct error *error)
{
	struct stored stored = { 0 };
	bool ok = stored_read(&stored, path, error) && stored_merge_shards(&stored, error);

	if (ok) {
		check_reports(stored.runs, stored.count);
		write_json_report(
			out, &(struct report){ .runs = stored.runs, .run_count = stored.count });
	}
	stored_release(&stored);
	return ok;
}

/* What we write must be read again, and come out the same. */
static bool check_rewriting(rewriter *rewrite)
{
	struct buffer first = { 0 }, second = { 0 };
	struct error error = { 0 };

	if (!rewrite(&first, &error)) {
		require_refusal(&error);
		return false;
	}
	require_printable(span_of_buffer(&first), "the file");
	require(write_file(path, span_of_buffer(&first), &error) && rewrite(&second, &error),
		"we refuse what we wrote: %s", error.message);
	require_same_text(&first, &second, "it changes each time that it is written");
	buffer_release(&first);
	buffer_release(&second);
	return true;
}

static void check_catalogue(void)
{
	struct catalogue catalogue = { 0 };
	struct error error = { 0 };

	if (!catalogue_read_file(&catalogue, path, &error))
		require_refusal(&error);
	for (size_t i = 0; i < catalogue.defect_count; i++) {
		require_printable(span_of_string(catalogue.defects[i].name), "a defect's name");
		require_printable(span_of_string(catalogue.defects[i].cause), "a defect's cause");
	}
	catalogue_release(&catalogue);
}

/* It is only read, since its command must not be run. */
static void check_description(void)
{
	struct error error = { 0 };
	const struct command *run = command_find("run", &error);
	void *settings = xcalloc(1, run->settings_size);
	struct arguments arguments;

	require(arguments_parse(run, (char *[]){ "--decoder", (char *)path, NULL }, settings,
				&arguments, &error),
		"%s", error.message);
	if (!arguments_take_description(run, settings, &arguments, &error))
		require(strstr(error.message, path) &&
				(error.status == EX_DATAERR || error.status == EX_NOINPUT),
			"status %d: %s", error.status, error.message);
	arguments_release(run, settings, &arguments);
	free(settings);
}

void fuzz_stored(struct span input)
{
	struct error error = { 0 };

	require(write_file(path, input, &error), "%s", error.message);
	check_catalogue();
	check_description();
	if (!check_rewriting(rewrite_baseline))
		check_rewriting(rewrite_report);
}
