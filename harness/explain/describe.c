#include "harness/explain/describe.h"

static const char page_introduction[] =
	"# The keys of a listing\n"
	"\n"
	"Every key that `dump` prints and `gen` reads, by the `kind` of its line. `make docs`\n"
	"writes this page from the format's own tables, with `perfconform list --keys --markdown`.\n"
	"\n"
	"A dot leads into an object, and `[]` marks an array. Patterns, as in `--shows`, take\n"
	"the kind and the key without the brackets: `sample.branches.predicted`. A section named\n"
	"`feature.NAME` is the line `{\"kind\":\"feature\",\"name\":\"NAME\"}`.\n"
	"\n"
	"A key is of edition 1 unless its row names a later one.\n"
	"\n"
	"| Type | Written as |\n"
	"|---|---|\n"
	"| 64 bits | a string, `\"0x...\"` |\n"
	"| fewer bits | a number |\n"
	"| text | a string, or `{\"hex\":\"...\"}` if it is not UTF-8 |\n"
	"| bytes | a string of hex digits, in file order |\n";

static void add_element_type(struct buffer *out, const struct key *key)
{
	if (key->type == VALUE_NUMBER)
		buffer_printf(out, "%u bit%s", key->width, key->width == 1 ? "" : "s");
	else
		buffer_add_string(out, key->type == VALUE_TEXT ? "text" : "bytes");
}

void describe_key_type(struct buffer *out, const struct key *key)
{
	if (key->array)
		buffer_add_string(out, "array of ");
	add_element_type(out, key);
}

void describe_selection(struct buffer *out, const struct selection *selection)
{
	SCOPED(words) paths = { 0 };

	selection_list(selection, key_root(), EDITION_LATEST, &paths);
	buffer_add_joined(out, &paths, ", ");
}

static void add_text_rows(struct buffer *out, const struct key *parent, int width,
			  bool with_editions)
{
	for_each_key(key, parent) {
		if (key_is_field(key)) {
			buffer_printf(out, "%-*s  ", width, key->path);
			if (with_editions)
				buffer_printf(out, "edition %u  ", key->edition);
			describe_key_type(out, key);
			buffer_add_char(out, '\n');
		}
		add_text_rows(out, key, width, with_editions);
	}
}

void print_key_table(struct buffer *out, bool with_editions)
{
	size_t width = 0;

	for (size_t i = 0; i < key_count(); i++)
		width = MAX(width, strlen(key_at(i)->path));
	add_text_rows(out, key_root(), (int)width, with_editions);
}

static void add_path_within(struct buffer *out, const struct key *key, const struct key *line)
{
	if (key->parent != line) {
		add_path_within(out, key->parent, line);
		buffer_add_char(out, '.');
	}
	buffer_printf(out, "%s%s", key->name, key->array ? "[]" : "");
}

static void add_page_rows(struct buffer *out, const struct key *parent, const struct key *line)
{
	for_each_key(key, parent) {
		if (key_is_field(key)) {
			buffer_add_string(out, "| `");
			add_path_within(out, key, line);
			buffer_add_string(out, "` | ");
			add_element_type(out, key);
			if (key->edition > EDITION_FIRST)
				buffer_printf(out, "; edition %u", key->edition);
			buffer_add_string(out, " |\n");
		}
		add_page_rows(out, key, line);
	}
}

static void add_sections(struct buffer *out, const struct key *parent)
{
	for_each_key(line, parent) {
		if (line == key_find("feature")) {
			add_sections(out, line);
			continue;
		}
		buffer_printf(out, "\n## %s\n\n| Key | Type |\n|---|---|\n", line->path);
		add_page_rows(out, line, line);
	}
}

void print_key_page(struct buffer *out)
{
	buffer_add_string(out, page_introduction);
	add_sections(out, key_root());
}
