#include "harness/store/schema.h"

#include "harness/diagnose/causes.h"
#include "harness/diagnose/hypotheses.h"
#include "harness/process/program.h"

#define SLOT(type, member)                                                        \
	{                                                                         \
		offsetof(struct type, member), sizeof(((struct type *)0)->member) \
	}
/* A list's own size is that of a pointer, which no one asks for. */
#define LIST(type, member, counter, element)                                             \
	MEMBER_LIST, { offsetof(struct type, member), 0 }, .count = SLOT(type, counter), \
							   .inside = &(element)
#define NAMES(table) .names = (table), .name_count = ARRAY_SIZE(table)
#define STRUCT(type, members) "", MEMBER_OBJECT, { 0, sizeof(struct type) }, .inside = (members)

static const char *const order_names[ORDER_COUNT] = { [ORDER_LE] = "le", [ORDER_BE] = "be" };

static const char *mistake_name(size_t bit)
{
	return bit < MISTAKE_COUNT ? hypotheses[bit].id : NULL;
}

static const char *circumstance_name(size_t bit)
{
	return bit < CIRCUMSTANCE_COUNT ? circumstance_names[bit] : NULL;
}

static const char *fault_in_miss(const void *object)
{
	const struct miss *miss = object;

	if (miss->byte_count &&
	    (uint64_t)miss->shift + miss->width > UINT64_C(8) * miss->byte_count)
		return "its bits are outside its bytes";
	return NULL;
}

static const struct member miss_members[] = {
	{ "field", MEMBER_STRING, SLOT(miss, field), .required = true },
	{ "place", MEMBER_STRING, SLOT(miss, place), .required = true },
	{ "sum", MEMBER_STRING, .slot = SLOT(miss, sum) },
	{ "expected", MEMBER_STRING, SLOT(miss, expected.text), .required = true },
	{ "got", MEMBER_STRING, SLOT(miss, got.text), .required = true },
	{ "expected_shape", MEMBER_NAME, SLOT(miss, expected.shape), NAMES(shape_names) },
	{ "got_shape", MEMBER_NAME, SLOT(miss, got.shape), NAMES(shape_names) },
	{ "difference", MEMBER_NAME, SLOT(miss, difference), NAMES(difference_names) },
	{ "authority", MEMBER_NAME, SLOT(miss, authority), NAMES(authority_names) },
	{ "expected_lines", MEMBER_WORDS, .slot = SLOT(miss, expected_lines) },
	{ "got_lines", MEMBER_WORDS, .slot = SLOT(miss, got_lines) },
	{ "varies", MEMBER_FLAG, .slot = SLOT(miss, varies) },
	{ "count", MEMBER_NUMBER, SLOT(miss, count), .required = true },
	{ "digest", MEMBER_HEX, .slot = SLOT(miss, digest) },
	{ "dependence", MEMBER_NAME, SLOT(miss, dependence), NAMES(dependence_names) },
	{ "class", MEMBER_NAME, SLOT(miss, failure_class), NAMES(class_names) },
	{ "cause", MEMBER_STRING, .slot = SLOT(miss, cause) },
	{ "defect", MEMBER_STRING, .slot = SLOT(miss, defect) },
	{ "mapped", MEMBER_FLAG, .slot = SLOT(miss, mapped) },
	{ "change", MEMBER_NAME, SLOT(miss, change), NAMES(change_names) },
	{ "new", MEMBER_FLAG, .slot = SLOT(miss, is_later) },
	{ "fits", MEMBER_SET, SLOT(miss, fits), .name_of = mistake_name },
	{ "weight", MEMBER_NUMBER, .slot = SLOT(miss, wrong_bits) },
	{ "offset", MEMBER_NUMBER, .slot = SLOT(miss, offset) },
	{ "within", MEMBER_STRING, .slot = SLOT(miss, within) },
	{ "bytes", MEMBER_BYTES, SLOT(miss, bytes), .count = SLOT(miss, byte_count) },
	{ "shift", MEMBER_NUMBER, .slot = SLOT(miss, shift) },
	{ "width", MEMBER_NUMBER, .slot = SLOT(miss, width) },
	{ 0 },
};

static void add_known(struct buffer *out, const void *object)
{
	const struct miss *miss = object;

	if (miss->change == CHANGE_SAME || miss->is_later)
		buffer_add_string(out, "\"known\":true,");
}

static const struct member miss_schema = { STRUCT(miss, miss_members), .add_derived = add_known,
					   .fault_in = fault_in_miss };

static const struct member partial_members[] = {
	{ "field", MEMBER_STRING, SLOT(partial_field, field), .required = true },
	{ "unprinted", MEMBER_NUMBER, .slot = SLOT(partial_field, unprinted) },
	{ 0 },
};

static const struct member partial_schema = { STRUCT(partial_field, partial_members) };

