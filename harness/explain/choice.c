#include "harness/explain/choice.h"

#include <stdlib.h>

#include "generators/base/suggest.h"
#include "generators/listing/number.h"

static bool fail_unknown_field(const char *path, struct error *error)
{
	struct suggestion suggestion = { .typed = path };

	for (size_t i = 0; i < key_count(); i++)
		suggestion_offer(&suggestion, key_at(i)->path);
	return fail_unknown(error, "field", &suggestion);
}

static bool add_pin(struct choice *choice, const char *path, struct span index, struct error *error)
{
	const struct key *key = key_find(path);
	struct integer integer;

	if (!key)
		return fail_unknown_field(path, error);
	if (!key->array && key->parent != key_root() && key->parent != key_find("feature"))
		return fail(error, EX_USAGE, "%s is not an array, so it takes no index", path);
	if (parse_integer(index, &integer) != NUMBER_OK || integer.negative)
		return fail(error, EX_USAGE, "the index after %s is not a number", path);
	APPEND(choice->pins, choice->pin_count) = (struct pin){ key, integer.magnitude };
	return true;
}

static bool add_one(struct choice *choice, const char *text, struct error *error)
{
	SCOPED(buffer) path = { 0 };
	bool ok = true;

	while (ok && *text) {
		const char *close = *text == '[' ? strchr(text, ']') : NULL;

		if (close) {
			struct span index = { (const uint8_t *)text + 1,
					      (size_t)(close - text) - 1 };

			ok = !index.size || add_pin(choice, buffer_string(&path), index, error);
			text = close + 1;
		} else {
			buffer_add_char(&path, *text++);
		}
	}
	return ok && (selection_add(&choice->fields, buffer_string(&path), error) ||
		      fail_unknown_field(buffer_string(&path), error));
}

bool choice_add(struct choice *choice, const char *text, struct error *error)
{
	AUTO_FREE char *copy = xstrdup(text);

	for (char *rest = copy; rest;)
		if (!add_one(choice, strsep(&rest, ","), error))
			return false;
	return true;
}

void choice_release(struct choice *choice)
{
	selection_release(&choice->fields);
	free(choice->pins);
	*choice = (struct choice){ 0 };
}

bool choice_has_key(const struct choice *choice, const struct key *key)
{
	return !choice->fields.marks || (key && selection_of(&choice->fields, key) != UNSELECTED);
}

bool choice_has_pins(const struct choice *choice, const struct key *key)
{
	for (size_t i = 0; i < choice->pin_count; i++)
		if (choice->pins[i].key == key)
			return true;
	return false;
}

bool has_nonzero_field(const struct choice *choice, const struct key *key,
		       const struct value *value)
{
	if (!key || !choice_has_key(choice, key))
		return false;
	if (value->type == VALUE_NUMBER)
		return value->number != 0;
	if (value->type == VALUE_TEXT || value->type == VALUE_BYTES)
		return !span_is_zero(value->span);
	for_each_value(child, value)
		if (has_nonzero_field(choice, child->key ? key_child(key, child->key) : key, child))
			return true;
	return false;
}

bool choice_has_item(const struct choice *choice, const struct key *key, const struct value *item,
		     uint64_t index, uint64_t taken)
{
	for (size_t i = 0; i < choice->pin_count; i++)
		if (choice->pins[i].key == key && choice->pins[i].index == index)
			return true;
	/* A tracepoint's fields are the members of a struct, and its first are the dullest. */
	return choice_has_key(choice, key) && !choice_has_pins(choice, key) &&
	       (!choice->limit || taken < choice->limit || key == key_find("sample.fields")) &&
	       (!choice->nonzero || has_nonzero_field(choice, key, item));
}
