#include "harness/report/brief.h"

#include "generators/base/text.h"
#include "harness/diagnose/causes.h"
#include "harness/report/phrases.h"

enum {
	FIELDS_SHOWN = 4,
	CLASS_WIDTH = sizeof("newer-format") - 1,
	DETAIL_SHOWN = 60,
};

void brief_add_heading(struct buffer *out, int name_width)
{
	buffer_printf(out, "%-*s  cases  real  twin  %-*s  defect, or fields and cause\n",
		      CLASS_WIDTH, "class", name_width, "first case");
}

void brief_add_legend(struct buffer *out)
{
	buffer_add_string(
		out,
		"cases: how many fail. real: those of them that real kernels recorded. twin: which "
		"file of a case\nfails; le is little-endian, and be holds the same values "
		"big-endian.\n");
}

static const char *twins_of(const struct finding *finding)
{
	enum byte_order order = finding->failures[0].order;

	for (size_t i = 1; i < finding->failure_count; i++)
		if (finding->failures[i].order != order)
			return "both";
	return order_name(order);
}

/* Their last names, since the case's name says where they are. */
static void add_fields(struct buffer *out, const struct finding *finding)
{
	SCOPED(words) names = { 0 };

	for (size_t i = 0; i < finding->failure_count; i++) {
		const struct miss *miss = finding->failures[i].miss;
		const char *dot = miss ? strrchr(miss->field, '.') : NULL;

		if (miss)
			words_add_once(&names, dot ? dot + 1 : miss->field);
	}
	phrase_names(out, names.words, names.count, FIELDS_SHOWN);
}

/* A tool's own words come last, after the exit status and any offset. */
static void add_status(struct buffer *out, const struct file_result *file)
{
	const char *words = file->detail;
	AUTO_FREE char *excerpt = NULL;

	buffer_add_string(out, verdict_names[file->verdict]);
	if (!words)
		return;
	for (const char *colon;
	     (colon = strstr(words, ": ")) && words + strcspn(words, "0123456789") < colon;)
		words = colon + 2;
	excerpt = printable_excerpt(span_of_string(words), DETAIL_SHOWN);
	buffer_printf(out, ": %s", excerpt);
}

void brief_add_finding(struct buffer *out, const struct finding *finding, int name_width)
{
	const struct failure *first = &finding->failures[0];
	AUTO_FREE char *indent = xasprintf("%*s", CLASS_WIDTH + 2, "");

	buffer_printf(out, "%-*s  %5zu  %4zu  %-4s  %-*s  ", CLASS_WIDTH,
		      finding->failure_class ? class_names[finding->failure_class] : "",
		      finding->case_count, finding->recording_count, twins_of(finding), name_width,
		      first->result->name);
	if (finding->defect || finding->uncatalogued)
		phrase_defect(out, finding->defect);
	if (finding->defect) {
		buffer_add_char(out, '\n');
		buffer_add_wrapped(out, finding->defect->symptom, CLASS_WIDTH + 2, PAGE_WIDTH);
		buffer_add_wrapped(out, finding->defect->cause, CLASS_WIDTH + 4, PAGE_WIDTH);
		return;
	}
	buffer_add_string(out, finding->uncatalogued ? ": " : "");
	if (first->miss)
		add_fields(out, finding);
	else
		add_status(out, failure_file(first));
	if (finding->cause) {
		buffer_add_string(out, ": ");
		cause_add_statement(out, finding->cause);
	}
	buffer_add_char(out, '\n');
	phrase_conditions(out, finding, indent);
}
