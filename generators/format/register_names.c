/* A file has only a mask of registers. Its bits are those of the kernel's <asm/perf_regs.h>. */
#include "generators/format/layouts.h"

/* A run of names that count up from `first`, or just one name if `count` is 0. */
struct run {
	const char *name;
	unsigned count, first;
};

/* clang-format off */
static const struct run power[] = {
	{ "r", 32, 0 }, { .name = "nip" }, { .name = "msr" }, { .name = "orig_r3" },
	{ .name = "ctr" }, { .name = "link" }, { .name = "xer" }, { .name = "ccr" },
	{ .name = "softe" }, { .name = "trap" }, { .name = "dar" }, { .name = "dsisr" },
	{ .name = "sier" }, { .name = "mmcra" }, { "mmcr", 4, 0 }, { "sier", 2, 2 },
	{ "pmc", 6, 1 }, { .name = "sdar" }, { .name = "siar" }, { 0 },
};

static const struct run s390[] = {
	{ "r", 16, 0 }, { "fp", 16, 0 }, { .name = "mask" }, { .name = "pc" }, { 0 },
};
/* clang-format on */

/* Returns whether each bit had a name. */
static bool print_names(struct buffer *out, const struct run *run, uint64_t mask)
{
	for (; run->name; run++)
		for (unsigned i = 0; i < MAX(run->count, 1); i++, mask >>= 1) {
			if (!(mask & 1))
				continue;
			buffer_printf(out, "%s%s", out->size ? " " : "", run->name);
			if (run->count)
				buffer_printf(out, "%u", run->first + i);
		}
	return !mask;
}

void code_register_names(struct codec *codec, uint64_t mask)
{
	enum arch arch = codec->recording->arch;
	SCOPED(buffer) names = { 0 };

	/* They follow from the attr, so an edited listing need not bring them up to date. */
	given_text(codec, "names");
	if (!codec->frame->made || !applies(codec, arch != ARCH_OTHER && mask))
		return;
	buffer_string(&names);
	if (print_names(&names, arch == ARCH_S390 ? s390 : power, mask))
		list_span(codec, "names", VALUE_TEXT, 0, span_of_buffer(&names));
}
