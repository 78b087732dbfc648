/*
 * Output that appears whole or not at all. The caller makes a file or a
 * directory at `path`, and only a commit puts it where the user asked.
 */
#ifndef GENERATORS_BASE_STAGING_H
#define GENERATORS_BASE_STAGING_H

#include "generators/base/buffer.h"
#include "generators/base/memory.h"

struct staging {
	char *path;
	char *directory; /* private; holds `path` */
	char *destination;
	bool streamed; /* standard output, a pipe or a device: copied to, not replaced */
};

typedef bool directory_test(const char *path);

/* "-" is standard output. */
bool staging_begin(struct staging *staging, const char *destination, struct error *error);
/* The same for a directory, where there must be nothing yet. */
bool staging_begin_directory(struct staging *staging, const char *destination, struct error *error);
/* A directory replaces another only if `may_replace` is given, and is true of the old one. */
bool staging_commit(struct staging *staging, directory_test *may_replace, struct error *error);
/* Always call this, after a failure too. */
void staging_end(struct staging *staging);

/* All three steps, for contents that are in memory. */
bool replace_file(const char *destination, struct span contents, struct error *error);

/* A new private directory in `parent`, as an absolute path to be freed; NULL on failure. */
char *make_private_directory(const char *parent, struct error *error);
/* Likewise, but under a path that is plain text to any shell, quoted or not. */
char *make_scratch_directory(const char *parent, struct error *error);
void remove_tree(const char *path);

/* As AUTO_FREE, for a path. Whatever is there is removed too. */
#define AUTO_REMOVE SCOPED_BY(remove_and_free)
void remove_and_free(char **path);

#endif
