#include "harness/judge/recording.h"

#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/container/parts.h"
#include "generators/convert.h"
#include "generators/reader.h"
#include "suite/case.h"

bool recording_check(const char *recording, progress_handler *progress, uint64_t *records,
		     struct error *error)
{
	const struct line *line;
	struct reader *reader;
	struct stat status;

	if (!strcmp(recording, "-") ||
	    (!stat(recording, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
		return fail(error, EX_USAGE,
			    "%s: a recording is read several times, so save it to a file first",
			    recording);
	reader = reader_open(recording, NULL, error);
	if (!reader)
		return false;
	reader_skim_samples(reader);
	for (*records = 0; (line = reader_next(reader));) {
		if (value_has_kind(line->value, "file") || value_has_kind(line->value, "attr") ||
		    value_has_kind(line->value, "feature"))
			continue;
		if (++*records % LINES_BETWEEN_PROGRESS == 0 && progress)
			progress("Checking", reader_progress(reader));
	}
	return reader_close(reader, error);
}

bool recording_copy(const char *from, const char *to, struct error *error)
{
	SCOPED(words) parts = { 0 };
	struct stat status;
	bool ok;

	if (stat(from, &status) || !S_ISDIR(status.st_mode))
		return copy_file(from, to, error);
	ok = list_parts(from, &parts, error) && create_directory(to, error);
	for (size_t i = 0; ok && i < parts.count; i++) {
		AUTO_FREE char *inner_from = xasprintf("%s/%s", from, parts.words[i]);
		AUTO_FREE char *inner_to = xasprintf("%s/%s", to, parts.words[i]);

		ok = copy_file(inner_from, inner_to, error);
	}
	return ok;
}

static bool find_encoding(const char *recording, struct encoding *encoding, struct error *error)
{
	struct reader *reader = reader_open(recording, NULL, error);

	if (!reader)
		return false;
	*encoding = reader_encoding(reader);
	return reader_close(reader, error);
}

/* The twin in the recording's own order is not written if its path is NULL. */
static bool convert_both_ways(const struct twin_request *request, struct encoding own,
			      const char *const paths[ORDER_COUNT], struct error *error)
{
	const enum byte_order other = other_order(own.order);
	const struct conversion there = {
		.input = request->recording,
		.path = paths[other],
		.order = other,
		.drop_unknown = true,
		.drop_ambiguous = true,
		.contents = request->clear_stacks ? CONTENTS_WITHOUT_STACKS : CONTENTS_REORDERED,
		.warn = request->warn,
		.progress = request->progress,
	};
	/* A little-endian file does not tell its word size, so the way back must be told. */
	const struct conversion back = {
		.input = paths[other],
		.path = paths[own.order],
		.order = own.order,
		.word = own.word,
		.drop_unknown = true,
		.progress = request->progress,
	};

	return convert_recording(&there, error) && (!back.path || convert_recording(&back, error));
}

bool recording_write_twins(const struct twin_request *request, const char *const paths[ORDER_COUNT],
			   struct error *error)
{
	struct encoding own;

	for_each_order(order)
		remove_tree(paths[order]);
	return find_encoding(request->recording, &own, error) &&
	       convert_both_ways(request, own, paths, error);
}

bool recording_write_twin(const char *recording, enum byte_order order, const char *path,
			  warning_handler *warn, progress_handler *progress, struct error *error)
{
	const struct twin_request request = { recording, .warn = warn, .progress = progress };
	const char *paths[ORDER_COUNT] = { NULL };
	struct encoding own;
	AUTO_REMOVE char *between = NULL;

	if (!find_encoding(recording, &own, error))
		return false;
	between = order == own.order ? xasprintf("%s.other", path) : NULL;
	paths[order] = path;
	paths[other_order(order)] = between;
	return convert_both_ways(&request, own, paths, error);
}
