#include "harness/diagnose/defects.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "harness/diagnose/hypotheses.h"

/* One case's failures, while they are named. */
struct naming {
	struct results *results;
	const struct catalogue *catalogue;
	struct condition_answer *answers; /* for each of the catalogue's conditions */
};

static bool has_word(const struct words *command, const char *glob)
{
	for (size_t i = 0; i < command->count; i++)
		if (!fnmatch(glob, command->words[i], 0))
			return true;
	return false;
}

static bool fits_command(const char *globs, const struct words *command)
{
	SCOPED(words) wanted = { 0 };

	words_add_pieces(&wanted, globs, " ");
	for (size_t i = 0; i < wanted.count; i++)
		if (!has_word(command, wanted.words[i]))
			return false;
	return true;
}

static bool fits_decoder(const struct defect_rule *rule, const struct results *run)
{
	return (glob_list_matches(rule->decoders, run->decoder) ||
		(run->adapter && glob_list_matches(rule->decoders, run->adapter))) &&
	       (!rule->command || fits_command(rule->command, &run->command));
}

static bool knows_decoder(const struct catalogue *catalogue, const struct results *run)
{
	for (size_t i = 0; i < catalogue->defect_count; i++)
		for (size_t at = 0; at < catalogue->defects[i].rule_count; at++)
			if (fits_decoder(&catalogue->defects[i].rules[at], run))
				return true;
	return false;
}

/* A rule that does not say how explains only wrong values, and none that are lost or invented. */
static bool fits_how(const char *stated, const struct miss *miss)
{
	const char *how = stated ? stated : "value,lines";

	if (miss->difference)
		return glob_list_matches(how, difference_names[miss->difference]);
	if (miss->got.shape == SHAPE_NOTHING)
		return glob_list_matches(how, "missing");
	if (miss->expected.shape == SHAPE_NOTHING)
		return glob_list_matches(how, "surplus");
	if (glob_list_matches(how, miss->got.shape == SHAPE_ARRAY ? "length" : "value"))
		return true;
	for (unsigned mistake = 0; mistake < MISTAKE_COUNT; mistake++)
		if ((miss->fits & MISTAKE(mistake)) &&
		    glob_list_matches(how, hypotheses[mistake].id))
			return true;
	return false;
}

static bool fits_lines(const regex_t *lines, const struct miss *miss)
{
	for (size_t i = 0; lines && i < miss->expected_lines.count; i++)
		if (regexec(lines, miss->expected_lines.words[i], 0, NULL, 0))
			return false;
	return true;
}

static bool fits_miss(const struct defect_rule *rule, const struct miss *miss)
{
	return glob_list_matches(rule->fields, miss->field) && fits_how(rule->how, miss) &&
	       fits_lines(rule->lines, miss) &&
	       (!miss->difference || glob_list_matches(rule->held_to ? rule->held_to : "twin",
						       authority_names[miss->authority]));
}

/* A defect of one twin does not explain a failure that the other has too. */
static bool fits_twin(const char *twins, const struct results *run, enum byte_order order,
		      enum dependence dependence)
{
	return !twins || (dependence != ORDER_INDEPENDENT &&
			  (glob_list_matches(twins, order_name(order)) ||
			   glob_list_matches(twins, order == run->native ? "native" : "foreign")));
}

static bool fits_words(const regex_t *says, const struct file_result *file)
{
	for (size_t i = 0; says && i < file->errors.count; i++)
		if (!regexec(says, file->errors.words[i], 0, NULL, 0))
			return true;
	return !says || (file->detail && !regexec(says, file->detail, 0, NULL, 0));
}

/* `miss` is NULL for a failure that has none. */
static bool fits_rule(const struct naming *naming, const struct defect_rule *rule,
		      const struct file_result *file, enum byte_order order,
		      const struct miss *miss)
{
	const struct results *run = naming->results;

	if (!rule->fields != !miss || !naming->answers[rule->condition].holds[order] ||
	    !fits_decoder(rule, run) || !glob_list_matches(rule->targets, run->target))
		return false;
	return glob_list_matches(rule->classes,
				 class_names[miss ? miss->failure_class : file->failure_class]) &&
	       fits_twin(rule->twins, run, order, miss ? miss->dependence : file->dependence) &&
	       fits_words(rule->says, file) &&
	       (miss ? fits_miss(rule, miss) :
		       glob_list_matches(rule->verdicts, verdict_names[file->verdict]));
}

