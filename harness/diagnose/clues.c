/* Tries each hypothesis on each value of a file, and keeps only which of them survive. */
#include "harness/diagnose/clues.h"

#include <stdlib.h>

#include "harness/diagnose/bit_map.h"
#include "harness/diagnose/diagnose.h"
#include "harness/diagnose/hypotheses.h"
#include "harness/diagnose/shifts.h"

static int compare_clues(const struct clue *a, const struct clue *b)
{
	int by_field = strcmp(a->field, b->field);

	if (by_field)
		return by_field;
	if (a->order != b->order)
		return a->order < b->order ? -1 : 1;
	return (a->conditions > b->conditions) - (a->conditions < b->conditions);
}

/* Where the clue is, or belongs. */
static size_t position_of(const struct results *results, const struct clue *clue, bool *found)
{
	size_t low = 0, high = results->clue_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_clues(&results->clues[middle], clue) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	*found = low < results->clue_count && !compare_clues(&results->clues[low], clue);
	return low;
}

const struct clue *clue_find(const struct results *results, const char *field,
			     enum byte_order order, unsigned conditions)
{
	struct clue wanted = { .field = (char *)field, .order = order, .conditions = conditions };
	bool found;
	size_t at = position_of(results, &wanted, &found);

	return found ? &results->clues[at] : NULL;
}

static unsigned capped_sum(uint64_t a, uint64_t b)
{
	return (unsigned)MIN(a + b, (uint64_t)CLUE_COUNT_MAX);
}

void clue_combine(struct clue *sum, const struct clue *more)
{
	sum->fits &= more->fits;
	sum->wrong = capped_sum(sum->wrong, more->wrong);
	sum->weight = capped_sum(sum->weight, more->weight);
}

static void add_clue(struct results *results, const struct clue *clue)
{
	bool found;
	size_t at = position_of(results, clue, &found);

	if (found) {
		clue_combine(&results->clues[at], clue);
		return;
	}
	APPEND(results->clues, results->clue_count) = *clue;
	memmove(&results->clues[at + 1], &results->clues[at],
		(results->clue_count - 1 - at) * sizeof(*clue));
	results->clues[at] = *clue;
	results->clues[at].field = xstrdup(clue->field);
}

bool miss_is_absence(const struct miss *miss)
{
	return !strcmp(miss->got, "nothing") || !strcmp(miss->expected, "nothing");
}

/* Roughly how many bits it takes to foretell a wrong answer. Any mistake can give a zero. */
static unsigned weight_of(const struct observation *seen)
{
	unsigned weight = 0;

	if (packing_of(seen) == PACKING_BYTES)
		return 8 * (unsigned)MIN(seen->got_bytes.size, sizeof(uint64_t));
	for (uint64_t rest = seen->got; rest; rest >>= 8)
		weight += rest & 0xff ? 8 : 0;
	return MIN(weight, seen->place.width);
}

static bool repeats_an_answer(const struct field_evidence *field, size_t index)
{
	const struct observation *seen = &field->kept[index];

	for (size_t i = 0; i < index; i++)
		if (!field->kept[i].right && field->kept[i].got == seen->got &&
		    field->kept[i].expected == seen->expected &&
		    span_equal(field->kept[i].got_bytes, seen->got_bytes))
			return true;
	return false;
}

static void try_on_values(struct clue *clue, const struct field_evidence *field,
			  struct reading reading)
{
	for (size_t i = 0; i < field->kept_count; i++)
		reading.slots = MAX(reading.slots, field->kept[i].element + 1);
	for (size_t i = 0; i < field->kept_count; i++) {
		reading.seen = &field->kept[i];
		clue->fits = mistakes_fitting(&reading, clue->fits);
		if (!reading.seen->right && !repeats_an_answer(field, i))
			clue->weight += weight_of(reading.seen);
	}
}

/* The judge observes values. That an array is too long or short is told only by its miss. */
static void try_on_length(struct clue *clue, const struct miss *miss)
{
	static const char prefix[] = "an array of ";

	if (strncmp(miss->got, prefix, strlen(prefix)) != 0)
		clue->fits = 0;
	else
		clue->fits &= mistakes_with_slots(strtoul(miss->got + strlen(prefix), NULL, 10));
	clue->weight += WEIGHT_TO_NAME;
}

static const struct observation *first_wrong(const struct field_evidence *field)
{
	for (size_t i = 0; i < field->kept_count; i++)
		if (!field->kept[i].right)
			return &field->kept[i];
	return NULL;
}

/* An exchange spoils both halves of a word. With one of them right, the other is a copy. */
static bool has_right_partner(const struct evidence *evidence, const struct field_evidence *field)
{
	const struct observation *wrong = first_wrong(field);

	for (size_t i = 0; wrong && wrong->place.size == 4 && i < evidence->field_count; i++) {
		for (size_t j = 0; j < evidence->fields[i].kept_count; j++) {
			const struct observation *seen = &evidence->fields[i].kept[j];

			if (seen->line_serial == wrong->line_serial && seen->right &&
			    !seen->hidden && seen->place.offset == (wrong->place.offset ^ 4))
				return true;
		}
	}
	return false;
}

static struct miss *miss_of(struct outcome *outcome, const struct key *field)
{
	return (struct miss *)outcome_miss(outcome, field->path);
}

static void gather_field(struct results *results, struct clue clue, struct miss *miss,
			 const struct field_evidence *field, struct reading reading)
{
	if (!field->kept_count || (miss && miss_is_absence(miss)))
		return;
	clue.field = (char *)field->field->path;
	clue.packed = !field->kept->place.gathered &&
		      (packing_of(field->kept) & (PACKING_BITFIELD | PACKING_PART));
	try_on_values(&clue, field, reading);
	if (miss) {
		if (miss->count > field->wrong_count)
			try_on_length(&clue, miss);
		else if (!first_wrong(field))
			return;
		clue.wrong = capped_sum(miss->count, 0);
		miss->fits = clue.fits;
		miss->weight = clue.weight;
	}
	add_clue(results, &clue);
}

void diagnosis_gather(struct results *results, struct case_result *result, enum byte_order order,
		      const struct evidence *evidence)
{
	struct outcome *outcome = &result->outcomes[order];
	struct clue clue = { .order = order, .conditions = result->conditions };
	struct reading reading = { .order = order, .native = order == results->native };
	struct shifts shifts;

	/* What a dying decoder printed does not count, and damage misleads by design. */
	if (result->damaged ||
	    (verdict_is_failure(outcome->verdict) && outcome->verdict != VERDICT_WRONG))
		return;
	shifts = shifts_in(evidence, order);
	reading.shifts = shifts.distances;
	reading.shift_count = shifts.count;
	for (size_t i = 0; i < evidence->field_count; i++) {
		const struct field_evidence *field = &evidence->fields[i];

		clue.fits = ALL_MISTAKES;
		if (has_right_partner(evidence, field))
			clue.fits &= ~(MISTAKE(HALVES_EXCHANGED) | MISTAKE(SWAPPED_TWICE));
		gather_field(results, clue, miss_of(outcome, field->field), field, reading);
		if (result->name && strstr(result->name, "walking-"))
			traces_gather(results, field, order);
	}
}

void diagnosis_merge(struct results *whole, const struct results *shard)
{
	for (size_t i = 0; i < shard->clue_count; i++)
		add_clue(whole, &shard->clues[i]);
	for (size_t i = 0; i < shard->trace_count; i++)
		traces_add(whole, &shard->traces[i]);
}
