/* Looks ahead for the writer's habits, since the "file" line states them before any item. */
#include "generators/container/source.h"
#include "generators/format/layouts.h"

enum {
	/* perf's own records come first, and take far less. */
	RECORDS_SURVEY_LIMIT = 4 << 20,
	/* perf inject adds a build id only when a sample first needs it. */
	SAMPLES_SURVEY_LIMIT = 64 << 10,
};

struct survey {
	struct source *source;
	struct recording recording;
	struct arena arena;
};

static void note_habits(struct survey *survey, const struct item *item)
{
	const struct item_context context = { .encoding = survey->source->encoding,
					      .recording = &survey->recording,
					      .arena = &survey->arena };
	int64_t feature = item_feature_number(item, context.encoding.order);
	struct form *form = &survey->source->form;
	struct error error;
	struct line line;
	enum fit fit = item_decode(item, &context, feature != FEATURE_NRCPUS, &line, &error);

	if (fit == FIT_EXACT) {
		form->habits |= line.habits;
		/* The layout of cpu_topology depends on it. */
		if (feature == FEATURE_NRCPUS)
			recording_learn(&survey->recording, line.value);
	}
	if (feature >= 0 ? reason_to_drop_feature(item, &context) != NULL : fit == FIT_UNKNOWN)
		form->has_order = true;
	arena_reset(&survey->arena);
}

/* False if they cannot be had. What is wrong is reported when the items are read. */
static bool peek_quietly(struct input *input, uint64_t size, struct span *bytes)
{
	struct error error;

	return input_peek(input, (size_t)size, bytes, &error) && bytes->size >= size;
}

static bool peek_extent(struct source *source, struct extent extent, struct span *bytes)
{
	struct error error;

	return extent_is_within(extent, source->input.size) && extent.size <= ITEM_SIZE_LIMIT &&
	       input_seek(&source->input, extent.offset, &error) &&
	       peek_quietly(&source->input, extent.size, bytes);
}

static void survey_features(struct survey *survey)
{
	struct source *source = survey->source;
	struct item item = { .kind = ITEM_FEATURE };
	/* A table could make them all overlap. This is as much as will be read later. */
	uint64_t left = 2 * source->input.size + 1;

	for (size_t i = 0; i < source->feature_count; i++, item.number++) {
		struct extent extent = source->features[i];

		item.number = source_find_feature(source, item.number, source->encoding);
		/* An empty feature is read wherever the table puts it. */
		item.bytes = span_of_string("");
		if (extent.size &&
		    (extent.size > left || !peek_extent(source, extent, &item.bytes)))
			continue;
		left -= extent.size;
		item.bytes.size = (size_t)extent.size;
		note_habits(survey, &item);
	}
}

/* Stack dumps are in the file's order, and so is whatever follows a tracepoint's fields. */
static void note_attr(struct source *source, struct span attr)
{
	enum byte_order order = source->encoding.order;

	if (attr.size >= ATTR_SIZE_FIRST &&
	    (load_u64(attr.bytes + ATTR_SAMPLE_TYPE_OFFSET, order) & SAMPLE_STACK_USER ||
	     load_u32(attr.bytes, order) == TYPE_TRACEPOINT))
		source->form.has_order = true;
}

static void survey_attrs(struct source *source)
{
	const struct header *header = &source->header;
	struct span bytes;

	for (uint64_t at = 0;
	     at < header->attrs.size &&
	     peek_extent(source, (struct extent){ header->attrs.offset + at, ATTR_SIZE_FIRST },
			 &bytes);
	     at += header->attr_entry_size)
		note_attr(source, bytes);
}

