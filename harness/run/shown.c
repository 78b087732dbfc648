#include "harness/run/shown.h"

#include "generators/base/interrupt.h"
#include "generators/base/staging.h"
#include "generators/listing/parse.h"

struct printed_fields {
	struct selection values, nulls;
};

static void note_members(struct printed_fields *printed, const struct value *value,
			 const struct key *key)
{
	if (value->type == VALUE_NULL)
		selection_mark(&printed->nulls, key, SELECTED);
	else if (key_is_field(key))
		selection_mark(&printed->values, key, SELECTED);
	for_each_value(child, value) {
		const struct key *inner = child->key ? key_child(key, child->key) : key;

		if (inner)
			note_members(printed, child, inner);
	}
}

static bool note_line(void *printed, struct span text)
{
	SCOPED(arena) arena = { 0 };
	const struct value *line = parse_object(text, &arena, IGNORED_ERROR);

	if (line && key_of_line(line))
		note_members(printed, line, key_of_line(line));
	return true;
}

static bool try_case(const struct decoder *decoder, const struct test_case *test_case,
		     enum byte_order order, struct printed_fields *printed, struct error *error)
{
	AUTO_REMOVE char *directory = make_private_directory(decoder->options->scratch, error);
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	const struct task task = { directory, &decoder->shows, .limits = decoder->options->limits,
				   .take_text = note_line, .context = printed };
	struct decoder_status status;

	return directory && case_load(test_case, &loaded, error) &&
	       case_write_into(&loaded, directory,
			       (struct generation){ .order = order, .undamaged = true }, error) &&
	       decoder->type->decode(decoder, &task, &status, error) && check_interrupt(error);
}

bool ask_for_fields(const struct decoder *decoder, enum byte_order order, struct selection *printed,
		    struct error *error)
{
	struct printed_fields seen = { 0 };
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = !cases[i].core || try_case(decoder, &cases[i], order, &seen, error);
	for_each_selected(field, &seen.values)
		if (selection_of(&decoder->shows, field))
			selection_mark(printed, field,
				       selection_of(&seen.nulls, field) ? SELECTED_OR_NULL :
									  SELECTED);
	selection_release(&seen.values);
	selection_release(&seen.nulls);
	return ok && (!selection_is_empty(printed) ||
		      fail(error, EX_DATAERR, "%s printed no field of a listing for any file",
			   decoder->name));
}
