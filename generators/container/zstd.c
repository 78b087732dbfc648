/* The frame and block headers are those of RFC 8878, and little-endian in every file. */
#include "generators/container/zstd.h"

#include <stdlib.h>

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "generators/format/bytes.h"

enum {
	MAGIC_SIZE = 4,
	BLOCK_HEADER_SIZE = 3,
	BLOCK_SIZE_SHIFT = 3,
	STEP_SIZE = 128 << 10,
};

/* The magic, no optional fields, and a window of 128 KiB. */
static const uint8_t frame_header[] = { 0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38 };

bool is_zstd_start(struct span packed)
{
	return packed.size >= MAGIC_SIZE && !memcmp(packed.bytes, frame_header, MAGIC_SIZE);
}

static void store_block(struct packer *packer, struct span plain, struct buffer *out)
{
	if (!packer->started)
		buffer_add(out, frame_header, sizeof(frame_header));
	packer->started = true;
	store_integer(buffer_extend(out, BLOCK_HEADER_SIZE), BLOCK_HEADER_SIZE,
		      plain.size << BLOCK_SIZE_SHIFT, ORDER_LE);
	buffer_add(out, plain.bytes, plain.size);
}

#ifdef HAVE_ZSTD

static bool unpack_step(struct unpacker *unpacker, struct error *error)
{
	ZSTD_inBuffer in = { unpacker->packed.bytes, unpacker->packed.size, unpacker->packed_at };
	ZSTD_outBuffer out = { buffer_room(&unpacker->plain, STEP_SIZE), STEP_SIZE, 0 };
	size_t status;

	if (!unpacker->library)
		unpacker->library = ZSTD_createDStream();
	if (!unpacker->library)
		return fail(error, EX_OSERR, "out of memory");
	status = ZSTD_decompressStream(unpacker->library, &out, &in);
	unpacker->packed_at = in.pos;
	unpacker->plain.size += out.pos;
	/* A full buffer may have left more inside the library. */
	unpacker->more = out.pos == out.size || in.pos < in.size;
	return !ZSTD_isError(status) ||
	       fail(error, EX_DATAERR, "zstd cannot unpack it: %s", ZSTD_getErrorName(status));
}

void packer_pack(struct packer *packer, struct span plain, struct buffer *out)
{
	size_t room = ZSTD_compressBound(plain.size);
	ZSTD_inBuffer in = { plain.bytes, plain.size, 0 };
	ZSTD_outBuffer packed = { buffer_room(out, room), room, 0 };

	if (packer->shrink && !packer->started && !packer->library)
		packer->library = ZSTD_createCStream();
	if (!packer->library) {
		store_block(packer, plain, out);
		return;
	}
	/* With this much room it can fail only for want of memory. */
	if (ZSTD_compressStream2(packer->library, &packed, &in, ZSTD_e_flush))
		out_of_memory();
	out->size += packed.pos;
}

static void release_library(void *unpacking, void *packing)
{
	ZSTD_freeDStream(unpacking);
	ZSTD_freeCStream(packing);
}

#else

enum block_type {
	BLOCK_STORED,
	BLOCK_REPEATED
};

/* These two return the bytes that they took; 0 if they need more. */
static size_t take_frame_header(struct unpacker *unpacker, struct span in)
{
	static const uint8_t content_sizes[] = { 0, 2, 4, 8 }, dictionary_sizes[] = { 0, 1, 2, 4 };
	uint8_t descriptor = in.size > MAGIC_SIZE ? in.bytes[MAGIC_SIZE] : 0;
	bool single_segment = descriptor >> 5 & 1;
	size_t size = MAGIC_SIZE + 1U + !single_segment + dictionary_sizes[descriptor & 3] +
		      MAX(content_sizes[descriptor >> 6], (size_t)single_segment);

	unpacker->checksum_size = descriptor & 4;
	unpacker->in_frame = size <= in.size;
	return unpacker->in_frame ? size : 0;
}

static size_t take_block(struct unpacker *unpacker, struct span in, uint32_t header)
{
	bool last = header & 1, stored = (header >> 1 & 3) == BLOCK_STORED;
	size_t plain_size = header >> BLOCK_SIZE_SHIFT;
	size_t size = BLOCK_HEADER_SIZE + (stored ? plain_size : 1) +
		      (last ? unpacker->checksum_size : 0);

	if (size > in.size)
		return 0;
	if (stored)
		buffer_add(&unpacker->plain, in.bytes + BLOCK_HEADER_SIZE, plain_size);
	else
		buffer_fill(&unpacker->plain, (char)in.bytes[BLOCK_HEADER_SIZE], plain_size);
	unpacker->in_frame = !last;
	return size;
}

static bool unpack_step(struct unpacker *unpacker, struct error *error)
{
	struct span in = { unpacker->packed.bytes + unpacker->packed_at,
			   unpacker->packed.size - unpacker->packed_at };
	size_t taken = 0;

	if (!unpacker->in_frame && in.size >= MAGIC_SIZE) {
		if (!is_zstd_start(in))
			return fail(error, EX_DATAERR, "it is not a zstd frame");
		taken = take_frame_header(unpacker, in);
	} else if (unpacker->in_frame && in.size >= BLOCK_HEADER_SIZE) {
		uint32_t header = (uint32_t)load_integer(in.bytes, BLOCK_HEADER_SIZE, ORDER_LE);

		if ((header >> 1 & 3) > BLOCK_REPEATED)
			return fail(error, EX_DATAERR, "this decoder was built without libzstd");
		taken = take_block(unpacker, in, header);
	}
	unpacker->packed_at += taken;
	unpacker->more = taken;
	return true;
}

void packer_pack(struct packer *packer, struct span plain, struct buffer *out)
{
	store_block(packer, plain, out);
}

static void release_library(void *unpacking, void *packing)
{
	(void)unpacking;
	(void)packing;
}

#endif

void unpacker_feed(struct unpacker *unpacker, struct span packed)
{
	buffer_drop_front(&unpacker->packed, unpacker->packed_at);
	buffer_add(&unpacker->packed, packed.bytes, packed.size);
	unpacker->packed_at = 0;
	unpacker->produced = 0;
	unpacker->started = true;
	unpacker->more = packed.size;
}

bool unpacker_peek(struct unpacker *unpacker, size_t size, struct span *bytes, struct error *error)
{
	struct buffer *plain = &unpacker->plain;

	*bytes = (struct span){ 0 };
	while (plain->size - unpacker->plain_at < size && unpacker->more) {
		size_t before = plain->size - unpacker->plain_at;

		buffer_drop_front(plain, unpacker->plain_at);
		unpacker->plain_at = 0;
		if (!unpack_step(unpacker, error))
			return false;
		unpacker->produced += plain->size - before;
		if (unpacker->produced > UNPACKED_SIZE_LIMIT)
			return fail(error, EX_DATAERR,
				    "it unpacks to more than the limit of %d MiB",
				    UNPACKED_SIZE_LIMIT >> 20);
	}
	if (plain->bytes)
		*bytes = (struct span){ plain->bytes + unpacker->plain_at,
					plain->size - unpacker->plain_at };
	return true;
}

void unpacker_release(struct unpacker *unpacker)
{
	release_library(unpacker->library, NULL);
	buffer_release(&unpacker->packed);
	buffer_release(&unpacker->plain);
	*unpacker = (struct unpacker){ 0 };
}

void packer_release(struct packer *packer)
{
	release_library(NULL, packer->library);
	*packer = (struct packer){ .shrink = packer->shrink };
}
