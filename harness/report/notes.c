#include "harness/report/notes.h"

#include "harness/report/phrases.h"
#include "harness/version.h"

enum {
	/* A fault is widespread if a field is wrong in this share of at least so many files. */
	WIDESPREAD_PERCENT = 80,
	WIDESPREAD_LEAST = 20,
};

/* Fills `counts`, by key index, and returns how many intact files gave any value. */
static size_t count_failures(const struct results *run, enum byte_order order, size_t *counts)
{
	size_t files = 0;

	for (size_t i = 0; i < run->case_count; i++) {
		const struct file_result *file = &run->cases[i].files[order];

		if (run->cases[i].damaged || !file->compared)
			continue;
		files++;
		for (size_t at = 0; at < file->miss_count; at++) {
			const struct key *key = key_find(file->misses[at].field);

			if (key && file->misses[at].change != CHANGE_SAME)
				counts[key->index]++;
		}
	}
	return files;
}

static char *describe_widespread(const struct key *field, size_t count, size_t files,
				 enum byte_order order)
{
	bool in_header = path_covers("attr", field->path) || path_covers("feature", field->path);
	AUTO_FREE char *remedy =
		in_header ?
			xstrdup("--isolate-header judges attrs and features only in their own cases") :
			xasprintf("--shows '!%s' leaves it out", field->path);

	return xasprintf(
		"%s is wrong in %zu of %zu %s.data files, which hides what else they would "
		"show; %s",
		field->path, count, files, order_name(order), remedy);
}

/* Names only the field that is wrong most often. */
static bool note_widespread_field(struct words *notes, const struct results *run,
				  enum byte_order order)
{
	AUTO_FREE size_t *counts = xcalloc(key_count(), sizeof(*counts));
	size_t files = count_failures(run, order, counts), worst = 0;
	bool widespread;

	for (size_t i = 0; i < key_count(); i++)
		if (counts[i] > counts[worst])
			worst = i;
	widespread = files >= WIDESPREAD_LEAST && 100 * counts[worst] >= WIDESPREAD_PERCENT * files;
	if (widespread)
		words_take(notes, describe_widespread(key_at(worst), counts[worst], files, order));
	return widespread;
}

static bool is_left_out_alike(const struct miss *miss)
{
	return miss->got.shape == SHAPE_NOTHING && miss->dependence != ORDER_DEPENDENT &&
	       !miss->difference && miss->change != CHANGE_SAME;
}

static bool is_seen_printed(const struct results *run, const char *field)
{
	for (size_t i = 0; i < run->case_count; i++)
		for_each_order(order)
			if (run->cases[i].files[order].compared &&
			    focus_meets(&run->cases[i], span_of_string(field)) &&
			    !file_miss(&run->cases[i].files[order], field) &&
			    !file_has_miss_around(&run->cases[i].files[order], field))
				return true;
	return false;
}

/* A command is taken to print every field, unless it is told otherwise. */
static bool note_undeclared(struct words *notes, const struct results *run)
{
	SCOPED(words) fields = { 0 };

	for (size_t i = 0; !run->adapter && i < run->case_count; i++) {
		for_each_order(order) {
			const struct file_result *file = &run->cases[i].files[order];

			for (size_t at = 0; at < file->miss_count; at++)
				if (is_left_out_alike(&file->misses[at]))
					words_add_once(&fields, file->misses[at].field);
		}
	}
	for (size_t i = 0; i < fields.count; i++) {
		if (is_seen_printed(run, fields.words[i]))
			continue;
		words_take(
			notes,
			xasprintf("it leaves out %s; if it is not meant to print every field, save "
				  "what --list-shown prints, and give that as --shows @FILE",
				  fields.words[i]));
		return true;
	}
	return false;
}

static void note_refused_order(struct words *notes, const struct results *run,
			       enum byte_order order)
{
	size_t refused = 0, others = 0, twins_read = 0;

