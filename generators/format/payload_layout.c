#include "generators/format/payload_layout.h"

#include "generators/format/layouts.h"

enum {
	TYPE_SOFTWARE = 1,
	TYPE_RAW = 4, /* higher types are given out to PMUs as they register */
	RAW_SIZE_SIZE = 4,
	PADDING_LIMIT = 8,
};

static const struct payload_layout *const raw_layouts[] = { &s390_counters_layout, &s390_pai_layout,
							    &off_cpu_layout, NULL };
static const struct payload_layout *const trace_layouts[] = { &s390_sampling_layout,
							      &dispatch_log_layout, &spe_layout,
							      NULL };

static const struct payload_layout *raw_layout(const struct recording *recording,
					       const struct event *event)
{
	if (event->type == TYPE_SOFTWARE && event->config == CONFIG_BPF_OUTPUT)
		return event->name && !strcmp(event->name, "offcpu-time") ? &off_cpu_layout : NULL;
	if (recording->arch != ARCH_S390 || event->type < TYPE_RAW)
		return NULL;
	if (event->config == CONFIG_S390_PAI_CRYPTO || event->config == CONFIG_S390_PAI_NNPA)
		return &s390_pai_layout;
	return event->config == CONFIG_S390_COUNTER_SETS ? &s390_counters_layout : NULL;
}

/* With fewer words than perf writes, the record is some other writer's, and so is the trace. */
const struct payload_layout *trace_layout(const struct recording *recording)
{
	switch (recording->trace_type) {
	case TRACE_ARM_SPE:
		return recording->trace_words >= 2 ? &spe_layout : NULL;
	case TRACE_S390_SAMPLING:
		return &s390_sampling_layout;
	case TRACE_DISPATCH_LOG:
		return recording->trace_words >= 1 ? &dispatch_log_layout : NULL;
	default:
		return NULL;
	}
}

const struct payload_layout *payload_layout_of_line(const struct value *line)
{
	const struct payload_layout *const *each =
		value_has_kind(line, "auxtrace") ? trace_layouts : raw_layouts;

	while (*each && !value_member(line, (*each)->key))
		each++;
	return *each;
}

/* In reading, no element starts at `stop` or later. */
static void code_values(struct codec *codec, const struct payload_layout *layout, size_t stop)
{
	size_t count =
		codec->source == FROM_NOTHING ? 1 : value_count(given_peek(codec, layout->key));

	if (!layout->least) {
		codec_enter_object(codec, layout->key);
		layout->code(codec);
	} else {
		codec_enter_array(codec, layout->key, count);
		while (!codec->status &&
		       (reading(codec) ? codec->at < stop && codec_left(codec) >= layout->least :
					 count-- > 0))
			layout->code(codec);
	}
	codec_leave(codec);
}

/* The payload starts at `start` of the piece's bytes, from which its values count their places. */
static bool read_from(struct payload_piece *piece, size_t start)
{
	const size_t end = piece->bytes.size;
	struct value holder = { .type = VALUE_OBJECT, .span = { 0 } };
	struct error unheard;
	struct codec codec = {
		.source = FROM_BYTES,
		.encoding.order = piece->order,
		.at = start,
		.in = piece->bytes.bytes,
		.end = end,
		.copy = piece->copy,
		.target.order = other_order(piece->order),
		.arena = piece->arena,
		.error = &unheard,
		.frames[0].made = piece->arena ? &holder : NULL,
	};

	codec.frame = codec.frames;
	code_values(&codec, piece->layout, piece->more ? end - PAYLOAD_ELEMENT_LIMIT : end);
	piece->used = piece->more ? codec.at : end;
	piece->values = holder.first;
	/* The kernel does not clear the padding of raw data. */
	return !codec.status && (piece->more || codec_left(&codec) < PADDING_LIMIT);
}

bool payload_read(struct payload_piece *piece)
{
	return read_from(piece, 0);
}

/* Whether each value that a listing gives is the one that was read. */
static bool agrees(const struct value *given, const struct value *read)
{
	const struct value *element = value_first(read);
	uint64_t number;

	if (!read)
		return false;
	if (read->type == VALUE_NUMBER)
		return value_to_number(given, read->place.width, &number) == NUMBER_OK &&
		       number == read->number;
	if (read->type == VALUE_ARRAY && value_count(given) != value_count(read))
		return false;
	for_each_value(child, given) {
		/* A key that no layout took is refused later, by its name. */
		if (child->used &&
		    !agrees(child, child->key ? value_member(read, child->key) : element))
			return false;
		element = element ? element->next : NULL;
	}
	return true;
}

static bool holds(struct codec *codec, const struct payload_layout *layout, struct span bytes,
		  enum byte_order order)
{
	SCOPED(arena) arena = { 0 };
	struct payload_piece piece = { layout, order, bytes, .arena = &arena };

