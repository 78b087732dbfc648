#include "harness/reduce/reproducer.h"

#include <stdlib.h>

#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "harness/reduce/candidate.h"

enum {
	QUOTE_WIDTH = 62, /* of a line that the tool printed; a mail has 72 columns */
	QUOTED_BEFORE = 24,
	LONGEST_ERROR = 200,
	QUOTED_ERRORS = 2,
};

struct script_search {
	struct reproducer *reproducer;
	struct workbench bench;
	struct words settings; /* that the script makes itself */
	struct file_lines files;
	struct candidate best;
};

static bool describe_files(struct script_search *search, struct error *error)
{
	bool ok = true;

	for_each_order(order) {
		AUTO_FREE char *directory =
			xasprintf("%s/%s", search->bench.directory, order_name(order));

		ok = ok && workbench_write_twin(&search->bench, order, directory, error);
	}
	return ok && file_lines_make(&search->files, search->bench.directory, error);
}

static bool run_script(const struct script_search *search, const struct script_commands *commands,
		       const struct script_test *test, int *status, struct error *error)
{
	struct script script = search->bench.script;
	SCOPED(printout) printout = { 0 };
	SCOPED(buffer) text = { 0 };
	bool ok;

	script.commands = commands;
	script.test = test;
	script_print(&text, &script, SCRIPT_REPRODUCER);
	ok = workbench_run(&search->bench, span_of_buffer(&text), NULL, &printout, error);
	*status = printout.status;
	return ok;
}

/* The script itself must fail, and must pass on a twin that is read rightly. */
static bool confirm(const struct script_search *search, struct candidate *candidate,
		    struct error *error)
{
	const struct symptom *symptom = search->reproducer->symptom;
	struct script_test sound_only = candidate->test;
	int failing = 0, passing = 0;
	bool ok = run_script(search, &candidate->commands, &candidate->test, &failing, error);

	sound_only.skips[symptom->order] = true;
	if (ok && symptom->other_twin_sound && !sound_only.skips[other_order(symptom->order)])
		ok = run_script(search, &candidate->commands, &sound_only, &passing, error);
	candidate->decides = failing == 1 && !passing;
	return ok;
}

/* It takes `other`. */
static void keep_best(struct script_search *search, struct candidate *other)
{
	candidate_release(&search->best);
	search->best = *other;
	*other = (struct candidate){ 0 };
}

/* Without an anchor, other words may well be about another difference. */
static bool shows_the_same(const struct candidate *a, const struct candidate *b)
{
	bool same = a->decides && (a->anchored || (same_text(a->test.expected, b->test.expected) &&
						   same_text(a->test.unwanted, b->test.unwanted)));

	for_each_order(order)
		same &= a->printouts[order].status == b->printouts[order].status;
	return same;
}

