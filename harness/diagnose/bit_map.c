#include "harness/diagnose/bit_map.h"

#include <stdlib.h>

#include "harness/diagnose/hypotheses.h"

enum {
	SHORTEST_WALK = 8
};

/* By word, and in each as its fields are declared. */
static int compare_sources(const struct bit_source *a, const struct bit_source *b)
{
	int by_word = strcmp(a->word, b->word);
	const struct key *key_a, *key_b;

	if (by_word)
		return by_word;
	if (a->order != b->order)
		return a->order < b->order ? -1 : 1;
	if (!strcmp(a->field, b->field))
		return COMPARE(a->bit, b->bit);
	key_a = key_find(a->field);
	key_b = key_find(b->field);
	return key_a && key_b && key_a->index < key_b->index ? -1 : 1;
}

void bit_sources_add(struct results *results, const struct bit_source *source)
{
	size_t at = 0;
	int order = 1;

	while (at < results->bit_source_count &&
	       (order = compare_sources(&results->bit_sources[at], source)) < 0)
		at++;
	if (!order) {
		results->bit_sources[at].when_set &= source->when_set;
		results->bit_sources[at].when_clear &= source->when_clear;
		return;
	}
	APPEND(results->bit_sources, results->bit_source_count) = *source;
	memmove(&results->bit_sources[at + 1], &results->bit_sources[at],
		(results->bit_source_count - 1 - at) * sizeof(*source));
	results->bit_sources[at] = *source;
	results->bit_sources[at].word = xstrdup(source->word);
	results->bit_sources[at].field = xstrdup(source->field);
}

/* Times and addresses vary too, but not a bit at a time. */
static bool walks(const struct field_observations *field, enum byte_order order)
{
	size_t steps = 0;

	for (size_t i = 1; i < field->kept_count; i++) {
		uint64_t before = word_of(&field->kept[i - 1], order);
		uint64_t now = word_of(&field->kept[i], order);

		steps += __builtin_popcountll(now & ~before) == 1 &&
			 __builtin_popcountll(before & ~now) == 1;
	}
	return steps >= SHORTEST_WALK && 2 * steps > field->kept_count;
}

static char *word_name(const struct observation *seen)
{
	if (packing_of(seen) == PACKING_BITFIELD)
		return xasprintf("%s flags", seen->field->parent->path);
	return xstrdup(packing_of(seen) == PACKING_PART ? seen->field->parent->path :
							  seen->field->path);
}

static struct bit_source source_of_bit(const struct field_observations *field,
				       struct bit_source source)
{
	source.when_set = source.when_clear = UINT64_MAX;
	for (size_t i = 0; i < field->kept_count; i++) {
		const struct observation *seen = &field->kept[i];

		if (!seen->answered || seen->hidden >> source.bit & 1)
			continue;
		if (seen->got >> source.bit & 1)
			source.when_set &= word_of(seen, source.order);
		else
			source.when_clear &= ~word_of(seen, source.order);
	}
	return source;
}

bool bit_sources_gather(struct results *results, const struct field_observations *field,
			enum byte_order order)
{
	const struct observation *first = field->kept;
	struct bit_source source = { .field = (char *)field->field->path, .order = order };

	if (!field->kept_count || field->field->array || first->place.gathered ||
	    first->place.reversed || packing_of(first) == PACKING_BYTES || !walks(field, order))
		return false;
	source.word = word_name(first);
	source.width = 8U * first->place.size;
	for (; source.bit < first->place.width; source.bit++) {
		source.right = first->place.shift + source.bit;
		source = source_of_bit(field, source);
		bit_sources_add(results, &source);
	}
	free(source.word);
	return true;
}

/* False if the walks cannot tell the right bit from some other. */
static bool follow(const struct bit_source *source, int *used)
{
	uint64_t sources = source->when_set & source->when_clear & low_bits(source->width);
	bool varied = source->when_set != UINT64_MAX && source->when_clear != UINT64_MAX;

	*used = varied && __builtin_popcountll(sources) == 1 ? __builtin_ctzll(sources) : NO_BIT;
	if (*used != NO_BIT)
		return true;
	return !sources || (!varied && !(sources >> source->right & 1));
}

static void make_map(struct results *results, const struct bit_source *bit_sources, size_t count)
{
	struct bit_map map = { .width = bit_sources->width, .order = bit_sources->order };
	bool misread = false;
	int used;

	for (size_t i = 0; i < count; i++)
		misread |= follow(&bit_sources[i], &used) && used != (int)bit_sources[i].right;
	if (!misread)
		return;
	map.word = xstrdup(bit_sources->word);
	for (const struct bit_source *source = bit_sources; source < bit_sources + count; source++)
		if (follow(source, &used))
			APPEND(map.wires, map.wire_count) =
				(struct wire){ xstrdup(source->field), source->bit,
					       (int)source->right, used };
	APPEND(results->bit_maps, results->bit_map_count) = map;
}

void bit_maps_make(struct results *results)
{
	const struct bit_source *bit_sources = results->bit_sources;

	for (size_t start = 0, end = 0; start < results->bit_source_count; start = end) {
		while (end < results->bit_source_count &&
		       bit_sources[end].order == bit_sources[start].order &&
		       !strcmp(bit_sources[end].word, bit_sources[start].word))
			end++;
		make_map(results, bit_sources + start, end - start);
	}
}
