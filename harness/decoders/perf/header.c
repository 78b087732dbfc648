/* The features, from the "# ..." lines of `perf report --header-only -I`. */
#include <strings.h>

#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	/* perf cuts these lists without a word when its buffer is full. */
	BLOCK_LIST_ROOM = 99,
	CPU_LIST_ROOM = 1023,
	MOST_BLOCKS = 1 << 17,
	COMPRESSION_ZSTD = 1,
};

struct header_text {
	struct span output;
	const struct value *vocabulary;
	struct listing *features;
	struct arena *arena;
	size_t blocks;
};

/* Gets the text that the row's template left, and the object that it filled. */
typedef void finisher(struct header_text *header, struct span rest, struct value *into);

static struct value *find_feature(const struct header_text *header, const char *name)
{
	for (size_t i = 0; i < header->features->count; i++)
		if (!strcmp(value_string_of(header->features->lines[i], "name"), name))
			return header->features->lines[i];
	return NULL;
}

static struct value *feature(struct header_text *header, const char *name)
{
	struct value *line = find_feature(header, name);

	if (!line) {
		line = listing_add(header->features, "feature");
		value_add_string(header->arena, line, "name", name);
	}
	return line;
}

static struct value *array(struct header_text *header, struct value *object, const char *key)
{
	return member_of(header->arena, object, key, VALUE_ARRAY);
}

static struct value *new_element(struct header_text *header, struct value *object, const char *key)
{
	return value_add(header->arena, array(header, object, key), NULL, VALUE_OBJECT);
}

/* A line that continues an element which never began goes to one of its own, and is wrong. */
static struct value *last_element(struct header_text *header, struct value *object, const char *key)
{
	struct value *last = array(header, object, key)->last;

	return last ? last : new_element(header, object, key);
}

static void add_text(struct header_text *header, struct value *parent, const char *key,
		     struct span text)
{
	value_add_span(header->arena, parent, key, VALUE_TEXT, text);
}

/* A separator inside a name or a value leaves a piece that does not fit, and the list in doubt. */
static void read_list(struct header_text *header, struct span text, const char *template,
		      struct value *into, const char *key)
{
	array(header, into, key);
	if (span_is(text, "not available"))
		return;
	for_each_piece(piece, text, ", ") {
		if (!scan(&piece, template, header->arena, new_element(header, into, key))) {
			set_null(header->arena, into, key);
			return;
		}
	}
}

static void read_mappings(struct header_text *header, struct span rest, struct value *into)
{
	read_list(header, rest, "{name:S} = {type:d}$", into, "pmus");
}

static void read_caps(struct header_text *header, struct span rest, struct value *into)
{
	read_list(header, rest, "{name:s}={value:s}", into, "caps");
}

static void read_event(struct header_text *header, struct span rest, struct value *event)
{
	struct value *ids = array(header, event, "ids");
	struct value *attr = value_add(header->arena, event, "attr", VALUE_OBJECT);

	if (consume(&rest, "id = {")) {
		while (scan_element(&rest, "{n:d}", header->arena, ids))
			consume(&rest, ",");
		consume(&rest, " }, ");
	}
	if (parse_attr(rest, " = ", header->arena, attr))
		complete_attr(header->arena, attr, header->vocabulary);
}

static void read_sockets(struct header_text *header, struct span rest, struct value *topology)
{
	add_text(header, array(header, topology, "sockets"), NULL, rest);
}

static void read_dies(struct header_text *header, struct span rest, struct value *topology)
{
	add_text(header, array(header, topology, "dies"), NULL, rest);
}

static void read_threads(struct header_text *header, struct span rest, struct value *topology)
{
	add_text(header, array(header, topology, "threads"), NULL, rest);
}

static void read_cpu(struct header_text *header, struct span rest, struct value *cpu)
{
	struct value *topology = feature(header, "cpu_topology");

	if (starts_with(rest, "Die ID {:d}, "))
		scan_element(&rest, "Die ID {n:d}, ", header->arena,
			     array(header, topology, "die_ids"));
	scan(&rest, "Socket ID {socket_id:d}", header->arena, cpu);
}

