/* What we say to the person at the terminal. These are safe in any thread. */
#ifndef HARNESS_CLI_TERMINAL_H
#define HARNESS_CLI_TERMINAL_H

#include "generators/base/buffer.h"

/* One printable line on standard error. */
void print_failure(const struct error *error);
warning_handler print_warning;

/* Writes to standard output, where a closed pipe or a full disk is an error. */
bool print_and_release(struct buffer *text, struct error *error);

/*
 * A line on standard error, if that is a terminal. It appears once the work has
 * taken a moment and changes ten times a second, so call it as often as you like.
 */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);
/* `done` is from 0 to 1; 0 means that the total is unknown. */
void progress_show_fraction(const char *activity, double done);
/* Call this before writing to standard output. The functions above do so themselves. */
/* Where progress cannot be drawn, as in a CI job's log, prints it as a line now and then. */
void progress_log(const char *text, int64_t now_ms);
int64_t clock_ms(void);
void progress_clear(void);

#endif
