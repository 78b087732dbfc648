/*
 * Why a decoder is wrong, in two steps. As each case ends, what the judge saw is
 * reduced to field evidence and bit sources, which add up in any order and so also across
 * shards. The causes and bit maps then follow from the results alone.
 */
#ifndef HARNESS_DIAGNOSE_DIAGNOSE_H
#define HARNESS_DIAGNOSE_DIAGNOSE_H

#include "harness/judge/observations.h"
#include "harness/results/results.h"

/* For a judged file of a case whose `circumstances` are set. */
void diagnosis_gather(struct results *results, struct case_result *result, enum byte_order order,
		      const struct observations *observations);
/* Adds the evidence and bit sources of a shard to those of the whole. */
void diagnosis_merge(struct results *whole, const struct results *shard);

/* Replaces the causes and the bit maps. */
void diagnose(struct results *results);

#endif
