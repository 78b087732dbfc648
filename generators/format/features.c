/* The bodies of the header's features. Nothing in them is aligned. */
#include <inttypes.h>

#include "generators/format/layouts.h"

/* Of one node, and of those that are present in all nodes: each bit becomes a value. */
enum {
	MEMORY_BLOCK_LIMIT = 1 << 22
};

static void code_tracing_feature(struct codec *codec)
{
	struct span given = given_tracing_data(codec, "bytes");

	code_tracing_data(codec, "bytes", reading(codec) ? codec_left(codec) : given.size, given);
	codec->ends_in_bytes = true;
}

/* The writer's own structs. */
static void code_bpf_info(struct codec *codec)
{
	code_number(codec, "count", 4);
	if (reading(codec) &&
	    !span_is_zero((struct span){ codec->in + codec->at, codec_left(codec) }))
		codec->opaque = true;
	code_remaining_bytes(codec, "bytes");
}

/* Linux 6.12.0 padded the name to the size of the whole entry. */
static bool build_id_overruns(struct codec *codec)
{
	bool seen = reading(codec) && BUILD_ID_HEAD_SIZE <= codec_left(codec) &&
		    span_is_zero((struct span){ codec->in + codec->at, BUILD_ID_HEAD_SIZE });

	return has_habit(codec, HABIT_BUILD_ID_OVERRUN, seen);
}

/* `stored` is the size that is read, if one is. */
static size_t build_id_entry_size(struct codec *codec, size_t stored)
{
	size_t name_size = given_text(codec, "filename").size + 1;
	bool short_name = has_habit(codec, HABIT_SHORT_NAMES,
				    stored % 8 == 4 && stored % STRING_UNIT != BUILD_ID_HEAD_SIZE);

	if (reading(codec))
		return stored;
	if (build_id_overruns(codec))
		return align_up(BUILD_ID_HEAD_SIZE + name_size, 8);
	return BUILD_ID_HEAD_SIZE + align_up(name_size, short_name ? 8 : STRING_UNIT);
}

static const char kernel_name[] = "[kernel.kallsyms]";

/* Only the place of the first entry's name, which is the kernel's, tells this layout. */
static bool build_id_lacks_pid(struct codec *codec)
{
	const size_t name_at = OLD_BUILD_ID_HEAD_SIZE - RECORD_HEADER_SIZE;
	bool seen = reading(codec) && name_at + sizeof(kernel_name) <= codec_left(codec) &&
		    !memcmp(codec->in + codec->at + name_at, kernel_name, sizeof(kernel_name));

	return has_habit(codec, HABIT_BUILD_IDS_WITHOUT_PID,
			 seen || (codec->habits & habit_bit(HABIT_BUILD_IDS_WITHOUT_PID)));
}

/* What follows the header, whose size is at `size_at`. */
static void code_old_build_id(struct codec *codec, size_t size_at, size_t size)
{
	if (!reading(codec)) {
		struct span name = given_text(codec, "filename");
		bool is_first = size_at < OLD_BUILD_ID_HEAD_SIZE;

		size = OLD_BUILD_ID_HEAD_SIZE + align_up(name.size + 1, STRING_UNIT);
		if (is_first && !span_equal(name, span_of_string(kernel_name)))
			codec_fail(codec, CODEC_IMPOSSIBLE, "filename",
				   "it must be %s, or no reader can tell that there is no pid",
				   kernel_name);
	}
	if (size < OLD_BUILD_ID_HEAD_SIZE || size > RECORD_SIZE_LIMIT) {
		codec_fail(codec, CODEC_IMPOSSIBLE, NULL, "a size of %zu is impossible", size);
		return;
	}
	codec_patch(codec, size_at, 2, size);
	code_bytes(codec, "build_id", BUILD_ID_SIZE);
	code_padding(codec, OLD_BUILD_ID_HEAD_SIZE - RECORD_HEADER_SIZE - BUILD_ID_SIZE);
	code_name(codec, "filename",
		  codec_check_count(codec, "filename", size - OLD_BUILD_ID_HEAD_SIZE, 1));
}

