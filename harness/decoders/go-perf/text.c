/* perfdump's text: a header, a blank line, and then records with a field on each line. */
#include "harness/decoders/go-perf/go_perf.h"
#include "harness/decoders/scan.h"

enum {
	DEPTH_LIMIT = 8,
	LABEL_WIDTH = 15, /* of a field's name, its colon and the padding */
};

static const char feature_lines[] =
	"hostname: {hostname:s}\nOS release: {osrelease:s}\nversion: {version:s}\narch: {arch:s}\n"
	"CPUs online: {online:s}\nCPUs available: {available:s}\nCPU desc: {cpudesc:s}\n"
	"CPUID: {cpuid:s}\ntotal memory: {total_mem:s}\n";

static struct span take_until(struct span *text, const char *stops)
{
	struct span taken = { text->bytes, 0 };

	while (taken.size < text->size && !strchr(stops, text->bytes[taken.size]))
		taken.size++;
	*text = (struct span){ text->bytes + taken.size, text->size - taken.size };
	return taken;
}

/* What Go's %+v prints for numbers, and for slices and structs of them. NULL for anything else. */
static struct value *parse_value(struct arena *arena, struct value *parent, const char *key,
				 struct span *text, unsigned depth)
{
	bool is_struct = consume(text, "{");
	struct value *value;

	if (!is_struct && !consume(text, "["))
		return value_add_span(arena, parent, key, VALUE_TEXT, take_until(text, " ]}"));
	value = value_add(arena, parent, key, is_struct ? VALUE_OBJECT : VALUE_ARRAY);
	while (!consume(text, is_struct ? "}" : "]")) {
		struct span name = { 0 };

		if (depth == DEPTH_LIMIT || (value->first && !consume(text, " ")))
			return NULL;
		if (is_struct)
			name = next_piece(text, ":");
		if (!parse_value(arena, value,
				 is_struct ? arena_copy(arena, name.bytes, name.size) : NULL, text,
				 depth + 1))
			return NULL;
	}
	return value;
}

static bool take_header(struct go_perf_parser *parser, struct span text)
{
	struct translation *translation = &parser->translation;
	struct arena *arena = &translation->arena;
	struct value *features = value_add(arena, NULL, NULL, VALUE_OBJECT);

	if (!consume(&text, "events:\n"))
		return translation_fail(translation, "not perfdump's header", text);
	while (consume(&text, "  {:x}=")) {
		struct span line = next_piece(&text, "\n");
		struct value *attr = parse_value(arena, NULL, NULL, &line, 0);

		if (!value_is(attr, VALUE_OBJECT) || line.size)
			return translation_fail(translation, "not an event", line);
		if (!go_perf_translate_attr(parser, attr))
			return false;
	}
	while (text.size && !starts_with(text, "hostname: "))
		next_piece(&text, "\n");
	if (!scan(&text, feature_lines, arena, features))
		return translation_fail(translation, "not perfdump's features", text);
	return go_perf_translate_features(translation, features);
}

static bool take_field(struct arena *arena, struct value *record, struct span field)
{
	static const char *const strings[] = { "Comm", "Filename", "Name", "Path" };
	struct span name = next_piece(&field, ": ");
	const char *key = arena_copy(arena, name.bytes, name.size);

	for (size_t column = name.size + strlen(": "); column < LABEL_WIDTH; column++)
		if (!consume(&field, " "))
			return false;
	if (index_of(name, strings, ARRAY_SIZE(strings)) < 0)
		return parse_value(arena, record, key, &field, 0) && !field.size;
	value_add_span(arena, record, key, VALUE_TEXT, field);
	return true;
}

static bool take_record(struct go_perf_parser *parser, struct span text)
{
	struct translation *translation = &parser->translation;
	struct value *record = value_add(&translation->arena, NULL, NULL, VALUE_OBJECT);
	struct span type = next_piece(&text, "{\n\t");

	if (text.size < strlen(",\n"))
		return translation_fail(translation, "not a record", type);
	text.size -= strlen(",\n");
	for_each_piece(field, text, ",\n\t") {
		if (!take_field(&translation->arena, record, field))
			return translation_fail(translation, "not a field", field);
	}
	return go_perf_translate_record(parser, type, record);
}

static bool ends_block(const struct go_perf_parser *parser, struct span text)
{
	const struct buffer *block = &parser->block;

	if (!parser->past_header)
		return parser->at_last_feature && !text.size;
	return span_is(text, "}") && block->size > 2 && block->bytes[block->size - 2] == ',';
}

bool go_perf_take_text(void *context, struct span text)
{
	struct go_perf_parser *parser = context;
	struct span block = span_of_buffer(&parser->block);
	bool ok;

	if (!ends_block(parser, text)) {
		parser->at_last_feature |= starts_with(text, "groups: [");
		buffer_add(&parser->block, text.bytes, text.size);
		buffer_add_char(&parser->block, '\n');
		return true;
	}
	ok = parser->past_header ? take_record(parser, block) : take_header(parser, block);
	parser->past_header = true;
	parser->block.size = 0;
	arena_reset(&parser->translation.arena);
	return ok;
}

bool go_perf_finish(struct go_perf_parser *parser)
{
	return !parser->block.size || translation_fail(&parser->translation, "the text ends inside",
						       span_of_buffer(&parser->block));
}

void go_perf_release(struct go_perf_parser *parser)
{
	arena_release(&parser->translation.arena);
	buffer_release(&parser->block);
}
