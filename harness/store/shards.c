/* Puts shards together again, and only ones that are sure to be parts of one run. */
#include <stdlib.h>

#include "harness/conditions/when.h"
#include "harness/diagnose/defects.h"
#include "harness/diagnose/diagnose.h"
#include "harness/store/stored.h"

/* What keeps two shards from being parts of one run, or NULL. */
static const char *difference(const struct results *a, const struct results *b)
{
	if (!same_text(a->decoder, b->decoder) || !same_text(a->target, b->target) ||
	    a->native != b->native)
		return "decoder or target";
	if (!same_text(a->decoder_version, b->decoder_version))
		return "decoder version";
	if (!same_text(a->emulator, b->emulator))
		return "emulator";
	if (!same_text(a->corpus, b->corpus) || a->authority != b->authority)
		return "corpus";
	if (a->shard_count != b->shard_count)
		return "number of shards";
	if (a->baseline_digest != b->baseline_digest)
		return "baseline";
	/* Machines may keep perfconform itself in different places. */
	if (!same_text(a->rerun.options, b->rerun.options) ||
	    !same_text(a->rerun.command, b->rerun.command))
		return "command line";
	if (a->whole_case_count != b->whole_case_count || a->whole_digest != b->whole_digest)
		return "choice of cases, byte orders or fields";
	return NULL;
}

/* The shards of one run. */
struct shard_set {
	struct stored *stored;
	size_t first;	 /* the index in `stored` of the one that was given first */
	size_t *members; /* by shard */
	size_t count;
};

static struct results *shard_of(const struct shard_set *set, size_t index)
{
	return &set->stored->runs[set->members[index]];
}

static bool fail_missing(const struct shard_set *set, unsigned shard, struct error *error)
{
	const struct stored *stored = set->stored;
	const struct results *first = &stored->runs[set->first];
	SCOPED(buffer) name = { 0 };

	results_add_title(&name, first);
	fail(error, EX_DATAERR, "%s: shard %u/%u of %s is missing", stored->paths[set->first],
	     shard, first->shard_count, buffer_string(&name));
	for (size_t i = 0; i < stored->count; i++) {
		const struct results *other = &stored->runs[i];

		if (other->shard == shard) {
			struct error missing = *error;

			return fail(error, EX_DATAERR, "%s; the one in %s has another %s",
				    missing.message, stored->paths[i], difference(first, other));
		}
	}
	return false;
}

/* Shards take the cases in turn. */
static bool has_its_cases(const struct results *run)
{
	uint64_t position = run->shard - 1;

	for (size_t i = 0; i < run->case_count; i++, position += run->shard_count)
		if (run->cases[i].position != position || position >= run->whole_case_count)
			return false;
	return position >= run->whole_case_count;
}

static bool add_shard(struct shard_set *set, unsigned shard, struct error *error)
{
	const struct stored *stored = set->stored;

	for (size_t i = set->first; i < stored->count; i++) {
		const struct results *run = &stored->runs[i];

		if (run->shard != shard || difference(&stored->runs[set->first], run))
			continue;
		if (set->count == shard)
			return fail(error, EX_DATAERR, "%s: shard %u/%u is already in %s",
				    stored->paths[i], shard, run->shard_count,
				    stored->paths[set->members[shard - 1]]);
		if (!has_its_cases(run))
			return fail(error, EX_DATAERR, "%s: shard %u/%u has lost or gained cases",
				    stored->paths[i], shard, run->shard_count);
		APPEND(set->members, set->count) = i;
	}
	return set->count == shard || fail_missing(set, shard, error);
}

static void take_cases(struct results *whole, const struct shard_set *set)
{
	struct case_result *cases = NULL;
	size_t count = 0;

	while (count < whole->whole_case_count) {
		struct case_result *result =
			&shard_of(set, count % set->count)->cases[count / set->count];

		APPEND(cases, count) = *result;
		*result = (struct case_result){ 0 };
	}
	free(whole->cases);
	whole->cases = cases;
	whole->case_count = count;
}

static void take_defects(struct results *whole, struct results *shard)
{
	for (size_t i = 0; i < shard->defect_count; i++) {
		if (results_defect(whole, shard->defects[i].name))
			continue;
		APPEND(whole->defects, whole->defect_count) = shard->defects[i];
		shard->defects[i] = (struct known_defect){ 0 };
	}
}

/* What is wrong with all of one shard need not be so of the run. Any other stop holds for it. */
static struct stop merge_stopped(const struct shard_set *set)
{
	const struct stop *stop = &shard_of(set, 0)->stopped;

	for (size_t i = 0; i < set->count; i++) {
		const struct stop *own = &shard_of(set, i)->stopped;

		if (own->kind && own->kind != STOPPED_BY_DECODER)
			return (struct stop){ own->kind, xstrdup(own->reason) };
		if (!own->kind)
			stop = own;
	}
	return (struct stop){ stop->kind, stop->kind ? xstrdup(stop->reason) : NULL };
}

/* Shard 1 becomes the whole run, in the place of the first that was given. The rest are emptied. */
static void merge(const struct shard_set *set)
{
	struct results *whole = shard_of(set, 0), merged;
	struct stop stopped = merge_stopped(set);

	take_cases(whole, set);
	for (size_t i = 1; i < set->count; i++) {
		struct results *shard = shard_of(set, i);

		for (size_t at = 0; at < shard->stale.count; at++)
			words_add_once(&whole->stale, shard->stale.words[at]);
		take_defects(whole, shard);
		diagnosis_merge(whole, shard);
		results_release(shard);
	}
	diagnose(whole);
	merged = *whole;
	*whole = (struct results){ 0 };
	free(merged.stopped.reason);
	merged.stopped = stopped;
	merged.shard = merged.shard_count = 0;
	merged.whole_case_count = 0;
	merged.whole_digest = 0;
	set->stored->runs[set->first] = merged;
}

/* What held in one shard may be contradicted by another's files. */
static bool find_conditions_anew(struct results *whole, struct error *error)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	return find_conditions(whole, cases, count, NULL, error);
}

static bool merge_set(struct stored *stored, size_t first, struct error *error)
{
	struct shard_set set = { stored, .first = first };
	bool ok = add_shard(&set, 1, error);

	while (ok && set.count < stored->runs[first].shard_count)
		ok = add_shard(&set, (unsigned)set.count + 1, error);
	if (ok)
		merge(&set);
	ok = ok && find_conditions_anew(&stored->runs[first], error);
	free(set.members);
	return ok;
}

bool stored_merge_shards(struct stored *stored, struct error *error)
{
	size_t kept = 0;

	for (size_t i = 0; i < stored->count; i++)
		if (stored->runs[i].shard_count && !merge_set(stored, i, error))
			return false;
	for (size_t i = 0; i < stored->count; i++) {
		if (!stored->runs[i].decoder)
			continue;
		stored->paths[kept] = stored->paths[i];
		stored->runs[kept++] = stored->runs[i];
	}
	stored->count = kept;
	return true;
}

bool stored_name_defects(struct stored *stored, const struct catalogue *catalogue,
			 struct error *error)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < stored->count; i++)
		if (!name_defects(&stored->runs[i], catalogue, cases, count, error))
			return false;
	return true;
}
