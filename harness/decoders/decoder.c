#include "harness/decoders/decoder.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/text.h"

bool decoder_open(struct decoder *decoder, const struct decoder_type *type,
		  const struct decoder_options *options, struct error *error)
{
	*decoder = (struct decoder){ .type = type,
				     .options = options,
				     .isolates_header = type->isolates_header };
	if (!type->open(decoder, error))
		return false;
	if (!decoder->name)
		decoder->name = xstrdup(type->name);
	return true;
}

void decoder_close(struct decoder *decoder)
{
	if (decoder->type && decoder->type->close)
		decoder->type->close(decoder);
	free(decoder->name);
	words_release(&decoder->command);
	free(decoder->reader_path);
	free(decoder->version);
	free(decoder->notice);
	program_release(&decoder->program);
	selection_release(&decoder->shows);
	words_release(&decoder->environment);
	*decoder = (struct decoder){ 0 };
}

bool decoder_find_own_program(struct decoder *decoder, const char *name, struct error *error)
{
	const struct target *target = decoder->options->target;
	char *path = find_target_file(target ? target : target_host(), name, error);
	bool ok = path &&
		  program_find(&decoder->program, path, target, decoder->options->sysroot, error);

	free(path);
	return ok;
}

/* Adds the text with `new` in place of each `old`, and says whether there was one. */
static bool add_replacing(struct buffer *buffer, const char *text, const char *old, const char *new)
{
	const char *start = text;

	for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
		buffer_add(buffer, text, (size_t)(found - text));
		buffer_add_string(buffer, new);
	}
	buffer_add_string(buffer, text);
	return text != start;
}

static void describe_signal(struct buffer *detail, int number)
{
#define SIGNAL(name) [name] = #name
	static const char *const names[] = {
		SIGNAL(SIGHUP),	 SIGNAL(SIGINT),  SIGNAL(SIGILL),  SIGNAL(SIGTRAP), SIGNAL(SIGABRT),
		SIGNAL(SIGBUS),	 SIGNAL(SIGFPE),  SIGNAL(SIGKILL), SIGNAL(SIGSEGV), SIGNAL(SIGPIPE),
		SIGNAL(SIGTERM), SIGNAL(SIGXCPU), SIGNAL(SIGXFSZ), SIGNAL(SIGSYS),
	};
#undef SIGNAL

	if ((size_t)number < ARRAY_SIZE(names) && names[number])
		buffer_printf(detail, "killed by %s", names[number]);
	else
		buffer_printf(detail, "killed by signal %d", number);
}

typedef enum decoder_end failure_rule(int status);

static enum decoder_end describe(struct buffer *detail, const struct process_status *ended,
				 const struct limits *limits, failure_rule *failure_means)
{
	switch (ended->kind) {
	case ENDED_BY_EXIT:
		if (!ended->code)
			return DECODER_FINISHED;
		buffer_printf(detail, "exit status %d", ended->code);
		return failure_means(ended->code);
	case ENDED_BY_SIGNAL:
		describe_signal(detail, ended->code);
		return DECODER_CRASHED;
	case ENDED_BY_DEADLINE:
		buffer_printf(detail, "still running after %g s", limits->seconds);
		return DECODER_TIMED_OUT;
	case ENDED_BY_FLOOD:
		buffer_add_string(detail, "flooded its output");
		return DECODER_GARBLED;
	case ENDED_BY_HANDLER:
		return DECODER_GARBLED;
	case ENDED_BY_INTERRUPT:
		break;
	}
	return DECODER_INTERRUPTED;
}

/* The directory's name is random, and two runs should give one report. */
static void add_without_directory(struct buffer *out, const char *text, const struct task *task)
{
	char *directory = xasprintf("%s/", task->directory);

	add_replacing(out, text, directory, "");
	free(directory);
}

