#include "generators/format/item.h"

#include <stdlib.h>

#include "generators/format/layouts.h"
#include "generators/listing/print.h"

enum {
	FEATURE_RECORD_SIZE = 16, /* before the body */
	RECORD_TYPE_END = 128,	  /* above every type that has a layout */
};

static const char unknown[] = "unknown";

static const struct layout *record_layout(uint32_t type)
{
	return type < RECORD_USER_TYPE_START ? kernel_record_layout(type) :
					       user_record_layout(type);
}

const char *feature_name(uint64_t number)
{
	const struct layout *layout = feature_layout(number);

	return layout ? layout->name : NULL;
}

bool is_swapped_record_type(uint32_t type)
{
	uint32_t swapped = __builtin_bswap32(type);

	return record_layout(swapped) || swapped == RECORD_HEADER_ATTR ||
	       swapped == RECORD_HEADER_FEATURE;
}

static bool is_record(const struct item *item, uint32_t type)
{
	return item->kind == ITEM_RECORD && item->number == type;
}

int64_t item_feature_number(const struct item *item, enum byte_order order)
{
	uint64_t number;

	if (item->kind == ITEM_FEATURE)
		return item->number;
	if (!is_record(item, RECORD_HEADER_FEATURE) || item->bytes.size < FEATURE_RECORD_SIZE)
		return -1;
	number = load_u64(item->bytes.bytes + RECORD_HEADER_SIZE, order);
	return number < FEATURE_BITS ? (int64_t)number : -1;
}

struct item item_unwrap_feature(const struct item *item, enum byte_order order)
{
	int64_t number = item_feature_number(item, order);

	if (number < 0 || item->kind != ITEM_RECORD)
		return *item;
	return (struct item){ ITEM_FEATURE,
			      (uint32_t)number,
			      { item->bytes.bytes + FEATURE_RECORD_SIZE,
				item->bytes.size - FEATURE_RECORD_SIZE },
			      item->origin };
}

const char *item_kind_name(const struct item *item)
{
	const struct layout *layout;

	if (item->kind == ITEM_ATTR || is_record(item, RECORD_HEADER_ATTR))
		return "attr";
	if (item->kind == ITEM_FEATURE || is_record(item, RECORD_HEADER_FEATURE))
		return "feature";
	layout = record_layout(item->number);
	return layout ? layout->name : unknown;
}

bool item_teaches(const struct item *item)
{
	return item->kind != ITEM_RECORD || item->number == RECORD_HEADER_ATTR ||
	       item->number == RECORD_HEADER_FEATURE || item->number == RECORD_EVENT_UPDATE;
}

/* Items, in any direction. `layout` is NULL for those that are listed as bytes. */

static void code_attr_and_ids(struct codec *codec, size_t stored)
{
	if (codec->recording->event_count >= EVENT_LIMIT || codec->recording->id_count >= ID_LIMIT)
		codec_fail(codec, TROUBLE_IMPOSSIBLE, NULL,
			   "it is past the limit of %d events, or of %d ids", EVENT_LIMIT,
			   ID_LIMIT);
	code_attr(codec, stored);
	codec->ids_at = codec->at;
	code_fields(codec, FIELDS(ARRAY("ids", 0, U64(NULL))));
	code_end(codec);
}

static void code_feature(struct codec *codec, const struct layout *layout, uint32_t number)
{
	given_text(codec, "name");
	list_span(codec, "name", VALUE_TEXT, 0, span_of_string(layout ? layout->name : unknown));
	if (layout) {
		code_fields(codec, layout->fields);
		return;
	}
	given_number(codec, "number", 8);
	list_number(codec, "number", number, (struct place){ .width = 8, .gathered = true });
	code_remaining_bytes(codec, "bytes");
}

/* Records that carry an attr or a feature have no use for misc. */
static void code_header(struct codec *codec, uint32_t type, bool list_type, bool list_misc)
{
	if (list_type)
		code_number(codec, "number", 4);
	else
		code_derived(codec, NULL, 4, type);
	codec->misc = list_misc ? code_number(codec, "misc", 2) : code_derived(codec, NULL, 2, 0);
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
		codec_fail(codec, TROUBLE_IMPOSSIBLE, NULL,
			   "the record would take %zu bytes, and its header can state only %d",
			   codec->record_size, RECORD_SIZE_LIMIT);
	codec_patch(codec, RECORD_SIZE_OFFSET, 2, codec->record_size);
}

