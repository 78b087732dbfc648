/* Holds a run to a baseline, which is an older run in short form. */
#include <sha2.h>

#include "harness/analysis/outcome.h"
#include "harness/process/program.h"
#include "harness/store/baseline.h"
#include "harness/version.h"

static void add_entry(struct file_result *before, const struct baseline_entry *entry,
		      const struct catalogue *catalogue)
{
	/* A reason may also be the user's own, or a cause. */
	bool is_defect = catalogue_find(catalogue, entry->reason);

	before->verdict = entry->verdict;
	before->expected_output = entry->expected_output;
	words_add_pieces(&before->unseen, entry->unseen ? entry->unseen : "", ",");
	if (entry->unprinted)
		APPEND(before->partial, before->partial_count) =
			(struct partial_field){ xstrdup(entry->field), entry->unprinted };
	if (*entry->field)
		APPEND(before->misses, before->miss_count) = (struct miss){
			.field = xstrdup(entry->field),
			.got.shape = entry->absent ? SHAPE_NOTHING : SHAPE_VALUE,
			.count = entry->count,
			.digest = entry->digest,
			.defect = is_defect ? xstrdup(entry->reason) : NULL,
			.varies = entry->any_values,
		};
}

/* A failure is no less a change for being in a file that the baseline has never seen. */
static struct file_result result_of(struct file_state state, struct listed listed,
				    const struct catalogue *catalogue)
{
	struct file_result before = {
		.verdict = state.kind == STATE_PASS ? VERDICT_PASS : VERDICT_NOT_SHOWN,
		.unshown = state.unshown,
		.partly = state.partly,
	};

	for (size_t i = 0; i < listed.count; i++)
		add_entry(&before, &listed.entries[i], catalogue);
	return before;
}

/* Keeps the gravest outcome of a file, and the field that has it. */
struct gravest {
	enum outcome outcome;
	const struct miss *miss;
};

static enum change weigh(struct gravest *gravest, enum outcome outcome, const struct miss *miss)
{
	enum change change = outcome_meanings[outcome].change;

	if (change && (!gravest->outcome || change < outcome_meanings[gravest->outcome].change))
		*gravest = (struct gravest){ outcome, miss };
	return change;
}

static bool is_later_key(const struct baseline_part *part, const char *field)
{
	const struct key *key = key_find(field);

	return key && key->edition > part->edition && !selection_of(&part->shows, key);
}

static void weigh_misses(const struct baseline_part *part, struct file_history history,
			 struct file_result *file, struct gravest *gravest)
{
	file->is_later = file->miss_count && !file->listed;
	for (struct miss *miss = file->misses; miss < file->misses + file->miss_count; miss++) {
		const struct miss *was = file_miss(history.before, miss->field);
		enum outcome outcome = outcome_of_newer(history, miss);

		miss->is_later = !was && is_later_key(part, miss->field);
		file->is_later &= miss->is_later;
		if (!miss->is_later)
			miss->change = weigh(
				gravest, outcome ? outcome : outcome_of_older(history, was), miss);
	}
}

static struct gravest weigh_file(const struct baseline_part *part, struct file_history history,
				 struct file_result *file)
{
	const struct file_result *before = history.before;
	struct gravest gravest = { OUTCOME_NONE, NULL };

	weigh_misses(part, history, file, &gravest);
	if (verdict_is_failure(file->verdict) && !file->miss_count)
		weigh(&gravest, outcome_of_newer(history, NULL), NULL);
	for (size_t i = 0; i < before->miss_count; i++)
		weigh(&gravest, outcome_of_older(history, &before->misses[i]), &before->misses[i]);
	if (file->listed && !before->miss_count)
		weigh(&gravest, outcome_of_older(history, NULL), NULL);
	if (!file->listed)
		weigh(&gravest, outcome_of_sight(history), NULL);
	return gravest;
}

