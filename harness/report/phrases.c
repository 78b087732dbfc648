#include "harness/report/phrases.h"

#include <inttypes.h>

#include "generators/base/text.h"

enum {
	LOST_FIELDS_NAMED = 12,
	OUTPUT_LINES_SHOWN = 3,
	CONDITIONS_SHOWN = 4,
};

void phrase_run(struct buffer *out, const struct results *run)
{
	results_add_title(out, run);
	if (run->emulator)
		buffer_printf(out, " (%s)", run->emulator);
	if (run->authority == AUTHORITY_REFERENCE)
		buffer_add_string(out, ", against the reference decoder's reading");
	else if (run->corpus)
		buffer_printf(out, ", corpus %s", run->corpus);
	if (run->authority == AUTHORITY_TWIN)
		buffer_add_string(out, ", each twin against the other");
	if (run->other_build)
		buffer_printf(out, ", against %s", run->other_build);
	if (run->shard_count)
		buffer_printf(out, ", shard %u/%u", run->shard, run->shard_count);
}

void phrase_conclusion(struct buffer *out, const struct results *run)
{
	struct tally all = results_tally_all(run);
	size_t known = all.changes[CHANGE_SAME];

	buffer_printf(out, "%zu of %zu file%s passed", all.verdicts[VERDICT_PASS], all.total,
		      plural(all.total));
	if (all.failing && !run->baseline)
		buffer_printf(out, ", %zu failed", all.failing);
	if (known)
		buffer_printf(out, ", %zu failed as %s lists", known, run->baseline);
	buffer_printf(out, "; %" PRIu64 " %s%s compared", all.compared, results_unit(run),
		      plural(all.compared));
}

void phrase_symptom(struct buffer *out, const struct failure *failure)
{
	const struct file_result *file = failure_file(failure);
	const struct miss *miss = failure->miss;

	if (!miss) {
		buffer_add_string(out, verdict_names[file->verdict]);
		if (file->detail)
			buffer_printf(out, ": %s", file->detail);
	} else {
		buffer_printf(out, "%s   expected %s, got %s", miss->place, miss->expected.text,
			      miss->got.text);
		if (miss->count > 1)
			buffer_printf(out, "   (and %" PRIu64 " more)", miss->count - 1);
	}
}

const char *phrase_upstream(enum upstream_state state)
{
	static const char *const phrases[UPSTREAM_STATE_COUNT] = {
		[UPSTREAM_UNKNOWN] = "no fix known",
		[UPSTREAM_REPORTED] = "reported upstream",
		[UPSTREAM_POSTED] = "a patch is posted",
		[UPSTREAM_PARTLY_MERGED] = "partly fixed upstream",
		[UPSTREAM_MERGED] = "fixed upstream",
		[UPSTREAM_INTENDED] = "left so upstream",
	};

	return phrases[state];
}

void phrase_defect(struct buffer *out, const struct known_defect *defect)
{
	if (!defect)
		buffer_add_string(out, "new, not in the catalogue");
	else if (defect->fixed)
		buffer_printf(out, "%s, fixed by %s", defect->name, defect->fixed);
	else
		buffer_printf(out, "%s, %s", defect->name, phrase_upstream(defect->upstream));
}

void phrase_dependence(struct buffer *out, const struct failure *failure)
{
	enum byte_order order = other_order(failure->order);
	const struct file_result *twin = &failure->result->files[order];
	const char *how = "is misread differently";

	if (failure_dependence(failure) == ORDER_INDEPENDENT)
		how = "fails alike";
	else if (twin->verdict == VERDICT_PASS)
		how = "passes";
	else if (file_is_excused_refusal(twin))
		how = "is refused, which is excused";
	else if (twin->verdict == VERDICT_NOT_SHOWN)
		how = "does not fail";
	else if (!failure->miss)
		how = "fails differently";
	else if (!file_miss(twin, failure->miss->field))
		how = "has this field right";
	buffer_printf(out, "%s: %s.data %s", dependence_names[failure_dependence(failure)],
		      order_name(order), how);
}

