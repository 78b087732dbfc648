/*
 * Expected records that a decoder has not printed yet, because it prints in order
 * of time. Their bytes wait in a temporary file; memory holds 24 bytes for each.
 */
#ifndef HARNESS_JUDGE_BACKLOG_H
#define HARNESS_JUDGE_BACKLOG_H

#include "generators/base/output.h"
#include "generators/format/line.h"

struct waiting {
	uint64_t time, ordinal;
	struct origin origin;
	struct span bytes;
};

/* All zero is empty. A ticket names one record, and holds until the next is added. */
struct backlog {
	struct ticket *tickets; /* in the order of arrival */
	size_t count, live, oldest;
	struct chain *chains; /* by a hash of the time */
	size_t chain_count;
	struct output spill;
	struct buffer loaded;
};

bool backlog_add(struct backlog *backlog, const struct waiting *record, struct error *error);
/* These return NULL if there is none. `after` is NULL for the first one. */
struct ticket *backlog_oldest(struct backlog *backlog);
struct ticket *backlog_with_time(const struct backlog *backlog, uint64_t time,
				 const struct ticket *after);
/* The bytes last until the next load. */
bool backlog_load(struct backlog *backlog, const struct ticket *ticket, struct waiting *record,
		  struct error *error);
void backlog_remove(struct backlog *backlog, struct ticket *ticket);
void backlog_release(struct backlog *backlog);

#endif
