/*
 * A sample's raw data. That of a tracepoint is a payload, whose `fields` its description gives.
 * Their byte order is that of the tracing data.
 */
#include "generators/format/layouts.h"
#include "generators/format/print_format.h"
#include "generators/format/sockaddr.h"

enum {
	LOCATION_SHIFT = 16,
	RAW_SIZE_SIZE = 4,
};

/* The key that holds a field's value. */
static const char *const value_keys[] = {
	[TRACE_NUMBER] = "value",      [TRACE_ARRAY] = "values",  [TRACE_TEXT] = "text",
	[TRACE_FIXED_ORDER] = "bytes", [TRACE_UNKNOWN] = "bytes",
};

struct payload {
	const struct tracepoint *tracepoint;
	struct span bytes;
	enum byte_order order;
};

static bool is_dynamic(const struct trace_field *field)
{
	return field->location > LOCATION_REST;
}

static size_t location_base(const struct trace_field *field)
{
	return field->location == LOCATION_RELATIVE ? (size_t)field->offset + LOCATION_SIZE : 0;
}

static size_t fixed_size(const struct tracepoint *tracepoint)
{
	const struct trace_field *last = &tracepoint->stored[tracepoint->stored_count - 1];

	return (size_t)last->offset + last->size;
}

/* From the start of the first data of variable length that was found, to the end of the last. */
struct claimed {
	size_t start, end;
};

/*
 * Bytes that two fields share have no right order in a twin, and would multiply a payload in its
 * listing. So data must lie after the fixed fields, and before or after all that was claimed.
 */
static bool claim(const struct tracepoint *tracepoint, struct claimed *claimed, size_t offset,
		  size_t size)
{
	if (!size)
		return true;
	if (offset < fixed_size(tracepoint) ||
	    (offset < claimed->end && offset + size > claimed->start))
		return false;
	claimed->start = claimed->end ? MIN(claimed->start, offset) : offset;
	claimed->end = MAX(claimed->end, offset + size);
	return true;
}

/* Finds a field's data, unless it is outside the payload or is that of other fields. */
static inline bool locate(const struct payload *payload, const struct trace_field *field,
			  struct claimed *claimed, struct span *data)
{
	size_t offset = field->offset, size = field->size, end = payload->bytes.size;

	if (offset + size > end)
		return false;
	if (field->location == LOCATION_REST) {
		size = end - offset;
	} else if (is_dynamic(field)) {
		size_t location = (size_t)load_u32(payload->bytes.bytes + offset, payload->order);

		offset = location_base(field) + (location & UINT16_MAX);
		size = location >> LOCATION_SHIFT;
		if (offset + size > end)
			return false;
	}
	*data = (struct span){ payload->bytes.bytes + offset, size };
	return field->location == LOCATION_FIXED ||
	       claim(payload->tracepoint, claimed, offset, size);
}

static struct span text_of(struct span data)
{
	return (struct span){ data.bytes, strnlen((const char *)data.bytes, data.size) };
}

/* False if it had to stay as it is. */
static bool swap_field(const struct payload *payload, const struct trace_field *field,
		       struct claimed *claimed, uint8_t *copy)
{
	const uint8_t *start = payload->bytes.bytes;
	struct span data;

	if (is_dynamic(field) && (size_t)field->offset + field->size <= payload->bytes.size)
		swap_integer(copy + field->offset, start + field->offset, LOCATION_SIZE);
	if (!locate(payload, field, claimed, &data))
		return false;
	if (field->is_sockaddr)
		return sockaddr_swap(data, payload->order, copy + (data.bytes - start));
	if (field->unit > 1)
		swap_integers(copy + (data.bytes - start), data.bytes, data.size, field->unit);
	return field->shape != TRACE_UNKNOWN || !data.size;
}

/*
 * Whether more follows the fields than their padding, as in an event that a program defined. The
 * kernel clears the last 8 bytes before it fills a payload, and leaves any padding before them
 * stale.
 */
