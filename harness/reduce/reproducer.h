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
	struct buffer text;	   /* of reproduce.sh */
	struct buffer perf_test;   /* empty unless the tool is perf, and the fault is shown */
	struct buffer printed;	   /* what tells the twins apart, as printable lines for a mail */
	struct words commands;	   /* as a user types them beside perf.data */
	struct local_values local; /* that the script takes from its environment */
	const char *tool;	   /* its name; NULL unless that is better than the program's own */
	const char *variable;	   /* of the environment, which names the tool */
	bool shows_fault;
};

bool reproducer_find(struct reproducer *reproducer, struct error *error);
void reproducer_release(struct reproducer *reproducer);

#endif
