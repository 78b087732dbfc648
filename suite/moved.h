/*
 * A reader often has other code for a pipe, a directory or compressed records than for a plain
 * file. So the cases of suite/history/moved.def are also stored in those other ways, one at a time,
 * as cases of their own: attr/clockid in a pipe is pipe/attr-clockid.
 */
#ifndef SUITE_MOVED_H
#define SUITE_MOVED_H

#include "suite/case.h"

enum container {
	CONTAINER_PIPE,
	CONTAINER_WORD_32,
	CONTAINER_COMPRESSED,
	CONTAINER_DIRECTORY,
	CONTAINER_EVENT_DESC,
	CONTAINER_COUNT,
};

/* The area of the cases that are moved there. */
const char *container_area(enum container container);
/* The field that a plain file's becomes there; NULL if no writer stores it so. */
const struct key *container_field(enum container container, const struct key *field);

/* Builds a case whose source is the name of a plain one, and whose parameter is a container. */
bool build_moved_case(const struct test_case *test_case, struct listing *listing,
		      struct error *error);

/* The area of the case with this name, or of the plain case that it was moved from. */
struct span plain_area(const char *name);

#endif
