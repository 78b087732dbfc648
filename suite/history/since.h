/*
 * The first Linux release whose kernel and perf can write some content. A release is
 * major * 1000 + minor, so all of 2.6.x is one, and later releases are greater numbers.
 */
#ifndef SUITE_HISTORY_SINCE_H
#define SUITE_HISTORY_SINCE_H

#include <limits.h>

#include "generators/listing/value.h"

#define RELEASE(major, minor) ((major)*1000U + (minor))
/* The release that brought perf. */
#define RELEASE_FIRST RELEASE(2, 6)
/* For content that no release defines yet. It is spelled "future". */
#define RELEASE_FUTURE UINT_MAX

/* The release of a file, as far as its lines have been taken. Start with all zero. */
struct dating {
	unsigned release;
	bool piped, short_tracing_record;
};

/* Takes an exact line, as the generator or the reader gives it, from the "file" line on. */
void dating_take_line(struct dating *dating, const struct value *line);

/* Takes "6.8", "v6.8", "6.1.195", "7.2-rc1" and "future". */
bool release_parse(const char *text, unsigned *release);
void release_print(struct buffer *out, unsigned release);

#endif
