/* From an item's bytes: to a line, or to the same bytes in another encoding. */
#include "generators/format/item_layout.h"

static inline struct item_layout layout_of_item(const struct item *item, enum byte_order order)
{
	bool in_record = item->kind == ITEM_RECORD;
	int64_t feature;

	if (in_record && item->number < RECORD_USER_TYPE_START)
		return (struct item_layout){ ITEM_RECORD, false, item->number,
					     kernel_record_layout(item->number), 0 };
	feature = item_feature_number(item, order);
	if (feature >= 0 && in_record &&
	    is_end_mark((uint32_t)feature, item->bytes.size - FEATURE_RECORD_SIZE))
		return (struct item_layout){ ITEM_FEATURE, true, (uint32_t)feature,
					     &end_mark_layout, 0 };
	if (feature >= 0)
		return (struct item_layout){ ITEM_FEATURE, in_record, (uint32_t)feature,
					     feature_layout((uint64_t)feature), 0 };
	if (item->kind == ITEM_ATTR || item->number == RECORD_HEADER_ATTR)
		return (struct item_layout){ ITEM_ATTR, in_record, 0, NULL, item->origin.ids_at };
	return (struct item_layout){ ITEM_RECORD, false, item->number, record_layout(item->number),
				     0 };
}

struct pass {
	const struct item *item;
	const struct item_context *context;
	bool tree;
	uint8_t *copy;
	struct encoding target;
	enum contents contents;
	struct error *error;
};

static inline void read_as(struct codec *codec, const struct pass *pass,
			   const struct item_layout *item_layout, bool bare_empty_stack)
{
	codec_begin(codec, FROM_BYTES, pass->context, pass->error);
	codec->in = pass->item->bytes.bytes;
	codec->end = pass->item->bytes.size;
	codec->copy = pass->copy;
	codec->target = pass->target;
	codec->contents = pass->contents;
	codec->bare_empty_stack = bare_empty_stack;
	codec->trace_apart = pass->item->origin.trace_apart;
	if (pass->tree)
		codec->frame->made =
			value_new_line(codec->arena, item_layout_kind_name(item_layout));
	code_item(codec, item_layout);
}

static void read_again(struct codec *codec, const struct pass *pass,
		       const struct item_layout *item_layout, bool bare_empty_stack)
{
	if (pass->copy)
		memcpy(pass->copy, pass->item->bytes.bytes, pass->item->bytes.size);
	read_as(codec, pass, item_layout, bare_empty_stack);
}

/*
 * When the driver has no stack the kernel writes only nr = 0, even if hw_idx was asked for. Only
 * the size of the sample tells, so a reading that leaves no bytes over is preferred.
 */
static void retry_without_hw_idx(struct codec *codec, const struct pass *pass,
				 const struct item_layout *item_layout)
{
	bool fitted = !codec->status;

	if (!codec->stack.offset || codec->stack.count ||
	    !(codec->event->branch_sample_type & SAMPLE_BRANCH_HW_INDEX))
		return;
	read_again(codec, pass, item_layout, true);
	if (fitted && (codec->status || codec->ends_in_bytes)) {
		*pass->error = (struct error){ 0 };
		read_again(codec, pass, item_layout, false);
	}
}

bool item_fits_other_order(const struct item *item, const struct item_context *context)
{
	/* perf inject gives a pipe's features a new header, and copies their bodies. */
	const struct item body = item_unwrap_feature(item, context->encoding.order);
	const struct item_layout item_layout = layout_of_item(&body, context->encoding.order);
	struct item_context other = *context;
	struct error error;
	struct codec codec;

	/* A record's header says that its order is right, and a bad count may fit by chance. */
	if (body.kind == ITEM_RECORD)
		return false;
	other.encoding.order = other_order(context->encoding.order);
	read_as(&codec, &(struct pass){ .item = &body, .context = &other, .error = &error },
		&item_layout, false);
	return !codec.status;
}

static bool is_damaged(const struct codec *codec, const struct pass *pass,
		       const struct item_layout *item_layout)
{
	if (item_layout->kind == ITEM_ATTR)
		return true;
	if (codec->status != CODEC_IMPOSSIBLE)
		return false;
	/* Other writers have features and records of their own at perf's numbers. */
	if (item_layout->kind == ITEM_FEATURE)
		return item_fits_other_order(pass->item, pass->context);
	return item_layout->number < RECORD_USER_TYPE_START;
}

static inline enum fit read_item(struct codec *codec, const struct pass *pass,
				 struct item_layout *item_layout)
{
	if (item_layout->kind != ITEM_ATTR && !item_layout->layout) {
		pass->error->message[0] = '\0';
		return FIT_UNKNOWN;
	}
	read_as(codec, pass, item_layout, false);
	if (codec->status || codec->ends_in_bytes)
		retry_without_hw_idx(codec, pass, item_layout);
	if (!codec->status)
		return FIT_EXACT;
	if (is_damaged(codec, pass, item_layout))
		return FIT_DAMAGED;
	pass->error->status = 0;
	return FIT_UNKNOWN;
}

enum fit item_decode(const struct item *item, const struct item_context *context, bool skim,
		     struct line *line, struct error *error)
{
	struct item_layout item_layout = layout_of_item(item, context->encoding.order);
	struct pass pass = { .item = item, .context = context, .tree = !skim, .error = error };
	struct codec codec;
	enum fit fit = read_item(&codec, &pass, &item_layout);

	if (fit == FIT_DAMAGED)
		return fit;
	if (fit == FIT_UNKNOWN) {
		const char *unknown_flag = item_layout.layout ? codec.unknown_flag : NULL;

		item_layout.layout = NULL;
		pass.tree = true;
		read_as(&codec, &pass, &item_layout, false);
		codec.unknown_flag = unknown_flag;
	}
	describe_line(&codec, item->bytes, line);
	line->origin = item->origin;
	return fit;
}

struct reordering item_reorder(const struct item *item, const struct item_context *context,
			       struct encoding target, enum contents contents, uint8_t *copy,
			       struct error *error)
{
	struct item_layout item_layout = layout_of_item(item, context->encoding.order);
	struct pass pass = { item, context, false, copy, target, contents, error };
	struct codec codec;
	enum fit fit = read_item(&codec, &pass, &item_layout);

	if (fit == FIT_EXACT)
		return (struct reordering){ fit, codec.opaque, codec.has_longs, codec.unordered };
	/* A feature without a body has no byte order, whatever it means. */
	if (fit == FIT_UNKNOWN && item_layout.kind == ITEM_FEATURE &&
	    item->bytes.size == (item_layout.in_record ? FEATURE_RECORD_SIZE : 0)) {
		item_layout.layout = NULL;
		read_as(&codec, &pass, &item_layout, false);
		fit = FIT_EXACT;
	}
	return (struct reordering){ .fit = fit };
}

const char *reason_to_drop_feature(const struct item *item, const struct item_context *context)
{
	struct error unheard;

	return reason_to_drop_reordered(
		item_reorder(item, context, context->encoding, CONTENTS_KEPT, NULL, &unheard));
}
