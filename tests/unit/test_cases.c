/* What must hold for every case, and that the sweeps leave nothing out. */
#include "tests/support/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <regex.h>
#include <unistd.h>

#include "generators/base/staging.h"
#include "generators/listing/parse.h"
#include "generators/listing/print.h"
#include "generators/reader.h"
#include "suite/cases/builder.h"

#define for_each_case(each)                                                                       \
	for (const struct test_case *each = first_case(), *end = each + case_count(); each < end; \
	     each++)

static size_t case_count(void)
{
	size_t count;

	suite_cases(&count);
	return count;
}

static const struct test_case *first_case(void)
{
	size_t count;

	return suite_cases(&count);
}

TEST(names_are_unique_and_plain)
{
	regex_t pattern;

	assert_int_equal(
		regcomp(&pattern,
			"^(branch|counters|attr|sample|record|feature|container|tracepoint|payload|real|profile|session|damaged|"
			"pipe|word-32|compressed|directory|event-desc)/"
			"[a-z0-9]+([-.][a-z0-9]+)*$",
			REG_EXTENDED | REG_NOSUB),
		0);
	for_each_case(each) {
		if (regexec(&pattern, each->name, 0, NULL, 0))
			fail_msg("%s is not area/name", each->name);
		if (suite_find(each->name) != each)
			fail_msg("two cases are named %s", each->name);
	}
	regfree(&pattern);
	assert_null(suite_find("branch"));
}

static void mark_fields(struct selection *present, const struct value *value, const struct key *key)
{
	if (!key)
		return;
	/* That an array is empty is all there is to show of its fields. */
	if (value->type < VALUE_ARRAY || (value->type == VALUE_ARRAY && !value->first))
		selection_mark(present, key, SELECTED);
	for_each_value(child, value)
		mark_fields(present, child, child->key ? key_child(key, child->key) : key);
}

static void check_focus(const char *name, const struct loaded_case *loaded,
			const struct expected_lines *twin)
{
	struct selection present = { 0 };

	if (!*loaded->why)
		fail_msg("%s does not say why", name);
	if (loaded->expect == EXPECT_VALUES && !loaded->focus.marks)
		fail_msg("%s has no focus", name);
	for (size_t i = 1; i < twin->count; i++)
		mark_fields(&present, twin->lines[i].value, key_of_line(twin->lines[i].value));
	for (size_t i = 0; i < key_count(); i++) {
		const struct key *key = key_at(i);

		if (key_is_field(key) && selection_of(&loaded->focus, key) &&
		    !selection_of(&present, key))
			fail_msg("%s has %s in focus, but not in its file", name, key->path);
	}
	selection_release(&present);
}

static bool has_untidy_times(const char *name)
{
	return !fnmatch("*sample[-/]time-*", name, 0) || !fnmatch("session/*", name, 0);
}

/* Where time rises, a decoder is held to the order of the file, even if it sorts. */
static void check_times(const char *name, const struct expected_lines *twin)
{
	uint64_t latest = 0;

	for (size_t i = 0; i < twin->count; i++) {
		const struct value *line = twin->lines[i].value;

		if (!value_has_kind(line, "sample") || !value_member(line, "time"))
			continue;
		if (value_number_of(line, "time") <= latest)
			fail_msg("%s: time does not rise at line %zu", name, i + 1);
		latest = value_number_of(line, "time");
	}
}

/* Each run of stored bytes after its offset, so that a hole of 4 GiB costs nothing. */
static struct buffer stored_contents(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct buffer contents = { 0 };

	assert_true(fd >= 0);
	for (off_t at = 0, end; (at = lseek(fd, at, SEEK_DATA)) >= 0; at = end) {
		end = lseek(fd, at, SEEK_HOLE);
		buffer_add(&contents, &at, sizeof(at));
		assert_int_equal(pread(fd, buffer_extend(&contents, (size_t)(end - at)),
				       (size_t)(end - at), at),
				 end - at);
	}
	assert_int_equal(errno, ENXIO);
	close(fd);
	return contents;
}

