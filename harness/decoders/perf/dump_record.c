/* The records other than samples, as `perf script -D` and `perf report -D` print them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/format/keys.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	MISC_DATA_OR_EXEC_OR_OUT = 1 << 13, /* by the record's type */
	MISC_PREEMPTED = 1 << 14,
	MAP_FLAG_SHARED = 1,
	PROTECTION_BITS = 7,
	SCHEDSTAT_FIRST_VERSION = 15,
	SCHEDSTAT_LAST_VERSION = 17,
};

struct record_text {
	struct span text; /* what is still to be read */
	const struct listing *attrs;
	struct arena *arena;
	struct value *line;
};

static bool take(struct record_text *record, const char *template)
{
	return scan(&record->text, template, record->arena, record->line);
}

static struct value *add_array(struct record_text *record, const char *key)
{
	return value_add(record->arena, record->line, key, VALUE_ARRAY);
}

static bool take_element(struct record_text *record, struct value *array, const char *template)
{
	return scan_object(&record->text, template, record->arena, array);
}

/* If more lines follow, there is no telling whether they are part of the string. */
static bool take_last_string(struct record_text *record, const char *key)
{
	static const char remark[] = "\nproblem processing PERF_RECORD_";
	const uint8_t *end = memmem(record->text.bytes, record->text.size, remark, strlen(remark));

	/* perf could make no use of the record, but it has printed it. */
	if (end)
		record->text.size = (size_t)(end - record->text.bytes);
	if (starts_with(record->text, "{:s}\n"))
		set_null(record->arena, record->line, key);
	else
		value_add_span(record->arena, record->line, key, VALUE_TEXT, record->text);
	return true;
}

static void set_misc_bit(struct record_text *record, uint64_t bit, bool set)
{
	set_bits(record->arena, record->line, "misc", set ? bit : 0, bit);
}

static bool read_mmap(struct record_text *record)
{
	bool data = consume(&record->text, "r ");

	set_misc_bit(record, MISC_DATA_OR_EXEC_OR_OUT, data);
	return (data || consume(&record->text, "x ")) && take_last_string(record, "filename");
}

static bool read_mmap2(struct record_text *record)
{
	static const char *const letters[] = { "r", "w", "x" };
	bool build_id = take(record, "<{build_id:s}>]: "), shared;
	uint64_t protection = 0;

	if (!build_id && !take(record, "{maj:x}:{min:x} {ino:d} {ino_generation:d}]: "))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(letters); i++) {
		if (consume(&record->text, letters[i]))
			protection |= 1U << i;
		else if (!consume(&record->text, "-"))
			return false;
	}
	shared = consume(&record->text, "s ");
	set_misc_bit(record, MISC_MMAP_BUILD_ID, build_id);
	set_bits(record->arena, record->line, "prot", protection, PROTECTION_BITS);
	set_bits(record->arena, record->line, "flags", shared, MAP_FLAG_SHARED);
	return (shared || consume(&record->text, "p ")) && take_last_string(record, "filename");
}

static bool read_comm(struct record_text *record)
{
	set_misc_bit(record, MISC_DATA_OR_EXEC_OR_OUT, consume(&record->text, " exec"));
	return take(record, ": {comm:S}:{pid:d}/{tid:d}");
}

/* Of a group, perf prints the number of members as if it were a value. */
static bool read_read(struct record_text *record)
{
	static const char *const details[] = {
		"... time enabled : {time_enabled:d}",
		"... time running : {time_running:d}",
		"... id           : {id:d}",
		"... lost         : {lost:d}",
	};
	struct value *values = value_add(record->arena, record->line, "values", VALUE_OBJECT);
	struct span title = next_piece(&record->text, "\n");

	if (!scan(&title, "{:S} {value:d}$", record->arena, values))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(details); i++)
		if (scan(&record->text, details[i], record->arena, values))
			consume(&record->text, "\n");
	if (common_bits_of(record->attrs, "read_format").any & FORMAT_GROUP) {
		set_null(record->arena, values, "value");
		set_null(record->arena, values, "id");
		set_null(record->arena, values, "lost");
	}
	return true;
}

static bool read_switch(struct record_text *record)
{
	bool out = consume(&record->text, " OUT"), preempted = consume(&record->text, " preempt");

	if (!out && !consume(&record->text, " IN"))
		return false;
	set_bits(record->arena, record->line, "misc",
		 (out ? MISC_DATA_OR_EXEC_OR_OUT : 0U) | (preempted ? MISC_PREEMPTED : 0U),
		 MISC_DATA_OR_EXEC_OR_OUT | (out ? MISC_PREEMPTED : 0U));
	take(record, "{:s} pid/tid: {next_prev_pid:d}/{next_prev_tid:d}");
	return true;
}

