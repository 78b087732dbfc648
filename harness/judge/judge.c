#include "harness/judge/judge.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/parse.h"
#include "harness/judge/sums.h"

enum {
	EXCERPT_SIZE = 48,
	UNSEEN_NAMED = 8,
};

struct judge {
	enum expectation expect;
	struct comparison comparison;
	struct pairing pairing;
	struct sight *sight;
	struct arena scratch;
	uint64_t line_number;
	bool printed;
	char *garbage;	    /* what is wrong with the first line that is no listing's */
	bool after_garbage; /* more came after that line */
};

struct judge *judge_new(const struct judge_options *options)
{
	struct judge *judge = xcalloc(1, sizeof(*judge));
	bool damaged = options->expect != EXPECT_VALUES;

	judge->expect = options->expect;
	judge->sight = options->sight;
	judge->comparison = (struct comparison){
		.declared = options->declared ? options->declared : options->shows,
		.shows = options->shows,
		.focus = options->focus,
		.may_omit = damaged,
		.observe = options->observe,
		.observer_context = options->observer_context,
		.scratch = &judge->scratch,
	};
	judge->pairing = (struct pairing){
		.expected = options->expected,
		.comparison = &judge->comparison,
		.may_skip = damaged,
	};
	return judge;
}

/* False once there is no point in looking at more. */
static bool begin_line(struct judge *judge)
{
	judge->printed = true;
	judge->after_garbage = judge->garbage != NULL;
	arena_reset(&judge->scratch);
	return !judge->garbage;
}

static void take_tree(struct judge *judge, const struct value *line)
{
	if (value_string_of(line, "kind"))
		pairing_take(&judge->pairing, line);
	else
		judge->garbage = xasprintf("line %" PRIu64 " has no \"kind\"", judge->line_number);
}

bool judge_take_line(void *context, const struct value *line)
{
	struct judge *judge = context;

	judge->line_number++;
	judge->comparison.adapted = true;
	if (value_has_kind(line, "unseen"))
		pairing_excuse(&judge->pairing, value_string_of(line, "of"),
			       value_string_of(line, "name"));
	else if (begin_line(judge))
		take_tree(judge, line);
	return true;
}

bool judge_take_profile(void *context, const struct value *line)
{
	struct judge *judge = context;

	if (begin_line(judge))
		sums_compare(&judge->pairing, line);
	return true;
}

/* How a JSON library starts when it pretty-prints, or is given the whole listing. */
static bool opens_document(struct span text)
{
	return span_equal(text, span_of_string("{")) || span_equal(text, span_of_string("[")) ||
	       (text.size > 1 && !memcmp(text.bytes, "[{", 2));
}

static void take_unparsed(struct judge *judge, struct span text)
{
	struct error error;
	const struct value *line = parse_object(text, &judge->scratch, &error);
	AUTO_FREE char *excerpt = NULL;

	if (line) {
		take_tree(judge, line);
		return;
	}
	if (opens_document(text))
		fail(&error, EX_DATAERR, "print each object on a line of its own, in no array");
	excerpt = printable_excerpt(text, EXCERPT_SIZE);
	judge->garbage =
		xasprintf("line %" PRIu64 ": %s: %s", judge->line_number, error.message, excerpt);
}

bool judge_take_text(void *context, struct span text)
{
	struct judge *judge = context;

	judge->line_number++;
	text = trim_line(text);
	if (text.size && begin_line(judge) && !pairing_take_verbatim(&judge->pairing, text))
		take_unparsed(judge, text);
	return true;
}

static void decide(struct file_result *file, enum verdict verdict, const char *detail)
{
	file->verdict = verdict;
	file->detail = detail && *detail ? xstrdup(detail) : NULL;
}

static void decide_on_unseen(const struct comparison *found, struct file_result *file)
{
	static const char *const verbs[UNSHOWN_COUNT] = {
		[UNSHOWN_UNDECLARED] = "does not show",
		[UNSHOWN_NOT_PRINTED] = "printed no value for",
		[UNSHOWN_PARTLY_PRINTED] = "prints only part of",
	};
	SCOPED(buffer) names = { 0 };
	size_t count = 0;

	for_each_selected(field, found->focus)
		if (selection_of(&found->sight.unseen, field) && count++ < UNSEEN_NAMED)
			buffer_printf(&names, "%s%s", names.size ? ", " : "", field->path);
	if (count > UNSEEN_NAMED)
		buffer_printf(&names, " and %zu more", count - UNSEEN_NAMED);
	file->verdict = VERDICT_NOT_SHOWN;
	file->unshown = found->unseen_because;
	file->partly = found->focus_compared;
	file->detail = xasprintf("the decoder %s %s, which the case is about", verbs[file->unshown],
				 buffer_string(&names));
}

