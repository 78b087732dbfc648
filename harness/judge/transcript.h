/* All that a command printed for one file, and how it ended. It is kept on disk, not in memory. */
#ifndef HARNESS_JUDGE_TRANSCRIPT_H
#define HARNESS_JUDGE_TRANSCRIPT_H

#include <regex.h>
#include <sha2.h>
#include <stdio.h>

#include "harness/decoders/decoder.h"
#include "harness/results/results.h"

/* The lines that do not count. All zero is none. */
struct ignored_lines {
	regex_t *patterns;
	size_t count;
};

/* The pattern is an extended regular expression. */
bool ignored_lines_add(struct ignored_lines *ignored, const char *pattern, struct error *error);
void ignored_lines_release(struct ignored_lines *ignored);

/* All zero is empty. */
struct transcript {
	struct decoder_status status;
	FILE *text; /* standard output, without the ignored lines */
	uint64_t line_count;
	uint8_t digest[SHA256_DIGEST_LENGTH];
	uint64_t unordered_digest; /* the same for any order of the lines */
};

/*
 * Runs the decoder on the task's file. The task's directory is spelled "." in the text.
 * It fails only for a fault of the setup. Release the transcript after a failure too.
 */
bool transcript_take(struct transcript *transcript, const struct decoder *decoder, struct task task,
		     const struct ignored_lines *ignored, struct error *error);
void transcript_release(struct transcript *transcript);

static inline bool transcript_is_whole(const struct transcript *transcript)
{
	return transcript->status.kind == DECODER_FINISHED;
}

/* Whether they end alike, and have the same text if they are whole. */
bool transcripts_agree(const struct transcript *a, const struct transcript *b);
/* Whether it says something that the other does not: more than to drop or to reorder lines. */
bool transcript_adds_to(const struct transcript *transcript, const struct transcript *other);
/* 0 unless it is whole. */
uint64_t transcript_digest(const struct transcript *transcript);
/* How two that do not agree differ, as a miss of the field "output". The caller releases it. */
struct miss transcript_difference(const struct transcript *expected, const struct transcript *got);

#endif
