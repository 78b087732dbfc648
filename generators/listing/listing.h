/* A whole listing in memory, as loose trees. All zero is empty. */
#ifndef GENERATORS_LISTING_LISTING_H
#define GENERATORS_LISTING_LISTING_H

#include "generators/listing/value.h"

struct listing {
	struct value **lines;
	size_t count;
	struct arena arena;
};

/* A new last line, to be filled from the listing's arena. */
struct value *listing_add(struct listing *listing, const char *kind);
/* A line_handler that keeps a copy of the line. It never fails. */
bool listing_keep(void *listing, struct value *line, struct error *error);
void listing_print(struct buffer *out, const struct listing *listing);
void listing_release(struct listing *listing);

#endif