static char *copy_if_any(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

/* Tries the best commands without `length` bytes of one of them. */
static bool try_without(struct script_search *search, bool of_setup, size_t start, size_t length,
			bool *dropped, struct error *error)
{
	const struct candidate *best = &search->best;
	SCOPED(candidate) candidate = { { copy_if_any(best->commands.setup),
					  xstrdup(best->commands.last) },
					.anchored = best->anchored };
	char *command = of_setup ? candidate.commands.setup : candidate.commands.last;
	size_t size = strlen(command) - length;
	bool ok;

	memmove(command + start, command + start + length, size - start + 1);
	if (size && command[size - 1] == ' ')
		command[size - 1] = '\0';
	ok = candidate_run(&candidate, &search->bench, error);
	*dropped = ok && shows_the_same(&candidate, best);
	if (*dropped)
		keep_best(search, &candidate);
	return ok;
}

static size_t word_length(const char *text)
{
	size_t length = strcspn(text, " ");

	return length + (text[length] == ' ');
}

/* Drops each option of an adapter's that the fault does not need, with its value if it has one. */
static bool shorten(struct script_search *search, bool of_setup, struct error *error)
{
	char *const *command =
		of_setup ? &search->best.commands.setup : &search->best.commands.last;
	bool ok = true;

	if (!*command || strpbrk(*command, "'\"") ||
	    search->reproducer->symptom->verdict == VERDICT_TIMEOUT)
		return true;
	for (size_t at = 0; ok && (*command)[at];) {
		const char *word = *command + at;
		size_t length = word_length(word),
		       value = word[length] == '-' ? 0 : word_length(word + length);
		bool dropped = false;

		/* The reader should see which file is meant. */
		if (*word == '-' && strncmp(word, "-i ", 3) != 0 && strncmp(word, "-o ", 3) != 0) {
			if (value)
				ok = try_without(search, of_setup, at, length + value, &dropped,
						 error);
			if (ok && !dropped)
				ok = try_without(search, of_setup, at, length, &dropped, error);
		}
		at = dropped ? MIN(at, strlen(*command)) : at + length;
	}
	return ok;
}

/* Of an adapter's commands, the first that shows the fault is kept, or else the last. */
static bool try_commands(struct script_search *search, char *const *commands, size_t count,
			 struct error *error)
{
	const char *read_back = search->reproducer->decoder->type->read_back;
	bool ok = true;

	for (size_t i = 0; ok && i < 2 * count && !search->best.decides; i++) {
		const char *command = commands[i % count];
		struct candidate candidate = { { read_back ? xstrdup(command) : NULL,
						 xstrdup(read_back ? read_back : command) },
					       .anchored = i < count };

		ok = candidate_run(&candidate, &search->bench, error);
		keep_best(search, &candidate);
		if (ok && search->best.decides && search->bench.script.runs_beside_file)
			ok = shorten(search, true, error) && shorten(search, false, error);
		if (ok && search->best.decides)
			ok = confirm(search, &search->best, error);
	}
	return ok;
}

/* What stands for the placeholder that starts the text; NULL if none does. */
static const char *file_at(const char *text, bool for_script, size_t *length)
{
	*length = strlen(strncmp(text, "{}", 2) ? "{//}" : "{}");
	if (!strncmp(text, "{}", 2))
		return for_script ? "\"$here/perf.data\"" : "perf.data";
	if (!strncmp(text, "{//}", 4))
		return for_script ? "\"$here\"" : ".";
	return NULL;
}

static void flush_literal(struct buffer *out, struct buffer *literal, bool for_script)
{
	(for_script ? script_add_word : buffer_add_shell_word)(out, buffer_string(literal));
	literal->size = 0;
}

/* Quotes an argument, with a variable for each local value. */
static void add_argument(struct buffer *out, struct local_values *local, const char *word,
			 bool for_script)
{
	SCOPED(buffer) literal = { 0 };
	const char *at = word;

	local_values_add_paths(local, word);
	for (size_t length; *at; at += length) {
		const char *name = local_values_match(local, at, &length);
		const char *file = name ? NULL : file_at(at, for_script, &length);

		if (!name && !file) {
			buffer_add_char(&literal, *at);
			length = 1;
		} else if (file && !for_script) {
			buffer_add_string(&literal, file);
		} else {
			if (literal.size)
				flush_literal(out, &literal, for_script);
			buffer_printf(out, name ? "\"$%s\"" : "%s", name ? name : file);
		}
	}
	if (literal.size || !*word)
		flush_literal(out, &literal, for_script);
}

static char *quote_arguments(struct local_values *local, char *const *arguments, bool for_script)
{
	struct buffer text = { 0 };
	SCOPED(words) all = { 0 };

	words_add_all(&all, arguments);
	words_add_all(&all, missing_file_argument(arguments));
	for (size_t i = 0; i < all.count; i++) {
		buffer_add_string(&text, i ? " " : "");
		add_argument(&text, local, all.words[i], for_script);
	}
	return buffer_detach(&text);
}

static void note_command(const struct script_search *search, const char *arguments)
{
	SCOPED(buffer) text = { 0 };

	if (!arguments)
		return;
	buffer_add_shell_word(&text, search->bench.script.tool);
	buffer_printf(&text, " %s", arguments);
	words_add(&search->reproducer->commands, buffer_string(&text));
}

/* With these a script finds all that it needs, and its own files have paths that are seen to be
 * local. */
static void complete_environment(struct script_search *search)
{
	const struct local_values *local = &search->reproducer->local;
	struct workbench *bench = &search->bench;

	words_add_all(&bench->environment, search->reproducer->decoder->environment.words);
	words_take(&bench->environment, xasprintf("TMPDIR=%s", bench->directory));
	for (size_t i = 0; i < local->names.count; i++)
		words_take(&bench->environment,
			   xasprintf("%s=%s", local->names.words[i], local->values.words[i]));
	words_take(&bench->environment,
		   xasprintf("%s=%s", bench->script.is_perf ? "PERF" : "TOOL", bench->launcher));
}

static bool try_decoder(struct script_search *search, struct error *error)
{
	const struct words *own = &search->reproducer->failure->commands;
	char *const *command = search->reproducer->decoder->options->command;
	char *const built_in[] = { (char *)search->reproducer->decoder->options->variant, NULL };
	char *const *arguments = command ? command + 1 : built_in;
	struct local_values *local = &search->reproducer->local;
	AUTO_FREE char *in_script = own->count ? NULL : quote_arguments(local, arguments, true);
	AUTO_FREE char *in_mail = own->count ? NULL : quote_arguments(local, arguments, false);

	search->bench.script.runs_beside_file = own->count;
	complete_environment(search);
	if (!try_commands(search, in_script ? &in_script : own->words, in_script ? 1 : own->count,
			  error))
		return false;
	note_command(search, search->best.commands.setup);
	note_command(search, in_mail ? in_mail : search->best.commands.last);
	return true;
}

/* Our own settings that are paths, such as HOME, mean nothing on another machine. */
static void choose_setting(struct script_search *search, const char *setting)
{
	size_t length = strcspn(setting, "=") + 1;
	char *const *own = search->reproducer->decoder->options->environment;

	while (own && *own && strncmp(*own, setting, length) != 0)
		own++;
	if (!(own && *own) && (!strstr(setting, "=/") || strstr(setting, "=/dev/null")))
		words_add(&search->settings, setting);
}

static void choose_environment(struct script_search *search)
{
	const struct decoder *decoder = search->reproducer->decoder;

	choose_setting(search, "LC_ALL=C");
	choose_setting(search, "TZ=UTC");
	for (size_t i = 0; i < decoder->environment.count; i++)
		choose_setting(search, decoder->environment.words[i]);
	local_values_add_settings(&search->reproducer->local, decoder->options->environment);
}

static struct script describe_script(const struct script_search *search)
{
	const struct decoder *decoder = search->reproducer->decoder;
	char *const *command = decoder->options->command;
	const char *name = basename(decoder->program.path);

	/* A program in the current directory is not found without its "./". */
	if (decoder->type == &command_decoder && !strncmp(command[0], "./", 2) &&
	    !strcmp(command[0] + 2, name))
		name = command[0];
	return (struct script){
		.tool = decoder->is_perf ? "perf" : name,
		.is_perf = decoder->is_perf,
		.runs_perf = decoder->options->perf || decoder->type->takes_perf,
		.environment = &search->settings,
		.local = &search->reproducer->local,
		.seconds = decoder->options->limits.seconds,
		.files = &search->files,
	};
}

static bool choose_ignored(struct script_search *search, struct error *error)
{
	const struct reproducer *reproducer = search->reproducer;
	const char *own = reproducer->decoder->type->hex_dump_lines;
	bool ok = !own || ignored_lines_add(&search->bench.ignored, own, error);

	for (size_t i = 0; ok && i < reproducer->ignored->count; i++)
		ok = ignored_lines_add(&search->bench.ignored, reproducer->ignored->words[i],
				       error);
	return ok;
}

/* Of a line that is longer than `width`, only the part around `at`. */
static void quote_line(struct buffer *out, const char *line, size_t at, size_t width)
{
	size_t length = strlen(line), start = 0;
	AUTO_FREE char *plain = NULL, *excerpt = NULL;

	if (length > width && at > QUOTED_BEFORE)
		start = MIN(at - QUOTED_BEFORE, length - width);
	while (start && start < MIN(at, length) && !strchr(" ,", line[start - 1]))
		start++;
	while ((line[start] & 0xc0) == 0x80)
		start++;
	plain = xstrdup(line + start);
	for (char *tab = plain; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	excerpt = printable_excerpt(span_of_string(plain), width);
	buffer_printf(out, "    %s%s\n", start ? "..." : "", excerpt);
}

static void quote_ending(struct buffer *out, const struct printout *printout)
{
	const struct words *errors = &printout->errors;

	for (size_t i = errors->count - MIN(errors->count, (size_t)QUOTED_ERRORS);
	     i < errors->count; i++)
		quote_line(out, errors->words[i], 0, LONGEST_ERROR);
	if (printout_was_cut_off(printout))
		buffer_add_string(out, printout->status > 128 ? "    (it is ended by a signal)\n" :
								"    (it does not end)\n");
	else
		buffer_printf(out, "    (exit status %d)\n", printout->status);
}

/* The line that has the test's words, or the one that stands in its place for the other twin. */
static void quote_twin(struct buffer *out, const struct candidate *candidate, enum byte_order order)
{
	const struct printout *own = &candidate->printouts[order],
			      *other = &candidate->printouts[other_order(order)];
	const char *words =
		candidate->test.unwanted ? candidate->test.unwanted : candidate->test.expected;
	const char *line = printout_find(own, words),
		   *model = line ? line : printout_find(other, words);

	if (!line && !own->status)
		line = printout_counterpart(own, other, model ? model : "");
	buffer_printf(out, "%sFor the %s-endian file:\n\n", out->size ? "\n" : "",
		      order == ORDER_LE ? "little" : "big");
	if (line)
		quote_line(out, line, model ? (size_t)(strstr(model, words) - model) : 0,
			   QUOTE_WIDTH);
	if (own->status)
		quote_ending(out, own);
	else if (!line)
		buffer_add_string(out, model ? "    (no such line)\n" : "    (exit status 0)\n");
}

static void write_results(struct script_search *search)
{
	struct reproducer *reproducer = search->reproducer;
	struct script script = search->bench.script;

	script.commands = &search->best.commands;
	script.test = search->best.decides ? &search->best.test : NULL;
	script_print(&reproducer->text, &script, SCRIPT_REPRODUCER);
	if (script.test && script.is_perf)
		script_print(&reproducer->perf_test, &script, SCRIPT_PERF_TEST);
	for_each_order(order)
		if (script.test && !script.test->skips[order])
			quote_twin(&reproducer->printed, &search->best, order);
	reproducer->shows_fault = script.test;
	reproducer->variable = script_variable(&script);
	reproducer->tool =
		!strcmp(reproducer->variable, "PERF") &&
				(script.is_perf || reproducer->decoder->type == &command_decoder) ?
			"perf" :
			NULL;
}

bool reproducer_find(struct reproducer *reproducer, struct error *error)
{
	struct script_search search = { reproducer, .bench = { .loaded = reproducer->loaded,
							       .symptom = reproducer->symptom,
							       .failure = reproducer->failure } };
	struct workbench *bench = &search.bench;
	const char *field = reproducer->symptom->field;
	AUTO_FREE char *fault = symptom_describe(reproducer->symptom);
	AUTO_FREE char *title =
		xasprintf("Read %s in either byte order", field ? field : "a perf.data");
	bool ok;

	bench->directory = make_private_directory(reproducer->decoder->options->scratch, error);
	if (!bench->directory)
		return false;
	bench->launcher = xasprintf("%s/tool", bench->directory);
	bench->script = describe_script(&search);
	bench->script.fault = fault;
	bench->script.title = title;
	choose_environment(&search);
	ok = choose_ignored(&search, error) && describe_files(&search, error) &&
	     program_write_launcher(&reproducer->decoder->program, bench->launcher, NULL, error) &&
	     try_decoder(&search, error);
	if (ok)
		write_results(&search);
	remove_tree(bench->directory);
	candidate_release(&search.best);
	file_lines_release(&search.files);
	words_release(&search.settings);
	words_release(&bench->environment);
	ignored_lines_release(&bench->ignored);
	free(bench->launcher);
	free(bench->directory);
	return ok;
}

void reproducer_release(struct reproducer *reproducer)
{
	buffer_release(&reproducer->text);
	buffer_release(&reproducer->perf_test);
	buffer_release(&reproducer->printed);
	words_release(&reproducer->commands);
	local_values_release(&reproducer->local);
}
