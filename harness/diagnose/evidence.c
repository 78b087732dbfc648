/* Tries each hypothesis on each value of a file, and keeps only which of them survive. */
#include "harness/diagnose/evidence.h"

#include "harness/diagnose/bit_map.h"
#include "harness/diagnose/diagnose.h"
#include "harness/diagnose/hypotheses.h"
#include "harness/diagnose/shifts.h"

static int compare_evidence(const void *left, const void *right)
{
	const struct field_evidence *a = left, *b = right;
	int order = strcmp(a->field, b->field) ?: COMPARE(a->order, b->order);

	return order ?: COMPARE(a->circumstances, b->circumstances);
}

/* Returns where the evidence is in the list, or where it belongs. */
static size_t position_of(const struct results *results, const struct field_evidence *evidence,
			  bool *found)
{
	size_t at = lower_bound(evidence, results->evidence, results->evidence_count,
				sizeof(*evidence), compare_evidence);

	*found =
		at < results->evidence_count && !compare_evidence(&results->evidence[at], evidence);
	return at;
}

const struct field_evidence *evidence_find(const struct results *results, const char *field,
					   enum byte_order order, unsigned circumstances)
{
	struct field_evidence wanted = { .field = (char *)field,
					 .order = order,
					 .circumstances = circumstances };
	bool found;
	size_t at = position_of(results, &wanted, &found);

	return found ? &results->evidence[at] : NULL;
}

static unsigned capped_sum(uint64_t a, uint64_t b)
{
	return (unsigned)MIN(a + b, (uint64_t)EVIDENCE_COUNT_MAX);
}

void evidence_combine(struct field_evidence *sum, const struct field_evidence *more)
{
	sum->fits &= more->fits;
	sum->partial |= more->partial;
	sum->wrong = capped_sum(sum->wrong, more->wrong);
	sum->wrong_bits = capped_sum(sum->wrong_bits, more->wrong_bits);
}

static void add_evidence(struct results *results, const struct field_evidence *evidence)
{
	bool found;
	size_t at = position_of(results, evidence, &found);

	if (found) {
		evidence_combine(&results->evidence[at], evidence);
		return;
	}
	APPEND(results->evidence, results->evidence_count) = *evidence;
	memmove(&results->evidence[at + 1], &results->evidence[at],
		(results->evidence_count - 1 - at) * sizeof(*evidence));
	results->evidence[at] = *evidence;
	results->evidence[at].field = xstrdup(evidence->field);
}

/* Only its bytes that are not zero count, since any mistake can give a zero. */
static unsigned bits_in_answer(const struct observation *seen)
{
	unsigned wrong_bits = 0;

	if (packing_of(seen) == PACKING_BYTES)
		return 8 * (unsigned)MIN(seen->got_bytes.size, sizeof(uint64_t));
	for (uint64_t rest = seen->got; rest; rest >>= 8)
		wrong_bits += rest & 0xff ? 8 : 0;
	return MIN(wrong_bits, seen->place.width);
}

static bool repeats_an_answer(const struct field_observations *field, size_t index)
{
	const struct observation *seen = &field->kept[index];

	for (size_t i = 0; i < index; i++)
		if (!field->kept[i].right && field->kept[i].got == seen->got &&
		    field->kept[i].expected == seen->expected &&
		    span_equal(field->kept[i].got_bytes, seen->got_bytes))
			return true;
	return false;
}

static void try_on_values(struct field_evidence *evidence, const struct field_observations *field,
			  struct compared_value reading)
{
	for (size_t i = 0; i < field->kept_count; i++)
		reading.slots = MAX(reading.slots, field->kept[i].element + 1);
	for (size_t i = 0; i < field->kept_count; i++) {
		struct compared_value own = reading;

		own.seen = &field->kept[i];
		/* What counts is the order that the value is stored in, which may not be the
		 * file's. */
		if (own.seen->place.reversed) {
			own.order = other_order(own.order);
			own.native = !own.native;
		}
		evidence->fits = mistakes_fitting(&own, evidence->fits);
		if (!own.seen->right && !repeats_an_answer(field, i))
			evidence->wrong_bits += bits_in_answer(own.seen);
	}
}