/* A record in all but its type, which perf leaves zero. */
static void code_build_id_entry(struct codec *codec)
{
	bool typed = has_habit(codec, HABIT_TYPED_BUILD_IDS, codec_peek(codec, 4));
	size_t size_at, size;

	code_derived(codec, NULL, 4, typed ? RECORD_HEADER_BUILD_ID : 0);
	codec->misc = code_number(codec, "misc", 2);
	size_at = codec->at;
	size = (size_t)code_derived(codec, NULL, 2, 0);
	if (build_id_lacks_pid(codec)) {
		code_old_build_id(codec, size_at, size);
		return;
	}
	code_build_id(codec);
	size = build_id_entry_size(codec, size);
	if (size < BUILD_ID_HEAD_SIZE || size > RECORD_SIZE_LIMIT) {
		codec_fail(codec, CODEC_IMPOSSIBLE, NULL, "a size of %zu is impossible", size);
		return;
	}
	codec_patch(codec, size_at, 2, size);
	code_name(codec, "filename",
		  codec_check_count(codec, "filename", size - BUILD_ID_HEAD_SIZE, 1));
	if (build_id_overruns(codec))
		code_padding(codec, BUILD_ID_HEAD_SIZE);
}

/* As a count of strings, the length of the one string would be impossible. */
static void code_cmdline(struct codec *codec)
{
	uint64_t first = codec_peek(codec, 4);

	if (has_habit(codec, HABIT_CMDLINE_AS_STRING, first && first == codec_left(codec) - 4))
		code_array(codec, "argv", 1, FIELDS(COUNTED_STRING(NULL)), 0);
	else
		code_fields(codec, FIELDS(ARRAY("argv", 4, COUNTED_STRING(NULL))));
}

/* With a count of 8 bytes, the size would be no multiple of an entry's. */
static void code_aux_index(struct codec *codec)
{
	const struct field *entry = FIELDS(U64("file_offset"), U64("sz"));
	size_t size = least_size(entry, 0), count = value_count(given_peek(codec, "entries"));

	if (!has_habit(codec, HABIT_UNCOUNTED_AUX_INDEX, codec_left(codec) % size == 0))
		count = code_count(codec, "entries", 8, size);
	else if (reading(codec))
		count = codec_left(codec) / size;
	code_array(codec, "entries", count, entry, 0);
}

static void code_event_desc(struct codec *codec)
{
	size_t count = code_count(codec, "events", 4, ATTR_SIZE_FIRST), stored = 0;

	for_each_value(event, given_peek(codec, "events"))
		stored = MAX(stored,
			     MIN(attr_size_of(value_member(event, "attr")), ATTR_SIZE_LIMIT));
	stored = (size_t)code_derived(codec, NULL, 4, stored);
	codec_enter_array(codec, "events", count);
	for (size_t i = 0; i < count && !codec->status; i++) {
		size_t ids;

		codec_enter_object(codec, NULL);
		codec_enter_object(codec, "attr");
		code_attr(codec, stored);
		codec_leave(codec);
		ids = code_count(codec, "ids", 4, 8);
		code_counted_string(codec, "name");
		code_array(codec, "ids", ids, FIELDS(U64(NULL)), 0);
		codec_leave(codec);
	}
	codec_leave(codec);
}

/* One element for each available CPU. Their number is in NRCPUS, not here. */
static void code_per_cpu(struct codec *codec, const char *key, const struct field *element)
{
	uint32_t count = codec->recording->cpu_count;
	size_t given = value_count(given_peek(codec, key));

	if (codec->source == FROM_LISTING && (given != count || !count))
		codec_fail(codec, CODEC_IMPOSSIBLE, key,
			   "%zu elements, but the nrcpus feature says that %" PRIu32
			   " are available",
			   given, count);
	else if (reading(codec) && !count)
		codec_fail(codec, CODEC_MISFIT, key, "no nrcpus feature gives their number");
	code_array(codec, key, codec_check_count(codec, key, count, least_size(element, 0)),
		   element, 0);
}

static void code_topology_extensions(struct codec *codec)
{
	if (!has_extension(codec, "cpus"))
		return;
	code_per_cpu(codec, "cpus", FIELDS(U32("core_id"), U32("socket_id")));
	if (!has_extension(codec, "dies"))
		return;
	code_fields(codec, FIELDS(ARRAY("dies", 4, COUNTED_STRING(NULL))));
	code_per_cpu(codec, "die_ids", FIELDS(U32(NULL)));
}

