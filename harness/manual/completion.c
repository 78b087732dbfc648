#include "harness/manual/manual.h"

static const char opening[] =
	"# Bash completion for perfconform, generated from its tables of commands and options.\n"
	"# shellcheck shell=bash\n"
	"\n"
	"_perfconform_offer() {\n"
	"\tmapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen \"$@\" -- \"$word\")\n"
	"}\n"
	"\n"
	"_perfconform_paths() {\n"
	"\tcompopt -o filenames 2>/dev/null\n"
	"\t_perfconform_offer \"$1\"\n"
	"}\n"
	"\n"
	"_perfconform_listed() {\n"
	"\t_perfconform_offer -W \"$(\"${COMP_WORDS[0]/#\\~/$HOME}\" list \"$@\" 2>/dev/null |\n"
	"\t\tcut -d ' ' -f 1)\"\n"
	"}\n"
	"\n"
	"_perfconform() {\n"
	"\tlocal word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} i\n"
	"\n"
	"\tCOMPREPLY=()\n"
	"\t# Bash splits --option=value into three words.\n"
	"\tif [[ $word == = ]]; then\n"
	"\t\tword=\n"
	"\telif [[ $previous == = ]]; then\n"
	"\t\tprevious=${COMP_WORDS[COMP_CWORD - 2]}\n"
	"\tfi\n"
	"\tfor ((i = 2; i < COMP_CWORD; i++)); do\n"
	"\t\tif [[ ${COMP_WORDS[i]} == -- ]]; then\n"
	"\t\t\t((i + 1 < COMP_CWORD)) || _perfconform_offer -c\n"
	"\t\t\t_perfconform_paths -f\n"
	"\t\t\treturn\n"
	"\t\tfi\n"
	"\tdone\n"
	"\t((COMP_CWORD > 1)) || previous=\n"
	"\tcase ${COMP_WORDS[1]}:$previous:$word in\n";

static const char closing[] = "\tesac\n"
			      "}\n"
			      "\n"
			      "complete -F _perfconform perfconform\n";

/* What to offer, by a word in the name of a value. */
static const struct {
	const char *name, *action;
} actions[] = {
	{ "FILE", "_perfconform_paths -f" },	   { "PATH", "_perfconform_paths -f" },
	{ "LISTING", "_perfconform_paths -f" },	   { "DIR", "_perfconform_paths -d" },
	{ "GLOB", "_perfconform_listed" },	   { "CASE", "_perfconform_listed" },
	{ "FIELD", "_perfconform_listed --keys" },
};

static const char *command_names(size_t index)
{
	return commands[index] ? commands[index]->name : NULL;
}

static void offer_names(struct buffer *out, name_source *names)
{
	buffer_add_string(out, "\t\t_perfconform_offer -W '");
	for (size_t i = 0; names(i); i++)
		buffer_printf(out, "%s%s", i ? " " : "", names(i));
	buffer_add_string(out, "'\n");
}

static void offer_value(struct buffer *out, const char *value, name_source *choices)
{
	if (!strcmp(value, "COMMAND"))
		choices = command_names;
	if (choices)
		offer_names(out, choices);
	for (size_t i = 0; !choices && i < ARRAY_SIZE(actions); i++)
		if (strstr(value, actions[i].name))
			buffer_printf(out, "\t\t%s\n", actions[i].action);
	buffer_add_string(out, "\t\t;;\n");
}

static void add_command(struct buffer *out, const struct command *command)
{
	for_each_option(option, group, command) {
		if (!option->value)
			continue;
		buffer_printf(out, "\t%s:--%s:*", command->name, option->name);
		if (option->letter)
			buffer_printf(out, " | %s:-%c:*", command->name, option->letter);
		buffer_add_string(out, ")\n");
		offer_value(out, option->value, option->choices);
	}
	buffer_printf(out, "\t%s:*:%s*)\n\t\t_perfconform_offer -W '", command->name,
		      command->operand ? "-" : "");
	for_each_option(option, group, command)
		buffer_printf(out, "--%s ", option->name);
	buffer_add_string(out, "--help'\n\t\t;;\n");
	if (command->operand) {
		buffer_printf(out, "\t%s:*)\n", command->name);
		offer_value(out, command->operand, NULL);
	}
}

void print_bash_completion(struct buffer *out)
{
	buffer_add_string(out, opening);
	buffer_add_string(out, "\t*::-*)\n\t\t_perfconform_offer -W '--help --version'\n\t\t;;\n"
			       "\t*::*)\n");
	offer_value(out, "COMMAND", NULL);
	for (const struct command *const *command = commands; *command; command++)
		add_command(out, *command);
	buffer_add_string(out, closing);
}
