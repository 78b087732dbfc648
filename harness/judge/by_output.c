/*
 * The way of judging that knows nothing of what a command prints. Twins hold the same values, so
 * it must print the same for both; and two builds of it must print the same for one file.
 */
#include <stdlib.h>

#include "generators/base/staging.h"
#include "generators/reader.h"
#include "harness/judge/alteration.h"
#include "harness/judge/excuses.h"
#include "harness/judge/focus_proof.h"
#include "harness/judge/recording.h"

enum {
	/* A larger file gets no spare runs, which would take too long. */
	SMALL_FILE_SIZE = 1 << 20,
	/* The proof saw the output vary. These tell whether it does so for one twin alone. */
	RUNS_WHEN_SUSPECTED = 32,
};

/* One case, while it is tried. */
struct output_trial {
	struct trial *trial;
	struct judging *judging;
	enum byte_order native, foreign;
	bool read[ORDER_COUNT]; /* the files that are judged, and their witnesses */
	char *scratch, *paths[ORDER_COUNT];
	struct repetition repetition;
	struct run_series own[ORDER_COUNT], other_build[ORDER_COUNT];
	struct selection fields; /* that the files have */
	struct file_sizes sizes;
	bool has_stacks, clears_stacks;
	bool mixed; /* a twin has tracing data in the other's byte order */
	struct file_result files[ORDER_COUNT]; /* "not-run" until something decides */
};

/* Both twins of a listing are generated, even one that was recorded, so only order differs. */
static bool write_twins(struct output_trial *state, bool damaged, struct error *error)
{
	const struct trial *trial = state->trial;

	if (trial->loaded->recording)
		return recording_write_twins(&(struct twin_request){ trial->loaded->recording,
								     state->clears_stacks,
								     trial->warn, trial->progress },
					     (const char *const *)state->paths, error);
	for_each_order(order) {
		const struct generation generation = { .path = state->paths[order],
						       .order = order,
						       .word = trial->word,
						       .undamaged = !damaged };

		remove_tree(generation.path);
		if (!generate(&trial->loaded->listing, &generation, error))
			return false;
	}
	return true;
}

/* A listing may describe what our reader rejects. The command is then tried all the same. */
static void survey(struct output_trial *state, enum byte_order order)
{
	struct reader *reader = reader_open(state->paths[order], NULL, IGNORED_ERROR);

	state->sizes = (struct file_sizes){ 0 };
	for (const struct line *line; reader && (line = reader_next(reader));) {
		state->mixed |= value_number_of(line->value, "foreign") != 0;
		state->has_stacks |= value_member(line->value, "stack_user") != NULL;
		file_sizes_add(&state->sizes, line);
		mark_fields_of(line->value, &state->fields);
	}
	if (reader)
		reader_close(reader, IGNORED_ERROR);
	/* Binary output may be one long line. */
	state->sizes.largest = state->sizes.unpacked;
	state->trial->end = state->sizes.end;
	state->repetition.limits =
		limits_for(state->judging->decoder->options->limits, state->sizes);
}

static bool run_each_once(struct output_trial *state, struct error *error)
{
	const enum byte_order turns[] = { state->native, state->foreign };

	for (size_t i = 0; i < ARRAY_SIZE(turns); i++) {
		struct run_series *own = &state->own[turns[i]],
				  *other = &state->other_build[turns[i]];

		series_reset(own);
		series_reset(other);
		if (state->read[turns[i]] &&
		    ((other->decoder && !series_run(&state->repetition, other, error)) ||
		     !series_run(&state->repetition, own, error)))
			return false;
	}
	return true;
}

static bool is_decided(const struct file_result *file)
{
	return file->verdict != VERDICT_NOT_RUN;
}

static bool twins_agree(const struct output_trial *state)
{
	return state->read[ORDER_LE] && state->read[ORDER_BE] &&
	       transcripts_agree(&state->own[ORDER_LE].first, &state->own[ORDER_BE].first);
}

/* A tool may give up on one twin, say why, and still exit 0. */
static void keep_own_errors(struct file_result *file, const struct last_lines *own,
			    const struct last_lines *other)
{
	for (size_t i = 0; i < own->count; i++) {
		size_t at = 0;

		while (at < other->count && strcmp(other->lines[at], own->lines[i]) != 0)
			at++;
		if (at == other->count)
			words_add(&file->errors, own->lines[i]);
	}
}

