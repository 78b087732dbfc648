/* A program for any target, and what it takes to start it on this host. */
#ifndef HARNESS_PROCESS_PROGRAM_H
#define HARNESS_PROCESS_PROGRAM_H

#include "generators/format/bytes.h"
#include "harness/process/process.h"

/* One row of targets.def. */
struct target {
	const char *name;   /* qemu's */
	const char *triple; /* of Debian's cross compiler */
	const char *debian; /* the architecture in its package names */
	uint16_t elf_machine;
	struct encoding encoding;
};

const struct target *target_host(void);
/* An unknown name is a usage error that lists the known ones. */
const struct target *target_find(const char *name, struct error *error);
/* NULL past the last row. */
const struct target *target_at(size_t index);
/* For a machine of which only the byte order is known. Its word is taken to have 64 bits. */
const struct target *target_unknown(enum byte_order order);
/* NULL if there is no such row. */
const struct target *target_of_machine(uint16_t elf_machine, struct encoding encoding);
uint16_t host_elf_machine(void);

struct program {
	char *path; /* absolute */
	const struct target *target;
	bool script;	    /* its target is its interpreter's, or what the user said */
	bool target_stated; /* a foreign target that rests on the user's word alone */
	bool dynamic;
	char *sysroot;	     /* given or found; NULL if its libraries are the host's */
	bool sanitized;	     /* its shadow memory fits under no limit */
	char *emulator;	     /* its version; NULL when the program runs natively */
	struct words launch; /* emulator, loader, interpreter and path: the arguments follow */
};

/*
 * Looks for `name` as a shell would, and for the emulator, loader and interpreter that it
 * needs. `target` and `sysroot` may be NULL; a sysroot that is of no use is refused. Whatever is
 * missing is one error, which says what to install. Release the program after a failure too.
 */
bool program_find(struct program *program, const char *name, const struct target *target,
		  const char *sysroot, struct error *error);
void program_release(struct program *program);
bool is_shell(const char *name);
/*
 * Writes a script that starts it, with `search` as its PATH unless that is NULL. A link would not
 * do, since the program may need a sysroot's loader, or an emulator.
 */
bool program_write_launcher(const struct program *program, const char *path, const char *search,
			    struct error *error);

/*
 * As process_run(), but process->argv holds only the arguments. It also fails if the
 * emulator, the loader or a wrapper script says that the program could not be started.
 */
bool program_run(const struct program *program, const struct process *process,
		 struct process_status *ended, struct error *error);

/*
 * The path, to be freed, of one of our own files for a target, such as
 * "perfconform-dump": in the build tree or the installation that we run from.
 * NULL if it was not built, with an error that says how to get it.
 */
char *find_target_file(const struct target *target, const char *name, struct error *error);

#endif
