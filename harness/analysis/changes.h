/* What became of each finding between two runs, by the rules of outcome.h. */
#ifndef HARNESS_ANALYSIS_CHANGES_H
#define HARNESS_ANALYSIS_CHANGES_H

#include "harness/analysis/findings.h"
#include "harness/analysis/outcome.h"

/* One run, with what every comparison needs of it. */
struct compared_run {
	const struct results *results;
	struct findings findings;
	struct indexed_case {
		const struct case_result *result;
	} * by_name;
};

/* Only a report that also shows each run by itself has a use for what the baselines said. */
struct compared_run *compared_runs_of(const struct results *runs, size_t count,
				      bool heeds_baselines);
void compared_runs_release(struct compared_run *runs, size_t count);

/* One finding. It is fixed only if none of its failures is left. */
struct changed_finding {
	enum change kind;
	bool of_newer; /* which run has the finding */
	const struct finding *finding;
	enum outcome *outcomes;	     /* for each of its failures */
	size_t files[OUTCOME_COUNT]; /* a file counts once for each outcome that it has */
	const struct failure *example;
};

/* It points into the two runs. */
struct changes {
	const struct compared_run *older, *newer;
	struct changed_finding *list; /* by kind, and then in the findings' order */
	size_t count;
	size_t kinds[CHANGE_COUNT];
	struct finding *shown_less; /* the newer run's files that fail in neither, but show less */
	struct words lost_fields;
	size_t common_files; /* that both runs have tried */
	size_t passes_unrun; /* of the older run, in the newer one */
};

struct changes changes_between(const struct compared_run *older, const struct compared_run *newer);
/* Whether anything is new, uncovered or lost. */
bool changes_are_for_the_worse(const struct changes *changes);
void changes_release(struct changes *changes);

#endif