static void write_blocks(struct codec *codec, size_t start, size_t bits)
{
	size_t count = value_count(given_peek(codec, "blocks"));
	struct value *made = codec->frame->made;

	/* They are listed later, in order. */
	codec->frame->made = NULL;
	codec_enter_array(codec, "blocks", count);
	while (count-- && !codec->status) {
		uint64_t block = given_number(codec, NULL, 32);

		if (block < bits)
			bitmap_set(codec->out->bytes + start, (size_t)block, codec->encoding);
		else
			codec_fail(codec, CODEC_IMPOSSIBLE, NULL, "%" PRIu64 " is not below nbits",
				   block);
	}
	codec_leave(codec);
	codec->frame->made = made;
}

static void list_block(struct codec *codec, size_t start, size_t bit)
{
	uint32_t offset = (uint32_t)(start + bitmap_byte(bit, codec->encoding));

	if (++codec->bits_listed > MEMORY_BLOCK_LIMIT)
		codec_fail(codec, CODEC_IMPOSSIBLE, NULL,
			   "the nodes have more blocks than the limit of %d", MEMORY_BLOCK_LIMIT);
	list_number(codec, NULL, bit,
		    (struct place){ .offset = offset, .size = 1, .width = 32, .gathered = true });
	if (codec->copy)
		bitmap_set(codec->copy + start, bit, codec->target);
}

/* A bitmap of the writer's unsigned longs, listed as the numbers of the bits that are set. */
static void code_memory_blocks(struct codec *codec)
{
	uint64_t bits = code_number(codec, "nbits", 8);
	size_t start = codec->at, size;
	const uint8_t *bitmap;

	if (bits > MEMORY_BLOCK_LIMIT)
		codec_fail(codec, CODEC_IMPOSSIBLE, "nbits", "%" PRIu64 " is over the limit of %d",
			   bits, MEMORY_BLOCK_LIMIT);
	size = codec_check_count(codec, "nbits", (bits + 63) / 64, 8) * 8;
	bitmap = code_raw(codec, "blocks", size, (struct span){ 0 });
	if (!bitmap)
		return;
	codec->has_longs = true;
	if (codec->source == FROM_LISTING)
		write_blocks(codec, start, (size_t)bits);
	if (codec->copy)
		memset(codec->copy + start, 0, size);
	codec_enter_array(codec, "blocks", SIZE_MAX);
	if (codec->source == FROM_NOTHING)
		list_number(codec, NULL, 0, (struct place){ .width = 32 });
	for (size_t bit = 0; bit < bits && !codec->status; bit++) {
		if (bit % 64 == 0 && !load_u64(bitmap + bit / 8, ORDER_LE))
			bit += 63;
		else if (bitmap_test(bitmap, bit, codec->encoding))
			list_block(codec, start, bit);
	}
	codec_leave(codec);
}

/* clang-format off */
#define DOMAIN_CPUS(...) \
	FIELDS(ARRAY("cpus", 0, U32("cpu"), \
		     ARRAY("domains", 4, __VA_ARGS__, COUNTED_STRING("cpumask"), \
			   COUNTED_STRING("cpulist"))))
/* clang-format on */

static void code_cpu_domain_info(struct codec *codec)
{
	uint64_t version = code_number(codec, "version", 4);

	code_number(codec, "max_sched_domains", 4);
	if (applies(codec, version >= 17))
		code_fields(codec, DOMAIN_CPUS(U32("domain"), COUNTED_STRING("name")));
	else
		code_fields(codec, DOMAIN_CPUS(U32("domain")));
}

/* clang-format off */
#define TEXT	FIELDS(COUNTED_STRING("value"))
#define CAPS	ARRAY("caps", 4, COUNTED_STRING("name"), COUNTED_STRING("value"))

