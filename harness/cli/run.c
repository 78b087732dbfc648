#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "harness/cli/case_choice.h"
#include "harness/cli/case_source.h"
#include "harness/cli/command.h"
#include "harness/cli/decoder_choice.h"
#include "harness/cli/destination.h"
#include "harness/cli/failure_choice.h"
#include "harness/cli/terminal.h"
#include "harness/report/report.h"
#include "harness/run/passes.h"
#include "harness/run/shown.h"

enum {
	MOST_JOBS = 1024,
	MOST_SHARDS = 65536,
	PATH_SHOWN = 1000,
};

struct run_settings {
	struct decoder_choice decoder;
	struct case_source source;
	struct case_choice cases;
	struct failure_choice failures;
	struct schedule schedule;
	struct words formats;
	const char *baseline, *keep;
	bool update_baseline;
	bool list_shown;
	bool verbose;
};

/* All that a run holds. */
struct run_state {
	const struct run_settings *settings;
	struct arena case_arena;
	struct test_case *cases;
	struct chosen_decoder chosen;
	struct run_plan plan;
	struct destinations destinations;
	struct baseline baseline;
	struct staging keep;
	struct results results;
};

static bool option_shard(const struct cli_option *option, const char *text, void *field,
			 struct error *error)
{
	const char *slash = strchr(text, '/');
	struct schedule *schedule = field;
	uint64_t shard = 0, count = 0;
	AUTO_FREE char *first = NULL;
	bool ok;

	(void)option;
	if (!slash)
		return fail(error, EX_USAGE, "'%.200s' is not I/N, such as 1/4", text);
	first = xasprintf("%.*s", (int)(slash - text), text);
	ok = parse_bounded(slash + 1, 1, MOST_SHARDS, &count, error) &&
	     parse_bounded(first, 1, count, &shard, error);
	schedule->shard = (unsigned)shard;
	schedule->shard_count = (unsigned)count;
	return ok;
}

#define FIELD(member) offsetof(struct run_settings, member)

static const struct cli_option options[] = {
	{ "shard", .value = "I/N", .help = "Take every Nth case, starting with the Ith",
	  .parse = option_shard, .offset = FIELD(schedule) },
	{ "jobs", 'j', "N", "Decode this many files at once (default: one for each CPU)",
	  option_unsigned, FIELD(schedule.jobs), .least = 1, .most = MOST_JOBS },
	{ "baseline", .value = "FILE",
	  .help = "Expect the failures that this file lists, and no fewer passes or fields",
	  STORED_IN(run_settings, baseline) },
	{ "update-baseline", .help = "Rewrite the baseline with this run's results",
	  STORED_IN(run_settings, update_baseline) },
	{ "format", .value = "FORMAT[=FILE]",
	  .help = "Write this report to standard output or to a file; may be repeated",
	  STORED_IN(run_settings, formats), .choices = report_format_name },
	{ "keep", .value = "DIR",
	  .help = "Keep each file that fails the run, and what the decoder printed and wrote for it, in "
		  "this new directory",
	  STORED_IN(run_settings, keep) },
	{ "list-shown",
	  .help = "Judge nothing, but list the fields that the decoder is seen to print, for --shows @FILE",
	  STORED_IN(run_settings, list_shown) },
	{ "verbose", 'v', .help = "List every failure, known ones too, and what was not shown",
	  STORED_IN(run_settings, verbose) },
	{ 0 },
};

static void show_progress(size_t done, size_t total, size_t failed)
{
	AUTO_FREE char *text = xasprintf("%zu of %zu cases, %zu failed", done, total, failed);

	progress_show("%s", text);
	progress_log(text, clock_ms());
}

static bool choose_cases(struct run_state *run, struct error *error)
{
	struct schedule *schedule = &run->plan.schedule;

	if (run->settings->baseline && !case_source_is_suite(&run->settings->source))
		return fail(error, EX_USAGE, "--baseline is only for the cases of the suite");
	if (!case_source_list(&run->settings->source, &run->case_arena, &run->cases,
			      &schedule->case_count, error))
		return false;
	schedule->cases = run->cases;
	run->results.corpus = xstrdup(suite_version());
	run->results.authority =
		run->settings->source.recording ? AUTHORITY_REFERENCE : AUTHORITY_LISTING;
	run->results.skipped = schedule->case_count;
	if (!case_choice_apply(&run->settings->cases, run->cases, &schedule->case_count, error) ||
	    !failure_choice_apply(&run->settings->failures, run->cases, &schedule->case_count,
				  error))
		return false;
	run->results.skipped -= schedule->case_count;
	if (schedule->shard_count > schedule->case_count)
		return fail(error, EX_USAGE, "--shard: there are fewer cases (%zu) than shards",
			    schedule->case_count);
	return true;
}