	return payload_read(&piece) && agrees(given_peek(codec, layout->key), piece.values);
}

/* Bytes that do not fit stay as they are. */
static struct span from_other_order(struct codec *codec, const struct payload_layout *layout,
				    struct span bytes)
{
	struct payload_piece piece = { layout, other_order(codec->encoding.order), bytes,
				       .copy = arena_copy(codec->arena, bytes.bytes, bytes.size) };

	return payload_read(&piece) ? (struct span){ piece.copy, bytes.size } : bytes;
}

/* Takes the listing's values, and makes bytes of them. They are listed later, from the record. */
static struct span assemble(struct codec *codec, const struct payload_layout *layout)
{
	struct value *made = codec->frame->made;
	struct buffer *record = codec->out;
	SCOPED(buffer) out = { 0 };
	size_t at = codec->at;

	codec->frame->made = NULL;
	codec->out = &out;
	codec->at = 0;
	code_values(codec, layout, 0);
	codec->frame->made = made;
	codec->out = record;
	codec->at = at;
	return (struct span){ arena_copy(codec->arena, out.bytes, out.size), out.size };
}

static void refuse_other_layouts(struct codec *codec, const struct payload_layout *const *layouts,
				 const struct payload_layout *own)
{
	for (; codec->source == FROM_LISTING && *layouts; layouts++)
		if (*layouts != own && given_peek(codec, (*layouts)->key))
			codec_fail(codec, CODEC_IMPOSSIBLE, (*layouts)->key, "it needs %s",
				   (*layouts)->needs);
}

/* Beside the values, the bytes may be in either order, and give what no value states. */
static struct span given_payload(struct codec *codec, const struct payload_layout *layout)
{
	const enum byte_order order = codec->encoding.order;
	struct span bytes = given_bytes(codec, layout->bytes_key), assembled;
	bool has_bytes = given_peek(codec, layout->bytes_key);

	if (!given_peek(codec, layout->key))
		return bytes.size && codec->recording->given_in_other_order ?
			       from_other_order(codec, layout, bytes) :
			       bytes;
	assembled = assemble(codec, layout);
	if (!has_bytes)
		bytes = assembled;
	if (codec->status || holds(codec, layout, bytes, order))
		return bytes;
	if (has_bytes && holds(codec, layout, bytes, other_order(order)))
		return from_other_order(codec, layout, bytes);
	if (has_bytes)
		codec_fail(codec, CODEC_IMPOSSIBLE, layout->key,
			   "it is not what %s holds; give only one of the two", layout->bytes_key);
	codec_fail(codec, CODEC_IMPOSSIBLE, layout->key, "it would be read back as other values");
	return bytes;
}

static void describe(struct codec *codec, const struct payload_layout *layout, size_t start,
		     enum unordered unordered)
{
	struct payload_piece piece = {
		layout,
		codec->encoding.order,
		{ reading(codec) ? codec->in : codec->out->bytes, codec->at },
		.copy = layout->has_file_order && reorders_contents(codec) ? codec->copy : NULL,
		.arena = codec->frame->made ? codec->arena : NULL,
	};

	if (codec->status || (!piece.copy && !piece.arena))
		return;
	if (read_from(&piece, start)) {
		if (piece.arena)
			value_adopt(codec->frame->made, piece.values);
	} else if (piece.copy) {
		memcpy(piece.copy + start, codec->in + start, codec->at - start);
		note_unordered(codec, start, unordered);
	}
}

static void list_every_key(struct codec *codec, const struct payload_layout *const *layouts)
{
	for (; codec->source == FROM_NOTHING && *layouts; layouts++)
		code_values(codec, *layouts, 0);
}

void code_raw_payload(struct codec *codec)
{
	const struct payload_layout *layout = raw_layout(codec->recording, codec->event);
	size_t start = codec->at + RAW_SIZE_SIZE;

	refuse_other_layouts(codec, raw_layouts, layout);
	if (layout) {
		code_given_blob(codec, "raw", RAW_SIZE_SIZE, given_payload(codec, layout));
		describe(codec, layout, start, UNORDERED_RAW);
	} else {
		code_raw_data(codec);
	}
	list_every_key(codec, raw_layouts);
}

struct span given_trace(struct codec *codec)
{
	const struct payload_layout *layout = trace_layout(codec->recording);

	refuse_other_layouts(codec, trace_layouts, layout);
	return layout ? given_payload(codec, layout) : given_bytes(codec, "data");
}

void describe_trace(struct codec *codec, size_t start)
{
	const struct payload_layout *layout = trace_layout(codec->recording);

	if (layout)
		describe(codec, layout, start, UNORDERED_AUX);
	else
		note_unordered(codec, start, UNORDERED_AUX);
	list_every_key(codec, trace_layouts);
}
