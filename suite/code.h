/*
 * A tiny program for branches to point into. perf shows branch counters only
 * beside code that it can read, and sums them only within a symbol.
 */
#ifndef SUITE_CODE_H
#define SUITE_CODE_H

#include "generators/base/buffer.h"

/* As a mapping names it. Under `--symfs DIR` perf opens DIR/code. */
#define CODE_PATH "/code"

enum {
	CODE_BASE = 0x400000, /* where the file is mapped, from offset 0 */
	CODE_MAP_SIZE = 0x1000,
	CODE_BLOCKS = 72,
	/*
	 * Only the first few have instructions before their jump. A perf that cannot
	 * decode x86 stops at the first instruction of a block, short of the counters.
	 */
	CODE_LONG_BLOCKS = 8,
};

/* One function, "blocks": a ring of straight-line blocks, each of which jumps to the next. */
uint64_t code_block_start(unsigned block);
uint64_t code_block_branch(unsigned block);

/* An x86-64 ELF executable, the same for both twins. */
void code_write(struct buffer *out);

#endif
