#include "generators/generator.h"

#include <stdlib.h>

#include "generators/container/sink.h"
#include "generators/format/layouts.h"
#include "generators/format/payload_layout.h"
#include "generators/listing/names.h"
#include "generators/scaffold.h"

struct generator {
	struct generation generation;
	struct sink sink;
	struct recording recording;
	bool has_file_line, scaffolded;
	struct scaffold scaffold;
	const struct value *without;

	/* The lines before the first record wait here, since each may bear on the others. */
	struct listing head;
	bool head_written;

	uint64_t record_count, dropped_records;
	uint32_t part;
	/* The AUX index waits for the last record. */
	bool wants_index;
	uint64_t *trace_offsets;
	size_t trace_count;
	struct buffer bytes, reordered;
	unsigned unordered; /* enum unordered: what has had its warning */
	struct arena line_arena;
};

struct generator *generator_new(const struct generation *generation)
{
	struct generator *generator = xcalloc(1, sizeof(*generator));

	generator->generation = *generation;
	return generator;
}

void generator_free(struct generator *generator)
{
	sink_release(&generator->sink);
	recording_release(&generator->recording);
	listing_release(&generator->head);
	free(generator->trace_offsets);
	buffer_release(&generator->bytes);
	buffer_release(&generator->reordered);
	arena_release(&generator->line_arena);
	free(generator);
}

void expected_lines_release(struct expected_lines *expected)
{
	free(expected->lines);
	arena_release(&expected->arena);
	*expected = (struct expected_lines){ 0 };
}

static bool check_version(const struct value *line, const char *key, uint64_t least,
			  uint64_t newest, struct error *error)
{
	const struct value *version = value_member(line, key);
	uint64_t number;

	if (version && (value_to_number(version, 32, &number) != NUMBER_OK || number < least ||
			number > newest))
		return fail(error, EX_DATAERR, "%s: this release knows no version but %d", key,
			    (int)newest);
	return true;
}

static bool check_without(const struct generator *generator, struct error *error)
{
	if (generator->without &&
	    (!generator->scaffolded || generator->without->type != VALUE_ARRAY))
		return fail(error, EX_DATAERR,
			    "without: needs a scaffold, and an array of feature names");
	for_each_value(name, generator->without)
		if (name->type != VALUE_TEXT ||
		    !scaffold_has_feature((const char *)name->span.bytes))
			return fail(error, EX_DATAERR,
				    "without: names a feature that the scaffold does not add");
	return true;
}

static bool take_file_line(struct generator *generator, const struct value *given,
			   struct error *error)
{
	struct arena *arena = &generator->head.arena;
	const struct value *line = value_add_copy(arena, NULL, NULL, given);

	if (generator->has_file_line || generator->head.count || generator->head_written)
		return fail(error, EX_DATAERR, "a listing has one \"file\" line, before its attrs");
	generator->has_file_line = true;
	generator->scaffolded = value_number_of(line, "scaffold");
	generator->without = value_member(line, "without");
	return check_version(line, "listing", 1, LISTING_VERSION, error) &&
	       check_version(line, "scaffold", 0, SCAFFOLD_VERSION, error) &&
	       check_keys(line, NAMES("kind", "listing", "scaffold", "without", "form"), error) &&
	       check_without(generator, error) &&
	       form_parse(&generator->sink.form, value_member(line, "form"), arena, error);
}

static bool open_sink(struct generator *generator, struct error *error)
{
	const struct generation *generation = &generator->generation;
	struct expected_lines *expected = generation->expected;
	struct sink *sink = &generator->sink;

	if (generation->word)
		sink->form.word_32 = generation->word == 32;
	if (generation->undamaged)
		sink->form.damage_count = 0;
	generator->recording.habits = sink->form.habits;
	generator->recording.given_in_other_order =
		sink->form.has_order && sink->form.order != generation->order;
	sink->path = generation->path;
	sink->name = generation->name ? generation->name : generation->path;
	sink->encoding = (struct encoding){ generation->order, sink->form.word_32 ? 32 : 64 };
	if (expected) {
		expected->encoding = sink->encoding;
		APPEND(expected->lines, expected->count) =
			(struct line){ .value = form_line(&sink->form, &expected->arena) };
	}
	return sink_open(sink, error);
}

