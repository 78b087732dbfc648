/* Samples and the sample_id trailer, whose fields the event's sample_type selects. */
#include <inttypes.h>

#include "generators/format/bitfields.h"
#include "generators/format/layouts.h"
#include "generators/format/payload_layout.h"

static const struct field *const read_times =
	FIELDS(U64_IF(FORMAT_TOTAL_TIME_ENABLED, "time_enabled"),
	       U64_IF(FORMAT_TOTAL_TIME_RUNNING, "time_running"));
static const struct field *const read_member =
	FIELDS(U64("value"), U64_IF(FORMAT_ID, "id"), U64_IF(FORMAT_LOST, "lost"));

void code_read_values(struct codec *codec, const char *key)
{
	uint64_t format = codec->event->read_format;

	if (format & ~(uint64_t)FORMAT_KNOWN_BITS)
		codec_fail(codec, CODEC_MISFIT, key, "read_format 0x%" PRIx64 " is unknown",
			   format);
	codec_enter_object(codec, key);
	if (applies(codec, !(format & FORMAT_GROUP))) {
		code_field(codec, &read_member[0]);
		code_selected_fields(codec, read_times, format);
		code_selected_fields(codec, &read_member[1], format);
	}
	if (applies(codec, format & FORMAT_GROUP)) {
		size_t count = code_count(codec, "cntr", 8, least_size(read_member, format));

		code_selected_fields(codec, read_times, format);
		code_array(codec, "cntr", count, read_member, format);
	}
	codec_leave(codec);
}

static void code_read(struct codec *codec)
{
	code_read_values(codec, "read");
}

/* Their product, or at least more than a record can hold. */
static uint64_t qwords_of(uint64_t registers, uint64_t each)
{
	return MIN(registers, RECORD_SIZE_LIMIT) * MIN(each, RECORD_SIZE_LIMIT);
}

/* The words of the vector registers, and then those of the predicate registers. */
static void code_simd_registers(struct codec *codec)
{
	uint64_t registers, count;

	codec_enter_object(codec, "simd");
	registers = code_number(codec, "nr_vectors", 8);
	count = qwords_of(registers, code_number(codec, "vector_qwords", 8));
	registers = code_number(codec, "nr_pred", 8);
	count += qwords_of(registers, code_number(codec, "pred_qwords", 8));
	if (count > RECORD_SIZE_LIMIT / 8)
		codec_fail(codec, CODEC_IMPOSSIBLE, "data",
			   "its counts ask for more than a record can hold");
	code_array(codec, "data", codec_check_count(codec, "data", count, 8), FIELDS(U64(NULL)), 0);
	codec_leave(codec);
}

/* Returns their ABI. */
static uint64_t code_registers(struct codec *codec, const char *key, uint64_t mask)
{
	uint64_t known = REGS_ABI_MASK | (codec->event->simd_registers ? REGS_ABI_SIMD : 0), abi;
	bool has_tail = given_peek(codec, "tail");

	codec_enter_object(codec, key);
	abi = code_number(codec, "abi", 8);
	if (abi & ~known)
		codec->unknown_flag = "abi";
	if (applies(codec, abi))
		code_array(codec, "regs", (size_t)__builtin_popcountll(mask), FIELDS(U64(NULL)), 0);
	/* A listing from before we knew them has their words in later fields, and in its tail. */
	if (abi & known & REGS_ABI_SIMD && has_tail && !given_peek(codec, "simd"))
		codec->reads_otherwise = true;
	else if (applies(codec, abi & known & REGS_ABI_SIMD))
		code_simd_registers(codec);
	if (applies(codec, abi))
		code_register_names(codec, mask);
	codec_leave(codec);
	return abi;
}

static void code_regs_user(struct codec *codec)
{
	codec->user_abi = code_registers(codec, "regs_user", codec->event->sample_regs_user);
}

static void code_regs_intr(struct codec *codec)
{
	code_registers(codec, "regs_intr", codec->event->sample_regs_intr);
}

/* An unwinder reads a stack in the words of its task, which may be narrower than the kernel's. */
void reorder_stack_dump(uint8_t *to, const uint8_t *from, size_t size, uint64_t abi)
{
	swap_integers(to, from, size, (abi & REGS_ABI_MASK) == REGS_ABI_32 ? 4 : 8);
}

