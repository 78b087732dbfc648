/*
 * Which files a profile tool is judged on. It may rightly drop a sample of another process, or
 * a branch that the program cannot make, so any file with such a thing proves nothing.
 */
#include <sys/mman.h>

#include "generators/format/abi.h"
#include "harness/decoders/profile/profile.h"
#include "suite/programs/code.h"

static bool maps_loops(const struct value *mapping)
{
	return value_has_text(mapping, "filename", LOOPS_PATH) &&
	       value_number_of(mapping, "misc") == MISC_USER &&
	       value_number_of(mapping, "addr") == CODE_BASE &&
	       value_number_of(mapping, "len") == CODE_MAP_SIZE &&
	       !value_number_of(mapping, "pgoff") && value_number_of(mapping, "prot") & PROT_EXEC;
}

static bool is_named_loops(const struct value *comm)
{
	return value_has_text(comm, "comm", LOOPS_NAME) &&
	       value_number_of(comm, "tid") == value_number_of(comm, "pid");
}

static bool is_edge(uint64_t from, uint64_t to)
{
	for (unsigned i = 0; i < LOOPS_BLOCKS; i++) {
		struct loops_block block = loops_block(i);

		if (from == block.jump)
			return to == loops_block(block.target).start ||
			       (block.conditional && to == block.end);
	}
	return false;
}

/* Whether the program can run from one address to the other, and take no jump. */
static bool is_range(uint64_t from, uint64_t to)
{
	for (unsigned i = 0; i < LOOPS_BLOCKS; i++) {
		struct loops_block block = loops_block(i);

		if (!block.conditional && from <= block.jump && block.jump < to)
			return false;
	}
	return from <= to;
}

static bool is_sample_of_loops(const struct value *sample)
{
	uint64_t reached = value_number_of(sample, "ip");

	if (value_number_of(sample, "misc") != MISC_USER || value_member(sample, "callchain") ||
	    reached < CODE_START || reached >= loops_block(LOOPS_BLOCKS - 1).end)
		return false;
	for_each_value(branch, value_member(sample, "branches")) {
		uint64_t from = value_number_of(branch, "from"), to = value_number_of(branch, "to");

		if (!is_edge(from, to) || !is_range(to, reached))
			return false;
		reached = from;
	}
	return true;
}

bool records_loops(const struct loaded_case *loaded)
{
	uint64_t pid = 0;
	bool mapped = false, branches = false;

	for (size_t i = 0; loaded->expect == EXPECT_VALUES && i < loaded->listing.count; i++) {
		const struct value *line = loaded->listing.lines[i];
		bool own = pid && value_number_of(line, "pid") == pid &&
			   value_number_of(line, "tid") == pid;

		if (value_has_kind(line, "comm") && !pid && is_named_loops(line)) {
			pid = value_number_of(line, "pid");
		} else if (value_has_kind(line, "mmap2") && own && maps_loops(line)) {
			mapped = true;
		} else if (value_has_kind(line, "sample") && own && mapped &&
			   is_sample_of_loops(line)) {
			branches |= value_first(value_member(line, "branches")) != NULL;
		} else if (value_has_kind(line, "sample") || value_member(line, "pid")) {
			return false;
		}
	}
	return branches;
}
