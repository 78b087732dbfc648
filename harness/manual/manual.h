/* Man pages and shell completion, made from the tables that the command line parses with. */
#ifndef HARNESS_MANUAL_MANUAL_H
#define HARNESS_MANUAL_MANUAL_H

#include "generators/base/buffer.h"
#include "harness/cli/command.h"

void print_overview_page(struct buffer *out);
void print_command_page(struct buffer *out, const struct command *command);
void print_bash_completion(struct buffer *out);

#endif
