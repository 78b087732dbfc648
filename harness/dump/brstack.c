/* The text of `perf script -F brstack`: a line for each sample, in order of time. */
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/text.h"
#include "generators/format/branch_entry.h"
#include "harness/dump/format.h"
#include "harness/dump/sorter.h"

enum {
	ENTRY_TEXT_MAX = 128,
	SORT_MEMORY = 6 << 20,
	SAMPLES_IN_A_STRETCH = 256,
	EXTENDED_TYPE = 15,
};

/* Of one size, so that copying any of them is a few moves. */
struct word {
	char text[23];
	uint8_t size;
};

/* clang-format off */
#define WORD(text) { "/" text, sizeof(text) }
/* clang-format on */

static const struct word type_words[EXTENDED_TYPE] = {
	WORD(""),	  WORD("COND"), WORD("UNCOND"),	 WORD("IND"),	 WORD("CALL"),
	WORD("IND_CALL"), WORD("RET"),	WORD("SYSCALL"), WORD("SYSRET"), WORD("COND_CALL"),
	WORD("COND_RET"), WORD("ERET"), WORD("IRQ"),	 WORD("SERROR"), WORD("NO_TX"),
};

/* The last stands for every undefined value. */
static const struct word new_type_words[] = {
	WORD("FAULT_ALGN"), WORD("FAULT_DATA"), WORD("FAULT_INST"), WORD("ARCH_1"), WORD("ARCH_2"),
	WORD("ARCH_3"),	    WORD("ARCH_4"),	WORD("ARCH_5"),	    WORD("(null)"),
};

static const struct word spec_words[] = {
	WORD("-"),
	WORD("SPEC_WRONG_PATH"),
	WORD("NON_SPEC_CORRECT_PATH"),
	WORD("SPEC_CORRECT_PATH"),
};

struct brstack {
	bool needs_sorting;
	/* For each stretch of samples, the earliest time from there to the end. */
	uint64_t *floors;
	size_t floor_count;
	uint64_t samples_taken;
	struct sorter sorter;
};

const char *brstack_generation_name(size_t index)
{
	static const char *const names[] = {
		[BRSTACK_5_10] = "5.10",
		[BRSTACK_6_1] = "6.1",
		[BRSTACK_6_12] = "6.12",
		[BRSTACK_7_2] = "7.2",
	};

	return index < ARRAY_SIZE(names) ? names[index] : NULL;
}

static uint8_t *put_word(uint8_t *to, const struct word *word)
{
	memcpy(to, word, sizeof(*word));
	return to + word->size;
}

static uint8_t *put_letter(uint8_t *to, int letter)
{
	to[0] = '/';
	to[1] = (uint8_t)letter;
	return to + 2;
}

static const struct word *type_word(const uint32_t *flags)
{
	if (flags[BRANCH_TYPE] != EXTENDED_TYPE)
		return &type_words[flags[BRANCH_TYPE]];
	return &new_type_words[MIN(flags[BRANCH_NEW_TYPE], ARRAY_SIZE(new_type_words) - 1)];
}

static ALWAYS_INLINE uint8_t *put_entry(uint8_t *to, const struct branch *branch,
					enum brstack_generation generation)
{
	const uint32_t *flags = branch->flags;
	bool not_taken = generation >= BRSTACK_7_2 && flags[BRANCH_NOT_TAKEN];
	/* perf calls a branch that was not taken mispredicted, unless it is marked predicted. */
	bool missed = flags[BRANCH_MISPRED] | not_taken;

	*to++ = ' ';
	to = put_hex(to, branch->from);
	*to++ = '/';
	to = put_hex(to, branch->to);
	to = put_letter(to, "-MPP"[2 * flags[BRANCH_PREDICTED] + missed]);
	if (not_taken)
		*to++ = 'N';
	to = put_letter(to, flags[BRANCH_IN_TX] ? 'X' : '-');
	to = put_letter(to, flags[BRANCH_ABORT] ? 'A' : '-');
	*to++ = '/';
	to = put_decimal(to, flags[BRANCH_CYCLES]);
	if (generation >= BRSTACK_6_1)
		to = put_word(to, type_word(flags));
	if (generation >= BRSTACK_6_12)
		to = put_word(to, &spec_words[flags[BRANCH_SPEC]]);
	*to++ = ' ';
	return to;
}

