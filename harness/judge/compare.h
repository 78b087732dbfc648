/* One line of a decoder's against the line that it should have been. */
#ifndef HARNESS_JUDGE_COMPARE_H
#define HARNESS_JUDGE_COMPARE_H

#include "harness/judge/observations.h"
#include "harness/judge/sight.h"

struct comparison {
	const struct selection *shows, *focus;
	const struct selection *declared; /* for any file, which may be more than `shows` */
	bool may_omit; /* leaving a member out is no fault, since it invents nothing */
	bool adapted;  /* the lines are an adapter's, whose numbers may be partial */
	observer *observe;
	void *observer_context;
	struct arena *scratch;

	/* What has been found so far. */
	struct misses misses;
	uint64_t lines, compared, focus_compared;
	struct sight sight;
	enum unshown unseen_because; /* of the first focus value that was not compared */
};

/* `got` may be the expected tree itself, which only counts and observes it. */
void compare_line(struct comparison *comparison, const struct key_step *at,
		  const struct line *expected, const struct value *got);
/* These two say what compare_line() would find, and note nothing. */
bool line_agrees(struct comparison *comparison, const struct key_step *at,
		 const struct line *expected, const struct value *got);
/* Counts the wrong values in those fields that have had no miss so far. */
size_t count_new_differences(struct comparison *comparison, const struct key_step *at,
			     const struct line *expected, const struct value *got);
/* Counts a value that was compared in some other way. */
void count_compared(struct comparison *comparison, const struct key *key);
/* For a line that the decoder did not print, and did not have to. */
void pass_over_line(struct comparison *comparison, const struct key_step *at,
		    const struct line *expected);
/* Whether it must be told if a value of this key is not compared. */
bool is_watched(const struct comparison *comparison, const struct key *key);

#endif
