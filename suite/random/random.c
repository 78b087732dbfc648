/*
 * Each line starts as random values for all the keys of its kind. They go through
 * the writer as mere defaults, and what the layout took of them is the line.
 */
#include "suite/random/random.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "generators/format/item.h"
#include "suite/cases/counting.h"
#include "suite/random/values.h"

enum {
	MOST_EVENTS = 3,
	MOST_FEATURES = 4,
	MOST_RECORDS = 12,
	MOST_KINDS = 3,
	REGISTER_MASK = 0xff0fff, /* those that x86-64 has */
	BRANCH_FILTERS = (1 << 17) - 1,
	NOT_SAMPLED = 1 << 11 | 1 << 14 | 1 << 15, /* call stacks only, no flags, no cycles */
};

/* What came with each size of attr, so that an old size gets no newer fields. */
static const struct era {
	unsigned attr_size;
	uint64_t sample_type, read_format, branch_sample_type;
} eras[] = {
	{ 64, (1 << 11) - 1, 0xf, 0 },
	{ 80, (1 << 12) - 1, 0xf, 0x7f },
	{ 96, (1 << 18) - 1, 0xf, 0x7ff },
	{ 104, (1 << 19) - 1, 0xf, 0x7ff },
	{ 112, (1 << 20) - 1, 0xf, BRANCH_FILTERS },
	{ 120, (1 << 22) - 1, 0xf, BRANCH_FILTERS | SAMPLE_BRANCH_HW_INDEX },
	{ 128, FIRST_EDITION_SAMPLE_BITS, FIRST_EDITION_FORMAT_BITS, (1 << 19) - 1 },
	{ 136, FIRST_EDITION_SAMPLE_BITS, FIRST_EDITION_FORMAT_BITS, FIRST_EDITION_BRANCH_BITS },
	{ FIRST_EDITION_ATTR_SIZE, FIRST_EDITION_SAMPLE_BITS, FIRST_EDITION_FORMAT_BITS,
	  FIRST_EDITION_BRANCH_BITS },
};

/* These are made to agree with the rest of the file, here or by the scaffold. */
static const char *const settled_lines[] = {
	"attr",
	"sample",
	"feature",
	"feature.nrcpus",
	"feature.group_desc",
	"feature.cpu_pmu_caps",
	"feature.event_desc",
	"feature.compressed",
	"feature.dir_format",
};

/* Random bytes are no valid content for these, or they change what a tool makes of the file. */
static const char *const wild_lines[] = {
	"*unknown",
	"*tracing_data",
	"*auxtrace",
	"auxtrace_info",
	"feature.bpf_*",
	"feature.arch",
	"*stat",
	"feature.branch_stack",
	"id_index",
	"event_update",
	"feature.cpu_domain_info",
	"feature.numa_topology",
	"header_event_type",
	"finished_*",
	"stat_*",
	"schedstat_*",
};

/* perf record sends these down a pipe as other records, or not at all. */
static const char *const file_lines[] = { "feature.build_id", "feature.cache",
					  "feature.hybrid_topology" };

struct maker {
	struct dice dice;
	bool wild, pipe;
	const struct era *era;
	uint64_t read_format, time;
	struct listing *listing;
	struct recording recording;
	struct selection used;
	struct arena drafts;
	struct buffer bytes;
	struct error *error;
};

static bool matches_any(const char *const *patterns, size_t count, const struct key *key)
{
	for (size_t i = 0; i < count; i++)
		if (!fnmatch(patterns[i], key->path, 0))
			return true;
	return false;
}

static const struct key *roll_child(struct maker *maker, const struct key *parent)
{
	const struct key *chosen = NULL;
	uint64_t seen = 0;

	for_each_key_of_edition(child, parent, EDITION_FIRST) {
		if (matches_any(settled_lines, ARRAY_SIZE(settled_lines), child) ||
		    (!maker->wild && matches_any(wild_lines, ARRAY_SIZE(wild_lines), child)))
			continue;
		if (one_in(&maker->dice, ++seen))
			chosen = child;
	}
	return chosen;
}

