/* What the start of a program's file says about how to run it. */
#ifndef HARNESS_PROCESS_EXECUTABLE_H
#define HARNESS_PROCESS_EXECUTABLE_H

#include "generators/base/buffer.h"
#include "generators/format/bytes.h"

struct executable {
	bool script;
	char *interpreter; /* PT_INTERP or all that follows "#!", to be freed; NULL if static */
	/* The rest is for ELF files. */
	uint16_t machine;
	struct encoding encoding;
	bool sanitized; /* by a sanitizer with shadow memory */
};

bool executable_read(struct executable *executable, const char *path, struct error *error);

#endif
