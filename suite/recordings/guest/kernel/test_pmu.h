/* SPDX-License-Identifier: MIT OR GPL-2.0 */
/*
 * What a program asks of the test PMU, through /dev/test_pmu. Every value has a whole word to
 * itself, so that only the kernel's own structs decide where its bits go.
 */
#ifndef TEST_PMU_H
#define TEST_PMU_H

#include <linux/ioctl.h>
#include <linux/types.h>

enum {
	/* Events are numbered from 1 by their config. Only the first is sampled. */
	TEST_EVENTS = 4,
	TEST_DEPTH = 32,
	TEST_COUNTERS = 4,
	TEST_COUNTER_WIDTH = 5,
	TEST_MAX_PRECISE = 2,
	TEST_REGISTERS = 32,
	TEST_BYTES = 24,
	TEST_NUMBERS = 3,
	/* An event with this in its config1 announces itself with PERF_RECORD_ITRACE_START. */
	TEST_TRACING = 1,
};

/* clang-format off */
#define TEST_BRANCH_FLAGS(X) \
	X(mispred) X(predicted) X(in_tx) X(abort) X(cycles) X(type) X(spec) X(new_type) X(priv) \
	X(reserved)
#define TEST_DATA_SRC_PARTS(X) \
	X(mem_op, OP) X(mem_lvl, LVL) X(mem_snoop, SNOOP) X(mem_lock, LOCK) X(mem_dtlb, TLB) \
	X(mem_lvl_num, LVLNUM) X(mem_remote, REMOTE) X(mem_snoopx, SNOOPX) X(mem_blk, BLK) \
	X(mem_hops, HOPS)
#define TEST_WORD(name, ...) __u64 name;
/* clang-format on */

struct test_branch {
	__u64 from, to;
	TEST_BRANCH_FLAGS(TEST_WORD)
	__u64 counters[TEST_COUNTERS];
};

struct test_data_src {
	TEST_DATA_SRC_PARTS(TEST_WORD)
};

struct test_sample {
	__u64 ip, addr, period, transaction, phys_addr, data_page_size, code_page_size;
	__u64 var1_dw, var2_w, var3_w;
	struct test_data_src data_src;
	__u64 counts[TEST_EVENTS];
	__u64 registers[TEST_REGISTERS];
	__u8 raw[TEST_BYTES - sizeof(__u32)], aux[TEST_BYTES];
	__u64 has_stack, hw_idx, nr;
	__u64 unasked_counters; /* writes counter words that the attr does not ask for */
	struct test_branch branches[TEST_DEPTH];
};

/* The values of the records that only drivers and the kernel's own code can cause. */
struct test_records {
	__u64 aux_offset, aux_size, aux_flags, lost_samples, hw_id;
	__u64 code_addr, code_len, bpf_id;
	__u8 bpf_tag[8], old_bytes[3], new_bytes[5];
	char name[TEST_BYTES];
};

struct test_fields {
	__u64 narrow, wide, numbers[TEST_NUMBERS];
	char text[TEST_BYTES];
	__u8 network[4];
};

struct test_state {
	/* Of the events that count the caller; 0 for one that is not open. */
	__u64 ids[TEST_EVENTS], stream_ids[TEST_EVENTS];
	/* The largest value that each of the kernel's bitfields holds. */
	struct test_branch branch_limits;
	struct test_data_src data_src_limits;
};

#define TEST_PMU_STATE _IOR('t', 1, struct test_state)
#define TEST_PMU_SAMPLE _IOW('t', 2, struct test_sample)
#define TEST_PMU_RECORDS _IOW('t', 3, struct test_records)
#define TEST_PMU_TRACE _IOW('t', 4, struct test_fields)

#endif
