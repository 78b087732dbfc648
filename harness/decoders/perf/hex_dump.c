#include "harness/decoders/perf/hex_dump.h"

#include "generators/format/bytes.h"
#include "harness/decoders/scan.h"

enum {
	BYTES_IN_A_LINE = 16,
	THREAD_ENTRY_SIZE = 24,
	CPU_LIST = 0,
	CPU_MASK = 1,
	CPU_TEXT_ROOM = 1023, /* perf cuts its list of CPUs here */
};

struct dumped_bytes {
	struct span bytes;
	enum byte_order order;
};

void take_hex_line(struct span text, struct buffer *bytes)
{
	uint64_t byte;

	if (!consume(&text, ".  {:x}: "))
		return;
	/* More than one blank comes before the same bytes as characters. */
	for (unsigned i = 0; i < BYTES_IN_A_LINE && !starts_with(text, "  "); i++)
		if (consume(&text, " ") && scan_number(&text, 16, &byte))
			buffer_add_char(bytes, (char)byte);
}

/* A wrapper's perf may be for any machine, but a record's type is small and never 0. */
static struct dumped_bytes in_own_order(struct span bytes)
{
	return (struct dumped_bytes){ bytes, bytes.size && bytes.bytes[0] ? ORDER_LE : ORDER_BE };
}

static uint64_t number_at(struct dumped_bytes dump, size_t offset, size_t size)
{
	return offset + size <= dump.bytes.size ?
		       load_integer(dump.bytes.bytes + offset, size, dump.order) :
		       0;
}

static void add_private_words(struct dumped_bytes dump, struct arena *arena, struct value *line)
{
	struct value *words = value_add(arena, line, "priv", VALUE_ARRAY);

	for (size_t at = 16; at + 8 <= dump.bytes.size; at += 8)
		value_add_number(arena, words, NULL, number_at(dump, at, 8));
}

static void add_settings(struct dumped_bytes dump, struct arena *arena, struct value *line)
{
	struct value *settings = value_add(arena, line, "data", VALUE_ARRAY);
	uint64_t left = number_at(dump, 8, 8);

	for (size_t at = 16; left-- && at + 16 <= dump.bytes.size; at += 16) {
		struct value *setting = value_add(arena, settings, NULL, VALUE_OBJECT);

		value_add_number(arena, setting, "tag", number_at(dump, at, 8));
		value_add_number(arena, setting, "val", number_at(dump, at + 8, 8));
	}
}

/* AUX data ends a sample and follows its own size. It is null unless just one word can be that. */
static void add_aux_data(struct dumped_bytes dump, struct arena *arena, struct value *line)
{
	size_t places = 0, start = 0;

	for (size_t at = 16; at <= dump.bytes.size; at += 8) {
		if (number_at(dump, at - 8, 8) == dump.bytes.size - at) {
			places++;
			start = at;
		}
	}
	if (places == 1)
		value_add_span(arena, line, "aux", VALUE_BYTES,
			       (struct span){ dump.bytes.bytes + start, dump.bytes.size - start });
	else
		set_null(arena, line, "aux");
}

/* The text has the low half of each. */
static void widen_pids(struct dumped_bytes dump, struct arena *arena, struct value *line)
{
	size_t at = 16;

	for_each_value(entry, value_member(line, "entries")) {
		const struct value *printed = value_member(entry, "pid");

		if (value_member(printed, "bits"))
			set_number(arena, entry, "pid",
				   (number_at(dump, at, 8) & ~(uint64_t)UINT32_MAX) |
					   value_number_of(printed, "bits"));
		at += THREAD_ENTRY_SIZE;
	}
}

/* perf's -1, which is any CPU, is stored as all ones. */
static bool take_cpu(struct span *text, uint16_t *cpu)
{
	uint64_t number = UINT16_MAX;

	if (!consume(text, "-1") && (!scan_number(text, 10, &number) || number > UINT16_MAX))
		return false;
	*cpu = (uint16_t)number;
	return true;
}