static void code_record(struct codec *codec, const struct layout *layout, uint32_t type)
{
	bool trailer = layout && type < RECORD_USER_TYPE_START && type != RECORD_SAMPLE;

	code_header(codec, type, !layout, true);
	if (trailer)
		begin_sample_id(codec);
	if (layout)
		code_fields(codec, layout->fields);
	else
		code_remaining_bytes(codec, "bytes");
	if (trailer)
		code_sample_id(codec);
	else if (reading(codec))
		code_alignment(codec);
	code_end(codec);
	code_record_size(codec);
}

/* What an item is taken for. */
struct subject {
	enum item_kind kind;
	bool in_record; /* an attr or a feature of a pipe stream */
	uint32_t number;
	const struct layout *layout;
	size_t attr_size; /* of an entry in a file that is read */
};

static void code_subject(struct codec *codec, const struct subject *subject)
{
	if (subject->kind == ITEM_RECORD) {
		code_record(codec, subject->layout, subject->number);
		return;
	}
	if (subject->in_record)
		code_header(codec,
			    subject->kind == ITEM_ATTR ? RECORD_HEADER_ATTR : RECORD_HEADER_FEATURE,
			    false, false);
	if (subject->kind == ITEM_ATTR) {
		code_attr_and_ids(codec, subject->attr_size);
	} else {
		if (subject->in_record)
			code_derived(codec, NULL, 8, subject->number);
		code_feature(codec, subject->layout, subject->number);
		if (subject->in_record && reading(codec))
			code_alignment(codec);
		code_end(codec);
	}
	if (subject->in_record)
		code_record_size(codec);
}

static const char *subject_kind_name(const struct subject *subject)
{
	if (subject->kind != ITEM_RECORD)
		return subject->kind == ITEM_ATTR ? "attr" : "feature";
	return subject->layout ? subject->layout->name : unknown;
}

/* The scopes are many, and most items use only the first: leave the others unset. */
static void codec_begin(struct codec *codec, enum codec_source source,
			const struct item_context *context, struct error *error)
{
	memset(codec, 0, offsetof(struct codec, scopes) + sizeof(struct scope));
	codec->source = source;
	codec->encoding = context->encoding;
	codec->recording = context->recording;
	codec->arena = context->arena;
	codec->scope = codec->scopes;
	codec->error = error;
}

