/* Trees as JSON, in the one spelling that we write. The text is safe on a terminal. */
#ifndef GENERATORS_LISTING_PRINT_H
#define GENERATORS_LISTING_PRINT_H

#include "generators/listing/value.h"

void print_value(struct buffer *out, const struct value *value);
/* With the newline. */
void print_line(struct buffer *out, const struct value *line);
/* A value for a message, cut short if it is long. The caller frees it. */
char *value_excerpt(const struct value *value);

#endif
