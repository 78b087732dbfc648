#include "harness/cli/help.h"

#include "generators/base/text.h"
#include "harness/cli/terminal.h"

enum {
	HELP_WIDTH = 80,
	COMMAND_COLUMN = 12,
	OPTION_COLUMN = 26,
};

const char program_summary[] = "a conformance suite for perf.data decoders";

const char program_description[] =
	"perfconform writes big- and little-endian perf.data files with known values, runs a "
	"decoder on them, natively or under qemu-user, and says which value was misread and why.";

const char program_examples[] = "# Judge the installed perf\n"
				"perfconform run --perf perf\n"
				"# Judge your own decoder\n"
				"perfconform run -- ./my-decoder";

const char exit_statuses[] =
	"0 on success, 1 if a decoder does not conform, 64 for a mistake in the command line, 65 "
	"for bad input, and 66 or more for a file or tool that cannot be used.";

/* Each line of `lines`, after a prefix. */
static void add_lines(struct buffer *out, const char *prefix, const char *lines)
{
	for_each_piece(line, span_of_string(lines), "\n")
		buffer_printf(out, "%s%.*s\n", prefix, (int)line.size, (const char *)line.bytes);
}

char *option_description(const struct cli_option *option)
{
	struct buffer text = { 0 };

	buffer_add_string(&text, option->help);
	for (size_t i = 0; option->choices && option->choices(i); i++)
		buffer_printf(&text, "%s%s%s", i ? ", " : " (", option->choices(i),
			      option->choices(i + 1) ? "" : ")");
	return buffer_detach(&text);
}

static void add_option(struct buffer *out, const struct cli_option *option)
{
	AUTO_FREE char *description = option_description(option);

	if (option->letter)
		buffer_printf(out, "  -%c, --%s", option->letter, option->name);
	else
		buffer_printf(out, "      --%s", option->name);
	if (option->value)
		buffer_printf(out, " %s", option->value);
	if (buffer_column(out) + 2 > OPTION_COLUMN)
		buffer_add_char(out, '\n');
	buffer_add_wrapped(out, description, OPTION_COLUMN, HELP_WIDTH);
}

void help_for_command(struct buffer *out, const struct command *command)
{
	static const struct cli_option help = { .name = "help",
						.letter = 'h',
						.help = "Show this text" };
	AUTO_FREE char *prefix = xasprintf("  perfconform %s ", command->name);

	buffer_add_string(out, "Usage:\n");
	add_lines(out, prefix, command->usage);
	buffer_add_char(out, '\n');
	buffer_add_wrapped(out, command->description, 0, HELP_WIDTH);
	buffer_add_string(out, "\nOptions:\n");
	for_each_option(option, group, command)
		add_option(out, option);
	add_option(out, &help);
	buffer_add_string(out, "\nExamples:\n");
	add_lines(out, "  ", command->examples);
}

void help_overview(struct buffer *out)
{
	buffer_add_string(out, "Usage:\n  perfconform COMMAND [OPTION]...\n"
			       "  perfconform --version\n\n");
	buffer_add_wrapped(out, program_description, 0, HELP_WIDTH);
	buffer_add_string(out, "\nCommands:\n");
	for (const struct command *const *command = commands; *command; command++) {
		buffer_printf(out, "  %s", (*command)->name);
		buffer_add_wrapped(out, (*command)->summary, COMMAND_COLUMN, HELP_WIDTH);
	}
	buffer_add_string(out, "\nExamples:\n");
	add_lines(out, "  ", program_examples);
	buffer_add_string(out, "\nExit status:\n");
	buffer_add_wrapped(out, exit_statuses, 2, HELP_WIDTH);
}

static bool run_help(void *settings, const struct arguments *arguments, struct error *error)
{
	struct buffer text = { 0 };

	(void)settings;
	if (arguments->operands.count) {
		const struct command *command = command_find(arguments->operands.words[0], error);

		if (!command)
			return false;
		help_for_command(&text, command);
	} else {
		help_overview(&text);
	}
	return print_and_release(&text, error);
}

const struct command help_command = {
	.name = "help",
	.summary = "Show the options of a command, with examples",
	.usage = "[COMMAND]",
	.description = "Lists the commands, or shows the options of one.",
	.examples = "perfconform help run",
	.operand = "COMMAND",
	.operand_optional = true,
	.run = run_help,
};
