/* Makes a baseline hold a run's results. */
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "generators/base/staging.h"
#include "harness/diagnose/causes.h"
#include "harness/process/complaint.h"
#include "harness/store/baseline.h"
#include "harness/version.h"

static const struct baseline_reason unexplained = { "unexplained", "Not yet explained" };

struct revision {
	struct baseline *baseline;
	const struct baseline_news *news;
	const struct baseline_part *old;
	struct baseline_part new;
	bool keeps_verdicts; /* of files that the run did not try */
};

/* Whether an update wrote this reason, and the user has left it as it was. */
static bool is_our_own(const struct revision *revision, const char *name)
{
	const char *text = baseline_reason(revision->baseline, name);
	const struct defect *defect = catalogue_find(revision->news->catalogue, name);

	if (!strcmp(name, unexplained.name))
		return !strcmp(text, unexplained.text);
	return defect ? !strcmp(text, defect->symptom) : is_sentence_of_cause(name, text);
}

static const char *give_reason(struct baseline *baseline, const char *name, const char *text)
{
	name = baseline_keep(baseline, name);
	if (!baseline_reason(baseline, name))
		APPEND(baseline->reasons, baseline->reason_count) =
			(struct baseline_reason){ name, baseline_keep(baseline, text) };
	return name;
}

static bool is_same_failure(const struct baseline_entry *a, const struct baseline_entry *b)
{
	return a->verdict == b->verdict && (a->any_values || a->digest == b->digest) &&
	       same_complaint(a->detail, b->detail);
}

/*
 * What the user wrote stays. After that the catalogue's name is best, and then the diagnosis. A run
 * of a few cases may know less of an unchanged failure than the run that first listed it.
 */
static const char *choose_reason(const struct revision *revision,
				 const struct baseline_entry *entry,
				 const struct baseline_entry *old, const char *defect_name,
				 const char *cause_id)
{
	const struct known_defect *defect = results_defect(revision->news->results, defect_name);
	const struct cause *cause = results_cause(revision->news->results, cause_id);

	if (old && !is_our_own(revision, old->reason))
		return old->reason;
	if (defect)
		return give_reason(revision->baseline, defect->name, defect->symptom);
	if (old && is_same_failure(old, entry) && strcmp(old->reason, unexplained.name) != 0 &&
	    !(cause && cause->kind == CAUSE_MISTAKE))
		return old->reason;
	if (cause && cause->kind != CAUSE_NONE_FITS)
		return give_reason(revision->baseline, cause->id, cause->sentence);
	return give_reason(revision->baseline, unexplained.name, unexplained.text);
}

static void list_failure(struct revision *revision, struct baseline_entry entry, const char *defect,
			 const char *cause)
{
	struct listed listed = baseline_listed(revision->old, entry.case_name, entry.order);
	const struct baseline_entry *old = listed_field(listed, entry.field);

	entry.case_name = baseline_keep(revision->baseline, entry.case_name);
	entry.field = baseline_keep(revision->baseline, entry.field);
	/* A message that differs only in its offsets or addresses would clutter every diff. */
	entry.detail = old && same_complaint(old->detail, entry.detail) ?
			       old->detail :
			       baseline_keep(revision->baseline, entry.detail);
	entry.any_values |= old && old->any_values;
	entry.reason = choose_reason(revision, &entry, old, defect, cause);
	APPEND(revision->new.entries, revision->new.entry_count) = entry;
}

static const char *join_unseen(struct baseline *baseline, const struct words *unseen)
{
	SCOPED(buffer) text = { 0 };

	buffer_add_joined(&text, unseen, ",");
	return text.size ? baseline_keep(baseline, buffer_string(&text)) : NULL;
}

static void list_file(struct revision *revision, const struct case_result *result,
		      enum byte_order order)
{
	const struct file_result *file = &result->files[order];
	struct baseline_entry entry = { result->name, order, "", .verdict = file->verdict,
					.expected_output = file->expected_output };

	if (!file->selected || !verdict_is_failure(file->verdict))
		return;
	if (file->expected_output)
		entry.unseen = join_unseen(revision->baseline, &file->unseen);
	if (!file->miss_count) {
		entry.detail = file->detail;
		list_failure(revision, entry, file->defect, file->cause);
	}
	for (const struct miss *miss = file->misses; miss < file->misses + file->miss_count;
	     miss++) {
		entry.field = miss->field;
		entry.count = miss->count;
		entry.digest = miss->digest;
		entry.any_values = miss->varies;
		entry.absent = miss->got.shape == SHAPE_NOTHING;
		entry.unprinted = file_unprinted(file, miss->field);
		list_failure(revision, entry, miss->defect, miss->cause);
	}
}

static void revise_entries(struct revision *revision)
{
	const struct results *results = revision->news->results;

	for (size_t i = 0; i < revision->old->entry_count; i++) {
		const struct baseline_entry *entry = &revision->old->entries[i];
		const struct case_result *result = results_case(results, entry->case_name);

		if (result ? !result->files[entry->order].selected :
			     suite_find(entry->case_name) != NULL)
			APPEND(revision->new.entries, revision->new.entry_count) = *entry;
	}
	for (size_t i = 0; i < results->case_count; i++)
		for_each_order(order)
			list_file(revision, &results->cases[i], order);
}

