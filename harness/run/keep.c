#include "harness/run/keep.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/interrupt.h"
#include "generators/base/output.h"
#include "generators/listing/print.h"
#include "harness/judge/recording.h"

static bool add_text(void *output, struct span text)
{
	buffer_add(output, text.bytes, text.size);
	if (!text.size || text.bytes[text.size - 1] != '\n')
		buffer_add_char(output, '\n');
	return true;
}

static bool add_line(void *output, const struct value *line)
{
	print_line(output, line);
	return true;
}

static bool keep_file(const struct decoder *decoder, const struct loaded_case *loaded,
		      enum byte_order order, unsigned way, const char *directory,
		      struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", directory);
	SCOPED(buffer) output = { 0 };
	struct task task = { directory,
			     selection_is_empty(&loaded->focus) ? &decoder->shows : &loaded->focus,
			     .way = way,
			     .take_text = add_text,
			     .take_line = add_line,
			     .context = &output };
	struct decoder_status status;
	struct stat file;

	if (loaded->recording ?
		    !recording_write_twin(loaded->recording, order, path, NULL, NULL, error) :
		    !case_write_into(loaded, directory, (struct generation){ .order = order },
				     error))
		return false;
	if (stat(path, &file))
		return fail_errno(error, EX_IOERR, "%s", path);
	task.limits = limits_for(decoder->options->limits,
				 (struct file_sizes){ .unpacked = (uint64_t)file.st_size,
						      .largest = (uint64_t)file.st_size });
	return decoder->type->decode(decoder, &task, &status, error) && check_interrupt(error) &&
	       write_file_in(directory, "answer.txt", span_of_buffer(&output), error);
}

static bool keep_case(const struct decoder *decoder, const struct test_case *test_case,
		      const struct case_result *result, const char *root, struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	bool ok = case_load(test_case, &loaded, error);

	for_each_order(order) {
		const struct file_result *file = &result->files[order];
		AUTO_FREE char *directory =
			xasprintf("%s/%s-%s", root, test_case->name, order_name(order));

		*strrchr(directory, '/') = '-';
		if (ok && file_has_failed(file) && file_fails_run(file))
			ok = create_directory(directory, error) &&
			     keep_file(decoder, &loaded, order, file->way, directory, error);
	}
	return ok;
}

bool keep_failures(struct staging *staging, const struct schedule *schedule,
		   const struct results *results, struct error *error)
{
	AUTO_FREE char *root = make_scratch_directory(staging->directory, error);
	bool ok = root;

	for (size_t i = 0; ok && i < results->case_count; i++) {
		const struct case_result *result = &results->cases[i];

		if (file_has_failed(&result->files[ORDER_LE]) ||
		    file_has_failed(&result->files[ORDER_BE]))
			ok = keep_case(schedule->judging->decoder,
				       &schedule->cases[result->position], result, root, error);
	}
	if (!ok || !rmdir(root))
		return ok;
	if (rename(root, staging->path))
		return fail_errno(error, EX_CANTCREAT, "%s", staging->destination);
	return staging_commit(staging, NULL, error);
}
