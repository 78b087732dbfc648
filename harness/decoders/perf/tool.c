#include "harness/decoders/perf/tool.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "generators/base/input.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/container/header.h"
#include "generators/generator.h"
#include "generators/listing/parse.h"
#include "harness/decoders/scan.h"
#include "suite/history/since.h"

enum {
	LONGEST_CAPTURE = 16 << 20,
	LONGEST_VERSION = 48,
};

/*
 * What perf says when it gives up on a file, or replaces a cpu that it will not take. Several of
 * its commands then exit 0.
 */
static const char *const failure_messages[] = {
	"failed to process type",    "processing failed",     "unexpected end of event stream",
	"failed to read event data", "bad event header size", "incompatible file format",
	"Couldn't decompress",	     ">= nr_cpus_avail",
};

void perf_conclude(const struct session *session, enum decoder_end kind, const char *format, ...)
{
	va_list arguments;

	session->status->kind = kind;
	va_start(arguments, format);
	vsnprintf(session->status->detail, sizeof(session->status->detail), format, arguments);
	va_end(arguments);
}

struct failure_watch {
	const struct task *task;
	bool failed;
};

static void watch_for_failure(void *context, const char *line)
{
	struct failure_watch *watch = context;

	for (size_t i = 0; i < ARRAY_SIZE(failure_messages); i++)
		watch->failed |= strstr(line, failure_messages[i]) != NULL;
	if (watch->task->take_error)
		watch->task->take_error(watch->task->error_context, line);
}

bool perf_run(const struct session *session, const char *arguments, const char *last,
	      text_handler *handler, void *context)
{
	struct failure_watch watch = { .task = session->task };
	struct task task = *session->task;
	SCOPED(words) words = { 0 };
	bool ok;

	words_add(&words, "--no-pager");
	words_add_pieces(&words, arguments, " ");
	if (last)
		words_add(&words, last);
	task.take_error = watch_for_failure;
	task.error_context = &watch;
	ok = decoder_run_tool(session->decoder, &task, words.words, handler, context,
			      session->status, session->error);
	if (ok && perf_finished(session) && watch.failed)
		session->status->kind = DECODER_REFUSED;
	return ok;
}

static bool gather(void *context, struct span line)
{
	struct buffer *text = context;

	buffer_add(text, line.bytes, line.size);
	buffer_add_char(text, '\n');
	return text->size <= LONGEST_CAPTURE;
}

bool perf_capture(const struct session *session, const char *arguments, struct buffer *text)
{
	text->size = 0;
	if (!perf_run(session, arguments, NULL, gather, text))
		return false;
	if (text->size > LONGEST_CAPTURE)
		perf_conclude(session, DECODER_GARBLED, "flooded its output");
	return true;
}

void withdraw_kind(const struct task *task, const char *kind)
{
	SCOPED(arena) arena = { 0 };
	struct value *line = value_new_line(&arena, "unseen");

	value_add_string(&arena, line, "of", kind);
	task->take_line(task->context, line);
}

void withdraw_records(const struct task *task)
{
	for_each_key(kind, key_root())
		if (strcmp(kind->name, "attr") != 0 && strcmp(kind->name, "feature") != 0)
			withdraw_kind(task, kind->name);
}

bool holds_directory(const struct task *task)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", task->directory);
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool holds_stream(const struct task *task)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", task->directory);
	struct header header;
	struct error error;
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span bytes;

	return input_open(&input, path, &error) &&
	       input_peek(&input, FILE_HEADER_SIZE, &bytes, &error) &&
	       header_parse(&header, bytes, &error) && header.size == PIPE_HEADER_SIZE;
}

static bool keep_line(void *lines, const struct value *line)
{
	struct listing *listing = lines;
	struct value *copy = value_add_copy(&listing->arena, NULL, NULL, line);

	overlay(&listing->arena, listing_add(listing, ""), copy);
	return true;
}

bool probe_begin(struct probe *probe, const struct decoder *decoder, struct error *error)
{
	*probe = (struct probe){
		.session = { decoder, &probe->task, &probe->status, error },
		.task = { .limits = decoder->options->limits,
			  .take_line = keep_line,
			  .context = &probe->lines },
		.directory = make_private_directory(decoder->options->scratch, error),
	};
	/* A short --timeout is meant for the cases. */
	probe->task.limits.seconds = MAX(probe->task.limits.seconds, 10);
	probe->task.directory = probe->directory;
	return probe->directory;
}

bool probe_write(struct probe *probe, const char *text)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", probe->directory);
	const struct encoding *native = &probe->session.decoder->program.target->encoding;
	struct generation generation = { .path = path,
					 .order = native->order,
					 .word = native->word };
	SCOPED(listing) listing = { 0 };
	bool ok = parse_lines_of_text(span_of_string(text), "the probe for perf", listing_keep,
				      &listing, probe->session.error) &&
		  generate(&listing, &generation, probe->session.error);

	listing_release(&probe->lines);
	return ok;
}

bool probe_require(const struct probe *probe, const char *command)
{
	return perf_finished(&probe->session) ||
	       fail(probe->session.error, EX_UNAVAILABLE,
		    "%s: `perf %s` fails on a plain file in its own byte order: %s",
		    probe->session.decoder->program.path, command, probe->status.detail);
}

void probe_end(struct probe *probe)
{
	remove_and_free(&probe->directory);
	listing_release(&probe->lines);
}

static bool read_version(struct decoder *decoder, const struct probe *probe, struct span text)
{
	if (!perf_finished(&probe->session))
		return fail(probe->session.error, EX_UNAVAILABLE, "%s: `perf version` fails: %s",
			    decoder->program.path, probe->status.detail);
	if (!consume(&text, "{:s}perf version "))
		return fail(probe->session.error, EX_UNAVAILABLE,
			    "%s is not perf: `perf version` does not print \"perf version\"",
			    decoder->program.path);
	decoder->version = printable_excerpt(next_piece(&text, "\n"), LONGEST_VERSION);
	/* A build that gives no number makes no claim, and is excused nothing. */
	if (!release_parse(decoder->version, &decoder->release))
		decoder->release = 0;
	return true;
}

bool perf_find(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;
	char *const *command = options->command;
	const char *name = command && command[0] ? command[0] : options->perf;
	SCOPED(buffer) text = { 0 };
	SCOPED_BY(probe_end) struct probe probe = { 0 };

	decoder->is_perf = true;
	if (options->perf && name != options->perf)
		return fail(error, EX_USAGE,
			    "--perf names the decoder, so a command after -- cannot name another");
	if (command && command[0] && command[1])
		return fail(
			error, EX_USAGE,
			"%s takes the path of perf alone; put anything more in a wrapper script",
			decoder->type->name);
	if (!program_find(&decoder->program, name ? name : "perf", options->target,
			  options->sysroot, error))
		return false;
	return probe_begin(&probe, decoder, error) &&
	       perf_capture(&probe.session, "version", &text) &&
	       read_version(decoder, &probe, span_of_buffer(&text)) &&
	       (!decoder->program.script ||
		perf_ask_target(&probe, options->target, &decoder->program));
}
