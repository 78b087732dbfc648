#include "harness/report/escape.h"

#include "generators/base/text.h"

/* What stands for each ASCII character, if not itself. */
typedef const char *const replacements[128];

static void add_replacing(struct buffer *out, struct span text, replacements table)
{
	SCOPED(buffer) printable = { 0 };

	buffer_add_printable(&printable, text);
	for (size_t i = 0; i < printable.size; i++) {
		uint8_t byte = printable.bytes[i];

		if (byte < 128 && table[byte])
			buffer_add_string(out, table[byte]);
		else
			buffer_add_char(out, (char)byte);
	}
}

static void add_lines_replacing(struct buffer *out, const char *text, replacements table)
{
	while (*text) {
		struct span line = { (const uint8_t *)text, strcspn(text, "\n") };

		add_replacing(out, line, table);
		text += line.size;
		if (*text)
			buffer_add_char(out, *text++);
	}
}

void add_json_string(struct buffer *out, const char *text)
{
	static replacements json = { ['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c" };

	if (!text) {
		buffer_add_string(out, "null");
		return;
	}
	buffer_add_char(out, '"');
	add_replacing(out, span_of_string(text), json);
	buffer_add_char(out, '"');
}

void add_json_strings(struct buffer *out, const char *const *texts, size_t count)
{
	buffer_add_char(out, '[');
	for (size_t i = 0; i < count; i++) {
		buffer_add_string(out, i ? "," : "");
		add_json_string(out, texts[i]);
	}
	buffer_add_char(out, ']');
}

void add_markup_text(struct buffer *out, const char *text)
{
	static replacements markup = {
		['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
	};

	add_lines_replacing(out, text, markup);
}

/* TAP's own "\#" is unknown to the scripts that search kselftest's output for "# SKIP". */
void add_tap_text(struct buffer *out, struct span text)
{
	static replacements tap = { ['#'] = "\\x23" };

	add_replacing(out, text, tap);
}

static size_t longest_backticks(const char *text)
{
	size_t longest = 0;

	while ((text = strchr(text, '`'))) {
		size_t length = strspn(text, "`");

		longest = MAX(longest, length);
		text += length;
	}
	return longest;
}

/* Renderers disagree about "\|" after a backslash, so no pipe is left at all. */
void add_markdown_code(struct buffer *out, const char *text)
{
	static replacements code = { ['|'] = "\\x7c" };
	size_t ticks = longest_backticks(text) + 1;
	size_t padding = ticks > 1 || !*text;

	buffer_fill(out, '`', ticks);
	buffer_fill(out, ' ', padding);
	add_replacing(out, span_of_string(text), code);
	buffer_fill(out, ' ', padding);
	buffer_fill(out, '`', ticks);
}

void add_markdown_block(struct buffer *out, const char *text)
{
	static replacements none = { 0 };
	size_t ticks = MAX(longest_backticks(text) + 1, 3);

	buffer_fill(out, '`', ticks);
	buffer_add_string(out, "text\n");
	add_lines_replacing(out, text, none);
	if (buffer_column(out))
		buffer_add_char(out, '\n');
	buffer_fill(out, '`', ticks);
	buffer_add_char(out, '\n');
}
