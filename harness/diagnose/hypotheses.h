/* Mistakes that a decoder can make, each as a prediction of what it would then print. */
#ifndef HARNESS_DIAGNOSE_HYPOTHESES_H
#define HARNESS_DIAGNOSE_HYPOTHESES_H

#include "generators/format/bytes.h"
#include "harness/judge/observations.h"

/* Where several fit, the first is taken for the likeliest. */
enum mistake {
	NO_SWAP,
	NEEDLESS_SWAP,
	BITFIELDS_FROM_OTHER_END,
	HALVES_EXCHANGED,
	MEMBERS_EXCHANGED,
	SWAPPED_TWICE,
	BYTES_AS_WORDS,
	FIELDS_NOT_MOVED,
	FIELDS_MOVED_TWICE,
	BITS_REVERSED,
	BITS_AND_BYTES_REVERSED,
	LAYOUT_BEFORE_3_11,
	LAYOUT_BEFORE_4_3,
	LAYOUT_BEFORE_4_14,
	LAYOUT_BEFORE_6_1,
	LAYOUT_BEFORE_6_15,
	PARTS_FROM_WRONG_END,
	READ_TOO_NARROW,
	READ_TOO_WIDE,
	TRUNCATED_TO_8,
	TRUNCATED_TO_16,
	TRUNCATED_TO_32,
	SIGN_EXTENDED,
	SIGN_EXTENDED_FROM_32,
	CLAMPED,
	THROUGH_DOUBLE,
	FIELD_NOT_SKIPPED,
	TOO_MUCH_SKIPPED,
	GEOMETRY_4X2,
	GEOMETRY_16X4,
	SLOTS_FROM_WRONG_END,
	SLOTS_REVERSED,
	ALWAYS_ZERO,
	MISTAKE_COUNT,
};

#define MISTAKE(mistake) (UINT64_C(1) << (mistake))
#define ALL_MISTAKES (MISTAKE(MISTAKE_COUNT) - 1)

/* What a number shares its word with. */
enum packing {
	PACKING_NONE = 1 << 0,
	PACKING_BITFIELD = 1 << 1, /* C bitfields, which move with the byte order */
	PACKING_PART = 1 << 2,	   /* parts of one integer, which do not */
	PACKING_SLOT = 1 << 3,	   /* branch counters */
	PACKING_BYTES = 1 << 4,	   /* no number, but text or bytes */
};

enum trait {
	WORD_WIDE = 1 << 0, /* it would affect all the fields of a word alike */
	LOSSY = 1 << 1,	    /* it only loses bits, as many another mistake would on a few values */
	SHIFT = 1 << 2,	    /* it has a free parameter, and right values do not tell against it */
};

/* One value that was compared, with what a hypothesis must know of its file. */
struct compared_value {
	const struct observation *seen;
	enum byte_order order;
	bool native;
	size_t slots;	       /* in the word, if it is a counter */
	const int32_t *shifts; /* in bytes: how far from their places others were found */
	size_t shift_count;
};

struct hypothesis {
	const char *id; /* permanent */
	/* Whether a decoder that makes this mistake would have given the answer that was seen. */
	bool (*fits)(const struct compared_value *reading, unsigned parameter);
	unsigned parameter;
	unsigned packings, traits;
	const char *statement;	 /* of the mistake, short enough for a table */
	const char *elaboration; /* goes on from the statement, with its punctuation; may be NULL */
};

extern const struct hypothesis hypotheses[MISTAKE_COUNT];

enum packing packing_of(const struct observation *seen);
/* The integer that holds a number, loaded in the file's order. */
uint64_t word_of(const struct observation *seen, enum byte_order order);
/* Whether the answer is what the record holds `distance` bytes from the right place. */
bool found_at(const struct observation *seen, enum byte_order order, int64_t distance);

/* Those of `mistakes` that would have led to this answer, whether it is right or wrong. */
uint64_t mistakes_fitting(const struct compared_value *reading, uint64_t mistakes);
uint64_t mistakes_with(enum trait trait);
/* Those that would print this many counters, whatever the file says. */
uint64_t mistakes_with_slots(size_t count);

#endif