static bool read_namespaces(struct record_text *record)
{
	struct value *links = add_array(record, "link_info");

	while (take_element(record, links, "~{:d}/{:s}: {dev:d}/{ino:x}"))
		consume(&record->text, ",");
	return true;
}

static bool read_symbol_name(struct record_text *record)
{
	return take_last_string(record, "name");
}

static bool read_path(struct record_text *record)
{
	return take_last_string(record, "path");
}

static void take_poked_bytes(struct record_text *record, const char *label, const char *key)
{
	SCOPED(buffer) bytes = { 0 };
	uint64_t byte;

	while (consume(&record->text, label))
		while (consume(&record->text, " ") && scan_number(&record->text, 16, &byte))
			buffer_add_char(&bytes, (char)byte);
	value_add_span(record->arena, record->line, key, VALUE_BYTES, span_of_buffer(&bytes));
}

static bool read_text_poke(struct record_text *record)
{
	take_poked_bytes(record, "~Old bytes:", "old_bytes");
	take_poked_bytes(record, "~New bytes:", "new_bytes");
	return true;
}

static bool read_deferred_chain(struct record_text *record)
{
	struct value *ips;

	if (!consume(&record->text, "{:s}... FP chain: nr:{:d}")) {
		set_null(record->arena, record->line, "ips");
		return true;
	}
	ips = add_array(record, "ips");
	while (scan_element(&record->text, "\n..... {:d}: {n:x}", record->arena, ips))
		consume(&record->text, " ({:s})");
	return true;
}

static bool read_id_index(struct record_text *record)
{
	struct value *entries = add_array(record, "entries"), *guests = add_array(record, "guests");

	while (take_element(record, entries,
			    "~... id: {id:d}  idx: {idx:d}  cpu: {cpu:d}  tid: {tid:d}"))
		take_element(record, guests, "  machine_pid: {machine_pid:d}  vcpu: {vcpu:d}");
	return true;
}

static bool read_auxtrace_error(struct record_text *record)
{
	uint64_t seconds, nanoseconds = 0;

	if (!scan_number(&record->text, 10, &seconds))
		return false;
	if (consume(&record->text, "."))
		scan_number(&record->text, 10, &nanoseconds);
	/* A 32-bit perf overflows a long here, and prints a fraction that is none. */
	if (nanoseconds < NANOSECONDS)
		set_number(record->arena, record->line, "time",
			   seconds * NANOSECONDS + nanoseconds);
	else
		set_null(record->arena, record->line, "time");
	if (!take(record, " machine_pid {machine_pid:d} vcpu {vcpu:d}")) {
		set_number(record->arena, record->line, "machine_pid", 0);
		set_null(record->arena, record->line, "vcpu");
	}
	return take(record, " cpu {cpu:d} pid {pid:d} tid {tid:d} ip {ip:x} code {code:d}: ") &&
	       take_last_string(record, "msg");
}

/* perf keeps a thread's 64-bit pid in an int. */
static bool read_thread_map(struct record_text *record)
{
	struct value *entries = add_array(record, "entries");
	uint64_t pid;

	while (take_element(record, entries, "{pid:d}")) {
		if (value_to_number(entries->last->first, 32, &pid) == NUMBER_OK)
			set_bits(record->arena, entries->last, "pid", pid, UINT32_MAX);
		consume(&record->text, ",");
	}
	return true;
}

/*
 * perf prints the CPUs but not the form that they came in. Only a range has no array to match, so
 * other text is wrong only if the file has a range.
 */
static void take_cpu_range(struct record_text *record, struct value *into)
{
	struct span whole = next_piece(&record->text, "\n"), list = whole;

	/* any_cpu puts a -1 first, and an older perf takes it for a count and adds more last. */
	consume(&list, "-1,");
	list = next_piece(&list, ",-1");
	if (starts_with(whole, "failed to get cpu")) {
		/* perf says that it has no value, and so claims no wrong one. */
		set_null(record->arena, into, "start_cpu");
		set_null(record->arena, into, "end_cpu");
	} else if (scan(&list, "-1-{end_cpu:d}$", record->arena, into)) {
		set_number(record->arena, into, "start_cpu", 0);
	} else if (scan(&list, "{start_cpu:d}$", record->arena, into)) {
		value_add_copy(record->arena, into, "end_cpu", into->last);
	} else if (!scan(&list, "{start_cpu:d}-{end_cpu:d}$", record->arena, into)) {
		set_unreadable(record->arena, into, "start_cpu", whole);
		set_unreadable(record->arena, into, "end_cpu", whole);
	}
}

