/*
 * One finding is meant to be one defect. Failures that the catalogue names go by that name. The
 * others go by the condition under which they come, or else by their likeness, which keeps the
 * faults of different records apart. But when one way of failing is seen in a large share of all
 * kinds of record, it is taken for one defect in code that they share.
 */
#include "harness/analysis/findings.h"

#include <stdlib.h>

#include "harness/analysis/likeness.h"
#include "suite/catalogue/condition.h"

enum {
	SHARED_SUBJECTS_LEAST = 4,
	SHARED_SUBJECTS_PERCENT = 33, /* of those that the run's cases are about */
};

struct group {
	struct finding finding;
	/* One for each field and way of failing, which is all that a later failure is compared
	 * with. */
	struct sighting *examples;
	size_t example_count;
};

struct grouping {
	const struct results *results;
	bool heeds_baseline;
	struct group *groups;
	size_t count;
};

/* A failure on a theoretical case joins its like on a real one. */
static bool classes_fit(enum failure_class a, enum failure_class b)
{
	return a == b || (MAX(a, b) == CLASS_THEORETICAL &&
			  (MIN(a, b) == CLASS_BYTE_ORDER || MIN(a, b) == CLASS_BOTH_ORDERS));
}

/* What follows the kind of line that a condition starts with, such as ".misc>0"; or NULL. */
static const char *after_line(const char *condition)
{
	AUTO_FREE char *path = xasprintf("%.*s", (int)strcspn(condition, "=>&# "), condition);
	const struct key *key = key_find(path);

	return key && key->parent != key_find("attr") && key != key_find("feature") ?
		       condition + strlen(key_line(key)->path) :
		       NULL;
}

/* They differ only in the kind of line, or are of cases too odd to tell defects apart. */
static bool conditions_are_alike(const struct finding *a, const struct finding *b)
{
	const char *first = after_line(a->when), *second = after_line(b->when);

	return (first && second && !strcmp(first, second)) ||
	       (a->failure_class == CLASS_THEORETICAL && b->failure_class == CLASS_THEORETICAL);
}

static bool may_join(const struct finding *a, const struct finding *b)
{
	if (a->change != b->change || a->is_later != b->is_later || a->defect != b->defect)
		return false;
	if (a->when || b->when)
		return a->when && b->when &&
		       (!strcmp(a->when, b->when) || conditions_are_alike(a, b));
	return a->defect || classes_fit(a->failure_class, b->failure_class);
}

static bool belongs(const struct group *group, const struct finding *alone,
		    const struct sighting *sighting)
{
	if (!may_join(&group->finding, alone))
		return false;
	/* Conditions that are alike, and end in the same words, come from one piece of code. */
	if (alone->when && strcmp(alone->when, group->finding.when) != 0)
		return fail_in_same_way(group->examples, sighting);
	if (alone->when)
		return failure_file(group->finding.failures)->verdict ==
		       failure_file(&sighting->failure)->verdict;
	for (size_t i = 0; !alone->defect && i < group->example_count; i++)
		if (look_like_one_defect(&group->examples[i], sighting))
			return true;
	return alone->defect;
}

static void add_example(struct group *group, struct sighting sighting)
{
	const struct miss *miss = sighting.failure.miss;

	for (size_t i = 0; i < group->example_count; i++) {
		const struct miss *other = group->examples[i].failure.miss;

		if (miss && other ? !strcmp(miss->field, other->field) &&
					    group->examples[i].cause == sighting.cause :
				    !strcmp(group->examples[i].subject, sighting.subject)) {
			group->examples[i] = sighting;
			return;
		}
	}
	APPEND(group->examples, group->example_count) = sighting;
}

