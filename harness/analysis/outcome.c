#include "harness/analysis/outcome.h"

#include <fnmatch.h>

const struct outcome_meaning outcome_meanings[OUTCOME_COUNT] = {
	[OUTCOME_NONE] = { CHANGE_NONE, "" },
	[OUTCOME_WAS_PASSING] = { CHANGE_NEW, "passed before" },
	[OUTCOME_WAS_UNSEEN] = { CHANGE_NEW, "not shown before" },
	[OUTCOME_WAS_FAILING_OTHERWISE] = { CHANGE_NEW, "failed in another way before" },
	[OUTCOME_WAS_OUT_OF_SIGHT] = { CHANGE_UNCOVERED, "in which another failure hid it before" },
	[OUTCOME_WAS_NOT_RUN] = { CHANGE_UNKNOWN, "failing now, but not run before" },
	[OUTCOME_FIXED] = { CHANGE_FIXED, "now read rightly" },
	[OUTCOME_SAME] = { CHANGE_SAME, "failing as before" },
	[OUTCOME_ALTERED] = { CHANGE_ALTERED, "failing, with another result" },
	[OUTCOME_NOTHING_COMPARED] = { CHANGE_ALTERED,
				       "no longer failing, but not seen to be read" },
	[OUTCOME_NOT_SHOWN] = { CHANGE_LOST, "no longer showing what was wrong" },
	[OUTCOME_GETS_FURTHER] = { CHANGE_UNKNOWN, "now failing on what it hid" },
	[OUTCOME_HIDDEN] = { CHANGE_UNKNOWN, "now failing in another way" },
	[OUTCOME_NOT_RUN] = { CHANGE_UNKNOWN, "not run any more" },
	[OUTCOME_SHOWS_LESS] = { CHANGE_LOST, "no longer showing what was compared" },
};

static bool declares(const struct results *run, const char *field)
{
	for (size_t i = 0; i < run->shown.count; i++)
		if (!fnmatch(run->shown.words[i], field, 0) ||
		    path_covers(field, run->shown.words[i]))
			return true;
	/* The first reports do not list their fields. */
	return !run->shown.count && run->authority < AUTHORITY_TWIN;
}

void list_lost_fields(const struct selection *before, const struct results *newer,
		      struct words *lost)
{
	for_each_selected(field, before)
		if (!declares(newer, field->path))
			words_add(lost, field->path);
}

/* Nobody knows which field a line of output stands for, so all that was shown must still be. */
static bool shows_output_rightly(struct file_history file)
{
	if (file.now->verdict == VERDICT_PASS ||
	    (file.now->output && file.now->output == file.before->expected_output))
		return true;
	for (size_t i = 0; i < file.now->unseen.count; i++)
		if (!file_has_unseen(file.before, file.now->unseen.words[i]))
			return false;
	return file.now->partly;
}

/* A tool that never showed all of a field has lost nothing, unless it leaves out more values. */
static bool shows_as_much(struct file_history file, const char *field)
{
	const struct partial_field *now = file_partial(file.now, field);
	/* If its fault was to leave values out, it must now leave out fewer. */
	bool was_absent = miss_is_absence(file_miss(file.before, field));

	return now && (!now->unprinted ||
		       now->unprinted + was_absent <= file_unprinted(file.before, field));
}

/* For a field of which the newer run, which read the file to its end, has no miss. */
static bool shows_rightly(struct file_history file, const char *field)
{
	if (!strcmp(field, OUTPUT_FIELD))
		return shows_output_rightly(file);
	if (!declares(file.newer, field))
		return false;
	if (file_has_unseen(file.now, field))
		return shows_as_much(file, field);
	return file.now->compared || file.now->verdict == VERDICT_PASS;
}

static bool same_defect(const char *before, const char *now)
{
	return before && now && !strcmp(before, now);
}

/* More wrong values are news, and so are others that the defect's name no longer explains. */
static enum outcome persistence_of_miss(const struct miss *before, const struct miss *now)
{
	if (before->varies || (before->digest == now->digest && before->count == now->count))
		return OUTCOME_SAME;
	if (same_defect(before->defect, now->defect))
		return OUTCOME_ALTERED;
	if (before->defect || now->count > before->count)
		return OUTCOME_NONE;
	return now->got.shape == SHAPE_NOTHING && before->got.shape != SHAPE_NOTHING ?
		       OUTCOME_NOT_SHOWN :
		       OUTCOME_ALTERED;
}

static bool fails_as_a_whole(const struct file_result *file)
{
	return verdict_is_failure(file->verdict) && !file->miss_count;
}

