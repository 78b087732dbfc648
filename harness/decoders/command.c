/* The user's own command as a decoder. */
#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "harness/decoders/decoder.h"
#include "harness/decoders/provide_perf.h"
#include "harness/results/results.h"

enum {
	LONGEST_NAME = 60,
	LONGEST_WORD = 200,
};

void command_list_words(char *const *command, struct words *words)
{
	SCOPED(words) paths = { 0 };

	for (; *command; command++)
		words_add_pieces(&paths, *command, " \t\n'\";&|()");
	for (size_t i = 0; i < paths.count; i++)
		words_take(words, printable_excerpt(span_of_string(basename(paths.words[i])),
						    LONGEST_WORD));
}

/* Two commands never share a name: if it leaves out a directory or an end, it gets a digest. */
static char *command_name(char *const *command)
{
	const char *program = command[0] + (strncmp(command[0], "./", 2) ? 0 : 2);
	SCOPED(buffer) whole = { 0 }, words = { 0 };
	AUTO_FREE char *shown = NULL;

	buffer_add_string(&whole, program);
	for (size_t i = 1; command[i]; i++)
		buffer_printf(&whole, "%c%s", 0, command[i]);
	buffer_add_string(&words, basename(program));
	buffer_add_shell_words(&words, command + 1);
	shown = printable_excerpt(span_of_buffer(&words), LONGEST_NAME);
	if (!strchr(program, '/') && words.size <= LONGEST_NAME)
		return xstrdup(shown);
	return xasprintf("%s [%08" PRIx64 "]", shown, short_digest(span_of_buffer(&whole)) >> 32);
}

/* The command is that perf, or starts it. Either way it is the perf that reads the file. */
static bool find_with_perf(struct decoder *decoder, struct error *error)
{
	const char *name = decoder->options->command[0];
	SCOPED(provided_perf) perf = { 0 };

	if (!provide_perf(decoder, &perf, error) ||
	    !program_find(&decoder->program, strcmp(name, "perf") ? name : perf.launcher, NULL,
			  NULL, error))
		return false;
	decoder->reader_path = xstrdup(perf.found.program.path);
	decoder->version = xstrdup(perf.found.version);
	decoder->program.target = perf.found.program.target;
	decoder->program.target_stated = perf.found.program.target_stated;
	return true;
}

static bool open_command(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;

	if (!options->command || !options->command[0] || !*options->command[0])
		return fail(error, EX_USAGE, "give the decoder's command after --");
	decoder->name = command_name(options->command);
	command_list_words(options->command, &decoder->command);
	/* Launchers such as rustup's and pyenv's find their programs through HOME. */
	if (getenv("HOME"))
		words_take(&decoder->environment, xasprintf("HOME=%s", getenv("HOME")));
	words_add_all(&decoder->arguments, options->command + 1);
	if (!(options->perf ? find_with_perf : find_command)(decoder, error))
		return false;
	decoder->is_perf = !strcmp(basename(decoder->program.path), "perf");
	if (!decoder->reader_path)
		decoder->reader_path = xstrdup(decoder->program.path);
	return selection_add(&decoder->shows, "*", error);
}

static bool decode_with_command(const struct decoder *decoder, const struct task *task,
				struct decoder_status *status, struct error *error)
{
	return decoder_run_protocol(decoder, task, decoder->arguments.words, status, error);
}

const struct decoder_type command_decoder = {
	.name = "command",
	.open = open_command,
	.decode = decode_with_command,
};
