#include "harness/judge/alteration.h"

#include <ctype.h>
#include <fnmatch.h>

#include "generators/format/payload_layout.h"
#include "generators/reader.h"

enum {
	/* The last numbers of a wide field are markers: "no pid", or a callchain's contexts. */
	MARKERS = 4095,
};

/* As a time it is some seconds, and as an address it is in another mapping. */
static const uint64_t large_step = 0x123456789;

bool field_is_alterable(const struct key *field)
{
	/* The generator checks the fields that decide a layout, but cannot check these. */
	static const char *const fixed[] = {
		"*.id",
		"*.ids",
		"*.identifier",
		"sample.fields.name",
		"feature.*.number",
		"feature.compressed.type",
		"feature.dir_format.*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
		if (!fnmatch(fixed[i], field->path, 0))
			return false;
	return true;
}

/* A tracepoint's payload starts with the id of its description. */
static bool is_payload_id(const struct value *element)
{
	return !element->key && value_has_text(element, "name", "common_type");
}

typedef void leaf_visitor(void *context, const struct key *field, struct value *leaf);

static void visit_leaves(const struct value *parent, const struct key *key, leaf_visitor *visit,
			 void *context)
{
	for_each_value(child, parent) {
		const struct key *own = child->key ? key_child(key, child->key) : key;

		if (!own || is_payload_id(child))
			continue;
		if (child->type >= VALUE_ARRAY)
			visit_leaves(child, own, visit, context);
		else if (key_is_field(own))
			visit(context, own, child);
	}
}

static void mark_field(void *fields, const struct key *field, struct value *leaf)
{
	(void)leaf;
	if (!selection_of(fields, field))
		selection_mark(fields, field, SELECTED);
}

void mark_fields_of(const struct value *line, struct selection *fields)
{
	const struct key *key = key_of_line(line);

	if (key)
		visit_leaves(line, key, mark_field, fields);
}

/* Each step keeps numbers in their order, and the small one stays below any limit that they had. */
static uint64_t altered_number(uint64_t number, unsigned width, enum alteration_step step)
{
	uint64_t most = low_bits(width);

	if (width >= 32 && number > most - MARKERS)
		return number;
	if (step == STEP_SMALL)
		return number ? number - 1 : 1;
	return (number + (large_step & most >> 1)) & most;
}

/* A digit stays a digit, and a letter a letter. */
static void alter_text(uint8_t *text, size_t size, enum alteration_step step)
{
	for (size_t i = 0; i < size; i++) {
		uint8_t *character = &text[step == STEP_SMALL ? size - 1 - i : i];

		if (isalnum(*character)) {
			*character = (uint8_t)(*character + (isalnum(*character - 1) ? -1 : 1));
			return;
		}
	}
}

/* A payload's own header, if it has one, is at its start. */
static void alter_bytes(uint8_t *bytes, size_t size, enum alteration_step step)
{
	for (size_t i = step == STEP_SMALL ? size / 2 : 0; i < size; i++)
		bytes[i] ^= 1;
}

struct rewriter {
	struct alteration *alteration;
	struct selection fields;
	struct arena arena;
};

static void alter_leaf(void *context, const struct key *field, struct value *leaf)
{
	struct rewriter *rewriter = context;
	enum alteration_step step = rewriter->alteration->step;
	const struct value old = *leaf;

	if (!selection_of(&rewriter->fields, field))
		return;
	if (leaf->type == VALUE_NUMBER) {
		leaf->number = altered_number(
			old.number, old.place.width ? old.place.width : field->width, step);
		rewriter->alteration->changed += leaf->number != old.number;
	} else if (leaf->type != VALUE_NULL && old.span.size) {
		uint8_t *bytes = arena_copy(&rewriter->arena, old.span.bytes, old.span.size);

		(leaf->type == VALUE_TEXT ? alter_text : alter_bytes)(bytes, old.span.size, step);
		leaf->span.bytes = bytes;
		rewriter->alteration->changed += !span_equal(leaf->span, old.span);
	}
}

/* Some bits are listed twice, in parts and whole. Only one is kept, and the other follows it. */
static void drop_duplicate(struct value *object, const struct key *key,
			   const struct selection *fields, const char *parts, const char *whole)
{
	if (value_member(object, parts) && value_member(object, whole))
		value_remove(object, selection_of(fields, key_child(key, parts)) ? whole : parts);
}

static void drop_duplicates(struct value *line, const struct key *key,
			    const struct selection *fields)
{
	const struct payload_layout *payload = payload_layout_of_line(line);

	drop_duplicate(line, key, fields, "fields", "raw");
	drop_duplicate(line, key, fields, "events", "bytes");
	drop_duplicate(line, key, fields, "events", "data");
	if (payload)
		drop_duplicate(line, key, fields, payload->key, payload->bytes_key);
	for_each_value(branch, value_member(line, "branches"))
		drop_duplicate(branch, key_child(key, "branches"), fields, "counters",
			       "counter_word");
}

static void alter_line(struct rewriter *rewriter, struct value *line)
{
	const struct key *key = key_of_line(line);

	if (!key)
		return;
	drop_duplicates(line, key, &rewriter->fields);
	visit_leaves(line, key, alter_leaf, rewriter);
}

static bool rewrite_lines(struct rewriter *rewriter, struct reader *reader,
			  struct generator *generator, struct error *error)
{
	for (const struct line *line; (line = reader_next(reader));) {
		struct value *copy;

		arena_reset(&rewriter->arena);
		copy = value_add_copy(&rewriter->arena, NULL, NULL, line->value);
		alter_line(rewriter, copy);
		if (!generator_add(generator, copy, error))
			return false;
	}
	return generator_finish(generator, error);
}

static bool rewrite(struct rewriter *rewriter, const char *from, const char *to,
		    struct error *error)
{
	struct reader *reader = reader_open(from, NULL, error);
	struct generator *generator;
	bool ok;

	if (!reader)
		return false;
	generator = generator_new(
		&(struct generation){ .path = to, .order = reader_encoding(reader).order });
	ok = rewrite_lines(rewriter, reader, generator, error);
	generator_free(generator);
	return reader_close(reader, ok ? error : IGNORED_ERROR) && ok;
}

static bool read_back(const char *path, uint64_t *size, struct error *error)
{
	struct reader *reader = reader_open(path, NULL, error);

	if (!reader)
		return false;
	reader_skim_samples(reader);
	for (const struct line *line; (line = reader_next(reader));)
		*size += line->bytes.size;
	return reader_close(reader, error);
}

bool alteration_write(struct alteration *alteration, const char *from, const char *to,
		      struct error *error)
{
	struct rewriter rewriter = { .alteration = alteration };
	bool ok;

	alteration->changed = alteration->size = 0;
	for (size_t i = 0; i < alteration->field_count; i++)
		selection_mark(&rewriter.fields, key_at(alteration->fields[i]), SELECTED);
	ok = rewrite(&rewriter, from, to, error) && read_back(to, &alteration->size, error);
	selection_release(&rewriter.fields);
	arena_release(&rewriter.arena);
	return ok;
}
