#include "harness/manual/catalogue_page.h"

#include <ctype.h>
#include <stdlib.h>

#include "generators/base/text.h"

enum {
	PAGE_WIDTH = 120
};

static const char introduction[] =
	"# Catalogue of defects\n"
	"\n"
	"A run on one of these tools names each failure by its entry here, and marks one that fits none as new. An entry is our\n"
	"own finding, which no maintainer has confirmed, unless it has one of two lines. With **Fixed**, we saw the newer source, and\n"
	"the newer build passes. **Upstream** cites a report, patch or commit that we read but did not run: look there before you send\n"
	"another. An entry is seen on a file that some writer makes, unless it has a line **Theoretical** or is about damaged files.\n"
	"\n"
	"The *native* twin is the one in the byte order of the machine that reads it, and the other is *foreign*. Paths of perf\n"
	"are within `tools/perf/`, unless they start with `tools/`.\n"
	"Each command shows a small case, from the root of this repository after `make`.\n"
	"`make catalogue` writes this page from `suite/catalogue/`: see [matrix.md](matrix.md).\n"
	"\n";

static const char results_heading[] =
	"\n## Results\n"
	"\n"
	"Counts are of files, two for each case, as the baselines hold them. The last column is how many of the listing's fields\n"
	"the build can show (`run --list-shown`); a case about any other is not shown. A build without a figure there is judged\n"
	"with `--same-output`, on the few cases that give it something to say.\n"
	"\n"
	"| Build | Version | Files | Pass | Not shown | Unsupported | Wrong | Refused | Crash | Defects | Fields shown |\n"
	"|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n";

/* `case_name` may be NULL, for any case. */
static bool lists_defect(const struct build *build, const struct defect *defect,
			 const char *case_name)
{
	for (size_t i = 0; i < build->baseline.parts->entry_count; i++) {
		const struct baseline_entry *entry = &build->baseline.parts->entries[i];

		if (!strcmp(entry->reason, defect->name) &&
		    (!case_name || !strcmp(entry->case_name, case_name)))
			return true;
	}
	return false;
}

static bool check_reasons(const struct catalogue *catalogue, const struct build *build,
			  struct error *error)
{
	for (size_t i = 0; i < build->baseline.parts->entry_count; i++) {
		const struct baseline_entry *entry = &build->baseline.parts->entries[i];

		if (!catalogue_find(catalogue, entry->reason))
			return fail(error, EX_DATAERR,
				    "%s: %s %s.data: '%s' is no entry of the catalogue",
				    build->name, entry->case_name, order_name(entry->order),
				    entry->reason);
	}
	return true;
}

static bool check_example(const struct catalogue_page *page, const struct defect *defect,
			  struct error *error)
{
	if (!defect->example_case)
		return fail(error, EX_DATAERR, "%s needs a case", defect->name);
	if (!defect->example_build)
		return true;
	for (size_t i = 0; i < page->build_count; i++)
		if (!strcmp(page->builds[i].name, defect->example_build) &&
		    lists_defect(&page->builds[i], defect, defect->example_case))
			return true;
	return fail(error, EX_DATAERR, "%s is not why %s fails %s", defect->name,
		    defect->example_build, defect->example_case);
}

bool catalogue_page_check(const struct catalogue_page *page, struct error *error)
{
	for (size_t i = 0; i < page->build_count; i++)
		if (!check_reasons(&page->catalogue, &page->builds[i], error))
			return false;
	for (size_t i = 0; i < page->catalogue.defect_count; i++)
		if (!check_example(page, &page->catalogue.defects[i], error))
			return false;
	return true;
}

static void tally_file(struct tally *tally, const struct baseline_part *part,
		       const struct test_case *test_case, enum byte_order order)
{
	struct file_state state = baseline_state(part, test_case->name, test_case->edition, order);
	struct file_result file = { .selected = true,
				    .verdict = VERDICT_PASS,
				    .unshown = state.unshown };

	if (state.kind == STATE_NOT_SHOWN)
		file.verdict = VERDICT_NOT_SHOWN;
	else if (state.kind == STATE_FAILS)
		file.verdict = baseline_listed(part, test_case->name, order).entries->verdict;
	else if (state.kind != STATE_PASS)
		return;
	tally_add(tally, &file);
}