	for (size_t i = 0; i < run->case_count; i++) {
		const struct file_result *file = &run->cases[i].files[order];

		if (run->cases[i].damaged || !file->selected || file_is_excused_refusal(file))
			continue;
		refused += file->verdict == VERDICT_REFUSED && file->change != CHANGE_SAME;
		others += file->verdict != VERDICT_REFUSED;
		twins_read += run->cases[i].files[other_order(order)].compared != 0;
	}
	if (refused && !others && twins_read)
		words_take(notes,
			   xasprintf("it cleanly refused every %s.data; if it is not meant to read "
				     "them, say so with --unsupported file.order=%s",
				     order_name(order), order_name(order)));
}

static void note_refused_parts(struct words *notes, const struct results *run)
{
	struct buffer text = { 0 };

	if (!run->refused_parts.count)
		return;
	buffer_printf(&text, "even the plainest %s.data fails, but is read without %s: ",
		      order_name(run->refused_order),
		      run->refused_parts.count > 1 ? "all of these" : "this part");
	buffer_add_joined(&text, &run->refused_parts, ", ");
	words_take(notes, buffer_detach(&text));
}

/* One is enough to show what --ignore must match. */
static void note_unsteadiness(struct words *notes, const struct results *run)
{
	for (size_t i = 0; i < run->case_count; i++) {
		for_each_order(order) {
			const struct file_result *file = &run->cases[i].files[order];

			if (file->unshown == UNSHOWN_UNSTEADY && file->detail) {
				words_take(notes,
					   xasprintf("%s: %s", run->cases[i].name, file->detail));
				return;
			}
		}
	}
}

/* The count of changes comes last, since a CI job's log is read from its end. */
static void note_baseline(struct words *notes, const struct results *run, const struct tally *all)
{
	bool unmet = all->failing || run->stale.count || run->lost_fields.count;
	struct buffer text = { 0 };

	if (run->baseline_target)
		words_take(notes,
			   xasprintf("%s has no results for %s, so the run is held to those for "
				     "%s; --update-baseline adds its own",
				     run->baseline, run->target, run->baseline_target));
	if (unmet && run->baseline_is_older)
		words_add(notes,
			  "perfconform " VERDICTS_LAST_CORRECTED
			  " corrected some verdicts after this baseline was written, so a change "
			  "may be ours and not the decoder's: see CHANGELOG.md");
	buffer_printf(&text, "since %s: ", run->baseline);
	phrase_counts_of_changes(&text, all->changes, CHANGE_ALTERED);
	if (run->lost_fields.count)
		buffer_printf(&text, ", %zu field%s no longer shown", run->lost_fields.count,
			      plural(run->lost_fields.count));
	if (run->stale.count)
		buffer_printf(&text, ", %zu stale", run->stale.count);
	if (unmet)
		buffer_add_string(
			&text, results_are_worse(run) ?
				       "; mend them, or accept them with --update-baseline" :
				       "; nothing is worse, so run again with --update-baseline");
	words_take(notes, buffer_detach(&text));
}

struct words notes_of(const struct results *run)
{
	struct tally all = results_tally_all(run);
	struct words notes = { 0 };

	if (run->notice)
		words_add(&notes, run->notice);
	if (run->stopped.kind)
		words_add(&notes, run->stopped.reason);
	else if (!results_have_pass(run) && !all.failing)
		words_add(&notes, NOTHING_PASSED);
	note_unsteadiness(&notes, run);
	note_refused_parts(&notes, run);
	for_each_order(order)
		note_refused_order(&notes, run, order);
	if (!note_undeclared(&notes, run) && !note_widespread_field(&notes, run, ORDER_LE))
		note_widespread_field(&notes, run, ORDER_BE);
	if (all.later_files)
		words_take(
			&notes,
			xasprintf(
				"%zu file%s newer than the baseline, and %zu of them failed; they "
				"cannot fail the run until --update-baseline takes them in",
				all.later_files, all.later_files == 1 ? " is" : "s are",
				all.later_failures));
	if (run->baseline && !run->stopped.kind)
		note_baseline(&notes, run, &all);
	return notes;
}
