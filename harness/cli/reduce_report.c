#include "harness/cli/reduce_report.h"

#include <sys/stat.h>

#include "generators/base/output.h"
#include "harness/cli/case_source.h"
#include "harness/report/letter.h"
#include "harness/run/passes.h"

/* An ordinary run, so that the report has the cause and the defect that `run` would give. */
static bool judge_listing(const char *directory, struct chosen_decoder *chosen,
			  struct results *results, struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/listing.jsonl", directory);
	struct run_plan plan = { { &chosen->judging, .jobs = 1 }, .catalogue = &chosen->catalogue };
	struct test_case *cases = NULL;
	SCOPED(arena) arena = { 0 };
	bool ok = case_source_list(&(struct case_source){ .listing = path }, &arena, &cases,
				   &plan.schedule.case_count, error);

	plan.schedule.cases = cases;
	results_name_decoder(results, &chosen->judging);
	return ok && run_passes(&plan, results, error);
}

bool write_script(const char *directory, const char *name, struct span text, struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/%s", directory, name);
	struct stat status;

	return write_file(path, text, error) &&
	       ((!stat(path, &status) &&
		 !chmod(path, status.st_mode | (status.st_mode & 0444) >> 2)) ||
		fail_errno(error, EX_IOERR, "%s", path));
}

static bool write_letter(const char *directory, const struct results *results,
			 struct reproducer *reproducer, struct error *error)
{
	const struct symptom *symptom = reproducer->symptom;
	AUTO_FREE char *path = xasprintf("%s/report.txt", directory),
		       *fault = symptom_describe(symptom);
	struct letter letter = {
		.run = results,
		.failure = { results->cases, symptom->order,
			     symptom->field ? file_miss(reproducer->failure, symptom->field) :
					      NULL },
		.tool = reproducer->tool ? reproducer->tool : results->tool,
		.fault = fault,
		.commands = &reproducer->commands,
		.printed = buffer_string(&reproducer->printed),
		.variable = reproducer->variable,
		.needed = &reproducer->local.meanings,
		.script_shows_fault = reproducer->shows_fault,
	};
	SCOPED(buffer) text = { 0 }, hidden = { 0 };

	letter_phrase_symptom(&text, &letter.failure);
	local_values_hide(&reproducer->local, &hidden, buffer_string(&text));
	letter.symptom = buffer_string(&hidden);
	text.size = 0;
	letter_print(&text, &letter);
	return write_file(path, span_of_buffer(&text), error);
}

static char *upstream_link_of(const struct results *results, const struct reproducer *reproducer)
{
	const char *field = reproducer->symptom->field;
	const struct miss *miss = field ? file_miss(reproducer->failure, field) : NULL;
	const struct known_defect *defect =
		results_defect(results, miss ? miss->defect : reproducer->failure->defect);

	return defect && defect->upstream_link ? xstrdup(defect->upstream_link) : NULL;
}

bool write_report_and_script(const char *directory, struct chosen_decoder *chosen,
			     struct reproducer *reproducer, char **upstream_link,
			     struct error *error)
{
	SCOPED(results) results = { 0 };
	bool ok = judge_listing(directory, chosen, &results, error);

	if (ok) {
		reproducer->failure = &results.cases->files[reproducer->symptom->order];
		*upstream_link = upstream_link_of(&results, reproducer);
	}
	ok = ok && reproducer_find(reproducer, error) &&
	     write_script(directory, "reproduce.sh", span_of_buffer(&reproducer->text), error) &&
	     write_letter(directory, &results, reproducer, error);
	reproducer->failure = NULL;
	return ok;
}
