#include "generators/reader.h"

#include <stdlib.h>

#include "generators/base/words.h"
#include "generators/container/source.h"
#include "generators/format/layouts.h"

struct reader {
	struct source source;
	struct recording recording;
	struct arena arena;
	struct line line;
	const char *only_kind;
	bool skim_samples, keeps_traces_apart;
	struct buffer joined; /* a record and its long trace */
	bool begun;
	bool warned_of_geometry;
	size_t misfits;		    /* that got a warning; a pipe stream could hold any number */
	struct words unknown_flags; /* that got one */
};

struct reader *reader_open(const char *path, warning_handler *warn, struct error *error)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));

	if (source_open(&reader->source, path, warn, error))
		return reader;
	reader_close(reader, IGNORED_ERROR);
	return NULL;
}

bool reader_close(struct reader *reader, struct error *error)
{
	bool intact = source_close(&reader->source, error);

	recording_release(&reader->recording);
	arena_release(&reader->arena);
	words_release(&reader->unknown_flags);
	buffer_release(&reader->joined);
	free(reader);
	return intact;
}

static bool wants(const struct reader *reader, const char *kind)
{
	return !reader->only_kind || !strcmp(reader->only_kind, kind);
}

static void learn(struct reader *reader)
{
	const struct source *source = &reader->source;

	recording_learn(&reader->recording, reader->line.value);
	if (reader->recording.geometry_fault && !reader->warned_of_geometry) {
		warn_through(source->warn, "%s: %s; counter words are not unpacked",
			     source->input.name, reader->recording.geometry_fault);
		reader->warned_of_geometry = true;
	}
}

/* A number that we have no layout for is only new, and needs no warning. */
static void warn_of_misfit(struct reader *reader, const struct item *item,
			   const struct error *cause)
{
	const struct source *source = &reader->source;
	AUTO_FREE char *place = NULL;

	if (!*cause->message || item_feature_number(item, source->encoding.order) < 0 ||
	    reader->misfits >= FEATURE_BITS)
		return;
	reader->misfits++;
	place = source_describe(source, item);
	warn_through(source->warn, "%s: %s; it is listed as bytes", place, cause->message);
}

static void warn_of_unknown_flag(struct reader *reader, const struct item *item, const char *key)
{
	char *place;

	if (words_have(&reader->unknown_flags, key))
		return;
	words_add(&reader->unknown_flags, key);
	place = source_describe(&reader->source, item);
	warn_through(reader->source.warn,
		     "%s: %s has a flag that we do not know, and that may change a layout; "
		     "records whose values it puts in doubt are listed as bytes",
		     place, key);
	free(place);
}

static bool add_piece(void *joined, struct span bytes, const struct value *values,
		      struct error *error)
{
	(void)values;
	(void)error;
	buffer_add(joined, bytes.bytes, bytes.size);
	return true;
}

static bool join_trace(struct reader *reader, struct item *item)
{
	struct source *source = &reader->source;
	struct error error;

	if (source->trace.size > ITEM_SIZE_LIMIT - item->bytes.size) {
		AUTO_FREE char *place = source_describe(source, item);

		warn_through(source->warn,
			     "%s: its trace is left out, since only dump and convert take one of "
			     "over %d MiB",
			     place, ITEM_SIZE_LIMIT >> 20);
		return true;
	}
	reader->joined.size = 0;
	buffer_add(&reader->joined, item->bytes.bytes, item->bytes.size);
	if (!long_trace_read(&source->trace, &(struct trace_reading){ 0 }, add_piece,
			     &reader->joined, &error))
		return source_broken(source, &error);
	item->bytes = span_of_buffer(&reader->joined);
	item->origin.trace_apart = false;
	return true;
}

/* False if the item gives no line that is wanted. */
static bool read_line(struct reader *reader, struct item *item)
{
	const struct item_context context = { reader->source.encoding, &reader->recording,
					      &reader->arena };
	bool teaches = item_teaches(item);
	bool wanted = !reader->only_kind || wants(reader, item_kind_name(item));
	bool skim =
		!teaches && (!wanted || (reader->skim_samples && item->number == RECORD_SAMPLE));
	struct error error;
	enum fit fit;

	/* Any record may turn out not to fit its type. */
	if (!wanted && !teaches && !wants(reader, "unknown"))
		return false;
	if (item->origin.trace_apart && wanted && !reader->keeps_traces_apart &&
	    !join_trace(reader, item))
		return false;
	arena_reset(&reader->arena);
	fit = item_decode(item, &context, skim, &reader->line, &error);
	if (fit == FIT_DAMAGED) {
		source_reject(&reader->source, item, &context, &error);
		return false;
	}
	if (teaches && value_has_kind(reader->line.value, "attr"))
		reader->line.unknown_flag = attr_unknown_flag(reader->line.value);
	if (reader->line.unknown_flag)
		warn_of_unknown_flag(reader, item, reader->line.unknown_flag);
	if (fit == FIT_UNKNOWN) {
		warn_of_misfit(reader, item, &error);
		return wants(reader, value_string_of(reader->line.value, "kind"));
	}
	if (teaches)
		learn(reader);
	return wanted;
}

const struct line *reader_next(struct reader *reader)
{
	bool first = !reader->begun;
	struct item item;

	reader->begun = true;
	if (first && wants(reader, "file")) {
		reader->line.value = form_line(&reader->source.form, &reader->arena);
		return &reader->line;
	}
	while (source_next(&reader->source, &item))
		if (read_line(reader, &item))
			return &reader->line;
	return NULL;
}

void reader_skim_samples(struct reader *reader)
{
	reader->skim_samples = true;
}

void reader_only_kind(struct reader *reader, const char *kind)
{
	reader->only_kind = kind;
}

void reader_keep_traces_apart(struct reader *reader)
{
	reader->keeps_traces_apart = true;
}

struct long_trace *reader_long_trace(struct reader *reader)
{
	return &reader->source.trace;
}

struct encoding reader_encoding(const struct reader *reader)
{
	return reader->source.encoding;
}

const struct form *reader_form(const struct reader *reader)
{
	return &reader->source.form;
}

const struct recording *reader_recording(const struct reader *reader)
{
	return &reader->recording;
}

double reader_progress(const struct reader *reader)
{
	return source_progress(&reader->source);
}
