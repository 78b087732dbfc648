/* A JSON report of version 1, as version 2 would have it. No other file knows the older form. */
#include "generators/listing/names.h"
#include "harness/decoders/decoder.h"
#include "harness/judge/twins.h"
#include "harness/store/schema.h"

/* Version 1 stored sets as bit masks, in these orders. */
static const char *const *const old_mistakes =
	NAMES("no-swap", "needless-swap", "halves-exchanged", "swapped-twice", "bytes-as-words",
	      "fields-not-moved", "fields-moved-twice", "bits-reversed", "bits-and-bytes-reversed",
	      "layout-before-3.11", "layout-before-4.3", "layout-before-4.14", "layout-before-6.1",
	      "parts-from-wrong-end", "read-too-narrow", "read-too-wide", "truncated-to-8",
	      "truncated-to-16", "truncated-to-32", "sign-extended", "sign-extended-from-32",
	      "clamped", "through-double", "field-not-skipped", "too-much-skipped", "geometry-4x2",
	      "geometry-16x4", "slots-from-wrong-end", "slots-reversed", "always-zero");
static const char *const *const old_circumstances =
	NAMES("pipe", "directory", "compressed", "32-bit", "counters", "hw-idx", "deferred",
	      "attr-size-0");

static void upgrade_set(struct arena *arena, struct value *object, const char *old_key,
			const char *key, const char *const *names)
{
	uint64_t bits = value_number_of(object, old_key);
	struct value *set;

	if (!bits)
		return;
	value_remove(object, old_key);
	set = value_add(arena, object, key, VALUE_ARRAY);
	for (size_t bit = 0; names[bit]; bit++)
		if (bits >> bit & 1)
			value_add_string(arena, set, NULL, names[bit]);
}

/* A value that is text has quotes around it, so it cannot be taken for a shape. */
static void upgrade_shape(struct arena *arena, struct value *miss, const char *text_key,
			  const char *key)
{
	static const char *const starts[SHAPE_COUNT] = { NULL, "nothing", "a line", "an object",
							 "an array of " };
	const char *text = value_string_of(miss, text_key);

	for (enum shape shape = SHAPE_NOTHING; text && shape < SHAPE_COUNT; shape++)
		if (!strncmp(text, starts[shape], strlen(starts[shape])))
			value_add_string(arena, miss, key, shape_names[shape]);
}

static enum change change_of(const struct value *file)
{
	if (value_has_text(file, "standing", "known"))
		return CHANGE_SAME;
	if (value_has_text(file, "standing", "unexpected-pass"))
		return CHANGE_FIXED;
	if (!value_has_text(file, "standing", "changed"))
		return CHANGE_NONE;
	return value_has_text(file, "verdict", "not-shown") ? CHANGE_LOST : CHANGE_ALTERED;
}

static void upgrade_miss(struct arena *arena, struct value *miss, enum change change)
{
	upgrade_set(arena, miss, "fits", "fits", old_mistakes);
	upgrade_shape(arena, miss, "expected", "expected_shape");
	upgrade_shape(arena, miss, "got", "got_shape");
	value_add_string(arena, miss, "change",
			 change_names[value_number_of(miss, "known") ? CHANGE_SAME : change]);
}

static void upgrade_file(struct arena *arena, struct value *file, const struct value *everything)
{
	enum change change = change_of(file);

	value_add_string(arena, file, "change", change_names[change]);
	value_add_number(arena, file, "listed", change && change != CHANGE_LOST);
	/* It did not say which fields it had not compared, unless they were undeclared. */
	if (value_has_text(file, "verdict", "not-shown") &&
	    !value_has_text(file, "unshown", "undeclared"))
		value_add_copy(arena, file, "unseen", everything);
	for_each_value(miss, value_member(file, "misses"))
		if (value_is(miss, VALUE_OBJECT))
			upgrade_miss(arena, miss, change);
}

static void upgrade_cases(struct arena *arena, const struct value *cases)
{
	struct value *everything = value_add(arena, NULL, NULL, VALUE_ARRAY);

	for_each_key(kind, key_root())
		value_add_string(arena, everything, NULL, kind->name);
	for_each_value(each, cases) {
		upgrade_set(arena, each, "conditions", "circumstances", old_circumstances);
		for_each_value(file, value_member(each, "files"))
			if (value_is(file, VALUE_OBJECT))
				upgrade_file(arena, file, everything);
	}
}

void upgrade_run(struct value *run, struct arena *arena)
{
	const char *rerun = value_string_of(run, "rerun");
	const char *options = rerun ? strstr(rerun, " run") : NULL;

	if (!value_is(run, VALUE_OBJECT))
		return;
	/* Edition 2 brought the counts by class. */
	value_add_number(arena, run, "edition",
			 value_member(value_member(run, "intact"), "classes") ? 2 : 1);
	if (options)
		value_add_string(arena, run, "rerun_options", options);
	if (value_string_of(run, "stopped"))
		value_add_string(
			arena, run, "stop",
			stop_names[value_has_text(run, "stopped", "the run was interrupted") ?
					   STOPPED_BY_INTERRUPT :
					   STOPPED_BY_DECODER]);
	for_each_value(clue, value_member(run, "clues")) {
		upgrade_set(arena, clue, "conditions", "circumstances", old_circumstances);
		upgrade_set(arena, clue, "fits", "fits", old_mistakes);
	}
	upgrade_cases(arena, value_member(run, "cases"));
}

void complete_upgraded_run(struct results *run)
{
	if (run->rerun.command)
		command_list_words((char *[]){ run->rerun.command, NULL }, &run->command);
	/* Edition 1 knew a baseline only by its path. */
	for (const char *path = run->edition == 1 ? run->baseline : NULL; path && *path; path++)
		run->baseline_digest = run->baseline_digest * 31 + (uint8_t)*path;
	for (size_t i = 0; run->edition == 1 && i < run->case_count; i++) {
		struct case_result *result = &run->cases[i];

		/* Its twins tell most classes, and it drew bit maps from the cases of this name. */
		settle_classes(result, run, NULL);
		for_each_order(order)
			for (size_t at = 0; at < result->files[order].miss_count; at++)
				result->files[order].misses[at].mapped =
					strstr(result->name, "walking-");
	}
}