static const struct layout layouts[] = {
	[1]  = { "tracing_data", FIELDS(FUNCTION(code_tracing_feature)) },
	[2]  = { "build_id", FIELDS(ARRAY("entries", 0, FUNCTION(code_build_id_entry))) },
	[3]  = { "hostname", TEXT },
	[4]  = { "osrelease", TEXT },
	[5]  = { "version", TEXT },
	[6]  = { "arch", TEXT },
	[7]  = { "nrcpus", FIELDS(U32("available"), U32("online")) },
	[8]  = { "cpudesc", TEXT },
	[9]  = { "cpuid", TEXT },
	[10] = { "total_mem", FIELDS(U64("value")) },
	[11] = { "cmdline", FIELDS(FUNCTION(code_cmdline)) },
	[12] = { "event_desc", FIELDS(FUNCTION(code_event_desc)) },
	[13] = { "cpu_topology", FIELDS(ARRAY("sockets", 4, COUNTED_STRING(NULL)),
					ARRAY("threads", 4, COUNTED_STRING(NULL)),
					FUNCTION(code_topology_extensions)) },
	[14] = { "numa_topology", FIELDS(ARRAY("nodes", 4, U32("node"), U64("mem_total"),
					       U64("mem_free"), COUNTED_STRING("cpus"))) },
	[15] = { "branch_stack", NO_FIELDS },
	[16] = { "pmu_mappings", FIELDS(ARRAY("pmus", 4, U32("type"), COUNTED_STRING("name"))) },
	[17] = { "group_desc", FIELDS(ARRAY("groups", 4, COUNTED_STRING("name"), U32("leader_idx"),
					    U32("nr_members"))) },
	[18] = { "auxtrace", FIELDS(FUNCTION(code_aux_index)) },
	[19] = { "stat", NO_FIELDS },
	[20] = { "cache", FIELDS(U32("version"),
				 ARRAY("caches", 4, U32("level"), U32("line_size"), U32("sets"),
				       U32("ways"), COUNTED_STRING("type"), COUNTED_STRING("size"),
				       COUNTED_STRING("map"))) },
	[21] = { "sample_time", FIELDS(U64("first_sample_time"), U64("last_sample_time")) },
	[22] = { "mem_topology", FIELDS(U64("version"), U64("block_size"),
					ARRAY("nodes", 8, U64("node"), U64("size"),
					      FUNCTION(code_memory_blocks))) },
	[23] = { "clockid", FIELDS(U64("value")) },
	[24] = { "dir_format", FIELDS(U64("version")) },
	[25] = { "bpf_prog_info", FIELDS(FUNCTION(code_bpf_info)) },
	[26] = { "bpf_btf", FIELDS(FUNCTION(code_bpf_info)) },
	[27] = { "compressed", FIELDS(U32("version"), U32("type"), U32("level"), U32("ratio"),
				      U32("mmap_len")) },
	[28] = { "cpu_pmu_caps", FIELDS(CAPS) },
	[29] = { "clock_data", FIELDS(U32("version"), U32("clockid"), U64("wall_clock_ns"),
				      U64("clockid_time_ns")) },
	[30] = { "hybrid_topology", FIELDS(ARRAY("pmus", 4, COUNTED_STRING("name"),
						 COUNTED_STRING("cpus"))) },
	[31] = { "pmu_caps", FIELDS(ARRAY("pmus", 4, CAPS, COUNTED_STRING("name"))) },
	[32] = { "cpu_domain_info", FIELDS(FUNCTION(code_cpu_domain_info)) },
	[33] = { "e_machine", FIELDS(U32("e_machine"), U32("e_flags")) },
	[34] = { "cln_size", FIELDS(U32("value")) },
	[35] = { "memory_ranges", FIELDS(ARRAY("ranges", 4, U64("base"), U64("length"), U32("node"),
					       U8("local_region_id"), U8("remote_region_id"))) },
};
/* clang-format on */

const struct layout end_mark_layout = { "end_mark", NO_FIELDS };

static const struct layout event_types_layout = {
	"event_types", FIELDS(ARRAY("types", 0, U64("event_id"), CHARS("name", EVENT_NAME_SIZE)))
};

int64_t feature_number_named(const char *name)
{
	for (uint64_t number = 0; number < FEATURE_COUNT; number++)
		if (feature_name(number) && !strcmp(feature_name(number), name))
			return (int64_t)number;
	return -1;
}

bool feature_travels_in_pipe(uint64_t number)
{
	static const unsigned only_in_files[] = {
		1, 2, 15, 18, 19, 20, 24, 30, FEATURE_EVENT_TYPES
	};

	for (size_t i = 0; i < ARRAY_SIZE(only_in_files); i++)
		if (only_in_files[i] == number)
			return false;
	return true;
}

const struct layout *feature_layout(uint64_t number)
{
	if (number == FEATURE_EVENT_TYPES)
		return &event_types_layout;
	return number < ARRAY_SIZE(layouts) && layouts[number].name ? &layouts[number] : NULL;
}
