/* What a tool printed for one file, and the few words of it by which a script can know a fault. */
#ifndef HARNESS_REDUCE_PRINTOUT_H
#define HARNESS_REDUCE_PRINTOUT_H

#include <stdint.h>

#include "generators/base/words.h"

/* All zero is empty. The lines are printable, and without those that are to be ignored. */
struct printout {
	struct words lines, errors;
	int status; /* as a shell gives it */
};

/* Whether the tool hung or crashed. */
bool printout_was_cut_off(const struct printout *printout);
/* The first line, of either stream, in which `grep -wF` finds these words; NULL if none. */
const char *printout_find(const struct printout *printout, const char *words);

/*
 * A few words of one of `lines` that neither rival has: those that differ, after one that does
 * not. The second rival may be NULL. Returns NULL if there are none, and otherwise text to free.
 */
char *words_only_in(const struct words *lines, const struct printout *rival,
		    const struct printout *other_rival);
/* If a word spells `wrong`, gives it and `right` in the same spelling, both to be freed. */
bool printout_respell(const struct printout *printout, uint64_t wrong, uint64_t right,
		      char **as_printed, char **as_due);
/* Of the lines that `other` lacks, the one that starts most like `line`; NULL if there is none. */
const char *printout_counterpart(const struct printout *printout, const struct printout *other,
				 const char *line);

void printout_release(struct printout *printout);

#endif
