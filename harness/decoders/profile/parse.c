/* The text profiles of the three tools. */
#include "generators/listing/parse.h"
#include "harness/decoders/profile/profile.h"
#include "harness/decoders/scan.h"
#include "suite/programs/code.h"

/* A line with a number, and then that many lines of one form. */
struct profile_section {
	const char *member, *template;
};

static const struct profile_section ranges = { "ranges", "{from:x}-{to:x}:{count:d}$" };
static const struct profile_section addresses = { "addresses", "{from:x}:{count:d}$" };
static const struct profile_section edges = { "edges", "{from:x}->{to:x}:{count:d}$" };

/* Empty once nothing but blank lines is left. */
static struct span next_line(struct span *text)
{
	struct span line = { 0 };

	while (text->size && !line.size)
		line = trim_line(next_piece(text, "\n"));
	return line;
}

/* `base` is what the tool's addresses count from. */
static bool parse_sum(struct translation *translation, struct span text, const char *template,
		      uint64_t base, struct value *sums)
{
	struct value *sum = value_add(&translation->arena, sums, NULL, VALUE_OBJECT);

	if (!scan(&text, template, &translation->arena, sum))
		return translation_fail(translation, "this is no sum of the profile", text);
	for_each_value(member, sum)
		if (!strcmp(member->key, "from") || !strcmp(member->key, "to"))
			member->number += base;
	return true;
}

static bool fail_short(struct translation *translation, const struct profile_section *section)
{
	return translation_fail(translation, "the profile ends before the last of its",
				span_of_string(section->member));
}

static bool parse_section(struct translation *translation, struct span *text,
			  const struct profile_section *section, uint64_t base, struct value *line)
{
	struct value *sums = value_add(&translation->arena, line, section->member, VALUE_ARRAY);
	struct span heading = next_line(text), rest = heading;
	uint64_t count;

	if (!heading.size)
		return fail_short(translation, section);
	if (!scan_number(&rest, 10, &count) || rest.size)
		return translation_fail(translation, "this is no number of lines", heading);
	for (; count; count--) {
		struct span sum = next_line(text);

		if (!sum.size)
			return fail_short(translation, section);
		if (!parse_sum(translation, sum, section->template, base, sums))
			return false;
	}
	return true;
}

static bool parse_end(struct translation *translation, struct span text)
{
	struct span rest = next_line(&text);

	return !rest.size || translation_fail(translation, "this follows the last edge", rest);
}

bool parse_llvm_profgen(struct translation *translation, struct span text, struct value *line)
{
	return parse_section(translation, &text, &ranges, 0, line) &&
	       parse_section(translation, &text, &edges, 0, line) && parse_end(translation, text);
}

/* It writes offsets in the program's file. */
bool parse_sample_merger(struct translation *translation, struct span text, struct value *line)
{
	return parse_section(translation, &text, &ranges, CODE_BASE, line) &&
	       parse_section(translation, &text, &addresses, CODE_BASE, line) &&
	       parse_section(translation, &text, &edges, CODE_BASE, line) &&
	       parse_end(translation, text);
}

/* Each end of an edge is a 1, a symbol and an offset in it. */
bool parse_perf2bolt(struct translation *translation, struct span text, struct value *line)
{
	static const char edge[] = "1 " CODE_FUNCTION " {from:x} 1 " CODE_FUNCTION
				   " {to:x} {mispredicted:d} {count:d}$";
	struct value *sums = value_add(&translation->arena, line, edges.member, VALUE_ARRAY);

	value_add_number(&translation->arena, line, "infers_fall_throughs", 1);
	for (struct span sum; (sum = next_line(&text)).size;)
		if (!parse_sum(translation, sum, edge, CODE_START, sums))
			return false;
	return true;
}
