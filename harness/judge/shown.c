#include "harness/judge/shown.h"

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