static void add_row(struct buffer *out, const struct catalogue *catalogue,
		    const struct build *build)
{
	size_t count, defects = 0, fields = 0, shown = 0;
	const struct test_case *cases = suite_cases(&count);
	struct tally all = { 0 };

	for (size_t i = 0; i < count; i++)
		for_each_order(order)
			tally_file(&all, build->baseline.parts, &cases[i], order);
	for (size_t i = 0; i < catalogue->defect_count; i++)
		defects += lists_defect(build, &catalogue->defects[i], NULL);
	for_each_field(field) {
		fields++;
		shown += selection_of(&build->baseline.parts->shows, field) != UNSELECTED;
	}
	buffer_printf(out, "| `%s` | %s | %zu | %zu | %zu | %zu | %zu | %zu | %zu | %zu | ",
		      build->name,
		      build->baseline.parts->version ? build->baseline.parts->version : "-",
		      all.total, all.verdicts[VERDICT_PASS],
		      all.verdicts[VERDICT_NOT_SHOWN] - all.unshown[UNSHOWN_UNSUPPORTED],
		      all.unshown[UNSHOWN_UNSUPPORTED], all.verdicts[VERDICT_WRONG],
		      all.verdicts[VERDICT_REFUSED],
		      all.verdicts[VERDICT_CRASH] + all.verdicts[VERDICT_TIMEOUT] +
			      all.verdicts[VERDICT_GARBLED],
		      defects);
	if (shown)
		buffer_printf(out, "%zu of %zu ", shown, fields);
	buffer_add_string(out, "|\n");
}

/* As GitHub makes a heading's anchor. */
static void add_link(struct buffer *out, const char *title)
{
	buffer_printf(out, "- [%s](#", title);
	for (; *title; title++)
		if (isalnum((unsigned char)*title) || strchr(" -_", *title))
			buffer_add_char(
				out, (char)(*title == ' ' ? '-' : tolower((unsigned char)*title)));
	buffer_add_string(out, ")\n");
}

/* Takes the text. */
static void add_item(struct buffer *out, char *text)
{
	buffer_add_string(out, "- ");
	buffer_add_wrapped(out, text, 2, PAGE_WIDTH);
	free(text);
}

static char *list_builds(const struct catalogue_page *page, const struct defect *defect)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < page->build_count; i++)
		if (lists_defect(&page->builds[i], defect, NULL))
			buffer_printf(&text, "%s%s",
				      text.size ? ", " : "Builds: ", page->builds[i].name);
	return buffer_detach(&text);
}

static void add_defect(struct buffer *out, const struct catalogue_page *page,
		       const struct defect *defect)
{
	const char *note = defect->fixed_note ? defect->fixed_note : "";

	buffer_printf(out, "\n### %s\n\n", defect->name);
	buffer_add_wrapped(out, defect->symptom, 0, PAGE_WIDTH);
	buffer_add_char(out, '\n');
	add_item(out, list_builds(page, defect));
	add_item(out, xasprintf("Cause: %s", defect->cause));
	if (defect->fixed)
		add_item(out, xasprintf("**Fixed** by %s. %s", defect->fixed, note));
	if (defect->upstream)
		add_item(out,
			 xasprintf("**Upstream**, [%s](%s): %s", upstream_names[defect->upstream],
				   defect->upstream_link, defect->upstream_note));
	if (defect->theoretical)
		add_item(out, xasprintf("**Theoretical**: %s", defect->theoretical));
	if (defect->example_build)
		buffer_printf(out, "- Reproduce: `scripts/matrix --show %s %s`\n",
			      defect->example_case, defect->example_build);
	else
		buffer_printf(out, "- It shows on `%s` once the defects before it are mended.\n",
			      defect->example_case);
}

void catalogue_page_print(struct buffer *out, const struct catalogue_page *page)
{
	const struct catalogue *catalogue = &page->catalogue;

	buffer_add_string(out, introduction);
	for (size_t i = 0; i < catalogue->section_count; i++)
		add_link(out, catalogue->sections[i].title);
	buffer_add_string(out, results_heading);
	for (size_t i = 0; i < page->build_count; i++)
		add_row(out, catalogue, &page->builds[i]);
	for (size_t i = 0; i < catalogue->section_count; i++) {
		buffer_printf(out, "\n## %s\n", catalogue->sections[i].title);
		if (catalogue->sections[i].text)
			buffer_printf(out, "\n%s\n", catalogue->sections[i].text);
		for (size_t at = 0; at < catalogue->defect_count; at++)
			if (catalogue->defects[at].section == i)
				add_defect(out, page, &catalogue->defects[at]);
	}
}
