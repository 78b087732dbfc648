#include "harness/judge/shown.h"

#include <stdlib.h>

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

static bool add_nullable(struct selection *nullable, const char *list, struct error *error)
{
	static const char separators[] = ", \t\r\n";
	char *copy = xstrdup(list), *rest;
	bool ok = true;

	for (char *pattern = strtok_r(copy, separators, &rest); ok && pattern;
	     pattern = strtok_r(NULL, separators, &rest))
		if (pattern[strlen(pattern) - 1] == '?')
			ok = selection_add(nullable, pattern, error);
	free(copy);
	return ok;
}

bool selection_declare(struct selection *declared, char *const *lists, struct error *error)
{
	struct selection all = { 0 }, nullable = { 0 };
	bool ok = true;

	for (; ok && lists && *lists; lists++)
		ok = selection_add(&all, *lists, error) && add_nullable(&nullable, *lists, error);
	for (size_t i = 0; i < key_count(); i++) {
		const struct key *key = key_at(i);

		if (key_is_field(key) && selection_of(&all, key))
			selection_mark(declared, key,
				       selection_of(&nullable, key) ? SELECTED_OR_NULL : SELECTED);
	}
	selection_release(&all);
	selection_release(&nullable);
	return ok;
}

void selection_print(struct buffer *out, const struct selection *selection)
{
	size_t selected = 0, all = 0;

	for (size_t i = 0; i < key_count(); i++) {
		const struct key *key = key_at(i);
		enum selected mark = selection_of(selection, key);

		if (!key_is_field(key))
			continue;
		all++;
		selected += mark != UNSELECTED;
		if (mark)
			buffer_printf(out, "%s%s\n", key->path, mark == SELECTED ? "" : "?");
	}
	buffer_printf(out, "# %zu of %zu fields (%zu%%)\n", selected, all,
		      100 * selected / MAX(all, 1));
}
