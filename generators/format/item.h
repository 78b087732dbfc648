/*
 * An item is the stored form of one line: an attr with its ids, a feature's body,
 * or a record with any payload that follows it. Containers move items without
 * looking inside; this is the way in.
 */
#ifndef GENERATORS_FORMAT_ITEM_H
#define GENERATORS_FORMAT_ITEM_H

#include "generators/format/abi.h"
#include "generators/format/line.h"
#include "generators/format/recording.h"

enum item_kind {
	ITEM_ATTR,
	ITEM_FEATURE,
	ITEM_RECORD, /* in a pipe stream, attrs and features are records too */
};

/* As hex, it must still fit in a line of a listing. */
enum {
	ITEM_SIZE_LIMIT = 120 << 20
};

struct item {
	enum item_kind kind;
	uint32_t number; /* the feature's, or the record's type */
	struct span bytes;
	struct origin origin;
};

static inline struct item item_of_record(struct span bytes, enum byte_order order,
					 struct origin origin)
{
	return (struct item){ ITEM_RECORD, (uint32_t)load_u32(bytes.bytes, order), bytes, origin };
}

/* How to read or write an item. */
struct item_context {
	struct encoding encoding;
	const struct recording *recording;
	struct arena *arena; /* for the line */
};

enum fit {
	FIT_EXACT,
	FIT_UNKNOWN, /* no layout fits, so it is listed as bytes */
	FIT_DAMAGED, /* there is no line; the error says why */
};

/*
 * With `skim`, a record that fits gets no tree. After FIT_UNKNOWN the error's status is 0, and its
 * message says why the item's layout does not fit; it is empty if there is no layout.
 */
enum fit item_decode(const struct item *item, const struct item_context *context, bool skim,
		     struct line *line, struct error *error);

/*
 * Writes a listing's line into `out`, which it empties first, and makes the exact
 * line. `defaults` may be NULL. The item has no origin yet.
 */
bool item_encode(struct value *given, struct value *defaults, bool pipe,
		 const struct item_context *context, struct buffer *out, struct item *item,
		 struct line *line, struct error *error);

/* Contents whose meaning we do not know, so that they keep their bytes in another order. */
enum unordered {
	UNORDERED_TRACING_DATA = 1 << 0, /* that is not whole */
	UNORDERED_RAW = 1 << 1,		 /* of an event without a description */
	UNORDERED_FIELD = 1 << 2,	 /* of a tracepoint, and of no type that we know */
	UNORDERED_AUX = 1 << 3,
	UNORDERED_TAIL = 1 << 4, /* after the last field of a sample */
};

/* The first of each kind gets a warning, which stands for the rest. NULL if none is due. */
const char *next_unordered_warning(unsigned found, unsigned *warned);

struct reordering {
	enum fit fit;
	bool opaque;	    /* part of it could not be reordered; in an attr, that part is zeroed */
	bool has_longs;	    /* it reads right only if the word size is known */
	unsigned unordered; /* enum unordered */
};

/* What a change of byte order does to tracing data, payloads and stack dumps. */
enum contents {
	CONTENTS_REORDERED,
	CONTENTS_KEPT,
	CONTENTS_WITHOUT_STACKS, /* reordered, but stack dumps become zeros */
};

/* Rewrites `copy`, which holds the item's bytes, in another encoding. It may be NULL. */
struct reordering item_reorder(const struct item *item, const struct item_context *context,
			       struct encoding target, enum contents contents, uint8_t *copy,
			       struct error *error);

/* Why a feature has no place in a file of the other byte order; NULL if it has one. */
static inline const char *reason_to_drop_reordered(struct reordering result)
{
	return result.fit == FIT_UNKNOWN || result.opaque ?
		       "dropped, since its byte order cannot be changed" :
		       NULL;
}

/* The same, from the feature itself. */
const char *reason_to_drop_feature(const struct item *item, const struct item_context *context);

/* Swaps the words of a stack dump. `abi` is that of the sample's user registers, or 0. */
void reorder_stack_dump(uint8_t *to, const uint8_t *from, size_t size, uint64_t abi);

/* Swaps the fields of a sample's raw data, if the recording describes them. `to` holds a copy. */
void reorder_payload(uint8_t *to, struct span raw, const struct recording *recording, size_t event);

/* Whether an attr or a feature was stored in the other byte order than its file's. */
bool item_fits_other_order(const struct item *item, const struct item_context *context);
/* The kind of line that an item is if it fits. */
const char *item_kind_name(const struct item *item);
/* Whether recording_learn() may need its line. */
bool item_teaches(const struct item *item);
/* The number of a feature, in a file or in a pipe's record; -1 for other items. */
int64_t item_feature_number(const struct item *item, enum byte_order order);
/* A pipe's record of a feature, as the item that a file would hold. Any other stays as it is. */
struct item item_unwrap_feature(const struct item *item, enum byte_order order);
/* Of a loose "feature" line; -1 if it names none. */
int64_t feature_number_of(const struct value *line);
bool is_end_mark_line(const struct value *line);
/* Whether a feature is an end mark, or in a layout that perf's own description does not have. */
bool feature_is_irregular(const struct line *line);
/* NULL for an unknown one. */
const char *feature_name(uint64_t number);
/* Whether a header's type is one that we know, stored in the other byte order. */
bool is_swapped_record_type(uint32_t type);

/* An object with a member for each kind, and in it every key: see keys.h. */
struct value *enumerate_keys(struct arena *arena);

#endif
