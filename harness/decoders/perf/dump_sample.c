/* A sample in `perf script -D`: a title, then headed blocks, some with numbered lines. */
#include <ctype.h>

#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	LONGEST_NAMES = 1024
};

enum list_kind {
	NO_LIST,
	ADDRESSES,
	BRANCHES,
	CALL_STACK,
	COUNTER_WORDS,
	REGISTERS,
	READ_VALUES,
};

bool parse_sample_title(struct span text, struct arena *arena, struct dumped_sample *sample)
{
	return scan(&text,
		    "(IP, {misc:x}): {pid:d}/{tid:d}: {ip:x} period: {period:d} addr: {addr:x}$",
		    arena, sample->line);
}

/* The names of type and spec come from the brstack text, where their absence is plainer. */
static bool read_branch(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	static const char letters[] = "MPAT";
	static const char *const keys[] = { "mispred", "predicted", "abort", "in_tx" };

	if (!scan_object(&line, "..... {:d}: {from:x} -> {to:x} {cycles:d} cycles ", arena,
			 sample->list))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(keys) && line.size; i++, line.bytes++, line.size--)
		value_add_number(arena, sample->list->last, keys[i],
				 line.bytes[0] == (uint8_t)letters[i]);
	scan(&line, " {reserved:x}", arena, sample->list->last);
	return true;
}

/* Line 0 is the newest target, and each later one a source. */
static bool read_call(struct span line, struct arena *arena, struct value *branches)
{
	if (scan_object(&line, ".....  0: {to:x}$", arena, branches))
		return true;
	if (branches->last && !value_member(branches->last, "from"))
		return scan(&line, "..... {:d}: {from:x}$", arena, branches->last);
	return scan_object(&line, "..... {:d}: {from:x}$", arena, branches);
}

static bool read_values(struct span line, struct arena *arena, struct value *read)
{
	static const char counter[] = "..... id {id:x}, value {value:x}";
	struct value *group = value_member(read, "cntr"), *into = read;

	if (scan(&line, "...... time enabled {time_enabled:x}$", arena, read) ||
	    scan(&line, "...... time running {time_running:x}$", arena, read))
		return true;
	if (starts_with(line, ".... group nr {:d}$"))
		return member_of(arena, read, "cntr", VALUE_ARRAY);
	if (!starts_with(line, counter))
		return false;
	if (group)
		into = value_add(arena, group, NULL, VALUE_OBJECT);
	scan(&line, counter, arena, into);
	scan(&line, ", lost {lost:d}$", arena, into);
	return true;
}

/* perf spells the registers of s390 in capitals. */
static void add_register_name(struct span name, struct arena *arena, struct value *names)
{
	size_t start = names->span.size + (names->span.size > 0);
	uint8_t *text = arena_take(arena, start + name.size + 1);

	if (start) {
		memcpy(text, names->span.bytes, start - 1);
		text[start - 1] = ' ';
	}
	for (size_t i = 0; i < name.size; i++)
		text[start + i] = (uint8_t)tolower(name.bytes[i]);
	text[start + name.size] = 0;
	names->span = (struct span){ text, start + name.size };
}

static bool read_register(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	struct span rest = line;

	if (!scan_element(&rest, ".... {:S} 0x{n:x}$", arena, sample->list))
		return false;
	consume(&line, ".... ");
	if (sample->names->span.size < LONGEST_NAMES)
		add_register_name(next_piece(&line, " "), arena, sample->names);
	return true;
}

static bool continue_list(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	switch (sample->list_kind) {
	case ADDRESSES:
	case COUNTER_WORDS:
		return scan_element(&line, "..... {:d}: {n:x}", arena, sample->list);
	case BRANCHES:
		return read_branch(line, arena, sample);
	case CALL_STACK:
		return read_call(line, arena, sample->list);
	case REGISTERS:
		return read_register(line, arena, sample);
	case READ_VALUES:
		return read_values(line, arena, sample->list);
	default:
		return false;
	}
}

static bool start_registers(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	static const char *const abis[] = { "none", "32-bit", "64-bit" };
	bool user = consume(&line, "... user regs: mask {:x} ABI ");
	struct value *registers;
	int abi;

	if (!user && !consume(&line, "... intr regs: mask {:x} ABI "))
		return false;
	registers = set_member(arena, sample->line, user ? "regs_user" : "regs_intr", VALUE_OBJECT);
	abi = index_of(line, abis, ARRAY_SIZE(abis));
	if (abi < 0)
		set_range(arena, registers, "abi", ARRAY_SIZE(abis), UINT64_MAX);
	else
		set_number(arena, registers, "abi", (uint64_t)abi);
	sample->list = value_add(arena, registers, "regs", VALUE_ARRAY);
	sample->names = value_add_string(arena, registers, "names", "");
	sample->list_kind = REGISTERS;
	return true;
}

static bool start_counters(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	if (!consume(&line, "... branch stack counters: "))
		return false;
	if (consume(&line, "{:s}max counter nr:"))
		scan_number(&line, 10, &sample->counter_slots);
	sample->list = sample->counter_words = value_add(arena, NULL, NULL, VALUE_ARRAY);
	sample->list_kind = COUNTER_WORDS;
	return true;
}

