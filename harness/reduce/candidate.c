#include "harness/reduce/candidate.h"

#include <stdio.h>
#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "generators/listing/number.h"
#include "harness/judge/alteration.h"

enum {
	/* A smaller number may be anywhere in the output by chance. */
	LEAST_TELLING_NUMBER = 0x10000,
	KEPT_BYTES = 64 << 10,
	/* Two commands on each twin, and time for the script itself. */
	RUNS_IN_SCRIPT = 5,
	STATUS_OF_TIMEOUT = 124,
};

bool workbench_write_twin(const struct workbench *bench, enum byte_order order,
			  const char *directory, struct error *error)
{
	return create_directory(directory, error) &&
	       case_write_into(bench->loaded, directory, (struct generation){ .order = order },
			       error);
}

struct listener {
	const struct workbench *bench;
	struct printout *printout;
	size_t size;
};

static bool is_ignored(const struct ignored_lines *ignored, const char *line)
{
	for (size_t i = 0; i < ignored->count; i++)
		if (!regexec(&ignored->patterns[i], line, 0, NULL, 0))
			return true;
	return false;
}

/* Tabs stay, since a script must find the tool's own bytes. */
static void add_printable(struct buffer *out, const char *text)
{
	for (size_t length; *text; text += length + (text[length] == '\t')) {
		length = strcspn(text, "\t");
		buffer_add_printable(out, (struct span){ (const uint8_t *)text, length });
		buffer_add(out, "\t", text[length] == '\t');
	}
}

static void keep(struct listener *listener, struct words *lines, struct span line)
{
	SCOPED(buffer) text = { 0 }, hidden = { 0 };

	if (!line.size || listener->size + line.size > KEPT_BYTES)
		return;
	buffer_add(&text, line.bytes, line.size);
	if (!is_ignored(&listener->bench->ignored, buffer_string(&text))) {
		local_values_hide(listener->bench->script.local, &hidden, buffer_string(&text));
		text.size = 0;
		add_printable(&text, buffer_string(&hidden));
		words_add(lines, buffer_string(&text));
		listener->size += line.size + 1;
	}
}

static bool keep_line(void *context, struct span line)
{
	struct listener *listener = context;

	keep(listener, &listener->printout->lines, line);
	return true;
}

static void keep_error(void *context, const char *line)
{
	struct listener *listener = context;

	keep(listener, &listener->printout->errors, span_of_string(line));
}

bool workbench_run(const struct workbench *bench, struct span script, char *const *arguments,
		   struct printout *printout, struct error *error)
{
	struct listener listener = { .bench = bench, .printout = printout };
	SCOPED(words) argv = { 0 };
	struct process process = {
		.environment = bench->environment.words,
		.limits.seconds = RUNS_IN_SCRIPT * bench->script.seconds,
		.handler = keep_line,
		.context = &listener,
		.take_error = keep_error,
		.error_context = &listener,
	};
	struct process_status ended;
	bool ok;

	words_add(&argv, "/bin/sh");
	words_take(&argv, xasprintf("%s/script", bench->directory));
	words_add_all(&argv, arguments);
	process.argv = argv.words;
	ok = write_file(argv.words[1], script, error) && process_run(&process, &ended, error) &&
	     (!interrupted() || fail(error, EX_TEMPFAIL, "interrupted"));
	if (ok)
		printout->status = ended.kind == ENDED_BY_EXIT ? ended.code : STATUS_OF_TIMEOUT;
	return ok;
}

static void add_fields_below(size_t **fields, size_t *count, const struct key *key)
{
	if (key_is_field(key) && field_is_alterable(key))
		APPEND(*fields, *count) = key->index;
	for_each_key(child, key)
		add_fields_below(fields, count, child);
}

