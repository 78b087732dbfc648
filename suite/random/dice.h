/*
 * Random numbers that a seed fixes on every host. Roll once in a statement: C orders
 * little else.
 */
#ifndef SUITE_RANDOM_DICE_H
#define SUITE_RANDOM_DICE_H

#include <stdbool.h>
#include <stdint.h>

struct dice {
	uint64_t state;
};

/* SplitMix64. */
static inline uint64_t roll(struct dice *dice)
{
	uint64_t mixed = dice->state += UINT64_C(0x9e3779b97f4a7c15);

	mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
	return mixed ^ mixed >> 31;
}

/* Both ends included; they must span less than all 64 bits. */
static inline uint64_t roll_between(struct dice *dice, uint64_t least, uint64_t most)
{
	return least + roll(dice) % (most - least + 1);
}

static inline bool one_in(struct dice *dice, uint64_t chances)
{
	return roll(dice) % chances == 0;
}

#endif
