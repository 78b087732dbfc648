#include "generators/format/print_format.h"

#include <ctype.h>
#include <stdlib.h>

enum {
	WIDTH_LIMIT = 256,
	/* Each can repeat a whole payload in the text. */
	CONVERSION_LIMIT = 128,
};

struct parser {
	struct tracepoint *tracepoint;
	size_t long_size;
	const char *at, *end;  /* what is left of the string */
	const char *arguments; /* the comma before the next one */
	bool printable;
};

enum accessor {
	GET_FIELD,
	GET_STRING,
	GET_BITMASK,
	GET_CPUMASK,
	GET_ARRAY,
};

/* An argument that names one field. */
struct argument {
	enum accessor accessor;
	struct trace_field *field; /* NULL for any other expression */
	bool cast, indexed;
	size_t element;
};

static bool take(const char **text, const char *word)
{
	if (strncmp(*text, word, strlen(word)) != 0)
		return false;
	*text += strlen(word);
	return true;
}

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\n");
}

/* The quote that closes the one at `text`, or the end. */
static const char *closing_quote(const char *text)
{
	char quote = *text++;

	for (; *text && *text != quote; text++)
		text += text[0] == '\\' && text[1];
	return text;
}

/* The first comma or closing bracket that is outside all brackets and quotes, or the end. */
static const char *expression_end(const char *text)
{
	for (size_t depth = 0; *text; text++) {
		if (!depth && strchr(",)]}", *text))
			break;
		if (strchr("([{", *text))
			depth++;
		else if (strchr(")]}", *text))
			depth--;
		else if (strchr("\"'", *text) && !*(text = closing_quote(text)))
			break;
	}
	return text;
}

static struct trace_field *take_field(const struct tracepoint *tracepoint, const char **text)
{
	size_t length = 0;

	while (isalnum((unsigned char)(*text)[length]) || (*text)[length] == '_')
		length++;
	for (size_t i = 0; i < tracepoint->stored_count; i++) {
		const char *name = tracepoint->stored[i].name;

		if (strlen(name) >= length && take(text, name))
			return &tracepoint->stored[i];
	}
	return NULL;
}

static bool take_accessor(const char **text, enum accessor *accessor)
{
	static const char *const macros[] = {
		[GET_STRING] = "str(",
		[GET_BITMASK] = "bitmask(",
		[GET_CPUMASK] = "cpumask(",
		[GET_ARRAY] = "dynamic_array(",
	};

	*accessor = GET_FIELD;
	if (take(text, "REC->"))
		return true;
	if (!take(text, "__get_rel_") && !take(text, "__get_"))
		return false;
	for (*accessor = GET_STRING; *accessor < GET_ARRAY; ++*accessor)
		if (take(text, macros[*accessor]))
			return true;
	return take(text, macros[GET_ARRAY]) || take(text, "sockaddr(");
}

/* Steps over opening parentheses, casts and an ampersand. */
static const char *skip_casts(const char *text, bool *cast)
{
	for (;;) {
		size_t type;

		text = skip_blanks(text);
		if (*text != '(' && *text != '&')
			return text;
		*cast |= *text == '&';
		type = strspn(++text, "abcdefghijklmnopqrstuvwxyz0123456789_ *");
		if (type && text[type] == ')') {
			*cast = true;
			text += type + 1;
		}
	}
}

static struct argument take_argument(struct parser *parser)
{
	struct argument argument = { 0 };
	const char *text = parser->arguments;
	char *digits_end;

	if (!take(&text, ","))
		return argument;
	parser->arguments = expression_end(text);
	text = skip_casts(text, &argument.cast);
	if (!take_accessor(&text, &argument.accessor))
		return argument;
	argument.field = take_field(parser->tracepoint, &text);
	if (text[0] == '[' && isdigit((unsigned char)text[1])) {
		argument.indexed = true;
		argument.element = MIN(strtoul(text + 1, &digits_end, 0), UINT16_MAX);
		text = digits_end + (*digits_end == ']');
	}
	if (text + strspn(text, ") \t\n") != parser->arguments)
		argument.field = NULL;
	return argument;
}

static unsigned take_length(struct parser *parser)
{
	const char **at = &parser->at;

	if (take(at, "ll") || take(at, "L"))
		return 64;
	if (take(at, "l") || take(at, "z") || take(at, "Z") || take(at, "t"))
		return 8 * (unsigned)parser->long_size;
	if (take(at, "hh"))
		return 8;
	return take(at, "h") ? 16 : 32;
}

/* The kernel and the C library differ on the other flags, and on a precision. */
static void take_flags(struct parser *parser, struct print_piece *piece)
{
	for (; *parser->at == '-' || *parser->at == '0'; parser->at++)
		*(*parser->at == '-' ? &piece->left : &piece->zeros) = true;
	for (; isdigit((unsigned char)*parser->at) && piece->width <= WIDTH_LIMIT; parser->at++)
		piece->width = 10 * piece->width + (unsigned)(*parser->at - '0');
	parser->printable &= piece->width <= WIDTH_LIMIT;
	for (; *parser->at && strchr("#+- .*0123456789", *parser->at); parser->at++) {
		parser->printable = false;
		if (*parser->at == '*')
			take_argument(parser);
	}
}