static const uint8_t *rebase(const uint8_t *pointer, struct span from, const uint8_t *to)
{
	return pointer ? to + (pointer - from.bytes) : NULL;
}

static void keep_line(struct expected_lines *expected, struct line line, struct origin origin)
{
	const uint8_t *bytes = arena_copy(&expected->arena, line.bytes.bytes, line.bytes.size);

	line.branches.entries = rebase(line.branches.entries, line.bytes, bytes);
	line.branches.counter_words = rebase(line.branches.counter_words, line.bytes, bytes);
	line.bytes.bytes = bytes;
	line.origin = origin;
	APPEND(expected->lines, expected->count) = line;
}

/* Like perf record, it compresses what the kernel wrote, and gives samples their own files. */
static void place_record(struct generator *generator, struct item *item)
{
	const struct form *form = &generator->sink.form;

	if (item->number == RECORD_HEADER_ATTR || item->number == RECORD_HEADER_FEATURE) {
		item->origin.part = generator->part;
		return;
	}
	if (form->split)
		generator->part = (uint32_t)(generator->record_count / form->split);
	else if (sink_has_parts(&generator->sink) && generator->record_count &&
		 item->number == RECORD_SAMPLE)
		generator->part = 1;
	item->origin.part = generator->part;
	item->origin.packed = form->compression && item->number < RECORD_USER_TYPE_START;
	generator->record_count++;
}

static bool shapes_records(const struct item *item)
{
	return item->kind == ITEM_FEATURE &&
	       (item->number == FEATURE_GROUP_DESC || item->number == FEATURE_CPU_PMU_CAPS ||
		item->number == FEATURE_PMU_CAPS);
}

static bool is_record(const struct value *line)
{
	return !value_has_kind(line, "attr") && !value_has_kind(line, "feature");
}

/* Whether an attr or a feature is stored in a record. Other lines are records anyway. */
static bool is_in_record(const struct form *form, const struct value *line)
{
	if (form->mode == MODE_PIPE)
		return true;
	return form_has_habit(form, HABIT_FEATURE_RECORDS) && value_has_kind(line, "feature") &&
	       (is_end_mark_line(line) ||
		feature_travels_in_pipe((uint64_t)feature_number_of(line)));
}

/* As convert does. Bytes that we cannot read would be nonsense in the other order. */
static bool drops_line(struct generator *generator, const struct value *given,
		       const struct item *item, const struct item_context *context)
{
	warning_handler *warn = generator->generation.warn;
	const char *reason;

	if (!generator->recording.given_in_other_order)
		return false;
	if (value_has_kind(given, "unknown")) {
		if (!generator->dropped_records++)
			warn_through(
				warn,
				"unknown records: dropped, since their byte order cannot be changed");
		return true;
	}
	reason = value_has_kind(given, "feature") ? reason_to_drop_feature(item, context) : NULL;
	if (reason)
		warn_through(warn, "feature %s: %s", value_string_of(given, "name"), reason);
	return reason;
}

/* The listing gave, as bytes of the other order, what convert would leave as it is going back. */
static void warn_of_unordered(struct generator *generator, const struct item *item,
			      const struct item_context *context)
{
	const struct encoding given = { other_order(context->encoding.order),
					context->encoding.word };
	const char *warning;
	unsigned found;

	generator->reordered.size = 0;
	buffer_add(&generator->reordered, item->bytes.bytes, item->bytes.size);
	found = item_reorder(item, context, given, CONTENTS_REORDERED, generator->reordered.bytes,
			     IGNORED_ERROR)
			.unordered;
	while ((warning = next_unordered_warning(found, &generator->unordered)))
		warn_through(generator->generation.warn, "%s: %s", item_kind_name(item), warning);
}

