/*
 * From clues to causes. A hypothesis is named if it fits every value of a field in
 * one byte order, right and wrong; failing that, every value under the same
 * conditions; and failing that, one file's values beyond any coincidence.
 */
#include "harness/diagnose/diagnose.h"

#include <stdlib.h>

#include "harness/diagnose/bit_map.h"
#include "harness/diagnose/clues.h"
#include "harness/diagnose/conditions.h"
#include "harness/diagnose/hypotheses.h"

enum {
	MOST_ALTERNATIVES = 4
};

/* The failures of one field in one order, under one set of conditions. */
struct question {
	const struct clue *clue;
	uint64_t candidates;
	unsigned wrong, weight;
	bool general;	 /* the candidates hold under any conditions */
	bool doubtful;	 /* a candidate counts only if the decoder makes that mistake elsewhere */
	uint64_t answer; /* one of the candidates, or 0 */
};

struct inquiry {
	struct results *results;
	struct question *questions;
	size_t count;
};

static bool is_single(uint64_t mistakes)
{
	return mistakes && !(mistakes & (mistakes - 1));
}

static bool share_word(const struct clue *a, const struct clue *b)
{
	const char *name = strrchr(a->field, '.');
	size_t length = name ? (size_t)(name + 1 - a->field) : 0;

	return a->packed && b->packed && !strncmp(a->field, b->field, length) &&
	       !strchr(b->field + length, '.');
}

/* A shift can be made to fit much, so it yields to any other mistake that is well borne out. */
static uint64_t without_idle_shifts(uint64_t fits, unsigned weight)
{
	uint64_t others = fits & ~mistakes_with(SHIFT);

	return others && weight >= WEIGHT_TO_STAND ? others : fits;
}

/* What fits the field, and also the rest of its word where that would suffer too. */
static struct question ask(const struct results *results, const struct clue *clue,
			   bool any_conditions)
{
	struct clue field = { .fits = ALL_MISTAKES }, word = field;
	uint64_t word_wide = mistakes_with(WORD_WIDE);

	for (size_t i = 0; i < results->clue_count; i++) {
		const struct clue *other = &results->clues[i];

		if (other->order != clue->order ||
		    (!any_conditions && other->conditions != clue->conditions))
			continue;
		if (!strcmp(other->field, clue->field))
			clue_combine(&field, other);
		if (share_word(clue, other))
			clue_combine(&word, other);
	}
	field.fits &= word.fits | ~word_wide;
	if (clue->packed && (field.fits & word_wide) && word.weight > field.weight) {
		/* The other fields have borne out a mistake that leaves nothing to explain. */
		field.fits &= word_wide;
		field.weight = word.weight;
	}
	return (struct question){
		.clue = clue,
		.candidates = without_idle_shifts(field.fits, field.weight),
		.wrong = field.wrong,
		.weight = field.weight,
		.general = any_conditions,
	};
}

static bool is_unexplained_in_plain_files(const struct results *results, const struct clue *clue)
{
	const struct clue *plain = clue_find(results, clue->field, clue->order, 0);

	return plain && plain->wrong && !ask(results, plain, false).candidates;
}

static struct question question_of(const struct results *results, const struct clue *clue)
{
	struct question question = ask(results, clue, true);

	if (question.candidates & ~mistakes_with(SHIFT))
		return question;
	question = ask(results, clue, false);
	/* The few values under these conditions may show an unknown mistake from one side only. */
	if (is_unexplained_in_plain_files(results, clue)) {
		question.candidates &= ~mistakes_with(LOSSY);
		question.doubtful = question.weight < WEIGHT_TO_STAND;
	}
	return question;
}

static bool is_settled(const struct question *question)
{
	bool shift = question->candidates & mistakes_with(SHIFT);

	return is_single(question->candidates) && !question->doubtful &&
	       question->weight >= (shift ? WEIGHT_TO_SHIFT : WEIGHT_TO_NAME);
}

static bool same_field(const struct question *open, const struct question *settled)
{
	return !strcmp(open->clue->field, settled->clue->field);
}

