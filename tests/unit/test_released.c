/* What a released edition has must stay as it was, whatever `make corpus` writes. */
#include "tests/support/unit.h"

#include <fcntl.h>
#include <glob.h>
#include <sha2.h>
#include <unistd.h>

#include "generators/base/staging.h"
#include "suite/case.h"

static const struct released_case {
	const char *name, *checksum;
	const char *correction; /* the reason for it; NULL in the row of a release */
} released_cases[] = {
#define RELEASED(edition, name, checksum) { name, checksum, NULL },
#define CORRECTED(name, checksum, reason) { name, checksum, reason },
#include "suite/history/released_cases.def"
#undef RELEASED
};

static const char *const released_keys[] = {
#define RELEASED(edition, path) path,
#include "generators/format/released_keys.def"
};

enum {
	CHECKSUM_DIGITS = 16,
	BLOCK_SIZE = 1 << 20,
};

/* Whole blocks of zeros are left out, since one case has a hole of 4 GiB. */
static void hash_file(SHA2_CTX *hash, const char *path)
{
	static uint8_t block[BLOCK_SIZE];
	int file = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = BLOCK_SIZE;

	assert_true(file >= 0);
	for (off_t at = 0; size == BLOCK_SIZE; at += BLOCK_SIZE) {
		if (lseek(file, at, SEEK_DATA) >= at + BLOCK_SIZE)
			continue;
		size = pread(file, block, BLOCK_SIZE, at);
		assert_true(size >= 0);
		if (size < BLOCK_SIZE || !span_is_zero((struct span){ block, BLOCK_SIZE }))
			SHA256Update(hash, block, (size_t)size);
	}
	close(file);
}

static void hash_twin(SHA2_CTX *hash, const struct listing *listing, enum byte_order order)
{
	const char *path = scratch_path("twin");
	struct error error = { 0 };
	glob_t parts;

	assert_ok(generate(listing, &(struct generation){ .path = path, .order = order }, &error),
		  &error);
	if (glob(scratch_path("twin/*"), 0, NULL, &parts))
		assert_int_equal(glob(path, 0, NULL, &parts), 0);
	for (size_t i = 0; i < parts.gl_pathc; i++)
		hash_file(hash, parts.gl_pathv[i]);
	globfree(&parts);
	remove_tree(path);
}

static void check_case(const struct released_case *released)
{
	const struct test_case *test_case = suite_find(released->name);
	char checksum[SHA256_DIGEST_STRING_LENGTH];
	struct error error = { 0 };
	struct loaded_case loaded;
	SHA2_CTX hash;

	if (!test_case)
		fail_msg("the released case %s is gone", released->name);
	assert_ok(case_load(test_case, &loaded, &error), &error);
	SHA256Init(&hash);
	for_each_order(order)
		hash_twin(&hash, &loaded.listing, order);
	SHA256End(&hash, checksum);
	case_release(&loaded);
	checksum[CHECKSUM_DIGITS] = '\0';
	if (strcmp(checksum, released->checksum) != 0)
		fail_msg(
			"the bytes of %s have changed. If they were wrong, add to "
			"suite/history/released_cases.def: CORRECTED(\"%s\", \"%s\", \"the reason\")",
			released->name, released->name, checksum);
}

static bool is_corrected_later(size_t row)
{
	for (size_t i = row + 1; i < ARRAY_SIZE(released_cases); i++)
		if (released_cases[i].correction &&
		    !strcmp(released_cases[i].name, released_cases[row].name))
			return true;
	return false;
}

TEST(a_released_case_keeps_its_name_and_bytes)
{
	for (size_t i = 0; i < ARRAY_SIZE(released_cases); i++) {
		if (released_cases[i].correction && !*released_cases[i].correction)
			fail_msg("the correction of %s gives no reason", released_cases[i].name);
		if (!is_corrected_later(i))
			check_case(&released_cases[i]);
	}
}

TEST(a_released_key_stays_a_field)
{
	for (size_t i = 0; i < ARRAY_SIZE(released_keys); i++) {
		const struct key *key = key_find(released_keys[i]);

		if (!key || !key_is_field(key))
			fail_msg("the released field %s is gone", released_keys[i]);
		assert_true(key->edition < EDITION_LATEST);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_released_case_keeps_its_name_and_bytes),
		cmocka_unit_test(a_released_key_stays_a_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
