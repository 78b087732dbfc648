/* Whatever a plain file tries is tried in each other container too. */
#include "tests/support/unit.h"

#include <fnmatch.h>
#include <stdio.h>

#include "generators/base/staging.h"
#include "suite/moved.h"

/* Plain files have these only beside what they test, and out of their focus. */
#define NEVER_IN_FOCUS                                                                       \
	"auxtrace.dispatch_log.fault_addr,auxtrace.dispatch_log.srr1,schedstat_domain.misc," \
	"thread_map.entries.comm,event_update.cpus.type,"

/*
 * No perf reads a sample that lacks its hw_idx, or an event_desc with reserved bits. And it rightly
 * takes an attr's reserved bits for later flags of one bit each, where a listing has one number.
 * An event type in a pipe must be that of an attr, which a bit pattern is not.
 */
static const char *const exceptions[CONTAINER_COUNT] = {
	[CONTAINER_PIPE] =
		NEVER_IN_FOCUS "sample.hw_idx_absent,*attr.__reserved_1,header_event_type.misc",
	[CONTAINER_WORD_32] = NEVER_IN_FOCUS "stat_round.type,feature.build_id.entries.misc,"
					     "feature.cpu_domain_info.max_sched_domains,"
					     "sample.hw_idx_absent,*attr.__reserved_1",
	[CONTAINER_COMPRESSED] = "sample.hw_idx_absent",
	[CONTAINER_DIRECTORY] = "sample.hw_idx_absent",
	[CONTAINER_EVENT_DESC] = "attr.__reserved_1,attr.__reserved_2",
};

static void mark_nonzero(struct selection *fields, const struct value *value, const struct key *key)
{
	if (!key)
		return;
	if (value->type == VALUE_NUMBER ? value->number :
					  value->type < VALUE_ARRAY && value->span.size)
		selection_mark(fields, key, SELECTED);
	for_each_value(child, value)
		mark_nonzero(fields, child, child->key ? key_child(key, child->key) : key);
}

static void mark_line(void *fields, const struct value *line)
{
	mark_nonzero(fields, line, key_of_line(line));
}

/* The fields of a case that are not zero, and that a decoder is held to. */
static struct selection tried_by(const struct loaded_case *loaded)
{
	struct selection fields = { 0 };
	struct error error = { 0 };

	assert_ok(case_visit_lines(loaded, mark_line, &fields, &error), &error);
	if (loaded->focus_only)
		selection_keep(&fields, &loaded->focus);
	return fields;
}

static bool is_stored_in(const struct value *form, enum container container)
{
	switch (container) {
	case CONTAINER_PIPE:
		return value_has_text(form, "mode", "pipe");
	case CONTAINER_WORD_32:
		return value_number_of(form, "word") == 32;
	case CONTAINER_COMPRESSED:
		return value_member(form, "compress");
	case CONTAINER_DIRECTORY:
		return value_has_text(form, "mode", "dir");
	default:
		return true;
	}
}

static void add_all(struct selection *sum, const struct selection *more)
{
	for_each_selected(field, more)
		selection_mark(sum, field, SELECTED);
}

static void survey(struct selection *plain, struct selection stored[CONTAINER_COUNT])
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
		SCOPED(selection) tried = { 0 };
		struct error error = { 0 };

		if (strstr(cases[i].name, "/sweep-"))
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		if (loaded.recorded || span_is(plain_area(cases[i].name), "damaged"))
			continue;
		tried = tried_by(&loaded);
		if (!case_form(&loaded))
			add_all(plain, &tried);
		/*
		 * A perf prints event_desc only if it is asked to, so there the focus
		 * must have it.
		 */
		for (enum container each = 0; each < CONTAINER_COUNT; each++) {
			if (each == CONTAINER_EVENT_DESC)
				selection_keep(&tried, &loaded.focus);
			if (is_stored_in(case_form(&loaded), each))
				add_all(&stored[each], &tried);
		}
	}
}

/* Returns how many fields are not as the exceptions say. */
static size_t check_container(enum container container, const struct selection *plain,
			      const struct selection *stored)
{
	SCOPED(selection) excepted = { 0 };
	struct error error = { 0 };
	size_t all = 0, tried = 0, faults = 0;

	assert_ok(selection_add(&excepted, exceptions[container], &error), &error);
	for_each_selected(field, plain) {
		const struct key *there = container_field(container, field);

		if (!there)
			continue;
		all++;
		tried += selection_of(stored, there) != UNSELECTED;
		if (!selection_of(stored, there) != !selection_of(&excepted, field))
			continue;
		faults++;
		printf("# %s: %s is %s\n", container_area(container), field->path,
		       selection_of(stored, there) ?
			       "no exception any more" :
			       "not tried; add a case to suite/history/moved.def");
	}
	printf("# %s: %zu of %zu fields\n", container_area(container), tried, all);
	assert_true(100 * tried >= 95 * all);
	return faults;
}

TEST(each_field_is_tried_in_each_container_that_can_hold_it)
{
	struct selection plain = { 0 }, stored[CONTAINER_COUNT] = { 0 };
	size_t faults = 0;

	survey(&plain, stored);
	for (enum container each = 0; each < CONTAINER_COUNT; each++) {
		faults += check_container(each, &plain, &stored[each]);
		selection_release(&stored[each]);
	}
	selection_release(&plain);
	assert_int_equal(faults, 0);
}

/* Otherwise the header's own file would have it, which is read as a plain one is. */
TEST(the_focus_of_a_moved_case_lies_in_a_frame_or_a_file_of_a_thread)
{
	const char *path = scratch_path("moved.data");
	size_t count, checked = 0;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
		SCOPED(expected_lines) lines = { 0 };
		SCOPED(selection) inside = { 0 };
		struct error error = { 0 };

		if (fnmatch("@(compressed|directory)/*", cases[i].name, FNM_EXTMATCH))
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		assert_ok(generate(&loaded.listing,
				   &(struct generation){ path, .expected = &lines }, &error),
			  &error);
		remove_tree(path);
		for (size_t at = 1; at < lines.count; at++)
			if (lines.lines[at].origin.packed || lines.lines[at].origin.part)
				selection_mark(&inside, key_of_line(lines.lines[at].value),
					       SELECTED);
		for_each_selected(field, &loaded.focus)
			if (!selection_of(&inside, field))
				fail_msg("%s has %s only beside its header", cases[i].name,
					 field->path);
		checked++;
	}
	assert_true(checked > 0);
}

TEST(a_moved_case_keeps_the_area_that_it_came_from)
{
	assert_true(span_is(plain_area("word-32/payload-s390-pai"), "payload"));
	assert_true(span_is(plain_area("payload/s390-pai"), "payload"));
	assert_true(span_is(plain_area("container/pipe-raw"), "container"));
	assert_true(span_is(plain_area("pipe"), "pipe"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_field_is_tried_in_each_container_that_can_hold_it),
		cmocka_unit_test(the_focus_of_a_moved_case_lies_in_a_frame_or_a_file_of_a_thread),
		cmocka_unit_test(a_moved_case_keeps_the_area_that_it_came_from),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
