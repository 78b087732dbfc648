#include "harness/reduce/reproducer.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/listing/number.h"

enum {
	/* A smaller number may be anywhere in the output by chance. */
	LEAST_TELLING_NUMBER = 0x10000,
	RUNS_IN_SCRIPT = 4,
};

struct search {
	struct reproducer *reproducer;
	struct script script;
	struct words environment, ignored;
	char *directory, *twins;
};

static bool write_twin(const struct search *search, enum byte_order order, struct error *error)
{
	char *directory = xasprintf("%s/%s", search->twins, order_name(order));
	char *path = xasprintf("%s/perf.data", directory);
	bool ok = (!mkdir(directory, 0700) || fail_errno(error, EX_CANTCREAT, "%s", directory)) &&
		  case_generate(search->reproducer->loaded,
				&(struct generation){ .path = path, .order = order }, error) &&
		  case_write_companions(search->reproducer->loaded, directory, error);

	free(path);
	free(directory);
	return ok;
}

/* The script takes the tool as one path, and the tool may need an emulator or a loader. */
static bool write_launcher(const struct search *search, struct error *error)
{
	const struct decoder *decoder = search->reproducer->decoder;
	char *path = xasprintf("%s/tool", search->directory);
	struct buffer text = { 0 };
	bool ok;

	buffer_add_string(&text, "#!/bin/sh\nexec");
	for (size_t i = 0; i < decoder->program.launch.count; i++) {
		buffer_add_char(&text, ' ');
		buffer_add_shell_word(&text, decoder->program.launch.words[i]);
	}
	buffer_add_string(&text, " \"$@\"\n");
	ok = write_file(path, span_of_buffer(&text), error) &&
	     (!chmod(path, 0700) || fail_errno(error, EX_IOERR, "%s", path));
	buffer_release(&text);
	free(path);
	return ok;
}

static bool keep_line(void *context, struct span line)
{
	struct reproducer *reproducer = context;
	struct buffer printable = { 0 };

	buffer_add_printable(&printable, line);
	local_values_hide(&reproducer->local, &reproducer->printed, buffer_string(&printable));
	buffer_add_char(&reproducer->printed, '\n');
	buffer_release(&printable);
	return true;
}

static void add_setting(struct words *environment, const char *name, const char *value,
			const char *suffix)
{
	char *setting = xasprintf("%s=%s%s", name, value, suffix);

	words_add(environment, setting);
	free(setting);
}

static bool run_script(struct search *search, const char *path, struct error *error)
{
	struct reproducer *reproducer = search->reproducer;
	const struct local_values *local = &reproducer->local;
	struct words environment = { 0 };
	struct process process = {
		.argv = (char *[]){ "/bin/sh", (char *)path, NULL },
		.limits.seconds = RUNS_IN_SCRIPT * reproducer->decoder->options->limits.seconds,
		.handler = keep_line,
		.context = reproducer,
	};
	struct process_status ended;
	bool ok;

	words_add_all(&environment, reproducer->decoder->environment.words);
	/* Then the script's own files have paths that are seen to be local. */
	add_setting(&environment, "TMPDIR", search->directory, "");
	for (size_t i = 0; i < local->names.count; i++)
		add_setting(&environment, local->names.words[i], local->values.words[i], "");
	add_setting(&environment, search->script.variable, search->directory, "/tool");
	process.environment = environment.words;
	reproducer->printed.size = 0;
	ok = process_run(&process, &ended, error);
	reproducer->shows_fault = ok && ended.kind == ENDED_BY_EXIT && ended.code == 1;
	words_release(&environment);
	return ok;
}

static bool try_script(struct search *search, enum script_test test, struct error *error)
{
	struct buffer *text = &search->reproducer->text;
	char *path = xasprintf("%s/reproduce.sh", search->directory);
	bool ok;

	search->script.test = test;
	text->size = 0;
	ok = script_print(text, &search->script, search->twins, error) &&
	     write_file(path, span_of_buffer(text), error) && run_script(search, path, error);
	free(path);
	return ok;
}

