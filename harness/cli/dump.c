#include <sys/stat.h>
#include <unistd.h>

#include "harness/cli/command.h"
#include "harness/cli/terminal.h"
#include "harness/dump/dump.h"

struct dump_settings {
	unsigned format;
	unsigned generation;
	bool file_order;
};

enum {
	NO_GENERATION = BRSTACK_CURRENT + 1
};

static const struct cli_option options[] = {
	{ "format", .value = "FORMAT", .help = "What to print; the first is the default",
	  .parse = option_choice, .offset = offsetof(struct dump_settings, format),
	  .choices = dump_format_name },
	{ "perf-version", .value = "VERSION",
	  .help = "Print brstack as this perf does; the last is the default",
	  .parse = option_choice, .offset = offsetof(struct dump_settings, generation),
	  .choices = brstack_generation_name },
	{ "file-order",
	  .help = "Print brstack in the file's order, like the other formats, and not by time",
	  STORED_IN(dump_settings, file_order) },
	{ 0 },
};

/* Otherwise the text itself, or a pager, is on the terminal. */
static bool output_is_out_of_sight(void)
{
	struct stat status;

	return !isatty(STDOUT_FILENO) && !fstat(STDOUT_FILENO, &status) &&
	       (S_ISREG(status.st_mode) || S_ISCHR(status.st_mode));
}

static bool run(void *context, const struct arguments *arguments, struct error *error)
{
	const struct dump_settings *settings = context;
	const struct dump_request request = {
		.path = arguments->operands.words[0],
		.format = settings->format,
		.generation = (enum brstack_generation)MIN(settings->generation, BRSTACK_CURRENT),
		.file_order = settings->file_order,
		.warn = print_warning,
		.progress = output_is_out_of_sight() ? progress_show_fraction : NULL,
	};
	SCOPED_BY(output_abandon) struct output output = { 0 };

	if (settings->generation != NO_GENERATION &&
	    strcmp(dump_format_name(settings->format), "brstack"))
		return fail(error, EX_USAGE, "--perf-version goes with --format brstack");
	output_keep_as_private_as(request.path);
	return output_open(&output, "-", NULL, error) && dump_recording(&request, &output, error) &&
	       output_close(&output, error);
}

const struct command dump_command = {
	.name = "dump",
	.summary = "Print a recording with the reference decoder",
	.usage = "FILE [--format FORMAT]",
	.description =
		"Prints a perf.data file, pipe stream or directory of either byte order. A FILE of - "
		"is standard input. Of a damaged file it prints what is intact, names the offset "
		"and the cause, and exits with 65.\n\n"
		"The listing has every value, as JSON Lines that gen reads. brstack is the text of "
		"perf script -F brstack. csv has a row for each branch, with its flags and counts. "
		"counters has the cycles and a histogram of events for each block of code.",
	.examples = "perfconform dump perf.data\n"
		    "# What an older perf would print\n"
		    "perfconform dump perf.data --format brstack --perf-version 5.10",
	.groups = (const struct option_group[]){ { .options = options }, { 0 } },
	.settings_size = sizeof(struct dump_settings),
	.defaults = &(const struct dump_settings){ .generation = NO_GENERATION },
	.operand = "FILE",
	.run = run,
};
