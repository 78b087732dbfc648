/* Files that are written to test a condition: a case with one thing taken out of it. */
#ifndef HARNESS_CONDITIONS_VARIANT_H
#define HARNESS_CONDITIONS_VARIANT_H

#include "suite/catalogue/condition.h"

/* The scaffold alone, which is the plainest file that there is. Release it. */
struct loaded_case plain_case(void);

/*
 * Copies the case without what the test looks for, whether or not the test is a denial. Returns
 * false if no valid file comes of that. Release the variant either way.
 */
bool case_without(const struct loaded_case *loaded, const struct content_test *test,
		  struct loaded_case *variant);

/* Removes from a listing every line, member or key of the form that has this path. */
void listing_remove(struct listing *listing, const char *path);

#endif