static void conclude(struct decoder_status *status, const struct process_status *ended,
		     const struct task *task, failure_rule *failure_means)
{
	struct buffer text = { 0 };
	bool flooded = ended->kind == ENDED_BY_FLOOD;

	status->kind = describe(&text, ended, &task->limits, failure_means);
	if ((text.size || status->kind == DECODER_FINISHED) && *ended->complaint && !flooded) {
		buffer_add_string(&text, text.size ? ": " : "");
		add_without_directory(&text, ended->complaint, task);
	}
	snprintf(status->detail, sizeof(status->detail), "%s", buffer_string(&text));
	status->errors.count = flooded ? 0 : ended->errors.count;
	for (size_t i = 0; i < status->errors.count; i++) {
		text.size = 0;
		add_without_directory(&text, ended->errors.lines[i], task);
		snprintf(status->errors.lines[i], LAST_LINE_SIZE, "%s", buffer_string(&text));
	}
	buffer_release(&text);
}

static bool run(const struct decoder *decoder, const struct task *task, struct process process,
		failure_rule *failure_means, struct decoder_status *status, struct error *error)
{
	struct words environment = { 0 };
	struct process_status ended;
	bool ok;

	words_add_all(&environment, decoder->environment.words);
	words_add_all(&environment, decoder->options->environment);
	process.environment = environment.words;
	process.limits = task->limits;
	process.take_error = task->take_error;
	process.error_context = task->error_context;
	ok = program_run(&decoder->program, &process, &ended, error);
	if (ok)
		conclude(status, &ended, task, failure_means);
	words_release(&environment);
	return ok;
}

static enum decoder_end tool_failure(int status)
{
	/* A wrapper script that does not exec its tool reports a signal like this. */
	static const int faults[] = { SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		if (status == 128 + faults[i])
			return DECODER_CRASHED;
	return DECODER_REFUSED;
}

static bool is_private_path(const char *word)
{
	return word && *word == '/' && strcmp(word, "/dev/null") != 0;
}

/* A plug-in of ours is left out with its option, since the tool's maintainer does not have it. */
static void note_command(struct words *commands, char *const *arguments)
{
	struct buffer text = { 0 };

	for (; *arguments; arguments++) {
		if (is_private_path(arguments[0]) || is_private_path(arguments[1]))
			continue;
		buffer_add_string(&text, text.size ? " " : "");
		buffer_add_shell_word(&text, *arguments);
	}
	words_add(commands, buffer_string(&text));
	buffer_release(&text);
}

bool decoder_run_tool(const struct decoder *decoder, const struct task *task,
		      char *const *arguments, text_handler *handler, void *context,
		      struct decoder_status *status, struct error *error)
{
	const struct process process = {
		.argv = arguments,
		.directory = task->directory,
		.handler = handler,
		.context = context,
	};

	if (task->commands)
		note_command(task->commands, arguments);
	return run(decoder, task, process, tool_failure, status, error);
}

static enum decoder_end protocol_failure(int status)
{
	return status == EX_DATAERR ? DECODER_REFUSED : DECODER_CRASHED;
}

/* `directory` may be NULL. */
static struct words place_path(char *const *arguments, const char *path, const char *directory)
{
	struct words words = { 0 };
	struct buffer given = { 0 }, word = { 0 };
	bool placed = false;

	for (; arguments && *arguments; arguments++) {
		given.size = word.size = 0;
		add_replacing(&given, *arguments, "{//}", directory ? directory : "{//}");
		placed |= add_replacing(&word, buffer_string(&given), "{}", path);
		words_add(&words, buffer_string(&word));
	}
	if (!placed)
		words_add(&words, path);
	buffer_release(&given);
	buffer_release(&word);
	return words;
}

bool decoder_run_protocol(const struct decoder *decoder, const struct task *task,
			  char *const *arguments, struct decoder_status *status,
			  struct error *error)
{
	char *path = xasprintf("%s/perf.data", task->directory);
	bool any_tool = decoder->options->prints_anything;
	struct words words = place_path(arguments, path, any_tool ? task->directory : NULL);
	const struct process process = {
		.argv = words.words,
		.directory = decoder->options->directory,
		.handler = task->take_text,
		.context = task->context,
		.keeps_newlines = any_tool,
	};
	bool ok = run(decoder, task, process, any_tool ? tool_failure : protocol_failure, status,
		      error);

	words_release(&words);
	free(path);
	return ok;
}
