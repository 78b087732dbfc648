/* What the measurement facilities of s390 store. All of it is big-endian, in any file. */
#include <inttypes.h>

#include "generators/format/bitfields.h"
#include "generators/format/fields.h"
#include "generators/format/payload_layout.h"

enum {
	BLOCK_SIZE = 4096,
	TRAILER_SIZE = 64,
	ENTRIES_SIZE = BLOCK_SIZE - TRAILER_SIZE,
	DIAG_SIZE_OFFSET = 6, /* in a trailer */
	BASIC_SIZE = 32,
	BASIC_FORMAT = 1,
	FIRST_DIAG_FORMAT = 0x8001,
	DIAG_HEAD_SIZE = 4,
	TIMESTAMP_SIZE = 16,
	COUNTER_SET_FORMAT = 0xfeef,
	PAI_COUNTER_SIZE = 10,
};

/* A number that is the same in every payload of its kind. */
static inline void code_constant(struct codec *codec, uint64_t constant)
{
	if (code_derived(codec, NULL, 2, constant) != constant)
		codec_fail(codec, CODEC_MISFIT, NULL, "it lacks the number %" PRIu64, constant);
}

static const struct field *const basic_numbers =
	FIELDS(U16("prim_asn"), U64("ia"), U64("gpp"), U64("hpp"));

/* A basic entry and a diagnostic one, most of which is the model's secret. */
static void code_entry(struct codec *codec, size_t diag_size)
{
	static const struct bitfield state[] = {
		{ NULL, 4 }, { "U", 4 }, { NULL, 2 }, { "T", 1 }, { "W", 1 },  { "P", 1 },
		{ "AS", 2 }, { "I", 1 }, { "CL", 2 }, { "H", 1 }, { "LS", 1 }, { NULL, 12 }
	};
	static const struct bitfield diag[] = { { "diag_def", 16 }, { NULL, 15 }, { "diag_I", 1 } };
	static const struct packed_word state_word = { state, ARRAY_SIZE(state), .width = 32 };
	static const struct packed_word diag_word = { diag, ARRAY_SIZE(diag), .width = 32 };

	codec_enter_object(codec, NULL);
	code_constant(codec, BASIC_FORMAT);
	code_bitfields(codec, &state_word);
	code_fields(codec, basic_numbers);
	if (!applies(codec, code_bitfields(codec, &diag_word) >> 16 >= FIRST_DIAG_FORMAT))
		codec_fail(codec, CODEC_MISFIT, "diag_def", "the first format is 0x%x",
			   FIRST_DIAG_FORMAT);
	code_padding(codec, diag_size - DIAG_HEAD_SIZE);
	codec_leave(codec);
}

static void code_block_trailer(struct codec *codec)
{
	static const struct bitfield flags[] = { { "f", 1 }, { "a", 1 }, { "t", 1 }, { NULL, 29 } };
	static const struct bitfield usage[] = { { "clock_base", 1 }, { NULL, 63 } };
	static const struct packed_word flags_word = { flags, ARRAY_SIZE(flags), .width = 32 };
	static const struct packed_word usage_word = { usage, ARRAY_SIZE(usage), .width = 64 };
	/* With the flag t, a byte for the epoch comes before the clock. */
	size_t epoch_size = code_bitfields(codec, &flags_word) >> flags[3].width & 1;

	code_constant(codec, BASIC_SIZE);
	code_fields(codec, FIELDS(U16("dsdes"), U64("overflow")));
	code_padding(codec, epoch_size);
	code_number(codec, "timestamp", 8);
	code_padding(codec, TIMESTAMP_SIZE - epoch_size - 8);
	code_padding(codec, 16);
	code_bitfields(codec, &usage_word);
	code_number(codec, "progusage2", 8);
}

