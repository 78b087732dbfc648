/* What --help prints. The man pages are made of the same words. */
#ifndef HARNESS_CLI_HELP_H
#define HARNESS_CLI_HELP_H

#include "generators/base/buffer.h"
#include "harness/cli/command.h"

extern const char program_summary[], program_description[], program_examples[], exit_statuses[];

void help_overview(struct buffer *out);
void help_for_command(struct buffer *out, const struct command *command);
/* An option's help, followed by its choices. The caller frees it. */
char *option_description(const struct cli_option *option);

#endif
