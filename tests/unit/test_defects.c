/* Which failures get the name of a known defect, and which are told as one finding. */
#include "tests/support/unit.h"

#include "harness/analysis/findings.h"
#include "harness/diagnose/causes.h"
#include "harness/diagnose/defects.h"
#include "harness/diagnose/hypotheses.h"

static struct results results;

static int set_up(void **state)
{
	(void)state;
	results = (struct results){ .decoder = xstrdup("perf"),
				    .decoder_version = xstrdup("6.1.9"),
				    .target = xstrdup("x86_64"),
				    .native = ORDER_LE };
	return 0;
}

static int tear_down(void **state)
{
	(void)state;
	results_release(&results);
	return 0;
}

/* Adds a case whose be.data fails. The pointer lasts until the next case is added. */
static struct file_result *add_failure(const char *name, const char *subject, enum verdict verdict,
				       const char *detail)
{
	struct case_result *result = &APPEND(results.cases, results.case_count);

	*result = (struct case_result){ .name = xstrdup(name), .subject = xstrdup(subject) };
	result->files[ORDER_BE] = (struct file_result){ .selected = true,
							.verdict = verdict,
							.detail = detail ? xstrdup(detail) : NULL,
							.failure_class = CLASS_BYTE_ORDER };
	return &result->files[ORDER_BE];
}

/* With no mistakes, the cause is that the values are too few to tell. */
static struct miss *add_miss(const char *name, const char *field, uint64_t mistakes)
{
	struct file_result *file = add_failure(name, field, VERDICT_WRONG, NULL);
	struct cause cause =
		mistakes ? cause_of_mistakes(mistakes) : cause_of_kind(CAUSE_TOO_LITTLE);

	APPEND(file->misses, file->miss_count) =
		(struct miss){ .field = xstrdup(field),
			       .fits = mistakes,
			       .failure_class = CLASS_BYTE_ORDER,
			       .cause = xstrdup(results_add_cause(&results, cause)) };
	return file->misses;
}

static const char *defect_of_last_case(void)
{
	struct catalogue catalogue = { 0 };
	struct error error = { 0 };
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	const char *name;

	assert_ok(catalogue_read(&catalogue, &(struct words){ 0 }, &error) &&
			  name_defects(&results, &catalogue, cases, count, &error),
		  &error);
	catalogue_release(&catalogue);
	name = results.cases[results.case_count - 1].files[ORDER_BE].defect;
	return name ? name : "none";
}

static void assert_findings(size_t expected)
{
	struct findings findings = findings_of(&results);

	assert_int_equal(findings.count, expected);
	findings_release(&findings);
}

TEST(a_defect_is_known_by_what_was_misread_and_how)
{
	add_miss("record/mmap2-prot", "mmap2.prot", MISTAKE(NO_SWAP));
	assert_string_equal(defect_of_last_case(), "mmap2-prot-not-swapped");
	add_miss("record/mmap2", "mmap2.prot", MISTAKE(NO_SWAP));
	assert_string_equal(defect_of_last_case(), "mmap2-prot-not-swapped");
	add_miss("record/mmap2-prot", "mmap2.pgoff", MISTAKE(NO_SWAP));
	assert_string_equal(defect_of_last_case(), "none");
	add_miss("record/mmap2-prot", "mmap2.prot", MISTAKE(HALVES_EXCHANGED));
	assert_string_equal(defect_of_last_case(), "none");
}

TEST(a_crash_is_known_by_what_its_file_holds)
{
	add_failure("record/bpf-metadata", "", VERDICT_CRASH, "killed by SIGSEGV");
	assert_string_equal(defect_of_last_case(), "swap-table-overrun");
	add_failure("record/comm", "", VERDICT_CRASH, "killed by SIGSEGV");
	assert_string_equal(defect_of_last_case(), "none");
}

TEST(a_defect_of_one_twin_does_not_explain_what_both_have)
{
	add_miss("record/mmap2-prot", "mmap2.prot", MISTAKE(NO_SWAP))->dependence =
		ORDER_INDEPENDENT;
	assert_string_equal(defect_of_last_case(), "none");
}

