#include "generators/format/item_layout.h"

static void code_attr_and_ids(struct codec *codec, size_t stored)
{
	if (codec->recording->event_count >= EVENT_LIMIT || codec->recording->id_count >= ID_LIMIT)
		codec_fail(codec, CODEC_IMPOSSIBLE, NULL,
			   "it is past the limit of %d events, or of %d ids", EVENT_LIMIT,
			   ID_LIMIT);
	code_attr(codec, stored);
	codec->ids_at = codec->at;
	code_fields(codec, FIELDS(ARRAY("ids", 0, U64(NULL))));
	code_end(codec);
}

/* The first two features and event_types may be empty anyway, as may one that has no fields. */
static bool lacks_body(struct codec *codec, const struct item_layout *item_layout)
{
	bool only_named = value_count(codec->frame->given) <= 2;

	return !item_layout->in_record && item_layout->number > FEATURE_BUILD_ID &&
	       item_layout->number != FEATURE_EVENT_TYPES && item_layout->layout->fields->type &&
	       only_named && has_habit(codec, HABIT_EMPTY_FEATURES, !codec->end);
}

static void code_feature(struct codec *codec, const struct item_layout *item_layout)
{
	const struct layout *layout = item_layout->layout;

	given_text(codec, "name");
	list_span(codec, "name", VALUE_TEXT, 0,
		  span_of_string(layout ? layout->name : UNKNOWN_NAME));
	if (!layout || layout == &end_mark_layout) {
		given_number(codec, "number", 8);
		list_number(codec, "number", item_layout->number,
			    (struct place){ .width = 8, .gathered = true });
	}
	if (!layout)
		code_remaining_bytes(codec, "bytes");
	else if (!lacks_body(codec, item_layout))
		code_fields(codec, layout->fields);
}

/* Records that carry an attr or a feature have no use for misc. */
static ALWAYS_INLINE void code_header(struct codec *codec, uint32_t type, bool list_type,
				      bool list_misc)
{
	if (list_type)
		code_number(codec, "number", 4);
	else
		code_derived(codec, NULL, 4, type);
	if (list_misc)
		codec->misc = code_number(codec, "misc", 2);
	else if (type == RECORD_HEADER_ATTR && has_habit(codec, HABIT_STALE_PADDING, false))
		code_derived(codec, NULL, 2, STALE_BYTE << 8 | STALE_BYTE);
	else
		code_derived(codec, NULL, 2, 0);
	codec->record_size = (size_t)code_derived(codec, NULL, 2, 0);
}

static void code_record_size(struct codec *codec)
{
	if (reading(codec))
		return;
	if (!codec->ends_in_bytes)
		code_alignment(codec);
	if (!codec->record_size)
		codec->record_size = codec->at;
	if (codec->record_size > RECORD_SIZE_LIMIT)
		codec_fail(codec, CODEC_IMPOSSIBLE, NULL,
			   "the record would take %zu bytes, and its header can state only %d",
			   codec->record_size, RECORD_SIZE_LIMIT);
	codec_patch(codec, RECORD_SIZE_OFFSET, 2, codec->record_size);
}

/* A trailer is found from the record's end, so it needs the padding. */
static bool may_be_unpadded(const struct codec *codec, uint32_t type, bool trailer)
{
	return trailer ? !codec->event->sample_id_all : type == RECORD_CPU_MAP;
}

static void code_spare_zeros(struct codec *codec, uint32_t type)
{
	if ((type == RECORD_COMM || type == RECORD_CPU_MAP || type == RECORD_EVENT_UPDATE) &&
	    has_habit(codec, HABIT_SPARE_ZEROS, false))
		code_padding(codec, 8);
}

static void code_record(struct codec *codec, const struct layout *layout, uint32_t type)
{
	bool trailer = layout && type < RECORD_USER_TYPE_START && type != RECORD_SAMPLE;

	code_header(codec, type, !layout, true);
	if (trailer && reading(codec)) {
		size_t body_end = side_band_body_end((struct span){ codec->in, codec->end }, type,
						     codec->encoding.order);

		if (body_end)
			leave_out_stale_bytes(codec, body_end);
	}
	if (trailer)
		begin_sample_id(codec);
	if (layout) {
		codec->unpadded = may_be_unpadded(codec, type, trailer) &&
				  has_habit(codec, HABIT_UNPADDED_RECORDS, codec->record_size % 8);
		code_fields(codec, layout->fields);
		code_spare_zeros(codec, type);
	} else {
		code_remaining_bytes(codec, "bytes");
	}
	if (trailer)
		code_sample_id(codec);
	else if (reading(codec))
		code_alignment(codec);
	code_end(codec);
	code_record_size(codec);
}

void code_item(struct codec *codec, const struct item_layout *item_layout)
{
	if (item_layout->kind == ITEM_RECORD) {
		code_record(codec, item_layout->layout, item_layout->number);
		return;
	}
	if (item_layout->in_record)
		code_header(codec,
			    item_layout->kind == ITEM_ATTR ? RECORD_HEADER_ATTR :
							     RECORD_HEADER_FEATURE,
			    false, false);
	if (item_layout->kind == ITEM_ATTR) {
		code_attr_and_ids(codec, item_layout->attr_size);
	} else {
		if (item_layout->in_record)
			code_derived(codec, NULL, 8, item_layout->number);
		code_feature(codec, item_layout);
		codec->unpadded = item_layout->in_record &&
				  has_habit(codec, HABIT_UNPADDED_FEATURES,
					    codec->end % 8 && !codec->ends_in_bytes);
		if (item_layout->in_record && reading(codec))
			code_alignment(codec);
		code_end(codec);
	}
	if (item_layout->in_record)
		code_record_size(codec);
}

const char *item_layout_kind_name(const struct item_layout *item_layout)
{
	if (item_layout->kind != ITEM_RECORD)
		return item_layout->kind == ITEM_ATTR ? "attr" : "feature";
	return item_layout->layout ? item_layout->layout->name : UNKNOWN_NAME;
}

/*
 * Most items use only the first frame, so the others are left unset to save time. gcc would make
 * memset() a `rep stos`, which takes as long as several fields of a sample.
 */
void codec_begin(struct codec *codec, enum codec_source source, const struct item_context *context,
		 struct error *error)
{
	explicit_bzero(codec, offsetof(struct codec, frames) + sizeof(struct codec_frame));
	codec->source = source;
	codec->encoding = context->encoding;
	codec->recording = context->recording;
	codec->arena = context->arena;
	codec->frame = codec->frames;
	codec->error = error;
}

void describe_line(const struct codec *codec, struct span bytes, struct line *line)
{
	const struct recording *recording = codec->recording;
	const struct stack_place *stack = &codec->stack;

	explicit_bzero(line, sizeof(*line)); /* as in codec_begin() */
	line->value = codec->frames[0].made;
	line->bytes = bytes;
	line->time = codec->time;
	line->habits = codec->habits;
	line->unknown_flag = codec->unknown_flag;
	if (codec->event && recording->event_count)
		line->event = (size_t)(codec->event - recording->events);
	if (stack->offset)
		line->branches = (struct branch_stack){
			.entries = bytes.bytes + stack->offset,
			.counter_words = stack->counters_offset ?
						 bytes.bytes + stack->counters_offset :
						 NULL,
			.count = stack->count,
			.order = codec->encoding.order,
		};
}
