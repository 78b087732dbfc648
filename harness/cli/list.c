#include "generators/base/interrupt.h"
#include "generators/base/text.h"
#include "harness/cli/case_choice.h"
#include "harness/cli/command.h"
#include "harness/cli/terminal.h"
#include "harness/explain/describe.h"
#include "suite/history/since.h"

enum {
	DETAIL_INDENT = 4,
	PAGE_WIDTH = 100,
};

struct list_settings {
	bool detailed, keys, markdown, core;
};

static const struct cli_option options[] = {
	{ "long", .letter = 'l',
	  .help = "Add why a case exists, its focus, release, level and edition; or a key's edition",
	  STORED_IN(list_settings, detailed) },
	{ "core", .help = "List only the cases of the core", STORED_IN(list_settings, core) },
	{ "keys", .help = "List the fields of a listing and their types instead",
	  STORED_IN(list_settings, keys) },
	{ "markdown", .help = "Print the keys as Markdown", STORED_IN(list_settings, markdown) },
	{ 0 },
};

static bool add_details(struct buffer *out, const struct test_case *test_case, struct error *error)
{
	static const char *const expectations[] = {
		[EXPECT_VALUES] = "",
		[EXPECT_REFUSE] = "; must be refused",
		[EXPECT_EITHER] = "; may be refused",
	};
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	SCOPED(buffer) facts = { 0 };
	unsigned since;

	if (!case_load(test_case, &loaded, error) || !case_since(&loaded, &since, error))
		return false;
	buffer_add_string(&facts, loaded.focus.marks ? "focus: " : "no focus");
	describe_selection(&facts, &loaded.focus);
	buffer_printf(&facts, "%s%s", expectations[loaded.expect],
		      test_case->committed ? "" : "; computed at run time");
	buffer_add_wrapped(out, loaded.why, DETAIL_INDENT, PAGE_WIDTH);
	buffer_add_wrapped(out, buffer_string(&facts), DETAIL_INDENT, PAGE_WIDTH);
	buffer_printf(out, "%*ssince: ", DETAIL_INDENT, "");
	release_print(out, since);
	buffer_printf(out, "; level: %s; edition: %u\n", level_names[loaded.level],
		      test_case->edition);
	return check_interrupt(error);
}

static bool add_cases(struct buffer *out, const struct words *globs,
		      const struct list_settings *settings, struct error *error)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < globs->count; i++)
		if (!case_pattern_check(globs->words[i], cases, count, error))
			return false;
	for (size_t i = 0; i < count; i++) {
		if ((globs->count && !case_patterns_match(globs, cases[i].name)) ||
		    (settings->core && !cases[i].core))
			continue;
		buffer_printf(out, "%s\n", cases[i].name);
		if (settings->detailed && !add_details(out, &cases[i], error))
			return false;
	}
	return true;
}

static bool run(void *context, const struct arguments *arguments, struct error *error)
{
	const struct list_settings *settings = context;
	SCOPED(buffer) text = { 0 };

	if (settings->markdown && !settings->keys)
		return fail(error, EX_USAGE, "--markdown goes with --keys");
	if (settings->keys && (arguments->operands.count || settings->core))
		return fail(error, EX_USAGE, "--keys takes no GLOB, and no --core");
	if (settings->markdown)
		print_key_page(&text);
	else if (settings->keys)
		print_key_table(&text, settings->detailed);
	else if (!add_cases(&text, &arguments->operands, settings, error))
		return false;
	return print_and_release(&text, error);
}

const struct command list_command = {
	.name = "list",
	.summary = "List the cases, or the keys of a listing",
	.usage = "[--long] [--core] [GLOB]...\n--keys [--long | --markdown]",
	.description = "Prints the name of each case that a GLOB matches, or of every case. A GLOB "
		       "that matches nothing is an error.",
	.examples = "perfconform list --long 'branch/*'\n"
		    "perfconform list --keys | grep branches",
	.groups = (const struct option_group[]){ { .options = options }, { 0 } },
	.settings_size = sizeof(struct list_settings),
	.operand = "GLOB",
	.operand_optional = true,
	.operand_repeats = true,
	.run = run,
};