static const char *fault_in_file(const void *object)
{
	const struct file_result *file = object;

	if (file->miss_count && file->verdict != VERDICT_WRONG)
		return "it has misses, but its verdict is not \"wrong\"";
	if (file->change == CHANGE_SAME && !file_has_failed(file))
		return "it fails as before, but it was not seen to fail";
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
	{ "when", MEMBER_STRING, .slot = SLOT(file_result, when) },
	{ "dependence", MEMBER_NAME, SLOT(file_result, dependence), NAMES(dependence_names) },
	{ "unshown", MEMBER_NAME, SLOT(file_result, unshown), NAMES(unshown_names) },
	{ "class", MEMBER_NAME, SLOT(file_result, failure_class), NAMES(class_names) },
	{ "defect", MEMBER_STRING, .slot = SLOT(file_result, defect) },
	{ "commands", MEMBER_WORDS, .slot = SLOT(file_result, commands) },
	{ "stderr", MEMBER_WORDS, .slot = SLOT(file_result, errors) },
	{ "cause", MEMBER_STRING, .slot = SLOT(file_result, cause) },
	{ "partly", MEMBER_FLAG, .slot = SLOT(file_result, partly) },
	{ "unseen", MEMBER_WORDS, .slot = SLOT(file_result, unseen) },
	{ "partial", LIST(file_result, partial, partial_count, partial_schema) },
	{ "output", MEMBER_HEX, .slot = SLOT(file_result, output) },
	{ "expected_output", MEMBER_HEX, .slot = SLOT(file_result, expected_output) },
	{ "new", MEMBER_FLAG, .slot = SLOT(file_result, is_later) },
	{ "listed", MEMBER_FLAG, .slot = SLOT(file_result, listed) },
	{ "change", MEMBER_NAME, SLOT(file_result, change), NAMES(change_names) },
	{ "reason", MEMBER_STRING, .slot = SLOT(file_result, reason) },
	{ "misses", LIST(file_result, misses, miss_count, miss_schema) },
	{ 0 },
};

const struct member file_schema = { STRUCT(file_result, file_members), .fault_in = fault_in_file };

static const struct member case_members[] = {
	{ "name", MEMBER_STRING, SLOT(case_result, name), .required = true },
	{ "position", MEMBER_NUMBER, SLOT(case_result, position), .required = true },
	{ "damaged", MEMBER_FLAG, .slot = SLOT(case_result, damaged) },
	{ "edition", MEMBER_NUMBER, .slot = SLOT(case_result, edition) },
	{ "level", MEMBER_NAME, SLOT(case_result, level), .names = level_names,
	  .name_count = LEVEL_COUNT },
	{ "since", MEMBER_RELEASE, .slot = SLOT(case_result, since) },
	{ "circumstances", MEMBER_SET, SLOT(case_result, circumstances),
	  .name_of = circumstance_name },
	{ "subject", MEMBER_STRING, .slot = SLOT(case_result, subject) },
	{ "focus", MEMBER_WORDS, .slot = SLOT(case_result, focus) },
	{ "why", MEMBER_STRING, .slot = SLOT(case_result, why) },
	{ "files", MEMBER_FILES, SLOT(case_result, files), .required = true },
	{ 0 },
};

static const struct member case_schema = { STRUCT(case_result, case_members) };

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
	{ "upstream", MEMBER_NAME, SLOT(known_defect, upstream), NAMES(upstream_names) },
	{ "upstream_link", MEMBER_STRING, .slot = SLOT(known_defect, upstream_link) },
	{ "upstream_note", MEMBER_STRING, .slot = SLOT(known_defect, upstream_note) },
	{ "supplied", MEMBER_FLAG, .slot = SLOT(known_defect, supplied) },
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

static const char *fault_in_bit_map(const void *object)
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
					      .fault_in = fault_in_bit_map };

static const struct member evidence_members[] = {
	{ "field", MEMBER_STRING, SLOT(field_evidence, field), .required = true },
	{ "order", MEMBER_NAME, SLOT(field_evidence, order), NAMES(order_names), .required = true },
	{ "circumstances", MEMBER_SET, SLOT(field_evidence, circumstances),
	  .name_of = circumstance_name },
	{ "packed", MEMBER_FLAG, .slot = SLOT(field_evidence, packed) },
	{ "partial", MEMBER_FLAG, .slot = SLOT(field_evidence, partial) },
	{ "fits", MEMBER_SET, SLOT(field_evidence, fits), .name_of = mistake_name },
	{ "wrong", MEMBER_NUMBER, .slot = SLOT(field_evidence, wrong) },
	{ "weight", MEMBER_NUMBER, .slot = SLOT(field_evidence, wrong_bits) },
	{ 0 },
};

static const struct member evidence_schema = { STRUCT(field_evidence, evidence_members) };

static const char *fault_in_bit_source(const void *object)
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
						 .fault_in = fault_in_bit_source };