static enum print_style style_of_number(const struct print_piece *piece, struct argument argument)
{
	const struct trace_field *field = argument.field;
	bool one_number = argument.indexed ? field->shape == TRACE_ARRAY &&
						     field->location == LOCATION_FIXED &&
						     argument.element < field->size / field->unit :
					     field->shape == TRACE_NUMBER;

	/* A narrow field is passed as an int, and C does not say what a wider conversion finds. */
	if (argument.accessor != GET_FIELD || !one_number ||
	    piece->bits > MAX(8U * field->unit, 32))
		return PRINT_NOTHING;
	if (piece->letter == 'c')
		return piece->bits == 32 && !piece->zeros ? PRINT_CHARACTER : PRINT_NOTHING;
	return PRINT_NUMBER;
}

static enum print_style style_of_string(const struct print_piece *piece, struct argument argument,
					size_t long_size)
{
	const struct trace_field *field = argument.field;
	bool dynamic = field->location > LOCATION_REST;

	if (argument.indexed || piece->zeros || dynamic == (argument.accessor == GET_FIELD))
		return PRINT_NOTHING;
	if (field->shape == TRACE_TEXT && argument.accessor <= GET_STRING)
		return PRINT_TEXT;
	if (field->unit != long_size)
		return PRINT_NOTHING;
	if (field->shape == TRACE_NUMBER)
		return PRINT_POINTED_TEXT;
	if (argument.accessor == GET_BITMASK)
		return PRINT_BITMASK;
	return argument.accessor == GET_CPUMASK ? PRINT_CPUMASK : PRINT_NOTHING;
}

/* The letters after %p say what the pointer points to. */
static enum print_style take_pointer(struct parser *parser, struct argument argument)
{
	const char *letters = parser->at;
	struct trace_field *field = argument.field;

	while (isalnum((unsigned char)*parser->at))
		parser->at++;
	if (!field || argument.indexed || field->unit != 1 || field->shape == TRACE_NUMBER ||
	    !(take(&letters, "IS") || take(&letters, "iS")))
		return PRINT_NOTHING;
	field->is_sockaddr = true;
	if (field->shape == TRACE_TEXT)
		field->shape = TRACE_UNKNOWN;
	return letters[-2] == 'I' && take(&letters, "pc") && letters == parser->at ?
		       PRINT_SOCKADDR :
		       PRINT_NOTHING;
}

static void take_conversion(struct parser *parser, struct print_piece *piece)
{
	struct argument argument;

	take_flags(parser, piece);
	piece->bits = take_length(parser);
	if (parser->at < parser->end)
		piece->letter = *parser->at++;
	argument = take_argument(parser);
	if (piece->letter == 'p')
		piece->style = take_pointer(parser, argument);
	else if (argument.field && !argument.cast && piece->letter == 's')
		piece->style = style_of_string(piece, argument, parser->long_size);
	else if (argument.field && !argument.cast && piece->letter &&
		 strchr("cdiuoxX", piece->letter))
		piece->style = style_of_number(piece, argument);
	if (piece->style)
		piece->field = (size_t)(argument.field - parser->tracepoint->stored);
	piece->element = argument.element;
	parser->printable &= piece->style != PRINT_NOTHING;
}

/* Writes the text before the next conversion to `to`. An escape like \t makes it no plain line. */
static struct span take_literal(struct parser *parser, uint8_t *to)
{
	struct span literal = { to, 0 };

	while (parser->at < parser->end && (parser->at[0] != '%' || parser->at[1] == '%')) {
		if (take(&parser->at, "\\"))
			parser->printable &= *parser->at == '"' || *parser->at == '\\';
		else
			take(&parser->at, "%");
		to[literal.size++] = (uint8_t)*parser->at++;
	}
	return literal;
}

/* The kernel does not escape the quotes in a TP_printk(), so only a comma tells the last one. */
static void find_string_end(struct parser *parser, const char *opening)
{
	for (parser->end = closing_quote(opening); *parser->end;
	     parser->end = closing_quote(parser->end)) {
		parser->arguments = skip_blanks(parser->end + 1);
		if (!*parser->arguments || *parser->arguments == ',')
			return;
		parser->printable = false;
	}
	parser->end = opening;
	parser->printable = false;
}

void print_format_parse(struct tracepoint *tracepoint, size_t long_size, struct arena *arena)
{
	const char *text = tracepoint->print_fmt;
	struct parser parser = { tracepoint, long_size, .arguments = "", .printable = true };
	const struct print_piece *first = NULL, **link = &first;
	uint8_t *literals;

	if (*text != '"')
		return;
	parser.at = text + 1;
	find_string_end(&parser, text);
	literals = arena_take(arena, (size_t)(parser.end - text));
	for (size_t count = 0; count < CONVERSION_LIMIT; count++) {
		struct print_piece *piece = arena_take(arena, sizeof(*piece));

		*piece = (struct print_piece){ .literal = take_literal(&parser, literals) };
		literals += piece->literal.size;
		*link = piece;
		link = &piece->next;
		if (parser.at++ >= parser.end) {
			tracepoint->pieces = parser.printable ? first : NULL;
			return;
		}
		take_conversion(&parser, piece);
	}
}
