#include "harness/judge/pairing.h"

#include <stdlib.h>

#include "generators/format/item.h"
#include "generators/listing/print.h"

/* The expected lines of one kind of record, or of one feature. */
struct queue {
	const struct key *key;
	bool excused;
	uint64_t taken; /* the ordinal of the line that is due */

	/* Either the lines stream by... */
	const struct line *due;
	bool ended;
	/* ...or all of them are held. */
	bool holding;
	struct line *held;
	size_t held_count;
};

static bool is_feature(const struct key *key)
{
	return key->parent != key_root();
}

static bool is_compared(const char *kind)
{
	return strcmp(kind, "file") != 0 && strcmp(kind, "case") != 0;
}

static void hold(struct pairing *pairing, struct queue *queue, const struct line *line)
{
	struct line copy = { .origin = line->origin,
			     .habits = line->habits,
			     .bytes.size = line->bytes.size };

	copy.value = value_add_copy(&pairing->arena, NULL, NULL, line->value);
	copy.bytes.bytes = arena_copy(&pairing->arena, line->bytes.bytes, line->bytes.size);
	APPEND(queue->held, queue->held_count) = copy;
}

static const struct line *next_expected(const struct pairing *pairing, const char *kind)
{
	return pairing->expected.next(pairing->expected.context, kind);
}

static struct queue *plain_queue(struct pairing *pairing, const struct key *key)
{
	if (!pairing->queues)
		pairing->queues = xcalloc(key_count(), sizeof(struct queue *));
	if (!pairing->queues[key->index]) {
		pairing->queues[key->index] = xcalloc(1, sizeof(struct queue));
		*pairing->queues[key->index] = (struct queue){ key, .holding = is_feature(key) };
	}
	return pairing->queues[key->index];
}

static struct queue *queue_for(struct pairing *pairing, const struct key *key)
{
	struct queue *queue = plain_queue(pairing, key);

	if (is_feature(key) && !pairing->features_held) {
		pairing->features_held = true;
		for (const struct line *line; (line = next_expected(pairing, "feature"));)
			hold(pairing, plain_queue(pairing, key_of_line(line->value)), line);
	} else if (pairing->may_skip && !queue->holding) {
		queue->holding = true;
		for (const struct line *line; (line = next_expected(pairing, key->name));)
			hold(pairing, queue, line);
	}
	return queue;
}

static const struct line *peek(const struct pairing *pairing, struct queue *queue)
{
	if (queue->holding)
		return queue->taken < queue->held_count ? &queue->held[queue->taken] : NULL;
	if (!queue->due && !queue->ended) {
		queue->due = next_expected(pairing, queue->key->name);
		queue->ended = !queue->due;
	}
	return queue->due;
}

static struct key_step step_of(const struct queue *queue)
{
	bool alone = is_feature(queue->key) && queue->held_count <= 1 && !queue->taken;

	return (struct key_step){ .key = queue->key, .indexed = !alone, .index = queue->taken };
}

/* Either side may be NULL. */
static void pair(struct pairing *pairing, struct queue *queue, const struct line *expected,
		 const struct value *got)
{
	struct key_step at = step_of(queue);

	if (expected && !queue->holding && pairing->expected.ordinal)
		at.index = pairing->expected.ordinal(pairing->expected.context, queue->key->name);
	if (expected && got)
		compare_line(pairing->comparison, &at, expected, got);
	else
		misses_add(&pairing->comparison->misses,
			   &(struct difference){ &at, expected, expected ? expected->value : NULL,
						 got });
	queue->due = NULL;
	queue->taken++;
}

/* NULL for a line that is not to be compared. */
static const struct key *shown_key(const struct pairing *pairing, const char *kind,
				   const char *name)
{
	const struct key *key = is_compared(kind) ? key_child(key_root(), kind) : NULL;

	if (key && !strcmp(kind, "feature"))
		key = name ? key_child(key, name) : NULL;
	return key && selection_of(pairing->comparison->shows, key) ? key : NULL;
}

/* Reads `prefix`, a short name and a closing quote. */
static bool accept_name(struct span *text, const char *prefix, char *name, size_t room)
{
	size_t start = strlen(prefix), length;
	const uint8_t *end;

	if (text->size <= start || memcmp(text->bytes, prefix, start) != 0)
		return false;
	end = memchr(text->bytes + start, '"', MIN(text->size - start, room));
	if (!end)
		return false;
	length = (size_t)(end - text->bytes) - start;
	memcpy(name, text->bytes + start, length);
	name[length] = 0;
	*text = span_after(*text, start + length + 1);
	return true;
}

bool pairing_take_verbatim(struct pairing *pairing, struct span text)
{
	char kind[64], name[64];
	struct span rest = text;
	const struct line *due;
	const struct key *key;
	struct queue *queue;
	bool named;

	if (!accept_name(&rest, "{\"kind\":\"", kind, sizeof(kind)))
		return false;
	named = accept_name(&rest, ",\"name\":\"", name, sizeof(name));
	key = shown_key(pairing, kind, named ? name : NULL);
	if (!key)
		return false;
	queue = queue_for(pairing, key);
	due = peek(pairing, queue);
	if (!due)
		return false;
	pairing->printed.size = 0;
	print_value(&pairing->printed, due->value);
	if (!span_equal(text, span_of_buffer(&pairing->printed)))
		return false;
	pair(pairing, queue, due, due->value);
	return true;
}

