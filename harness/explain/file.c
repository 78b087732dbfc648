/* Explains a user's recording beside the twin that converting it gives. */
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/input.h"
#include "generators/convert.h"
#include "generators/reader.h"
#include "harness/explain/line_filter.h"

struct readers {
	struct reader *original, *converted; /* the second may be NULL */
	const struct line *waiting;	     /* the converted line that has no partner yet */
	enum byte_order order;		     /* of the original */
};

/* A stream can be read only once, and we read it twice. */
static char *make_rereadable(const char *path, const char *scratch, struct error *error)
{
	struct stat status;
	AUTO_FREE char *copy = xasprintf("%s/input", scratch);

	if (strcmp(path, "-") &&
	    (stat(path, &status) || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
		return xstrdup(path);
	return copy_file(path, copy, error) ? xstrdup(copy) : NULL;
}

/* Messages should name what the user typed, not our copy of it. */
static void rename_in_message(struct error *error, const char *path, const char *name)
{
	struct error inner = *error;
	size_t length = strlen(path);

	if (!strncmp(inner.message, path, length))
		fail(error, inner.status, "%s%s", name, inner.message + length);
}

static struct reader *open_twin(const struct explanation *explanation, const char *path,
				enum byte_order order, struct error *error)
{
	AUTO_FREE char *twin_path = xasprintf("%s/twin", explanation->scratch);
	const struct conversion conversion = { .input = path,
					       .path = twin_path,
					       .order = other_order(order),
					       .drop_unknown = true,
					       .progress = explanation->progress };

	return convert_recording(&conversion, error) ? reader_open(twin_path, NULL, error) : NULL;
}

static bool are_partners(const struct line *a, const struct line *b)
{
	if (!a->value || !b->value)
		return !a->value && !b->value;
	return key_of_line(a->value) == key_of_line(b->value) &&
	       (value_has_kind(a->value, "file") || have_same_shape(a->value, b->value));
}

/* Converting keeps the order of lines, but drops those that it cannot reorder. */
static struct pair pair_up(struct readers *readers, const struct line *line)
{
	struct pair pair = { .main = readers->order };

	pair.lines[readers->order] = line;
	if (readers->converted && !readers->waiting)
		readers->waiting = reader_next(readers->converted);
	if (readers->waiting && are_partners(line, readers->waiting)) {
		pair.lines[other_order(readers->order)] = readers->waiting;
		readers->waiting = NULL;
	}
	return pair;
}

static bool show_lines(const struct explanation *explanation, struct readers *readers,
		       struct error *error)
{
	struct line_filter filter = { .choice = &explanation->choice };
	struct output *output = explanation->output;
	const struct line *line;
	bool ok = true;

	for (uint64_t count = 1; ok && (line = reader_next(readers->original)); count++) {
		struct pair pair = pair_up(readers, line);
		size_t pending = output->pending.size;

		line_filter_visit(&filter, &output->pending, &pair);
		if (line->value && !readers->waiting && !line_filter_wants_samples(&filter)) {
			reader_skim_samples(readers->original);
			if (readers->converted)
				reader_skim_samples(readers->converted);
		}
		if (!output->written && count % LINES_BETWEEN_PROGRESS == 0)
			explanation->progress("Reading", reader_progress(readers->original));
		if (output->pending.size > pending) {
			explanation->progress_clear();
			ok = output_drain(output, error);
		}
	}
	line_filter_end(&filter, &output->pending);
	return ok;
}

static void describe_file(struct buffer *out, const char *name, const struct readers *readers,
			  const struct error *refusal)
{
	static const char *const long_names[] = { "little-endian", "big-endian" };
	const char *other = long_names[other_order(readers->order)];
	char *text = xasprintf("%s, %s", name, long_names[readers->order]);

	add_paragraph(out, "file:", text);
	free(text);
	if (readers->converted)
		text = xasprintf("the %s bytes are what convert makes of it", other);
	else
		text = xasprintf("none, since it cannot be made %s: %s", other, refusal->message);
	add_paragraph(out, "twin:", text);
	free(text);
}

static bool explain_stored(const struct explanation *explanation, const char *path,
			   const char *name, struct error *error)
{
	struct readers readers = { .original = reader_open(path, explanation->warn, error) };
	struct error unheard = { 0 };
	bool ok;

	if (!readers.original)
		return false;
	readers.order = reader_encoding(readers.original).order;
	readers.converted = open_twin(explanation, path, readers.order, &unheard);
	rename_in_message(&unheard, path, name);
	describe_file(&explanation->output->pending, name, &readers, &unheard);
	ok = show_lines(explanation, &readers, error);
	if (readers.converted)
		reader_close(readers.converted, &unheard);
	return reader_close(readers.original, ok ? error : &unheard) && ok;
}

/* No recording starts as JSON text does. */
static bool is_listing(const char *path)
{
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span start;

	return input_open(&input, path, IGNORED_ERROR) &&
	       input_peek(&input, 1, &start, IGNORED_ERROR) && start.size && start.bytes[0] &&
	       strchr("{[ \t\r\n\xef", start.bytes[0]);
}

bool explain_file(const struct explanation *explanation, const char *path, struct error *error)
{
	const char *name = strcmp(path, "-") ? path : "standard input";
	AUTO_FREE char *stored = make_rereadable(path, explanation->scratch, error);
	bool ok = stored && (is_listing(stored) ? explain_listing :
						  explain_stored)(explanation, stored, name, error);

	if (stored && !ok)
		rename_in_message(error, stored, name);
	return ok;
}
