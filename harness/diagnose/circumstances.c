#include "harness/diagnose/circumstances.h"

#include "generators/container/form.h"
#include "generators/format/abi.h"

const char *const circumstance_names[CIRCUMSTANCE_COUNT] = {
	[IN_PIPE] = "pipe",
	[IN_DIRECTORY] = "directory",
	[WHEN_COMPRESSED] = "compressed",
	[FROM_32_BITS] = "32-bit",
	[WITH_COUNTERS] = "counters",
	[WITH_HW_IDX] = "hw-idx",
	[WITH_DEFERRED_CALLCHAINS] = "deferred",
	[WITH_ATTR_SIZE_0] = "attr-size-0",
};

const char *const circumstance_phrases[CIRCUMSTANCE_COUNT] = {
	[IN_PIPE] = "in pipe mode",
	[IN_DIRECTORY] = "in a directory",
	[WHEN_COMPRESSED] = "in compressed files",
	[FROM_32_BITS] = "in files of 32-bit writers",
	[WITH_COUNTERS] = "in files with branch counters",
	[WITH_HW_IDX] = "in files with hw_idx",
	[WITH_DEFERRED_CALLCHAINS] = "in files with deferred callchains",
	[WITH_ATTR_SIZE_0] = "in files whose attr.size is 0",
};

static unsigned when(bool holds, enum circumstance circumstance)
{
	return holds ? 1U << circumstance : 0;
}

static unsigned circumstances_of_form(const struct value *object)
{
	SCOPED(arena) arena = { 0 };
	struct form form = { 0 };
	struct error unheard; /* the generator reports a bad form */

	form_parse(&form, object, &arena, &unheard);
	return when(form.mode == MODE_PIPE, IN_PIPE) | when(form.mode == MODE_DIR, IN_DIRECTORY) |
	       when(form.compression != COMPRESS_NONE, WHEN_COMPRESSED) |
	       when(form.word_32, FROM_32_BITS);
}

static unsigned circumstances_of_attr(const struct value *attr)
{
	uint64_t branches = value_number_of(attr, "branch_sample_type");

	return when(branches & SAMPLE_BRANCH_COUNTERS, WITH_COUNTERS) |
	       when(branches & SAMPLE_BRANCH_HW_INDEX, WITH_HW_IDX) |
	       when(value_member(attr, "size") && !value_number_of(attr, "size"), WITH_ATTR_SIZE_0);
}

unsigned circumstances_of(const struct listing *listing)
{
	unsigned circumstances = 0;

	for (size_t i = 0; i < listing->count; i++) {
		const struct value *line = listing->lines[i];

		if (value_has_kind(line, "file"))
			circumstances |= circumstances_of_form(value_member(line, "form"));
		else if (value_has_kind(line, "attr"))
			circumstances |= circumstances_of_attr(line);
		else if (value_has_kind(line, "callchain_deferred"))
			circumstances |= 1U << WITH_DEFERRED_CALLCHAINS;
	}
	return circumstances;
}
