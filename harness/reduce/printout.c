#include "harness/reduce/printout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/buffer.h"

enum {
	STATUS_OF_TIMEOUT = 124,
	/* perf exits with 129 after its usage, and with negative numbers, which come out higher. */
	STATUS_OF_SIGNALS = 129,
	STATUS_AFTER_SIGNALS = 160,
	MOST_WORDS = 8,
};

bool printout_was_cut_off(const struct printout *printout)
{
	return printout->status == STATUS_OF_TIMEOUT ||
	       (printout->status > STATUS_OF_SIGNALS && printout->status < STATUS_AFTER_SIGNALS);
}

static bool is_in_word(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

static const char *word_start(const char *text)
{
	while (*text && !is_in_word(*text))
		text++;
	return text;
}

static const char *word_end(const char *text)
{
	while (is_in_word(*text))
		text++;
	return text;
}

static const char *find_among(const struct words *lines, const char *start, const char *end)
{
	const size_t size = (size_t)(end - start);

	for (size_t i = 0; i < lines->count; i++) {
		const char *line = lines->words[i], *stop = line + strlen(line);

		for (const char *at = line; (at = memmem(at, (size_t)(stop - at), start, size));
		     at++)
			if ((at == line || !is_in_word(at[-1])) && !is_in_word(at[size]))
				return line;
	}
	return NULL;
}

static const char *find(const struct printout *printout, const char *start, const char *end)
{
	const char *line = find_among(&printout->lines, start, end);

	return line ? line : find_among(&printout->errors, start, end);
}

const char *printout_find(const struct printout *printout, const char *words)
{
	return words && *words ? find(printout, words, words + strlen(words)) : NULL;
}

static bool is_lacking(const struct printout *const *rivals, const char *start, const char *end)
{
	return !find(rivals[0], start, end) && !(rivals[1] && find(rivals[1], start, end));
}

/* A script looks for the bytes themselves, and ours are escaped or hidden if they have these. */
static char *copy_if_plain(const char *line, const char *start, const char *end)
{
	AUTO_FREE char *words = xasprintf("%.*s", (int)(end - start), start);

	if ((start == line || !strchr("\\$", start[-1])) && !strstr(words, "\\x") &&
	    !strstr(words, "...") && !strchr(words, '$'))
		return xstrdup(words);
	return NULL;
}

/* The first pair of words that the rivals lack, and the words after it that the first lacks
 * altogether.
 */
static char *words_only_in_line(const char *line, const struct printout *const *rivals)
{
	const char *first = word_start(line), *start = first, *end = word_end(first);

	for (const char *next; *(next = word_start(end)); start = next) {
		char *words;

		end = word_end(next);
		if (!is_lacking(rivals, start, end))
			continue;
		for (unsigned count = 2; count < MOST_WORDS && *(next = word_start(end)) &&
					 !find(rivals[0], next, word_end(next));
		     count++)
			end = word_end(next);
		words = copy_if_plain(line, start, end);
		if (words)
			return words;
		if (!*(next = word_start(end)))
			return NULL;
		end = word_end(next);
	}
	/* Each pair may stand elsewhere, and a line may have a single word. */
	return first < end && is_lacking(rivals, first, end) ? copy_if_plain(line, first, end) :
							       NULL;
}

/*
 * From the end, since a tool starts with what it knows of the file as a whole, such
 * as its order.
 */
char *words_only_in(const struct words *lines, const struct printout *rival,
		    const struct printout *other_rival)
{
	const struct printout *rivals[] = { rival, other_rival };
	char *words = NULL;

	for (size_t i = lines->count; i-- && !words;)
		if (!words_have(&rival->lines, lines->words[i]))
			words = words_only_in_line(lines->words[i], rivals);
	return words;
}

static char *spell(uint64_t number, const char *prefix, bool hex, int width)
{
	return xasprintf(hex ? "%s%0*" PRIx64 : "%s%0*" PRIu64, prefix, width, number);
}

bool printout_respell(const struct printout *printout, uint64_t wrong, uint64_t right,
		      char **as_printed, char **as_due)
{
	static const struct {
		const char *prefix;
		bool hex;
		int width;
	} spellings[] = {
		{ "", false, 0 },  { "0x", true, 16 }, { "", true, 16 },
		{ "0x", true, 0 }, { "", true, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		char *word =
			spell(wrong, spellings[i].prefix, spellings[i].hex, spellings[i].width);
		/* A number that fills the width does not tell whether a smaller one is padded. */
		bool may_be_unpadded = spellings[i].width && wrong >> 60 && !(right >> 60);

		if (!may_be_unpadded && printout_find(printout, word)) {
			*as_printed = word;
			*as_due = spell(right, spellings[i].prefix, spellings[i].hex,
					spellings[i].width);
			return true;
		}
		free(word);
	}
	return false;
}

const char *printout_counterpart(const struct printout *printout, const struct printout *other,
				 const char *line)
{
	const char *best = NULL;
	size_t longest = 0;

	for (size_t i = 0; i < printout->lines.count; i++) {
		const char *own = printout->lines.words[i];
		size_t length = 0;

		while (own[length] && own[length] == line[length])
			length++;
		if ((!best || length > longest) && !words_have(&other->lines, own)) {
			best = own;
			longest = length;
		}
	}
	return best;
}

void printout_release(struct printout *printout)
{
	words_release(&printout->lines);
	words_release(&printout->errors);
	printout->status = 0;
}
