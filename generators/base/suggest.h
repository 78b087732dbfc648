/* The name that somebody probably meant. */
#ifndef GENERATORS_BASE_SUGGEST_H
#define GENERATORS_BASE_SUGGEST_H

#include <stddef.h>

#include "generators/base/error.h"

/* Set `typed`, zero the rest, and offer each candidate. The strings are borrowed. */
struct suggestion {
	const char *typed;
	const char *best; /* NULL while nothing is near enough */
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* A usage error: "unknown WHAT 'TYPED'; did you mean 'BEST'?". Returns false. */
bool fail_unknown(struct error *error, const char *what, const struct suggestion *suggestion);

#endif
