#include "harness/report/report.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "harness/report/comparison.h"

/* clang-format off */
const struct report_format report_formats[] = {
	{ "text", write_text_report, write_text_comparison },
	{ "tap", write_tap_report, NULL },
	{ "junit", write_junit_report, NULL },
	{ "json", write_json_report, NULL },
	{ "markdown", write_markdown_report, write_markdown_comparison },
	{ "html", write_html_report, write_html_report },
	{ "table", NULL, write_table_comparison },
	{ 0 },
};
/* clang-format on */

const char *report_format_name(size_t index)
{
	return index < ARRAY_SIZE(report_formats) ? report_formats[index].name : NULL;
}

int report_status(const struct report *report)
{
	for (size_t i = 0; i < report->run_count; i++)
		if (!results_conform(&report->runs[i]))
			return 1;
	return !report->run_count;
}

bool report_folds(const struct report *report, const struct results *run)
{
	struct tally all = results_tally_all(run);

	return report->run_count > 1 && !report->verbose && run->adapter &&
	       !strcmp(run->adapter, "reference") && results_conform(run) &&
	       all.verdicts[VERDICT_PASS] == all.total;
}

void report_phrase_folded(struct buffer *out, const struct report *report)
{
	SCOPED(words) targets = { 0 };

	for (size_t i = 0; i < report->run_count; i++)
		if (report_folds(report, &report->runs[i]))
			words_add_once(&targets, report->runs[i].target);
	if (!targets.count)
		return;
	buffer_add_string(out, "PASS: our own decoder, reference, passed every file on ");
	buffer_add_joined(out, &targets, ", ");
}

static const struct report_format *find_format(struct span name, struct error *error)
{
	SCOPED(buffer) known = { 0 };

	for (const struct report_format *format = report_formats; format->name; format++) {
		if (span_is(name, format->name))
			return format;
		buffer_printf(&known, "%s%s", known.size ? ", " : "", format->name);
	}
	fail(error, EX_USAGE, "no report format is called '%.*s'; there are %s", (int)name.size,
	     (const char *)name.bytes, buffer_string(&known));
	return NULL;
}

static bool is_standard_output(const char *path)
{
	return !strcmp(path, "-");
}

static bool is_taken(const struct destinations *destinations, const char *path)
{
	for (size_t i = 0; i < destinations->count; i++)
		if (!strcmp(destinations->list[i].path, path))
			return true;
	return false;
}

static bool check_writable(const char *path, struct error *error)
{
	SCOPED_BY(staging_end) struct staging staging = { 0 };
	struct stat status;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		return fail(error, EX_CANTCREAT, "%s: is a directory; name a file in it", path);
	return staging_begin(&staging, path, error);
}

bool destinations_add(struct destinations *destinations, const char *request, struct error *error)
{
	struct span name = { (const uint8_t *)request, strcspn(request, "=") };
	const char *path = request[name.size] ? request + name.size + 1 : "-";
	const struct report_format *format = find_format(name, error);

	if (!format)
		return false;
	if (destinations->compare && !format->write_comparison)
		return fail(error, EX_USAGE,
			    "--compare writes text, markdown, html or table, not %s", format->name);
	if (!destinations->compare && !format->write)
		return fail(error, EX_USAGE, "the format %s is only for report --compare",
			    format->name);
	if (!*path)
		return fail(error, EX_USAGE, "--format %s needs a file's name after '='", request);
	if (is_taken(destinations, path))
		return fail(error, EX_USAGE, "two reports would go to %s; use --format FORMAT=FILE",
			    is_standard_output(path) ? "standard output" : path);
	if (!is_standard_output(path) && !check_writable(path, error))
		return false;
	APPEND(destinations->list, destinations->count) =
		(struct report_destination){ format, path };
	return true;
}

void destinations_release(struct destinations *destinations)
{
	free(destinations->list);
	*destinations = (struct destinations){ 0 };
}

static bool terminal_takes_colour(void)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
	       !(terminal && !strcmp(terminal, "dumb"));
}

static bool send_one(struct report report, struct report_destination to, struct error *error)
{
	SCOPED(buffer) text = { 0 };
	bool standard = is_standard_output(to.path);

	report.colour = standard && terminal_takes_colour();
	(report.compare ? to.format->write_comparison : to.format->write)(&text, &report);
	return (standard ? write_file : replace_file)(to.path, span_of_buffer(&text), error);
}

bool report_send_chosen(const struct report *report, const struct destinations *destinations,
			struct error *error)
{
	bool ok = true;

	/* A report that cannot be written does not cost the others. */
	for (size_t i = 0; i < destinations->count; i++)
		ok = send_one(*report, destinations->list[i], error) && ok;
	return ok;
}

bool report_send(const struct report *report, const struct destinations *destinations,
		 struct error *error)
{
	bool ok = report_send_chosen(report, destinations, error);

	return (is_taken(destinations, "-") ||
		send_one(*report, (struct report_destination){ report_formats, "-" }, error)) &&
	       ok;
}