/* `got` is a run on the file that fails, and `right` one that it should have agreed with. */
static void accuse(struct file_result *file, const struct transcript *got,
		   const struct transcript *right, enum authority authority)
{
	bool ends_apart = authority == AUTHORITY_BUILD && got->status.kind == DECODER_REFUSED;

	file_result_release(file);
	if (transcript_is_whole(got) || ends_apart) {
		*file = (struct file_result){ .selected = true, .verdict = VERDICT_WRONG };
		APPEND(file->misses, file->miss_count) = transcript_difference(right, got);
		file->misses->authority = authority;
		keep_own_errors(file, &got->status.errors, &right->status.errors);
	} else {
		judge_ending(&got->status, file);
	}
	file->expected_output = transcript_digest(right);
}

/* Of an unsteady series, a run that does not agree with `right`. */
static const struct transcript *odd_run(const struct run_series *series,
					const struct transcript *right)
{
	bool first_is_odd = !transcripts_agree(&series->first, right);

	return first_is_odd && series->deviant.status.kind != DECODER_CRASHED ? &series->first :
										&series->deviant;
}

static void accuse_of_unsteadiness(struct file_result *file, const struct run_series *own,
				   const struct run_series *steady, enum authority authority)
{
	accuse(file, odd_run(own, &steady->first), &steady->first, authority);
	if (file->miss_count)
		file->misses->varies = true;
	words_take(&file->errors, xasprintf("(this varies from run to run, but not %s)",
					    authority == AUTHORITY_TWIN ? "for the other twin" :
									  "in the other build"));
}

/* No noise in the output explains a crash, however seldom it comes. */
static void decide_on_doubt(struct file_result *file, const struct run_series *own,
			    const struct run_series *other)
{
	const struct transcript *worst =
		own->deviant.status.kind == DECODER_CRASHED ? &own->deviant : &own->first;

	if (file_has_failed(file))
		return;
	file_result_release(file);
	if (worst->status.kind == DECODER_CRASHED ||
	    (!own->unsteady && !transcript_is_whole(worst)))
		judge_ending(&worst->status, file);
	else
		set_not_shown(file, UNSHOWN_UNSTEADY,
			      series_describe_unsteadiness(own->unsteady ? own : other));
}

static bool hold_to_twin(struct output_trial *state, struct error *error)
{
	struct run_series *native = &state->own[state->native],
			  *foreign = &state->own[state->foreign];
	enum agreement agreement;

	if (!series_compare(&state->repetition, native, foreign, state->trial->quick, &agreement,
			    error))
		return false;
	for_each_order(order) {
		const struct run_series *own = &state->own[order],
					*twin = &state->own[other_order(order)];
		bool blamed = !transcript_is_whole(&own->first) ||
			      (agreement == OUTPUTS_DIFFER && own == foreign &&
			       transcript_is_whole(&twin->first));

		if (agreement == BOTH_ARE_IN_DOUBT ||
		    (own->unsteady && !transcript_is_whole(&twin->first)))
			decide_on_doubt(&state->files[order], own, twin);
		else if (own->unsteady)
			accuse_of_unsteadiness(&state->files[order], own, twin, AUTHORITY_TWIN);
		else if (blamed)
			accuse(&state->files[order], &own->first, &twin->first, AUTHORITY_TWIN);
	}
	return true;
}

static bool hold_to_other_build(struct output_trial *state, enum byte_order order,
				struct error *error)
{
	struct run_series *own = &state->own[order], *other = &state->other_build[order];
	struct file_result *file = &state->files[order];
	enum agreement agreement;

	if (!series_compare(&state->repetition, other, own, state->trial->quick, &agreement, error))
		return false;
	if (agreement == ONE_IS_UNSTEADY && own->unsteady)
		accuse_of_unsteadiness(file, own, other, AUTHORITY_BUILD);
	else if (own->unsteady || other->unsteady)
		decide_on_doubt(file, own, other);
	else if (agreement == OUTPUTS_AGREE && own->first.status.kind == DECODER_REFUSED)
		set_not_shown(file, UNSHOWN_UNPROVEN,
			      xasprintf("both builds refuse it: %s", own->first.status.detail));
	else if (agreement == OUTPUTS_DIFFER || !transcript_is_whole(&own->first))
		accuse(file, &own->first, &other->first, AUTHORITY_BUILD);
	return true;
}

/* Gives a verdict to each file whose output is not as it should be. */
static bool compare_outputs(struct output_trial *state, struct error *error)
{
	if (state->judging->compares_twins && !state->mixed && !hold_to_twin(state, error))
		return false;
	for_each_order(order)
		if (state->judging->other_build && state->read[order] &&
		    !is_decided(&state->files[order]) && !hold_to_other_build(state, order, error))
			return false;
	return true;
}

