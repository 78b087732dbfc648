#include "harness/cli/failure_choice.h"

#include "generators/base/suggest.h"
#include "harness/store/stored.h"

const struct cli_option failure_choice_options[] = {
	{ "failures", .value = "FILE", .help = "Take only the cases that fail in this JSON report",
	  STORED_IN(failure_choice, report) },
	{ "defect", .value = "NAME",
	  .help = "With --failures, take only those that show this defect; may be repeated",
	  STORED_IN(failure_choice, defects) },
	{ 0 },
};

static bool check_defect(const struct stored *stored, const char *name, struct error *error)
{
	struct suggestion suggestion = { .typed = name };

	for (const struct results *run = stored->runs; run < stored->runs + stored->count; run++)
		for (size_t i = 0; i < run->defect_count; i++) {
			if (!strcmp(run->defects[i].name, name))
				return true;
			suggestion_offer(&suggestion, run->defects[i].name);
		}
	return fail_unknown(error, "defect", &suggestion);
}

static bool is_chosen(const struct words *defects, const struct file_result *file)
{
	if (!file_has_failed(file))
		return false;
	for (size_t i = 0; i < file->miss_count; i++)
		if (file->misses[i].defect && words_have(defects, file->misses[i].defect))
			return true;
	return !defects->count || (file->defect && words_have(defects, file->defect));
}

static void add_failed_cases(struct words *names, const struct words *defects,
			     const struct results *run)
{
	for (size_t i = 0; i < run->case_count; i++)
		if (is_chosen(defects, &run->cases[i].files[ORDER_LE]) ||
		    is_chosen(defects, &run->cases[i].files[ORDER_BE]))
			words_add(names, run->cases[i].name);
}

bool failure_choice_apply(const struct failure_choice *choice, struct test_case *cases,
			  size_t *count, struct error *error)
{
	SCOPED(stored) stored = { 0 };
	SCOPED(words) failed = { 0 };
	size_t kept = 0;

	if (!choice->report)
		return !choice->defects.count ||
		       fail(error, EX_USAGE, "--defect needs --failures FILE");
	if (!stored_read(&stored, choice->report, error))
		return false;
	for (size_t i = 0; i < choice->defects.count; i++)
		if (!check_defect(&stored, choice->defects.words[i], error))
			return fail_within(error, "%s", choice->report);
	for (size_t i = 0; i < stored.count; i++)
		add_failed_cases(&failed, &choice->defects, &stored.runs[i]);
	for (size_t i = 0; i < *count; i++)
		if (words_have(&failed, cases[i].name))
			cases[kept++] = cases[i];
	*count = kept;
	return kept || fail(error, EX_USAGE, "%s: none of these cases fails there", choice->report);
}
