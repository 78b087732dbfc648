#include "harness/reduce/shrink.h"

#include <stdlib.h>

enum {
	FIXED_LINES = 2,
	/* A failure that needs more pieces of one run of bytes needs about all of it. */
	MOST_NEEDED_PIECES = 16,
	/* perf reads a PMU's registers from raw data whatever its size, and so past a cut. */
	RAW_SIZE_KEPT = 128,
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

static struct family lines_of(const struct listing *listing)
{
	struct family family = { NULL, xcalloc(listing->count, sizeof(struct value *)),
				 listing->count, FIXED_LINES };

	memcpy(family.members, listing->lines, listing->count * sizeof(struct value *));
	return family;
}

static void thin_lines(struct shrinker *shrinker)
{
	struct family family = lines_of(shrinker->listing);

	thin(shrinker, &family);
}

/*
 * With the events' names on the attrs, the scaffold can stand in for event_desc. That feature
 * would otherwise be shrunk apart from the attrs, into a file that no writer makes.
 */
static void fold_event_desc(struct shrinker *shrinker)
{
	const struct key *event_desc = key_find("feature.event_desc");
	struct family family = lines_of(shrinker->listing);
	AUTO_FREE struct value **lines = family.members;
	const struct value *event;
	size_t at = FIXED_LINES;

	while (at < family.count && key_of_line(lines[at]) != event_desc)
		at++;
	if (at == family.count)
		return;
	event = value_first(value_member(lines[at], "events"));
	for (size_t i = FIXED_LINES; event && i < at; i++) {
		if (!value_has_kind(lines[i], "attr"))
			continue;
		value_add_copy(&shrinker->listing->arena, lines[i], "name",
			       value_member(event, "name"));
		event = event->next;
	}
	seat(shrinker, &family, at, 1);
	if (passes(shrinker))
		return;
	for (size_t i = FIXED_LINES; i < at; i++)
		if (value_has_kind(lines[i], "attr"))
			value_remove(lines[i], "name");
	seat(shrinker, &family, 0, 0);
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

/* Bytes that count up tell nothing either, and unlike zeros they show a reordering. */
static uint8_t counting_byte(size_t index)
{
	return (uint8_t)(index + 1);
}

static bool is_blank(const struct value *value)
{
	for (size_t i = 0; i < value->span.size; i++) {
		uint8_t byte = value->span.bytes[i];

		if (value->type == VALUE_TEXT ? byte != 'x' && byte != '/' :
						byte && byte != counting_byte(i))
			return false;
	}
	return true;
}

static void shorten_bytes(struct shrinker *shrinker, struct span *bytes, uint64_t least)
{
	for (size_t cut = bytes->size; cut; cut /= 2) {
		while (bytes->size >= cut && bytes->size - cut >= least) {
			bytes->size -= cut;
			if (!passes(shrinker)) {
				bytes->size += cut;
				break;
			}
		}
	}
}

/* False if the test needs this piece as it is. `bytes` is the listing's own copy. */
static bool blank_piece(struct shrinker *shrinker, uint8_t *bytes, size_t start, size_t end)
{
	AUTO_FREE uint8_t *before = NULL;
	bool blank = true;

	for (size_t i = start; i < end; i++)
		blank &= !bytes[i] || bytes[i] == counting_byte(i);
	if (blank)
		return true;
	before = memcpy(xcalloc(end - start, 1), bytes + start, end - start);
	memset(bytes + start, 0, end - start);
	blank = passes(shrinker);
	for (size_t i = start; !blank && i < end; i++)
		bytes[i] = counting_byte(i);
	blank = blank || passes(shrinker);
	if (!blank)
		memcpy(bytes + start, before, end - start);
	return blank;
}

/* A stack dump, raw data or a trace may hold any of a program's memory. */
static void blank_bytes(struct shrinker *shrinker, struct span *span)
{
	uint8_t *bytes = arena_copy(&shrinker->listing->arena, span->bytes, span->size);
	size_t needed = 0;

	span->bytes = bytes;
	for (size_t step = span->size; step && needed <= MOST_NEEDED_PIECES;
	     step = step > 1 ? (step + 1) / 2 : 0) {
		needed = 0;
		for (size_t start = 0; start < span->size; start += step)
			needed +=
				!blank_piece(shrinker, bytes, start, MIN(start + step, span->size));
	}
}

static bool holds_registers(const struct value *value)
{
	return value->key && !strcmp(value->key, "regs");
}

static void clear_number(struct shrinker *shrinker, struct value *number)
{
	uint64_t before = number->number;

	number->number = 0;
	if (before && !passes(shrinker))
		number->number = before;
}

static void shrink_leaf(struct shrinker *shrinker, const struct value *parent, struct value *leaf)
{
	if (leaf->type == VALUE_TEXT) {
		blank_text(shrinker, leaf);
	} else if (leaf->type == VALUE_BYTES) {
		/* No kernel says that more of a stack dump is in use than there is. */
		shorten_bytes(shrinker, &leaf->span,
			      leaf == value_member(parent, "raw") ?
				      RAW_SIZE_KEPT :
				      value_number_of(parent, "dyn_size"));
		blank_bytes(shrinker, &leaf->span);
	} else if (holds_registers(parent)) {
		clear_number(shrinker, leaf);
	}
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
		else
			shrink_leaf(shrinker, value, member);
	}
}

/* A line may hold the same as values and as bytes. The values are the ones that can be read. */
static void drop_bytes_beside_values(struct shrinker *shrinker, struct value *line)
{
	struct family family = { .parent = line };
	struct value *bytes = value_member(line, value_member(line, "fields") ? "raw" :
						 value_member(line, "data")   ? "data" :
										"bytes");

	if (!bytes || !(value_member(line, "fields") || value_member(line, "events")))
		return;
	family.members = xcalloc(value_count(line), sizeof(struct value *));
	for_each_value(member, line)
		if (member != bytes)
			family.members[family.fixed++] = member;
	family.members[family.fixed] = bytes;
	family.count = family.fixed + 1;
	thin(shrinker, &family);
}

static void shrink_line(struct shrinker *shrinker, struct value *line)
{
	static const char *const masks[] = { "sample_type", "read_format", "branch_sample_type",
					     "sample_regs_user", "sample_regs_intr" };

	drop_bytes_beside_values(shrinker, line);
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

	fold_event_desc(&shrinker);
	while (shrinker.changed && !shrinker.failed) {
		shrinker.changed = false;
		thin_lines(&shrinker);
		/* Records first: an attr can drop a field only once no record gives it. */
		for (size_t i = listing->count - 1; i; i--)
			shrink_line(&shrinker, listing->lines[i]);
	}
	return !shrinker.failed;
}

static void mark_private_within(const struct value *parent, const struct key *parent_key,
				struct selection *fields)
{
	for_each_value(value, parent) {
		const struct key *key = value->key ? key_child(parent_key, value->key) : parent_key;
		bool spanned = value->type == VALUE_TEXT || value->type == VALUE_BYTES;

		if (value_has_kind(parent, "attr") && value == value_member(parent, "name"))
			key = key_find("feature.event_desc.events.name");
		/* A feature's name is the format's. */
		if (!key || (value_has_kind(parent, "feature") && !strcmp(key->name, "name")))
			continue;
		if (value->type >= VALUE_ARRAY)
			mark_private_within(value, key, fields);
		else if (spanned ? !is_blank(value) : holds_registers(parent) && value->number)
			selection_mark(fields, key, SELECTED);
	}
}

void mark_private_fields(const struct listing *listing, struct selection *fields)
{
	for (size_t i = FIXED_LINES; i < listing->count; i++)
		mark_private_within(listing->lines[i], key_of_line(listing->lines[i]), fields);
}
