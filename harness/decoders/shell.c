/*
 * A foreign tool inside `sh -c`. Without binfmt_misc no shell can start it, so its emulator is
 * written into the script, wherever a word of that script is run as a command.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/names.h"
#include "harness/decoders/decoder.h"

/* A command follows each of these, perhaps after options and numbers. */
static const char *const *const prefixes =
	NAMES("!", "{", "if", "then", "elif", "else", "while", "until", "do", "exec", "command",
	      "time", "env", "nice", "timeout", "stdbuf");

/* Returns the end of the word that starts here, and adds the word without its quotes. */
static const char *take_word(const char *at, struct buffer *word)
{
	for (char quote = 0; *at && (quote || !strchr(" \t\n;|&()<>", *at)); at++) {
		if (*at == quote)
			quote = 0;
		else if (!quote && (*at == '\'' || *at == '"'))
			quote = *at;
		else if (*at == '\\' && quote != '\'' && at[1])
			buffer_add_char(word, *++at);
		else
			buffer_add_char(word, *at);
	}
	return at;
}

/* "$0" to "$9" are the words after the script, and "$NAME" may be a setting of --env. */
static const char *expand(const char *word, char *const *parameters, char *const *settings)
{
	for (char digit = '0'; digit <= '9' && *parameters; digit++, parameters++)
		if (!strcmp(word, (char[]){ '$', digit, 0 }))
			return *parameters;
	for (; *word == '$' && settings && *settings; settings++) {
		struct span setting = span_of_string(*settings);

		if (span_is(next_piece(&setting, "="), word + 1))
			return (const char *)setting.bytes;
	}
	return word;
}

/* Finds the tool only if it is foreign. The shell knows best what to do with any other name. */
static bool find_if_foreign(struct program *tool, const char *name,
			    const struct decoder_options *options, struct error *error)
{
	bool relative = options->directory && *name != '/' && strchr(name, '/');
	AUTO_FREE char *path =
		relative ? xasprintf("%s/%s", options->directory, name) : xstrdup(name);
	SCOPED(program) probe = { 0 };

	program_find(&probe, path, NULL, NULL, IGNORED_ERROR);
	return probe.target == target_host() ||
	       program_find(tool, path, options->target, options->sysroot, error);
}

/* `first` gets the first foreign tool, if there is one. */
static bool emulate_tools(struct buffer *out, char *const *script, struct program *first,
			  const struct decoder_options *options, struct error *error)
{
	bool is_command = true;

	for (const char *at = *script, *end; *at; at = end) {
		SCOPED(buffer) text = { 0 };
		SCOPED(program) tool = { 0 };
		const char *word;

		end = take_word(at, &text);
		word = expand(buffer_string(&text), script + 1, options->environment);
		if (end == at) {
			is_command = strchr("\n;|&(", *end++) || (is_command && isblank(*at));
		} else if (is_command && find_name(prefixes, word) < 0 &&
			   fnmatch("@([-0-9]*([!/])|+([A-Za-z0-9_])=*)", word, FNM_EXTMATCH)) {
			is_command = false;
			if (!find_if_foreign(&tool, word, options, error))
				return false;
		}
		if (!tool.path) {
			buffer_add(out, at, (size_t)(end - at));
			continue;
		}
		if (first->path && first->target != tool.target)
			return fail(error, EX_USAGE, "the script runs programs for both %s and %s",
				    first->target->name, tool.target->name);
		buffer_add_shell_words(out, tool.launch.words);
		if (!first->path) {
			*first = tool;
			tool = (struct program){ 0 };
		}
	}
	return true;
}

bool find_command(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;
	char **words = decoder->arguments.words;
	SCOPED(buffer) script = { 0 };
	SCOPED(program) tool = { 0 };

	while (words && *words && fnmatch("-*([a-z])c*([a-z])", *words, FNM_EXTMATCH))
		words++;
	if (is_shell(options->command[0]) && words && words[0] && words[1] &&
	    !emulate_tools(&script, words + 1, &tool, options, error))
		return false;
	if (!tool.path)
		return program_find(&decoder->program, options->command[0], options->target,
				    options->sysroot, error);
	if (!program_find(&decoder->program, options->command[0], NULL, NULL, error))
		return false;
	free(words[1]);
	words[1] = buffer_detach(&script);
	decoder->reader_path = xstrdup(tool.path);
	decoder->program.target = tool.target;
	decoder->program.emulator = xstrdup(tool.emulator);
	decoder->program.sanitized = tool.sanitized;
	return true;
}
