/* The sampling and counter facilities of s390, with the sizes and formats of a z14 and later. */
#include "generators/format/payload_layout.h"
#include "suite/cases/traces.h"

#define CPUID "IBM,3931,704,A01,3.7,002f"
#define CLOCK_BASE UINT64_C(0xd9a1b2c3d4e5f000)
#define ENTRIES "auxtrace.s390_sampling.entries."

enum {
	TYPE_PAI = 10,

	ENTRIES_SIZE = 4096 - 64,
	BASIC_SIZE = 32,
	DIAG_SIZE = 159, /* so entries are not aligned */
	DIAG_FORMAT = 0x8005,
	CLOCK_TICKS_IN_A_MILLISECOND = 4096000,
};

static void begin_sampling(struct listing *listing)
{
	add_pmu_event(listing, "rbd000", TYPE_RAW, CONFIG_S390_SAMPLING, USUAL_SAMPLE);
	add_machine(listing, "s390x", CPUID);
	begin_trace(listing, TRACE_S390_SAMPLING, NULL, 0);
}

/* A full block of samples from a partition, which alternate between two tasks and the two modes. */
static struct node add_block(struct node record, unsigned diag_size, unsigned serial)
{
	struct node block = append_object(array_in(record, "s390_sampling"));

	for (unsigned i = 0; i < ENTRIES_SIZE / (BASIC_SIZE + diag_size); i++) {
		struct node entry = append_object(array_in(block, "entries"));
		bool user = i % 3;

		set(entry, "U", 1 + i % 7);
		set(entry, "T", 1);
		set(entry, "P", user);
		set(entry, "AS", user ? 0 : 3);
		set(entry, "CL", 1);
		set(entry, "prim_asn", 0xffff);
		set(entry, "ia", (user ? 0x2aa01020304U : 0x3ffe0506072U) + (serial << 8 | i << 2));
		set(entry, "hpp", BIT(63) | (TRACED_PID + i % 2 * 0x111));
		set(entry, "diag_def", DIAG_FORMAT);
	}
	set(block, "f", 1);
	set(block, "t", 1);
	set(block, "dsdes", diag_size);
	set(block, "overflow", 0x102 * serial);
	set(block, "timestamp",
	    CLOCK_BASE + UINT64_C(700) * (serial + 1) * CLOCK_TICKS_IN_A_MILLISECOND);
	set(block, "clock_base", 1);
	set(block, "progusage2", CLOCK_BASE);
	return block;
}

static void build_sampling(struct listing *listing, uint64_t unused)
{
	struct node record;

	(void)unused;
	begin_case(listing, ENTRIES "ia," ENTRIES "hpp," ENTRIES "P",
		   "Each entry of the sampling facility is a sample, with an address, a pid and a "
		   "mode that are big-endian in any file");
	begin_sampling(listing);
	record = add_trace_of(listing, 2);
	add_block(record, DIAG_SIZE, 0);
	add_block(record, DIAG_SIZE, 2);
	add_block(add_trace_of(listing, 5), DIAG_SIZE, 1);
	end_trace(listing);
}

static void build_sampling_without_level(struct listing *listing, uint64_t unused)
{
	struct node block;

	(void)unused;
	begin_case(
		listing, ENTRIES "ia," ENTRIES "P," ENTRIES "prim_asn",
		"Older machines give no configuration level, so only the ASN tells a sample of the "
		"host from one of a guest");
	begin_sampling(listing);
	block = add_block(add_trace_of(listing, 2), DIAG_SIZE, 0);
	for_each_value(entry, value_member(block.value, "entries"))
		set((struct node){ block.arena, entry }, "CL", 0);
	end_trace(listing);
}

/* Each bit of the narrow fields is in turn the only one set. The wide ones alternate. */
static void walk_entry(struct node entry, unsigned turn)
{
	unsigned bit = 0, tag = 0;

	for_each_key(key, key_find("auxtrace.s390_sampling.entries")) {
		if (key->width >= 16) {
			set(entry, key->name, alternating(++tag + turn / 2 * 5, key->width, turn));
			continue;
		}
		set(entry, key->name, BIT(turn) >> bit & low_bits(key->width));
		bit += key->width;
	}
	set(entry, "diag_def", value_number_of(entry.value, "diag_def") | BIT(15));
}

static void build_sampling_flags(struct listing *listing, uint64_t unused)
{
	static const char *const flags[] = { "f", "a", "t", "clock_base" };
	struct node record, block;
	unsigned turn = 0;

	(void)unused;
	begin_case(listing,
		   ENTRIES "U," ENTRIES "T," ENTRIES "W," ENTRIES "P," ENTRIES "AS," ENTRIES
			   "I," ENTRIES "CL," ENTRIES "prim_asn," ENTRIES "gpp," ENTRIES "diag_*",
		   "Each flag of a sampling entry and of a block's trailer is in turn the only one "
		   "set; they are C bitfields of a big-endian machine in any file");
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		add_focus(listing, "auxtrace.s390_sampling.%s", flags[i]);
	add_focus(listing, "auxtrace.s390_sampling.dsdes,auxtrace.s390_sampling.overflow");
	set_level(listing, LEVEL_THEORETICAL);
	begin_sampling(listing);
	block = add_block(add_trace_of(listing, 2), DIAG_SIZE, 0);
	for_each_value(entry, value_member(block.value, "entries"))
		walk_entry((struct node){ block.arena, entry }, turn++);
	record = add_trace_of(listing, 5);
	for (unsigned round = 0; round < ARRAY_SIZE(flags); round++) {
		block = add_block(record, 0xfff ^ DIAG_SIZE, round);
		for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
			set(block, flags[i], i == round);
		set(block, "overflow", alternating(1, 64, round));
		set(block, "timestamp", alternating(2, 64, round));
		set(block, "progusage2", alternating(3, 64, round));
	}
	end_trace(listing);
}

