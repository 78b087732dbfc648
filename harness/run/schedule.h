/* Many cases at once, with results in an order that does not depend on timing. */
#ifndef HARNESS_RUN_SCHEDULE_H
#define HARNESS_RUN_SCHEDULE_H

#include "harness/run/trial.h"

struct schedule {
	const struct decoder *decoder;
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

/*
 * Fills empty results, apart from corpus, authority and rerun. An interrupt is no
 * failure: it leaves cases "not-run". Release the results after a failure too.
 */
bool schedule_run(const struct schedule *schedule, struct results *results, struct error *error);

/* Says in the results who was judged, for a caller that holds its own trials. */
void results_name_decoder(struct results *results, const struct decoder *decoder);

#endif