static bool read_cpu_map(struct record_text *record)
{
	take_cpu_range(record, record->line);
	return true;
}

/* "INTERVAL" is any type but 1, and the only other that is defined is 0. */
static bool read_stat_round(struct record_text *record)
{
	if (starts_with(record->text, "FINAL"))
		set_number(record->arena, record->line, "type", 1);
	else
		set_bits(record->arena, record->line, "type", 0, 1);
	return true;
}

static uint64_t bits_of_double(double number)
{
	uint64_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return bits;
}

/* Six decimals. Among doubles of one sign, the bit patterns rise with the magnitude. */
static void take_scale(struct record_text *record)
{
	const double step = 1e-6;
	uint64_t sign = consume(&record->text, "-") ? bits_of_double(-0.0) : 0;
	struct span digits = next_piece(&record->text, "\n");
	char *end;
	double scale = strtod(arena_copy(record->arena, digits.bytes, digits.size), &end);

	if (!digits.size || *end)
		set_unreadable(record->arena, record->line, "scale", digits);
	else if (isfinite(scale))
		set_range(record->arena, record->line, "scale",
			  sign | bits_of_double(MAX(scale - step, 0.0)),
			  sign | bits_of_double(scale + step));
	else
		set_range(record->arena, record->line, "scale", sign | bits_of_double(INFINITY),
			  sign | INT64_MAX);
}

static bool read_event_update(struct record_text *record)
{
	enum event_update_type type = UPDATE_CPUS;

	if (consume(&record->text, "unit:  ")) {
		type = UPDATE_UNIT;
		take_last_string(record, "unit");
	} else if (consume(&record->text, "name:  ")) {
		type = UPDATE_NAME;
		take_last_string(record, "name");
	} else if (consume(&record->text, "scale: ")) {
		type = UPDATE_SCALE;
		take_scale(record);
	} else if (starts_with(record->text, "unknown type")) {
		return true;
	} else {
		take_cpu_range(record,
			       value_add(record->arena, record->line, "cpus", VALUE_OBJECT));
	}
	set_number(record->arena, record->line, "type", type);
	return true;
}

static bool read_time_conv(struct record_text *record)
{
	take(record, "\n... Time Cycles {time_cycles:d}\n... Time Mask {time_mask:x}"
		     "\n... Cap Time Zero {cap_user_time_zero:d}"
		     "\n... Cap Time Short {cap_user_time_short:d}");
	return true;
}

static bool read_bpf_metadata(struct record_text *record)
{
	struct value *entries = add_array(record, "entries");

	while (take_element(record, entries, "  entry {:d}:~{key:s} = {value:s}\n"))
		;
	return true;
}

/* The counts come bare, and end with those from `first_key` on, whatever the version. */
static bool take_schedstat(struct record_text *record, const char *first_key)
{
	struct value *counts = value_add(record->arena, NULL, NULL, VALUE_ARRAY);
	const struct key *key = key_find(first_key);
	size_t named = 0, left;

	if (take(record, "Unsupported /proc/schedstat version {version:d}")) {
		for (; key; key = key->next)
			set_null(record->arena, record->line, key->name);
		return true;
	}
	set_range(record->arena, record->line, "version", SCHEDSTAT_FIRST_VERSION,
		  SCHEDSTAT_LAST_VERSION);
	while (scan(&record->text, "{n:d} ", record->arena, counts))
		;
	for (const struct key *each = key; each; each = each->next)
		named++;
	left = value_count(counts);
	if (left < named)
		return false;
	for_each_value(count, counts) {
		if (left-- <= named && key) {
			value_add_copy(record->arena, record->line, key->name, count);
			key = key->next;
		}
	}
	return true;
}

static bool read_schedstat_cpu(struct record_text *record)
{
	return take_schedstat(record, "schedstat_cpu.yld_count");
}

static bool read_schedstat_domain(struct record_text *record)
{
	return take_schedstat(record, "schedstat_domain.alb_count");
}

#define MAPPING " {pid:d}/{tid:d}: [{addr:x}({len:x}) @ {pgoff:x}"
#define TASK "({pid:d}:{tid:d}):({ppid:d}:{ptid:d})"

