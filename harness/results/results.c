#include "harness/results/results.h"

#include <sha2.h>
#include <stdlib.h>

const char *const shape_names[SHAPE_COUNT] = {
	[SHAPE_VALUE] = "value",   [SHAPE_NOTHING] = "nothing", [SHAPE_LINE] = "line",
	[SHAPE_OBJECT] = "object", [SHAPE_ARRAY] = "array",
};

const char *const verdict_names[VERDICT_COUNT] = {
	[VERDICT_NOT_RUN] = "not-run",	   [VERDICT_PASS] = "pass",
	[VERDICT_NOT_SHOWN] = "not-shown", [VERDICT_WRONG] = "wrong",
	[VERDICT_REFUSED] = "refused",	   [VERDICT_CRASH] = "crash",
	[VERDICT_TIMEOUT] = "timeout",	   [VERDICT_GARBLED] = "garbled",
};

const char *const unshown_names[UNSHOWN_COUNT] = {
	[UNSHOWN_UNSTATED] = "unstated",
	[UNSHOWN_UNSUPPORTED] = "unsupported",
	[UNSHOWN_MAY_REFUSE] = "may-refuse",
	[UNSHOWN_CONTROL_FAILED] = "control-failed",
	[UNSHOWN_UNDECLARED] = "undeclared",
	[UNSHOWN_NOT_PRINTED] = "not-printed",
	[UNSHOWN_PARTLY_PRINTED] = "partly-printed",
	[UNSHOWN_NO_VALUE] = "no-value",
	[UNSHOWN_UNSUITED] = "unsuited",
	[UNSHOWN_UNPROVEN] = "unproven",
	[UNSHOWN_UNSTEADY] = "unsteady",
};

const char *const class_names[CLASS_COUNT] = {
	[CLASS_NONE] = "none",
	[CLASS_BYTE_ORDER] = "byte-order",
	[CLASS_BOTH_ORDERS] = "both-orders",
	[CLASS_NEWER_FORMAT] = "newer-format",
	[CLASS_THEORETICAL] = "theoretical",
	[CLASS_DAMAGED] = "damaged",
};

const char *const dependence_names[DEPENDENCE_COUNT] = {
	[DEPENDENCE_UNKNOWN] = "unknown",
	[ORDER_DEPENDENT] = "order-dependent",
	[ORDER_INDEPENDENT] = "order-independent",
};

const char *const change_names[CHANGE_COUNT] = {
	[CHANGE_NONE] = "none",		  [CHANGE_NEW] = "new",
	[CHANGE_UNCOVERED] = "uncovered", [CHANGE_LOST] = "lost",
	[CHANGE_FIXED] = "fixed",	  [CHANGE_ALTERED] = "changed",
	[CHANGE_SAME] = "still failing",  [CHANGE_UNKNOWN] = "not comparable",
};

const char *const difference_names[DIFFERENCE_COUNT] = {
	[DIFFERENCE_NONE] = "none",	  [DIFFERENCE_LINES] = "lines",
	[DIFFERENCE_LENGTH] = "length",	  [DIFFERENCE_MISSING] = "missing",
	[DIFFERENCE_SURPLUS] = "surplus", [DIFFERENCE_ENDING] = "ending",
};

const char *const stop_names[STOP_KIND_COUNT] = {
	[NOT_STOPPED] = "none",
	[STOPPED_BY_INTERRUPT] = "interrupt",
	[STOPPED_BY_DECODER] = "decoder",
	[STOPPED_BY_SETUP] = "setup",
};

const char *const authority_names[AUTHORITY_COUNT] = {
	[AUTHORITY_LISTING] = "listing",
	[AUTHORITY_REFERENCE] = "reference",
	[AUTHORITY_TWIN] = "twin",
	[AUTHORITY_BUILD] = "build",
};

void miss_release(struct miss *miss)
{
	free(miss->field);
	free(miss->place);
	free(miss->sum);
	words_release(&miss->expected_lines);
	words_release(&miss->got_lines);
	free(miss->expected.text);
	free(miss->got.text);
	free(miss->cause);
	free(miss->defect);
	free(miss->within);
}

void file_result_release(struct file_result *file)
{
	for (size_t i = 0; i < file->miss_count; i++)
		miss_release(&file->misses[i]);
	free(file->misses);
	words_release(&file->commands);
	words_release(&file->errors);
	words_release(&file->unseen);
	for (size_t i = 0; i < file->partial_count; i++)
		free(file->partial[i].field);
	free(file->partial);
	free(file->detail);
	free(file->when);
	free(file->cause);
	free(file->defect);
	free(file->reason);
	*file = (struct file_result){ 0 };
}

