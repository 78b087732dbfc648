#include "harness/analysis/changes.h"

#include <stdlib.h>

static int compare_names(const void *left, const void *right)
{
	const struct indexed_case *a = left, *b = right;

	return strcmp(a->result->name, b->result->name);
}

struct compared_run *compared_runs_of(const struct results *runs, size_t count,
				      bool heeds_baselines)
{
	struct compared_run *compared = xcalloc(count, sizeof(*compared));

	for (size_t i = 0; i < count; i++) {
		struct indexed_case *by_name = xcalloc(runs[i].case_count, sizeof(*by_name));

		for (size_t at = 0; at < runs[i].case_count; at++)
			by_name[at].result = &runs[i].cases[at];
		SORT(by_name, runs[i].case_count, compare_names);
		compared[i] = (struct compared_run){ &runs[i], .by_name = by_name };
		compared[i].findings =
			(heeds_baselines ? findings_of : findings_without_baseline)(&runs[i]);
	}
	return compared;
}

void compared_runs_release(struct compared_run *runs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		findings_release(&runs[i].findings);
		free(runs[i].by_name);
	}
	free(runs);
}

/* NULL unless the run has tried that file, and judged it as the other run did. */
static const struct file_result *file_in(const struct changes *changes,
					 const struct compared_run *run,
					 const struct case_result *result, enum byte_order order)
{
	const struct indexed_case wanted = { result };
	const struct indexed_case *found = bsearch(&wanted, run->by_name, run->results->case_count,
						   sizeof(wanted), compare_names);

	if (!found || found->result->files[order].verdict == VERDICT_NOT_RUN ||
	    changes->older->results->authority != changes->newer->results->authority)
		return NULL;
	return &found->result->files[order];
}

static struct file_history history_of(const struct changes *changes,
				      const struct case_result *result, enum byte_order order)
{
	return (struct file_history){ file_in(changes, changes->older, result, order),
				      file_in(changes, changes->newer, result, order),
				      changes->newer->results };
}

/* A baseline's findings include files that pass, and files whose wrong fields are told apart. */
static bool is_real(const struct failure *failure)
{
	const struct file_result *file = failure_file(failure);

	return failure->miss || (verdict_is_failure(file->verdict) && !file->miss_count);
}

static void count_files(struct changed_finding *change)
{
	const struct file_result *last[OUTCOME_COUNT] = { 0 };

	for (size_t i = 0; i < change->finding->failure_count; i++) {
		const struct file_result *file = failure_file(&change->finding->failures[i]);
		enum outcome outcome = change->outcomes[i];

		change->files[outcome] += outcome && last[outcome] != file;
		last[outcome] = file;
	}
}

/* The kind of a finding is the first of these that any of its failures has. */
static void choose_kind(struct changed_finding *change)
{
	static const enum change precedence[] = { CHANGE_NEW,	 CHANGE_UNCOVERED, CHANGE_LOST,
						  CHANGE_SAME,	 CHANGE_ALTERED,   CHANGE_FIXED,
						  CHANGE_UNKNOWN };

	for (size_t rank = 0; rank < ARRAY_SIZE(precedence) && !change->example; rank++) {
		change->kind = precedence[rank];
		for (size_t i = 0; i < change->finding->failure_count && !change->example; i++)
			if (outcome_meanings[change->outcomes[i]].change == change->kind)
				change->example = &change->finding->failures[i];
	}
}

static enum outcome outcome_of(const struct changes *changes, const struct changed_finding *change,
			       const struct failure *failure)
{
	struct file_history file = history_of(changes, failure->result, failure->order);

	if (change->finding == changes->shown_less)
		return OUTCOME_SHOWS_LESS;
	if (!is_real(failure))
		return OUTCOME_NONE;
	if (change->of_newer) {
		file.now = failure_file(failure);
		return outcome_of_newer(file, failure->miss);
	}
	file.before = failure_file(failure);
	return outcome_of_older(file, failure->miss);
}

static void add_change(struct changes *changes, const struct finding *finding, bool of_newer)
{
	struct changed_finding change = { .of_newer = of_newer, .finding = finding };

	change.outcomes = xcalloc(finding->failure_count + 1, sizeof(*change.outcomes));
	for (size_t i = 0; i < finding->failure_count; i++)
		change.outcomes[i] = outcome_of(changes, &change, &finding->failures[i]);
	count_files(&change);
	choose_kind(&change);
	/* A defect that has only moved to other files is not fixed. */
	if (change.kind == CHANGE_FIXED && finding->defect &&
	    results_defect(changes->newer->results, finding->defect->name))
		change.kind = CHANGE_SAME;
	if (change.example)
		APPEND(changes->list, changes->count) = change;
	else
		free(change.outcomes);
}

static void look_at_other_files(struct changes *changes)
{
	const struct results *older = changes->older->results, *newer = changes->newer->results;
	struct finding *less = changes->shown_less = xcalloc(1, sizeof(*less));

	for (size_t i = 0; i < newer->case_count; i++) {
		for_each_order(order) {
			struct file_history file = history_of(changes, &newer->cases[i], order);

			changes->common_files += file.before && file.now;
			if (outcome_of_sight(file))
				APPEND(less->failures, less->failure_count) =
					(struct failure){ &newer->cases[i], order, NULL };
		}
	}
	for (size_t i = 0; i < older->case_count; i++)
		for_each_order(order)
			changes->passes_unrun +=
				older->cases[i].files[order].verdict == VERDICT_PASS &&
				!file_in(changes, changes->newer, &older->cases[i], order);
}

/* A wildcard of the older run stands only for the keys that there were at its time. */
static void find_lost_fields(struct changes *changes)
{
	const struct results *older = changes->older->results;
	SCOPED(selection) declared = { 0 };

	for (size_t i = 0; i < older->shown.count; i++)
		selection_add(&declared, older->shown.words[i], IGNORED_ERROR);
	selection_keep_edition(&declared, older->edition);
	if (changes->common_files)
		list_lost_fields(&declared, changes->newer->results, &changes->lost_fields);
}

static void sort_by_kind(struct changes *changes)
{
	struct changed_finding *sorted = xcalloc(changes->count, sizeof(*sorted)), *next = sorted;

	for (enum change kind = 0; kind < CHANGE_COUNT; kind++) {
		for (size_t i = 0; i < changes->count; i++) {
			if (changes->list[i].kind != kind)
				continue;
			*next++ = changes->list[i];
			changes->kinds[kind]++;
		}
	}
	free(changes->list);
	changes->list = sorted;
}

struct changes changes_between(const struct compared_run *older, const struct compared_run *newer)
{
	struct changes changes = { .older = older, .newer = newer };

	look_at_other_files(&changes);
	find_lost_fields(&changes);
	for (size_t i = 0; i < older->findings.count; i++)
		add_change(&changes, &older->findings.list[i], false);
	for (size_t i = 0; i < newer->findings.count; i++)
		add_change(&changes, &newer->findings.list[i], true);
	add_change(&changes, changes.shown_less, true);
	sort_by_kind(&changes);
	return changes;
}

bool changes_are_for_the_worse(const struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		if (change_is_for_the_worse(changes->list[i].kind))
			return true;
	return changes->lost_fields.count;
}

void changes_release(struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		free(changes->list[i].outcomes);
	free(changes->list);
	free(changes->shown_less->failures);
	free(changes->shown_less);
	words_release(&changes->lost_fields);
	*changes = (struct changes){ 0 };
}