static bool spares_inputs(const struct run_settings *settings, const char *report,
			  struct error *error)
{
	const char *inputs[] = { settings->source.recording, settings->source.listing,
				 settings->baseline, settings->failures.report };

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++)
		if (inputs[i] && !destination_spares(report, inputs[i], error))
			return false;
	/* A new baseline has only its name to go by. */
	if (settings->update_baseline && settings->baseline && !strcmp(report, settings->baseline))
		return fail(error, EX_USAGE, "%s: the baseline and a report would both go there",
			    report);
	return true;
}

static bool choose_reports(struct run_state *run, struct error *error)
{
	for (size_t i = 0; i < run->settings->formats.count; i++)
		if (!destinations_add(&run->destinations, run->settings->formats.words[i], error) ||
		    !spares_inputs(run->settings, run->destinations.list[i].path, error))
			return false;
	return true;
}

static bool prepare_keeping(struct run_state *run, struct error *error)
{
	if (!run->settings->keep)
		return true;
	run->plan.keep = &run->keep;
	return staging_begin_directory(&run->keep, run->settings->keep, error);
}

static bool load_baseline(struct run_state *run, struct error *error)
{
	const char *path = run->settings->baseline;
	SCOPED_BY(staging_end) struct staging staging = { 0 };

	if (!path)
		return !run->settings->update_baseline ||
		       fail(error, EX_USAGE, "--update-baseline needs --baseline FILE");
	run->results.baseline = printable_excerpt(span_of_string(path), PATH_SHOWN);
	if (!run->settings->update_baseline)
		return baseline_read_file(&run->baseline, path, error);
	if (!strcmp(path, "-"))
		return fail(error, EX_USAGE, "--update-baseline cannot rewrite standard input");
	return staging_begin(&staging, path, error) &&
	       baseline_read_if_any(&run->baseline, path, error);
}

static bool check_baseline(const struct run_state *run, struct error *error)
{
	return baseline_check_name(&run->baseline, run->settings->decoder.name, error) ||
	       fail_within(error, "%s", run->settings->baseline);
}

static void set_rerun(struct run_state *run, const struct arguments *arguments)
{
	SCOPED(buffer) source = { 0 };

	arguments_spell(&source, arguments, case_source_options);
	run->results.rerun = rerun_of(arguments, buffer_string(&source));
}

/* A CI job that publishes its reports must find them, so they say why no case was run. */
static void note_failed_start(struct run_state *run, const struct error *error)
{
	const char *name = run->settings->decoder.name;
	struct results *results = &run->results;

	results->decoder =
		printable_excerpt(span_of_string(name ? name : "the decoder"), PATH_SHOWN);
	results->target = xstrdup(target_host()->name);
	results->native = target_host()->encoding.order;
	results->stopped =
		(struct stop){ STOPPED_BY_SETUP,
			       printable_excerpt(span_of_string(error->message), SIZE_MAX) };
	schedule_list_cases(&run->plan.schedule, results);
}

static bool judge_decoder(struct run_state *run, const struct arguments *arguments,
			  struct error *error)
{
	const struct run_settings *settings = run->settings;
	struct run_plan *plan = &run->plan;

	set_rerun(run, arguments);
	memcpy(plan->schedule.skips, settings->decoder.skips, sizeof(plan->schedule.skips));
	if (!chosen_decoder_open(&run->chosen, &settings->decoder, arguments, error)) {
		if (error->status != EX_USAGE)
			note_failed_start(run, error);
		return false;
	}
	plan->schedule.judging = &run->chosen.judging;
	plan->schedule.progress = show_progress;
	plan->schedule.recording_progress = progress_show_fraction;
	plan->schedule.warn = print_warning;
	plan->catalogue = &run->chosen.catalogue;
	plan->baseline = &run->baseline;
	plan->update = settings->update_baseline ? settings->baseline : NULL;
	plan->edition = settings->cases.edition ? settings->cases.edition : EDITION_LATEST;
	results_name_decoder(&run->results, &run->chosen.judging);
	return run_passes(plan, &run->results, error);
}