static void add_failure(struct grouping *grouping, struct sighting sighting)
{
	const struct failure *failure = &sighting.failure;
	struct finding alone = {
		.defect = results_defect(grouping->results, failure->miss ?
								    failure->miss->defect :
								    failure_file(failure)->defect),
		.cause = sighting.cause,
		.failure_class = failure_class_of(failure),
	};
	struct group *group = grouping->groups;
	size_t at = 0;

	if (grouping->heeds_baseline) {
		alone.change =
			failure->miss ? failure->miss->change : failure_file(failure)->change;
		alone.is_later = failure_file(failure)->is_later ||
				 (failure->miss && failure->miss->is_later);
	}
	alone.when = alone.defect ? NULL : failure_file(failure)->when;
	while (at < grouping->count && !belongs(&group[at], &alone, &sighting))
		at++;
	alone.uncatalogued = grouping->results->catalogued && alone.failure_class && !alone.defect;
	if (at == grouping->count)
		APPEND(grouping->groups, grouping->count) = (struct group){ .finding = alone };
	group = &grouping->groups[at];
	group->finding.failure_class = MIN(group->finding.failure_class, alone.failure_class);
	APPEND(group->finding.failures, group->finding.failure_count) = *failure;
	add_example(group, sighting);
}

/* Adds either the file's failures that have a named mistake, or the others. */
static void add_file(struct grouping *grouping, struct failure failure, bool with_mistake)
{
	const struct file_result *file = failure_file(&failure);
	bool has_changed = grouping->heeds_baseline && file->change, told = false;

	if (!file->selected || file->verdict == VERDICT_NOT_RUN ||
	    (!verdict_is_failure(file->verdict) && !has_changed))
		return;
	for (size_t i = 0; i < file->miss_count; i++) {
		struct sighting sighting = sighting_of(
			grouping->results,
			(struct failure){ failure.result, failure.order, &file->misses[i] });

		told |= file->misses[i].change == file->change;
		if (names_a_mistake(sighting.cause) == with_mistake)
			add_failure(grouping, sighting);
	}
	/* A failure also changes when one of its fields comes right, or goes out of sight. */
	if (!with_mistake && !told && (!file->miss_count || has_changed))
		add_failure(grouping, sighting_of(grouping->results, failure));
}

static void add_files(struct grouping *grouping, enum level level, bool with_mistake)
{
	const struct results *results = grouping->results;

	for (size_t i = 0; i < results->case_count; i++)
		for_each_order(order)
			if (results->cases[i].level == level)
				add_file(grouping,
					 (struct failure){ &results->cases[i], order, NULL },
					 with_mistake);
}

static size_t count_run_subjects(const struct results *results)
{
	SCOPED(words) subjects = { 0 };

	for (size_t i = 0; i < results->case_count; i++)
		if (results->cases[i].subject)
			words_add_once(&subjects, results->cases[i].subject);
	return subjects.count;
}

/* A group whose failures have been taken by another has none. */
static bool fail_alike(const struct group *a, const struct group *b)
{
	return a->finding.failure_count && b->finding.failure_count && !a->finding.defect &&
	       may_join(&a->finding, &b->finding) && fail_in_same_way(a->examples, b->examples);
}

static bool is_shared_fault(const struct grouping *grouping, const struct group *group,
			    size_t run_subjects)
{
	SCOPED(words) subjects = { 0 };

	for (const struct group *other = group; other < grouping->groups + grouping->count; other++)
		for (size_t i = 0; fail_alike(group, other) && i < other->example_count; i++)
			words_add_once(&subjects, other->examples[i].subject);
	return subjects.count >= SHARED_SUBJECTS_LEAST &&
	       100 * subjects.count >= SHARED_SUBJECTS_PERCENT * run_subjects;
}

static void take_alike(struct grouping *grouping, struct group *group)
{
	struct finding *finding = &group->finding;

	for (struct group *other = group + 1; other < grouping->groups + grouping->count; other++) {
		if (!fail_alike(group, other))
			continue;
		for (size_t i = 0; i < other->finding.failure_count; i++)
			APPEND(finding->failures, finding->failure_count) =
				other->finding.failures[i];
		finding->failure_class = MIN(finding->failure_class, other->finding.failure_class);
		other->finding.failure_count = 0;
	}
}

static int compare_failures(const void *left, const void *right)
{
	const struct failure *a = left, *b = right;
	int by_case = COMPARE(a->result->level, b->result->level) ?: COMPARE(a->result, b->result);
	int by_miss = a->miss && b->miss ? COMPARE(a->miss, b->miss) : !a->miss - !b->miss;

	return by_case ?: COMPARE(a->order, b->order) ?: by_miss;
}