static void note_record(struct survey *survey, const struct item *item)
{
	struct form *form = &survey->source->form;

	/* The kernel's records cannot be read without their attrs, but their sizes can. */
	if (item->number >= RECORD_USER_TYPE_START || !kernel_record_layout(item->number))
		note_habits(survey, item);
	else if (item->bytes.size % 8)
		form->habits |= habit_bit(HABIT_UNPADDED_RECORDS);
	if (item->number == RECORD_HEADER_ATTR)
		note_attr(survey->source, (struct span){ item->bytes.bytes + RECORD_HEADER_SIZE,
							 item->bytes.size - RECORD_HEADER_SIZE });
	if (item->number == RECORD_HEADER_FEATURE && form->mode != MODE_PIPE)
		form->habits |= habit_bit(HABIT_FEATURE_RECORDS);
}

/* From where the input is, to a little past the first record that may hold a sample. */
static void survey_records(struct survey *survey, uint64_t limit)
{
	enum byte_order order = survey->source->encoding.order;
	struct input *input = &survey->source->input;
	struct span bytes;
	size_t at = 0;

	while (at < limit && peek_quietly(input, at + RECORD_HEADER_SIZE, &bytes) &&
	       is_record_header(bytes.bytes + at, order)) {
		uint64_t size = load_integer(bytes.bytes + at + RECORD_SIZE_OFFSET, 2, order);
		struct item item;

		if (!peek_quietly(input, at + size, &bytes))
			return;
		size += MIN(
			record_payload_size((struct span){ bytes.bytes + at, (size_t)size }, order),
			RECORDS_SURVEY_LIMIT);
		if (at + size > limit || !peek_quietly(input, at + size, &bytes))
			return;
		item = item_of_record((struct span){ bytes.bytes + at, (size_t)size }, order,
				      (struct origin){ 0 });
		if (item.number == RECORD_SAMPLE || item.number == RECORD_COMPRESSED ||
		    item.number == RECORD_COMPRESSED2)
			limit = MIN(limit, at + SAMPLES_SURVEY_LIMIT);
		else
			note_record(survey, &item);
		at += (size_t)size;
	}
}

/* An entry that is just what its attr needs goes without saying. */
static void survey_attr_entry(struct source *source)
{
	const struct header *header = &source->header;
	uint64_t needed = 0;
	struct span bytes;

	if (header->attrs.size &&
	    peek_extent(source, (struct extent){ header->attrs.offset, 8 }, &bytes)) {
		needed = load_u32(bytes.bytes + ATTR_SIZE_OFFSET, header->order);
		needed = MAX(needed, ATTR_SIZE_FIRST) + EXTENT_SIZE;
	}
	if (header->attrs.offset && header->attr_entry_size > needed &&
	    header->attr_entry_size <= ATTR_SIZE_LIMIT + EXTENT_SIZE)
		source->form.attr_entry = header->attr_entry_size;
}

static void survey_sections(struct source *source)
{
	const struct header *header = &source->header;
	uint64_t table_end = source->data_end + source->feature_count * EXTENT_SIZE;
	uint64_t first_body = UINT64_MAX;
	struct form *form = &source->form;

	if (header->attrs.size && header->attrs.offset > header->data.offset)
		form->habits |= habit_bit(HABIT_ATTRS_LAST);
	for (size_t i = 0; i < source->feature_count; i++) {
		if (i && source->features[i].offset < source->features[i - 1].offset)
			form->habits |= habit_bit(HABIT_FEATURES_OUT_OF_ORDER);
		first_body = MIN(first_body, source->features[i].offset);
	}
	if (source->feature_count && first_body > table_end)
		form->habits |= habit_bit(HABIT_SPARE_TABLE_ENTRIES);
}

void source_survey(struct source *source)
{
	struct extent data = source->header.data;
	struct survey survey = { .source = source };
	struct span bytes;

	source->form.order = source->encoding.order;
	if (source->form.mode == MODE_PIPE) {
		survey_records(&survey, RECORDS_SURVEY_LIMIT);
	} else {
		survey_attrs(source);
		survey_attr_entry(source);
		survey_sections(source);
		survey_features(&survey);
		if (peek_extent(source, (struct extent){ data.offset, 0 }, &bytes))
			survey_records(&survey, MIN(data.size, RECORDS_SURVEY_LIMIT));
	}
	recording_release(&survey.recording);
	arena_release(&survey.arena);
}
