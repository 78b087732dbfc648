#include "harness/reduce/shrink.h"

#include <stdlib.h>

enum {
	FIXED_LINES = 2
};

struct shrinker {
	struct listing *listing;
	listing_test *test;
	void *context;
	struct error *error;
	bool failed, changed;
};

/* The lines of the listing if `parent` is NULL, or else its children. */
struct family {
	struct value *parent;
	struct value **members;
	size_t count;
	size_t fixed; /* the first few, which say what their parent is */
};

static bool passes(struct shrinker *shrinker)
{
	bool passed = false;

	if (!shrinker->failed && !shrinker->test(shrinker->context, &passed, shrinker->error))
		shrinker->failed = true;
	shrinker->changed |= passed;
	return passed;
}

/* Puts the family in place, apart from `gap` members from `start` on. */
static void seat(struct shrinker *shrinker, const struct family *family, size_t start, size_t gap)
{
	struct value *parent = family->parent;

	if (parent)
		parent->first = parent->last = NULL;
	else
		shrinker->listing->count = 0;
	for (size_t i = 0; i < family->count; i++) {
		struct value *member = family->members[i];

		if (i >= start && i < start + gap)
			continue;
		if (!parent) {
			shrinker->listing->lines[shrinker->listing->count++] = member;
			continue;
		}
		member->next = NULL;
		*(parent->last ? &parent->last->next : &parent->first) = member;
		parent->last = member;
	}
}

/* Tries to do without all of it, then each half, each quarter, and so on down to each member. */
static void thin(struct shrinker *shrinker, struct family *family)
{
	for (size_t step = family->count - family->fixed; step;
	     step = step > 1 ? (step + 1) / 2 : 0) {
		for (size_t start = family->fixed; start < family->count && !shrinker->failed;) {
			size_t gap = MIN(step, family->count - start);

			seat(shrinker, family, start, gap);
			if (!passes(shrinker)) {
				start += gap;
				continue;
			}
			family->count -= gap;
			memmove(&family->members[start], &family->members[start + gap],
				(family->count - start) * sizeof(struct value *));
		}
		step = MIN(step, family->count - family->fixed);
	}
	seat(shrinker, family, 0, 0);
	free(family->members);
}

static void thin_lines(struct shrinker *shrinker)
{
	const struct listing *listing = shrinker->listing;
	struct family family = { NULL, xcalloc(listing->count, sizeof(struct value *)),
				 listing->count, FIXED_LINES };

	memcpy(family.members, listing->lines, listing->count * sizeof(struct value *));
	thin(shrinker, &family);
}

/* A mask that is left out would become the scaffold's, rather than smaller. */
static void clear_bits(struct shrinker *shrinker, struct value *mask)
{
	for (unsigned bit = 0; value_is(mask, VALUE_NUMBER) && bit < 64; bit++) {
		uint64_t before = mask->number;

		mask->number &= ~(UINT64_C(1) << bit);
		if (mask->number != before && !passes(shrinker))
			mask->number = before;
	}
}

/* Text that must be there can seldom tell what it says, and it may name a host or a path. */
static void blank_text(struct shrinker *shrinker, struct value *text)
{
	struct span before = text->span;
	uint8_t *blank = arena_copy(&shrinker->listing->arena, before.bytes, before.size);

	for (size_t i = 0; i < before.size; i++)
		blank[i] = blank[i] == '/' ? '/' : 'x';
	text->span.bytes = blank;
	if (!span_equal(before, text->span) && !passes(shrinker))
		text->span = before;
}

static void shrink_value(struct shrinker *shrinker, struct value *value, size_t fixed)
{
	struct family family = { value, xcalloc(value_count(value), sizeof(struct value *)), 0,
				 fixed };
	size_t index = 0;

	for_each_value(member, value)
		family.members[family.count++] = member;
	thin(shrinker, &family);
	for_each_value(member, value) {
		if (index++ < fixed)
			continue;
		if (member->type >= VALUE_ARRAY)
			shrink_value(shrinker, member, 0);
		else if (member->type == VALUE_TEXT)
			blank_text(shrinker, member);
	}
}

static void shrink_line(struct shrinker *shrinker, struct value *line)
{
	static const char *const masks[] = { "sample_type", "read_format", "branch_sample_type",
					     "sample_regs_user", "sample_regs_intr" };

	/* After the kind come the file's two versions, or the feature's name. */
	if (value_has_kind(line, "file"))
		shrink_value(shrinker, line, 3);
	else
		shrink_value(shrinker, line, value_has_kind(line, "feature") ? 2 : 1);
	for (size_t i = 0; value_has_kind(line, "attr") && i < ARRAY_SIZE(masks); i++)
		clear_bits(shrinker, value_member(line, masks[i]));
}

bool shrink_listing(struct listing *listing, listing_test *test, void *context, struct error *error)
{
	struct shrinker shrinker = { listing, test, context, error, .changed = true };

	while (shrinker.changed && !shrinker.failed) {
		shrinker.changed = false;
		thin_lines(&shrinker);
		/* Records first: an attr can drop a field only once no record gives it. */
		for (size_t i = listing->count - 1; i; i--)
			shrink_line(&shrinker, listing->lines[i]);
	}
	return !shrinker.failed;
}
