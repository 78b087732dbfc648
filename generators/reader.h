/*
 * Bytes to lines: a perf.data file, pipe stream or directory, one line at a time
 * and in constant memory. First comes the "file" line, then attrs, features and
 * records; a pipe stream keeps its own order.
 *
 * Damage loses only what it touches, and no value is ever made up.
 */
#ifndef GENERATORS_READER_H
#define GENERATORS_READER_H

#include "generators/container/form.h"
#include "generators/container/long_trace.h"
#include "generators/format/line.h"
#include "generators/format/recording.h"

struct reader;

/* "-" is standard input. NULL if not even the header can be read. */
struct reader *reader_open(const char *path, warning_handler *warn, struct error *error);
/* The line lasts until the next call. NULL when there is no more to be had. */
const struct line *reader_next(struct reader *reader);
/* Frees the reader. Fails with the first damage that it met; later ones were warnings. */
bool reader_close(struct reader *reader, struct error *error);

/* From here on a sample's `value` is NULL, which is several times faster. */
void reader_skim_samples(struct reader *reader);
/* From here on only lines of this kind come. The string is borrowed. */
void reader_only_kind(struct reader *reader, const char *kind);

/*
 * From here on the line of a long trace has neither its bytes nor its values, and its origin has
 * `trace_apart`. Otherwise that is so only above ITEM_SIZE_LIMIT, with a warning.
 */
void reader_keep_traces_apart(struct reader *reader);
/* Of the latest line, which is such a one. */
struct long_trace *reader_long_trace(struct reader *reader);

struct encoding reader_encoding(const struct reader *reader);
/* As of the latest line, so unlike the "file" line it may tell of compression. */
const struct form *reader_form(const struct reader *reader);
/* As of the latest line. Its arrays may move with each call of reader_next(). */
const struct recording *reader_recording(const struct reader *reader);
/* How much has been read, from 0 to 1; 0 for a pipe. */
double reader_progress(const struct reader *reader);

#endif
