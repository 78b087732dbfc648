#include "generators/container/header.h"

#include <inttypes.h>

#include "generators/base/text.h"

enum {
	MAGIC_SIZE = 8,
	SIZE_OFFSET = 8,
	ATTR_ENTRY_SIZE_OFFSET = 16,
	ATTRS_OFFSET = 24,
	DATA_OFFSET = 40,
	EVENT_TYPES_OFFSET = 56,
	FEATURES_OFFSET = 72,
	HEADER_SIZE_LIMIT = 4096,
};

/* "PERFILE2" as a number, so its bytes give the order. The legacy magic is a string. */
static const uint64_t magic = UINT64_C(0x32454c4946524550);
static const char legacy_magic[] = "PERFFILE";

struct extent extent_parse(const uint8_t *bytes, enum byte_order order)
{
	return (struct extent){ load_u64(bytes, order), load_u64(bytes + 8, order) };
}

static void add_u64(struct buffer *out, uint64_t number, enum byte_order order)
{
	store_u64(buffer_extend(out, 8), number, order);
}

void extent_write(struct buffer *out, struct extent extent, enum byte_order order)
{
	add_u64(out, extent.offset, order);
	add_u64(out, extent.size, order);
}

static bool is_header_size(uint64_t size)
{
	return size == PIPE_HEADER_SIZE || size == SHORT_HEADER_SIZE ||
	       (size >= FILE_HEADER_SIZE && size <= HEADER_SIZE_LIMIT);
}

static bool refuse_cut(size_t size, struct error *error)
{
	return fail(error, EX_DATAERR, "offset 0x%zx: %s", size,
		    size ? "the file ends inside its header" : "the file is empty");
}

static bool parse_magic(struct header *header, struct span bytes, struct error *error)
{
	SCOPED(buffer) shown = { 0 };

	header->legacy_magic = !memcmp(bytes.bytes, legacy_magic, MAGIC_SIZE);
	header->order = load_u64(bytes.bytes, ORDER_BE) == magic ? ORDER_BE : ORDER_LE;
	if (header->legacy_magic || load_u64(bytes.bytes, header->order) == magic)
		return true;
	buffer_add_printable(&shown, (struct span){ bytes.bytes, MAGIC_SIZE });
	return fail(error, EX_DATAERR, "offset 0x0: not a perf.data file: it starts with \"%s\"",
		    buffer_string(&shown));
}

static bool parse_size(struct header *header, const uint8_t *size, struct error *error)
{
	enum byte_order other = other_order(header->order);

	if (is_header_size(load_u64(size, other)) && !header->legacy_magic)
		return fail(
			error, EX_DATAERR,
			"offset 0x%x: mixed byte order: the header's size is not in its magic's order",
			SIZE_OFFSET);
	if (is_header_size(load_u64(size, other)))
		header->order = other;
	header->size = load_u64(size, header->order);
	return is_header_size(header->size) ||
	       fail(error, EX_DATAERR, "offset 0x%x: a header size of %" PRIu64 " is impossible",
		    SIZE_OFFSET, header->size);
}

bool header_parse(struct header *header, struct span bytes, struct error *error)
{
	*header = (struct header){ 0 };
	if (bytes.size < MAGIC_SIZE)
		return refuse_cut(bytes.size, error);
	if (!parse_magic(header, bytes, error))
		return false;
	if (bytes.size < PIPE_HEADER_SIZE)
		return refuse_cut(bytes.size, error);
	if (!parse_size(header, bytes.bytes + SIZE_OFFSET, error))
		return false;
	if (header->size == PIPE_HEADER_SIZE)
		return true;
	if (bytes.size < MIN(header->size, FILE_HEADER_SIZE))
		return refuse_cut(bytes.size, error);
	header->attr_entry_size = load_u64(bytes.bytes + ATTR_ENTRY_SIZE_OFFSET, header->order);
	header->attrs = extent_parse(bytes.bytes + ATTRS_OFFSET, header->order);
	header->data = extent_parse(bytes.bytes + DATA_OFFSET, header->order);
	header->event_types = extent_parse(bytes.bytes + EVENT_TYPES_OFFSET, header->order);
	if (header->size >= FILE_HEADER_SIZE)
		memcpy(header->features, bytes.bytes + FEATURES_OFFSET, sizeof(header->features));
	return true;
}

void header_write(struct buffer *out, const struct header *header)
{
	if (header->legacy_magic)
		buffer_add(out, legacy_magic, MAGIC_SIZE);
	else
		add_u64(out, magic, header->order);
	add_u64(out, header->size, header->order);
	if (header->size == PIPE_HEADER_SIZE)
		return;
	add_u64(out, header->attr_entry_size, header->order);
	extent_write(out, header->attrs, header->order);
	extent_write(out, header->data, header->order);
	extent_write(out, header->event_types, header->order);
	if (header->size == FILE_HEADER_SIZE)
		buffer_add(out, header->features, sizeof(header->features));
}