static bool has_undescribed_end(struct span bytes, size_t end)
{
	size_t start = MIN(align_up(end, 8), MAX(end + 8, bytes.size) - 8);

	return start < bytes.size &&
	       !span_is_zero((struct span){ bytes.bytes + start, bytes.size - start });
}

/*
 * Returns what had to stay as it is, as enum unordered. Most fields are plain numbers or text,
 * which need no locating.
 */
static unsigned swap_payload(const struct payload *payload, uint8_t *copy)
{
	const struct trace_field *field = payload->tracepoint->stored;
	const struct trace_field *end = field + payload->tracepoint->stored_count;
	const struct span bytes = payload->bytes;
	struct claimed claimed = { 0 };
	bool whole = true;

	for (; field < end; field++) {
		size_t offset = field->offset, size = field->size;
		bool inside = offset + size <= bytes.size;

		if (inside && field->shape == TRACE_NUMBER)
			swap_integer(copy + offset, bytes.bytes + offset, size);
		else if (!inside || field->shape != TRACE_TEXT || field->location != LOCATION_FIXED)
			whole &= swap_field(payload, field, &claimed, copy);
	}
	if (!whole)
		return UNORDERED_FIELD;
	return has_undescribed_end(bytes, MAX(fixed_size(payload->tracepoint), claimed.end)) ?
		       UNORDERED_RAW :
		       0;
}

static struct span sockaddr_in_order(struct arena *arena, struct span address, enum byte_order from,
				     enum byte_order to)
{
	uint8_t *copy = arena_copy(arena, address.bytes, address.size);

	if (from != to)
		sockaddr_swap(address, from, copy);
	return (struct span){ copy, address.size };
}

/* Listing. `start` is the payload's offset in the record. */

static void list_integer(struct codec *codec, const char *key, const struct trace_field *field,
			 uint64_t number, size_t offset)
{
	struct place place = { (uint32_t)offset, field->unit, .width = (uint8_t)(8 * field->unit) };

	if (field->is_signed && place.width < 64 && number > low_bits(place.width) / 2) {
		number |= ~low_bits(place.width);
		place.width = 64;
		place.gathered = true;
	}
	list_number(codec, key, number, place);
}

static void list_data(struct codec *codec, const struct trace_field *field, struct span data,
		      enum byte_order order, size_t offset)
{
	const char *key = value_keys[field->shape];

	if (field->shape == TRACE_NUMBER) {
		list_integer(codec, key, field, load_integer(data.bytes, field->unit, order),
			     offset);
	} else if (field->shape == TRACE_ARRAY) {
		codec_enter_listed(codec, key, VALUE_ARRAY);
		for (size_t at = 0; at + field->unit <= data.size; at += field->unit)
			list_integer(codec, NULL, field,
				     load_integer(data.bytes + at, field->unit, order),
				     offset + at);
		codec_leave(codec);
	} else if (field->shape == TRACE_TEXT) {
		list_span(codec, key, VALUE_TEXT, offset, text_of(data));
	} else {
		list_span(codec, key, VALUE_BYTES, offset, data);
	}
}

static void list_printed(struct codec *codec, const struct tracepoint *tracepoint,
			 const struct span *data, size_t start)
{
	struct buffer text = { 0 };

	if (print_sample_text(&text, &codec->recording->tracing, tracepoint, data))
		list_span(codec, "printed", VALUE_TEXT, start, span_of_buffer(&text));
	buffer_release(&text);
}

static void list_field(struct codec *codec, const struct payload *payload,
		       const struct trace_field *field, struct span data, size_t start)
{
	codec_enter_listed(codec, NULL, VALUE_OBJECT);
	list_span(codec, "name", VALUE_TEXT, 0, span_of_string(field->name));
	if (data.bytes) {
		size_t offset = start + (size_t)(data.bytes - payload->bytes.bytes);

		/* Twins list the same values, so an address is listed in one order. */
		if (field->is_sockaddr)
			data = sockaddr_in_order(codec->arena, data, payload->order, ORDER_LE);
		list_data(codec, field, data, payload->order, offset);
	}
	codec_leave(codec);
}