static struct node draft(struct maker *maker, const struct key *key)
{
	struct node node = { &maker->drafts, value_add(&maker->drafts, NULL, NULL, VALUE_OBJECT) };

	fill_at_random(&maker->dice, node, key, maker->wild);
	return node;
}

static bool keep(struct maker *maker, const struct key *key, struct node defaults)
{
	const struct item_context context = { { ORDER_LE, 64 }, &maker->recording, &maker->drafts };
	bool feature = key->parent != key_root();
	struct value *given = value_new_line(&maker->drafts, feature ? "feature" : key->name);
	struct item item;
	struct line line;

	if (feature)
		value_add_string(&maker->drafts, given, "name", key->name);
	if (!strcmp(key->name, "unknown"))
		value_add_copy(&maker->drafts, given, "number",
			       value_member(defaults.value, "number"));
	if (!item_encode(given, defaults.value, maker->pipe, &context, &maker->bytes, &item, &line,
			 maker->error))
		return fail_within(maker->error, "%s", key->path);
	recording_learn(&maker->recording, line.value);
	selection_mark(&maker->used, key, SELECTED);
	return listing_keep(maker->listing, line.value, maker->error);
}

static uint64_t roll_sample_type(struct maker *maker, bool several)
{
	uint64_t type = roll(&maker->dice) & maker->era->sample_type;

	if (type & SAMPLE_WEIGHT_STRUCT)
		type &= ~(uint64_t)SAMPLE_WEIGHT;
	return type | (several ? SAMPLE_IDENTIFIER : 0) |
	       (maker->wild ? 0 : SAMPLE_TIME | SAMPLE_TID);
}

static bool add_attr(struct maker *maker, unsigned event, bool several)
{
	const struct key *key = key_find("attr");
	struct node attr = draft(maker, key);
	uint64_t type = roll_sample_type(maker, several);
	uint64_t filter = roll(&maker->dice) & maker->era->branch_sample_type;
	uint64_t registers = maker->wild ? UINT64_MAX : REGISTER_MASK;

	set(attr, "size", maker->era->attr_size);
	set(attr, "sample_type", type);
	set(attr, "read_format", maker->read_format);
	set(attr, "sample_id_all", 1);
	set(attr, "branch_sample_type",
	    type & SAMPLE_BRANCH_STACK ? (filter & ~(uint64_t)NOT_SAMPLED) | SAMPLE_BRANCH_ANY : 0);
	set(attr, "sample_regs_user", (roll(&maker->dice) & registers) | 1);
	set(attr, "sample_regs_intr", (roll(&maker->dice) & registers) | 1);
	value_remove(attr.value, "ids");
	append(array_in(attr, "ids"), event_id(event));
	return keep(maker, key, attr);
}

static bool add_attrs(struct maker *maker)
{
	bool can_identify = maker->era->sample_type & SAMPLE_IDENTIFIER;
	unsigned count = can_identify ? (unsigned)roll_between(&maker->dice, 1, MOST_EVENTS) : 1;

	/* perf needs the ids to tell whose counts it reads. */
	maker->read_format =
		(roll(&maker->dice) & maker->era->read_format) | (maker->wild ? 0 : FORMAT_ID);
	for (unsigned event = 0; event < count; event++)
		if (!add_attr(maker, event, count > 1))
			return false;
	return true;
}

static bool add_machine(struct maker *maker)
{
	struct node cpus = { &maker->drafts, value_add(&maker->drafts, NULL, NULL, VALUE_OBJECT) };
	struct node pmu = { &maker->drafts, value_add(&maker->drafts, NULL, NULL, VALUE_OBJECT) };
	struct counter_geometry geometry = { .width = (unsigned)roll_between(&maker->dice, 1, 16) };

	set(cpus, "available", RANDOM_CPU_COUNT);
	set(cpus, "online", roll_between(&maker->dice, 1, RANDOM_CPU_COUNT));
	geometry.count = (unsigned)roll_between(&maker->dice, MOST_EVENTS, 64 / geometry.width);
	add_geometry(pmu, geometry);
	return keep(maker, key_find("feature.nrcpus"), cpus) &&
	       (!(maker->era->branch_sample_type & SAMPLE_BRANCH_COUNTERS) ||
		keep(maker, key_find("feature.cpu_pmu_caps"), pmu));
}