static void code_stack_user(struct codec *codec)
{
	size_t start = codec->at + 8, size;
	struct span given;

	codec_enter_object(codec, "stack_user");
	given = given_bytes(codec, "data");
	if (given.size && codec->recording->given_in_other_order) {
		uint8_t *swapped = arena_copy(codec->arena, given.bytes, given.size);

		reorder_stack_dump(swapped, given.bytes, given.size, codec->user_abi);
		given.bytes = swapped;
	}
	size = code_given_blob(codec, "data", 8, given);
	if (size && codec->contents == CONTENTS_WITHOUT_STACKS)
		memset(codec->copy + start, 0, size);
	else if (size && reorders_contents(codec))
		reorder_stack_dump(codec->copy + start, codec->in + start, size, codec->user_abi);
	if (applies(codec, size))
		code_number(codec, "dyn_size", 8);
	codec_leave(codec);
}

void note_unordered(struct codec *codec, size_t start, enum unordered what)
{
	if (reorders_contents(codec) && !codec->status &&
	    !span_is_zero((struct span){ codec->in + start, codec->at - start }))
		codec->unordered |= what;
}

static void code_aux(struct codec *codec)
{
	size_t start = codec->at + 8;

	code_blob(codec, "aux", 8);
	note_unordered(codec, start, UNORDERED_AUX);
}

/* perf passes over whatever follows the last field, and hiperf puts data of its own there. */
static void code_tail(struct codec *codec)
{
	size_t start = codec->at;

	if (reading(codec) ? !codec_left(codec) : !applies(codec, given_peek(codec, "tail")))
		return;
	code_remaining_bytes(codec, "tail");
	note_unordered(codec, start, UNORDERED_TAIL);
}

/* One word, even if both bits are set; then the struct has it, as in perf. */
static void code_weight(struct codec *codec)
{
	static const struct bitfield parts[] = { { "var1_dw", 32 },
						 { "var2_w", 16 },
						 { "var3_w", 16 } };
	static const struct packed_word word = { parts, ARRAY_SIZE(parts), 64, .mirrored = true };
	bool in_parts = codec->event->sample_type & SAMPLE_WEIGHT_STRUCT;

	if (applies(codec, !in_parts))
		code_number(codec, "weight", 8);
	if (applies(codec, in_parts)) {
		codec_enter_object(codec, "weight_struct");
		code_bitfields(codec, &word);
		codec_leave(codec);
	}
}

enum {
	EARLIER_SAMPLE_BITS = (2 * SAMPLE_BRANCH_STACK - 1) | SAMPLE_IDENTIFIER
};

/* clang-format off */
static const struct field *const sample_fields = FIELDS(
	U64_IF(SAMPLE_IDENTIFIER, "identifier"),
	U64_IF(SAMPLE_IP, "ip"),
	U32_IF(SAMPLE_TID, "pid"),
	U32_IF(SAMPLE_TID, "tid"),
	U64_IF(SAMPLE_TIME, "time"),
	U64_IF(SAMPLE_ADDR, "addr"),
	U64_IF(SAMPLE_ID, "id"),
	U64_IF(SAMPLE_STREAM_ID, "stream_id"),
	U32_IF(SAMPLE_CPU, "cpu"),
	PADDING_IF(SAMPLE_CPU, 4),
	U64_IF(SAMPLE_PERIOD, "period"),
	FUNCTION_IF(SAMPLE_READ, code_read),
	ARRAY_IF(SAMPLE_CALLCHAIN, "callchain", 8, U64(NULL)),
	FUNCTION_IF(SAMPLE_RAW, code_raw_payload),
	FUNCTION_IF(SAMPLE_BRANCH_STACK, code_branch_stack));

