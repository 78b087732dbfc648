/* struct perf_event_attr. It grows at its end, so its size says which members it has. */
#include <inttypes.h>

#include "generators/format/bitfields.h"
#include "generators/format/layouts.h"

static const struct bitfield flag_fields[] = {
	{ "disabled", 1 },
	{ "inherit", 1 },
	{ "pinned", 1 },
	{ "exclusive", 1 },
	{ "exclude_user", 1 },
	{ "exclude_kernel", 1 },
	{ "exclude_hv", 1 },
	{ "exclude_idle", 1 },
	{ "mmap", 1 },
	{ "comm", 1 },
	{ "freq", 1 },
	{ "inherit_stat", 1 },
	{ "enable_on_exec", 1 },
	{ "task", 1 },
	{ "watermark", 1 },
	{ "precise_ip", 2 },
	{ "mmap_data", 1 },
	{ "sample_id_all", 1 },
	{ "exclude_host", 1 },
	{ "exclude_guest", 1 },
	{ "exclude_callchain_kernel", 1 },
	{ "exclude_callchain_user", 1 },
	{ "mmap2", 1 },
	{ "comm_exec", 1 },
	{ "use_clockid", 1 },
	{ "context_switch", 1 },
	{ "write_backward", 1 },
	{ "namespaces", 1 },
	{ "ksymbol", 1 },
	{ "bpf_event", 1 },
	{ "aux_output", 1 },
	{ "cgroup", 1 },
	{ "text_poke", 1 },
	{ "build_id", 1 },
	{ "inherit_thread", 1 },
	{ "remove_on_exec", 1 },
	{ "sigtrap", 1 },
	{ "defer_callchain", 1 },
	{ "defer_output", 1 },
	{ "__reserved_1", 24 },
};

static const struct bitfield aux_action_fields[] = {
	{ "aux_start_paused", 1 },
	{ "aux_pause", 1 },
	{ "aux_resume", 1 },
	{ "__reserved_3", 29 },
};

const struct packed_word aux_action_word = { aux_action_fields, ARRAY_SIZE(aux_action_fields), 32,
					     false };

static void code_flags(struct codec *codec)
{
	static const struct packed_word word = { flag_fields, ARRAY_SIZE(flag_fields), 64, false };

	code_bitfields(codec, &word);
}

static void code_aux_action(struct codec *codec)
{
	code_gathered_bitfields(codec, "aux_action", &aux_action_word);
}

static const struct field members[] = {
	U32("type"),
	U32("size"),
	U64("config"),
	U64("sample_period"),
	U64("sample_type"),
	U64("read_format"),
	{ .type = FIELD_FUNCTION, .size = 8, .code = code_flags },
	U32("wakeup_events"),
	U32("bp_type"),
	U64("bp_addr"),
	U64("bp_len"),
	U64("branch_sample_type"),
	U64("sample_regs_user"),
	U32("sample_stack_user"),
	U32("clockid"),
	U64("sample_regs_intr"),
	U32("aux_watermark"),
	U16("sample_max_stack"),
	U16("__reserved_2"),
	U32("aux_sample_size"),
	{ .type = FIELD_FUNCTION, .key = "aux_action", .size = 4, .code = code_aux_action },
	U64("sig_data"),
	U64("config3"),
	U64("config4"),
};

/* Linux 7.4 added these at once, so an attr that is too short for them all has a tail instead. */
static const struct field *const simd_members =
	FIELDS(U16("sample_simd_regs_enabled"), U16("sample_simd_pred_reg_qwords"),
	       U16("sample_simd_vec_reg_qwords"), U16("__reserved_4"),
	       U32("sample_simd_pred_reg_intr"), U32("sample_simd_pred_reg_user"),
	       U64("sample_simd_vec_reg_intr"), U64("sample_simd_vec_reg_user"));

static bool gives_simd_members(const struct value *attr)
{
	for (const struct field *member = simd_members; member->type; member++)
		if (value_member(attr, member->key))
			return true;
	return false;
}

