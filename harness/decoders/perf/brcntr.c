/*
 * The counts that perf unpacks from a branch's counter word. It prints them beside
 * the jumps of a disassembly, oldest first, and only where it can read the code:
 *
 *	0000000000401000	insn: 90	br_cntr: cycles 3 misses 1 	# PRED
 *	0000000000401000	insn: 90		# br_cntr: cycles 3+ misses 1   PRED
 */
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	MOST_SLOTS = 64
};

/* A name may hold blanks and digits, so only the names that the file has will do. */
static bool take_count(struct span *text, const struct listing *attrs, struct arena *arena,
		       struct value *counts)
{
	struct span after = { 0 };
	size_t longest = 0;
	uint64_t count;

	for (size_t i = 0; i < attrs->count; i++) {
		const struct value *name = value_member(attrs->lines[i], "name");
		struct span rest;

		if (!value_is(name, VALUE_TEXT) || name->span.size >= text->size ||
		    name->span.size < longest ||
		    memcmp(text->bytes, name->span.bytes, name->span.size))
			continue;
		rest = (struct span){ text->bytes + name->span.size, text->size - name->span.size };
		if (starts_with(rest, " {:d} ") || starts_with(rest, " {:d}+ ")) {
			longest = name->span.size;
			after = rest;
		}
	}
	if (!scan_element(&after, " {n:d}{:s} ", arena, counts))
		return false;
	/* perf prints an unsigned int as if it were signed. */
	if (value_to_number(counts->last, 32, &count) == NUMBER_OK)
		*counts->last = (struct value){ .type = VALUE_NUMBER, .number = count };
	*text = after;
	return true;
}

void parse_brcntr(struct span line, const struct listing *attrs, struct arena *arena,
		  struct value *jumps)
{
	static const char template[] = "\t{from:x}\t{:s}br_cntr: ";
	struct value *jump, *counts;

	if (!starts_with(line, template))
		return;
	jump = value_add(arena, jumps, NULL, VALUE_OBJECT);
	scan(&line, template, arena, jump);
	counts = value_add(arena, jump, "counters", VALUE_ARRAY);
	while (take_count(&line, attrs, arena, counts))
		;
}

/* Counts past the last slot are no values of the file, and slots without an event are not shown. */
static void give_counts(struct arena *arena, struct value *branch, const struct value *jump,
			uint64_t slots)
{
	const struct value *count = value_first(value_member(jump, "counters"));
	struct value *counters = set_member(arena, branch, "counters", VALUE_ARRAY);

	for (uint64_t slot = 0; slot < slots; slot++) {
		if (count) {
			value_add_copy(arena, counters, NULL, count);
			count = count->next;
		} else {
			value_add(arena, counters, NULL, VALUE_NULL);
		}
	}
}

static struct value *only_branch_from(const struct value *branches, uint64_t address)
{
	struct value *found = NULL;

	for_each_value(branch, branches) {
		if (value_number_of(branch, "from") != address)
			continue;
		if (found)
			return NULL;
		found = branch;
	}
	return found;
}

void assign_counters(struct arena *arena, struct value *branches, const struct value *jumps,
		     uint64_t slots)
{
	size_t left = value_count(branches), count = 0;
	bool all_shown = value_count(jumps) == left;
	struct value **newest_first;

	if (!value_first(jumps) || !slots || slots > MOST_SLOTS)
		return;
	newest_first = arena_take(arena, left * sizeof(struct value *));
	for_each_value(branch, branches)
		newest_first[count++] = branch;
	for_each_value(jump, jumps) {
		struct value *branch =
			all_shown ? newest_first[--left] :
				    only_branch_from(branches, value_number_of(jump, "from"));

		if (value_is(branch, VALUE_OBJECT))
			give_counts(arena, branch, jump, slots);
	}
}
