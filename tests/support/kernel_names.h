/* Holds the names in a kernel's headers against our layouts. C cannot walk an enum, so it reads
 * text. */
#ifndef TESTS_SUPPORT_KERNEL_NAMES_H
#define TESTS_SUPPORT_KERNEL_NAMES_H

#include "generators/base/buffer.h"
#include "generators/format/selection.h"

enum abi_header {
	HEADER_OF_KERNEL,
	HEADER_OF_RECORDS, /* perf's own */
	HEADER_OF_FEATURES,
	ABI_HEADER_COUNT,
};

/* Within a kernel's tree. */
extern const char *const abi_header_paths[ABI_HEADER_COUNT];

struct name_check {
	/* If there is one, a key that it lacks is a gap too. */
	const struct selection *focused;
	struct buffer gaps; /* a line for each */
	size_t count;	    /* of the names that were checked */
};

void check_header(struct name_check *check, enum abi_header header, struct span text);
/* Returns NULL if there is no such key. */
const struct key *check_key(struct name_check *check, const char *parent, const char *name);

#endif
