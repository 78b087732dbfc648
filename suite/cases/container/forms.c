/* The ways of storing one short recording: pipes, directories, compression, other writers. */
#include "generators/listing/names.h"
#include "suite/cases/events.h"

enum {
	PID = 0x4a1b2c,
	SAMPLES = 4,
	/*
	 * What `perf record COMMAND` asks for. With that and one thread, a reader that takes
	 * 32-bit pairs for words fails only the cases that are about it.
	 */
	TASK_SAMPLE = USUAL_SAMPLE & ~SAMPLE_CPU,
	/*
	 * Linux 7.4 has since taken it. The bytes fit no release's layout, so 7.4 may
	 * refuse them.
	 */
	NEXT_FEATURE = 35,
};

#define SAMPLED "sample.ip,sample.time,sample.period"
#define MACHINE "feature.hostname,feature.arch,feature.nrcpus"

/* Adds the events, the features and the records. */
typedef void content_adder(struct listing *listing, uint64_t parameter);

static void set_task(struct node node)
{
	set(node, "pid", PID);
	set(node, "tid", PID);
}

static struct node add_task_record(struct listing *listing, const char *kind)
{
	struct node record = add_line(listing, kind);

	set_task(record);
	set_task(object_in(record, "sample_id"));
	return record;
}

static struct node add_task_sample(struct listing *listing, unsigned index)
{
	struct node sample = add_line(listing, "sample");

	set_task(sample);
	set(sample, "ip", UINT64_C(0x5581a2c41a2b) + UINT64_C(0x1d3) * index);
	set(sample, "period", 100003 + 257 * index);
	return sample;
}

static void add_task_records(struct listing *listing)
{
	struct node mapping;

	set_text(add_task_record(listing, "comm"), "comm", "server");
	mapping = add_task_record(listing, "mmap");
	set(mapping, "misc", MISC_USER);
	set(mapping, "addr", UINT64_C(0x5581a2c41000));
	set(mapping, "len", 0x1d3000);
	set_text(mapping, "filename", "/opt/case/bin/server");
	for (unsigned i = 0; i < SAMPLES; i++)
		add_task_sample(listing, i);
	add_line(listing, "finished_round");
}

static void one_task(struct listing *listing, uint64_t attr_size)
{
	struct node attr = add_event(listing, TASK_SAMPLE);

	if (attr_size)
		set(attr, "size", attr_size);
	add_task_records(listing);
}

/* The scaffold gives them a cpu, and a tid that is not their pid. */
static void whole_system(struct listing *listing, uint64_t unused)
{
	(void)unused;
	for (unsigned i = 0; i < SAMPLES; i++)
		set(add_line(listing, "sample"), "cpu", 1 + 3 * i);
}

static void branch_stacks(struct listing *listing, uint64_t unused)
{
	(void)unused;
	add_branch_event(listing, TASK_SAMPLE | SAMPLE_SENTINEL, SAMPLE_BRANCH_ANY);
	for (unsigned round = 0; round < 2; round++) {
		struct node sample = add_task_sample(listing, round);

		for (unsigned i = 0; i < 3; i++) {
			struct node branch = add_branch(sample, i);

			set(branch, i == round ? "mispred" : "predicted", 1);
			set(branch, "cycles", alternating(i, 16, round));
		}
		set_sentinel(sample, round);
	}
}

static void raw_data(struct listing *listing, uint64_t unused)
{
	(void)unused;
	add_event(listing, TASK_SAMPLE | SAMPLE_RAW | SAMPLE_SENTINEL);
	for (unsigned round = 0; round < 2; round++) {
		struct node sample = add_task_sample(listing, round);

		set_counting_bytes(sample, "raw", 12 + 8 * round, round ? 0xe1 : 0x11);
		set_sentinel(sample, round);
	}
}

static void two_events(struct listing *listing, uint64_t attr_size)
{
	set(add_event(listing, TASK_SAMPLE), "size", attr_size);
	set(add_event(listing, TASK_SAMPLE | SAMPLE_ADDR), "size", attr_size);
	for (unsigned i = 0; i < SAMPLES; i++) {
		struct node sample = add_task_sample(listing, i);

		set(sample, "identifier", event_id(i % 2));
		if (i % 2)
			set(sample, "addr", UINT64_C(0x7f3a9c428a10) + i);
	}
}

static void precise_event(struct listing *listing, uint64_t level)
{
	struct node attr = add_event(listing, TASK_SAMPLE);

	set_text(attr, "name", "cycles:%.*s", (int)level, "ppp");
	set(attr, "type", TYPE_HARDWARE);
	set(attr, "precise_ip", level);
	add_task_records(listing);
}

static void event_without_ids(struct listing *listing, uint64_t unused)
{
	struct node attr = add_line(listing, "attr");

	(void)unused;
	set(attr, "sample_type", TASK_SAMPLE & ~SAMPLE_IDENTIFIER);
	array_in(attr, "ids");
	add_task_records(listing);
}

