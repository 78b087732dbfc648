/* Starting perf: on a task's file, or on one of our own to learn what it can do. */
#ifndef HARNESS_DECODERS_PERF_TOOL_H
#define HARNESS_DECODERS_PERF_TOOL_H

#include "generators/listing/listing.h"
#include "harness/decoders/decoder.h"

#define PERF_HEX_DUMP_LINES "^\\.  [0-9a-f]+:  "

/* perf as a reader, whose variant "text" needs no plug-in; and `perf inject` as a writer. */
extern const struct decoder_type perf_decoder, perf_inject_decoder;

/* One file's runs, of which the first that does not finish concludes them all. */
struct session {
	const struct decoder *decoder;
	const struct task *task;
	struct decoder_status *status;
	struct error *error;
};

/* Sets the decoder's program, name and version. */
bool perf_find(struct decoder *decoder, struct error *error);

/* `arguments` are words with one blank between them, and `last` one more word or NULL. */
bool perf_run(const struct session *session, const char *arguments, const char *last,
	      text_handler *handler, void *context);
/* Gathers the output, each line with its newline. */
bool perf_capture(const struct session *session, const char *arguments, struct buffer *text);

static inline bool perf_finished(const struct session *session)
{
	return session->status->kind == DECODER_FINISHED;
}

void perf_conclude(const struct session *session, enum decoder_end kind, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* These tell the judge that in this file perf cannot show such lines at all. */
void withdraw_kind(const struct task *task, const char *kind);
void withdraw_records(const struct task *task);

/* Whether the recording is a directory, whose files perf takes in any order. */
bool holds_directory(const struct task *task);
bool holds_stream(const struct task *task);

/* A session on files of our own. What is decoded goes to `lines`. */
struct probe {
	struct session session;
	struct task task;
	struct decoder_status status;
	struct listing lines;
	char *directory;
};

/* End the probe after a failure too. */
bool probe_begin(struct probe *probe, const struct decoder *decoder, struct error *error);
/* Makes the probe's file from a listing, in perf's own byte order, and forgets the lines. */
bool probe_write(struct probe *probe, const char *listing);
/* A setup error unless the latest run finished. */
bool probe_require(const struct probe *probe, const char *command);
void probe_end(struct probe *probe);

#define PLUGIN_NAME "perfconform-dlfilter.so"

/*
 * Sets a wrapper's target to the one whose plug-in its perf loads, or else to an unknown one of
 * perf's byte order. `stated` may be NULL; it is kept unless perf contradicts it, which is an
 * error.
 */
bool perf_ask_target(struct probe *probe, const struct target *stated, struct program *wrapper);

#endif
