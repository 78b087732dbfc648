/* Damaged cases and their controls, with a decoder that follows a script. */
#include "tests/support/unit.h"

#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/listing/parse.h"
#include "harness/judge/trial.h"

static const char case_text[] =
	"{\"kind\":\"case\",\"why\":\"cut\",\"focus\":[\"sample.ip\"],\"expect\":\"refuse\"}\n"
	"{\"kind\":\"file\",\"listing\":1,\"scaffold\":1,"
	"\"form\":{\"damage\":[{\"in\":\"header\",\"at\":20,\"do\":\"cut\"}]}}\n"
	"{\"kind\":\"sample\",\"ip\":7}\n";

static const char optional_text[] =
	"{\"kind\":\"case\",\"why\":\"odd\",\"focus\":[\"sample.ip\"],\"expect\":\"either\"}\n"
	"{\"kind\":\"file\",\"listing\":1,\"scaffold\":1}\n"
	"{\"kind\":\"sample\",\"ip\":7}\n";

static const char right[] = "{\"kind\":\"sample\",\"ip\":7}";
static const char wrong[] = "{\"kind\":\"sample\",\"ip\":8}";

struct script {
	struct {
		const char *line;
		enum decoder_end ended;
	} turns[2];
	off_t sizes[2]; /* of the files that it was given */
	size_t taken;
};

static bool follow_script(const struct decoder *decoder, const struct task *task,
			  struct decoder_status *status, struct error *error)
{
	char *path = xasprintf("%s/perf.data", task->directory);
	struct script *script = decoder->state;
	size_t turn = script->taken++;
	struct stat file;

	(void)error;
	assert_in_range(turn, 0, 1);
	assert_int_equal(stat(path, &file), 0);
	free(path);
	script->sizes[turn] = file.st_size;
	task->take_text(task->context, span_of_string(script->turns[turn].line));
	status->kind = script->turns[turn].ended;
	return true;
}

static const char *verdict_on(const char *text, struct script *script)
{
	const struct decoder_type type = { "scripted", .decode = follow_script };
	const struct decoder_options options = { .scratch = temporary_directory() };
	struct decoder decoder = { &type, &options, .state = script };
	struct judging judging = { &listing_method, .decoder = &decoder };
	struct loaded_case loaded = { 0 };
	struct trial trial = { &judging, &loaded, .skips[ORDER_LE] = true };
	struct error error = { 0 };
	enum verdict verdict;

	assert_ok(selection_add(&decoder.shows, "sample.ip", &error) &&
			  parse_lines_of_text(span_of_string(text), "case", listing_keep,
					      &loaded.listing, &error) &&
			  case_interpret(&loaded, &error) && trial_run(&trial, &error),
		  &error);
	verdict = trial.files[ORDER_BE].verdict;
	trial_release(&trial);
	case_release(&loaded);
	selection_release(&decoder.shows);
	return verdict_names[verdict];
}

TEST(a_refusal_passes_after_the_control)
{
	struct script script = { .turns = { { right, DECODER_FINISHED },
					    { "", DECODER_REFUSED } } };

	assert_string_equal(verdict_on(case_text, &script), "pass");
	assert_true(script.sizes[0] > 104);
	assert_int_equal(script.sizes[1], 20);
}

TEST(accepting_the_damage_is_wrong)
{
	struct script script = { .turns = { { right, DECODER_FINISHED },
					    { "", DECODER_FINISHED } } };

	assert_string_equal(verdict_on(case_text, &script), "wrong");
}

TEST(without_the_control_there_is_neither_pass_nor_blame)
{
	struct script scripts[] = {
		{ .turns = { { "", DECODER_REFUSED }, { "", DECODER_REFUSED } } },
		{ .turns = { { wrong, DECODER_FINISHED }, { "", DECODER_REFUSED } } },
		{ .turns = { { "", DECODER_CRASHED }, { "", DECODER_CRASHED } } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++) {
		assert_string_equal(verdict_on(case_text, &scripts[i]), "not-shown");
		assert_int_equal(scripts[i].taken, 1);
	}
}

TEST(a_whole_file_that_may_be_refused_may_not_be_misread)
{
	struct script reads = { .turns = { { right, DECODER_FINISHED } } };
	struct script misreads = { .turns = { { wrong, DECODER_FINISHED } } };
	struct script refuses = { .turns = { { "", DECODER_REFUSED } } };

	assert_string_equal(verdict_on(optional_text, &reads), "pass");
	assert_int_equal(reads.taken, 1);
	assert_string_equal(verdict_on(optional_text, &misreads), "wrong");
	assert_string_equal(verdict_on(optional_text, &refuses), "not-shown");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_refusal_passes_after_the_control),
		cmocka_unit_test(accepting_the_damage_is_wrong),
		cmocka_unit_test(without_the_control_there_is_neither_pass_nor_blame),
		cmocka_unit_test(a_whole_file_that_may_be_refused_may_not_be_misread),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
