#include "harness/reduce/symptom.h"

#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "harness/process/complaint.h"

static bool is_absent(const struct miss *miss)
{
	return miss->got.shape == SHAPE_NOTHING;
}

static bool is_sound(const struct file_result *file, const char *field)
{
	return !verdict_is_failure(file->verdict) || (file->verdict == VERDICT_WRONG && field &&
						      file->miss_count && !file_miss(file, field));
}

static bool try_twins(struct trial *trial, struct error *error)
{
	return trial_run(trial, error) && check_interrupt(error);
}

static const struct miss *first_miss_in(const struct file_result *file,
					const struct selection *selection)
{
	for (size_t i = 0; i < file->miss_count; i++) {
		const struct key *key = key_find(file->misses[i].field);

		if (key && selection_of(selection, key))
			return &file->misses[i];
	}
	return NULL;
}

/* What marks a failure that has no field: the first line of output that differs, or the detail. */
static const char *mark_of(const struct file_result *file)
{
	const struct miss *output = file_miss(file, OUTPUT_FIELD);

	if (output && output->expected_lines.count)
		return output->expected_lines.words[0];
	return output && output->got_lines.count ? output->got_lines.words[0] : file->detail;
}

static void take_symptom(struct symptom *symptom, const struct trial *trial, enum byte_order order,
			 const struct miss *miss)
{
	const struct file_result *file = &trial->files[order];

	symptom_release(symptom);
	*symptom = (struct symptom){
		.order = order,
		.verdict = file->verdict,
		.field = miss ? xstrdup(miss->field) : NULL,
		.ordinal = miss ? miss->ordinal : 0,
		.absent = miss && is_absent(miss),
		.complaint = miss || !mark_of(file) ? NULL : xstrdup(mark_of(file)),
		.other_twin_sound =
			is_sound(&trial->files[other_order(order)], miss ? miss->field : NULL),
	};
}

bool symptom_find(struct symptom *symptom, const struct trial *setup,
		  const struct loaded_case *loaded, const struct selection *only,
		  struct error *error)
{
	SCOPED(trial) trial = *setup;
	bool ok;
	bool strict = !selection_is_empty(only);

	trial.loaded = loaded;
	ok = try_twins(&trial, error);
	*symptom = (struct symptom){ 0 };
	for_each_order(order) {
		const struct file_result *file = &trial.files[order];
		const struct miss *miss = first_miss_in(file, strict ? only : &loaded->focus);

		/* A line of output is no field. */
		if (!miss && !strict && file->miss_count && key_find(file->misses->field))
			miss = file->misses;
		/* A failure that only one twin has is the more telling. */
		if (ok && file->selected && verdict_is_failure(file->verdict) &&
		    (miss || !strict) &&
		    (!symptom->verdict ||
		     (!symptom->other_twin_sound && miss &&
		      is_sound(&trial.files[other_order(order)], miss->field))))
			take_symptom(symptom, &trial, order, miss);
	}
	return ok;
}

static bool has_symptom(const struct file_result *file, const struct symptom *symptom)
{
	const struct miss *miss = symptom->field ? file_miss(file, symptom->field) : NULL;

	if (file->verdict != symptom->verdict)
		return false;
	if (symptom->field)
		return miss && is_absent(miss) == symptom->absent;
	return same_complaint(mark_of(file), symptom->complaint);
}

bool symptom_check(const struct symptom *symptom, const struct trial *setup,
		   const struct loaded_case *loaded, bool *shown, struct error *error)
{
	SCOPED(trial) trial = { setup->judging, loaded, .quick = true };
	enum byte_order own = symptom->order, other = other_order(own);
	bool ok;

	/* A twin that is tried on its own can wait until the first has failed. */
	trial.skips[other] =
		!symptom->other_twin_sound || !setup->judging->method->reads_twins_together;
	ok = try_twins(&trial, error);
	*shown = ok && has_symptom(&trial.files[own], symptom);
	if (*shown && symptom->other_twin_sound && trial.skips[other]) {
		trial_release(&trial);
		trial.skips[own] = true;
		trial.skips[other] = false;
		ok = try_twins(&trial, error);
	}
	*shown &=
		ok && (!symptom->other_twin_sound || is_sound(&trial.files[other], symptom->field));
	return ok || error->status == EX_DATAERR;
}

char *symptom_describe(const struct symptom *symptom)
{
	static const char *const deeds[VERDICT_COUNT] = {
		[VERDICT_WRONG] = "misreads",
		[VERDICT_REFUSED] = "fails on",
		[VERDICT_CRASH] = "crashes on",
		[VERDICT_TIMEOUT] = "hangs on",
		[VERDICT_GARBLED] = "prints what is no listing for",
	};
	const char *order = order_name(symptom->order),
		   *extent = symptom->other_twin_sound ? " only" : "";

	if (!symptom->field)
		return xasprintf("%s %s.data%s", deeds[symptom->verdict], order, extent);
	return xasprintf("%s %s from %s.data%s", symptom->absent ? "loses" : "misreads",
			 symptom->field, order, extent);
}

void symptom_release(struct symptom *symptom)
{
	free(symptom->field);
	free(symptom->complaint);
	*symptom = (struct symptom){ 0 };
}
