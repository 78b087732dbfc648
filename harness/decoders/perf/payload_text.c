/* Payloads, as `perf report -D` and `perf script -D` print them. */
#include "harness/decoders/perf/payloads.h"
#include "harness/decoders/scan.h"

enum {
	SPE_BYTES_COLUMNS = 48,
	SPE_ADDRESS_BITS = 56,
	SPE_LEVEL_SHIFT = 61,
	SPE_SECURITY_SHIFT = 63,
};

/* Each flag has a column, with its letter or a blank. */
static void take_letters(struct span *text, const char *letters, const char *const *keys,
			 struct arena *arena, struct value *object)
{
	for (size_t i = 0; letters[i] && text->size; i++, text->bytes++, text->size--)
		value_add_number(arena, object, keys[i], text->bytes[0] == (uint8_t)letters[i]);
}

static struct value *add_object(struct arena *arena, struct value *parent, const char *array)
{
	return value_add(arena, member_of(arena, parent, array, VALUE_ARRAY), NULL, VALUE_OBJECT);
}

/* A counter of a set looks like one of PAI, but has a set before it. */
static void take_counter(struct span text, struct arena *arena, struct value *sample)
{
	const struct value *sets = value_member(value_member(sample, "s390_counters"), "sets");
	struct value *counters = sets ? value_member(sets->last, "counters") : NULL;

	if (!counters)
		scan(&text, "{num:d} {:S}Value:{value:x}$", arena,
		     add_object(arena, sample, "s390_pai"));
	else
		scan_element(&text, "{:S}Value:{n:x}$", arena, counters);
}

void parse_raw_payload_line(struct span text, struct arena *arena, struct value *sample)
{
	static const char *const flags[] = { "clock_base", "speed", "mtda", "caca", "lcda" };
	struct value *counters = value_member(sample, "s390_counters");

	if (consume(&text, "\tCounter:")) {
		take_counter(text, arena, sample);
	} else if (consume(&text, "    [{:x}] Counterset:")) {
		struct value *set = add_object(
			arena, member_of(arena, sample, "s390_counters", VALUE_OBJECT), "sets");

		scan(&text, "{set:d}", arena, set);
		value_add(arena, set, "counters", VALUE_ARRAY);
	} else if (consume(&text, "    [{:x}] Trailer:")) {
		counters = member_of(arena, sample, "s390_counters", VALUE_OBJECT);
		member_of(arena, counters, "sets", VALUE_ARRAY);
		take_letters(&text, "TSMCL", flags, arena, counters);
		scan(&text, " Cfvn:{cfvn:d} Csvn:{csvn:d} Speed:{cpu_speed:d} TOD:{timestamp:x}$",
		     arena, counters);
	} else if (counters) {
		scan(&text,
		     "\t\t1:{progusage1:x} 2:{progusage2:x} 3:{progusage3:x} TOD-Base:{tod_base:x} "
		     "Type:{mach_type:x}$",
		     arena, counters);
	}
}

static void parse_sampling_line(struct span text, struct arena *arena, struct value *blocks,
				struct value **block)
{
	static const char *const state[] = { "T", "W", "P", "I" };
	static const char *const diag[] = { "diag_I" }, *const flags[] = { "f", "a", "t" };
	struct value *entry;

	if (consume(&text, "    [{:x}] Basic   Def:{:x}")) {
		if (!*block)
			*block = value_add(arena, blocks, NULL, VALUE_OBJECT);
		entry = add_object(arena, *block, "entries");
		scan(&text, " Inst:{U:x} ", arena, entry);
		take_letters(&text, "TWPI", state, arena, entry);
		scan(&text, " AS:{AS:d} ASN:{prim_asn:x} IA:{ia:x}$", arena, entry);
	}
	if (!*block)
		return;
	entry = value_member(*block, "entries")->last;
	scan(&text, "\t\tCL:{CL:d} HPP:{hpp:x} GPP:{gpp:x}$", arena, entry);
	if (scan(&text, "    [{:x}] Diag    Def:{diag_def:x} ", arena, entry)) {
		take_letters(&text, "I", diag, arena, entry);
	} else if (consume(&text, "    [{:x}] Trailer ")) {
		take_letters(&text, "FAT", flags, arena, *block);
		scan(&text, " bsdes:{:d} dsdes:{dsdes:d} Overflow:{overflow:d} Time:{timestamp:x}$",
		     arena, *block);
	} else if (scan(&text, "\t\tC:{clock_base:d} TOD:{progusage2:x}$", arena, *block)) {
		/* perf finds the clock by the wrong flag, which real machines set alike. */
		if (value_number_of(*block, "t") != value_number_of(*block, "clock_base"))
			set_null(arena, *block, "timestamp");
		*block = NULL;
	}
}

/* Where two reasons share a name, only the bits that their numbers share are known. */
static void take_reason(struct span name, const char *const *names, size_t count, const char *key,
			struct arena *arena, struct value *entry)
{
	int first = index_of(name, names, count);
	uint64_t mask = UINT8_MAX;

