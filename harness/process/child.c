#include "harness/process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/process/orphans.h"

enum {
	PIPE_SIZE = 256 << 10,
	CLOSE_RANGE_ON_EXEC = 1 << 2, /* older headers lack CLOSE_RANGE_CLOEXEC */
};

enum pipe_use {
	PIPE_OUTPUT,
	PIPE_ERRORS,
	PIPE_FAILURE, /* carries errno if the program cannot be started */
	PIPE_COUNT,
};

/* Built from nothing: a stray QEMU_VERSION, for one, makes qemu exit 0 without running. */
static char *const clean_environment[] = {
	"HOME=/nonexistent",
	"LC_ALL=C",
	"TZ=UTC0",
	"PERF_CONFIG=/dev/null",
	/* Left alone, a sanitizer exits 1, which would pass for a refusal. */
	"ASAN_OPTIONS=abort_on_error=1:detect_leaks=0",
	"UBSAN_OPTIONS=abort_on_error=1",
	NULL,
};

static void set_variable(struct words *environment, const char *setting)
{
	size_t length = strcspn(setting, "=") + 1;

	for (size_t i = 0; i < environment->count; i++) {
		if (!strncmp(environment->words[i], setting, length)) {
			free(environment->words[i]);
			environment->words[i] = xstrdup(setting);
			return;
		}
	}
	words_add(environment, setting);
}

static struct words environment_of(const struct process *process)
{
	struct words environment = { 0 };

	words_take(&environment, xasprintf("PATH=%s", search_path()));
	words_add_all(&environment, clean_environment);
	for (char *const *setting = process->environment; setting && *setting; setting++)
		set_variable(&environment, *setting);
	return environment;
}

const char *search_path(void)
{
	const char *path = getenv("PATH");

	return path ? path : "/usr/local/bin:/usr/bin:/bin";
}

static void close_descriptor(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* If we were started with a standard stream closed, a pipe must not take its number. */
static bool open_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		return false;
	for (int i = 0; i < 2; i++) {
		int low = ends[i];

		if (low <= STDERR_FILENO) {
			ends[i] = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
			close(low);
		}
	}
	return ends[0] >= 0 && ends[1] >= 0;
}

static bool lower_limit(uint8_t resource, uint64_t value)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return false;
	limit.rlim_max = MIN(limit.rlim_max, value);
	limit.rlim_cur = MIN(limit.rlim_cur, value);
	return !setrlimit(resource, &limit);
}

static bool apply_limits(const struct limits *limits)
{
	/* Not RLIMIT_AS: qemu reserves 4 GiB of addresses for a 32-bit guest. */
	return lower_limit(RLIMIT_CORE, 0) && (!limits->memory || !PROCESS_CAPS_MEMORY ||
					       lower_limit(RLIMIT_DATA, limits->memory));
}

static bool connect_streams(int pipes[][2])
{
	int null;

	if (dup2(pipes[PIPE_OUTPUT][1], STDOUT_FILENO) < 0 ||
	    dup2(pipes[PIPE_ERRORS][1], STDERR_FILENO) < 0)
		return false;
	null = open("/dev/null", O_RDONLY);
	if (null < 0 || dup2(null, STDIN_FILENO) < 0)
		return false;
	if (null != STDIN_FILENO)
		close(null);
#ifdef SYS_close_range
	syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_ON_EXEC);
#endif
	return true;
}

static void reset_signals(void)
{
	const struct sigaction standard = { .sa_handler = SIG_DFL };
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		sigaction(number, &standard, NULL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Runs in our memory while other threads go on: nothing here may allocate or lock. */
static __attribute__((noinline)) void become_program(const struct process *process,
						     char *const *environment, int pipes[][2])
{
	int cause;

	/* A session, not just a group, keeps it off our terminal too. */
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	reset_signals();
	if (connect_streams(pipes) && apply_limits(&process->limits) &&
	    (!process->directory || !chdir(process->directory)))
		execve(process->argv[0], process->argv, environment);
	cause = errno;
	(void)!write(pipes[PIPE_FAILURE][1], &cause, sizeof(cause));
}

/* posix_spawn() cannot set limits, and fork() would copy our page tables for every file. */
static pid_t spawn(const struct process *process, char *const *environment, int pipes[][2])
{
	sigset_t all, before;
	pid_t pid;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
	if (!pid) {
		become_program(process, environment, pipes); /* NOLINT(clang-analyzer-unix.Vfork) */
		_exit(EX_OSERR);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return pid;
}

/* Returns 0 once the program runs, or else an errno. */
static int launch(struct child *child, const struct process *process, int pipes[][2])
{
	SCOPED(words) environment = { 0 };
	int cause = 0;

	for (int i = 0; i < PIPE_COUNT; i++)
		if (!open_pipe(pipes[i]))
			return errno;
	fcntl(pipes[PIPE_OUTPUT][0], F_SETPIPE_SZ, PIPE_SIZE);
	environment = environment_of(process);
	child->pid = spawn(process, environment.words, pipes);
	if (child->pid < 0)
		cause = errno;
	close_descriptor(&pipes[PIPE_FAILURE][1]);
	while (read(pipes[PIPE_FAILURE][0], &cause, sizeof(cause)) < 0 && errno == EINTR)
		;
	return cause;
}

bool child_start(struct child *child, const struct process *process, struct error *error)
{
	int pipes[PIPE_COUNT][2];
	int cause;

	memset(pipes, -1, sizeof(pipes));
	*child = (struct child){ .pid = -1, .exit = -1 };
	orphans_expect();
	cause = launch(child, process, pipes);
	for (int i = 0; i < PIPE_COUNT; i++)
		close_descriptor(&pipes[i][1]);
	close_descriptor(&pipes[PIPE_FAILURE][0]);
	child->output = pipes[PIPE_OUTPUT][0];
	child->errors = pipes[PIPE_ERRORS][0];
	if (cause) {
		child_end(child);
		errno = cause;
		return fail_errno(error, EX_UNAVAILABLE, "cannot start %s", process->argv[0]);
	}
#ifdef SYS_pidfd_open
	child->exit = (int)syscall(SYS_pidfd_open, child->pid, 0);
#endif
	return true;
}

bool child_has_ended(const struct child *child)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/*
 * Kills and reaps a process or, if negative, our children in a group. One that
 * we may not kill, as behind sudo, is not waited for.
 */
static int kill_and_reap(pid_t who)
{
	int status = SIGKILL;

	for (;;) {
		pid_t reaped = waitpid(who, &status, WNOHANG);

		if (!reaped && !kill(who, SIGKILL))
			reaped = waitpid(who, &status, 0);
		if (reaped == who || !reaped || (reaped < 0 && errno != EINTR))
			return status;
	}
}

int child_end(struct child *child)
{
	int status = 0;

	if (child->pid > 0) {
		/* Until the leader is reaped, nobody else can have its number. */
		kill(-child->pid, SIGKILL);
		status = kill_and_reap(child->pid);
		kill_and_reap(-child->pid);
	}
	close_descriptor(&child->output);
	close_descriptor(&child->errors);
	close_descriptor(&child->exit);
	orphans_collect();
	return status;
}
