/* What sends a decoder down another path, so that one field can fail for two reasons. */
#ifndef HARNESS_DIAGNOSE_CONDITIONS_H
#define HARNESS_DIAGNOSE_CONDITIONS_H

#include "generators/listing/listing.h"

/* Shards store sets of these as bit masks, so a new one goes at the end. */
enum condition {
	IN_PIPE,
	IN_DIRECTORY,
	WHEN_COMPRESSED,
	FROM_32_BITS,
	WITH_COUNTERS,
	WITH_HW_IDX,
	WITH_DEFERRED_CALLCHAINS,
	WITH_ATTR_SIZE_0,
	CONDITION_COUNT,
};

/* "in pipe mode" */
extern const char *const condition_phrases[CONDITION_COUNT];

unsigned conditions_of(const struct listing *listing);

#endif
