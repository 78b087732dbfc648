/* JUnit XML: a suite for each run, and another for its damaged files. */
#include <inttypes.h>

#include "harness/report/checks.h"
#include "harness/report/escape.h"
#include "harness/report/report.h"

struct counts {
	size_t tests, failures, skipped;
};

static void add_attribute(struct buffer *out, const char *name, const char *value)
{
	buffer_printf(out, " %s=\"", name);
	add_markup_text(out, value);
	buffer_add_char(out, '"');
}

/* Jenkins's xUnit schema allows "skipped" on a suite, but not on the list of suites. */
static void add_counts(struct buffer *out, struct counts counts, bool suite)
{
	buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\"", counts.tests,
		      counts.failures);
	if (suite)
		buffer_printf(out, " skipped=\"%zu\"", counts.skipped);
	buffer_add_string(out, ">\n");
}

static void count_check(struct counts *counts, const struct check *check)
{
	counts->tests++;
	counts->failures += check->state == CHECK_FAILED;
	counts->skipped += check->state == CHECK_SKIPPED || check->state == CHECK_KNOWN;
}

static void add_property(struct buffer *out, const char *name, const char *value)
{
	if (!value)
		return;
	buffer_printf(out, "      <property name=\"%s\"", name);
	add_attribute(out, "value", value);
	buffer_add_string(out, "/>\n");
}

static void add_count(struct buffer *out, const char *name, uint64_t count)
{
	buffer_printf(out, "      <property name=\"%s\" value=\"%" PRIu64 "\"/>\n", name, count);
}

static void add_properties(struct buffer *out, const struct results *run, bool damaged)
{
	struct tally tally = results_tally(run, damaged);

	buffer_add_string(out, "    <properties>\n");
	add_property(out, "decoder", run->decoder);
	add_property(out, "decoder_version", run->decoder_version);
	add_property(out, "target", run->target);
	add_property(out, "target_stated", run->target_stated ? "true" : NULL);
	add_property(out, "native", order_name(run->native));
	add_property(out, "emulator", run->emulator);
	add_property(out, "corpus", run->corpus);
	add_property(out, "authority", authority_names[run->authority]);
	add_property(out, "baseline", run->baseline);
	add_property(out, "notice", run->notice);
	add_property(out, "stopped", run->stopped.reason);
	if (run->shard_count)
		buffer_printf(out, "      <property name=\"shard\" value=\"%u/%u\"/>\n", run->shard,
			      run->shard_count);
	add_count(out, "compared", tally.compared);
	for (enum failure_class each = CLASS_BYTE_ORDER; each < CLASS_COUNT; each++)
		if (tally.classes[each])
			add_count(out, class_names[each], tally.classes[each]);
	for (enum unshown why = UNSHOWN_UNSUPPORTED; why < UNSHOWN_COUNT; why++)
		if (tally.unshown[why])
			add_count(out, unshown_names[why], tally.unshown[why]);
	buffer_add_string(out, "    </properties>\n");
}

static void add_case(struct buffer *out, const struct check *check, const char *decoder)
{
	buffer_add_string(out, "    <testcase classname=\"");
	add_markup_text(out, decoder);
	buffer_add_char(out, '.');
	add_markup_text(out, check->area);
	buffer_add_char(out, '"');
	add_attribute(out, "name", check->name);
	if (check->state == CHECK_PASSED) {
		buffer_add_string(out, "/>\n");
		return;
	}
	buffer_printf(out, ">\n      <%s", check->state == CHECK_FAILED ? "failure" : "skipped");
	add_attribute(out, "message", check->summary);
	if (check->state == CHECK_FAILED) {
		buffer_printf(out, " type=\"%s\">", check->kind);
		add_markup_text(out, check->details);
		buffer_add_string(out, "</failure>");
	} else {
		buffer_add_string(out, "/>");
	}
	buffer_add_string(out, "\n    </testcase>\n");
}

static void add_suite(struct buffer *out, const struct results *run, const struct checks *checks,
		      bool damaged)
{
	SCOPED(buffer) decoder = { 0 };
	struct counts counts = { 0 };

	for (size_t i = 0; i < checks->count; i++)
		if (checks->list[i].damaged == damaged)
			count_check(&counts, &checks->list[i]);
	if (!counts.tests)
		return;
	results_add_title(&decoder, run);
	buffer_add_string(out, "  <testsuite name=\"");
	add_markup_text(out, buffer_string(&decoder));
	buffer_add_string(out, damaged ? ", damaged files\"" : "\"");
	add_counts(out, counts, true);
	add_properties(out, run, damaged);
	for (size_t i = 0; i < checks->count; i++)
		if (checks->list[i].damaged == damaged)
			add_case(out, &checks->list[i], buffer_string(&decoder));
	buffer_add_string(out, "  </testsuite>\n");
}

void write_junit_report(struct buffer *out, const struct report *report)
{
	SCOPED(buffer) suites = { 0 };
	struct counts counts = { 0 };

	for (size_t i = 0; i < report->run_count; i++) {
		SCOPED(checks) checks = checks_of(&report->runs[i]);

		for (size_t at = 0; at < checks.count; at++)
			count_check(&counts, &checks.list[at]);
		add_suite(&suites, &report->runs[i], &checks, false);
		add_suite(&suites, &report->runs[i], &checks, true);
	}
	buffer_add_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
			       "<testsuites name=\"perfconform\"");
	add_counts(out, counts, false);
	buffer_add(out, suites.bytes, suites.size);
	buffer_add_string(out, "</testsuites>\n");
}