/* Only the trailer tells it, after the entries. It need be no multiple of anything. */
static size_t diag_size_of_block(struct codec *codec)
{
	uint64_t size = codec->source == FROM_NOTHING ? ENTRIES_SIZE - BASIC_SIZE :
			reading(codec) ? codec_peek_at(codec, ENTRIES_SIZE + DIAG_SIZE_OFFSET, 2) :
					 given_number(codec, "dsdes", 16);

	if (size >= DIAG_HEAD_SIZE && size <= ENTRIES_SIZE - BASIC_SIZE)
		return (size_t)size;
	codec_fail(codec, CODEC_MISFIT, "dsdes", "%" PRIu64 " is not from %d to %d", size,
		   DIAG_HEAD_SIZE, ENTRIES_SIZE - BASIC_SIZE);
	return DIAG_HEAD_SIZE;
}

static void code_block(struct codec *codec)
{
	struct file_orders file = codec_begin_region(codec, ORDER_BE);
	size_t diag_size, count;

	codec_enter_object(codec, NULL);
	diag_size = diag_size_of_block(codec);
	count = ENTRIES_SIZE / (BASIC_SIZE + diag_size);
	if (codec->source == FROM_LISTING && value_count(given_peek(codec, "entries")) != count)
		codec_fail(codec, CODEC_IMPOSSIBLE, "entries", "with this dsdes a block has %zu",
			   count);
	codec_enter_array(codec, "entries", count);
	for (size_t i = 0; i < count && !codec->status; i++)
		code_entry(codec, diag_size);
	codec_leave(codec);
	code_padding(codec, ENTRIES_SIZE % (BASIC_SIZE + diag_size));
	code_block_trailer(codec);
	codec_leave(codec);
	codec_end_region(codec, file);
}

static void code_counter_set(struct codec *codec)
{
	size_t count;

	codec_enter_object(codec, NULL);
	code_constant(codec, COUNTER_SET_FORMAT);
	code_number(codec, "set", 2);
	count = code_count(codec, "counters", 2, 8);
	code_padding(codec, 2);
	code_array(codec, "counters", count, FIELDS(U64(NULL)), 0);
	codec_leave(codec);
}

static void code_counter_sets(struct codec *codec)
{
	static const struct bitfield flags[] = {
		{ "clock_base", 1 }, { "speed", 1 }, { "mtda", 1 },
		{ "caca", 1 },	     { "lcda", 1 },  { NULL, 59 }
	};
	static const struct packed_word flags_word = { flags, ARRAY_SIZE(flags), .width = 64 };
	struct file_orders file = codec_begin_region(codec, ORDER_BE);
	size_t count = codec->source == FROM_NOTHING ? 1 : value_count(given_peek(codec, "sets"));

	codec_enter_array(codec, "sets", count);
	while (!codec->status &&
	       (reading(codec) ? codec_peek(codec, 2) == COUNTER_SET_FORMAT : count-- > 0))
		code_counter_set(codec);
	codec_leave(codec);
	code_bitfields(codec, &flags_word);
	code_fields(codec, FIELDS(U16("cfvn"), U16("csvn"), U32("cpu_speed"), U64("timestamp"),
				  U64("progusage1"), U64("progusage2"), U64("progusage3"),
				  U64("tod_base"), U16("mach_type"), PADDING(6)));
	codec_end_region(codec, file);
}

static void code_pai_counter(struct codec *codec)
{
	struct file_orders file = codec_begin_region(codec, ORDER_BE);

	codec_enter_object(codec, NULL);
	code_fields(codec, FIELDS(U16("num"), U64("value")));
	codec_leave(codec);
	codec_end_region(codec, file);
}

const struct payload_layout s390_sampling_layout = {
	.key = "s390_sampling",
	.bytes_key = "data",
	.needs = "an auxtrace_info of type 5 before it",
	.code = code_block,
	.least = BLOCK_SIZE,
};

const struct payload_layout s390_counters_layout = {
	.key = "s390_counters",
	.bytes_key = "raw",
	.needs = "the arch s390x, and a PMU's event of config 0xbc000",
	.code = code_counter_sets,
};

const struct payload_layout s390_pai_layout = {
	.key = "s390_pai",
	.bytes_key = "raw",
	.needs = "the arch s390x, and a PMU's event of config 0x1000 or 0x1800",
	.code = code_pai_counter,
	.least = PAI_COUNTER_SIZE,
};
