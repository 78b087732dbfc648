#include "harness/reduce/labels.h"

#include <stdlib.h>

#include "generators/container/header.h"
#include "generators/format/keys.h"
#include "generators/reader.h"

struct labeller {
	struct labels *labels;
	struct span bytes;
	const struct line *line;
	uint64_t table_entry; /* where the next feature's extent is */
	bool table_begun;
	struct buffer path;
};

static void add_label(struct labeller *labeller, struct byte_label label)
{
	struct labels *labels = labeller->labels;
	struct span bytes = labeller->bytes;

	if (label.offset > bytes.size || label.size > bytes.size - label.offset)
		return;
	if (label.kind != LABEL_HEADING &&
	    span_is_zero((struct span){ bytes.bytes + label.offset, label.size }))
		return;
	label.name = arena_copy(&labels->arena, label.name, strlen(label.name));
	label.rank = labels->count;
	APPEND(labels->items, labels->count) = label;
}

static void add_number(struct labeller *labeller, uint64_t offset, size_t size, const char *name)
{
	add_label(labeller, (struct byte_label){ LABEL_NUMBER, offset, size, .name = name });
}

static void add_heading(struct labeller *labeller, uint64_t offset, const char *name)
{
	add_label(labeller, (struct byte_label){ LABEL_HEADING, offset, .name = name });
}

static void add_extent(struct labeller *labeller, uint64_t offset, const char *name)
{
	AUTO_FREE char *start = xasprintf("%s.offset", name), *size = xasprintf("%s.size", name);

	add_number(labeller, offset, 8, start);
	add_number(labeller, offset + 8, 8, size);
}

/* The table has an extent for each feature, in the order in which they are listed. */
static void label_table_entry(struct labeller *labeller, const char *name)
{
	uint64_t at = labeller->table_entry;

	if (at > labeller->bytes.size || labeller->bytes.size - at < EXTENT_SIZE ||
	    load_u64(labeller->bytes.bytes + at, ORDER_LE) != labeller->line->origin.offset)
		return;
	if (!labeller->table_begun)
		add_heading(labeller, at, "where each feature is");
	add_extent(labeller, at, name);
	labeller->table_entry += EXTENT_SIZE;
	labeller->table_begun = true;
}

static void label_header(struct labeller *labeller)
{
	static const char *const words[] = {
		"magic",
		"size",
		"attr_size",
		"attrs.offset",
		"attrs.size",
		"data.offset",
		"data.size",
		"event_types.offset",
		"event_types.size",
		"adds_features[0]",
		"adds_features[1]",
		"adds_features[2]",
		"adds_features[3]",
	};
	struct header header;
	struct error unheard;

	if (!header_parse(&header, labeller->bytes, &unheard))
		return;
	add_heading(labeller, 0, "header");
	for (size_t i = 0; i < ARRAY_SIZE(words) && 8 * i < header.size; i++)
		add_number(labeller, 8 * i, 8, words[i]);
	labeller->table_entry = header.data.offset + header.data.size;
}

/* A value that is worked out from others, such as a line's kind, has no bytes of its own. */
static bool is_stored(const struct value *value, struct span bytes)
{
	size_t offset = value->place.offset, size = value->span.size;

	return size && offset <= bytes.size && size <= bytes.size - offset &&
	       !memcmp(bytes.bytes + offset, value->span.bytes, size);
}

static void label_leaf(struct labeller *labeller, const struct value *value)
{
	const struct place *place = &value->place;
	struct byte_label label = { .offset = line_offset_of(labeller->line, value),
				    .name = buffer_string(&labeller->path) };

	if (value->type == VALUE_NUMBER && value->number && place->size) {
		label.kind = !place->gathered && place->width < 8 * place->size ? LABEL_BITFIELD :
										  LABEL_NUMBER;
		label.size = place->size;
		label.shift = place->shift;
		label.width = place->width;
		add_label(labeller, label);
	} else if ((value->type == VALUE_TEXT || value->type == VALUE_BYTES) &&
		   is_stored(value, labeller->line->bytes)) {
		label.kind = value->type == VALUE_TEXT ? LABEL_TEXT : LABEL_HEADING;
		label.size = value->span.size;
		add_label(labeller, label);
	}
}

static void label_members(struct labeller *labeller, const struct value *parent)
{
	const size_t length = labeller->path.size;
	size_t index = 0;

	for_each_value(value, parent) {
		if (value->key)
			buffer_printf(&labeller->path, "%s%s", length ? "." : "", value->key);
		else
			buffer_printf(&labeller->path, "[%zu]", index++);
		if (value->type == VALUE_ARRAY || value->type == VALUE_OBJECT)
			label_members(labeller, value);
		else
			label_leaf(labeller, value);
		labeller->path.size = length;
	}
}

static void label_line(struct labeller *labeller, bool in_pipe)
{
	const struct line *line = labeller->line;
	const struct key *key = key_of_line(line->value);
	uint64_t offset = line->origin.offset;

	if (!key)
		return;
	add_heading(labeller, offset, key->path);
	if (in_pipe ||
	    !(value_has_kind(line->value, "attr") || value_has_kind(line->value, "feature"))) {
		add_number(labeller, offset, 4, "header.type");
		add_number(labeller, offset + RECORD_SIZE_OFFSET, 2, "header.size");
	} else if (line->origin.ids_at) {
		add_extent(labeller, offset + line->origin.ids_at, "ids");
		if (line->bytes.size > line->origin.ids_at)
			add_heading(labeller, line->origin.ids_offset, "an attr's ids");
	} else {
		label_table_entry(labeller, key->name);
	}
	label_members(labeller, line->value);
}

static int compare_labels(const void *left, const void *right)
{
	const struct byte_label *a = left, *b = right;

	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

void labels_collect(struct labels *labels, const char *recording, uint32_t part, struct span bytes)
{
	struct labeller labeller = { .labels = labels, .bytes = bytes };
	struct error unheard;
	struct reader *reader = reader_open(recording, NULL, &unheard);

	if (!part)
		label_header(&labeller);
	while (reader && (labeller.line = reader_next(reader)))
		if (labeller.line->bytes.size && labeller.line->origin.part == part &&
		    !labeller.line->origin.packed)
			label_line(&labeller, reader_form(reader)->mode == MODE_PIPE);
	if (reader)
		reader_close(reader, &unheard);
	if (labels->count)
		qsort(labels->items, labels->count, sizeof(*labels->items), compare_labels);
	buffer_release(&labeller.path);
}

void labels_release(struct labels *labels)
{
	free(labels->items);
	arena_release(&labels->arena);
	*labels = (struct labels){ 0 };
}