bool is_recording(const struct case_result *result)
{
	return span_is(case_area(result), "real");
}

/* Whether the case is about the field that is wrong, or about something in its condition. */
static bool is_about_failure(const struct failure *failure)
{
	const char *when = failure_file(failure)->when;

	if (!when)
		return failure->miss &&
		       focus_meets(failure->result, span_of_string(failure->miss->field));
	for_each_piece(test, span_of_string(when), " ") {
		test.size = strcspn((const char *)test.bytes, "=>&# ");
		if (focus_meets(failure->result, test) ||
		    (path_after((const char *)test.bytes, "file.form") &&
		     span_is(case_area(failure->result), "container")))
			return true;
	}
	return false;
}

/* The lower the better: a case that is about the failure, that is real, and about little else. */
static size_t distraction_of(const struct failure *failure)
{
	const struct case_result *result = failure->result;
	bool is_narrow = result->focus.count == 1 && !strchr(result->focus.words[0], '*');

	if (!is_about_failure(failure))
		return 4 + result->level;
	return 2 * result->level + !is_narrow;
}

static struct finding completed(struct finding finding)
{
	struct failure *failures = finding.failures, lead;
	size_t best = 0;

	qsort(failures, finding.failure_count, sizeof(*failures), compare_failures);
	for (size_t i = 0; i < finding.failure_count; i++) {
		bool starts_case = !i || failures[i - 1].result != failures[i].result;

		finding.case_count += starts_case;
		finding.recording_count += starts_case && is_recording(failures[i].result);
		finding.file_count += starts_case || failures[i - 1].order != failures[i].order;
		if (distraction_of(&failures[i]) < distraction_of(&failures[best]))
			best = i;
	}
	lead = failures[best];
	memmove(failures + 1, failures, best * sizeof(*failures));
	failures[0] = lead;
	return finding;
}

/* What is no failure goes last, and before that what is seen only on damaged files. */
static int rank_of(const struct finding *finding)
{
	if (!finding->failure_class)
		return 4;
	return 2 * !finding->uncatalogued + (finding->failure_class == CLASS_DAMAGED);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return COMPARE(rank_of(a), rank_of(b))			       ?:
		       COMPARE(b->recording_count, a->recording_count) ?:
		       COMPARE(b->file_count, a->file_count)	       ?:
		       COMPARE(a->failure_class, b->failure_class)     ?:
		       compare_failures(a->failures, b->failures);
}

static struct findings group_failures(const struct results *results, bool heeds_baseline)
{
	struct grouping grouping = { results, .heeds_baseline = heeds_baseline };
	size_t run_subjects = count_run_subjects(results);
	struct findings findings = { 0 };

	/* Those that say the most come first, so that the others have a finding to join. */
	for (int with_mistake = 1; with_mistake >= 0; with_mistake--)
		for (enum level level = LEVEL_REAL; level < LEVEL_COUNT; level++)
			add_files(&grouping, level, with_mistake);
	for (size_t i = 0; i < grouping.count; i++) {
		struct group *group = &grouping.groups[i];

		if (is_shared_fault(&grouping, group, run_subjects))
			take_alike(&grouping, group);
		if (group->finding.failure_count)
			APPEND(findings.list, findings.count) = completed(group->finding);
		else
			free(group->finding.failures);
		free(group->examples);
	}
	free(grouping.groups);
	SORT(findings.list, findings.count, compare_findings);
	return findings;
}

struct findings findings_of(const struct results *results)
{
	return group_failures(results, true);
}

struct findings findings_without_baseline(const struct results *results)
{
	return group_failures(results, false);
}

void findings_release(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		free(findings->list[i].failures);
	free(findings->list);
	*findings = (struct findings){ 0 };
}

bool finding_has_map(const struct finding *finding, const struct bit_map *map)
{
	for (size_t i = 0; i < finding->failure_count; i++) {
		const struct failure *failure = &finding->failures[i];

		if (!failure->miss || !failure->miss->mapped || failure->order != map->order)
			continue;
		for (size_t at = 0; at < map->wire_count; at++)
			if (!strcmp(map->wires[at].field, failure->miss->field))
				return true;
	}
	return false;
}
