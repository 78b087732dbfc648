#include "harness/explain/leaves.h"

#include <stdlib.h>

struct leaf_walk {
	struct leaves *leaves;
	const struct pair *pair;
	const struct choice *choice;
	struct buffer path;
};

bool have_same_shape(const struct value *a, const struct value *b)
{
	const struct value *other = value_first(b);

	if (a->type != b->type || (a->key && (!b->key || strcmp(a->key, b->key))))
		return false;
	for_each_value(child, a) {
		if (!other || !have_same_shape(child, other))
			return false;
		other = other->next;
	}
	return !other;
}

/* How many of the line's bytes hold the value: 0 if it is derived from elsewhere. */
static size_t stored_size(const struct value *value, struct span bytes)
{
	bool is_number = value->type == VALUE_NUMBER;
	size_t offset = value->place.offset;
	size_t size = is_number ? value->place.size : value->span.size;

	if (value->type == VALUE_NULL || !size || offset > bytes.size || size > bytes.size - offset)
		return 0;
	return is_number || !memcmp(bytes.bytes + offset, value->span.bytes, size) ? size : 0;
}

static void add_leaf(struct leaf_walk *walk, struct leaf leaf)
{
	struct leaves *leaves = walk->leaves;
	const struct value *value = leaf.values[walk->pair->main];

	leaf.offset = value->place.offset;
	leaf.size = (uint32_t)stored_size(value, walk->pair->lines[walk->pair->main]->bytes);
	if (!leaf.size)
		return;
	leaf.chosen = choice_has_key(walk->choice, leaf.key);
	leaf.rank = leaves->count;
	if (!leaf.skipped)
		leaf.path = arena_copy(&leaves->arena, walk->path.bytes, walk->path.size);
	APPEND(leaves->items, leaves->count) = leaf;
}

static bool is_left_out(const struct leaf_walk *walk, const struct leaf *element, size_t index,
			uint64_t taken)
{
	const struct value *value = element->values[walk->pair->main];

	/* The parts of a word take no rows of their own, and it is best drawn whole. */
	if (is_part_of_word(value) && !choice_has_pins(walk->choice, element->key))
		return false;
	return !choice_has_item(walk->choice, element->key, value, index, taken);
}

static void visit(struct leaf_walk *walk, const struct leaf *parent)
{
	const enum byte_order main = walk->pair->main;
	const size_t path_size = walk->path.size;
	struct leaf child = *parent;
	uint64_t taken = 0;

	if (parent->values[main]->type < VALUE_ARRAY) {
		add_leaf(walk, *parent);
		return;
	}
	for_each_order(order)
		child.values[order] = value_first(parent->values[order]);
	for (size_t index = 0; child.values[main]; index++) {
		const char *name = child.values[main]->key;

		if (name) {
			child.key = parent->key ? key_child(parent->key, name) : NULL;
			buffer_printf(&walk->path, "%s%s", path_size ? "." : "", name);
		} else {
			child.skipped = parent->skipped || is_left_out(walk, &child, index, taken);
			taken += !child.skipped;
			buffer_printf(&walk->path, "[%zu]", index);
		}
		visit(walk, &child);
		walk->path.size = path_size;
		for_each_order(order)
			if (child.values[order])
				child.values[order] = child.values[order]->next;
	}
}

static int compare_leaves(const void *left, const void *right)
{
	const struct leaf *a = left, *b = right;

	return COMPARE(a->offset, b->offset) ?: COMPARE(a->rank, b->rank);
}

void leaves_collect(struct leaves *leaves, const struct pair *pair, const struct choice *choice)
{
	struct leaf_walk walk = { .leaves = leaves, .pair = pair, .choice = choice };
	struct leaf root = { .key = key_of_line(pair->lines[pair->main]->value) };

	for_each_order(order)
		root.values[order] = pair->lines[order] ? pair->lines[order]->value : NULL;
	visit(&walk, &root);
	SORT(leaves->items, leaves->count, compare_leaves);
	buffer_release(&walk.path);
}

void leaves_release(struct leaves *leaves)
{
	free(leaves->items);
	arena_release(&leaves->arena);
	*leaves = (struct leaves){ 0 };
}
