#include "harness/judge/focus_proof.h"

#include <stdlib.h>

#include "generators/base/staging.h"
#include "harness/judge/alteration.h"

enum {
	/* More runs of the control and of an altered file, for a command that has been unsteady. */
	RUNS_WHEN_IN_DOUBT = 6,
	/* For each step, so that a wide focus does not cost a run for each of its fields. */
	MOST_ALTERATIONS = 24,
};

struct proof_search {
	const struct repetition *repetition;
	const char *file;
	struct focus_proof *found;
	/* The file, written anew like the altered one, so that only the values differ. */
	struct run_series control;
	uint64_t size;
	struct run_series altered;
	bool repeats; /* each altered file is read twice, since one odd run could make the pass */
	unsigned alterations_left;
};

/* Fails only for a fault of the setup. */
static bool write_if_valid(struct proof_search *search, struct alteration *alteration,
			   const char *path, bool *valid, struct error *error)
{
	struct error fault = { 0 };

	remove_tree(path);
	*valid = alteration_write(alteration, search->file, path, &fault);
	if (*valid || fault.status == EX_DATAERR)
		return true;
	*error = fault;
	return false;
}

/* Some tools give up on a file and exit 0 all the same. */
static enum proof proof_by(const struct transcript *altered, const struct transcript *control)
{
	if (transcripts_agree(altered, control))
		return PROOF_NO_EFFECT;
	if (!transcript_is_whole(altered) || !transcript_adds_to(altered, control) ||
	    (*altered->status.detail &&
	     !same_complaint(altered->status.detail, control->status.detail)))
		return PROOF_REJECTED;
	return PROOF_SHOWN;
}

static bool confirm(struct proof_search *search, struct error *error)
{
	struct run_series *control = &search->control, *altered = &search->altered;
	const struct repetition *repetition = search->repetition;
	bool ok = (!search->repeats || series_run(repetition, altered, error)) &&
		  (!repetition->judging->unsteady ||
		   series_alternate(repetition, control, altered, RUNS_WHEN_IN_DOUBT, error));

	if (ok && (control->unsteady || altered->unsteady)) {
		repetition->judging->unsteady = true;
		search->found->unsteadiness =
			series_describe_unsteadiness(control->unsteady ? control : altered);
	}
	return ok;
}

/* Raises `best` to what this alteration proves. One field may spoil the file for all the others,
 * so a failure is tried again in halves. */
static bool try_alteration(struct proof_search *search, struct alteration alteration,
			   enum proof *best, struct error *error)
{
	enum proof proof = PROOF_UNALTERABLE;
	struct alteration rest = alteration;
	bool valid;

	if (*best == PROOF_SHOWN || search->found->unsteadiness || !search->alterations_left ||
	    !alteration.field_count)
		return true;
	search->alterations_left--;
	series_reset(&search->altered);
	if (!write_if_valid(search, &alteration, search->altered.path, &valid, error))
		return false;
	/* Another size means that a field came or went, which is more than a change of values. */
	if (valid && alteration.changed && alteration.size == search->size) {
		if (!series_run(search->repetition, &search->altered, error))
			return false;
		proof = proof_by(&search->altered.first, &search->control.first);
	}
	*best = MAX(*best, proof);
	if (proof == PROOF_SHOWN)
		return confirm(search, error);
	if (proof == PROOF_NO_EFFECT || alteration.field_count == 1)
		return true;
	alteration.field_count /= 2;
	rest.fields += alteration.field_count;
	rest.field_count -= alteration.field_count;
	return try_alteration(search, alteration, best, error) &&
	       try_alteration(search, rest, best, error);
}

/* Raises `best` to the most that is proved of any of these fields, which are key indexes. */
static bool try_fields(struct proof_search *search, const size_t *fields, size_t count,
		       enum proof *best, struct error *error)
{
	for (enum alteration_step step = 0; step < STEP_COUNT; step++) {
		search->alterations_left = MOST_ALTERATIONS;
		if (!try_alteration(search, (struct alteration){ fields, count, .step = step },
				    best, error))
			return false;
	}
	return true;
}

