#include "harness/reduce/file_lines.h"

#include <ctype.h>
#include <fts.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/input.h"
#include "generators/base/text.h"
#include "generators/format/bytes.h"
#include "harness/reduce/labels.h"

enum {
	FILE_SIZE_LIMIT = 16 << 20,
	BYTES_IN_LINE = 16,
	LEAST_TEXT = 4, /* fewer printable bytes may be so by chance */
	LEAST_ZEROS = 2,
	LARGEST_DECIMAL = 4096,
	COMMENT_COLUMN = 32,
};

/* One file of both twins. */
struct twin_writer {
	struct file_lines *lines;
	const uint8_t *le, *be;
	size_t at;
	size_t named_until; /* a comment above stands for the bytes up to here */
};

/* `helper` is the template's block that the command needs, and `name` its comment. Either may be
 * NULL. */
static PRINTF_LIKE(4, 5) void add_command(struct twin_writer *writer, const char *helper,
					  const char *name, const char *format, ...)
{
	struct file_lines *lines = writer->lines;
	va_list arguments;
	AUTO_FREE char *command = NULL;

	va_start(arguments, format);
	command = xvasprintf(format, arguments);
	va_end(arguments);
	if (name)
		buffer_printf(&lines->text, "\t\t%-*s # %s\n", COMMENT_COLUMN, command, name);
	else
		buffer_printf(&lines->text, "\t\t%s\n", command);
	if (helper)
		words_add_once(&lines->helpers, helper);
}

static uint64_t load(const struct twin_writer *writer, size_t at, size_t size,
		     enum byte_order order)
{
	return load_integer((order == ORDER_LE ? writer->le : writer->be) + at, size, order);
}

static bool is_number(const struct twin_writer *writer, size_t at, size_t size)
{
	return load(writer, at, size, ORDER_LE) == load(writer, at, size, ORDER_BE);
}

static void add_number(struct twin_writer *writer, size_t size, const char *name)
{
	uint64_t number = load(writer, writer->at, size, ORDER_LE);

	add_command(writer, NULL, name,
		    number > LARGEST_DECIMAL ? "number %zu %#" PRIx64 : "number %zu %" PRIu64, size,
		    number);
	writer->at += size;
}

/* The size of a number that starts here and whose bytes the twins order differently, or 0. */
static size_t swapped_size(const struct twin_writer *writer, size_t at, size_t end)
{
	for (size_t size = 8; size > 1; size /= 2)
		if (size <= end - at && is_number(writer, at, size) &&
		    memcmp(writer->le + at, writer->be + at, size) != 0)
			return size;
	return 0;
}

static int is_zero(int byte)
{
	return !byte;
}

static int is_text(int byte)
{
	return byte == '\t' || (isascii(byte) && isprint(byte));
}

/* How many bytes of this sort both twins have from here on, before the next number. */
static size_t run_of(const struct twin_writer *writer, size_t at, size_t end, int (*is)(int))
{
	size_t next = at;

	while (next < end && writer->le[next] == writer->be[next] && is(writer->le[next]) &&
	       !swapped_size(writer, next, end))
		next++;
	return next - at;
}

static void add_text(struct twin_writer *writer, size_t size, size_t end, const char *name)
{
	size_t next = writer->at + size;
	bool ends_line = next < end && writer->le[next] == '\n' && writer->be[next] == '\n';
	const char *helper = ends_line ? "line" : "text";
	SCOPED(buffer) quoted = { 0 };

	for (; writer->at < next; writer->at++) {
		if (writer->le[writer->at] == '\'')
			buffer_add_string(
				&quoted,
				"'\\'"); /* which ends the quotes, and the next opens them again */
		buffer_add_char(&quoted, (char)writer->le[writer->at]);
	}
	add_command(writer, helper, name, "%s '%s'", helper, buffer_string(&quoted));
	writer->at += ends_line;
}

static void add_hex(struct twin_writer *writer, struct span le, struct span be)
{
	SCOPED(buffer) little = { 0 }, big = { 0 };

	buffer_add_hex_bytes(&little, le);
	buffer_add_hex_bytes(&big, be);
	if (span_equal(le, be))
		add_command(writer, "bytes", NULL, "bytes %s", buffer_string(&little));
	else
		add_command(writer, "either", NULL, "either '%s' '%s'", buffer_string(&little),
			    buffer_string(&big));
}

