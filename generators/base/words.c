#include "generators/base/words.h"

#include <stdlib.h>
#include <string.h>

#include "generators/base/memory.h"

void words_add(struct words *words, const char *word)
{
	words->words = xrealloc(words->words, (words->count + 2) * sizeof(*words->words));
	words->words[words->count++] = xstrdup(word);
	words->words[words->count] = NULL;
}

void words_take(struct words *words, char *word)
{
	words_add(words, word);
	free(word);
}

void words_add_once(struct words *words, const char *word)
{
	if (!words_have(words, word))
		words_add(words, word);
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (!strcmp(words->words[i], word))
			return true;
	return false;
}

void words_add_all(struct words *words, char *const *more)
{
	for (; more && *more; more++)
		words_add(words, *more);
}

void words_add_pieces(struct words *words, const char *text, const char *separators)
{
	AUTO_FREE char *copy = xstrdup(text);
	char *rest = copy;

	for (const char *piece; (piece = strsep(&rest, separators));)
		if (*piece)
			words_add(words, piece);
}

void words_release(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free(words->words[i]);
	free(words->words);
	*words = (struct words){ 0 };
}

void buffer_add_joined(struct buffer *out, const struct words *words, const char *separator)
{
	for (size_t i = 0; i < words->count; i++)
		buffer_printf(out, "%s%s", i ? separator : "", words->words[i]);
}
