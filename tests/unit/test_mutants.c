/*
 * The suite's mutation score. A mutant is a decoder that is right but for one small fault in one
 * field. The judge must find it wrong on some case, unless the format leaves no way to tell.
 */
#include "tests/support/unit.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "generators/base/staging.h"
#include "harness/judge/judge.h"
#include "tests/support/mutation.h"

#define FROM_BIT(n) (UINT64_MAX << (n))

/* The mutants that no file can tell from a correct decoder. docs/trust.md lists them too. */
static const struct exemption {
	const char *fields; /* a glob */
	enum mutation mutation;
	uint64_t bits;
	const char *reason;
} exemptions[] = {
	{ "*attr.size", STUCK_AT_0, 7, "an attr's size is a multiple of 8" },
	{ "*attr.size", STUCK_AT_0, FROM_BIT(13), "the kernel takes no attr larger than a page" },
	{ "cpu_map.type", STUCK_AT_0, FROM_BIT(2), "only types 0 to 2 have a layout" },
	{ "event_update.cpus.type", STUCK_AT_0, FROM_BIT(2), "only types 0 to 2 have a layout" },
	{ "event_update.type", STUCK_AT_0, FROM_BIT(2), "only types 0 to 3 have a layout" },
	{ "schedstat_domain.version", STUCK_AT_0, FROM_BIT(5),
	  "only versions 15 to 17 have a layout" },
	{ "feature.mem_topology.nodes.nbits", STUCK_AT_0, FROM_BIT(23),
	  "a listing's node has at most 2^22 blocks" },
	{ "feature.mem_topology.nodes.blocks", STUCK_AT_0, FROM_BIT(22),
	  "a listing's node has at most 2^22 blocks" },
	{ "mmap2.ino_generation", EXCHANGED, 1, "it shares a union with the next field" },
	{ "cpu_map.cpu", EXCHANGED, 1, "it shares a union with the next field" },
	{ "event_update.cpus.cpu", EXCHANGED, 1, "it shares a union with the next field" },
	{ "*.mask??", EXCHANGED, 1, "it shares a union with the next field" },
	{ "event_update.unit", EXCHANGED, 1, "it shares a union with the next field" },
	{ "event_update.scale", EXCHANGED, 1, "it shares a union with the next field" },
	{ "sample.fields.value*", EXCHANGED, 1, "it shares a union with the next field" },
	{ "sample.fields.text", EXCHANGED, 1, "it shares a union with the next field" },
	{ "auxtrace.dispatch_log.tb_freq", EXCHANGED, 1, "it shares a union with the next field" },
	{ "auxtrace.s390_sampling.dsdes", STUCK_AT_0, FROM_BIT(12), "an entry fits in a block" },
	{ "*.diag_def", STUCK_AT_1, 1 << 15, "the formats start at 0x8001" },
	{ "sample.hw_idx_absent", STUCK_AT_1, 1, "it is listed only when it is 1" },
	{ "*tracing_data.foreign", STUCK_AT_1, 1, "it is listed only when it is 1" },
};

/* By key index. */
struct field_state {
	uint64_t alive[MUTATION_COUNT];
	/* What the current file has: the bits that are set, and clear, in some value. */
	uint64_t ones, zeros;
	bool present;
};

struct hunt {
	struct field_state *fields;
	const char *name;
	const struct loaded_case *loaded;
	struct expected_lines twin;
	struct arena arena;
	size_t verdicts;
	bool only_core;
};

static const struct key *line_key_of(const struct key *field)
{
	const struct key *feature = key_find("feature");

	while (field->parent != key_root() && field->parent != feature)
		field = field->parent;
	return field;
}

/* The lines of one kind, as a decoder that shows just that kind prints them. */
struct output_lines {
	struct selection shows;
	const struct key *key;
	const struct value **lines;
	size_t count;
};

static enum verdict judge_lines(struct hunt *hunt, const struct selection *shows,
				const struct value *const *lines, size_t count)
{
	struct judge_options options = { .expected = expected_of_lines(&hunt->twin),
					 .shows = shows,
					 .focus = &hunt->loaded->focus };
	struct judge *judge = judge_new(&options);
	struct file_result file;
	enum verdict verdict;

	for (size_t i = 0; i < count; i++)
		judge_take_line(judge, lines[i]);
	judge_conclude(judge, &(struct decoder_status){ .kind = DECODER_FINISHED }, &file);
	verdict = file.verdict;
	file_result_release(&file);
	expected_release_lines(&options.expected);
	hunt->verdicts++;
	return verdict;
}

