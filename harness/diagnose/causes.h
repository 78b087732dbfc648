/* The ids and sentences of causes. The caller owns the strings of each cause that is returned. */
#ifndef HARNESS_DIAGNOSE_CAUSES_H
#define HARNESS_DIAGNOSE_CAUSES_H

#include "harness/diagnose/circumstances.h"
#include "harness/results/results.h"

/* `kind` is any but CAUSE_MISTAKE. */
struct cause cause_of_kind(enum cause_kind kind);
/* `mistakes` has at least one bit set. */
struct cause cause_of_mistakes(uint64_t mistakes);
/* Adds "; only in pipe mode" or the like to its sentence. */
void cause_add_circumstance(struct cause *cause, enum circumstance circumstance);
/* Sets the kind and the mistakes from the id, which is all that a report stores of them. */
void cause_decode_id(struct cause *cause);
/* Whether we would write this text for the cause with this id, in some run. */
bool is_sentence_of_cause(const char *id, const char *text);
/* Adds the cause without its elaboration, its alternatives or its circumstances. */
void cause_add_statement(struct buffer *out, const struct cause *cause);

#endif
