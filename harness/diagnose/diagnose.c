/*
 * Chooses a cause for each miss, from the evidence of the whole run.
 *
 * The evidence for a field says which hypotheses predict every answer that the decoder gave for
 * it, right and wrong. It also counts the bits in the wrong answers, since a match of few may be
 * chance. Any mistake can give a 0, so a wrong 0 counts for none.
 *
 * For example, perf 5.10 on x86 reads a big-endian branch whose only flag is `predicted`. The
 * flag word is 0x4000000000000000, and perf answers predicted = 0.
 *
 *  1. That one answer fits "no-swap", "fields-not-moved", "always-zero" and more, with no bits.
 *     On its own it gets the cause "too-little-evidence".
 *  2. Other branches have `cycles`, which is in the same word, and perf answers with the bits
 *     where a little-endian compiler keeps that field. Only "fields-not-moved" predicts those
 *     answers, and they have enough bits to name it.
 *  3. Such a mistake would affect the whole word, so what is borne out for `cycles` is taken for
 *     `predicted` too. If the word had not decided it, the choice would fall on the candidate
 *     that this decoder is seen to make in the nearest other place.
 *
 * If nothing fits all of a field's answers, they are split by their circumstances, such as pipe
 * mode, and each part is tried alone. Last of all, one file may prove a cause by its own bits.
 */
#include "harness/diagnose/diagnose.h"

#include <stdlib.h>

#include "harness/diagnose/bit_map.h"
#include "harness/diagnose/causes.h"
#include "harness/diagnose/circumstances.h"
#include "harness/diagnose/evidence.h"
#include "harness/diagnose/hypotheses.h"

enum {
	MOST_ALTERNATIVES = 4
};

/* The failures of one field in one order, under one set of circumstances. */
struct failure_group {
	const struct field_evidence *evidence;
	uint64_t candidates;
	unsigned wrong, wrong_bits;
	bool general;	 /* the candidates hold under any circumstances */
	bool doubtful;	 /* a candidate counts only if the decoder makes that mistake elsewhere */
	uint64_t answer; /* one of the candidates, or 0 */
};

struct diagnosis {
	struct results *results;
	struct failure_group *groups;
	size_t count;
};

static bool is_single(uint64_t mistakes)
{
	return mistakes && !(mistakes & (mistakes - 1));
}

static bool share_word(const struct field_evidence *a, const struct field_evidence *b)
{
	const char *name = strrchr(a->field, '.');
	size_t length = name ? (size_t)(name + 1 - a->field) : 0;

	return a->packed && b->packed && !strncmp(a->field, b->field, length) &&
	       !strchr(b->field + length, '.');
}

/* Some distance fits almost any answer, so a shift yields to any well-proved mistake. */
static uint64_t without_needless_shifts(uint64_t fits, unsigned wrong_bits)
{
	uint64_t others = fits & ~mistakes_with(SHIFT);

	return others && wrong_bits >= BITS_TO_STAND_ALONE ? others : fits;
}

/*
 * Two pairs of mistakes give the very same values, and only other evidence tells them apart. A
 * needless swap spoils whole numbers too, and members in the wrong order spoil both twins.
 */
static uint64_t without_lookalikes(const struct results *results, const char *field, uint64_t fits)
{
	bool swaps_numbers = false, spoils_native = false;

	for (size_t i = 0; i < results->evidence_count; i++) {
		const struct field_evidence *other = &results->evidence[i];

		if (!other->wrong || other->order != results->native)
			continue;
		swaps_numbers |= other->fits & MISTAKE(NEEDLESS_SWAP) &&
				 !(other->fits & MISTAKE(BITFIELDS_FROM_OTHER_END));
		spoils_native |=
			other->fits & MISTAKE(MEMBERS_EXCHANGED) && !strcmp(other->field, field);
	}
	fits &= ~MISTAKE(swaps_numbers ? BITFIELDS_FROM_OTHER_END : NEEDLESS_SWAP);
	return fits & ~MISTAKE(spoils_native ? HALVES_EXCHANGED : MEMBERS_EXCHANGED);
}

/* Finds the mistakes that fit the field. One that would affect a whole word must fit all of it. */
static struct failure_group find_candidates(const struct results *results,
					    const struct field_evidence *evidence,
					    bool any_circumstances)
{
	struct field_evidence field = { .fits = ALL_MISTAKES }, word = field;
	uint64_t word_wide = mistakes_with(WORD_WIDE);

	for (size_t i = 0; i < results->evidence_count; i++) {
		const struct field_evidence *other = &results->evidence[i];

		if (other->order != evidence->order ||
		    (!any_circumstances && other->circumstances != evidence->circumstances))
			continue;
		if (!strcmp(other->field, evidence->field))
			evidence_combine(&field, other);
		if (share_word(evidence, other))
			evidence_combine(&word, other);
	}
	field.fits =
		without_lookalikes(results, evidence->field, field.fits & (word.fits | ~word_wide));
	if (evidence->packed && (field.fits & word_wide) && word.wrong_bits > field.wrong_bits) {
		/* The other fields of the word prove a mistake that explains this one too. */
		field.fits &= word_wide;
		field.wrong_bits = word.wrong_bits;
	}
	return (struct failure_group){
		.evidence = evidence,
		.candidates = without_needless_shifts(field.fits, field.wrong_bits),
		.wrong = field.wrong,
		.wrong_bits = field.wrong_bits,
		.general = any_circumstances,
	};
}

