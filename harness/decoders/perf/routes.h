/*
 * The ways of getting values out of perf, one file each. They take text and give
 * loose lines, and know nothing of processes. What perf does not show is null.
 */
#ifndef HARNESS_DECODERS_PERF_ROUTES_H
#define HARNESS_DECODERS_PERF_ROUTES_H

#include "generators/format/abi.h"
#include "generators/listing/listing.h"

/* evlist.c: `perf evlist -v` */

/* Adds an attr line, with the event's "name", if the text describes one. */
void parse_evlist_line(struct span line, struct listing *attrs);
/* The list of members alone. `equals` stands between a name and its value. */
bool parse_attr(struct span text, const char *equals, struct arena *arena, struct value *attr);
/*
 * perf leaves out zeros, and also whatever it has no name for. The vocabulary,
 * which is what it printed for an attr of all ones, tells the two apart.
 */
void complete_attr(struct arena *arena, struct value *attr, const struct value *vocabulary);

/* Whether perf prints this member as the names of its bits, and so only those that it knows. */
bool attr_prints_bit_names(const char *key);

/* The bits of a mask that all events have, and those that any may have. */
struct common_bits {
	uint64_t all, any;
};

/* Nothing is ruled out if there are no attrs. */
struct common_bits common_bits_of(const struct listing *attrs, const char *key);

/* header.c: `perf report --header-only -I` */

/* Takes the whole output, and adds a line for each feature. */
void parse_header(struct span text, const struct value *vocabulary, struct listing *features);
/* Whether the output names this feature among those that the file lacks. */
bool header_misses(struct span text, const char *feature);

/* buildid_list.c: `perf buildid-list` */

/* Takes the whole output, and adds the line of the feature. */
void parse_buildid_list(struct span text, struct listing *features);

/* dump_sample.c and dump_record.c: `perf script -D` */

/* The lines of one sample, which come one at a time. All zero but `line` at first. */
struct dumped_sample {
	struct value *line;
	struct value *list; /* the array that numbered lines go to */
	int list_kind;
	struct value *names;	/* of the registers in that list */
	bool deferred;		/* perf holds it back until its callchain comes */
	uint64_t counter_slots; /* as perf understood the capabilities */
	struct value *counter_words;
};

/* The rest of the line that says PERF_RECORD_SAMPLE. */
bool parse_sample_title(struct span text, struct arena *arena, struct dumped_sample *sample);
void parse_sample_detail(struct span line, struct arena *arena, struct dumped_sample *sample);

/* The -F columns event, iregs and uregs, which follow the sample's dump. */
void parse_sample_columns(struct span line, bool iregs, struct arena *arena, struct value *sample);
/* After the last of a sample's text, and the plug-in's. */
void settle_sample_payloads(bool stream, struct arena *arena, struct value *sample);

/* The kind of line for a record type; NULL if the dump says nothing of use. */
const char *dumped_kind(uint64_t type);
/* All that follows "PERF_RECORD_", without the last newline. False if it has no known shape. */
bool parse_record(uint64_t type, struct span text, const struct listing *attrs, struct arena *arena,
		  struct value *line);

/* brstack.c: `perf script -F brstack` */

bool is_brstack_line(struct span line);
/* Adds to an array, and ignores other columns. A flag that is not shown is left out. */
bool parse_brstack(struct span line, struct arena *arena, struct value *branches);

/* brcntr.c: `perf script -v -F brstackinsn,brcntr` */

/* Adds {"from", "counters"} to an array, if the line is that of a jump with counts. */
void parse_brcntr(struct span line, const struct listing *attrs, struct arena *arena,
		  struct value *jumps);
/* Gives counts to each branch that is certainly the one that a jump stands for. */
void assign_counters(struct arena *arena, struct value *branches, const struct value *jumps,
		     uint64_t slots);

/* dlfilter.c: `perf script --dlfilter`, with our plug-in */

/* Adds what the plug-in saw of a sample to what the dump showed. `view` may be NULL. */
void merge_plugin_sample(struct arena *arena, struct value *sample, struct value *view);
/* Fills the gaps in the one attr that the plug-in can have meant. */
void merge_plugin_attr(struct listing *attrs, const struct value *view);

/* script.c: one run of `perf script` prints all of the above for each record in turn */

struct script_setup {
	struct listing *attrs; /* from evlist, if it was run; the plug-in completes them */
	bool plugin;
	bool not_taken; /* perf knows that flag, and so has one reserved bit less */
	bool hex;	/* the hex dump is read too */
	bool stats;	/* the text is that of `perf report -D`, and only stat records are wanted */
	bool stream;
	bool leaves_traces; /* to run_trace(), if they are of a type whose text it reads */
	bool iregs;	    /* that column was asked for */
	bool (*take_line)(void *context, const struct value *line);
	void *context;
};

struct script_findings {
	size_t piped_attrs;  /* how many attrs came as records */
	bool lines;	     /* it got as far as a record that we list */
	bool compressed;     /* perf met records that it cannot unpack */
	bool stats;	     /* it met stat records, which `perf script` keeps to itself */
	uint32_t trace_type; /* of the traces that were left; 0 if none were */
	uint64_t first_time, last_time; /* of the trailers; 0 if none has one */
	char fault[256]; /* the text that made no sense, printable; empty if there was none */
};

/* The line that starts the dump of each record. */
bool is_record_heading(struct span line, uint64_t *type);

struct script_reader *script_new(const struct script_setup *setup);
/* A text_handler. It stops at a fault, or when take_line() says so. */
bool script_take(void *script, struct span line);
/* Hands over what is pending, unless perf broke off, and frees the reader. */
void script_end(struct script_reader *script, bool complete, struct script_findings *findings);

#endif
