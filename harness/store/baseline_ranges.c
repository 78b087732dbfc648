#include "harness/store/baseline_ranges.h"

#include <stdlib.h>

const char *const state_keys[STATE_FAILS] = {
	[STATE_PASS] = "pass",
	[STATE_NEW] = "new",
	[STATE_NOT_SHOWN] = "not-shown",
};

static bool range_has_case(const struct baseline_range *range, const char *name)
{
	size_t length = strlen(range->cases);

	if (range->cases[length - 1] == '*')
		return !strncmp(range->cases, name, length - 1);
	return !strcmp(range->cases, name);
}

struct file_state ranges_state(const struct baseline_ranges *ranges, const char *name,
			       enum byte_order order, bool named)
{
	struct file_state state = { .kind = STATE_UNKNOWN };

	for (const struct baseline_range *range = ranges->list;
	     range != ranges->list + ranges->count; range++)
		if (range->state.kind > state.kind && range->orders[order] &&
		    (named ? !strcmp(range->cases, name) : range_has_case(range, name)))
			state = range->state;
	return state;
}

static bool same_state(struct file_state a, struct file_state b)
{
	return a.kind == b.kind && a.unshown == b.unshown && a.partly == b.partly;
}

/*
 * Lets the range have each order in which it would say nothing false of these cases. Returns
 * whether that includes `wanted`.
 */
static bool fit_orders(struct baseline_range *range, const struct case_state *cases, size_t count,
		       enum byte_order wanted)
{
	for_each_order(order) {
		range->orders[order] = true;
		for (size_t i = 0; i < count && range->orders[order]; i++)
			range->orders[order] = !range_has_case(range, cases[i].name) ||
					       cases[i].files[order].kind > range->state.kind ||
					       same_state(cases[i].files[order], range->state);
	}
	return range->orders[wanted];
}

static bool share_start(const struct case_state *cases, size_t count, size_t at, size_t length)
{
	return (at && !strncmp(cases[at - 1].name, cases[at].name, length)) ||
	       (at + 1 < count && !strncmp(cases[at + 1].name, cases[at].name, length));
}

/* The widest range that has this file. A name is cut only after a slash or a hyphen. */
static struct baseline_range widest_range(const struct case_state *cases, size_t count, size_t at,
					  enum byte_order order, struct arena *arena)
{
	struct baseline_range range = { .state = cases[at].files[order] };
	const char *name = cases[at].name;

	for (size_t length = 0; name[length]; length++) {
		char *start;

		if ((length && !strchr("/-", name[length - 1])) ||
		    !share_start(cases, count, at, length))
			continue;
		range.cases = start = arena_copy(arena, name, length + 1);
		start[length] = '*';
		if (fit_orders(&range, cases, count, order))
			return range;
	}
	range.cases = arena_copy(arena, name, strlen(name));
	fit_orders(&range, &cases[at], 1, order);
	return range;
}

static int compare_names(const void *left, const void *right)
{
	const struct case_state *a = left, *b = right;

	return strcmp(a->name, b->name);
}

void ranges_add_cases(struct baseline_ranges *ranges, struct case_state *cases, size_t count,
		      struct arena *arena)
{
	struct baseline_ranges added = { 0 };

	SORT(cases, count, compare_names);
	for (enum state_kind kind = STATE_PASS; kind < STATE_FAILS; kind++) {
		for (size_t i = 0; i < count; i++) {
			for_each_order(order) {
				if (cases[i].files[order].kind == kind &&
				    ranges_state(&added, cases[i].name, order, false).kind != kind)
					APPEND(added.list, added.count) =
						widest_range(cases, count, i, order, arena);
			}
		}
	}
	for (size_t i = 0; i < added.count; i++)
		APPEND(ranges->list, ranges->count) = added.list[i];
	free(added.list);
}
