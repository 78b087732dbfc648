/*
 * Finds the expected line that each of a decoder's lines answers: the next of its
 * kind, or for a feature the one of its name. Only features are held in memory,
 * unless the file is damaged.
 */
#ifndef HARNESS_JUDGE_PAIRING_H
#define HARNESS_JUDGE_PAIRING_H

#include "harness/judge/compare.h"
#include "harness/judge/expected.h"

struct pairing {
	struct expected expected;
	struct comparison *comparison;
	bool may_skip; /* any of the expected lines may be left out */

	struct queue **queues; /* by key index */
	bool features_held;
	struct buffer printed;
	struct arena arena;
};

/*
 * Takes the text if it is just how we would print the line that is due, which
 * saves parsing it. Otherwise it does nothing.
 */
bool pairing_take_verbatim(struct pairing *pairing, struct span text);
void pairing_take(struct pairing *pairing, const struct value *line);
/* Hands over the next expected line of a kind, for the caller to account for; NULL at the end. */
const struct line *pairing_take_due(struct pairing *pairing, const struct key *kind);
/*
 * Lines of this kind that have not come by the end were not shown, rather than missed.
 * `name` is a feature's, or NULL.
 */
void pairing_excuse(struct pairing *pairing, const char *kind, const char *name);
/* Accounts for the expected lines that nothing answered. */
void pairing_finish(struct pairing *pairing);
void pairing_release(struct pairing *pairing);

#endif