/* What changed, and then the reasons that are listed, each once. */
static char *describe(const struct baseline *baseline, struct listed listed, struct gravest gravest)
{
	SCOPED(words) reasons = { 0 };
	struct buffer text = { 0 };

	if (gravest.outcome != OUTCOME_SAME)
		buffer_printf(&text, "%s%s%s", gravest.miss ? gravest.miss->field : "",
			      gravest.miss ? ": " : "", outcome_meanings[gravest.outcome].phrase);
	if (text.size && listed.count)
		buffer_printf(&text, "; it was %s", verdict_names[listed.entries->verdict]);
	for (size_t i = 0; i < listed.count; i++)
		words_add_once(&reasons, listed.entries[i].reason);
	buffer_add_string(&text, text.size && listed.count ? ": " : "");
	for (size_t i = 0; i < reasons.count; i++)
		buffer_printf(&text, "%s%s", i ? "; " : "",
			      baseline_reason(baseline, reasons.words[i]));
	return buffer_detach(&text);
}

static void apply_to_file(const struct baseline *baseline, const struct baseline_part *part,
			  const struct catalogue *catalogue, const struct results *results,
			  struct case_result *result, enum byte_order order)
{
	struct file_state state = baseline_state(part, result->name, result->edition, order);
	struct listed listed = baseline_listed(part, result->name, order);
	struct file_result *file = &result->files[order], before;
	struct gravest gravest;

	file->is_later = file->verdict != VERDICT_NOT_RUN && state.kind == STATE_NEW;
	if (file->verdict == VERDICT_NOT_RUN || file->is_later)
		return;
	file->listed = listed.count;
	before = result_of(state, listed, catalogue);
	gravest = weigh_file(part, (struct file_history){ &before, file, results }, file);
	file->change = outcome_meanings[gravest.outcome].change;
	if (file->listed || (file->change && state.kind != STATE_UNKNOWN))
		file->reason = describe(baseline, listed, gravest);
	file_result_release(&before);
}

static void note_if_stale(struct results *results, const char *case_name)
{
	AUTO_FREE char *sentence =
		xasprintf("the baseline lists %s, but there is no such case", case_name);

	if (!strchr(case_name, '*') && !suite_find(case_name) && !results_case(results, case_name))
		words_add_once(&results->stale, sentence);
}

/* Of the baseline as we would write it, so that its path and its spelling do not count. */
static uint64_t digest_of(const struct baseline *baseline)
{
	SCOPED(buffer) text = { 0 };

	baseline_print(&text, baseline);
	return short_digest(span_of_buffer(&text));
}

/* A target that has no part of its own is most like one of the same byte order. */
static unsigned likeness_to_run(const struct baseline_part *part, const struct results *results)
{
	const struct target *target =
		part->target ? target_find(part->target, IGNORED_ERROR) : NULL;

	if (!part->target || !strcmp(part->target, results->target))
		return 2;
	return target && target->encoding.order == results->native;
}

static void say_which_part(const struct baseline_part *part, struct results *results)
{
	if (part->target && strcmp(part->target, results->target) != 0)
		results->baseline_target = xstrdup(part->target);
	if (part->version)
		results->baseline_version = xstrdup(part->version);
	results->baseline_is_older = strverscmp(part->judged_by, VERDICTS_LAST_CORRECTED) < 0;
}

void baseline_apply(const struct baseline *baseline, const struct catalogue *catalogue,
		    struct results *results)
{
	const struct baseline_part *part = baseline->parts;

	if (!baseline->part_count)
		return;
	for (size_t i = 1; i < baseline->part_count; i++)
		if (likeness_to_run(&baseline->parts[i], results) > likeness_to_run(part, results))
			part = &baseline->parts[i];
	say_which_part(part, results);
	results->baseline_digest = digest_of(baseline);
	for (size_t i = 0; i < results->case_count; i++)
		for_each_order(order)
			apply_to_file(baseline, part, catalogue, results, &results->cases[i],
				      order);
	for (size_t i = 0; i < part->entry_count; i++)
		note_if_stale(results, part->entries[i].case_name);
	for (size_t i = 0; i < part->ranges.count; i++)
		note_if_stale(results, part->ranges.list[i].cases);
	list_lost_fields(&part->shows, results, &results->lost_fields);
}
