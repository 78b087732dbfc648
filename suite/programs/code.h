/* Two tiny x86-64 programs for branches to point into. Each is one function, "blocks". */
#ifndef SUITE_PROGRAMS_CODE_H
#define SUITE_PROGRAMS_CODE_H

#include "generators/base/buffer.h"

#define CODE_FUNCTION "blocks"

enum {
	CODE_BASE = 0x400000, /* where either file is mapped, from offset 0 */
	CODE_MAP_SIZE = 0x1000,
	CODE_START = CODE_BASE + 0x80, /* of the function */
};

/*
 * A ring of straight-line blocks, each of which jumps to the next. perf shows branch counters
 * only beside code that it can read, and sums them only within a symbol.
 *
 * The path is as a mapping names it. Under `--symfs DIR` perf opens DIR/code.
 */
#define CODE_PATH "/code"

enum {
	CODE_BLOCKS = 72,
	/*
	 * Only the first few have instructions before their jump. A perf that cannot
	 * decode x86 stops at the first instruction of a block, short of the counters.
	 */
	CODE_LONG_BLOCKS = 8,
};

uint64_t code_block_start(unsigned block);
uint64_t code_block_branch(unsigned block);

/*
 * Nested loops with conditional jumps, for the tools that make a profile. It has no call or
 * return, which each of them counts in a way of its own.
 */
#define LOOPS_NAME "loops"
#define LOOPS_PATH "/" LOOPS_NAME

enum {
	LOOPS_BLOCKS = 6
};

/* Each block ends in a jump. If that is not taken, the next block follows. */
struct loops_block {
	uint64_t start, jump, end;
	unsigned target; /* the block that it jumps to */
	bool conditional;
};

struct loops_block loops_block(unsigned block);

/*
 * Adds the ELF executable that a mapping of this path names, which is the same for both twins.
 * False if the path is neither of ours.
 */
bool code_write(struct buffer *out, const char *path);

#endif
