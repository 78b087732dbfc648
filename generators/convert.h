/* Bytes to bytes: the same recording, as another machine would have written it. */
#ifndef GENERATORS_CONVERT_H
#define GENERATORS_CONVERT_H

#include "generators/base/error.h"
#include "generators/format/item.h"

struct conversion {
	const char *input; /* "-" is standard input */
	const char *path;  /* written in place: see staging.h */
	const char *name;  /* of the output, for messages; `path` if NULL */
	enum byte_order order;
	unsigned word; /* 0 keeps the input's */
	bool drop_unknown;
	bool drop_ambiguous; /* a feature that two right readers may take for different values */
	enum contents contents;
	warning_handler *warn;
	progress_handler *progress; /* may be NULL; called every few megabytes */
};

/* Fails on any damage to the input, since the output would hide it. */
bool convert_recording(const struct conversion *conversion, struct error *error);

#endif
