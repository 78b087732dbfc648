/*
 * Failures that end alike, and have the same name in the catalogue or none, are taken together.
 * The condition that explains the most of them is found first, then one for the rest, and so on.
 *
 * Many things are true of a few failing cases and of no other, and most are chance. So each
 * condition is put to the test: the case is written again without the thing that it names. If that
 * file is read, the condition stands. If it still fails, the next condition must hold for it too.
 */
#include "harness/conditions/when.h"

#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "harness/conditions/separation.h"
#include "harness/conditions/variant.h"

enum {
	/* For each test of a condition, so many failing cases and read files make it no chance. */
	ENOUGH_FILES = 4,
	MOST_CONDITIONS = 64, /* for each sort of failure */
	MOST_ROUNDS = 40,     /* of experiments, for each condition */
	SPARE_ROUNDS = 120,   /* for the whole run, beyond the first for each condition */
};

/* What is known of one file, which is the run's own or was written for the purpose. */
struct known_file {
	enum verdict failure;	    /* of the whole file or of its output; else VERDICT_NOT_RUN */
	bool finished;		    /* the decoder got to its end */
	bool in_hand;		    /* it is of the sort of failure that is being explained */
	unsigned cost;		    /* of its condition */
	bool open;		    /* it is in hand, and no condition has been tried for it yet */
	bool required;		    /* the condition that is being tested must hold for it */
	struct file_result *result; /* NULL unless it is the run's own */
};

struct inquiry {
	const struct experiment *experiment;
	struct facts *facts;		/* by case */
	const struct test_case **cases; /* NULL for one that was written for the purpose */
	size_t case_count, run_case_count;
	struct known_file *files;
	size_t file_count;
	struct test_table table; /* made anew once there are more files */
	enum verdict failure;	 /* the sort in hand */
	struct words
		untestable; /* tests that no experiment could bear out, for the condition in hand */
	unsigned spare_rounds;
	bool has_tried_plain;
};

static enum verdict failure_without_values(const struct file_result *file)
{
	if (!verdict_is_failure(file->verdict) ||
	    (file->verdict == VERDICT_WRONG && !file_miss(file, OUTPUT_FIELD)))
		return VERDICT_NOT_RUN;
	return file->verdict;
}

/* A decoder that lost samples may never have met what it would refuse. */
static bool got_to_end(const struct file_result *file)
{
	const struct miss *samples = file_miss(file, "sample");

	if (file->verdict == VERDICT_WRONG)
		return !samples || samples->got.shape != SHAPE_NOTHING;
	return file->verdict == VERDICT_PASS ||
	       (file->verdict == VERDICT_NOT_SHOWN && (file->compared || file->output));
}

static bool add_case(struct inquiry *inquiry, const struct loaded_case *loaded,
		     const struct test_case *test_case, struct file_result files[ORDER_COUNT],
		     struct error *error)
{
	size_t count = inquiry->case_count;

	for_each_order(order) {
		const struct file_result *file = &files[order];

		APPEND(inquiry->files, inquiry->file_count) = (struct known_file){
			failure_without_values(file),
			.finished = got_to_end(file),
			.result = test_case ? &files[order] : NULL,
		};
	}
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers. */
	APPEND(inquiry->cases, count) = test_case;
	return facts_of(loaded, &APPEND(inquiry->facts, inquiry->case_count), error);
}

static bool is_read(const struct inquiry *inquiry, size_t file)
{
	return inquiry->files[file].finished && inquiry->files[file].failure != inquiry->failure;
}

static struct separation search(struct inquiry *inquiry)
{
	struct test_table *table = &inquiry->table;
	file_bits *failing, *required, *read;

	if (table->file_count != inquiry->file_count) {
		test_table_release(table);
		*table = test_table_of(inquiry->facts, inquiry->case_count, &inquiry->untestable);
	}
	failing = test_table_new_set(table);
	required = test_table_new_set(table);
	read = test_table_new_set(table);
	for (size_t i = 0; i < inquiry->file_count; i++) {
		if (inquiry->files[i].open)
			add_file(failing, i);
		if (inquiry->files[i].required)
			add_file(required, i);
		if (is_read(inquiry, i))
			add_file(read, i);
	}
	return separate(table, failing, required, read);
}

static bool rests_on_enough(const struct inquiry *inquiry, const struct separation *found)
{
	size_t failing = 0, read = 0, last_case = SIZE_MAX;

	for (size_t i = 0; i < inquiry->table.file_count; i++) {
		read += is_read(inquiry, i);
		if (inquiry->files[i].failure != inquiry->failure || !separation_holds(found, i))
			continue;
		failing += i / ORDER_COUNT != last_case;
		last_case = i / ORDER_COUNT;
	}
	return MIN(failing, read) >= ENOUGH_FILES * found->count;
}