static void decide_on_proof(struct file_result *file, const struct focus_proof *found)
{
	static const char *const details[] = {
		[PROOF_UNALTERABLE] = "no valid file has other values in %s alone",
		[PROOF_NO_EFFECT] = "its output is the same with other values in %s",
		[PROOF_REJECTED] = "with other values in %s it fails, or prints nothing new",
	};
	enum unshown why = found->shows_some ? UNSHOWN_NOT_PRINTED : UNSHOWN_NO_VALUE;

	if (found->unsteadiness) {
		set_not_shown(file, UNSHOWN_UNSTEADY, xstrdup(found->unsteadiness));
	} else if (found->proof == PROOF_SHOWN) {
		*file = (struct file_result){ .selected = true, .verdict = VERDICT_PASS };
	} else {
		set_not_shown(file, found->proof == PROOF_NO_EFFECT ? why : UNSHOWN_UNPROVEN,
			      xasprintf(details[found->proof],
					found->first ? found->first->path : "the focus"));
		file->partly = found->shows_some;
	}
}

/*
 * The twin of a failure gets the whole proof, so that a later run can be held to all that this one
 * showed. Twins with the same output share one.
 */
static bool prove_file(struct output_trial *state, enum byte_order order, struct focus_proof *found,
		       struct error *error)
{
	const struct selection *focus = &state->trial->loaded->focus;
	const struct file_result *twin = &state->files[other_order(order)];
	bool focused = !selection_is_empty(focus), ok;
	SCOPED(selection) fields =
		selection_common(&state->fields, focused ? focus : &state->fields);

	*found = (struct focus_proof){ &fields, focused, .tries_all = file_has_failed(twin) };
	ok = prove_focus(&state->repetition, state->paths[order], state->scratch, found, error);
	found->fields = NULL;
	return ok;
}

/* These runs come after the proof, so that a clock which ticked during it is seen too. */
static bool run_again(struct output_trial *state, enum byte_order order, bool suspected,
		      struct error *error)
{
	struct run_series *own = &state->own[order];
	struct run_series *witness = state->judging->compares_twins ?
					     &state->own[other_order(order)] :
					     &state->other_build[order];
	unsigned spare = state->sizes.unpacked < SMALL_FILE_SIZE ? state->trial->spare_runs : 0;

	if (suspected)
		spare = RUNS_WHEN_SUSPECTED;
	return series_run(&state->repetition, own, error) &&
	       series_alternate(&state->repetition, witness, own, own->runs > 2 ? 0 : spare, error);
}

/* The foreign twin goes first: to change its values is the harder test. */
static bool prove_files(struct output_trial *state, struct focus_proof proofs[ORDER_COUNT],
			const struct focus_proof *chosen[ORDER_COUNT], struct error *error)
{
	const enum byte_order turns[] = { state->foreign, state->native };

	for (size_t i = 0; i < ARRAY_SIZE(turns); i++) {
		enum byte_order order = turns[i];

		if (!state->read[order] || is_decided(&state->files[order]))
			continue;
		chosen[order] = twins_agree(state) ? chosen[other_order(order)] : NULL;
		if (chosen[order] && !chosen[order]->unsteadiness)
			continue;
		chosen[order] = &proofs[order];
		if (!prove_file(state, order, &proofs[order], error) ||
		    !run_again(state, order, proofs[order].unsteadiness, error))
			return false;
	}
	return compare_outputs(state, error);
}

/* Gives a verdict to each file that has none. */
static bool decide_on_focus(struct output_trial *state, struct error *error)
{
	struct focus_proof proofs[ORDER_COUNT] = { 0 };
	const struct focus_proof *chosen[ORDER_COUNT] = { NULL };
	bool ok = prove_files(state, proofs, chosen, error);

	for_each_order(order) {
		struct file_result *file = &state->files[order];
		const struct focus_proof *found =
			chosen[chosen[order] ? order : other_order(order)];

		if (!ok || !state->read[order] || !found)
			continue;
		if (!is_decided(file))
			decide_on_proof(file, found);
		words_add_all(&file->unseen, found->unseen.words);
	}
	for_each_order(order)
		focus_proof_release(&proofs[order]);
	return ok;
}

/* Without another build, a file has only its twin to be held to. */
static void decide_on_lone_twins(struct output_trial *state)
{
	for_each_order(order) {
		struct file_result *file = &state->files[order];

		if (is_decided(file) || state->judging->other_build)
			continue;
		if (state->mixed)
			set_not_shown(file, UNSHOWN_UNPROVEN,
				      xstrdup("both twins have the same bytes of tracing data, so "
					      "their values differ"));
		else if (state->trial->skips[other_order(order)] &&
			 is_decided(&state->files[other_order(order)]))
			set_not_shown(file, UNSHOWN_UNPROVEN,
				      xstrdup("it fails on the other twin, so there is nothing to "
					      "compare"));
	}
}

