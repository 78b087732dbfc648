#include "generators/base/staging.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/output.h"

static bool is_dot(const char *name)
{
	return !strcmp(name, ".") || !strcmp(name, "..");
}

static void remove_at(int parent, const char *name)
{
	DIR *directory;
	int fd;

	if (!unlinkat(parent, name, 0))
		return;
	/* A decoder may leave a directory that nobody can enter. */
	fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW);
	fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	directory = fd < 0 ? NULL : fdopendir(fd);
	if (!directory)
		return;
	for (struct dirent *entry; (entry = readdir(directory));)
		if (!is_dot(entry->d_name))
			remove_at(fd, entry->d_name);
	closedir(directory);
	unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_tree(const char *path)
{
	remove_at(AT_FDCWD, path);
}

void remove_and_free(char **path)
{
	if (*path)
		remove_tree(*path);
	free(*path);
}

char *make_private_directory(const char *parent, struct error *error)
{
	AUTO_FREE char *absolute = *parent == '/' ? xstrdup(parent) : realpath(parent, NULL);
	char *path = absolute ? xasprintf("%s/.perfconform.XXXXXX", absolute) : NULL;

	if (!path || !mkdtemp(path)) {
		fail_errno(error, EX_CANTCREAT, "cannot write in %s", parent);
		free(path);
		path = NULL;
	}
	return path;
}

char *make_scratch_directory(const char *parent, struct error *error)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789/._-";
	AUTO_FREE char *made = make_private_directory(parent, error);
	char *path = made ? realpath(made, NULL) : NULL;

	/* No quoting suits every place in a command, so the parent gets a name that needs none. */
	if (path && path[strspn(path, plain)]) {
		free(path);
		path = xasprintf("/proc/%d/fd/%d%s", getpid(), open(parent, O_PATH | O_CLOEXEC),
				 strrchr(made, '/'));
	}
	if (made && (!path || access(path, W_OK))) {
		fail_errno(error, EX_CANTCREAT, "cannot write in %s", parent);
		rmdir(made);
		free(path);
		path = NULL;
	}
	return path;
}

bool staging_begin(struct staging *staging, const char *destination, struct error *error)
{
	struct stat old;
	AUTO_FREE char *copy = NULL;

	*staging = (struct staging){ 0 };
	/* Opening it afresh would empty a file that the shell is appending to. */
	if (!strcmp(destination, "/dev/stdout"))
		destination = "-";
	staging->streamed =
		!strcmp(destination, "-") ||
		(!stat(destination, &old) && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode));
	/* Replace what a link points to, not the link. */
	if (!staging->streamed)
		staging->destination = realpath(destination, NULL);
	if (!staging->destination)
		staging->destination = xstrdup(destination);
	copy = xstrdup(staging->destination);
	staging->directory = make_private_directory(
		staging->streamed ? temporary_directory() : dirname(copy), error);
	if (!staging->directory)
		return fail_within(error, "%s", destination);
	staging->path = xasprintf("%s/new", staging->directory);
	return true;
}

bool staging_begin_directory(struct staging *staging, const char *destination, struct error *error)
{
	struct stat status;

	if (!strcmp(destination, "-"))
		return fail(error, EX_USAGE, "a directory cannot go to standard output");
	if (!lstat(destination, &status))
		return fail(error, EX_CANTCREAT, "%s: it exists; name a new directory",
			    destination);
	return staging_begin(staging, destination, error);
}

bool staging_commit(struct staging *staging, directory_test *may_replace, struct error *error)
{
	const char *to = staging->destination;
	struct stat old, new;
	unsigned flags = 0;

	if (stat(staging->path, &new))
		return fail_errno(error, EX_IOERR, "%s", to);
	if (staging->streamed && S_ISDIR(new.st_mode))
		return fail(error, EX_USAGE, "%s: a directory cannot be written to a stream", to);
	if (staging->streamed)
		return copy_file(staging->path, to, error);
	if (!stat(to, &old)) {
		if (S_ISDIR(old.st_mode) &&
		    !(S_ISDIR(new.st_mode) && may_replace && may_replace(to)))
			return fail(error, EX_CANTCREAT, "%s: is a directory; not replacing it",
				    to);
		if (S_ISDIR(new.st_mode))
			flags = RENAME_EXCHANGE;
		if (S_ISDIR(old.st_mode) == S_ISDIR(new.st_mode))
			chmod(staging->path, old.st_mode & ACCESSPERMS & ~output_withheld_rights());
	}
	if (renameat2(AT_FDCWD, staging->path, AT_FDCWD, to, flags))
		return fail_errno(error, EX_CANTCREAT, "%s", to);
	return true;
}

void staging_end(struct staging *staging)
{
	remove_and_free(&staging->directory);
	free(staging->path);
	free(staging->destination);
	*staging = (struct staging){ 0 };
}

bool replace_file(const char *destination, struct span contents, struct error *error)
{
	SCOPED_BY(output_abandon) struct output output = { 0 };
	SCOPED_BY(staging_end) struct staging staging = { 0 };

	if (!staging_begin(&staging, destination, error) ||
	    !output_open(&output, staging.path, destination, error))
		return false;
	buffer_add(&output.pending, contents.bytes, contents.size);
	return output_close(&output, error) && staging_commit(&staging, NULL, error);
}
