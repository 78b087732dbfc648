/*
 * Lets a decoder print records in any order. Those that it has passed over wait in a backlog,
 * where they are found again by their time, or among many of one time by their fingerprint.
 */
#ifndef HARNESS_JUDGE_ANY_ORDER_H
#define HARNESS_JUDGE_ANY_ORDER_H

#include "harness/judge/backlog.h"
#include "harness/judge/expected.h"

/* The first member of a source of lines, whose functions get its address. */
struct line_source {
	/* The next line of a kind in the file's order. After NULL it may be asked again. */
	const struct line *(*read)(void *source, const char *kind);
	/* Makes a line anew from its bytes. NULL if the source's lines stay where they are. */
	const struct line *(*restore)(void *source, const char *kind, const struct waiting *record);
	struct error error;	      /* the first */
	struct reordered_kind *kinds; /* by key index */
};

struct expected expected_in_any_order(struct line_source *source);
void line_source_release(struct line_source *source);

#endif