/* The judge observes values. That an array is too long or short is told only by its miss. */
static void try_on_length(struct field_evidence *evidence, const struct miss *miss)
{
	evidence->fits &=
		miss->got.shape == SHAPE_ARRAY ? mistakes_with_slots((size_t)miss->got.length) : 0;
	evidence->wrong_bits += BITS_TO_NAME;
}

static const struct observation *first_wrong(const struct field_observations *field)
{
	for (size_t i = 0; i < field->kept_count; i++)
		if (!field->kept[i].right)
			return &field->kept[i];
	return NULL;
}

/* An exchange spoils both halves of a word. With one of them right, the other is a copy. */
static bool has_right_partner(const struct observations *observations,
			      const struct field_observations *field)
{
	const struct observation *wrong = first_wrong(field);

	for (size_t i = 0; wrong && wrong->place.size == 4 && i < observations->field_count; i++) {
		for (size_t j = 0; j < observations->fields[i].kept_count; j++) {
			const struct observation *seen = &observations->fields[i].kept[j];

			if (seen->line_serial == wrong->line_serial && seen->right &&
			    !seen->hidden && seen->place.offset == (wrong->place.offset ^ 4))
				return true;
		}
	}
	return false;
}

static void gather_field(struct results *results, struct field_evidence evidence, struct miss *miss,
			 const struct field_observations *field, struct compared_value reading)
{
	if (!field->kept_count || (miss && miss_is_absence(miss)))
		return;
	evidence.field = (char *)field->field->path;
	evidence.packed = !field->kept->place.gathered &&
			  (packing_of(field->kept) & (PACKING_BITFIELD | PACKING_PART));
	evidence.partial = field->kept->hidden & low_bits(field->kept->place.width);
	try_on_values(&evidence, field, reading);
	if (miss) {
		if (miss->count > field->wrong_count)
			try_on_length(&evidence, miss);
		else if (!first_wrong(field))
			return;
		evidence.wrong = capped_sum(miss->count, 0);
		miss->fits = evidence.fits;
		miss->wrong_bits = evidence.wrong_bits;
	}
	add_evidence(results, &evidence);
}

void diagnosis_gather(struct results *results, struct case_result *result, enum byte_order order,
		      const struct observations *observations)
{
	struct file_result *file = &result->files[order];
	struct field_evidence evidence = { .order = order, .circumstances = result->circumstances };
	struct compared_value reading = { .order = order, .native = order == results->native };
	struct shifts shifts;

	/* What a dying decoder printed does not count, and damage misleads by design. */
	if (result->damaged ||
	    (verdict_is_failure(file->verdict) && file->verdict != VERDICT_WRONG))
		return;
	shifts = shifts_in(observations, order);
	reading.shifts = shifts.distances;
	reading.shift_count = shifts.count;
	for (size_t i = 0; i < observations->field_count; i++) {
		const struct field_observations *field = &observations->fields[i];
		struct miss *miss = (struct miss *)file_miss(file, field->field->path);

		evidence.fits = ALL_MISTAKES;
		if (has_right_partner(observations, field))
			evidence.fits &= ~(MISTAKE(HALVES_EXCHANGED) | MISTAKE(MEMBERS_EXCHANGED) |
					   MISTAKE(SWAPPED_TWICE));
		gather_field(results, evidence, miss, field, reading);
		if (bit_sources_gather(results, field, order) && miss)
			miss->mapped = true;
	}
}

void diagnosis_merge(struct results *whole, const struct results *shard)
{
	for (size_t i = 0; i < shard->evidence_count; i++)
		add_evidence(whole, &shard->evidence[i]);
	for (size_t i = 0; i < shard->bit_source_count; i++)
		bit_sources_add(whole, &shard->bit_sources[i]);
}