/* The open file with the fewest keys that the condition holds for. */
static size_t plainest_example(const struct inquiry *inquiry, const struct separation *found)
{
	size_t example = SIZE_MAX;

	for (size_t i = 0; i < inquiry->table.file_count; i++)
		if (inquiry->files[i].open && separation_holds(found, i) &&
		    (example == SIZE_MAX ||
		     inquiry->facts[i / ORDER_COUNT].key_count <
			     inquiry->facts[example / ORDER_COUNT].key_count))
			example = i;
	return example;
}

/* Its twins become the last two files. */
static bool try_case(struct inquiry *inquiry, const struct loaded_case *loaded, struct error *error)
{
	struct file_result files[ORDER_COUNT] = { 0 };
	bool ok = inquiry->experiment->run(inquiry->experiment->context, loaded, files, error) &&
		  add_case(inquiry, loaded, NULL, files, error);

	for_each_order(order)
		file_result_release(&files[order]);
	return ok;
}

/* What the experiments on one condition have shown. */
struct test_round {
	struct condition condition;
	size_t example;
	bool borne_out, refuted;
};

/* The example must be read once it lacks any one thing that the condition asks for. */
static bool try_without_each(struct inquiry *inquiry, struct test_round *round, struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case example = { 0 }, variant = { 0 };
	bool ok = case_load(inquiry->cases[round->example / ORDER_COUNT], &example, error);

	for (size_t i = 0; ok && !round->refuted && i < round->condition.count; i++) {
		const struct content_test *test = &round->condition.tests[i];
		size_t file = inquiry->file_count + round->example % ORDER_COUNT;

		case_release(&variant);
		if (test->negated || content_test_is_of_order(test) ||
		    !case_without(&example, test, &variant))
			continue;
		ok = try_case(inquiry, &variant, error);
		round->borne_out |= ok && is_read(inquiry, file);
		round->refuted = ok && inquiry->files[file].failure == inquiry->failure;
		if (round->refuted)
			inquiry->files[file].required = true;
	}
	return ok;
}

/* The plainest file must fail once it lacks what the condition denies, if it then fits. */
static bool try_plain_file(struct inquiry *inquiry, struct test_round *round, struct error *error)
{
	enum byte_order order = (enum byte_order)(round->example % ORDER_COUNT);
	size_t file = inquiry->file_count + order;
	struct loaded_case plain = plain_case(), variant;
	struct condition_answer fits;
	bool ok;

	for (size_t i = 0; i < round->condition.count; i++) {
		const struct content_test *test = &round->condition.tests[i];

		if (!test->negated)
			continue;
		if (case_without(&plain, test, &variant)) {
			case_release(&plain);
			plain = variant;
		} else {
			case_release(&variant);
		}
	}
	ok = conditions_test(&round->condition, 1, &plain, &fits, error) &&
	     (!fits.holds[order] || try_case(inquiry, &plain, error));
	if (ok && fits.holds[order]) {
		round->borne_out |= inquiry->files[file].failure == inquiry->failure;
		round->refuted = is_read(inquiry, file);
	}
	case_release(&plain);
	return ok;
}

static bool put_to_test(struct inquiry *inquiry, const struct separation *found,
			struct test_round *round, struct error *error)
{
	AUTO_FREE char *text = separation_text(found);
	SCOPED(arena) arena = { 0 };

	*round = (struct test_round){ .example = plainest_example(inquiry, found) };
	return condition_parse(&round->condition, text, &arena, error) &&
	       try_without_each(inquiry, round, error) &&
	       (round->refuted || round->borne_out || try_plain_file(inquiry, round, error));
}

static unsigned cost_of(const struct separation *found)
{
	unsigned cost = 0;

	for (size_t i = 0; i < found->count; i++)
		cost += found->tests[i]->cost;
	return cost;
}

/* A file that two conditions hold for gets the plainer one. */
static void give_condition(struct inquiry *inquiry, const struct separation *found)
{
	for (size_t i = 0; i < inquiry->table.file_count; i++) {
		struct known_file *file = &inquiry->files[i];

		if (!file->in_hand || !separation_holds(found, i) ||
		    (file->result->when && file->cost <= cost_of(found)))
			continue;
		free(file->result->when);
		file->result->when = separation_text(found);
		file->cost = cost_of(found);
	}
}

/* `found` may be empty, which closes only the case that was being tested. */
static void close_files(struct inquiry *inquiry, const struct separation *found)
{
	struct known_file *files = inquiry->files;

	for (size_t i = 0; i < inquiry->table.file_count; i++)
		files[i].open &= !separation_holds(found, i) && !files[i].required &&
				 (found->count || !files[i ^ 1].required);
	for (size_t i = 0; i < inquiry->file_count; i++)
		files[i].required = false;
}

/* A rival that holds for the same files may be easier to put to the test. */
static struct separation search_without(struct inquiry *inquiry, const struct separation *found)
{
	const struct candidate_test *dearest = found->tests[0];

	for (size_t i = 1; i < found->count; i++)
		dearest = MAX(dearest, found->tests[i]);
	words_add(&inquiry->untestable, dearest->text);
	test_table_release(&inquiry->table);
	return search(inquiry);
}

