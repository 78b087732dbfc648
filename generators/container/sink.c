#include "generators/container/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
	USUAL_FRAME_SIZE = 32 << 10,
	SPARE_TABLE_SIZE = 2 * EXTENT_SIZE,
	TRAILING_SIZE = 4,
};

static size_t header_size(const struct form *form)
{
	if (form->mode == MODE_PIPE)
		return PIPE_HEADER_SIZE;
	return form->short_header ? SHORT_HEADER_SIZE : FILE_HEADER_SIZE;
}

static bool open_in_directory(struct sink *sink, struct output *output, uint32_t part,
			      struct error *error)
{
	AUTO_FREE char *path = part ? xasprintf("%s/data.%" PRIu32, sink->path, part - 1) :
				      xasprintf("%s/data", sink->path);

	return output_open(output, path, sink->name, error);
}

static uint64_t attr_entry_size(const struct sink *sink)
{
	if (sink->attr_count)
		return MAX(sink->attrs[0].origin.ids_at + EXTENT_SIZE, sink->form.attr_entry);
	return sink->form.attr_entry ? sink->form.attr_entry : ATTR_SIZE_FIRST + EXTENT_SIZE;
}

static struct header header_of(const struct sink *sink)
{
	const struct held_item *event_types = &sink->features[FEATURE_EVENT_TYPES];
	struct header header = {
		.order = sink->encoding.order,
		.legacy_magic = sink->form.legacy_magic,
		.size = header_size(&sink->form),
		.attr_entry_size = attr_entry_size(sink),
		.attrs = sink->sections[SECTION_ATTRS],
		.data = sink->sections[SECTION_DATA],
		.event_types = { event_types->origin.offset, event_types->bytes.size },
	};

	for (size_t number = 0; number < FEATURE_BITS; number++)
		if (sink->features[number].present)
			bitmap_set(header.features, number, sink->encoding);
	return header;
}

bool sink_open(struct sink *sink, struct error *error)
{
	struct header header = header_of(sink);

	if (sink->form.mode == MODE_DIR && mkdir(sink->path, 0777))
		return fail_errno(error, EX_CANTCREAT, "%s", sink->name);
	if (sink->form.mode == MODE_DIR ? !open_in_directory(sink, &sink->main, 0, error) :
					  !output_open(&sink->main, sink->path, sink->name, error))
		return false;
	header_write(&sink->main.pending, &header);
	sink->sections[SECTION_HEADER].size = header.size;
	return true;
}

static void hold(struct held_item *held, const struct item *item)
{
	*held = (struct held_item){ .origin.ids_at = item->origin.ids_at, .present = true };
	buffer_add(&held->bytes, item->bytes.bytes, item->bytes.size);
}

static bool hold_attr(struct sink *sink, const struct item *item, struct error *error)
{
	if (sink->in_data)
		return fail(error, EX_DATAERR, "an attr must come before the first record");
	if (sink->attr_count && item->origin.ids_at != sink->attrs[0].origin.ids_at)
		return fail(error, EX_DATAERR,
			    "size: %" PRIu32
			    ", but a file's attrs have one size, and the first has %" PRIu32,
			    item->origin.ids_at, sink->attrs[0].origin.ids_at);
	hold(&APPEND(sink->attrs, sink->attr_count), item);
	return true;
}

static bool hold_feature(struct sink *sink, const struct item *item, struct error *error)
{
	if (item->number == FEATURE_EVENT_TYPES && sink->in_data)
		return fail(error, EX_DATAERR, "this feature must come before the first record");
	if (item->number != FEATURE_EVENT_TYPES && sink->form.short_header)
		return fail(error, EX_DATAERR, "a header of %d bytes has no room for features",
			    SHORT_HEADER_SIZE);
	if (sink->features[item->number].present)
		return fail(
			error, EX_DATAERR,
			"the file already has this feature; to replace a scaffold's, come before the first record");
	hold(&sink->features[item->number], item);
	return true;
}

static void begin_section(struct sink *sink, enum section section)
{
	sink->sections[section].offset = output_offset(&sink->main);
}

static void end_section(struct sink *sink, enum section section)
{
	sink->sections[section].size = output_offset(&sink->main) - sink->sections[section].offset;
}

