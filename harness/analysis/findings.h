/* A run's failures, grouped so that each defect is told once. */
#ifndef HARNESS_ANALYSIS_FINDINGS_H
#define HARNESS_ANALYSIS_FINDINGS_H

#include "harness/results/results.h"

/* One wrong field of one file; or the whole file, if `miss` is NULL. */
struct failure {
	const struct case_result *result;
	enum byte_order order;
	const struct miss *miss;
};

/* The failures that are taken for one defect: see findings.c. */
struct finding {
	const struct known_defect *defect; /* may be NULL */
	bool uncatalogued;		   /* the catalogue knows the decoder, but not this */
	const char *when;		   /* the condition that it was grouped by; may be NULL */
	const struct cause *cause;	   /* may be NULL */
	enum change change;		   /* since the baseline */
	bool is_later;			   /* than the baseline, so that it cannot fail the run */
	enum failure_class failure_class;
	struct failure *failures; /* the most telling first, and then in the cases' order */
	size_t failure_count;
	size_t case_count, file_count;
	size_t recording_count; /* of its cases, those that real kernels recorded */
};

/* These point into the results. What a baseline calls fixed or lost is a finding too; "not-run" is
 * none. */
struct findings {
	struct finding *list; /* the uncatalogued first, then by recordings and by files */
	size_t count;
};

struct findings findings_of(const struct results *results);
/* The findings of a run as if it had no baseline. With one, a defect is split by what changed. */
struct findings findings_without_baseline(const struct results *results);
void findings_release(struct findings *findings);
bool is_recording(const struct case_result *result);
/* Whether the map was drawn from values of this finding, and so shows its defect. */
bool finding_has_map(const struct finding *finding, const struct bit_map *map);

static inline const struct file_result *failure_file(const struct failure *failure)
{
	return &failure->result->files[failure->order];
}

static inline enum failure_class failure_class_of(const struct failure *failure)
{
	return failure->miss ? failure->miss->failure_class : failure_file(failure)->failure_class;
}

static inline enum dependence failure_dependence(const struct failure *failure)
{
	return failure->miss ? failure->miss->dependence : failure_file(failure)->dependence;
}

#endif
