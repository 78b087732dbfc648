#include "harness/diagnose/bit_map.h"

#include <stdlib.h>

#include "harness/diagnose/hypotheses.h"

enum {
	SHORTEST_WALK = 8
};

/* By word, and in each as its fields are declared. */
static int compare_traces(const struct trace *a, const struct trace *b)
{
	int by_word = strcmp(a->word, b->word);
	const struct key *key_a, *key_b;

	if (by_word)
		return by_word;
	if (a->order != b->order)
		return a->order < b->order ? -1 : 1;
	if (!strcmp(a->field, b->field))
		return (a->bit > b->bit) - (a->bit < b->bit);
	key_a = key_find(a->field);
	key_b = key_find(b->field);
	return key_a && key_b && key_a->index < key_b->index ? -1 : 1;
}

void traces_add(struct results *results, const struct trace *trace)
{
	size_t at = 0;
	int order = 1;

	while (at < results->trace_count &&
	       (order = compare_traces(&results->traces[at], trace)) < 0)
		at++;
	if (!order) {
		results->traces[at].when_set &= trace->when_set;
		results->traces[at].when_clear &= trace->when_clear;
		return;
	}
	APPEND(results->traces, results->trace_count) = *trace;
	memmove(&results->traces[at + 1], &results->traces[at],
		(results->trace_count - 1 - at) * sizeof(*trace));
	results->traces[at] = *trace;
	results->traces[at].word = xstrdup(trace->word);
	results->traces[at].field = xstrdup(trace->field);
}

/* Times and addresses vary too, but not a bit at a time. */
static bool walks(const struct field_evidence *field, enum byte_order order)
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

static struct trace trace_of_bit(const struct field_evidence *field, struct trace trace)
{
	trace.when_set = trace.when_clear = UINT64_MAX;
	for (size_t i = 0; i < field->kept_count; i++) {
		const struct observation *seen = &field->kept[i];

		if (!seen->answered || seen->hidden >> trace.bit & 1)
			continue;
		if (seen->got >> trace.bit & 1)
			trace.when_set &= word_of(seen, trace.order);
		else
			trace.when_clear &= ~word_of(seen, trace.order);
	}
	return trace;
}

void traces_gather(struct results *results, const struct field_evidence *field,
		   enum byte_order order)
{
	const struct observation *first = field->kept;
	struct trace trace = { .field = (char *)field->field->path, .order = order };

	if (!field->kept_count || field->field->array || first->place.gathered ||
	    packing_of(first) == PACKING_BYTES || !walks(field, order))
		return;
	trace.word = word_name(first);
	trace.width = 8U * first->place.size;
	for (; trace.bit < first->place.width; trace.bit++) {
		trace.right = first->place.shift + trace.bit;
		trace = trace_of_bit(field, trace);
		traces_add(results, &trace);
	}
	free(trace.word);
}

/* False if the walks cannot tell the right bit from some other. */
static bool follow(const struct trace *trace, int *used)
{
	uint64_t sources = trace->when_set & trace->when_clear & low_bits(trace->width);
	bool varied = trace->when_set != UINT64_MAX && trace->when_clear != UINT64_MAX;

	*used = varied && __builtin_popcountll(sources) == 1 ? __builtin_ctzll(sources) : NO_BIT;
	if (*used != NO_BIT)
		return true;
	return !sources || (!varied && !(sources >> trace->right & 1));
}

static void make_map(struct results *results, const struct trace *traces, size_t count)
{
	struct bit_map map = { .width = traces->width, .order = traces->order };
	bool misread = false;
	int used;

	for (size_t i = 0; i < count; i++)
		misread |= follow(&traces[i], &used) && used != (int)traces[i].right;
	if (!misread)
		return;
	map.word = xstrdup(traces->word);
	for (const struct trace *trace = traces; trace < traces + count; trace++)
		if (follow(trace, &used))
			APPEND(map.wires, map.wire_count) =
				(struct wire){ xstrdup(trace->field), trace->bit, (int)trace->right,
					       used };
	APPEND(results->bit_maps, results->bit_map_count) = map;
}

void bit_maps_make(struct results *results)
{
	const struct trace *traces = results->traces;

	for (size_t start = 0, end = 0; start < results->trace_count; start = end) {
		while (end < results->trace_count && traces[end].order == traces[start].order &&
		       !strcmp(traces[end].word, traces[start].word))
			end++;
		make_map(results, traces + start, end - start);
	}
}