static void decide_on_values(struct judge *judge, const char *complaint, struct file_result *file)
{
	const struct comparison *found = &judge->comparison;
	bool focused = !selection_is_empty(found->focus);

	pairing_finish(&judge->pairing);
	if (found->misses.count && !judge->printed) {
		file->verdict = VERDICT_GARBLED;
		file->detail = xasprintf("it printed nothing, and exited 0%s%s",
					 *complaint ? ": " : "", complaint);
	} else if (found->misses.count) {
		decide(file, VERDICT_WRONG, NULL);
	} else if (found->unseen_because) {
		decide_on_unseen(found, file);
	} else if (!(focused ? found->focus_compared : found->compared)) {
		decide(file, VERDICT_NOT_SHOWN,
		       "the decoder shows no value that the case is about");
		file->unshown = UNSHOWN_NO_VALUE;
	} else {
		decide(file, VERDICT_PASS, NULL);
	}
}

static void decide_on_damage(const struct judge *judge, bool refused, struct file_result *file)
{
	if (judge->comparison.misses.count)
		decide(file, VERDICT_WRONG, "it printed values that are not in the damaged file");
	else if (judge->expect == EXPECT_REFUSE && !refused)
		decide(file, VERDICT_WRONG, "it accepted a file that it must refuse");
	else
		decide(file, VERDICT_PASS, refused ? "refused" : "recovered");
}

/* The detail quotes one line, but the real error is often in another. */
static void keep_errors(const struct last_lines *errors, struct file_result *file)
{
	if (errors->count == 1 && file->detail && strstr(file->detail, errors->lines[0]))
		return;
	for (size_t i = 0; i < errors->count; i++)
		words_add(&file->errors, errors->lines[i]);
}

void judge_ending(const struct decoder_status *status, struct file_result *file)
{
	static const enum verdict verdicts[] = {
		[DECODER_REFUSED] = VERDICT_REFUSED, [DECODER_WROTE_UNREADABLE] = VERDICT_REFUSED,
		[DECODER_CRASHED] = VERDICT_CRASH,   [DECODER_TIMED_OUT] = VERDICT_TIMEOUT,
		[DECODER_GARBLED] = VERDICT_GARBLED, [DECODER_INTERRUPTED] = VERDICT_NOT_RUN,
	};

	*file = (struct file_result){ .selected = true };
	decide(file, verdicts[status->kind], status->detail);
	keep_errors(&status->errors, file);
}

static void decide_on_answer(struct judge *judge, const struct decoder_status *status,
			     struct file_result *file)
{
	const struct misses *misses = &judge->comparison.misses;
	bool refused = status->kind != DECODER_FINISHED;

	*file = (struct file_result){ .selected = true };
	/* A decoder that gives up may do so in the middle of a line. */
	if (judge->garbage && (!refused || judge->after_garbage))
		decide(file, VERDICT_GARBLED, judge->garbage);
	else if (judge->expect == EXPECT_VALUES)
		decide_on_values(judge, status->detail, file);
	else
		decide_on_damage(judge, refused, file);
	/* A sum points at no bytes, so what the tool said is the only clue. */
	if (file->verdict == VERDICT_GARBLED || (misses->count && misses->list->sum))
		keep_errors(&status->errors, file);
}

void judge_conclude(struct judge *judge, const struct decoder_status *status,
		    struct file_result *file)
{
	struct comparison *found = &judge->comparison;
	bool refused = status->kind == DECODER_REFUSED || status->kind == DECODER_WROTE_UNREADABLE;

	if (status->kind == DECODER_FINISHED || (refused && judge->expect != EXPECT_VALUES))
		decide_on_answer(judge, status, file);
	else
		judge_ending(status, file);
	/* How much a dying decoder got out depends on its buffers, so none of it counts. */
	if (file->verdict == VERDICT_WRONG || !verdict_is_failure(file->verdict)) {
		file->compared = found->compared;
		misses_move(&found->misses, file);
		sight_list_unseen(&found->sight, file);
	} else {
		misses_release(&found->misses);
		sight_release(&found->sight);
	}
	if (judge->sight)
		*judge->sight = found->sight;
	else
		sight_release(&found->sight);
	pairing_release(&judge->pairing);
	arena_release(&judge->scratch);
	free(judge->garbage);
	free(judge);
}
