/* The condition that a run reports, for decoders that refuse by a condition that we know. */
#include <inttypes.h>
#include <stdio.h>

#include "harness/conditions/when.h"
#include "suite/catalogue/condition.h"
#include "tests/support/unit.h"

enum {
	DECODERS = 100,
	LEAST_EXACT = 95,
};

/* Things that real decoders trip over, in each form that the language has. */
static const char *const tests[] = {
	"file.order=be",
	"file.order=le",
	"file.form.mode=pipe",
	"file.form.word=32",
	"file.form.compress",
	"file.form.mode=dir",
	"file.form.magic=legacy",
	"attr#2",
	"sample#2",
	"attr.type>1",
	"attr.type>5",
	"attr.size>112",
	"attr.precise_ip>0",
	"attr.sample_id_all=1",
	"attr.read_format&0x8",
	"attr.branch_sample_type&0x20000",
	"sample.identifier",
	"sample.cpu",
	"sample.time",
	"sample.callchain",
	"sample.branches",
	"sample.raw",
	"sample.read",
	"sample.regs_user",
	"sample.addr",
	"comm",
	"mmap",
	"mmap2",
	"fork",
	"finished_round",
	"feature.hostname",
	"feature.event_desc",
	"feature.tracing_data",
	"feature.build_id",
	"feature.cpu_pmu_caps",
	"feature.arch.value=x86_64",
};

static uint64_t next_random(uint64_t *state, uint64_t limit)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (*state >> 33) % limit;
}

static struct condition parsed(const char *text, struct arena *arena)
{
	struct condition condition;
	struct error error = { 0 };

	assert_ok(condition_parse(&condition, text, arena, &error), &error);
	return condition;
}

static struct condition random_condition(uint64_t *seed, struct arena *arena)
{
	SCOPED(buffer) text = { 0 };

	for (uint64_t count = 1 + next_random(seed, 3); count; count--) {
		const char *denial = next_random(seed, 3) ? "" : "!";

		buffer_printf(&text, "%s%s ", denial, tests[next_random(seed, ARRAY_SIZE(tests))]);
	}
	return parsed(buffer_string(&text), arena);
}

static struct file_result result_if(bool refused)
{
	return (struct file_result){ true, .verdict = refused ? VERDICT_REFUSED : VERDICT_PASS };
}

static bool refuse_if(const void *condition, const struct loaded_case *loaded,
		      struct file_result files[ORDER_COUNT], struct error *error)
{
	struct condition_answer answer;
	bool ok = conditions_test(condition, 1, loaded, &answer, error);

	for_each_order(order)
		files[order] = result_if(answer.holds[order]);
	return ok;
}

/* The cases of the core, and what each condition says of each. */
struct answers {
	struct test_case *cases;
	size_t case_count;
	struct condition *conditions;
	size_t condition_count;
	struct condition_answer *table; /* by case, then by condition */
};

static void work_out(struct answers *answers)
{
	free(answers->table);
	answers->table =
		xcalloc(answers->case_count * answers->condition_count, sizeof(*answers->table));
	for (size_t i = 0; i < answers->case_count; i++) {
		SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
		struct error error = { 0 };

		assert_ok(case_load(&answers->cases[i], &loaded, &error) &&
				  conditions_test(
					  answers->conditions, answers->condition_count, &loaded,
					  &answers->table[i * answers->condition_count], &error),
			  &error);
	}
}

static bool holds(const struct answers *answers, size_t condition, size_t file)
{
	return answers->table[file / ORDER_COUNT * answers->condition_count + condition]
		.holds[file % ORDER_COUNT];
}