static void read_node_cpus(struct header_text *header, struct span rest, struct value *numa)
{
	struct value *node = last_element(header, numa, "nodes");

	/* perf's empty map holds the one cpu -1. */
	if (span_is(rest, "-1"))
		rest.size = 0;
	if (rest.size < CPU_LIST_ROOM)
		add_text(header, node, "cpus", rest);
	else
		set_null(header->arena, node, "cpus");
}

/* How many events from `event` on have their names in this list, and nothing else; or 0. */
static size_t count_members(const struct value *event, struct span list)
{
	for (size_t count = 1; event; event = event->next, count++) {
		struct span name = value_member(event, "name")->span;

		if (list.size <= name.size || memcmp(list.bytes, name.bytes, name.size) != 0)
			break;
		list = (struct span){ list.bytes + name.size, list.size - name.size };
		if (span_is(list, "}"))
			return count;
		if (!consume(&list, ","))
			break;
	}
	return 0;
}

/*
 * perf names the members, and those names may fit at several places. It prints no name for a
 * group that has the usual one.
 */
static void read_group(struct header_text *header, struct span rest, struct value *group)
{
	struct value *name = value_member(group, "name");
	uint64_t index = 0, first = 0, found = 0;

	if (!name->span.size)
		name->span = span_of_string("{anon_group}");
	set_null(header->arena, group, "leader_idx");
	set_null(header->arena, group, "nr_members");
	for_each_value(event, value_member(find_feature(header, "event_desc"), "events")) {
		size_t members = count_members(event, rest);

		if (members && !found++) {
			first = index;
			set_number(header->arena, group, "leader_idx", index);
			set_number(header->arena, group, "nr_members", members);
		} else if (members) {
			set_range(header->arena, group, "leader_idx", first, index);
			if (members != value_number_of(group, "nr_members"))
				set_null(header->arena, group, "nr_members");
		}
		index++;
	}
}

static void read_cache(struct header_text *header, struct span rest, struct value *cache)
{
	struct value *type = value_member(cache, "type");

	/* "Data                 32K" */
	rest = type->span;
	consume(&rest, "{:S} ");
	add_text(header, cache, "size", rest);
	type->span.size -= rest.size;
	while (type->span.size && type->span.bytes[type->span.size - 1] == ' ')
		type->span.size--;
}

/* A 32-bit perf prints the seconds as a long, which may have overflowed. */
static void set_odd_time(struct header_text *header, struct span text, struct value *into,
			 const char *key)
{
	if (starts_with(text, "-{:d}."))
		set_range(header->arena, into, key, (UINT64_C(1) << 31) * NANOSECONDS, UINT64_MAX);
	else
		set_unreadable(header->arena, into, key, text);
}

static void take_microseconds(struct header_text *header, struct span *text, struct value *into,
			      const char *key)
{
	uint64_t time;

	if (scan_time(text, 1000, &time))
		set_range(header->arena, into, key, time, time + MIN(999, UINT64_MAX - time));
	else
		set_odd_time(header, *text, into, key);
}

static void read_first_time(struct header_text *header, struct span rest, struct value *into)
{
	take_microseconds(header, &rest, into, "first_sample_time");
}

static void read_last_time(struct header_text *header, struct span rest, struct value *into)
{
	take_microseconds(header, &rest, into, "last_sample_time");
}

static void read_reference_time(struct header_text *header, struct span rest, struct value *into)
{
	uint64_t time;

	take_microseconds(header, &rest, into, "wall_clock_ns");
	if (consume(&rest, "{:s} (TOD) = ") && scan_time(&rest, 1, &time))
		set_number(header->arena, into, "clockid_time_ns", time);
	else
		set_odd_time(header, rest, into, "clockid_time_ns");
}

/* perf prints 1000 times the value, modulo 2^64. That keeps all but its top three bits. */
static void read_frequency(struct header_text *header, struct span rest, struct value *into)
{
	const uint64_t inverse_of_125 = UINT64_C(0x1cac083126e978d5), mask = low_bits(61);
	uint64_t product;

	if (scan_number(&rest, 10, &product))
		set_bits(header->arena, into, "value", product / 8 * inverse_of_125 & mask, mask);
}

