/* Narrowing what a decoder is held to. */
#ifndef HARNESS_JUDGE_SHOWN_H
#define HARNESS_JUDGE_SHOWN_H

#include "generators/format/selection.h"

bool selection_is_empty(const struct selection *selection);
/* A field to a line, with a `?` if it may be null, then "# N of M fields (P%)". */
void selection_print(struct buffer *out, const struct selection *selection);
/* A new selection in which each field has the weaker of its two marks. */
struct selection selection_common(const struct selection *a, const struct selection *b);
/*
 * Fills an empty selection from lists of patterns, up to a NULL. Unlike in selection_add(),
 * a `?` holds against other patterns: "sample.*,sample.ip?" lets the ip be null.
 */
bool selection_declare(struct selection *declared, char *const *lists, struct error *error);

#endif