/* False if the decoder refuses every file or none, which leaves nothing to part. */
static bool judge(const struct answers *answers, size_t decoder, struct results *results)
{
	const struct experiment experiment = { refuse_if, &answers->conditions[decoder] };
	struct error error = { 0 };
	size_t refused = 0;

	for (size_t i = 0; i < answers->case_count; i++) {
		struct case_result result = { xstrdup(answers->cases[i].name), .position = i };

		for_each_order(order) {
			refused += holds(answers, decoder, ORDER_COUNT * i + order);
			result.files[order] =
				result_if(holds(answers, decoder, ORDER_COUNT * i + order));
		}
		APPEND(results->cases, results->case_count) = result;
	}
	if (!refused || refused == ORDER_COUNT * answers->case_count) {
		results_release(results);
		return false;
	}
	assert_ok(
		find_conditions(results, answers->cases, answers->case_count, &experiment, &error),
		&error);
	return true;
}

static size_t index_of(struct answers *answers, const char *text, struct arena *arena)
{
	for (size_t i = 0; i < answers->condition_count; i++)
		if (!strcmp(answers->conditions[i].text, text))
			return i;
	APPEND(answers->conditions, answers->condition_count) = parsed(text, arena);
	return answers->condition_count - 1;
}

static const struct file_result *file_at(const struct results *results, size_t file)
{
	return &results->cases[file / ORDER_COUNT].files[file % ORDER_COUNT];
}

/* Whether one condition was reported, which picks out just the files that were refused. */
static bool is_exact(struct answers *answers, const struct results *results, struct arena *arena)
{
	size_t count = ORDER_COUNT * results->case_count;
	SCOPED(words) reported = { 0 };
	bool all_have_one = true;

	for (size_t file = 0; file < count; file++) {
		const char *when = file_at(results, file)->when;

		all_have_one &= when || file_at(results, file)->verdict == VERDICT_PASS;
		if (when) {
			assert_true(holds(answers, index_of(answers, when, arena), file));
			words_add_once(&reported, when);
		}
	}
	for (size_t i = 0; i < reported.count; i++)
		for (size_t file = 0, at = index_of(answers, reported.words[i], arena);
		     file < count; file++)
			if (holds(answers, at, file) &&
			    file_at(results, file)->verdict == VERDICT_PASS)
				fail_msg("%s holds for a file that was read", reported.words[i]);
	return all_have_one && reported.count == 1;
}

static void choose_cases(struct answers *answers)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++)
		if (cases[i].core && strncmp(cases[i].name, "damaged/", 8) != 0 &&
		    strncmp(cases[i].name, "real/", 5) != 0)
			APPEND(answers->cases, answers->case_count) = cases[i];
}

TEST(the_reported_condition_picks_out_the_files_that_were_refused)
{
	static struct results runs[DECODERS];
	size_t run_count = 0, exact = 0, decoders[DECODERS];
	struct answers answers = { 0 };
	SCOPED(arena) arena = { 0 };
	uint64_t seed = 21;

	choose_cases(&answers);
	while (answers.condition_count < (size_t)3 * DECODERS)
		APPEND(answers.conditions, answers.condition_count) =
			random_condition(&seed, &arena);
	work_out(&answers);
	for (size_t i = 0; i < answers.condition_count && run_count < DECODERS; i++)
		if (judge(&answers, i, &runs[run_count]))
			decoders[run_count++] = i;
	assert_int_equal(run_count, DECODERS);
	for (size_t i = 0; i < run_count; i++)
		for (size_t file = 0; file < ORDER_COUNT * answers.case_count; file++)
			if (file_at(&runs[i], file)->when)
				index_of(&answers, file_at(&runs[i], file)->when, &arena);
	work_out(&answers);
	for (size_t i = 0; i < run_count; i++) {
		if (is_exact(&answers, &runs[i], &arena))
			exact++;
		else
			printf("# not found exactly: %s\n", answers.conditions[decoders[i]].text);
		results_release(&runs[i]);
	}
	printf("# %zu of %d conditions were found exactly\n", exact, DECODERS);
	free(answers.table);
	free(answers.conditions);
	free(answers.cases);
	assert_in_range(exact, LEAST_EXACT, DECODERS);
}

int main(void)
{
	const struct CMUnitTest all[] = {
		cmocka_unit_test(the_reported_condition_picks_out_the_files_that_were_refused),
	};

	return cmocka_run_group_tests(all, NULL, NULL);
}