/* A recording's twins each have a stack dump's words in their own order. A tool may print them. */
static bool differs_by_stacks_alone(const struct output_trial *state)
{
	return state->trial->loaded->recording && state->has_stacks && !state->clears_stacks &&
	       state->judging->compares_twins && !twins_agree(state);
}

static bool try_intact(struct output_trial *state, struct error *error)
{
	if (!run_each_once(state, error))
		return false;
	if (differs_by_stacks_alone(state)) {
		state->clears_stacks = true;
		if (!write_twins(state, false, error) || !run_each_once(state, error))
			return false;
	}
	if (!compare_outputs(state, error))
		return false;
	decide_on_lone_twins(state);
	if (!state->trial->quick && !decide_on_focus(state, error))
		return false;
	for_each_order(order) {
		const struct run_series *own = &state->own[order];
		struct file_result *file = &state->files[order];

		if (!state->read[order])
			continue;
		if (!is_decided(file))
			decide_on_proof(file, &(struct focus_proof){ .shows_some = true });
		if (file->unshown == UNSHOWN_UNSTEADY || !transcript_is_whole(&own->first))
			continue;
		file->output = own->unsteady ? 0 : transcript_digest(&own->first);
		file->compared = own->unsteady ? 0 : own->first.line_count;
	}
	return true;
}

/* Damage need not mean the same in both orders, so a difference accuses nobody. */
static bool try_damaged(struct output_trial *state, struct error *error)
{
	if (!write_twins(state, true, error) || !run_each_once(state, error))
		return false;
	for_each_order(order) {
		const struct transcript *own = &state->own[order].first;
		struct file_result *file = &state->files[order];
		bool agrees;

		if (!state->read[order])
			continue;
		agrees = (!state->judging->compares_twins || twins_agree(state)) &&
			 (!state->judging->other_build ||
			  transcripts_agree(own, &state->other_build[order].first));
		if (own->status.kind == DECODER_REFUSED)
			*file = (struct file_result){ true, VERDICT_PASS,
						      .detail = xstrdup("refused") };
		else if (!transcript_is_whole(own))
			judge_ending(&own->status, file);
		else if (state->trial->loaded->expect == EXPECT_EITHER && agrees)
			*file = (struct file_result){ true, VERDICT_PASS,
						      .detail = xstrdup("recovered") };
		else
			set_not_shown(
				file, UNSHOWN_UNPROVEN,
				xstrdup("it accepted the damaged file, and its output cannot tell "
					"whether it was right to"));
	}
	return true;
}

static bool try_in_scratch(struct output_trial *state, bool damaged, struct error *error)
{
	if (!write_twins(state, false, error))
		return false;
	for_each_order(order)
		survey(state, order);
	return (damaged ? try_damaged : try_intact)(state, error);
}

static bool try_files(struct trial *trial, const bool wanted[ORDER_COUNT], bool damaged,
		      struct error *error)
{
	struct judging *judging = trial->judging;
	enum byte_order native = judging->decoder->program.target->encoding.order;
	struct output_trial state = { trial, judging, native, other_order(native),
				      .scratch = make_private_directory(
					      judging->decoder->options->scratch, error) };
	AUTO_FREE char *directory = NULL;
	bool ok;

	if (!state.scratch)
		return false;
	directory = xasprintf("%s/run", state.scratch);
	state.repetition = (struct repetition){ judging, trial->loaded, .directory = directory };
	for_each_order(order) {
		state.read[order] = wanted[order] || judging->compares_twins;
		state.paths[order] = xasprintf("%s/%s.data", state.scratch, order_name(order));
		state.own[order] =
			(struct run_series){ judging->decoder, .path = state.paths[order] };
		state.other_build[order] =
			(struct run_series){ judging->other_build, .path = state.paths[order] };
	}
	ok = try_in_scratch(&state, damaged, error);
	for_each_order(order) {
		file_result_release(wanted[order] ? &trial->files[order] : &state.files[order]);
		if (wanted[order])
			trial->files[order] = state.files[order];
		trial->endings[order] = state.own[order].unsteady ?
						DECODER_FINISHED :
						state.own[order].first.status.kind;
		series_reset(&state.own[order]);
		series_reset(&state.other_build[order]);
		free(state.paths[order]);
	}
	remove_and_free(&state.scratch);
	selection_release(&state.fields);
	return ok;
}

const struct method output_method = { try_files, .reads_twins_together = true };
