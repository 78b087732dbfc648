#include "harness/judge/misses.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/print.h"

/* FNV-1a. Baselines store digests, so what goes into one must never change. */
static const uint64_t digest_start = 0xcbf29ce484222325, digest_prime = 0x100000001b3;

static uint64_t digest_more(uint64_t digest, struct span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		digest = (digest ^ bytes.bytes[i]) * digest_prime;
	return digest;
}

static void add_place(struct buffer *out, const struct key_step *step)
{
	if (step->outer) {
		add_place(out, step->outer);
		buffer_add_char(out, '.');
	}
	buffer_add_string(out, step->outer ? step->key->name : step->key->path);
	if (step->indexed) {
		buffer_add_char(out, '[');
		buffer_add_decimal(out, step->index);
		buffer_add_char(out, ']');
	}
}

/* Digests are made of these words, so they must never change. */
static void add_shape(struct buffer *out, enum shape shape, const struct value *value)
{
	static const char *const phrases[SHAPE_COUNT] = {
		[SHAPE_NOTHING] = "nothing",
		[SHAPE_LINE] = "a line",
		[SHAPE_OBJECT] = "an object",
		[SHAPE_ARRAY] = "an array of ",
	};

	buffer_add_string(out, phrases[shape]);
	if (shape == SHAPE_ARRAY)
		buffer_add_decimal(out, value_count(value));
}

/* A line, object or array goes by its shape: what is inside has misses of its own. */
static enum shape shape_of(const struct key_step *at, const struct value *value)
{
	if (!value)
		return SHAPE_NOTHING;
	if (value->type == VALUE_OBJECT)
		return at->outer ? SHAPE_OBJECT : SHAPE_LINE;
	return value->type == VALUE_ARRAY ? SHAPE_ARRAY : SHAPE_VALUE;
}

static void add_answer_to_digest(struct buffer *out, const struct key_step *at,
				 const struct value *got)
{
	enum shape shape = shape_of(at, got);

	if (shape == SHAPE_VALUE)
		print_value(out, got);
	else
		add_shape(out, shape, got);
}

static bool is_string(const struct value *value)
{
	return value_is(value, VALUE_TEXT) || value_is(value, VALUE_BYTES);
}

/* A long string is shown from shortly before where it goes wrong. */
static size_t common_start(const struct value *expected, const struct value *got)
{
	enum {
		CONTEXT = 8,
		SHOWN_ANYWAY = 24
	};
	size_t same = 0;

	if (!is_string(expected) || !value_is(got, expected->type))
		return 0;
	while (same < MIN(expected->span.size, got->span.size) &&
	       expected->span.bytes[same] == got->span.bytes[same])
		same++;
	return same > SHOWN_ANYWAY ? same - CONTEXT : 0;
}

static char *excerpt_from(const struct value *value, size_t start)
{
	struct value rest = *value;
	AUTO_FREE char *excerpt = NULL;

	if (value->type == VALUE_NUMBER && value->place.width == 64)
		return xasprintf("0x%" PRIx64, value->number);
	if (!start)
		return value_excerpt(value);
	rest.span = span_after(value->span, start);
	excerpt = value_excerpt(&rest);
	return xasprintf("%s from byte %zu", excerpt, start);
}

static struct content content_of(const struct key_step *at, const struct value *value, size_t start)
{
	enum shape shape = shape_of(at, value);
	struct buffer text = { 0 };

	if (shape == SHAPE_VALUE)
		return (struct content){ shape, excerpt_from(value, start), 0 };
	add_shape(&text, shape, value);
	return (struct content){ shape, buffer_detach(&text), value_count(value) };
}

static void note_place(struct miss *miss, const struct key_step *at)
{
	struct buffer place = { 0 };

	add_place(&place, at);
	miss->place = buffer_detach(&place);
	while (at->outer)
		at = at->outer;
	miss->ordinal = at->index;
}

static void locate(struct miss *miss, const struct line *line, const struct value *value,
		   size_t start)
{
	size_t offset = value->place.offset + start, size = 0;

	if (value->type == VALUE_NUMBER)
		size = value->place.size;
	else if (is_string(value))
		size = MIN(value->span.size - start, (size_t)MISS_BYTES_MAX);
	if (!size || offset + size > line->bytes.size)
		return;
	/* Some strings, such as a feature's name, are not stored as such. */
	if (is_string(value) &&
	    memcmp(line->bytes.bytes + offset, value->span.bytes + start, size) != 0)
		return;
	memcpy(miss->bytes, line->bytes.bytes + offset, size);
	miss->byte_count = (unsigned)size;
	miss->offset = line_offset_of(line, value) + start;
	if (value->type == VALUE_NUMBER) {
		miss->shift = value->place.shift;
		miss->width = value->place.width;
	}
	if (line->origin.packed)
		miss->within = xstrdup("unpacked data");
	else if (line->origin.part)
		miss->within = xasprintf("data.%" PRIu32, line->origin.part - 1);
}

static struct miss first_miss(const struct difference *difference)
{
	size_t start = common_start(difference->expected, difference->got);
	struct miss miss = {
		.field = xstrdup(difference->at->key->path),
		.expected = content_of(difference->at, difference->expected, start),
		.got = content_of(difference->at, difference->got, start),
		.digest = digest_start,
	};

	note_place(&miss, difference->at);
	if (difference->expected && difference->line)
		locate(&miss, difference->line, difference->expected, start);
	return miss;
}

void misses_add(struct misses *misses, const struct difference *difference)
{
	size_t index = difference->at->key->index;
	struct buffer *text = &misses->text;
	struct miss *miss;

	if (!misses->slots)
		misses->slots = xcalloc(key_count(), sizeof(*misses->slots));
	if (!misses->slots[index]) {
		APPEND(misses->list, misses->count) = first_miss(difference);
		misses->slots[index] = (uint16_t)misses->count;
	}
	text->size = 0;
	add_place(text, difference->at);
	buffer_add_char(text, '=');
	add_answer_to_digest(text, difference->at, difference->got);
	buffer_add_char(text, '\n');

	miss = &misses->list[misses->slots[index] - 1];
	miss->count++;
	miss->digest = digest_more(miss->digest, span_of_buffer(text));
}

void misses_add_sum(struct misses *misses, const struct key *field, const char *sum,
		    uint64_t expected, uint64_t got)
{
	const struct value numbers[] = { { .type = VALUE_NUMBER, .number = expected },
					 { .type = VALUE_NUMBER, .number = got } };
	struct miss *miss;

	/* No one place in the file holds a sum. */
	misses_add(misses, &(struct difference){ &(struct key_step){ .key = field }, NULL,
						 &numbers[0], &numbers[1] });
	miss = &misses->list[misses->slots[field->index] - 1];
	miss->digest = digest_more(miss->digest, span_of_string(sum));
	if (miss->count > 1)
		return;
	miss->sum = xstrdup(sum);
	free(miss->place);
	miss->place = xasprintf("%s, summed for the %s", field->path, sum);
}

void misses_move(struct misses *misses, struct file_result *file)
{
	file->misses = misses->list;
	file->miss_count = misses->count;
	misses->list = NULL;
	misses->count = 0;
	misses_release(misses);
}

void misses_release(struct misses *misses)
{
	for (size_t i = 0; i < misses->count; i++)
		miss_release(&misses->list[i]);
	free(misses->list);
	free(misses->slots);
	buffer_release(&misses->text);
	*misses = (struct misses){ 0 };
}
