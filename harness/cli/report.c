#include "harness/report/report.h"
#include "generators/base/output.h"

#include "harness/cli/command.h"
#include "harness/cli/destination.h"
#include "harness/report/comparison.h"
#include "harness/store/stored.h"

struct report_settings {
	struct words formats, catalogues;
	bool compare, verbose;
};

static const struct cli_option options[] = {
	{ "format", .value = "FORMAT[=FILE]",
	  .help = "Write this report to standard output or to a file; may be repeated",
	  STORED_IN(report_settings, formats), .choices = report_format_name },
	{ "compare",
	  .help = "Tell what is new, uncovered, lost and fixed between two FILEs, the older first",
	  STORED_IN(report_settings, compare) },
	{ "catalogue", .value = "FILE",
	  .help = "Know the defects of this file too; may be repeated",
	  STORED_IN(report_settings, catalogues) },
	{ "verbose", 'v', .help = "List every failure, known ones too, and what was not shown",
	  STORED_IN(report_settings, verbose) },
	{ 0 },
};

/* JSON may take an input's place, since it keeps all that was there. */
static bool spares_inputs(struct report_destination to, const struct words *paths,
			  struct error *error)
{
	for (size_t i = 0; to.format->write != write_json_report && i < paths->count; i++)
		if (!destination_spares(to.path, paths->words[i], error))
			return false;
	return true;
}

static bool choose_reports(struct destinations *destinations, const struct words *formats,
			   const struct words *paths, struct error *error)
{
	for (size_t i = 0; i < formats->count; i++)
		if (!destinations_add(destinations, formats->words[i], error) ||
		    !spares_inputs(destinations->list[i], paths, error))
			return false;
	return true;
}

static bool read_results(struct stored *stored, const struct report_settings *settings,
			 char **paths, size_t count, struct error *error)
{
	SCOPED(catalogue) catalogue = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		output_keep_as_private_as(paths[i]);
		ok = stored_read(stored, paths[i], error);
	}
	return ok && stored_merge_shards(stored, error) &&
	       catalogue_read(&catalogue, &settings->catalogues, error) &&
	       stored_name_defects(stored, &catalogue, error);
}

static bool merge_files(const struct report_settings *settings, const struct words *paths,
			const struct destinations *destinations, struct error *error)
{
	SCOPED(stored) stored = { 0 };
	bool ok = read_results(&stored, settings, paths->words, paths->count, error);
	const struct report report = { stored.runs, stored.count, .verbose = settings->verbose };

	return ok && report_send(&report, destinations, error) &&
	       (!report_status(&report) || fail_nonconforming(error));
}

static bool check_comparison(const struct words *paths, struct error *error)
{
	return paths->count == 2 ||
	       fail(error, EX_USAGE, "--compare takes two files, the older results and the newer");
}

/* The only run of `other` that has the same decoder and target. NULL is an error. */
static const struct results *find_counterpart(const struct results *run, const struct stored *other,
					      struct error *error)
{
	const struct results *found = NULL;
	size_t count = 0;

	for (size_t i = 0; i < other->count; i++) {
		if (strcmp(run->decoder, other->runs[i].decoder) != 0 ||
		    strcmp(run->target, other->runs[i].target) != 0)
			continue;
		found = &other->runs[i];
		count++;
	}
	if (count == 1)
		return found;
	fail(error, EX_DATAERR,
	     "%s has %zu runs of %s on %s; files of several runs are compared "
	     "by decoder and target, and need one of each",
	     other->paths[0], count, run->decoder, run->target);
	return NULL;
}

/* Fills `pairs` with shallow copies. Two single runs are a pair whatever their decoders. */
static bool pair_runs(struct results *pairs, const struct stored *older, const struct stored *newer,
		      struct error *error)
{
	bool single = older->count == 1 && newer->count == 1;

	for (size_t i = 0; !single && i < newer->count; i++)
		if (!find_counterpart(&newer->runs[i], older, error))
			return false;
	for (size_t i = 0; i < older->count; i++) {
		const struct results *other =
			single ? newer->runs : find_counterpart(&older->runs[i], newer, error);

		if (!other)
			return false;
		pairs[2 * i] = older->runs[i];
		pairs[2 * i + 1] = *other;
	}
	return true;
}

/* To find nothing new where nothing was compared would be a false pass. */
static bool send_comparison(const struct report *report, const struct words *paths,
			    const struct destinations *destinations, struct error *error)
{
	struct comparison_totals totals = comparison_totals_of(report);

	if (totals.unrelated_pairs)
		return fail(error, EX_DATAERR,
			    "%s and %s have no file in common that they judged in the same way",
			    paths->words[0], paths->words[1]);
	return report_send(report, destinations, error) &&
	       (!totals.worse_pairs || fail_nonconforming(error));
}

static bool compare_files(const struct report_settings *settings, const struct words *paths,
			  const struct destinations *destinations, struct error *error)
{
	SCOPED(stored) older = { 0 }, newer = { 0 };
	bool ok = check_comparison(paths, error) &&
		  read_results(&older, settings, &paths->words[0], 1, error) &&
		  read_results(&newer, settings, &paths->words[1], 1, error);
	AUTO_FREE struct results *pairs = xcalloc(2 * older.count, sizeof(*pairs));
	const struct report report = { pairs, 2 * older.count, .compare = true,
				       .verbose = settings->verbose };

	return ok && pair_runs(pairs, &older, &newer, error) &&
	       send_comparison(&report, paths, destinations, error);
}

static bool run_report(void *context, const struct arguments *arguments, struct error *error)
{
	const struct report_settings *settings = context;
	const struct words *paths = &arguments->operands;
	SCOPED(destinations) destinations = { .compare = settings->compare };

	return choose_reports(&destinations, &settings->formats, paths, error) &&
	       (settings->compare ? compare_files : merge_files)(settings, paths, &destinations,
								 error);
}

const struct command report_command = {
	.name = "report",
	.summary = "Merge the JSON results of shards or decoders into any report",
	.usage = "[OPTION]... FILE...\n--compare [OPTION]... OLD NEW",
	.description =
		"Reads what 'run --format json' wrote; - is standard input. The shards of a run "
		"become that run again, and it is an error if one is missing, repeated or from "
		"another run. Different decoders and targets stand side by side.\n\n"
		"The exit status is 0 if every run conforms, and 1 if one does not. With --compare, which "
		"writes text, markdown, html or a table for a cover letter, it is 1 only if something is new, uncovered or lost.",
	.examples = "# Put four shards together\n"
		    "perfconform report shard-[1-4].json --format junit=results.xml\n"
		    "# Compare two decoders on one page\n"
		    "perfconform report perf.json mine.json --format html=results.html\n"
		    "# Say what a patch changed\n"
		    "perfconform report --compare before.json after.json\n",
	.groups = (const struct option_group[]){ { .options = options }, { 0 } },
	.settings_size = sizeof(struct report_settings),
	.operand = "FILE",
	.operand_repeats = true,
	.run = run_report,
};