/* Any mistake can give a zero, so for that the other must be in the same kind of line. */
static bool same_setting(const struct question *open, const struct question *settled)
{
	const struct clue *a = open->clue, *b = settled->clue;

	return a->order == b->order && (settled->general || a->conditions == b->conditions) &&
	       (open->weight || !strncmp(a->field, b->field, strcspn(a->field, ".") + 1));
}

static bool anywhere(const struct question *open, const struct question *settled)
{
	return open->weight && !(settled->candidates & mistakes_with(SHIFT));
}

/* A decoder that reverses bitfields is no likelier to reverse an integer. */
static uint64_t suggested_by(const struct question *settled, const struct question *open)
{
	uint64_t reversals = MISTAKE(BITS_REVERSED) | MISTAKE(BITS_AND_BYTES_REVERSED);

	return settled->candidates & open->candidates &
	       (settled->clue->packed == open->clue->packed ? ALL_MISTAKES : ~reversals);
}

/* Where the values leave a choice, it falls on what this decoder is known to do nearby. */
static uint64_t answer_of(const struct inquiry *inquiry, const struct question *question)
{
	static bool (*const circles[])(const struct question *, const struct question *) = {
		same_field,
		same_setting,
		anywhere,
	};

	if (is_settled(question))
		return question->candidates;
	for (size_t circle = 0; circle < ARRAY_SIZE(circles); circle++) {
		uint64_t known = 0;

		for (size_t i = 0; i < inquiry->count; i++) {
			const struct question *other = &inquiry->questions[i];

			if (is_settled(other) && circles[circle](question, other))
				known |= suggested_by(other, question);
		}
		if (known)
			return is_single(known) ? known : 0;
	}
	if (question->candidates == MISTAKE(ALWAYS_ZERO) && question->wrong > 1)
		return question->candidates;
	return 0;
}

static const struct question *question_about(const struct inquiry *inquiry, const struct clue *clue)
{
	for (size_t i = 0; i < inquiry->count; i++)
		if (inquiry->questions[i].clue == clue)
			return &inquiry->questions[i];
	return NULL;
}

static void blame(struct results *results, struct miss *miss, const char *id, const char *sentence)
{
	miss->cause = xstrdup(id);
	results_add_cause(results, id, sentence);
}

/* Of several, the first in the table is told in full: it is the commoner mistake. */
static void blame_any_of(struct results *results, struct miss *miss, uint64_t mistakes)
{
	const struct hypothesis *first = &hypotheses[__builtin_ctzll(mistakes)];
	struct buffer id = { 0 }, sentence = { 0 };
	const char *joint = "; these values also fit ";

	buffer_add_string(&id, first->id);
	buffer_printf(&sentence, "%s%s", is_single(mistakes) ? "" : "perhaps ", first->sentence);
	for (mistakes &= mistakes - 1; mistakes; mistakes &= mistakes - 1, joint = ", ") {
		const char *other = hypotheses[__builtin_ctzll(mistakes)].id;

		buffer_printf(&id, ",%s", other);
		buffer_printf(&sentence, "%s%s", joint, other);
	}
	blame(results, miss, buffer_string(&id), buffer_string(&sentence));
	buffer_release(&id);
	buffer_release(&sentence);
}

static void blame_absence(struct results *results, struct miss *miss)
{
	if (strcmp(miss->got, "nothing") != 0)
		blame(results, miss, "surplus", "it printed something that is not in the file");
	else if (strcmp(miss->expected, "a line") != 0)
		blame(results, miss, "value" CAUSE_MISSING, "the value was left out");
	else if (!strncmp(miss->field, "feature.", strlen("feature.")))
		blame(results, miss, "feature" CAUSE_MISSING, "the whole feature was left out");
	else
		blame(results, miss, "line" CAUSE_MISSING, "the whole record or attr was left out");
}

/* What one file shows so plainly that it does not matter what the others show. */
static uint64_t plain_in_file(const struct miss *miss)
{
	uint64_t fits = without_idle_shifts(miss->fits & ALL_MISTAKES, miss->weight);

	return miss->weight >= WEIGHT_TO_STAND && is_single(fits) ? fits & ~mistakes_with(LOSSY) :
								    0;
}

