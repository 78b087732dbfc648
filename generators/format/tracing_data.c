/*
 * A name ends in a NUL. A file is text after its size, which is a u64 unless noted.
 *
 *	magic and version, as one name
 *	u8 big-endian, u8 size of a long, u32 page size
 *	the name "header_page" and a file; the name "header_event" and a file
 *	u32 count, and that many descriptions of ftrace's own events, as files
 *	u32 count, and that many systems: a name, then a count and descriptions as above
 *	kallsyms and printk formats: two files with u32 sizes
 *	from version 0.6, the saved command lines: a file
 */
#include "generators/format/tracing_data.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/format/codec.h"

#define MAGIC "\027\010Dtracing"
#define FTRACE_SYSTEM "ftrace"

enum {
	WRITTEN_PAGE_SIZE = 4096,
	TRACEPOINT_LIMIT = 1 << 16, /* an id has 16 bits */
	STRING_LIMIT = 1 << 16,
};

struct walk {
	struct codec codec;
	size_t long_size;
	struct tracing_data *data; /* NULL if the descriptions are not wanted */
};

static const char *walk_name(struct codec *codec)
{
	size_t length = strnlen((const char *)codec->in + codec->at, codec_left(codec));
	const uint8_t *name = code_raw(codec, NULL, length + 1, (struct span){ 0 });

	return name ? (const char *)name : "";
}

static struct span walk_file(struct codec *codec, size_t width)
{
	size_t size = codec_check_count(codec, NULL, code_derived(codec, NULL, width, 0), 1);
	const uint8_t *text = code_raw(codec, NULL, size, (struct span){ 0 });

	return text ? (struct span){ text, size } : span_of_string("");
}

static struct span walk_named_file(struct codec *codec, const char *name)
{
	if (strcmp(walk_name(codec), name) != 0)
		codec_fail(codec, CODEC_MISFIT, name, "missing");
	return walk_file(codec, 8);
}

/* The stated size of a long is perf's. The kernel's is that of a page's "commit". */
static void learn_long_size(struct walk *walk, struct span header_page)
{
	struct trace_field field;

	while (walk->data && header_page.size)
		if (trace_field_parse(&field, next_text_line(&header_page), &walk->data->arena) &&
		    !strcmp(field.name, "commit"))
			walk->long_size = field.size;
}

static void walk_descriptions(struct walk *walk, const char *system)
{
	struct tracing_data *data = walk->data;
	uint64_t count = code_derived(&walk->codec, NULL, 4, 0);

	if (data)
		system = arena_copy(&data->arena, system, strnlen(system, TRACE_NAME_LIMIT));
	while (count-- && !walk->codec.status) {
		struct span text = walk_file(&walk->codec, 8);
		struct tracepoint tracepoint;

		if (!data || data->count == TRACEPOINT_LIMIT ||
		    !tracepoint_parse(&tracepoint, text, walk->long_size, &data->arena))
			continue;
		tracepoint.system = system;
		APPEND(data->tracepoints, data->count) = tracepoint;
	}
}