static void list_payload(struct codec *codec, const struct payload *payload, size_t start)
{
	const struct tracepoint *tracepoint = payload->tracepoint;
	struct span data[TRACE_FIELD_LIMIT];
	struct claimed claimed = { 0 };

	for (size_t i = 0; i < tracepoint->stored_count; i++)
		if (!locate(payload, &tracepoint->stored[i], &claimed, &data[i]))
			data[i] = (struct span){ 0 };
	if (tracepoint->pieces)
		list_printed(codec, tracepoint, data, start);
	codec_enter_listed(codec, "fields", VALUE_ARRAY);
	for (size_t i = 0; i < tracepoint->stored_count; i++)
		list_field(codec, payload, &tracepoint->stored[i], data[i], start);
	codec_leave(codec);
}

static void list_every_key(struct codec *codec)
{
	static const uint8_t zeros[8];

	list_span(codec, "printed", VALUE_TEXT, 0, span_of_string(""));
	codec_enter_listed(codec, "fields", VALUE_ARRAY);
	codec_enter_listed(codec, NULL, VALUE_OBJECT);
	list_span(codec, "name", VALUE_TEXT, 0, span_of_string(""));
	for (enum trace_shape shape = TRACE_NUMBER; shape <= TRACE_FIXED_ORDER; shape++)
		list_data(codec, &(struct trace_field){ .shape = shape, .unit = sizeof(zeros) },
			  (struct span){ zeros, sizeof(zeros) }, ORDER_LE, 0);
	codec_leave(codec);
	codec_leave(codec);
}

/* Writing. What the listing gives for each field is first made into that field's data. */

/* A negative number may also be given as it is listed, extended to 64 bits. */
static uint64_t given_integer(struct codec *codec, const char *key, const struct trace_field *field)
{
	unsigned width = 8U * field->unit;
	uint64_t number;

	if (field->is_signed && value_to_number(given_peek(codec, key), 64, &number) == NUMBER_OK &&
	    number >= ~(low_bits(width) / 2))
		width = 64;
	return given_number(codec, key, width);
}

static struct span given_data(struct codec *codec, const struct trace_field *field,
			      enum byte_order order)
{
	const char *key = value_keys[field->shape];
	size_t count = field->shape == TRACE_ARRAY ? value_count(given_peek(codec, key)) : 1;
	uint8_t *bytes;

	if (field->shape == TRACE_TEXT)
		return given_text(codec, key);
	if (field->shape > TRACE_TEXT)
		return given_bytes(codec, key);
	bytes = arena_take(codec->arena, count * field->unit);
	if (field->shape == TRACE_NUMBER) {
		store_integer(bytes, field->unit, given_integer(codec, key, field), order);
		return (struct span){ bytes, field->unit };
	}
	codec_enter_array(codec, key, count);
	for (size_t i = 0; i < count; i++)
		store_integer(bytes + i * field->unit, field->unit,
			      given_integer(codec, NULL, field), order);
	codec_leave(codec);
	return (struct span){ bytes, count * field->unit };
}

struct given_field {
	bool named, has_value;
	struct span data;
};

/*
 * Listings of edition 2 have the locations of synthetic events and of arrays of strings as `bytes`.
 * `raw` has those too.
 */
static bool is_location_as_bytes(const struct codec *codec, const struct tracepoint *tracepoint,
				 struct span name)
{
	if (!given_peek(codec, "bytes") || !value_member(codec->frames->given, "raw"))
		return false;
	for (size_t i = 0; i < tracepoint->field_count; i++)
		if (span_equal(name, span_of_string(tracepoint->fields[i].name)))
			return is_dynamic(&tracepoint->fields[i]) &&
			       tracepoint->fields[i].size != LOCATION_SIZE;
	return false;
}

