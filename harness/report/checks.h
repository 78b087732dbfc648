/*
 * A run as a flat list of tests, for formats that know nothing else. There is one
 * for each file, and one for each other reason that the run fails: so a check
 * fails if and only if the run does not conform.
 */
#ifndef HARNESS_REPORT_CHECKS_H
#define HARNESS_REPORT_CHECKS_H

#include "harness/results/results.h"

enum check_state {
	CHECK_PASSED,
	CHECK_SKIPPED,
	CHECK_KNOWN, /* it fails as the baseline says, or in a case that is newer than that */
	CHECK_FAILED,
	CHECK_STATE_COUNT,
};

/* The strings are plain text, and never NULL. */
struct check {
	char *name; /* "branch/power-predicted be.data" */
	char *area;
	bool damaged;
	enum check_state state;
	const char *kind; /* of a failure: its verdict or baseline status */
	char *summary;	  /* one line; empty for a pass */
	char *details;	  /* whole lines */
};

struct checks {
	struct check *list;
	size_t count;
};

struct checks checks_of(const struct results *run);
void checks_release(struct checks *checks);

#endif