/* What looks like a mended defect in a later version is a new one, and must not be passed over. */
static bool is_mended(const struct defect *defect, const char *version)
{
	return defect->fixed && version && strverscmp(version, defect->fixed) >= 0;
}

static char *copy_if_any(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

static char *note_defect(struct results *results, const struct defect *defect)
{
	if (!results_defect(results, defect->name))
		APPEND(results->defects, results->defect_count) = (struct known_defect){
			.name = xstrdup(defect->name),
			.symptom = xstrdup(defect->symptom),
			.cause = xstrdup(defect->cause),
			.fixed = copy_if_any(defect->fixed),
			.supplied = defect->supplied,
			.upstream = defect->upstream,
			.upstream_link = copy_if_any(defect->upstream_link),
			.upstream_note = copy_if_any(defect->upstream_note),
		};
	return xstrdup(defect->name);
}

/* Returns the name of the first defect that fits, to be freed, or NULL. */
static char *find_defect(const struct naming *naming, const struct file_result *file,
			 enum byte_order order, struct miss *miss)
{
	const struct catalogue *catalogue = naming->catalogue;

	for (size_t i = 0; i < catalogue->defect_count; i++) {
		const struct defect *defect = &catalogue->defects[i];

		if (is_mended(defect, naming->results->decoder_version))
			continue;
		for (size_t at = 0; at < defect->rule_count; at++) {
			if (!fits_rule(naming, &defect->rules[at], file, order, miss))
				continue;
			if (miss)
				miss->varies |= defect->rules[at].varies;
			return note_defect(naming->results, defect);
		}
	}
	return NULL;
}

/* A name from a user's catalogue stays when a stored run is read without that catalogue. */
static void name_failure(const struct naming *naming, struct file_result *file,
			 enum byte_order order, struct miss *miss)
{
	char **name = miss ? &miss->defect : &file->defect;
	const struct known_defect *old = results_defect(naming->results, *name);

	if (old && old->supplied && !catalogue_find(naming->catalogue, old->name))
		return;
	free(*name);
	*name = find_defect(naming, file, order, miss);
}

/* A file has its first miss's defect, but only if each of its misses has one. */
static void name_file(const struct naming *naming, struct file_result *file, enum byte_order order)
{
	bool all = true;

	if (!file->miss_count) {
		name_failure(naming, file, order, NULL);
		return;
	}
	for (size_t i = 0; i < file->miss_count; i++) {
		name_failure(naming, file, order, &file->misses[i]);
		all = all && file->misses[i].defect;
	}
	free(file->defect);
	file->defect = all ? copy_if_any(file->misses[0].defect) : NULL;
}

static bool name_case(struct naming *naming, struct case_result *result,
		      const struct test_case *test_case, struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	bool ok = case_load(test_case, &loaded, error) &&
		  conditions_test(naming->catalogue->conditions, naming->catalogue->condition_count,
				  &loaded, naming->answers, error);

	for_each_order(order)
		if (ok && result->files[order].failure_class)
			name_file(naming, &result->files[order], order);
	return ok;
}

/* Merged shards must list them as one run would. */
static int compare_names(const void *left, const void *right)
{
	const struct known_defect *a = left, *b = right;

	return strcmp(a->name, b->name);
}

bool name_defects(struct results *results, const struct catalogue *catalogue,
		  const struct test_case *cases, size_t count, struct error *error)
{
	struct naming naming = { results, catalogue, NULL };
	bool ok = true;

	if (!knows_decoder(catalogue, results))
		return true;
	naming.answers = xcalloc(catalogue->condition_count, sizeof(*naming.answers));
	for (size_t i = 0; ok && i < results->case_count; i++) {
		struct case_result *result = &results->cases[i];
		const struct test_case *test_case = case_of_result(result, cases, count);

		if (!test_case)
			continue;
		results->catalogued = true;
		if (result->files[ORDER_LE].failure_class || result->files[ORDER_BE].failure_class)
			ok = name_case(&naming, result, test_case, error);
	}
	free(naming.answers);
	SORT(results->defects, results->defect_count, compare_names);
	return ok;
}
