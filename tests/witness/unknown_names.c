/*
 * unknown-names KERNEL_TREE
 *
 * Prints each record type, feature, member and bit of that tree that our layouts do not know, and
 * exits 1 if there are any.
 */
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/input.h"
#include "tests/support/kernel_names.h"

static bool check_file(struct name_check *check, const char *tree, enum abi_header header,
		       struct error *error)
{
	char *path = xasprintf("%s/%s", tree, abi_header_paths[header]);
	struct input input;
	struct span text;
	bool ok = input_open(&input, path, error);

	if (ok) {
		ok = input_peek(&input, SIZE_MAX, &text, error);
		if (ok)
			check_header(check, header, text);
		input_close(&input);
	}
	free(path);
	return ok;
}

int main(int argc, char **argv)
{
	struct name_check check = { 0 };
	struct error error = { 0 };
	bool ok = argc == 2 || fail(&error, EX_USAGE, "usage: unknown-names KERNEL_TREE");
	int status;

	for (enum abi_header header = 0; ok && header < ABI_HEADER_COUNT; header++)
		ok = check_file(&check, argv[1], header, &error);
	status = ok ? check.gaps.size != 0 : error.status;
	if (!ok)
		fprintf(stderr, "unknown-names: %s\n", error.message);
	else if (check.gaps.size)
		fputs(buffer_string(&check.gaps), stdout);
	else
		printf("All %zu names are known.\n", check.count);
	buffer_release(&check.gaps);
	return status;
}
