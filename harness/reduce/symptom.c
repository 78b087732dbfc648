#include "harness/reduce/symptom.h"

#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "harness/judge/shown.h"

/* Offsets, counts and temporary names change with the file; the words stay. */
static char *words_of(const char *detail)
{
	struct buffer words = { 0 };

	for (const char *word = detail ? detail : ""; *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " ");

		if (strcspn(word, "0123456789/") >= length)
			buffer_printf(&words, "%.*s ", (int)length, word);
		word += length;
	}
	return buffer_detach(&words);
}

static bool is_absent(const struct miss *miss)
{
	return !strcmp(miss->got, "nothing");
}

static bool is_sound(const struct outcome *outcome, const char *field)
{
	return !verdict_is_failure(outcome->verdict) ||
	       (outcome->verdict == VERDICT_WRONG && field && outcome->miss_count &&
		!outcome_miss(outcome, field));
}

static bool try_twin(struct trial *trial, const struct loaded_case *loaded, enum byte_order order,
		     struct error *error)
{
	return trial_of_case(trial, loaded, order, error) &&
	       (!interrupted() || fail(error, EX_TEMPFAIL, "interrupted"));
}

static const struct miss *first_miss_in(const struct outcome *outcome,
					const struct selection *selection)
{
	for (size_t i = 0; i < outcome->miss_count; i++) {
		const struct key *key = key_find(outcome->misses[i].field);

		if (key && selection_of(selection, key))
			return &outcome->misses[i];
	}
	return NULL;
}

static void take_symptom(struct symptom *symptom, const struct trial trials[ORDER_COUNT],
			 enum byte_order order, const struct miss *miss)
{
	const struct outcome *outcome = &trials[order].outcome;
	const char *index = miss ? strchr(miss->place, '[') : NULL;

	symptom_release(symptom);
	*symptom = (struct symptom){
		.order = order,
		.verdict = outcome->verdict,
		.field = miss ? xstrdup(miss->field) : NULL,
		.ordinal = index ? strtoull(index + 1, NULL, 10) : 0,
		.absent = miss && is_absent(miss),
		.complaint = miss ? NULL : words_of(outcome->detail),
		.other_twin_sound =
			is_sound(&trials[other_order(order)].outcome, miss ? miss->field : NULL),
	};
}

bool symptom_find(struct symptom *symptom, const struct decoder *decoder,
		  const struct loaded_case *loaded, const struct selection *only,
		  struct error *error)
{
	struct trial trials[ORDER_COUNT] = { { .decoder = decoder }, { .decoder = decoder } };
	bool ok = try_twin(&trials[ORDER_LE], loaded, ORDER_LE, error) &&
		  try_twin(&trials[ORDER_BE], loaded, ORDER_BE, error);
	bool strict = !selection_is_empty(only);

	*symptom = (struct symptom){ 0 };
	for_each_order(order) {
		const struct outcome *outcome = &trials[order].outcome;
		const struct miss *miss = first_miss_in(outcome, strict ? only : &loaded->focus);

		if (!miss && !strict && outcome->miss_count)
			miss = outcome->misses;
		/* A failure that only one twin has is the more telling. */
		if (ok && verdict_is_failure(outcome->verdict) && (miss || !strict) &&
		    (!symptom->verdict ||
		     (!symptom->other_twin_sound && miss &&
		      is_sound(&trials[other_order(order)].outcome, miss->field))))
			take_symptom(symptom, trials, order, miss);
	}
	for_each_order(order)
		outcome_release(&trials[order].outcome);
	return ok;
}

static bool has_symptom(const struct outcome *outcome, const struct symptom *symptom)
{
	const struct miss *miss = symptom->field ? outcome_miss(outcome, symptom->field) : NULL;
	char *complaint;
	bool same;

	if (outcome->verdict != symptom->verdict)
		return false;
	if (symptom->field)
		return miss && is_absent(miss) == symptom->absent;
	complaint = words_of(outcome->detail);
	same = !strcmp(complaint, symptom->complaint);
	free(complaint);
	return same;
}

bool symptom_check(const struct symptom *symptom, const struct decoder *decoder,
		   const struct loaded_case *loaded, bool *shown, struct error *error)
{
	struct trial own = { .decoder = decoder }, other = { .decoder = decoder };
	bool ok = try_twin(&own, loaded, symptom->order, error);

	*shown = ok && has_symptom(&own.outcome, symptom);
	if (*shown && symptom->other_twin_sound) {
		ok = try_twin(&other, loaded, other_order(symptom->order), error);
		*shown = ok && is_sound(&other.outcome, symptom->field);
	}
	outcome_release(&own.outcome);
	outcome_release(&other.outcome);
	return ok || error->status == EX_DATAERR;
}

char *symptom_describe(const struct symptom *symptom)
{
	const char *order = order_name(symptom->order),
		   *extent = symptom->other_twin_sound ? " only" : "";

	if (!symptom->field)
		return xasprintf("gets the verdict %s on %s.data%s",
				 verdict_names[symptom->verdict], order, extent);
	return xasprintf("%s %s from %s.data%s", symptom->absent ? "loses" : "misreads",
			 symptom->field, order, extent);
}

void symptom_release(struct symptom *symptom)
{
	free(symptom->field);
	free(symptom->complaint);
	*symptom = (struct symptom){ 0 };
}
