/*
 * perf reads a tracepoint's fields a third time for a Python script, with code of its own. Where
 * that and `perf script` disagree one of them is wrong, so the field becomes text that names both.
 */

#include "generators/base/output.h"
#include "harness/decoders/perf/fields.h"
#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/scan.h"

#define SCRIPT_NAME "perfconform-fields.py"

/* The text of fields_script.py. */
extern const unsigned char perf_fields_script[];

struct script_output {
	struct hits *hits;
	bool started;
};

static void disagree(struct arena *arena, struct value *field, const char *key, struct span python)
{
	SCOPED(buffer) text = { 0 };

	buffer_add(&text, python.bytes, python.size);
	buffer_add_string(&text, " in a Python script, but another value in perf script");
	set_unreadable(arena, field, key, span_of_buffer(&text));
}

/* perf does not extend the sign of a narrow field for Python. */
static bool is_same_number(uint64_t printed, uint64_t python)
{
	for (unsigned width = 8; width < 64 && printed > INT64_MAX; width *= 2)
		if (python == (printed & low_bits(width)))
			return true;
	return python == printed;
}

static void compare_number(struct arena *arena, struct value *field, struct span python)
{
	uint64_t printed, number;

	if (value_to_number(value_member(field, "value"), 64, &printed) == NUMBER_OK &&
	    value_to_number(&(struct value){ .type = VALUE_TEXT, .span = python }, 64, &number) ==
		    NUMBER_OK &&
	    !is_same_number(printed, number))
		disagree(arena, field, "value", python);
}

static void compare_text(struct arena *arena, struct value *field, struct span hex)
{
	const struct value *printed = value_member(field, "text");
	struct span text;

	if (!printed ||
	    !value_to_bytes(&(struct value){ .type = VALUE_TEXT, .span = hex }, arena, &text))
		return;
	text.size = text.size ? strnlen((const char *)text.bytes, text.size) : 0;
	if (!span_equal(text, printed->span))
		disagree(arena, field, "text", text);
}

void hits_compare_python_line(struct hits *hits, struct span line)
{
	struct value *fields = hits_take_time(hits, &line);

	while (fields && line.size) {
		struct span piece = next_piece(&line, "\t");

		for_each_value(field, fields) {
			struct span name = value_member(field, "name")->span, rest;

			if (piece.size <= name.size ||
			    !span_equal(name, (struct span){ piece.bytes, name.size }))
				continue;
			rest = (struct span){ piece.bytes + name.size, piece.size - name.size };
			if (consume(&rest, "="))
				compare_number(&hits->arena, field, rest);
			else if (consume(&rest, ":"))
				compare_text(&hits->arena, field, rest);
		}
	}
}

static bool take_line(void *context, struct span line)
{
	struct script_output *output = context;

	if (consume(&line, PLUGIN_MARKER)) {
		output->started = true;
		hits_compare_python_line(output->hits, line);
	}
	return true;
}

bool compare_with_python(const struct session *session, struct hits *hits)
{
	struct script_output output = { hits, false };
	bool ok = write_file_in(session->task->directory, SCRIPT_NAME,
				span_of_string((const char *)perf_fields_script), session->error) &&
		  perf_run(session, "script -s ./" SCRIPT_NAME FILE_OPTIONS, NULL, take_line,
			   &output);

	/* A perf without Python refuses, and one that cannot find Python's library may abort. */
	if (session->status->kind == DECODER_REFUSED ||
	    (session->status->kind == DECODER_CRASHED && !output.started))
		*session->status = (struct decoder_status){ .kind = DECODER_FINISHED };
	return ok;
}
