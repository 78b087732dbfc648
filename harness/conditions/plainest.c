/*
 * A decoder that refuses the plainest file refuses all others too, so no condition can part its
 * causes, and to mend one of two changes no verdict. The parts of that file can tell them apart.
 */
#include "harness/conditions/variant.h"
#include "harness/conditions/when.h"

struct part_search {
	const struct experiment *experiment;
	enum byte_order order;
	struct listing whole; /* with all that the scaffold supplies */
	struct words parts;
};

static bool is_refusal(const struct file_result *file)
{
	return file->verdict == VERDICT_REFUSED || file->verdict == VERDICT_CRASH;
}

static void keep_line(void *context, const struct value *line)
{
	struct part_search *search = context;
	struct listing *whole = &search->whole;
	const struct key *key = key_of_line(line);

	listing_keep(whole, (struct value *)line, NULL);
	value_remove(whole->lines[whole->count - 1], "scaffold");
	if (key)
		words_add(&search->parts, key->path);
	if (!value_has_kind(line, "attr"))
		return;
	words_add(&search->parts, "attr.ids");
	/* A file without attrs would not otherwise state their size. */
	value_remove(whole->lines[0], "form");
	value_add_number(&whole->arena,
			 value_add(&whole->arena, whole->lines[0], "form", VALUE_OBJECT),
			 "attr_entry", value_number_of(line, "size") + 16);
}

static void ignore_line(void *context, const struct value *line)
{
	(void)context, (void)line;
}

/* Leaves out the `refused` parts, and those from `count` on. A part may need an earlier one. */
static bool try_parts(const struct part_search *search, const struct words *refused, size_t count,
		      bool *refuses, struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { .expect = EXPECT_VALUES };
	struct file_result files[ORDER_COUNT] = { 0 };
	bool ok;

	for (size_t i = 0; i < search->whole.count; i++)
		listing_keep(&loaded.listing, search->whole.lines[i], error);
	for (size_t i = 0; i < search->parts.count; i++)
		if (i >= count || words_have(refused, search->parts.words[i]))
			listing_remove(&loaded.listing, search->parts.words[i]);
	ok = !case_visit_lines(&loaded, ignore_line, NULL, IGNORED_ERROR) ||
	     search->experiment->run(search->experiment->context, &loaded, files, error);
	*refuses = is_refusal(&files[search->order]);
	for_each_order(order)
		file_result_release(&files[order]);
	return ok;
}

/* Takes parts from the end until the file is read, and then puts each back. */
static bool search_parts(const struct part_search *search, struct words *refused,
			 struct error *error)
{
	size_t count = search->parts.count + 1;
	bool refuses = true;

	while (refuses && count)
		if (!try_parts(search, refused, --count, &refuses, error))
			return false;
	for (size_t i = refuses ? SIZE_MAX : count; i < search->parts.count; i++) {
		if (!try_parts(search, refused, i + 1, &refuses, error))
			return false;
		if (refuses)
			words_add(refused, search->parts.words[i]);
	}
	return true;
}

static bool mostly_refuses(const struct results *results, enum byte_order order)
{
	size_t refused = 0;

	for (size_t i = 0; i < results->case_count; i++)
		refused += is_refusal(&results->cases[i].files[order]) &&
			   !results->cases[i].files[order].defect;
	return 2 * refused > results->case_count;
}

bool find_refused_parts(struct results *results, const struct experiment *experiment,
			struct error *error)
{
	enum byte_order order = mostly_refuses(results, results->native) ?
					results->native :
					other_order(results->native);
	struct part_search search = { experiment, .order = order };
	struct loaded_case plain = plain_case();
	bool ok = !mostly_refuses(results, order) ||
		  (case_visit_lines(&plain, keep_line, &search, error) &&
		   search_parts(&search, &results->refused_parts, error));

	if (results->refused_parts.count)
		results->refused_order = order;
	listing_release(&search.whole);
	words_release(&search.parts);
	case_release(&plain);
	return ok;
}
