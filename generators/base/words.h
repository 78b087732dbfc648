/* A list of strings, in the form that execve() takes. */
#ifndef GENERATORS_BASE_WORDS_H
#define GENERATORS_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "generators/base/buffer.h"

/* A NULL-terminated vector of strings that it owns. All zero is empty. */
struct words {
	char **words;
	size_t count;
};

void words_add(struct words *words, const char *word);
/* Frees the word, which came from xasprintf() or the like. */
void words_take(struct words *words, char *word);
/* Adds it unless it is there already. */
void words_add_once(struct words *words, const char *word);
bool words_have(const struct words *words, const char *word);
void words_add_all(struct words *words, char *const *more);
/* Adds what stands between any of these characters, unless it is empty. */
void words_add_pieces(struct words *words, const char *text, const char *separators);
void words_release(struct words *words);

void buffer_add_joined(struct buffer *out, const struct words *words, const char *separator);

#endif
