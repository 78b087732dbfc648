#include "harness/reduce/local.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/text.h"

enum {
	/* A shorter value, such as "1", is everywhere by chance and gives nothing away there. */
	SHORTEST_HIDDEN = 4
};

static const char path_ends[] = " \t\n'\"`;|&<>()[]{},:=$*?\\";

/* These are alike on every machine. */
static const char *const system_directories[] = {
	"/bin/", "/dev/", "/lib/", "/proc/", "/sys/", "/usr/bin/", "/usr/lib/", "/usr/share/",
};

/* Its mode, or 0 if there is no such file. */
static mode_t mode_of(const char *path, size_t length)
{
	AUTO_FREE char *copy = xasprintf("%.*s", (int)length, path);
	struct stat status;

	return stat(copy, &status) ? 0 : status.st_mode;
}

/* A path may hold a blank or a quote, so the longest one that exists is taken. */
static size_t path_length(const char *text)
{
	size_t length = strcspn(text, path_ends), line = MIN(strcspn(text, "\n"), 4096U);

	for (size_t end = length + 1; end <= line; end++)
		if ((text[end] == '/' || strchr(path_ends, text[end])) && mode_of(text, end))
			length = end + strcspn(text + end, path_ends);
	return length;
}

/* Whether the text starts with an absolute path of which this many leading names exist here. */
static bool is_local(const char *text, unsigned depth)
{
	size_t length = path_length(text), end = 0;

	for (size_t i = 0; i < ARRAY_SIZE(system_directories); i++)
		if (!strncmp(text, system_directories[i], strlen(system_directories[i])))
			return false;
	for (; depth; depth--) {
		size_t name = end < length ? strcspn(text + end + 1, "/") : 0;

		if (!name)
			return false;
		end = MIN(end + 1 + name, length);
	}
	return memchr(text + 1, '/', length - 1) && mode_of(text, end);
}

/* The length of the local path that starts at this place in a word, or 0. */
static size_t local_path_at(const char *word, const char *at)
{
	bool starts = at == word || (strchr(path_ends, at[-1]) && at[-1] != '}');
	const char *inner = strncmp(at, "./", 2) ? at : at + 2;
	size_t length = strcspn(at, path_ends);

	if (*at == '/')
		return is_local(at, starts ? 1 : 2) ? path_length(at) : 0;
	/* A file in the current directory shows nothing but its own name. */
	if (!starts || !memchr(inner, '/', length - (size_t)(inner - at)))
		return 0;
	return !strncmp(at, "~/", 2) || mode_of(at, path_length(at)) ? path_length(at) : 0;
}

static void add(struct local_values *local, char *name, const char *value, const char *file)
{
	SCOPED(buffer) meaning = { 0 };

	buffer_add_printable(&meaning, span_of_string(name));
	if (file) {
		buffer_add_string(&meaning, " (the path of ");
		buffer_add_printable(&meaning, span_of_string(file));
		buffer_add_char(&meaning, ')');
	}
	words_add(&local->names, name);
	words_add(&local->values, value);
	words_add(&local->meanings, buffer_string(&meaning));
	free(name);
}

void local_values_add_settings(struct local_values *local, char *const *settings)
{
	for (; settings && *settings; settings++) {
		int length = (int)strcspn(*settings, "=");

		add(local, xasprintf("%.*s", length, *settings), *settings + length + 1, NULL);
	}
}

void local_values_add_paths(struct local_values *local, const char *word)
{
	for (const char *at = word; *at;) {
		size_t length = local_path_at(word, at), known = 0;

		if (length && !(local_values_match(local, at, &known) && known >= length)) {
			AUTO_FREE char *path = xasprintf("%.*s", (int)length, at);

			add(local, xasprintf("PATH_%u", ++local->path_count), path,
			    S_ISREG(mode_of(at, length)) ? basename(path) : NULL);
		}
		at += MAX(length, 1U);
	}
}

static bool is_variable_name(const char *name)
{
	for (const char *each = name; *each; each++)
		if (!isalnum((unsigned char)*each) && *each != '_')
			return false;
	return !isdigit((unsigned char)*name);
}

const char *local_values_match(const struct local_values *local, const char *text, size_t *length)
{
	const char *name = NULL;

	*length = 0;
	for (size_t i = 0; i < local->names.count; i++) {
		const char *value = local->values.words[i];

		if (strlen(value) >= MAX(*length, SHORTEST_HIDDEN) &&
		    is_variable_name(local->names.words[i]) &&
		    !strncmp(text, value, strlen(value))) {
			name = local->names.words[i];
			*length = strlen(value);
		}
	}
	return name;
}

void local_values_hide(const struct local_values *local, struct buffer *out, const char *text)
{
	for (size_t length; *text; text += length) {
		const char *name = local_values_match(local, text, &length);

		if (name) {
			buffer_printf(out, "$%s", name);
		} else if (*text == '/' && is_local(text, 2)) {
			length = path_length(text);
			if (!S_ISDIR(mode_of(text, length)))
				length = (size_t)((const char *)memrchr(text, '/', length) - text);
			buffer_add_string(out, "...");
		} else {
			buffer_add_char(out, *text);
			length = 1;
		}
	}
}

void local_values_release(struct local_values *local)
{
	words_release(&local->names);
	words_release(&local->values);
	words_release(&local->meanings);
}
