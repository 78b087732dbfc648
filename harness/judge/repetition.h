/*
 * Runs of one command on several files, which it can tell apart only by their content: each is
 * copied to the same path, with the same times. A difference counts only if chance cannot explain
 * it.
 */
#ifndef HARNESS_JUDGE_REPETITION_H
#define HARNESS_JUDGE_REPETITION_H

#include "harness/judge/trial.h"

/* Where the runs of one case take place. */
struct repetition {
	struct judging *judging;
	const struct loaded_case *loaded;
	const char *directory; /* absolute; it is made for each run, and then removed */
	struct limits limits;
};

/* All the runs of one build on one file. Set the first two members, and leave the rest zero. */
struct run_series {
	const struct decoder *decoder;
	const char *path;
	uint64_t *outcomes; /* a digest of each run's output and ending */
	size_t runs;
	struct transcript first;
	bool unsteady;
	struct transcript deviant; /* the gravest run that differed from the first, if one did */
};

/* One more run. An interrupt is a failure. */
bool series_run(const struct repetition *repetition, struct run_series *series,
		struct error *error);
/* Makes this many more runs, of the two in turn. It stops once neither is steady. */
bool series_alternate(const struct repetition *repetition, struct run_series *first,
		      struct run_series *second, unsigned runs, struct error *error);
/* Forgets the runs. */
void series_reset(struct run_series *series);
/* How two runs of an unsteady series differ. The caller frees it. */
char *series_describe_unsteadiness(const struct run_series *series);

enum agreement {
	OUTPUTS_AGREE,
	OUTPUTS_DIFFER,	 /* in every run */
	ONE_IS_UNSTEADY, /* it differed from the other, which never varied, too often for chance */
	BOTH_ARE_IN_DOUBT,
};

/*
 * Takes two series that have each had a run, in this order, and makes as many more as it takes to
 * tell how they stand. `quick` accepts weaker evidence.
 */
bool series_compare(const struct repetition *repetition, struct run_series *first,
		    struct run_series *second, bool quick, enum agreement *agreement,
		    struct error *error);

#endif
