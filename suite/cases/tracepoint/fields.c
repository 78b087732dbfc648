/* Each sort of field that a payload can have, in the byte order and word size of its twin. */
#include "suite/cases/tracer.h"

enum {
	ROUNDS = 2
};

static void set_value(struct node sample, const char *name, uint64_t number)
{
	set(add_field(sample, name), "value", number);
}

static void set_values(struct node sample, const char *name, unsigned count, unsigned width,
		       unsigned round)
{
	struct node values = array_in(add_field(sample, name), "values");

	for (unsigned i = 0; i < count; i++)
		append(values, alternating(width + i, width, round));
}

static void set_string(struct node sample, const char *name, const char *text)
{
	set_text(add_field(sample, name), "text", "%s", text);
}

static void add_integers(struct tracer *tracer, bool is_signed)
{
	static const char *const names[] = { "byte", "half", "word", "quad" };

	if (is_signed)
		add_tracepoint(tracer, "demo", "signed_integers", 0,
			       DECLARE({ "s8", "byte" }, { "short", "half" }, { "int", "word" },
				       { "s64", "quad" }));
	else
		add_tracepoint(tracer, "demo", "unsigned_integers", 0,
			       DECLARE({ "u8", "byte" }, { "u16", "half" },
				       { "unsigned int", "word" }, { "u64", "quad" }));
	add_tracing_data(tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(tracer, 0);

		for (unsigned i = 0; i < ARRAY_SIZE(names); i++)
			set_value(sample, names[i], alternating(i, 8U << i, round));
	}
}

static void build_unsigned(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_tracing(listing, storage, "sample.fields.value",
			      "Each field is swapped at its own size of 1, 2, 4 or 8 bytes");

	add_integers(&tracer, false);
}

static void build_signed(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(listing, storage, "sample.fields.value",
					     "A signed field is extended after it is swapped");

	add_integers(&tracer, true);
}

static void build_longs(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_tracing(listing, storage, "sample.fields.value",
			      "Longs and pointers have the size that their description gives");

	add_tracepoint(&tracer, "demo", "longs", 0,
		       DECLARE({ "int", "order" }, { "unsigned long", "call_site" },
			       { "const void *", "ptr" }, { "long", "ret" },
			       { "size_t", "bytes" }));
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);

		set_value(sample, "order", alternating(0, 32, round));
		set_value(sample, "call_site", alternating(1, tracer.word, round));
		set_value(sample, "ptr", alternating(2, tracer.word, round));
		set_value(sample, "ret", alternating(3, tracer.word, round));
		set_value(sample, "bytes", alternating(4, tracer.word, round));
	}
}

static void build_arrays(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(listing, storage, "sample.fields.values",
					     "An array is swapped element by element");

	add_tracepoint(&tracer, "demo", "arrays", 0,
		       DECLARE({ "u8[4]", "octets" }, { "u16[4]", "ports" }, { "int[3]", "deltas" },
			       { "u64[2]", "totals" }, { "unsigned long[6]", "args" }));
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);

		set_values(sample, "octets", 4, 8, round);
		set_values(sample, "ports", 4, 16, round);
		set_values(sample, "deltas", 3, 32, round);
		set_values(sample, "totals", 2, 64, round);
		set_values(sample, "args", 6, tracer.word, round);
	}
}

static void build_strings(struct listing *listing, uint64_t storage)
{
	static const char *const comms[] = { "kworker/3:1H", "fifteen-letters", "" };
	struct tracer tracer =
		begin_tracing(listing, storage, "sample.fields.text",
			      "Text is never swapped, even where it has the size of an integer");

	add_tracepoint(&tracer, "demo", "strings", 0,
		       DECLARE({ "char[16]", "comm" }, { "char[8]", "rwbs" }, { "char[4]", "tag" },
			       { "int", "after" }));
	add_tracing_data(&tracer);
	for (unsigned i = 0; i < ARRAY_SIZE(comms); i++) {
		struct node sample = add_hit(&tracer, 0);

		set_string(sample, "comm", comms[i]);
		set_string(sample, "rwbs", i ? "FWFSMAE" : "RA");
		set_string(sample, "tag", "abc");
		set_value(sample, "after", marker(i, 32));
	}
}

static void add_dynamic_strings(struct tracer *tracer, const char *type)
{
	static const char *const paths[] = { "/usr/libexec/demo/helper", "", "/a" };

	add_tracepoint(tracer, "demo", "dynamic_strings", 0,
		       DECLARE({ type, "filename" }, { "pid_t", "pid" }, { type, "interpreter" }));
	add_tracing_data(tracer);
	for (unsigned i = 0; i < ARRAY_SIZE(paths); i++) {
		struct node sample = add_hit(tracer, 0);

		set_string(sample, "filename", paths[i]);
		set_value(sample, "pid", marker(i, 32) >> 9);
		set_string(sample, "interpreter", "/bin/sh");
	}
}

