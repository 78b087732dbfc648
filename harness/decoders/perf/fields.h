/*
 * The fields of tracepoints, which perf reads in three ways. `perf script` has libtraceevent read
 * them, by the byte order of the tracing data. `perf sched`, `kmem`, `lock` and `trace` call
 * evsel__intval(), which goes by that of the file. A Python script gets them from perf's own code.
 */
#ifndef HARNESS_DECODERS_PERF_FIELDS_H
#define HARNESS_DECODERS_PERF_FIELDS_H

#include "harness/decoders/perf/abilities.h"

#define FILE_OPTIONS " --symfs . --kallsyms /dev/null -f -i ./perf.data"

/* The samples of tracepoints that perf printed, by time. All zero is empty. */
struct hits {
	struct hit *all;
	size_t count;
	bool have_fields;
	struct arena arena;
};

/* fields_text.c. These two are text_handlers, and pass over lines of any other shape. */

/* `perf script --ns -F trace:time,event,trace`: fields by gen's own print fmt, or else the text. */
bool hits_take_script_line(void *hits, struct span line);
/* `perf sched timehist -M`. What it shows replaces what `perf script` did. */
bool hits_take_migration(void *hits, struct span line);

/* Call it between the two. */
void hits_sort(struct hits *hits);
bool hits_have_migrations(const struct hits *hits);
/* An object with `fields` or `printed`; NULL unless exactly one hit has this time. */
struct value *hits_at(const struct hits *hits, uint64_t time);
/* The fields at a time in seconds and nanoseconds, which it takes from the start of the line. */
struct value *hits_take_time(const struct hits *hits, struct span *line);
void hits_release(struct hits *hits);

/* fields_python.c: makes wrong each field that perf hands to a Python script with another value. */
bool compare_with_python(const struct session *session, struct hits *hits);
/* One line of that script, after its marker. */
void hits_compare_python_line(struct hits *hits, struct span line);

/* fields.c: run_script(), with `fields` and `printed` added to each sample. */
bool run_script_with_fields(const struct session *session, const struct abilities *abilities,
			    unsigned routes, struct listing *attrs);

#endif
