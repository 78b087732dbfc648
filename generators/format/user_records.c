/*
 * The records that perf adds. item_layout.c has those that carry an attr or a feature,
 * and the container unpacks the compressed ones.
 */
#include <inttypes.h>

#include "generators/format/layouts.h"
#include "generators/format/payload_layout.h"

enum {
	TRACING_RECORD_SIZE = 16,
	OLD_TRACING_RECORD_SIZE = 12,
	SCHEDSTAT_DOMAIN_SIZE = 208,
};

/* Vendors used these numbers before perf did, so only the right size makes it perf's record. */
static size_t payload_size_width(uint32_t type, size_t size)
{
	if (type == RECORD_AUXTRACE)
		return size == AUXTRACE_RECORD_SIZE ? 8 : 0;
	if (type == RECORD_HEADER_TRACING_DATA)
		return size == TRACING_RECORD_SIZE || size == OLD_TRACING_RECORD_SIZE ? 4 : 0;
	return 0;
}

uint64_t record_payload_size(struct span record, enum byte_order order)
{
	size_t width = payload_size_width((uint32_t)load_u32(record.bytes, order), record.size);

	return width ? load_integer(record.bytes + RECORD_HEADER_SIZE, width, order) : 0;
}

/* The record up to its payload, whose size it returns. */
static size_t code_before_payload(struct codec *codec, uint32_t type, size_t record_size,
				  size_t given_size, const struct field *fields)
{
	size_t width, size;
	uint64_t stated;

	if (!reading(codec))
		codec->record_size = record_size;
	width = payload_size_width(type, codec->record_size);
	if (!width) {
		codec_fail(codec, CODEC_MISFIT, NULL, "its size is not %zu", record_size);
		return 0;
	}
	stated = code_derived(codec, "data", width, align_up(given_size, 8));
	size = codec->trace_apart ? 0 : codec_check_count(codec, "data", stated, 1);
	code_fields(codec, fields);
	code_padding(codec, codec->record_size - codec->at);
	return size;
}

/* After the short record, the rest of the stream is unaligned. */
static void code_tracing_record(struct codec *codec)
{
	bool old = has_habit(codec, HABIT_SHORT_TRACING_RECORD,
			     codec->record_size == OLD_TRACING_RECORD_SIZE);
	struct span given = given_tracing_data(codec, "data");
	size_t size = code_before_payload(codec, RECORD_HEADER_TRACING_DATA,
					  old ? OLD_TRACING_RECORD_SIZE : TRACING_RECORD_SIZE,
					  given.size, NO_FIELDS);

	code_tracing_data(codec, "data", size, given);
	codec->ends_in_bytes = true;
}

static void code_auxtrace(struct codec *codec)
{
	struct span given = given_trace(codec);
	size_t size = code_before_payload(
		codec, RECORD_AUXTRACE, AUXTRACE_RECORD_SIZE, given.size,
		FIELDS(U64("offset"), U64("reference"), U32("idx"), U32("tid"), U32("cpu")));

	if (codec->trace_apart)
		return;
	code_given_bytes(codec, "data", size, given);
	describe_trace(codec, AUXTRACE_RECORD_SIZE);
}

/* For layouts that any bytes would fit: perf never left these records unaligned. */
static void check_alignment(struct codec *codec)
{
	if (reading(codec) && codec->record_size % 8)
		codec_fail(codec, CODEC_MISFIT, NULL, "its size is no multiple of 8");
}

static void code_event_name(struct codec *codec)
{
	if (has_habit(codec, HABIT_SHORT_NAMES, codec_left(codec) < EVENT_NAME_SIZE))
		code_string(codec, "name");
	else
		code_chars(codec, "name", EVENT_NAME_SIZE);
}

void code_build_id(struct codec *codec)
{
	bool sized = codec->misc & MISC_BUILD_ID_SIZE;
	size_t size = BUILD_ID_SIZE;

	code_number(codec, "pid", 4);
	/* The size comes after the bytes. */
	if (sized && !reading(codec))
		size = MIN(given_bytes(codec, "build_id").size, BUILD_ID_SIZE);
	else if (sized && codec_left(codec) > BUILD_ID_SIZE)
		size = codec->in[codec->at + BUILD_ID_SIZE];
	if (size > BUILD_ID_SIZE) {
		codec_fail(codec, CODEC_MISFIT, "build_id", "its size is %zu", size);
		return;
	}
	code_bytes(codec, "build_id", size);
	code_padding(codec, BUILD_ID_SIZE - size);
	code_derived(codec, "build_id", 1, sized ? size : 0);
	code_padding(codec, 3);
}

/* Newer perf appends a trailer, and only what follows the name's padding tells. */
static bool build_id_has_trailer(const struct codec *codec)
{
	size_t name_end;

	if (!reading(codec))
		return applies(codec, value_member(codec->frame->given, "sample_id"));
	name_end = codec->at + strnlen((const char *)codec->in + codec->at, codec_left(codec));
	name_end = align_up(name_end + 1, 8);
	return codec->end % 8 == 0 && name_end < codec->end &&
	       !span_is_zero((struct span){ codec->in + name_end, codec->end - name_end });
}