/*
 * The format has 64-bit words, but a 32-bit big-endian perf exchanges their halves. A reader may
 * follow either, so each block gets its counterpart in the other half.
 */
static void settle_memory_blocks(struct node topology)
{
	for_each_value(node, value_member(topology.value, "nodes")) {
		struct node each = { topology.arena, node };
		uint64_t whole_words = value_number_of(node, "nbits") / 64 * 64;
		const struct value *rolled = value_member(node, "blocks");

		value_remove(node, "blocks");
		array_in(each, "blocks");
		for_each_value(block, rolled) {
			append(array_in(each, "blocks"), block->number % whole_words);
			append(array_in(each, "blocks"), (block->number % whole_words) ^ 32);
		}
	}
}

/*
 * Only its size tells that a topology ends after its lists, so padding would be taken for more.
 * Each of their strings takes 68 bytes. Padding harms no other feature, so seeds keep it there.
 */
static void avoid_padding(struct maker *maker, const struct value *topology)
{
	struct node file = { &maker->listing->arena, maker->listing->lines[1] };
	size_t strings = value_count(value_member(topology, "sockets")) +
			 value_count(value_member(topology, "threads"));

	if (!value_member(topology, "cpus") && strings % 2)
		set_text(array_in(object_in(file, "form"), "habits"), NULL, "unpadded_features");
}

static bool add_features(struct maker *maker, bool word_32)
{
	for (uint64_t left = roll_between(&maker->dice, 0, MOST_FEATURES); left; left--) {
		const struct key *key = roll_child(maker, key_find("feature"));
		struct node feature;

		if (selection_of(&maker->used, key) ||
		    (maker->pipe && !maker->wild &&
		     matches_any(file_lines, ARRAY_SIZE(file_lines), key)) ||
		    (maker->pipe && word_32 && key == key_find("feature.mem_topology")))
			continue;
		feature = draft(maker, key);
		if (!maker->wild && word_32 && key == key_find("feature.mem_topology"))
			settle_memory_blocks(feature);
		if (!maker->wild && maker->pipe && key == key_find("feature.cpu_topology"))
			avoid_padding(maker, feature.value);
		if (!keep(maker, key, feature))
			return false;
	}
	return true;
}

static void settle_registers(struct maker *maker, struct node sample, const char *key,
			     uint64_t mask)
{
	for (int left = __builtin_popcountll(mask); left; left--)
		append(array_in(object_in(sample, key), "regs"), roll(&maker->dice));
}

/* A count belongs to an event of the file, and only ever rises. */
static void settle_count(const struct maker *maker, struct node count, uint64_t id)
{
	set(count, "id", id);
	if (!maker->wild)
		set(count, "value", maker->time);
}

static void settle_counts(struct maker *maker, struct node counts, uint64_t id)
{
	struct node member;

	settle_count(maker, counts, id);
	if (maker->wild)
		return;
	value_remove(counts.value, "cntr");
	member = append_object(array_in(counts, "cntr"));
	settle_count(maker, member, id);
	set(member, "lost", roll(&maker->dice));
}

static void settle_cpu_range(struct node map)
{
	uint64_t start = value_number_of(map.value, "start_cpu");
	uint64_t end = value_number_of(map.value, "end_cpu");

	set(map, "start_cpu", MIN(start, end));
	set(map, "end_cpu", MAX(start, end));
}

/* No mapping wraps around the end of the address space, and a debug build of perf asserts that. */
static void settle_symbol(struct node symbol)
{
	uint64_t start = value_number_of(symbol.value, "addr");

	set(symbol, "addr", MIN(start, UINT64_MAX - value_number_of(symbol.value, "len")));
}