static void output_release(struct output_lines *output)
{
	selection_release(&output->shows);
	free(output->lines);
	*output = (struct output_lines){ 0 };
}

/* A failure counts only if the same decoder without the fault does not fail. */
static void output_choose(struct output_lines *output, struct hunt *hunt, const struct key *key)
{
	if (output->key == key)
		return;
	output_release(output);
	output->key = key;
	output->lines = xcalloc(hunt->twin.count, sizeof(const struct value *));
	selection_mark(&output->shows, key, SELECTED);
	for (size_t i = 1; i < hunt->twin.count; i++)
		if (key_of_line(hunt->twin.lines[i].value) == key)
			output->lines[output->count++] = value_add_copy(
				&hunt->twin.arena, NULL, NULL, hunt->twin.lines[i].value);
	if (verdict_is_failure(judge_lines(hunt, &output->shows, output->lines, output->count)))
		fail_msg("%s: the right %s lines fail", hunt->name, key->path);
}

static bool is_caught(struct hunt *hunt, const struct output_lines *right,
		      const struct mutant *mutant)
{
	const struct value **lines;
	bool changed = false;

	arena_reset(&hunt->arena);
	lines = arena_take(&hunt->arena, right->count * sizeof(const struct value *));
	for (size_t i = 0; i < right->count; i++) {
		struct value *line = value_add_copy(&hunt->arena, NULL, NULL, right->lines[i]);

		changed |= mutate(mutant, line, right->key, &hunt->arena);
		lines[i] = line;
	}
	return changed && judge_lines(hunt, &right->shows, lines, right->count) == VERDICT_WRONG;
}

static void note_values(struct hunt *hunt, const struct value *value, const struct key *key)
{
	struct field_state *state;

	if (!key)
		return;
	state = &hunt->fields[key->index];
	state->present = true;
	if (value->type == VALUE_NUMBER) {
		state->ones |= value->number;
		state->zeros |= ~value->number;
	} else if (value->type == VALUE_BYTES) {
		state->ones = state->zeros = UINT8_MAX;
	}
	for_each_value(child, value)
		note_values(hunt, child, child->key ? key_child(key, child->key) : key);
}

/* Only to save time: a bit that is stuck at the value that it has changes nothing. */
static uint64_t worth_trying(const struct field_state *state, enum mutation mutation)
{
	if (mutation == STUCK_AT_0 || mutation == STUCK_AT_1)
		return state->alive[mutation] &
		       (mutation == STUCK_AT_0 ? state->ones : state->zeros);
	return state->present ? state->alive[mutation] : 0;
}

static void try_field(struct hunt *hunt, struct output_lines *right, const struct key *field)
{
	struct field_state *state = &hunt->fields[field->index];

	for (enum mutation mutation = 0; mutation < MUTATION_COUNT; mutation++) {
		for (uint64_t left = worth_trying(state, mutation); left; left &= left - 1) {
			struct mutant mutant = { field, mutation, (unsigned)__builtin_ctzll(left) };

			output_choose(right, hunt, line_key_of(field));
			if (is_caught(hunt, right, &mutant))
				state->alive[mutation] &= ~(UINT64_C(1) << mutant.bit);
		}
	}
	state->ones = state->zeros = 0;
	state->present = false;
}

static void try_case(struct hunt *hunt)
{
	struct generation generation = { .path = scratch_path("case.data"),
					 .order = ORDER_BE,
					 .expected = &hunt->twin };
	struct output_lines right = { 0 };
	struct error error = { 0 };

	assert_ok(generate(&hunt->loaded->listing, &generation, &error), &error);
	remove_tree(generation.path);
	for (size_t i = 1; i < hunt->twin.count; i++)
		note_values(hunt, hunt->twin.lines[i].value,
			    key_of_line(hunt->twin.lines[i].value));
	for (size_t i = 0; i < key_count(); i++)
		try_field(hunt, &right, key_at(i));
	output_release(&right);
	expected_lines_release(&hunt->twin);
}

/* The long sweeps of branch flags would add only time. No value after damage need be read. */
static void try_cases(struct hunt *hunt, enum expectation expect)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++) {
		struct loaded_case loaded;
		struct error error = { 0 };

		if (strstr(cases[i].name, "/sweep-") || (hunt->only_core && !cases[i].core))
			continue;
		assert_ok(case_load(&cases[i], &loaded, &error), &error);
		hunt->name = cases[i].name;
		hunt->loaded = &loaded;
		if (loaded.expect == expect && !case_has_damage(&loaded))
			try_case(hunt);
		hunt->loaded = NULL;
		case_release(&loaded);
	}
}

