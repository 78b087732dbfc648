/*
 * Runs a program that we do not trust to end, to stay small or to keep quiet: in
 * its own process group, with a clean environment and no core files. When
 * process_run() returns, its group is gone; whatever left the group goes as soon
 * as no other call is running. Safe in any thread.
 */
#ifndef HARNESS_PROCESS_PROCESS_H
#define HARNESS_PROCESS_PROCESS_H

#include "generators/base/buffer.h"
#include "generators/base/words.h"
#include "harness/process/complaint.h"

/* Shadow memory counts as data, and a sanitized build's tests run that build as a decoder. */
#ifdef SANITIZED
#define PROCESS_CAPS_MEMORY false
#else
#define PROCESS_CAPS_MEMORY true
#endif

/* Zero is no limit. */
struct limits {
	double seconds;
	uint64_t memory; /* bytes */
	uint64_t output; /* bytes, standard output and error together */
	uint64_t line;	 /* bytes of standard output without a newline */
};

/* Takes a line without its newline, which lasts until it returns. False ends the process. */
typedef bool text_handler(void *context, struct span line);

struct process {
	char *const *argv; /* argv[0] is a path; nothing is searched for, and no shell used */
	char *const *environment; /* NAME=VALUE, over the clean defaults; may be NULL */
	const char *directory;	  /* NULL keeps ours */
	struct limits limits;
	text_handler *handler; /* for standard output; NULL discards it */
	void *context;
	bool keeps_newlines;	   /* so the handler gets every byte */
	error_handler *take_error; /* may be NULL */
	void *error_context;
};

enum process_end {
	ENDED_BY_EXIT,
	ENDED_BY_SIGNAL,
	ENDED_BY_DEADLINE,
	ENDED_BY_FLOOD,
	ENDED_BY_HANDLER,
	ENDED_BY_INTERRUPT,
};

struct process_status {
	enum process_end kind;
	int code;		  /* the exit status or the signal */
	char complaint[512];	  /* one line of standard error, for display only */
	struct last_lines errors; /* of standard error */
};

/* Fails only if the program could not be started. */
bool process_run(const struct process *process, struct process_status *ended, struct error *error);

/* Our PATH, the only variable that a child inherits. */
const char *search_path(void) NEVER_NULL;

#endif
