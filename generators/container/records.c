/* Cuts the data into records, through compression and across the files of a directory. */
#include <inttypes.h>
#include <stdlib.h>

#include "generators/container/source.h"
#include "generators/format/layouts.h"

enum {
	MESSAGES_SIZE_LIMIT = 64 << 10,
};

enum record_step {
	STEP_RECORD,
	STEP_AGAIN,
	STEP_END, /* of this file, or of what is unpacked so far */
	STEP_FAILED,
};

static uint32_t type_of(const uint8_t *header, enum byte_order order)
{
	return (uint32_t)load_u32(header, order);
}

static size_t size_of(const uint8_t *header, enum byte_order order)
{
	return (size_t)load_integer(header + RECORD_SIZE_OFFSET, 2, order);
}

bool is_record_header(const uint8_t *bytes, enum byte_order order)
{
	return type_of(bytes, order) && size_of(bytes, order) >= RECORD_HEADER_SIZE;
}

/* With no size to trust, nothing says where the next record starts. */
static ALWAYS_INLINE bool check_header(struct source *source, const uint8_t *header,
				       uint64_t offset)
{
	enum byte_order order = source->encoding.order;

	if (type_of(header, order) > UINT16_MAX && is_swapped_record_type(type_of(header, order)))
		return source_damaged(
			source, offset,
			"mixed byte order: this record is %s-endian and the header is not",
			order == ORDER_LE ? "big" : "little");
	if (size_of(header, order) < RECORD_HEADER_SIZE)
		return source_damaged(source, offset, "a record size of %zu is impossible",
				      size_of(header, order));
	return true;
}

static bool is_text(struct span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		if (bytes.bytes[i] < ' ' &&
		    (!bytes.bytes[i] || !strchr("\t\n\r\033", bytes.bytes[i])))
			return false;
	return true;
}

/* No record's type is made of letters. */
static bool ends_in_messages(struct source *source, struct span start)
{
	struct error error;
	struct span rest;

	if (source->form.mode != MODE_PIPE || start.size < RECORD_HEADER_SIZE ||
	    !is_text((struct span){ start.bytes, RECORD_HEADER_SIZE }) ||
	    !input_peek(&source->input, MESSAGES_SIZE_LIMIT, &rest, &error) ||
	    rest.size >= MESSAGES_SIZE_LIMIT || !is_text(rest))
		return false;
	warn_through(source->warn,
		     "%s: offset 0x%" PRIx64 ": the stream ends in %zu bytes of text, "
		     "as when perf record's messages are saved with 2>&1",
		     source->input.name, source->input.offset, rest.size);
	return true;
}

static bool note_overrun(struct source *source, uint64_t size)
{
	return source_damaged(source, source->input.offset,
			      "a record of %" PRIu64
			      " bytes runs past the end of the data, at 0x%" PRIx64,
			      size, source->data_end);
}

/* The record at `offset` has only `size` of its bytes. */
static bool note_cut(struct source *source, uint64_t offset, uint64_t size)
{
	if (source->data_end != UINT64_MAX)
		return source_damaged(source, offset,
				      "the file ends at 0x%" PRIx64
				      ", but its data should reach 0x%" PRIx64,
				      source->input.size, source->data_end);
	return source_damaged(source, offset, "the file ends %" PRIu64 " bytes into a record",
			      size);
}

/* Shows exactly `size` bytes of the data, or notes why not. */
static ALWAYS_INLINE bool peek_data(struct source *source, uint64_t size, struct span *bytes)
{
	struct input *input = &source->input;
	struct error error;

	*bytes = span_of_string("");
	if (size > source->data_end - input->offset)
		return note_overrun(source, size);
	if (size > ITEM_SIZE_LIMIT)
		return source_damaged(source, input->offset,
				      "a record of %" PRIu64 " bytes is over the limit of %d MiB",
				      size, ITEM_SIZE_LIMIT >> 20);
	if (!input_peek(input, (size_t)size, bytes, &error))
		return source_broken(source, &error);
	if (bytes->size < size)
		return note_cut(source, input->offset, bytes->size);
	bytes->size = (size_t)size;
	return true;
}

/* `size` is that of the record and its trace together. */
static bool read_before_long_trace(struct source *source, struct span record, uint64_t size,
				   struct item *item)
{
	struct input *input = &source->input;
	const struct origin origin = { .offset = input->offset, .trace_apart = true };
	struct error error;

	if (size > source->data_end - input->offset)
		return note_overrun(source, size);
	source->held.size = 0;
	buffer_add(&source->held, record.bytes, record.size);
	input_skip(input, record.size);
	if (!long_trace_take(&source->trace, input, size - record.size, &error))
		return source_broken(source, &error);
	if (record.size + source->trace.size < size)
		return note_cut(source, origin.offset, record.size + source->trace.size);
	*item = item_of_record(span_of_buffer(&source->held), source->encoding.order, origin);
	return true;
}

static enum record_step read_stored(struct source *source, struct item *item)
{
	enum byte_order order = source->encoding.order;
	struct input *input = &source->input;
	struct error error;
	struct span bytes;
	uint64_t payload;

