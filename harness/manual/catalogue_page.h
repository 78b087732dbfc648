/* docs/catalogue.md: the catalogue, with what the matrix's baselines say of each entry. */
#ifndef HARNESS_MANUAL_CATALOGUE_PAGE_H
#define HARNESS_MANUAL_CATALOGUE_PAGE_H

#include "harness/store/baseline.h"
#include "suite/catalogue/catalogue.h"

/* One decoder of the matrix. */
struct build {
	char *name;
	struct baseline baseline;
};

struct catalogue_page {
	struct catalogue catalogue;
	struct build *builds;
	size_t build_count;
};

/* Every listed failure must name an entry, and each entry's example must fail for that reason. */
bool catalogue_page_check(const struct catalogue_page *page, struct error *error);
void catalogue_page_print(struct buffer *out, const struct catalogue_page *page);

#endif
