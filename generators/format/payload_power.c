/* The dispatch trace log, in which a POWER hypervisor tells when it ran a partition's processor. */
#include "generators/format/fields.h"
#include "generators/format/payload_layout.h"

enum {
	ENTRY_SIZE = 48,
	TIMEBASE_OFFSET = 16,
};

/* The kernel puts an entry of its own before the hypervisor's. Only that one has no timebase. */
static bool is_kernels(const struct codec *codec)
{
	if (reading(codec))
		return !codec_peek_at(codec, TIMEBASE_OFFSET, 8);
	return given_peek(codec, "boot_tb") || given_peek(codec, "tb_freq");
}

static void code_entry(struct codec *codec)
{
	bool kernels;

	codec_enter_object(codec, NULL);
	kernels = is_kernels(codec);
	if (applies(codec, kernels))
		code_fields(codec, FIELDS(U64("boot_tb"), U64("tb_freq"), PADDING(32)));
	if (applies(codec, !kernels)) {
		struct file_orders file = codec_begin_region(codec, ORDER_BE);

		code_fields(codec,
			    FIELDS(U8("dispatch_reason"), U8("preempt_reason"), U16("processor_id"),
				   U32("enqueue_to_dispatch_time"), U32("ready_to_enqueue_time"),
				   U32("waiting_to_ready_time"), U64("timebase"), U64("fault_addr"),
				   U64("srr0"), U64("srr1")));
		codec_end_region(codec, file);
		if (codec->source == FROM_LISTING && !given_number(codec, "timebase", 64))
			codec_fail(codec, CODEC_IMPOSSIBLE, "timebase",
				   "0 marks the entry that has boot_tb and tb_freq");
	}
	codec_leave(codec);
}

const struct payload_layout dispatch_log_layout = {
	.key = "dispatch_log",
	.bytes_key = "data",
	.needs = "an auxtrace_info of type 7, with a word, before it",
	.code = code_entry,
	.least = ENTRY_SIZE,
	.has_file_order = true,
};
