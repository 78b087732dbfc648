/* Inside tracing data: the kinds of field, what print formats use, and what payloads hold. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/format/print_format.h"
#include "tests/census/census.h"

static void note_field(struct census *census, const struct trace_field *field, size_t long_size)
{
	static const char *const locations[] = {
		[LOCATION_FIXED] = "",
		[LOCATION_REST] = "open-ended ",
		[LOCATION_ABSOLUTE] = "__data_loc ",
		[LOCATION_RELATIVE] = "__rel_loc ",
	};
	static const char *const shapes[] = {
		[TRACE_NUMBER] = "number",
		[TRACE_ARRAY] = "array",
		[TRACE_TEXT] = "text",
		[TRACE_FIXED_ORDER] = "bytes of a fixed order",
		[TRACE_UNKNOWN] = "bytes of an unknown type",
	};
	bool dynamic = field->location > LOCATION_REST, numbers = field->shape <= TRACE_ARRAY;
	const char *shape = field->is_sockaddr ? "socket address" : shapes[field->shape];
	struct trace_field by_type = *field;

	NOTE(census, !numbers || field->is_sockaddr, "tracepoint field: %s%s",
	     locations[field->location], shape);
	NOTE(census, numbers && !field->is_sockaddr, "tracepoint field: %s%s, %ssigned, of %u bits",
	     locations[field->location], shape, field->is_signed ? "" : "un", 8U * field->unit);
	NOTE(census, field->offset % (dynamic ? LOCATION_SIZE : field->unit),
	     "tracepoint field is not aligned");
	NOTE(census, dynamic && field->size != LOCATION_SIZE,
	     "tracepoint field has a location of %u bytes", field->size);
	NOTE(census, field->strings, "tracepoint field is an array of strings");
	NOTE(census, field->location == LOCATION_FIXED && strstr(field->type, "[]"),
	     "tracepoint field is an array without a count");
	if (field->shape != TRACE_NUMBER)
		return;
	if (!trace_field_measure(&by_type, long_size))
		traits_add(census->traits,
			   "tracepoint field is a number of a type that only the kernel knows");
	else
		NOTE(census, by_type.size != field->size,
		     "tracepoint field is wider than its type");
}

/* Notes the first group of each match. */
static void note_matches(struct census *census, const char *text, const char *pattern,
			 const char *what)
{
	regmatch_t groups[2];
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED))
		abort();
	for (; !regexec(&regex, text, ARRAY_SIZE(groups), groups, 0); text += groups[0].rm_eo)
		traits_add(census->traits, "print fmt has %s%.*s", what,
			   (int)(groups[1].rm_eo - groups[1].rm_so), text + groups[1].rm_so);
	regfree(&regex);
}

/* This reads the format anew, since print_format.c passes over whatever it cannot print. */
static void note_print_fmt(struct census *census, const char *text)
{
	char *string = xstrdup(text), *end = strstr(string, "\",");

	if (end)
		*end = '\0';
	note_matches(census, string, "%[-#0-9.*hlLz]*([cdiosuxX]|p[IiUMSsfF]?[46S]?)",
		     "the conversion %");
	note_matches(census, string, "%[-#0-9.*]*(hh|h|ll|l|L|z)", "the length ");
	note_matches(census, string, "%[-0-9.]*([#*])", "the flag ");
	note_matches(census, text, "(__(get|print)_[a-z_]+)\\(", "a call of ");
	free(string);
}

static void note_description(struct census *census, const struct tracepoint *tracepoint,
			     size_t long_size)
{
	NOTE(census, tracepoint->tangled, "tracepoint has fields that overlap");
	for (size_t i = 0; i < tracepoint->stored_count; i++)
		note_field(census, &tracepoint->stored[i], long_size);
	note_print_fmt(census, tracepoint->print_fmt);
	for (const struct print_piece *piece = tracepoint->pieces; piece; piece = piece->next) {
		const struct trace_field *field = &tracepoint->stored[piece->field];

		NOTE(census, piece->style == PRINT_POINTED_TEXT,
		     "print fmt has a string by its pointer");
		NOTE(census,
		     piece->style == PRINT_NUMBER && field->is_signed &&
			     8U * field->unit < piece->bits,
		     "print fmt widens a signed field");
	}
}

void note_tracing_data(struct census *census, struct span bytes)
{
	struct tracing_data data;

	if (tracing_data_parse(&data, bytes))
		traits_add(census->traits, "tracing data is %s-endian, with longs of %zu bytes",
			   data.order == ORDER_BE ? "big" : "little", data.long_size);
	for (size_t i = 0; i < data.count; i++)
		note_description(census, &data.tracepoints[i], data.long_size);
	for (size_t i = 0; i < data.string_count; i++) {
		NOTE(census, strchr(data.strings[i].text, '\\'), "printk table has an escape");
		NOTE(census, i && data.by_address[i].address == data.by_address[i - 1].address,
		     "printk table has an address twice");
		NOTE(census, i && data.strings[i].address < data.strings[i - 1].address,
		     "printk table is not sorted");
	}
	tracing_data_release(&data);
}

void note_payload(struct census *census, const struct line *line)
{
	const struct tracepoint *tracepoint =
		recording_tracepoint(&census->recording, &census->recording.events[line->event]);
	const struct trace_field *field = tracepoint ? tracepoint->stored : NULL;

	for_each_value(listed, tracepoint ? value_member(line->value, "fields") : NULL) {
		const struct value *text = value_member(listed, "text");

		NOTE(census, listed->first == listed->last, "tracepoint field has no data");
		if (text && field->location == LOCATION_FIXED) {
			struct span rest = { line->bytes.bytes + text->place.offset +
						     text->span.size,
					     field->size - text->span.size };

			NOTE(census, !rest.size, "tracepoint text has no NUL");
			NOTE(census, !span_is_zero(rest),
			     "tracepoint text has stale bytes after its NUL");
		}
		field++;
	}
}

bool traits_of_description(struct traits *traits, const char *path, struct error *error)
{
	FILE *file = fopen(path, "r");
	struct tracepoint tracepoint;
	struct census *census;
	char *text = NULL;
	size_t room;

	if (!file)
		return fail_errno(error, EX_NOINPUT, "%s", path);
	census = xcalloc(1, sizeof(*census));
	census->traits = traits;
	if (getdelim(&text, &room, '\0', file) > 0 &&
	    tracepoint_parse(&tracepoint, span_of_string(text), sizeof(long), &census->arena))
		note_description(census, &tracepoint, sizeof(long));
	else
		traits_add(traits, "tracepoint has a description that cannot be parsed");
	arena_release(&census->arena);
	free(census);
	free(text);
	fclose(file);
	return true;
}
