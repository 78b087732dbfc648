#include "harness/judge/expected.h"

#include <stdlib.h>

#include "generators/format/keys.h"

bool time_of_line(const struct value *line, uint64_t *time)
{
	const struct value *holder =
		value_has_kind(line, "sample") ? line : value_member(line, "sample_id");

	return value_to_number(value_member(holder, "time"), 64, time) == NUMBER_OK;
}

struct twin_cursors {
	const struct twin *twin;
	size_t next[]; /* by the key index of a kind */
};

static const struct line *next_of_twin(void *context, const char *kind)
{
	struct twin_cursors *cursors = context;
	size_t *next = &cursors->next[key_child(key_root(), kind)->index];

	while (*next < cursors->twin->count) {
		const struct line *line = &cursors->twin->lines[(*next)++];

		if (value_has_kind(line->value, kind))
			return line;
	}
	return NULL;
}

struct expected expected_of_twin(const struct twin *twin)
{
	struct twin_cursors *cursors = xcalloc(1, sizeof(*cursors) + key_count() * sizeof(size_t));

	cursors->twin = twin;
	return (struct expected){ .next = next_of_twin, .context = cursors };
}

void expected_release_twin(struct expected *expected)
{
	free(expected->context);
	*expected = (struct expected){ 0 };
}
