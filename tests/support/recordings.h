/* Recordings for the reader's tests: made from a listing, and read back as text. */
#ifndef TESTS_SUPPORT_RECORDINGS_H
#define TESTS_SUPPORT_RECORDINGS_H

#include "generators/generator.h"

/* The listing has ' for ", which keeps it readable in C. Whatever is at `path` is replaced. */
struct expected_lines write_recording(const char *path, const char *listing, enum byte_order order);

/* All but the "file" line. It lasts until the next call. */
struct compared_value {
	const char *lines;
	const char *warnings;
	struct error error;
};

const struct compared_value *read_recording(const char *path) NEVER_NULL;

#endif
