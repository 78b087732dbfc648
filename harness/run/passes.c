#include "harness/run/passes.h"

#include "generators/base/interrupt.h"
#include "harness/conditions/when.h"
#include "harness/diagnose/defects.h"
#include "harness/diagnose/diagnose.h"

static bool run_experiment(const void *context, const struct loaded_case *loaded,
			   struct file_result files[ORDER_COUNT], struct error *error)
{
	const struct schedule *schedule = context;
	struct trial trial = { schedule->judging, loaded,
			       .skips = { schedule->skips[ORDER_LE], schedule->skips[ORDER_BE] },
			       .quick = true };
	bool ok = trial_run(&trial, error);

	memcpy(files, trial.files, sizeof(trial.files));
	return ok;
}

bool run_passes(const struct run_plan *plan, struct results *results, struct error *error)
{
	const struct schedule *schedule = &plan->schedule;
	const struct baseline_news news = { results, &schedule->judging->decoder->shows,
					    plan->catalogue, plan->edition };
	const struct experiment experiment = { run_experiment, schedule };
	bool updated;

	/* 1. Each case gets its trial, its excuses, and the classes of its failures. */
	if (!schedule_run(schedule, results, error))
		return false;
	/* 2. The evidence of all the cases gives each wrong value its cause. */
	diagnose(results);
	/* 3. The catalogue names the failures that it explains. */
	if (!interrupted() &&
	    !name_defects(results, plan->catalogue, schedule->cases, schedule->case_count, error))
		return false;
	/* 4. The other failures get the conditions under which they come. */
	if (!results->stopped.kind &&
	    !find_conditions(results, schedule->cases, schedule->case_count, &experiment, error))
		return false;
	if (!interrupted() && !find_refused_parts(results, &experiment, error))
		return false;
	/* 5. The baseline says what has changed, even if it could not be rewritten. */
	updated = !plan->update || baseline_update_file(plan->baseline, plan->update, &news, error);
	if (plan->baseline)
		baseline_apply(plan->baseline, plan->catalogue, results);
	/* 6. The files that then still fail the run are kept, if the user wants them. */
	return updated && (!plan->keep || results->stopped.kind == STOPPED_BY_INTERRUPT ||
			   keep_failures(plan->keep, schedule, results, error));
}
