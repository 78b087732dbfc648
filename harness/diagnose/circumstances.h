/* What sends a decoder down another path, so that one field can fail for two reasons. */
#ifndef HARNESS_DIAGNOSE_CIRCUMSTANCES_H
#define HARNESS_DIAGNOSE_CIRCUMSTANCES_H

#include "generators/listing/listing.h"

enum circumstance {
	IN_PIPE,
	IN_DIRECTORY,
	WHEN_COMPRESSED,
	FROM_32_BITS,
	WITH_COUNTERS,
	WITH_HW_IDX,
	WITH_DEFERRED_CALLCHAINS,
	WITH_ATTR_SIZE_0,
	CIRCUMSTANCE_COUNT,
};

/* As reports store them: "pipe". */
extern const char *const circumstance_names[CIRCUMSTANCE_COUNT];
/* "in pipe mode" */
extern const char *const circumstance_phrases[CIRCUMSTANCE_COUNT];

unsigned circumstances_of(const struct listing *listing);

#endif