/* Fields mostly come in order, so the search starts at `likely`. */
static void take_field(struct codec *codec, const struct payload *payload, size_t likely,
		       struct given_field *given)
{
	const struct tracepoint *tracepoint = payload->tracepoint;
	struct span name = given_text(codec, "name");

	if (is_location_as_bytes(codec, tracepoint, name)) {
		given_bytes(codec, "bytes");
		return;
	}
	for (size_t tried = 0; tried < tracepoint->stored_count; tried++) {
		size_t i = (likely + tried) % tracepoint->stored_count;
		const struct trace_field *field = &tracepoint->stored[i];

		if (given[i].named || !span_equal(name, span_of_string(field->name)))
			continue;
		given[i].named = true;
		given[i].has_value = given_peek(codec, value_keys[field->shape]);
		given[i].data = given_data(codec, field, payload->order);
		if (field->is_sockaddr)
			given[i].data =
				sockaddr_in_order(codec->arena, given[i].data,
						  sockaddr_order(given[i].data), payload->order);
		if (field->location == LOCATION_FIXED && given[i].data.size > field->size)
			codec_fail(codec, CODEC_IMPOSSIBLE, value_keys[field->shape],
				   "%zu bytes do not fit in %u", given[i].data.size, field->size);
		return;
	}
	codec_fail(codec, CODEC_IMPOSSIBLE, "name",
		   "the event has no such field, or no second one");
}

/* By the index of the field in its description. */
static struct given_field *take_fields(struct codec *codec, const struct payload *payload)
{
	size_t count = value_count(given_peek(codec, "fields"));
	size_t size = payload->tracepoint->stored_count * sizeof(struct given_field);
	struct given_field *given = memset(arena_take(codec->arena, size), 0, size);
	struct value *made = codec->frame->made;

	/* They are listed later, from the bytes. */
	codec->frame->made = NULL;
	codec_enter_array(codec, "fields", count);
	for (size_t i = 0; i < count && !codec->status; i++) {
		codec_enter_object(codec, NULL);
		take_field(codec, payload, i, given);
		codec_leave(codec);
	}
	codec_leave(codec);
	codec->frame->made = made;
	return given;
}

static void put_data(struct buffer *out, size_t offset, struct span data)
{
	if (offset + data.size > out->size)
		buffer_fill(out, 0, offset + data.size - out->size);
	if (data.size)
		memcpy(out->bytes + offset, data.bytes, data.size);
}

/* A kernel copies a task's name whole, with whatever an earlier name left after its NUL. */
static void leave_stale_bytes(struct buffer *out, const struct trace_field *field, size_t length)
{
	if (field->shape == TRACE_TEXT && field->location == LOCATION_FIXED && length < field->size)
		memset(out->bytes + field->offset + length + 1, STALE_BYTE,
		       field->size - length - 1);
}

/* As the kernel does it: dynamic data follows the fixed fields, with no alignment. */
static struct span assemble(struct codec *codec, const struct payload *payload,
			    const struct given_field *given)
{
	const struct tracepoint *tracepoint = payload->tracepoint;
	struct buffer out = { 0 };
	struct span bytes;

	buffer_fill(&out, 0, fixed_size(tracepoint));
	for (size_t i = 0; i < tracepoint->stored_count; i++) {
		const struct trace_field *field = &tracepoint->stored[i];
		size_t offset = is_dynamic(field) ? out.size : field->offset;

		put_data(&out, offset, given[i].data);
		if (has_habit(codec, HABIT_STALE_PADDING, false))
			leave_stale_bytes(&out, field, given[i].data.size);
		if (field->shape == TRACE_TEXT && field->location != LOCATION_FIXED)
			buffer_add_char(&out, 0);
		if (is_dynamic(field))
			store_integer(out.bytes + field->offset, LOCATION_SIZE,
				      (out.size - offset) << LOCATION_SHIFT |
					      (offset - location_base(field)),
				      payload->order);
		else if (!given[i].has_value && field->shape == TRACE_NUMBER &&
			 !strcmp(field->name, "common_type"))
			store_integer(out.bytes + offset, field->size, tracepoint->id,
				      payload->order);
	}
	bytes = (struct span){ arena_copy(codec->arena, out.bytes, out.size), out.size };
	buffer_release(&out);
	return bytes;
}

