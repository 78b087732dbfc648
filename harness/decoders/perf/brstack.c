/* `perf script -F brstack`, in every generation: from/to/pred/tx/abort/cycles[/type[/spec]] */
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

enum {
	TYPE_IRQ = 12,
	TYPE_EXTENDED = 15,
	FIRST_ARCH_TYPE = 3,
};

static const char *const type_names[] = {
	"",	  "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",	"SYSCALL",
	"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX",
};

static const char *const new_type_names[] = {
	"FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5",
};

/* What a perf built for arm64 calls ARCH_1 and onwards. */
static const char *const arm64_names[] = {
	"ARM64_FIQ", "ARM64_DEBUG_HALT", "ARM64_DEBUG_EXIT", "ARM64_DEBUG_INST", "ARM64_DEBUG_DATA",
};

static const char *const spec_names[] = {
	"-",
	"SPEC_WRONG_PATH",
	"NON_SPEC_CORRECT_PATH",
	"SPEC_CORRECT_PATH",
};

static void add_index(struct arena *arena, struct value *branch, const char *key, int index)
{
	if (index >= 0)
		value_add_number(arena, branch, key, (uint64_t)index);
}

/*
 * Any other name, such as "(null)", is that of a value which had none in 6.1. A perf that prints
 * spec names all types, and an earlier one at least those up to IRQ.
 */
static void set_unnamed_type(bool has_spec, struct arena *arena, struct value *branch)
{
	if (has_spec) {
		set_number(arena, branch, "type", TYPE_EXTENDED);
		set_range(arena, branch, "new_type", ARRAY_SIZE(new_type_names), UINT64_MAX);
	} else {
		set_range(arena, branch, "type", TYPE_IRQ + 1, TYPE_EXTENDED);
	}
}

static void read_type(struct span name, bool has_spec, struct arena *arena, struct value *branch)
{
	int type = span_is(name, "-") ? 0 : index_of(name, type_names, ARRAY_SIZE(type_names));
	int new_type = index_of(name, new_type_names, ARRAY_SIZE(new_type_names));
	int arm64_type = index_of(name, arm64_names, ARRAY_SIZE(arm64_names));

	if (arm64_type >= 0)
		new_type = FIRST_ARCH_TYPE + arm64_type;
	if (type < 0 && new_type < 0)
		set_unnamed_type(has_spec, arena, branch);
	add_index(arena, branch, "type", new_type >= 0 ? TYPE_EXTENDED : type);
	add_index(arena, branch, "new_type", new_type);
}

/* P hides mispred. So does N, beside which M means only "not P". */
static bool read_prediction(struct span word, struct arena *arena, struct value *branch)
{
	bool predicted = span_is(word, "P") || span_is(word, "PN");

	if (span_is(word, "M") || span_is(word, "-"))
		value_add_number(arena, branch, "mispred", span_is(word, "M"));
	else if (!predicted && !span_is(word, "MN"))
		return false;
	value_add_number(arena, branch, "predicted", predicted);
	value_add_number(arena, branch, "not_taken", span_is(word, "PN") || span_is(word, "MN"));
	return true;
}

static bool read_letter(struct span word, const char *letter, const char *key, struct arena *arena,
			struct value *branch)
{
	value_add_number(arena, branch, key, span_is(word, letter));
	return span_is(word, letter) || span_is(word, "-");
}

static bool read_entry(struct span word, struct arena *arena, struct value *branch)
{
	struct span type;
	int spec;

	if (!scan(&word, "{from:x}/{to:x}/", arena, branch) ||
	    !read_prediction(next_piece(&word, "/"), arena, branch) ||
	    !read_letter(next_piece(&word, "/"), "X", "in_tx", arena, branch) ||
	    !read_letter(next_piece(&word, "/"), "A", "abort", arena, branch) ||
	    !scan(&word, "{cycles:d}", arena, branch))
		return false;
	if (!consume(&word, "/"))
		return !word.size;
	type = next_piece(&word, "/");
	read_type(type, word.size, arena, branch);
	if (!word.size)
		return true;
	spec = index_of(next_piece(&word, "/"), spec_names, ARRAY_SIZE(spec_names));
	add_index(arena, branch, "spec", spec);
	return spec >= 0;
}

bool is_brstack_line(struct span line)
{
	while (line.size)
		if (starts_with(next_piece(&line, " "), "0x{:x}/0x{:x}/"))
			return true;
	return false;
}

bool parse_brstack(struct span line, struct arena *arena, struct value *branches)
{
	for_each_piece(word, line, " ") {
		if (starts_with(word, "0x{:x}/0x{:x}/") &&
		    !read_entry(word, arena, value_add(arena, branches, NULL, VALUE_OBJECT)))
			return false;
	}
	return true;
}
