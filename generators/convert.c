#include "generators/convert.h"

#include "generators/container/sink.h"
#include "generators/container/source.h"

enum {
	PROGRESS_STEP = 4 << 20,
	FRAME_SIZE = 32 << 10,
	DROP_WARNING_LIMIT = 20,
};

struct converter {
	const struct conversion *conversion;
	struct source source;
	struct sink sink;
	struct recording recording;
	struct arena arena;
	struct buffer copy;
	uint64_t since_progress;
	bool records_moved;
	unsigned unordered; /* enum unordered: what has had its warning */

	/* What was dropped with a warning, so that each type gets one. */
	uint32_t dropped_types[DROP_WARNING_LIMIT];
	size_t dropped_type_count;
};

static bool is_new_drop(struct converter *converter, uint32_t type)
{
	for (size_t i = 0; i < converter->dropped_type_count; i++)
		if (converter->dropped_types[i] == type)
			return false;
	if (converter->dropped_type_count == DROP_WARNING_LIMIT)
		return false;
	converter->dropped_types[converter->dropped_type_count++] = type;
	return true;
}

static void warn_about(const struct converter *converter, const struct item *item, const char *what)
{
	AUTO_FREE char *place = source_describe(&converter->source, item);

	warn_through(converter->conversion->warn, "%s: %s", place, what);
}

static void warn_of_unordered(struct converter *converter, const struct item *item, unsigned found)
{
	for (const char *warning; (warning = next_unordered_warning(found, &converter->unordered));)
		warn_about(converter, item, warning);
}

static bool refuse(const struct converter *converter, const struct item *item, const char *cause,
		   struct error *error)
{
	AUTO_FREE char *place = source_describe(&converter->source, item);

	return fail(error, EX_DATAERR,
		    "%s: %s, so its byte order cannot be changed; --drop-unknown leaves it out",
		    place, cause);
}

static void learn(struct converter *converter, const struct item *item,
		  const struct item_context *context)
{
	struct error error;
	struct line line;

	arena_reset(&converter->arena);
	if (item_decode(item, context, false, &line, &error) != FIT_EXACT)
		return;
	recording_learn(&converter->recording, line.value);
	/* perf unpacks each compressed record into a buffer of this size. */
	if (item_feature_number(item, context->encoding.order) == FEATURE_COMPRESSED &&
	    value_number_of(line.value, "mmap_len"))
		converter->sink.form.frame =
			MIN(value_number_of(line.value, "mmap_len"), FRAME_SIZE);
}

/* NULL if the feature can be kept. */
static const char *reason_to_drop(const struct converter *converter, struct reordering result)
{
	struct encoding from = converter->source.encoding, to = converter->sink.encoding;

	if (result.has_longs && to.order == ORDER_BE && to.word == 32 &&
	    converter->sink.form.mode == MODE_PIPE)
		return "dropped, since a pipe stream cannot say that its bitmaps have 32-bit words";
	if (result.has_longs && from.order == ORDER_BE && from.word == 32 &&
	    converter->conversion->drop_ambiguous)
		return "dropped, since a 32-bit big-endian perf writes its bitmaps against the format";
	return from.order != to.order ? reason_to_drop_reordered(result) : NULL;
}

static bool write_item(struct converter *converter, struct item *item, struct span bytes,
		       struct error *error)
{
	item->bytes = bytes;
	converter->sink.form.compression = converter->source.form.compression;
	converter->records_moved |= item->origin.packed;
	return sink_add(&converter->sink, item, error);
}

struct trace_copy {
	struct sink *sink;
	bool all_zero;
};

static bool write_piece(void *context, struct span bytes, const struct value *values,
			struct error *error)
{
	struct trace_copy *copy = context;

	(void)values;
	copy->all_zero = copy->all_zero && span_is_zero(bytes);
	return sink_add_trace(copy->sink, bytes, error);
}

/* It does to a long trace what item_reorder() does to a short one. */
static bool convert_long_trace(struct converter *converter, const struct item *item,
			       struct error *error)
{
	const struct payload_layout *layout = trace_layout(&converter->recording);
	struct long_trace *trace = &converter->source.trace;
	const enum byte_order order = converter->source.encoding.order;
	bool has_order = order != converter->sink.encoding.order &&
			 converter->conversion->contents != CONTENTS_KEPT &&
			 (!layout || layout->has_file_order);
	struct trace_reading reading = { has_order ? layout : NULL, order, .reordered = true };
	struct trace_copy copy = { &converter->sink, .all_zero = has_order };