static bool holds(struct arena *arena, const struct payload *payload,
		  const struct given_field *given)
{
	struct claimed claimed = { 0 };

	for (size_t i = 0; i < payload->tracepoint->stored_count; i++) {
		const struct trace_field *field = &payload->tracepoint->stored[i];
		struct span data = { 0 }, wanted = given[i].data;
		bool found = locate(payload, field, &claimed, &data);

		if (found && field->shape == TRACE_TEXT)
			data = text_of(data);
		data.size -= data.size % field->unit;
		if (found && field->is_sockaddr && data.size == wanted.size)
			wanted = sockaddr_in_order(arena, wanted, sockaddr_order(wanted),
						   sockaddr_order(data));
		if (given[i].has_value && (!found || !span_equal(data, wanted)))
			return false;
	}
	return true;
}

/* With both, `raw` may be in either byte order, and gives the bytes between the fields. */
static struct span given_payload(struct codec *codec, struct payload payload)
{
	const struct given_field *given = take_fields(codec, &payload);
	struct payload other = payload;
	uint8_t *swapped;

	if (codec->status)
		return payload.bytes;
	if (!given_peek(codec, "raw"))
		return assemble(codec, &payload, given);
	if (holds(codec->arena, &payload, given))
		return payload.bytes;
	other.order = other_order(payload.order);
	swapped = arena_copy(codec->arena, other.bytes.bytes, other.bytes.size);
	swap_payload(&other, swapped);
	payload.bytes.bytes = swapped;
	if (!holds(codec->arena, &payload, given))
		codec_fail(codec, CODEC_IMPOSSIBLE, "fields",
			   "they are not what raw holds; give only one of the two");
	return payload.bytes;
}

static void reorder(struct codec *codec, const struct payload *payload, uint8_t *copy)
{
	if (!payload->tracepoint && !span_is_zero(payload->bytes))
		codec->unordered |= UNORDERED_RAW;
	if (payload->tracepoint && payload->order != codec->target.order)
		codec->unordered |= swap_payload(payload, copy);
}

void reorder_payload(uint8_t *to, struct span raw, const struct recording *recording, size_t event)
{
	const struct payload payload = { recording_tracepoint(recording, &recording->events[event]),
					 raw, recording->tracing.order };

	if (payload.tracepoint)
		swap_payload(&payload, to);
}

void code_raw_data(struct codec *codec)
{
	struct payload payload = { recording_tracepoint(codec->recording, codec->event),
				   .order = codec->recording->tracing.order };
	size_t start = codec->at + RAW_SIZE_SIZE;

	if (codec->source == FROM_LISTING) {
		payload.bytes = given_bytes(codec, "raw");
		/* It follows from the fields, so an edited listing need not bring it up to date. */
		if (payload.tracepoint)
			given_text(codec, "printed");
		if (payload.tracepoint && given_peek(codec, "fields"))
			payload.bytes = given_payload(codec, payload);
		else if (given_peek(codec, "fields"))
			codec_fail(codec, CODEC_IMPOSSIBLE, "fields",
				   "no tracing data before this sample describes its event");
	}
	payload.bytes.size = code_given_blob(codec, "raw", RAW_SIZE_SIZE, payload.bytes);
	if (codec->status)
		return;
	payload.bytes.bytes = (reading(codec) ? codec->in : codec->out->bytes) + start;
	if (reorders_contents(codec))
		reorder(codec, &payload, codec->copy + start);
	if (codec->source == FROM_NOTHING)
		list_every_key(codec);
	else if (payload.tracepoint && codec->frame->made)
		list_payload(codec, &payload, start);
}