/* Mere zeros narrow the choice only where the rest of their word has had its say. */
static bool is_short_list(const struct question *question)
{
	int count = __builtin_popcountll(question->candidates);

	return count > 1 && count <= MOST_ALTERNATIVES &&
	       (question->weight >= WEIGHT_TO_NAME ||
		(question->clue->packed && question->wrong > 1));
}

static void explain(const struct inquiry *inquiry, struct miss *miss, const struct clue *clue)
{
	const struct question *question = question_about(inquiry, clue);
	struct results *results = inquiry->results;

	if (miss_is_absence(miss))
		blame_absence(results, miss);
	else if (question && question->answer)
		blame_any_of(results, miss, question->answer);
	else if (plain_in_file(miss))
		blame_any_of(results, miss, plain_in_file(miss));
	else if (!question || !question->candidates || question->doubtful)
		blame(results, miss, CAUSE_NONE_FITS, "none of the known mistakes fits");
	else if (!is_short_list(question))
		blame(results, miss, CAUSE_TOO_LITTLE, "these values are too few to tell");
	else
		blame_any_of(results, miss, question->candidates);
}

/* The conditions of all the failures that have this cause. */
static unsigned common_conditions(const struct results *results, const char *id)
{
	unsigned common = ~0U;

	for (size_t i = 0; i < results->case_count; i++) {
		for_each_order(order) {
			const struct outcome *outcome = &results->cases[i].outcomes[order];

			for (size_t j = 0; j < outcome->miss_count; j++)
				if (outcome->misses[j].cause &&
				    !strcmp(outcome->misses[j].cause, id))
					common &= results->cases[i].conditions;
		}
	}
	return common;
}

/* Whether a field that has this mistake was seen not to have it without the condition. */
static bool is_absent_without(const struct inquiry *inquiry, uint64_t mistake, unsigned condition)
{
	for (size_t i = 0; i < inquiry->count; i++) {
		const struct clue *clue = inquiry->questions[i].clue;
		const struct clue *without = clue_find(inquiry->results, clue->field, clue->order,
						       clue->conditions & ~condition);

		if (inquiry->questions[i].answer == mistake && without &&
		    (!without->wrong || !(without->fits & mistake)))
			return true;
	}
	return false;
}

static void say_where(const struct inquiry *inquiry, struct cause *cause, uint64_t mistake)
{
	unsigned common = common_conditions(inquiry->results, cause->id);

	for (unsigned i = 0; i < CONDITION_COUNT; i++) {
		char *sentence = cause->sentence;

		if (!(common & 1U << i) || !is_absent_without(inquiry, mistake, 1U << i))
			continue;
		cause->sentence = xasprintf("%s; only %s", sentence, condition_phrases[i]);
		free(sentence);
	}
}

static void explain_case(const struct inquiry *inquiry, struct case_result *result)
{
	for_each_order(order) {
		struct outcome *outcome = &result->outcomes[order];

		for (size_t i = 0; i < outcome->miss_count; i++) {
			struct miss *miss = &outcome->misses[i];

			free(miss->cause);
			miss->cause = NULL;
			if (!result->damaged)
				explain(inquiry, miss,
					clue_find(inquiry->results, miss->field, order,
						  result->conditions));
		}
	}
}

void diagnose(struct results *results)
{
	struct inquiry inquiry = { .results = results };

	results_forget_causes(results);
	for (size_t i = 0; i < results->clue_count; i++)
		if (results->clues[i].wrong)
			APPEND(inquiry.questions, inquiry.count) =
				question_of(results, &results->clues[i]);
	for (size_t i = 0; i < inquiry.count; i++)
		inquiry.questions[i].answer = answer_of(&inquiry, &inquiry.questions[i]);
	for (size_t i = 0; i < results->case_count; i++)
		explain_case(&inquiry, &results->cases[i]);
	for (size_t i = 0; i < results->cause_count; i++)
		for (unsigned mistake = 0; mistake < MISTAKE_COUNT; mistake++)
			if (!strcmp(results->causes[i].id, hypotheses[mistake].id))
				say_where(&inquiry, &results->causes[i], MISTAKE(mistake));
	free(inquiry.questions);
	bit_maps_make(results);
}
