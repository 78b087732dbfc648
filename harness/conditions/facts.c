#include "harness/conditions/facts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/listing/names.h"

enum {
	COST_OF_ORDER = 1,
	COST_OF_FORM = 4,
	COST_OF_LINE = 6, /* or of a field of a sample */
	COST_OF_COUNT = 8,
	COST_OF_ATTR_VALUE = 9,
	COST_OF_FIELD = 10,
	COST_OF_VALUE = 12,
	MOST_THRESHOLDS = 20,
};

const char *const layout_masks[] = { "attr.sample_type", "attr.read_format",
				     "attr.branch_sample_type", NULL };

struct fact_gatherer {
	struct facts *facts;
	struct key_facts *by_index;
	uint64_t *last_line; /* that had each key */
	uint64_t line;
};

static void note_key(struct fact_gatherer *gatherer, const struct key *key)
{
	gatherer->by_index[key->index].lines += gatherer->last_line[key->index] != gatherer->line;
	gatherer->last_line[key->index] = gatherer->line;
}

static void note_value(struct fact_gatherer *gatherer, const struct value *value,
		       const struct key *key)
{
	struct key_facts *facts = &gatherer->by_index[key->index];
	const struct key *inner = key->first;

	note_key(gatherer, key);
	if (value->type == VALUE_NUMBER) {
		facts->largest = MAX(facts->largest, value->number);
		facts->bits |= value->number;
	}
	for_each_value(child, value) {
		/* Members mostly come in the order of their keys, which spares a search. */
		if (child->key && (!inner || strcmp(inner->name, child->key) != 0))
			inner = key_child(key, child->key);
		if (!child->key || inner)
			note_value(gatherer, child, child->key ? inner : key);
		inner = inner ? inner->next : NULL;
	}
}

/* Takes the test. */
static void note_named(struct facts *facts, char *test)
{
	words_add_once(&facts->named, test);
	free(test);
}

