/* The ways of judging that hold a decoder to the values of the file: a listing, or its sums. */

#include "generators/base/interrupt.h"
#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "harness/judge/recorded.h"
#include "harness/judge/recording.h"
#include "harness/judge/trial.h"

/* One twin, while it is tried. */
struct attempt {
	struct trial *trial;
	enum byte_order order;
	bool damaged;
	bool counts;	 /* otherwise it only tells what the decoder shows of this twin */
	char *directory; /* absolute and private; it holds "perf.data" */
	char *path;	 /* of that file */
	struct file_sizes sizes;
	struct expected expected;

	struct file_result result;
	struct sight sight;
};

static void plan_task(const struct trial *trial, struct task *task)
{
	const struct decoder *decoder = trial->judging->decoder;

	if (decoder->type->plan) {
		decoder->type->plan(decoder, task, &task->shows);
		/* An adapter's plan knows nothing of what the user took away with --shows. */
		selection_keep(&task->shows, &decoder->shows);
	} else {
		task->shows = selection_copy(&decoder->shows);
	}
	if (decoder->isolates_header)
		selection_isolate_header(&task->shows, task->focus);
	/* A real recording holds much else, and one defect there would fail every such case. */
	if (trial->loaded->recorded)
		selection_keep(&task->shows, task->focus);
}

static bool decode_and_judge(struct attempt *attempt, struct error *error)
{
	struct trial *trial = attempt->trial;
	const struct decoder *decoder = trial->judging->decoder;
	const struct selection *focus = &trial->loaded->focus;
	struct decoder_status status = { .kind = DECODER_FINISHED };
	struct words commands = { 0 };
	struct task task = {
		.commands = &commands,
		.directory = attempt->directory,
		.focus = selection_is_empty(focus) ? &decoder->shows : focus,
		.limits = limits_for(decoder->options->limits, attempt->sizes),
		.take_text = judge_take_text,
		.take_line = trial->judging->method->take_line,
	};
	/* The control of a damaged file would only repeat what other cases show. */
	bool observed = attempt->counts && attempt->damaged == case_is_damaged(trial->loaded), ok;

	plan_task(trial, &task);
	task.context = judge_new(&(struct judge_options){
		.expected = attempt->expected,
		.expect = attempt->damaged ? trial->loaded->expect : EXPECT_VALUES,
		.shows = &task.shows,
		.declared = &decoder->shows,
		.focus = focus,
		.observe = observed ? trial->observe : NULL,
		.observer_context = trial->observer_contexts[attempt->order],
		.sight = &attempt->sight,
	});
	ok = decoder->type->decode(decoder, &task, &status, error);
	if (!ok)
		status = (struct decoder_status){ .kind = DECODER_INTERRUPTED };
	judge_conclude(task.context, &status, &attempt->result);
	attempt->result.commands = commands;
	trial->endings[attempt->order] = status.kind;
	selection_release(&task.shows);
	return ok;
}

static bool try_listing(struct attempt *attempt, struct error *error)
{
	struct trial *trial = attempt->trial;
	SCOPED(expected_lines) lines = { 0 };
	const struct generation generation = { .path = attempt->path,
					       .order = attempt->order,
					       .word = trial->word,
					       .undamaged = !attempt->damaged,
					       .expected = &lines };
	bool ok;

	if (!case_generate(trial->loaded, &generation, error) ||
	    !case_write_companions(trial->loaded, attempt->directory, error))
		return false;
	for (size_t i = 0; i < lines.count; i++)
		file_sizes_add(&attempt->sizes, &lines.lines[i]);
	trial->end = attempt->sizes.end;
	attempt->expected = expected_of_lines(&lines);
	ok = decode_and_judge(attempt, error);
	expected_release_lines(&attempt->expected);
	return ok;
}

static bool try_copy(struct attempt *attempt, const char *path, struct error *error)
{
	bool ok = expected_of_recording(&attempt->expected, path, &attempt->sizes.unpacked,
					&attempt->sizes.largest, error);

	expected_show_progress(&attempt->expected, attempt->trial->progress);
	ok = ok && decode_and_judge(attempt, error);
	return expected_release_recording(&attempt->expected, error) && ok;
}

/* The decoder may rewrite or remove its file, so the answer is read from a copy elsewhere. */
static bool try_recording(struct attempt *attempt, struct error *error)
{
	const struct trial *trial = attempt->trial;
	AUTO_REMOVE char *directory = make_private_directory(temporary_directory(), error);
	AUTO_FREE char *ours = directory ? xasprintf("%s/expected.data", directory) : NULL;
	bool is_first = attempt->order == (trial->skips[ORDER_LE] ? ORDER_BE : ORDER_LE);

	return ours &&
	       recording_write_twin(trial->loaded->recording, attempt->order, ours,
				    is_first ? trial->warn : NULL, trial->progress, error) &&
	       recording_copy(ours, attempt->path, error) && try_copy(attempt, ours, error);
}

static bool try_twin(struct attempt *attempt, struct error *error)
{
	const struct trial *trial = attempt->trial;
	AUTO_REMOVE char *directory =
		make_private_directory(trial->judging->decoder->options->scratch, error);
	AUTO_FREE char *path = directory ? xasprintf("%s/perf.data", directory) : NULL;

	attempt->directory = directory;
	attempt->path = path;
	return path && (trial->loaded->recording ? try_recording : try_listing)(attempt, error) &&
	       check_interrupt(error);
}

/* Only the other twin can tell whether the decoder would have printed what it left out. */
static bool hold_to_twin(struct attempt *own, struct attempt *twin, struct error *error)
{
	const struct loaded_case *loaded = own->trial->loaded;

	if (!own->counts || !own->sight.omissions.count)
		return true;
	/* perf leaves its own records unpacked, so a decoder without zstd sees more of an original.
	 */
	if (loaded->original && value_member(case_form(loaded), "compress"))
		return true;
	if (!twin->counts && !try_twin(twin, error))
		return false;
	sight_hold_to_twin(&own->sight, &own->result, &twin->sight, &twin->result);
	return true;
}

static bool try_files(struct trial *trial, const bool wanted[ORDER_COUNT], bool damaged,
		      struct error *error)
{
	struct attempt attempts[ORDER_COUNT];
	bool ok = true;

	for_each_order(order) {
		attempts[order] =
			(struct attempt){ trial, order, damaged, .counts = wanted[order] };
		ok = ok && (!wanted[order] || try_twin(&attempts[order], error));
	}
	for_each_order(order)
		ok = ok && hold_to_twin(&attempts[order], &attempts[other_order(order)], error);
	for_each_order(order) {
		struct file_result *result = &attempts[order].result;

		sight_release(&attempts[order].sight);
		if (!verdict_is_failure(result->verdict))
			words_release(&result->commands);
		file_result_release(wanted[order] ? &trial->files[order] : result);
		if (wanted[order])
			trial->files[order] = *result;
	}
	return ok;
}

const struct method listing_method = { try_files, .take_line = judge_take_line };
const struct method sums_method = { try_files, .take_line = judge_take_profile };