	if (first < 0) {
		set_range(arena, entry, key, count, UINT8_MAX);
		return;
	}
	for (size_t i = 0; i < count; i++)
		if (span_is(name, names[i]))
			mask &= ~(i ^ (size_t)first);
	set_bits(arena, entry, key, (uint64_t)first & mask, mask);
}

bool parse_dispatch_reasons(struct span *text, struct arena *arena, struct value *entry)
{
	/* clang-format off */
	static const char *const dispatched[] = {
		"external_interrupt", "firmware_internal_event", "H_PROD", "decrementer_interrupt",
		"system_reset", "firmware_internal_event", "conferred_cycles", "time_slice",
		"virtual_memory_page_fault", "expropriated_adjunct", "priv_doorbell",
	};
	static const char *const preempted[] = {
		"unused", "firmware_internal_event", "H_CEDE", "H_CONFER", "time_slice",
		"migration_hibernation_page_fault", "virtual_memory_page_fault",
		"H_CONFER_ADJUNCT", "hcall_adjunct", "HDEC_adjunct",
	};
	/* clang-format on */

	if (!consume(text, "dispatch_reason:"))
		return false;
	take_reason(next_piece(text, ", preempt_reason:"), dispatched, ARRAY_SIZE(dispatched),
		    "dispatch_reason", arena, entry);
	take_reason(next_piece(text, ","), preempted, ARRAY_SIZE(preempted), "preempt_reason",
		    arena, entry);
	return true;
}

static void parse_dispatch_line(struct span text, struct arena *arena, struct value *entries)
{
	struct value *entry;

	if (!consume(&text, ".  {:x}: "))
		return;
	entry = value_add(arena, entries, NULL, VALUE_OBJECT);
	if (!parse_dispatch_reasons(&text, arena, entry)) {
		scan(&text, "boot_tb: {boot_tb:d}, tb_freq: {tb_freq:d}$", arena, entry);
		return;
	}
	scan(&text, DISPATCH_DELAYS, arena, entry);
	/* Only a sample has these. */
	set_null(arena, entry, "processor_id");
	set_null(arena, entry, "timebase");
	set_null(arena, entry, "srr0");
}

static bool has_word(struct span text, const char *word)
{
	for_each_piece(each, text, " ")
		if (span_is(each, word))
			return true;
	return false;
}

/* perf prints the top byte of an address packet in parts, and not the bits that are reserved. */
static void take_spe_address(struct span text, const char *key, struct arena *arena,
			     struct value *record)
{
	struct value *parts = value_add(arena, NULL, NULL, VALUE_OBJECT);

	if (!scan(&text, "{address:x} el{level:d} ns={ns:d}$", arena, parts)) {
		set_unreadable(arena, record, key, text);
		return;
	}
	set_bits(arena, record, key,
		 value_number_of(parts, "address") |
			 value_number_of(parts, "level") << SPE_LEVEL_SHIFT |
			 value_number_of(parts, "ns") << SPE_SECURITY_SHIFT,
		 low_bits(SPE_ADDRESS_BITS) | ~low_bits(SPE_LEVEL_SHIFT));
}

/* A packet has a line: its offset, its bytes, and what it means. */
static void parse_spe_line(struct span text, struct arena *arena, struct value *branches,
			   struct value **record)
{
	if (!consume(&text, ".  {:x}: ") || text.size <= SPE_BYTES_COLUMNS)
		return;
	text = span_after(text, SPE_BYTES_COLUMNS);
	consume(&text, "~");
	if (!*record)
		*record = value_add(arena, NULL, NULL, VALUE_OBJECT);
	if (consume(&text, "PC ")) {
		take_spe_address(text, "pc", arena, *record);
	} else if (consume(&text, "TGT ")) {
		take_spe_address(text, "target", arena, *record);
	} else if (span_is(text, "B") || consume(&text, "B ")) {
		set_number(arena, *record, "conditional", has_word(text, "COND"));
		set_number(arena, *record, "indirect", has_word(text, "IND"));
	} else if (consume(&text, "EV")) {
		set_number(arena, *record, "retired", has_word(text, "RETIRED"));
		set_number(arena, *record, "not_taken", has_word(text, "NOT-TAKEN"));
		set_number(arena, *record, "mispredicted", has_word(text, "MISPRED"));
	} else if (span_is(text, "END") || scan(&text, "TS {timestamp:d}$", arena, *record)) {
		if (value_member(*record, "pc") && value_member(*record, "conditional"))
			value_adopt(branches, *record);
		*record = NULL;
	} else {
		scan(&text, "LAT {latency:d} TOT", arena, *record);
	}
}

void parse_trace_line(enum trace_type type, struct span text, struct arena *arena,
		      struct value *elements, struct value **open)
{
	if (type == TRACE_S390_SAMPLING)
		parse_sampling_line(text, arena, elements, open);
	else if (type == TRACE_DISPATCH_LOG)
		parse_dispatch_line(text, arena, elements);
	else
		parse_spe_line(text, arena, elements, open);
}
