#include "harness/cli/command.h"

#include <string.h>

#include "generators/base/suggest.h"

extern const struct command gen_command;
extern const struct command dump_command;
extern const struct command convert_command;
extern const struct command list_command;
extern const struct command corpus_command;
extern const struct command explain_command;
extern const struct command run_command;
extern const struct command reduce_command;
extern const struct command report_command;
extern const struct command help_command;

/* clang-format off */
const struct command *const commands[] = {
	&run_command,
	&gen_command,
	&dump_command,
	&convert_command,
	&list_command,
	&corpus_command,
	&explain_command,
	&reduce_command,
	&report_command,
	&help_command,
	NULL,
};
/* clang-format on */

const struct command *command_find(const char *name, struct error *error)
{
	struct suggestion suggestion = { .typed = name };

	for (const struct command *const *command = commands; *command; command++) {
		if (!strcmp((*command)->name, name))
			return *command;
		suggestion_offer(&suggestion, (*command)->name);
	}
	fail_unknown(error, "command", &suggestion);
	return NULL;
}
