#include "harness/store/stored.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "harness/store/schema.h"
#include "suite/history/since.h"

struct report_reader {
	struct stored *stored;
	const char *path;
	struct buffer place; /* of the value in hand, as jq would write it */
	struct arena arena;
	struct error *error;
};

static bool read_value(struct report_reader *reader, const struct member *member, void *object,
		       const struct value *value);

static bool refuse(struct report_reader *reader, const char *wanted, const struct value *value)
{
	AUTO_FREE char *excerpt = value ? value_excerpt(value) : xstrdup("nothing");

	return fail(reader->error, EX_DATAERR, "%s: expected %s, got %s",
		    buffer_string(&reader->place), wanted, excerpt);
}

static void *address_of(const struct member *member, void *object)
{
	return (char *)object + member->slot.offset;
}

static bool is_absent(const struct value *value)
{
	return !value || value_is(value, VALUE_NULL);
}

static bool read_string(struct report_reader *reader, char **string, const struct value *value)
{
	struct buffer printable = { 0 };

	if (!value_is(value, VALUE_TEXT))
		return refuse(reader, "a string", value);
	buffer_add_printable(&printable, value->span);
	*string = buffer_detach(&printable);
	return true;
}

static bool read_words(struct report_reader *reader, struct words *words, const struct value *value)
{
	if (!value_is(value, VALUE_ARRAY))
		return refuse(reader, "an array", value);
	for_each_value(child, value) {
		char *word = NULL;

		if (!read_string(reader, &word, child))
			return false;
		words_take(words, word);
	}
	return true;
}

static bool read_release(struct report_reader *reader, unsigned *release, const struct value *value)
{
	return (value_is(value, VALUE_TEXT) &&
		release_parse((const char *)value->span.bytes, release)) ||
	       refuse(reader, "a release of Linux", value);
}

/* A name that a later perfconform added is left out. */
static bool read_set(struct report_reader *reader, const struct member *member, void *object,
		     const struct value *value)
{
	SCOPED(words) names = { 0 };
	bool ok = read_words(reader, &names, value);
	uint64_t bits = 0;

	for (size_t bit = 0; member->name_of(bit); bit++)
		bits |= (uint64_t)words_have(&names, member->name_of(bit)) << bit;
	slot_store(object, member->slot, bits);
	return ok;
}

static bool read_number(struct report_reader *reader, const struct member *member, void *object,
			const struct value *value)
{
	bool flag = member->type == MEMBER_FLAG;
	unsigned width = flag ? 1 : 8 * (unsigned)member->slot.size;
	uint64_t number;

	if (!value || value->negative || value_to_number(value, width, &number) != NUMBER_OK)
		return refuse(reader, flag ? "true or false" : "a count that fits", value);
	slot_store(object, member->slot, number);
	return true;
}

static bool read_bit(struct report_reader *reader, int *bit, const struct value *value)
{
	uint64_t number;

	*bit = NO_BIT;
	if (is_absent(value))
		return true;
	if (value->negative || value_to_number(value, 6, &number) != NUMBER_OK)
		return refuse(reader, "a bit from 0 to 63, or null", value);
	*bit = (int)number;
	return true;
}

static bool read_name(struct report_reader *reader, const struct member *member, void *object,
		      const struct value *value)
{
	SCOPED(buffer) wanted = { 0 };

	for (size_t i = 0; value_is(value, VALUE_TEXT) && i < member->name_count; i++) {
		if (span_equal(value->span, span_of_string(member->names[i]))) {
			slot_store(object, member->slot, i);
			return true;
		}
	}
	for (size_t i = 0; i < member->name_count; i++)
		buffer_printf(&wanted, "%s%s", i ? "|" : "", member->names[i]);
	return refuse(reader, buffer_string(&wanted), value);
}

static bool read_bytes(struct report_reader *reader, const struct member *member, void *object,
		       const struct value *value)
{
	struct span bytes;

	if (!value || !value_to_bytes(value, &reader->arena, &bytes) ||
	    bytes.size > member->slot.size)
		return refuse(reader, "a few bytes in hex", value);
	if (bytes.size)
		memcpy(address_of(member, object), bytes.bytes, bytes.size);
	slot_store(object, member->count, bytes.size);
	return true;
}

static bool read_child(struct report_reader *reader, const char *key, const struct member *member,
		       void *object, const struct value *value)
{
	size_t parent = reader->place.size;
	bool ok;

	buffer_printf(&reader->place, ".%s", key);
	ok = read_value(reader, member, object, value);
	reader->place.size = parent;
	return ok;
}

static bool read_object(struct report_reader *reader, const struct member *schema, void *object,
			const struct value *value)
{
	const char *fault;

	if (!value_is(value, VALUE_OBJECT))
		return refuse(reader, "an object", value);
	for (const struct member *member = schema->inside; member->key; member++) {
		const struct value *child = value_member(value, member->key);

		if ((member->required || !is_absent(child)) &&
		    !read_child(reader, member->key, member, object, child))
			return false;
	}
	if (schema->complete)
		schema->complete(object);
	fault = schema->fault_in ? schema->fault_in(object) : NULL;
	return !fault ||
	       fail(reader->error, EX_DATAERR, "%s: %s", buffer_string(&reader->place), fault);
}

