#include "harness/process/sysroot.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "generators/base/text.h"
#include "harness/process/distribution.h"

enum {
	MOST_LINKS = 16
};

static int directory_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int)(slash - path) : 0;
}

char *find_in_root(const char *root, const char *name)
{
	AUTO_FREE char *path = xasprintf("%s/%s", root, name);
	char link[PATH_MAX];
	ssize_t size;

	for (int i = 0; i < MOST_LINKS && (size = readlink(path, link, sizeof(link))) > 0; i++) {
		AUTO_FREE char *old = path;

		if (link[0] == '/')
			path = xasprintf("%s%.*s", root, (int)size, link);
		else
			path = xasprintf("%.*s/%.*s", directory_length(old), old, (int)size, link);
	}
	return realpath(path, NULL);
}

/* The tree that the program was unpacked in, or Debian's cross libraries, or the host's. */
static char *usual_sysroot(const struct program *program, const char *loader)
{
	SCOPED(words) roots = { 0 };

	for (const char *usr = program->path; (usr = strstr(usr + 1, "/usr/"));)
		words_take(&roots, xasprintf("%.*s", (int)(usr - program->path), program->path));
	if (program->emulator)
		words_take(&roots, xasprintf("/usr/%s", program->target->triple));
	for (size_t i = 0; i < roots.count; i++) {
		AUTO_FREE char *path = find_in_root(roots.words[i], loader);

		if (path)
			return xstrdup(roots.words[i]);
	}
	return xstrdup("/");
}

static void add_directory(struct buffer *list, char *directory)
{
	if (!access(directory, X_OK))
		buffer_printf(list, "%s%s", list->size ? ":" : "", directory);
	free(directory);
}

static char *library_path(const char *root, const char *loader, const char *triple)
{
	static const char *const parents[] = { "lib", "usr/lib", "lib64", "usr/lib64" };
	/* Debian names i386's directories otherwise than its compiler. */
	const char *multiarch = strcmp(triple, "i686-linux-gnu") ? triple : "i386-linux-gnu";
	struct buffer list = { 0 };

	add_directory(&list, xasprintf("%.*s/", directory_length(loader), loader));
	for (size_t i = 0; i < ARRAY_SIZE(parents); i++)
		add_directory(&list, xasprintf("%s/%s/%s", root, parents[i], multiarch));
	for (size_t i = 0; i < ARRAY_SIZE(parents); i++)
		add_directory(&list, xasprintf("%s/%s", root, parents[i]));
	return buffer_detach(&list);
}

static bool fail_without_loader(const struct program *program, const char *loader,
				const char *sysroot, struct error *error)
{
	AUTO_FREE char *name = printable_excerpt(span_of_string(loader), 200);

	if (sysroot)
		fail(error, EX_UNAVAILABLE, "%s needs the %s loader %s, which is not in %s",
		     program->path, program->target->name, name, sysroot);
	else if (program->emulator && host_distribution())
		fail(error, EX_UNAVAILABLE,
		     "%s needs the loader %s: install the package libc6-%s-cross, or give --sysroot",
		     program->path, name, program->target->debian);
	else
		fail(error, EX_UNAVAILABLE, "%s needs the loader %s: give --sysroot", program->path,
		     name);
	return false;
}

static bool add_loader(struct program *program, const char *root, const char *loader,
		       struct error *error)
{
	AUTO_FREE char *libraries = NULL;

	if (!program->emulator && !strcmp(root, "/"))
		return true;
	if (strpbrk(root, ":;"))
		return fail(error, EX_USAGE, "%s: a loader cannot search a path with ':' or ';'",
			    root);
	program->sysroot = strcmp(root, "/") ? xstrdup(root) : NULL;
	libraries = library_path(root, loader, program->target->triple);
	words_add(&program->launch, loader);
	words_add(&program->launch, "--library-path");
	words_add(&program->launch, libraries);
	return true;
}

bool sysroot_add_loader(struct program *program, const char *loader, const char *sysroot,
			struct error *error)
{
	AUTO_FREE char *root = sysroot ? realpath(sysroot, NULL) : usual_sysroot(program, loader);
	AUTO_FREE char *path = NULL;

	if (!root)
		return fail_errno(error, EX_NOINPUT, "the sysroot %s", sysroot);
	path = find_in_root(root, loader);
	return path ? add_loader(program, root, path, error) :
		      fail_without_loader(program, loader, sysroot, error);
}
