/* The text of a description. trace_types.c knows what the types in it mean. */
#include "generators/format/tracepoint.h"

#include <ctype.h>
#include <stdio.h>

#include "generators/format/print_format.h"

static struct span before(struct span text, size_t size)
{
	return (struct span){ text.bytes, size };
}

static struct span after(struct span text, size_t size)
{
	return (struct span){ text.bytes + size, text.size - size };
}

static struct span trimmed(struct span text)
{
	while (text.size && isspace(text.bytes[0]))
		text = after(text, 1);
	while (text.size && isspace(text.bytes[text.size - 1]))
		text.size--;
	return text;
}

/* The size of the text if the character is not in it. */
static size_t find(struct span text, char character)
{
	const uint8_t *found = text.size ? memchr(text.bytes, character, text.size) : NULL;

	return found ? (size_t)(found - text.bytes) : text.size;
}

static struct span take_until(struct span *text, char separator)
{
	struct span piece = before(*text, find(*text, separator));

	*text = after(*text, MIN(piece.size + 1, text->size));
	return piece;
}

struct span next_text_line(struct span *text)
{
	return take_until(text, '\n');
}

/* Leaves what follows the label, without the blanks around it. */
static bool take_label(struct span *text, const char *label)
{
	struct span rest = trimmed(*text);

	if (rest.size < strlen(label) || memcmp(rest.bytes, label, strlen(label)) != 0)
		return false;
	*text = trimmed(after(rest, strlen(label)));
	return true;
}

static bool parse_number(struct span text, const char *label, uint16_t *number)
{
	uint32_t sum = 0;

	if (!take_label(&text, label) || !text.size)
		return false;
	for (size_t i = 0; i < text.size; i++) {
		sum = 10 * sum + (uint32_t)(text.bytes[i] - '0');
		if (!isdigit(text.bytes[i]) || sum > UINT16_MAX)
			return false;
	}
	*number = (uint16_t)sum;
	return true;
}

/* Only these types may have their brackets before the field's name. */
static bool is_location(struct span type)
{
	return take_label(&type, "__data_loc ") || take_label(&type, "__rel_loc ");
}

/* The name is the last word, and the brackets of a fixed array after it are part of the type. */
static bool parse_declaration(struct trace_field *field, struct span text, struct arena *arena)
{
	bool fixed_array = text.size && text.bytes[text.size - 1] == ']';
	struct span brackets = after(text, fixed_array ? find(text, '[') : text.size);
	struct span type = trimmed(before(text, text.size - brackets.size)), name;
	size_t start = type.size;
	char *whole;

	while (start && (isalnum(type.bytes[start - 1]) || type.bytes[start - 1] == '_'))
		start--;
	name = after(type, start);
	type = trimmed(before(type, start));
	if (!type.size || !name.size || name.size > TRACE_NAME_LIMIT ||
	    (find(type, '[') < type.size && !is_location(type)))
		return false;
	whole = arena_copy(arena, text.bytes, type.size + brackets.size);
	memcpy(whole + type.size, brackets.bytes, brackets.size);
	field->type = whole;
	field->name = arena_copy(arena, name.bytes, name.size);
	return true;
}

bool trace_field_parse(struct trace_field *field, struct span line, struct arena *arena)
{
	uint16_t is_signed = 0;

	*field = (struct trace_field){ 0 };
	if (!(take_label(&line, "field:") || take_label(&line, "field special:")) ||
	    !parse_declaration(field, trimmed(take_until(&line, ';')), arena) ||
	    !parse_number(take_until(&line, ';'), "offset:", &field->offset) ||
	    !parse_number(take_until(&line, ';'), "size:", &field->size))
		return false;
	/* Linux 2.6.32 and older do not say. */
	if (line.size && !parse_number(take_until(&line, ';'), "signed:", &is_signed))
		return false;
	field->is_signed = is_signed;
	return true;
}

static size_t count_lines(struct span text)
{
	size_t count = 0;

	for (; text.size; count++)
		next_text_line(&text);
	return count;
}

static bool parse_fields(struct tracepoint *tracepoint, struct span *text, size_t long_size,
			 struct arena *arena)
{
	size_t room = MIN(count_lines(*text), TRACE_FIELD_LIMIT), end = 0;

	tracepoint->fields = arena_take(arena, room * sizeof(struct trace_field));
	while (text->size && !take_label(text, "print fmt:")) {
		struct trace_field *field = &tracepoint->fields[tracepoint->field_count];
		struct span line = next_text_line(text);

		if (!trimmed(line).size)
			continue;
		if (tracepoint->field_count == room || !trace_field_parse(field, line, arena))
			return false;
		trace_field_classify(field, long_size);
		tracepoint->field_count++;
		tracepoint->tangled |= field->offset < end;
		end = field->size ? (size_t)field->offset + field->size : SIZE_MAX;
	}
	return tracepoint->field_count;
}

static struct trace_field string_of(const struct trace_field *array, unsigned index,
				    struct arena *arena)
{
	size_t size = strlen(array->name) + sizeof("[65535]");
	struct trace_field field = *array;
	char *name = arena_take(arena, size);

	snprintf(name, size, "%s[%u]", array->name, index);
	field.name = name;
	field.offset = (uint16_t)(field.offset + index * LOCATION_SIZE);
	field.size = LOCATION_SIZE;
	return field;
}

