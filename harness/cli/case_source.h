/* The options that put other cases in place of the suite's: random ones, or a user's own. */
#ifndef HARNESS_CLI_CASE_SOURCE_H
#define HARNESS_CLI_CASE_SOURCE_H

#include "harness/cli/option.h"
#include "harness/results/results.h"
#include "suite/case.h"

/* A command embeds this in its settings. All zero is the suite. */
struct case_source {
	unsigned random;
	const char *seed;
	const char *recording, *listing;
};

extern const struct cli_option case_source_options[];

bool case_source_is_suite(const struct case_source *source);
/* The array, and all that its cases refer to, are in the arena. */
bool case_source_list(const struct case_source *source, struct arena *arena,
		      struct test_case **cases, size_t *count, struct error *error);

#endif