void case_result_release(struct case_result *result)
{
	for_each_order(order)
		file_result_release(&result->files[order]);
	free(result->name);
	free(result->why);
	free(result->subject);
	words_release(&result->focus);
	*result = (struct case_result){ 0 };
}

static void bit_map_release(struct bit_map *map)
{
	for (size_t i = 0; i < map->wire_count; i++)
		free(map->wires[i].field);
	free(map->wires);
	free(map->word);
}

void results_forget_causes(struct results *results)
{
	for (size_t i = 0; i < results->cause_count; i++) {
		free(results->causes[i].id);
		free(results->causes[i].sentence);
	}
	for (size_t i = 0; i < results->bit_map_count; i++)
		bit_map_release(&results->bit_maps[i]);
	free(results->causes);
	free(results->bit_maps);
	results->causes = NULL;
	results->bit_maps = NULL;
	results->cause_count = results->bit_map_count = 0;
}

void results_release(struct results *results)
{
	for (size_t i = 0; i < results->case_count; i++)
		case_result_release(&results->cases[i]);
	for (size_t i = 0; i < results->evidence_count; i++)
		free(results->evidence[i].field);
	for (size_t i = 0; i < results->bit_source_count; i++) {
		free(results->bit_sources[i].word);
		free(results->bit_sources[i].field);
	}
	for (size_t i = 0; i < results->defect_count; i++) {
		free(results->defects[i].name);
		free(results->defects[i].symptom);
		free(results->defects[i].cause);
		free(results->defects[i].fixed);
		free(results->defects[i].upstream_link);
		free(results->defects[i].upstream_note);
	}
	free(results->defects);
	results_forget_causes(results);
	words_release(&results->stale);
	words_release(&results->lost_fields);
	words_release(&results->refused_parts);
	free(results->notice);
	free(results->tool);
	free(results->cases);
	free(results->evidence);
	free(results->bit_sources);
	free(results->decoder);
	free(results->decoder_version);
	free(results->adapter);
	words_release(&results->command);
	free(results->other_build);
	free(results->target);
	free(results->emulator);
	words_release(&results->shown);
	free(results->corpus);
	free(results->rerun.start);
	free(results->rerun.options);
	free(results->rerun.command);
	free(results->stopped.reason);
	free(results->baseline_target);
	free(results->baseline_version);
	free(results->baseline);
	*results = (struct results){ 0 };
}

bool verdict_is_failure(enum verdict verdict)
{
	return verdict != VERDICT_PASS && verdict != VERDICT_NOT_SHOWN;
}

bool file_has_failed(const struct file_result *file)
{
	return file->verdict != VERDICT_NOT_RUN && verdict_is_failure(file->verdict);
}

bool file_is_excused_refusal(const struct file_result *file)
{
	return file->unshown == UNSHOWN_UNSUPPORTED || file->unshown == UNSHOWN_MAY_REFUSE;
}

bool file_shows_some_focus(const struct file_result *file)
{
	return file->verdict == VERDICT_PASS ||
	       (file->verdict == VERDICT_NOT_SHOWN && file->partly);
}

const char *file_standing(const struct file_result *file)
{
	if (file->change == CHANGE_SAME)
		return "known";
	if (file->change == CHANGE_FIXED && !verdict_is_failure(file->verdict))
		return "unexpected-pass";
	return file->listed || file->change == CHANGE_LOST ? "changed" : NULL;
}

bool file_fails_run(const struct file_result *file)
{
	if (!file->selected || file->is_later)
		return false;
	return file->change ? file->change != CHANGE_SAME : verdict_is_failure(file->verdict);
}

bool miss_is_absence(const struct miss *miss)
{
	return miss->got.shape == SHAPE_NOTHING || miss->expected.shape == SHAPE_NOTHING;
}

const struct miss *file_miss(const struct file_result *file, const char *field)
{
	for (size_t i = 0; i < file->miss_count; i++)
		if (!strcmp(file->misses[i].field, field))
			return &file->misses[i];
	return NULL;
}

const struct partial_field *file_partial(const struct file_result *file, const char *field)
{
	for (size_t i = 0; i < file->partial_count; i++)
		if (!strcmp(file->partial[i].field, field))
			return &file->partial[i];
	return NULL;
}

uint64_t file_unprinted(const struct file_result *file, const char *field)
{
	const struct partial_field *partial = file_partial(file, field);

	return partial ? partial->unprinted : 0;
}

bool path_covers(const char *path, const char *other)
{
	size_t length = strlen(path);

	return !strncmp(path, other, length) && (!other[length] || other[length] == '.');
}

bool file_has_unseen(const struct file_result *file, const char *field)
{
	for (size_t i = 0; i < file->unseen.count; i++)
		if (path_covers(file->unseen.words[i], field))
			return true;
	return false;
}

