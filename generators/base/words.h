/* A list of strings, in the form that execve() takes. */
#ifndef GENERATORS_BASE_WORDS_H
#define GENERATORS_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* A NULL-terminated vector of strings that it owns. All zero is empty. */
struct words {
	char **words;
	size_t count;
};

void words_add(struct words *words, const char *word);
/* Frees the word, which came from xasprintf() or the like. */
void words_take(struct words *words, char *word);
bool words_have(const struct words *words, const char *word);
void words_add_all(struct words *words, char *const *more);
void words_release(struct words *words);

#endif