static bool add_record(struct maker *maker, const struct key *key)
{
	unsigned index = (unsigned)(roll(&maker->dice) % maker->recording.event_count);
	const struct event *event = &maker->recording.events[index];
	bool sample = key == key_find("sample");
	struct node record = draft(maker, key);
	struct node identity = sample ? record : object_in(record, "sample_id");

	maker->time += roll_between(&maker->dice, 1, 1 << 20);
	set(identity, "identifier", event_id(index));
	set(identity, "id", event_id(index));
	set(identity, "time", maker->time);
	if (sample || key == key_find("read"))
		settle_counts(maker, object_in(record, sample ? "read" : "values"),
			      event_id(index));
	if (sample) {
		settle_registers(maker, record, "regs_user", event->sample_regs_user);
		settle_registers(maker, record, "regs_intr", event->sample_regs_intr);
	}
	if (!maker->wild && key == key_find("cpu_map"))
		settle_cpu_range(record);
	if (!maker->wild && key == key_find("ksymbol"))
		settle_symbol(record);
	if (key == key_find("mmap2") && one_in(&maker->dice, 2))
		set(record, "misc", MISC_USER | MISC_MMAP_BUILD_ID);
	return keep(maker, key, record);
}

/* Few kinds in each file, so that one which a decoder refuses does not hide all the others. */
static bool add_records(struct maker *maker)
{
	const struct key *kinds[MOST_KINDS] = { key_find("sample") };

	for (size_t i = 1; i < MOST_KINDS; i++)
		kinds[i] = roll_child(maker, key_root());
	maker->time = roll_between(&maker->dice, 1, UINT64_C(1) << 50);
	for (uint64_t left = roll_between(&maker->dice, 0, MOST_RECORDS); left; left--)
		if (!add_record(maker, kinds[roll(&maker->dice) % MOST_KINDS]))
			return false;
	return add_record(maker, kinds[0]);
}

static bool roll_form(struct maker *maker, struct node form)
{
	static const char *const modes[] = { "file", "file", "file", "file", "pipe", "dir" };
	const char *mode = modes[roll(&maker->dice) % ARRAY_SIZE(modes)];
	bool word_32 = one_in(&maker->dice, 6);

	maker->pipe = !strcmp(mode, "pipe");
	set_text(form, "mode", "%s", mode);
	set(form, "word", word_32 ? 32 : 64);
	if (one_in(&maker->dice, 6)) {
		set_text(form, "compress", "compressed%s", one_in(&maker->dice, 2) ? "2" : "");
		set(form, "frame",
		    one_in(&maker->dice, 2) ? roll_between(&maker->dice, 16, 400) : 0);
	}
	return word_32;
}

bool random_listing(struct listing *listing, uint64_t seed, uint64_t index, bool wild,
		    struct error *error)
{
	struct maker maker = { .dice = { seed }, .wild = wild, .listing = listing, .error = error };
	struct node file = begin_case(listing, "*", "Random listing %" PRIu64 " of seed %" PRIu64,
				      index, seed);
	bool word_32, ok;

	/* It is about whatever a decoder shows. */
	value_remove(listing->lines[0], "focus");
	maker.dice.state = roll(&maker.dice) ^ index;
	maker.dice.state = roll(&maker.dice);
	maker.era = &eras[roll(&maker.dice) % ARRAY_SIZE(eras)];
	word_32 = roll_form(&maker, object_in(file, "form"));
	ok = add_attrs(&maker) && add_machine(&maker) && add_features(&maker, word_32) &&
	     add_records(&maker);
	recording_release(&maker.recording);
	selection_release(&maker.used);
	arena_release(&maker.drafts);
	buffer_release(&maker.bytes);
	return ok;
}

static bool build_case(const struct test_case *test_case, struct listing *listing,
		       struct error *error)
{
	return random_listing(listing, *(const uint64_t *)test_case->source, test_case->parameter,
			      false, error);
}

struct test_case *random_cases(uint64_t seed, size_t count, struct arena *arena)
{
	struct test_case *cases = arena_take(arena, count * sizeof(*cases));
	const void *source = arena_copy(arena, &seed, sizeof(seed));

	for (size_t i = 0; i < count; i++) {
		char name[32];

		snprintf(name, sizeof(name), "random/%zu", i);
		cases[i] = (struct test_case){ .name = arena_copy(arena, name, strlen(name)),
					       .build = build_case,
					       .source = source,
					       .parameter = i };
	}
	return cases;
}
