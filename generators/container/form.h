/*
 * How a listing's values are stored: the "form" object of its "file" line. All zero
 * is the default.
 */
#ifndef GENERATORS_CONTAINER_FORM_H
#define GENERATORS_CONTAINER_FORM_H

#include "generators/format/bytes.h"
#include "generators/format/habits.h"
#include "generators/listing/value.h"

enum mode {
	MODE_FILE,
	MODE_PIPE,
	MODE_DIR,
};

enum compression {
	COMPRESS_NONE,
	COMPRESS_FIRST,	 /* PERF_RECORD_COMPRESSED */
	COMPRESS_SECOND, /* PERF_RECORD_COMPRESSED2 */
};

enum section {
	SECTION_HEADER,
	SECTION_ATTRS,
	SECTION_DATA,
	SECTION_FEATURE_TABLE,
	SECTION_FEATURES,
	SECTION_END,
	SECTION_COUNT,
};

enum damage_kind {
	DAMAGE_CUT,
	DAMAGE_ZERO,
	DAMAGE_SET,
	DAMAGE_APPEND,
};

struct damage {
	enum damage_kind kind;
	enum section section;
	uint64_t at;
	bool from_end;
	uint64_t size; /* 0 zeroes to the section's end, or sets 8 bytes */
	uint64_t value;
	struct span bytes;
};

/* So that a frame fits in a record even when it does not shrink. */
enum {
	FRAME_SIZE_LIMIT = 65000
};

struct form {
	bool word_32;
	/* The order of what the listing gives as bytes: stack dumps, and items that we cannot
	 * read. */
	bool has_order;
	enum byte_order order;
	enum mode mode;
	enum compression compression;
	uint64_t frame; /* unpacked bytes in each compressed record; 0 keeps records whole */
	uint64_t split; /* records in each file of a directory */
	bool legacy_magic;
	bool short_header; /* without the feature bitmap */
	uint64_t data_offset;
	uint64_t attr_entry; /* the least size of an entry in the attr section */
	unsigned habits;
	struct damage *damage;
	size_t damage_count;
};

static inline bool form_has_habit(const struct form *form, enum habit habit)
{
	return form->habits & habit_bit(habit);
}

/* `object` may be NULL. The form's damage lives in the arena. */
bool form_parse(struct form *form, const struct value *object, struct arena *arena,
		struct error *error);
/* The "file" line that states this form. */
struct value *form_line(const struct form *form, struct arena *arena);

/* The keys of a "form", up to a NULL. */
extern const char *const form_keys[];

#endif