static int compare_strings(const void *left, const void *right)
{
	const struct printk_string *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

/* Each line is: 0xffffffff82801000 : "text" */
static void learn_strings(struct tracing_data *data, struct span table)
{
	static const char middle[] = " : \"";

	while (table.size && data->string_count < STRING_LIMIT) {
		struct span line = next_text_line(&table);
		char *text = arena_copy(&data->arena, line.bytes, line.size), *rest;
		char *quote = strrchr(text, '"');
		uint64_t address = strtoull(text, &rest, 16);

		if (strncmp(rest, middle, strlen(middle)) != 0 || quote < rest + strlen(middle))
			continue;
		*quote = '\0';
		APPEND(data->strings, data->string_count) =
			(struct printk_string){ address, rest + strlen(middle) };
	}
	if (!data->string_count)
		return;
	data->by_address = memcpy(xcalloc(data->string_count, sizeof(*data->strings)),
				  data->strings, data->string_count * sizeof(*data->strings));
	qsort(data->by_address, data->string_count, sizeof(*data->strings), compare_strings);
}

const char *tracing_data_string_at(const struct tracing_data *data, uint64_t address)
{
	const struct printk_string wanted = { .address = address }, *found;

	if (!data->string_count)
		return NULL;
	found = bsearch(&wanted, data->by_address, data->string_count, sizeof(wanted),
			compare_strings);
	return found ? found->text : NULL;
}

static void walk_sections(struct walk *walk)
{
	struct codec *codec = &walk->codec;
	const char *magic = walk_name(codec);
	uint64_t big_endian, systems;
	struct span printk_table;

	if (strncmp(magic, MAGIC, strlen(MAGIC)) != 0)
		codec_fail(codec, CODEC_MISFIT, NULL, "no magic");
	big_endian = code_derived(codec, NULL, 1, 0);
	if (big_endian > 1)
		codec_fail(codec, CODEC_MISFIT, NULL, "no byte order");
	codec->encoding.order = big_endian ? ORDER_BE : ORDER_LE;
	if (codec->copy)
		codec->copy[codec->at - 1] = codec->target.order == ORDER_BE;
	walk->long_size = (size_t)code_derived(codec, NULL, 1, 0);
	code_derived(codec, NULL, 4, 0);
	learn_long_size(walk, walk_named_file(codec, "header_page"));
	walk_named_file(codec, "header_event");
	walk_descriptions(walk, FTRACE_SYSTEM);
	for (systems = code_derived(codec, NULL, 4, 0); systems && !codec->status; systems--)
		walk_descriptions(walk, walk_name(codec));
	walk_file(codec, 4);
	printk_table = walk_file(codec, 4);
	if (walk->data)
		learn_strings(walk->data, printk_table);
	if (strcmp(magic, MAGIC "0.5") > 0)
		walk_file(codec, 8);
}

/* With a copy, the bytes must be known to be whole. */
static bool walk_all(struct span bytes, struct tracing_data *data, enum byte_order target,
		     uint8_t *copy)
{
	struct error ignored;
	struct walk walk = { .codec = { .source = FROM_BYTES,
					.in = bytes.bytes,
					.end = bytes.size,
					.target = { .order = target },
					.error = &ignored },
			     .data = data };

	if (!bytes.size)
		return false;
	walk.codec.copy = copy;
	walk.codec.frame = walk.codec.frames;
	walk_sections(&walk);
	if (data) {
		data->order = walk.codec.encoding.order;
		data->long_size = walk.long_size;
	}
	return !walk.codec.status;
}

bool tracing_data_parse(struct tracing_data *data, struct span bytes)
{
	*data = (struct tracing_data){ 0 };
	if (walk_all(bytes, data, ORDER_LE, NULL))
		return true;
	data->count = data->string_count = 0;
	return false;
}

void tracing_data_release(struct tracing_data *data)
{
	free(data->tracepoints);
	free(data->strings);
	free(data->by_address);
	arena_release(&data->arena);
	*data = (struct tracing_data){ 0 };
}

bool tracing_data_reorder(struct span bytes, enum byte_order order, uint8_t *copy)
{
	return walk_all(bytes, NULL, order, NULL) && walk_all(bytes, NULL, order, copy);
}

struct writer {
	struct buffer *out;
	enum byte_order order;
	struct buffer text; /* of the next file */
};

static void put_number(const struct writer *writer, size_t size, uint64_t number)
{
	store_integer(buffer_extend(writer->out, size), size, number, writer->order);
}

static void put_name(const struct writer *writer, const char *name)
{
	buffer_add(writer->out, name, strlen(name) + 1);
}

static void put_file(struct writer *writer, size_t width)
{
	put_number(writer, width, writer->text.size);
	buffer_add(writer->out, writer->text.bytes, writer->text.size);
	writer->text.size = 0;
}

/* These describe ftrace's ring buffer, of which a recording holds nothing. */
static void put_header_files(struct writer *writer, unsigned long_size)
{
	put_name(writer, "header_page");
	buffer_printf(&writer->text,
		      "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		      "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
		      "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		      "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:0;\n",
		      long_size, 8 + long_size, WRITTEN_PAGE_SIZE - 8 - long_size);
	put_file(writer, 8);
	put_name(writer, "header_event");
	buffer_add_string(&writer->text, "# No entry of the ring buffer is recorded.\n");
	put_file(writer, 8);
}

/* Writes the first tracepoints, for as long as they are of this system. Returns how many. */
static size_t put_descriptions(struct writer *writer, const struct tracepoint *tracepoints,
			       size_t count, const char *system)
{
	size_t run = 0;

	while (run < count && !strcmp(tracepoints[run].system, system))
		run++;
	put_number(writer, 4, run);
	for (size_t i = 0; i < run; i++) {
		tracepoint_print(&writer->text, &tracepoints[i]);
		put_file(writer, 8);
	}
	return run;
}

void tracing_data_write(struct buffer *out, const struct tracing_data *data,
			struct encoding encoding)
{
	const struct tracepoint *tracepoints = data->tracepoints;
	struct writer writer = { .out = out, .order = encoding.order };
	size_t count = data->count, done, count_at, systems = 0;

	put_name(&writer, MAGIC "0.6");
	put_number(&writer, 1, encoding.order == ORDER_BE);
	put_number(&writer, 1, encoding.word / 8);
	put_number(&writer, 4, WRITTEN_PAGE_SIZE);
	put_header_files(&writer, encoding.word / 8);
	done = put_descriptions(&writer, tracepoints, count, FTRACE_SYSTEM);
	count_at = out->size;
	put_number(&writer, 4, 0);
	for (; done < count; systems++) {
		put_name(&writer, tracepoints[done].system);
		done += put_descriptions(&writer, &tracepoints[done], count - done,
					 tracepoints[done].system);
	}
	store_integer(out->bytes + count_at, 4, systems, encoding.order);
	put_file(&writer, 4);
	for (size_t i = 0; i < data->string_count; i++)
		buffer_printf(&writer.text, "0x%" PRIx64 " : \"%s\"\n", data->strings[i].address,
			      data->strings[i].text);
	put_file(&writer, 4);
	put_file(&writer, 8);
	buffer_release(&writer.text);
}
