#include "suite/catalogue/condition.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "generators/container/form.h"
#include "generators/listing/names.h"
#include "generators/listing/number.h"

static const char order_path[] = "file.order";

bool glob_list_matches(const char *globs, const char *name)
{
	char *copy, *rest;
	bool matches = false;

	if (!globs)
		return true;
	copy = xstrdup(globs);
	for (char *glob = strtok_r(copy, ",", &rest); glob && !matches;
	     glob = strtok_r(NULL, ",", &rest))
		matches = !fnmatch(glob, name, 0);
	free(copy);
	return matches;
}

const char *path_after(const char *path, const char *name)
{
	size_t length = name ? strlen(name) : 0;

	if (!name || strncmp(path, name, length) != 0 || (path[length] && path[length] != '.'))
		return NULL;
	return path + length + (path[length] == '.');
}

bool content_test_is_of_order(const struct content_test *test)
{
	return !strcmp(test->path, order_path);
}

static bool is_known_path(const char *path)
{
	const char *rest = path_after(path, "file.form");

	for (size_t i = 0; rest && form_keys[i]; i++)
		if (path_after(rest, form_keys[i]))
			return true;
	return key_find(path) || !strcmp(path, order_path);
}

static bool check_operand(const struct content_test *test, struct error *error)
{
	const struct key *key = key_find(test->path);

	if (content_test_is_of_order(test))
		return (test->relation == '=' &&
			find_name(NAMES("le", "be"), test->operand) >= 0) ||
		       fail(error, EX_DATAERR, "%s is either =le or =be", order_path);
	if (!test->relation || test->is_number ||
	    (test->relation == '=' && *test->operand && !(key && key->type == VALUE_NUMBER)))
		return true;
	return fail(error, EX_DATAERR, "%s: '%.200s' is not a whole number", test->path,
		    test->operand);
}

static bool parse_test(struct content_test *test, char *word, struct error *error)
{
	char *relation = strpbrk(word, "=>&#");
	struct integer integer;

	*test = (struct content_test){ .negated = *word == '!', .path = word + (*word == '!') };
	if (relation) {
		test->relation = *relation;
		test->operand = relation + 1;
		*relation = '\0';
		test->is_number =
			parse_integer(span_of_string(test->operand), &integer) == NUMBER_OK &&
			!integer.negative;
		test->number = test->is_number ? integer.magnitude : 0;
	}
	if (!is_known_path(test->path))
		return fail(error, EX_DATAERR,
			    "no key is called '%.200s'; 'perfconform list --keys' names them",
			    test->path);
	return check_operand(test, error);
}

bool condition_parse(struct condition *condition, const char *text, struct arena *arena,
		     struct error *error)
{
	static const char blanks[] = " \t\r\n";
	size_t length = strlen(text);
	char *words = arena_copy(arena, text, length), *rest;

	/* A test and the blank after it take at least two characters. */
	*condition = (struct condition){
		.text = arena_copy(arena, text, length),
		.tests = arena_take(arena, (length / 2 + 1) * sizeof(*condition->tests)),
	};
	for (char *word = strtok_r(words, blanks, &rest); word;
	     word = strtok_r(NULL, blanks, &rest))
		if (!parse_test(&condition->tests[condition->count++], word, error))
			return false;
	return condition->count || fail(error, EX_DATAERR, "a condition needs at least one test");
}

static bool satisfies(const struct content_test *test, const struct value *value)
{
	if (!test->relation || test->relation == '#')
		return true;
	if (value->type == VALUE_TEXT)
		return glob_list_matches(test->operand, (const char *)value->span.bytes);
	if (value->type != VALUE_NUMBER || !test->is_number)
		return false;
	if (test->relation == '&')
		return value->number & test->number;
	return test->relation == '>' ? value->number > test->number : value->number == test->number;
}

static bool finds_below(const struct content_test *test, const struct value *value,
			const char *path)
{
	if (!*path && (value->type != VALUE_ARRAY || !test->relation))
		return satisfies(test, value);
	for_each_value(child, value) {
		const char *rest = child->key ? path_after(path, child->key) : path;

		if (rest && finds_below(test, child, rest))
			return true;
	}
	return false;
}

static bool finds_in_line(const struct content_test *test, const struct value *line)
{
	const char *path = path_after(test->path, value_string_of(line, "kind"));

	if (path && *path && value_has_kind(line, "feature"))
		path = path_after(path, value_string_of(line, "name"));
	return path && finds_below(test, line, path);
}

struct line_counts {
	const struct condition *conditions;
	size_t count;
	/* For each test of each condition, the lines that have what it asks about. */
	uint64_t *found;
};

static void count_line(void *context, const struct value *line)
{
	const struct line_counts *counts = context;
	uint64_t *found = counts->found;

	for (size_t i = 0; i < counts->count; i++)
		for (size_t at = 0; at < counts->conditions[i].count; at++)
			*found++ += finds_in_line(&counts->conditions[i].tests[at], line);
}

static bool test_holds(const struct content_test *test, uint64_t lines, enum byte_order order)
{
	if (content_test_is_of_order(test))
		return !strcmp(test->operand, order_name(order)) != test->negated;
	return (lines >= (test->relation == '#' ? test->number : 1)) != test->negated;
}

bool conditions_test(const struct condition *conditions, size_t count,
		     const struct loaded_case *loaded, struct condition_answer *answers,
		     struct error *error)
{
	struct line_counts counts = { conditions, count, NULL };
	const uint64_t *found;
	size_t test_count = 0;
	bool ok;

	for (size_t i = 0; i < count; i++)
		test_count += conditions[i].count;
	found = counts.found = xcalloc(test_count + 1, sizeof(*counts.found));
	ok = !test_count || case_visit_lines(loaded, count_line, &counts, error);
	for (size_t i = 0; i < count; i++) {
		answers[i] = (struct condition_answer){ { true, true } };
		for (size_t at = 0; at < conditions[i].count; at++, found++)
			for_each_order(order)
				answers[i].holds[order] &=
					test_holds(&conditions[i].tests[at], *found, order);
	}
	free(counts.found);
	return ok;
}
