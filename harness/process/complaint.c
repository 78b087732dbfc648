#include "harness/process/complaint.h"

#include <ctype.h>
#include <stdio.h>

#include "generators/base/text.h"

enum {
	LONGEST_LINE = 1024
};

enum rank {
	RANK_NOISE,
	RANK_ADVICE,
	RANK_INDENTED, /* a frame of a backtrace, or quoted source */
	RANK_PLAIN,
	RANK_ALARMING,
	RANK_SUMMARY, /* a sanitizer's, which unlike its first line has no pid */
};

static const char *const alarming_words[] = {
	"error", "panic", "fatal", "fail", "assert", "exception", "invalid", "incompatible",
};

static enum rank rank_of(const char *line)
{
	/* qemu says "core dumped" even when it is not, and we name the signal ourselves. */
	if (!*line || strstr(line, "qemu: uncaught target signal"))
		return RANK_NOISE;
	/* "Try --help" comes last, and would hide what was wrong with the command. */
	if (!strncmp(line, "Try ", strlen("Try ")) && strstr(line, "--help"))
		return RANK_ADVICE;
	if (!strncmp(line, "SUMMARY: ", strlen("SUMMARY: ")))
		return RANK_SUMMARY;
	if (isspace((unsigned char)*line))
		return RANK_INDENTED;
	for (size_t i = 0; i < ARRAY_SIZE(alarming_words); i++)
		if (strcasestr(line, alarming_words[i]))
			return RANK_ALARMING;
	return RANK_PLAIN;
}

static void copy_printable(char *text, size_t size, const struct buffer *line)
{
	SCOPED(buffer) shown = { 0 };

	buffer_add_printable(&shown, (struct span){ line->bytes, MIN(line->size, size) });
	if (shown.size >= size) {
		shown.size = size - sizeof("...");
		while ((shown.bytes[shown.size] & 0xc0) == 0x80)
			shown.size--;
		buffer_add_string(&shown, "...");
	}
	snprintf(text, size, "%s", buffer_string(&shown));
}

static void keep_as_last(struct last_lines *last, const struct buffer *line)
{
	if (last->count == LAST_LINES_KEPT)
		memmove(last->lines, last->lines + 1, --last->count * sizeof(*last->lines));
	copy_printable(last->lines[last->count++], LAST_LINE_SIZE, line);
}

/* The first alarm is the cause and later ones its effects. Without one, last words count. */
static void end_line(struct complaint *complaint)
{
	struct buffer *line = &complaint->line, *best = &complaint->best;
	size_t indent;
	int rank;

	while (line->size && isspace(line->bytes[line->size - 1]))
		line->size--;
	if (complaint->handler)
		complaint->handler(complaint->context, buffer_string(line));
	rank = (int)rank_of(buffer_string(line));
	if (rank == RANK_NOISE) {
		line->size = 0;
		return;
	}
	keep_as_last(&complaint->last, line);
	indent = strspn(buffer_string(line), " \t");
	if (complaint->continued) {
		buffer_add_char(best, ' ');
		buffer_add(best, line->bytes + indent, line->size - indent);
		complaint->continued = false;
	} else if (rank > complaint->rank || (rank == complaint->rank && rank < RANK_ALARMING)) {
		best->size = 0;
		buffer_add(best, line->bytes + indent, line->size - indent);
		complaint->rank = rank;
		complaint->continued = rank == RANK_ALARMING && line->bytes[line->size - 1] == ':';
	}
	line->size = 0;
}

void complaint_feed(struct complaint *complaint, struct span bytes)
{
	for (size_t i = 0; i < bytes.size; i++) {
		if (bytes.bytes[i] == '\n')
			end_line(complaint);
		else if (complaint->line.size < LONGEST_LINE)
			buffer_add_char(&complaint->line, (char)bytes.bytes[i]);
	}
}

void complaint_finish(struct complaint *complaint, char *best, size_t size)
{
	end_line(complaint);
	copy_printable(best, size, &complaint->best);
	buffer_release(&complaint->line);
	buffer_release(&complaint->best);
}

/* Steps over the words that have a digit or a slash, and returns the length of the next other. */
static size_t next_plain_word(const char **text)
{
	for (;;) {
		size_t length;

		*text += strspn(*text, " ");
		length = strcspn(*text, " ");
		if (strcspn(*text, "0123456789/") >= length)
			return length;
		*text += length;
	}
}

bool same_complaint(const char *a, const char *b)
{
	if (!a || !b)
		return a == b;
	for (;;) {
		size_t length = next_plain_word(&a);

		if (length != next_plain_word(&b) || strncmp(a, b, length) != 0)
			return false;
		if (!length)
			return true;
		a += length;
		b += length;
	}
}
