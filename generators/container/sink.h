/*
 * Puts items into a file, a pipe stream or a directory, laid out as perf record
 * does: header, ids, attrs, data, feature table, features. Only the attrs and the
 * features are held in memory.
 */
#ifndef GENERATORS_CONTAINER_SINK_H
#define GENERATORS_CONTAINER_SINK_H

#include "generators/base/output.h"
#include "generators/container/form.h"
#include "generators/container/header.h"
#include "generators/container/zstd.h"
#include "generators/format/item.h"

struct held_item {
	struct buffer bytes;
	struct origin origin; /* known once the sink is finished */
	bool present;
};

struct sink {
	/* The caller sets these, and zeroes the rest. */
	const char *path, *name;
	struct encoding encoding;
	struct form form;
	struct packer packer;

	struct held_item *attrs;
	size_t attr_count;
	struct held_item features[FEATURE_COUNT];
	struct extent sections[SECTION_COUNT];

	struct output main, part;
	uint32_t part_number; /* as in struct origin */
	bool in_data;
	struct buffer unpacked; /* records that wait for a compressed record */
	uint64_t unpacked_offset;
};

/*
 * perf opens "data.N" only if the dir_format feature says so. `perf record --kcore`
 * leaves it out.
 */
static inline bool sink_has_parts(const struct sink *sink)
{
	return sink->form.mode == MODE_DIR && sink->features[FEATURE_DIR_FORMAT].present;
}

bool sink_open(struct sink *sink, struct error *error);
/*
 * A record goes where its origin's `part` and `packed` say, and its offset is
 * filled in. Parts must not go back, and a file's attrs come before its records.
 */
bool sink_add(struct sink *sink, struct item *item, struct error *error);
/* The next bytes of the trace of the latest record, which has `trace_apart`. */
bool sink_add_trace(struct sink *sink, struct span bytes, struct error *error);
/* Writes the rest, applies the form's damage, and closes. */
bool sink_finish(struct sink *sink, struct error *error);
/* Always call this, after a failure too. */
void sink_release(struct sink *sink);

/* damage.c: damages the main file, which is flushed. */
bool sink_apply_damage(struct sink *sink, struct error *error);

#endif
