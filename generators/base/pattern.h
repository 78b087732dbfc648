/* Extended regular expressions, as users give them. */
#ifndef GENERATORS_BASE_PATTERN_H
#define GENERATORS_BASE_PATTERN_H

#include <regex.h>

#include "generators/base/error.h"

/* The status of a failure is EX_USAGE. After a success the caller calls regfree(). */
bool regex_compile(regex_t *compiled, const char *pattern, struct error *error);

#endif
