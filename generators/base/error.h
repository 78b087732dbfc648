/*
 * Errors travel up as one message and the exit status that it deserves.
 * Only the command line prints them.
 */
#ifndef GENERATORS_BASE_ERROR_H
#define GENERATORS_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <sysexits.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

struct error {
	int status;  /* from sysexits.h; 0 while nothing has failed */
	size_t line; /* of the input, if an earlier one than the line in hand is at fault; else 0 */
	char message[1024];
};

/* For a call whose failure needs no message. */
#define IGNORED_ERROR (&(struct error){ 0 })

/* These return false, so that a caller can write "return fail(...)". */
bool fail(struct error *error, int status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Appends the text of errno. */
bool fail_errno(struct error *error, int status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts a place, such as a file and line, in front of the message. */
bool fail_within(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The analyzer sees one file at a time, and would follow paths on which these return true. */
#if defined(__clang_analyzer__) && !defined(DEFINING_FAIL)
static inline bool known_false(bool result)
{
	(void)result;
	return false;
}
#define fail(...) known_false(fail(__VA_ARGS__))
#define fail_errno(...) known_false(fail_errno(__VA_ARGS__))
#define fail_within(...) known_false(fail_within(__VA_ARGS__))
#endif

typedef void warning_handler(const char *message);
/* `done` is from 0 to 1, and 0 if nobody can tell. */
typedef void progress_handler(const char *activity, double done);

/* A progress handler looks at the clock, which costs too much to do for each line. */
enum {
	LINES_BETWEEN_PROGRESS = 256
};

/* A null handler discards the warning. */
void warn_through(warning_handler *handler, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
