/*
 * Prints the rows that suite/history/core.def lacks. The core must have a case that catches:
 *
 *  - each field that is dropped, or exchanged with the next;
 *  - each defect that one of the given baselines lists;
 *  - a fault in each field of a sample, and in nothing else, since a tool that is judged by its
 *    output passes a case only if it shows all of the focus;
 *  - a fault in each way of storing a file, in each area, and with samples that lie in a mapping.
 *
 * Of the cases that could be added, the one that catches the most goes first.
 */
#include <stdio.h>
#include <stdlib.h>

#include "harness/conditions/facts.h"
#include "harness/store/baseline.h"
#include "tests/support/mutation.h"

struct candidate {
	const struct test_case *test_case;
	struct words catches;
	bool is_real, may_be_refused;
};

static void try_mutants(struct candidate *candidate, const struct value *line,
			const struct key *parent)
{
	static const enum mutation mutations[] = { DROPPED, EXCHANGED };
	SCOPED(arena) arena = { 0 };

	for_each_key(key, parent) {
		try_mutants(candidate, line, key);
		for (size_t i = 0; i < ARRAY_SIZE(mutations); i++) {
			const struct mutant mutant = { key, mutations[i], 0 };
			AUTO_FREE char *name =
				xasprintf("%s %s", key->path, mutation_names[mutations[i]]);

			arena_reset(&arena);
			if (mutants_of(key, mutations[i]) &&
			    !words_have(&candidate->catches, name) &&
			    mutate(&mutant, value_add_copy(&arena, NULL, NULL, line),
				   key_of_line(line), &arena))
				words_add(&candidate->catches, name);
		}
	}
}

struct line_survey {
	struct candidate *candidate;
	unsigned *lines; /* by key */
};

/* A few lines of each kind catch what all of them would, far sooner. */
static void survey_line(void *context, const struct value *line)
{
	struct line_survey *survey = context;
	const struct key *key = key_of_line(line);

	if (key && survey->lines[key->index]++ < 40)
		try_mutants(survey->candidate, line, key);
}

static void note_focus(struct candidate *candidate, const struct loaded_case *loaded, bool mapped)
{
	const struct key *only = NULL;
	size_t count = 0;

	for_each_selected(field, &loaded->focus) {
		only = field;
		count++;
	}
	if (count == 1 && key_line(only) == key_find("sample"))
		words_take(&candidate->catches,
			   xasprintf("%s alone%s", only->path, mapped ? ", mapped" : ""));
}

static bool survey_case(struct candidate *candidate, struct error *error)
{
	const char *name = candidate->test_case->name;
	AUTO_FREE unsigned *lines = xcalloc(key_count(), sizeof(*lines));
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	SCOPED(facts) facts = { 0 };

	if (!case_load(candidate->test_case, &loaded, error))
		return false;
	words_take(&candidate->catches, xasprintf("the area %.*s", (int)strcspn(name, "/"), name));
	candidate->is_real = loaded.level == LEVEL_REAL;
	candidate->may_be_refused = loaded.expect != EXPECT_VALUES;
	if (case_is_damaged(&loaded))
		return true;
	if (!facts_of(&loaded, &facts, error))
		return false;
	for (size_t i = 0; i < facts.named.count; i++)
		if (candidate->is_real && strstr(facts.named.words[i], "file.form.") &&
		    !strstr(facts.named.words[i], "habits") &&
		    !strstr(facts.named.words[i], "offset"))
			words_add(&candidate->catches, facts.named.words[i]);
	if (loaded.recorded)
		words_take(&candidate->catches,
			   xasprintf("a recording on %s",
				     value_string_of(loaded.recorded, "machine")));
	else
		note_focus(candidate, &loaded, strstr(name, "/mapped-"));
	/* A real recording is judged on its focus alone. */
	return loaded.recorded ||
	       case_visit_lines(&loaded, survey_line, &(struct line_survey){ candidate, lines },
				error);
}

static bool note_defects(struct candidate *candidates, size_t count, const char *path,
			 struct error *error)
{
	SCOPED(baseline) baseline = { 0 };

	if (!baseline_read_file(&baseline, path, error))
		return false;
	for (size_t at = 0; at < baseline.parts->entry_count; at++) {
		const struct baseline_entry *entry = &baseline.parts->entries[at];
		AUTO_FREE char *name = xasprintf("%s in %s", entry->reason, path);

		for (size_t i = 0; i < count; i++)
			if (!strcmp(candidates[i].test_case->name, entry->case_name))
				words_add_once(&candidates[i].catches, name);
	}
	return true;
}

/* What it catches is then wanted of no other. */
static void take(struct candidate *candidates, size_t count, struct candidate *taken)
{
	SCOPED(words) caught = taken->catches;

	taken->catches = (struct words){ 0 };
	for (size_t i = 0; i < count; i++) {
		SCOPED(words) before = candidates[i].catches;

		candidates[i].catches = (struct words){ 0 };
		for (size_t at = 0; at < before.count; at++)
			if (!words_have(&caught, before.words[at]))
				words_add(&candidates[i].catches, before.words[at]);
	}
}

/* A case that a decoder may refuse is taken only for what no other catches. */
static size_t merit_of(const struct candidate *candidate)
{
	if (!candidate->catches.count || candidate->may_be_refused)
		return candidate->catches.count > 0;
	return 2 * candidate->catches.count + candidate->is_real;
}

static void complete(struct candidate *candidates, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (candidates[i].test_case->core)
			take(candidates, count, &candidates[i]);
	for (;;) {
		struct candidate *best = candidates;

		for (size_t i = 0; i < count; i++)
			if (merit_of(&candidates[i]) > merit_of(best))
				best = &candidates[i];
		if (!merit_of(best))
			return;
		printf("CORE(\"%s\")\n", best->test_case->name);
		take(candidates, count, best);
	}
}

int main(int argc, char **argv)
{
	size_t case_count, count = 0;
	const struct test_case *cases = suite_cases(&case_count);
	AUTO_FREE struct candidate *candidates = xcalloc(case_count, sizeof(*candidates));
	struct error error = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < case_count; i++) {
		if (!cases[i].committed)
			continue;
		candidates[count].test_case = &cases[i];
		ok = survey_case(&candidates[count++], &error);
	}
	for (int i = 1; ok && i < argc; i++)
		ok = note_defects(candidates, count, argv[i], &error);
	if (ok)
		complete(candidates, count);
	else
		fprintf(stderr, "complete-core: %s\n", error.message);
	return error.status;
}