/* Whether the line asks for an index, and leaves its entries to us. */
static bool is_open_index(const struct generator *generator, const struct value *given)
{
	const struct form *form = &generator->sink.form;

	return value_has_kind(given, "feature") && feature_number_of(given) == FEATURE_AUXTRACE &&
	       value_count(given) == 2 && !generator->wants_index && !is_in_record(form, given) &&
	       !form_has_habit(form, HABIT_EMPTY_FEATURES);
}

/* perf decodes no dispatch log without an index, so a scaffold adds one to a trace of values. */
static void note_trace(struct generator *generator, const struct value *given,
		       const struct item *item)
{
	const struct sink *sink = &generator->sink;

	if (sink->form.mode == MODE_PIPE || item->origin.part)
		return;
	APPEND(generator->trace_offsets, generator->trace_count) = item->origin.offset;
	generator->wants_index |= generator->scaffolded && payload_layout_of_line(given) &&
				  !sink->form.short_header &&
				  !sink->features[FEATURE_AUXTRACE].present;
}

static bool write_line(struct generator *generator, struct value *given, struct error *error)
{
	struct expected_lines *expected = generator->generation.expected;
	const struct item_context context = { generator->sink.encoding, &generator->recording,
					      expected ? &expected->arena :
							 &generator->line_arena };
	struct value *defaults = NULL;
	struct item item;
	struct line line;

	if (is_open_index(generator, given)) {
		generator->wants_index = true;
		return true;
	}
	arena_reset(&generator->line_arena);
	if (generator->scaffolded && is_record(given))
		defaults = scaffold_record_defaults(&generator->scaffold, given,
						    &generator->line_arena);
	if (!item_encode(given, defaults, is_in_record(&generator->sink.form, given), &context,
			 &generator->bytes, &item, &line, error))
		return false;
	if (drops_line(generator, given, &item, &context))
		return true;
	if (generator->recording.given_in_other_order && generator->generation.warn)
		warn_of_unordered(generator, &item, &context);
	/* A reader of the file would apply it to the records that are already written. */
	if (generator->record_count && shapes_records(&item))
		return fail(error, EX_DATAERR, "this feature must come before the first record");
	if (item.kind == ITEM_RECORD)
		place_record(generator, &item);
	if (!sink_add(&generator->sink, &item, error))
		return false;
	if (value_has_kind(given, "auxtrace"))
		note_trace(generator, given, &item);
	recording_learn(&generator->recording, line.value);
	if (expected)
		keep_line(expected, line, item.origin);
	return true;
}

enum {
	RECORD_RANK = FEATURE_COUNT + 2
};

/* A reader of a file meets attrs, then features by number, then records. */
static int rank_of(const struct value *line)
{
	if (value_has_kind(line, "feature"))
		return (int)feature_number_of(line) + 2;
	return value_has_kind(line, "attr") ? 0 : RECORD_RANK;
}

struct ranked {
	int rank;
	size_t index;
};

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	return COMPARE(a->rank, b->rank) ?: COMPARE(a->index, b->index);
}

/* What is stored in records keeps the listing's order, unless a scaffold has added to it. */
static int head_rank_of(const struct generator *generator, const struct value *line)
{
	return !generator->scaffolded && is_in_record(&generator->sink.form, line) ? RECORD_RANK :
										     rank_of(line);
}

static bool write_head_line(struct generator *generator, struct value *line, struct error *error)
{
	if (write_line(generator, line, error))
		return true;
	error->line = line->place.offset;
	return false;
}

static bool write_head(struct generator *generator, struct error *error)
{
	struct listing *head = &generator->head;
	AUTO_FREE struct ranked *order = NULL;
	bool ok;

	if (generator->head_written)
		return true;
	generator->head_written = true;
	if (generator->scaffolded)
		scaffold_complete_head(&generator->scaffold, head, &generator->sink.form,
				       generator->without);
	order = xcalloc(head->count + 1, sizeof(*order));
	for (size_t i = 0; i < head->count; i++)
		order[i] = (struct ranked){ head_rank_of(generator, head->lines[i]), i };
	SORT(order, head->count, compare_ranked);
	ok = open_sink(generator, error);
	for (size_t i = 0; ok && i < head->count; i++)
		ok = write_head_line(generator, head->lines[order[i].index], error);
	return ok;
}

