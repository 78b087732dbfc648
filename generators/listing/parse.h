/*
 * Strict JSON to loose trees. A whole number of up to 64 bits is kept exactly, and any other
 * number by its spelling. We keep a parser of our own because yajl 2.1, with empty callbacks, takes
 * three times as long over a listing, and longer than the whole of `gen`.
 */
#ifndef GENERATORS_LISTING_PARSE_H
#define GENERATORS_LISTING_PARSE_H

#include "generators/base/input.h"
#include "generators/listing/value.h"

enum {
	LINE_SIZE_LIMIT = 256 << 20,
	VALUE_LIMIT = 1 << 23, /* in one line */
	NESTING_LIMIT = 32,
};

static inline bool is_json_blank(uint8_t character)
{
	return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

/*
 * Exactly one JSON object, of any number of lines, perhaps after a BOM. A message gives the cause,
 * and the line and column within the object.
 */
struct value *parse_object(struct span text, struct arena *arena, struct error *error);
/*
 * The object whose '{' starts the text, which is then cut to it. After a failure, `cut_short`
 * says whether more text might make it valid.
 */
struct value *parse_leading_object(struct span *text, bool *cut_short, struct arena *arena,
				   struct error *error);

/* The text without a leading BOM or the white space around it. */
struct span trim_line(struct span text);

/*
 * Takes a line, or fails with a message. The tree lasts until the handler returns, and its
 * root's place.offset is the line's number.
 */
typedef bool line_handler(void *context, struct value *line, struct error *error);

/*
 * Hands over each object of a JSON Lines file, as people save them: with CRLF,
 * a BOM or blank lines, pretty-printed, or wrapped in one array. Any message,
 * the handler's too, gains the file's name and the line's number.
 */
bool parse_lines(struct input *input, line_handler *handler, void *context, struct error *error);
bool parse_lines_of_file(const char *path, line_handler *handler, void *context,
			 struct error *error);
bool parse_lines_of_text(struct span text, const char *name, line_handler *handler, void *context,
			 struct error *error);

#endif