static void add_plain_bytes(struct twin_writer *writer, size_t end)
{
	size_t start = writer->at, at = start + 1;

	while (at < end && at - start < BYTES_IN_LINE && !swapped_size(writer, at, end) &&
	       run_of(writer, at, MIN(end, at + 16), is_text) < LEAST_TEXT &&
	       run_of(writer, at, MIN(end, at + 16), is_zero) < LEAST_TEXT)
		at++;
	add_hex(writer, (struct span){ writer->le + start, at - start },
		(struct span){ writer->be + start, at - start });
	writer->at = at;
}

/* Bytes that have no name: what links the values together, padding, and what we cannot read. */
static void add_unnamed(struct twin_writer *writer, size_t end)
{
	while (writer->at < end) {
		size_t number = swapped_size(writer, writer->at, end);
		size_t zeros = run_of(writer, writer->at, end, is_zero);
		size_t text = run_of(writer, writer->at, end, is_text);

		if (number) {
			add_number(writer, number,
				   writer->at < writer->named_until ? NULL : "(a size or count)");
		} else if (zeros >= MIN(LEAST_ZEROS, end - writer->at)) {
			add_command(writer, "zeros", NULL, "zeros %zu", zeros);
			writer->at += zeros;
		} else if (text >= LEAST_TEXT) {
			add_text(writer, text, end, NULL);
		} else {
			add_plain_bytes(writer, end);
		}
	}
}

static uint64_t value_of_bitfield(const struct twin_writer *writer, const struct byte_label *label)
{
	return load(writer, writer->at, label->size, ORDER_LE) >> label->shift &
	       low_bits(label->width);
}

/* False unless the labels account for the word as a C compiler of either byte order fills it. */
static bool add_bitfields(struct twin_writer *writer, const struct byte_label *labels, size_t count)
{
	const size_t size = labels->size;
	uint64_t little = 0, big = 0;

	for (const struct byte_label *label = labels; label < labels + count; label++) {
		if (label->kind != LABEL_BITFIELD || label->size != size)
			return false;
		little |= value_of_bitfield(writer, label) << label->shift;
		big |= value_of_bitfield(writer, label) << (8 * size - label->shift - label->width);
	}
	if (little != load(writer, writer->at, size, ORDER_LE) ||
	    big != load(writer, writer->at, size, ORDER_BE))
		return false;
	add_command(writer, "bitfields", NULL, "begin_word %zu", size);
	for (const struct byte_label *label = labels; label < labels + count; label++)
		add_command(writer, NULL, label->name, "bitfield %u %u %" PRIu64, label->shift,
			    label->width, value_of_bitfield(writer, label));
	add_command(writer, NULL, NULL, "end_word");
	writer->at += size;
	return true;
}

/*
 * All of the labels are of values that start here. What fits no command is left for
 * add_unnamed().
 */
static void add_value(struct twin_writer *writer, const struct byte_label *labels, size_t count)
{
	const size_t end = writer->at + labels->size;

	if (labels->kind == LABEL_TEXT &&
	    run_of(writer, writer->at, end, is_text) == labels->size) {
		add_text(writer, labels->size, end, labels->name);
	} else if (labels->kind == LABEL_NUMBER && is_number(writer, writer->at, labels->size)) {
		add_number(writer, labels->size, labels->name);
	} else if (!add_bitfields(writer, labels, count)) {
		for (const struct byte_label *label = labels; label < labels + count; label++)
			if (label->kind == LABEL_BITFIELD)
				add_command(writer, NULL, NULL, "# %s is %" PRIu64, label->name,
					    value_of_bitfield(writer, label));
			else
				add_command(writer, NULL, NULL, "# %s", label->name);
	}
}

static void add_labelled(struct twin_writer *writer, const struct labels *labels, size_t end)
{
	for (size_t i = 0, count; i < labels->count; i += count) {
		const struct byte_label *label = &labels->items[i];

		count = 1;
		if (label->offset < writer->at || label->offset + label->size > end)
			continue;
		add_unnamed(writer, (size_t)label->offset);
		writer->named_until = MAX(writer->named_until, writer->at + label->size);
		if (label->kind == LABEL_HEADING) {
			buffer_add_string(&writer->lines->text,
					  label->offset && !label->size ? "\n" : "");
			add_command(writer, NULL, NULL, "# %s", label->name);
			continue;
		}
		while (label->kind == LABEL_BITFIELD && i + count < labels->count &&
		       label[count].offset == label->offset)
			count++;
		add_value(writer, label, count);
	}
	add_unnamed(writer, end);
}

