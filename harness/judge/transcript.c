#include "harness/judge/transcript.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/output.h"
#include "generators/base/pattern.h"
#include "generators/base/text.h"

enum {
	EXCERPT_SIZE = 100,
	/* A long line is shown from this many bytes before its first difference. */
	EXCERPT_CONTEXT = 40,
	LINES_KEPT = 32,
	KEPT_LINE_SIZE = 200,
};

bool ignored_lines_add(struct ignored_lines *ignored, const char *pattern, struct error *error)
{
	regex_t compiled;

	if (!regex_compile(&compiled, pattern, error))
		return false;
	APPEND(ignored->patterns, ignored->count) = compiled;
	return true;
}

void ignored_lines_release(struct ignored_lines *ignored)
{
	for (size_t i = 0; i < ignored->count; i++)
		regfree(&ignored->patterns[i]);
	free(ignored->patterns);
	*ignored = (struct ignored_lines){ 0 };
}

static struct span without_newline(struct span line)
{
	line.size -= line.size && line.bytes[line.size - 1] == '\n';
	return line;
}

/* REG_STARTEND lets a pattern see past a NUL in binary output. */
static bool is_ignored(const struct ignored_lines *ignored, struct buffer *line)
{
	regmatch_t whole = { 0, (regoff_t)without_newline(span_of_buffer(line)).size };

	for (size_t i = 0; i < ignored->count; i++)
		if (!regexec(&ignored->patterns[i], buffer_string(line), 1, &whole, REG_STARTEND))
			return true;
	return false;
}

struct recorder {
	struct transcript *transcript;
	const struct ignored_lines *ignored;
	const char *directory;
	struct buffer line;
	SHA2_CTX context;
};

static bool take_line(void *context, struct span text)
{
	struct recorder *recorder = context;
	struct transcript *transcript = recorder->transcript;
	struct buffer *line = &recorder->line;

	line->size = 0;
	/* The directory's name is random, and two runs should give one report. */
	buffer_add_replacing(line, text, recorder->directory, ".");
	if (is_ignored(recorder->ignored, line))
		return true;
	transcript->line_count++;
	SHA256Update(&recorder->context, line->bytes, line->size);
	transcript->unordered_digest += short_digest(span_of_buffer(line));
	return fwrite(line->bytes, 1, line->size, transcript->text) == line->size;
}

static bool open_text(struct transcript *transcript, struct error *error)
{
	SCOPED_BY(output_abandon) struct output output = { 0 };

	if (!output_open_nameless(&output, error))
		return false;
	transcript->text = fdopen(fcntl(output.fd, F_DUPFD_CLOEXEC, 0), "w+");
	return transcript->text || fail_errno(error, EX_OSERR, "a temporary file");
}

bool transcript_take(struct transcript *transcript, const struct decoder *decoder, struct task task,
		     const struct ignored_lines *ignored, struct error *error)
{
	struct recorder recorder = { transcript, ignored, .directory = task.directory };
	bool ok;

	*transcript = (struct transcript){ 0 };
	task.take_text = take_line;
	task.context = &recorder;
	SHA256Init(&recorder.context);
	ok = open_text(transcript, error) &&
	     decoder->type->decode(decoder, &task, &transcript->status, error);
	if (ok && (fflush(transcript->text) || ferror(transcript->text)))
		ok = fail_errno(error, EX_IOERR, "cannot keep the command's output in %s",
				temporary_directory());
	SHA256Final(transcript->digest, &recorder.context);
	buffer_release(&recorder.line);
	return ok;
}

void transcript_release(struct transcript *transcript)
{
	if (transcript->text)
		fclose(transcript->text);
	*transcript = (struct transcript){ 0 };
}

bool transcripts_agree(const struct transcript *a, const struct transcript *b)
{
	return a->status.kind == b->status.kind &&
	       (!transcript_is_whole(a) || !memcmp(a->digest, b->digest, sizeof(a->digest)));
}

struct line_cursor {
	FILE *text;
	struct span line; /* empty past the last */
	char *room;
	size_t capacity;
};

static void advance(struct line_cursor *cursor)
{
	ssize_t size = getline(&cursor->room, &cursor->capacity, cursor->text);

	cursor->line = (struct span){ (const uint8_t *)cursor->room, size < 0 ? 0 : (size_t)size };
}

static struct line_cursor first_line(const struct transcript *transcript)
{
	struct line_cursor cursor = { .text = transcript->text };

