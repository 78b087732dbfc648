#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/container/parts.h"
#include "generators/generator.h"
#include "generators/listing/parse.h"
#include "harness/cli/command.h"
#include "harness/cli/destination.h"
#include "harness/cli/terminal.h"

struct feed {
	struct input *input;
	struct generator *generator;
	uint64_t line_count;
};

static bool take_line(void *context, struct value *line, struct error *error)
{
	struct feed *feed = context;
	const struct input *input = feed->input;

	if (feed->line_count++ % LINES_BETWEEN_PROGRESS == 0)
		progress_show_fraction(
			"Writing", input->size ? (double)input->offset / (double)input->size : 0);
	return generator_add(feed->generator, line, error);
}

static bool write_recording(struct input *input, const struct destination *destination,
			    const char *path, struct error *error)
{
	const struct generation generation = {
		.path = path,
		.name = destination_name(destination),
		.order = destination->order,
		.word = destination->word,
		.warn = print_warning,
	};
	struct feed feed = { .input = input, .generator = generator_new(&generation) };
	bool ok = parse_lines(input, take_line, &feed, error);

	/* The command before us in a pipeline has probably failed. */
	if (ok && !feed.line_count)
		ok = fail(error, EX_DATAERR, "%s: the listing is empty", input->name);
	if (ok && !generator_finish(feed.generator, error)) {
		ok = error->line && fail_within(error, "line %zu", error->line);
		if (error->status == EX_DATAERR)
			fail_within(error, "%s", input->name);
	}
	generator_free(feed.generator);
	return ok;
}

static bool run(void *settings, const struct arguments *arguments, struct error *error)
{
	const struct destination *destination = settings;
	const char *path = arguments->operands.words[0];
	SCOPED_BY(staging_end) struct staging staging = { 0 };
	SCOPED_BY(input_close) struct input input = { 0 };

	output_keep_as_private_as(path);
	return destination_check(destination, path, error) && input_open(&input, path, error) &&
	       staging_begin(&staging, destination->path, error) &&
	       write_recording(&input, destination, staging.path, error) &&
	       staging_commit(&staging, holds_only_parts, error);
}

const struct command gen_command = {
	.name = "gen",
	.summary = "Write a perf.data file from a listing",
	.usage = "LISTING --order le|be [--word 32|64] -o FILE",
	.description =
		"Writes the values of a listing as a recording. A LISTING of - is standard input. "
		"The form on its file line chooses a file, a pipe stream or a directory. An unknown "
		"key, or a value too wide for its field, is an error that gives the line and the "
		"key. FILE is replaced whole or not at all.",
	.examples = "perfconform gen sample.jsonl --order be -o be.data\n"
		    "# Edit a value of a recording\n"
		    "perfconform dump perf.data | sed 's/myhost/host/' |\n"
		    "  perfconform gen - --order le -o edited.data",
	.groups = (const struct option_group[]){ { .options = destination_options }, { 0 } },
	.settings_size = sizeof(struct destination),
	.operand = "LISTING",
	.run = run,
};
