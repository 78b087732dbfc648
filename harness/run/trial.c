#include "harness/run/trial.h"

#include <stdlib.h>

#include "generators/base/staging.h"
#include "harness/judge/recorded.h"
#include "harness/judge/shown.h"
#include "harness/run/recording.h"

enum {
	BYTES_FOR_EACH_TIMEOUT = 256 << 10,
	/* A listing is some ten times its file, and a tool's dump can be more. */
	OUTPUT_FOR_EACH_BYTE = 64,
	/* We must hold a line until it ends. This leaves room for keys that we do not know. */
	LINE_ALLOWANCE = 1 << 20,
};

static struct limits limits_for(struct limits limits, const struct exhibit *exhibit)
{
	uint64_t timeouts = 1 + exhibit->size / BYTES_FOR_EACH_TIMEOUT;

	limits.seconds *= (double)timeouts;
	limits.output += OUTPUT_FOR_EACH_BYTE * exhibit->size;
	limits.line = LINE_ALLOWANCE + OUTPUT_FOR_EACH_BYTE * exhibit->largest;
	return limits;
}

/* An adapter's plan knows nothing of what the user took away with --shows. */
static void plan_task(const struct decoder *decoder, struct task *task)
{
	struct selection planned = { 0 };

	if (decoder->type->plan)
		decoder->type->plan(decoder, task, &planned);
	task->shows =
		selection_common(&decoder->shows, decoder->type->plan ? &planned : &decoder->shows);
	selection_release(&planned);
}

bool trial_of_file(struct trial *trial, const struct exhibit *exhibit, struct error *error)
{
	const struct decoder *decoder = trial->decoder;
	struct conclusion conclusion = { DECODER_FINISHED, "" };
	struct task task = {
		.directory = exhibit->directory,
		.focus = selection_is_empty(exhibit->focus) ? &decoder->shows : exhibit->focus,
		.limits = limits_for(decoder->options->limits, exhibit),
		.take_text = judge_take_text,
		.take_line = judge_take_line,
	};
	bool ok;

	plan_task(decoder, &task);
	task.context = judge_new(&(struct terms){
		.expected = exhibit->expected,
		.expect = exhibit->expect,
		.shows = &task.shows,
		.focus = exhibit->focus,
		.observe = trial->observe,
		.observer_context = trial->observer_context,
	});
	ok = decoder->type->decode(decoder, &task, &conclusion, error);
	if (!ok)
		conclusion = (struct conclusion){ DECODER_INTERRUPTED, "" };
	judge_conclude(task.context, &conclusion, &trial->outcome);
	trial->runaway = conclusion.kind == DECODER_TIMED_OUT || conclusion.kind == DECODER_GARBLED;
	selection_release(&task.shows);
	return ok;
}

static bool trial_of_twin(struct trial *trial, struct exhibit exhibit, const struct twin *twin,
			  struct error *error)
{
	bool ok;

	for (size_t i = 0; i < twin->count; i++) {
		exhibit.size += twin->lines[i].bytes.size;
		exhibit.largest = MAX(exhibit.largest, twin->lines[i].bytes.size);
	}
	exhibit.expected = expected_of_twin(twin);
	ok = trial_of_file(trial, &exhibit, error);
	expected_release_twin(&exhibit.expected);
	return ok;
}

static bool trial_of_recording(struct trial *trial, struct exhibit exhibit, const char *path,
			       struct error *error)
{
	bool ok = expected_of_recording(&exhibit.expected, path, &exhibit.size, &exhibit.largest,
					error);

	expected_show_progress(&exhibit.expected, trial->progress);
	ok = ok && trial_of_file(trial, &exhibit, error);
	return expected_release_recording(&exhibit.expected, error) && ok;
}

static bool write_and_try(struct trial *trial, const struct loaded_case *loaded,
			  enum byte_order order, bool control, struct error *error)
{
	char *directory = make_private_directory(trial->decoder->options->scratch, error);
	struct exhibit exhibit = {
		.directory = directory,
		.expect = control ? EXPECT_VALUES : loaded->expect,
		.focus = &loaded->focus,
	};
	struct twin twin = { 0 };
	struct generation generation = { .order = order, .undamaged = control, .expected = &twin };
	char *path;
	bool ok;

	if (!directory)
		return false;
	generation.path = path = xasprintf("%s/perf.data", directory);
	if (loaded->recording)
		ok = recording_write_twin(loaded->recording, order, path, trial->warn,
					  trial->progress, error) &&
		     trial_of_recording(trial, exhibit, path, error);
	else
		ok = generate(&loaded->listing, &generation, error) &&
		     case_write_companions(loaded, directory, error) &&
		     trial_of_twin(trial, exhibit, &twin, error);
	twin_release(&twin);
	remove_tree(directory);
	free(path);
	free(directory);
	return ok;
}

/* Whatever it then did with the damage would say nothing about the damage. */
static struct outcome outcome_without_control(const struct outcome *control)
{
	struct outcome outcome = { .selected = true };
	const char *how = control->miss_count ? control->misses[0].field : control->detail;

	if (control->verdict != VERDICT_NOT_RUN) {
		outcome.verdict = VERDICT_NOT_SHOWN;
		outcome.detail =
			xasprintf("not tried, since the undamaged control is %s%s%s",
				  verdict_names[control->verdict], how ? ": " : "", how ? how : "");
	}
	return outcome;
}

/* The file is its own control. To refuse it is no fault, but to misread it is. */
static bool try_optional(struct trial *trial, const struct loaded_case *loaded,
			 enum byte_order order, struct error *error)
{
	bool ok = write_and_try(trial, loaded, order, true, error);

	if (trial->outcome.verdict == VERDICT_REFUSED)
		trial->outcome.verdict = VERDICT_NOT_SHOWN;
	return ok;
}

bool trial_of_case(struct trial *trial, const struct loaded_case *loaded, enum byte_order order,
		   struct error *error)
{
	struct trial control = { .decoder = trial->decoder };
	bool ok;

	trial->outcome = (struct outcome){ .selected = true };
	if (loaded->expect == EXPECT_VALUES)
		return write_and_try(trial, loaded, order, false, error);
	if (loaded->expect == EXPECT_EITHER && !case_has_damage(loaded))
		return try_optional(trial, loaded, order, error);
	ok = write_and_try(&control, loaded, order, true, error);
	if (ok && !verdict_is_failure(control.outcome.verdict) && control.outcome.compared) {
		ok = write_and_try(trial, loaded, order, false, error);
		trial->outcome.compared += control.outcome.compared;
	} else {
		trial->outcome = outcome_without_control(&control.outcome);
		trial->runaway = control.runaway;
	}
	outcome_release(&control.outcome);
	return ok;
}
