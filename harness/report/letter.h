/* report.txt: one failure, as plain text that can be sent to the tool's maintainers as it is. */
#ifndef HARNESS_REPORT_LETTER_H
#define HARNESS_REPORT_LETTER_H

#include "harness/analysis/findings.h"

struct letter {
	const struct results *run; /* on the reduced case alone */
	struct failure failure;
	const char *symptom;	      /* letter_phrase_symptom()'s text, without what is local */
	const char *tool;	      /* what to call the decoder; it has no path */
	const char *fault;	      /* such as "misreads sample.ip from be.data only" */
	const struct words *commands; /* the tool's own */
	const char *printed;	      /* what they gave for each twin, as whole lines */
	const char *variable;	      /* that names the tool for reproduce.sh */
	const struct words *needed;   /* the other variables that it needs, each with its meaning */
	bool script_shows_fault;
};

/* This may quote the tool, and so name what is on its machine. */
void letter_phrase_symptom(struct buffer *out, const struct failure *failure);
void letter_print(struct buffer *out, const struct letter *letter);

#endif
