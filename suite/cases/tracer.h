/* Recordings of tracepoints. Their descriptions are our own, and gen lays the fields out. */
#ifndef SUITE_CASES_TRACER_H
#define SUITE_CASES_TRACER_H

#include "suite/cases/events.h"

/* How a case is stored: the parameter of its builder. */
enum {
	IN_FILE = 0,
	WORD_32 = 1 << 0,
	IN_PIPE = 1 << 1,
	SHORT_RECORD = 1 << 2, /* the tracing record has 12 bytes */
};

struct tracer {
	struct listing *listing;
	uint64_t storage;
	unsigned word, hits;
	struct node descriptions; /* they join the listing after the attrs */
};

struct declaration {
	const char *type, *name;
};

#define DECLARE(...) ((const struct declaration[]){ __VA_ARGS__, { NULL, NULL } })

struct tracer begin_tracing(struct listing *listing, uint64_t storage, const char *focus,
			    const char *why);
/* Adds an attr with the usual fields and `more`, and returns the description. */
struct node add_tracepoint(struct tracer *tracer, const char *system, const char *name,
			   uint64_t more, const struct declaration *fields);
/* Adds only a description, as of a tracepoint that was not opened. */
struct node describe_tracepoint(struct tracer *tracer, const char *system, const char *name,
				const struct declaration *fields);
/* Call it once, after the last tracepoint and before the first hit. Returns its line. */
struct node add_tracing_data(struct tracer *tracer);

/* A sample that has the fields of all events, and no others yet. */
struct node add_hit(struct tracer *tracer, unsigned event);
/* The caller gives it a "value", "values", "text" or "bytes". */
struct node add_field(struct node sample, const char *name);

#endif
