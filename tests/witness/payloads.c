/*
 * The part of the compiler witness that fills the structs of the kernel's s390 and POWER drivers,
 * which payload-structs takes from a kernel's source. Those of s390 describe what its hardware
 * stores only if the compiler is big-endian, so a little-endian one just names their keys.
 */
#include "tests/witness/witness.h"

#if !defined(PAYLOAD_STRUCTS_H) || __SIZEOF_LONG__ != 8

static void witness_nothing(void)
{
	fputs("the structs of the s390 and POWER drivers\n", absent);
}

const struct part payload_parts[] = { { "payloads", witness_nothing }, { 0 } };

#else

#include <ctype.h>
#include <endian.h>
#include <stdbool.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u64 u64;
typedef unsigned __int128 u128;
#define __packed __attribute__((packed))

#include PAYLOAD_STRUCTS_H

static const bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
static const __u32 record_auxtrace_info = 70, record_auxtrace = 71, record_header_feature = 80;

static void put_arch(const char *arch)
{
	struct {
		__u64 feature;
		__u32 size;
		char text[64];
	} body;

	memset(&body, 0, sizeof(body));
	body.feature = 6;
	body.size = sizeof(body.text);
	snprintf(body.text, sizeof(body.text), "%s", arch);
	put_record(record_header_feature, 0, &body, sizeof(body));
	fprintf(listing, "{\"kind\":\"feature\",\"name\":\"arch\",\"value\":\"%s\"}\n", arch);
}

static void put_event(struct perf_event_attr attr, const char *arch)
{
	const __u32 record_header_attr = 64;

	attr.size = sizeof(attr);
	put_record(record_header_attr, 0, &attr, sizeof(attr));
	fprintf(listing,
		"{\"kind\":\"attr\",\"size\":%u,\"type\":%u,\"config\":%llu,\"sample_type\":%llu,"
		"\"sample_regs_user\":\"%llu\"}\n",
		attr.size, attr.type, (unsigned long long)attr.config,
		(unsigned long long)attr.sample_type, (unsigned long long)attr.sample_regs_user);
	put_arch(arch);
}

static void begin_trace(__u32 type)
{
	const struct {
		__u32 type, reserved;
		__u64 word;
	} body = { .type = type };

	put_record(record_auxtrace_info, 0, &body, sizeof(body));
	fprintf(listing, "{\"kind\":\"auxtrace_info\",\"type\":%u,\"priv\":[0]}\n", type);
}

static void put_trace(const void *trace, size_t size)
{
	const __u64 body[5] = { size };

	put_record(record_auxtrace, 0, body, sizeof(body));
	fwrite(trace, size, 1, data);
}

static void put_raw_sample(const void *raw, __u32 size)
{
	__u8 body[256] = { 0 };
	__u32 padded = (size + sizeof(size) + 7) / 8 * 8 - sizeof(size);

	memcpy(body, &padded, sizeof(padded));
	memcpy(body + sizeof(padded), raw, size);
	put_record(PERF_RECORD_SAMPLE, 0, body, sizeof(padded) + padded);
}

/*
 * A table of members has X(member, key). Each bit of each is set in turn, on top of `blank`, and
 * the listing then states what the compiler reads from every member.
 */
#define WALK_MEMBER(member, key)                           \
	fprintf(keys, "%s." key "\n", path);               \
	for (unsigned bit = 0; bit < 64 && walks; bit++) { \
		memset(&object, 0, sizeof(object));        \
		object.member = 1ULL << bit;               \
		if (!object.member)                        \
			break;                             \
		object = blank;                            \
		object.member |= 1ULL << bit;              \
		emit(&object);                             \
	}
#define LIST_MEMBER(member, key) \
	fprintf(listing, "\"" key "\":\"%llu\",", (unsigned long long)object->member);

struct sampled {
	struct hws_basic_entry basic;
	__u64 time;
	struct hws_trailer_entry trailer;
	struct hws_diag_entry diag;
};

/* clang-format off */
#define ENTRY_MEMBERS(X) \
	X(basic.U, "U") X(basic.T, "T") X(basic.W, "W") X(basic.P, "P") X(basic.AS, "AS") \
	X(basic.I, "I") X(basic.CL, "CL") X(basic.H, "H") X(basic.LS, "LS") \
	X(basic.prim_asn, "prim_asn") X(basic.ia, "ia") X(basic.gpp, "gpp") X(basic.hpp, "hpp") \
	X(diag.def, "diag_def") X(diag.I, "diag_I")
#define BLOCK_MEMBERS(X) \
	X(trailer.header.f, "f") X(trailer.header.a, "a") X(trailer.header.t, "t") \
	X(trailer.header.overflow, "overflow") X(time, "timestamp") \
	X(trailer.clock_base, "clock_base") X(trailer.progusage2, "progusage2") \
	X(trailer.header.dsdes, "dsdes")
