/*
 * Which of the catalogue's defects each failure is. A rule looks at what was misread and how, and
 * at what the file holds, but never at the name of its case.
 */
#ifndef HARNESS_DIAGNOSE_DEFECTS_H
#define HARNESS_DIAGNOSE_DEFECTS_H

#include "harness/results/results.h"
#include "suite/catalogue/catalogue.h"

/*
 * Names the failures of each result whose case is among `cases`. The others, such as those of a
 * stored run on a user's own file, keep the names that they have.
 */
bool name_defects(struct results *results, const struct catalogue *catalogue,
		  const struct test_case *cases, size_t count, struct error *error);

#endif
