/* A set of fields: what a case is about, or what a decoder shows. */
#ifndef GENERATORS_FORMAT_SELECTION_H
#define GENERATORS_FORMAT_SELECTION_H

#include "generators/base/words.h"
#include "generators/format/keys.h"

enum selected {
	UNSELECTED,
	SELECTED_IF_PRINTED, /* a key of a later edition, which a decoder need not know */
	SELECTED_OR_NULL,
	SELECTED,
};

/* All zero is empty. An object has the strongest mark of the fields in it. */
struct selection {
	uint8_t *marks; /* enum selected, by key index */
};

#define for_each_selected(field, selection) \
	for_each_field(field)               \
		if (selection_of(selection, field))

/*
 * Adds the fields that any of the comma-separated patterns matches, or that are
 * inside a key that it matches. `*` matches any text, dots too; a final `?` marks
 * fields that may be null. A pattern that matches nothing is a usage error.
 */
bool selection_add(struct selection *selection, const char *patterns, struct error *error);
/* Raises the mark of one field, or of all that are inside an object. */
void selection_mark(struct selection *selection, const struct key *key, enum selected mark);
void selection_release(struct selection *selection);

bool selection_is_empty(const struct selection *selection);
/* A field to a line, with a `?` if it may be null, then "# N of M fields (P%)". */
void selection_print(struct buffer *out, const struct selection *selection);
/* A new selection in which each field has the weaker of its two marks. */
struct selection selection_common(const struct selection *a, const struct selection *b);
/*
 * Fills an empty selection from lists of patterns, up to a NULL. It differs from selection_add():
 *
 *  - A `?` holds against other patterns: "sample.*,sample.ip?" lets the ip be null.
 *  - A leading `!` takes fields away. If every pattern has one, they are taken from all fields.
 *  - A key of a later edition is required only if a pattern names it in full.
 */
bool selection_declare(struct selection *declared, char *const *lists, struct error *error);
/* Takes away what `kept` lacks. */
void selection_keep(struct selection *selection, const struct selection *kept);
/* Takes away the fields of the editions after `last`. */
void selection_keep_edition(struct selection *selection, unsigned last);
/* Takes away the attrs, and each feature, unless the focus has a field of it. */
void selection_isolate_header(struct selection *selection, const struct selection *focus);
/* Whether it has every field inside the key, up to the edition `last`. */
bool selection_has_whole(const struct selection *selection, const struct key *key, unsigned last);
/*
 * Adds the fewest paths that cover the selected fields below `parent`, with ".*" after an
 * object's. Keys after the edition `last` do not count.
 */
void selection_list(const struct selection *selection, const struct key *parent, unsigned last,
		    struct words *paths);

static inline struct selection selection_copy(const struct selection *selection)
{
	return selection_common(selection, selection);
}

static inline enum selected selection_of(const struct selection *selection, const struct key *key)
{
	return selection->marks ? (enum selected)selection->marks[key->index] : UNSELECTED;
}

#endif
