/* All of the results, with a line for each case so that two reports can be compared with diff. */
#include <inttypes.h>

#include "generators/base/text.h"
#include "harness/report/advice.h"
#include "harness/report/escape.h"
#include "harness/report/report.h"
#include "harness/store/schema.h"
#include "harness/version.h"
#include "suite/history/since.h"

static void add_value(struct buffer *out, const struct member *member, const void *object);

static const void *address_of(const struct member *member, const void *object)
{
	return (const char *)object + member->slot.offset;
}

static const char *pointer_at(const struct member *member, const void *object)
{
	const char *pointer;

	memcpy(&pointer, address_of(member, object), sizeof(pointer));
	return pointer;
}

static bool is_left_out(const struct member *member, const void *object)
{
	if (member->required)
		return false;
	if (member->count.size)
		return !slot_load(object, member->count);
	return span_is_zero((struct span){ address_of(member, object), member->slot.size });
}

static void add_list(struct buffer *out, const struct member *list, const void *object,
		     const char *indent)
{
	size_t count = (size_t)slot_load(object, list->count);

	buffer_add_char(out, '[');
	for (size_t i = 0; i < count; i++) {
		buffer_printf(out, "%s%s", i ? "," : "", indent);
		add_value(out, list->inside,
			  pointer_at(list, object) + i * list->inside->slot.size);
	}
	buffer_add_char(out, ']');
}

static void add_members(struct buffer *out, const struct member *members, const void *object,
			const char *separator)
{
	const char *before = "";

	for (const struct member *member = members; member->key; member++) {
		if (is_left_out(member, object))
			continue;
		buffer_printf(out, "%s\"%s\":", before, member->key);
		if (members == run_schema.inside && member->type == MEMBER_LIST)
			add_list(out, member, object, "\n  ");
		else
			add_value(out, member, object);
		before = separator;
	}
}

static void add_files(struct buffer *out, const struct file_result *files)
{
	const char *before = "";

	buffer_add_char(out, '{');
	for_each_order(order) {
		if (!files[order].selected)
			continue;
		buffer_printf(out, "%s\"%s\":{\"fails\":%s,", before, order_name(order),
			      file_fails_run(&files[order]) ? "true" : "false");
		if (file_standing(&files[order]))
			buffer_printf(out, "\"standing\":\"%s\",", file_standing(&files[order]));
		add_members(out, file_schema.inside, &files[order], ",");
		buffer_add_char(out, '}');
		before = ",";
	}
	buffer_add_char(out, '}');
}

static void add_bit(struct buffer *out, const int *bit)
{
	if (*bit == NO_BIT)
		buffer_add_string(out, "null");
	else
		buffer_printf(out, "%d", *bit);
}

static void add_words(struct buffer *out, const struct words *words)
{
	add_json_strings(out, (const char *const *)words->words, words->count);
}

static void add_set(struct buffer *out, const struct member *member, uint64_t bits)
{
	SCOPED(words) names = { 0 };

	for (size_t bit = 0; member->name_of(bit); bit++)
		if (bits >> bit & 1)
			words_add(&names, member->name_of(bit));
	add_words(out, &names);
}

