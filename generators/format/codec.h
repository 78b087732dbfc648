/*
 * A cursor that walks one attr, feature or record. A layout is written once, as
 * calls of code_*(), and the codec decides what each call does:
 *
 *	from bytes	to an exact tree (dump), or to a copy in another encoding (convert)
 *	from a listing	to bytes and an exact tree (gen, and its expected result)
 *	from nothing	to a tree with every key that the layout can have (keys.h)
 *
 * Each call returns the value that it coded, so a layout can branch on it. The
 * first failure sticks: later calls do nothing and return zero.
 */
#ifndef GENERATORS_FORMAT_CODEC_H
#define GENERATORS_FORMAT_CODEC_H

#include "generators/format/habits.h"
#include "generators/format/item.h"

enum codec_source {
	FROM_BYTES,
	FROM_LISTING,
	FROM_NOTHING,
};

enum codec_status {
	CODEC_OK,
	CODEC_MISFIT,	  /* the bytes are of some other layout */
	CODEC_IMPOSSIBLE, /* a count or a size reaches past the end; any fault in a listing */
};

/* An object or array that the codec is inside. */
struct codec_frame {
	const char *key;
	bool array;
	size_t index;		/* elements taken so far */
	struct value *given;	/* of an array: its next element */
	struct value *likely;	/* of an object: the given member that should be wanted next */
	struct value *defaults; /* what stands in for members that are not given */
	struct value *made;	/* NULL if no tree is wanted */
	struct value *revisit;	/* the next element of an array that is entered again */
};

/* Where a sample's branch stack is. An offset of 0 means that there is none. */
struct stack_place {
	size_t offset, counters_offset, count;
};

enum {
	FRAME_LIMIT = 8
};

struct codec {
	enum codec_source source;
	struct encoding encoding; /* of `in`, or of `out` */
	size_t at;		  /* from the start of the item */

	const uint8_t *in;
	size_t end;
	uint8_t *copy; /* of `in`, whose numbers are rewritten in `target`; may be NULL */
	struct encoding target;
	bool reversed; /* the codec is in a region whose order is not the file's */
	enum contents contents;
	unsigned unordered; /* enum unordered: contents that could not be reordered */

	struct buffer *out; /* holds only this item */

	struct arena *arena;

	/* What layouts need to know, and what they found. */
	const struct recording *recording;
	const struct event *event;
	uint64_t misc;
	uint64_t time;		  /* of a sample */
	uint64_t user_abi;	  /* of its registers, which tells the word size of its task */
	const char *unknown_flag; /* as in struct line */
	size_t ids_at;
	size_t bits_listed;    /* of all bitmaps so far */
	size_t record_size;    /* without a payload that follows the record */
	bool bare_empty_stack; /* an empty branch stack has no hw_idx */
	bool trace_apart;      /* the trace of this AUXTRACE record is not among its bytes */
	bool opaque;	       /* some bytes have a byte order that we cannot change */
	bool has_longs;	       /* some bytes depend on the word size, without saying so */
	bool ends_in_bytes;    /* so padding would become part of a value */
	bool unpadded;	       /* the record need not end on 8 bytes */
	bool reads_otherwise;  /* the listing gives as bytes what a reader lists as values */
	unsigned habits;       /* that the item has */
	struct stack_place stack;

	enum codec_status status;
	struct error *error;

	struct codec_frame *frame;
	struct codec_frame frames[FRAME_LIMIT];
};

/* The message starts with the path of `key`, which may be NULL. */
void codec_fail(struct codec *codec, enum codec_status status, const char *key, const char *format,
		...) PRINTF_LIKE(4, 5);

/* Every condition in a layout goes through here, so that enumerate_keys() takes each way. */
static inline bool applies(const struct codec *codec, bool condition)
{
	return condition || codec->source == FROM_NOTHING;
}

static inline bool reading(const struct codec *codec)
{
	return codec->source == FROM_BYTES;
}

/*
 * Whether the item is stored in the way of a habit. In reading, `seen` says so; in writing, the
 * form does. A habit has no keys of its own, so enumerate_keys() need not take that way.
 */
static inline bool has_habit(struct codec *codec, enum habit habit, bool seen)
{
	bool has = reading(codec) ? seen : codec->recording->habits & habit_bit(habit);

	if (has)
		codec->habits |= habit_bit(habit);
	return has;
}

/* Whether the bytes that describe the recorded machine are to change their order too. */
static inline bool reorders_contents(const struct codec *codec)
{
	return codec->copy && codec->encoding.order != codec->target.order &&
	       codec->contents != CONTENTS_KEPT;
}

/* An unknown bit of sample_type may add to the trailer, so then no byte may be left before it. */
static inline bool doubts_trailer(const struct codec *codec)
{
	return reading(codec) && codec->event && codec->event->sample_id_all &&
	       codec->event->sample_type & ~(uint64_t)SAMPLE_KNOWN_BITS;
}

/* Of the bytes that are read. */
static inline size_t codec_left(const struct codec *codec)
{
	return codec->end - codec->at;
}

/* The number that comes so far ahead in the bytes that are read; 0 if there is none. */
static inline uint64_t codec_peek_at(const struct codec *codec, size_t ahead, size_t size)
{
	return reading(codec) && ahead + size <= codec_left(codec) ?
		       load_integer(codec->in + codec->at + ahead, size, codec->encoding.order) :
		       0;
}

