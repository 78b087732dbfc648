/* The cases as plain files, which need none of our code. corpus/README.md describes them. */
#ifndef SUITE_CORPUS_CORPUS_H
#define SUITE_CORPUS_CORPUS_H

#include "suite/case.h"

/* Makes the directory, with the committed ones among these cases, their manifest and their sums. */
bool corpus_write(const char *directory, const struct test_case *cases, size_t count,
		  const char *version, struct error *error);

#endif
