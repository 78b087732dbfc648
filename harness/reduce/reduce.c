#include "harness/reduce/reduce.h"

#include <stdlib.h>

#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/format/item.h"
#include "generators/reader.h"
#include "generators/scaffold.h"
#include "harness/reduce/shrink.h"
#include "suite/cases/builder.h"

enum {
	NEARBY_RECORDS = 200,
	/* Of a recording's bytes. As trees they take some 25 times as much. */
	HELD_SIZE_LIMIT = 16 << 20,
};

/* The ways to start, from the one that leaves least to do. The first that fails is taken. */
static const struct start {
	bool nearby; /* only the first records of each kind, and those just before the wrong one */
	bool keep_times; /* or else the scaffold's, which rise, so that no tool reorders them */
	bool wide_focus; /* the case's own, in case an adapter needs it to take the same route */
} starts[] = {
	{ true, false, false },
	{ true, false, true },
	{ false, false, true },
	{ false, true, true },
};

struct gatherer {
	const struct start *start;
	const struct symptom *symptom;
	struct listing *listing;
	uint64_t *counts; /* by the key index of a kind */
	size_t size;
};

static bool is_nearby(struct gatherer *gatherer, const struct key *kind)
{
	const struct key *wrong =
		gatherer->symptom->field ? key_find(gatherer->symptom->field) : NULL;
	uint64_t ordinal = gatherer->counts[kind->index]++, last = gatherer->symptom->ordinal;

	while (wrong && wrong->parent != key_root())
		wrong = wrong->parent;
	return kind == wrong ? ordinal <= last && last - ordinal < NEARBY_RECORDS :
			       ordinal < NEARBY_RECORDS;
}

static void gather(struct gatherer *gatherer, const struct line *line)
{
	struct listing *listing = gatherer->listing;
	const struct value *form = value_member(line->value, "form");
	bool record =
		!value_has_kind(line->value, "attr") && !value_has_kind(line->value, "feature");
	struct value *copy;

	if (value_has_kind(line->value, "file")) {
		if (form)
			value_add_copy(&listing->arena, listing->lines[1], "form", form);
		return;
	}
	if ((record && !is_nearby(gatherer, key_of_line(line->value)) && gatherer->start->nearby) ||
	    (gatherer->size += line->bytes.size) > HELD_SIZE_LIMIT)
		return;
	listing_keep(listing, line->value, NULL);
	copy = listing->lines[listing->count - 1];
	if (!gatherer->start->keep_times)
		value_remove(value_has_kind(copy, "sample") ? copy :
							      value_member(copy, "sample_id"),
			     "time");
}

static bool gather_recording(struct gatherer *gatherer, const char *path, struct error *error)
{
	struct reader *reader = reader_open(path, NULL, error);

	if (!reader)
		return false;
	for (const struct line *line; (line = reader_next(reader));)
		gather(gatherer, line);
	return reader_close(reader, error);
}

static bool gather_listing(struct gatherer *gatherer, const struct listing *listing,
			   const char *scratch, struct error *error)
{
	AUTO_REMOVE char *path = xasprintf("%s/whole.data", scratch);
	SCOPED(expected_lines) lines = { 0 };
	bool ok =
		generate(listing, &(struct generation){ .path = path, .expected = &lines }, error);

	for (size_t i = 0; ok && i < lines.count; i++)
		gather(gatherer, &lines.lines[i]);
	return ok;
}

/* A feature that the file lacks may be the very cause, so the scaffold must not add it yet. */
static void hold_back_scaffold(struct listing *listing)
{
	struct node file = { &listing->arena, listing->lines[1] };
	bool given[FEATURE_COUNT] = { false };

	for (size_t i = 0; i < listing->count; i++)
		if (value_has_kind(listing->lines[i], "feature"))
			given[feature_number_of(listing->lines[i])] = true;
	for (size_t number = 0; number < FEATURE_BITS; number++)
		if (!given[number] && feature_name(number) &&
		    scaffold_has_feature(feature_name(number)))
			set_text(array_in(file, "without"), NULL, "%s", feature_name(number));
}

static void add_case_lines(struct reduction *reduction, const struct loaded_case *loaded,
			   bool wide_focus)
{
	struct listing *listing = &reduction->smallest.listing;
	const struct value *focus = value_member(loaded->listing.lines[0], "focus");
	AUTO_FREE char *failure = symptom_describe(reduction->symptom);
	struct node line = add_line(listing, "case"), file = add_line(listing, "file");

	set_text(line, "why", "The decoder %s", failure);
	if (reduction->symptom->field && !wide_focus)
		set_text(array_in(line, "focus"), NULL, "%s", reduction->symptom->field);
	else if (focus)
		value_add_copy(&listing->arena, line.value, "focus", focus);
	if (loaded->expect != EXPECT_VALUES)
		set_expectation(listing, loaded->expect);
	set(file, "listing", LISTING_VERSION);
	set(file, "scaffold", SCAFFOLD_VERSION);
}

static const char *cpuid_of(const struct listing *listing)
{
	for (size_t i = 0; i < listing->count; i++)
		if (key_of_line(listing->lines[i]) == key_find("feature.cpuid"))
			return value_string_of(listing->lines[i], "value");
	return NULL;
}

static bool begin(struct reduction *reduction, const struct loaded_case *loaded,
		  const struct start *start, struct error *error)
{
	struct gatherer gatherer = { start, reduction->symptom, &reduction->smallest.listing,
				     xcalloc(key_count(), sizeof(uint64_t)), 0 };
	bool ok;

	case_release(&reduction->smallest);
	add_case_lines(reduction, loaded, start->wide_focus);
	ok = loaded->recording ?
		     gather_recording(&gatherer, loaded->recording, error) :
		     gather_listing(&gatherer, &loaded->listing,
				    reduction->setup->judging->decoder->options->scratch, error);
	free(gatherer.counts);
	hold_back_scaffold(gatherer.listing);
	reduction->cpuid =
		reduction->setup->judging->other_build ? cpuid_of(gatherer.listing) : NULL;
	return ok && case_interpret(&reduction->smallest, error);
}

static bool still_fails(void *context, bool *fails, struct error *error)
{
	struct reduction *reduction = context;

	/*
	 * For a cpuid that the file lacks perf takes its host's, which differs
	 * between two builds.
	 */
	if (reduction->cpuid &&
	    !same_text(reduction->cpuid, cpuid_of(&reduction->smallest.listing))) {
		*fails = false;
		return true;
	}
	reduction->trials++;
	if (reduction->progress)
		reduction->progress(reduction->trials, reduction->smallest.listing.count);
	return symptom_check(reduction->symptom, reduction->setup, &reduction->smallest, fails,
			     error);
}

bool reduce_case(struct reduction *reduction, const struct loaded_case *loaded, struct error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		bool fails;

		if (!begin(reduction, loaded, &starts[i], error) ||
		    !still_fails(reduction, &fails, error))
			return false;
		if (fails)
			return shrink_listing(&reduction->smallest.listing, still_fails, reduction,
					      error);
	}
	return fail(
		error, EX_DATAERR,
		"the failure does not come back when the values are written anew: it may be "
		"unsteady, lie in how the bytes are laid out, or need more than %d MiB of records",
		HELD_SIZE_LIMIT >> 20);
}
