#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "generators/base/interrupt.h"
#include "harness/cli/help.h"
#include "harness/cli/terminal.h"
#include "harness/version.h"

/* Otherwise a file that we open could take the place of a closed standard stream. */
static void reserve_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && errno == EBADF)
			(void)!open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void do_nothing(int number)
{
	(void)number;
}

/* A handler, because the decoders that we start would inherit SIG_IGN. */
static void let_writes_fail(void)
{
	const struct sigaction action = { .sa_handler = do_nothing, .sa_flags = SA_RESTART };

	sigaction(SIGPIPE, &action, NULL);
	sigaction(SIGXFSZ, &action, NULL);
}

static int conclude(bool ok, const struct error *error)
{
	progress_clear();
	if (!ok && error->message[0] && !interrupted())
		print_failure(error);
	if (ok)
		return EX_OK;
	return error->status ? error->status : EX_SOFTWARE;
}

static int conclude_usage(const struct error *error, const char *command)
{
	print_failure(error);
	fprintf(stderr, "Try 'perfconform %s%s--help'.\n", command, *command ? " " : "");
	return EX_USAGE;
}

static int print_text(struct buffer *text)
{
	struct error error = { 0 };

	return conclude(print_and_release(text, &error), &error);
}

static bool run_described(const struct command *command, void *settings,
			  struct arguments *arguments, struct error *error)
{
	if (!arguments_take_description(command, settings, arguments, error))
		return false;
	if (command->run(settings, arguments, error))
		return true;
	/* The option that is at fault may be one of its keys. */
	if (arguments->description && error->status == EX_USAGE)
		fail_within(error, "with %s", arguments->description);
	return false;
}

static int run_command(const struct command *command, char *const *words)
{
	void *settings = xcalloc(1, command->settings_size + 1);
	struct arguments arguments;
	struct error error = { 0 };
	struct buffer text = { 0 };
	int status;

	if (!arguments_parse(command, words, settings, &arguments, &error)) {
		status = conclude_usage(&error, command->name);
	} else if (arguments.help) {
		help_for_command(&text, command);
		status = print_text(&text);
	} else {
		status = conclude(run_described(command, settings, &arguments, &error), &error);
	}
	arguments_release(command, settings, &arguments);
	free(settings);
	return status;
}

static int dispatch(char *const *words)
{
	const struct command *command;
	struct error error = { 0 };
	struct buffer text = { 0 };

	if (!words[0]) {
		help_overview(&text);
		fputs(buffer_string(&text), stderr);
		buffer_release(&text);
		return EX_USAGE;
	}
	if (!strcmp(words[0], "--version")) {
		buffer_add_string(&text, "perfconform " PERFCONFORM_VERSION "\n");
		return print_text(&text);
	}
	if (!strcmp(words[0], "--help") || !strcmp(words[0], "-h"))
		command = command_find("help", &error);
	else
		command = command_find(words[0], &error);
	return command ? run_command(command, words + 1) : conclude_usage(&error, "");
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 1)
		return EX_USAGE;
	reserve_standard_streams();
	let_writes_fail();
	interrupt_catch();
	status = dispatch(argv + 1);
	interrupt_resume();
	return status;
}