TEST(a_mended_defect_that_comes_back_is_new_and_is_told_first)
{
	struct findings findings;

	add_miss("attr/clockid", "attr.clockid", MISTAKE(NO_SWAP));
	add_miss("branch/predicted", "sample.branches.predicted", MISTAKE(FIELDS_NOT_MOVED));
	assert_string_equal(defect_of_last_case(), "none");
	findings = findings_of(&results);
	assert_true(findings.list[0].uncatalogued);
	assert_string_equal(findings.list[0].failures->result->name, "branch/predicted");
	assert_string_equal(findings.list[1].defect->name, "attr-members-not-swapped");
	findings_release(&findings);
	free(results.decoder_version);
	results.decoder_version = xstrdup("5.10.9");
	assert_string_equal(defect_of_last_case(), "branch-flags-not-moved");
}

TEST(one_mistake_in_two_records_is_two_findings)
{
	add_miss("t/a", "mmap2.prot", MISTAKE(NO_SWAP));
	add_miss("t/b", "mmap2.flags", MISTAKE(NO_SWAP));
	assert_findings(1);
	add_miss("t/c", "attr.clockid", MISTAKE(NO_SWAP));
	assert_findings(2);
}

TEST(one_mistake_in_most_records_is_one_finding)
{
	static const char *const fields[] = { "mmap2.prot", "attr.clockid", "comm.pid",
					      "sample.ip" };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		add_miss("t/a", fields[i], MISTAKE(NO_SWAP));
	assert_findings(1);
}

TEST(one_field_is_one_finding_unless_it_has_two_mistakes)
{
	add_miss("t/a", "sample.cpu", 0);
	add_miss("t/b", "sample.cpu", MISTAKE(NO_SWAP));
	add_miss("t/c", "sample.cpu", MISTAKE(NO_SWAP) | MISTAKE(ALWAYS_ZERO));
	assert_findings(1);
	add_miss("t/d", "sample.cpu", MISTAKE(SIGN_EXTENDED));
	assert_findings(2);
}

TEST(crashes_differ_by_their_signal_and_their_record)
{
	add_failure("t/a", "event_update", VERDICT_CRASH, "killed by SIGSEGV");
	add_failure("t/b", "event_update", VERDICT_CRASH, "killed by SIGSEGV");
	assert_findings(1);
	add_failure("t/c", "event_update", VERDICT_CRASH, "killed by SIGABRT: stack smashing");
	add_failure("t/d", "cgroup", VERDICT_CRASH, "killed by SIGSEGV");
	assert_findings(3);
}

static void add_refusal(const char *first_line)
{
	struct file_result *file = add_failure("t/a", "sample", VERDICT_REFUSED, "giving up");

	words_add(&file->errors, first_line);
	words_add(&file->errors, "giving up");
}

TEST(refusals_that_share_only_their_last_line_are_two_findings)
{
	add_refusal("bad size at 0x10");
	add_refusal("bad size at 0x238");
	assert_findings(1);
	add_refusal("unknown id");
	assert_findings(2);
}

TEST(a_bit_map_belongs_to_the_finding_whose_values_drew_it)
{
	struct wire wire = { "sample.branches.cycles", 0, 4, 44 };
	const struct bit_map map = { .order = ORDER_BE, .wires = &wire, .wire_count = 1 };
	struct findings findings;

	add_miss("t/pipe", wire.field, MISTAKE(FIELDS_NOT_MOVED));
	add_miss("t/walk", wire.field, MISTAKE(LAYOUT_BEFORE_4_3))->mapped = true;
	findings = findings_of(&results);
	assert_false(finding_has_map(&findings.list[0], &map));
	assert_true(finding_has_map(&findings.list[1], &map));
	findings_release(&findings);
}

#define WITH_RESULTS(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_RESULTS(a_defect_is_known_by_what_was_misread_and_how),
		WITH_RESULTS(a_crash_is_known_by_what_its_file_holds),
		WITH_RESULTS(a_defect_of_one_twin_does_not_explain_what_both_have),
		WITH_RESULTS(a_mended_defect_that_comes_back_is_new_and_is_told_first),
		WITH_RESULTS(one_mistake_in_two_records_is_two_findings),
		WITH_RESULTS(one_mistake_in_most_records_is_one_finding),
		WITH_RESULTS(one_field_is_one_finding_unless_it_has_two_mistakes),
		WITH_RESULTS(crashes_differ_by_their_signal_and_their_record),
		WITH_RESULTS(refusals_that_share_only_their_last_line_are_two_findings),
		WITH_RESULTS(a_bit_map_belongs_to_the_finding_whose_values_drew_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
