/* Many cases at once, with results in an order that does not depend on timing. */
#ifndef HARNESS_RUN_SCHEDULE_H
#define HARNESS_RUN_SCHEDULE_H

#include "harness/judge/trial.h"

struct schedule {
	struct judging *judging;
	const struct test_case *cases; /* of all shards */
	size_t case_count;
	unsigned shard, shard_count; /* from 1; both 0 for all the cases */
	bool skips[ORDER_COUNT];
	unsigned jobs; /* 0 is one for each CPU that we may use */

	/* May be NULL. It is called from any thread, but never from two at once. */
	void (*progress)(size_t done, size_t total, size_t failed);
	progress_handler *recording_progress; /* may be NULL */
	warning_handler *warn;		      /* may be NULL */
};

/* Says in the results who is judged, and how. */
void results_name_decoder(struct results *results, const struct judging *judging);
/* Adds the cases to the results, as "not-run". */
void schedule_list_cases(const struct schedule *schedule, struct results *results);
/* Lists the cases and judges them. An interrupt is no failure: it leaves some "not-run". */
bool schedule_run(const struct schedule *schedule, struct results *results, struct error *error);

#endif
