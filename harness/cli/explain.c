#include <unistd.h>

#include "generators/base/staging.h"
#include "generators/base/suggest.h"
#include "harness/cli/command.h"
#include "harness/cli/terminal.h"
#include "harness/explain/explain.h"

enum {
	DEFAULT_LIMIT = 3
};

struct explain_settings {
	struct words fields;
	uint64_t limit;
	bool all, nonzero;
};

static const struct cli_option options[] = {
	{ "field", .value = "FIELD",
	  .help = "Show only this: a key, a pattern, or a place such as sample[0].branches[5]; may be repeated",
	  STORED_IN(explain_settings, fields) },
	{ "limit", .value = "N",
	  .help = "Show N lines of each kind, elements of each array and rows of each string, instead of 3",
	  STORED_IN(explain_settings, limit), .least = 1 },
	{ "all", .help = "Show every line and element, in focus or not",
	  STORED_IN(explain_settings, all) },
	{ "nonzero", .help = "Leave out lines and elements whose chosen fields are all zero",
	  STORED_IN(explain_settings, nonzero) },
	{ 0 },
};

static bool fail_unknown_argument(const char *argument, const struct catalogue *catalogue,
				  struct error *error)
{
	struct suggestion suggestion = { .typed = argument };
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++)
		suggestion_offer(&suggestion, cases[i].name);
	for (size_t i = 0; i < key_count(); i++)
		suggestion_offer(&suggestion, key_at(i)->path);
	for (size_t i = 0; i < catalogue->defect_count; i++)
		suggestion_offer(&suggestion, catalogue->defects[i].name);
	return fail_unknown(error, "case, field, defect or file", &suggestion);
}

static bool explain_named_defect(struct explanation *explanation, const char *name,
				 struct error *error)
{
	SCOPED(catalogue) catalogue = { 0 };
	const struct defect *defect;

	if (!catalogue_read(&catalogue, &(struct words){ 0 }, error))
		return false;
	defect = catalogue_find(&catalogue, name);
	if (!defect)
		return fail_unknown_argument(name, &catalogue, error);
	return explain_defect(explanation, defect, error);
}

static bool explain_argument(struct explanation *explanation, const char *argument,
			     struct error *error)
{
	const struct test_case *test_case = suite_find(argument);

	if (test_case)
		return explain_case(explanation, test_case, error);
	if (!strcmp(argument, "-") || !access(argument, F_OK) || strspn(argument, "./"))
		return explain_file(explanation, argument, error);
	if (choice_add(&explanation->choice, argument, error))
		return explain_fields(explanation, error);
	return !strchr(argument, '[') && explain_named_defect(explanation, argument, error);
}

/* What is intact of a damaged file is worth showing. */
static bool explain_and_print(struct explanation *explanation, const char *argument,
			      struct error *error)
{
	struct output output;
	bool ok;

	output_keep_as_private_as(argument);
	if (!output_open(&output, "-", NULL, error))
		return false;
	explanation->output = &output;
	ok = explain_argument(explanation, argument, error);
	explanation->output = NULL;
	progress_clear();
	return output_close(&output, ok ? error : IGNORED_ERROR) && ok;
}

static bool run(void *context, const struct arguments *arguments, struct error *error)
{
	const struct explain_settings *settings = context;
	AUTO_REMOVE char *scratch = make_private_directory(temporary_directory(), error);
	struct explanation explanation = {
		.choice = { .limit = settings->all ? 0 : settings->limit,
			    .nonzero = settings->nonzero },
		.whole = settings->all,
		.scratch = scratch,
		.warn = print_warning,
		.progress = progress_show_fraction,
		.progress_clear = progress_clear,
	};
	bool ok = true;

	if (!scratch)
		return false;
	for (size_t i = 0; ok && i < settings->fields.count; i++)
		ok = choice_add(&explanation.choice, settings->fields.words[i], error) ||
		     fail_within(error, "--field");
	ok = ok && explain_and_print(&explanation, arguments->operands.words[0], error);
	choice_release(&explanation.choice);
	return ok;
}

const struct command explain_command = {
	.name = "explain",
	.summary = "Show a case, field, defect, listing or recording byte by byte, in both orders",
	.usage = "CASE|FIELD|DEFECT|FILE [OPTION]...",
	.description =
		"Prints an annotated hex dump with both byte orders side by side, and labels the "
		"bits of packed words. Of a CASE it shows the lines that hold a field in focus. A "
		"FIELD is shown in a case that tests it, and a DEFECT of the catalogue, after its "
		"cause, in a case that it spoils. A FILE, or - for standard input, is a recording, "
		"which is shown beside what convert makes of it, or a listing.",
	.examples = "perfconform explain branch/power-predicted\n"
		    "perfconform explain attr.precise_ip\n"
		    "perfconform explain perf.data --field 'sample[0].ip'",
	.groups = (const struct option_group[]){ { .options = options }, { 0 } },
	.settings_size = sizeof(struct explain_settings),
	.defaults = &(const struct explain_settings){ .limit = DEFAULT_LIMIT },
	.operand = "CASE, FIELD, DEFECT or FILE",
	.run = run,
};
