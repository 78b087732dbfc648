/* A listing, through gen and back; and then, as a second part, a decoder's output for it. */
#include "generators/base/staging.h"
#include "generators/format/item.h"
#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "tests/fuzz/fuzz.h"

enum {
	DATA_OFFSET_WORTH_WRITING = 1 << 16
};

static const char path[] = "generated.data";

static void print_output(struct span output, struct judge *judge)
{
	for_each_line(output, judge_take_text, judge);
}

/* An "unknown" line may hold any bytes under any number, and so spell some other line. */
static bool may_read_otherwise(const struct expected_lines *twin)
{
	for (size_t i = 0; i < twin->count; i++) {
		const struct value *line = twin->lines[i].value;
		uint64_t number = value_number_of(line, "number");

		if (value_has_kind(line, "unknown") ?
			    number < 128 || number > UINT16_MAX :
			    value_has_kind(line, "feature") && feature_name(number))
			return true;
	}
	return false;
}

static void check_read_back(const struct expected_lines *twin)
{
	struct compared_value reading = read_recording(path);
	struct buffer expected = { 0 };

	for (size_t i = 1; i < twin->count; i++)
		print_line(&expected, twin->lines[i].value);
	if (!reading.too_long && !may_read_otherwise(twin) &&
	    !was_fairly_misjudged(&reading, twin->encoding, &expected)) {
		require(reading.intact, "gen wrote a damaged file: %s", reading.error.message);
		require_same_text(&expected, &reading.lines, "the file is not its twin");
		require(!verdict_is_failure(hold_trial(twin, EXPECT_VALUES, print_output,
						       span_of_buffer(&reading.lines))),
			"the judge fails the reference decoder");
	}
	buffer_release(&expected);
	reading_release(&reading);
}

static bool is_worth_writing(const struct listing *listing)
{
	for (size_t i = 0; i < listing->count; i++)
		if (value_number_of(value_member(listing->lines[i], "form"), "data_offset") >
		    DATA_OFFSET_WORTH_WRITING)
			return false;
	return true;
}

static void check_listing(const struct loaded_case *loaded, enum byte_order order,
			  struct span output)
{
	struct expected_lines twin = { 0 };
	const struct generation generation = {
		.path = path, .order = order, .expected = &twin, .warn = count_warning
	};
	struct error error = { 0 };

	if (!generate(&loaded->listing, &generation, &error))
		require_refusal(&error);
	else if (output.size)
		hold_trial(&twin, loaded->expect, print_output, output);
	else if (!value_member(value_member(twin.lines[0].value, "form"), "damage"))
		check_read_back(&twin);
	expected_lines_release(&twin);
	remove_tree(path);
}

void fuzz_listing(struct span input)
{
	struct span text = next_part(&input);
	struct loaded_case loaded = { 0 };
	struct error error = { 0 };

	if (!parse_lines_of_text(text, "listing", listing_keep, &loaded.listing, &error)) {
		require_refusal(&error);
	} else if (is_worth_writing(&loaded.listing)) {
		/* gen takes a listing that makes no case, too. */
		case_interpret(&loaded, &error);
		check_listing(&loaded, text.size & 1 ? ORDER_BE : ORDER_LE, input);
	}
	case_release(&loaded);
}
