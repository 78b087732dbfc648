#include "harness/cli/case_choice.h"

#include <fnmatch.h>

#include "generators/base/suggest.h"

static const char *level_choices(size_t index)
{
	return index < LEVEL_COUNT ? level_names[index] : NULL;
}

static bool option_level(const struct cli_option *option, const char *text, void *field,
			 struct error *error)
{
	unsigned level = LEVEL_THEORETICAL;
	bool ok = find_choice(option->choices, text, &level, error);

	*(bool *)field = level == LEVEL_REAL;
	return ok;
}

const struct cli_option case_choice_options[] = {
	{ "core", .help = "Take only the core: few cases, which catch nearly all that the rest do",
	  STORED_IN(case_choice, only_core) },
	{ "only", .value = "GLOB",
	  .help = "Take only the cases that match, such as 'branch/*'; may be repeated",
	  STORED_IN(case_choice, only) },
	{ "skip", .value = "GLOB", .help = "Leave out the cases that match; may be repeated",
	  STORED_IN(case_choice, skip) },
	{ "edition", .value = "N", .help = "Leave out the cases that later editions added",
	  STORED_IN(case_choice, edition), .least = EDITION_FIRST, .most = EDITION_LATEST },
	{ "level", .value = "LEVEL",
	  .help = "With real, leave out the cases that no known writer would make",
	  .parse = option_level, .offset = offsetof(struct case_choice, only_real),
	  .choices = level_choices },
	{ 0 },
};

bool case_patterns_match(const struct words *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!fnmatch(patterns->words[i], name, 0))
			return true;
	return false;
}

bool case_pattern_check(const char *pattern, const struct test_case *cases, size_t count,
			struct error *error)
{
	struct suggestion suggestion = { .typed = pattern };
	SCOPED(arena) areas = { 0 };

	for (size_t i = 0; i < count; i++)
		if (!fnmatch(pattern, cases[i].name, 0))
			return true;
	for (size_t i = 0; i < count; i++) {
		const char *name = cases[i].name;
		size_t length = strcspn(name, "/");
		char *area = arena_take(&areas, length + sizeof("/*"));

		if (name[length] && !strcmp(name + length + 1, pattern)) {
			suggestion.best = name;
			break;
		}
		memcpy(mempcpy(area, name, length), "/*", sizeof("/*"));
		suggestion_offer(&suggestion, area);
		suggestion_offer(&suggestion, name);
	}
	if (suggestion.best)
		fail(error, EX_USAGE, "no case matches '%.200s'; did you mean '%s'?", pattern,
		     suggestion.best);
	else
		fail(error, EX_USAGE, "no case matches '%.200s'; 'perfconform list' names them",
		     pattern);
	return false;
}

static bool check_patterns(const char *option, const struct words *patterns,
			   const struct test_case *cases, size_t count, struct error *error)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (!case_pattern_check(patterns->words[i], cases, count, error))
			return fail_within(error, "%s", option);
	return true;
}

/* A case that cannot be loaded stays, so that running it tells why. */
static bool is_theoretical(const struct test_case *test_case)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };

	return case_load(test_case, &loaded, IGNORED_ERROR) && loaded.level == LEVEL_THEORETICAL;
}

static bool is_chosen(const struct case_choice *choice, const struct test_case *test_case)
{
	return (!choice->only.count || case_patterns_match(&choice->only, test_case->name)) &&
	       !case_patterns_match(&choice->skip, test_case->name) &&
	       (!choice->only_core || test_case->core) &&
	       (!choice->edition || test_case->edition <= choice->edition) &&
	       !(choice->only_real && is_theoretical(test_case));
}

bool case_choice_apply(const struct case_choice *choice, struct test_case *cases, size_t *count,
		       struct error *error)
{
	size_t kept = 0;

	if (!check_patterns("--only", &choice->only, cases, *count, error) ||
	    !check_patterns("--skip", &choice->skip, cases, *count, error))
		return false;
	for (size_t i = 0; i < *count; i++)
		if (is_chosen(choice, &cases[i]))
			cases[kept++] = cases[i];
	*count = kept;
	return kept || fail(error, EX_USAGE, "%s leaves no case",
			    choice->only_core  ? "--core" :
			    choice->skip.count ? "--skip" :
			    choice->only_real  ? "--level" :
						 "--edition");
}