#define COUNTER_MEMBERS(X) \
	X(trailer.clock_base, "clock_base") X(trailer.speed, "speed") X(trailer.mtda, "mtda") \
	X(trailer.caca, "caca") X(trailer.lcda, "lcda") X(trailer.cfvn, "cfvn") \
	X(trailer.csvn, "csvn") X(trailer.cpu_speed, "cpu_speed") X(trailer.timestamp, "timestamp") \
	X(trailer.progusage1, "progusage1") X(trailer.progusage2, "progusage2") \
	X(trailer.progusage3, "progusage3") X(trailer.tod_base, "tod_base") \
	X(trailer.mach_type, "mach_type")
#define DISPATCH_MEMBERS(X) \
	X(dispatch_reason, "dispatch_reason") X(preempt_reason, "preempt_reason") \
	X(processor_id, "processor_id") X(enqueue_to_dispatch_time, "enqueue_to_dispatch_time") \
	X(ready_to_enqueue_time, "ready_to_enqueue_time") \
	X(waiting_to_ready_time, "waiting_to_ready_time") X(timebase, "timebase") \
	X(fault_addr, "fault_addr") X(srr0, "srr0") X(srr1, "srr1")
/* clang-format on */

/* Ends an object, in place of the comma after its last member. */
static void end_object(const char *after)
{
	fseek(listing, -1, SEEK_CUR);
	fprintf(listing, "}%s", after);
}

/* The diagnostic entry is so large that a block holds just one pair. */
static void emit_block(struct sampled *object)
{
	__u8 block[4096] = { 0 };

	if (sizeof(object->basic) + object->trailer.header.dsdes + sizeof(object->trailer) >
	    sizeof(block))
		return;
	/* The driver reads the clock from the second byte if the flag t is set. */
	memcpy(&object->trailer.timestamp[object->trailer.header.t], &object->time,
	       sizeof(object->time));
	memcpy(block, &object->basic, sizeof(object->basic));
	memcpy(block + sizeof(object->basic), &object->diag, sizeof(object->diag));
	memcpy(block + sizeof(block) - sizeof(object->trailer), &object->trailer,
	       sizeof(object->trailer));
	put_trace(block, sizeof(block));
	fputs("{\"kind\":\"auxtrace\",\"s390_sampling\":[{\"entries\":[{", listing);
	ENTRY_MEMBERS(LIST_MEMBER)
	end_object("],");
	BLOCK_MEMBERS(LIST_MEMBER)
	end_object("]}\n");
}

static void witness_sampling(void)
{
	const struct sampled blank = {
		.basic.def = 1,
		.diag.def = 0x8001,
		.time = 0x0102030405060708,
		.trailer.header = { .bsdes = sizeof(blank.basic), .dsdes = 2048 },
	};
	const char *path = "auxtrace.s390_sampling.entries";
	void (*const emit)(struct sampled *) = emit_block;
	const bool walks = big_endian;
	struct sampled object;

	begin_trace(5);
	ENTRY_MEMBERS(WALK_MEMBER)
	path = "auxtrace.s390_sampling";
	BLOCK_MEMBERS(WALK_MEMBER)
}

struct counted {
	struct cf_ctrset_entry head;
	__u64 counter;
	struct cf_trailer_entry trailer;
};

static void emit_counters(const struct counted *object)
{
	put_raw_sample(object, sizeof(*object));
	fprintf(listing,
		"{\"kind\":\"sample\",\"s390_counters\":{\"sets\":[{\"set\":%u,\"counters\":[\"%llu\"]}],",
		object->head.set, (unsigned long long)object->counter);
	COUNTER_MEMBERS(LIST_MEMBER)
	end_object("}\n");
}

static void witness_counters(void)
{
	const struct counted blank = { .head = { .def = 0xfeef, .ctr = 1 } };
	void (*const emit)(const struct counted *) = emit_counters;
	const char *path = "sample.s390_counters";
	const bool walks = big_endian;
	struct counted object;

	put_event((struct perf_event_attr){ .type = PERF_TYPE_RAW,
					    .config = 0xbc000,
					    .sample_type = PERF_SAMPLE_RAW },
		  "s390x");
	WALK_MEMBER(head.set, "sets.set")
	WALK_MEMBER(counter, "sets.counters")
	COUNTER_MEMBERS(WALK_MEMBER)
}

