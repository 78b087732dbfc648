/* The layouts of perf.data, as of Linux 7.4. Each serves reading, writing and converting. */
#ifndef GENERATORS_FORMAT_LAYOUTS_H
#define GENERATORS_FORMAT_LAYOUTS_H

#include "generators/format/abi.h"
#include "generators/format/fields.h"
#include "generators/format/item.h"

/* The body of a record or a feature. */
struct layout {
	const char *name; /* the listing's kind, or the feature's name */
	const struct field *fields;
};

/* These return NULL for a number that has no layout. */
const struct layout *kernel_record_layout(uint32_t type);
const struct layout *user_record_layout(uint32_t type);
const struct layout *feature_layout(uint64_t number);
/* Whether perf sends a feature as a record, when it writes to a pipe. */
bool feature_travels_in_pipe(uint64_t number);
/* Returns -1 if no feature has this name. */
int64_t feature_number_named(const char *name);
/*
 * The empty record after a pipe's features. Its number is the first that its writer
 * did not know.
 */
extern const struct layout end_mark_layout;

/* kernel_records.c */

/* Where the body ends, in a record that a kernel may give too large a size; 0 for any other. */
size_t side_band_body_end(struct span record, uint32_t type, enum byte_order order);

/* attr.c */

/* `stored` is the room that the container gives it; 0 means as much as its size says. */
void code_attr(struct codec *codec, size_t stored);
/* The bytes that an attr takes, by the size that a listing gives it. */
size_t attr_size_of(const struct value *attr);
/* The least size that holds every member that a listing gives. */
size_t attr_size_needed(const struct value *attr);
/*
 * The first member of an exact attr with a bit that may shape samples in a way that
 * we do not know.
 */
const char *attr_unknown_flag(const struct value *attr);

/* sample.c */

void code_sample(struct codec *codec);
void code_read_values(struct codec *codec, const char *key);
/* These two go around the body of a kernel record. The first finds its event. */
void begin_sample_id(struct codec *codec);
void code_sample_id(struct codec *codec);
/* Ends the record that is read after its trailer, if that follows `body_end` and is not last. */
void leave_out_stale_bytes(struct codec *codec, size_t body_end);
/* For the bytes from `start` up to here, which no layout describes. */
void note_unordered(struct codec *codec, size_t start, enum unordered what);
/* Of the trailer, had the record one. */
size_t sample_id_size(const struct event *event);

/* branch.c */

void code_branch_stack(struct codec *codec);

/* descriptions.c */

/* The bytes of tracing data, which the listing gives under `key`, or as its events, or both. */
struct span given_tracing_data(struct codec *codec, const char *key);
void code_tracing_data(struct codec *codec, const char *key, size_t size, struct span given);

/* payload.c */

void code_raw_data(struct codec *codec);

/* register_names.c */

/* Lists the names of the registers in the mask, if the recording's machine has a table here. */
void code_register_names(struct codec *codec, uint64_t mask);

/* user_records.c */

/* The pid and build id that start a HEADER_BUILD_ID record, and an entry of the feature. */
void code_build_id(struct codec *codec);
/* The bytes that follow a whole record, outside its header's size. */
uint64_t record_payload_size(struct span record, enum byte_order order);

enum {
	BUILD_ID_SIZE = 20,
	BUILD_ID_HEAD_SIZE = 36,     /* of a record or an entry, before the name */
	OLD_BUILD_ID_HEAD_SIZE = 32, /* when it had no pid */
};

#endif
