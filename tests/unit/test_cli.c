#include <fcntl.h>
#include <unistd.h>

#include "tests/support/unit.h"

#include "generators/base/suggest.h"
#include "generators/base/text.h"
#include "generators/format/bytes.h"
#include "harness/cli/help.h"
#include "harness/cli/terminal.h"

struct common {
	enum byte_order order;
	struct words only;
};

struct settings {
	unsigned jobs;
	struct common common;
	const char *output;
	uint64_t seed;
	double timeout;
	unsigned colour, word;
	bool quiet;
};

static const char *colours(size_t index)
{
	static const char *const names[] = { "red", "green", "blue", NULL };

	return names[index];
}

static const struct cli_option common_options[] = {
	{ "order", .value = "ORDER", .help = "Which order", .parse = option_choice,
	  .offset = offsetof(struct common, order), .choices = order_choices },
	{ "only", .value = "GLOB", .help = "Which cases", .parse = option_strings,
	  .offset = offsetof(struct common, only) },
	{ 0 },
};

#define FIELD(name) .offset = offsetof(struct settings, name)

static const struct cli_option own_options[] = {
	{ "jobs", 'j', "N", "How many", option_unsigned, FIELD(jobs), .least = 1, .most = 99 },
	{ "output", 'o', "FILE", "Where", option_string, FIELD(output), .required = true },
	{ "seed", 0, "S", "Which", option_number, FIELD(seed) },
	{ "timeout", 0, "SECONDS", "How long", option_duration, FIELD(timeout) },
	{ "colour", 0, "NAME", "What hue", option_choice, FIELD(colour), .choices = colours },
	{ "word", 0, "BITS", "How wide", option_word, FIELD(word) },
	{ "quiet", 0, NULL, "Say less", option_flag, FIELD(quiet) },
	{ 0 },
};

static const struct option_group groups[] = {
	{ common_options, .offset = offsetof(struct settings, common) },
	{ own_options, .offset = 0 },
	{ 0 },
};

static const struct command trial = {
	.name = "trial",
	.usage = "FILE -o FILE\n--quiet",
	.description = "First paragraph.\n\nSecond paragraph.",
	.examples = "perfconform trial a -o b",
	.groups = groups,
	.settings_size = sizeof(struct settings),
	.defaults = &(const struct settings){ .jobs = 7 },
	.operand = "FILE",
};

static struct settings settings;
static struct arguments arguments;
static struct error error;

/* The results last until the next call. */
static bool parse(const struct command *command, const char *line)
{
	static char copy[256], *words[32];
	char *rest = copy;
	size_t count = 0;

	arguments_release(command, &settings, &arguments);
	*(char *)mempcpy(copy, line, strlen(line)) = '\0';
	while ((words[count] = strsep(&rest, " ")))
		count++;
	return arguments_parse(command, words, &settings, &arguments, &error);
}

TEST(every_spelling_reaches_its_field)
{
	assert_ok(parse(&trial, "--order BE in --only=a=b -o - --only c --seed=0xffffffffffffffff "
				"--colour blue --word 32 --quiet"),
		  &error);
	assert_int_equal(settings.common.order, ORDER_BE);
	assert_int_equal(settings.common.only.count, 2);
	assert_string_equal(settings.common.only.words[0], "a=b");
	assert_string_equal(settings.common.only.words[1], "c");
	assert_string_equal(settings.output, "-");
	assert_true(settings.seed == UINT64_MAX);
	assert_int_equal(settings.colour, 2);
	assert_int_equal(settings.word, 32);
	assert_true(settings.quiet);
	assert_int_equal(settings.jobs, 7);
	assert_string_equal(arguments.operands.words[0], "in");

	assert_ok(parse(&trial, "- -j2 -j12 -oout"), &error);
	assert_int_equal(settings.jobs, 12);
	assert_string_equal(settings.output, "out");
	assert_string_equal(arguments.operands.words[0], "-");
}

TEST(two_dashes_end_the_options)
{
	struct command starter = trial;

	assert_ok(parse(&trial, "-o out -- --help"), &error);
	assert_false(arguments.help);
	assert_string_equal(arguments.operands.words[0], "--help");

	starter.takes_program = true;
	assert_ok(parse(&starter, "in -o out -- decoder --quiet"), &error);
	assert_false(settings.quiet);
	assert_string_equal(arguments.program[0], "decoder");
	assert_string_equal(arguments.program[1], "--quiet");
	assert_null(arguments.program[2]);
}

TEST(help_needs_nothing_else)
{
	assert_ok(parse(&trial, "-j2 --help --nonsense"), &error);
	assert_true(arguments.help);
}

