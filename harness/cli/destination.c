#include "harness/cli/destination.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/memory.h"
#include "generators/container/parts.h"

const struct cli_option destination_options[] = {
	{ "order", .value = "ORDER", .help = "The byte order to write", .parse = option_choice,
	  .offset = offsetof(struct destination, order), .choices = order_choices,
	  .required = true },
	{ "word", .value = "BITS", .help = "The writer's word size, if not that of the input",
	  .parse = option_word, .offset = offsetof(struct destination, word),
	  .choices = word_choices },
	{ "output", .letter = 'o', .value = "FILE", .help = "Where to write; - is standard output",
	  STORED_IN(destination, path), .required = true },
	{ 0 },
};

static bool is_standard(const char *path)
{
	return !strcmp(path, "-");
}

static const char *name_of(const char *output)
{
	return is_standard(output) ? "standard output" : output;
}

const char *destination_name(const struct destination *destination)
{
	return name_of(destination->path);
}

static bool is_terminal(const char *path)
{
	struct stat status;
	bool terminal;
	int fd;

	if (is_standard(path))
		return isatty(STDOUT_FILENO);
	if (stat(path, &status) || !S_ISCHR(status.st_mode))
		return false;
	fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return false;
	terminal = isatty(fd);
	close(fd);
	return terminal;
}

/* False for a stream, which holds nothing that could be lost. */
static bool find_stored(const char *path, int standard, struct stat *status)
{
	return !(is_standard(path) ? fstat(standard, status) : stat(path, status)) &&
	       (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode));
}

static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether `file` is one of the files that make up the directory recording at `path`. */
static bool has_part(const char *path, const struct stat *file)
{
	SCOPED(words) names = { 0 };
	bool found = false;

	if (is_standard(path) || !list_parts(path, &names, IGNORED_ERROR))
		return false;
	for (size_t i = 0; !found && i < names.count; i++) {
		AUTO_FREE char *inner = xasprintf("%s/%s", path, names.words[i]);
		struct stat part;

		found = !stat(inner, &part) && is_same(&part, file);
	}
	return found;
}

/* Whether a file at `path`, though it may not exist yet, would be a part of that directory. */
static bool would_join(const char *path, const struct stat *directory)
{
	const char *slash = strrchr(path, '/');
	AUTO_FREE char *copy = xstrdup(path);
	struct stat parent;

	return is_part_name(slash ? slash + 1 : path) && !stat(dirname(copy), &parent) &&
	       is_same(&parent, directory);
}

/* Naming a directory recording's "data" reads the files beside it too. */
static bool is_part_beside(const char *path, const struct stat *file)
{
	AUTO_FREE char *real = is_standard(path) ? NULL : realpath(path, NULL);

	return real && !strcmp(strrchr(real, '/'), "/data") && has_part(dirname(real), file);
}

static bool overlaps(const char *input, const char *output)
{
	struct stat from, to;

	if (!find_stored(input, STDIN_FILENO, &from))
		return false;
	if (!find_stored(output, STDOUT_FILENO, &to))
		return would_join(output, &from);
	return is_same(&from, &to) || has_part(input, &to) || has_part(output, &from) ||
	       is_part_beside(input, &to);
}

bool destination_spares(const char *output, const char *input, struct error *error)
{
	return !overlaps(input, output) ||
	       fail(error, EX_USAGE,
		    "%s: writing there would overwrite the input; choose another name",
		    name_of(output));
}

bool destination_check(const struct destination *destination, const char *input,
		       struct error *error)
{
	if (is_terminal(destination->path))
		return fail(error, EX_USAGE,
			    "%s is a terminal, and a recording is binary: name a file with -o",
			    destination_name(destination));
	return destination_spares(destination->path, input, error);
}
