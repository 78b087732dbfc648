/*
 * Buffered writing in which no error is lost. Callers append to `pending`, and
 * call output_drain() whenever convenient.
 */
#ifndef GENERATORS_BASE_OUTPUT_H
#define GENERATORS_BASE_OUTPUT_H

#include <sys/types.h>

#include "generators/base/buffer.h"
#include "generators/base/input.h"

struct output {
	char *name; /* for messages */
	int fd;
	uint64_t written;
	struct buffer pending;
};

/* Writes in place: see staging.h for files that users keep. "-" is standard output. */
bool output_open(struct output *output, const char *path, const char *name, struct error *error);
/* A temporary file that vanishes when it is closed. */
bool output_open_nameless(struct output *output, struct error *error);
bool output_close(struct output *output, struct error *error);
/* Closes without writing what is pending. Harmless on a closed or all-zero output. */
void output_abandon(struct output *output);

static inline uint64_t output_offset(const struct output *output)
{
	return output->written + output->pending.size;
}

bool output_flush(struct output *output, struct error *error);
/* Writes what is pending, and then these bytes without copying them. */
bool output_write(struct output *output, struct span bytes, struct error *error);
/* Flushes if enough is pending. */
bool output_drain(struct output *output, struct error *error);
bool output_overwrite(struct output *output, uint64_t offset, struct span bytes,
		      struct error *error);
/* Adds zeros up to this size, as a hole that takes no room on the disk. */
bool output_extend(struct output *output, uint64_t size, struct error *error);
/* Copies all that is left of the input. */
bool output_copy(struct output *output, struct input *input, struct error *error);

/* Writes a whole file in place. */
bool write_file(const char *path, struct span contents, struct error *error);
bool write_file_in(const char *directory, const char *name, struct span contents,
		   struct error *error);
/* Only its owner may use it. */
bool create_directory(const char *path, struct error *error);
bool copy_file(const char *from, const char *to, struct error *error);

/*
 * From now on, whoever may not read `input` may not read what this process writes either. Of a
 * pipe that is not known, so only the owner may. Call it before any thread starts.
 */
void output_keep_as_private_as(const char *input);
/* The rights that this has taken from the group and from others. */
mode_t output_withheld_rights(void);

const char *temporary_directory(void);

#endif
