/* Abbreviations are not taken, since a later option would change what they mean. */
#include "harness/cli/command.h"

#include <stdlib.h>

#include "generators/base/buffer.h"
#include "generators/base/suggest.h"
#include "generators/base/text.h"

struct argument_parser {
	const struct command *command;
	char *const *next;
	char *settings;
	struct arguments *arguments;
};

static bool fail_unknown_option(const struct command *command, const char *spelling,
				struct error *error)
{
	struct suggestion suggestion = { .typed = spelling + strspn(spelling, "-") };

	for_each_option(option, group, command)
		suggestion_offer(&suggestion, option->name);
	suggestion_offer(&suggestion, "help");
	if (!suggestion.best)
		return fail(error, EX_USAGE, "unknown option '%.200s'", spelling);
	return fail(error, EX_USAGE, "unknown option '%s'; did you mean '--%s'?", spelling,
		    suggestion.best);
}

static bool is_spelled(const struct cli_option *option, const char *spelling)
{
	if (spelling[1] == '-')
		return !strcmp(spelling + 2, option->name);
	return spelling[1] == option->letter && !spelling[2];
}

static bool take_value(struct argument_parser *parser, const struct cli_option *option,
		       const char **value, struct error *error)
{
	if (!option->value)
		return !*value || fail(error, EX_USAGE, "it takes no value");
	if (*value)
		return true;
	if (!*parser->next || !strncmp(*parser->next, "--", 2))
		return fail(error, EX_USAGE, "its %s is missing", option->value);
	*value = *parser->next++;
	return true;
}

static bool apply(struct argument_parser *parser, const char *spelling, const char *value,
		  struct error *error)
{
	for_each_option(option, group, parser->command) {
		void *field = parser->settings + group->offset + option->offset;

		if (!is_spelled(option, spelling))
			continue;
		if (!take_value(parser, option, &value, error) ||
		    !option->parse(option, value, field, error))
			return fail_within(error, "%s", spelling);
		APPEND(parser->arguments->given, parser->arguments->given_count) =
			(struct given_option){ option, value };
		return true;
	}
	return fail_unknown_option(parser->command, spelling, error);
}

/* "-j2" has its value attached, but "-order" is a long option that lost a dash. */
static bool is_short_option(const struct command *command, const char *word)
{
	bool known = false;

	for_each_option(option, group, command) {
		if (!strcmp(word + 1, option->name))
			return false;
		known |= option->letter == word[1];
	}
	return known;
}

static bool take_option(struct argument_parser *parser, const char *word, struct error *error)
{
	size_t length = is_short_option(parser->command, word) ? 2 : strcspn(word, "=");
	AUTO_FREE char *spelling = xasprintf("%.*s", (int)length, word);
	const char *rest = word + length;

	return apply(parser, spelling, *rest ? rest + (*rest == '=') : NULL, error);
}

bool arguments_have(const struct arguments *arguments, const struct cli_option *option)
{
	for (size_t i = 0; i < arguments->given_count; i++)
		if (arguments->given[i].option == option)
			return true;
	return false;
}

void arguments_spell(struct buffer *out, const struct arguments *arguments,
		     const struct cli_option *table)
{
	for (const struct cli_option *option = table; option->name; option++) {
		for (size_t i = 0; i < arguments->given_count; i++) {
			const char *value = arguments->given[i].value;

			if (arguments->given[i].option != option)
				continue;
			buffer_printf(out, " --%s", option->name);
			if (!value)
				continue;
			/* On its own, a value that starts with two dashes would be taken for an
			 * option. */
			buffer_add_char(out, strncmp(value, "--", 2) ? ' ' : '=');
			buffer_add_shell_word(out, value);
		}
	}
}

static bool check_complete(const struct argument_parser *parser, const struct words *operands,
			   struct error *error)
{
	const struct command *command = parser->command;
	size_t most = command->operand ? 1 : 0;

	if (operands->count > most && !command->operand_repeats)
		return fail(error, EX_USAGE, "unexpected argument '%.200s'%s",
			    operands->words[most],
			    command->takes_program ? "; a decoder's command goes after '--'" : "");
	if (command->operand && !command->operand_optional && !operands->count)
		return fail(error, EX_USAGE, "%s needs a %s", command->name, command->operand);
	for_each_option(option, group, command)
		if (option->required && !arguments_have(parser->arguments, option))
			return fail(error, EX_USAGE, "%s needs --%s %s", command->name,
				    option->name, option->value);
	return true;
}

static void take_rest(struct argument_parser *parser, struct arguments *arguments)
{
	if (parser->command->takes_program && *parser->next)
		arguments->program = parser->next;
	for (; *parser->next; parser->next++)
		if (!arguments->program)
			words_add(&arguments->operands, *parser->next);
}

bool arguments_parse(const struct command *command, char *const *words, void *settings,
		     struct arguments *arguments, struct error *error)
{
	struct argument_parser parser = { command, words, settings, arguments };
	bool ok = true;

	*arguments = (struct arguments){ 0 };
	if (command->defaults)
		memcpy(settings, command->defaults, command->settings_size);
	while (ok && *parser.next && !arguments->help) {
		const char *word = *parser.next++;

		if (!strcmp(word, "--"))
			take_rest(&parser, arguments);
		else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
			arguments->help = true;
		else if (word[0] == '-' && word[1])
			ok = take_option(&parser, word, error);
		else
			words_add(&arguments->operands, word);
	}
	return ok && (arguments->help || check_complete(&parser, &arguments->operands, error));
}

void arguments_release(const struct command *command, void *settings, struct arguments *arguments)
{
	for_each_option(option, group, command) {
		void *field = (char *)settings + group->offset + option->offset;

		if (option->parse == option_strings)
			words_release(field);
	}
	words_release(&arguments->operands);
	free(arguments->given);
	arena_release(&arguments->arena);
	*arguments = (struct arguments){ 0 };
}