/* Each element is counted before it is read, so that a failure leaves nothing unowned. */
static bool read_list(struct report_reader *reader, const struct member *list, void *object,
		      const struct value *value)
{
	size_t parent = reader->place.size, size = list->inside->slot.size, count = 0;
	char *elements = NULL;

	if (!value_is(value, VALUE_ARRAY))
		return refuse(reader, "an array", value);
	for_each_value(child, value) {
		elements = grow_array(elements, count, size);
		memset(elements + count * size, 0, size);
		memcpy(address_of(list, object), &elements, sizeof(elements));
		slot_store(object, list->count, count + 1);
		buffer_printf(&reader->place, "[%zu]", count);
		if (!read_value(reader, list->inside, elements + count++ * size, child))
			return false;
		reader->place.size = parent;
	}
	return true;
}

static bool read_files(struct report_reader *reader, struct file_result *files,
		       const struct value *value)
{
	bool any = false;

	for_each_order(order) {
		const char *key = order_name(order);
		const struct value *file =
			value_is(value, VALUE_OBJECT) ? value_member(value, key) : NULL;

		if (is_absent(file))
			continue;
		any = files[order].selected = true;
		if (!read_child(reader, key, &file_schema, &files[order], file))
			return false;
	}
	return any || refuse(reader, "an object with \"le\" or \"be\"", value);
}

static bool read_value(struct report_reader *reader, const struct member *member, void *object,
		       const struct value *value)
{
	switch (member->type) {
	case MEMBER_STRING:
		return read_string(reader, address_of(member, object), value);
	case MEMBER_WORDS:
		return read_words(reader, address_of(member, object), value);
	case MEMBER_RELEASE:
		return read_release(reader, address_of(member, object), value);
	case MEMBER_SET:
		return read_set(reader, member, object, value);
	case MEMBER_BIT:
		return read_bit(reader, address_of(member, object), value);
	case MEMBER_NAME:
		return read_name(reader, member, object, value);
	case MEMBER_BYTES:
		return read_bytes(reader, member, object, value);
	case MEMBER_OBJECT:
		return read_object(reader, member, address_of(member, object), value);
	case MEMBER_LIST:
		return read_list(reader, member, object, value);
	case MEMBER_FILES:
		return read_files(reader, address_of(member, object), value);
	default:
		return read_number(reader, member, object, value);
	}
}

static bool check_format(const struct value *report, struct error *error)
{
	const char *format = value_string_of(report, "format");
	const struct value *stated = value_member(report, "version");
	uint64_t version;

	if (!format || strcmp(format, JSON_REPORT_FORMAT) != 0)
		return fail(error, EX_DATAERR,
			    "not a report; 'perfconform run --format json=FILE' writes one");
	if (!stated || value_to_number(stated, 64, &version) != NUMBER_OK || !version)
		return fail(error, EX_DATAERR, "the report does not say which version it is");
	if (version > JSON_REPORT_VERSION)
		return fail(error, EX_DATAERR,
			    "the report is version %" PRIu64 "; this perfconform reads up to %d",
			    version, JSON_REPORT_VERSION);
	return true;
}

static bool read_report(void *context, struct value *report, struct error *error)
{
	const struct value *runs = value_member(report, "runs");
	struct report_reader *reader = context;
	struct stored *stored = reader->stored;
	bool is_older = value_number_of(report, "version") < JSON_REPORT_VERSION;
	size_t index = 0;

	if (!check_format(report, error))
		return false;
	if (!value_is(runs, VALUE_ARRAY) || !value_first(runs))
		return fail(error, EX_DATAERR, "the report has no runs");
	for_each_value(run, runs) {
		stored->paths = grow_array(stored->paths, stored->count, sizeof(*stored->paths));
		stored->paths[stored->count] = reader->path;
		APPEND(stored->runs, stored->count) = (struct results){ 0 };
		reader->place.size = 0;
		buffer_printf(&reader->place, ".runs[%zu]", index++);
		if (is_older)
			upgrade_run(run, &reader->arena);
		if (!read_value(reader, &run_schema, &stored->runs[stored->count - 1], run))
			return false;
		if (is_older)
			complete_upgraded_run(&stored->runs[stored->count - 1]);
	}
	return true;
}

bool stored_read(struct stored *stored, const char *path, struct error *error)
{
	const char *name = strcmp(path, "-") ? path : "standard input";
	struct report_reader reader = { stored, name, .error = error };
	size_t before = stored->count;
	bool ok = parse_lines_of_file(path, read_report, &reader, error);

	buffer_release(&reader.place);
	arena_release(&reader.arena);
	return ok && (stored->count > before || fail(error, EX_DATAERR, "%s is empty", name));
}

void stored_release(struct stored *stored)
{
	for (size_t i = 0; i < stored->count; i++)
		results_release(&stored->runs[i]);
	free(stored->runs);
	free(stored->paths);
	*stored = (struct stored){ 0 };
}
