/*
 * What belongs to the user's machine and must stay out of the files that are sent: the values of
 * --env, and the paths in the command. Each has the name of a shell variable, which stands for it.
 */
#ifndef HARNESS_REDUCE_LOCAL_H
#define HARNESS_REDUCE_LOCAL_H

#include "generators/base/buffer.h"
#include "generators/base/words.h"

/* All zero is empty. */
struct local_values {
	struct words names, values; /* side by side */
	struct words meanings;	    /* for the reader: the name, and what it stands for */
	unsigned path_count;
};

/* `settings` are NAME=VALUE, and may be NULL. */
void local_values_add_settings(struct local_values *local, char *const *settings);
/* Adds each path of this machine that the word has, as PATH_1, PATH_2 and so on. */
void local_values_add_paths(struct local_values *local, const char *word);
/* The name of the value that starts the text, and its length; or NULL. */
const char *local_values_match(const struct local_values *local, const char *text, size_t *length);
/* Adds a tool's output, with $NAME for each value and "..." for any other local directory. */
void local_values_hide(const struct local_values *local, struct buffer *out, const char *text);
void local_values_release(struct local_values *local);

#endif