static size_t count_alive(const struct hunt *hunt)
{
	size_t count = 0;

	for (size_t i = 0; i < key_count(); i++)
		for (size_t mutation = 0; mutation < MUTATION_COUNT; mutation++)
			count += (size_t)__builtin_popcountll(hunt->fields[i].alive[mutation]);
	return count;
}

/* An exemption must be needed in full, so that it cannot hide more than it says. */
static void exempt(struct hunt *hunt, const struct exemption *exemption)
{
	bool used = false;

	for (size_t i = 0; i < key_count(); i++) {
		uint64_t bits = exemption->bits & mutants_of(key_at(i), exemption->mutation);
		uint64_t *alive = &hunt->fields[i].alive[exemption->mutation];

		if (!bits || fnmatch(exemption->fields, key_at(i)->path, 0))
			continue;
		if (bits & ~*alive)
			fail_msg("%s is exempt, but 0x%" PRIx64 " was caught", key_at(i)->path,
				 bits & ~*alive);
		printf("# exempt: %s %s, mask 0x%" PRIx64 ": %s\n", key_at(i)->path,
		       mutation_names[exemption->mutation], bits, exemption->reason);
		*alive &= ~bits;
		used = true;
	}
	if (!used)
		fail_msg("the exemption of %s matches no mutant", exemption->fields);
}

static void print_survivors(const struct hunt *hunt)
{
	for (size_t i = 0; i < key_count(); i++)
		for (size_t mutation = 0; mutation < MUTATION_COUNT; mutation++)
			if (hunt->fields[i].alive[mutation])
				printf("# no case catches: %s %s, mask 0x%" PRIx64 "\n",
				       key_at(i)->path, mutation_names[mutation],
				       hunt->fields[i].alive[mutation]);
}

TEST(every_mutant_fails_some_case)
{
	struct hunt hunt = { .fields = xcalloc(key_count(), sizeof(*hunt.fields)) };
	size_t fields = 0, total, after_required, after_optional, survivors;

	for (size_t i = 0; i < key_count(); i++) {
		fields += key_is_field(key_at(i));
		for (enum mutation mutation = 0; mutation < MUTATION_COUNT; mutation++)
			hunt.fields[i].alive[mutation] = mutants_of(key_at(i), mutation);
	}
	total = count_alive(&hunt);
	try_cases(&hunt, EXPECT_VALUES);
	after_required = count_alive(&hunt);
	try_cases(&hunt, EXPECT_EITHER);
	after_optional = count_alive(&hunt);
	for (size_t i = 0; i < ARRAY_SIZE(exemptions); i++)
		exempt(&hunt, &exemptions[i]);
	survivors = count_alive(&hunt);

	print_survivors(&hunt);
	printf("# mutation score: %zu of %zu mutants of %zu fields, in %zu verdicts\n",
	       total - after_optional, total - after_optional + survivors, fields, hunt.verdicts);
	printf("# %zu are caught only by files that a decoder may refuse; %zu more are exempt\n",
	       after_required - after_optional, after_optional - survivors);
	arena_release(&hunt.arena);
	free(hunt.fields);
	assert_int_equal(survivors, 0);
}

TEST(the_core_catches_every_dropped_or_exchanged_field)
{
	struct hunt hunt = { .fields = xcalloc(key_count(), sizeof(*hunt.fields)),
			     .only_core = true };
	size_t survivors;

	for (size_t i = 0; i < key_count(); i++)
		for (enum mutation mutation = DROPPED; mutation <= EXCHANGED; mutation++)
			hunt.fields[i].alive[mutation] = mutants_of(key_at(i), mutation);
	try_cases(&hunt, EXPECT_VALUES);
	try_cases(&hunt, EXPECT_EITHER);
	for (size_t i = 0; i < ARRAY_SIZE(exemptions); i++)
		if (exemptions[i].mutation == DROPPED || exemptions[i].mutation == EXCHANGED)
			exempt(&hunt, &exemptions[i]);
	survivors = count_alive(&hunt);
	print_survivors(&hunt);
	arena_release(&hunt.arena);
	free(hunt.fields);
	assert_int_equal(survivors, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_mutant_fails_some_case),
		cmocka_unit_test(the_core_catches_every_dropped_or_exchanged_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
