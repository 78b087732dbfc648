/*
 * census [--uncovered] FILE...
 *
 * Prints each trait of the recordings, how many of them have it, and the first that does. With
 * --uncovered it prints only the traits that no case has, and exits 1 if there are any. A file
 * that is named "format" is taken for the description of a tracepoint.
 */
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/buffer.h"
#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "tests/census/traits.h"

static bool count_suite(struct traits *covered, struct error *error)
{
	char *directory = xasprintf("%s/census.XXXXXX", temporary_directory()), *path;
	bool ok = mkdtemp(directory) || fail_errno(error, EX_CANTCREAT, "%s", directory);

	path = xasprintf("%s/perf.data", directory);
	if (ok) {
		ok = traits_of_suite(covered, path, error);
		remove_tree(directory);
	}
	free(path);
	free(directory);
	return ok;
}

static void print_trait(const char *name, const struct traits *each, char **paths, size_t count)
{
	const char *first = NULL;
	size_t holders = 0;

	for (size_t i = 0; i < count; i++)
		if (traits_have(&each[i], name) && !holders++)
			first = paths[i];
	printf("%s\t%zu\t%s\n", name, holders, first);
}

int main(int argc, char **argv)
{
	bool uncovered = argc > 1 && !strcmp(argv[1], "--uncovered"), ok = true;
	size_t count = (size_t)argc - 1 - uncovered, printed = 0;
	struct traits *each = xcalloc(count + 1, sizeof(*each)), all = { 0 }, covered = { 0 };
	char **paths = argv + 1 + uncovered;
	struct error error = { 0 };

	if (!count)
		ok = fail(&error, EX_USAGE, "usage: census [--uncovered] FILE...");
	for (size_t i = 0; ok && i < count; i++) {
		if (!strcmp(basename(paths[i]), "format"))
			ok = traits_of_description(&each[i], paths[i], &error);
		else
			ok = traits_of_recording(&each[i], paths[i], &error);
		for (size_t j = 0; j < each[i].count; j++)
			traits_add(&all, "%s", each[i].names[j]);
	}
	ok = ok && (!uncovered || count_suite(&covered, &error));
	for (size_t i = 0; ok && i < all.count; i++) {
		if (traits_have(&covered, all.names[i]))
			continue;
		print_trait(all.names[i], each, paths, count);
		printed++;
	}
	if (!ok)
		fprintf(stderr, "census: %s\n", error.message);
	for (size_t i = 0; i < count; i++)
		traits_release(&each[i]);
	free(each);
	traits_release(&all);
	traits_release(&covered);
	return ok ? uncovered && printed : error.status;
}
