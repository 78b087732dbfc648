#include "harness/analysis/likeness.h"

#include "harness/judge/twins.h"

struct sighting sighting_of(const struct results *results, struct failure failure)
{
	const struct key *field = failure.miss ? key_find(failure.miss->field) : NULL;
	const char *subject = field ? key_line(field)->path : failure.result->subject;

	return (struct sighting){
		.failure = failure,
		.cause = results_cause(results, failure.miss ? failure.miss->cause :
							       failure_file(&failure)->cause),
		.subject = subject ? subject : "",
	};
}

bool names_a_mistake(const struct cause *cause)
{
	return cause && cause->kind == CAUSE_MISTAKE;
}

static bool is_omission(const struct sighting *sighting)
{
	return sighting->failure.miss->got.shape == SHAPE_NOTHING;
}

bool fail_in_same_way(const struct sighting *a, const struct sighting *b)
{
	if (!a->failure.miss != !b->failure.miss)
		return false;
	if (names_a_mistake(a->cause) || names_a_mistake(b->cause))
		return a->cause == b->cause;
	if (failure_dependence(&a->failure) != failure_dependence(&b->failure))
		return false;
	if (a->failure.miss)
		return is_omission(a) && is_omission(b) && a->cause == b->cause;
	return end_with_same_words(failure_file(&a->failure), failure_file(&b->failure));
}

/* Cases that differ in their circumstances, such as pipe mode, send a decoder down other paths. */
static bool are_lost_together(const struct sighting *a, const struct sighting *b)
{
	const struct case_result *x = a->failure.result, *y = b->failure.result;

	if (x->circumstances != y->circumstances)
		return false;
	return x == y || !strcmp(a->subject, b->subject) ||
	       (a->cause && a->cause->kind == CAUSE_FEATURE_MISSING);
}

/* A field has two defects only if each is a named mistake, and no mistake fits both. */
static bool misread_same_field(const struct sighting *known, const struct sighting *other)
{
	if (strcmp(known->failure.miss->field, other->failure.miss->field) != 0 ||
	    is_omission(known) != is_omission(other))
		return false;
	return !names_a_mistake(other->cause) ||
	       (names_a_mistake(known->cause) && (known->cause->mistakes & other->cause->mistakes));
}

static bool misses_look_alike(const struct sighting *known, const struct sighting *other)
{
	bool same_subject = !strcmp(known->subject, other->subject);

	if (is_omission(known) && is_omission(other))
		return fail_in_same_way(known, other) && are_lost_together(known, other);
	if (misread_same_field(known, other))
		return true;
	if (names_a_mistake(other->cause))
		return same_subject && known->cause == other->cause;
	/* Several fields of one line that go wrong together, for no known reason. */
	return same_subject && !names_a_mistake(known->cause) && !is_omission(known) &&
	       !is_omission(other) &&
	       failure_file(&known->failure) == failure_file(&other->failure);
}

bool look_like_one_defect(const struct sighting *known, const struct sighting *other)
{
	const struct file_result *a = failure_file(&known->failure),
				 *b = failure_file(&other->failure);

	if (known->failure.miss && other->failure.miss)
		return misses_look_alike(known, other);
	if (!fail_in_same_way(known, other))
		return false;
	if (!verdict_is_failure(a->verdict) || !strcmp(known->subject, other->subject))
		return true;
	/* A signal says nothing of where it struck, but a refusal in the very same words does. */
	return a->verdict == VERDICT_REFUSED && a->detail && b->detail &&
	       !strcmp(a->detail, b->detail);
}
