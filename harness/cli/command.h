/* A command is one file that defines a struct command, and one row in commands.c. */
#ifndef HARNESS_CLI_COMMAND_H
#define HARNESS_CLI_COMMAND_H

#include "generators/base/buffer.h"
#include "generators/base/memory.h"
#include "harness/cli/option.h"

enum {
	EXIT_NONCONFORMING = 1
};

/* What a command line holds besides options. */
struct arguments {
	struct words operands;
	char *const *program; /* after "--", up to a NULL; NULL if there is nothing */
	bool help;
	/* The options as they were typed. */
	struct given_option {
		const struct cli_option *option;
		const char *value; /* NULL for a flag */
	} * given;
	size_t given_count;
	const char *description; /* the file that gave further options; NULL if none did */
	const char *directory;	 /* of that file, if `program` is from it */
	struct arena arena;	 /* what came from it */
};

struct command {
	const char *name;
	const char *summary;	 /* one line, without a full stop */
	const char *usage;	 /* what follows the name; one form on each line */
	const char *description; /* help wraps it; a blank line ends a paragraph */
	const char *examples;	 /* whole lines of shell; "# " starts a comment */

	const struct option_group *groups; /* may be NULL */
	size_t settings_size;
	const void *defaults; /* the settings start as this, or as zeros if it is NULL */

	const char *operand; /* named like an option's value; NULL if it takes none */
	bool operand_optional, operand_repeats;
	bool takes_program; /* "--" starts a command line, rather than more operands */

	/* Returning false prints the error, and exits with its status. */
	bool (*run)(void *settings, const struct arguments *arguments, struct error *error);
};

#define for_each_option(option, group, command)                                                 \
	for (const struct option_group *group = (command)->groups; (group) && (group)->options; \
	     (group)++)                                                                         \
		for (const struct cli_option *option = (group)->options; (option)->name; (option)++)

/* In the order that help shows them, up to a NULL. */
extern const struct command *const commands[];

/* NULL, with a suggestion in the error, if there is no such command. */
const struct command *command_find(const char *name, struct error *error);

/* `words` follow the command's name, up to a NULL. Release the results after a failure too. */
bool arguments_parse(const struct command *command, char *const *words, void *settings,
		     struct arguments *arguments, struct error *error);
void arguments_release(const struct command *command, void *settings, struct arguments *arguments);

bool arguments_have(const struct arguments *arguments, const struct cli_option *option);
/* Adds those of the given options that are rows of the table, each after a blank and quoted. */
void arguments_spell(struct buffer *out, const struct arguments *arguments,
		     const struct cli_option *table);
/* If --decoder names a file, takes from it each option that was not given. */
bool arguments_take_description(const struct command *command, void *settings,
				struct arguments *arguments, struct error *error);

/* Ends a command with status 1 and no message: its report has said why. */
static inline bool fail_nonconforming(struct error *error)
{
	*error = (struct error){ .status = EXIT_NONCONFORMING };
	return false;
}

#endif
