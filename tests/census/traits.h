/*
 * The structural traits of a recording: whatever a decoder could depend on, apart from the values.
 * A trait is a short sentence, such as "mmap.filename is in brackets". Two recordings that have
 * the same traits should meet the same code in a decoder.
 */
#ifndef TESTS_CENSUS_TRAITS_H
#define TESTS_CENSUS_TRAITS_H

#include "generators/base/error.h"

/* A sorted set. All zero is empty. */
struct traits {
	char **names;
	size_t count;
};

void traits_add(struct traits *traits, const char *format, ...) PRINTF_LIKE(2, 3);
bool traits_have(const struct traits *traits, const char *name);
void traits_release(struct traits *traits);

/* Adds those of a file, a pipe stream or a directory. Fails if it is damaged. */
bool traits_of_recording(struct traits *traits, const char *path, struct error *error);
/* Adds those of a tracepoint's "format" file, from the tracefs of this machine. */
bool traits_of_description(struct traits *traits, const char *path, struct error *error);

/*
 * Adds those of the cases that a decoder must read, which it writes at `path` in turn. The sweeps
 * are left out, since they are long and vary only values.
 */
bool traits_of_suite(struct traits *traits, const char *path, struct error *error);

#endif