static bool take_blocks(struct header_text *header, struct span list, struct value *blocks)
{
	uint64_t first, last;

	while (list.size) {
		if (!scan_number(&list, 10, &first))
			return false;
		last = first;
		if (consume(&list, "-") && !scan_number(&list, 10, &last))
			return false;
		for (uint64_t block = first; block <= last; block++) {
			if (++header->blocks > MOST_BLOCKS)
				return false;
			value_add_number(header->arena, blocks, NULL, block);
		}
		consume(&list, ",");
	}
	return true;
}

static void read_blocks(struct header_text *header, struct span rest, struct value *node)
{
	if (rest.size >= BLOCK_LIST_ROOM ||
	    !take_blocks(header, rest, array(header, node, "blocks")))
		set_null(header->arena, node, "blocks");
}

/* "Unknown" is any type but Zstd, and the only other that is defined is 0, for none. */
static void read_compression(struct header_text *header, struct span rest, struct value *into)
{
	if (starts_with(rest, "Zstd"))
		set_number(header->arena, into, "type", COMPRESSION_ZSTD);
	else
		set_bits(header->arena, into, "type", 0, COMPRESSION_ZSTD);
	scan(&rest, "{:s}, level = {level:d}, ratio = {ratio:d}", header->arena, into);
}

static void read_domain(struct header_text *header, struct span rest, struct value *info)
{
	static const char *const details[] = {
		"name      : {name:s}",
		"cpu map   : {cpumask:s}",
		"cpu list  : {cpulist:s}",
	};
	struct value *cpu = last_element(header, info, "cpus");

	if (starts_with(rest, "\t"))
		scan(&rest, "~: {domain:d}", header->arena, new_element(header, cpu, "domains"));
	consume(&rest, " ");
	for (size_t i = 0; i < ARRAY_SIZE(details); i++)
		scan(&rest, details[i], header->arena, last_element(header, cpu, "domains"));
}

/* The first row that matches has the line. With an array, the line is a new element of it. */
static const struct header_row {
	const char *template, *feature, *array;
	finisher *finish;
} rows[] = {
	/* clang-format off */
	{ "hostname : {value:s}", "hostname", NULL, NULL },
	{ "os release : {value:s}", "osrelease", NULL, NULL },
	{ "perf version : {value:s}", "version", NULL, NULL },
	{ "arch : {value:s}", "arch", NULL, NULL },
	{ "nrcpus online : {online:d}", "nrcpus", NULL, NULL },
	{ "nrcpus avail : {available:d}", "nrcpus", NULL, NULL },
	{ "cpudesc : {value:s}", "cpudesc", NULL, NULL },
	{ "cpuid : {value:s}", "cpuid", NULL, NULL },
	{ "total memory : {value:d} kB", "total_mem", NULL, NULL },
	{ "cmdline : ", "cmdline", NULL, NULL },
	{ "event : name = {name:S}, , ", "event_desc", "events", read_event },
	{ "sibling sockets : ", "cpu_topology", NULL, read_sockets },
	{ "sibling cores   : ", "cpu_topology", NULL, read_sockets },
	{ "sibling dies    : ", "cpu_topology", NULL, read_dies },
	{ "sibling threads : ", "cpu_topology", NULL, read_threads },
	{ "CPU {:d}: Core ID {core_id:d}, ", "cpu_topology", "cpus", read_cpu },
	{ "node{node:d} meminfo  : total = {mem_total:d} kB, free = {mem_free:d} kB",
	  "numa_topology", "nodes", NULL },
	{ "node{:d} cpu list : ", "numa_topology", NULL, read_node_cpus },
	{ "contains samples with branch stack", "branch_stack", NULL, NULL },
	{ "pmu mappings: ", "pmu_mappings", NULL, read_mappings },
	{ "group: {name:s}{", "group_desc", "groups", read_group },
	{ "contains stat data", "stat", NULL, NULL },
	{ "CPU cache info:", "cache", NULL, NULL },
	{ " L{level:d} {type:S} [{map:S}]$", "cache", "caches", read_cache },
	{ "time of first sample : ", "sample_time", NULL, read_first_time },
	{ "time of last sample : ", "sample_time", NULL, read_last_time },
	{ "memory nodes (nr {:d}, block size {block_size:x}):", "mem_topology", NULL, NULL },
	{ " {node:d} [{:s}]: ", "mem_topology", "nodes", read_blocks },
	{ "clockid frequency: ", "clockid", NULL, read_frequency },
	{ "directory data version : {version:d}", "dir_format", NULL, NULL },
	{ "compressed : ", "compressed", NULL, read_compression },
	{ "cpu pmu capabilities: ", "cpu_pmu_caps", NULL, read_caps },
	{ "clockid: {:S}({clockid:d})", "clock_data", NULL, NULL },
	{ "reference time: {:s} = ", "clock_data", NULL, read_reference_time },
	{ "hybrid cpu system:", "hybrid_topology", NULL, NULL },
	{ "schedstat version~: {version:d}", "cpu_domain_info", NULL, NULL },
	{ "Maximum sched domains~: {max_sched_domains:d}", "cpu_domain_info", NULL, NULL },
	{ "cpu\t\t: {cpu:d}", "cpu_domain_info", "cpus", NULL },
	{ "Domain", "cpu_domain_info", NULL, read_domain },
	{ "e_machine : {e_machine:d}", "e_machine", NULL, NULL },
	{ "  e_flags : {e_flags:d}", "e_machine", NULL, NULL },
	{ "cacheline size: {value:d}", "cln_size", NULL, NULL },
	{ "{name:s} cpu list : {cpus:s}", "hybrid_topology", "pmus", NULL },
	{ "{name:s} pmu capabilities: ", "pmu_caps", "pmus", read_caps },
	/* clang-format on */
};

