/* The records that the kernel writes. All but the sample end in a sample_id trailer. */
#include "generators/format/layouts.h"

static void code_read(struct codec *codec)
{
	code_read_values(codec, "values");
}

static void code_mapped_file(struct codec *codec)
{
	size_t size;

	if (applies(codec, !(codec->misc & MISC_MMAP_BUILD_ID)))
		code_fields(codec,
			    FIELDS(U32("maj"), U32("min"), U64("ino"), U64("ino_generation")));
	if (!applies(codec, codec->misc & MISC_MMAP_BUILD_ID))
		return;
	size = code_length(codec, "build_id", 1);
	if (size > BUILD_ID_SIZE) {
		codec_fail(codec, CODEC_IMPOSSIBLE, "build_id", "%zu bytes do not fit in %d", size,
			   BUILD_ID_SIZE);
		return;
	}
	code_padding(codec, 3);
	code_bytes(codec, "build_id", size);
	code_padding(codec, BUILD_ID_SIZE - size);
}

static void code_poked_bytes(struct codec *codec)
{
	size_t old_size = code_length(codec, "old_bytes", 2);
	size_t new_size = code_length(codec, "new_bytes", 2);

	code_bytes(codec, "old_bytes", old_size);
	code_bytes(codec, "new_bytes", new_size);
}

/* clang-format off */
#define PID_TID		U32("pid"), U32("tid")
#define MAPPING		PID_TID, U64("addr"), U64("len"), U64("pgoff")
#define TASK		FIELDS(U32("pid"), U32("ppid"), U32("tid"), U32("ptid"), U64("time"))
#define THROTTLE	FIELDS(U64("time"), U64("id"), U64("stream_id"))

static const struct layout layouts[] = {
	[1]  = { "mmap", FIELDS(MAPPING, STRING("filename")) },
	[2]  = { "lost", FIELDS(U64("id"), U64("lost")) },
	[3]  = { "comm", FIELDS(PID_TID, STRING("comm")) },
	[4]  = { "exit", TASK },
	[5]  = { "throttle", THROTTLE },
	[6]  = { "unthrottle", THROTTLE },
	[7]  = { "fork", TASK },
	[8]  = { "read", FIELDS(PID_TID, FUNCTION(code_read)) },
	[9]  = { "sample", FIELDS(FUNCTION(code_sample)) },
	[10] = { "mmap2", FIELDS(MAPPING, FUNCTION(code_mapped_file), U32("prot"), U32("flags"),
				 STRING("filename")) },
	[11] = { "aux", FIELDS(U64("aux_offset"), U64("aux_size"), U64("flags")) },
	[12] = { "itrace_start", FIELDS(PID_TID) },
	[13] = { "lost_samples", FIELDS(U64("lost")) },
	[14] = { "switch", NO_FIELDS },
	[15] = { "switch_cpu_wide", FIELDS(U32("next_prev_pid"), U32("next_prev_tid")) },
	[16] = { "namespaces", FIELDS(PID_TID, ARRAY("link_info", 8, U64("dev"), U64("ino"))) },
	[17] = { "ksymbol", FIELDS(U64("addr"), U32("len"), U16("ksym_type"), U16("flags"),
				   STRING("name")) },
	[18] = { "bpf_event", FIELDS(U16("type"), U16("flags"), U32("id"), BYTES("tag", 8)) },
	[19] = { "cgroup", FIELDS(U64("id"), STRING("path")) },
	[20] = { "text_poke", FIELDS(U64("addr"), FUNCTION(code_poked_bytes)) },
	[21] = { "aux_output_hw_id", FIELDS(U64("hw_id")) },
	[22] = { "callchain_deferred", FIELDS(U64("cookie"), ARRAY("ips", 8, U64(NULL))) },
};
/* clang-format on */

const struct layout *kernel_record_layout(uint32_t type)
{
	return type < ARRAY_SIZE(layouts) && layouts[type].name ? &layouts[type] : NULL;
}

size_t side_band_body_end(struct span record, uint32_t type, enum byte_order order)
{
	enum {
		FIXED_END = 24, /* of a bpf_event, and of what comes before a ksymbol's name */
		POKE_LENGTHS = 16,
		POKE_BYTES = 20,
	};

	if (record.size < FIXED_END)
		return 0;
	switch (type) {
	case RECORD_BPF_EVENT:
		return FIXED_END;
	case RECORD_KSYMBOL:
		return align_up(FIXED_END + 1 +
					strnlen((const char *)record.bytes + FIXED_END,
						record.size - FIXED_END),
				8);
	case RECORD_TEXT_POKE:
		return align_up(
			POKE_BYTES + (size_t)load_integer(record.bytes + POKE_LENGTHS, 2, order) +
				(size_t)load_integer(record.bytes + POKE_LENGTHS + 2, 2, order),
			8);
	default:
		return 0;
	}
}
