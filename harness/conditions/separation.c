/*
 * Any answer must have a test that leaves out the first file that is read, so the search tries
 * such tests, and then does the same with the files that are left. It tries every test in the last
 * place, and in the others only the most promising.
 */
#include "harness/conditions/separation.h"

#include <stdlib.h>

enum {
	WORTH_OF_A_FILE = 3, /* in the units of a test's cost */
	WORTH_OF_ALL = 10,   /* since no second condition is then needed */
	BRANCHES = 12,	     /* for each of the two measures of promise */
};

struct separation_search {
	struct test_table *table;
	const file_bits *required;
	struct separation tried, best;
	int64_t best_worth, failing_count;
	file_bits *failing[MOST_TESTS], *read[MOST_TESTS]; /* what is left at each depth */
};

/* A test, and how many files of each sort it would leave. */
struct next_test {
	const struct candidate_test *test;
	int64_t failing, read;
};

static int64_t count_common(const file_bits *a, const file_bits *b, size_t length)
{
	int64_t count = 0;

	for (size_t i = 0; i < length; i++)
		count += a[i] & b[i] ? __builtin_popcountll(a[i] & b[i]) : 0;
	return count;
}

/* The first file that is in `set`, and in `other` too or with `invert` not; else SIZE_MAX. */
static size_t first_common(const file_bits *set, const file_bits *other, bool invert, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		file_bits common = set[i] & (invert ? ~other[i] : other[i]);

		if (common)
			return 64 * i + (size_t)__builtin_ctzll(common);
	}
	return SIZE_MAX;
}

static int by_failing_files(const void *left, const void *right)
{
	const struct next_test *a = left, *b = right;

	return COMPARE(b->failing, a->failing)	 ?:
		       COMPARE(a->read, b->read) ?:
						   COMPARE(a->test, b->test);
}

/* The number of failing files, times their share of all that are left. */
static int by_purity(const void *left, const void *right)
{
	const struct next_test *a = left, *b = right;
	int order = COMPARE(b->failing * b->failing * (a->failing + a->read),
			    a->failing * a->failing * (b->failing + b->read));

	return order ? order : by_failing_files(a, b);
}

static int64_t worth_with(const struct separation_search *search, struct next_test branch)
{
	const struct separation *tried = &search->tried;
	int64_t worth = WORTH_OF_A_FILE * branch.failing - branch.test->cost;

	for (size_t i = 0; i < tried->count; i++)
		worth -= tried->tests[i]->cost;
	return worth + (branch.failing == search->failing_count ? WORTH_OF_ALL : 0);
}

/* Notes each test that completes the condition, and lists those that need more. */
static size_t list_branches(struct separation_search *search, struct next_test *branches)
{
	size_t depth = search->tried.count, length = search->table->set_length, count = 0;
	const file_bits *failing = search->failing[depth], *read = search->read[depth];
	size_t first_read = first_common(read, read, false, length);

	for (size_t i = 0; i < search->table->count; i++) {
		struct next_test branch = { .test = &search->table->tests[i] };
		const file_bits *holds = branch.test->holds;
		bool completes;

		if (has_file(holds, first_read) ||
		    first_common(search->required, holds, true, length) != SIZE_MAX)
			continue;
		completes = first_common(read, holds, false, length) == SIZE_MAX;
		if (!completes && depth + 1 == MOST_TESTS)
			continue;
		branch.failing = count_common(failing, holds, length);
		if (!branch.failing || worth_with(search, branch) <= search->best_worth)
			continue;
		if (completes) {
			search->best_worth = worth_with(search, branch);
			search->best = search->tried;
			search->best.tests[search->best.count++] = branch.test;
		} else {
			branch.read = count_common(read, holds, length);
			branches[count++] = branch;
		}
	}
	return count;
}

static void search_deeper(struct separation_search *search)
{
	struct next_test *branches = xcalloc(search->table->count, sizeof(*branches));
	size_t depth = search->tried.count, count = list_branches(search, branches);

	qsort(branches, count, sizeof(*branches), by_failing_files);
	if (count > BRANCHES)
		qsort(branches + BRANCHES, count - BRANCHES, sizeof(*branches), by_purity);
	for (size_t at = 0; at < MIN(count, (size_t)2 * BRANCHES); at++) {
		const struct candidate_test *test = branches[at].test;

		if (worth_with(search, branches[at]) <= search->best_worth)
			continue;
		for (size_t i = 0; i < search->table->set_length; i++) {
			search->failing[depth + 1][i] = search->failing[depth][i] & test->holds[i];
			search->read[depth + 1][i] = search->read[depth][i] & test->holds[i];
		}
		search->tried.tests[search->tried.count++] = test;
		search_deeper(search);
		search->tried.count--;
	}
	free(branches);
}

struct separation separate(struct test_table *table, const file_bits *failing,
			   const file_bits *required, const file_bits *read)
{
	struct separation_search search = { table, required, .best_worth = INT64_MIN };

	for (size_t depth = 0; depth < MOST_TESTS; depth++) {
		search.failing[depth] = test_table_new_set(table);
		search.read[depth] = test_table_new_set(table);
	}
	memcpy(search.failing[0], failing, table->set_length * sizeof(*failing));
	memcpy(search.read[0], read, table->set_length * sizeof(*read));
	search.failing_count = count_common(failing, failing, table->set_length);
	if (count_common(read, read, table->set_length))
		search_deeper(&search);
	return search.best;
}

bool separation_holds(const struct separation *separation, size_t file)
{
	for (size_t i = 0; i < separation->count; i++)
		if (!has_file(separation->tests[i]->holds, file))
			return false;
	return separation->count;
}

/* The table has the plainest tests first. */
char *separation_text(const struct separation *separation)
{
	const struct candidate_test *last = NULL;
	struct buffer text = { 0 };

	for (size_t written = 0; written < separation->count; written++) {
		const struct candidate_test *next = NULL;

		for (size_t i = 0; i < separation->count; i++)
			if ((!last || separation->tests[i] > last) &&
			    (!next || separation->tests[i] < next))
				next = separation->tests[i];
		buffer_printf(&text, "%s%s", last ? " " : "", next ? next->text : "");
		last = next;
	}
	return buffer_detach(&text);
}
