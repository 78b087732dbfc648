#include "generators/base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "generators/base/memory.h"

static atomic_int caught;
static int wakeup[2] = { -1, -1 };

static void note_signal(int number)
{
	int saved = errno;

	caught = number;
	(void)!write(wakeup[1], "", 1);
	errno = saved;
}

void interrupt_catch(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	const struct sigaction action = { .sa_handler = note_signal };

	if (pipe2(wakeup, O_CLOEXEC | O_NONBLOCK))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction old;

		sigaction(signals[i], &action, &old);
		/* Under nohup a hangup must stay ignored. */
		if (signals[i] == SIGHUP && old.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &old, NULL);
	}
}

bool interrupted(void)
{
	return caught != 0;
}

bool check_interrupt(struct error *error)
{
	return !interrupted() || fail(error, EX_TEMPFAIL, "interrupted");
}

int interrupt_descriptor(void)
{
	return wakeup[0];
}

void interrupt_resume(void)
{
	if (!caught)
		return;
	signal(caught, SIG_DFL);
	raise(caught);
}