static void write_attrs(struct sink *sink)
{
	struct output *out = &sink->main;

	if (!sink->attr_count && !sink->form.attr_entry)
		return;
	for (size_t i = 0; i < sink->attr_count; i++) {
		struct held_item *attr = &sink->attrs[i];

		attr->origin.ids_offset = output_offset(out);
		buffer_add(&out->pending, attr->bytes.bytes + attr->origin.ids_at,
			   attr->bytes.size - attr->origin.ids_at);
	}
	begin_section(sink, SECTION_ATTRS);
	for (size_t i = 0; i < sink->attr_count; i++) {
		struct held_item *attr = &sink->attrs[i];
		struct extent ids = { attr->origin.ids_offset,
				      attr->bytes.size - attr->origin.ids_at };

		attr->origin.offset = output_offset(out);
		buffer_add(&out->pending, attr->bytes.bytes, attr->origin.ids_at);
		buffer_fill(&out->pending, 0,
			    (size_t)attr_entry_size(sink) - EXTENT_SIZE - attr->origin.ids_at);
		extent_write(&out->pending, ids, sink->encoding.order);
	}
	end_section(sink, SECTION_ATTRS);
}

static void write_body(struct sink *sink, struct held_item *feature)
{
	if (!feature->present)
		return;
	feature->origin.offset = output_offset(&sink->main);
	buffer_add(&sink->main.pending, feature->bytes.bytes, feature->bytes.size);
}

/* The form's data_offset is a least one: attrs that need more room get it. */
static bool begin_data(struct sink *sink, struct error *error)
{
	if (sink->in_data || sink->form.mode == MODE_PIPE)
		return true;
	sink->in_data = true;
	if (!form_has_habit(&sink->form, HABIT_ATTRS_LAST))
		write_attrs(sink);
	write_body(sink, &sink->features[FEATURE_EVENT_TYPES]);
	if (output_offset(&sink->main) < sink->form.data_offset &&
	    !output_extend(&sink->main, sink->form.data_offset, error))
		return false;
	begin_section(sink, SECTION_DATA);
	return true;
}

static struct output *record_output(struct sink *sink)
{
	return sink->part_number ? &sink->part : &sink->main;
}

static void write_compressed_record(struct sink *sink, struct span plain)
{
	bool second = sink->form.compression == COMPRESS_SECOND;
	struct buffer *out = &record_output(sink)->pending;
	size_t start = out->size, header = RECORD_HEADER_SIZE + (second ? 8 : 0), packed;
	enum byte_order order = sink->encoding.order;

	buffer_fill(out, 0, header);
	packer_pack(&sink->packer, plain, out);
	packed = out->size - start - header;
	if (second) {
		buffer_fill(out, 0, align_up(packed, 8) - packed);
		store_u64(out->bytes + start + RECORD_HEADER_SIZE, packed, order);
	}
	store_integer(out->bytes + start, 4, second ? RECORD_COMPRESSED2 : RECORD_COMPRESSED,
		      order);
	store_integer(out->bytes + start + RECORD_SIZE_OFFSET, 2, out->size - start, order);
}

/* Writes full frames; and with `all`, what is left too. */
static void pack(struct sink *sink, bool all)
{
	size_t frame = sink->form.frame ? (size_t)sink->form.frame : FRAME_SIZE_LIMIT, done = 0;
	struct buffer *unpacked = &sink->unpacked;

	while (unpacked->size - done >= (all ? 1 : frame)) {
		size_t size = MIN(unpacked->size - done, frame);

		write_compressed_record(sink, (struct span){ unpacked->bytes + done, size });
		done += size;
	}
	if (done)
		buffer_drop_front(unpacked, done);
}

static bool begin_part(struct sink *sink, uint32_t part, struct error *error)
{
	pack(sink, true);
	packer_release(&sink->packer);
	sink->unpacked_offset = 0;
	if (sink->part_number && !output_close(&sink->part, error))
		return false;
	sink->part_number = part;
	return open_in_directory(sink, &sink->part, part, error);
}

/* A pipe's sections run from the first record of their sort to the last. */
static void extend_pipe_section(struct sink *sink, uint32_t type, uint64_t start)
{
	enum section section = SECTION_DATA;

	if (type == RECORD_HEADER_ATTR || type == RECORD_HEADER_FEATURE)
		section = type == RECORD_HEADER_ATTR ? SECTION_ATTRS : SECTION_FEATURES;
	if (!sink->sections[section].offset)
		sink->sections[section].offset = start;
	end_section(sink, section);
}

