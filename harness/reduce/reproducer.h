/* Finds a script that shows a reduced failure, by running each candidate on the tool itself. */
#ifndef HARNESS_REDUCE_REPRODUCER_H
#define HARNESS_REDUCE_REPRODUCER_H

#include "harness/reduce/script.h"
#include "harness/reduce/symptom.h"

struct reproducer {
	const struct decoder *decoder;
	const struct words *ignored;	  /* as for --ignore */
	const struct loaded_case *loaded; /* the reduced case */
	const struct symptom *symptom;
	const struct file_result *failure; /* on the symptom's twin of that case */

	/* The results. Release them after a failure too. */
	struct buffer text;	   /* of the script */
	struct buffer printed;	   /* by the script, printable */
	struct words commands;	   /* that it runs, with no path of this machine */
	struct local_values local; /* that it takes from its environment */
	const char *variable;	   /* of the environment, which names the tool */
	bool shows_fault;
};

bool reproducer_find(struct reproducer *reproducer, struct error *error);
void reproducer_release(struct reproducer *reproducer);

#endif
