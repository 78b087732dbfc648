/*
 * Takes out of a listing whatever a test can do without: lines, then array elements
 * and keys, then bits of the attrs' masks; and blanks the text, bytes and
 * registers that are left. It goes round until nothing more comes out.
 */
#ifndef HARNESS_REDUCE_SHRINK_H
#define HARNESS_REDUCE_SHRINK_H

#include "generators/format/selection.h"
#include "generators/listing/listing.h"

/* Sets *passed. Returning false stops the work. */
typedef bool listing_test(void *context, bool *passed, struct error *error);

/* Changes in place a listing that starts with its "case" and "file" lines, and passes the test. */
bool shrink_listing(struct listing *listing, listing_test *test, void *context,
		    struct error *error);

/* Marks each field of a shrunk listing whose text, bytes or registers could not be blanked. */
void mark_private_fields(const struct listing *listing, struct selection *fields);

#endif
