/* Fields of variable length at the sizes that real recordings have, and at their limits. */
#include "suite/cases/events.h"

enum {
	/* The 20 registers that perf takes on x86-64. */
	X86_REGISTERS = 0xff0fff,
	CALLCHAIN_DEPTH = 127,
	/*
	 * What a record of 65,528 bytes leaves beside the usual fields, two sizes and
	 * a sentinel.
	 */
	STACK_SIZE_MAX = 65448,
};

static void add_registers(struct node sample, uint64_t mask)
{
	struct node registers = object_in(sample, "regs_user");

	set(registers, "abi", REGISTERS_ABI_64);
	for (unsigned bit = 0; bit < 64; bit++)
		if (mask & BIT(bit))
			append(array_in(registers, "regs"), marker(bit, 64));
}

static void add_stack(struct node sample, size_t size, uint64_t used)
{
	struct node stack = object_in(sample, "stack_user");

	set_counting_bytes(stack, "data", size, 1);
	set(stack, "dyn_size", used);
}

static void build_dwarf(struct listing *listing, uint64_t size)
{
	struct node attr, sample;

	begin_case(
		listing, "sample.regs_user,sample.stack_user.dyn_size,sample.data_src",
		"perf record --call-graph dwarf: an empty callchain, registers, a stack and data_src");
	attr = add_event(listing, USUAL_SAMPLE | SAMPLE_ADDR | SAMPLE_CALLCHAIN | SAMPLE_REGS_USER |
					  SAMPLE_STACK_USER | SAMPLE_DATA_SRC);
	set(attr, "exclude_callchain_user", 1);
	set(attr, "sample_regs_user", X86_REGISTERS);
	set(attr, "sample_stack_user", size);
	sample = add_line(listing, "sample");
	add_registers(sample, X86_REGISTERS);
	add_stack(sample, size, size - 88);
	set(sample, "data_src", 0x1e05080021);
}

static void build_wide_mask(struct listing *listing, uint64_t mask)
{
	struct node sample;

	begin_case(listing, "sample.regs_user",
		   "Registers above number 31, as PowerPC has them, count towards the length too");
	set(add_event(listing, USUAL_SAMPLE | SAMPLE_REGS_USER | SAMPLE_SENTINEL),
	    "sample_regs_user", mask);
	sample = add_line(listing, "sample");
	add_registers(sample, mask);
	set_sentinel(sample, 0);
}

static void build_deep_callchain(struct listing *listing, uint64_t depth)
{
	struct node sample;

	begin_case(listing, "sample.callchain",
		   "The kernel's default limit of %u frames does not count the context marker",
		   (unsigned)depth);
	add_event(listing, USUAL_SAMPLE | SAMPLE_CALLCHAIN | SAMPLE_SENTINEL);
	sample = add_line(listing, "sample");
	append(array_in(sample, "callchain"), CONTEXT_USER);
	for (uint64_t i = 0; i < depth; i++)
		append(array_in(sample, "callchain"), 0x401005 + 0x120 * i);
	set_sentinel(sample, 0);
}

static void build_largest_stack(struct listing *listing, uint64_t size)
{
	begin_case(listing, "sample.stack_user",
		   "The largest stack dump that fits a record, only partly in use");
	set(add_event(listing, USUAL_SAMPLE | SAMPLE_STACK_USER | SAMPLE_SENTINEL),
	    "sample_stack_user", size);
	for (unsigned round = 0; round < 2; round++) {
		struct node sample = add_line(listing, "sample");

		add_stack(sample, size, alternating(5, 16, round));
		set_sentinel(sample, round);
	}
}

void register_sample_large(struct registry *registry)
{
	add_case(registry, build_dwarf, 512, "sample/call-graph-dwarf");
	add_case(registry, build_wide_mask, 0x80300000006, "sample/regs-user-above-31");
	add_case(registry, build_deep_callchain, CALLCHAIN_DEPTH, "sample/callchain-deep");
	add_sweep(registry, build_largest_stack, STACK_SIZE_MAX, "sample/stack-user-max");
}