/* Replaces `found` by a condition that stands, or leaves it at the last that was tried. */
static bool confirm(struct inquiry *inquiry, struct separation *found, bool *stands,
		    struct error *error)
{
	for (int rounds = 0; found->count && !*stands && rounds < MOST_ROUNDS; rounds++) {
		AUTO_FREE char *tested = separation_text(found), *best = NULL;
		struct test_round round;

		if (rounds && !inquiry->spare_rounds)
			break;
		inquiry->spare_rounds -= rounds > 0;
		if (!put_to_test(inquiry, found, &round, error))
			return false;
		inquiry->files[round.example].required = true;
		*found = search(inquiry);
		best = separation_text(found);
		if (round.refuted || strcmp(best, tested) != 0)
			continue;
		*stands = round.borne_out || rests_on_enough(inquiry, found);
		if (!*stands)
			*found = search_without(inquiry, found);
	}
	return true;
}

/* Finds one condition, and closes its files. `more` is cleared if there was none to find. */
static bool find_next(struct inquiry *inquiry, bool may_experiment, bool *more, struct error *error)
{
	struct separation found = search(inquiry);
	bool stands = found.count && !may_experiment && rests_on_enough(inquiry, &found);

	*more = found.count;
	if (may_experiment && !confirm(inquiry, &found, &stands, error))
		return false;
	if (stands)
		give_condition(inquiry, &found);
	else if (may_experiment)
		found.count = 0;
	close_files(inquiry, &found);
	if (inquiry->untestable.count)
		test_table_release(&inquiry->table);
	words_release(&inquiry->untestable);
	return true;
}

/* A run of few cases may have no file that is read, or none that differs from its failures. */
static bool try_plain_once(struct inquiry *inquiry, struct error *error)
{
	struct loaded_case plain = plain_case();
	bool ok = inquiry->has_tried_plain || try_case(inquiry, &plain, error);

	inquiry->has_tried_plain = true;
	case_release(&plain);
	return ok;
}

/* A known defect is not worth an experiment, and one on a hang would take too long. */
static bool explain_sort(struct inquiry *inquiry, const struct known_file first, bool *done,
			 struct error *error)
{
	bool may_experiment =
		inquiry->experiment && !first.result->defect && first.failure != VERDICT_TIMEOUT;
	bool more = true, ok = !may_experiment || try_plain_once(inquiry, error);

	inquiry->failure = first.failure;
	for (size_t i = 0; i < ORDER_COUNT * inquiry->run_case_count; i++) {
		struct known_file *file = &inquiry->files[i];

		file->open = file->in_hand = file->failure == first.failure &&
					     same_text(file->result->defect, first.result->defect);
		done[i] |= file->open;
	}
	for (int count = 0; ok && more && count < MOST_CONDITIONS && !interrupted(); count++)
		ok = find_next(inquiry, may_experiment, &more, error);
	return ok;
}

static bool explain_failures(struct inquiry *inquiry, struct error *error)
{
	size_t count = ORDER_COUNT * inquiry->run_case_count;
	AUTO_FREE bool *done = xcalloc(count + 1, sizeof(*done));
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		if (inquiry->files[i].failure && !done[i])
			ok = explain_sort(inquiry, inquiry->files[i], done, error);
	return ok;
}

/* Damage is no part of what a file holds, and a user's recording cannot be written again. */
static bool add_run(struct inquiry *inquiry, struct results *results, const struct test_case *cases,
		    size_t count, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < results->case_count && !interrupted(); i++) {
		struct case_result *result = &results->cases[i];
		const struct test_case *test_case = case_of_result(result, cases, count);
		struct loaded_case loaded;

		if (result->damaged || !test_case || test_case->recording)
			continue;
		ok = case_load(test_case, &loaded, error) &&
		     add_case(inquiry, &loaded, test_case, result->files, error);
		case_release(&loaded);
	}
	inquiry->run_case_count = inquiry->case_count;
	return ok;
}

bool find_conditions(struct results *results, const struct test_case *cases, size_t count,
		     const struct experiment *experiment, struct error *error)
{
	struct inquiry inquiry = { .experiment = experiment, .spare_rounds = SPARE_ROUNDS };
	bool needed = false, ok;

	for (size_t i = 0; i < results->case_count; i++) {
		for_each_order(order) {
			struct file_result *file = &results->cases[i].files[order];

			free(file->when);
			file->when = NULL;
			needed |= !results->cases[i].damaged && failure_without_values(file);
		}
	}
	ok = !needed ||
	     (add_run(&inquiry, results, cases, count, error) && explain_failures(&inquiry, error));
	for (size_t i = 0; i < inquiry.case_count; i++)
		facts_release(&inquiry.facts[i]);
	words_release(&inquiry.untestable);
	test_table_release(&inquiry.table);
	free(inquiry.facts);
	free(inquiry.cases);
	free(inquiry.files);
	return ok;
}
