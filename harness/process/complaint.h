/* Keeps the line of a program's standard error that best says what went wrong, and the last few. */
#ifndef HARNESS_PROCESS_COMPLAINT_H
#define HARNESS_PROCESS_COMPLAINT_H

#include "generators/base/buffer.h"

enum {
	LAST_LINES_KEPT = 5,
	LAST_LINE_SIZE = 200,
};

/* Each is printable, and on one line. */
struct last_lines {
	char lines[LAST_LINES_KEPT][LAST_LINE_SIZE];
	size_t count;
};

/* Takes each line of standard error, or the first KiB of a longer one. */
typedef void error_handler(void *context, const char *line);

/* All zero is empty. It stays small however much it is fed. */
struct complaint {
	struct buffer line;
	struct buffer best;
	struct last_lines last;
	error_handler *handler; /* may be NULL */
	void *context;
	int rank;	/* of the best */
	bool continued; /* the best ended in a colon, so the next line belongs to it */
};

void complaint_feed(struct complaint *complaint, struct span bytes);
/* Writes the best line as a printable string, and releases the complaint. `last` stays valid. */
void complaint_finish(struct complaint *complaint, char *best, size_t size);

/* Offsets, counts and paths change with the file, so they are not compared. Either may be NULL. */
bool same_complaint(const char *a, const char *b);

#endif
