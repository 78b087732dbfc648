/* A run's answer in words, which every format shares. */
#ifndef HARNESS_REPORT_ADVICE_H
#define HARNESS_REPORT_ADVICE_H

#include "harness/analysis/answer.h"

/* A run of a few cases is read for its failures, and says too little of the tool. */
bool advice_is_due(const struct results *run);

/* "big-endian pipe" */
void advice_add_situation(struct buffer *out, const struct results *run, enum situation situation);
/* "right 40/42" */
void advice_add_cell(struct buffer *out, const struct results *run, const struct answer_cell *cell);
/* "Samples and branch stacks are wrong in big-endian pipes." */
void advice_add_claim(struct buffer *out, const struct results *run, const struct pitfall *pitfall);
/* What a user sees of a finding, as a sentence. It may quote the tool or a user's catalogue. */
void advice_add_symptom(struct buffer *out, const struct finding *finding,
			const struct failure *example);
/* Whole sentences, which say so if no way round is known. */
void advice_add_ways_round(struct buffer *out, const struct results *run,
			   const struct pitfall *pitfall);
/* What is right throughout, and what was not tested. It has only our own words. */
void advice_add_summary(struct buffer *out, const struct answer *answer);
/* What the columns and the counts mean. */
void advice_add_legend(struct buffer *out, const struct results *run);

/* Lines to send to a tool's authors. The commands in them name no directory of this machine. */
void advice_add_note_to_send(struct buffer *out, const struct results *run,
			     const struct finding *finding);
/* The command that shrinks a case's failure, for this machine. */
void advice_add_reduce(struct buffer *out, const struct results *run, const char *case_name);

void advice_add_text(struct buffer *out, const struct answer *answer);
void advice_add_json(struct buffer *out, const struct answer *answer,
		     const struct findings *findings);

#endif
