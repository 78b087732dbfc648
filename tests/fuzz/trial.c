/* All that happens to a decoder's output, from the judge to the reports. */
#include "harness/diagnose/diagnose.h"
#include "harness/report/report.h"
#include "tests/fuzz/fuzz.h"

void check_reports(const struct results *runs, size_t count)
{
	const struct report report = { .runs = runs, .run_count = count, .verbose = true };

	for (const struct report_format *format = report_formats; format->name; format++) {
		struct buffer text = { 0 };

		/* The table is a format of comparisons alone. */
		if (format->write)
			format->write(&text, &report);
		require_printable(span_of_buffer(&text), format->name);
		buffer_release(&text);
	}
}

static struct results results_of_one_case(void)
{
	struct results results = {
		.decoder = xstrdup("fuzzer"),
		.target = xstrdup("host"),
		.corpus = xstrdup("0"),
		.rerun.start = xstrdup("rerun"),
	};

	APPEND(results.cases, results.case_count) =
		(struct case_result){ .name = xstrdup("area/name"), .why = xstrdup("why") };
	return results;
}

enum verdict hold_trial(const struct expected_lines *twin, enum expectation expect,
			performance *perform, struct span output)
{
	static const struct decoder_status finished = { .kind = DECODER_FINISHED };
	static const struct selection no_focus;
	static struct selection everything;
	struct results results = results_of_one_case();
	struct file_result *file = &results.cases->files[twin->encoding.order];
	struct observations observations = { 0 };
	struct judge_options options = {
		.expected = expected_of_lines(twin),
		.expect = expect,
		.shows = &everything,
		.focus = &no_focus,
		.observe = observations_add,
		.observer_context = &observations,
	};
	struct judge *judge;
	enum verdict verdict;

	if (!everything.marks)
		selection_mark(&everything, key_root(), SELECTED_OR_NULL);
	judge = judge_new(&options);
	perform(output, judge);
	judge_conclude(judge, &finished, file);
	verdict = file->verdict;
	if (verdict_is_failure(verdict)) {
		diagnosis_gather(&results, results.cases, twin->encoding.order, &observations);
		diagnose(&results);
		check_reports(&results, 1);
	}
	results_release(&results);
	observations_release(&observations);
	expected_release_lines(&options.expected);
	return verdict;
}