bool generator_add(void *context, struct value *line, struct error *error)
{
	struct generator *generator = context;

	if (value_has_kind(line, "case"))
		return true;
	if (value_has_kind(line, "file"))
		return take_file_line(generator, line, error);
	if (generator->head_written || is_record(line))
		return write_head(generator, error) && write_line(generator, line, error);
	return listing_keep(&generator->head, line, error);
}

/* Only now does a file have a place for each attr and feature. */
static void sort_expected_lines(struct expected_lines *expected, const struct sink *sink)
{
	AUTO_FREE struct ranked *order = xcalloc(expected->count, sizeof(*order));
	AUTO_FREE struct line *lines = xcalloc(expected->count, sizeof(*lines));
	size_t attrs = 0;

	for (size_t i = 0; i < expected->count; i++) {
		struct line *line = &expected->lines[i];

		order[i] = (struct ranked){ i ? rank_of(line->value) : -1, i };
		if (is_in_record(&sink->form, line->value))
			order[i].rank = RECORD_RANK;
		else if (value_has_kind(line->value, "attr"))
			line->origin = sink->attrs[attrs++].origin;
		else if (value_has_kind(line->value, "feature"))
			line->origin = sink->features[feature_number_of(line->value)].origin;
	}
	SORT(order, expected->count, compare_ranked);
	for (size_t i = 0; i < expected->count; i++)
		lines[i] = expected->lines[order[i].index];
	memcpy(expected->lines, lines, expected->count * sizeof(*lines));
}

static bool write_index(struct generator *generator, struct error *error)
{
	struct arena *arena = &generator->head.arena;
	struct value *line = value_new_line(arena, "feature"), *entries;

	value_add_string(arena, line, "name", feature_name(FEATURE_AUXTRACE));
	entries = value_add(arena, line, "entries", VALUE_ARRAY);
	for (size_t i = 0; i < generator->trace_count; i++) {
		struct value *entry = value_add(arena, entries, NULL, VALUE_OBJECT);

		value_add_number(arena, entry, "file_offset", generator->trace_offsets[i]);
		value_add_number(arena, entry, "sz", AUXTRACE_RECORD_SIZE);
	}
	return write_line(generator, line, error);
}

bool generator_finish(struct generator *generator, struct error *error)
{
	const struct generation *generation = &generator->generation;

	if (!generator->has_file_line && !generator->head.count && !generator->head_written)
		return fail(error, EX_DATAERR, "the listing is empty");
	if (!write_head(generator, error))
		return false;
	/* perf takes a file without records for a killed recording. */
	if (generator->scaffolded && !generator->record_count &&
	    !write_line(generator, value_new_line(&generator->head.arena, "sample"), error))
		return false;
	if ((generator->wants_index && !write_index(generator, error)) ||
	    !sink_finish(&generator->sink, error))
		return false;
	if (generator->recording.geometry_fault)
		warn_through(generation->warn, "%s", generator->recording.geometry_fault);
	if (generation->expected && generator->sink.form.mode != MODE_PIPE)
		sort_expected_lines(generation->expected, &generator->sink);
	return true;
}

static bool add_all(struct generator *generator, const struct listing *listing, struct error *error)
{
	for (size_t i = 0; i < listing->count; i++) {
		struct value *line = listing->lines[i];

		/* One that was parsed from a file knows its number there. */
		if (!line->place.offset)
			line->place.offset = (uint32_t)i + 1;
		if (!generator_add(generator, line, error)) {
			if (!error->line)
				error->line = line->place.offset;
			return false;
		}
	}
	return generator_finish(generator, error);
}

bool generate(const struct listing *listing, const struct generation *generation,
	      struct error *error)
{
	struct generator *generator = generator_new(generation);
	bool ok = add_all(generator, listing, error);

	generator_free(generator);
	if (!ok && error->status == EX_DATAERR && error->line)
		fail_within(error, "line %zu", error->line);
	return ok;
}
