#include "harness/run/passes.h"

#include "generators/base/interrupt.h"
#include "harness/diagnose/defects.h"
#include "harness/diagnose/diagnose.h"

bool run_passes(const struct run_plan *plan, struct results *results, struct error *error)
{
	const struct schedule *schedule = &plan->schedule;
	const struct baseline_news news = { results, &schedule->judging->decoder->shows,
					    plan->catalogue, plan->edition };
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
	/* 4. The baseline says what has changed, even if it could not be rewritten. */
	updated = !plan->update || baseline_update_file(plan->baseline, plan->update, &news, error);
	if (plan->baseline)
		baseline_apply(plan->baseline, results);
	return updated;
}
