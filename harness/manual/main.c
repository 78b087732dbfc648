/* Run by the build: writes the man pages and the completion script into a directory. */

#include "generators/base/output.h"
#include "harness/cli/terminal.h"
#include "harness/manual/manual.h"

static bool write_all(const char *directory, struct error *error)
{
	SCOPED(buffer) overview = { 0 }, completion = { 0 };

	for (const struct command *const *command = commands; *command; command++) {
		AUTO_FREE char *name = xasprintf("perfconform-%s.1", (*command)->name);
		SCOPED(buffer) page = { 0 };

		print_command_page(&page, *command);
		if (!write_file_in(directory, name, span_of_buffer(&page), error))
			return false;
	}
	print_overview_page(&overview);
	print_bash_completion(&completion);
	return write_file_in(directory, "perfconform.1", span_of_buffer(&overview), error) &&
	       write_file_in(directory, "perfconform.bash", span_of_buffer(&completion), error);
}

int main(int argc, char **argv)
{
	struct error error = { 0 };

	if (argc != 2)
		fail(&error, EX_USAGE, "usage: write-manual DIRECTORY");
	else if (write_all(argv[1], &error))
		return EX_OK;
	print_failure(&error);
	return error.status;
}