static bool find_stored_fields(struct tracepoint *tracepoint, struct arena *arena)
{
	const struct trace_field *field, *end = tracepoint->fields + tracepoint->field_count;
	struct trace_field *stored;

	for (field = tracepoint->fields; field < end; field++) {
		tracepoint->stored_count += MAX(field->strings, 1U);
		tracepoint->tangled |= field->strings && field->offset + field->size > UINT16_MAX;
	}
	if (tracepoint->stored_count > TRACE_FIELD_LIMIT)
		return false;
	stored = tracepoint->stored = arena_take(arena, tracepoint->stored_count * sizeof(*stored));
	for (field = tracepoint->fields; field < end; field++) {
		if (!field->strings)
			*stored++ = *field;
		for (unsigned i = 0; i < field->strings; i++)
			*stored++ = string_of(field, i, arena);
	}
	return true;
}

bool tracepoint_parse(struct tracepoint *tracepoint, struct span text, size_t long_size,
		      struct arena *arena)
{
	struct span name, heading;

	*tracepoint = (struct tracepoint){ 0 };
	text = before(text, find(text, '\0'));
	name = next_text_line(&text);
	if (!take_label(&name, "name:") ||
	    !parse_number(next_text_line(&text), "ID:", &tracepoint->id))
		return false;
	heading = next_text_line(&text);
	if (!take_label(&heading, "format:") ||
	    !parse_fields(tracepoint, &text, long_size, arena) ||
	    !find_stored_fields(tracepoint, arena))
		return false;
	tracepoint->name = arena_copy(arena, name.bytes, name.size);
	tracepoint->print_fmt = arena_copy(arena, text.bytes, text.size);
	print_format_parse(tracepoint, long_size, arena);
	return true;
}

static void print_field(struct buffer *out, const struct trace_field *field)
{
	/* The kernel keeps the brackets with the type of a __data_loc, but not of a __rel_loc. */
	struct span type = span_of_string(field->type);
	int length = (int)strcspn(field->type, take_label(&type, "__data_loc ") ? "" : "[");

	buffer_printf(out, "\tfield:%.*s %s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", length,
		      field->type, field->name, field->type + length, field->offset, field->size,
		      field->is_signed);
}

void tracepoint_print(struct buffer *out, const struct tracepoint *tracepoint)
{
	bool common = true;

	buffer_printf(out, "name: %s\nID: %u\nformat:\n", tracepoint->name, tracepoint->id);
	for (size_t i = 0; i < tracepoint->field_count; i++) {
		const struct trace_field *field = &tracepoint->fields[i];

		/* A blank line ends the fields that all events have. */
		if (common && strncmp(field->name, "common_", strlen("common_")) != 0) {
			buffer_add_char(out, '\n');
			common = false;
		}
		print_field(out, field);
	}
	buffer_printf(out, "%s\nprint fmt: %s\n", common ? "\n" : "", tracepoint->print_fmt);
}

static void add_conversion(struct buffer *format, const struct trace_field *field)
{
	static const char *const lengths[] = { [1] = "hh", [2] = "h", [4] = "", [8] = "ll" };

	buffer_printf(format, "%%%s%c", lengths[field->unit], field->is_signed ? 'd' : 'u');
}

static void add_array(struct buffer *format, struct buffer *arguments,
		      const struct trace_field *field)
{
	buffer_add_char(format, '{');
	for (unsigned i = 0; i < field->size / field->unit; i++) {
		buffer_add_string(format, i ? "," : "");
		add_conversion(format, field);
		buffer_printf(arguments, ", REC->%s[%u]", field->name, i);
	}
	buffer_add_char(format, '}');
}

/* A field that the kernel's macros have no way to show gets no value. */
static void add_value(struct buffer *format, struct buffer *arguments,
		      const struct trace_field *field)
{
	const char *name = field->name,
		   *get = field->location == LOCATION_RELATIVE ? "__get_rel" : "__get";
	bool dynamic = field->location > LOCATION_REST;

	if (field->shape == TRACE_NUMBER) {
		add_conversion(format, field);
		buffer_printf(arguments, ", REC->%s", name);
	} else if (field->shape == TRACE_TEXT) {
		buffer_add_string(format, "'%s'");
		if (dynamic)
			buffer_printf(arguments, ", %s_str(%s)", get, name);
		else
			buffer_printf(arguments, ", REC->%s", name);
	} else if (field->shape == TRACE_ARRAY && field->location == LOCATION_FIXED) {
		add_array(format, arguments, field);
	} else if (field->shape == TRACE_ARRAY && dynamic && !field->is_signed) {
		buffer_add_string(format, "%s");
		buffer_printf(
			arguments,
			", __print_array(%s_dynamic_array(%s), %s_dynamic_array_len(%s) / %u, %u)",
			get, name, get, name, field->unit, field->unit);
	}
}

void tracepoint_print_plain_fmt(struct buffer *out, const struct tracepoint *tracepoint)
{
	struct buffer arguments = { 0 };

	buffer_add_char(out, '"');
	for (size_t i = 0; i < tracepoint->field_count; i++) {
		const struct trace_field *field = &tracepoint->fields[i];

		/* libtraceevent takes no index in a __get_str(). */
		for (unsigned index = 0; index < field->strings; index++)
			buffer_printf(out, "%s[%u]=\\t", field->name, index);
		if (field->strings)
			continue;
		buffer_printf(out, "%s=", field->name);
		add_value(out, &arguments, field);
		buffer_add_string(out, "\\t");
	}
	buffer_printf(out, "\"%s", buffer_string(&arguments));
	buffer_release(&arguments);
}
