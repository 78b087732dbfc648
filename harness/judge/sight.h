/* Which of a file's values a decoder showed, and which it did not. */
#ifndef HARNESS_JUDGE_SIGHT_H
#define HARNESS_JUDGE_SIGHT_H

#include "generators/format/selection.h"
#include "harness/judge/misses.h"

/* All zero is empty. */
struct sight {
	bool *compared;		 /* by key index: some value of this key was */
	struct selection unseen; /* some value of these fields was not */
	/* The values that the decoder declares and did not print, as if each were a miss. */
	struct misses omissions;
};

static inline void sight_note_compared(struct sight *sight, const struct key *key)
{
	if (!sight->compared)
		sight->compared = xcalloc(key_count(), sizeof(*sight->compared));
	sight->compared[key->index] = true;
}

/* Adds the fewest paths that cover the unseen fields, and no field that was seen in full. */
void sight_list_unseen(const struct sight *sight, struct words *paths);
/*
 * What a decoder shows of one twin, it must show of the other. This makes a miss of each omission
 * in `own` that `twin` does not share.
 */
void sight_hold_to_twin(struct sight *own, struct file_result *file, const struct sight *twin,
			const struct file_result *twin_file);
void sight_release(struct sight *sight);

#endif
