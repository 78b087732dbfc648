#include "harness/cli/case_source.h"

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/listing/parse.h"
#include "harness/cli/terminal.h"
#include "harness/judge/recording.h"
#include "suite/cases/builder.h"
#include "suite/random/random.h"

enum {
	MOST_RANDOM_CASES = 1000000
};

const struct cli_option case_source_options[] = {
	{ "random", .value = "N", .help = "Use this many random listings in place of the suite",
	  STORED_IN(case_source, random), .least = 1, .most = MOST_RANDOM_CASES },
	{ "seed", .value = "S", .help = "Choose the random listings (default: 0)",
	  STORED_IN(case_source, seed) },
	{ "file", .value = "FILE",
	  .help = "Use a recording and its converted twin, held to the reference decoder's reading",
	  STORED_IN(case_source, recording) },
	{ "listing", .value = "LISTING", .help = "Use the twins of a listing of your own",
	  STORED_IN(case_source, listing) },
	{ 0 },
};

bool case_source_is_suite(const struct case_source *source)
{
	return !source->random && !source->recording && !source->listing;
}

/* The parameter counts its records. Without any, its data has the size of a killed recording's. */
static bool build_recording(const struct test_case *test_case, struct listing *listing,
			    struct error *error)
{
	struct node line = add_line(listing, "case");

	(void)error;
	set_text(line, "why", "A recording, and its conversion to the other byte order");
	if (!test_case->parameter)
		set_text(line, "expect", "either");
	return true;
}

static bool build_listing(const struct test_case *test_case, struct listing *listing,
			  struct error *error)
{
	const struct value *lines = test_case->source;

	/* Only the cases of the suite must say what they are for. */
	if (!value_has_kind(lines->first, "case"))
		set_text(add_line(listing, "case"), "why", "A listing");
	for_each_value(line, lines)
		listing_keep(listing, line, error);
	return true;
}

/* Writes it once, so that a mistake in it is named before any decoder starts. */
static bool check_listing(const struct listing *listing, const char *name, struct error *error)
{
	AUTO_REMOVE char *directory = make_private_directory(temporary_directory(), error);
	AUTO_FREE char *path = directory ? xasprintf("%s/perf.data", directory) : NULL;

	return path &&
	       (generate(listing, &(struct generation){ .path = path, .warn = print_warning },
			 error) ||
		fail_within(error, "%s", name));
}

static bool load_listing(const char *path, struct arena *arena, struct test_case *test_case,
			 struct error *error)
{
	struct value *lines = value_add(arena, NULL, NULL, VALUE_ARRAY);
	SCOPED(listing) listing = { 0 };
	bool ok = parse_lines_of_file(path, listing_keep, &listing, error) &&
		  check_listing(&listing, path, error);

	for (size_t i = 0; i < listing.count; i++)
		value_add_copy(arena, lines, NULL, listing.lines[i]);
	*test_case = (struct test_case){ "file/listing", .build = build_listing, .source = lines };
	return ok;
}

bool case_source_list(const struct case_source *source, struct arena *arena,
		      struct test_case **cases, size_t *count, struct error *error)
{
	struct test_case own = { "file/recording", .build = build_recording,
				 .recording = source->recording };
	const struct test_case *list = &own;
	uint64_t seed = 0;

	if (!!source->random + !!source->recording + !!source->listing > 1)
		return fail(error, EX_USAGE, "give only one of --random, --file and --listing");
	if (source->seed && !source->random)
		return fail(error, EX_USAGE, "--seed needs --random N");
	if (source->seed && !parse_bounded(source->seed, 0, UINT64_MAX, &seed, error))
		return fail_within(error, "--seed");
	if (source->recording || source->listing)
		output_keep_as_private_as(source->recording ? source->recording : source->listing);
	*count = source->random ? source->random : 1;
	if (source->random) {
		*cases = random_cases(seed, *count, arena);
		return true;
	}
	if (source->listing && !load_listing(source->listing, arena, &own, error))
		return false;
	if (case_source_is_suite(source))
		list = suite_cases(count);
	*cases = arena_copy(arena, list, *count * sizeof(*list));
	return !source->recording || recording_check(source->recording, progress_show_fraction,
						     &(*cases)->parameter, error);
}
