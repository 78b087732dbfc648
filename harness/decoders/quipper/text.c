/* A text protobuf as its library prints it: one of `name {`, `name: value` and `}` on each line. */
#include "harness/decoders/quipper/quipper.h"
#include "harness/decoders/scan.h"

/* The character that a backslash and what follows it stand for; -1 if that is no escape. */
static int take_escape(struct span *text)
{
	static const char letters[] = "nrt\"'\\", meanings[] = "\n\r\t\"'\\";
	const char *letter = text->size ? memchr(letters, *text->bytes, sizeof(letters) - 1) : NULL;
	size_t size = letter ? 1 : 3;
	struct span digits = { text->bytes, size };
	uint64_t code = 0;

	if (!letter &&
	    (text->size < size || !scan_number(&digits, 8, &code) || digits.size || code > 0xff))
		return -1;
	*text = (struct span){ text->bytes + size, text->size - size };
	return letter ? meanings[letter - letters] : (int)code;
}

/* `text` starts after the opening quote, and must end with the closing one. */
static bool add_string(struct arena *arena, struct value *message, const char *name,
		       struct span text)
{
	struct value *string = value_add(arena, message, name, VALUE_BYTES);
	uint8_t *bytes = arena_take(arena, text.size);

	string->span.bytes = bytes;
	while (text.size && *text.bytes != '"') {
		int character = *text.bytes++;

		text.size--;
		if (character == '\\')
			character = take_escape(&text);
		if (character < 0)
			return false;
		bytes[string->span.size++] = (uint8_t)character;
	}
	return text.size == 1;
}

static bool close_message(struct quipper_parser *parser)
{
	bool ok;

	if (!parser->depth)
		return false;
	if (--parser->depth || !parser->in_event)
		return true;
	parser->in_event = false;
	ok = quipper_translate_event(&parser->translation, parser->header, parser->open[0]);
	arena_reset(&parser->translation.arena);
	return ok;
}

static bool take_field(struct quipper_parser *parser, struct span text)
{
	struct value *message = parser->depth ? parser->open[parser->depth - 1] : parser->header;
	struct arena *arena;
	struct span name;
	const char *key;
	bool scalar;

	if (!parser->depth && span_is(text, "events {")) {
		parser->in_event = true;
		message = NULL;
	}
	arena = parser->in_event ? &parser->translation.arena : &parser->kept;
	name = next_piece(&text, " ");
	scalar = name.size > 1 && name.bytes[name.size - 1] == ':';
	key = arena_copy(arena, name.bytes, name.size - scalar);
	if (!scalar) {
		if (!span_is(text, "{") || parser->depth == QUIPPER_DEPTH_LIMIT)
			return false;
		parser->open[parser->depth++] = value_add(arena, message, key, VALUE_OBJECT);
		return true;
	}
	if (consume(&text, "\""))
		return add_string(arena, message, key, text);
	value_add_span(arena, message, key, VALUE_TEXT, text);
	return true;
}

bool quipper_take_text(void *context, struct span text)
{
	struct quipper_parser *parser = context;

	if (!parser->header)
		parser->header = value_add(&parser->kept, NULL, NULL, VALUE_OBJECT);
	consume(&text, "~");
	if (!text.size || (span_is(text, "}") ? close_message(parser) : take_field(parser, text)))
		return true;
	return translation_fail(&parser->translation, "not perf_converter's text", text);
}

bool quipper_finish(struct quipper_parser *parser)
{
	if (parser->depth)
		return translation_fail(&parser->translation, "the text ends inside",
					span_of_string(parser->open[0]->key));
	return !parser->header || quipper_translate_header(&parser->translation, parser->header);
}

void quipper_release(struct quipper_parser *parser)
{
	arena_release(&parser->translation.arena);
	arena_release(&parser->kept);
}
