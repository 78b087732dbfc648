/* Whether two failures that the catalogue does not name look like one defect. */
#ifndef HARNESS_ANALYSIS_LIKENESS_H
#define HARNESS_ANALYSIS_LIKENESS_H

#include "harness/analysis/findings.h"

/* A failure, with what is needed of it again and again. */
struct sighting {
	struct failure failure;
	const struct cause *cause; /* may be NULL */
	const char *subject;	   /* the kind of line that is wrong, or that the case is about */
};

struct sighting sighting_of(const struct results *results, struct failure failure);
bool names_a_mistake(const struct cause *cause);
/* They go wrong in the same way, wherever that is. */
bool fail_in_same_way(const struct sighting *a, const struct sighting *b);
/* They also go wrong in the same place, or one says too little to be told from the other. */
bool look_like_one_defect(const struct sighting *known, const struct sighting *other);

#endif
