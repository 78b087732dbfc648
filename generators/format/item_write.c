/* From a listing's line to an item. */
#include <stdlib.h>

#include "generators/format/item_layout.h"
#include "generators/listing/print.h"

int64_t feature_number_of(const struct value *line)
{
	const char *name = value_string_of(line, "name");
	uint64_t number;

	if (!name)
		return -1;
	if (!strcmp(name, UNKNOWN_NAME) || is_end_mark_line(line))
		return value_to_number(value_member(line, "number"), 8, &number) == NUMBER_OK ?
			       (int64_t)number :
			       -1;
	return feature_number_named(name);
}

static bool refuse_name(const struct value *line, const char *key, const char *what,
			struct error *error)
{
	const struct value *name = value_member(line, key);
	char *excerpt;

	if (!name)
		return fail(error, EX_DATAERR, "%s: missing", key);
	excerpt = value_excerpt(name);
	fail(error, EX_DATAERR, "%s: %s is no %s", key, excerpt, what);
	free(excerpt);
	return false;
}

static bool layout_of_feature(const struct value *line, struct item_layout *item_layout,
			      struct error *error)
{
	const char *name = value_string_of(line, "name");
	bool opaque = name && !strcmp(name, UNKNOWN_NAME);
	bool mark = is_end_mark_line(line);
	int64_t number = feature_number_of(line);

	if (mark && !item_layout->in_record)
		return fail(error, EX_DATAERR,
			    "name: an end_mark needs a pipe stream, or the habit feature_records");
	if (number == FEATURE_EVENT_TYPES && item_layout->in_record)
		return fail(error, EX_DATAERR,
			    "name: a pipe stream has header_event_type records instead");
	if (mark && number < FIRST_END_MARK)
		return refuse_name(line, "number", "number from 23 to 255", error);
	if (number < 0)
		return opaque ? refuse_name(line, "number", "number from 0 to 255", error) :
				refuse_name(line, "name", "feature", error);
	item_layout->kind = ITEM_FEATURE;
	item_layout->number = (uint32_t)number;
	item_layout->layout = opaque ? NULL : feature_layout(item_layout->number);
	if (mark)
		item_layout->layout = &end_mark_layout;
	return true;
}

static bool layout_of_line(const struct value *line, bool pipe, struct item_layout *item_layout,
			   struct error *error)
{
	const char *kind = value_string_of(line, "kind");

	*item_layout = (struct item_layout){ .kind = ITEM_ATTR, .in_record = pipe };
	if (value_has_kind(line, "attr"))
		return true;
	if (value_has_kind(line, "feature"))
		return layout_of_feature(line, item_layout, error);
	*item_layout = (struct item_layout){ .kind = ITEM_RECORD };
	if (value_has_kind(line, UNKNOWN_NAME)) {
		item_layout->number = (uint32_t)value_number_of(line, "number");
		return true;
	}
	for (; kind && item_layout->number < RECORD_TYPE_END; item_layout->number++) {
		item_layout->layout = record_layout(item_layout->number);
		if (item_layout->layout && !strcmp(item_layout->layout->name, kind))
			return true;
	}
	return refuse_name(line, "kind", "kind of line", error);
}

/*
 * Whether a reader lists the bytes in another way than the listing gave them. Users have listings
 * from before we knew the end mark, the memory ranges and the SIMD registers.
 */
static bool reads_otherwise(const struct codec *codec, const struct item_layout *item_layout,
			    const struct item *item)
{
	if (codec->reads_otherwise)
		return true;
	/* A record with bytes to spare, for which that flag might account. */
	if (codec->unknown_flag)
		return codec->ends_in_bytes || codec->habits & habit_bit(HABIT_SPARE_ZEROS);
	if (item_layout->kind != ITEM_FEATURE)
		return false;
	return (!item_layout->layout && item_layout->number == FEATURE_MEMORY_RANGES) ||
	       (item_layout->in_record &&
		is_end_mark(item_layout->number, item->bytes.size - FEATURE_RECORD_SIZE));
}

bool item_encode(struct value *given, struct value *defaults, bool pipe,
		 const struct item_context *context, struct buffer *out, struct item *item,
		 struct line *line, struct error *error)
{
	struct item_layout item_layout;
	struct codec codec;

	if (!layout_of_line(given, pipe, &item_layout, error))
		return false;
	codec_begin(&codec, FROM_LISTING, context, error);
	out->size = 0;
	codec.out = out;
	codec.frame->given = given;
	codec.frame->defaults = defaults;
	codec.frame->made = value_new_line(codec.arena, item_layout_kind_name(&item_layout));
	given_text(&codec, "kind");
	code_item(&codec, &item_layout);
	if (codec.has_longs && pipe && codec.encoding.order == ORDER_BE &&
	    codec.encoding.word == 32)
		codec_fail(
			&codec, CODEC_IMPOSSIBLE, NULL,
			"nothing in a pipe stream tells a reader that this bitmap has 32-bit words");
	given_check_all_used(&codec, given);
	*item = (struct item){ .kind = item_layout.kind,
			       .number = item_layout.number,
			       .bytes = span_of_buffer(out) };
	if (item_layout.in_record) {
		item->kind = ITEM_RECORD;
		item->number =
			item_layout.kind == ITEM_ATTR ? RECORD_HEADER_ATTR : RECORD_HEADER_FEATURE;
	} else {
		item->origin.ids_at = (uint32_t)codec.ids_at;
	}
	describe_line(&codec, item->bytes, line);
	if (!codec.status && reads_otherwise(&codec, &item_layout, item))
		return item_decode(item, context, false, line, error) != FIT_DAMAGED;
	return !codec.status;
}
