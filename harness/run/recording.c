#include "harness/run/recording.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/convert.h"
#include "generators/reader.h"

enum {
	LINES_BETWEEN_PROGRESS = 1024
};

bool recording_check(const char *recording, warning_handler *warn, progress_handler *progress,
		     struct error *error)
{
	struct reader *reader;
	struct stat status;

	if (!strcmp(recording, "-") ||
	    (!stat(recording, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
		return fail(error, EX_USAGE,
			    "%s: a recording is read several times, so save it to a file first",
			    recording);
	reader = reader_open(recording, warn, error);
	if (!reader)
		return false;
	reader_skim_samples(reader);
	for (uint64_t count = 1; reader_next(reader); count++)
		if (progress && count % LINES_BETWEEN_PROGRESS == 0)
			progress("Checking", reader_progress(reader));
	return reader_close(reader, error);
}

static bool copy_file(const char *from, const char *to, struct error *error)
{
	struct output output = { 0 };
	struct input input;
	bool ok = input_open(&input, from, error) && output_open(&output, to, to, error) &&
		  output_copy(&output, &input, error) && output_close(&output, error);

	output_abandon(&output);
	input_close(&input);
	return ok;
}

static bool copy_recording(const char *from, const char *to, struct error *error)
{
	DIR *directory = opendir(from);
	bool ok;

	if (!directory)
		return copy_file(from, to, error);
	ok = !mkdir(to, 0700) || fail_errno(error, EX_CANTCREAT, "%s", to);
	for (struct dirent *entry; ok && (entry = readdir(directory));) {
		char *inner_from = xasprintf("%s/%s", from, entry->d_name);
		char *inner_to = xasprintf("%s/%s", to, entry->d_name);

		if (!strcmp(entry->d_name, "data") ||
		    !strncmp(entry->d_name, "data.", strlen("data.")))
			ok = copy_file(inner_from, inner_to, error);
		free(inner_from);
		free(inner_to);
	}
	closedir(directory);
	return ok;
}

bool recording_write_twin(const char *recording, enum byte_order order, const char *path,
			  warning_handler *warn, progress_handler *progress, struct error *error)
{
	const struct conversion conversion = {
		.input = recording,
		.path = path,
		.order = order,
		.drop_unknown = true,
		.warn = warn,
		.progress = progress,
	};
	struct reader *reader = reader_open(recording, NULL, error);
	enum byte_order own;

	if (!reader)
		return false;
	own = reader_encoding(reader).order;
	if (progress && order == own)
		progress("Copying", 0);
	return reader_close(reader, error) &&
	       (order == own ? copy_recording(recording, path, error) :
			       convert_recording(&conversion, error));
}
