#include "harness/report/schema.h"

#include "harness/diagnose/causes.h"
#include "harness/judge/twins.h"

#define SLOT(type, member)                                                        \
	{                                                                         \
		offsetof(struct type, member), sizeof(((struct type *)0)->member) \
	}
/* A list's own size is that of a pointer, which no one asks for. */
#define LIST(type, member, counter, element)                                             \
	MEMBER_LIST, { offsetof(struct type, member), 0 }, .count = SLOT(type, counter), \
							   .inside = &(element)
#define SPELLED(type, member, how) MEMBER_SPELLED, SLOT(type, member), .spelling = &(how)
#define NAMES(table) .names = (table), .name_count = ARRAY_SIZE(table)
#define STRUCT(type, members) "", MEMBER_OBJECT, { 0, sizeof(struct type) }, .inside = (members)

static const char *const order_names[ORDER_COUNT] = { [ORDER_LE] = "le", [ORDER_BE] = "be" };

static const struct member string_schema = { "", MEMBER_STRING, .slot = { 0, sizeof(char *) } };

static const char *miss_objection(const void *object)
{
	const struct miss *miss = object;

	if (miss->byte_count &&
	    (uint64_t)miss->shift + miss->width > UINT64_C(8) * miss->byte_count)
		return "its bits are outside its bytes";
	return NULL;
}

static const struct member miss_members[] = {
	{ "field", MEMBER_STRING, SLOT(miss, field), .required = true },
	{ "place",
	  MEMBER_SPELLED,
	  { 0, sizeof(struct miss) },
	  .spelling = &place_spelling,
	  .required = true },
	{ "sum", MEMBER_STRING, .slot = SLOT(miss, sum) },
	{ "expected", SPELLED(miss, expected, content_spelling), .required = true },
	{ "got", SPELLED(miss, got, content_spelling), .required = true },
	{ "count", MEMBER_NUMBER, SLOT(miss, count), .required = true },
	{ "digest", MEMBER_HEX, .slot = SLOT(miss, digest) },
	{ "dependence", MEMBER_NAME, SLOT(miss, dependence), NAMES(dependence_names) },
	{ "class", MEMBER_NAME, SLOT(miss, failure_class), NAMES(class_names) },
	{ "cause", MEMBER_STRING, .slot = SLOT(miss, cause) },
	{ "defect", MEMBER_STRING, .slot = SLOT(miss, defect) },
	{ "mapped", MEMBER_FLAG, .slot = SLOT(miss, mapped) },
	{ "known", MEMBER_FLAG, .slot = SLOT(miss, known) },
	{ "fits", MEMBER_HEX, .slot = SLOT(miss, fits) },
	{ "weight", MEMBER_NUMBER, .slot = SLOT(miss, weight) },
	{ "offset", MEMBER_NUMBER, .slot = SLOT(miss, offset) },
	{ "within", MEMBER_STRING, .slot = SLOT(miss, within) },
	{ "bytes", MEMBER_BYTES, SLOT(miss, bytes), .count = SLOT(miss, byte_count) },
	{ "shift", MEMBER_NUMBER, .slot = SLOT(miss, shift) },
	{ "width", MEMBER_NUMBER, .slot = SLOT(miss, width) },
	{ 0 },
};

static const struct member miss_schema = { STRUCT(miss, miss_members),
					   .objection = miss_objection };

static const char *file_objection(const void *object)
{
	const struct file_result *file = object;

	if (file->miss_count && file->verdict != VERDICT_WRONG)
		return "it has misses, but its verdict is not \"wrong\"";
	if (file->baseline_status == BASELINE_KNOWN &&
	    (!verdict_is_failure(file->verdict) || file->verdict == VERDICT_NOT_RUN))
		return "its standing is \"known\", but it was not seen to fail";
	if (file->unshown && file->verdict != VERDICT_NOT_SHOWN)
		return "it says why it is not shown, but has another verdict";
	if (file->failure_class && !verdict_is_failure(file->verdict))
		return "it has a class, but does not fail";
	return NULL;
}

