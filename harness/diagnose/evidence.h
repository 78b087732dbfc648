/* A run's evidence, sorted by field, order and circumstances. */
#ifndef HARNESS_DIAGNOSE_EVIDENCE_H
#define HARNESS_DIAGNOSE_EVIDENCE_H

#include "harness/results/results.h"

/* How many bits of wrong answers a hypothesis must predict before it is named. */
enum {
	BITS_TO_NAME = 2,	  /* if it also fits all else that the decoder gave for the field */
	BITS_TO_NAME_SHIFT = 16,  /* if it may look for them anywhere in the record */
	BITS_TO_STAND_ALONE = 24, /* if it does not hold elsewhere */
};

/* Counts that are only compared with thresholds stop here. */
enum {
	EVIDENCE_COUNT_MAX = 1 << 20
};

/* Adds what `more` says to what `sum` does. */
void evidence_combine(struct field_evidence *sum, const struct field_evidence *more);
/* NULL if no value of the field was compared in such files. */
const struct field_evidence *evidence_find(const struct results *results, const char *field,
					   enum byte_order order, unsigned circumstances);

#endif