static bool is_unexplained_in_plain_files(const struct results *results,
					  const struct field_evidence *evidence)
{
	const struct field_evidence *plain =
		evidence_find(results, evidence->field, evidence->order, 0);

	return plain && plain->wrong && !find_candidates(results, plain, false).candidates;
}

static struct failure_group group_of(const struct results *results,
				     const struct field_evidence *evidence)
{
	struct failure_group group = find_candidates(results, evidence, true);

	if (group.candidates & ~mistakes_with(SHIFT))
		return group;
	group = find_candidates(results, evidence, false);
	/* The decoder has an unknown mistake, so these few values may fit by chance. */
	if (is_unexplained_in_plain_files(results, evidence)) {
		group.candidates &= ~mistakes_with(LOSSY);
		group.doubtful = group.wrong_bits < BITS_TO_STAND_ALONE;
	}
	return group;
}

static bool is_settled(const struct failure_group *group)
{
	bool shift = group->candidates & mistakes_with(SHIFT);

	return is_single(group->candidates) && !group->doubtful &&
	       group->wrong_bits >= (shift ? BITS_TO_NAME_SHIFT : BITS_TO_NAME);
}

static bool same_field(const struct failure_group *open, const struct failure_group *settled)
{
	return !strcmp(open->evidence->field, settled->evidence->field);
}

/* Any mistake can give a zero, so zeros take a cause only from their own kind of line. */
static bool same_setting(const struct failure_group *open, const struct failure_group *settled)
{
	const struct field_evidence *a = open->evidence, *b = settled->evidence;

	return a->order == b->order && (settled->general || a->circumstances == b->circumstances) &&
	       (open->wrong_bits || !strncmp(a->field, b->field, strcspn(a->field, ".") + 1));
}

static bool anywhere(const struct failure_group *open, const struct failure_group *settled)
{
	return open->wrong_bits && !(settled->candidates & mistakes_with(SHIFT));
}

/* A decoder that reverses bitfields is no likelier to reverse an integer. */
static uint64_t suggested_by(const struct failure_group *settled, const struct failure_group *open)
{
	uint64_t reversals = MISTAKE(BITS_REVERSED) | MISTAKE(BITS_AND_BYTES_REVERSED);

	return settled->candidates & open->candidates &
	       (settled->evidence->packed == open->evidence->packed ? ALL_MISTAKES : ~reversals);
}

/* If several mistakes fit, chooses the one that is proved for the nearest other failures. */
static uint64_t answer_of(const struct diagnosis *diagnosis, const struct failure_group *group)
{
	static bool (*const nearness_tests[])(const struct failure_group *,
					      const struct failure_group *) = {
		same_field,
		same_setting,
		anywhere,
	};

	if (is_settled(group))
		return group->candidates;
	for (size_t near = 0; near < ARRAY_SIZE(nearness_tests); near++) {
		uint64_t known = 0;

		for (size_t i = 0; i < diagnosis->count; i++) {
			const struct failure_group *other = &diagnosis->groups[i];

			if (is_settled(other) && nearness_tests[near](group, other))
				known |= suggested_by(other, group);
		}
		if (known)
			return is_single(known) ? known : 0;
	}
	if (group->candidates == MISTAKE(ALWAYS_ZERO) && group->wrong > 1)
		return group->candidates;
	return 0;
}

static const struct failure_group *group_about(const struct diagnosis *diagnosis,
					       const struct field_evidence *evidence)
{
	for (size_t i = 0; i < diagnosis->count; i++)
		if (diagnosis->groups[i].evidence == evidence)
			return &diagnosis->groups[i];
	return NULL;
}

static enum cause_kind kind_of_absence(const struct miss *miss)
{
	const struct key *key = key_find(miss->field);

	if (miss->got.shape != SHAPE_NOTHING)
		return CAUSE_SURPLUS;
	if (miss->expected.shape != SHAPE_LINE)
		return CAUSE_VALUE_MISSING;
	return key && key->parent != key_root() ? CAUSE_FEATURE_MISSING : CAUSE_LINE_MISSING;
}