static void add_value(struct buffer *out, const struct member *member, const void *object)
{
	const void *address = address_of(member, object);

	switch (member->type) {
	case MEMBER_STRING:
		add_json_string(out, pointer_at(member, object));
		break;
	case MEMBER_WORDS:
		add_words(out, address);
		break;
	case MEMBER_RELEASE:
		buffer_add_char(out, '"');
		release_print(out, (unsigned)slot_load(object, member->slot));
		buffer_add_char(out, '"');
		break;
	case MEMBER_SET:
		add_set(out, member, slot_load(object, member->slot));
		break;
	case MEMBER_FLAG:
		buffer_add_string(out, slot_load(object, member->slot) ? "true" : "false");
		break;
	case MEMBER_NUMBER:
		buffer_add_decimal(out, slot_load(object, member->slot));
		break;
	case MEMBER_HEX:
		buffer_printf(out, "\"0x%" PRIx64 "\"", slot_load(object, member->slot));
		break;
	case MEMBER_BIT:
		add_bit(out, address);
		break;
	case MEMBER_NAME:
		add_json_string(out, member->names[slot_load(object, member->slot)]);
		break;
	case MEMBER_BYTES:
		buffer_add_char(out, '"');
		buffer_add_hex_bytes(
			out, (struct span){ address, (size_t)slot_load(object, member->count) });
		buffer_add_char(out, '"');
		break;
	case MEMBER_OBJECT:
		buffer_add_char(out, '{');
		if (member->add_derived)
			member->add_derived(out, address);
		add_members(out, member->inside, address, ",");
		buffer_add_char(out, '}');
		break;
	case MEMBER_LIST:
		add_list(out, member, object, "");
		break;
	case MEMBER_FILES:
		add_files(out, address);
		break;
	}
}

/* The first name of each table stands for none, and is left out. */
static void add_counts(struct buffer *out, const char *key, const char *const *names,
		       const size_t *counts, size_t count)
{
	buffer_printf(out, ",\"%s\":{", key);
	for (size_t i = 1; i < count; i++)
		buffer_printf(out, "%s\"%s\":%zu", i > 1 ? "," : "", names[i], counts[i]);
	buffer_add_char(out, '}');
}

static void add_tally(struct buffer *out, const char *key, struct tally tally)
{
	buffer_printf(out,
		      " \"%s\":{\"files\":%zu,\"failing\":%zu,\"known\":%zu,\"compared\":%" PRIu64,
		      key, tally.total, tally.failing, tally.changes[CHANGE_SAME], tally.compared);
	for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
		buffer_printf(out, ",\"%s\":%zu", verdict_names[verdict], tally.verdicts[verdict]);
	buffer_printf(out, ",\"unsupported\":%zu,\"new\":%zu", tally.unshown[UNSHOWN_UNSUPPORTED],
		      tally.later_files);
	add_counts(out, "classes", class_names, tally.classes, CLASS_COUNT);
	add_counts(out, "changes", change_names, tally.changes, CHANGE_COUNT);
	add_counts(out, "unshown", unshown_names, tally.unshown, UNSHOWN_COUNT);
	buffer_add_string(out, "},\n");
}

static void add_run_members(struct buffer *out, struct results run)
{
	/* Only a shard is ever diagnosed again. */
	if (!run.shard_count)
		run.evidence_count = run.bit_source_count = 0;
	add_members(out, run_schema.inside, &run, ",\n ");
}

static void add_answer(struct buffer *out, const struct results *run)
{
	SCOPED(findings) findings = findings_of(run);
	struct answer answer = answer_of(run, &findings);

	buffer_add_string(out, " \"answer\":");
	advice_add_json(out, &answer, &findings);
	buffer_add_string(out, ",\n");
}

/* "conforms", "answer", the tallies and each file's "fails" are for scripts: we work them out
 * afresh. */
void write_json_report(struct buffer *out, const struct report *report)
{
	buffer_printf(out,
		      "{\"format\":\"" JSON_REPORT_FORMAT "\",\"version\":%d,"
		      "\"perfconform\":\"" PERFCONFORM_VERSION "\",\"conforms\":%s,\"runs\":[",
		      JSON_REPORT_VERSION, report_status(report) ? "false" : "true");
	for (size_t i = 0; i < report->run_count; i++) {
		const struct results *run = &report->runs[i];

		buffer_printf(out, "%s\n{\"conforms\":%s,\"worse\":%s,\n", i ? "," : "",
			      results_conform(run) ? "true" : "false",
			      results_are_worse(run) ? "true" : "false");
		add_tally(out, "intact", results_tally(run, false));
		add_tally(out, "damaged", results_tally(run, true));
		if (advice_is_due(run))
			add_answer(out, run);
		buffer_add_char(out, ' ');
		add_run_members(out, *run);
		buffer_add_char(out, '}');
	}
	buffer_add_string(out, "\n]}\n");
}
