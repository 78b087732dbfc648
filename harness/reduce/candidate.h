/*
 * Runs one of a tool's commands on both twins, and works out how a script can know
 * the fault by it.
 */
#ifndef HARNESS_REDUCE_CANDIDATE_H
#define HARNESS_REDUCE_CANDIDATE_H

#include "harness/judge/transcript.h"
#include "harness/reduce/printout.h"
#include "harness/reduce/script.h"
#include "harness/reduce/symptom.h"

/* What all candidates on one failure share. */
struct workbench {
	const struct loaded_case *loaded;
	const struct symptom *symptom;
	const struct file_result *failure;
	struct ignored_lines ignored;
	struct script script;	  /* without commands or a test */
	struct words environment; /* in which a script finds all that it needs */
	char *directory;	  /* private */
	char *launcher;		  /* of the tool */
};

struct candidate {
	struct script_commands commands; /* which it owns */
	/* The expected words must change with the field that is wrong. Then they surely show it. */
	bool anchored;

	struct printout printouts[ORDER_COUNT];
	struct script_test test;
	bool decides; /* the test fails on what was printed */
};

/* Makes the directory, with a "perf.data" and its companions in it. */
bool workbench_write_twin(const struct workbench *bench, enum byte_order order,
			  const char *directory, struct error *error);
/* Runs a script with /bin/sh. `arguments` ends in NULL. */
bool workbench_run(const struct workbench *bench, struct span script, char *const *arguments,
		   struct printout *printout, struct error *error);

/* Release the candidate after a failure too. */
bool candidate_run(struct candidate *candidate, const struct workbench *bench, struct error *error);
void candidate_release(struct candidate *candidate);

#endif