	if (input->offset == source->data_end && input->offset <= input->size)
		return STEP_END;
	if (!input_peek(input, RECORD_HEADER_SIZE, &bytes, &error)) {
		source_broken(source, &error);
		return STEP_FAILED;
	}
	if ((!bytes.size && source->data_end == UINT64_MAX) || ends_in_messages(source, bytes))
		return STEP_END;
	if (!peek_data(source, RECORD_HEADER_SIZE, &bytes) ||
	    !check_header(source, bytes.bytes, input->offset) ||
	    !peek_data(source, size_of(bytes.bytes, order), &bytes))
		return STEP_FAILED;
	payload = MIN(record_payload_size(bytes, order), UINT64_MAX - bytes.size);
	if (payload > TRACE_PIECE_SIZE && type_of(bytes.bytes, order) == RECORD_AUXTRACE)
		return read_before_long_trace(source, bytes, bytes.size + payload, item) ?
			       STEP_RECORD :
			       STEP_FAILED;
	if (payload && !peek_data(source, bytes.size + payload, &bytes))
		return STEP_FAILED;
	*item = item_of_record(bytes, order, (struct origin){ .offset = input->offset });
	input_skip(input, bytes.size);
	return STEP_RECORD;
}

/* Takes the record if it is a compressed one, and not a vendor's of the same number. */
static enum record_step feed_unpacker(struct source *source, const struct item *item)
{
	struct span packed = { item->bytes.bytes + RECORD_HEADER_SIZE,
			       item->bytes.size - RECORD_HEADER_SIZE };
	uint64_t size = packed.size;

	if (item->number == RECORD_COMPRESSED2 && packed.size >= 8) {
		size = load_u64(packed.bytes, source->encoding.order);
		packed = (struct span){ packed.bytes + 8, packed.size - 8 };
	} else if (item->number != RECORD_COMPRESSED) {
		return STEP_RECORD;
	}
	if (!source->form.compression && !source->announces_compression && !is_zstd_start(packed))
		return STEP_RECORD;
	if (size > packed.size) {
		source_damaged(source, item->origin.offset,
			       "%" PRIu64 " compressed bytes are impossible in a record of %zu",
			       size, item->bytes.size);
		return STEP_FAILED;
	}
	packed.size = (size_t)size;
	source->form.compression =
		item->number == RECORD_COMPRESSED ? COMPRESS_FIRST : COMPRESS_SECOND;
	source->packed_at = item->origin.offset;
	unpacker_feed(&source->unpacker, packed);
	return STEP_AGAIN;
}

static enum record_step peek_unpacked(struct source *source, size_t size, struct span *bytes)
{
	struct error error;

	if (unpacker_peek(&source->unpacker, size, bytes, &error))
		return bytes->size < size ? STEP_END : STEP_RECORD;
	source_damaged(source, source->packed_at, "compressed record: %s", error.message);
	return STEP_FAILED;
}

static enum record_step read_unpacked(struct source *source, struct item *item)
{
	enum byte_order order = source->encoding.order;
	struct span bytes;
	enum record_step step = peek_unpacked(source, RECORD_HEADER_SIZE, &bytes);

	if (step != STEP_RECORD)
		return step;
	if (!check_header(source, bytes.bytes, source->packed_at))
		return STEP_FAILED;
	step = peek_unpacked(source, size_of(bytes.bytes, order), &bytes);
	if (step != STEP_RECORD)
		return step;
	bytes.size = size_of(bytes.bytes, order);
	*item = item_of_record(
		bytes, order, (struct origin){ .offset = source->unpacker.offset, .packed = true });
	unpacker_skip(&source->unpacker, bytes.size);
	return STEP_RECORD;
}

static enum record_step read_record(struct source *source, struct item *item)
{
	enum record_step step = source->unpacker.started ? read_unpacked(source, item) : STEP_END;

	if (step != STEP_END)
		return step;
	step = read_stored(source, item);
	if (step == STEP_END && unpacker_holds_bytes(&source->unpacker))
		source_damaged(source, source->packed_at,
			       "the compressed data ends inside a record");
	return step == STEP_RECORD ? feed_unpacker(source, item) : step;
}

/* Each file of a directory is a run of records of its own, so damage to one spares the rest. */
static bool begin_next_part(struct source *source)
{
	struct error error;
	AUTO_FREE char *path = NULL;

	if (source->stage == STAGE_DONE || source->parts_begun == source->part_count)
		return false;
	source->size_done += source->input.size;
	source->data_end = UINT64_MAX;
	unpacker_release(&source->unpacker);
	input_close(&source->input);
	path = xasprintf("%s/data.%" PRIu32, source->directory,
			 source->parts[source->parts_begun++]);
	return input_open(&source->input, path, &error) || source_broken(source, &error);
}

bool source_next_record(struct source *source, struct item *item)
{
	enum record_step step;

	while ((step = read_record(source, item)) != STEP_RECORD) {
		if (step != STEP_AGAIN && !begin_next_part(source)) {
			source->stage = STAGE_DONE;
			return false;
		}
	}
	if (source->parts_begun)
		item->origin.part = source->parts[source->parts_begun - 1] + 1;
	return true;
}
