#include "harness/decoders/decoder.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "harness/decoders/scan.h"

enum {
	LONGEST_VERSION = 40,
	LEAST_SECONDS_TO_START = 10,
};

bool decoder_open(struct decoder *decoder, const struct decoder_type *type,
		  const struct decoder_options *options, struct error *error)
{
	*decoder = (struct decoder){ .type = type,
				     .options = options,
				     .isolates_header = type->isolates_header,
				     .state = xcalloc(1, type->state_size + 1) };
	if (!type->open(decoder, error))
		return false;
	if (!decoder->name)
		decoder->name = xstrdup(type->name);
	return true;
}

void decoder_close(struct decoder *decoder)
{
	if (decoder->state && decoder->type->close)
		decoder->type->close(decoder);
	free(decoder->state);
	free(decoder->name);
	words_release(&decoder->command);
	words_release(&decoder->arguments);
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
	AUTO_FREE char *path = find_target_file(target ? target : target_host(), name, error);

	return path &&
	       program_find(&decoder->program, path, target, decoder->options->sysroot, error);
}

bool decoder_ask(const struct decoder *decoder, struct process question, struct error *error)
{
	struct process_status ended;

	question.environment = decoder->options->environment;
	question.limits = decoder->options->limits;
	question.limits.seconds = MAX(question.limits.seconds, LEAST_SECONDS_TO_START);
	return program_run(&decoder->program, &question, &ended, error);
}

struct version_search {
	const char *template;
	char **version;
};

static bool take_version(void *context, struct span line)
{
	const struct version_search *search = context;

	if (!*search->version && consume(&line, search->template))
		*search->version = printable_excerpt(line, LONGEST_VERSION);
	return true;
}

bool decoder_ask_version(struct decoder *decoder, const char *template, struct error *error)
{
	struct version_search search = { template, &decoder->version };

	return decoder_ask(decoder,
			   (struct process){ (char *[]){ "--version", NULL },
					     .handler = take_version, .context = &search },
			   error);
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
	AUTO_FREE char *directory = xasprintf("%s/", task->directory);

	buffer_add_replacing(out, span_of_string(text), directory, "");
}

static void conclude(struct decoder_status *status, const struct process_status *ended,
		     const struct task *task, failure_rule *failure_means)
{
	SCOPED(buffer) text = { 0 };
	bool flooded = ended->kind == ENDED_BY_FLOOD;

	status->kind = describe(&text, ended, &task->limits, failure_means);
	status->exit_status = ended->kind == ENDED_BY_EXIT ? ended->code : 0;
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
}

/* Adds each of `given` with the file's path for {}, and if wanted its directory for {//}. */
static void add_expanded(struct words *words, char *const *given, const struct task *task,
			 bool with_directory)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", task->directory);

	for (; given && *given; given++) {
		SCOPED(buffer) half = { 0 }, whole = { 0 };

		buffer_add_replacing(&half, span_of_string(*given), "{//}",
				     with_directory ? task->directory : "{//}");
		buffer_add_replacing(&whole, span_of_buffer(&half), "{}", path);
		words_add(words, buffer_string(&whole));
	}
}

char *const *missing_file_argument(char *const *arguments)
{
	static char *const file[] = { "{}", NULL };

	for (; arguments && *arguments; arguments++)
		if (strstr(*arguments, "{}"))
			return NULL;
	return file;
}

static bool run(const struct decoder *decoder, const struct task *task, struct process process,
		failure_rule *failure_means, struct decoder_status *status, struct error *error)
{
	SCOPED(words) environment = { 0 };
	struct process_status ended;

	words_add_all(&environment, decoder->environment.words);
	add_expanded(&environment, decoder->options->environment, task, true);
	process.environment = environment.words;
	process.limits = task->limits;
	process.take_error = task->take_error;
	process.error_context = task->error_context;
	if (!program_run(&decoder->program, &process, &ended, error))
		return false;
	conclude(status, &ended, task, failure_means);
	return true;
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
	SCOPED(buffer) text = { 0 };

	for (; *arguments; arguments++) {
		if (is_private_path(arguments[0]) || is_private_path(arguments[1]))
			continue;
		buffer_add_string(&text, text.size ? " " : "");
		buffer_add_shell_word(&text, *arguments);
	}
	words_add(commands, buffer_string(&text));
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
		.keeps_newlines = task->keeps_newlines,
	};

	if (task->commands)
		note_command(task->commands, arguments);
	return run(decoder, task, process, tool_failure, status, error);
}

static enum decoder_end protocol_failure(int status)
{
	return status == EX_DATAERR ? DECODER_REFUSED : DECODER_CRASHED;
}

bool decoder_run_protocol(const struct decoder *decoder, const struct task *task,
			  char *const *arguments, struct decoder_status *status,
			  struct error *error)
{
	bool any_tool = decoder->options->prints_anything;
	SCOPED(words) words = { 0 };
	struct process process = {
		.directory = decoder->options->directory,
		.handler = task->take_text,
		.context = task->context,
		.keeps_newlines = any_tool,
	};

	add_expanded(&words, arguments, task, any_tool);
	add_expanded(&words, missing_file_argument(arguments), task, any_tool);
	process.argv = words.words;
	return run(decoder, task, process, any_tool ? tool_failure : protocol_failure, status,
		   error);
}
