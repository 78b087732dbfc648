#include "generators/base/suggest.h"

#include <ctype.h>
#include <string.h>

#include "generators/base/memory.h"

enum {
	LONGEST_NAME = 127,
	SHORTEST_PART = 3,
};

static bool alike(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and exchanges of neighbours count one each. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
	size_t rows[3][LONGEST_NAME + 1] = { 0 };

	for (size_t j = 0; j <= b_size; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_size; i++) {
		const size_t *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
		size_t *row = rows[i % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_size; j++) {
			size_t replaced = above[j - 1] + !alike(a[i - 1], b[j - 1]);

			row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) &&
			    alike(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], older[j - 2] + 1);
		}
	}
	return rows[a_size % 3][b_size];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	const char *typed = suggestion->typed;
	size_t typed_size = strlen(typed), size = strlen(candidate);
	size_t distance;
	bool is_part;

	if (typed_size > LONGEST_NAME || size > LONGEST_NAME)
		return;
	distance = edit_distance(typed, typed_size, candidate, size);
	is_part = typed_size >= SHORTEST_PART && strcasestr(candidate, typed);
	if (!is_part && distance > (typed_size + 1) / 3)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

bool fail_unknown(struct error *error, const char *what, const struct suggestion *suggestion)
{
	if (!suggestion->best)
		return fail(error, EX_USAGE, "unknown %s '%.200s'", what, suggestion->typed);
	return fail(error, EX_USAGE, "unknown %s '%s'; did you mean '%s'?", what, suggestion->typed,
		    suggestion->best);
}
