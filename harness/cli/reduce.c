#include <stdlib.h>

#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/suggest.h"
#include "generators/base/text.h"
#include "generators/container/parts.h"
#include "generators/listing/print.h"
#include "harness/cli/case_choice.h"
#include "harness/cli/case_source.h"
#include "harness/cli/command.h"
#include "harness/cli/decoder_choice.h"
#include "harness/cli/reduce_report.h"
#include "harness/cli/terminal.h"
#include "harness/explain/describe.h"
#include "harness/reduce/reduce.h"
#include "harness/reduce/shrink.h"
#include "harness/report/phrases.h"

struct reduce_settings {
	struct decoder_choice decoder;
	struct case_source source;
	struct case_choice cases;
	const char *fields, *defect;
	const char *directory;
	bool perf_test;
};

struct work {
	const struct reduce_settings *settings;
	const struct arguments *arguments;
	struct trial setup;
	struct arena case_arena;
	struct test_case *cases;
	size_t case_count;
	struct selection fields;
	struct chosen_decoder chosen;
	struct loaded_case failing;
	const char *name; /* of that case */
	struct symptom symptom;
	struct reduction reduction;
	struct reproducer reproducer;
	char *upstream_link; /* where the defect is already known; NULL if nowhere */
	struct staging staging;
};

#define FIELD(member) offsetof(struct reduce_settings, member)

static const struct cli_option options[] = {
	{ "field", .value = "KEYS", .help = "Keep a failure of these fields, rather than the first",
	  STORED_IN(reduce_settings, fields) },
	{ "defect", .value = "NAME",
	  .help = "Take the case that the catalogue gives for this defect",
	  STORED_IN(reduce_settings, defect) },
	{ "perf-test", .help = "Also write perf-test.sh, for perf's tests/shell",
	  STORED_IN(reduce_settings, perf_test) },
	{ "output", 'o', "DIR", "Write the listing and its twins into this new directory",
	  option_string, FIELD(directory), .required = true },
	{ 0 },
};

static bool choose_case_of_defect(struct work *work, struct error *error)
{
	const struct catalogue *catalogue = &work->chosen.catalogue;
	struct suggestion suggestion = { .typed = work->settings->defect };
	const struct defect *defect = catalogue_find(catalogue, suggestion.typed);

	for (size_t i = 0; !defect && i < catalogue->defect_count; i++)
		suggestion_offer(&suggestion, catalogue->defects[i].name);
	if (!defect)
		return fail_unknown(error, "defect", &suggestion);
	for (size_t i = 0; i < work->case_count; i++) {
		if (same_text(work->cases[i].name, defect->example_case)) {
			work->cases += i;
			work->case_count = 1;
			return true;
		}
	}
	return fail(error, EX_USAGE, "--defect: the case of %s is not among those chosen",
		    defect->name);
}

static bool prepare(struct work *work, struct error *error)
{
	const struct reduce_settings *settings = work->settings;

	if (!staging_begin_directory(&work->staging, settings->directory, error))
		return false;
	if (settings->fields && !selection_add(&work->fields, settings->fields, error))
		return fail_within(error, "--field");
	return case_source_list(&settings->source, &work->case_arena, &work->cases,
				&work->case_count, error) &&
	       case_choice_apply(&settings->cases, work->cases, &work->case_count, error) &&
	       chosen_decoder_open(&work->chosen, &settings->decoder, work->arguments, error) &&
	       (!settings->defect || choose_case_of_defect(work, error)) &&
	       (!settings->perf_test || work->chosen.judged.decoder.is_perf ||
		fail(error, EX_USAGE,
		     "--perf-test: the decoder must be perf, or a command whose first word is"));
}

