#include "harness/conditions/variant.h"

#include "harness/conditions/facts.h"

struct loaded_case plain_case(void)
{
	struct loaded_case plain = { .expect = EXPECT_VALUES };
	struct value *file = listing_add(&plain.listing, "file");

	value_add_number(&plain.listing.arena, file, "listing", LISTING_VERSION);
	value_add_number(&plain.listing.arena, file, "scaffold", 1);
	selection_mark(&plain.focus, key_find("sample.ip"), SELECTED);
	return plain;
}

static void set_number(struct value *value, uint64_t number)
{
	*value = (struct value){ value->key, value->next, .number = number, .type = VALUE_NUMBER };
}

/* Makes the test false of everything inside the value, which has the key `key`. */
static void falsify_members(struct value *value, const struct key *key,
			    const struct content_test *test)
{
	for_each_value(child, value) {
		const struct key *inner = child->key ? key_child(key, child->key) : key;
		uint64_t number;

		if (!inner)
			continue;
		if (strcmp(inner->path, test->path) != 0 ||
		    (test->is_number && child->type == VALUE_ARRAY))
			falsify_members(child, inner, test);
		else if (!test->is_number || value_to_number(child, 64, &number) != NUMBER_OK)
			value_remove(value, inner->name);
		else if (test->relation == '&')
			set_number(child, number & ~test->number);
		else
			set_number(child, MIN(number, test->number));
	}
}

/* The scaffold would put back a feature that is only removed. */
static void falsify_file_line(struct listing *listing, struct value *line, const char *path)
{
	static const char *const dependants[][2] = { { "mode", "split" }, { "compress", "frame" } };
	struct value *form = value_member(line, "form");
	const struct key *key = key_find(path);
	const char *form_key = path_after(path, "file.form");
	struct value *without = value_member(line, "without");

	for (size_t i = 0; form && form_key && i < ARRAY_SIZE(dependants); i++)
		if (!strcmp(form_key, dependants[i][0]))
			value_remove(form, dependants[i][1]);
	if (form && form_key)
		value_remove(form, form_key);
	if (!key || key->parent != key_find("feature") || !value_member(line, "scaffold"))
		return;
	if (!without)
		without = value_add(&listing->arena, line, "without", VALUE_ARRAY);
	value_add_string(&listing->arena, without, NULL, key->name);
}

static void falsify(struct listing *listing, const struct content_test *test)
{
	uint64_t spared = test->relation == '#' ? test->number - 1 : 0;
	size_t kept = 0;

	for (size_t i = 0; i < listing->count; i++) {
		struct value *line = listing->lines[i];
		const struct key *key = key_of_line(line);

		if (value_has_kind(line, "file"))
			falsify_file_line(listing, line, test->path);
		if (key && path_after(key->path, test->path) && !spared)
			continue;
		if (key && path_after(key->path, test->path))
			spared--;
		else if (key)
			falsify_members(line, key, test);
		listing->lines[kept++] = line;
	}
	listing->count = kept;
}

void listing_remove(struct listing *listing, const char *path)
{
	falsify(listing, &(struct content_test){ .path = path });
}

/* A listing may leave its attr, or the mask, to the scaffold. `mask` has the bits that it gives. */
static void clear_mask_bit(struct listing *listing, const struct key_facts *mask, uint64_t bit)
{
	const char *name = mask->key->name;
	bool has_attr = false;

	for (size_t i = 0; i < listing->count; i++)
		has_attr |= value_has_kind(listing->lines[i], "attr");
	if (!has_attr) {
		struct value *attr = listing_add(listing, "attr");
		size_t at = listing->count - 1;

		for (; !value_has_kind(listing->lines[at - 1], "file"); at--)
			listing->lines[at] = listing->lines[at - 1];
		listing->lines[at] = attr;
	}
	for (size_t i = 0; i < listing->count; i++)
		if (value_has_kind(listing->lines[i], "attr") &&
		    !value_member(listing->lines[i], name))
			value_add_number(&listing->arena, listing->lines[i], name, mask->bits);
	falsify(listing,
		&(struct content_test){ mask->key->path, '&', .number = bit, .is_number = true });
}

static bool try_variant(const struct loaded_case *loaded, struct content_test test,
			const struct key_facts *mask, uint64_t bit, struct loaded_case *variant)
{
	struct condition_answer answer;
	struct error invalid = { 0 };

	case_release(variant);
	variant->focus = selection_copy(&loaded->focus);
	for (size_t i = 0; i < loaded->listing.count; i++)
		listing_keep(&variant->listing, loaded->listing.lines[i], &invalid);
	falsify(&variant->listing, &test);
	/* The values that a listing gives fit only the format that it had. */
	if (!strcmp(test.path, "attr.read_format")) {
		listing_remove(&variant->listing, "sample.read");
		listing_remove(&variant->listing, "read.values");
	}
	if (mask)
		clear_mask_bit(&variant->listing, mask, bit);
	test.negated = true;
	return conditions_test(&(struct condition){ .tests = &test, .count = 1 }, 1, variant,
			       &answer, &invalid) &&
	       answer.holds[ORDER_LE];
}

/* A field of a sample goes only with the bit of the attr that asks for it, so each bit is tried. */
bool case_without(const struct loaded_case *loaded, const struct content_test *test,
		  struct loaded_case *variant)
{
	struct error invalid = { 0 };
	struct facts facts = { 0 };
	bool found;

	*variant = (struct loaded_case){ 0 };
	found = try_variant(loaded, *test, NULL, 0, variant);
	if (!found)
		facts_of(loaded, &facts, &invalid);
	for (size_t i = 0; !found && layout_masks[i]; i++) {
		const struct key_facts *mask = facts_find(&facts, key_find(layout_masks[i]));

		for (uint64_t bit = 1; mask && !found && bit; bit <<= 1)
			found = mask->bits & bit && try_variant(loaded, *test, mask, bit, variant);
	}
	facts_release(&facts);
	return found;
}