static const struct member file_members[] = {
	{ "verdict", MEMBER_NAME, SLOT(file_result, verdict), NAMES(verdict_names),
	  .required = true },
	{ "compared", MEMBER_NUMBER, SLOT(file_result, compared), .required = true },
	{ "detail", MEMBER_STRING, .slot = SLOT(file_result, detail) },
	{ "dependence", MEMBER_NAME, SLOT(file_result, dependence), NAMES(dependence_names) },
	{ "unshown", MEMBER_NAME, SLOT(file_result, unshown), NAMES(unshown_names) },
	{ "class", MEMBER_NAME, SLOT(file_result, failure_class), NAMES(class_names) },
	{ "defect", MEMBER_STRING, .slot = SLOT(file_result, defect) },
	{ "commands", LIST(file_result, commands, command_count, string_schema) },
	{ "stderr", LIST(file_result, errors, error_count, string_schema) },
	{ "cause", MEMBER_STRING, .slot = SLOT(file_result, cause) },
	{ "new", MEMBER_FLAG, .slot = SLOT(file_result, is_new) },
	{ "standing", MEMBER_NAME, SLOT(file_result, baseline_status),
	  NAMES(baseline_status_names) },
	{ "reason", MEMBER_STRING, .slot = SLOT(file_result, reason) },
	{ "misses", LIST(file_result, misses, miss_count, miss_schema) },
	{ 0 },
};

const struct member file_schema = { STRUCT(file_result, file_members),
				    .objection = file_objection };

static const struct member case_members[] = {
	{ "name", MEMBER_STRING, SLOT(case_result, name), .required = true },
	{ "position", MEMBER_NUMBER, SLOT(case_result, position), .required = true },
	{ "damaged", MEMBER_FLAG, .slot = SLOT(case_result, damaged) },
	{ "edition", MEMBER_NUMBER, .slot = SLOT(case_result, edition) },
	{ "level", MEMBER_NAME, SLOT(case_result, level), .names = level_names,
	  .name_count = LEVEL_COUNT },
	{ "since", SPELLED(case_result, since, release_spelling) },
	{ "conditions", MEMBER_NUMBER, .slot = SLOT(case_result, conditions) },
	{ "subject", MEMBER_STRING, .slot = SLOT(case_result, subject) },
	{ "why", MEMBER_STRING, .slot = SLOT(case_result, why) },
	{ "files", MEMBER_FILES, SLOT(case_result, files), .required = true },
	{ 0 },
};

/*
 * A report of edition 1 has no classes, but its twins tell most of them. It made its bit maps
 * from the cases that have "walking-" in their names.
 */
static void complete_case(void *object)
{
	struct case_result *result = object;

	if (result->files[ORDER_LE].failure_class || result->files[ORDER_BE].failure_class)
		return;
	settle_classes(result, 0, NULL);
	for_each_order(order)
		for (size_t i = 0; i < result->files[order].miss_count; i++)
			result->files[order].misses[i].mapped = strstr(result->name, "walking-");
}

static const struct member case_schema = { STRUCT(case_result, case_members),
					   .complete = complete_case };

static const struct member cause_members[] = {
	{ "id", MEMBER_STRING, SLOT(cause, id), .required = true },
	{ "sentence", MEMBER_STRING, SLOT(cause, sentence), .required = true },
	{ 0 },
};

static void complete_cause(void *object)
{
	cause_decode_id(object);
}

static const struct member cause_schema = { STRUCT(cause, cause_members),
					    .complete = complete_cause };

static const struct member defect_members[] = {
	{ "name", MEMBER_STRING, SLOT(known_defect, name), .required = true },
	{ "symptom", MEMBER_STRING, SLOT(known_defect, symptom), .required = true },
	{ "cause", MEMBER_STRING, SLOT(known_defect, cause), .required = true },
	{ "fixed", MEMBER_STRING, .slot = SLOT(known_defect, fixed) },
	{ 0 },
};

static const struct member defect_schema = { STRUCT(known_defect, defect_members) };