void phrase_bytes(struct buffer *out, const struct miss *miss)
{
	bool packed = miss->width && miss->width < 8 * miss->byte_count;

	buffer_printf(out, "%s at offset %#" PRIx64, packed ? "flag word" : "bytes", miss->offset);
	if (miss->within)
		buffer_printf(out, " of %s", miss->within);
	buffer_add_char(out, ':');
	for (unsigned i = 0; i < miss->byte_count; i++)
		buffer_printf(out, " %02x", miss->bytes[i]);
	if (packed && miss->width == 1)
		buffer_printf(out, "   (bit %u)", miss->shift);
	else if (packed)
		buffer_printf(out, "   (bits %u-%u)", miss->shift, miss->shift + miss->width - 1);
}

void phrase_names(struct buffer *out, char *const *names, size_t count, size_t most)
{
	for (size_t i = 0; i < MIN(count, most); i++)
		buffer_printf(out, "%s%s", i ? ", " : "", names[i]);
	if (count > most)
		buffer_add_string(out, ", ...");
}

void phrase_lost_fields(struct buffer *out, const struct words *lost, bool all)
{
	buffer_printf(out, "the decoder no longer shows %zu field%s: ", lost->count,
		      plural(lost->count));
	phrase_names(out, lost->words, lost->count, all ? SIZE_MAX : LOST_FIELDS_NAMED);
}

void phrase_counts_of_changes(struct buffer *out, const size_t counts[CHANGE_COUNT],
			      enum change last)
{
	for (enum change change = CHANGE_NEW; change <= last; change++)
		buffer_printf(out, "%s%zu %s", change > CHANGE_NEW ? ", " : "", counts[change],
			      change_names[change]);
}

static void add_lines(struct buffer *out, const char *label, const struct words *lines)
{
	for (size_t i = 0; i < MIN(lines->count, (size_t)OUTPUT_LINES_SHOWN); i++)
		buffer_printf(out, "  %s: %s\n", label, lines->words[i]);
}

void phrase_outputs(struct buffer *out, const struct results *run, const struct failure *failure)
{
	bool own = failure->order == run->native, other = failure->order == run->other_native;

	if (!failure->miss || failure->miss->authority != AUTHORITY_BUILD || !run->other_build)
		return;
	buffer_printf(out, "  expected by %s; %s the file's byte order\n", run->other_build,
		      own ? (other ? "both builds have" : "the judged build has") :
			    (other ? "that build has" : "neither build has"));
	add_lines(out, "other build", &failure->miss->expected_lines);
	add_lines(out, "this build ", &failure->miss->got_lines);
}

void phrase_conditions(struct buffer *out, const struct finding *finding, const char *indent)
{
	SCOPED(words) conditions = { 0 };

	for (size_t i = 0; i < finding->failure_count; i++)
		if (failure_file(&finding->failures[i])->when)
			words_add_once(&conditions, failure_file(&finding->failures[i])->when);
	for (size_t i = 0; i < MIN(conditions.count, (size_t)CONDITIONS_SHOWN); i++)
		buffer_printf(out, "%s%s when: %s\n", indent, i ? "   or" : "fails",
			      conditions.words[i]);
	if (conditions.count > CONDITIONS_SHOWN)
		buffer_printf(out, "%s   or under %zu more conditions\n", indent,
			      conditions.count - CONDITIONS_SHOWN);
}

void phrase_recordings(struct buffer *out, const struct results *run, const struct finding *finding,
		       const char *indent)
{
	size_t all = 0;

	for (size_t i = 0; i < run->case_count; i++)
		all += is_recording(&run->cases[i]);
	if (finding->recording_count)
		buffer_printf(out, "%shits %zu of the %zu recording%s from real kernels\n", indent,
			      finding->recording_count, all, plural(all));
}

void phrase_errors(struct buffer *out, const struct file_result *file)
{
	for (size_t i = 0; i < file->errors.count; i++)
		buffer_printf(out, "  stderr: %s\n", file->errors.words[i]);
}

void phrase_commands(struct buffer *out, const struct results *run, const struct file_result *file)
{
	for (size_t i = 0; run->tool && i < file->commands.count; i++) {
		buffer_add_string(out, "  tool: ");
		buffer_add_shell_word(out, run->tool);
		buffer_printf(out, " %s\n", file->commands.words[i]);
	}
}

void phrase_rerun(struct buffer *out, const struct results *run, const char *case_name)
{
	buffer_add_string(out, run->rerun.start ? run->rerun.start : "perfconform run");
	if (case_name) {
		buffer_add_string(out, " --only ");
		buffer_add_shell_word(out, case_name);
	}
	if (run->rerun.command)
		buffer_printf(out, " %s", run->rerun.command);
}
