/*
 * libFuzzer's way in: `fuzz --target=NAME [its own options]`. The targets make their
 * files in the current directory, which scripts/fuzz puts in memory.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/print.h"
#include "generators/reader.h"
#include "harness/decoders/scan.h"
#include "tests/fuzz/fuzz.h"

enum {
	READING_SIZE_LIMIT = 1 << 20,
	SHOWN_SIZE = 2000,
};

static const struct fuzz_target {
	const char *option;
	void (*take)(struct span input);
} targets[] = {
	{ "--target=recording", fuzz_recording }, { "--target=description", fuzz_description },
	{ "--target=listing", fuzz_listing },	  { "--target=stored", fuzz_stored },
	{ "--target=adapter", fuzz_adapter },
};

static const struct fuzz_target *chosen;
unsigned warning_count;

void broken_promise(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fputs("broken promise: ", stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	abort();
}

static char *line_at(const struct buffer *text, size_t start)
{
	size_t end = start;

	while (end < text->size && text->bytes[end] != '\n')
		end++;
	return end == start ? xstrdup("nothing") :
			      printable_excerpt((struct span){ text->bytes + start, end - start },
						SHOWN_SIZE);
}

void require_same_text(const struct buffer *expected, const struct buffer *got, const char *what)
{
	size_t start = 0;

	if (span_equal(span_of_buffer(expected), span_of_buffer(got)))
		return;
	for (size_t i = 0; i < MIN(expected->size, got->size); i++) {
		if (expected->bytes[i] != got->bytes[i])
			break;
		if (got->bytes[i] == '\n')
			start = i + 1;
	}
	broken_promise("%s\nexpected %s\ngot      %s", what, line_at(expected, start),
		       line_at(got, start));
}

/* Not instrumented: its loop would only drown what the fuzzer learns from the parsers. */
__attribute__((no_sanitize("coverage"))) void require_printable(struct span text, const char *what)
{
	for (size_t at = 0, size; at < text.size; at += size) {
		uint32_t character = text.bytes[at];

		size = 1;
		if ((character >= ' ' && character <= '~') || character == '\n' ||
		    character == '\t')
			continue;
		size = utf8_decode((struct span){ text.bytes + at, text.size - at }, &character);
		require(size && !is_control(character), "%s has a raw byte 0x%02x: %s", what,
			text.bytes[at], printable_excerpt(text, SHOWN_SIZE));
	}
}

void require_refusal(const struct error *error)
{
	require(error->status == EX_DATAERR && *error->message, "status %d: %s", error->status,
		error->message);
}

void count_warning(const char *message)
{
	require(*message, "a warning is empty");
	warning_count++;
}

struct compared_value read_recording(const char *path)
{
	struct compared_value reading = { 0 };
	struct reader *reader = reader_open(path, count_warning, &reading.error);
	const struct line *line;

	if (!reader)
		return reading;
	reading.encoding = reader_encoding(reader);
	print_line(&reading.file_line, reader_next(reader)->value);
	while (!reading.too_long && (line = reader_next(reader))) {
		print_line(&reading.lines, line->value);
		reading.too_long = reading.lines.size > READING_SIZE_LIMIT;
	}
	reading.intact = reader_close(reader, &reading.error);
	return reading;
}

bool was_fairly_misjudged(const struct compared_value *reading, struct encoding written,
			  struct buffer *lines)
{
	return written.order == ORDER_BE && reading->encoding.word != written.word &&
	       (!strstr(buffer_string(lines), "\"name\":\"hostname\"") ||
		strstr(buffer_string(lines), "\"name\":\"unknown\""));
}

void reading_release(struct compared_value *reading)
{
	buffer_release(&reading->file_line);
	buffer_release(&reading->lines);
}

struct span next_part(struct span *input)
{
	const uint8_t *end = input->size ? memchr(input->bytes, 0, input->size) : NULL;
	struct span part = { input->bytes, end ? (size_t)(end - input->bytes) : input->size };
	size_t taken = part.size + (end != NULL);

	*input = (struct span){ input->bytes + taken, input->size - taken };
	return part;
}

void for_each_line(struct span text, text_handler *handler, void *context)
{
	for (bool more = true; more && text.size;) {
		struct span line = next_piece(&text, "\n");
		uint8_t *copy = memcpy(xcalloc(1, MAX(line.size, 1)), line.bytes, line.size);

		more = handler(context, (struct span){ copy, line.size });
		free(copy);
	}
}

/* NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		if (*count > 1 && !strcmp((*arguments)[1], targets[i].option))
			chosen = &targets[i];
	if (chosen)
		return 0;
	fputs("the first argument must be one of:\n", stderr);
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		fprintf(stderr, "  %s\n", targets[i].option);
	exit(EX_USAGE);
}

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	chosen->take((struct span){ bytes, size });
	return 0;
}