static const char *fault_in_run(const void *object)
{
	const struct results *run = object;
	struct tally all = results_tally_all(run);

	if (run->shard > run->shard_count || (run->shard_count && !run->shard))
		return "its shard is not between 1 and shard_count";
	if (!run->stopped.kind != !run->stopped.reason)
		return "it needs both \"stop\" and \"stopped\", or neither";
	if (!run->baseline && (run->stale.count || run->lost_fields.count || all.later_files ||
			       all.changes[CHANGE_NONE] != all.total))
		return "it was judged by a baseline, but names none";
	return NULL;
}

static const struct member run_members[] = {
	{ "decoder", MEMBER_STRING, SLOT(results, decoder), .required = true },
	{ "decoder_version", MEMBER_STRING, .slot = SLOT(results, decoder_version) },
	{ "named", MEMBER_FLAG, .slot = SLOT(results, named) },
	{ "adapter", MEMBER_STRING, .slot = SLOT(results, adapter) },
	{ "command", MEMBER_WORDS, .slot = SLOT(results, command) },
	{ "linux", MEMBER_RELEASE, .slot = SLOT(results, release) },
	{ "tool", MEMBER_STRING, .slot = SLOT(results, tool) },
	{ "notice", MEMBER_STRING, .slot = SLOT(results, notice) },
	{ "target", MEMBER_STRING, SLOT(results, target), .required = true },
	{ "target_stated", MEMBER_FLAG, .slot = SLOT(results, target_stated) },
	{ "native", MEMBER_NAME, SLOT(results, native), NAMES(order_names), .required = true },
	{ "emulator", MEMBER_STRING, .slot = SLOT(results, emulator) },
	{ "corpus", MEMBER_STRING, .slot = SLOT(results, corpus) },
	{ "authority", MEMBER_NAME, SLOT(results, authority), NAMES(authority_names),
	  .required = true },
	{ "against", MEMBER_STRING, .slot = SLOT(results, other_build) },
	{ "against_native", MEMBER_NAME, SLOT(results, other_native), NAMES(order_names) },
	{ "edition", MEMBER_NUMBER, .slot = SLOT(results, edition) },
	{ "skipped", MEMBER_NUMBER, .slot = SLOT(results, skipped) },
	{ "shows", MEMBER_WORDS, .slot = SLOT(results, shown) },
	{ "shard", MEMBER_NUMBER, .slot = SLOT(results, shard) },
	{ "shard_count", MEMBER_NUMBER, .slot = SLOT(results, shard_count) },
	{ "whole_case_count", MEMBER_NUMBER, .slot = SLOT(results, whole_case_count) },
	{ "whole_digest", MEMBER_HEX, .slot = SLOT(results, whole_digest) },
	{ "rerun", MEMBER_STRING, .slot = SLOT(results, rerun.start) },
	{ "rerun_options", MEMBER_STRING, .slot = SLOT(results, rerun.options) },
	{ "rerun_tail", MEMBER_STRING, .slot = SLOT(results, rerun.command) },
	{ "stop", MEMBER_NAME, SLOT(results, stopped.kind), NAMES(stop_names) },
	{ "stopped", MEMBER_STRING, .slot = SLOT(results, stopped.reason) },
	{ "baseline", MEMBER_STRING, .slot = SLOT(results, baseline) },
	{ "baseline_digest", MEMBER_HEX, .slot = SLOT(results, baseline_digest) },
	{ "baseline_version", MEMBER_STRING, .slot = SLOT(results, baseline_version) },
	{ "baseline_target", MEMBER_STRING, .slot = SLOT(results, baseline_target) },
	{ "baseline_is_older", MEMBER_FLAG, .slot = SLOT(results, baseline_is_older) },
	{ "refused_parts", MEMBER_WORDS, .slot = SLOT(results, refused_parts) },
	{ "refused_order", MEMBER_NAME, SLOT(results, refused_order), NAMES(order_names) },
	{ "lost_fields", MEMBER_WORDS, .slot = SLOT(results, lost_fields) },
	{ "stale", MEMBER_WORDS, .slot = SLOT(results, stale), .required = true },
	{ "causes", LIST(results, causes, cause_count, cause_schema), .required = true },
	{ "catalogued", MEMBER_FLAG, .slot = SLOT(results, catalogued) },
	{ "defects", LIST(results, defects, defect_count, defect_schema) },
	{ "bit_maps", LIST(results, bit_maps, bit_map_count, bit_map_schema), .required = true },
	{ "clues", LIST(results, evidence, evidence_count, evidence_schema) },
	{ "traces", LIST(results, bit_sources, bit_source_count, bit_source_schema) },
	{ "cases", LIST(results, cases, case_count, case_schema), .required = true },
	{ 0 },
};

const struct member run_schema = { STRUCT(results, run_members), .fault_in = fault_in_run };

uint64_t slot_load(const void *object, struct slot slot)
{
	return load_integer((const uint8_t *)object + slot.offset, slot.size,
			    target_host()->encoding.order);
}

void slot_store(void *object, struct slot slot, uint64_t number)
{
	store_integer((uint8_t *)object + slot.offset, slot.size, number,
		      target_host()->encoding.order);
}