/* Gives other values to the wrong field, or if there is none to some that most tools print. */
static bool alter(const struct workbench *bench, const char *directory, enum alteration_step step)
{
	static const char *const usual[] = { "attr.sample_period", "sample.ip", "sample.time" };
	const char *field = bench->symptom->field;
	AUTO_FREE char *path = xasprintf("%s/perf.data", directory),
		       *original = xasprintf("%s/original", bench->directory);
	struct alteration alteration = { .step = step };
	size_t *fields = NULL;
	struct error unheard;
	bool ok;

	for (size_t i = 0; i < (field ? 1 : ARRAY_SIZE(usual)); i++)
		add_fields_below(&fields, &alteration.field_count,
				 key_find(field ? field : usual[i]));
	alteration.fields = fields;
	ok = !rename(path, original) && alteration_write(&alteration, original, path, &unheard) &&
	     alteration.changed;
	remove_tree(original);
	free(fields);
	return ok;
}

/* With a `step`, the file is altered first. If that fails, nothing is run and the status is -1. */
static bool run_on_twin(const struct candidate *candidate, const struct workbench *bench,
			enum byte_order order, const enum alteration_step *step,
			struct printout *printout, struct error *error)
{
	AUTO_REMOVE char *here = xasprintf("%s/here", bench->directory);
	struct script script = bench->script;
	SCOPED(buffer) text = { 0 };
	bool ok = workbench_write_twin(bench, order, here, error);

	script.commands = &candidate->commands;
	script_print_runner(&text, &script);
	printout->status = -1;
	if (ok && (!step || alter(bench, here, *step)))
		ok = workbench_run(bench, span_of_buffer(&text),
				   (char *[]){ bench->launcher, here, NULL }, printout, error);
	return ok;
}

static bool find_anchored_words(struct candidate *candidate, const struct workbench *bench,
				struct error *error)
{
	const enum byte_order own = bench->symptom->order, sound = other_order(own);
	bool ok = true;

	for (enum alteration_step step = 0; ok && step < STEP_COUNT && !candidate->test.expected;
	     step++) {
		SCOPED(printout) altered = { 0 };

		ok = run_on_twin(candidate, bench, sound, &step, &altered, error);
		if (ok && !altered.status)
			candidate->test.expected =
				words_only_in(&candidate->printouts[sound].lines,
					      &candidate->printouts[own], &altered);
	}
	return ok;
}

/* The judge found the other twin right, so what the tool printed for that is due for both. */
static bool learn_from_sound_twin(struct candidate *candidate, const struct workbench *bench,
				  struct error *error)
{
	const struct symptom *symptom = bench->symptom;
	const struct printout *failing = &candidate->printouts[symptom->order];
	const struct printout *sound = &candidate->printouts[other_order(symptom->order)];
	struct script_test *test = &candidate->test;
	const char *line;

	test->must_succeed = true;
	if (candidate->anchored)
		return find_anchored_words(candidate, bench, error);
	if (failing->status)
		return true;
	test->expected = words_only_in(&sound->lines, failing, NULL);
	if (test->expected)
		return true;
	/* The right value prints as nothing, so the line on which it would stand must do. */
	test->unwanted = words_only_in(&failing->lines, sound, NULL);
	line = test->unwanted ? printout_counterpart(sound, failing,
						     printout_find(failing, test->unwanted)) :
				NULL;
	if (line)
		test->expected = words_only_in(&(struct words){ (char *[]){ (char *)line }, 1 },
					       &(struct printout){ 0 }, NULL);
	return true;
}

static bool is_telling(const struct content *content, uint64_t *number)
{
	struct integer integer;

	if (!content->text || parse_integer(span_of_string(content->text), &integer) != NUMBER_OK)
		return false;
	*number = integer.magnitude;
	return *number >= LEAST_TELLING_NUMBER;
}

/* NULL unless it is a whole text that needed no escape. */
static char *unquote(const struct content *content)
{
	size_t length = content->text ? strlen(content->text) : 0;

	if (length < 3 || *content->text != '"' || content->text[length - 1] != '"' ||
	    strchr(content->text, '\\'))
		return NULL;
	return xasprintf("%.*s", (int)length - 2, content->text + 1);
}

