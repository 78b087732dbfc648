/* Explains a case from its two twins, and a field or a defect through a case. */

#include "generators/base/interrupt.h"
#include "generators/base/staging.h"
#include "generators/listing/parse.h"
#include "harness/explain/describe.h"
#include "harness/explain/line_filter.h"

enum {
	NAMES_SHOWN = 12
};

static bool make_twins(const struct explanation *explanation, const struct loaded_case *loaded,
		       struct expected_lines twins[ORDER_COUNT], struct error *error)
{
	bool ok = true;

	for_each_order(order) {
		AUTO_REMOVE char *path =
			xasprintf("%s/%s.data", explanation->scratch, order_name(order));
		const struct generation generation = { .path = path,
						       .order = order,
						       .expected = &twins[order] };

		ok = ok && case_generate(loaded, &generation, error);
	}
	return ok;
}

static void describe_case(struct buffer *out, const char *name, const struct loaded_case *loaded)
{
	SCOPED(buffer) focus = { 0 };

	add_paragraph(out, loaded->why ? "case:" : "listing:", name);
	if (loaded->why)
		add_paragraph(out, "why:", loaded->why);
	describe_selection(&focus, &loaded->focus);
	if (focus.size) {
		buffer_add_string(&focus, " (marked *)");
		add_paragraph(out, "focus:", buffer_string(&focus));
	}
	if (loaded->expect == EXPECT_REFUSE)
		add_paragraph(out,
			      "expect:", "a refusal. The bytes below are from before the damage.");
	if (loaded->expect == EXPECT_EITHER)
		add_paragraph(
			out, "expect:",
			"a refusal or a recovery. The bytes below are from before any damage.");
}

static bool show_twins(struct line_filter *filter, struct output *output,
		       const struct expected_lines twins[ORDER_COUNT], struct error *error)
{
	bool ok = true;

	for (size_t i = 0; ok && i < twins[ORDER_LE].count; i++) {
		struct pair pair = { .lines[ORDER_LE] = &twins[ORDER_LE].lines[i] };

		if (i < twins[ORDER_BE].count &&
		    have_same_shape(twins[ORDER_LE].lines[i].value, twins[ORDER_BE].lines[i].value))
			pair.lines[ORDER_BE] = &twins[ORDER_BE].lines[i];
		line_filter_visit(filter, &output->pending, &pair);
		ok = output_drain(output, error);
	}
	line_filter_end(filter, &output->pending);
	return ok;
}

static bool explain_loaded(const struct explanation *explanation, const char *name,
			   const struct loaded_case *loaded, struct error *error)
{
	struct expected_lines twins[ORDER_COUNT] = { 0 };
	struct line_filter filter = {
		.choice = &explanation->choice,
		.focus = &loaded->focus,
		.only_focus = !explanation->whole && !explanation->choice.fields.marks &&
			      loaded->focus.marks,
	};
	bool ok = make_twins(explanation, loaded, twins, error) || fail_within(error, "%s", name);

	if (ok) {
		describe_case(&explanation->output->pending, name, loaded);
		ok = show_twins(&filter, explanation->output, twins, error);
	}
	for_each_order(order)
		expected_lines_release(&twins[order]);
	return ok;
}

bool explain_case(const struct explanation *explanation, const struct test_case *test_case,
		  struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };

	return case_load(test_case, &loaded, error) &&
	       explain_loaded(explanation, test_case->name, &loaded, error);
}

bool explain_listing(const struct explanation *explanation, const char *path, const char *name,
		     struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	const struct listing *listing = &loaded.listing;

	if (!parse_lines_of_file(path, listing_keep, &loaded.listing, error))
		return false;
	if (listing->count && value_has_kind(listing->lines[0], "case") &&
	    !case_interpret(&loaded, error))
		return fail_within(error, "%s", name);
	return explain_loaded(explanation, name, &loaded, error);
}

bool explain_defect(const struct explanation *explanation, const struct defect *defect,
		    struct error *error)
{
	struct buffer *out = &explanation->output->pending;

	add_paragraph(out, "defect:", defect->name);
	add_paragraph(out, "symptom:", defect->symptom);
	add_paragraph(out, "cause:", defect->cause);
	if (defect->fixed)
		add_paragraph(out, "fixed in:", defect->fixed);
	if (defect->upstream_link)
		add_paragraph(out, "upstream:", defect->upstream_link);
	return explain_case(explanation, suite_find(defect->example_case), error);
}

/* How well a case shows the chosen fields. */
struct fitness {
	size_t missing, others; /* chosen fields out of its focus, and the reverse */
	bool any, nonzero;
};

static struct fitness fitness_of(const struct choice *choice, const struct loaded_case *loaded)
{
	struct fitness fitness = { 0 };

	for_each_field(field) {
		bool chosen = choice_has_key(choice, field);
		bool focused = selection_of(&loaded->focus, field) != UNSELECTED;

		fitness.any |= chosen && focused;
		fitness.missing += chosen && !focused;
		fitness.others += focused && !chosen;
	}
	for (size_t i = 0; fitness.any && !fitness.nonzero && i < loaded->listing.count; i++) {
		const struct value *line = loaded->listing.lines[i];

		fitness.nonzero = has_nonzero_field(choice, key_of_line(line), line);
	}
	return fitness;
}

static bool is_fitter(struct fitness a, struct fitness b)
{
	if (a.missing != b.missing)
		return a.missing < b.missing;
	return a.nonzero != b.nonzero ? a.nonzero : a.others < b.others;
}

struct case_search {
	const struct test_case *best;
	struct fitness fitness;
	struct buffer names;
	size_t count;
};

static bool consider(struct case_search *search, const struct choice *choice,
		     const struct test_case *test_case, struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	bool ok = case_load(test_case, &loaded, error);
	struct fitness fitness = ok ? fitness_of(choice, &loaded) : (struct fitness){ 0 };

	if (fitness.any && loaded.expect == EXPECT_VALUES) {
		if (search->count++ < NAMES_SHOWN)
			buffer_printf(&search->names, "%s ", test_case->name);
		if (!search->best || is_fitter(fitness, search->fitness)) {
			search->best = test_case;
			search->fitness = fitness;
		}
	}
	return ok && check_interrupt(error);
}

static void describe_fields(struct buffer *out, const struct choice *choice)
{
	size_t count = 0;

	for_each_field(key) {
		SCOPED(buffer) text = { 0 };

		if (!choice_has_key(choice, key) || count++ >= NAMES_SHOWN)
			continue;
		buffer_printf(&text, "%s: ", key->path);
		describe_key_type(&text, key);
		add_paragraph(out, count == 1 ? "field:" : "", buffer_string(&text));
	}
	if (count > NAMES_SHOWN)
		buffer_printf(out, "          and %zu more\n", count - NAMES_SHOWN);
}

bool explain_fields(const struct explanation *explanation, struct error *error)
{
	struct buffer *out = &explanation->output->pending;
	struct explanation example = *explanation;
	struct case_search search = { 0 };
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = !cases[i].committed ||
		     consider(&search, &explanation->choice, &cases[i], error);
	if (ok) {
		if (search.count > NAMES_SHOWN)
			buffer_printf(&search.names, "and %zu more", search.count - NAMES_SHOWN);
		describe_fields(out, &explanation->choice);
		add_paragraph(out, "cases:",
			      search.best ? buffer_string(&search.names) : "none has it in focus");
	}
	buffer_release(&search.names);
	if (!ok || !search.best)
		return ok;
	buffer_add_char(out, '\n');
	example.choice.nonzero |= search.fitness.nonzero && !explanation->whole;
	return explain_case(&example, search.best, error);
}
