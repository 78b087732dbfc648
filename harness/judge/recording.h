/*
 * A user's recording as a pair of twins. A conversion may have to drop or mend something, and lays
 * the file out in our way. So the twin in the recording's own order is converted back from the
 * other, and the two differ in nothing but byte order.
 */
#ifndef HARNESS_JUDGE_RECORDING_H
#define HARNESS_JUDGE_RECORDING_H

#include "generators/base/error.h"
#include "generators/format/bytes.h"

/* Reads it through, so that damage is reported before any decoder is blamed. */
bool recording_check(const char *recording, progress_handler *progress, uint64_t *records,
		     struct error *error);
/* Of a directory, only its parts are copied. */
bool recording_copy(const char *from, const char *to, struct error *error);

struct twin_request {
	const char *recording;
	/* The words of a stack dump are swapped, so its bytes differ. This makes them all zero. */
	bool clear_stacks;
	warning_handler *warn; /* hears of what a conversion must leave out */
	progress_handler *progress;
};

/* Replaces what is at the paths, which are by byte order. */
bool recording_write_twins(const struct twin_request *request, const char *const paths[ORDER_COUNT],
			   struct error *error);
/* Writes only one of the two. */
bool recording_write_twin(const char *recording, enum byte_order order, const char *path,
			  warning_handler *warn, progress_handler *progress, struct error *error);

#endif