/* Brings the unknown feature of this number to the front. False if there is none. */
static bool bring_number_forward(struct queue *queue, uint64_t number)
{
	for (size_t i = (size_t)queue->taken; i < queue->held_count; i++) {
		struct line found = queue->held[i];

		if (value_number_of(found.value, "number") != number)
			continue;
		memmove(&queue->held[queue->taken + 1], &queue->held[queue->taken],
			(i - (size_t)queue->taken) * sizeof(found));
		queue->held[queue->taken] = found;
		return true;
	}
	return false;
}

/* A decoder may list as bytes a feature that is irregular, or any in a damaged file. */
static bool may_be_unknown(struct pairing *pairing, uint64_t number)
{
	for_each_key(feature, key_find("feature")) {
		const struct queue *queue = plain_queue(pairing, feature);

		for (size_t i = 0; i < queue->held_count; i++)
			if ((pairing->may_skip || feature_is_irregular(&queue->held[i])) &&
			    (uint64_t)feature_number_of(queue->held[i].value) == number)
				return true;
	}
	return false;
}

/* If no later line agrees either, the one that is due stays due, to show what was invented. */
static void skip_to_agreeing(struct pairing *pairing, struct queue *queue, const struct value *got)
{
	struct key_step at = step_of(queue);

	for (size_t i = (size_t)queue->taken; i < queue->held_count; i++) {
		if (line_agrees(pairing->comparison, &at, &queue->held[i], got)) {
			queue->taken = i;
			return;
		}
	}
}

struct answer {
	struct comparison *comparison;
	struct key_step at;
	const struct value *got;
};

/*
 * A field that has been misread before is likely to be misread again, so it does not count.
 * A decoder that keeps the file's order is then paired at the first try.
 */
static size_t distance_from_answer(void *context, const struct line *line)
{
	struct answer *answer = context;

	return count_new_differences(answer->comparison, &answer->at, line, answer->got);
}

/* A tool may sort a recording by time, wholly or in rounds as perf does. */
static void seek_by_time(struct pairing *pairing, struct queue *queue, const struct value *got)
{
	struct answer answer = { pairing->comparison, step_of(queue), got };
	const struct line *due = peek(pairing, queue);
	uint64_t time, due_time;

	if (!due || !time_of_line(got, &time) || !time_of_line(due->value, &due_time) ||
	    (time == due_time && !distance_from_answer(&answer, due)))
		return;
	queue->due = pairing->expected.exchange(pairing->expected.context, queue->key->name, got,
						distance_from_answer, &answer);
	queue->ended = !queue->due;
}

void pairing_take(struct pairing *pairing, const struct value *line)
{
	const struct key *key =
		shown_key(pairing, value_string_of(line, "kind"), value_string_of(line, "name"));
	struct queue *queue;

	if (!key)
		return;
	queue = queue_for(pairing, key);
	if (!strcmp(key->path, "feature.unknown") && value_member(line, "number")) {
		if (!bring_number_forward(queue, value_number_of(line, "number"))) {
			struct key_step at = { .key = key };

			if (!may_be_unknown(pairing, value_number_of(line, "number")))
				misses_add(&pairing->comparison->misses,
					   &(struct difference){ .at = &at, .got = line });
			return;
		}
	} else if (pairing->may_skip) {
		skip_to_agreeing(pairing, queue, line);
	} else if (pairing->expected.exchange && !queue->holding) {
		seek_by_time(pairing, queue, line);
	}
	pair(pairing, queue, peek(pairing, queue), line);
}

const struct line *pairing_take_due(struct pairing *pairing, const struct key *kind)
{
	struct queue *queue = queue_for(pairing, kind);
	const struct line *line = peek(pairing, queue);

	queue->due = NULL;
	queue->taken += line != NULL;
	return line;
}

void pairing_excuse(struct pairing *pairing, const char *kind, const char *name)
{
	const struct key *key = kind ? shown_key(pairing, kind, name) : NULL;

	if (key)
		plain_queue(pairing, key)->excused = true;
}

static void finish_queue(struct pairing *pairing, const struct key *key)
{
	struct comparison *comparison = pairing->comparison;
	enum selected shown = selection_of(comparison->shows, key);
	struct queue *queue;

	if (!shown && !is_watched(comparison, key))
		return;
	queue = queue_for(pairing, key);
	/* A decoder that prints one line of a later kind knows that kind, and owes them all. */
	queue->excused |= shown == SELECTED_IF_PRINTED && !queue->taken;
	for (const struct line *line; (line = peek(pairing, queue));) {
		struct key_step at = step_of(queue);

		if (shown && !queue->excused && !feature_is_irregular(line)) {
			pair(pairing, queue, line, NULL);
			continue;
		}
		pass_over_line(comparison, &at, line);
		queue->due = NULL;
		queue->taken++;
	}
}

void pairing_finish(struct pairing *pairing)
{
	if (pairing->may_skip)
		return;
	for_each_key(kind, key_root()) {
		if (!strcmp(kind->name, "feature")) {
			for_each_key(feature, kind)
				finish_queue(pairing, feature);
		} else if (is_compared(kind->name)) {
			finish_queue(pairing, kind);
		}
	}
}

void pairing_release(struct pairing *pairing)
{
	size_t count = pairing->queues ? key_count() : 0;

	for (size_t i = 0; i < count; i++) {
		if (pairing->queues[i])
			free(pairing->queues[i]->held);
		free(pairing->queues[i]);
	}
	free(pairing->queues);
	buffer_release(&pairing->printed);
	arena_release(&pairing->arena);
}
