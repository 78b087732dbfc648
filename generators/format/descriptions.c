/*
 * Tracing data in a listing: its bytes, and the `events` and `printk` strings in them. Bytes alone
 * are written as they are. With `events` the data is in the file's own byte order, unless
 * `foreign`.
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

static void take_tracepoints(struct codec *codec, struct tracing_data *data)
{
	data->count = value_count(given_peek(codec, "events"));
	data->tracepoints = arena_take(codec->arena, data->count * sizeof(*data->tracepoints));
	codec_enter_array(codec, "events", data->count);
	for (size_t i = 0; i < data->count && !codec->status; i++) {
		codec_enter_object(codec, NULL);
		take_tracepoint(codec, &data->tracepoints[i]);
		codec_leave(codec);
	}
	codec_leave(codec);
}

static void take_strings(struct codec *codec, struct tracing_data *data)
{
	data->string_count = value_count(given_peek(codec, "printk"));
	data->strings = arena_take(codec->arena, data->string_count * sizeof(*data->strings));
	codec_enter_array(codec, "printk", data->string_count);
	for (size_t i = 0; i < data->string_count && !codec->status; i++) {
		codec_enter_object(codec, NULL);
		data->strings[i].address = given_number(codec, "address", 64);
		data->strings[i].text = given_string(codec, "text");
		codec_leave(codec);
	}
	codec_leave(codec);
}

/* All of it is in the codec's arena. */
static struct tracing_data take_contents(struct codec *codec)
{
	struct tracing_data data = { 0 };
	struct value *made = codec->frame->made;

	/* They are listed later, from the bytes. */
	codec->frame->made = NULL;
	take_tracepoints(codec, &data);
	take_strings(codec, &data);
	codec->frame->made = made;
	return data;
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

static bool same_tracepoints(const struct tracing_data *a, const struct tracing_data *b)
{
	bool same = a->count == b->count;

	for (size_t i = 0; same && i < a->count; i++)
		same = same_tracepoint(&a->tracepoints[i], &b->tracepoints[i]);
	return same;
}

static bool same_strings(const struct tracing_data *a, const struct tracing_data *b)
{
	bool same = a->string_count == b->string_count;

	for (size_t i = 0; same && i < a->string_count; i++)
		same = a->strings[i].address == b->strings[i].address &&
		       !strcmp(a->strings[i].text, b->strings[i].text);
	return same;
}

/* `key` is that of the bytes, or NULL if they were made from the contents. */
static void check_contents(struct codec *codec, const char *key, struct span bytes,
			   const struct tracing_data *given)
{
	struct tracing_data data;
	bool whole = tracing_data_parse(&data, bytes);
	const char *part = NULL;

	if (given_peek(codec, "events") && !(whole && same_tracepoints(&data, given)))
		part = "events";
	else if (given_peek(codec, "printk") && !same_strings(&data, given))
		part = "printk";
	if (part && key)
		codec_fail(codec, CODEC_IMPOSSIBLE, part,
			   "they are not what %s describes; give only one of the two", key);
	else if (part)
		codec_fail(
			codec, CODEC_IMPOSSIBLE, part,
			"a name, a type or a text is missing, too long, or would be read back as another");
	tracing_data_release(&data);
}

struct span given_tracing_data(struct codec *codec, const char *key)
{
	struct span given = given_bytes(codec, key);
	struct encoding encoding = codec->encoding;
	bool described = given_peek(codec, "events");
	struct tracing_data contents;
	struct buffer out = { 0 };
	struct span bytes;

	if (!described && !given_peek(codec, "printk"))
		return given;
	if (described && given_number(codec, "foreign", 1))
		encoding.order = other_order(encoding.order);
	contents = take_contents(codec);
	if (codec->status)
		return given;
	/* Given bytes have more than we list: the saved command lines, for one. */
	buffer_add(&out, given.bytes, given.size);
	if (!given.size)
		tracing_data_write(&out, &contents, encoding);
	else if (described)
		tracing_data_reorder(given, encoding.order, out.bytes);
	bytes = (struct span){ arena_copy(codec->arena, out.bytes, out.size), out.size };
	buffer_release(&out);
	check_contents(codec, given.size ? key : NULL, bytes, &contents);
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

static void list_strings(struct codec *codec, const struct tracing_data *data)
{
	codec_enter_listed(codec, "printk", VALUE_ARRAY);
	for (size_t i = 0; i < data->string_count; i++) {
		codec_enter_listed(codec, NULL, VALUE_OBJECT);
		list_spelled(codec, "address", data->strings[i].address, 64);
		list_text(codec, "text", data->strings[i].text);
		codec_leave(codec);
	}
	codec_leave(codec);
}

static void list_contents(struct codec *codec, const struct tracing_data *data)
{
	codec_enter_listed(codec, "events", VALUE_ARRAY);
	for (size_t i = 0; i < data->count; i++) {
		codec_enter_listed(codec, NULL, VALUE_OBJECT);
		list_tracepoint(codec, &data->tracepoints[i]);
		codec_leave(codec);
	}
	codec_leave(codec);
	if (data->string_count)
		list_strings(codec, data);
	if (applies(codec, data->order != codec->encoding.order))
		list_spelled(codec, "foreign", 1, 1);
}

static void list_every_key(struct codec *codec)
{
	struct trace_field field = common_fields[0];
	struct tracepoint any = { "", "", "", .fields = &field, .field_count = 1 };
	struct printk_string string = { .text = "" };

	list_contents(codec, &(struct tracing_data){ .tracepoints = &any,
						     .count = 1,
						     .strings = &string,
						     .string_count = 1 });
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
			list_contents(codec, &data);
		tracing_data_release(&data);
	}
}
