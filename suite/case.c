#include "suite/case.h"

#include <stdlib.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/listing/names.h"
#include "generators/reader.h"
#include "suite/history/since.h"
#include "suite/original.h"
#include "suite/programs/code.h"

static const char *const expectation_names[] = {
	[EXPECT_VALUES] = "values",
	[EXPECT_REFUSE] = "refuse",
	[EXPECT_EITHER] = "either",
	NULL,
};

const char *const level_names[LEVEL_COUNT + 1] = {
	[LEVEL_REAL] = "real",
	[LEVEL_THEORETICAL] = "theoretical",
};

const char *expectation_name(enum expectation expect)
{
	return expectation_names[expect];
}

/* An absent key is the first choice. Returns -1 for none of them. */
static int read_choice(const struct value *line, const char *key, const char *const *names)
{
	return value_member(line, key) ? find_name(names, value_string_of(line, key)) : 0;
}

static bool read_choices(const struct value *line, struct loaded_case *loaded, struct error *error)
{
	int expect = read_choice(line, "expect", expectation_names);
	int level = read_choice(line, "level", level_names);

	if (expect < 0)
		return fail(error, EX_DATAERR,
			    "expect: must be \"values\", \"refuse\" or \"either\"");
	if (level < 0)
		return fail(error, EX_DATAERR, "level: must be \"real\" or \"theoretical\"");
	loaded->expect = (enum expectation)expect;
	loaded->level = (enum level)level;
	return true;
}

static bool read_focus(const struct value *line, struct selection *focus, struct error *error)
{
	const struct value *patterns = value_member(line, "focus");

	if (patterns && !value_is(patterns, VALUE_ARRAY))
		return fail(error, EX_DATAERR, "focus: must be an array of keys");
	for_each_value(pattern, patterns) {
		if (!value_is(pattern, VALUE_TEXT))
			return fail(error, EX_DATAERR, "focus: must be an array of keys");
		if (!selection_add(focus, (const char *)pattern->span.bytes, error))
			return fail_within(error, "focus");
	}
	return true;
}

bool case_interpret(struct loaded_case *loaded, struct error *error)
{
	const struct value *line = loaded->listing.count ? loaded->listing.lines[0] : NULL;

	if (!value_has_kind(line, "case"))
		return fail(error, EX_DATAERR, "the first line must be of kind \"case\"");
	loaded->why = value_string_of(line, "why");
	if (!loaded->why)
		return fail(error, EX_DATAERR, "why: must say what the case is for");
	loaded->recorded = value_member(line, "recorded");
	loaded->focus_only = loaded->recorded || value_number_of(line, "focus_only");
	return read_choices(line, loaded, error) && read_focus(line, &loaded->focus, error);
}

bool case_load(const struct test_case *test_case, struct loaded_case *loaded, struct error *error)
{
	*loaded = (struct loaded_case){ .recording = test_case->recording };
	if (original_exists(test_case->name))
		loaded->original = test_case->name;
	if (!test_case->build(test_case, &loaded->listing, error) || !case_interpret(loaded, error))
		return fail_within(error, "case %s", test_case->name);
	/* A wildcard in the focus of a released case must not come to demand a new key. */
	if (!test_case->edition)
		return true;
	selection_keep_edition(&loaded->focus, test_case->edition);
	/* A corrected case may name one. */
	for_each_value(pattern, value_member(loaded->listing.lines[0], "focus")) {
		const struct key *key = key_find((const char *)pattern->span.bytes);

		if (key && key_is_field(key))
			selection_mark(&loaded->focus, key, SELECTED);
	}
	return true;
}

void case_release(struct loaded_case *loaded)
{
	listing_release(&loaded->listing);
	selection_release(&loaded->focus);
	*loaded = (struct loaded_case){ 0 };
}

const struct value *case_form(const struct loaded_case *loaded)
{
	for (size_t i = 0; i < loaded->listing.count; i++)
		if (value_has_kind(loaded->listing.lines[i], "file"))
			return value_member(loaded->listing.lines[i], "form");
	return NULL;
}

bool case_has_damage(const struct loaded_case *loaded)
{
	return value_member(case_form(loaded), "damage");
}

bool case_is_damaged(const struct loaded_case *loaded)
{
	return loaded->expect == EXPECT_REFUSE || case_has_damage(loaded);
}

static bool visit_recording(const char *path, line_visitor *visit, void *context,
			    struct error *error)
{
	struct reader *reader = reader_open(path, NULL, error);
	struct arena arena = { 0 };

	if (!reader)
		return false;
	for (const struct line *line; (line = reader_next(reader));)
		visit(context, line->value);
	/* Only the records tell of their compression, so the "file" line comes again with that. */
	if (reader_form(reader)->compression)
		visit(context, form_line(reader_form(reader), &arena));
	arena_release(&arena);
	return reader_close(reader, error);
}

bool case_visit_lines(const struct loaded_case *loaded, line_visitor *visit, void *context,
		      struct error *error)
{
	struct expected_lines lines = { 0 };
	char *directory, *path;
	bool ok;

	if (loaded->recording)
		return visit_recording(loaded->recording, visit, context, error);
	directory = make_private_directory(temporary_directory(), error);
	if (!directory)
		return false;
	path = xasprintf("%s/perf.data", directory);
	ok = generate(&loaded->listing, &(struct generation){ .path = path, .expected = &lines },
		      error);
	for (size_t i = 0; ok && i < lines.count; i++)
		visit(context, lines.lines[i].value);
	expected_lines_release(&lines);
	remove_tree(directory);
	free(path);
	free(directory);
	return ok;
}

bool case_generate(const struct loaded_case *loaded, const struct generation *generation,
		   struct error *error)
{
	const char *order = value_string_of(loaded->recorded, "original");

	if (!generate(&loaded->listing, generation, error))
		return false;
	if (!loaded->original || generation->word || !order ||
	    strcmp(order, order_name(generation->order)) != 0)
		return true;
	return original_replace(loaded->original, generation, error);
}

static void date_line(void *dating, const struct value *line)
{
	dating_take_line(dating, line);
}

bool case_since(const struct loaded_case *loaded, unsigned *since, struct error *error)
{
	struct dating dating = { 0 };
	bool ok = case_visit_lines(loaded, date_line, &dating, error);

	*since = dating.release;
	return ok;
}

bool case_write_companions(const struct loaded_case *loaded, const char *directory,
			   struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < loaded->listing.count; i++) {
		const char *filename = value_string_of(loaded->listing.lines[i], "filename");
		struct buffer code = { 0 };
		char *path;

		if (!filename || !code_write(&code, filename))
			continue;
		path = xasprintf("%s%s", directory, filename);
		ok = write_file(path, span_of_buffer(&code), error);
		buffer_release(&code);
		free(path);
	}
	return ok;
}

bool case_write_into(const struct loaded_case *loaded, const char *directory,
		     struct generation generation, struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/perf.data", directory);

	generation.path = path;
	return case_generate(loaded, &generation, error) &&
	       case_write_companions(loaded, directory, error);
}
