#include "harness/cli/terminal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "generators/base/output.h"
#include "generators/base/text.h"

enum {
	PROGRESS_DELAY_MS = 300,
	PROGRESS_INTERVAL_MS = 100,
	LOG_INTERVAL_MS = 30000,
	DEFAULT_COLUMNS = 80,
};

static const char erase_line[] = "\r\033[K";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t progress_due_ms; /* 0 before the first call */
static bool progress_visible;

static bool understands_escapes(int fd)
{
	const char *terminal = getenv("TERM");

	return isatty(fd) && terminal && strcmp(terminal, "dumb") != 0;
}

void progress_clear(void)
{
	pthread_mutex_lock(&lock);
	if (progress_visible)
		fputs(erase_line, stderr);
	progress_visible = false;
	pthread_mutex_unlock(&lock);
}

int64_t clock_ms(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static bool progress_is_due(void)
{
	int64_t now = clock_ms();

	if (!progress_due_ms)
		progress_due_ms = now + PROGRESS_DELAY_MS;
	if (now < progress_due_ms)
		return false;
	progress_due_ms = now + PROGRESS_INTERVAL_MS;
	/* A job in the background must not draw over the shell's prompt. */
	return understands_escapes(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp();
}

/* A line that wraps could not be erased. */
static void draw_progress(const char *text)
{
	AUTO_FREE char *shown = printable_excerpt(span_of_string(text), SIZE_MAX);
	struct winsize window = { 0 };

	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) || !window.ws_col)
		window.ws_col = DEFAULT_COLUMNS;
	fprintf(stderr, "%s%.*s", erase_line, window.ws_col - 1, shown);
	progress_visible = true;
}

void progress_show(const char *format, ...)
{
	char text[256];
	va_list args;

	pthread_mutex_lock(&lock);
	if (progress_is_due()) {
		va_start(args, format);
		vsnprintf(text, sizeof(text), format, args);
		va_end(args);
		draw_progress(text);
	}
	pthread_mutex_unlock(&lock);
}

void progress_log(const char *text, int64_t now_ms)
{
	static int64_t last_ms;

	if (last_ms && now_ms < last_ms + LOG_INTERVAL_MS)
		return;
	if (last_ms && !understands_escapes(STDERR_FILENO))
		fprintf(stderr, "perfconform: %s\n", text);
	last_ms = now_ms;
}

void progress_show_fraction(const char *activity, double done)
{
	if (done > 0)
		progress_show("%s: %.0f%%", activity, 100 * MIN(done, 1));
	else
		progress_show("%s...", activity);
}

void print_failure(const struct error *error)
{
	progress_clear();
	print_complaint("perfconform", error->message);
}

void print_warning(const char *message)
{
	progress_clear();
	print_complaint("perfconform: warning", message);
}

bool print_and_release(struct buffer *text, struct error *error)
{
	bool ok;

	progress_clear();
	ok = write_file("-", span_of_buffer(text), error);
	buffer_release(text);
	return ok;
}