static const struct member wire_members[] = {
	{ "field", MEMBER_STRING, SLOT(wire, field), .required = true },
	{ "bit", MEMBER_NUMBER, SLOT(wire, bit), .required = true },
	{ "right", MEMBER_BIT, SLOT(wire, right), .required = true },
	{ "used", MEMBER_BIT, SLOT(wire, used), .required = true },
	{ 0 },
};

static const struct member wire_schema = { STRUCT(wire, wire_members) };

static const char *bit_map_objection(const void *object)
{
	const struct bit_map *map = object;

	if (!map->width || map->width > 64)
		return "a word has 1 to 64 bits";
	for (size_t i = 0; i < map->wire_count; i++) {
		const struct wire *wire = &map->wires[i];

		if (wire->bit >= map->width || wire->right == NO_BIT ||
		    MAX(wire->right, wire->used) >= (int)map->width)
			return "a wire ends outside the word";
	}
	return NULL;
}

static const struct member bit_map_members[] = {
	{ "word", MEMBER_STRING, SLOT(bit_map, word), .required = true },
	{ "width", MEMBER_NUMBER, SLOT(bit_map, width), .required = true },
	{ "order", MEMBER_NAME, SLOT(bit_map, order), NAMES(order_names), .required = true },
	{ "wires", LIST(bit_map, wires, wire_count, wire_schema), .required = true },
	{ 0 },
};

static const struct member bit_map_schema = { STRUCT(bit_map, bit_map_members),
					      .objection = bit_map_objection };

static const struct member evidence_members[] = {
	{ "field", MEMBER_STRING, SLOT(field_evidence, field), .required = true },
	{ "order", MEMBER_NAME, SLOT(field_evidence, order), NAMES(order_names), .required = true },
	{ "conditions", MEMBER_NUMBER, .slot = SLOT(field_evidence, conditions) },
	{ "packed", MEMBER_FLAG, .slot = SLOT(field_evidence, packed) },
	{ "partial", MEMBER_FLAG, .slot = SLOT(field_evidence, partial) },
	{ "fits", MEMBER_HEX, .slot = SLOT(field_evidence, fits) },
	{ "wrong", MEMBER_NUMBER, .slot = SLOT(field_evidence, wrong) },
	{ "weight", MEMBER_NUMBER, .slot = SLOT(field_evidence, weight) },
	{ 0 },
};

static const struct member evidence_schema = { STRUCT(field_evidence, evidence_members) };

static const char *bit_source_objection(const void *object)
{
	const struct bit_source *source = object;

	if (source->width > 64 || MAX(source->bit, source->right) >= source->width)
		return "its bit is outside a word of at most 64";
	return NULL;
}

static const struct member bit_source_members[] = {
	{ "word", MEMBER_STRING, SLOT(bit_source, word), .required = true },
	{ "field", MEMBER_STRING, SLOT(bit_source, field), .required = true },
	{ "order", MEMBER_NAME, SLOT(bit_source, order), NAMES(order_names), .required = true },
	{ "width", MEMBER_NUMBER, SLOT(bit_source, width), .required = true },
	{ "bit", MEMBER_NUMBER, SLOT(bit_source, bit), .required = true },
	{ "right", MEMBER_NUMBER, SLOT(bit_source, right), .required = true },
	{ "when_set", MEMBER_HEX, .slot = SLOT(bit_source, when_set) },
	{ "when_clear", MEMBER_HEX, .slot = SLOT(bit_source, when_clear) },
	{ 0 },
};

static const struct member bit_source_schema = { STRUCT(bit_source, bit_source_members),
						 .objection = bit_source_objection };

static const char *run_objection(const void *object)
{
	const struct results *run = object;
	struct tally all = results_tally_all(run);

	if (run->shard > run->shard_count || (run->shard_count && !run->shard))
		return "its shard is not between 1 and shard_count";
	if (!run->baseline && (run->stale_count || run->lost_field_count || all.new_files ||
			       all.baseline_statuses[BASELINE_UNLISTED] != all.total))
		return "it was judged by a baseline, but names none";
	return NULL;
}

