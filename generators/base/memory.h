/*
 * Allocation. Every size is bounded by input that was really read, so running
 * out of memory is not a case to recover from: it ends the program.
 */
#ifndef GENERATORS_BASE_MEMORY_H
#define GENERATORS_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "generators/base/error.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1. Comparisons by several members are chained with ?:. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_NULL __attribute__((returns_nonnull))

/*
 * A local variable that is declared with one of these is released when its block ends, by whichever
 * way out. It needs an initializer, and must not be handed on to a new owner.
 *
 *	AUTO_FREE char *path = xasprintf(...);
 *	SCOPED(buffer) text = { 0 };
 *	SCOPED_BY(input_close) struct input input = { 0 };
 */
#define SCOPED_BY(function) __attribute__((cleanup(function)))
#define SCOPED(type) SCOPED_BY(type##_release) struct type
#define AUTO_FREE SCOPED_BY(free_variable)

void free_variable(void *address);

_Noreturn void out_of_memory(void);
void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *xrealloc(void *old, size_t size) NEVER_NULL;
char *xstrdup(const char *text) NEVER_NULL;
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) NEVER_NULL;
char *xvasprintf(const char *format, va_list args) PRINTF_LIKE(1, 0) NEVER_NULL;

/* Makes room for element number `count` of an array that only ever grew through here. */
void *grow_array(void *array, size_t count, size_t size) NEVER_NULL;

/* Adds one element to such an array, and is that element. */
#define APPEND(array, count) \
	(*((array) = grow_array(array, count, sizeof(*(array))), &(array)[(count)++]))

typedef int comparator(const void *left, const void *right);

/* As qsort(), but an empty array may be NULL. */
#define SORT(array, count, compare) \
	((count) ? qsort(array, count, sizeof(*(array)), compare) : (void)0)
/* The index of the first element of a sorted array that is not before `wanted`, or else `count`. */
size_t lower_bound(const void *wanted, const void *array, size_t count, size_t size,
		   comparator *compare);

static inline size_t align_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

/* Many small objects that die together. All zero is an empty arena. */
struct arena {
	struct arena_block *blocks;
	uint8_t *next;
	size_t left;
};

void arena_extend(struct arena *arena, size_t size);
/* Forgets every object, but keeps the newest block for reuse. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

/* The memory is not cleared. */
static inline NEVER_NULL void *arena_take(struct arena *arena, size_t size)
{
	size = align_up(size, sizeof(uint64_t));
	if (size >= arena->left)
		arena_extend(arena, size);
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

/* The copy is followed by a NUL. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size) NEVER_NULL;

#endif