/* The first error stays, so that a failed run does not hide behind a failed report. */
static bool judge_and_report(struct run_state *run, const struct arguments *arguments,
			     struct error *error)
{
	const struct report report = { &run->results, 1, .verbose = run->settings->verbose };
	bool judged = judge_decoder(run, arguments, error);

	progress_clear();
	if (!run->results.decoder)
		return false;
	if (run->results.stopped.kind == STOPPED_BY_SETUP)
		return report_send_chosen(&report, &run->destinations, IGNORED_ERROR) && judged;
	return report_send(&report, &run->destinations, judged ? error : IGNORED_ERROR) && judged &&
	       (!report_status(&report) || fail_nonconforming(error));
}

static bool list_shown(struct run_state *run, const struct arguments *arguments,
		       struct error *error)
{
	const struct decoder_choice *choice = &run->settings->decoder;
	const struct decoder *decoder = &run->chosen.judged.decoder;
	SCOPED(selection) printed = { 0 };
	struct buffer text = { 0 };
	enum byte_order order;

	if (choice->same_output || choice->against)
		return fail(error, EX_USAGE, "--%s knows no fields for --list-shown to list",
			    choice->against ? "against" : "same-output");
	if (!chosen_decoder_open(&run->chosen, choice, arguments, error))
		return false;
	order = decoder->program.target->encoding.order;
	/* An adapter has asked its tool already. */
	if (decoder->type == &command_decoder &&
	    !ask_for_fields(decoder, choice->skips[order] ? other_order(order) : order, &printed,
			    error))
		return false;
	selection_print(&text, printed.marks ? &printed : &decoder->shows);
	return print_and_release(&text, error);
}

static bool run_decoder(void *context, const struct arguments *arguments, struct error *error)
{
	const struct run_settings *settings = context;
	struct run_state run = { .settings = settings, .plan.schedule = settings->schedule };
	bool ok = settings->list_shown ?
			  list_shown(&run, arguments, error) :
			  choose_cases(&run, error) && choose_reports(&run, error) &&
				  prepare_keeping(&run, error) && load_baseline(&run, error) &&
				  check_baseline(&run, error) &&
				  judge_and_report(&run, arguments, error);

	chosen_decoder_close(&run.chosen);
	results_release(&run.results);
	baseline_release(&run.baseline);
	staging_end(&run.keep);
	destinations_release(&run.destinations);
	arena_release(&run.case_arena);
	return ok;
}

static const struct option_group groups[] = {
	{ decoder_choice_options, FIELD(decoder), .describes = true },
	{ case_source_options, FIELD(source), .describes = true },
	{ case_choice_options, FIELD(cases), .describes = true },
	{ failure_choice_options, .offset = FIELD(failures) },
	{ .options = options },
	{ 0 },
};

const struct command run_command = {
	.name = "run",
	.summary = "Judge a decoder on the cases, in both byte orders",
	.usage = "[OPTION]... -- COMMAND...\n"
		 "[OPTION]... --same-output -- COMMAND...\n"
		 "[OPTION]... --against PROGRAM -- COMMAND...\n"
		 "[OPTION]... --perf PATH\n"
		 "[OPTION]... --decoder FILE.json\n"
		 "[OPTION]... --decoder NAME[:VARIANT] [-- TOOL]",
	.description =
		"Writes each case as a little-endian and a big-endian file, runs the decoder on "
		"each, and compares what it prints with the values that the file was made from.\n\n"
		"COMMAND gets the file's path as its last argument, or in place of {}. It prints a "
		"listing and exits 0, or refuses the file with exit status 65. A binary for another "
		"architecture runs under qemu-user.\n\n"
		"With --same-output, COMMAND prints whatever it likes, and must print the same for "
		"both twins. With --against, it must print the same as another build of it. Either way "
		"it passes a case only if other values in each field of the case's focus change its "
		"output. {//} stands for the file's directory.",
	.examples =
		"# Judge any tool, with no adapter\n"
		"perfconform run --same-output --only 'branch/*' -- perf script -F brstack -i {}\n"
		"# Judge the installed perf on branch stacks\n"
		"perfconform run --perf perf --only 'branch/*'\n"
		"# Judge the reference decoder on big-endian PowerPC\n"
		"perfconform run --decoder reference --target ppc64\n"
		"# Judge a parser of your own, which prints only branches\n"
		"perfconform run --shows 'sample.branches.*' -- ./my-parser --json\n",
	.groups = groups,
	.settings_size = sizeof(struct run_settings),
	.takes_program = true,
	.run = run_decoder,
};
