#include "harness/judge/recorded.h"

#include <stdlib.h>

#include "generators/format/item.h"
#include "generators/format/keys.h"
#include "generators/reader.h"
#include "harness/judge/any_order.h"

struct cursor {
	uint64_t total, read; /* lines of this kind */
	struct reader *reader;
	struct line restored;
	struct arena arena;
};

struct recorded {
	struct line_source source;
	char *path;
	progress_handler *progress;
	struct cursor cursors[]; /* by the key index of a kind */
};

static struct cursor *cursor_of(struct recorded *recorded, const char *kind)
{
	return &recorded->cursors[key_child(key_root(), kind)->index];
}

static void show_progress(const struct recorded *recorded, const struct cursor *cursor)
{
	bool big = reader_encoding(cursor->reader).order == ORDER_BE;

	if (recorded->progress && cursor->read % LINES_BETWEEN_PROGRESS == 0)
		recorded->progress(big ? "Judging be.data" : "Judging le.data",
				   (double)cursor->read / (double)cursor->total);
}

static const struct line *read_line(void *context, const char *kind)
{
	struct recorded *recorded = context;
	struct cursor *cursor = cursor_of(recorded, kind);
	struct error *error = &recorded->source.error;
	const struct line *line;

	if (cursor->read == cursor->total || error->status)
		return NULL;
	if (!cursor->reader) {
		cursor->reader = reader_open(recorded->path, NULL, error);
		if (!cursor->reader)
			return NULL;
		reader_only_kind(cursor->reader, key_child(key_root(), kind)->name);
	}
	cursor->read++;
	show_progress(recorded, cursor);
	line = reader_next(cursor->reader);
	if (!line)
		fail(error, EX_IOERR, "%s: it changed while the decoder ran", recorded->path);
	return line;
}

static const struct line *restore_line(void *context, const char *kind,
				       const struct waiting *record)
{
	struct recorded *recorded = context;
	struct cursor *cursor = cursor_of(recorded, kind);
	const struct item_context where = { reader_encoding(cursor->reader),
					    reader_recording(cursor->reader), &cursor->arena };
	struct item item = item_of_record(record->bytes, where.encoding.order, record->origin);

	arena_reset(&cursor->arena);
	if (item_decode(&item, &where, false, &cursor->restored, &recorded->source.error) ==
	    FIT_DAMAGED)
		return NULL;
	return &cursor->restored;
}

bool expected_of_recording(struct expected *expected, const char *path, uint64_t *size,
			   uint64_t *largest, struct error *error)
{
	struct recorded *recorded =
		xcalloc(1, sizeof(*recorded) + key_count() * sizeof(struct cursor));
	struct reader *reader = reader_open(path, NULL, error);
	struct cursor *samples = cursor_of(recorded, "sample");

	recorded->path = xstrdup(path);
	recorded->source = (struct line_source){ .read = read_line, .restore = restore_line };
	*expected = expected_in_any_order(&recorded->source);
	*size = *largest = 0;
	if (!reader)
		return false;
	reader_skim_samples(reader);
	reader_next(reader);
	for (const struct line *line; (line = reader_next(reader));) {
		(line->value ? cursor_of(recorded, value_string_of(line->value, "kind")) : samples)
			->total++;
		*size += line->bytes.size;
		*largest = MAX(*largest, line->bytes.size);
	}
	return reader_close(reader, error);
}

void expected_show_progress(struct expected *expected, progress_handler *progress)
{
	struct recorded *recorded = expected->context;

	recorded->progress = progress;
	if (progress)
		progress("Waiting for the decoder", 0);
}

bool expected_release_recording(struct expected *expected, struct error *error)
{
	AUTO_FREE struct recorded *recorded = expected->context;
	bool ok = !recorded->source.error.status;

	if (!ok)
		*error = recorded->source.error;
	for (struct cursor *cursor = recorded->cursors; cursor < recorded->cursors + key_count();
	     cursor++) {
		if (cursor->reader)
			ok &= reader_close(cursor->reader, error);
		arena_release(&cursor->arena);
	}
	line_source_release(&recorded->source);
	free(recorded->path);
	*expected = (struct expected){ 0 };
	return ok;
}