/* Twice, so that the second shows how far apart they are. */
static void emit_pai(const struct pai_userdata *object)
{
	const struct pai_userdata pair[] = { *object, *object };

	put_raw_sample(pair, sizeof(pair));
	fputs("{\"kind\":\"sample\",\"s390_pai\":[", listing);
	for (unsigned i = 0; i < 2; i++) {
		fputc('{', listing);
		LIST_MEMBER(num, "num")
		LIST_MEMBER(value, "value")
		end_object(i ? "]}\n" : ",");
	}
}

static void witness_pai(void)
{
	void (*const emit)(const struct pai_userdata *) = emit_pai;
	const struct pai_userdata blank = { 0 };
	const char *path = "sample.s390_pai";
	const bool walks = big_endian;
	struct pai_userdata object;

	put_event((struct perf_event_attr){ .type = PERF_TYPE_MAX,
					    .config = 0x1000,
					    .sample_type = PERF_SAMPLE_RAW },
		  "s390x");
	WALK_MEMBER(num, "num")
	WALK_MEMBER(value, "value")
}

/* The kernel declares these members as big-endian, and converts each as it reads it. */
#define LIST_BIG_MEMBER(member, key)                                         \
	fprintf(listing, "\"" key "\":\"%llu\",",                            \
		(unsigned long long)(big_endian ? object->member :           \
						  be64toh(object->member) >> \
							  (64 - 8 * sizeof(object->member))));

static void emit_dispatch(const struct dtl_entry *object)
{
	put_trace(object, sizeof(*object));
	fputs("{\"kind\":\"auxtrace\",\"dispatch_log\":[{", listing);
	DISPATCH_MEMBERS(LIST_BIG_MEMBER)
	end_object("]}\n");
}

#ifdef HAVE_boottb_freq
static void emit_clock(const struct boottb_freq *object)
{
	put_trace(object, sizeof(*object));
	fputs("{\"kind\":\"auxtrace\",\"dispatch_log\":[{", listing);
	LIST_MEMBER(boot_tb, "boot_tb")
	LIST_MEMBER(tb_freq, "tb_freq")
	end_object("]}\n");
}

static void witness_dispatch_clock(void)
{
	void (*const emit)(const struct boottb_freq *) = emit_clock;
	const char *path = "auxtrace.dispatch_log";
	const struct boottb_freq blank = { 0 };
	struct boottb_freq object;
	const bool walks = true;

	WALK_MEMBER(boot_tb, "boot_tb")
	WALK_MEMBER(tb_freq, "tb_freq")
}
#else
static void witness_dispatch_clock(void)
{
	fputs("auxtrace.dispatch_log.boot_tb\nauxtrace.dispatch_log.tb_freq\n", absent);
}
#endif

static void witness_dispatch_log(void)
{
	void (*const emit)(const struct dtl_entry *) = emit_dispatch;
	const struct dtl_entry blank = { .timebase = 1 };
	const char *path = "auxtrace.dispatch_log";
	const bool walks = true;
	struct dtl_entry object;

	begin_trace(7);
	witness_dispatch_clock();
	DISPATCH_MEMBERS(WALK_MEMBER)
}

/* gen passes over the names, so the test compares them with those that dump lists. */
static void witness_registers(const char *arch, const char *const names[64])
{
	__u64 body[1 + 64] = { PERF_SAMPLE_REGS_ABI_64 };
	unsigned count = 0;

	while (count < 64 && names[count])
		count++;
	put_event((struct perf_event_attr){ .sample_type = PERF_SAMPLE_REGS_USER,
					    .sample_regs_user = ~0ULL >> (64 - count) },
		  arch);
	put_record(PERF_RECORD_SAMPLE, 0, body, (1 + count) * sizeof(*body));
	fputs("{\"kind\":\"sample\",\"regs_user\":{\"abi\":2,\"names\":\"", listing);
	for (unsigned i = 0; i < count; i++) {
		for (const char *letter = names[i]; *letter; letter++)
			fputc(tolower(*letter), listing);
		fputs(i + 1 < count ? " " : "\"}}\n", listing);
	}
}

#define REGISTER_NAME(number, name) [number] = #name,

static void witness_s390_registers(void)
{
	witness_registers("s390x", (const char *[64]){ S390_REGISTERS(REGISTER_NAME) });
	fputs("sample.regs_user.names\n", keys);
}

static void witness_power_registers(void)
{
	witness_registers("ppc64", (const char *[64]){ POWER_REGISTERS(REGISTER_NAME) });
}

const struct part payload_parts[] = {
	{ "s390-sampling", witness_sampling },
	{ "s390-counters", witness_counters },
	{ "s390-pai", witness_pai },
	{ "s390-registers", witness_s390_registers },
	{ "dispatch-log", witness_dispatch_log },
	{ "power-registers", witness_power_registers },
	{ 0 },
};

#endif
