/* Opening a source, its attrs, and what it does about damage. */
#include "generators/container/source.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/container/parts.h"

enum {
	WARNING_LIMIT = 20
};

static void note_damage(struct source *source, const struct error *error)
{
	if (!source->damage_count++)
		source->damage = *error;
	else if (source->damage_count <= WARNING_LIMIT)
		warn_through(source->warn, "%s", error->message);
	else if (source->damage_count == WARNING_LIMIT + 1)
		warn_through(source->warn, "%s: there is more damage", source->input.name);
}

bool source_damaged(struct source *source, uint64_t offset, const char *format, ...)
{
	struct error error;
	char cause[sizeof(error.message) / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	fail(&error, EX_DATAERR, "%s: offset 0x%" PRIx64 ": %s", source->input.name, offset, cause);
	note_damage(source, &error);
	return false;
}

/* An I/O error is reported in preference to damage, since the file may be sound. */
bool source_broken(struct source *source, const struct error *error)
{
	source->damage = *error;
	source->damage_count++;
	source->stage = STAGE_DONE;
	return false;
}

bool source_peek(struct source *source, struct extent extent, const char *what, struct span *bytes)
{
	struct input *input = &source->input;
	struct error error;

	*bytes = span_of_string("");
	if (extent_is_within(extent, input->size)) {
		if (extent.size > ITEM_SIZE_LIMIT)
			return source_damaged(source, extent.offset,
					      "%s is over the limit of %d MiB", what,
					      ITEM_SIZE_LIMIT >> 20);
		if (!input_seek(input, extent.offset, &error) ||
		    !input_peek(input, (size_t)extent.size, bytes, &error))
			return source_broken(source, &error);
	}
	if (bytes->size < extent.size)
		return source_damaged(source, extent.offset,
				      "the file ends at 0x%" PRIx64 ", before the %" PRIu64
				      " bytes of %s do",
				      input->size, extent.size, what);
	bytes->size = (size_t)extent.size;
	return true;
}

char *source_describe(const struct source *source, const struct item *item)
{
	int64_t feature = item_feature_number(item, source->encoding.order);
	const char *kind = item_kind_name(item);
	struct buffer text = { 0 };

	buffer_printf(&text, "%s: offset 0x%" PRIx64, source->input.name,
		      item->origin.packed ? source->packed_at : item->origin.offset);
	if (item->origin.packed)
		buffer_printf(&text, ", unpacked 0x%" PRIx64, item->origin.offset);
	if (feature >= 0 && feature_name((uint64_t)feature))
		buffer_printf(&text, ": feature %s", feature_name((uint64_t)feature));
	else if (feature >= 0)
		buffer_printf(&text, ": feature %" PRId64, feature);
	else if (item->kind == ITEM_ATTR || item->number == RECORD_HEADER_ATTR)
		buffer_add_string(&text, ": attr");
	else
		buffer_printf(&text, ": %s record (type %" PRIu32 ")", kind, item->number);
	return buffer_detach(&text);
}

void source_reject(struct source *source, const struct item *item,
		   const struct item_context *context, const struct error *cause)
{
	AUTO_FREE char *place = source_describe(source, item);
	bool mixed = item_fits_other_order(item, context);
	struct error error;

	if (mixed)
		fail(&error, EX_DATAERR,
		     "%s: mixed byte order: it is %s-endian and the header is not, as when "
		     "perf inject rewrites a foreign file",
		     place, source->encoding.order == ORDER_LE ? "big" : "little");
	else
		fail(&error, EX_DATAERR, "%s: %s", place, cause->message);
	note_damage(source, &error);
	/* Without an attr, its samples would be read by another's layout. */
	if (mixed || !strcmp(item_kind_name(item), "attr"))
		source->stage = STAGE_DONE;
}

/* An entry is an attr, and then where its ids are. */
static bool read_attr(struct source *source, struct item *item)
{
	const struct header *header = &source->header;
	struct extent entry = { header->attrs.offset +
					source->attrs_read++ * header->attr_entry_size,
				header->attr_entry_size };
	size_t size = (size_t)entry.size - EXTENT_SIZE;
	struct extent ids;
	struct span bytes;

	if (!source_peek(source, entry, "an attr", &bytes))
		return false;
	source->held.size = 0;
	buffer_add(&source->held, bytes.bytes, MIN(size, bytes.size));
	ids = extent_parse(bytes.bytes + size, header->order);
	if (ids.size % 8 || (extent_is_within(ids, source->input.size) &&
			     ids.size > source->input.size - source->ids_size))
		return source_damaged(source, entry.offset + size,
				      "%" PRIu64 " bytes of ids are impossible", ids.size);
	if (!source_peek(source, ids, "an attr's ids", &bytes))
		return false;
	source->ids_size += ids.size;
	buffer_add(&source->held, bytes.bytes, bytes.size);
	*item = (struct item){
		.kind = ITEM_ATTR,
		.bytes = span_of_buffer(&source->held),
		.origin = { .offset = entry.offset,
			    .ids_offset = ids.offset,
			    .ids_at = (uint32_t)size },
	};
	return true;
}

/* perf has ignored this section since Linux 3.12, so a wrong one is no damage. */
static bool read_event_types(struct source *source, struct item *item)
{
	struct extent extent = source->header.event_types;

	source->stage = STAGE_EVENT_TYPES;
	if (!extent.size && !extent.offset)
		return false;
	if (extent.size % EVENT_TYPE_SIZE || extent.size > ITEM_SIZE_LIMIT ||
	    !extent_is_within(extent, source->input.size)) {
		warn_through(source->warn,
			     "%s: offset 0x38: %" PRIu64 " bytes of event types at 0x%" PRIx64
			     " cannot be read, and are left out",
			     source->input.name, extent.size, extent.offset);
		return false;
	}
	*item = (struct item){ .kind = ITEM_FEATURE,
			       .number = FEATURE_EVENT_TYPES,
			       .origin.offset = extent.offset };
	return source_peek(source, extent, "the event types", &item->bytes);
}

static void begin_records(struct source *source)
{
	struct error error;

	source->stage = STAGE_RECORDS;
	if (!input_seek(&source->input, source->header.data.offset, &error))
		source_broken(source, &error);
}

static bool next_item(struct source *source, struct item *item)
{
	const struct header *header = &source->header;

	if (source->stage == STAGE_ATTRS) {
		if (source->attrs_read * header->attr_entry_size == header->attrs.size)
			source->stage = STAGE_FEATURES;
		else if (read_attr(source, item))
			return true;
		else
			source->stage = STAGE_DONE;
	}
	if (source->stage == STAGE_FEATURES && source_next_feature(source, item))
		return true;
	if (source->stage == STAGE_FEATURES && read_event_types(source, item))
		return true;
	if (source->stage == STAGE_EVENT_TYPES)
		begin_records(source);
	return source->stage == STAGE_RECORDS && source_next_record(source, item);
}

bool source_next(struct source *source, struct item *item)
{
	if (!next_item(source, item))
		return false;
	if (item_feature_number(item, source->encoding.order) == FEATURE_COMPRESSED)
		source->announces_compression = true;
	return true;
}

static bool find_parts(struct source *source, struct error *error)
{
	SCOPED(words) names = { 0 };
	bool ok = list_parts(source->directory, &names, error);

	/* The first is "data", which is open already. */
	for (size_t i = 1; i < names.count; i++) {
		AUTO_FREE char *path = xasprintf("%s/%s", source->directory, names.words[i]);
		struct stat status;

		if (!stat(path, &status))
			source->size_total += (uint64_t)status.st_size;
		APPEND(source->parts, source->part_count) =
			(uint32_t)strtoul(names.words[i] + strlen("data."), NULL, 10);
	}
	return ok;
}

static bool open_input(struct source *source, const char *path, struct error *error)
{
	struct stat status;
	AUTO_FREE char *inner = NULL;

	if (!strcmp(path, "-") || stat(path, &status) || !S_ISDIR(status.st_mode))
		return input_open(&source->input, path, error);
	source->directory = xstrdup(path);
	source->form.mode = MODE_DIR;
	inner = xasprintf("%s/data", path);
	return input_open(&source->input, inner, error) && find_parts(source, error);
}

static void warn_of_unread_parts(const struct source *source, const char *path)
{
	const char *slash = strrchr(path, '/');
	AUTO_FREE char *part = xasprintf("%s.0", path);

	if (!source->directory && !strcmp(slash ? slash + 1 : path, "data") && !access(part, F_OK))
		warn_through(source->warn, "%s: name its directory, to read %s and the like too",
			     path, part);
}

static bool open_file(struct source *source, struct error *error)
{
	const struct header *header = &source->header;
	uint64_t entry_size = header->attr_entry_size;

	if (!input_make_seekable(&source->input, error))
		return false;
	if (header->attrs.size &&
	    (entry_size < ATTR_SIZE_FIRST + EXTENT_SIZE ||
	     entry_size > ATTR_SIZE_LIMIT + EXTENT_SIZE || header->attrs.size % entry_size))
		return fail(error, EX_DATAERR,
			    "%s: offset 0x10: attrs of %" PRIu64 " bytes each and %" PRIu64
			    " in all are impossible",
			    source->input.name, entry_size, header->attrs.size);
	if (header->data.offset < header->size || header->data.offset > INT64_MAX ||
	    header->data.size > INT64_MAX)
		return fail(error, EX_DATAERR,
			    "%s: offset 0x28: %" PRIu64 " bytes of data at 0x%" PRIx64
			    " are impossible",
			    source->input.name, header->data.size, header->data.offset);
	source->form.short_header = header->size == SHORT_HEADER_SIZE;
	source->data_end = header->data.offset + header->data.size;
	source_read_feature_table(source);
	return true;
}

bool source_open(struct source *source, const char *path, warning_handler *warn,
		 struct error *error)
{
	struct span bytes;

	*source = (struct source){ .warn = warn, .data_end = UINT64_MAX };
	if (!open_input(source, path, error) ||
	    !input_peek(&source->input, FILE_HEADER_SIZE, &bytes, error))
		return false;
	if (!header_parse(&source->header, bytes, error))
		return fail_within(error, "%s", source->input.name);
	source->encoding = (struct encoding){ source->header.order, 64 };
	source->form.legacy_magic = source->header.legacy_magic;
	if (source->header.size == PIPE_HEADER_SIZE) {
		source->form.mode = MODE_PIPE;
		source->stage = STAGE_RECORDS;
		input_skip(&source->input, PIPE_HEADER_SIZE);
	} else if (!open_file(source, error)) {
		return false;
	}
	source_survey(source);
	source->size_total += source->input.size;
	warn_of_unread_parts(source, path);
	return true;
}

double source_progress(const struct source *source)
{
	if (source->stage != STAGE_RECORDS || !source->size_total)
		return source->stage == STAGE_DONE;
	return (double)(source->size_done + source->input.offset) / (double)source->size_total;
}

bool source_close(struct source *source, struct error *error)
{
	input_close(&source->input);
	unpacker_release(&source->unpacker);
	long_trace_release(&source->trace);
	buffer_release(&source->held);
	free(source->directory);
	free(source->parts);
	if (source->damage_count)
		*error = source->damage;
	return !source->damage_count;
}
