/* What it means to fail in the same way. */
#ifndef HARNESS_REDUCE_SYMPTOM_H
#define HARNESS_REDUCE_SYMPTOM_H

#include "harness/judge/trial.h"

/* All zero is no failure. */
struct symptom {
	enum byte_order order; /* of a twin that fails */
	enum verdict verdict;
	char *field;	       /* that is wrong; NULL for a failure that has no misses */
	uint64_t ordinal;      /* of its first wrong line, among those of its kind */
	bool absent;	       /* that value was left out, rather than misread */
	char *complaint;       /* if there is no field: the detail, or a line of output */
	bool other_twin_sound; /* which is what makes it a matter of byte order */
};

/*
 * Tries a case as `setup` says, and takes its first failure in `focus`, or else any. If
 * `only` is not empty, a failure elsewhere is none. Release the symptom after an error too.
 */
bool symptom_find(struct symptom *symptom, const struct trial *setup,
		  const struct loaded_case *loaded, const struct selection *only,
		  struct error *error);
/* A listing that cannot be written does not show it. */
bool symptom_check(const struct symptom *symptom, const struct trial *setup,
		   const struct loaded_case *loaded, bool *shown, struct error *error);
/* Such as "misreads sample.ip from be.data only". The caller frees it. */
char *symptom_describe(const struct symptom *symptom);
void symptom_release(struct symptom *symptom);

#endif
