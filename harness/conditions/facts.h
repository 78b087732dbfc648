/* What files hold, as the tests of which a condition can be made. */
#ifndef HARNESS_CONDITIONS_FACTS_H
#define HARNESS_CONDITIONS_FACTS_H

#include "suite/case.h"

/* All the values of one key in one case. */
struct key_facts {
	const struct key *key;
	uint64_t lines; /* that have it */
	uint64_t largest, bits;
};

/* What both twins of a case hold. All zero is empty. */
struct facts {
	struct key_facts *keys;
	size_t key_count;
	struct words named; /* the tests about its form and its machine that hold */
};

bool facts_of(const struct loaded_case *loaded, struct facts *facts, struct error *error);
/* NULL if the case does not have the key. */
const struct key_facts *facts_find(const struct facts *facts, const struct key *key);
void facts_release(struct facts *facts);

/* The masks of an attr that decide which fields a sample has, up to a NULL. */
extern const char *const layout_masks[];

/* A set of files is an array of these, in which a twin has the bit 2 * case + order. */
typedef uint64_t file_bits;

static inline void add_file(file_bits *set, size_t file)
{
	set[file / 64] |= UINT64_C(1) << file % 64;
}

static inline bool has_file(const file_bits *set, size_t file)
{
	return set[file / 64] >> file % 64 & 1;
}

struct candidate_test {
	const char *text;
	unsigned cost; /* the higher, the less likely a decoder is to depend on it */
	const file_bits *holds;
};

/* Of the tests that hold for the same files, it has only the cheapest. */
struct test_table {
	struct candidate_test *tests;
	size_t count;
	size_t file_count, set_length;
	struct arena arena;
};

/*
 * It leaves out the `unwanted` tests, so that others which hold for the same files
 * get their turn.
 */
struct test_table test_table_of(const struct facts *cases, size_t count,
				const struct words *unwanted);
/* An empty set, which lasts as long as the table. */
file_bits *test_table_new_set(struct test_table *table);
void test_table_release(struct test_table *table);

#endif
