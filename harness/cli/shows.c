#include "harness/cli/shows.h"

#include "generators/listing/parse.h"

enum {
	FILE_SIZE_LIMIT = 1 << 16
};

/* Each line is tried alone, so that a mistake in it is told with its number. */
static bool add_line(struct words *lists, struct span line, struct error *error)
{
	struct span uncommented = trim_line(next_piece(&line, "#"));
	AUTO_FREE char *list =
		xasprintf("%.*s", (int)uncommented.size, (const char *)uncommented.bytes);
	SCOPED(selection) alone = { 0 };

	if (!*list)
		return true;
	words_add(lists, list);
	return selection_declare(&alone, (char *[]){ list, NULL }, error);
}

static bool add_lines(struct words *lists, struct span text, struct error *error)
{
	size_t before = lists->count;

	if (text.size > FILE_SIZE_LIMIT)
		return fail(error, EX_DATAERR, "the file is longer than %d KiB",
			    FILE_SIZE_LIMIT >> 10);
	if (text.size && memchr(text.bytes, 0, text.size))
		return fail(error, EX_DATAERR, "the file is UTF-16 or binary; save it as UTF-8");
	for (size_t number = 1; text.size; number++)
		if (!add_line(lists, next_piece(&text, "\n"), error))
			return fail_within(error, "line %zu", number);
	return lists->count > before || fail(error, EX_DATAERR, "the file names no field");
}

static bool add_file(struct words *lists, const char *path, struct error *error)
{
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span text;

	return input_open(&input, path, error) &&
	       input_peek(&input, FILE_SIZE_LIMIT + 1, &text, error) &&
	       (add_lines(lists, text, error) || fail_within(error, "%s", input.name));
}

bool shows_declare(struct selection *declared, const struct words *values, struct error *error)
{
	SCOPED(words) lists = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < values->count; i++) {
		if (values->words[i][0] == '@')
			ok = add_file(&lists, values->words[i] + 1, error);
		else
			words_add(&lists, values->words[i]);
	}
	return ok && selection_declare(declared, lists.words, error);
}