static inline uint64_t codec_peek(const struct codec *codec, size_t size)
{
	return codec_peek_at(codec, 0, size);
}

/* A region has a byte order of its own, which converting leaves as it is. Regions do not nest. */

struct file_orders {
	enum byte_order own, target;
};

static inline struct file_orders codec_begin_region(struct codec *codec, enum byte_order order)
{
	struct file_orders file = { codec->encoding.order, codec->target.order };

	codec->reversed = order != file.own;
	codec->encoding.order = codec->target.order = order;
	return file;
}

static inline void codec_end_region(struct codec *codec, struct file_orders file)
{
	codec->reversed = false;
	codec->encoding.order = file.own;
	codec->target.order = file.target;
}

/* Objects and arrays. A null key is the next element of the array that the codec is in. */

void codec_enter_object(struct codec *codec, const char *key);
/* A listing may give fewer than `count` elements, but not more. */
void codec_enter_array(struct codec *codec, const char *key, size_t count);
/* Walks an array of objects a second time, to add members that are stored apart. */
void codec_reenter_array(struct codec *codec, const char *key, size_t count);

/* Enters an object or an array that is only listed, whatever the listing gives under its key. */
void codec_enter_listed(struct codec *codec, const char *key, enum value_type type);

static inline void codec_leave(struct codec *codec)
{
	codec->frame--;
}

/* What the listing gives. Each is zero or NULL unless the source is a listing. */

/* Only looks: the key is still to be coded. */
struct value *given_peek(const struct codec *codec, const char *key);
uint64_t given_number(struct codec *codec, const char *key, unsigned width);
struct span given_bytes(struct codec *codec, const char *key);
struct span given_text(struct codec *codec, const char *key);
/* Fails on the first key of the line that no layout took. */
void given_check_all_used(struct codec *codec, struct value *line);

/* Adding to the exact tree. These do nothing if none is wanted. */

static inline void list_number(struct codec *codec, const char *key, uint64_t number,
			       struct place place)
{
	if (codec->frame->made) {
		struct value *value =
			value_add(codec->arena, codec->frame->made, key, VALUE_NUMBER);

		value->number = number;
		value->place = place;
	}
}

void list_span(struct codec *codec, const char *key, enum value_type type, size_t offset,
	       struct span span);

/* Bytes and integers that are not listed. */

/*
 * Steps over `size` bytes and returns them, or NULL past the end. From a listing
 * they are `bytes`, and then zeros.
 */
const uint8_t *code_raw(struct codec *codec, const char *key, size_t size, struct span bytes);
/* The part of code_derived() that writes, or that fails for want of bytes to read. */
uint64_t write_derived(struct codec *codec, const char *key, size_t size, uint64_t number);

/* A count, a size or a tag. `number` is what to write; the key is for messages. */
static ALWAYS_INLINE uint64_t code_derived(struct codec *codec, const char *key, size_t size,
					   uint64_t number)
{
	size_t at = codec->at;

	if (!reading(codec) || size > codec_left(codec))
		return write_derived(codec, key, size, number);
	number = load_integer(codec->in + at, size, codec->encoding.order);
	codec->at += size;
	if (codec->copy && codec->encoding.order != codec->target.order)
		swap_integer(codec->copy + at, codec->in + at, size);
	return number;
}

/* Corrects such a number, once the listing's bytes are all written. */
void codec_patch(struct codec *codec, size_t offset, size_t size, uint64_t number);

static inline void code_padding(struct codec *codec, size_t size)
{
	code_raw(codec, NULL, size, (struct span){ 0 });
}

/* Pads to 8 bytes, but forgives a writer that did not. */
void code_alignment(struct codec *codec);
/* The bytes must end here, apart from zeros. */
void code_end(struct codec *codec);

/* Values. */

uint64_t code_number(struct codec *codec, const char *key, size_t size);
/* The stored length of an array, whose elements take at least `least` bytes each. */
size_t code_count(struct codec *codec, const char *key, size_t size, size_t least);
/* Fails, and returns 0, unless `count` times `least` bytes are left to read. */
size_t codec_check_count(struct codec *codec, const char *key, uint64_t count, size_t least);
void code_bytes(struct codec *codec, const char *key, size_t size);
/* The same, for bytes that the caller has made from the listing. */
void code_given_bytes(struct codec *codec, const char *key, size_t size, struct span given);
/* The stored length of bytes that come later. */
size_t code_length(struct codec *codec, const char *key, size_t size);
/* A size, then that many bytes, which a writer pads to end on 8 bytes. Returns the size. */
size_t code_blob(struct codec *codec, const char *key, size_t size);
/* The same, for bytes that the caller has made from the listing. */
size_t code_given_blob(struct codec *codec, const char *key, size_t size, struct span given);
void code_remaining_bytes(struct codec *codec, const char *key);
/* Text in a field of fixed size. */
void code_chars(struct codec *codec, const char *key, size_t size);
/* The same, for a name whose padding a writer may leave as it found it. */
void code_name(struct codec *codec, const char *key, size_t size);
/* Text that ends a record's body. A writer pads it to 8 bytes. */
void code_string(struct codec *codec, const char *key);
/* A feature's text: a length, then text padded to 64 bytes. */
void code_counted_string(struct codec *codec, const char *key);

enum {
	STRING_UNIT = 64
};

#endif
