/*
 * Any bytes, as text that means nothing to a format's parser. Control characters
 * and bytes that are not UTF-8 become \xNN in all of them.
 */
#ifndef HARNESS_REPORT_ESCAPE_H
#define HARNESS_REPORT_ESCAPE_H

#include "generators/base/buffer.h"

/* With its quotes; NULL is null. It is also safe within an HTML script element. */
void add_json_string(struct buffer *out, const char *text);
void add_json_strings(struct buffer *out, const char *const *texts, size_t count);
/* For the content or a quoted attribute of XML or HTML. Keeps newlines. */
void add_markup_text(struct buffer *out, const char *text);
/* Part of one line, with no '#' to start a directive. */
void add_tap_text(struct buffer *out, struct span text);
/* A code span, which may stand in a table. Only there are links and mentions left alone. */
void add_markdown_code(struct buffer *out, const char *text);
/* A fenced block. Keeps newlines. */
void add_markdown_block(struct buffer *out, const char *text);

#endif
