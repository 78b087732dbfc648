#include "harness/report/letter.h"

#include <stdarg.h>
#include <stdio.h>

#include "generators/base/text.h"
#include "harness/report/phrases.h"
#include "harness/version.h"

enum {
	MAIL_WIDTH = 72,
	INDENT = 4,
};

/* A line that is too long is broken at a blank if it has one, and marked with a backslash. */
static void add_quoted_line(struct buffer *out, struct span line, size_t indent)
{
	for (size_t deeper = indent + strspn((const char *)line.bytes, " ") + 2;
	     indent + line.size > MAIL_WIDTH; indent = MIN(deeper, (size_t)MAIL_WIDTH / 2)) {
		size_t room = MAIL_WIDTH - indent - 1;
		const uint8_t *blank = memrchr(line.bytes + room / 2, ' ', room - room / 2);
		size_t length = blank ? (size_t)(blank + 1 - line.bytes) : room;

		while ((line.bytes[length] & 0xc0) == 0x80)
			length--;
		buffer_fill(out, ' ', indent);
		buffer_add(out, line.bytes, length);
		buffer_add_string(out, "\\\n");
		line = span_after(line, length);
	}
	buffer_fill(out, ' ', indent);
	buffer_add(out, line.bytes, line.size);
	buffer_add_char(out, '\n');
}

static void add_quoted(struct buffer *out, const char *text, size_t indent)
{
	for_each_piece(line, span_of_string(text), "\n")
		add_quoted_line(out, line, indent);
}

static PRINTF_LIKE(2, 3) void add_paragraph(struct buffer *out, const char *format, ...)
{
	va_list arguments;
	AUTO_FREE char *text = NULL;

	va_start(arguments, format);
	text = xvasprintf(format, arguments);
	va_end(arguments);
	buffer_add_string(out, out->size ? "\n" : "");
	buffer_add_wrapped(out, text, 0, MAIL_WIDTH);
}

void letter_phrase_symptom(struct buffer *out, const struct failure *failure)
{
	phrase_symptom(out, failure);
	if (failure->miss && failure->miss->byte_count) {
		buffer_add_char(out, '\n');
		phrase_bytes(out, failure->miss);
	}
}

static void add_needed(struct buffer *out, const struct words *needed)
{
	if (!needed->count)
		return;
	add_paragraph(out, "Set these in the environment first. Their values are not given here:");
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < needed->count; i++)
		add_quoted(out, needed->words[i], INDENT);
}

static void add_cause(struct buffer *out, const struct results *run, const struct failure *failure)
{
	const struct miss *miss = failure->miss;
	const struct known_defect *defect =
		results_defect(run, miss ? miss->defect : failure_file(failure)->defect);
	const struct cause *cause = results_cause(run, miss ? miss->cause : NULL);

	if (defect) {
		add_paragraph(out, "%s", defect->symptom);
		add_paragraph(out, "The cause, from reading the source: %s", defect->cause);
	} else if (cause && cause->kind == CAUSE_MISTAKE) {
		add_paragraph(out, "The likely cause, from the wrong values alone: %s.",
			      cause->sentence);
	} else {
		add_paragraph(out, "The cause is not known.");
	}
	if (defect && defect->fixed)
		add_paragraph(out, "Version %s no longer has this fault.", defect->fixed);
	if (defect && defect->upstream_link && defect->upstream_note) {
		add_paragraph(out, "This is already known (%s). %s",
			      phrase_upstream(defect->upstream), defect->upstream_note);
		buffer_printf(out, "\nLink: %s\n", defect->upstream_link);
	}
}

static void add_versions(struct buffer *out, const struct letter *letter)
{
	const struct results *run = letter->run;
	bool has_target = strcmp(run->target, "unknown") != 0;

	add_paragraph(out, "Seen with %s%s%s%s%s%s%s, by perfconform " PERFCONFORM_VERSION ".",
		      letter->tool, run->decoder_version ? " " : "",
		      run->decoder_version ? run->decoder_version : "", has_target ? " on " : "",
		      has_target ? run->target : "",
		      run->emulator	 ? " under " :
		      run->target_stated ? " (as stated, not emulated)" :
					   "",
		      run->emulator ? run->emulator : "");
}

void letter_print(struct buffer *out, const struct letter *letter)
{
	add_paragraph(out, "%s %s", letter->tool, letter->fault);
	add_versions(out, letter);
	add_paragraph(
		out,
		"le.data and be.data are small generated recordings that hold the same values, "
		"as a little-endian and a big-endian machine store them. With each as "
		"perf.data, run:");
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < letter->commands->count; i++)
		add_quoted(out, letter->commands->words[i], INDENT);
	buffer_add_string(out, *letter->printed ? "\n" : "");
	add_quoted(out, letter->printed, 0);
	/* Unless a field is wrong, the output above says all that the judge saw. */
	if (letter->failure.miss || !*letter->printed) {
		add_paragraph(out, "In %s.data:", order_name(letter->failure.order));
		buffer_add_char(out, '\n');
		add_quoted(out, letter->symptom, INDENT);
	}
	add_cause(out, letter->run, &letter->failure);
	if (letter->script_shows_fault)
		add_paragraph(
			out,
			"reproduce.sh writes both files from their values, and runs that. \"%s=PATH "
			"sh reproduce.sh\" exits 1 while the fault is there, and 0 once it is not.",
			letter->variable);
	else
		add_paragraph(
			out,
			"That output does not show the fault. It was seen by perfconform, which "
			"\"perfconform run --listing listing.jsonl\" repeats.");
	add_needed(out, letter->needed);
}