static void check_same_file(const char *name, const char *path, const char *other)
{
	struct buffer a = stored_contents(path), b = stored_contents(other);

	if (!span_equal(span_of_buffer(&a), span_of_buffer(&b)))
		fail_msg("%s: dump | gen gives other bytes", name);
	buffer_release(&a);
	buffer_release(&b);
}

static void check_same_recording(const char *name, const char *path, const char *other)
{
	for (int part = -1;; part++) {
		char *a =
			part < 0 ? xasprintf("%s/data", path) : xasprintf("%s/data.%d", path, part);
		char *b = xasprintf("%s%s", other, a + strlen(path));
		bool exists = !access(a, F_OK);

		if (exists)
			check_same_file(name, a, b);
		free(a);
		free(b);
		if (!exists && part < 0)
			check_same_file(name, path, other);
		if (!exists)
			return;
	}
}

/* The text that `dump` prints, but with the form that the case gave. */
static void dump(struct buffer *text, const char *name, const char *path,
		 const struct expected_lines *twin)
{
	struct error error = { 0 };
	struct reader *reader = reader_open(path, NULL, &error);

	if (!reader)
		fail_msg("%s: %s", name, error.message);
	reader_next(reader);
	print_line(text, twin->lines[0].value);
	for (const struct line *line; (line = reader_next(reader));)
		print_line(text, line->value);
	if (!reader_close(reader, &error))
		fail_msg("%s: %s", name, error.message);
}

/* The judge passes over what is out of focus, so this is what holds the reader to the rest. */
static void check_same_lines(const char *name, const struct buffer *dumped,
			     const struct expected_lines *twin)
{
	struct buffer expected = { 0 };

	for (size_t i = 0; i < twin->count; i++)
		print_line(&expected, twin->lines[i].value);
	if (!span_equal(span_of_buffer(dumped), span_of_buffer(&expected)))
		fail_msg("%s: dump does not list what gen wrote", name);
	buffer_release(&expected);
}

static void check_round_trip(const char *name, const struct generation *original, const char *copy)
{
	struct generation generation = { .path = copy,
					 .order = original->order,
					 .undamaged = true };
	struct generator *generator = generator_new(&generation);
	struct error error = { 0 };
	struct buffer text = { 0 };

	dump(&text, name, original->path, original->expected);
	check_same_lines(name, &text, original->expected);
	if (!parse_lines_of_text(span_of_buffer(&text), "dump", generator_add, generator, &error) ||
	    !generator_finish(generator, &error))
		fail_msg("%s: %s", name, error.message);
	generator_free(generator);
	buffer_release(&text);
	check_same_recording(name, original->path, copy);
	remove_tree(copy);
}

TEST(every_case_holds_its_focus_and_survives_dump_and_gen)
{
	const char *path = scratch_path("case.data"), *copy = scratch_path("copy.data");

	for_each_case(each) {
		struct loaded_case loaded;
		struct error error = { 0 };

		assert_ok(case_load(each, &loaded, &error), &error);
		/* The sweeps are most of the work, and get only the order that is harder to get
		 * right. */
		for (int order = each->committed ? ORDER_LE : ORDER_BE; order < ORDER_COUNT;
		     order++) {
			struct expected_lines twin = { 0 };
			struct generation generation = { .path = path,
							 .order = (enum byte_order)order,
							 .undamaged = true,
							 .expected = &twin };

			if (!generate(&loaded.listing, &generation, &error))
				fail_msg("%s: %s", each->name, error.message);
			check_focus(each->name, &loaded, &twin);
			if (!has_untidy_times(each->name))
				check_times(each->name, &twin);
			check_round_trip(each->name, &generation, copy);
			expected_lines_release(&twin);
			remove_tree(path);
		}
		case_release(&loaded);
	}
}

