/* A decoder's output for one file, as it streams by, to a verdict. */
#ifndef HARNESS_JUDGE_JUDGE_H
#define HARNESS_JUDGE_JUDGE_H

#include "harness/decoders/decoder.h"
#include "harness/judge/expected.h"
#include "harness/judge/observations.h"
#include "harness/judge/sight.h"

/* What a decoder is held to. All of it must outlast the judge. */
struct judge_options {
	struct expected expected; /* of a damaged file, what it held before */
	enum expectation expect;
	const struct selection *shows;
	const struct selection *declared; /* for any file; NULL is the same as `shows` */
	const struct selection *focus;	  /* if it is empty, any value will do for a pass */
	observer *observe;		  /* may be NULL */
	void *observer_context;
	struct sight *sight; /* is filled at the end, for the caller to release; may be NULL */
};

struct judge;

struct judge *judge_new(const struct judge_options *options);
/* The handlers of a task. None stops the decoder: how it ends is still to be seen. */
bool judge_take_text(void *judge, struct span text);
bool judge_take_line(void *judge, const struct value *line);
bool judge_take_profile(void *judge, const struct value *line);
/* Fills an empty result for a decoder that did not finish. */
void judge_ending(const struct decoder_status *status, struct file_result *file);
/* Fills an empty result, and frees the judge. */
void judge_conclude(struct judge *judge, const struct decoder_status *status,
		    struct file_result *file);

#endif
