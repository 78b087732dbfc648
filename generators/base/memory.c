#include "generators/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	FIRST_BLOCK_SIZE = 16 << 10,
	LARGEST_BLOCK_SIZE = 1 << 20,
};

struct arena_block {
	struct arena_block *older;
	size_t size;
	uint64_t data[];
};

void out_of_memory(void)
{
	fputs("perfconform: out of memory\n", stderr);
	exit(EX_OSERR);
}

void free_variable(void *address)
{
	free(*(void **)address);
}

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), size));
}

void *xrealloc(void *old, size_t size)
{
	return checked(realloc(old, MAX(size, 1)));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void *grow_array(void *array, size_t count, size_t size)
{
	/* The capacity is implied: it doubles at each power of two. */
	if (array && (count & (count - 1)))
		return array;
	return checked(reallocarray(array, MAX(2 * count, 1), size));
}

size_t lower_bound(const void *wanted, const void *array, size_t count, size_t size,
		   comparator *compare)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (compare((const char *)array + middle * size, wanted) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

static void use_block(struct arena *arena, struct arena_block *block)
{
	arena->blocks = block;
	arena->next = (uint8_t *)block->data;
	arena->left = block->size;
}

void arena_extend(struct arena *arena, size_t size)
{
	size_t usual = arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK_SIZE;
	size_t room = MAX(size + sizeof(uint64_t), MIN(usual, LARGEST_BLOCK_SIZE));
	struct arena_block *block = xrealloc(NULL, sizeof(*block) + room);

	block->older = arena->blocks;
	block->size = room;
	use_block(arena, block);
}

static void free_blocks(struct arena_block *block)
{
	while (block) {
		struct arena_block *older = block->older;

		free(block);
		block = older;
	}
}

void arena_reset(struct arena *arena)
{
	if (!arena->blocks)
		return;
	free_blocks(arena->blocks->older);
	arena->blocks->older = NULL;
	use_block(arena, arena->blocks);
}

void arena_release(struct arena *arena)
{
	free_blocks(arena->blocks);
	*arena = (struct arena){ 0 };
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	uint8_t *copy = arena_take(arena, size + 1);

	if (size)
		memcpy(copy, bytes, size);
	copy[size] = 0;
	return copy;
}