static bool is_telling(const struct content *content, uint64_t *number)
{
	struct integer integer;

	if (!content->text || parse_integer(span_of_string(content->text), &integer) != NUMBER_OK)
		return false;
	*number = integer.magnitude;
	return *number >= LEAST_TELLING_NUMBER;
}

static bool applies(struct search *search, enum script_test test)
{
	const struct symptom *symptom = search->reproducer->symptom;
	const struct miss *miss =
		symptom->field ? file_miss(search->reproducer->failure, symptom->field) : NULL;

	if (test == TEST_TWINS_DIFFER)
		return symptom->other_twin_sound;
	if (test == TEST_TOOL_CRASHES)
		return symptom->verdict == VERDICT_CRASH;
	if (test == TEST_TOOL_FAILS)
		return symptom->verdict == VERDICT_REFUSED || symptom->verdict == VERDICT_CRASH;
	return miss && is_telling(&miss->expected, &search->script.right) &&
	       is_telling(&miss->got, &search->script.wrong);
}

/* Of an adapter's commands, the first that shows the fault is kept. */
static bool try_commands(struct search *search, char *const *commands, size_t count,
			 struct error *error)
{
	const char *read_back = search->reproducer->decoder->type->read_back;

	for (enum script_test test = 0; test < TEST_NONE; test++) {
		for (size_t i = 0; i < count && applies(search, test); i++) {
			search->script.setup = read_back ? commands[i] : NULL;
			search->script.command = read_back ? read_back : commands[i];
			if (!try_script(search, test, error))
				return false;
			if (search->reproducer->shows_fault)
				return true;
		}
	}
	search->script.command = read_back ? read_back : commands[count - 1];
	return try_script(search, TEST_NONE, error);
}

/* What the script has in place of the text that starts here, to be freed; or NULL. */
static char *variable_at(const struct local_values *local, const char *text, bool is_argument,
			 size_t *length)
{
	const char *name = local_values_match(local, text, length);

	if (name)
		return xasprintf("\"$%s\"", name);
	*length = strlen(strncmp(text, "{}", 2) ? "{//}" : "{}");
	if (!is_argument || (strncmp(text, "{}", 2) != 0 && strncmp(text, "{//}", 4) != 0))
		return NULL;
	return xstrdup(*length == 2 ? "\"$here/perf.data\"" : "\"$here\"");
}

/* Quotes a word, with a variable for each local value, and in an argument for {} and {//}. */
static void add_word(struct buffer *out, struct local_values *local, const char *word,
		     bool is_argument)
{
	struct buffer literal = { 0 };
	const char *at = word;

	local_values_add_paths(local, word);
	for (size_t length; *at; at += length) {
		char *variable = variable_at(local, at, is_argument, &length);

		if (!variable) {
			buffer_add_char(&literal, *at);
			length = 1;
			continue;
		}
		if (literal.size)
			buffer_add_shell_word(out, buffer_string(&literal));
		literal.size = 0;
		buffer_add_string(out, variable);
		free(variable);
	}
	if (literal.size || !*word)
		buffer_add_shell_word(out, buffer_string(&literal));
	buffer_release(&literal);
}

static char *quote_arguments(struct local_values *local, char *const *arguments)
{
	struct buffer text = { 0 };
	bool has_file = false;

	for (; *arguments; arguments++) {
		buffer_add_string(&text, text.size ? " " : "");
		add_word(&text, local, *arguments, true);
		has_file |= strstr(*arguments, "{}") != NULL;
	}
	if (!has_file) {
		buffer_add_string(&text, text.size ? " " : "");
		add_word(&text, local, "{}", true);
	}
	return buffer_detach(&text);
}

static void quote_ignored(struct search *search)
{
	const struct words *ignored = search->reproducer->ignored;
	struct buffer text = { 0 };

	for (size_t i = 0; i < ignored->count; i++) {
		text.size = 0;
		add_word(&text, &search->reproducer->local, ignored->words[i], false);
		words_add(&search->ignored, buffer_string(&text));
	}
	buffer_release(&text);
}