static void odd_sized_features(struct listing *listing, uint64_t unused)
{
	struct node arguments = array_in(add_feature(listing, "cmdline"), "argv");

	(void)unused;
	set_text(arguments, NULL, "perf");
	set_text(arguments, NULL, "record");
	set(add_feature(listing, "total_mem"), "value", UINT64_C(0x10a2b3c4d));
	one_task(listing, 0);
}

static void machine_32(struct listing *listing, uint64_t unused)
{
	(void)unused;
	set_text(add_feature(listing, "arch"), "value", "i686");
	set(add_feature(listing, "total_mem"), "value", 0x3c4d5e);
	for (unsigned i = 0; i < SAMPLES; i++)
		set(add_line(listing, "sample"), "ip", 0xb7a1c2d3 + 0x1d3 * i);
}

static void second_word_feature(struct listing *listing, uint64_t unused)
{
	set(add_feature(listing, "cln_size"), "value", 128);
	machine_32(listing, unused);
}

static void unknown_feature(struct listing *listing, uint64_t number)
{
	struct node feature = add_feature(listing, "unknown");

	set(feature, "number", number);
	set_counting_bytes(feature, "bytes", 24, (uint8_t)number);
	one_task(listing, 0);
}

static void unknown_record(struct listing *listing, uint64_t type)
{
	struct node record;

	add_event(listing, TASK_SAMPLE);
	add_task_sample(listing, 0);
	record = add_line(listing, "unknown");
	set(record, "number", type);
	set_counting_bytes(record, "bytes", 24, 0x41);
	add_task_sample(listing, 1);
}

/* The keys of the "file" line. Zero and NULL leave one out. */
struct form_keys {
	const char *mode, *compress, *magic;
	unsigned word, frame, split, header, data_offset;
	const char *const *without;
};

static const char *const hostname[] = { "hostname", NULL };
static const char *const dir_format[] = { "dir_format", NULL };
static const char *const all_features[] = { "hostname", "osrelease",  "arch",
					    "nrcpus",	"event_desc", NULL };

