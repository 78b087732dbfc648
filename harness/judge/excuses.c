#include "harness/judge/excuses.h"

#include <stdlib.h>

#include "suite/history/since.h"

void set_not_shown(struct file_result *file, enum unshown why, char *detail)
{
	file_result_release(file);
	file->selected = true;
	file->verdict = VERDICT_NOT_SHOWN;
	file->unshown = why;
	file->detail = detail;
}

bool excuse_if_unsuited(struct trial *trial)
{
	const struct decoder *decoder = trial->judging->decoder;

	if (!decoder->type->suits || decoder->type->suits(decoder, trial->loaded))
		return false;
	for_each_order(order)
		if (trial->files[order].selected)
			set_not_shown(
				&trial->files[order], UNSHOWN_UNSUITED,
				xstrdup("not tried, since the tool is not made for such a file"));
	return true;
}

/* qemu 7.2 cuts a 32-bit program's mmap offset to 32 bits, so the decoder may not be at fault. */
static void excuse_if_emulator_fails(const struct trial *trial, struct file_result *file)
{
	const struct program *program = &trial->judging->decoder->program;

	if (trial->end > UINT32_MAX && program->emulator && program->target->encoding.word == 32)
		set_not_shown(
			file, UNSHOWN_UNSUITED,
			xstrdup("it failed, but qemu-user may map the wrong part of a file of "
				"over 4 GiB for a 32-bit program"));
}

/* It takes `why`, and keeps the decoder's own words after it. */
static void excuse_refusal(struct file_result *file, enum unshown unshown, char *why)
{
	const char *refusal = file->miss_count ? file->misses->got.text : file->detail;
	struct words errors = file->errors;
	char *detail = xasprintf("%s: %s", why, refusal ? refusal : "no reason was given");

	file->errors = (struct words){ 0 };
	set_not_shown(file, unshown, detail);
	file->errors = errors;
	free(why);
}

static char *describe_releases(unsigned known, unsigned since)
{
	struct buffer why = { 0 };

	buffer_add_string(&why, "unsupported: the decoder knows Linux ");
	release_print(&why, known);
	buffer_add_string(&why, ", and refused a file of ");
	if (since == RELEASE_FUTURE)
		buffer_add_string(&why, "a future release");
	else
		release_print(&why, since);
	return buffer_detach(&why);
}

static void excuse_clean_refusal(struct trial *trial, enum byte_order order,
				 const struct condition_answer *declared)
{
	const struct judging *judging = trial->judging;
	struct file_result *file = &trial->files[order];
	/* A decoder that reads one twin rightly knows its format, whatever it claims. */
	unsigned known = trial->files[other_order(order)].verdict == VERDICT_PASS ?
				 0 :
				 judging->decoder->release;
	size_t fitting = 0;

	while (fitting < judging->unsupported_count && !declared[fitting].holds[order])
		fitting++;
	if (fitting < judging->unsupported_count)
		excuse_refusal(file, UNSHOWN_UNSUPPORTED,
			       xasprintf("unsupported: the decoder is declared to refuse %s",
					 judging->unsupported[fitting].text));
	else if (known && trial->since > known)
		excuse_refusal(file, UNSHOWN_UNSUPPORTED, describe_releases(known, trial->since));
	else if (trial->loaded->expect == EXPECT_EITHER && !case_has_damage(trial->loaded))
		excuse_refusal(file, UNSHOWN_MAY_REFUSE,
			       xstrdup("the decoder refused it, as it may"));
}

/* To print a wrong value and then refuse is no clean refusal, unless any output will do. */
static bool refused_cleanly(const struct trial *trial, enum byte_order order)
{
	const struct file_result *file = &trial->files[order];

	return trial->endings[order] == DECODER_REFUSED &&
	       (file->verdict == VERDICT_REFUSED || file->expected_output);
}

/* The refusal is no failure, so it must not leave the run green on an output that nothing met. */
static void withdraw_lone_twin(struct trial *trial, enum byte_order order)
{
	struct file_result *file = &trial->files[order];

	if (file->output && !file_has_failed(file) && !trial->judging->other_build &&
	    file_is_excused_refusal(&trial->files[other_order(order)]))
		set_not_shown(
			file, UNSHOWN_UNPROVEN,
			xstrdup("the other twin was refused, so there is nothing to compare"));
}

bool excuse_failures(struct trial *trial, struct error *error)
{
	const struct judging *judging = trial->judging;
	AUTO_FREE struct condition_answer *declared = NULL;
	bool ok;

	if (!file_has_failed(&trial->files[ORDER_LE]) && !file_has_failed(&trial->files[ORDER_BE]))
		return true;
	declared = xcalloc(judging->unsupported_count + 1, sizeof(*declared));
	ok = case_since(trial->loaded, &trial->since, error) &&
	     conditions_test(judging->unsupported, judging->unsupported_count, trial->loaded,
			     declared, error);
	for_each_order(order) {
		struct file_result *file = &trial->files[order];

		if (ok && file_has_failed(file))
			excuse_if_emulator_fails(trial, file);
		if (ok && file_has_failed(file) && refused_cleanly(trial, order))
			excuse_clean_refusal(trial, order, declared);
	}
	for_each_order(order)
		withdraw_lone_twin(trial, order);
	return ok;
}

bool excuse_by_control(struct file_result *control)
{
	const char *how = control->miss_count ? control->misses[0].field : control->detail;
	bool fails = verdict_is_failure(control->verdict);

	/* To refuse a damaged file means little from a tool that shows nothing of a sound one. */
	if (!fails && control->compared && (!control->output || file_shows_some_focus(control)))
		return false;
	set_not_shown(control, fails ? UNSHOWN_CONTROL_FAILED : control->unshown,
		      xasprintf("not tried, since the undamaged control is %s%s%s",
				verdict_names[control->verdict], how ? ": " : "", how ? how : ""));
	return true;
}