static void code_header_build_id(struct codec *codec)
{
	bool trailer;

	code_build_id(codec);
	trailer = build_id_has_trailer(codec);
	if (trailer)
		begin_sample_id(codec);
	codec->unpadded = !trailer && has_habit(codec, HABIT_LONG_BUILD_ID_RECORDS,
						codec_left(codec) % STRING_UNIT == 0);
	if (codec->unpadded && !reading(codec))
		code_chars(codec, "filename",
			   align_up(given_text(codec, "filename").size + 1, STRING_UNIT));
	else
		code_string(codec, "filename");
	if (trailer)
		code_sample_id(codec);
}

/* perf leaves room for a trailer, and never fills it. Reading passes over zeros anyway. */
static void code_blank_trailer(struct codec *codec)
{
	const struct recording *recording = codec->recording;

	if (!reading(codec) && recording->event_count && recording->events[0].sample_id_all)
		code_padding(codec, sample_id_size(&recording->events[0]));
}

static void code_id_index(struct codec *codec)
{
	const struct field *entry = FIELDS(U64("id"), U64("idx"), U64("cpu"), U64("tid"));
	size_t count = code_count(codec, "entries", 8, least_size(entry, 0));

	code_array(codec, "entries", count, entry, 0);
	if (count && has_extension(codec, "guests"))
		code_array(codec, "guests", count, FIELDS(U64("machine_pid"), U64("vcpu")), 0);
}

static void code_auxtrace_error(struct codec *codec)
{
	uint64_t format = code_number(codec, "fmt", 4);

	code_number(codec, "ip", 8);
	if (applies(codec, format >= 1))
		code_number(codec, "time", 8);
	if (applies(codec, format < 2))
		code_string(codec, "msg");
	if (applies(codec, format >= 2))
		code_fields(codec, FIELDS(CHARS("msg", 64), U32("machine_pid"), U32("vcpu")));
}

/* The writer's unsigned long, whose size the record states. */
static void code_cpu_mask(struct codec *codec)
{
	bool wide = given_peek(codec, "mask64");
	size_t count = code_count(codec, wide ? "mask64" : "mask32", 2, 4);
	uint64_t long_size = code_derived(codec, NULL, 2, wide ? 8 : 4);

	if (applies(codec, long_size == 4))
		code_array(codec, "mask32", count, FIELDS(U32(NULL)), 0);
	if (applies(codec, long_size == 8)) {
		code_padding(codec, 4);
		code_array(codec, "mask64", count, FIELDS(U64(NULL)), 0);
	}
	if (long_size != 4 && long_size != 8)
		codec_fail(codec, CODEC_MISFIT, NULL, "a long of %" PRIu64 " bytes", long_size);
}

/* A union, whose member the number `type` has chosen. */
static void code_variant(struct codec *codec, uint64_t type, const struct field *const *variants,
			 size_t count)
{
	if (type >= count)
		codec_fail(codec, CODEC_MISFIT, "type", "%" PRIu64 " is none of 0 to %zu", type,
			   count - 1);
	for (size_t i = 0; i < count; i++)
		if (applies(codec, type == i))
			code_fields(codec, variants[i]);
}

static const struct field *const cpu_map_variants[] = {
	FIELDS(ARRAY("cpu", 2, U16(NULL))),
	FIELDS(FUNCTION(code_cpu_mask)),
	FIELDS(U8("any_cpu"), PADDING(1), U16("start_cpu"), U16("end_cpu")),
};

static void code_cpu_map(struct codec *codec)
{
	code_variant(codec, code_number(codec, "type", 2), cpu_map_variants,
		     ARRAY_SIZE(cpu_map_variants));
}

static void code_update_cpus(struct codec *codec)
{
	codec_enter_object(codec, "cpus");
	code_cpu_map(codec);
	codec_leave(codec);
}

static const struct field *const update_variants[] = {
	[UPDATE_UNIT] = FIELDS(STRING("unit")),
	[UPDATE_SCALE] = FIELDS(U64("scale")),
	[UPDATE_NAME] = FIELDS(STRING("name")),
	[UPDATE_CPUS] = FIELDS(FUNCTION(code_update_cpus)),
};

static void code_event_update(struct codec *codec)
{
	uint64_t type = code_number(codec, "type", 8);

	code_number(codec, "id", 8);
	code_variant(codec, type, update_variants, ARRAY_SIZE(update_variants));
}

static void code_time_conv_extension(struct codec *codec)
{
	const struct field *fields = FIELDS(U64("time_cycles"), U64("time_mask"),
					    U8("cap_user_time_zero"), U8("cap_user_time_short"));
	bool present = false;

	for (const struct field *field = fields; field->type; field++)
		present |= has_extension(codec, field->key);
	if (present)
		code_fields(codec, fields);
}

/* clang-format off */
#define BALANCE_START(idle)	U32(idle "_lb_count"), U32(idle "_lb_balanced"), U32(idle "_lb_failed")
#define BALANCE_END(idle)	U32(idle "_lb_gained"), U32(idle "_lb_hot_gained"), \
				U32(idle "_lb_nobusyq"), U32(idle "_lb_nobusyg")
