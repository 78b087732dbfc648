/* A decoder as data: one JSON object whose keys are the long names of options. */
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "generators/base/suggest.h"
#include "generators/listing/names.h"
#include "generators/listing/parse.h"
#include "harness/cli/command.h"

enum {
	DESCRIPTION_VERSION = 1
};

struct description_reader {
	const struct command *command;
	char *settings;
	struct arguments *arguments;
	const char *directory;
	size_t objects;
};

static const char *keep(struct description_reader *reader, char *text)
{
	const char *kept = arena_copy(&reader->arguments->arena, text, strlen(text));

	free(text);
	return kept;
}

/* Puts the description's directory before a relative path, which follows `skip` characters. */
static bool resolve(struct description_reader *reader, const char **text, int skip,
		    struct error *error)
{
	if ((*text)[skip] != '/')
		*text = keep(reader,
			     xasprintf("%.*s%s/%s", skip, *text, reader->directory, *text + skip));
	return !access(*text + skip, F_OK) || fail_errno(error, EX_NOINPUT, "%s", *text + skip);
}

/* As in a shell, a program's name without a slash is looked for in PATH. */
static bool resolve_value(struct description_reader *reader, const struct cli_option *option,
			  const char **text, struct error *error)
{
	if (find_name(NAMES("FILE", "DIR", "LISTING"), option->value) >= 0 ||
	    (find_name(NAMES("PATH", "PROGRAM"), option->value) >= 0 && strchr(*text, '/')))
		return resolve(reader, text, 0, error);
	return strcmp(option->value, "FIELDS") != 0 || **text != '@' ||
	       resolve(reader, text, 1, error);
}

static bool text_of(struct description_reader *reader, const struct value *value, const char **text,
		    struct error *error)
{
	if (value_is(value, VALUE_NUMBER) && !value->is_boolean)
		*text = keep(reader,
			     xasprintf("%s%" PRIu64, value->negative ? "-" : "", value->number));
	else if (value_is(value, VALUE_TEXT) && !memchr(value->span.bytes, 0, value->span.size))
		*text = arena_copy(&reader->arguments->arena, value->span.bytes, value->span.size);
	else
		return fail(error, EX_DATAERR, "must be a string");
	return true;
}

static bool take_value(struct description_reader *reader, const struct cli_option *option,
		       void *field, const struct value *value, struct error *error)
{
	const char *text = "";

	return text_of(reader, value, &text, error) &&
	       resolve_value(reader, option, &text, error) &&
	       option->parse(option, text, field, error);
}

static bool take_option(struct description_reader *reader, const struct cli_option *option,
			void *field, const struct value *value, struct error *error)
{
	if (!option->value && !value->is_boolean)
		return fail(error, EX_DATAERR, "must be true or false");
	if (!option->value)
		return !value->number || option->parse(option, NULL, field, error);
	if (!value_is(value, VALUE_ARRAY) || option->parse != option_strings)
		return take_value(reader, option, field, value, error);
	for_each_value(element, value)
		if (!take_value(reader, option, field, element, error))
			return false;
	return true;
}

static bool take_command(struct description_reader *reader, const struct value *command,
			 struct error *error)
{
	struct arguments *arguments = reader->arguments;
	size_t count = 0;
	const char **words;

	if (!value_is(command, VALUE_ARRAY) || !value_first(command))
		return fail(error, EX_DATAERR, "must be an array of the command's words");
	words = arena_take(&arguments->arena, (value_count(command) + 1) * sizeof(*words));
	for_each_value(word, command)
		if (!text_of(reader, word, &words[count++], error))
			return false;
	words[count] = NULL;
	if (arguments->program)
		return true;
	arguments->program = (char *const *)words;
	/* Any of its other words may be a relative path too. */
	arguments->directory = reader->directory;
	return !strchr(words[0], '/') || resolve(reader, &words[0], 0, error);
}

static bool take_member(struct description_reader *reader, const struct value *member,
			struct error *error)
{
	struct suggestion suggestion = { .typed = member->key };

	if (!strcmp(member->key, "decoder"))
		return true;
	if (!strcmp(member->key, "command"))
		return take_command(reader, member, error) || fail_within(error, "command");
	suggestion_offer(&suggestion, "command");
	for_each_option(option, group, reader->command) {
		if (!group->describes)
			continue;
		if (!strcmp(member->key, option->name))
			return arguments_have(reader->arguments, option) ||
			       take_option(reader, option,
					   reader->settings + group->offset + option->offset,
					   member, error) ||
			       fail_within(error, "%s", option->name);
		suggestion_offer(&suggestion, option->name);
	}
	return fail_unknown(error, "key", &suggestion);
}

static bool take_description(void *context, struct value *description, struct error *error)
{
	struct description_reader *reader = context;

	if (reader->objects++)
		return fail(error, EX_DATAERR, "a description is one object, and this is another");
	if (value_number_of(description, "decoder") != DESCRIPTION_VERSION)
		return fail(
			error, EX_DATAERR,
			"decoder: must be the format's version, of which this perfconform reads %d",
			DESCRIPTION_VERSION);
	for_each_value(member, description)
		if (!take_member(reader, member, error))
			return false;
	return true;
}

/* No built-in decoder has a slash or this ending in its name. */
static const char *find_description(const struct arguments *arguments)
{
	const char *found = NULL;

	for (size_t i = 0; i < arguments->given_count; i++)
		if (!strcmp(arguments->given[i].option->name, "decoder"))
			found = arguments->given[i].value;
	return found && (strchr(found, '/') || strstr(found, ".json")) ? found : NULL;
}

bool arguments_take_description(const struct command *command, void *settings,
				struct arguments *arguments, struct error *error)
{
	struct description_reader reader = { command, settings, arguments, .objects = 0 };
	const char *path = arguments->description = find_description(arguments);
	bool ok;

	if (!path)
		return true;
	reader.directory = dirname(arena_copy(&arguments->arena, path, strlen(path)));
	ok = parse_lines_of_file(path, take_description, &reader, error) &&
	     (reader.objects || fail(error, EX_DATAERR, "%s: it is empty", path));
	/* The reader of lines names the file only for faults in its data. */
	if (!ok && reader.objects && error->status != EX_DATAERR)
		fail_within(error, "%s", path);
	if (!ok && error->status == EX_USAGE)
		error->status = EX_DATAERR;
	return ok;
}
