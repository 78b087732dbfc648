/*
 * Expected records that a decoder has not printed yet, because it prints in order
 * of time. Their bytes wait in a temporary file; memory holds 32 bytes for each.
 */
#ifndef HARNESS_JUDGE_BACKLOG_H
#define HARNESS_JUDGE_BACKLOG_H

#include "generators/base/output.h"
#include "generators/format/line.h"

struct waiting {
	uint64_t time, ordinal;
	struct origin origin;
	struct span bytes;
	const struct line *line; /* in place of the bytes, if it stays in memory */
	uint32_t fingerprint;
};

enum backlog_index {
	BACKLOG_BY_TIME,
	BACKLOG_BY_FINGERPRINT, /* and time; only after backlog_set_fingerprints() */
	BACKLOG_INDEX_COUNT,
};

/* All zero is empty. A ticket names one record, and holds until the next is added. */
struct backlog {
	struct ticket *tickets; /* in the order of arrival */
	size_t count, live, oldest;
	struct chain *chains[BACKLOG_INDEX_COUNT];
	size_t chain_count;
	bool fingerprinted;
	bool in_memory; /* the user sets this to do without the file */
	struct output spill;
	struct buffer loaded;
};

bool backlog_add(struct backlog *backlog, const struct waiting *record, struct error *error);
/* These return NULL if there is none. `after` is NULL for the first one. */
struct ticket *backlog_oldest(struct backlog *backlog);
struct ticket *backlog_find(struct backlog *backlog, enum backlog_index index, uint64_t time,
			    uint32_t fingerprint, struct ticket *after);

typedef uint32_t fingerprinter(void *context, struct ticket *ticket);

/* Gives each record a new fingerprint, and a new ticket. */
void backlog_set_fingerprints(struct backlog *backlog, fingerprinter *fingerprint_of,
			      void *context);
/* The bytes last until the next load. */
bool backlog_load(struct backlog *backlog, const struct ticket *ticket, struct waiting *record,
		  struct error *error);
void backlog_remove(struct backlog *backlog, struct ticket *ticket);
void backlog_release(struct backlog *backlog);

#endif