const char *attr_unknown_flag(const struct value *attr)
{
	static const struct {
		const char *key;
		uint64_t known;
	} words[] = {
		{ "sample_type", SAMPLE_KNOWN_BITS },
		{ "read_format", FORMAT_KNOWN_BITS },
		{ "branch_sample_type", SAMPLE_BRANCH_KNOWN_BITS },
		{ "__reserved_1", 0 },
		{ "__reserved_2", 0 },
		{ "__reserved_4", 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (value_number_of(attr, words[i].key) & ~words[i].known)
			return words[i].key;
	return value_member(attr, "tail") ? "tail" : NULL;
}

static size_t size_in_effect(uint64_t size)
{
	return size ? (size_t)MIN(size, UINT32_MAX) : ATTR_SIZE_FIRST;
}

size_t attr_size_of(const struct value *attr)
{
	return size_in_effect(value_number_of(attr, "size"));
}

size_t attr_size_needed(const struct value *attr)
{
	const struct value *tail = value_member(attr, "tail");
	size_t end = 0, needed = ATTR_SIZE_FIRST;

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		end += members[i].size;
		if (members[i].key && value_member(attr, members[i].key))
			needed = MAX(needed, end);
	}
	if (gives_simd_members(attr))
		needed = end = ATTR_SIZE_LATEST;
	if (value_is(tail, VALUE_TEXT) || value_is(tail, VALUE_BYTES))
		needed = end + tail->span.size / (tail->type == VALUE_TEXT ? 2 : 1);
	return align_up(needed, 8);
}

static size_t peek_size(struct codec *codec)
{
	size_t size;

	if (codec->source == FROM_NOTHING)
		return ATTR_SIZE_LIMIT;
	if (!reading(codec))
		size = size_in_effect(given_number(codec, "size", 32));
	else if (codec_left(codec) < ATTR_SIZE_FIRST)
		size = ATTR_SIZE_FIRST;
	else
		size = size_in_effect(
			load_u32(codec->in + codec->at + ATTR_SIZE_OFFSET, codec->encoding.order));
	if (size < ATTR_SIZE_FIRST || size > ATTR_SIZE_LIMIT || size % 8)
		codec_fail(codec, CODEC_IMPOSSIBLE, "size",
			   "%zu is neither 0 nor a multiple of 8 from %d to %d", size,
			   ATTR_SIZE_FIRST, ATTR_SIZE_LIMIT);
	return size;
}

/* Members from the future. The kernel takes zeros there as "not used", and so do we. */
static void code_tail(struct codec *codec, size_t size)
{
	size_t at = codec->at;
	struct span tail = { code_raw(codec, "tail", size, given_bytes(codec, "tail")), size };

	if (tail.bytes && applies(codec, !span_is_zero(tail))) {
		list_span(codec, "tail", VALUE_BYTES, at, tail);
		codec->opaque = true;
		if (codec->copy)
			memset(codec->copy + at, 0, size);
	}
}

static void code_simd_members(struct codec *codec)
{
	/* A listing from before we knew them has them at the start of its tail. */
	if (given_peek(codec, "tail") && !gives_simd_members(codec->frame->given))
		codec->reads_otherwise = true;
	else
		code_fields(codec, simd_members);
}

void code_attr(struct codec *codec, size_t stored)
{
	size_t start = codec->at, size = peek_size(codec);

	if (!stored)
		stored = size;
	if (codec_check_count(codec, "size", stored, 1) < size)
		codec_fail(codec, CODEC_IMPOSSIBLE, "size", "%zu, in an entry of %zu bytes", size,
			   stored);
	if (codec->status)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(members) && codec->at - start < size; i++)
		code_field(codec, &members[i]);
	if (size >= ATTR_SIZE_LATEST)
		code_simd_members(codec);
	code_tail(codec, start + size - codec->at);
	code_padding(codec, stored - size);
}
