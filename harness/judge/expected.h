/* The right answer for one file, as a cursor for each kind of line. */
#ifndef HARNESS_JUDGE_EXPECTED_H
#define HARNESS_JUDGE_EXPECTED_H

#include "generators/generator.h"

struct expected {
	/*
	 * The next line of a kind, which lasts until the next call for that kind.
	 * After NULL the kind is not asked for again.
	 */
	const struct line *(*next)(void *context, const char *kind);
	void *context;
};

/* Borrows the twin. */
struct expected expected_of_twin(const struct twin *twin);
void expected_release_twin(struct expected *expected);

#endif
