#include "harness/report/checks.h"

#include <stdlib.h>

#include "harness/report/notes.h"
#include "harness/report/phrases.h"

static void add_failure(struct buffer *out, const struct results *run, struct failure failure)
{
	const struct miss *miss = failure.miss;
	const struct cause *cause =
		results_cause(run, miss ? miss->cause : failure_file(&failure)->cause);

	phrase_symptom(out, &failure);
	if (failure_dependence(&failure) != DEPENDENCE_UNKNOWN) {
		buffer_add_string(out, "\n  ");
		phrase_dependence(out, &failure);
	}
	if (miss && miss->byte_count) {
		buffer_add_string(out, "\n  ");
		phrase_bytes(out, miss);
	}
	if (cause)
		buffer_printf(out, "\n  cause: %s", cause->sentence);
	if (run->catalogued && failure_class_of(&failure)) {
		const struct known_defect *defect =
			results_defect(run, miss ? miss->defect : failure_file(&failure)->defect);

		buffer_add_string(out, "\n  defect: ");
		phrase_defect(out, defect);
		if (defect && defect->upstream_link)
			buffer_printf(out, "\n  upstream: %s", defect->upstream_link);
	}
	buffer_add_char(out, '\n');
}

static char *details_of(const struct results *run, struct failure failure)
{
	const struct file_result *file = failure_file(&failure);
	struct buffer out = { 0 };

	if (!file->miss_count)
		add_failure(&out, run, failure);
	for (size_t i = 0; i < file->miss_count; i++) {
		failure.miss = &file->misses[i];
		add_failure(&out, run, failure);
	}
	phrase_outputs(&out, run, &failure);
	phrase_errors(&out, file);
	if (file->failure_class)
		buffer_printf(&out, "class: %s\n", class_names[file->failure_class]);
	if (file->when)
		buffer_printf(&out, "fails when: %s\n", file->when);
	if (file->reason)
		buffer_printf(&out, "baseline: %s\n", file->reason);
	phrase_commands(&out, run, file);
	buffer_add_string(&out, "rerun: ");
	phrase_rerun(&out, run, failure.result->name);
	buffer_add_char(&out, '\n');
	return buffer_detach(&out);
}

static char *summary_of(const struct results *run, struct failure failure)
{
	const struct file_result *file = failure_file(&failure);
	struct buffer out = { 0 };

	if (file->is_later && verdict_is_failure(file->verdict))
		buffer_add_string(&out, "new: ");
	if (file_standing(file))
		buffer_printf(&out, "%s: ", file_standing(file));
	if (file->miss_count)
		failure.miss = &file->misses[0];
	if (file_standing(file) && file->reason)
		buffer_add_string(&out, file->reason);
	else
		phrase_symptom(&out, &failure);
	if (file->verdict == VERDICT_NOT_RUN && run->stopped.kind)
		buffer_printf(&out, ": %s", run->stopped.reason);
	return buffer_detach(&out);
}

static enum check_state state_of(const struct file_result *file)
{
	if (file_fails_run(file))
		return CHECK_FAILED;
	if (verdict_is_failure(file->verdict))
		return CHECK_KNOWN;
	return file->verdict == VERDICT_PASS ? CHECK_PASSED : CHECK_SKIPPED;
}

static struct check check_of_file(const struct results *run, struct failure failure)
{
	const struct file_result *file = failure_file(&failure);
	enum check_state state = state_of(file);
	struct span area = case_area(failure.result);

	return (struct check){
		.name = xasprintf("%s %s.data", failure.result->name, order_name(failure.order)),
		.area = xasprintf("%.*s", (int)area.size, (const char *)area.bytes),
		.damaged = failure.result->damaged,
		.state = state,
		.kind = file_standing(file) ? file_standing(file) : verdict_names[file->verdict],
		.summary = state == CHECK_PASSED ? xstrdup("") : summary_of(run, failure),
		.details = state == CHECK_FAILED ? details_of(run, failure) : xstrdup(""),
	};
}

static struct check check_of_run(const char *name, const char *kind, const char *sentence)
{
	return (struct check){
		.name = xstrdup(name),
		.area = xstrdup("run"),
		.state = CHECK_FAILED,
		.kind = kind,
		.summary = xstrdup(sentence),
		.details = xasprintf("%s\n", sentence),
	};
}

static struct check check_of_lost_fields(const struct results *run)
{
	SCOPED(buffer) text = { 0 };

	phrase_lost_fields(&text, &run->lost_fields, true);
	return check_of_run("no field is lost", "lost-fields", buffer_string(&text));
}

struct checks checks_of(const struct results *run)
{
	struct tally all = results_tally_all(run);
	struct checks checks = { 0 };

	for (size_t i = 0; i < run->case_count; i++)
		for_each_order(order)
			if (run->cases[i].files[order].selected)
				APPEND(checks.list, checks.count) = check_of_file(
					run, (struct failure){ &run->cases[i], order, NULL });
	for (size_t i = 0; i < run->stale.count; i++) {
		AUTO_FREE char *name = xasprintf("stale baseline entry %zu", i + 1);

		APPEND(checks.list, checks.count) =
			check_of_run(name, "stale", run->stale.words[i]);
	}
	if (run->lost_fields.count)
		APPEND(checks.list, checks.count) = check_of_lost_fields(run);
	if (run->stopped.kind && !all.failing)
		APPEND(checks.list, checks.count) =
			check_of_run("the decoder works", "stopped", run->stopped.reason);
	else if (!results_have_pass(run) && !all.failing)
		APPEND(checks.list, checks.count) =
			check_of_run("some file passes", "no-pass", NOTHING_PASSED);
	return checks;
}

void checks_release(struct checks *checks)
{
	for (size_t i = 0; i < checks->count; i++) {
		free(checks->list[i].name);
		free(checks->list[i].area);
		free(checks->list[i].summary);
		free(checks->list[i].details);
	}
	free(checks->list);
	*checks = (struct checks){ 0 };
}
