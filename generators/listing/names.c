#include "generators/listing/names.h"

#include "generators/base/suggest.h"
#include "generators/base/text.h"

enum {
	KEY_EXCERPT_SIZE = 64
};

int find_name(const char *const *names, const char *name)
{
	for (int i = 0; name && names[i]; i++)
		if (!strcmp(names[i], name))
			return i;
	return -1;
}

char *list_names(const char *start, const char *const *names)
{
	struct buffer text = { 0 };

	for (size_t i = 0; names[i]; i++)
		buffer_printf(&text, "%s%s", i ? ", " : start, names[i]);
	return buffer_detach(&text);
}

static bool refuse_key(const char *key, const char *const *known, struct error *error)
{
	AUTO_FREE char *excerpt = printable_excerpt(span_of_string(key), KEY_EXCERPT_SIZE),
		       *advice = NULL;
	struct suggestion suggestion = { .typed = key };

	for (size_t i = 0; known[i]; i++)
		suggestion_offer(&suggestion, known[i]);
	advice = suggestion.best ? xasprintf("did you mean '%s'?", suggestion.best) :
				   list_names("the keys are ", known);
	return fail(error, EX_DATAERR, "%s: unknown key; %s", excerpt, advice);
}

bool check_keys(const struct value *object, const char *const *known, struct error *error)
{
	if (object && object->type != VALUE_OBJECT)
		return fail(error, EX_DATAERR, "not an object");
	for_each_value(member, object)
		if (find_name(known, member->key) < 0)
			return refuse_key(member->key, known, error);
	return true;
}
