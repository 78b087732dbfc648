#include "generators/listing/listing.h"

#include <stdlib.h>

#include "generators/listing/print.h"

static struct value *append(struct listing *listing, struct value *line)
{
	listing->lines = grow_array(listing->lines, listing->count, sizeof(struct value *));
	return listing->lines[listing->count++] = line;
}

struct value *listing_add(struct listing *listing, const char *kind)
{
	return append(listing, value_new_line(&listing->arena, kind));
}

bool listing_keep(void *context, struct value *line, struct error *error)
{
	struct listing *listing = context;

	(void)error;
	append(listing, value_add_copy(&listing->arena, NULL, NULL, line));
	return true;
}

void listing_print(struct buffer *out, const struct listing *listing)
{
	for (size_t i = 0; i < listing->count; i++)
		print_line(out, listing->lines[i]);
}

void listing_release(struct listing *listing)
{
	free(listing->lines);
	arena_release(&listing->arena);
	*listing = (struct listing){ 0 };
}
