/*
 * Whether a command shows a field, when nothing is known of its output: it does if other values
 * in that field, and nowhere else, make it print something else.
 */
#ifndef HARNESS_JUDGE_FOCUS_PROOF_H
#define HARNESS_JUDGE_FOCUS_PROOF_H

#include "harness/judge/repetition.h"

enum proof {
	PROOF_UNALTERABLE, /* no valid file differs from this one in these fields alone */
	PROOF_NO_EFFECT,
	PROOF_REJECTED, /* the command failed on other values, complained, or only left lines out */
	PROOF_SHOWN,
};

struct focus_proof {
	const struct selection *fields; /* to try, which the file must have */
	bool needs_each;		/* otherwise any one of them will do */
	bool tries_all;			/* it goes on after a field that is not shown */

	/* These are found. */
	enum proof proof;	 /* for the first field that is not shown, if there is one */
	const struct key *first; /* that field; NULL if no single one is to blame */
	bool shows_some;
	struct words unseen; /* the fields that are not shown, or were not tried */
	char *unsteadiness;  /* if it is set, the rest says nothing */
};

/* Files are written into `scratch`. Release the proof after a failure too. */
bool prove_focus(const struct repetition *repetition, const char *file, const char *scratch,
		 struct focus_proof *proof, struct error *error);
void focus_proof_release(struct focus_proof *proof);

#endif
