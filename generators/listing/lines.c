/* Finds the objects in a file of JSON Lines; parse.c reads each. */
#include "generators/listing/parse.h"

static const char bom[] = "\xef\xbb\xbf";

struct splitter {
	struct input *input;
	size_t line_number;
	bool in_array;
};

static bool starts_with(struct span text, const char *prefix)
{
	return text.size >= strlen(prefix) && !memcmp(text.bytes, prefix, strlen(prefix));
}

struct span trim_line(struct span text)
{
	size_t start = starts_with(text, bom) ? strlen(bom) : 0;

	while (text.size > start && is_json_blank(text.bytes[text.size - 1]))
		text.size--;
	while (start < text.size && is_json_blank(text.bytes[start]))
		start++;
	return span_after(text, start);
}

static bool refuse_stranger(struct span text, struct error *error)
{
	if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
	    memchr(text.bytes, 0, MIN(text.size, 2)))
		return fail(error, EX_DATAERR, "the file is UTF-16 or binary; save it as UTF-8");
	if (starts_with(text, "PERF") || starts_with(text, "2ELIFREP"))
		return fail(error, EX_DATAERR, "this is a perf.data file, not JSON Lines");
	if (starts_with(text, "#") || starts_with(text, "//"))
		return fail(error, EX_DATAERR, "expected a JSON object; JSON has no comments");
	return fail(error, EX_DATAERR, "expected a JSON object, starting with '{'");
}

/* Skips to the next '{', or sets *found to false at the end. */
static bool find_object(struct splitter *splitter, bool *found, struct error *error)
{
	struct span text;

	while (input_peek(splitter->input, 8, &text, error)) {
		uint8_t first = text.size ? text.bytes[0] : 0;

		*found = text.size != 0;
		if (!text.size)
			return !splitter->in_array ||
			       fail(error, EX_DATAERR, "the file ends before its closing ']'");
		if (first == '{' && (text.size < 2 || text.bytes[1]))
			return true;
		if (first == (splitter->in_array ? ']' : '['))
			splitter->in_array = !splitter->in_array;
		else if (!is_json_blank(first) && first != ',' && !starts_with(text, bom))
			return refuse_stranger(text, error);
		splitter->line_number += first == '\n';
		input_skip(splitter->input, starts_with(text, bom) ? strlen(bom) : 1);
	}
	return false;
}

static size_t count_newlines(struct span text)
{
	const uint8_t *end = text.bytes + text.size;
	size_t count = 0;

	for (const uint8_t *at = text.bytes; (at = memchr(at, '\n', (size_t)(end - at))); at++)
		count++;
	return count;
}

/*
 * Skips the object that it returns, and counts the newlines inside it. One that runs past what
 * was read is parsed again with twice as much, which keeps the time linear.
 */
static struct value *read_object(struct input *input, struct arena *arena, size_t *newlines,
				 struct error *error)
{
	struct span text;

	for (size_t wanted = 1; input_peek(input, wanted, &text, error);
	     wanted = MIN(2 * text.size, (size_t)LINE_SIZE_LIMIT + 1)) {
		struct value *object;
		bool cut_short;

		arena_reset(arena);
		object = parse_leading_object(&text, &cut_short, arena, error);
		if (object) {
			*newlines = count_newlines(text);
			input_skip(input, text.size);
			return object;
		}
		if (!cut_short || text.size < wanted)
			break;
		*error = (struct error){ 0 };
	}
	return NULL;
}

static bool handle_objects(struct splitter *splitter, struct arena *arena, line_handler *handler,
			   void *context, struct error *error)
{
	bool found;

	while (find_object(splitter, &found, error)) {
		struct value *line;
		size_t newlines;

		if (!found)
			return true;
		line = read_object(splitter->input, arena, &newlines, error);
		if (!line)
			return false;
		line->place.offset = (uint32_t)splitter->line_number;
		if (!handler(context, line, error))
			return false;
		splitter->line_number += newlines;
	}
	return false;
}

bool parse_lines(struct input *input, line_handler *handler, void *context, struct error *error)
{
	struct splitter splitter = { .input = input, .line_number = 1 };
	SCOPED(arena) arena = { 0 };
	bool ok = handle_objects(&splitter, &arena, handler, context, error);

	if (!ok && error->status == EX_DATAERR)
		fail_within(error, "%s: line %zu", input->name,
			    error->line ? error->line : splitter.line_number);
	return ok;
}

bool parse_lines_of_file(const char *path, line_handler *handler, void *context,
			 struct error *error)
{
	SCOPED_BY(input_close) struct input input = { 0 };

	return input_open(&input, path, error) && parse_lines(&input, handler, context, error);
}

bool parse_lines_of_text(struct span text, const char *name, line_handler *handler, void *context,
			 struct error *error)
{
	/* An input that has ended never changes or frees its window. */
	struct input input = {
		.name = (char *)name,
		.ended = true,
		.window = { .bytes = (uint8_t *)text.bytes, .size = text.size },
	};

	return parse_lines(&input, handler, context, error);
}
