/* The decoders that print a listing themselves: the user's command, and our reference. */
#include <sha2.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "harness/decoders/decoder.h"
#include "harness/decoders/provide_perf.h"
#include "harness/version.h"

enum {
	LONGEST_NAME = 60,
	LONGEST_WORD = 200,
};

void command_list_words(char *const *command, struct words *words)
{
	static const char separators[] = " \t\n'\";&|()";

	for (; *command; command++) {
		char *copy = xstrdup(*command), *rest;

		for (char *word = strtok_r(copy, separators, &rest); word;
		     word = strtok_r(NULL, separators, &rest))
			words_take(words,
				   printable_excerpt(span_of_string(basename(word)), LONGEST_WORD));
		free(copy);
	}
}

/* Two commands never share a name: if it leaves out a directory or an end, it gets a digest. */
static char *command_name(char *const *command)
{
	const char *program = command[0] + (strncmp(command[0], "./", 2) ? 0 : 2);
	char digest[SHA256_DIGEST_STRING_LENGTH], *shown, *name;
	struct buffer whole = { 0 }, words = { 0 };

	buffer_add_string(&whole, program);
	buffer_add_string(&words, basename(program));
	for (size_t i = 1; command[i]; i++) {
		buffer_add(&whole, "", 1);
		buffer_add_string(&whole, command[i]);
		buffer_add_char(&words, ' ');
		buffer_add_shell_word(&words, command[i]);
	}
	name = shown = printable_excerpt(span_of_buffer(&words), LONGEST_NAME);
	if (strchr(program, '/') || words.size > LONGEST_NAME) {
		name = xasprintf("%s [%.8s]", shown, SHA256Data(whole.bytes, whole.size, digest));
		free(shown);
	}
	buffer_release(&whole);
	buffer_release(&words);
	return name;
}

/* Launchers such as rustup's and pyenv's find their programs through HOME. */
static void pass_on_home(struct decoder *decoder)
{
	const char *home = getenv("HOME");
	char *setting;

	if (!home)
		return;
	setting = xasprintf("HOME=%s", home);
	words_add(&decoder->environment, setting);
	free(setting);
}

/* The command is that perf, or starts it. Either way it is the perf that reads the file. */
static bool find_with_perf(struct decoder *decoder, struct error *error)
{
	const char *name = decoder->options->command[0];
	struct provided_perf perf;
	bool ok = provide_perf(decoder, &perf, error) &&
		  program_find(&decoder->program, strcmp(name, "perf") ? name : perf.launcher, NULL,
			       NULL, error);

	if (ok) {
		decoder->reader_path = xstrdup(perf.path);
		decoder->version = xstrdup(perf.version);
		decoder->program.target = perf.target;
		decoder->program.target_stated = perf.target_stated;
	}
	provided_perf_release(&perf);
	return ok;
}

static bool open_command(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;

	if (!options->command || !options->command[0] || !*options->command[0])
		return fail(error, EX_USAGE, "give the decoder's command after --");
	decoder->name = command_name(options->command);
	command_list_words(options->command, &decoder->command);
	pass_on_home(decoder);
	if (!(options->perf ? find_with_perf(decoder, error) :
			      program_find(&decoder->program, options->command[0], options->target,
					   options->sysroot, error)))
		return false;
	if (!decoder->reader_path)
		decoder->reader_path = xstrdup(decoder->program.path);
	return selection_add(&decoder->shows, "*", error);
}

static bool decode_with_command(const struct decoder *decoder, const struct task *task,
				struct decoder_status *status, struct error *error)
{
	return decoder_run_protocol(decoder, task, decoder->options->command + 1, status, error);
}

const struct decoder_type command_decoder = {
	.name = "command",
	.summary = "any command that prints a listing",
	.open = open_command,
	.decode = decode_with_command,
};

static bool open_reference(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;

	if (options->variant)
		return fail(error, EX_USAGE, "the reference decoder has no variant '%s'",
			    options->variant);
	if (options->command && options->command[0])
		return fail(error, EX_USAGE, "the reference decoder takes no command");
	decoder->version = xstrdup(PERFCONFORM_VERSION);
	return decoder_find_own_program(decoder, "perfconform-dump", error) &&
	       selection_add(&decoder->shows, "*", error);
}

static bool decode_with_reference(const struct decoder *decoder, const struct task *task,
				  struct decoder_status *status, struct error *error)
{
	return decoder_run_protocol(decoder, task, NULL, status, error);
}

const struct decoder_type reference_decoder = {
	.name = "reference",
	.summary = "our own decoder, perfconform-dump, on the host or any --target",
	.open = open_reference,
	.decode = decode_with_reference,
};