static const struct record_format {
	const char *kind;
	const char *template;
	bool (*read_rest)(struct record_text *record);
} shapes[] = {
	[1] = { "mmap", MAPPING "]: ", read_mmap },
	[2] = { "lost", ": id:{id:d}: lost:{lost:d}", NULL },
	[3] = { "comm", "", read_comm },
	[4] = { "exit", TASK, NULL },
	[5] = { "throttle", "", NULL },
	[6] = { "unthrottle", "", NULL },
	[7] = { "fork", TASK, NULL },
	[8] = { "read", ": {pid:d} {tid:d} ", read_read },
	[10] = { "mmap2", MAPPING " ", read_mmap2 },
	[11] = { "aux", " offset: {aux_offset:x} size: {aux_size:x} flags: {flags:x}", NULL },
	[12] = { "itrace_start", " pid: {pid:d} tid: {tid:d}", NULL },
	[13] = { "lost_samples", ": id:{:d}: lost samples :{lost:d}", NULL },
	[14] = { "switch", "", read_switch },
	[15] = { "switch_cpu_wide", "", read_switch },
	[16] = { "namespaces", " {pid:d}/{tid:d} - nr_namespaces: {:d}~[", read_namespaces },
	[17] = { "ksymbol", " addr {addr:x} len {len:d} type {ksym_type:d} flags {flags:x} name ",
		 read_symbol_name },
	[18] = { "bpf_event", " type {type:d}, flags {flags:d}, id {id:d}", NULL },
	[19] = { "cgroup", " cgroup: {id:d} ", read_path },
	[20] = { "text_poke", " {addr:x}{:s} old len {:d} new len {:d}", read_text_poke },
	[21] = { "aux_output_hw_id", " hw_id: {hw_id:x}", NULL },
	[22] = { "callchain_deferred", "(IP, {misc:x}): {:d}/{:d}: {cookie:x}",
		 read_deferred_chain },
	[65] = { "header_event_type", "", NULL },
	[69] = { "id_index", " nr: {:d}", read_id_index },
	[70] = { "auxtrace_info", " type: {type:d}", NULL },
	[71] = { "auxtrace",
		 " size: {:x}  offset: {offset:x}  ref: {reference:x}  idx: {idx:d}  tid: {tid:d}  cpu: {cpu:d}",
		 NULL },
	[72] = { "auxtrace_error", "{:s} error type {type:d} time ", read_auxtrace_error },
	[73] = { "thread_map", " nr: {:d} thread{:s}: ", read_thread_map },
	[74] = { "cpu_map", ": ", read_cpu_map },
	[75] = { "stat_config", "", NULL },
	[76] = { "stat",
		 "\n... id {id:d}, cpu {cpu:d}, thread {thread:d}\n... value {val:d}, enabled {ena:d}, running {run:d}",
		 NULL },
	[77] = { "stat_round", "\n... time {time:d}, type ", read_stat_round },
	[78] = { "event_update", "\n... id: {id:d}\n... ", read_event_update },
	[79] = { "time_conv",
		 "\n... Time Shift {time_shift:d}\n... Time Mu{:s} {time_mult:d}\n... Time Zero {time_zero:d}",
		 read_time_conv },
	[84] = { "bpf_metadata", " prog {prog_name:s}\n", read_bpf_metadata },
	[85] = { "schedstat_cpu", "\ncpu{cpu:d} ", read_schedstat_cpu },
	[86] = { "schedstat_domain", "\ndomain{domain:d} ", read_schedstat_domain },
};

const char *dumped_kind(uint64_t type)
{
	return type < ARRAY_SIZE(shapes) ? shapes[type].kind : NULL;
}

/* Only the name of MMAP2 has a digit, and a trailer's pid may follow a name at once. */
static void skip_name(struct span *text)
{
	if (consume(text, "MMAP2"))
		return;
	while (text->size && (text->bytes[0] == '_' || isupper(text->bytes[0])))
		*text = span_after(*text, 1);
}

/* With --show-*-events perf prints the record again, after the pid and tid of its trailer. */
static void take_trailer(struct record_text *record)
{
	struct value *trailer = value_member(record->line, "sample_id");
	struct span again = record->text, columns = next_piece(&again, "PERF_RECORD_");

	consume(&columns, "{:S}\n");
	if (again.size && scan(&columns, "{pid:d}/{tid:d}~$", record->arena, trailer)) {
		record->text = again;
		skip_name(&record->text);
	} else if (trailer) {
		set_null(record->arena, trailer, "pid");
		set_null(record->arena, trailer, "tid");
	}
}

bool parse_record(uint64_t type, struct span text, const struct listing *attrs, struct arena *arena,
		  struct value *line)
{
	const struct record_format *shape = &shapes[type];
	struct record_text record = { text, attrs, arena, line };

	skip_name(&record.text);
	if (starts_with(record.text, "~$") || starts_with(record.text, ": unhandled!"))
		return true;
	take_trailer(&record);
	return take(&record, shape->template) && (!shape->read_rest || shape->read_rest(&record));
}
