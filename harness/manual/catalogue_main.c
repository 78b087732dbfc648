/*
 * Prints docs/catalogue.md, from the catalogue's files and the baselines of the matrix. It fails
 * if they disagree.
 *
 * usage: write-catalogue CATALOGUE-FILE... -- BASELINE...
 */
#include <stdlib.h>

#include "harness/cli/terminal.h"
#include "harness/manual/catalogue_page.h"

static bool read_build(struct build *build, char *const *arguments, struct error *error)
{
	const char *name = basename(arguments[0]);

	build->name =
		xasprintf("%.*s", (int)(strlen(name) - MIN(strlen(name), strlen(".jsonl"))), name);
	return baseline_read_file(&build->baseline, arguments[0], error);
}

static bool read_all(struct catalogue_page *page, char *const *arguments, struct error *error)
{
	for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
		if (!catalogue_read_file(&page->catalogue, *arguments, error))
			return false;
	if (!*arguments++)
		return fail(error, EX_USAGE,
			    "usage: write-catalogue CATALOGUE-FILE... -- [BASELINE VERSION]...");
	for (; *arguments; arguments++)
		if (!read_build(&APPEND(page->builds, page->build_count), arguments, error))
			return false;
	return true;
}

int main(int argc, char **argv)
{
	struct catalogue_page page = { 0 };
	struct error error = { 0 };
	struct buffer text = { 0 };

	(void)argc;
	if (read_all(&page, argv + 1, &error) && catalogue_page_check(&page, &error)) {
		catalogue_page_print(&text, &page);
		print_and_release(&text, &error);
	}
	if (error.status)
		print_failure(&error);
	for (size_t i = 0; i < page.build_count; i++) {
		free(page.builds[i].name);
		baseline_release(&page.builds[i].baseline);
	}
	free(page.builds);
	catalogue_release(&page.catalogue);
	return error.status;
}
