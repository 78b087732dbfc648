/* What the bytes of one file of a recording mean, in the order of their offsets. */
#ifndef HARNESS_REDUCE_LABELS_H
#define HARNESS_REDUCE_LABELS_H

#include "generators/listing/value.h"

enum label_kind {
	LABEL_HEADING, /* of a line, or of bytes that are no single value */
	LABEL_NUMBER,
	LABEL_BITFIELD, /* those of one word share its offset */
	LABEL_TEXT,
};

struct byte_label {
	enum label_kind kind;
	uint64_t offset;
	size_t size;
	const char *name;
	unsigned shift, width; /* of a bitfield */
	size_t rank;	       /* in the listing */
};

/* All zero is empty. */
struct labels {
	struct byte_label *items;
	size_t count;
	struct arena arena;
};

/*
 * Of a little-endian recording. `part` is as in struct origin, and `bytes` are that file's. What
 * is zero, compressed or damaged gets no label.
 */
void labels_collect(struct labels *labels, const char *recording, uint32_t part, struct span bytes);
void labels_release(struct labels *labels);

#endif
