#include "harness/store/baseline.h"

#include <stdlib.h>

const char *baseline_keep(struct baseline *baseline, const char *text)
{
	return text ? arena_copy(&baseline->arena, text, strlen(text)) : NULL;
}

const char *baseline_reason(const struct baseline *baseline, const char *name)
{
	for (size_t i = 0; i < baseline->reason_count; i++)
		if (!strcmp(baseline->reasons[i].name, name))
			return baseline->reasons[i].text;
	return NULL;
}

void baseline_release(struct baseline *baseline)
{
	for (size_t i = 0; i < baseline->part_count; i++) {
		free(baseline->parts[i].entries);
		free(baseline->parts[i].ranges.list);
		selection_release(&baseline->parts[i].shows);
	}
	free(baseline->parts);
	free(baseline->reasons);
	arena_release(&baseline->arena);
	*baseline = (struct baseline){ 0 };
}

static int compare_files(const void *left, const void *right)
{
	const struct baseline_entry *a = left, *b = right;

	return strcmp(a->case_name, b->case_name) ?: COMPARE(a->order, b->order);
}

static int compare_entries(const void *left, const void *right)
{
	const struct baseline_entry *a = left, *b = right;

	return compare_files(a, b) ?: strcmp(a->field, b->field);
}

static int compare_reasons(const void *left, const void *right)
{
	const struct baseline_reason *a = left, *b = right;

	return strcmp(a->name, b->name);
}

void baseline_sort(struct baseline *baseline)
{
	for (size_t i = 0; i < baseline->part_count; i++)
		SORT(baseline->parts[i].entries, baseline->parts[i].entry_count, compare_entries);
	SORT(baseline->reasons, baseline->reason_count, compare_reasons);
}

struct listed baseline_listed(const struct baseline_part *part, const char *case_name,
			      enum byte_order order)
{
	const struct baseline_entry file = { case_name, .order = order };
	size_t first = lower_bound(&file, part->entries, part->entry_count, sizeof(file),
				   compare_files),
	       end = first;

	while (end < part->entry_count && !compare_files(&part->entries[end], &file))
		end++;
	return (struct listed){ end > first ? &part->entries[first] : NULL, end - first };
}

const struct baseline_entry *listed_field(struct listed listed, const char *field)
{
	for (size_t i = 0; i < listed.count; i++)
		if (!strcmp(listed.entries[i].field, field))
			return &listed.entries[i];
	return NULL;
}

struct file_state baseline_state(const struct baseline_part *part, const char *case_name,
				 unsigned edition, enum byte_order order)
{
	bool later = edition > part->edition;
	struct file_state state = ranges_state(&part->ranges, case_name, order, later);

	if (baseline_listed(part, case_name, order).count)
		return (struct file_state){ .kind = STATE_FAILS };
	return later && !state.kind ? (struct file_state){ .kind = STATE_NEW } : state;
}

bool baseline_check_name(const struct baseline *baseline, const char *name, struct error *error)
{
	return !name || !baseline->decoder || !strcmp(name, baseline->decoder) ||
	       fail(error, EX_DATAERR, "it is the baseline of '%s', and not of '%s'",
		    baseline->decoder, name);
}
