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
	unsigned way;	 /* as in a task */
	char *directory; /* absolute and private; it holds "perf.data" */
	char *path;	 /* of that file */
	struct file_sizes sizes;
	struct expected expected;

	struct file_result result;
	struct sight sight;
	struct observations observations;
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
	if (trial->loaded->focus_only)
		selection_keep(&task->shows, task->focus);
}

/* The control of a damaged file would only repeat what other cases show. */
static bool is_observed(const struct attempt *attempt)
{
	return attempt->trial->observations && attempt->counts &&
	       attempt->damaged == case_is_damaged(attempt->trial->loaded);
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
		.way = attempt->way,
		.focus = selection_is_empty(focus) ? &decoder->shows : focus,
		.limits = limits_for(decoder->options->limits, attempt->sizes),
		.take_text = judge_take_text,
		.take_line = trial->judging->method->take_line,
	};
	bool ok;

	plan_task(trial, &task);
	task.context = judge_new(&(struct judge_options){
		.expected = attempt->expected,
		.expect = attempt->damaged ? trial->loaded->expect : EXPECT_VALUES,
		.shows = &task.shows,
		.declared = &decoder->shows,
		.focus = focus,
		.observe = is_observed(attempt) ? observations_add : NULL,
		.observer_context = &attempt->observations,
		.sight = &attempt->sight,
	});
	ok = decoder->type->decode(decoder, &task, &status, error);
	if (!ok)
		status = (struct decoder_status){ .kind = DECODER_INTERRUPTED };
	judge_conclude(task.context, &status, &attempt->result);
	attempt->result.commands = commands;
	attempt->result.way = attempt->way;
	trial->endings[attempt->order] = status.kind;
	selection_release(&task.shows);
	return ok;
}

static bool try_listing(struct attempt *attempt, struct error *error)
{
	struct trial *trial = attempt->trial;
	SCOPED(expected_lines) lines = { 0 };
	const struct generation generation = { .order = attempt->order,
					       .word = trial->word,
					       .undamaged = !attempt->damaged,
					       .expected = &lines };
	bool ok;

	if (!case_write_into(trial->loaded, attempt->directory, generation, error))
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

static void attempt_release(struct attempt *attempt)
{
	file_result_release(&attempt->result);
	sight_release(&attempt->sight);
	observations_release(&attempt->observations);
}

/* The first way in which the decoder fails stands for all. If it fails in none, way 0 does. */
static bool try_each_way(struct attempt *attempt, struct error *error)
{
	const struct attempt untried = *attempt;
	unsigned last = attempt->trial->judging->decoder->type->more_ways;
	bool ok = try_twin(attempt, error);

	for (unsigned way = 1; ok && way <= last && !verdict_is_failure(attempt->result.verdict);
	     way++) {
		struct attempt other = untried;

		other.way = way;
		ok = try_twin(&other, error);
		if (verdict_is_failure(other.result.verdict)) {
			attempt_release(attempt);
			*attempt = other;
		} else {
			attempt_release(&other);
		}
	}
	return ok;
}

/* Only the other twin can tell whether the decoder would have printed what it left out. */
static bool hold_to_twin(struct attempt *own, struct attempt *twin, struct error *error)
{
	const struct loaded_case *loaded = own->trial->loaded;

	if (!own->counts || !own->sight.omissions.count)
		return true;
	/* perf leaves its own records unpacked, so without zstd more of an original is seen. */
	if (loaded->original && value_member(case_form(loaded), "compress"))
		return true;
	if (own->way != twin->way)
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
		ok = ok && (!wanted[order] || try_each_way(&attempts[order], error));
	}
	for_each_order(order)
		ok = ok && hold_to_twin(&attempts[order], &attempts[other_order(order)], error);
	for_each_order(order) {
		struct attempt *attempt = &attempts[order];

		if (!verdict_is_failure(attempt->result.verdict))
			words_release(&attempt->result.commands);
		if (wanted[order]) {
			file_result_release(&trial->files[order]);
			trial->files[order] = attempt->result;
			attempt->result = (struct file_result){ 0 };
		}
		if (is_observed(attempt)) {
			trial->observations[order] = attempt->observations;
			attempt->observations = (struct observations){ 0 };
		}
		attempt_release(attempt);
	}
	return ok;
}

const struct method listing_method = { try_files, .take_line = judge_take_line };
const struct method sums_method = { try_files, .take_line = judge_take_profile };
