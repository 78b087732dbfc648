#include "harness/judge/fingerprint.h"

struct hasher {
	const bool *left_out;
	uint64_t total;
	uint64_t *by_key; /* may be NULL */
	struct arena arena;
};

static uint64_t mix(uint64_t hash, uint64_t more)
{
	hash = (hash + more + 1) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

/* Zero counts as nothing, since many decoders print it for a field that the record lacks. */
static uint64_t hash_leaf(const struct key *key, const struct value *value, struct arena *arena)
{
	struct span bytes = { 0 };
	uint64_t hash = 0;

	if (key->type == VALUE_NUMBER)
		value_to_number(value, key->width, &hash);
	else if (key->type == VALUE_TEXT)
		value_to_text(value, arena, &bytes);
	else
		value_to_bytes(value, arena, &bytes);
	for (size_t i = 0; i < bytes.size; i++)
		hash = mix(hash, bytes.bytes[i]);
	return hash;
}

/* Hashes are summed, so that the order of an object's members does not matter. */
static void add_value(struct hasher *hasher, const struct key *key, const struct value *value,
		      uint64_t position)
{
	uint64_t hash, index = 0;

	if (!key || hasher->left_out[key->index])
		return;
	if (value->type == VALUE_ARRAY) {
		for_each_value(element, value)
			add_value(hasher, key, element, mix(position, index++));
	} else if (!key_is_field(key)) {
		for_each_value(member, value)
			add_value(hasher, key_child(key, member->key), member, position);
	} else if ((hash = hash_leaf(key, value, &hasher->arena))) {
		hash = mix(mix(mix(position, key->index), hash), 0);
		hasher->total += hash;
		if (hasher->by_key)
			hasher->by_key[key->index] += hash;
	}
}

static uint64_t hash_line(struct hasher hasher, const struct value *line)
{
	add_value(&hasher, key_of_line(line), line, 0);
	arena_release(&hasher.arena);
	return hasher.total;
}

uint64_t fingerprint(const struct value *line, const bool *left_out)
{
	return hash_line((struct hasher){ .left_out = left_out }, line);
}

bool fingerprint_leave_out_differences(const struct value *a, const struct value *b, bool *left_out)
{
	size_t count = key_count();
	AUTO_FREE uint64_t *hashes = xcalloc(2 * count, sizeof(*hashes));
	bool changed = false;

	hash_line((struct hasher){ left_out, .by_key = hashes }, a);
	hash_line((struct hasher){ left_out, .by_key = hashes + count }, b);
	for (size_t i = 0; i < count; i++)
		if (hashes[i] != hashes[count + i])
			changed = left_out[i] = true;
	return changed;
}
