/* A file's features: a bitmap in the header, and a table of extents after the data. */
#include <stdio.h>

#include "generators/container/source.h"

static size_t count_features(const struct header *header)
{
	size_t count = 0;

	for (size_t i = 0; i < sizeof(header->features); i++)
		count += (size_t)__builtin_popcount(header->features[i]);
	return count;
}

uint32_t source_find_feature(const struct source *source, uint32_t from, struct encoding encoding)
{
	while (!bitmap_test(source->header.features, from, encoding))
		from++;
	return from;
}

/* perf states the data's size only when it ends well. Until then, records follow the header. */
static bool was_killed(struct source *source)
{
	struct extent first = { source->header.data.offset, RECORD_HEADER_SIZE };
	struct span bytes;

	/* It may be killed before its first record, when the bitmap already promises features. */
	if (!source->header.data.size && first.offset == source->input.size)
		return count_features(&source->header);
	return !source->header.data.size && extent_is_within(first, source->input.size) &&
	       source_peek(source, first, "the data", &bytes) &&
	       is_record_header(bytes.bytes, source->encoding.order);
}

/* How many more features fit their layout than do not, if the bitmap has such words. */
static int score_word_size(struct source *source, unsigned word)
{
	struct recording recording = { 0 };
	SCOPED(arena) arena = { 0 };
	const struct item_context context = { { ORDER_BE, word }, &recording, &arena };
	struct item item = { .kind = ITEM_FEATURE };
	struct error error;
	struct line line;
	int score = 0;

	for (size_t i = 0; i < source->feature_count; i++, item.number++) {
		struct extent extent = source->features[i];

		item.number = source_find_feature(source, item.number, context.encoding);
		if (!feature_name(item.number))
			continue;
		if (!extent_is_within(extent, source->input.size) ||
		    extent.size > ITEM_SIZE_LIMIT) {
			score++;
		} else if (source_peek(source, extent, "a feature", &item.bytes) &&
			   item_decode(&item, &context, false, &line, &error) == FIT_EXACT) {
			recording_learn(&recording, line.value);
			score += 2;
		} else {
			score--;
		}
		arena_reset(&arena);
	}
	recording_release(&recording);
	return score;
}

static void read_extents(struct source *source)
{
	size_t count = count_features(&source->header);
	struct extent entry = { source->data_end, EXTENT_SIZE };
	struct span bytes;

	for (; source->feature_count < count; entry.offset += EXTENT_SIZE) {
		if (!source_peek(source, entry, "an entry of the feature table", &bytes)) {
			/* The bodies come after the table, so they are gone too. */
			source->feature_count = 0;
			return;
		}
		source->features[source->feature_count++] =
			extent_parse(bytes.bytes, source->encoding.order);
	}
}

void source_read_feature_table(struct source *source)
{
	if (was_killed(source)) {
		warn_through(
			source->warn,
			"%s: the data size is 0, as when perf record is killed: reading records "
			"to the end of the file, without features",
			source->input.name);
		source->data_end = UINT64_MAX;
		return;
	}
	/* A cut before the table is reported where reading meets it. */
	if (source->data_end > source->input.size)
		return;
	read_extents(source);
	/* Nothing states the word size, and on big-endian it decides which bit is which. */
	if (source->encoding.order == ORDER_BE &&
	    score_word_size(source, 32) > score_word_size(source, 64)) {
		source->encoding.word = 32;
		source->form.word_32 = true;
	}
	/* The index holds offsets in the file, which stay true only if the data stays. */
	if (bitmap_test(source->header.features, FEATURE_AUXTRACE, source->encoding))
		source->form.data_offset = source->header.data.offset;
}

/* One wrong size need not cost the other features, but 256 of them could each be the whole file. */
static bool is_worth_reading(struct source *source, struct extent extent)
{
	if (extent_is_within(extent, source->input.size))
		source->features_size += extent.size;
	return source->features_size / 2 <= source->input.size ||
	       source_damaged(source, extent.offset,
			      "the features overlap: together they are larger than the file");
}

bool source_next_feature(struct source *source, struct item *item)
{
	while (source->stage == STAGE_FEATURES && source->features_read < source->feature_count) {
		struct extent extent = source->features[source->features_read++];
		uint32_t number =
			source_find_feature(source, source->next_feature, source->encoding);
		const char *name = feature_name(number);
		char what[48];

		if (!is_worth_reading(source, extent))
			return false;
		source->next_feature = number + 1;
		*item = (struct item){ .kind = ITEM_FEATURE,
				       .number = number,
				       .origin.offset = extent.offset };
		snprintf(what, sizeof(what), "the %s feature", name ? name : "unknown");
		if (source_peek(source, extent, what, &item->bytes))
			return true;
		/* One cut is one fault, however many features it took. */
		while (source->features_read < source->feature_count &&
		       source->features[source->features_read].offset >= source->input.size &&
		       source->features[source->features_read].size) {
			source->features_read++;
			source->next_feature = source_find_feature(source, source->next_feature,
								   source->encoding) +
					       1;
		}
	}
	return false;
}
