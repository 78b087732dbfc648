/*
 * The payloads of generators/format/payload_layout.h. perf shows a trace twice, by code that shares
 * little: `report -D` prints its entries, and `script` the samples that perf makes of them.
 */
#ifndef HARNESS_DECODERS_PERF_PAYLOADS_H
#define HARNESS_DECODERS_PERF_PAYLOADS_H

#include "generators/format/payload_layout.h"
#include "harness/decoders/perf/abilities.h"
#include "harness/decoders/perf/routes.h"

/* payload_text.c: what the dump prints. Each adds to a line, and passes over any other text. */

/* What comes between a sample's hex dump and its title. */
void parse_raw_payload_line(struct span text, struct arena *arena, struct value *sample);
/* What follows the title of an AUXTRACE record. `open` is the element in hand; NULL at first. */
void parse_trace_line(enum trace_type type, struct span text, struct arena *arena,
		      struct value *elements, struct value **open);

/* The dump and a sample spell these parts of a dispatch log's entry alike. */
bool parse_dispatch_reasons(struct span *text, struct arena *arena, struct value *entry);
#define DISPATCH_DELAYS                                                                  \
	"~enqueue_to_dispatch_time:{enqueue_to_dispatch_time:d},~ready_to_enqueue_time:" \
	"{ready_to_enqueue_time:d},~waiting_to_ready_time:{waiting_to_ready_time:d}"

/* trace_samples.c: the samples that perf makes of a trace */

/* All zero but `type` is empty. */
struct trace_samples {
	enum trace_type type;
	bool complete;	    /* they are all here, and the trace is whole, as in a case */
	uint64_t due_until; /* an entry before this time must then have its sample */

	struct trace_queue *queues;
	size_t queue_count, count;
	struct value *open; /* the sample whose text is being read */
	uint64_t cpumode;   /* from the plug-in, for the next sample; 0 if unknown */
	struct arena arena;
};

/* The arguments of `perf script` that print them. */
const char *trace_samples_options(enum trace_type type);
/* A text_handler. */
bool trace_samples_take(void *samples, struct span text);
/* Gives the elements of a cpu's next AUXTRACE record a second view, from their samples. */
void trace_samples_join(struct trace_samples *samples, uint64_t cpu, struct arena *arena,
			struct value *elements);
/* How many no element has taken. */
size_t trace_samples_left(const struct trace_samples *samples);
void trace_samples_release(struct trace_samples *samples);

/* traces.c */

/* NULL unless the type of an auxtrace_info is one whose text we read. */
const struct payload_layout *dumped_trace_layout(uint64_t type);
/* Gives the task each "auxtrace" line, with the values of its trace. */
bool run_trace(const struct session *session, const struct abilities *abilities, unsigned routes,
	       const struct script_findings *findings);

#endif
