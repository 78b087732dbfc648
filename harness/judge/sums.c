#include "harness/judge/sums.h"

#include <inttypes.h>
#include <stdlib.h>

/* In the order in which they are compared, so that a miss names an edge if any is wrong. */
enum sum_kind {
	SUM_EDGE,
	SUM_MISPREDICTED,
	SUM_RANGE,
	SUM_ADDRESS,
	SUM_KIND_COUNT,
};

static const struct {
	const char *list, *count; /* where the adapter's line has it */
	const char *field;	  /* that is wrong if the sum is */
	const char *noun, *joint;
} kinds[SUM_KIND_COUNT] = {
	[SUM_EDGE] = { "edges", "count", "sample.branches", "edge", "->" },
	[SUM_MISPREDICTED] = { "edges", "mispredicted", "sample.branches.mispred", "edge", "->" },
	[SUM_RANGE] = { "ranges", "count", "sample.branches", "range", "-" },
	[SUM_ADDRESS] = { "addresses", "count", "sample.ip", "address", NULL },
};

/* One side's contribution to a sum. Once terms are merged, both sides' whole sums. */
struct term {
	enum sum_kind kind;
	uint64_t from, to;
	uint64_t expected, got;
};

struct sums {
	const struct value *profile;
	struct term *terms;
	size_t count;
};

static void expect(struct sums *sums, enum sum_kind kind, uint64_t from, uint64_t to,
		   uint64_t count)
{
	APPEND(sums->terms, sums->count) = (struct term){ kind, from, to, .expected = count };
}

static bool is_fall_through(const struct value *profile, const struct value *edge)
{
	for_each_value(jump, value_member(profile, "jumps"))
		if (value_number_of(edge, "from") == value_number_of(jump, "at"))
			return value_number_of(edge, "to") == value_number_of(jump, "next");
	return false;
}

/* An entry that was not taken is an edge to one tool and no branch to another. Either is right. */
static bool counts_not_taken(const struct value *profile)
{
	for_each_value(edge, value_member(profile, "edges"))
		if (is_fall_through(profile, edge))
			return true;
	return false;
}

/* Between two entries the program ran straight on, so each jump on the way was not taken. */
static void add_range(struct sums *sums, uint64_t from, uint64_t to)
{
	expect(sums, SUM_RANGE, from, to, 1);
	if (!value_member(sums->profile, "infers_fall_throughs"))
		return;
	for_each_value(jump, value_member(sums->profile, "jumps")) {
		uint64_t at = value_number_of(jump, "at");

		if (from <= at && at < to)
			expect(sums, SUM_EDGE, at, value_number_of(jump, "next"), 1);
	}
}

static void add_sample(struct sums *sums, const struct value *sample)
{
	expect(sums, SUM_ADDRESS, value_number_of(sample, "ip"), 0, 1);
	for_each_value(branch, value_member(sample, "branches")) {
		uint64_t from = value_number_of(branch, "from"), to = value_number_of(branch, "to");

		/* Entries are newest first. */
		if (branch->next)
			add_range(sums, value_number_of(branch->next, "to"), from);
		if (is_fall_through(sums->profile, branch) && !counts_not_taken(sums->profile))
			continue;
		expect(sums, SUM_EDGE, from, to, 1);
		expect(sums, SUM_MISPREDICTED, from, to, value_number_of(branch, "mispred"));
	}
}

static void add_answers(struct sums *sums)
{
	for (enum sum_kind kind = 0; kind < SUM_KIND_COUNT; kind++) {
		for_each_value(sum, value_member(sums->profile, kinds[kind].list)) {
			APPEND(sums->terms, sums->count) =
				(struct term){ kind, value_number_of(sum, "from"),
					       value_number_of(sum, "to"),
					       .got = value_number_of(sum, kinds[kind].count) };
		}
	}
}

static int order_of_terms(const void *first, const void *second)
{
	const struct term *a = first, *b = second;

	return COMPARE(a->kind, b->kind) ?: COMPARE(a->from, b->from) ?: COMPARE(a->to, b->to);
}

static char *name_of(const struct term *sum)
{
	const char *noun = kinds[sum->kind].noun, *joint = kinds[sum->kind].joint;

	return joint ? xasprintf("%s 0x%" PRIx64 "%s0x%" PRIx64, noun, sum->from, joint, sum->to) :
		       xasprintf("%s 0x%" PRIx64, noun, sum->from);
}

static void compare_sum(const struct sums *sums, const struct term *sum,
			struct comparison *comparison)
{
	const struct key *key = key_find(kinds[sum->kind].field);
	AUTO_FREE char *name = NULL;

	if (!selection_of(comparison->shows, key) ||
	    !value_member(sums->profile, kinds[sum->kind].list))
		return;
	count_compared(comparison, key);
	if (sum->expected == sum->got)
		return;
	name = name_of(sum);
	misses_add_sum(&comparison->misses, key, name, sum->expected, sum->got);
}

static void note_unseen_focus(struct comparison *comparison)
{
	for_each_selected(field, comparison->focus) {
		if (!selection_of(comparison->shows, field)) {
			selection_mark(&comparison->sight.unseen, field, SELECTED);
			comparison->unseen_because = UNSHOWN_UNDECLARED;
		}
	}
}

static void compare_terms(struct sums *sums, struct comparison *comparison)
{
	SORT(sums->terms, sums->count, order_of_terms);
	for (size_t i = 0; i < sums->count;) {
		struct term sum = sums->terms[i];

		while (++i < sums->count && !order_of_terms(&sum, &sums->terms[i])) {
			sum.expected += sums->terms[i].expected;
			sum.got += MIN(sums->terms[i].got, UINT64_MAX - sum.got);
		}
		compare_sum(sums, &sum, comparison);
	}
}

void sums_compare(struct pairing *pairing, const struct value *profile)
{
	struct sums sums = { .profile = profile };

	for (const struct line *line; (line = pairing_take_due(pairing, key_find("sample")));)
		add_sample(&sums, line->value);
	add_answers(&sums);
	compare_terms(&sums, pairing->comparison);
	note_unseen_focus(pairing->comparison);
	free(sums.terms);
}