static struct file_state state_of_file(const struct file_result *file)
{
	if (file->verdict == VERDICT_NOT_SHOWN)
		return (struct file_state){ STATE_NOT_SHOWN, file->unshown, file->partly };
	return (struct file_state){ .kind = file->verdict == VERDICT_PASS ? STATE_PASS :
									    STATE_FAILS };
}

static struct case_state state_of_case(struct revision *revision, const struct test_case *test_case)
{
	const struct case_result *result = results_case(revision->news->results, test_case->name);
	struct case_state state = { .name = test_case->name };

	for_each_order(order) {
		struct file_state *file = &state.files[order];

		if (result && result->files[order].selected) {
			*file = state_of_file(&result->files[order]);
			continue;
		}
		*file = baseline_state(revision->old, test_case->name, test_case->edition, order);
		revision->keeps_verdicts |= file->kind && file->kind != STATE_NEW;
		/* A later case is new unless the baseline names it, so that needs no line. */
		if (file->kind == STATE_NEW && test_case->edition > revision->new.edition)
			file->kind = STATE_UNKNOWN;
	}
	return state;
}

/* The edition in progress may still gain cases, so its own are named one by one. */
static void revise_ranges(struct revision *revision)
{
	size_t count, kept = 0;
	const struct test_case *cases = suite_cases(&count);
	AUTO_FREE struct case_state *states = xcalloc(count, sizeof(*states));
	struct arena *arena = &revision->baseline->arena;

	for (size_t i = 0; i < count; i++)
		if (cases[i].edition <= revision->new.edition)
			states[kept++] = state_of_case(revision, &cases[i]);
	ranges_add_cases(&revision->new.ranges, states, kept, arena);
	for (size_t i = 0; i < count; i++) {
		if (cases[i].edition <= revision->new.edition)
			continue;
		states[0] = state_of_case(revision, &cases[i]);
		ranges_add_cases(&revision->new.ranges, states, 1, arena);
	}
}

static struct baseline_part *part_to_revise(struct baseline *baseline, const char *target)
{
	for (size_t i = 0; i < baseline->part_count; i++)
		if (!baseline->parts[i].target || !strcmp(baseline->parts[i].target, target))
			return &baseline->parts[i];
	APPEND(baseline->parts, baseline->part_count) =
		(struct baseline_part){ .edition = EDITION_RELEASED };
	return &baseline->parts[baseline->part_count - 1];
}

bool baseline_update(struct baseline *baseline, const struct baseline_news *news,
		     struct error *error)
{
	const struct results *results = news->results;
	struct revision revision = { .baseline = baseline, .news = news };
	struct baseline_part *part;

	if (results->stopped.kind)
		return fail(error, EX_TEMPFAIL, "the baseline was left as it was: %s",
			    results->stopped.reason);
	revision.old = part = part_to_revise(baseline, results->target);
	revision.new = (struct baseline_part){
		.target = baseline_keep(baseline, results->target),
		.version = baseline_keep(baseline, results->decoder_version),
		.edition = MAX(MIN(news->edition, (unsigned)EDITION_RELEASED),
			       part->judged_by ? part->edition : 0),
		.shows = selection_copy(news->shows),
	};
	selection_keep_edition(&revision.new.shows, MAX(news->edition, revision.new.edition));
	revise_ranges(&revision);
	revise_entries(&revision);
	revision.new.judged_by = revision.keeps_verdicts ? part->judged_by : PERFCONFORM_VERSION;
	if (results->named)
		baseline->decoder = baseline_keep(baseline, results->decoder);
	free(part->entries);
	free(part->ranges.list);
	selection_release(&part->shows);
	*part = revision.new;
	baseline_sort(baseline);
	return true;
}

/* The file itself is replaced, so the lock is on its directory. It lasts until the close. */
static int lock_directory_of(const char *path, struct error *error)
{
	AUTO_FREE char *resolved = realpath(path, NULL),
		       *copy = xstrdup(resolved ? resolved : path);
	int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || flock(fd, LOCK_EX)) {
		fail_errno(error, EX_IOERR, "%s: cannot lock its directory", path);
		if (fd >= 0)
			close(fd);
		fd = -1;
	}
	return fd;
}

bool baseline_update_file(struct baseline *baseline, const char *path,
			  const struct baseline_news *news, struct error *error)
{
	int lock = lock_directory_of(path, error);
	struct baseline updated = { 0 };
	SCOPED(buffer) text = { 0 };
	bool ok = lock >= 0 && baseline_read_if_any(&updated, path, error) &&
		  baseline_update(&updated, news, error);

	if (ok)
		baseline_print(&text, &updated);
	ok = ok && replace_file(path, span_of_buffer(&text), error);
	/* The report must speak of what the file lists, not of what it should have. */
	baseline_release(ok ? baseline : &updated);
	if (ok)
		*baseline = updated;
	if (lock >= 0)
		close(lock);
	return ok;
}