static bool find_failure(struct work *work, struct error *error)
{
	for (size_t i = 0; i < work->case_count; i++) {
		work->name = work->cases[i].name;
		progress_show("Looking for a failure: %s", work->name);
		case_release(&work->failing);
		if (!case_load(&work->cases[i], &work->failing, error) ||
		    !symptom_find(&work->symptom, &work->setup, &work->failing, &work->fields,
				  error))
			return false;
		if (work->symptom.verdict)
			return true;
	}
	return fail(error, EX_DATAERR, "nothing to reduce: the decoder does not fail%s",
		    work->settings->fields ? " on these fields" : "");
}

static void show_progress(size_t trials, size_t lines)
{
	progress_show("Reducing: trial %zu, %zu lines", trials, lines);
}

static bool write_twin(const struct listing *listing, const char *directory, enum byte_order order,
		       struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/%s.data", directory, order_name(order));
	SCOPED(buffer) expected = { 0 };
	SCOPED(expected_lines) lines = { 0 };

	if (!generate(listing,
		      &(struct generation){ .path = path, .order = order, .expected = &lines },
		      error))
		return false;
	for (size_t i = 0; i < lines.count; i++)
		print_line(&expected, lines.lines[i].value);
	return order != ORDER_LE ||
	       write_file_in(directory, "expected.jsonl", span_of_buffer(&expected), error);
}

/* A test in perf's tree is given nothing but perf. */
static bool writes_perf_test(const struct work *work)
{
	return work->settings->perf_test && work->reproducer.perf_test.size &&
	       !work->reproducer.local.names.count;
}

static bool write_result(struct work *work, struct error *error)
{
	const struct loaded_case *smallest = &work->reduction.smallest;
	const char *directory = work->staging.path;
	SCOPED(buffer) text = { 0 };

	if (mkdir(directory, 0777))
		return fail_errno(error, EX_CANTCREAT, "%s", work->settings->directory);
	listing_print(&text, &smallest->listing);
	return write_file_in(directory, "listing.jsonl", span_of_buffer(&text), error) &&
	       write_twin(&smallest->listing, directory, ORDER_LE, error) &&
	       write_twin(&smallest->listing, directory, ORDER_BE, error) &&
	       case_write_companions(smallest, directory, error) &&
	       write_report_and_script(directory, &work->chosen, &work->reproducer,
				       &work->upstream_link, error) &&
	       (!writes_perf_test(work) ||
		write_script(directory, "perf-test.sh", span_of_buffer(&work->reproducer.perf_test),
			     error)) &&
	       staging_commit(&work->staging, holds_only_parts, error);
}

/* NULL if the cases are our own, which hold nothing private. */
static const char *input_of(const struct reduce_settings *settings)
{
	return settings->source.recording ? settings->source.recording : settings->source.listing;
}

/* Only the user can tell whether what is left of their input may be seen. */
static void describe_private_content(struct buffer *text, const struct listing *listing)
{
	SCOPED(selection) fields = { 0 };

	mark_private_fields(listing, &fields);
	if (selection_is_empty(&fields)) {
		buffer_add_string(text, "\nNone of the input's text, bytes or registers is left. "
					"The numbers above are, and may be addresses.\n");
	} else {
		buffer_add_string(text, "\nThe failure needs content of the input, which may be "
					"private, in: ");
		describe_selection(text, &fields);
		buffer_add_char(text, '\n');
	}
	buffer_add_string(text, "Any of the files may hold that. "
				"Send them only if the lines above may be seen.\n");
}