/* Inline, so that each order gets a loop with its own masks and shifts. */
static ALWAYS_INLINE uint8_t *put_entries(uint8_t *to, struct span entries, enum byte_order order,
					  enum brstack_generation generation)
{
	for (size_t at = 0; at < entries.size; at += BRANCH_ENTRY_SIZE) {
		struct branch branch;

		branch_unpack(entries.bytes + at, order, &branch);
		to = put_entry(to, &branch, generation);
	}
	return to;
}

/* A piece_printer. */
static void print_stack(void *context, struct span entries, struct buffer *out)
{
	const struct dump *dump = context;
	uint8_t *to = buffer_room(out, entries.size / BRANCH_ENTRY_SIZE * ENTRY_TEXT_MAX + 1);

	if (reader_encoding(dump->reader).order == ORDER_BE)
		to = put_entries(to, entries, ORDER_BE, dump->request->generation);
	else
		to = put_entries(to, entries, ORDER_LE, dump->request->generation);
	*to++ = '\n';
	out->size = (size_t)(to - out->bytes);
}

/* perf leaves a file from before sample_id_all unsorted, and a sample without a time first. */
static uint64_t sorting_time(const struct reader *reader, const struct line *sample)
{
	if (!reader_recording(reader)->events[0].sample_id_all || sample->time == UINT64_MAX)
		return 0;
	return sample->time;
}

static void note_time(struct brstack *brstack, uint64_t index, uint64_t time)
{
	size_t stretch = (size_t)(index / SAMPLES_IN_A_STRETCH);

	if (stretch == brstack->floor_count)
		APPEND(brstack->floors, brstack->floor_count) = time;
	brstack->floors[stretch] = MIN(brstack->floors[stretch], time);
}

/* A look ahead costs far less than sorting on disk. False unless it finds all in order. */
static bool look_ahead(struct brstack *brstack, const struct dump_request *request)
{
	struct reader *reader;
	struct stat status;
	uint64_t count = 0, latest = 0;
	bool sorted = true;

	if (!strcmp(request->path, "-") || stat(request->path, &status) || !S_ISREG(status.st_mode))
		return false;
	reader = reader_open(request->path, NULL, IGNORED_ERROR);
	if (!reader)
		return false;
	reader_skim_samples(reader);
	for (const struct line *line; (line = reader_next(reader));) {
		if (line->value)
			continue;
		sorted &= sorting_time(reader, line) >= latest;
		latest = sorting_time(reader, line);
		note_time(brstack, count++, latest);
	}
	reader_close(reader, IGNORED_ERROR);
	for (size_t i = brstack->floor_count; i > 1; i--)
		brstack->floors[i - 2] = MIN(brstack->floors[i - 2], brstack->floors[i - 1]);
	return sorted;
}

static void begin(struct dump *dump)
{
	struct brstack *brstack = dump->state;

	brstack->sorter = (struct sorter){ .output = dump->output,
					   .print = print_stack,
					   .context = dump,
					   .memory_limit = SORT_MEMORY };
	brstack->needs_sorting = !dump->request->file_order && !look_ahead(brstack, dump->request);
}

static bool take(struct dump *dump, const struct line *sample, struct error *error)
{
	struct brstack *brstack = dump->state;
	struct span entries = { sample->branches.entries,
				sample->branches.count * BRANCH_ENTRY_SIZE };
	uint64_t stretch = brstack->samples_taken++ / SAMPLES_IN_A_STRETCH;

	if (!brstack->needs_sorting) {
		print_stack(dump, entries, &dump->output->pending);
		return true;
	}
	if (stretch < brstack->floor_count)
		brstack->sorter.floor = brstack->floors[stretch];
	return sorter_add(&brstack->sorter, sorting_time(dump->reader, sample), entries, error);
}

static bool finish(struct dump *dump, struct error *error)
{
	struct brstack *brstack = dump->state;

	return sorter_finish(&brstack->sorter, error);
}

static void release(void *state)
{
	struct brstack *brstack = state;

	sorter_release(&brstack->sorter);
	free(brstack->floors);
}

const struct dump_format brstack_format = {
	.name = "brstack",
	.only_branches = true,
	.state_size = sizeof(struct brstack),
	.begin = begin,
	.take = take,
	.finish = finish,
	.release = release,
};
