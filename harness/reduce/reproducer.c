#include "harness/reduce/reproducer.h"

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/listing/number.h"

enum {
	/* A smaller number may be anywhere in the output by chance. */
	LEAST_TELLING_NUMBER = 0x10000,
	RUNS_IN_SCRIPT = 4,
};

struct script_search {
	struct reproducer *reproducer;
	struct script script;
	const char *directory, *twins;
	const char *tool; /* the script takes the tool as one path */
};

static bool write_twin(const struct script_search *search, enum byte_order order,
		       struct error *error)
{
	AUTO_FREE char *directory = xasprintf("%s/%s", search->twins, order_name(order));
	AUTO_FREE char *path = xasprintf("%s/perf.data", directory);

	return create_directory(directory, error) &&
	       case_generate(search->reproducer->loaded,
			     &(struct generation){ .path = path, .order = order }, error) &&
	       case_write_companions(search->reproducer->loaded, directory, error);
}

static bool keep_line(void *context, struct span line)
{
	struct reproducer *reproducer = context;
	SCOPED(buffer) printable = { 0 };

	buffer_add_printable(&printable, line);
	local_values_hide(&reproducer->local, &reproducer->printed, buffer_string(&printable));
	buffer_add_char(&reproducer->printed, '\n');
	return true;
}

static bool run_script(struct script_search *search, const char *path, struct error *error)
{
	struct reproducer *reproducer = search->reproducer;
	const struct local_values *local = &reproducer->local;
	SCOPED(words) environment = { 0 };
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
	words_take(&environment, xasprintf("TMPDIR=%s", search->directory));
	for (size_t i = 0; i < local->names.count; i++)
		words_take(&environment,
			   xasprintf("%s=%s", local->names.words[i], local->values.words[i]));
	words_take(&environment, xasprintf("%s=%s", search->script.variable, search->tool));
	process.environment = environment.words;
	reproducer->printed.size = 0;
	ok = process_run(&process, &ended, error);
	reproducer->shows_fault = ok && ended.kind == ENDED_BY_EXIT && ended.code == 1;
	return ok;
}

static bool try_script(struct script_search *search, enum script_test test, struct error *error)
{
	struct buffer *text = &search->reproducer->text;
	AUTO_FREE char *path = xasprintf("%s/reproduce.sh", search->directory);

	search->script.test = test;
	text->size = 0;
	return script_print(text, &search->script, search->twins, error) &&
	       write_file(path, span_of_buffer(text), error) && run_script(search, path, error);
}

static bool is_telling(const struct content *content, uint64_t *number)
{
	struct integer integer;

	if (!content->text || parse_integer(span_of_string(content->text), &integer) != NUMBER_OK)
		return false;
	*number = integer.magnitude;
	return *number >= LEAST_TELLING_NUMBER;
}

static bool applies(struct script_search *search, enum script_test test)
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
static bool try_commands(struct script_search *search, char *const *commands, size_t count,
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
	SCOPED(buffer) literal = { 0 };
	const char *at = word;

	local_values_add_paths(local, word);
	for (size_t length; *at; at += length) {
		AUTO_FREE char *variable = variable_at(local, at, is_argument, &length);

		if (!variable) {
			buffer_add_char(&literal, *at);
			length = 1;
			continue;
		}
		if (literal.size)
			buffer_add_shell_word(out, buffer_string(&literal));
		literal.size = 0;
		buffer_add_string(out, variable);
	}
	if (literal.size || !*word)
		buffer_add_shell_word(out, buffer_string(&literal));
}

static char *quote_arguments(struct local_values *local, char *const *arguments)
{
	SCOPED(words) all = { 0 };
	struct buffer text = { 0 };

	words_add_all(&all, arguments);
	words_add_all(&all, missing_file_argument(arguments));
	for (size_t i = 0; i < all.count; i++) {
		buffer_add_string(&text, i ? " " : "");
		add_word(&text, local, all.words[i], true);
	}
	return buffer_detach(&text);
}

