#include "generators/format/selection.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "generators/base/suggest.h"
#include "generators/base/text.h"

enum {
	PATTERN_EXCERPT_SIZE = 80
};

static const char separators[] = ", \t\r\n";

static void raise_mark(struct selection *selection, const struct key *key, enum selected mark)
{
	selection->marks[key->index] = (uint8_t)MAX(selection_of(selection, key), mark);
}

static void mark_downwards(struct selection *selection, const struct key *key, enum selected mark)
{
	raise_mark(selection, key, mark);
	for_each_key(child, key)
		mark_downwards(selection, child, mark);
}

void selection_mark(struct selection *selection, const struct key *key, enum selected mark)
{
	if (!selection->marks)
		selection->marks = xcalloc(key_count(), sizeof(*selection->marks));
	mark_downwards(selection, key, mark);
	while ((key = key->parent))
		raise_mark(selection, key, mark);
}

static bool add_pattern(struct selection *selection, char *pattern)
{
	char *last = pattern + strlen(pattern) - 1;
	enum selected mark = *last == '?' ? SELECTED_OR_NULL : SELECTED;
	const struct key *named;
	bool matched = false;

	if (mark == SELECTED_OR_NULL)
		*last = '\0';
	named = key_find(pattern);
	if (named) {
		selection_mark(selection, named, mark);
		return true;
	}
	for (size_t i = 1; i < key_count(); i++) {
		if (fnmatch(pattern, key_at(i)->path, 0) == 0) {
			selection_mark(selection, key_at(i), mark);
			matched = true;
		}
	}
	return matched;
}

static const char *nearest_path(const char *pattern)
{
	struct suggestion suggestion = { .typed = pattern };
	const struct key *in_sample = key_child(key_find("sample"), pattern);

	if (in_sample)
		return in_sample->path;
	for (size_t i = 1; i < key_count(); i++)
		suggestion_offer(&suggestion, key_at(i)->path);
	return suggestion.best;
}

static bool refuse_pattern(const char *pattern, struct error *error)
{
	char *excerpt = printable_excerpt(span_of_string(pattern), PATTERN_EXCERPT_SIZE);
	const char *nearest = nearest_path(pattern);

	if (nearest)
		fail(error, EX_USAGE, "no field matches '%s'; did you mean '%s'?", excerpt,
		     nearest);
	else
		fail(error, EX_USAGE, "no field matches '%s'; 'perfconform list --keys' names them",
		     excerpt);
	free(excerpt);
	return false;
}

bool selection_add(struct selection *selection, const char *patterns, struct error *error)
{
	char *copy = xstrdup(patterns), *rest;
	char *pattern = strtok_r(copy, separators, &rest);
	bool ok = pattern || refuse_pattern(patterns, error);

	for (; ok && pattern; pattern = strtok_r(NULL, separators, &rest))
		ok = add_pattern(selection, pattern) || refuse_pattern(pattern, error);
	free(copy);
	return ok;
}

void selection_release(struct selection *selection)
{
	free(selection->marks);
	selection->marks = NULL;
}