#define BALANCE(idle)		BALANCE_START(idle), U32(idle "_lb_imbalance"), BALANCE_END(idle)
#define BALANCE_17(idle)	BALANCE_START(idle), U32(idle "_lb_imbalance_load"), \
				U32(idle "_lb_imbalance_util"), U32(idle "_lb_imbalance_task"), \
				U32(idle "_lb_imbalance_misfit"), BALANCE_END(idle)

static const struct field *const balance_15 =
	FIELDS(BALANCE("idle"), BALANCE("busy"), BALANCE("newidle"));
static const struct field *const balance_16 =
	FIELDS(BALANCE("busy"), BALANCE("idle"), BALANCE("newidle"));
static const struct field *const balance_17 =
	FIELDS(BALANCE_17("busy"), BALANCE_17("idle"), BALANCE_17("newidle"));
static const struct field *const migrations = FIELDS(
	U32("alb_count"), U32("alb_failed"), U32("alb_pushed"),
	U32("sbe_count"), U32("sbe_balanced"), U32("sbe_pushed"),
	U32("sbf_count"), U32("sbf_balanced"), U32("sbf_pushed"),
	U32("ttwu_wake_remote"), U32("ttwu_move_affine"), U32("ttwu_move_balance"));
/* clang-format on */

static void code_schedstat_domain(struct codec *codec)
{
	uint64_t version = code_number(codec, "version", 2);

	code_number(codec, "domain", 2);
	if (!applies(codec, version >= 15 && version <= 17))
		codec_fail(codec, CODEC_MISFIT, "version", "%" PRIu64 " is none of 15 to 17",
			   version);
	if (applies(codec, version == 17))
		code_fields(codec, balance_17);
	if (applies(codec, version == 16))
		code_fields(codec, balance_16);
	if (applies(codec, version == 15))
		code_fields(codec, balance_15);
	code_fields(codec, migrations);
	/* perf writes the whole union, whatever the version. */
	if (codec->source == FROM_LISTING)
		code_padding(codec, SCHEDSTAT_DOMAIN_SIZE - codec->at);
}

/* clang-format off */
static const struct layout layouts[] = {
	[65] = { "header_event_type", FIELDS(U64("event_id"), FUNCTION(code_event_name)) },
	[66] = { "header_tracing_data", FIELDS(FUNCTION(code_tracing_record)) },
	[67] = { "header_build_id", FIELDS(FUNCTION(code_header_build_id)) },
	[68] = { "finished_round", NO_FIELDS },
	[69] = { "id_index", FIELDS(FUNCTION(code_id_index)) },
	[70] = { "auxtrace_info", FIELDS(FUNCTION(check_alignment), U32("type"), PADDING(4),
					 ARRAY("priv", 0, U64(NULL))) },
	[71] = { "auxtrace", FIELDS(FUNCTION(code_auxtrace)) },
	[72] = { "auxtrace_error", FIELDS(FUNCTION(check_alignment), U32("type"), U32("code"),
					  U32("cpu"), U32("pid"), U32("tid"),
					  FUNCTION(code_auxtrace_error)) },
	[73] = { "thread_map", FIELDS(ARRAY("entries", 8, U64("pid"), CHARS("comm", 16))) },
	[74] = { "cpu_map", FIELDS(FUNCTION(code_cpu_map)) },
	[75] = { "stat_config", FIELDS(ARRAY("data", 8, U64("tag"), U64("val"))) },
	[76] = { "stat", FIELDS(U64("id"), U32("cpu"), U32("thread"), U64("val"), U64("ena"),
				U64("run")) },
	[77] = { "stat_round", FIELDS(U64("type"), U64("time")) },
	[78] = { "event_update", FIELDS(FUNCTION(code_event_update)) },
	[79] = { "time_conv", FIELDS(U64("time_shift"), U64("time_mult"), U64("time_zero"),
				     FUNCTION(code_time_conv_extension)) },
	[82] = { "finished_init", NO_FIELDS },
	[84] = { "bpf_metadata", FIELDS(CHARS("prog_name", 512),
					ARRAY("entries", 8, CHARS("key", 64), CHARS("value", 256)), FUNCTION(code_blank_trailer)) },
	[85] = { "schedstat_cpu", FIELDS(U64("timestamp"), U32("cpu"), U16("version"), PADDING(2),
					 U32("yld_count"), U32("array_exp"), U32("sched_count"),
					 U32("sched_goidle"), U32("ttwu_count"), U32("ttwu_local"),
					 U64("rq_cpu_time"), U64("run_delay"), U64("pcount")) },
	[86] = { "schedstat_domain", FIELDS(U64("timestamp"), U32("cpu"),
					    FUNCTION(code_schedstat_domain)) },
};
/* clang-format on */

const struct layout *user_record_layout(uint32_t type)
{
	return type < ARRAY_SIZE(layouts) && layouts[type].name ? &layouts[type] : NULL;
}
