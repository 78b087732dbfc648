/* The text of `perf script -F brstack`: a line for each sample, in order of time. */
#include <sys/stat.h>

#include "generators/base/text.h"
#include "harness/decoders/reference/format.h"
#include "harness/decoders/reference/sorter.h"

enum {
	ENTRY_TEXT_MAX = 128,
	SORT_MEMORY = 6 << 20,
	EXTENDED_TYPE = 15,
	NOT_TAKEN = 1, /* in `reserved`, from which Linux has since carved it */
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
	struct sorter sorter;
	struct buffer text;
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

static uint8_t *put_entry(uint8_t *to, const struct branch *branch,
			  enum brstack_generation generation)
{
	const uint32_t *flags = branch->flags;
	bool not_taken = generation >= BRSTACK_7_2 && flags[BRANCH_RESERVED] & NOT_TAKEN;
	/* perf calls a branch that was not taken mispredicted, unless it is marked predicted. */
	bool missed = flags[BRANCH_MISPRED] || not_taken;

	*to++ = ' ';
	to = put_hex(to, branch->from);
	*to++ = '/';
	to = put_hex(to, branch->to);
	to = put_letter(to, flags[BRANCH_PREDICTED] ? 'P' : missed ? 'M' : '-');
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

static void print_stack(struct buffer *out, const struct branch_stack *stack,
			enum brstack_generation generation)
{
	uint8_t *to = buffer_room(out, stack->count * ENTRY_TEXT_MAX + 1);

	for (size_t i = 0; i < stack->count; i++) {
		struct branch branch;

		branch_stack_get(stack, i, &branch);
		to = put_entry(to, &branch, generation);
	}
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

/* A look ahead costs far less than sorting, and stops at the first sample that is late. */
static bool is_known_to_be_sorted(const char *path)
{
	struct error unheard;
	const struct line *line;
	struct reader *reader;
	struct stat status;
	uint64_t latest = 0;

	if (!strcmp(path, "-") || stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	reader = reader_open(path, NULL, &unheard);
	if (!reader)
		return false;
	reader_skim_samples(reader);
	while ((line = reader_next(reader))) {
		if (line->value)
			continue;
		if (sorting_time(reader, line) < latest)
			break;
		latest = sorting_time(reader, line);
	}
	reader_close(reader, &unheard);
	return !line;
}

static void begin(struct dump *dump)
{
	struct brstack *brstack = dump->state;

	brstack->sorter.memory_limit = SORT_MEMORY;
	brstack->needs_sorting =
		!dump->request->file_order && !is_known_to_be_sorted(dump->request->path);
}

static bool take(struct dump *dump, const struct line *sample, struct error *error)
{
	struct brstack *brstack = dump->state;

	if (!brstack->needs_sorting) {
		print_stack(&dump->output->pending, &sample->branches, dump->request->generation);
		return true;
	}
	brstack->text.size = 0;
	print_stack(&brstack->text, &sample->branches, dump->request->generation);
	return sorter_add(&brstack->sorter, sorting_time(dump->reader, sample),
			  span_of_buffer(&brstack->text), error) ||
	       fail_within(error, "cannot sort the samples by time");
}

static bool finish(struct dump *dump, struct error *error)
{
	struct brstack *brstack = dump->state;

	return sorter_finish(&brstack->sorter, dump->output, error);
}

static void release(void *state)
{
	struct brstack *brstack = state;

	sorter_release(&brstack->sorter);
	buffer_release(&brstack->text);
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
