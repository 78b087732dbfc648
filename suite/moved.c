#include "suite/moved.h"

#include "generators/format/item.h"
#include "generators/format/layouts.h"
#include "generators/listing/parse.h"

static const struct key *field_in_pipe(const struct key *field)
{
	const struct key *line = key_line(field);

	if (line->parent != key_find("feature"))
		return field;
	return feature_travels_in_pipe((uint64_t)feature_number_named(line->name)) ? field : NULL;
}

/* A big-endian one writes the bitmaps against the format, so no reader can be held to them. */
static const struct key *field_of_32_bit_writer(const struct key *field)
{
	return key_line(field) == key_find("feature.mem_topology") ? NULL : field;
}

/* perf record keeps its own records out of the frames, and out of the files of its threads. */
static const struct key *field_of_kernel(const struct key *field)
{
	for (uint32_t type = 0; type < RECORD_USER_TYPE_START; type++)
		if (kernel_record_layout(type) &&
		    !strcmp(kernel_record_layout(type)->name, key_line(field)->path))
			return field;
	return NULL;
}

static const struct key *field_in_event_desc(const struct key *field)
{
	if (field->parent != key_find("attr"))
		return NULL;
	return key_child(key_find("feature.event_desc.events.attr"), field->name);
}

static const struct {
	const char *area, *place;
	const char *form;
	const struct key *(*field)(const struct key *plain);
} containers[CONTAINER_COUNT] = {
	[CONTAINER_PIPE] = { "pipe", "In a pipe", "{\"mode\":\"pipe\"}", field_in_pipe },
	[CONTAINER_WORD_32] = { "word-32", "From a 32-bit writer", "{\"word\":32}",
				field_of_32_bit_writer },
	/* The frames are shorter than most records, and end within a word. */
	[CONTAINER_COMPRESSED] = { "compressed", "Compressed",
				   "{\"compress\":\"compressed\",\"frame\":100}", field_of_kernel },
	[CONTAINER_DIRECTORY] = { "directory", "In a directory", "{\"mode\":\"dir\"}",
				  field_of_kernel },
	[CONTAINER_EVENT_DESC] = { "event-desc", "In the feature event_desc", "{}",
				   field_in_event_desc },
};

const char *container_area(enum container container)
{
	return containers[container].area;
}

const struct key *container_field(enum container container, const struct key *field)
{
	return containers[container].field(field);
}

struct span plain_area(const char *name)
{
	struct span area = { (const uint8_t *)name, strcspn(name, "/") };

	for (enum container container = 0; container < CONTAINER_COUNT; container++)
		if (span_equal(area, span_of_string(container_area(container))) && name[area.size])
			return (struct span){ area.bytes + area.size + 1,
					      strcspn(name + area.size + 1, "-") };
	return area;
}

static void add_case_line(struct listing *listing, enum container container,
			  const struct loaded_case *plain)
{
	AUTO_FREE char *why = xasprintf("%s: %s", containers[container].place, plain->why);
	struct value *line = listing_add(listing, "case"), *focus;

	value_add_string(&listing->arena, line, "why", why);
	/* Bit patterns are theoretical, and only they fill each record's misc and trailer. */
	value_add_number(&listing->arena, line, "focus_only", plain->level == LEVEL_REAL);
	value_add_string(&listing->arena, line, "expect", expectation_name(plain->expect));
	value_add_string(&listing->arena, line, "level", level_names[plain->level]);
	focus = value_add(&listing->arena, line, "focus", VALUE_ARRAY);
	for_each_selected(field, &plain->focus)
		if (container_field(container, field))
			value_add_string(&listing->arena, focus, NULL,
					 container_field(container, field)->path);
}

static bool set_form(struct listing *listing, enum container container, struct error *error)
{
	const struct value *form =
		parse_object(span_of_string(containers[container].form), &listing->arena, error);

	if (value_first(form))
		value_add_copy(&listing->arena, listing->lines[listing->count - 1], "form", form);
	return form;
}

/* A directory's first record stays with the header, and so does all before the next sample. */
static void leave_the_header_file(struct listing *listing, const struct loaded_case *plain)
{
	value_add_string(&listing->arena, listing_add(listing, "comm"), "comm", "perf-exec");
	if (!selection_of(&plain->focus, key_find("sample")))
		listing_add(listing, "sample");
}

/* A pipe has it in a record, after the features. */
static void add_tracing_record(struct listing *listing, const struct value *feature)
{
	struct value *record = listing_add(listing, "header_tracing_data");

	for_each_value(member, feature)
		if (strcmp(member->key, "kind") != 0 && strcmp(member->key, "name") != 0)
			value_add_copy(&listing->arena, record, member->key, member);
}

static bool is_known_record(const struct value *line)
{
	return key_of_line(line) && !value_has_kind(line, "attr") &&
	       !value_has_kind(line, "feature");
}

/* The other containers change only where the records are, and keep the whole header. */
static bool is_left_out(enum container container, const struct value *line)
{
	return (container == CONTAINER_PIPE || container == CONTAINER_WORD_32) &&
	       key_of_line(line) && !container_field(container, key_of_line(line));
}

bool build_moved_case(const struct test_case *test_case, struct listing *listing,
		      struct error *error)
{
	enum container container = (enum container)test_case->parameter;
	SCOPED_BY(case_release) struct loaded_case plain = { 0 };
	const struct value *tracing_data = NULL;
	size_t records = 0;

	if (!case_load(suite_find(test_case->source), &plain, error))
		return false;
	add_case_line(listing, container, &plain);
	for (size_t i = 1; i < plain.listing.count; i++) {
		struct value *line = plain.listing.lines[i];
		bool is_first_record = is_known_record(line) && !records++;

		if (is_left_out(container, line)) {
			if (value_has_text(line, "name", "tracing_data"))
				tracing_data = line;
			continue;
		}
		if (is_first_record && tracing_data)
			add_tracing_record(listing, tracing_data);
		if (is_first_record && container == CONTAINER_DIRECTORY)
			leave_the_header_file(listing, &plain);
		listing_keep(listing, line, error);
		if (value_has_kind(line, "file") && !set_form(listing, container, error))
			return false;
	}
	return true;
}
