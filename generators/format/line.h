/* An exact line of a listing, with the bytes that it stands for. */
#ifndef GENERATORS_FORMAT_LINE_H
#define GENERATORS_FORMAT_LINE_H

#include "generators/format/branch.h"
#include "generators/listing/value.h"

/* Where an attr, feature or record is in a file. */
struct origin {
	uint64_t offset;
	/* A file stores an attr's ids apart: the bytes from `ids_at` on are at `ids_offset`. */
	uint64_t ids_offset;
	uint32_t ids_at;
	uint32_t part;	  /* in a directory, n + 1 for "data.n" */
	bool packed;	  /* compressed: `offset` counts the unpacked bytes */
	bool trace_apart; /* a long trace follows the record, and is not among its bytes */
};

struct line {
	struct value *value;
	struct span bytes; /* what the places in `value` refer to */
	struct origin origin;
	size_t event;	 /* the index of the attr that a sample belongs to */
	uint64_t time;	 /* of a sample, even a skimmed one; 0 if it has none */
	unsigned habits; /* that it is stored with */
	/* The key, in a record or in its attr, of a flag that we do not know; NULL if none. */
	const char *unknown_flag;
	struct branch_stack branches;
};

/* The offset in the file of one of the line's values. */
static inline uint64_t line_offset_of(const struct line *line, const struct value *value)
{
	const struct origin *origin = &line->origin;

	if (origin->ids_at && value->place.offset >= origin->ids_at)
		return origin->ids_offset + value->place.offset - origin->ids_at;
	return origin->offset + value->place.offset;
}

#endif