static const struct member run_members[] = {
	{ "decoder", MEMBER_STRING, SLOT(results, decoder), .required = true },
	{ "decoder_version", MEMBER_STRING, .slot = SLOT(results, decoder_version) },
	{ "linux", SPELLED(results, release, release_spelling) },
	{ "tool", MEMBER_STRING, .slot = SLOT(results, tool) },
	{ "notice", MEMBER_STRING, .slot = SLOT(results, notice) },
	{ "target", MEMBER_STRING, SLOT(results, target), .required = true },
	{ "target_stated", MEMBER_FLAG, .slot = SLOT(results, target_stated) },
	{ "native", MEMBER_NAME, SLOT(results, native), NAMES(order_names), .required = true },
	{ "emulator", MEMBER_STRING, .slot = SLOT(results, emulator) },
	{ "corpus", MEMBER_STRING, .slot = SLOT(results, corpus) },
	{ "authority", MEMBER_NAME, SLOT(results, authority), NAMES(authority_names),
	  .required = true },
	{ "skipped", MEMBER_NUMBER, .slot = SLOT(results, skipped) },
	{ "shows", LIST(results, shown, shown_count, string_schema) },
	{ "shard", MEMBER_NUMBER, .slot = SLOT(results, shard) },
	{ "shard_count", MEMBER_NUMBER, .slot = SLOT(results, shard_count) },
	{ "whole_case_count", MEMBER_NUMBER, .slot = SLOT(results, whole_case_count) },
	{ "whole_digest", MEMBER_HEX, .slot = SLOT(results, whole_digest) },
	{ "rerun", SPELLED(results, rerun, rerun_spelling) },
	{ "rerun_tail", MEMBER_STRING, .slot = SLOT(results, rerun.command) },
	{ "stopped", SPELLED(results, stopped, stop_spelling) },
	{ "baseline", MEMBER_STRING, .slot = SLOT(results, baseline) },
	{ "baseline_digest", MEMBER_HEX, .slot = SLOT(results, baseline_digest) },
	{ "lost_fields", LIST(results, lost_fields, lost_field_count, string_schema) },
	{ "stale", LIST(results, stale, stale_count, string_schema), .required = true },
	{ "causes", LIST(results, causes, cause_count, cause_schema), .required = true },
	{ "catalogued", MEMBER_FLAG, .slot = SLOT(results, catalogued) },
	{ "defects", LIST(results, defects, defect_count, defect_schema) },
	{ "bit_maps", LIST(results, bit_maps, bit_map_count, bit_map_schema), .required = true },
	{ "clues", LIST(results, evidence, evidence_count, evidence_schema) },
	{ "traces", LIST(results, bit_sources, bit_source_count, bit_source_schema) },
	{ "cases", LIST(results, cases, case_count, case_schema), .required = true },
	{ 0 },
};

const struct member run_schema = { STRUCT(results, run_members), .objection = run_objection };

/* A number of any size starts at the start of this. */
union number {
	uint8_t narrow;
	uint16_t half;
	uint32_t word;
	uint64_t wide;
};

uint64_t slot_load(const void *object, struct slot slot)
{
	union number number = { .wide = 0 };

	memcpy(&number, (const char *)object + slot.offset, slot.size);
	switch (slot.size) {
	case sizeof(number.narrow):
		return number.narrow;
	case sizeof(number.half):
		return number.half;
	case sizeof(number.word):
		return number.word;
	default:
		return number.wide;
	}
}

void slot_store(void *object, struct slot slot, uint64_t number)
{
	union number sized = { .wide = number };

	if (slot.size == sizeof(sized.narrow))
		sized.narrow = (uint8_t)number;
	else if (slot.size == sizeof(sized.half))
		sized.half = (uint16_t)number;
	else if (slot.size == sizeof(sized.word))
		sized.word = (uint32_t)number;
	memcpy((char *)object + slot.offset, &sized, slot.size);
}
