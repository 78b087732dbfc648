/*
 * The zstd stream that runs through a file's compressed records. As perf writes
 * it, it is one frame that never ends, and records may straddle its pieces.
 *
 * Without libzstd only stored blocks can be read. They are all that the corpus
 * holds, which also keeps its bytes the same under any version of zstd.
 */
#ifndef GENERATORS_CONTAINER_ZSTD_H
#define GENERATORS_CONTAINER_ZSTD_H

#include "generators/base/buffer.h"

/* What one compressed record may unpack to. */
enum {
	UNPACKED_SIZE_LIMIT = 256 << 20
};

/* All zero is a new stream. */
struct unpacker {
	bool started;
	struct buffer packed;
	size_t packed_at;
	struct buffer plain;
	size_t plain_at;
	uint64_t offset; /* of the next unpacked byte */
	size_t produced; /* since the last feed */
	void *library;
	bool more; /* another step may give bytes */
	bool in_frame;
	size_t checksum_size;
};

bool is_zstd_start(struct span packed);
void unpacker_feed(struct unpacker *unpacker, struct span packed);
/* Shows at least `size` bytes, unless all that was fed gives fewer. */
bool unpacker_peek(struct unpacker *unpacker, size_t size, struct span *bytes, struct error *error);
void unpacker_release(struct unpacker *unpacker);

static inline void unpacker_skip(struct unpacker *unpacker, size_t size)
{
	unpacker->plain_at += size;
	unpacker->offset += size;
}

/* After the last whole record, any byte that is left is part of a lost one. */
static inline bool unpacker_holds_bytes(const struct unpacker *unpacker)
{
	return unpacker->plain_at < unpacker->plain.size ||
	       unpacker->packed_at < unpacker->packed.size;
}

/* All zero is a new stream of stored blocks. */
struct packer {
	bool shrink; /* really compress, if we have libzstd */
	bool started;
	void *library;
};

/* Appends the next piece of the stream. `plain` is at most FRAME_SIZE_LIMIT bytes. */
void packer_pack(struct packer *packer, struct span plain, struct buffer *out);
void packer_release(struct packer *packer);

#endif
