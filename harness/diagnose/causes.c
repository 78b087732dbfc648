#include "harness/diagnose/causes.h"

#include <stdlib.h>

#include "harness/diagnose/hypotheses.h"

static const struct {
	const char *id, *sentence;
} kinds[CAUSE_KIND_COUNT] = {
	[CAUSE_NONE_FITS] = { "none-fits", "none of the known mistakes fits" },
	[CAUSE_TOO_LITTLE] = { "too-little-evidence", "these values are too few to tell" },
	[CAUSE_SURPLUS] = { "surplus", "it printed something that is not in the file" },
	[CAUSE_VALUE_MISSING] = { "value-missing", "the value was left out" },
	[CAUSE_LINE_MISSING] = { "line-missing", "the whole record or attr was left out" },
	[CAUSE_FEATURE_MISSING] = { "feature-missing", "the whole feature was left out" },
	[CAUSE_MISCOUNT] = { "miscount", "the profile does not have the sums of the samples" },
};

struct cause cause_of_kind(enum cause_kind kind)
{
	return (struct cause){ kind, 0, xstrdup(kinds[kind].id), xstrdup(kinds[kind].sentence) };
}

/* Of several mistakes, the first in the table is the commoner one. */
static const struct hypothesis *likeliest(uint64_t mistakes)
{
	return &hypotheses[__builtin_ctzll(mistakes)];
}

static void add_likeliest(struct buffer *out, uint64_t mistakes)
{
	buffer_printf(out, "%s%s", mistakes & (mistakes - 1) ? "perhaps " : "",
		      likeliest(mistakes)->statement);
}

void cause_add_statement(struct buffer *out, const struct cause *cause)
{
	if (cause->mistakes)
		add_likeliest(out, cause->mistakes);
	else
		buffer_add_string(out, cause->sentence);
}

struct cause cause_of_mistakes(uint64_t mistakes)
{
	struct cause cause = { CAUSE_MISTAKE, .mistakes = mistakes };
	const struct hypothesis *first = likeliest(mistakes);
	struct buffer id = { 0 }, sentence = { 0 };
	const char *joint = "; these values also fit ";

	buffer_add_string(&id, first->id);
	add_likeliest(&sentence, mistakes);
	buffer_add_string(&sentence, first->elaboration ? first->elaboration : "");
	for (mistakes &= mistakes - 1; mistakes; mistakes &= mistakes - 1, joint = ", ") {
		buffer_printf(&id, ",%s", likeliest(mistakes)->id);
		buffer_printf(&sentence, "%s%s", joint, likeliest(mistakes)->id);
	}
	cause.id = buffer_detach(&id);
	cause.sentence = buffer_detach(&sentence);
	return cause;
}

void cause_decode_id(struct cause *cause)
{
	for (enum cause_kind kind = CAUSE_NONE_FITS; kind < CAUSE_KIND_COUNT; kind++)
		if (!strcmp(cause->id, kinds[kind].id))
			cause->kind = kind;
	for_each_piece(id, span_of_string(cause->id), ",")
		for (unsigned mistake = 0; mistake < MISTAKE_COUNT; mistake++)
			if (span_is(id, hypotheses[mistake].id))
				cause->mistakes |= MISTAKE(mistake);
}

void cause_add_circumstance(struct cause *cause, enum circumstance circumstance)
{
	AUTO_FREE char *sentence = cause->sentence;

	cause->sentence = xasprintf("%s; only %s", sentence, circumstance_phrases[circumstance]);
}

bool is_sentence_of_cause(const char *id, const char *text)
{
	struct cause cause = { .id = (char *)id };
	bool same;

	cause_decode_id(&cause);
	if (!cause.mistakes && cause.kind == CAUSE_MISTAKE)
		return false;
	cause = cause.mistakes ? cause_of_mistakes(cause.mistakes) : cause_of_kind(cause.kind);
	for (enum circumstance each = 0; each < CIRCUMSTANCE_COUNT; each++)
		if (strstr(text, circumstance_phrases[each]))
			cause_add_circumstance(&cause, each);
	same = !strcmp(text, cause.sentence);
	free(cause.id);
	free(cause.sentence);
	return same;
}
