/* A case, a field, a defect or a recording, byte by byte. */
#ifndef HARNESS_EXPLAIN_EXPLAIN_H
#define HARNESS_EXPLAIN_EXPLAIN_H

#include "generators/base/output.h"
#include "harness/explain/choice.h"
#include "suite/catalogue/catalogue.h"

struct explanation {
	struct choice choice;
	bool whole; /* a case's lines that have no field in focus, too */
	struct output *output;
	const char *scratch; /* a private directory */
	warning_handler *warn;
	progress_handler *progress;
	void (*progress_clear)(void); /* before anything is written */
};

bool explain_case(const struct explanation *explanation, const struct test_case *test_case,
		  struct error *error);
/* An entry of the built-in catalogue, and then the case that it names. */
bool explain_defect(const struct explanation *explanation, const struct defect *defect,
		    struct error *error);
/* The fields of the choice, in the case that shows them best. */
bool explain_fields(const struct explanation *explanation, struct error *error);
/* The twins that gen makes of it. Messages call it `name`. */
bool explain_listing(const struct explanation *explanation, const char *path, const char *name,
		     struct error *error);
/*
 * A listing, or a recording beside its converted twin if it has one. Of a damaged recording it
 * shows what is intact, then fails.
 */
bool explain_file(const struct explanation *explanation, const char *path, struct error *error);

#endif
