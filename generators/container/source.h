/*
 * The items of a file, a pipe stream or a directory, in turn: attrs, features,
 * then records, with compressed ones unpacked. Damage is noted and stepped over
 * where that is safe; otherwise the items end there.
 */
#ifndef GENERATORS_CONTAINER_SOURCE_H
#define GENERATORS_CONTAINER_SOURCE_H

#include "generators/base/input.h"
#include "generators/container/form.h"
#include "generators/container/header.h"
#include "generators/container/long_trace.h"
#include "generators/container/zstd.h"
#include "generators/format/item.h"

enum stage {
	STAGE_ATTRS,
	STAGE_FEATURES,
	STAGE_EVENT_TYPES,
	STAGE_RECORDS,
	STAGE_DONE,
};

struct source {
	struct encoding encoding;
	struct form form;	 /* as far as the bytes tell; `compression` is set on meeting it */
	struct long_trace trace; /* of the latest item, if its origin has `trace_apart` */

	/* The rest is private to the container. */
	struct input input; /* the file that is being read */
	struct header header;
	enum stage stage;
	size_t attrs_read;
	uint64_t ids_size;		      /* of all attrs so far */
	struct buffer held;		      /* an item that is not in the input's window */
	struct extent features[FEATURE_BITS]; /* in the table's order */
	size_t feature_count, features_read;
	uint64_t features_size; /* of those so far */
	uint32_t next_feature;

	uint64_t data_end;	    /* UINT64_MAX: as far as the file goes */
	bool announces_compression; /* by its feature */
	struct unpacker unpacker;
	uint64_t packed_at; /* the latest compressed record */
	char *directory;
	uint32_t *parts; /* the numbers of its "data.n" files */
	size_t part_count, parts_begun;
	uint64_t size_done, size_total;

	warning_handler *warn;
	struct error damage; /* the first */
	size_t damage_count;
};

/* Close the source after a failure too. */
bool source_open(struct source *source, const char *path, warning_handler *warn,
		 struct error *error);
/* The item lasts until the next call. */
bool source_next(struct source *source, struct item *item);
/* Fails with the first damage. */
bool source_close(struct source *source, struct error *error);
double source_progress(const struct source *source);

/* Notes that the latest item does not hold together, and ends the items if more would mislead. */
void source_reject(struct source *source, const struct item *item,
		   const struct item_context *context, const struct error *cause);
/* Names the latest item and its place, for a message. The caller frees it. */
char *source_describe(const struct source *source, const struct item *item);

/* Between the files of the container. The first two return false. */

bool source_damaged(struct source *source, uint64_t offset, const char *format, ...)
	PRINTF_LIKE(3, 4);
bool source_broken(struct source *source, const struct error *error);
bool source_peek(struct source *source, struct extent extent, const char *what, struct span *bytes);

bool source_next_record(struct source *source, struct item *item);
bool is_record_header(const uint8_t *bytes, enum byte_order order);
void source_read_feature_table(struct source *source);
/* The first feature from this number on that the bitmap has. There must be one. */
uint32_t source_find_feature(const struct source *source, uint32_t from, struct encoding encoding);
bool source_next_feature(struct source *source, struct item *item);
void source_survey(struct source *source);

#endif
