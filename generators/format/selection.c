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
	AUTO_FREE char *excerpt = printable_excerpt(span_of_string(pattern), PATTERN_EXCERPT_SIZE);
	const char *nearest = nearest_path(pattern);

	if (nearest)
		fail(error, EX_USAGE, "no field matches '%s'; did you mean '%s'?", excerpt,
		     nearest);
	else
		fail(error, EX_USAGE, "no field matches '%s'; 'perfconform list --keys' names them",
		     excerpt);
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

bool selection_is_empty(const struct selection *selection)
{
	for_each_key(kind, key_root())
		if (selection_of(selection, kind))
			return false;
	return true;
}

static void mark_common(struct selection *common, const struct key *parent,
			const struct selection *a, const struct selection *b)
{
	for_each_key(key, parent) {
		enum selected mark = MIN(selection_of(a, key), selection_of(b, key));

		if (mark && key_is_field(key))
			selection_mark(common, key, mark);
		else if (mark)
			mark_common(common, key, a, b);
	}
}

struct selection selection_common(const struct selection *a, const struct selection *b)
{
	struct selection common = { 0 };

	mark_common(&common, key_root(), a, b);
	return common;
}

/* What the patterns of a declaration match, by their sort. */
struct declaration {
	struct selection matched, nullable, named, excluded;
};

static bool declare_pattern(struct declaration *declaration, char *pattern, struct error *error)
{
	const struct key *key;

	if (*pattern == '!')
		return selection_add(&declaration->excluded, pattern + 1, error);
	if (pattern[strlen(pattern) - 1] == '?') {
		if (!selection_add(&declaration->nullable, pattern, error))
			return false;
		pattern[strlen(pattern) - 1] = '\0';
	}
	key = key_find(pattern);
	if (key && key->edition > EDITION_FIRST)
		selection_mark(&declaration->named, key, SELECTED);
	return selection_add(&declaration->matched, pattern, error);
}

static bool declare_list(struct declaration *declaration, const char *list, struct error *error)
{
	char *copy = xstrdup(list), *rest;
	char *pattern = strtok_r(copy, separators, &rest);
	bool ok = pattern || refuse_pattern(list, error);

	for (; ok && pattern; pattern = strtok_r(NULL, separators, &rest))
		ok = declare_pattern(declaration, pattern, error);
	free(copy);
	return ok;
}

static enum selected declared_mark(const struct declaration *declaration, const struct key *key)
{
	if (selection_of(&declaration->excluded, key) ||
	    (declaration->matched.marks && !selection_of(&declaration->matched, key)))
		return UNSELECTED;
	if (key->edition > EDITION_FIRST && !selection_of(&declaration->named, key))
		return SELECTED_IF_PRINTED;
	return selection_of(&declaration->nullable, key) ? SELECTED_OR_NULL : SELECTED;
}

bool selection_declare(struct selection *declared, char *const *lists, struct error *error)
{
	struct declaration declaration = { 0 };
	bool ok = true;

	for (; ok && lists && *lists; lists++)
		ok = declare_list(&declaration, *lists, error);
	for_each_field(field)
		selection_mark(declared, field, declared_mark(&declaration, field));
	selection_release(&declaration.matched);
	selection_release(&declaration.nullable);
	selection_release(&declaration.named);
	selection_release(&declaration.excluded);
	return ok;
}

void selection_keep(struct selection *selection, const struct selection *kept)
{
	SCOPED(selection) whole = *selection;

	*selection = selection_common(&whole, kept);
}

void selection_keep_edition(struct selection *selection, unsigned last)
{
	SCOPED(selection) kept = { 0 };

	for_each_field(field)
		if (field->edition <= last)
			selection_mark(&kept, field, SELECTED);
	selection_keep(selection, &kept);
}

void selection_isolate_header(struct selection *selection, const struct selection *focus)
{
	const struct key *attr = key_find("attr"), *features = key_find("feature");
	SCOPED(selection) kept = { 0 };

	for_each_key(kind, key_root())
		if (kind != features && (kind != attr || selection_of(focus, attr)))
			selection_mark(&kept, kind, SELECTED);
	for_each_key(feature, features)
		if (selection_of(focus, feature))
			selection_mark(&kept, feature, SELECTED);
	selection_keep(selection, &kept);
}

bool selection_has_whole(const struct selection *selection, const struct key *key, unsigned last)
{
	for_each_key_of_edition(child, key, last)
		if (!selection_has_whole(selection, child, last))
			return false;
	return selection_of(selection, key) != UNSELECTED;
}

void selection_list(const struct selection *selection, const struct key *parent, unsigned last,
		    struct words *paths)
{
	for_each_key_of_edition(key, parent, last) {
		if (selection_has_whole(selection, key, last))
			words_take(paths,
				   xasprintf("%s%s", key->path, key_is_field(key) ? "" : ".*"));
		else if (selection_of(selection, key))
			selection_list(selection, key, last, paths);
	}
}

void selection_print(struct buffer *out, const struct selection *selection)
{
	size_t selected = 0, all = 0;

	for_each_field(field) {
		enum selected mark = selection_of(selection, field);

		all++;
		selected += mark != UNSELECTED;
		if (mark)
			buffer_printf(out, "%s%s\n", field->path, mark == SELECTED ? "" : "?");
	}
	buffer_printf(out, "# %zu of %zu fields (%zu%%)\n", selected, all,
		      100 * selected / MAX(all, 1));
}
