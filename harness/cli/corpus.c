#include <unistd.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "harness/cli/case_choice.h"
#include "harness/cli/command.h"
#include "harness/explain/describe.h"
#include "harness/version.h"
#include "suite/corpus/corpus.h"

/* The Makefile embeds these. */
extern const unsigned char corpus_readme[], licence_text[], listing_page[];

struct corpus_settings {
	struct case_choice cases;
	const char *directory;
};

static const struct cli_option options[] = {
	{ "output", 'o', "DIR", "Write into this directory, which must not exist yet",
	  STORED_IN(corpus_settings, directory) },
	{ 0 },
};

/* A link to a page of the manual that the corpus lacks becomes plain text. */
static bool write_page(const char *directory, const char *name, const char *page,
		       struct error *error)
{
	SCOPED(buffer) text = { 0 };

	for (const char *middle; (middle = strstr(page, "]("));) {
		const char *start = memrchr(page, '[', (size_t)(middle - page));
		const char *end = strchrnul(middle, ')');
		bool stays = !start || !*end || middle[2] == '#' ||
			     !strncmp(middle + 2, "keys.md", 7) ||
			     !strncmp(middle + 2, "listing.md", 10);

		buffer_add(&text, page, (size_t)((stays ? end : start) - page));
		if (!stays)
			buffer_add(&text, start + 1, (size_t)(middle - start - 1));
		page = stays ? end : end + 1;
	}
	buffer_add_string(&text, page);
	return write_file_in(directory, name, span_of_buffer(&text), error);
}

static bool write_pages(const char *directory, struct error *error)
{
	SCOPED(buffer) keys = { 0 };

	print_key_page(&keys);
	return write_page(directory, "README.md", (const char *)corpus_readme, error) &&
	       write_page(directory, "LICENSE", (const char *)licence_text, error) &&
	       write_page(directory, "listing.md", (const char *)listing_page, error) &&
	       write_page(directory, "keys.md", buffer_string(&keys), error);
}

static bool run(void *context, const struct arguments *arguments, struct error *error)
{
	const struct corpus_settings *settings = context;
	SCOPED_BY(staging_end) struct staging staging = { 0 };
	SCOPED(arena) arena = { 0 };
	size_t count, committed = 0;
	const struct test_case *all = suite_cases(&count);
	struct test_case *cases = arena_copy(&arena, all, count * sizeof(*all));

	(void)arguments;
	if (!settings->directory)
		return fail(error, EX_USAGE, "name a directory to make: -o DIR");
	if (!access(settings->directory, F_OK))
		return fail(error, EX_CANTCREAT, "%s: it exists already", settings->directory);
	if (!case_choice_apply(&settings->cases, cases, &count, error))
		return false;
	for (size_t i = 0; i < count; i++)
		committed += cases[i].committed;
	if (!committed)
		return fail(error, EX_USAGE, "these cases are only computed at run time");
	return staging_begin(&staging, settings->directory, error) &&
	       corpus_write(staging.path, cases, count, PERFCONFORM_VERSION, error) &&
	       write_pages(staging.path, error) && staging_commit(&staging, NULL, error);
}

const struct command corpus_command = {
	.name = "corpus",
	.summary = "Copy out cases as plain files, for your own tests",
	.usage = "[OPTION]... -o DIR",
	.description =
		"Writes both twins and the expected values of each chosen case, with a manifest, the "
		"licence and the reference for keys and forms. The result needs none of our code. "
		"Cases that are only computed at run time are left out.",
	.examples = "perfconform corpus --core -o tests/perf-data\n"
		    "perfconform corpus --only 'branch/*' --level real -o branches",
	.groups =
		(const struct option_group[]){
			{ case_choice_options, .offset = offsetof(struct corpus_settings, cases) },
			{ .options = options },
			{ 0 },
		},
	.settings_size = sizeof(struct corpus_settings),
	.run = run,
};