static bool print_summary(const struct work *work, struct error *error)
{
	const struct listing *listing = &work->reduction.smallest.listing;
	AUTO_FREE char *path = xasprintf("%s/listing.jsonl", work->settings->directory);
	AUTO_FREE char *failure = symptom_describe(&work->symptom);
	SCOPED(results) results = { 0 };
	struct buffer text = { 0 };

	buffer_add_string(&text, " --listing ");
	buffer_add_shell_word(&text, path);
	results.rerun = rerun_of(work->arguments, buffer_string(&text));
	text.size = 0;
	buffer_printf(&text, "%s: the decoder %s. After %zu trials this is left:\n\n", work->name,
		      failure, work->reduction.trials);
	for (size_t i = 1; i < listing->count; i++) {
		buffer_add_string(&text, "  ");
		print_line(&text, listing->lines[i]);
	}
	if (input_of(work->settings))
		describe_private_content(&text, listing);
	else if (work->reproducer.shows_fault && !work->upstream_link)
		buffer_add_string(&text,
				  "\nreport.txt and reproduce.sh can be sent as they are.\n");
	if (!work->reproducer.shows_fault)
		buffer_add_string(&text, "\nThe tool's plain output does not show this fault, so "
					 "reproduce.sh cannot tell whether it is there.\n");
	if (work->settings->perf_test && !writes_perf_test(work))
		buffer_printf(&text, "\nThere is no perf-test.sh, since it %s.\n",
			      work->reproducer.shows_fault ?
				      "would need an --env value or a path of this machine" :
				      "could not tell either");
	if (work->upstream_link)
		buffer_printf(
			&text,
			"\nUpstream knows of this defect. Before you send anything, read %s\n",
			work->upstream_link);
	buffer_add_string(&text, "\nrerun: ");
	phrase_rerun(&text, &results, NULL);
	buffer_add_char(&text, '\n');
	return print_and_release(&text, error);
}

static bool run(void *settings, const struct arguments *arguments, struct error *error)
{
	struct work work = { .settings = settings, .arguments = arguments };
	bool ok;

	work.setup.judging = &work.chosen.judging;
	memcpy(work.setup.skips, work.settings->decoder.skips, sizeof(work.setup.skips));
	work.reduction =
		(struct reduction){ &work.setup, &work.symptom, .progress = show_progress };
	work.reproducer = (struct reproducer){ .decoder = &work.chosen.judged.decoder,
					       .ignored = &work.settings->decoder.ignored,
					       .loaded = &work.reduction.smallest,
					       .symptom = &work.symptom };
	ok = prepare(&work, error) && find_failure(&work, error) &&
	     reduce_case(&work.reduction, &work.failing, error) && write_result(&work, error) &&
	     print_summary(&work, error);
	staging_end(&work.staging);
	free(work.upstream_link);
	reproducer_release(&work.reproducer);
	case_release(&work.reduction.smallest);
	symptom_release(&work.symptom);
	case_release(&work.failing);
	chosen_decoder_close(&work.chosen);
	selection_release(&work.fields);
	arena_release(&work.case_arena);
	return ok;
}

static const struct option_group groups[] = {
	{ decoder_choice_options, FIELD(decoder), .describes = true },
	{ case_source_options, FIELD(source), .describes = true },
	{ case_choice_options, FIELD(cases), .describes = true },
	{ .options = options },
	{ 0 },
};

const struct command reduce_command = {
	.name = "reduce",
	.summary = "Shrink a failure to the smallest files that still show it",
	.usage = "[OPTION]... -o DIR -- COMMAND...\n"
		 "[OPTION]... -o DIR --perf PATH\n"
		 "[OPTION]... -o DIR --decoder NAME[:VARIANT] [-- TOOL]",
	.description =
		"Takes the options of a failing run, and its first case that fails. It removes "
		"lines, array elements and keys for as long as the decoder fails in the same way: "
		"the same verdict and field, and the other twin still sound if it was.\n\n"
		"DIR gets listing.jsonl, expected.jsonl, le.data and be.data, and for the tool's "
		"maintainers report.txt and reproduce.sh.\n\nText, stack dumps, raw "
		"data and registers are blanked unless they are the cause, and the summary names "
		"those that stay. DIR is no more readable to others than the input.",
	.examples =
		"# A case of the suite\n"
		"perfconform reduce --perf perf --only 'branch/*' -o report\n"
		"# A known defect, with a test for perf's tree\n"
		"perfconform reduce --perf perf --defect precise-ip-reversed --perf-test -o report\n"
		"# A recording of your own\n"
		"perfconform reduce --file perf.data -o report -- ./my-parser\n",
	.groups = groups,
	.settings_size = sizeof(struct reduce_settings),
	.takes_program = true,
	.run = run,
};
