/* The right answer for one file, as a cursor for each kind of line. */
#ifndef HARNESS_JUDGE_EXPECTED_H
#define HARNESS_JUDGE_EXPECTED_H

#include "generators/generator.h"

/* How unlike the decoder's line this one is. At 0 no better one is looked for. */
typedef size_t line_distance(void *context, const struct line *line);

struct expected {
	/*
	 * The next line of a kind, which lasts until the next call for that kind.
	 * After NULL the kind is not asked for again.
	 */
	const struct line *(*next)(void *context, const char *kind);
	void *context;

	/*
	 * These two are NULL unless lines may come in another order. The first puts the latest
	 * line back and takes the nearest of `got`'s time instead, or the next if none has it.
	 * The second is the latest line's index among those of its kind.
	 */
	const struct line *(*exchange)(void *context, const char *kind, const struct value *got,
				       line_distance *distance, void *distance_context);
	uint64_t (*ordinal)(void *context, const char *kind);
};

/* The time by which perf sorts a record, from a loose line too. False if it has none. */
bool time_of_line(const struct value *line, uint64_t *time);

/* The cursors borrow the lines. */
struct expected expected_of_lines(const struct expected_lines *lines);
void expected_release_lines(struct expected *expected);

#endif
