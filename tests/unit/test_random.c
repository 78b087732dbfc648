/* Properties that hold for any valid listing, tried on seeded random ones. */
#include "tests/support/unit.h"

#include "generators/base/staging.h"
#include "generators/convert.h"
#include "generators/listing/print.h"
#include "generators/reader.h"
#include "suite/cases/builder.h"
#include "suite/random/random.h"

enum {
	SEED = 20261225,
	LISTINGS = 150
};

static const char *const modes[] = { "file", "pipe", "dir" };

static struct listing make_listing(uint64_t index, bool wild)
{
	struct listing listing = { 0 };
	struct error error;

	assert_ok(random_listing(&listing, SEED, index, wild, &error), &error);
	return listing;
}

/* Without the "file" line, which tells of the form and not of values. */
static char *read_values(const char *path)
{
	struct buffer text = { 0 };
	struct error error;
	struct reader *reader = reader_open(path, NULL, &error);

	assert_ok(reader, &error);
	reader_next(reader);
	for (const struct line *line; (line = reader_next(reader));)
		print_line(&text, line->value);
	assert_ok(reader_close(reader, &error), &error);
	return buffer_detach(&text);
}

static char *write_values(const struct listing *listing, const char *path, struct encoding encoding)
{
	struct buffer text = { 0 };
	struct expected_lines twin = { 0 };
	struct error error;

	remove_tree(path);
	assert_ok(generate(listing,
			   &(struct generation){ .path = path,
						 .order = encoding.order,
						 .word = encoding.word,
						 .expected = &twin },
			   &error),
		  &error);
	for (size_t i = 1; i < twin.count; i++)
		print_line(&text, twin.lines[i].value);
	expected_lines_release(&twin);
	return buffer_detach(&text);
}

static bool has_feature(const struct listing *listing, const char *name)
{
	for (size_t i = 0; i < listing->count; i++)
		if (value_has_kind(listing->lines[i], "feature") &&
		    !strcmp(value_string_of(listing->lines[i], "name"), name))
			return true;
	return false;
}

static void check_round_trip(const struct listing *listing, const char *path,
			     struct encoding encoding)
{
	char *written = write_values(listing, path, encoding), *read = read_values(path);
	struct buffer given = { 0 };

	assert_string_equal(read, written);
	/*
	 * The two share the layouts, so check too that nothing of the listing was
	 * lost on the way.
	 */
	for (size_t i = 2; i < listing->count; i++) {
		given.size = 0;
		print_line(&given, listing->lines[i]);
		/* In a pipe, an unknown feature without bytes is the end mark. */
		if (!strstr(buffer_string(&given), "\"bytes\":\"\"") || !strstr(read, "end_mark"))
			assert_contains(read, buffer_string(&given));
	}
	buffer_release(&given);
	free(written);
	free(read);
}

TEST(any_listing_survives_each_order_word_and_mode)
{
	const char *path = scratch_path("round.data");

	for (uint64_t index = 0; index < LISTINGS; index++) {
		struct listing listing = make_listing(index, true);
		struct node form =
			object_in((struct node){ &listing.arena, listing.lines[1] }, "form");

		for (size_t mode = 0; mode < ARRAY_SIZE(modes); mode++) {
			bool no_word_32 = mode == 1 && has_feature(&listing, "mem_topology");

			set_text(form, "mode", "%s", modes[mode]);
			check_round_trip(&listing, path,
					 (struct encoding){ ORDER_LE, index % 2 ? 32 : 64 });
			check_round_trip(&listing, path, (struct encoding){ ORDER_BE, 64 });
			if (!no_word_32)
				check_round_trip(&listing, path, (struct encoding){ ORDER_BE, 32 });
		}
		listing_release(&listing);
	}
}

static void convert(const char *from, const char *to, struct encoding encoding)
{
	struct error error;

	remove_tree(to);
	assert_ok(convert_recording(&(struct conversion){ .input = from,
							  .path = to,
							  .order = encoding.order,
							  .word = encoding.word,
							  .contents = CONTENTS_KEPT },
				    &error),
		  &error);
}

TEST(converting_twice_changes_no_value)
{
	const char *first = scratch_path("first"), *second = scratch_path("second"),
		   *third = scratch_path("third");

	for (uint64_t index = 0; index < LISTINGS; index++) {
		struct listing listing = make_listing(index, false);
		unsigned word = index % 2 || has_feature(&listing, "mem_topology") ? 64 : 32;
		char *written = write_values(&listing, first, (struct encoding){ ORDER_LE, 64 }),
		     *there, *back;

		convert(first, second, (struct encoding){ ORDER_BE, word });
		convert(second, third, (struct encoding){ ORDER_LE, 64 });
		there = read_values(second);
		back = read_values(third);
		assert_string_equal(there, written);
		assert_string_equal(back, written);
		free(written);
		free(there);
		free(back);
		listing_release(&listing);
	}
}

static void mark_fields(struct selection *seen, const struct key *key, const struct value *value)
{
	if (key_is_field(key))
		selection_mark(seen, key, SELECTED);
	for_each_value(child, value) {
		const struct key *inner = child->key ? key_child(key, child->key) : key;

		if (inner)
			mark_fields(seen, inner, child);
	}
}