/* clang-format off */
static const struct form_case {
	const char *name;
	struct form_keys form;
	content_adder *add;
	uint64_t parameter;
	const char *focus, *why;
} form_cases[] = {
	{ "pipe", { .mode = "pipe" }, one_task, 0, SAMPLED,
	  "A pipe stream has a 16-byte header, and sends its attr and features as records" },
	{ "pipe-tid-cpu", { .mode = "pipe" }, whole_system, 0, "sample.pid,sample.tid,sample.cpu",
	  "An event that came as a record needs its 32-bit pairs put right, like any other" },
	{ "pipe-branch-stack", { .mode = "pipe" }, branch_stacks, 0,
	  "sample.branches.mispred,sample.branches.predicted,sample.branches.cycles",
	  "An event that came as a record needs its branch flags moved, like any other" },
	{ "pipe-raw", { .mode = "pipe" }, raw_data, 0, "sample.raw",
	  "An event that came as a record has a 32-bit size before its raw data, like any other" },
	{ "pipe-events", { .mode = "pipe" }, two_events, 128, SAMPLED ",sample.addr",
	  "Two events with different samples, whose ids follow their attrs" },
	{ "pipe-events-attr-120", { .mode = "pipe" }, two_events, 120, SAMPLED ",sample.addr",
	  "The ids start where the attr's own size says, not at the end of the reader's struct" },
	{ "pipe-precise-ip", { .mode = "pipe" }, precise_event, 2, "attr.precise_ip",
	  "An attr in a record has the same bitfield as one in a file" },
	{ "pipe-no-ids", { .mode = "pipe" }, event_without_ids, 0, SAMPLED,
	  "The record of a lone event may end with its attr" },
	{ "pipe-features", { .mode = "pipe" }, odd_sized_features, 0,
	  MACHINE ",feature.total_mem,feature.cmdline",
	  "A feature in a record has a 64-bit number before its body" },
	{ "pipe-no-features", { .mode = "pipe", .without = all_features }, one_task, 0, SAMPLED,
	  "Before Linux 4.14 a pipe stream had no features" },
	{ "pipe-compressed", { .mode = "pipe", .compress = "compressed" }, one_task, 0, SAMPLED,
	  "In a pipe, the feature that announces compression is a record too" },
	{ "pipe-compressed2", { .mode = "pipe", .compress = "compressed2" }, one_task, 0, SAMPLED,
	  "The aligned kind of compressed record, in a pipe" },
	{ "pipe-legacy-magic", { .mode = "pipe", .magic = "legacy" }, one_task, 0, SAMPLED,
	  "PERFFILE is the same in both orders, so only the header's size tells a pipe's order" },

	{ "dir", { .mode = "dir" }, one_task, 0, SAMPLED,
	  "A directory keeps the header in `data`, and samples in a file that has none" },
	{ "dir-one-file", { .mode = "dir", .without = dir_format }, one_task, 0, SAMPLED,
	  "perf record --kcore writes a directory without dir_format, whose samples are in `data`" },
	{ "dir-several-files", { .mode = "dir", .split = 2 }, one_task, 0, SAMPLED,
	  "Each thread of perf record --threads writes a file of its own" },
	{ "dir-compressed", { .mode = "dir", .split = 3, .compress = "compressed" }, one_task, 0,
	  SAMPLED, "Each file of a directory is a zstd stream of its own" },

	{ "compressed", { .compress = "compressed" }, one_task, 0, SAMPLED,
	  "Records inside a compressed one are in the writer's order too" },
	{ "compressed-straddling", { .compress = "compressed", .frame = 52 }, one_task, 0, SAMPLED,
	  "A record, and even its header, may go on in the next compressed record" },
	{ "compressed2", { .compress = "compressed2" }, one_task, 0, SAMPLED,
	  "The aligned kind of compressed record states how much of it is not padding" },
	{ "compressed2-straddling", { .compress = "compressed2", .frame = 52 }, one_task, 0, SAMPLED,
	  "A record may go on in the next aligned compressed record, after the padding" },

	{ "legacy-magic", { .magic = "legacy" }, one_task, 96, SAMPLED,
	  "PERFFILE is the same in both orders, so only the header's sizes tell a file's order" },
	{ "header-72", { .header = 72 }, one_task, 0, SAMPLED,
	  "The oldest header ends before the bitmap of features" },
	{ "data-offset", { .data_offset = 1000 }, one_task, 0, SAMPLED,
	  "The data starts where the header says, which need not be right after the attrs" },
	{ "no-features", { .without = all_features }, one_task, 0, SAMPLED,
	  "With an empty bitmap, the file ends with its data" },
	{ "no-hostname", { .without = hostname }, one_task, 0, "feature.arch,feature.nrcpus",
	  "A reader that guesses the word size from the hostname's bit must do without it" },

	{ "word-32", { .word = 32 }, machine_32, 0, MACHINE ",feature.total_mem",
	  "A 32-bit writer's bitmap of features is an array of 32-bit longs" },
	{ "word-32-feature-34", { .word = 32 }, second_word_feature, 0, MACHINE,
	  "A 32-bit writer's bitmap has features in its second long too" },
	{ "word-32-feature-35", { .word = 32 }, unknown_feature, NEXT_FEATURE, MACHINE,
	  "Read in 64-bit words, a 32-bit big-endian writer's feature 35 looks like the hostname" },

	{ "unknown-feature", { 0 }, unknown_feature, NEXT_FEATURE, MACHINE,
	  "A feature from a later perf does not disturb the known ones" },
	{ "unknown-feature-high", { 0 }, unknown_feature, 220, MACHINE,
	  "A feature in the last word of the bitmap, where other writers put their own" },
	{ "unknown-record", { 0 }, unknown_record, 200, SAMPLED,
	  "A record from a later perf is stepped over by its size" },
};
/* clang-format on */

/*
 * No release has these features or this record, and the short header went before the current
 * magic came, as the legacy magic did before this attr. Other writers do use high feature numbers,
 * and do leave out the hostname.
 */
static const char *const *const theoretical =
	NAMES("header-72", "pipe-legacy-magic", "word-32-feature-35", "unknown-feature",
	      "unknown-record");

static void set_form(struct node file, const struct form_keys *keys)
{
	const struct {
		const char *key, *text;
		unsigned number;
	} members[] = {
		{ "word", .number = keys->word },
		{ "mode", .text = keys->mode },
		{ "compress", .text = keys->compress },
		{ "frame", .number = keys->frame },
		{ "split", .number = keys->split },
		{ "magic", .text = keys->magic },
		{ "header", .number = keys->header },
		{ "data_offset", .number = keys->data_offset },
	};

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		if (members[i].text)
			set_text(object_in(file, "form"), members[i].key, "%s", members[i].text);
		else if (members[i].number)
			set(object_in(file, "form"), members[i].key, members[i].number);
	}
	for (const char *const *name = keys->without; name && *name; name++)
		set_text(array_in(file, "without"), NULL, "%s", *name);
}

static void build_form(struct listing *listing, uint64_t index)
{
	const struct form_case *each = &form_cases[index];

	set_form(begin_case(listing, each->focus, "%s", each->why), &each->form);
	if (find_name(theoretical, each->name) >= 0)
		set_level(listing, LEVEL_THEORETICAL);
	each->add(listing, each->parameter);
}

void register_container_forms(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(form_cases); i++)
		add_case(registry, build_form, i, "container/%s", form_cases[i].name);
}
