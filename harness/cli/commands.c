#include "harness/cli/command.h"

#include <string.h>

#include "generators/base/suggest.h"

extern const struct command help_command;

/* clang-format off */
const struct command *const commands[] = {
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
