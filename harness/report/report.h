/* Results to text, in each format. A new format is one file and one row in report.c. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/results.h"

struct report {
	const struct results *runs; /* one for each decoder and target */
	size_t run_count;
	bool compare; /* the runs are pairs of an older and a newer one: tell what changed */
	bool verbose;
	bool colour; /* report_send() decides this for each destination */
};

typedef void report_writer(struct buffer *out, const struct report *report);

struct report_format {
	const char *name;
	report_writer *write, *write_comparison; /* either is NULL if it cannot show that */
};

/* Up to a row with no name. The first is the default. */
extern const struct report_format report_formats[];
/* NULL past the last. */
const char *report_format_name(size_t index);

report_writer write_text_report, write_json_report, write_tap_report, write_junit_report,
	write_markdown_report, write_html_report;
/* The part of the text report that tells of one run's failures. */
void write_text_findings(struct buffer *out, const struct report *report,
			 const struct results *run);

/* Beside other runs, those in which our own decoder passes everything share one line. */
bool report_folds(const struct report *report, const struct results *run);
/* That line, without its end; or nothing. */
void report_phrase_folded(struct buffer *out, const struct report *report);

/* 0 if every run conforms, else 1. */
int report_status(const struct report *report);

/* What the --format options asked for. All zero is the default format on standard output. */
struct destinations {
	bool compare; /* the caller sets this first, if it is a comparison that will be sent */
	struct report_destination {
		const struct report_format *format;
		const char *path; /* "-" is standard output */
	} * list;
	size_t count;
};

/*
 * Takes "FORMAT" or "FORMAT=FILE", which it borrows. A file that cannot be
 * written is an error now, not after a long run.
 */
bool destinations_add(struct destinations *destinations, const char *request, struct error *error);
void destinations_release(struct destinations *destinations);

/* Files appear whole or not at all. Standard output gets the default, unless it was asked for. */
bool report_send(const struct report *report, const struct destinations *destinations,
		 struct error *error);
/* The same, but without that default. */
bool report_send_chosen(const struct report *report, const struct destinations *destinations,
			struct error *error);

#endif