static void note_command(const struct search *search, const char *arguments)
{
	struct buffer text = { 0 };

	if (!arguments)
		return;
	buffer_add_shell_word(&text, search->script.tool);
	buffer_printf(&text, " %s", arguments);
	words_add(&search->reproducer->commands, buffer_string(&text));
	buffer_release(&text);
}

static bool try_decoder(struct search *search, struct error *error)
{
	const struct file_result *failure = search->reproducer->failure;
	char *const *command = search->reproducer->decoder->options->command;
	const char *variant = search->reproducer->decoder->options->variant;
	char *const built_in[] = { (char *)variant, NULL };
	char *arguments;
	bool ok;

	search->script.runs_beside_file = failure->commands.count;
	if (failure->commands.count) {
		ok = try_commands(search, failure->commands.words, failure->commands.count, error);
		note_command(search, search->script.setup);
		note_command(search, search->script.command);
		return ok;
	}
	arguments = quote_arguments(&search->reproducer->local, command ? command + 1 : built_in);
	ok = try_commands(search, &arguments, 1, error);
	note_command(search, arguments);
	free(arguments);
	return ok;
}

/* Our own settings that are paths, such as HOME, mean nothing on another machine. */
static void choose_setting(struct search *search, const char *setting)
{
	size_t length = strcspn(setting, "=") + 1;
	char *const *own = search->reproducer->decoder->options->environment;

	while (own && *own && strncmp(*own, setting, length) != 0)
		own++;
	if (!(own && *own) && (!strstr(setting, "=/") || strstr(setting, "=/dev/null")))
		words_add(&search->environment, setting);
}

static void choose_environment(struct search *search)
{
	const struct decoder *decoder = search->reproducer->decoder;

	choose_setting(search, "LC_ALL=C");
	choose_setting(search, "TZ=UTC");
	for (size_t i = 0; i < decoder->environment.count; i++)
		choose_setting(search, decoder->environment.words[i]);
	local_values_add_settings(&search->reproducer->local, decoder->options->environment);
}

static struct script describe_script(const struct reproducer *reproducer)
{
	const struct decoder *decoder = reproducer->decoder;
	char *const *command = decoder->options->command;
	const char *name = basename(decoder->program.path);
	bool is_perf = decoder->type->twins_differ_in || !strcmp(name, "perf");

	/* A program in the current directory is not found without its "./". */
	if (decoder->type == &command_decoder && !strncmp(command[0], "./", 2) &&
	    !strcmp(command[0] + 2, name))
		name = command[0];
	return (struct script){
		.variable = is_perf ? "PERF" : "TOOL",
		.tool = is_perf ? "perf" : name,
		.local = &reproducer->local,
		.twins_differ_in = decoder->type->twins_differ_in,
		.order = reproducer->symptom->order,
	};
}

bool reproducer_find(struct reproducer *reproducer, struct error *error)
{
	struct search search = { reproducer, describe_script(reproducer),
				 .directory = make_private_directory(
					 reproducer->decoder->options->scratch, error) };
	char *fault, *summary;
	bool ok;

	if (!search.directory)
		return false;
	fault = symptom_describe(reproducer->symptom);
	search.script.summary = summary = xasprintf("Shows whether the tool still %s.", fault);
	search.script.environment = &search.environment;
	search.script.ignored = &search.ignored;
	search.twins = xasprintf("%s/twins", search.directory);
	reproducer->variable = search.script.variable;
	choose_environment(&search);
	quote_ignored(&search);
	ok = (!mkdir(search.twins, 0700) || fail_errno(error, EX_CANTCREAT, "%s", search.twins)) &&
	     write_twin(&search, ORDER_LE, error) && write_twin(&search, ORDER_BE, error) &&
	     write_launcher(&search, error) && try_decoder(&search, error);
	remove_tree(search.directory);
	words_release(&search.environment);
	words_release(&search.ignored);
	free(search.directory);
	free(search.twins);
	free(summary);
	free(fault);
	return ok;
}

void reproducer_release(struct reproducer *reproducer)
{
	buffer_release(&reproducer->text);
	buffer_release(&reproducer->printed);
	words_release(&reproducer->commands);
	local_values_release(&reproducer->local);
}