	rewind(cursor.text);
	advance(&cursor);
	return cursor;
}

bool transcript_adds_to(const struct transcript *transcript, const struct transcript *other)
{
	struct line_cursor own = first_line(transcript), theirs = first_line(other);

	for (; own.line.size && theirs.line.size; advance(&theirs))
		if (span_equal(own.line, theirs.line))
			advance(&own);
	free(own.room);
	free(theirs.room);
	return own.line.size && transcript->unordered_digest != other->unordered_digest;
}

static struct content excerpt_of(struct span line, size_t common)
{
	size_t start = common > EXCERPT_SIZE - EXCERPT_CONTEXT ? common - EXCERPT_CONTEXT : 0;
	AUTO_FREE char *text = NULL;

	if (!line.size)
		return (struct content){ SHAPE_NOTHING, xstrdup("nothing"), 0 };
	/* The newline is shown only if it is what differs. */
	if (common + 1 < line.size)
		line = without_newline(line);
	text = printable_excerpt(span_after(line, start), EXCERPT_SIZE);
	return (struct content){ .text = xasprintf("\"%s%s\"", start ? "..." : "", text) };
}

static void note_first(struct miss *miss, uint64_t number, struct span expected, struct span got)
{
	size_t common = 0;

	while (common < MIN(expected.size, got.size) && expected.bytes[common] == got.bytes[common])
		common++;
	miss->ordinal = number - 1;
	miss->place = xasprintf(OUTPUT_FIELD "[%" PRIu64 "]", miss->ordinal);
	miss->expected = excerpt_of(expected, common);
	miss->got = excerpt_of(got, common);
}

static void keep_line(struct words *kept, struct span line)
{
	AUTO_FREE char *text = NULL;

	if (!line.size || kept->count == LINES_KEPT)
		return;
	text = printable_excerpt(without_newline(line), KEPT_LINE_SIZE);
	for (size_t i = 0; i < kept->count; i++)
		if (same_complaint(kept->words[i], text))
			return;
	words_add(kept, text);
}

static enum output_difference kind_of_difference(const struct transcript *expected,
						 const struct transcript *got)
{
	if (!got->line_count)
		return DIFFERENCE_MISSING;
	if (!expected->line_count)
		return DIFFERENCE_SURPLUS;
	return got->line_count == expected->line_count ? DIFFERENCE_LINES : DIFFERENCE_LENGTH;
}

static const char *transcript_ending(const struct transcript *transcript)
{
	return transcript_is_whole(transcript) ? "exit status 0" : transcript->status.detail;
}

uint64_t transcript_digest(const struct transcript *transcript)
{
	return transcript_is_whole(transcript) ? load_u64(transcript->digest, ORDER_BE) : 0;
}

static struct miss difference_in_ending(const struct transcript *expected,
					const struct transcript *got)
{
	return (struct miss){
		.field = xstrdup(OUTPUT_FIELD),
		.place = xstrdup("how it ends"),
		.expected.text = xstrdup(transcript_ending(expected)),
		.got.text = xstrdup(transcript_ending(got)),
		.count = 1,
		.digest = transcript_digest(got),
		.difference = DIFFERENCE_ENDING,
	};
}

/* Baselines store the digest, so what goes into it must never change. */
static struct miss difference_in_text(const struct transcript *expected,
				      const struct transcript *got)
{
	struct line_cursor right = first_line(expected), own = first_line(got);
	struct miss miss = { .difference = kind_of_difference(expected, got) };
	uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA2_CTX context;

	miss.field = xstrdup(OUTPUT_FIELD);
	SHA256Init(&context);
	for (uint64_t number = 1; right.line.size || own.line.size; number++) {
		if (!span_equal(right.line, own.line)) {
			if (!miss.count++)
				note_first(&miss, number, right.line, own.line);
			keep_line(&miss.expected_lines, right.line);
			keep_line(&miss.got_lines, own.line);
			SHA256Update(&context, own.line.bytes, own.line.size);
		}
		advance(&right);
		advance(&own);
	}
	SHA256Final(digest, &context);
	miss.digest = load_u64(digest, ORDER_BE);
	free(right.room);
	free(own.room);
	return miss;
}

struct miss transcript_difference(const struct transcript *expected, const struct transcript *got)
{
	bool whole = transcript_is_whole(expected) && transcript_is_whole(got);

	return (whole ? difference_in_text : difference_in_ending)(expected, got);
}