static bool add_record(struct sink *sink, struct item *item, struct error *error)
{
	struct output *out;

	if (!begin_data(sink, error) ||
	    (item->origin.part != sink->part_number && !begin_part(sink, item->origin.part, error)))
		return false;
	out = record_output(sink);
	if (sink->unpacked.size &&
	    (!item->origin.packed ||
	     (!sink->form.frame && sink->unpacked.size + item->bytes.size > USUAL_FRAME_SIZE)))
		pack(sink, true);
	item->origin.offset = output_offset(out);
	if (!item->origin.packed)
		buffer_add(&out->pending, item->bytes.bytes, item->bytes.size);
	if (sink->form.mode == MODE_PIPE)
		extend_pipe_section(sink, item->number, item->origin.offset);
	if (item->origin.packed) {
		item->origin.offset = sink->unpacked_offset;
		sink->unpacked_offset += item->bytes.size;
		buffer_add(&sink->unpacked, item->bytes.bytes, item->bytes.size);
		pack(sink, false);
	}
	return output_drain(out, error);
}

bool sink_add(struct sink *sink, struct item *item, struct error *error)
{
	if (item->kind == ITEM_RECORD)
		return add_record(sink, item, error);
	return item->kind == ITEM_ATTR ? hold_attr(sink, item, error) :
					 hold_feature(sink, item, error);
}

bool sink_add_trace(struct sink *sink, struct span bytes, struct error *error)
{
	return output_write(record_output(sink), bytes, error);
}

/* The table comes first, and is filled in once the bodies have their places. */
static void write_features(struct sink *sink)
{
	bool backwards = form_has_habit(&sink->form, HABIT_FEATURES_OUT_OF_ORDER);
	struct buffer *out = &sink->main.pending, table = { 0 };
	struct held_item *features = sink->features;
	size_t table_at = out->size;

	begin_section(sink, SECTION_FEATURE_TABLE);
	for (size_t number = 0; number < FEATURE_BITS; number++)
		buffer_fill(out, 0, features[number].present ? EXTENT_SIZE : 0);
	end_section(sink, SECTION_FEATURE_TABLE);
	if (form_has_habit(&sink->form, HABIT_SPARE_TABLE_ENTRIES))
		buffer_fill(out, form_has_habit(&sink->form, HABIT_STALE_PADDING) ? STALE_BYTE : 0,
			    SPARE_TABLE_SIZE);
	begin_section(sink, SECTION_FEATURES);
	for (size_t i = 0; i < FEATURE_BITS; i++)
		write_body(sink, &features[backwards ? FEATURE_BITS - 1 - i : i]);
	end_section(sink, SECTION_FEATURES);
	for (const struct held_item *each = features; each < features + FEATURE_BITS; each++)
		if (each->present)
			extent_write(&table,
				     (struct extent){ each->origin.offset, each->bytes.size },
				     sink->encoding.order);
	if (table.size)
		memcpy(out->bytes + table_at, table.bytes, table.size);
	buffer_release(&table);
}

static bool rewrite_header(struct sink *sink, struct error *error)
{
	struct header header = header_of(sink);
	SCOPED(buffer) bytes = { 0 };

	header_write(&bytes, &header);
	return output_overwrite(&sink->main, 0, span_of_buffer(&bytes), error);
}

bool sink_finish(struct sink *sink, struct error *error)
{
	if (!begin_data(sink, error))
		return false;
	pack(sink, true);
	/* perf refuses a directory that announces parts and has none. */
	if (sink_has_parts(sink) && !sink->part_number && !begin_part(sink, 1, error))
		return false;
	if (sink->part_number && !output_close(&sink->part, error))
		return false;
	if (sink->sections[SECTION_DATA].offset)
		end_section(sink, SECTION_DATA);
	if (sink->form.mode != MODE_PIPE) {
		write_features(sink);
		if (form_has_habit(&sink->form, HABIT_ATTRS_LAST))
			write_attrs(sink);
		if (form_has_habit(&sink->form, HABIT_TRAILING_BYTES))
			buffer_fill(&sink->main.pending, STALE_BYTE, TRAILING_SIZE);
		if (!rewrite_header(sink, error))
			return false;
	}
	begin_section(sink, SECTION_END);
	return output_flush(&sink->main, error) && sink_apply_damage(sink, error) &&
	       output_close(&sink->main, error);
}

void sink_release(struct sink *sink)
{
	for (size_t i = 0; i < sink->attr_count; i++)
		buffer_release(&sink->attrs[i].bytes);
	for (size_t number = 0; number < FEATURE_COUNT; number++)
		buffer_release(&sink->features[number].bytes);
	free(sink->attrs);
	buffer_release(&sink->unpacked);
	packer_release(&sink->packer);
	output_abandon(&sink->main);
	output_abandon(&sink->part);
}
