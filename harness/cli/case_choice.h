/* The cases that --core, --only, --skip, --edition and --level leave. */
#ifndef HARNESS_CLI_CASE_CHOICE_H
#define HARNESS_CLI_CASE_CHOICE_H

#include "harness/cli/option.h"
#include "suite/case.h"

/* A command embeds this in its settings. All zero is every case. */
struct case_choice {
	struct words only, skip;
	unsigned edition; /* 0 is the latest */
	bool only_real, only_core;
};

extern const struct cli_option case_choice_options[];

/*
 * Takes out of an array the cases that were not chosen. A pattern that matches no
 * case is a usage error, as is leaving none.
 */
bool case_choice_apply(const struct case_choice *choice, struct test_case *cases, size_t *count,
		       struct error *error);

bool case_patterns_match(const struct words *patterns, const char *name);
/* A pattern that matches none of the cases is a usage error, with a suggestion. */
bool case_pattern_check(const char *pattern, const struct test_case *cases, size_t count,
			struct error *error);

#endif