/* How many different values the cases that match give to the flags, taken as one number. */
static size_t count_combinations(const char *pattern, bool cycles)
{
	uint8_t *seen = xcalloc(1 << 17, 1);
	size_t count = 0;

	for_each_case(each) {
		struct loaded_case loaded;
		struct error error = { 0 };

		if (fnmatch(pattern, each->name, 0))
			continue;
		assert_ok(case_load(each, &loaded, &error), &error);
		for (size_t i = 0; i < loaded.listing.count; i++) {
			for_each_value(branch, value_member(loaded.listing.lines[i], "branches")) {
				uint64_t bits = 0;

				for (enum branch_flag flag = 0; flag <= BRANCH_PRIV; flag++)
					if ((flag == BRANCH_CYCLES) == cycles)
						bits = bits << branch_flag_width(flag) |
						       value_number_of(branch,
								       branch_flag_name(flag));
				count += !seen[bits];
				seen[bits] = 1;
			}
		}
		case_release(&loaded);
	}
	free(seen);
	return count;
}

TEST(the_sweeps_leave_nothing_out)
{
	size_t geometries = 0;

	assert_int_equal(count_combinations("branch/sweep-cycles-*", true), 65536);
	assert_int_equal(count_combinations("branch/sweep-priv-*", false), 131072);
	for_each_case(each)
		geometries += !fnmatch("counters/sweep-*", each->name, 0);
	assert_int_equal(geometries, 280);
}

/* A decoder that does not show phys_addr must be able to pass whatever is not about it. */
TEST(the_sentinel_is_in_no_focus)
{
	for_each_case(each) {
		struct error error = { 0 };
		struct loaded_case loaded;

		if (strstr(each->name, "phys-addr") || strstr(each->name, "/all-with-") ||
		    strstr(each->name, "/sweep-") || !strncmp(each->name, "real/", strlen("real/")))
			continue;
		assert_ok(case_load(each, &loaded, &error), &error);
		if (selection_of(&loaded.focus, key_find("sample.phys_addr")))
			fail_msg("%s needs the sentinel for a pass", each->name);
		case_release(&loaded);
	}
}

TEST(a_marker_has_no_two_bytes_alike)
{
	for (unsigned tag = 0; tag < 1024; tag++) {
		uint64_t number = marker(tag, 64);
		bool seen[256] = { [0] = true };

		assert_int_equal(alternating(tag, 64, 0) ^ alternating(tag, 64, 1), UINT64_MAX);
		for (int i = 0; i < 8; i++, number >>= 8) {
			assert_false(seen[number & 0xff]);
			seen[number & 0xff] = true;
		}
	}
}

TEST(a_faulty_case_line_is_explained)
{
	static const char *const faults[][2] = {
		{ "{\"kind\":\"sample\"}", "first line" },
		{ "{\"kind\":\"case\"}", "why" },
		{ "{\"kind\":\"case\",\"why\":\"x\",\"expect\":\"pass\"}", "expect" },
		{ "{\"kind\":\"case\",\"why\":\"x\",\"focus\":\"sample.ip\"}", "array" },
		{ "{\"kind\":\"case\",\"why\":\"x\",\"focus\":[\"sample.pc\"]}", "sample.pc" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		struct loaded_case loaded = { 0 };
		struct error error = { 0 };

		assert_ok(parse_lines_of_text(span_of_string(faults[i][0]), "case", listing_keep,
					      &loaded.listing, &error),
			  &error);
		assert_false(case_interpret(&loaded, &error));
		assert_contains(error.message, faults[i][1]);
		case_release(&loaded);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_are_unique_and_plain),
		cmocka_unit_test(every_case_holds_its_focus_and_survives_dump_and_gen),
		cmocka_unit_test(the_sweeps_leave_nothing_out),
		cmocka_unit_test(the_sentinel_is_in_no_focus),
		cmocka_unit_test(a_marker_has_no_two_bytes_alike),
		cmocka_unit_test(a_faulty_case_line_is_explained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
