/* What one perf binary can show. It is asked, since distributions backport. */
#ifndef HARNESS_DECODERS_PERF_ABILITIES_H
#define HARNESS_DECODERS_PERF_ABILITIES_H

#include "harness/decoders/perf/tool.h"

/* The first five are a run each. The others add to the run of script, and need evlist's. */
enum route {
	ROUTE_EVLIST,
	ROUTE_HEADER,
	ROUTE_BUILD_IDS,
	ROUTE_AUX_INDEX, /* shows nothing, but fails if perf misreads the index */
	ROUTE_SCRIPT,
	ROUTE_WHOLE_ATTRS, /* the members that only the plug-in sees */
	ROUTE_TRAILERS,	   /* the pid and tid in a sample_id */
	ROUTE_READ,	   /* a READ record, whose shape the dump does not tell */
	ROUTE_COUNTERS,
	ROUTE_AUXTRACE_ERRORS, /* printed only while AUX data is being decoded */
	ROUTE_FIELDS,	       /* of tracepoints; see fields.h */
	ROUTE_HEX_DUMP,
	ROUTE_REGISTER_NAMES,
	ROUTE_RAW_PAYLOADS,
	ROUTE_TRACE, /* these two are runs of their own, after that of script; see payloads.h */
	ROUTE_TRACE_SAMPLES,
	ROUTE_COUNT,
};

struct abilities {
	struct selection shows[ROUTE_COUNT];
	bool not_taken;		       /* it prints the N of a branch that was not taken */
	char *plugin;		       /* its path; NULL if perf cannot load it */
	char *plugin_fault;	       /* why not, unless the user chose to do without */
	struct buffer trailer_options; /* each with a blank in front */
	struct value *vocabulary;      /* see complete_attr() */
	struct arena arena;
};

/* Release them after a failure too. */
bool abilities_probe(struct abilities *abilities, const struct decoder *decoder, bool text_only,
		     struct error *error);
void abilities_release(struct abilities *abilities);

/* The runs, which the probes share with the tasks. `routes` has a bit for each route. */

bool run_evlist(const struct session *session, struct listing *attrs);
bool run_header(const struct session *session, struct buffer *text);
bool run_buildid_list(const struct session *session, struct buffer *text);
bool run_aux_decoder(const struct session *session);
bool run_script(const struct session *session, const struct abilities *abilities, unsigned routes,
		struct listing *attrs);

#endif