/* Returns the mistake that this file proves on its own, whatever the others show, or 0. */
static uint64_t proved_by_file(const struct results *results, const struct miss *miss)
{
	uint64_t fits = without_needless_shifts(
		without_lookalikes(results, miss->field, miss->fits & ALL_MISTAKES),
		miss->wrong_bits);

	return miss->wrong_bits >= BITS_TO_STAND_ALONE && is_single(fits) ?
		       fits & ~mistakes_with(LOSSY) :
		       0;
}

/*
 * Whether the candidates are worth listing as alternatives. Wrong zeros alone fit too many
 * mistakes, unless the other fields of their word have ruled most of those out. Of a value
 * that is printed in part, no number of cases would tell more, so its candidates are always listed.
 */
static bool is_short_list(const struct failure_group *group)
{
	int count = __builtin_popcountll(group->candidates);

	if (group->evidence->partial)
		return true;
	return count > 1 && count <= MOST_ALTERNATIVES &&
	       (group->wrong_bits >= BITS_TO_NAME || (group->evidence->packed && group->wrong > 1));
}

static struct cause cause_of(const struct results *results, const struct failure_group *group,
			     const struct miss *miss)
{
	if (miss->sum)
		return cause_of_kind(CAUSE_MISCOUNT);
	if (miss_is_absence(miss))
		return cause_of_kind(kind_of_absence(miss));
	if (group && group->answer)
		return cause_of_mistakes(group->answer);
	if (proved_by_file(results, miss))
		return cause_of_mistakes(proved_by_file(results, miss));
	if (!group || !group->candidates || group->doubtful)
		return cause_of_kind(CAUSE_NONE_FITS);
	return is_short_list(group) ? cause_of_mistakes(group->candidates) :
				      cause_of_kind(CAUSE_TOO_LITTLE);
}

/* The circumstances of all the failures that have this cause. */
static unsigned common_circumstances(const struct results *results, const char *id)
{
	unsigned common = ~0U;

	for (size_t i = 0; i < results->case_count; i++) {
		for_each_order(order) {
			const struct file_result *file = &results->cases[i].files[order];

			for (size_t j = 0; j < file->miss_count; j++)
				if (file->misses[j].cause && !strcmp(file->misses[j].cause, id))
					common &= results->cases[i].circumstances;
		}
	}
	return common;
}

/* Whether a field that has this mistake was seen not to have it without the circumstance. */
static bool is_absent_without(const struct diagnosis *diagnosis, uint64_t mistake,
			      unsigned circumstance)
{
	for (size_t i = 0; i < diagnosis->count; i++) {
		const struct field_evidence *evidence = diagnosis->groups[i].evidence;
		const struct field_evidence *without =
			evidence_find(diagnosis->results, evidence->field, evidence->order,
				      evidence->circumstances & ~circumstance);

		if (diagnosis->groups[i].answer == mistake && without &&
		    (!without->wrong || !(without->fits & mistake)))
			return true;
	}
	return false;
}

static void say_where(const struct diagnosis *diagnosis, struct cause *cause)
{
	unsigned common = common_circumstances(diagnosis->results, cause->id);

	for (enum circumstance each = 0; each < CIRCUMSTANCE_COUNT; each++)
		if ((common & 1U << each) &&
		    is_absent_without(diagnosis, cause->mistakes, 1U << each))
			cause_add_circumstance(cause, each);
}

static void explain_file(const struct diagnosis *diagnosis, struct case_result *result,
			 enum byte_order order)
{
	struct results *results = diagnosis->results;
	struct file_result *file = &result->files[order];

	for (size_t i = 0; i < file->miss_count; i++) {
		struct miss *miss = &file->misses[i];
		const struct failure_group *group =
			group_about(diagnosis, evidence_find(results, miss->field, order,
							     result->circumstances));

		free(miss->cause);
		miss->cause =
			result->damaged || !strcmp(miss->field, OUTPUT_FIELD) ?
				NULL :
				xstrdup(results_add_cause(results, cause_of(results, group, miss)));
	}
}

void diagnose(struct results *results)
{
	struct diagnosis diagnosis = { .results = results };

	results_forget_causes(results);
	for (size_t i = 0; i < results->evidence_count; i++)
		if (results->evidence[i].wrong)
			APPEND(diagnosis.groups, diagnosis.count) =
				group_of(results, &results->evidence[i]);
	for (size_t i = 0; i < diagnosis.count; i++)
		diagnosis.groups[i].answer = answer_of(&diagnosis, &diagnosis.groups[i]);
	for (size_t i = 0; i < results->case_count; i++)
		for_each_order(order)
			explain_file(&diagnosis, &results->cases[i], order);
	for (size_t i = 0; i < results->cause_count; i++)
		if (is_single(results->causes[i].mistakes))
			say_where(&diagnosis, &results->causes[i]);
	free(diagnosis.groups);
	bit_maps_make(results);
}