static void describe_line(const struct codec *codec, struct span bytes, struct line *line)
{
	const struct recording *recording = codec->recording;
	const struct stack_place *stack = &codec->stack;

	*line = (struct line){ .value = codec->scopes[0].made,
			       .bytes = bytes,
			       .time = codec->time };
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

/* Reading and reordering. */

static struct subject subject_of_item(const struct item *item, enum byte_order order)
{
	int64_t feature = item_feature_number(item, order);
	bool in_record = item->kind == ITEM_RECORD;

	if (feature >= 0)
		return (struct subject){ ITEM_FEATURE, in_record, (uint32_t)feature,
					 feature_layout((uint64_t)feature), 0 };
	if (item->kind == ITEM_ATTR || item->number == RECORD_HEADER_ATTR)
		return (struct subject){ ITEM_ATTR, in_record, 0, NULL, item->origin.ids_at };
	return (struct subject){ ITEM_RECORD, false, item->number, record_layout(item->number), 0 };
}

struct pass {
	const struct item *item;
	const struct item_context *context;
	bool tree;
	uint8_t *copy;
	struct encoding target;
	struct error *error;
};

static void read_as(struct codec *codec, const struct pass *pass, const struct subject *subject,
		    bool bare_empty_stack)
{
	codec_begin(codec, FROM_BYTES, pass->context, pass->error);
	codec->in = pass->item->bytes.bytes;
	codec->end = pass->item->bytes.size;
	codec->copy = pass->copy;
	codec->target = pass->target;
	codec->bare_empty_stack = bare_empty_stack;
	if (pass->tree)
		codec->scope->made = value_new_line(codec->arena, subject_kind_name(subject));
	code_subject(codec, subject);
}

/* When the driver has no stack the kernel writes only nr = 0, even if hw_idx was asked for. */
static void retry_without_hw_idx(struct codec *codec, const struct pass *pass,
				 const struct subject *subject)
{
	if (!codec->stack.offset || codec->stack.count ||
	    !(codec->event->branch_sample_type & SAMPLE_BRANCH_HW_INDEX))
		return;
	if (pass->copy)
		memcpy(pass->copy, pass->item->bytes.bytes, pass->item->bytes.size);
	read_as(codec, pass, subject, true);
}

static enum fit read_item(struct codec *codec, const struct pass *pass, struct subject *subject)
{
	if (subject->kind != ITEM_ATTR && !subject->layout)
		return FIT_UNKNOWN;
	read_as(codec, pass, subject, false);
	if (codec->trouble)
		retry_without_hw_idx(codec, pass, subject);
	if (!codec->trouble)
		return FIT_EXACT;
	/* Vendors have put records of their own at perf's numbers, but not at the kernel's. */
	if (subject->kind == ITEM_ATTR ||
	    (codec->trouble == TROUBLE_IMPOSSIBLE &&
	     (subject->kind == ITEM_FEATURE || subject->number < RECORD_USER_TYPE_START)))
		return FIT_DAMAGED;
	*pass->error = (struct error){ 0 };
	return FIT_UNKNOWN;
}

enum fit item_decode(const struct item *item, const struct item_context *context, bool skim,
		     struct line *line, struct error *error)
{
	struct subject subject = subject_of_item(item, context->encoding.order);
	struct pass pass = { .item = item, .context = context, .tree = !skim, .error = error };
	struct codec codec;
	enum fit fit = read_item(&codec, &pass, &subject);

	if (fit == FIT_DAMAGED)
		return fit;
	if (fit == FIT_UNKNOWN) {
		subject.layout = NULL;
		pass.tree = true;
		read_as(&codec, &pass, &subject, false);
	}
	describe_line(&codec, item->bytes, line);
	line->origin = item->origin;
	return fit;
}

struct reordering item_reorder(const struct item *item, const struct item_context *context,
			       struct encoding target, uint8_t *copy, struct error *error)
{
	struct subject subject = subject_of_item(item, context->encoding.order);
	struct pass pass = { item, context, false, copy, target, error };
	struct codec codec;
	enum fit fit = read_item(&codec, &pass, &subject);

	if (fit == FIT_EXACT)
		return (struct reordering){ fit, codec.opaque, codec.has_longs };
	/* A feature without a body has no byte order, whatever it means. */
	if (fit == FIT_UNKNOWN && subject.kind == ITEM_FEATURE &&
	    item->bytes.size == (subject.in_record ? FEATURE_RECORD_SIZE : 0)) {
		subject.layout = NULL;
		read_as(&codec, &pass, &subject, false);
		fit = FIT_EXACT;
	}
	return (struct reordering){ .fit = fit };
}

/* Writing. */

int64_t feature_number_of(const struct value *line)
{
	const char *name = value_string_of(line, "name");
	uint64_t number;

	if (!name)
		return -1;
	if (!strcmp(name, unknown))
		return value_to_number(value_member(line, "number"), 8, &number) == NUMBER_OK ?
			       (int64_t)number :
			       -1;
	for (number = 0; number < FEATURE_BITS; number++)
		if (feature_name(number) && !strcmp(feature_name(number), name))
			return (int64_t)number;
	return -1;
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

static bool subject_of_feature(const struct value *line, struct subject *subject,
			       struct error *error)
{
	const char *name = value_string_of(line, "name");
	bool opaque = name && !strcmp(name, unknown);
	int64_t number = feature_number_of(line);

	if (number < 0)
		return opaque ? refuse_name(line, "number", "number from 0 to 255", error) :
				refuse_name(line, "name", "feature", error);
	subject->kind = ITEM_FEATURE;
	subject->number = (uint32_t)number;
	subject->layout = opaque ? NULL : feature_layout(subject->number);
	return true;
}

static bool subject_of_line(const struct value *line, bool pipe, struct subject *subject,
			    struct error *error)
{
	const char *kind = value_string_of(line, "kind");

	*subject = (struct subject){ .kind = ITEM_ATTR, .in_record = pipe };
	if (value_has_kind(line, "attr"))
		return true;
	if (value_has_kind(line, "feature"))
		return subject_of_feature(line, subject, error);
	*subject = (struct subject){ .kind = ITEM_RECORD };
	if (value_has_kind(line, unknown)) {
		subject->number = (uint32_t)value_number_of(line, "number");
		return true;
	}
	for (; kind && subject->number < RECORD_TYPE_END; subject->number++) {
		subject->layout = record_layout(subject->number);
		if (subject->layout && !strcmp(subject->layout->name, kind))
			return true;
	}
	return refuse_name(line, "kind", "kind of line", error);
}

bool item_encode(struct value *given, struct value *defaults, bool pipe,
		 const struct item_context *context, struct buffer *out, struct item *item,
		 struct line *line, struct error *error)
{
	struct subject subject;
	struct codec codec;

	if (!subject_of_line(given, pipe, &subject, error))
		return false;
	codec_begin(&codec, FROM_LISTING, context, error);
	out->size = 0;
	codec.out = out;
	codec.scope->given = given;
	codec.scope->defaults = defaults;
	codec.scope->made = value_new_line(codec.arena, subject_kind_name(&subject));
	given_text(&codec, "kind");
	code_subject(&codec, &subject);
	if (codec.has_longs && pipe && codec.encoding.order == ORDER_BE &&
	    codec.encoding.word == 32)
		codec_fail(
			&codec, TROUBLE_IMPOSSIBLE, NULL,
			"nothing in a pipe stream tells a reader that this bitmap has 32-bit words");
	given_check_all_used(&codec, given);
	*item = (struct item){ .kind = subject.kind,
			       .number = subject.number,
			       .bytes = span_of_buffer(out) };
	if (subject.in_record) {
		item->kind = ITEM_RECORD;
		item->number =
			subject.kind == ITEM_ATTR ? RECORD_HEADER_ATTR : RECORD_HEADER_FEATURE;
	} else {
		item->origin.ids_at = (uint32_t)codec.ids_at;
	}
	describe_line(&codec, item->bytes, line);
	return !codec.trouble;
}

/* Surveying. */

static void survey(const struct item_context *context, struct value *parent, const char *key,
		   struct subject subject)
{
	struct buffer out = { 0 };
	struct error error = { 0 };
	struct codec codec;

	codec_begin(&codec, FROM_SURVEY, context, &error);
	codec.out = &out;
	codec.scope->made = value_add(context->arena, parent, key, VALUE_OBJECT);
	code_subject(&codec, &subject);
	buffer_release(&out);
	/* A feature's name is the path that leads to its fields, unless it has no other. */
	if (subject.kind == ITEM_FEATURE && codec.scope->made->first->next)
		codec.scope->made->first = codec.scope->made->first->next;
}

struct value *survey_layouts(struct arena *arena)
{
	const struct recording widest = { .geometry = { .count = 1, .width = 64 } };
	const struct item_context context = { { ORDER_LE, 64 }, &widest, arena };
	struct value *root = value_add(arena, NULL, NULL, VALUE_OBJECT), *features;

	survey(&context, root, "attr", (struct subject){ .kind = ITEM_ATTR });
	for (uint32_t type = 0; type < RECORD_TYPE_END; type++)
		if (record_layout(type))
			survey(&context, root, record_layout(type)->name,
			       (struct subject){ ITEM_RECORD, false, type, record_layout(type),
						 0 });
	survey(&context, root, unknown, (struct subject){ .kind = ITEM_RECORD });
	features = value_add(arena, root, "feature", VALUE_OBJECT);
	for (uint32_t number = 0; number < FEATURE_BITS; number++)
		if (feature_layout(number))
			survey(&context, features, feature_name(number),
			       (struct subject){ ITEM_FEATURE, false, number,
						 feature_layout(number), 0 });
	survey(&context, features, unknown, (struct subject){ .kind = ITEM_FEATURE });
	return root;
}
