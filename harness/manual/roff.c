#include <ctype.h>

#include "harness/cli/help.h"
#include "harness/manual/manual.h"
#include "harness/version.h"

/* Left alone, roff would turn these into characters that a shell does not take. */
static const char *escape_of(char character)
{
	static const char *const escapes[] = { ['\\'] = "\\e",	['-'] = "\\-",	 ['\''] = "\\(aq",
					       ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti" };

	return (size_t)character < ARRAY_SIZE(escapes) ? escapes[(size_t)character] : NULL;
}

static void add_escaped(struct buffer *out, const char *text, size_t length)
{
	if (length && *text == '.')
		buffer_add_string(out, "\\&");
	for (size_t i = 0; i < length; i++) {
		if (escape_of(text[i]))
			buffer_add_string(out, escape_of(text[i]));
		else
			buffer_add_char(out, text[i]);
	}
}

static void add_text(struct buffer *out, const char *text)
{
	add_escaped(out, text, strlen(text));
}

/* Each line between `before` and `after`, and `blank` for an empty one. */
static void add_lines(struct buffer *out, const char *text, const char *before, const char *after,
		      const char *blank)
{
	for_each_piece(line, span_of_string(text), "\n") {
		buffer_add_string(out, line.size ? before : blank);
		add_escaped(out, (const char *)line.bytes, line.size);
		buffer_add_string(out, line.size ? after : "");
	}
}

static void add_section(struct buffer *out, const char *title, const char *text)
{
	buffer_printf(out, ".SH \"%s\"\n", title);
	add_lines(out, text, "", "\n", ".PP\n");
}

static void add_title(struct buffer *out, const char *name, const char *summary)
{
	buffer_add_string(out, ".TH ");
	for (const char *at = name; *at; at++)
		buffer_add_char(out, (char)toupper((unsigned char)*at));
	buffer_add_string(out, " 1 \"\" \"perfconform " PERFCONFORM_VERSION "\" \"User Commands\"\n"
			       ".nh\n.ad l\n.SH NAME\n");
	add_text(out, name);
	buffer_printf(out, " \\- %c", tolower((unsigned char)*summary));
	add_text(out, summary + 1);
	buffer_add_char(out, '\n');
}

static void add_status(struct buffer *out, const char *examples, const char *see_also)
{
	add_section(out, "EXIT STATUS", exit_statuses);
	buffer_add_string(out, ".SH EXAMPLES\n.nf\n");
	add_lines(out, examples, "", "\n", "\n");
	buffer_printf(out, ".fi\n.SH \"SEE ALSO\"\n.BR %s (1)\n", see_also);
}

static void add_option(struct buffer *out, const struct cli_option *option)
{
	AUTO_FREE char *description = option_description(option);

	buffer_add_string(out, ".TP\n");
	if (option->letter)
		buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
	buffer_add_string(out, "\\fB\\-\\-");
	add_text(out, option->name);
	buffer_add_string(out, "\\fR");
	if (option->value) {
		buffer_add_string(out, " \\fI");
		add_text(out, option->value);
		buffer_add_string(out, "\\fR");
	}
	buffer_add_char(out, '\n');
	add_text(out, description);
	buffer_add_string(out, ".\n");
}

void print_command_page(struct buffer *out, const struct command *command)
{
	AUTO_FREE char *name = xasprintf("perfconform-%s", command->name);
	AUTO_FREE char *start = xasprintf(".B perfconform %s\n", command->name);

	add_title(out, name, command->summary);
	buffer_add_string(out, ".SH SYNOPSIS\n");
	add_lines(out, command->usage, start, "\n.br\n", "");
	add_section(out, "DESCRIPTION", command->description);
	if (command->groups)
		buffer_add_string(out, ".SH OPTIONS\n");
	for_each_option(option, group, command)
		add_option(out, option);
	add_status(out, command->examples, "perfconform");
}

void print_overview_page(struct buffer *out)
{
	add_title(out, "perfconform", program_summary);
	buffer_add_string(out, ".SH SYNOPSIS\n.B perfconform\nCOMMAND [OPTION]...\n.br\n"
			       ".B perfconform \\-\\-version\n");
	add_section(out, "DESCRIPTION", program_description);
	buffer_add_string(out, ".SH COMMANDS\n");
	for (const struct command *const *command = commands; *command; command++) {
		buffer_printf(out, ".TP\n.BR perfconform\\-%s (1)\n", (*command)->name);
		add_text(out, (*command)->summary);
		buffer_add_string(out, ".\n");
	}
	buffer_add_string(out, ".SH ENVIRONMENT\n"
			       ".TP\n.B NO_COLOR\nTurns colour off, unless it is empty.\n"
			       ".TP\n.B TMPDIR\nWhere temporary files go, instead of /tmp.\n");
	add_status(out, program_examples, "perf");
}