/* Samples come first, since most tools show them, and attrs last, since they may spoil the file. */
static int turn_of(const struct key *field)
{
	if (key_line(field) == key_find("sample"))
		return 0;
	return strstr(field->path, "attr.") ? 2 : 1;
}

static bool prove_any(struct proof_search *search, const size_t *fields, size_t count,
		      enum proof *best, struct error *error)
{
	bool ok = true;

	search->repeats = true;
	for (int turn = 0; ok && turn <= 2; turn++) {
		AUTO_FREE size_t *list = NULL;
		size_t listed = 0;

		for (size_t i = 0; i < count; i++)
			if (field_is_alterable(key_at(fields[i])) &&
			    turn_of(key_at(fields[i])) == turn)
				APPEND(list, listed) = fields[i];
		ok = try_fields(search, list, listed, best, error);
	}
	return ok;
}

/* The keys come in the order of the format, so that those which most tools show are first. */
static bool prove_each(struct proof_search *search, const size_t *fields, size_t count,
		       struct error *error)
{
	struct focus_proof *found = search->found;
	enum proof rest = PROOF_UNALTERABLE;
	size_t next = 0;

	search->repeats = count == 1;
	while (next < count && (found->tries_all || !found->first)) {
		const struct key *field = key_at(fields[next]);
		enum proof proof = PROOF_UNALTERABLE;

		if (field_is_alterable(field) &&
		    !try_fields(search, &fields[next], 1, &proof, error))
			return false;
		next++;
		found->shows_some |= proof == PROOF_SHOWN;
		if (proof != PROOF_SHOWN)
			words_add(&found->unseen, field->path);
		if (!found->first)
			found->proof = proof;
		if (!found->first && proof != PROOF_SHOWN)
			found->first = field;
	}
	for (size_t i = next; i < count; i++)
		words_add(&found->unseen, key_at(fields[i])->path);
	if (!found->shows_some && !prove_any(search, fields + next, count - next, &rest, error))
		return false;
	found->shows_some |= rest == PROOF_SHOWN;
	return true;
}

static bool search_for_proof(struct proof_search *search, const size_t *fields, size_t count,
			     struct error *error)
{
	struct focus_proof *found = search->found;
	struct alteration none = { 0 };
	bool valid;

	if (!write_if_valid(search, &none, search->control.path, &valid, error) ||
	    (valid && !series_run(search->repetition, &search->control, error)))
		return false;
	if (!valid || !transcript_is_whole(&search->control.first))
		return true;
	search->size = none.size;
	if (found->needs_each)
		return prove_each(search, fields, count, error);
	if (!prove_any(search, fields, count, &found->proof, error))
		return false;
	found->shows_some = found->proof == PROOF_SHOWN;
	return true;
}

bool prove_focus(const struct repetition *repetition, const char *file, const char *scratch,
		 struct focus_proof *proof, struct error *error)
{
	AUTO_FREE char *control = xasprintf("%s/control.data", scratch);
	AUTO_FREE char *altered = xasprintf("%s/altered.data", scratch);
	struct proof_search search = {
		repetition,
		file,
		proof,
		.control = { .decoder = repetition->judging->decoder, .path = control },
		.altered = { .decoder = repetition->judging->decoder, .path = altered },
	};
	size_t *fields = NULL, count = 0;
	bool ok;

	for_each_selected(field, proof->fields)
		APPEND(fields, count) = field->index;
	ok = !count || search_for_proof(&search, fields, count, error);
	series_reset(&search.control);
	series_reset(&search.altered);
	free(fields);
	return ok;
}

void focus_proof_release(struct focus_proof *proof)
{
	words_release(&proof->unseen);
	free(proof->unsteadiness);
	*proof = (struct focus_proof){ 0 };
}
