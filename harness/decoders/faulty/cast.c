/* What most parsers in C do. It is right for any file that this machine could have written. */
#include <linux/perf_event.h>
#include <linux/version.h>

#include "harness/decoders/faulty/faults.h"

#define TAKE(member) set_member(object, #member, cast.member)

/* The plain members that every header since Linux 4.14 has. */
static void cast_attr(const struct record *record, struct value *object)
{
	struct perf_event_attr cast;

	copy_out(record, value_member(object, "type")->place.offset, &cast, sizeof(cast));
	TAKE(type);
	TAKE(size);
	TAKE(config);
	TAKE(sample_period);
	TAKE(sample_type);
	TAKE(read_format);
	TAKE(wakeup_events);
	TAKE(bp_type);
	TAKE(bp_addr);
	TAKE(bp_len);
	TAKE(branch_sample_type);
	TAKE(sample_regs_user);
	TAKE(sample_stack_user);
	TAKE(sample_regs_intr);
	TAKE(aux_watermark);
	TAKE(sample_max_stack);
	set_member(object, "clockid", (uint32_t)cast.clockid);
}

static void cast_branch(const struct record *record, struct value *object)
{
	struct perf_branch_entry cast;

	copy_out(record, value_member(object, "from")->place.offset, &cast, sizeof(cast));
	TAKE(from);
	TAKE(to);
	TAKE(mispred);
	TAKE(predicted);
	TAKE(in_tx);
	TAKE(abort);
	TAKE(cycles);
	TAKE(type);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 1, 0)
	TAKE(spec);
	TAKE(new_type);
	TAKE(priv);
	/* The header's `reserved` starts with the bit that perf calls not_taken. */
	set_member(object, "not_taken", HOST_IS_BIG ? cast.reserved >> 30 : cast.reserved & 1);
	set_member(object, "reserved",
		   HOST_IS_BIG ? (uint64_t)cast.reserved & ((1U << 30) - 1) :
				 (uint64_t)cast.reserved >> 1);
#endif
}

static void cast_sample(const struct record *record, struct value *object)
{
	struct perf_event_header cast;

	copy_out(record, 0, &cast, sizeof(cast));
	TAKE(misc);
	for_each_value(branch, branches_of(record))
		cast_branch(record, branch);
}

void cast_to_structs(const struct record *record)
{
	if (value_has_kind(record->line, "attr"))
		cast_attr(record, record->line);
	else if (value_has_kind(record->line, "sample"))
		cast_sample(record, record->line);
}
