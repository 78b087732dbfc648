/* Which of a file's values a decoder showed, and which it did not. */
#ifndef HARNESS_JUDGE_SIGHT_H
#define HARNESS_JUDGE_SIGHT_H

#include "generators/format/selection.h"
#include "harness/judge/misses.h"

struct key_sight {
	bool compared;	     /* some value of it was */
	bool partly_printed; /* some bits of a value, or an array's length, were right */
	uint64_t unprinted;  /* the values of which nothing was shown */
};

/* All zero is empty. */
struct sight {
	struct key_sight *keys;	 /* by key index */
	struct selection unseen; /* some value of these fields was not compared */
	/* The values that the decoder declares and did not print, as if each were a miss. */
	struct misses omissions;
};

static inline struct key_sight *sight_of_key(struct sight *sight, const struct key *key)
{
	if (!sight->keys)
		sight->keys = xcalloc(key_count(), sizeof(*sight->keys));
	return &sight->keys[key->index];
}

/* Sets the file's `unseen` and `partial`. */
void sight_list_unseen(const struct sight *sight, struct file_result *file);
/*
 * What a decoder shows of one twin, it must show of the other. This makes a miss of each omission
 * in `own` that `twin` does not share.
 */
void sight_hold_to_twin(struct sight *own, struct file_result *file, const struct sight *twin,
			const struct file_result *twin_file);
void sight_release(struct sight *sight);

#endif
