#include "harness/diagnose/shifts.h"

#include "harness/diagnose/hypotheses.h"

enum {
	STEP = 8,	/* a sample's fields are whole words */
	SEARCHED = 8,	/* wrong values of each field */
	MATCHES_MAX = 4 /* a number that is in more places than this says nothing */
};

/* A decoder that has lost its place reads nothing that follows from the right one. */
static bool rest_is_shifted(const struct evidence *evidence, enum byte_order order,
			    const struct observation *lost, int64_t distance)
{
	for (size_t i = 0; i < evidence->field_count; i++) {
		for (size_t j = 0; j < evidence->fields[i].kept_count; j++) {
			const struct observation *seen = &evidence->fields[i].kept[j];

			if (seen->line_serial == lost->line_serial &&
			    seen->place.offset > lost->place.offset && seen->right &&
			    packing_of(seen) == PACKING_NONE && !found_at(seen, order, distance))
				return false;
		}
	}
	return true;
}

/* Two fields that have only changed places are no shift. */
static bool is_exchange(const struct evidence *evidence, const struct observation *lost)
{
	for (size_t i = 0; i < evidence->field_count; i++) {
		for (size_t j = 0; j < evidence->fields[i].kept_count; j++) {
			const struct observation *seen = &evidence->fields[i].kept[j];

			if (seen->line_serial == lost->line_serial && seen->got == lost->expected &&
			    seen->expected == lost->got)
				return true;
		}
	}
	return false;
}

static void add_distance(struct shifts *shifts, int32_t distance)
{
	for (size_t i = 0; i < shifts->count; i++)
		if (shifts->distances[i] == distance)
			return;
	if (shifts->count < SHIFTS_MAX)
		shifts->distances[shifts->count++] = distance;
}

static void search(struct shifts *shifts, const struct evidence *evidence, enum byte_order order,
		   const struct observation *lost)
{
	int64_t offset = lost->place.offset, matches[MATCHES_MAX];
	size_t count = 0;

	for (int64_t at = offset % STEP; at < (int64_t)lost->line.size; at += STEP) {
		if (!found_at(lost, order, at - offset))
			continue;
		if (count == MATCHES_MAX)
			return;
		matches[count++] = at - offset;
	}
	if (!count || is_exchange(evidence, lost))
		return;
	for (size_t i = 0; i < count; i++)
		if (rest_is_shifted(evidence, order, lost, matches[i]))
			add_distance(shifts, (int32_t)matches[i]);
}

struct shifts shifts_in(const struct evidence *evidence, enum byte_order order)
{
	struct shifts shifts = { 0 };

	for (size_t i = 0; i < evidence->field_count; i++) {
		const struct field_evidence *field = &evidence->fields[i];

		for (size_t j = 0, searched = 0; j < field->kept_count && searched < SEARCHED;
		     j++) {
			const struct observation *seen = &field->kept[j];

			if (seen->right || !seen->got || packing_of(seen) != PACKING_NONE)
				continue;
			search(&shifts, evidence, order, seen);
			searched++;
		}
	}
	return shifts;
}