/* How a failure that both runs have stands; OUTCOME_NONE if they do not both have it. */
static enum outcome persistence(struct file_history file, const struct miss *miss)
{
	const struct miss *was = miss ? file_miss(file.before, miss->field) : NULL;
	const struct miss *is = miss ? file_miss(file.now, miss->field) : NULL;

	if (miss)
		return was && is ? persistence_of_miss(was, is) : OUTCOME_NONE;
	if (!fails_as_a_whole(file.before) || !fails_as_a_whole(file.now))
		return OUTCOME_NONE;
	if (file.before->verdict == file.now->verdict)
		return !file.before->defect || same_defect(file.before->defect, file.now->defect) ?
			       OUTCOME_SAME :
			       OUTCOME_NONE;
	/* To refuse a file in place of crashing on it is no step back. */
	return file.now->verdict == VERDICT_REFUSED ? OUTCOME_ALTERED : OUTCOME_NONE;
}

/* Whether the field is wrong in both runs, each time for another known defect. */
static bool gives_way(struct file_history file, const struct miss *miss)
{
	const struct miss *was = file_miss(file.before, miss->field);
	const struct miss *is = file_miss(file.now, miss->field);

	return was && is && was->defect && is->defect && !same_defect(was->defect, is->defect);
}

/* Whether the older failure stood in front of the newer one. */
static bool was_out_of_sight(struct file_history file, const struct miss *miss)
{
	const struct file_result *before = file.before;

	if (file_is_excused_refusal(before) || before->unshown == UNSHOWN_CONTROL_FAILED)
		return true;
	/* A value that was left out all along counts as wrong once the other twin shows it. */
	if (miss && before->miss_count && miss_is_absence(miss) &&
	    !file_miss(before, miss->field) && file_has_unseen(before, miss->field) &&
	    !file_partial(before, miss->field))
		return true;
	if (!fails_as_a_whole(before))
		return miss && (file_has_miss_around(before, miss->field) || gives_way(file, miss));
	return before->verdict != VERDICT_WRONG &&
	       (file.now->verdict == VERDICT_WRONG || file.now->verdict == before->verdict);
}

/* For a refusal or a crash that is gone. Nothing was compared before, so nothing can be lost. */
static enum outcome outcome_of_ending(struct file_history file)
{
	const struct file_result *now = file.now;

	if (now->verdict == VERDICT_PASS)
		return OUTCOME_FIXED;
	if (file.before->verdict == VERDICT_WRONG)
		return OUTCOME_NOT_SHOWN;
	if (file_is_excused_refusal(now))
		return file.before->verdict == VERDICT_REFUSED ? OUTCOME_NOTHING_COMPARED :
								 OUTCOME_FIXED;
	if (now->output)
		return now->partly || shows_output_rightly(file) ? OUTCOME_FIXED :
								   OUTCOME_NOTHING_COMPARED;
	return now->compared ? OUTCOME_FIXED : OUTCOME_NOTHING_COMPARED;
}

enum outcome outcome_of_older(struct file_history file, const struct miss *miss)
{
	enum outcome lasting = file.now ? persistence(file, miss) : OUTCOME_NOT_RUN;

	if (lasting)
		return lasting;
	if (!miss && !verdict_is_failure(file.now->verdict))
		return outcome_of_ending(file);
	if (!miss)
		return was_out_of_sight(file, NULL) ? OUTCOME_GETS_FURTHER : OUTCOME_HIDDEN;
	if (gives_way(file, miss))
		return OUTCOME_GETS_FURTHER;
	if (fails_as_a_whole(file.now) || file_miss(file.now, miss->field) ||
	    file_has_miss_around(file.now, miss->field))
		return OUTCOME_HIDDEN;
	return shows_rightly(file, miss->field) ? OUTCOME_FIXED : OUTCOME_NOT_SHOWN;
}

enum outcome outcome_of_newer(struct file_history file, const struct miss *miss)
{
	if (!file.before)
		return OUTCOME_WAS_NOT_RUN;
	if (persistence(file, miss))
		return OUTCOME_NONE;
	if (was_out_of_sight(file, miss))
		return OUTCOME_WAS_OUT_OF_SIGHT;
	if (file.before->verdict == VERDICT_PASS)
		return OUTCOME_WAS_PASSING;
	return file.before->verdict == VERDICT_NOT_SHOWN ? OUTCOME_WAS_UNSEEN :
							   OUTCOME_WAS_FAILING_OTHERWISE;
}

enum outcome outcome_of_sight(struct file_history file)
{
	if (!file.before || !file.now || file.now->verdict != VERDICT_NOT_SHOWN)
		return OUTCOME_NONE;
	return file.before->verdict == VERDICT_PASS || (file.before->partly && !file.now->partly) ?
		       OUTCOME_SHOWS_LESS :
		       OUTCOME_NONE;
}