/* Any other text could have a blank or a wildcard in it. */
static void note_name(struct facts *facts, const char *path, const struct value *name)
{
	const char *text = value_is(name, VALUE_TEXT) ? (const char *)name->span.bytes : "";

	if (*text && strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_") == name->span.size)
		note_named(facts, xasprintf("%s=%s", path, text));
	for_each_value(element, name)
		note_name(facts, path, element);
}

static void note_form(struct facts *facts, const struct value *form)
{
	for_each_value(member, form) {
		char *path = xasprintf("file.form.%s", member->key);

		if (member->type == VALUE_NUMBER)
			note_named(facts, xasprintf("%s=%" PRIu64, path, member->number));
		else if (strcmp(member->key, "order") != 0)
			note_name(facts, path, member);
		if (!strcmp(member->key, "compress"))
			note_named(facts, xstrdup(path));
		free(path);
	}
}

static void note_line(void *context, const struct value *line)
{
	struct fact_gatherer *gatherer = context;
	const struct key *key = key_of_line(line);

	gatherer->line++;
	if (value_has_kind(line, "file"))
		note_form(gatherer->facts, value_member(line, "form"));
	if (!key)
		return;
	if (key->parent != key_root())
		note_key(gatherer, key->parent);
	if (!strcmp(key->path, "feature.arch"))
		note_name(gatherer->facts, "feature.arch.value", value_member(line, "value"));
	note_value(gatherer, line, key);
}

bool facts_of(const struct loaded_case *loaded, struct facts *facts, struct error *error)
{
	struct fact_gatherer gatherer = { facts, xcalloc(key_count(), sizeof(struct key_facts)),
					  xcalloc(key_count(), sizeof(uint64_t)), 0 };
	bool ok;

	*facts = (struct facts){ 0 };
	ok = case_visit_lines(loaded, note_line, &gatherer, error);
	for (size_t i = 0; i < key_count(); i++) {
		gatherer.by_index[i].key = key_at(i);
		if (gatherer.by_index[i].lines)
			APPEND(facts->keys, facts->key_count) = gatherer.by_index[i];
	}
	free(gatherer.by_index);
	free(gatherer.last_line);
	return ok;
}

const struct key_facts *facts_find(const struct facts *facts, const struct key *key)
{
	for (size_t i = 0; i < facts->key_count; i++)
		if (facts->keys[i].key == key)
			return &facts->keys[i];
	return NULL;
}

void facts_release(struct facts *facts)
{
	free(facts->keys);
	words_release(&facts->named);
	*facts = (struct facts){ 0 };
}

file_bits *test_table_new_set(struct test_table *table)
{
	size_t size = table->set_length * sizeof(file_bits);

	return memset(arena_take(&table->arena, size), 0, size);
}

static void add_twins(file_bits *set, size_t case_index)
{
	for_each_order(order)
		add_file(set, ORDER_COUNT * case_index + order);
}

/* Adds the test and its denial. */
PRINTF_LIKE(4, 5)
static void add_test(struct test_table *table, const file_bits *holds, unsigned cost,
		     const char *format, ...)
{
	file_bits *fails = test_table_new_set(table);
	char text[256] = "!";
	const char *denial;
	va_list args;

	va_start(args, format);
	vsnprintf(text + 1, sizeof(text) - 1, format, args);
	va_end(args);
	denial = arena_copy(&table->arena, text, strlen(text));
	for (size_t i = 0; i < table->set_length; i++)
		fails[i] = ~holds[i];
	if (table->file_count % 64)
		fails[table->file_count / 64] &= low_bits((unsigned)(table->file_count % 64));
	APPEND(table->tests, table->count) = (struct candidate_test){ denial + 1, cost, holds };
	APPEND(table->tests, table->count) = (struct candidate_test){ denial, cost + 1, fails };
}

/* One key in every case, in each of which it may be NULL. */
struct key_column {
	struct test_table *table;
	const struct key_facts **cases;
};

static const file_bits *files_where(struct key_column column, char relation, uint64_t number)
{
	file_bits *set = test_table_new_set(column.table);

	for (size_t i = 0; i < column.table->file_count / ORDER_COUNT; i++) {
		const struct key_facts *facts = column.cases[i];

		if (facts && (relation == '#' ? facts->lines >= number :
			      relation == '&' ? (facts->bits & number) != 0 :
						facts->largest > number))
			add_twins(set, i);
	}
	return set;
}

/* The smallest of the cases' largest values that is above `floor`; 0 if there is none. */
static uint64_t next_threshold(struct key_column column, uint64_t floor)
{
	uint64_t next = 0;

	for (size_t i = 0; i < column.table->file_count / ORDER_COUNT; i++)
		if (column.cases[i] && column.cases[i]->largest > floor &&
		    (!next || column.cases[i]->largest < next))
			next = column.cases[i]->largest;
	return next;
}

/* Of other numbers, such as an address, a decoder is only likely to mind whether they are 0. */
static bool is_enumeration(const struct key *key)
{
	return find_name(NAMES("type", "version", "size", "number", "precise_ip"), key->name) >= 0;
}

static void add_number_tests(struct key_column column, const struct key *key)
{
	unsigned cost = key->parent == key_find("attr") ? COST_OF_ATTR_VALUE : COST_OF_VALUE;
	uint64_t threshold = 0;

	for (unsigned count = 0; !count || (threshold && count < MOST_THRESHOLDS); count++) {
		add_test(column.table, files_where(column, '>', threshold), cost, "%s>%" PRIu64,
			 key->path, threshold);
		threshold = is_enumeration(key) ? next_threshold(column, threshold) : 0;
	}
	for (uint64_t bit = find_name(layout_masks, key->path) >= 0; bit; bit <<= 1)
		add_test(column.table, files_where(column, '&', bit), cost, "%s&0x%" PRIx64,
			 key->path, bit);
}

static void add_key_tests(struct key_column column, const struct key *key)
{
	bool is_line = key->parent == key_root() || key->parent == key_find("feature");

	add_test(column.table, files_where(column, '#', 1),
		 is_line || key->parent == key_find("sample") ? COST_OF_LINE : COST_OF_FIELD, "%s",
		 key->path);
	if (is_line)
		add_test(column.table, files_where(column, '#', 2), COST_OF_COUNT, "%s#2",
			 key->path);
	if (key->type == VALUE_NUMBER)
		add_number_tests(column, key);
}

/* Each case has its keys in the order of their indexes, so one pass through each finds them all. */
static void add_tests_of_keys(struct test_table *table, const struct facts *cases, size_t count)
{
	struct key_column column = { table, xcalloc(count, sizeof(struct key_facts *)) };
	size_t *next = xcalloc(count, sizeof(*next));

	for (size_t index = 1; index < key_count(); index++) {
		for (size_t i = 0; i < count; i++) {
			bool has = next[i] < cases[i].key_count &&
				   cases[i].keys[next[i]].key->index == index;

			column.cases[i] = has ? &cases[i].keys[next[i]++] : NULL;
		}
		add_key_tests(column, key_at(index));
	}
	free(next);
	free(column.cases);
}

static void add_named_tests(struct test_table *table, const struct facts *cases, size_t count)
{
	struct words done = { 0 };

	for (size_t first = 0; first < count; first++) {
		for (size_t at = 0; at < cases[first].named.count; at++) {
			const char *test = cases[first].named.words[at];
			bool is_form = !strncmp(test, "file.", strlen("file."));
			file_bits *holds;

			if (words_have(&done, test))
				continue;
			words_add(&done, test);
			holds = test_table_new_set(table);
			for (size_t i = first; i < count; i++)
				if (words_have(&cases[i].named, test))
					add_twins(holds, i);
			add_test(table, holds, is_form ? COST_OF_FORM : COST_OF_FIELD, "%s", test);
		}
	}
	words_release(&done);
}

static int compare_plainness(const struct candidate_test *a, const struct candidate_test *b)
{
	return COMPARE(a->cost, b->cost)			 ?:
		       COMPARE(strlen(a->text), strlen(b->text)) ?:
								   strcmp(a->text, b->text);
}

static int compare_tests(const void *left, const void *right, void *size)
{
	const struct candidate_test *a = left, *b = right;
	int by_files = memcmp(a->holds, b->holds, *(size_t *)size);

	return by_files ? by_files : compare_plainness(a, b);
}

/* With a size of 0 the tests are sorted by plainness, which is the same on every host. */
static void drop_equivalent_tests(struct test_table *table, const struct words *unwanted)
{
	size_t size = table->set_length * sizeof(file_bits), kept = 0;

	qsort_r(table->tests, table->count, sizeof(*table->tests), compare_tests, &size);
	for (size_t i = 0; i < table->count; i++)
		if ((!kept ||
		     memcmp(table->tests[kept - 1].holds, table->tests[i].holds, size) != 0) &&
		    !words_have(unwanted, table->tests[i].text))
			table->tests[kept++] = table->tests[i];
	table->count = kept;
	size = 0;
	qsort_r(table->tests, table->count, sizeof(*table->tests), compare_tests, &size);
}

struct test_table test_table_of(const struct facts *cases, size_t count,
				const struct words *unwanted)
{
	struct test_table table = { .file_count = ORDER_COUNT * count,
				    .set_length = (ORDER_COUNT * count + 63) / 64 };

	for_each_order(order) {
		file_bits *holds = test_table_new_set(&table);

		for (size_t i = 0; i < count; i++)
			add_file(holds, ORDER_COUNT * i + order);
		add_test(&table, holds, COST_OF_ORDER, "file.order=%s", order_name(order));
	}
	add_named_tests(&table, cases, count);
	add_tests_of_keys(&table, cases, count);
	drop_equivalent_tests(&table, unwanted);
	return table;
}

void test_table_release(struct test_table *table)
{
	free(table->tests);
	arena_release(&table->arena);
	*table = (struct test_table){ 0 };
}
