#include "harness/process/process.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "generators/base/interrupt.h"
#include "generators/listing/parse.h"
#include "harness/process/child.h"

enum {
	READ_SIZE = 64 << 10,
	LONGEST_WAIT_MS = 1000,
	/* After the exit a filter that it started may still write, but a daemon never will. */
	LINGER_MS = 250,
	/* Only where the kernel cannot tell poll() of an exit. */
	EXIT_CHECK_MS = 2,
};

struct watch {
	const struct process *process;
	struct child child;
	bool exited;
	enum process_end ended; /* ENDED_BY_EXIT, until we end it ourselves */
	double clock;
	double seconds_used;
	uint64_t output_used;
	struct buffer unfinished_line;
	struct complaint complaint;
};

static double monotonic_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A gap much longer than any wait of ours means Ctrl-Z, which is not the program's fault. */
static void charge_time(struct watch *watch)
{
	double now = monotonic_seconds();

	watch->seconds_used += MIN(now - watch->clock, 2 * LONGEST_WAIT_MS / 1e3);
	watch->clock = now;
}

/* Reads what is there into `room`, and closes the stream at its end. */
static size_t read_stream(struct watch *watch, int *fd, uint8_t *room)
{
	uint64_t limit = watch->process->limits.output;
	ssize_t got = read(*fd, room, READ_SIZE);

	if (got <= 0) {
		if (!got || errno != EINTR) {
			close(*fd);
			*fd = -1;
		}
		return 0;
	}
	watch->output_used += (uint64_t)got;
	if (limit && watch->output_used > limit)
		watch->ended = ENDED_BY_FLOOD;
	return (size_t)got;
}

static void read_errors(struct watch *watch)
{
	uint8_t bytes[READ_SIZE];
	size_t size = read_stream(watch, &watch->child.errors, bytes);

	complaint_feed(&watch->complaint, (struct span){ bytes, size });
}

static void read_output(struct watch *watch)
{
	const struct process *process = watch->process;
	struct buffer *text = &watch->unfinished_line;
	uint8_t *unsearched = buffer_room(text, READ_SIZE);
	size_t size = read_stream(watch, &watch->child.output, unsearched);
	uint8_t *line = text->bytes, *end = unsearched + size, *newline;

	if (!process->handler || watch->ended != ENDED_BY_EXIT)
		return;
	text->size += size;
	while ((newline = memchr(unsearched, '\n', (size_t)(end - unsearched)))) {
		size_t length = (size_t)(newline - line) + process->keeps_newlines;

		if (!process->handler(process->context, (struct span){ line, length })) {
			watch->ended = ENDED_BY_HANDLER;
			return;
		}
		line = unsearched = newline + 1;
	}
	buffer_drop_front(text, (size_t)(line - text->bytes));
	if (text->size > LINE_SIZE_LIMIT ||
	    (process->limits.line && text->size > process->limits.line))
		watch->ended = ENDED_BY_FLOOD;
}

static int wait_milliseconds(const struct watch *watch)
{
	double limit = watch->process->limits.seconds;
	double left = 1e3 * (limit - watch->seconds_used) + 1;
	int longest = watch->child.exit < 0 ? EXIT_CHECK_MS : LONGEST_WAIT_MS;

	if (watch->exited)
		return LINGER_MS;
	return limit > 0 && left < longest ? (int)left : longest;
}

/* Waits for one round of news. False once there will be no more. */
static bool listen_once(struct watch *watch)
{
	struct child *child = &watch->child;
	struct pollfd sources[] = {
		{ .fd = child->output, .events = POLLIN },
		{ .fd = child->errors, .events = POLLIN },
		{ .fd = watch->exited ? -1 : child->exit, .events = POLLIN },
		{ .fd = interrupt_descriptor(), .events = POLLIN },
	};

	if (!poll(sources, ARRAY_SIZE(sources), wait_milliseconds(watch)) && watch->exited)
		return false;
	if (sources[1].revents)
		read_errors(watch);
	if (sources[0].revents)
		read_output(watch);
	if (sources[2].revents || (child->exit < 0 && child_has_ended(child)))
		watch->exited = true;
	return !watch->exited || child->output >= 0 || child->errors >= 0;
}

static void listen_to_the_end(struct watch *watch)
{
	double limit = watch->process->limits.seconds;

	watch->clock = monotonic_seconds();
	while (listen_once(watch) && watch->ended == ENDED_BY_EXIT && !interrupted()) {
		charge_time(watch);
		/* What a program wrote before it exited in time still deserves to be read. */
		if (limit > 0 && watch->seconds_used >= limit + (watch->exited ? 1 : 0)) {
			watch->ended = ENDED_BY_DEADLINE;
			return;
		}
	}
}

static void settle_status(struct watch *watch, int status, struct process_status *ended)
{
	const struct process *process = watch->process;

	ended->kind = interrupted() ? ENDED_BY_INTERRUPT : watch->ended;
	if (ended->kind != ENDED_BY_EXIT)
		return;
	if (WIFSIGNALED(status)) {
		ended->kind = ENDED_BY_SIGNAL;
		ended->code = WTERMSIG(status);
		return;
	}
	ended->code = WEXITSTATUS(status);
	/* After a failure, a last line without its newline was most likely cut short. */
	if (!ended->code && watch->unfinished_line.size &&
	    !process->handler(process->context, span_of_buffer(&watch->unfinished_line)))
		ended->kind = ENDED_BY_HANDLER;
}

bool process_run(const struct process *process, struct process_status *ended, struct error *error)
{
	struct watch watch = { .process = process,
			       .ended = ENDED_BY_EXIT,
			       .complaint = { .handler = process->take_error,
					      .context = process->error_context } };

	*ended = (struct process_status){ .kind = ENDED_BY_INTERRUPT };
	if (interrupted())
		return true;
	if (!child_start(&watch.child, process, error))
		return false;
	listen_to_the_end(&watch);
	settle_status(&watch, child_end(&watch.child), ended);
	complaint_finish(&watch.complaint, ended->complaint, sizeof(ended->complaint));
	ended->errors = watch.complaint.last;
	buffer_release(&watch.unfinished_line);
	return true;
}