	/* Half a trace in each order would be worse than none, so it must fit to its end. */
	if (!long_trace_read(trace, &reading, NULL, NULL, error) ||
	    !long_trace_read(trace, &reading, write_piece, &copy, error))
		return false;
	if (has_order && !reading.layout && !copy.all_zero)
		warn_of_unordered(converter, item, UNORDERED_AUX);
	return true;
}

/* A record or an attr that has bytes of unknown meaning. */
static bool convert_unknown(struct converter *converter, struct item *item,
			    struct reordering result, struct error *error)
{
	if (!converter->conversion->drop_unknown)
		return refuse(converter, item,
			      result.opaque ? "it has members that are newer than we know" :
					      "it fits no layout that we know",
			      error);
	if (result.opaque) {
		warn_about(converter, item, "its unknown members are set to zero");
		return write_item(converter, item, span_of_buffer(&converter->copy), error);
	}
	if (is_new_drop(converter, item->number))
		warn_about(converter, item,
			   "dropped, as is any other of this type that fits no layout");
	converter->records_moved = true;
	return true;
}

static bool convert_item(struct converter *converter, struct item *item, struct error *error)
{
	const struct item_context context = { converter->source.encoding, &converter->recording,
					      &converter->arena };
	bool feature = item_feature_number(item, context.encoding.order) >= 0;
	struct buffer *copy = &converter->copy;
	struct reordering result;

	copy->size = 0;
	buffer_add(copy, item->bytes.bytes, item->bytes.size);
	result = item_reorder(item, &context, converter->sink.encoding,
			      converter->conversion->contents, copy->bytes, error);
	if (result.fit == FIT_DAMAGED) {
		source_reject(&converter->source, item, &context, error);
		return true;
	}
	if (result.unordered)
		warn_of_unordered(converter, item, result.unordered);
	if (item_teaches(item))
		learn(converter, item, &context);
	if (feature && reason_to_drop(converter, result)) {
		warn_about(converter, item, reason_to_drop(converter, result));
		return true;
	}
	if (result.fit == FIT_EXACT && !result.opaque)
		return write_item(converter, item, span_of_buffer(copy), error);
	if (context.encoding.order == converter->sink.encoding.order)
		return write_item(converter, item, item->bytes, error);
	return convert_unknown(converter, item, result, error);
}

static void show_progress(struct converter *converter, uint64_t size)
{
	converter->since_progress += size;
	if (converter->since_progress >= PROGRESS_STEP && converter->conversion->progress) {
		converter->conversion->progress("Converting", source_progress(&converter->source));
		converter->since_progress = 0;
	}
}

/* perf makes do without the index, but not with one that points at the wrong bytes. */
static void drop_stale_index(struct converter *converter)
{
	struct held_item *index = &converter->sink.features[FEATURE_AUXTRACE];
	uint64_t data_offset = converter->sink.sections[SECTION_DATA].offset;

	if (!index->present ||
	    (!converter->records_moved &&
	     (!data_offset || data_offset == converter->source.form.data_offset)))
		return;
	warn_through(
		converter->conversion->warn,
		"%s: feature auxtrace: dropped, since the records that it points to have moved",
		converter->conversion->input);
	buffer_release(&index->bytes);
	index->present = false;
}

static bool convert_all(struct converter *converter, struct error *error)
{
	const struct conversion *conversion = converter->conversion;
	struct source *source = &converter->source;
	struct sink *sink = &converter->sink;
	struct item item;

	sink->path = conversion->path;
	sink->name = conversion->name ? conversion->name : conversion->path;
	sink->encoding =
		(struct encoding){ conversion->order,
				   conversion->word ? conversion->word : source->encoding.word };
	sink->form = source->form;
	sink->packer.shrink = true;
	if (!sink_open(sink, error))
		return false;
	while (!source->damage_count && source_next(source, &item)) {
		const struct item original = item;

		show_progress(converter,
			      item.origin.trace_apart ? source->trace.size : item.bytes.size);
		if (!convert_item(converter, &item, error) ||
		    (item.origin.trace_apart && !convert_long_trace(converter, &original, error)))
			return false;
	}
	drop_stale_index(converter);
	return source->damage_count || sink_finish(sink, error);
}

bool convert_recording(const struct conversion *conversion, struct error *error)
{
	AUTO_FREE struct converter *converter = xcalloc(1, sizeof(*converter));
	bool ok;

	converter->conversion = conversion;
	ok = source_open(&converter->source, conversion->input, conversion->warn, error) &&
	     convert_all(converter, error);
	ok &= source_close(&converter->source, error);
	sink_release(&converter->sink);
	recording_release(&converter->recording);
	arena_release(&converter->arena);
	buffer_release(&converter->copy);
	return ok;
}
