/*
 * A short cut past json-c, which allocates for every value, for objects in the spelling that
 * print.c writes: no blanks, no escapes, only ASCII, and short whole numbers. It refuses
 * nothing. Whatever else it meets is left to json-c, which must give the same tree for these.
 */
#ifndef GENERATORS_LISTING_PLAIN_H
#define GENERATORS_LISTING_PLAIN_H

#include "generators/listing/value.h"

/* The plain object that starts the text, which is then cut to it. NULL if there is none. */
struct value *parse_plain(struct span *text, struct arena *arena);

#endif