static void add_set(struct node counters, uint64_t number, unsigned count, unsigned round)
{
	struct node set_of = append_object(array_in(counters, "sets"));

	set(set_of, "set", number);
	for (unsigned i = 0; i < count; i++)
		append(array_in(set_of, "counters"), alternating((8 * count + i) % 128, 64, round));
}

static void add_counter_event(struct listing *listing)
{
	add_pmu_event(listing, "rbc000", TYPE_RAW, CONFIG_S390_COUNTER_SETS,
		      USUAL_SAMPLE | SAMPLE_RAW);
}

static void build_counter_sets(struct listing *listing, uint64_t unused)
{
	static const char *const alerts[] = { "mtda", "caca", "lcda" };

	(void)unused;
	begin_case(listing, "sample.s390_counters",
		   "The trailer of counter sets has flags, one of which says that data was lost; "
		   "they are C bitfields of a big-endian machine in any file");
	add_counter_event(listing);
	add_machine(listing, "s390x", CPUID);
	for (unsigned round = 0; round <= ARRAY_SIZE(alerts); round++) {
		struct node counters = object_in(add_line(listing, "sample"), "s390_counters");

		add_set(counters, 0, 6, round);
		add_set(counters, 1, 2, round);
		set(counters, "clock_base", 1);
		set(counters, "speed", 1);
		if (round)
			set(counters, alerts[round - 1], 1);
		set(counters, "cfvn", 3);
		set(counters, "csvn", 7);
		set(counters, "cpu_speed", 5200);
		set(counters, "timestamp", CLOCK_BASE + 0x123456789 * (round + 1));
		set(counters, "tod_base", CLOCK_BASE);
		set(counters, "mach_type", 0x3931);
	}
}

static void add_pai_counter(struct node sample, uint64_t number, unsigned tag, unsigned round)
{
	struct node counter = append_object(array_in(sample, "s390_pai"));

	set(counter, "num", number);
	set(counter, "value", alternating(tag, 64, round));
}

static void build_pai(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "sample.s390_pai",
		   "PAI counters are big-endian pairs of 10 bytes, so the raw data ends in "
		   "0 to 6 bytes of padding");
	add_pmu_event(listing, "pai_crypto/CRYPTO_ALL/", TYPE_PAI, CONFIG_S390_PAI_CRYPTO,
		      USUAL_SAMPLE | SAMPLE_RAW);
	add_pmu_event(listing, "pai_ext/NNPA_ALL/", TYPE_PAI + 1, CONFIG_S390_PAI_NNPA,
		      USUAL_SAMPLE | SAMPLE_RAW);
	add_machine(listing, "s390x", CPUID);
	for (unsigned round = 0; round < 4; round++) {
		struct node sample = add_sample_of(listing, round % 2);

		for (unsigned i = 0; i <= round; i++)
			add_pai_counter(sample, 7 + 5 * i, i, round);
	}
}

static void build_counter_patterns(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(listing, "sample.s390_counters",
		   "Counter sets and PAI counters in which each bit is once set and once clear");
	set_level(listing, LEVEL_THEORETICAL);
	add_counter_event(listing);
	add_pmu_event(listing, "pai_crypto/CRYPTO_ALL/", TYPE_PAI, CONFIG_S390_PAI_CRYPTO,
		      USUAL_SAMPLE | SAMPLE_RAW);
	add_machine(listing, "s390x", CPUID);
	for (unsigned round = 0; round < 2; round++) {
		struct node counters = object_in(add_sample_of(listing, 0), "s390_counters");
		unsigned tag = 0;

		add_set(counters, alternating(0, 16, round), round ? 0x102 : 2, round);
		for_each_key(key, key_find("sample.s390_counters"))
			if (key_is_field(key))
				set(counters, key->name,
				    key->width == 1 ? (++tag + round) % 2 :
						      alternating(++tag, key->width, round));
		add_pai_counter(add_sample_of(listing, 1), alternating(1, 16, round), 2, round);
	}
}

void register_payload_s390(struct registry *registry)
{
	add_case(registry, build_sampling, 0, "payload/s390-sampling");
	add_case(registry, build_sampling_without_level, 0, "payload/s390-sampling-no-level");
	add_case(registry, build_sampling_flags, 0, "payload/s390-sampling-flags");
	add_case(registry, build_counter_sets, 0, "payload/s390-counter-sets");
	add_case(registry, build_pai, 0, "payload/s390-pai");
	add_case(registry, build_counter_patterns, 0, "payload/bit-patterns-s390-counters");
}
