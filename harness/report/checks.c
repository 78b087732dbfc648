#include "harness/report/checks.h"

#include <stdlib.h>

#include "harness/report/phrases.h"

static void add_failure(struct buffer *out, const struct results *run, struct failure failure)
{
	const struct miss *miss = failure.miss;
	const struct cause *cause =
		results_cause(run, miss ? miss->cause : failure_outcome(&failure)->cause);

	phrase_symptom(out, &failure);
	if (failure_dependence(&failure) != DEPENDENCE_UNKNOWN) {
		buffer_add_string(out, "\n  ");
		phrase_dependence(out, &failure);
	}
	if (miss && miss->byte_count) {
		buffer_add_string(out, "\n  ");
		phrase_bytes(out, miss);
	}
	if (cause)
		buffer_printf(out, "\n  cause: %s", cause->sentence);
	buffer_add_char(out, '\n');
}

static char *details_of(const struct results *run, struct failure file)
{
	const struct outcome *outcome = failure_outcome(&file);
	struct buffer out = { 0 };

	if (!outcome->miss_count)
		add_failure(&out, run, file);
	for (size_t i = 0; i < outcome->miss_count; i++) {
		file.miss = &outcome->misses[i];
		add_failure(&out, run, file);
	}
	if (outcome->reason)
		buffer_printf(&out, "baseline: %s\n", outcome->reason);
	buffer_add_string(&out, "rerun: ");
	results_add_rerun(&out, run, file.result->name);
	buffer_add_char(&out, '\n');
	return buffer_detach(&out);
}

static char *summary_of(const struct results *run, struct failure file)
{
	const struct outcome *outcome = failure_outcome(&file);
	struct buffer out = { 0 };

	if (outcome->standing != STANDING_UNLISTED)
		buffer_printf(&out, "%s: ", standing_names[outcome->standing]);
	if (outcome->miss_count)
		file.miss = &outcome->misses[0];
	if (outcome->standing != STANDING_UNLISTED && outcome->reason)
		buffer_add_string(&out, outcome->reason);
	else
		phrase_symptom(&out, &file);
	if (outcome->verdict == VERDICT_NOT_RUN && run->stopped)
		buffer_printf(&out, ": %s", run->stopped);
	return buffer_detach(&out);
}

static enum check_state state_of(const struct outcome *outcome)
{
	if (outcome_fails_run(outcome))
		return CHECK_FAILED;
	if (outcome->standing == STANDING_KNOWN)
		return CHECK_KNOWN;
	return outcome->verdict == VERDICT_PASS ? CHECK_PASSED : CHECK_SKIPPED;
}

static struct check check_of_file(const struct results *run, struct failure file)
{
	const struct outcome *outcome = failure_outcome(&file);
	enum check_state state = state_of(outcome);
	struct span area = case_area(file.result);

	return (struct check){
		.name = xasprintf("%s %s.data", file.result->name, order_name(file.order)),
		.area = xasprintf("%.*s", (int)area.size, (const char *)area.bytes),
		.damaged = file.result->damaged,
		.state = state,
		.kind = outcome->standing ? standing_names[outcome->standing] :
					    verdict_names[outcome->verdict],
		.summary = state == CHECK_PASSED ? xstrdup("") : summary_of(run, file),
		.details = state == CHECK_FAILED ? details_of(run, file) : xstrdup(""),
	};
}

/* Takes the name. */
static struct check check_of_run(char *name, const char *kind, const char *sentence)
{
	struct check check = {
		.area = xstrdup("run"),
		.state = CHECK_FAILED,
		.kind = kind,
		.summary = xstrdup(sentence),
		.details = xasprintf("%s\n", sentence),
	};

	check.name = name;
	return check;
}

struct checks checks_of(const struct results *run)
{
	struct tally all = results_tally_all(run);
	struct checks checks = { 0 };

	for (size_t i = 0; i < run->case_count; i++)
		for_each_order(order)
			if (run->cases[i].outcomes[order].selected)
				APPEND(checks.list, checks.count) = check_of_file(
					run, (struct failure){ &run->cases[i], order, NULL });
	for (size_t i = 0; i < run->stale_count; i++)
		APPEND(checks.list, checks.count) = check_of_run(
			xasprintf("stale baseline entry %zu", i + 1), "stale", run->stale[i]);
	if (!all.verdicts[VERDICT_PASS] && !all.failing)
		APPEND(checks.list, checks.count) =
			check_of_run(xstrdup("some file passes"), "no-pass", NOTHING_PASSED);
	return checks;
}

void checks_release(struct checks *checks)
{
	for (size_t i = 0; i < checks->count; i++) {
		free(checks->list[i].name);
		free(checks->list[i].area);
		free(checks->list[i].summary);
		free(checks->list[i].details);
	}
	free(checks->list);
	*checks = (struct checks){ 0 };
}
