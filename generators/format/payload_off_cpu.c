/* What perf's BPF program sends of a task that was off its CPU, in the kernel's byte order. */
#include "generators/format/fields.h"
#include "generators/format/payload_layout.h"

static void code_off_cpu(struct codec *codec)
{
	code_fields(codec, FIELDS(U32("pid"), U32("tid"), U64("period"),
				  ARRAY("callchain", 8, U64(NULL)), U64("cgroup")));
}

const struct payload_layout off_cpu_layout = {
	.key = "off_cpu",
	.bytes_key = "raw",
	.needs = "an event named offcpu-time, of type 1 and config 10",
	.code = code_off_cpu,
	.has_file_order = true,
};
