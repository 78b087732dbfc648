/*
 * Random values for every key below one key of the table, whether or not a layout
 * will take them.
 */
#ifndef SUITE_RANDOM_VALUES_H
#define SUITE_RANDOM_VALUES_H

#include "generators/format/keys.h"
#include "suite/cases/builder.h"
#include "suite/random/dice.h"

enum {
	RANDOM_CPU_COUNT = 16
};

/* See random.h for `wild`. */
void fill_at_random(struct dice *dice, struct node object, const struct key *key, bool wild);

#endif
