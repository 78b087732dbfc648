/* Results read back from JSON reports, which are trusted no more than a decoder's output. */
#ifndef HARNESS_STORE_STORED_H
#define HARNESS_STORE_STORED_H

#include "harness/results/results.h"
#include "suite/catalogue/catalogue.h"

/* All zero is empty. */
struct stored {
	struct results *runs;
	size_t count;
	const char **paths; /* borrowed: where each run came from */
};

/* Adds every run of a file, which may hold several reports. "-" is standard input. */
bool stored_read(struct stored *stored, const char *path, struct error *error);
/* Replaces each set of shards with the run that they make up. Every set must be complete. */
bool stored_merge_shards(struct stored *stored, struct error *error);
/* Names the failures afresh, since the catalogue may have learnt of more defects. */
bool stored_name_defects(struct stored *stored, const struct catalogue *catalogue,
			 struct error *error);
void stored_release(struct stored *stored);

#endif
