#include "tests/support/unit.h"

#include "generators/base/staging.h"
#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "generators/reader.h"
#include "tests/support/recordings.h"

static struct buffer lines, warnings;

struct expected_lines write_recording(const char *path, const char *listing, enum byte_order order)
{
	struct expected_lines twin = { 0 };
	struct generator *generator = generator_new(
		&(struct generation){ .path = path, .order = order, .expected = &twin });
	char *text = xstrdup(listing);
	struct error error = { 0 };

	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	remove_tree(path);
	assert_ok(parse_lines_of_text(span_of_string(text), "listing", generator_add, generator,
				      &error),
		  &error);
	assert_ok(generator_finish(generator, &error), &error);
	generator_free(generator);
	free(text);
	return twin;
}

static void keep_warning(const char *message)
{
	buffer_printf(&warnings, "%s\n", message);
}

const struct compared_value *read_recording(const char *path)
{
	static struct compared_value reading;
	struct reader *reader;

	lines.size = warnings.size = 0;
	reading.error = (struct error){ 0 };
	reader = reader_open(path, keep_warning, &reading.error);
	if (reader) {
		reader_next(reader);
		for (const struct line *line; (line = reader_next(reader));)
			print_line(&lines, line->value);
		reader_close(reader, &reading.error);
	}
	reading.lines = buffer_string(&lines);
	reading.warnings = buffer_string(&warnings);
	return &reading;
}
