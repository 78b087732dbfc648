#include "harness/judge/expected.h"

#include "generators/format/keys.h"
#include "harness/judge/any_order.h"

bool time_of_line(const struct value *line, uint64_t *time)
{
	const struct value *holder =
		value_has_kind(line, "sample") ? line : value_member(line, "sample_id");

	return value_to_number(value_member(holder, "time"), 64, time) == NUMBER_OK;
}

struct line_cursors {
	struct line_source source;
	const struct expected_lines *lines;
	size_t next[]; /* by the key index of a kind: where to look for its next line */
};

static const struct line *next_of_lines(void *context, const char *kind)
{
	struct line_cursors *cursors = context;
	size_t *next = &cursors->next[key_child(key_root(), kind)->index];

	while (*next < cursors->lines->count)
		if (value_has_kind(cursors->lines->lines[(*next)++].value, kind))
			return &cursors->lines->lines[*next - 1];
	return NULL;
}

/* Whether sorting by time, as perf and others do, could change the order of the samples. */
static bool time_fails_to_rise(const struct expected_lines *lines)
{
	uint64_t latest = 0, time;

	for (size_t i = 0; i < lines->count; i++) {
		if (!value_has_kind(lines->lines[i].value, "sample") ||
		    !time_of_line(lines->lines[i].value, &time))
			continue;
		if (latest && time <= latest)
			return true;
		latest = time;
	}
	return false;
}

struct expected expected_of_lines(const struct expected_lines *lines)
{
	struct line_cursors *cursors = xcalloc(1, sizeof(*cursors) + key_count() * sizeof(size_t));

	cursors->lines = lines;
	cursors->source.read = next_of_lines;
	if (time_fails_to_rise(lines))
		return expected_in_any_order(&cursors->source);
	return (struct expected){ .next = next_of_lines, .context = cursors };
}

void expected_release_lines(struct expected *expected)
{
	AUTO_FREE struct line_cursors *cursors = expected->context;

	if (cursors)
		line_source_release(&cursors->source);
	*expected = (struct expected){ 0 };
}