/* These are the scaffold's to write, or would make a file that no layout can read back. */
TEST(wild_listings_reach_nearly_every_field)
{
	struct selection seen = { 0 };
	struct error error;

	assert_ok(
		selection_add(
			&seen,
			"feature.event_desc,feature.compressed,feature.dir_format,feature.group_desc,attr.tail,header_build_id.sample_id",
			&error),
		&error);
	for (uint64_t index = 0; index < 1500; index++) {
		struct listing listing = make_listing(index, true);

		for (size_t i = 2; i < listing.count; i++)
			mark_fields(&seen, key_of_line(listing.lines[i]), listing.lines[i]);
		listing_release(&listing);
	}
	for (size_t i = 0; i < key_count(); i++)
		if (key_is_field(key_at(i)) && key_at(i)->edition == EDITION_FIRST &&
		    !selection_of(&seen, key_at(i)))
			fail_msg("no listing has %s", key_at(i)->path);
	selection_release(&seen);
}

static bool has_block(const struct value *node, uint64_t number)
{
	for_each_value(block, value_member(node, "blocks"))
		if (block->number == number)
			return true;
	return false;
}

TEST(an_ordinary_listing_has_nothing_that_a_right_decoder_could_fail)
{
	size_t ranges = 0, blocks = 0;

	for (uint64_t index = 0; index < 600; index++) {
		struct listing listing = make_listing(index, false);
		bool word_32 =
			value_number_of(value_member(listing.lines[1], "form"), "word") == 32;

		for (size_t i = 2; i < listing.count; i++) {
			const struct value *line = listing.lines[i];

			ranges += value_member(line, "start_cpu") != NULL;
			assert_true(value_number_of(line, "start_cpu") <=
				    value_number_of(line, "end_cpu"));
			for_each_value(node, word_32 ? value_member(line, "nodes") : NULL) {
				for_each_value(block, value_member(node, "blocks")) {
					assert_true(has_block(node, block->number ^ 32));
					blocks++;
				}
			}
		}
		listing_release(&listing);
	}
	assert_true(ranges && blocks);
}

/* perf took the padding after these topologies for the start of the cores, and refused them. */
TEST(a_pipe_does_not_pad_a_topology_that_ends_after_its_lists)
{
	static const uint64_t indexes[] = { 11, 116 };

	for (size_t i = 0; i < ARRAY_SIZE(indexes); i++) {
		struct listing listing = { 0 };
		struct buffer file = { 0 };
		struct error error;

		assert_ok(random_listing(&listing, 3, indexes[i], false, &error), &error);
		assert_true(has_feature(&listing, "cpu_topology"));
		print_line(&file, listing.lines[1]);
		assert_contains(buffer_string(&file), "unpadded_features");
		buffer_release(&file);
		listing_release(&listing);
	}
}

/* Listing 65 of seed 1 had such a symbol, on which a debug build of perf aborts. */
TEST(no_symbol_wraps_around_the_address_space)
{
	size_t symbols = 0;

	for (uint64_t index = 60; index < 70; index++) {
		struct listing listing = { 0 };
		struct error error = { 0 };

		assert_ok(random_listing(&listing, 1, index, false, &error), &error);
		for (size_t i = 0; i < listing.count; i++) {
			const struct value *line = listing.lines[i];

			if (!value_has_kind(line, "ksymbol"))
				continue;
			assert_true(value_number_of(line, "addr") <=
				    UINT64_MAX - value_number_of(line, "len"));
			symbols++;
		}
		listing_release(&listing);
	}
	assert_int_not_equal(symbols, 0);
}

/*
 * A seed in a bug report must mean the same everywhere. The hash is of what x86-64 made, so
 * it shows only that no host or later change differs, not that the listings are right.
 */
TEST(a_seed_gives_the_same_listings_on_every_host)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (uint64_t index = 0; index < 50; index++) {
		struct listing listing = make_listing(index, false);
		struct buffer text = { 0 };

		/* This key came later. It is 0, so it changes no byte of a file. */
		for (size_t i = 0; i < listing.count; i++)
			for_each_value(branch, value_member(listing.lines[i], "branches"))
				if (!value_number_of(branch, "not_taken"))
					value_remove(branch, "not_taken");
		listing_print(&text, &listing);
		for (size_t i = 0; i < text.size; i++)
			hash = (hash ^ text.bytes[i]) * UINT64_C(0x100000001b3);
		buffer_release(&text);
		listing_release(&listing);
	}
	assert_int_equal(hash, UINT64_C(0x8bd83439535af6e0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_listing_survives_each_order_word_and_mode),
		cmocka_unit_test(converting_twice_changes_no_value),
		cmocka_unit_test(wild_listings_reach_nearly_every_field),
		cmocka_unit_test(an_ordinary_listing_has_nothing_that_a_right_decoder_could_fail),
		cmocka_unit_test(a_pipe_does_not_pad_a_topology_that_ends_after_its_lists),
		cmocka_unit_test(no_symbol_wraps_around_the_address_space),
		cmocka_unit_test(a_seed_gives_the_same_listings_on_every_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