static void build_data_loc(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(
		listing, storage, "sample.fields.text",
		"A __data_loc is one u32, whose low half is the offset in either order");

	add_dynamic_strings(&tracer, "__data_loc char[]");
}

static void build_rel_loc(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(listing, storage, "sample.fields.text",
					     "A __rel_loc counts its offset from its own end");

	add_dynamic_strings(&tracer, "__rel_loc char[]");
}

static void build_dynamic_arrays(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_tracing(listing, storage, "sample.fields.values",
			      "Only the type of a dynamic array tells the size of its elements");

	add_tracepoint(&tracer, "demo", "dynamic_arrays", 0,
		       DECLARE({ "__data_loc unsigned long[]", "frames" },
			       { "__data_loc u32[]", "words" }, { "__data_loc u16[]", "halves" },
			       { "__data_loc u8[]", "octets" }));
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);

		set_values(sample, "frames", 2 + round, tracer.word, round);
		set_values(sample, "words", 3 - round, 32, round);
		set_values(sample, "halves", 2, 16, round);
		set_values(sample, "octets", 5 * round, 8, round);
	}
}

static void build_network_order(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_tracing(listing, storage, "sample.fields.bytes",
			      "A __be32 or a __le64 has the same bytes on every machine");

	add_tracepoint(
		&tracer, "demo", "packet", 0,
		DECLARE({ "__be32", "address" }, { "u32", "length" }, { "__le64", "sector" }));
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);
		uint8_t bytes[8];

		store_u64(bytes, alternating(0, 64, round), ORDER_BE);
		set_bytes(add_field(sample, "address"), "bytes", (struct span){ bytes + 4, 4 });
		set_value(sample, "length", alternating(1, 32, round));
		set_bytes(add_field(sample, "sector"), "bytes", (struct span){ bytes, 8 });
	}
}

/* The longs fill the payload, so that its padding adds no element. */
static void build_open_ended(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(
		listing, storage, "sample.fields.values",
		"An array of size 0 has as many elements as fit in the rest of the payload");
	struct node description =
		add_tracepoint(&tracer, "demo", "stack", 0,
			       DECLARE({ "int", "depth" }, { "unsigned long[]", "callers" }));

	set((struct node){ description.arena, array_in(description, "fields").value->last }, "size",
	    0);
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);

		set_value(sample, "depth", 2 + 2 * round);
		set_values(sample, "callers", 2 + 2 * round, tracer.word, round);
	}
}

static void build_unknown_elements(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(
		listing, storage, "sample.fields.bytes",
		"A dynamic array of a type that only the kernel knows can be located, but not swapped");

	add_tracepoint(&tracer, "demo", "volumes", 0,
		       DECLARE({ "__data_loc uuid_t[]", "ids" }, { "u32", "after" }));
	add_tracing_data(&tracer);
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct node sample = add_hit(&tracer, 0);

		set_counting_bytes(add_field(sample, "ids"), "bytes", (size_t)16 << round, 0xa1);
		set_value(sample, "after", marker(round, 32));
	}
}

void register_tracepoint_fields(struct registry *registry)
{
	add_case(registry, build_unsigned, IN_FILE, "tracepoint/unsigned");
	add_case(registry, build_signed, IN_FILE, "tracepoint/signed");
	add_case(registry, build_signed, WORD_32, "tracepoint/signed-32");
	add_case(registry, build_longs, IN_FILE, "tracepoint/longs");
	add_case(registry, build_longs, WORD_32, "tracepoint/longs-32");
	add_case(registry, build_arrays, IN_FILE, "tracepoint/arrays");
	add_case(registry, build_arrays, WORD_32, "tracepoint/arrays-32");
	add_case(registry, build_strings, IN_FILE, "tracepoint/strings");
	add_case(registry, build_data_loc, IN_FILE, "tracepoint/data-loc");
	add_case(registry, build_rel_loc, IN_FILE, "tracepoint/rel-loc");
	add_case(registry, build_dynamic_arrays, IN_FILE, "tracepoint/dynamic-arrays");
	add_case(registry, build_dynamic_arrays, WORD_32, "tracepoint/dynamic-arrays-32");
	add_case(registry, build_network_order, IN_FILE, "tracepoint/fixed-order");
	add_case(registry, build_open_ended, IN_FILE, "tracepoint/open-ended-array");
	add_case(registry, build_open_ended, WORD_32, "tracepoint/open-ended-array-32");
	add_case(registry, build_unknown_elements, IN_FILE, "tracepoint/unknown-elements");
}
