/*
 * Tracing data in a listing: its bytes, and the `events` that they describe. Bytes alone are
 * written as they are. With `events` the data is in the file's own byte order, unless `foreign`.
 */
#include "generators/format/layouts.h"

/* clang-format off */
static const struct trace_field common_fields[] = {
	{ .type = "unsigned short", .name = "common_type",	    .offset = 0, .size = 2 },
	{ .type = "unsigned char",  .name = "common_flags",	    .offset = 2, .size = 1 },
	{ .type = "unsigned char",  .name = "common_preempt_count", .offset = 3, .size = 1 },
	{ .type = "int",	    .name = "common_pid",	    .offset = 4, .size = 4, .is_signed = true },
};
/* clang-format on */

static const char *given_string(struct codec *codec, const char *key)
{
	struct span text = given_text(codec, key);

	return arena_copy(codec->arena, text.bytes, text.size);
}

/* Without an offset, the field goes where a C compiler would put it after `end` bytes. */
static void take_field(struct codec *codec, struct trace_field *field, size_t end)
{
	size_t long_size = codec->encoding.word / 8, offset;

	*field = (struct trace_field){ .type = given_string(codec, "type") };
	field->name = given_string(codec, "name");
	if (!trace_field_measure(field, long_size) && !given_peek(codec, "size"))
		codec_fail(codec, CODEC_IMPOSSIBLE, "size", "missing, and the type does not tell");
	if (given_peek(codec, "size"))
		field->size = (uint16_t)given_number(codec, "size", 16);
	if (given_peek(codec, "signed"))
		field->is_signed = given_number(codec, "signed", 1);
	trace_field_classify(field, long_size);
	offset = align_up(end, field->location > LOCATION_REST ? LOCATION_SIZE : field->unit);
	if (given_peek(codec, "offset"))
		offset = (size_t)given_number(codec, "offset", 16);
	if (offset > UINT16_MAX)
		codec_fail(codec, CODEC_IMPOSSIBLE, "offset", "%zu does not fit in 16 bits",
			   offset);
	field->offset = (uint16_t)offset;
}

/* Fields that are left to be laid out come after those that all events have. */
static void take_fields(struct codec *codec, struct tracepoint *tracepoint)
{
	const struct value *given = given_peek(codec, "fields");
	size_t common = value_member(value_first(given), "offset") ? 0 : ARRAY_SIZE(common_fields);
	size_t count = common + value_count(given), end = 0;

	if (count > TRACE_FIELD_LIMIT) {
		codec_fail(codec, CODEC_IMPOSSIBLE, "fields", "over the limit of %d",
			   TRACE_FIELD_LIMIT);
		return;
	}
	tracepoint->fields = arena_take(codec->arena, count * sizeof(struct trace_field));
	tracepoint->field_count = count;
	codec_enter_array(codec, "fields", count);
	for (size_t i = 0; i < count; i++) {
		struct trace_field *field = &tracepoint->fields[i];

		if (i < common) {
			*field = common_fields[i];
			trace_field_classify(field, codec->encoding.word / 8);
		} else {
			codec_enter_object(codec, NULL);
			take_field(codec, field, end);
			codec_leave(codec);
		}
		end = (size_t)field->offset + field->size;
	}
	codec_leave(codec);
}

static void take_tracepoint(struct codec *codec, struct tracepoint *tracepoint)
{
	struct buffer plain = { 0 };

	*tracepoint = (struct tracepoint){ .system = given_string(codec, "system") };
	tracepoint->name = given_string(codec, "name");
	tracepoint->id = (uint16_t)given_number(codec, "id", 16);
	take_fields(codec, tracepoint);
	if (given_peek(codec, "print_fmt")) {
		tracepoint->print_fmt = given_string(codec, "print_fmt");
		return;
	}
	tracepoint_print_plain_fmt(&plain, tracepoint);
	tracepoint->print_fmt = arena_copy(codec->arena, plain.bytes, plain.size);
	buffer_release(&plain);
}

static struct tracepoint *take_tracepoints(struct codec *codec, size_t count)
{
	struct tracepoint *tracepoints = arena_take(codec->arena, count * sizeof(*tracepoints));
	struct value *made = codec->frame->made;

	/* They are listed later, from the bytes. */
	codec->frame->made = NULL;
	codec_enter_array(codec, "events", count);
	for (size_t i = 0; i < count && !codec->status; i++) {
		codec_enter_object(codec, NULL);
		take_tracepoint(codec, &tracepoints[i]);
		codec_leave(codec);
	}
	codec_leave(codec);
	codec->frame->made = made;
	return tracepoints;
}

static bool same_field(const struct trace_field *a, const struct trace_field *b)
{
	return !strcmp(a->type, b->type) && !strcmp(a->name, b->name) && a->offset == b->offset &&
	       a->size == b->size && a->is_signed == b->is_signed;
}