/* Compressed twins may differ in size. */
static void add_longer_end(struct twin_writer *writer, struct span le, struct span be)
{
	for (size_t at = writer->at; at < MAX(le.size, be.size); at += BYTES_IN_LINE) {
		struct span ends[ORDER_COUNT] = { 0 };
		enum byte_order longer = le.size > be.size ? ORDER_LE : ORDER_BE;
		struct span file = longer == ORDER_LE ? le : be;

		ends[longer] = (struct span){ file.bytes + at,
					      MIN(file.size - at, (size_t)BYTES_IN_LINE) };
		add_hex(writer, ends[ORDER_LE], ends[ORDER_BE]);
	}
}

/* False for a companion. */
static bool find_part(const char *name, uint32_t *part)
{
	static const char numbered[] = "perf.data/data.";

	*part = strncmp(name, numbered, strlen(numbered)) ?
			0 :
			1 + (uint32_t)strtoul(name + strlen(numbered), NULL, 10);
	return *part || !strcmp(name, "perf.data") || !strcmp(name, "perf.data/data");
}

static void add_place(struct file_lines *lines, const char *start, const char *name)
{
	buffer_printf(&lines->text, "\t%s\"$here\"/", start);
	buffer_add_shell_word(&lines->text, name);
	buffer_add_char(&lines->text, '\n');
}

static void add_twins(struct file_lines *lines, const char *directory, const char *name,
		      const struct span *twins)
{
	struct twin_writer writer = { lines, twins[ORDER_LE].bytes, twins[ORDER_BE].bytes,
				      .at = 0 };
	AUTO_FREE char *recording = xasprintf("%s/le/perf.data", directory);
	SCOPED(labels) labels = { 0 };
	uint32_t part;

	if (find_part(name, &part))
		labels_collect(&labels, recording, part, twins[ORDER_LE]);
	buffer_add_string(&lines->text,
			  twins[ORDER_LE].size + twins[ORDER_BE].size ? "\t{\n" : "\t{ :\n");
	add_labelled(&writer, &labels, MIN(twins[ORDER_LE].size, twins[ORDER_BE].size));
	add_longer_end(&writer, twins[ORDER_LE], twins[ORDER_BE]);
	add_place(lines, "} >", name);
}

static bool add_file(struct file_lines *lines, const char *directory, const char *name,
		     struct error *error)
{
	struct input inputs[ORDER_COUNT] = { 0 };
	struct span twins[ORDER_COUNT];
	char *paths[ORDER_COUNT];
	bool ok = true;

	for_each_order(order) {
		paths[order] = xasprintf("%s/%s/%s", directory, order_name(order), name);
		ok = ok && input_open(&inputs[order], paths[order], error) &&
		     input_peek(&inputs[order], FILE_SIZE_LIMIT + 1, &twins[order], error) &&
		     (twins[order].size <= FILE_SIZE_LIMIT ||
		      fail(error, EX_DATAERR, "%s has more than %d MiB", name,
			   FILE_SIZE_LIMIT >> 20));
	}
	if (ok)
		add_twins(lines, directory, name, twins);
	for_each_order(order) {
		input_close(&inputs[order]);
		free(paths[order]);
	}
	return ok;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool file_lines_make(struct file_lines *lines, const char *directory, struct error *error)
{
	AUTO_FREE char *top = xasprintf("%s/le", directory);
	FTS *walk = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
	bool ok = walk || fail_errno(error, EX_IOERR, "%s", top);

	for (const FTSENT *entry; walk && ok && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D && entry->fts_level)
			add_place(lines, "mkdir ", entry->fts_path + strlen(top) + 1);
		else if (entry->fts_info == FTS_F)
			ok = add_file(lines, directory, entry->fts_path + strlen(top) + 1, error);
	}
	if (walk)
		fts_close(walk);
	return ok;
}

void file_lines_release(struct file_lines *lines)
{
	buffer_release(&lines->text);
	words_release(&lines->helpers);
}