static bool lists_missing(struct span text, struct span *names)
{
	if (!consume(&text, "{:S}\n# missing features: "))
		return false;
	*names = next_piece(&text, "\n");
	return true;
}

bool header_misses(struct span text, const char *name)
{
	struct span names = { 0 };

	for (lists_missing(text, &names); names.size;) {
		struct span word = next_piece(&names, " ");

		if (word.size == strlen(name) &&
		    !strncasecmp((const char *)word.bytes, name, word.size))
			return true;
	}
	return false;
}

/* A PMU of PMU_CAPS may be called "cpu" too, and then its line looks the same. */
static bool row_applies(const struct header_text *header, const struct header_row *row,
			struct span line)
{
	if (!starts_with(line, row->template))
		return false;
	return strcmp(row->feature, "cpu_pmu_caps") != 0 ||
	       !(find_feature(header, row->feature) || find_feature(header, "pmu_caps") ||
		 header_misses(header->output, row->feature));
}

static void read_line(struct header_text *header, struct span line)
{
	/* What printf makes of a string that perf never managed to read. */
	if (starts_with(line, "{:s} : (null)$"))
		return;
	for (const struct header_row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		struct value *into;

		if (!row_applies(header, row, line))
			continue;
		into = feature(header, row->feature);
		if (row->array)
			into = new_element(header, into, row->array);
		scan(&line, row->template, header->arena, into);
		if (row->finish)
			row->finish(header, line, into);
		return;
	}
}

/*
 * These print nothing when they are empty, but then they are not among the missing.
 * Of a pipe stream perf gives no such list, so there silence tells nothing.
 */
static void add_silent_features(struct header_text *header)
{
	static const char *const names[] = { "numa_topology", "group_desc", "pmu_caps" };
	struct span missing;
	bool listed = lists_missing(header->output, &missing);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!listed) {
			struct value *line = listing_add(header->features, "unseen");

			value_add_string(header->arena, line, "of", "feature");
			value_add_string(header->arena, line, "name", names[i]);
		} else if (!header_misses(header->output, names[i])) {
			feature(header, names[i]);
		}
	}
}

void parse_header(struct span text, const struct value *vocabulary, struct listing *features)
{
	struct header_text header = { text, vocabulary, features, &features->arena, 0 };

	if (text.size && text.bytes[text.size - 1] == '\n')
		text.size--;
	consume(&text, "#");
	/* A newline that no "#" follows is part of a string. */
	for_each_piece(line, text, "\n#") {
		if (consume(&line, " "))
			read_line(&header, line);
	}
	add_silent_features(&header);
}
