/* The cases that --failures and --defect leave: those that failed in a saved run. */
#ifndef HARNESS_CLI_FAILURE_CHOICE_H
#define HARNESS_CLI_FAILURE_CHOICE_H

#include "harness/cli/option.h"
#include "suite/case.h"

/* A command embeds this in its settings. All zero is every case. */
struct failure_choice {
	const char *report;
	struct words defects;
};

extern const struct cli_option failure_choice_options[];

/* Takes the other cases out of an array. To leave none is a usage error. */
bool failure_choice_apply(const struct failure_choice *choice, struct test_case *cases,
			  size_t *count, struct error *error);

#endif