bool file_has_miss_around(const struct file_result *file, const char *field)
{
	for (size_t i = 0; i < file->miss_count; i++)
		if (path_covers(file->misses[i].field, field) &&
		    strcmp(file->misses[i].field, field) != 0)
			return true;
	return false;
}

void results_add_title(struct buffer *out, const struct results *results)
{
	buffer_add_string(out, results->decoder ? results->decoder : "a decoder");
	if (results->decoder_version)
		buffer_printf(out, " %s", results->decoder_version);
	if (results->target)
		buffer_printf(out, " on %s", results->target);
	if (results->target_stated)
		buffer_add_string(out, " (as stated, not emulated)");
}

const char *results_unit(const struct results *results)
{
	return results->authority >= AUTHORITY_TWIN ? "line" : "value";
}

const struct case_result *results_case(const struct results *results, const char *name)
{
	for (size_t i = 0; i < results->case_count; i++)
		if (!strcmp(results->cases[i].name, name))
			return &results->cases[i];
	return NULL;
}

const struct test_case *case_of_result(const struct case_result *result,
				       const struct test_case *cases, size_t count)
{
	if (result->position < count && !strcmp(cases[result->position].name, result->name))
		return &cases[result->position];
	for (size_t i = 0; i < count; i++)
		if (!strcmp(cases[i].name, result->name))
			return &cases[i];
	return NULL;
}

bool focus_meets(const struct case_result *result, struct span path)
{
	for (size_t i = 0; i < result->focus.count; i++) {
		const char *key = result->focus.words[i];
		size_t length = strcspn(key, "*"), common = MIN(length, path.size);

		if (!strncmp(key, (const char *)path.bytes, common) &&
		    (length == path.size || key[common] == '*' || key[common] == '.'))
			return true;
	}
	return false;
}

struct span case_area(const struct case_result *result)
{
	return (struct span){ (const uint8_t *)result->name, strcspn(result->name, "/") };
}

const struct cause *results_cause(const struct results *results, const char *id)
{
	for (size_t i = 0; id && i < results->cause_count; i++)
		if (!strcmp(results->causes[i].id, id))
			return &results->causes[i];
	return NULL;
}

const struct known_defect *results_defect(const struct results *results, const char *name)
{
	for (size_t i = 0; name && i < results->defect_count; i++)
		if (!strcmp(results->defects[i].name, name))
			return &results->defects[i];
	return NULL;
}

const char *results_add_cause(struct results *results, struct cause cause)
{
	const struct cause *same = results_cause(results, cause.id);

	if (!same) {
		APPEND(results->causes, results->cause_count) = cause;
		return cause.id;
	}
	free(cause.id);
	free(cause.sentence);
	return same->id;
}

uint64_t short_digest(struct span bytes)
{
	char hex[SHA256_DIGEST_STRING_LENGTH];

	SHA256Data(bytes.bytes, bytes.size, hex);
	hex[2 * sizeof(uint64_t)] = 0;
	return strtoull(hex, NULL, 16);
}

void tally_add(struct tally *tally, const struct file_result *file)
{
	if (!file->selected)
		return;
	tally->total++;
	tally->verdicts[file->verdict]++;
	tally->changes[file->change]++;
	tally->unshown[file->unshown] += file->verdict == VERDICT_NOT_SHOWN;
	tally->classes[file->failure_class]++;
	tally->later_files += file->is_later;
	tally->later_failures += file->is_later && verdict_is_failure(file->verdict);
	tally->partly_shown += file->verdict == VERDICT_NOT_SHOWN && file->partly;
	tally->failing += file_fails_run(file);
	tally->compared += file->compared;
}

struct tally results_tally(const struct results *results, bool damaged)
{
	struct tally tally = { 0 };

	for (size_t i = 0; i < results->case_count; i++)
		if (results->cases[i].damaged == damaged)
			for_each_order(order)
				tally_add(&tally, &results->cases[i].files[order]);
	return tally;
}

struct tally results_tally_all(const struct results *results)
{
	struct tally tally = { 0 };

	for (size_t i = 0; i < results->case_count; i++)
		for_each_order(order)
			tally_add(&tally, &results->cases[i].files[order]);
	return tally;
}

bool results_have_pass(const struct results *results)
{
	struct tally intact = results_tally(results, false);
	struct tally counted = intact.total ? intact : results_tally(results, true);

	return counted.verdicts[VERDICT_PASS] || (results->baseline && counted.partly_shown);
}

bool results_conform(const struct results *results)
{
	return !results_tally_all(results).failing && !results_are_worse(results);
}

bool results_are_worse(const struct results *results)
{
	struct tally all = results_tally_all(results);

	return all.failing > all.changes[CHANGE_FIXED] + all.changes[CHANGE_ALTERED] ||
	       results->stale.count || results->lost_fields.count || results->stopped.kind ||
	       !results_have_pass(results);
}