static bool start_list(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	static const struct {
		const char *heading, *key;
		enum list_kind kind;
		enum value_type type;
	} lists[] = {
		{ "... FP chain: nr:", "callchain", ADDRESSES, VALUE_ARRAY },
		{ "... branch stack: nr:", "branches", BRANCHES, VALUE_ARRAY },
		{ "... branch callstack: nr:", "branches", CALL_STACK, VALUE_ARRAY },
		{ "... sample_read:", "read", READ_VALUES, VALUE_OBJECT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		if (starts_with(line, lists[i].heading)) {
			sample->list = set_member(arena, sample->line, lists[i].key, lists[i].type);
			sample->list_kind = (int)lists[i].kind;
			return true;
		}
	}
	return start_registers(line, arena, sample) || start_counters(line, arena, sample);
}

/* "4K" is anything from 4096 to 5119 bytes. */
static void read_page_size(struct span text, const char *key, struct arena *arena,
			   struct value *sample)
{
	static const char *const units[] = { "B", "K", "M", "G" };
	const struct span whole = text;
	uint64_t count, unit;
	int power;

	if (span_is(text, "N/A")) {
		set_number(arena, sample, key, 0);
	} else if (scan_number(&text, 10, &count) &&
		   (power = index_of(text, units, ARRAY_SIZE(units))) >= 0) {
		unit = UINT64_C(1) << (10 * power);
		set_range(arena, sample, key, count * unit, count * unit + unit - 1);
	} else {
		set_unreadable(arena, sample, key, whole);
	}
}

static void read_single(struct span line, struct arena *arena, struct value *sample)
{
	static const struct {
		const char *template, *object;
	} singles[] = {
		{ "... weight: {weight:d}$", NULL },
		{ "... weight: {var1_dw:d},{var2_w:x},{var3_w:x}$", "weight_struct" },
		{ "... ustack: size {dyn_size:d},", "stack_user" },
		{ " . data_src: {data_src:x}$", NULL },
		{ " .. phys_addr: {phys_addr:x}$", NULL },
		{ "... transaction: {transaction:x}$", NULL },
	};

	if (consume(&line, " .. data page size: "))
		read_page_size(line, "data_page_size", arena, sample);
	else if (consume(&line, " .. code page size: "))
		read_page_size(line, "code_page_size", arena, sample);
	for (size_t i = 0; i < ARRAY_SIZE(singles); i++)
		if (starts_with(line, singles[i].template))
			scan(&line, singles[i].template, arena,
			     singles[i].object ?
				     set_member(arena, sample, singles[i].object, VALUE_OBJECT) :
				     sample);
}

void parse_sample_detail(struct span line, struct arena *arena, struct dumped_sample *sample)
{
	if (continue_list(line, arena, sample))
		return;
	sample->list_kind = NO_LIST;
	if (span_is(line, "...... (deferred)"))
		sample->deferred = true;
	else if (!start_list(line, arena, sample))
		read_single(line, arena, sample->line);
}

/* "NAME:0xVALUE" for each register, up to some other column. */
static void read_register_column(struct span *text, struct arena *arena, struct value *registers)
{
	struct value *names = value_add_string(arena, NULL, "names", "");

	for (struct span rest = *text; names->span.size < LONGEST_NAMES; *text = rest) {
		struct span word;

		consume(&rest, "~");
		word = next_piece(&rest, " ");
		if (!starts_with(word, "{:s}:0x{:x}$"))
			break;
		add_register_name(next_piece(&word, ":"), arena, names);
	}
	/* A sample with read values is printed once for each counter. */
	if (value_is(value_member(registers, "names"), VALUE_TEXT))
		add_view(arena, registers, names);
}

void parse_sample_columns(struct span line, bool iregs, struct arena *arena, struct value *sample)
{
	struct value *intr = iregs ? value_member(sample, "regs_intr") : NULL;

	if (starts_with(line, "{:s}" OFF_CPU_EVENT ":") && !value_member(sample, "off_cpu"))
		set_null(arena, sample, "off_cpu");
	if (intr && consume(&line, "{:s} ABI:{:d}"))
		read_register_column(&line, arena, intr);
	if (consume(&line, "{:s}ABI:{:d}"))
		read_register_column(&line, arena, value_member(sample, "regs_user"));
}

void settle_sample_payloads(bool stream, struct arena *arena, struct value *sample)
{
	static const char *const replaced[] = { "ip", "pid", "tid", "period", "cgroup" };

	/* perf shows the values of an off-CPU payload in place of the sample's own. */
	if (value_member(sample, "off_cpu")) {
		for (size_t i = 0; i < ARRAY_SIZE(replaced); i++)
			set_range(arena, sample, replaced[i], 0, UINT64_MAX);
		/* The call chain points into it, so a right perf may convert it in place. */
		set_null(arena, sample, "raw");
	} else {
		set_null(arena, sample, "off_cpu");
	}
	/* It chooses a printer of raw data before a pipe stream has told of its machine. */
	if (stream && !value_member(sample, "s390_counters"))
		set_null(arena, sample, "s390_counters");
	/* These counters were in recordings for years before perf printed them. */
	if (!value_member(sample, "s390_pai"))
		set_null(arena, sample, "s390_pai");
}
