/*
 * What a run means to someone who only uses the tool: for each thing that people record, and each
 * way in which a recording reaches them, whether it is read rightly. Damaged files, and those that
 * no known writer makes, are left out. docs/ci.md gives the rules.
 */
#ifndef HARNESS_ANALYSIS_ANSWER_H
#define HARNESS_ANALYSIS_ANSWER_H

#include "harness/analysis/findings.h"

enum topic {
	TOPIC_SAMPLES,
	TOPIC_BRANCH_STACKS,
	TOPIC_BRANCH_COUNTERS,
	TOPIC_COUNTS,
	TOPIC_CALL_CHAINS,
	TOPIC_REGISTERS,
	TOPIC_TRACEPOINTS,
	TOPIC_HARDWARE_TRACES,
	TOPIC_TASKS,
	TOPIC_SETTINGS,
	TOPIC_OTHER_RECORDS,
	TOPIC_COUNT,
};

enum situation {
	NATIVE_FILE,
	NATIVE_PIPE,
	FOREIGN_FILE,
	FOREIGN_PIPE,
	SITUATION_COUNT,
};

enum standing {
	STANDING_NOT_TESTED,
	STANDING_RIGHT,
	STANDING_WRONG,
};

/* The files of one topic in one situation. */
struct answer_cell {
	enum standing standing;
	size_t passed, failed;
	size_t unshown;		    /* they are about the topic, but do not tell */
	const struct finding *lead; /* the one that fails the most real recordings, then files */
};

/* A finding that leads some cells, and the ways round it that the results bear out. */
struct pitfall {
	const struct finding *finding;
	struct failure example;
	unsigned topics[SITUATION_COUNT]; /* a bit for each */
	bool file_avoids_it, converting_avoids_it;
};

/* It points into the results and their findings. */
struct answer {
	const struct results *run;
	struct answer_cell cells[TOPIC_COUNT][SITUATION_COUNT];
	struct pitfall pitfalls[TOPIC_COUNT * SITUATION_COUNT]; /* in the findings' order */
	size_t pitfall_count;
	size_t other_findings; /* that make some cell wrong, but lead none */
};

struct answer answer_of(const struct results *run, const struct findings *findings);

/* Such as "branch stacks". */
const char *topic_name(enum topic topic);
bool topic_is_tested(const struct answer *answer, enum topic topic);
enum byte_order situation_order(const struct results *run, enum situation situation);

static inline bool situation_is_pipe(enum situation situation)
{
	return situation == NATIVE_PIPE || situation == FOREIGN_PIPE;
}

#endif