/* These follow. Most samples have none of them, and stepping over the rows is a cost in each. */
static const struct field *const later_sample_fields = FIELDS(
	FUNCTION_IF(SAMPLE_REGS_USER, code_regs_user),
	FUNCTION_IF(SAMPLE_STACK_USER, code_stack_user),
	FUNCTION_IF(SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT, code_weight),
	U64_IF(SAMPLE_DATA_SRC, "data_src"),
	U64_IF(SAMPLE_TRANSACTION, "transaction"),
	FUNCTION_IF(SAMPLE_REGS_INTR, code_regs_intr),
	U64_IF(SAMPLE_PHYS_ADDR, "phys_addr"),
	U64_IF(SAMPLE_CGROUP, "cgroup"),
	U64_IF(SAMPLE_DATA_PAGE_SIZE, "data_page_size"),
	U64_IF(SAMPLE_CODE_PAGE_SIZE, "code_page_size"),
	FUNCTION_IF(SAMPLE_AUX, code_aux));

static const struct field *const trailer_fields = FIELDS(
	U32_IF(SAMPLE_TID, "pid"),
	U32_IF(SAMPLE_TID, "tid"),
	U64_IF(SAMPLE_TIME, "time"),
	U64_IF(SAMPLE_ID, "id"),
	U64_IF(SAMPLE_STREAM_ID, "stream_id"),
	U32_IF(SAMPLE_CPU, "cpu"),
	PADDING_IF(SAMPLE_CPU, 4),
	U64_IF(SAMPLE_IDENTIFIER, "identifier"));
/* clang-format on */

/* Of fields that take one word for each bit, as all do that come before an id or a time. */
static size_t size_of_words(uint64_t type)
{
	size_t size = 0;

	for (; type; type &= type - 1)
		size += 8;
	return size;
}

/* An event is found by its id before its layout is known, so all keep the id in one place. */
struct id_place {
	const char *key; /* NULL if there is no id */
	size_t distance; /* from the start of a sample's body, or back from a trailer's end */
};

static struct id_place id_place_of(const struct event *event, bool trailer)
{
	uint64_t type = event->sample_type;
	uint64_t before = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR;
	uint64_t from_on = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU;

	if (trailer && !event->sample_id_all)
		return (struct id_place){ 0 };
	if (type & SAMPLE_IDENTIFIER)
		return (struct id_place){ "identifier", trailer ? 8 : 0 };
	if (!(type & SAMPLE_ID))
		return (struct id_place){ 0 };
	return (struct id_place){ "id", size_of_words(type & (trailer ? from_on : before)) };
}

static uint64_t peek_id(const struct codec *codec, struct id_place place, bool trailer)
{
	const struct value *holder = codec->frame->given, *defaults = codec->frame->defaults;

	if (reading(codec)) {
		if (codec_left(codec) < place.distance + (trailer ? 0 : 8))
			return 0;
		return load_u64(codec->in + (trailer ? codec->end - place.distance :
						       codec->at + place.distance),
				codec->encoding.order);
	}
	if (trailer) {
		holder = value_member(holder, "sample_id");
		defaults = value_member(defaults, "sample_id");
	}
	return value_number_of(value_member(holder, place.key) ? holder : defaults, place.key);
}

/* Sets codec->event, to an event without fields if there is none. */
static ALWAYS_INLINE void find_event(struct codec *codec, bool trailer)
{
	static const struct event none;
	const struct recording *recording = codec->recording;
	const struct event *event;
	struct id_place place, own;
	uint64_t id;

	codec->event = recording->event_count ? recording->events : &none;
	if (recording->event_count < 2)
		return;
	place = id_place_of(codec->event, trailer);
	id = place.key ? peek_id(codec, place, trailer) : 0;
	event = recording_event_by_id(recording, id);
	if (!event) {
		/* perf gives the records that it makes up id 0 and the first event's layout. */
		if (id && recording->layouts_differ)
			codec_fail(codec, CODEC_MISFIT, place.key,
				   "no attr has the id 0x%" PRIx64 ", so the layout is unknown",
				   id);
		return;
	}
	own = id_place_of(event, trailer);
	if (place.key && (own.key != place.key || own.distance != place.distance))
		codec_fail(codec, CODEC_MISFIT, place.key,
			   "the attrs keep the id in different places; give them all IDENTIFIER");
	if (place.key)
		codec->event = event;
}