static bool same_tracepoint(const struct tracepoint *a, const struct tracepoint *b)
{
	bool same = !strcmp(a->system, b->system) && !strcmp(a->name, b->name) && a->id == b->id &&
		    !strcmp(a->print_fmt, b->print_fmt) && a->field_count == b->field_count;

	for (size_t i = 0; same && i < a->field_count; i++)
		same = same_field(&a->fields[i], &b->fields[i]);
	return same;
}

static bool describes(struct span bytes, const struct tracepoint *tracepoints, size_t count)
{
	struct tracing_data data;
	bool same = tracing_data_parse(&data, bytes) && data.count == count;

	for (size_t i = 0; same && i < count; i++)
		same = same_tracepoint(&data.tracepoints[i], &tracepoints[i]);
	tracing_data_release(&data);
	return same;
}

struct span given_tracing_data(struct codec *codec, const char *key)
{
	struct span given = given_bytes(codec, key);
	size_t count = value_count(given_peek(codec, "events"));
	struct encoding encoding = codec->encoding;
	const struct tracepoint *tracepoints;
	struct buffer out = { 0 };
	struct span bytes;

	if (!given_peek(codec, "events"))
		return given;
	if (given_number(codec, "foreign", 1))
		encoding.order = other_order(encoding.order);
	tracepoints = take_tracepoints(codec, count);
	if (codec->status)
		return given;
	/* Given bytes have more than the descriptions: the printk formats, for one. */
	buffer_add(&out, given.bytes, given.size);
	if (given.size)
		tracing_data_reorder(given, encoding.order, out.bytes);
	else
		tracing_data_write(&out, tracepoints, count, encoding);
	bytes = (struct span){ arena_copy(codec->arena, out.bytes, out.size), out.size };
	buffer_release(&out);
	if (describes(bytes, tracepoints, count))
		return bytes;
	if (given.size)
		codec_fail(codec, CODEC_IMPOSSIBLE, "events",
			   "they are not what %s describes; give only one of the two", key);
	codec_fail(codec, CODEC_IMPOSSIBLE, "events",
		   "a name or a type is missing, too long, or would be read back as another");
	return bytes;
}

/* A description's values are spelled in its text, so they have no place of their own. */
static void list_spelled(struct codec *codec, const char *key, uint64_t number, uint8_t width)
{
	list_number(codec, key, number, (struct place){ .width = width, .gathered = true });
}

static void list_text(struct codec *codec, const char *key, const char *text)
{
	list_span(codec, key, VALUE_TEXT, 0, span_of_string(text));
}

static void list_tracepoint(struct codec *codec, const struct tracepoint *tracepoint)
{
	list_text(codec, "system", tracepoint->system);
	list_text(codec, "name", tracepoint->name);
	list_spelled(codec, "id", tracepoint->id, 16);
	codec_enter_listed(codec, "fields", VALUE_ARRAY);
	for (size_t i = 0; i < tracepoint->field_count; i++) {
		const struct trace_field *field = &tracepoint->fields[i];

		codec_enter_listed(codec, NULL, VALUE_OBJECT);
		list_text(codec, "type", field->type);
		list_text(codec, "name", field->name);
		list_spelled(codec, "offset", field->offset, 16);
		list_spelled(codec, "size", field->size, 16);
		list_spelled(codec, "signed", field->is_signed, 1);
		codec_leave(codec);
	}
	codec_leave(codec);
	list_text(codec, "print_fmt", tracepoint->print_fmt);
}

static void list_tracepoints(struct codec *codec, const struct tracing_data *data)
{
	codec_enter_listed(codec, "events", VALUE_ARRAY);
	for (size_t i = 0; i < data->count; i++) {
		codec_enter_listed(codec, NULL, VALUE_OBJECT);
		list_tracepoint(codec, &data->tracepoints[i]);
		codec_leave(codec);
	}
	codec_leave(codec);
	if (applies(codec, data->order != codec->encoding.order))
		list_spelled(codec, "foreign", 1, 1);
}

static void list_every_key(struct codec *codec)
{
	struct trace_field field = common_fields[0];
	struct tracepoint any = { "", "", "", .fields = &field, .field_count = 1 };

	list_tracepoints(codec, &(struct tracing_data){ .tracepoints = &any, .count = 1 });
}

void code_tracing_data(struct codec *codec, const char *key, size_t size, struct span given)
{
	size_t start = codec->at;
	struct span bytes = { code_raw(codec, key, size, given), size };
	struct tracing_data data;

	if (!bytes.bytes)
		return;
	list_span(codec, key, VALUE_BYTES, start, bytes);
	if (reorders_contents(codec) &&
	    !tracing_data_reorder(bytes, codec->target.order, codec->copy + start))
		codec->unordered = UNORDERED_TRACING_DATA;
	if (codec->source == FROM_NOTHING) {
		list_every_key(codec);
	} else if (codec->frame->made) {
		if (tracing_data_parse(&data, bytes))
			list_tracepoints(codec, &data);
		tracing_data_release(&data);
	}
}