/* Both twins are misread, so the right value can come only from the listing. */
static void learn_from_miss(struct candidate *candidate, const struct miss *miss,
			    const struct printout *failing)
{
	struct script_test *test = &candidate->test;
	uint64_t right, wrong;

	test->must_succeed = true;
	if (is_telling(&miss->expected, &right) && is_telling(&miss->got, &wrong)) {
		printout_respell(failing, wrong, right, &test->unwanted, &test->expected);
	} else {
		test->expected = unquote(&miss->expected);
		test->unwanted = unquote(&miss->got);
	}
}

/* As the script does it. Words that are only missing count if another twin has them, or a build. */
static bool fails_test(const struct script_test *test, const struct printout *printout,
		       bool has_authority)
{
	if (printout_was_cut_off(printout) || printout_find(printout, test->unwanted))
		return true;
	if (test->must_succeed && printout->status)
		return has_authority || !test->expected;
	return has_authority && test->expected && !printout_find(printout, test->expected);
}

/* Whether the tool ended as it did for the judge. Any other fault would be a false trail. */
static bool ends_alike(const struct symptom *symptom, const struct printout *printout)
{
	if (symptom->verdict == VERDICT_CRASH || symptom->verdict == VERDICT_TIMEOUT)
		return printout_was_cut_off(printout) ||
		       (symptom->verdict == VERDICT_CRASH && printout->status);
	return !printout_was_cut_off(printout);
}

static bool make_test(struct candidate *candidate, const struct workbench *bench,
		      struct error *error)
{
	const struct symptom *symptom = bench->symptom;
	const struct printout *failing = &candidate->printouts[symptom->order];
	const struct printout *other = &candidate->printouts[other_order(symptom->order)];
	const struct miss *miss =
		file_miss(bench->failure, symptom->field ? symptom->field : OUTPUT_FIELD);
	bool by_build = miss && !symptom->field && miss->authority == AUTHORITY_BUILD;
	bool by_twin =
		!by_build && symptom->other_twin_sound && !other->status && other->lines.count;
	struct script_test *test = &candidate->test;

	/* Only a twin can anchor, and any line of output is as good as another. */
	if (candidate->anchored && (!by_twin || (miss && !symptom->field)))
		return true;
	if (by_build) {
		test->by_build = true;
		test->expected = words_only_in(&miss->expected_lines, failing, NULL);
		test->unwanted =
			words_only_in(&miss->got_lines,
				      &(struct printout){ .lines = miss->expected_lines }, NULL);
	} else if (by_twin) {
		if (!learn_from_sound_twin(candidate, bench, error))
			return false;
	} else if (symptom->field && miss) {
		learn_from_miss(candidate, miss, failing);
	} else {
		test->must_succeed =
			symptom->verdict == VERDICT_REFUSED ||
			(bench->loaded->expect == EXPECT_VALUES && !symptom->other_twin_sound);
		test->never_read = !symptom->other_twin_sound;
	}
	/* On a machine of the other byte order, the twin that is sound here may be the one that
	 * fails. */
	if (symptom->other_twin_sound && !by_build)
		test->skips[other_order(symptom->order)] =
			!by_twin && (test->expected || fails_test(test, other, false));
	else
		test->skips[other_order(symptom->order)] =
			by_build || !fails_test(test, other, false);
	candidate->decides =
		fails_test(test, failing, by_twin || by_build) &&
		(test->expected || !(candidate->anchored || (symptom->field && !by_twin)));
	return true;
}

bool candidate_run(struct candidate *candidate, const struct workbench *bench, struct error *error)
{
	const enum byte_order own = bench->symptom->order, other = other_order(own);

	if (!run_on_twin(candidate, bench, own, NULL, &candidate->printouts[own], error) ||
	    !run_on_twin(candidate, bench, other, NULL, &candidate->printouts[other], error))
		return false;
	return !ends_alike(bench->symptom, &candidate->printouts[own]) ||
	       make_test(candidate, bench, error);
}

void candidate_release(struct candidate *candidate)
{
	free(candidate->commands.setup);
	free(candidate->commands.last);
	free(candidate->test.expected);
	free(candidate->test.unwanted);
	for_each_order(order)
		printout_release(&candidate->printouts[order]);
	*candidate = (struct candidate){ 0 };
}
