/*
 * A directory that holds a program's loader and libraries. The program is started
 * through that loader: `qemu -L` would mix in the host's libraries, and would
 * redirect the paths of input files too.
 */
#ifndef HARNESS_PROCESS_SYSROOT_H
#define HARNESS_PROCESS_SYSROOT_H

#include "harness/process/program.h"

/* Follows links as if `root` were /, lest they lead to the host. NULL, or a path to be freed. */
char *find_in_root(const char *root, const char *name);
/*
 * Adds the loader and its options to program->launch, unless the kernel will do.
 * `loader` is the name in the program's file. A NULL sysroot means the usual places.
 */
bool sysroot_add_loader(struct program *program, const char *loader, const char *sysroot,
			struct error *error);

#endif