/* Gives an array of the CPUs in text such as "0,2-5". NULL if it is other text, or was cut. */
static struct value *expand_cpus(struct span text, struct arena *arena)
{
	struct value *cpus = value_add(arena, NULL, NULL, VALUE_ARRAY);
	size_t room = UINT16_MAX;
	uint16_t cpu, last;

	if (text.size >= CPU_TEXT_ROOM)
		return NULL;
	do {
		if (!take_cpu(&text, &cpu))
			return NULL;
		last = cpu;
		if (consume(&text, "-") && !take_cpu(&text, &last))
			return NULL;
		do {
			if (!room--)
				return NULL;
			value_add_number(arena, cpus, NULL, cpu);
		} while (cpu++ != last);
	} while (consume(&text, ","));
	return text.size ? NULL : cpus;
}

/* The mask grows beyond `count` words if perf names a CPU that lies there. */
static void fill_mask(struct value *mask, const struct value *cpus, size_t count, unsigned width,
		      struct arena *arena)
{
	AUTO_FREE uint64_t *words = xcalloc(UINT16_MAX + 1, sizeof(*words));

	for_each_value(cpu, cpus) {
		if (cpu->number != UINT16_MAX) {
			words[cpu->number / width] |= UINT64_C(1) << cpu->number % width;
			count = MAX(count, (size_t)cpu->number / width + 1);
		}
	}
	for (size_t i = 0; i < count; i++)
		value_add_number(arena, mask, NULL, words[i]);
}

/* perf prints the CPUs in one way, whatever form they came in. The bytes give form and length. */
static void add_cpu_array(struct dumped_bytes dump, struct span text, struct arena *arena,
			  struct value *line)
{
	uint64_t type = number_at(dump, 8, 2);
	size_t count = (size_t)number_at(dump, 10, 2);
	bool wide = number_at(dump, 12, 2) == 8;
	const char *key = type == CPU_LIST ? "cpu" : wide ? "mask64" : "mask32";
	const struct value *cpus;

	set_number(arena, line, "type", type);
	if (type != CPU_LIST && type != CPU_MASK)
		return;
	/* For a map without CPUs perf prints -1, or that it has failed. */
	cpus = count ? expand_cpus(text, arena) : value_add(arena, NULL, NULL, VALUE_ARRAY);
	if (!cpus)
		set_null(arena, line, key);
	else if (type == CPU_LIST)
		value_add_copy(arena, line, key, cpus);
	else
		fill_mask(value_add(arena, line, key, VALUE_ARRAY), cpus, count, wide ? 64 : 32,
			  arena);
}

void add_hex_fields(struct span bytes, struct span text, struct arena *arena, struct value *line)
{
	static const struct {
		const char *kind, *key;
		size_t offset;
	} words[] = {
		{ "exit", "time", 24 },
		{ "fork", "time", 24 },
		{ "throttle", "time", 8 },
		{ "throttle", "id", 16 },
		{ "throttle", "stream_id", 24 },
		{ "unthrottle", "time", 8 },
		{ "unthrottle", "id", 16 },
		{ "unthrottle", "stream_id", 24 },
		{ "header_event_type", "event_id", 8 },
	};
	struct dumped_bytes dump = in_own_order(bytes);

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (value_has_kind(line, words[i].kind))
			set_number(arena, line, words[i].key, number_at(dump, words[i].offset, 8));
	if (value_has_kind(line, "auxtrace_info"))
		add_private_words(dump, arena, line);
	else if (value_has_kind(line, "stat_config"))
		add_settings(dump, arena, line);
	else if (value_has_kind(line, "sample"))
		add_aux_data(dump, arena, line);
	else if (value_has_kind(line, "thread_map"))
		widen_pids(dump, arena, line);
	else if (value_has_kind(line, "cpu_map") && consume(&text, "CPU_MAP: "))
		add_cpu_array(dump, next_piece(&text, "\n"), arena, line);
}
