#include "generators/convert.h"

#include <unistd.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/container/parts.h"
#include "harness/cli/command.h"
#include "harness/cli/destination.h"
#include "harness/cli/terminal.h"

struct convert_settings {
	struct destination destination;
	bool drop_unknown, keep_bytes;
};

static const struct cli_option options[] = {
	{ "drop-unknown", .help = "Leave out records of unknown types, instead of refusing them",
	  STORED_IN(convert_settings, drop_unknown) },
	{ "keep-bytes",
	  .help = "Leave tracing data, tracepoint payloads and stack dumps in the old byte order",
	  STORED_IN(convert_settings, keep_bytes) },
	{ 0 },
};

static const struct option_group groups[] = {
	{ destination_options, .offset = offsetof(struct convert_settings, destination) },
	{ .options = options },
	{ 0 },
};

static void warn_of_kcore(const char *input)
{
	AUTO_FREE char *path = xasprintf("%s/kcore_dir", input);

	if (!access(path, F_OK))
		warn_through(print_warning,
			     "%s: not copied; perf looks for it in the new directory", path);
}

static bool run(void *context, const struct arguments *arguments, struct error *error)
{
	const struct convert_settings *settings = context;
	const struct destination *destination = &settings->destination;
	struct conversion conversion = {
		.input = arguments->operands.words[0],
		.name = destination_name(destination),
		.order = destination->order,
		.word = destination->word,
		.drop_unknown = settings->drop_unknown,
		.contents = settings->keep_bytes ? CONTENTS_KEPT : CONTENTS_REORDERED,
		.warn = print_warning,
		.progress = progress_show_fraction,
	};
	SCOPED_BY(staging_end) struct staging staging = { 0 };
	bool ok = destination_check(destination, conversion.input, error) &&
		  staging_begin(&staging, destination->path, error);

	output_keep_as_private_as(conversion.input);
	conversion.path = staging.path;
	if (!ok || !convert_recording(&conversion, error))
		return false;
	warn_of_kcore(conversion.input);
	return staging_commit(&staging, holds_only_parts, error);
}

const struct command convert_command = {
	.name = "convert",
	.summary = "Rewrite a recording in another byte order or word size",
	.usage = "FILE --order le|be [--word 32|64] -o FILE",
	.description =
		"Rewrites a perf.data file, pipe stream or directory as a machine of another byte "
		"order or word size would have written it. A FILE of - is standard input.\n\n"
		"perf says of the output what it says of the input: tracing data and the payloads "
		"that it describes are reordered, and so are stack dumps. AUX data and raw data "
		"without a description keep their bytes, with a warning. A feature that cannot be "
		"reordered is dropped with a warning. Damaged input is refused. The input is never "
		"overwritten, and the output appears whole or not at all.",
	.examples = "perfconform convert perf.data --order be -o be.data",
	.groups = groups,
	.settings_size = sizeof(struct convert_settings),
	.operand = "FILE",
	.run = run,
};