TEST(durations_take_units)
{
	static const struct {
		const char *line;
		int milliseconds;
	} rows[] = {
		{ "a -ob --timeout 10", 10000 },   { "a -ob --timeout 2.5s", 2500 },
		{ "a -ob --timeout 500ms", 500 },  { "a -ob --timeout 2m", 120000 },
		{ "a -ob --timeout 1h", 3600000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_ok(parse(&trial, rows[i].line), &error);
		assert_int_equal((int)(settings.timeout * 1000), rows[i].milliseconds);
	}
}

TEST(mistakes_are_named)
{
	static const char *const rows[][2] = {
		{ "--oder le", "unknown option '--oder'; did you mean '--order'?" },
		{ "-order le", "unknown option '-order'; did you mean '--order'?" },
		{ "--time=3", "unknown option '--time'; did you mean '--timeout'?" },
		{ "--zzz", "unknown option '--zzz'" },
		{ "--colour geren", "--colour: unknown value 'geren'; did you mean 'green'?" },
		{ "--colour x", "--colour: unknown value 'x'; it takes red, green or blue" },
		{ "--order me", "--order: unknown value 'me'; it takes le or be" },
		{ "--word 16", "--word: unknown value '16'; it takes 32 or 64" },
		{ "--order", "--order: its ORDER is missing" },
		{ "-o --order le", "-o: its FILE is missing" },
		{ "--output=", "--output: the value is empty" },
		{ "--quiet=1", "--quiet: it takes no value" },
		{ "-j0", "-j: 0 is not between 1 and 99" },
		{ "-j -1", "-j: -1 is not between 1 and 99" },
		{ "-j 4294967297", "-j: 4294967297 is not between 1 and 99" },
		{ "-j 1.5", "-j: '1.5' is not a whole number" },
		{ "--timeout 0", "--timeout: 0 is not between 1ms and a week" },
		{ "--timeout nan", "--timeout: nan is not between 1ms and a week" },
		{ "--timeout 3x",
		  "--timeout: '3x' is not a duration such as 10, 2.5s, 500ms or 2m" },
		{ "-o out", "trial needs a FILE" },
		{ "in", "trial needs --output FILE" },
		{ "in more -o out", "unexpected argument 'more'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_false(parse(&trial, rows[i][0]));
		assert_string_equal(error.message, rows[i][1]);
		assert_int_equal(error.status, EX_USAGE);
	}
}

static const char *nearest(const char *typed)
{
	static const char *const names[] = { "run", "dump", "branch/predicted",
					     "branch/power-predicted" };
	struct suggestion suggestion = { .typed = typed };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		suggestion_offer(&suggestion, names[i]);
	return suggestion.best ? suggestion.best : "";
}

TEST(only_a_near_name_is_suggested)
{
	assert_string_equal(nearest("rnu"), "run");
	assert_string_equal(nearest("DUMP"), "dump");
	assert_string_equal(nearest("power-predicted"), "branch/power-predicted");
	assert_string_equal(nearest("branch/predictd"), "branch/predicted");
	assert_string_equal(nearest("install"), "");
	assert_string_equal(nearest(""), "");
}

TEST(text_wraps_at_its_indent)
{
	struct buffer text = { 0 };

	buffer_add_string(&text, "ab");
	buffer_add_wrapped(&text, "one two three unbreakable-word x", 4, 11);
	assert_string_equal(buffer_string(&text),
			    "ab  one two\n    three\n    unbreakable-word\n    x\n");
	buffer_release(&text);
}

TEST(help_comes_from_the_tables)
{
	struct buffer text = { 0 };

	help_for_command(&text, &trial);
	assert_contains(buffer_string(&text), "Usage:\n"
					      "  perfconform trial FILE -o FILE\n"
					      "  perfconform trial --quiet\n\n"
					      "First paragraph.\n\nSecond paragraph.\n\n"
					      "Options:\n"
					      "      --order ORDER       Which order (le, be)\n"
					      "      --only GLOB         Which cases\n"
					      "  -j, --jobs N            How many\n");
	assert_contains(buffer_string(&text), "Examples:\n  perfconform trial a -o b\n");
	buffer_release(&text);
}

static size_t count_spellings(const struct command *command, const struct cli_option *wanted)
{
	size_t count = 0;

	for_each_option(option, group, command)
		count += !strcmp(option->name, wanted->name) ||
			 (option->letter && option->letter == wanted->letter);
	return count;
}

TEST(each_command_has_an_example_and_distinct_options)
{
	for (const struct command *const *command = commands; *command; command++) {
		char *call = xasprintf("perfconform %s", (*command)->name);

		assert_contains((*command)->examples, call);
		for_each_option(option, group, *command) {
			assert_int_equal(count_spellings(*command, option), 1);
			assert_true(group->offset + option->offset < (*command)->settings_size);
		}
		free(call);
	}
}

TEST(a_log_gets_a_line_of_progress_now_and_then)
{
	const char *path = scratch_file("log", "");
	int saved = dup(STDERR_FILENO), log = open(path, O_WRONLY | O_CLOEXEC);
	SCOPED(buffer) text = { 0 };

	dup2(log, STDERR_FILENO);
	for (int64_t second = 1; second <= 70; second++) {
		AUTO_FREE char *line = xasprintf("%d s", (int)second);

		progress_log(line, 1000 * second);
	}
	dup2(saved, STDERR_FILENO);
	close(saved);
	close(log);
	text = file_contents(path);
	assert_string_equal(buffer_string(&text), "perfconform: 31 s\nperfconform: 61 s\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_reaches_its_field),
		cmocka_unit_test(two_dashes_end_the_options),
		cmocka_unit_test(help_needs_nothing_else),
		cmocka_unit_test(durations_take_units),
		cmocka_unit_test(mistakes_are_named),
		cmocka_unit_test(only_a_near_name_is_suggested),
		cmocka_unit_test(text_wraps_at_its_indent),
		cmocka_unit_test(a_log_gets_a_line_of_progress_now_and_then),
		cmocka_unit_test(help_comes_from_the_tables),
		cmocka_unit_test(each_command_has_an_example_and_distinct_options),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