static uint64_t peek_time(const struct codec *codec, size_t start, uint64_t type)
{
	const uint8_t *bytes = reading(codec) ? codec->in : codec->out->bytes;
	uint64_t before = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID;

	if (codec->status || !(type & SAMPLE_TIME))
		return 0;
	return load_u64(bytes + start + size_of_words(type & before), codec->encoding.order);
}

void code_sample(struct codec *codec)
{
	size_t start = codec->at;
	uint64_t type;

	find_event(codec, false);
	type = codec->event->sample_type;
	codec->unknown_flag = codec->event->unknown_flag;
	if (codec->source != FROM_NOTHING && !codec->recording->event_count)
		codec_fail(codec, CODEC_MISFIT, NULL, "a sample needs an attr before it");
	if (type & ~(uint64_t)SAMPLE_KNOWN_BITS)
		codec_fail(codec, CODEC_MISFIT, NULL, "sample_type 0x%" PRIx64 " is unknown", type);
	if (codec->status)
		return;
	code_selected_fields(codec, sample_fields, type);
	if (applies(codec, type & ~(uint64_t)EARLIER_SAMPLE_BITS))
		code_selected_fields(codec, later_sample_fields, type);
	codec->time = peek_time(codec, start, type);
	code_alignment(codec);
	/*
	 * What an unknown flag adds may be anywhere, so only an exact fit vouches for
	 * the values.
	 */
	if (codec->unknown_flag && reading(codec) && codec_left(codec))
		codec_fail(codec, CODEC_MISFIT, NULL, "%zu bytes are left over", codec_left(codec));
	/* Otherwise the attr promised these fields, so they are not some other layout: they are
	 * cut. */
	if (codec->status)
		codec->status = codec->unknown_flag ? CODEC_MISFIT : CODEC_IMPOSSIBLE;
	code_tail(codec);
}

size_t sample_id_size(const struct event *event)
{
	return least_size(trailer_fields, event->sample_type);
}

/* Whether a trailer of this size follows the body, by the id that it would hold. */
static bool trailer_fits(const struct codec *codec, size_t body_end, size_t size)
{
	const struct recording *recording = codec->recording;
	const struct event *event = recording->events;
	struct id_place place = id_place_of(event, true);

	if (recording->event_count > 1 && place.key && place.distance <= size)
		event = recording_event_by_id(recording,
					      load_u64(codec->in + body_end + size - place.distance,
						       codec->encoding.order));
	return event && event->sample_id_all && sample_id_size(event) == size;
}

/*
 * While several sessions ask for them, kernels add the size of each session's trailer to that of
 * a KSYMBOL, BPF_EVENT or TEXT_POKE record. Our trailer still follows the body, and the rest is
 * whatever the ring buffer held. If only zeros lie before the last bytes, those are the trailer.
 */
void leave_out_stale_bytes(struct codec *codec, size_t body_end)
{
	const size_t longest = least_size(trailer_fields, UINT64_MAX);

	if (!codec->recording->event_count || codec->recording->events->unknown_flag)
		return;
	for (size_t size = 0; size <= longest && body_end + size < codec->end; size += 8) {
		struct span before_last = { codec->in + body_end, codec->end - size - body_end };

		if (trailer_fits(codec, body_end, size) && !span_is_zero(before_last)) {
			codec->end = body_end + size;
			return;
		}
	}
}

void begin_sample_id(struct codec *codec)
{
	find_event(codec, true);
	codec->unknown_flag = codec->event->unknown_flag;
	if (!reading(codec) || !codec->event->sample_id_all)
		return;
	if (sample_id_size(codec->event) > codec_left(codec))
		codec_fail(codec, CODEC_MISFIT, "sample_id", "the record is too short for it");
	else
		codec->end -= sample_id_size(codec->event);
}

void code_sample_id(struct codec *codec)
{
	code_alignment(codec);
	if (doubts_trailer(codec) && codec_left(codec))
		codec_fail(codec, CODEC_MISFIT, "sample_id", "it may be longer than we know");
	code_end(codec);
	if (codec->status || !applies(codec, codec->event->sample_id_all))
		return;
	codec->end += sample_id_size(codec->event);
	codec_enter_object(codec, "sample_id");
	code_selected_fields(codec, trailer_fields, codec->event->sample_type);
	codec_leave(codec);
}