static void quote_ignored(struct reproducer *reproducer, struct words *quoted)
{
	for (size_t i = 0; i < reproducer->ignored->count; i++) {
		struct buffer text = { 0 };

		add_word(&text, &reproducer->local, reproducer->ignored->words[i], false);
		words_take(quoted, buffer_detach(&text));
	}
}

static void note_command(const struct script_search *search, const char *arguments)
{
	SCOPED(buffer) text = { 0 };

	if (!arguments)
		return;
	buffer_add_shell_word(&text, search->script.tool);
	buffer_printf(&text, " %s", arguments);
	words_add(&search->reproducer->commands, buffer_string(&text));
}

static bool try_decoder(struct script_search *search, struct error *error)
{
	const struct file_result *failure = search->reproducer->failure;
	char *const *command = search->reproducer->decoder->options->command;
	const char *variant = search->reproducer->decoder->options->variant;
	char *const built_in[] = { (char *)variant, NULL };
	AUTO_FREE char *arguments = NULL;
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
	return ok;
}

/* Our own settings that are paths, such as HOME, mean nothing on another machine. */
static void choose_setting(const struct decoder *decoder, const char *setting, struct words *chosen)
{
	size_t length = strcspn(setting, "=") + 1;
	char *const *own = decoder->options->environment;

	while (own && *own && strncmp(*own, setting, length) != 0)
		own++;
	if (!(own && *own) && (!strstr(setting, "=/") || strstr(setting, "=/dev/null")))
		words_add(chosen, setting);
}

static void choose_environment(struct reproducer *reproducer, struct words *chosen)
{
	const struct decoder *decoder = reproducer->decoder;

	choose_setting(decoder, "LC_ALL=C", chosen);
	choose_setting(decoder, "TZ=UTC", chosen);
	for (size_t i = 0; i < decoder->environment.count; i++)
		choose_setting(decoder, decoder->environment.words[i], chosen);
	local_values_add_settings(&reproducer->local, decoder->options->environment);
}

static struct script describe_script(const struct reproducer *reproducer)
{
	const struct decoder *decoder = reproducer->decoder;
	char *const *command = decoder->options->command;
	const char *name = basename(decoder->program.path);

	/* A program in the current directory is not found without its "./". */
	if (decoder->type == &command_decoder && !strncmp(command[0], "./", 2) &&
	    !strcmp(command[0] + 2, name))
		name = command[0];
	return (struct script){
		.variable = decoder->tool_variable ? decoder->tool_variable : "TOOL",
		.tool = decoder->tool_name ? decoder->tool_name : name,
		.local = &reproducer->local,
		.hex_dump_lines = decoder->type->hex_dump_lines,
		.order = reproducer->symptom->order,
	};
}

bool reproducer_find(struct reproducer *reproducer, struct error *error)
{
	const struct decoder *decoder = reproducer->decoder;
	AUTO_REMOVE char *directory = make_private_directory(decoder->options->scratch, error);
	AUTO_FREE char *fault = symptom_describe(reproducer->symptom), *twins = NULL, *tool = NULL;
	SCOPED(words) environment = { 0 }, ignored = { 0 };
	struct script_search search = { reproducer, describe_script(reproducer),
					.directory = directory };

	if (!directory)
		return false;
	search.script.fault = fault;
	search.script.environment = &environment;
	search.script.ignored = &ignored;
	search.twins = twins = xasprintf("%s/twins", directory);
	search.tool = tool = xasprintf("%s/tool", directory);
	reproducer->variable = search.script.variable;
	choose_environment(reproducer, &environment);
	quote_ignored(reproducer, &ignored);
	return create_directory(twins, error) && write_twin(&search, ORDER_LE, error) &&
	       write_twin(&search, ORDER_BE, error) &&
	       program_write_launcher(&decoder->program, tool, NULL, error) &&
	       try_decoder(&search, error);
}

void reproducer_release(struct reproducer *reproducer)
{
	buffer_release(&reproducer->text);
	buffer_release(&reproducer->printed);
	words_release(&reproducer->commands);
	local_values_release(&reproducer->local);
}
