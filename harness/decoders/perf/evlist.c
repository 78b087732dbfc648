/* Attrs as perf prints them: "cycles: size: 112, sample_type: IP|TID, precise_ip: 2". */
#include "generators/format/keys.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

/* Each is in the order of the bits. */
static const char *const sample_type_names[] = {
	"IP",
	"TID",
	"TIME",
	"ADDR",
	"READ",
	"CALLCHAIN",
	"ID",
	"CPU",
	"PERIOD",
	"STREAM_ID",
	"RAW",
	"BRANCH_STACK",
	"REGS_USER",
	"STACK_USER",
	"WEIGHT",
	"DATA_SRC",
	"IDENTIFIER",
	"TRANSACTION",
	"REGS_INTR",
	"PHYS_ADDR",
	"AUX",
	"CGROUP",
	"DATA_PAGE_SIZE",
	"CODE_PAGE_SIZE",
	"WEIGHT_STRUCT",
};

static const char *const read_format_names[] = {
	"TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID", "GROUP", "LOST",
};

static const char *const branch_type_names[] = {
	"USER",	    "KERNEL",	 "HV",	      "ANY",	  "ANY_CALL",	"ANY_RETURN", "IND_CALL",
	"ABORT_TX", "IN_TX",	 "NO_TX",     "COND",	  "CALL_STACK", "IND_JUMP",   "CALL",
	"NO_FLAGS", "NO_CYCLES", "TYPE_SAVE", "HW_INDEX", "PRIV_SAVE",	"COUNTERS",
};

static const char *const aux_action_names[] = { "aux_start_paused", "aux_pause", "aux_resume" };

static const struct named_bits {
	const char *key;
	const char *const *names;
	size_t count;
} masks[] = {
	{ "sample_type", sample_type_names, ARRAY_SIZE(sample_type_names) },
	{ "read_format", read_format_names, ARRAY_SIZE(read_format_names) },
	{ "branch_sample_type", branch_type_names, ARRAY_SIZE(branch_type_names) },
	{ "aux_action", NULL, 0 }, /* printed as a member for each bit */
};

static const struct named_bits *find_mask(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(masks); i++)
		if (!strcmp(masks[i].key, key))
			return &masks[i];
	return NULL;
}

bool attr_prints_bit_names(const char *key)
{
	return find_mask(key);
}

/* When it can name no bit, perf prints the previous member's value again. */
static uint64_t read_mask(const struct named_bits *mask, struct span text, struct span previous)
{
	bool repeated = span_equal(text, previous);
	uint64_t bits = 0;

	while (text.size) {
		int bit = index_of(next_piece(&text, "|"), mask->names, mask->count);

		if (bit >= 0)
			bits |= UINT64_C(1) << bit;
		else if (repeated)
			return 0;
	}
	return bits;
}

/* A union is "{ first, second }", and goes by its first member. */
static bool take_name(struct span *text, const char *equals, struct span *name)
{
	bool is_union = consume(text, "{ ");

	*name = next_piece(text, is_union ? ", " : equals);
	if (is_union && !(consume(text, "{:s} }") && consume(text, equals)))
		return false;
	for (size_t i = 0; i < name->size; i++)
		if (!name->bytes[i] ||
		    !strchr("abcdefghijklmnopqrstuvwxyz0123456789_", name->bytes[i]))
			return false;
	return name->size;
}

/* The value without the remark in parentheses that may follow it. */
static struct span take_value(struct span *text)
{
	struct span rest = *text, value = next_piece(text, ", "), tail = value;

	if (!consume(&tail, "{:x} ("))
		return value;
	next_piece(&rest, "), ");
	*text = rest;
	return next_piece(&value, " (");
}

static bool add_member(struct arena *arena, struct value *attr, struct span name, struct span value,
		       struct span previous)
{
	const char *key = arena_copy(arena, name.bytes, name.size);
	int action = index_of(name, aux_action_names, ARRAY_SIZE(aux_action_names));
	const struct named_bits *mask = find_mask(key);

	if (action >= 0)
		set_number(arena, attr, "aux_action",
			   value_number_of(attr, "aux_action") | UINT64_C(1) << action);
	else if (mask)
		value_add_number(arena, attr, key, read_mask(mask, value, previous));
	else if (scan(&value, starts_with(value, "0x") ? "{n:x}$" : "{n:d}$", arena, attr))
		attr->last->key = key;
	else
		return !key_child(key_find("attr"), key); /* a later perf may print anything else */
	return true;
}

bool parse_attr(struct span text, const char *equals, struct arena *arena, struct value *attr)
{
	struct span name, value, previous = { 0 };

	do {
		if (!take_name(&text, equals, &name))
			return false;
		value = take_value(&text);
		if (!add_member(arena, attr, name, value, previous))
			return false;
		previous = value;
	} while (text.size);
	return true;
}

/* An event's name may hold anything, so the members start at the last place where they can. */
void parse_evlist_line(struct span line, struct listing *attrs)
{
	static const char *const openings[] = {
		"{name:S}: type: ",	     "{name:S}: size: ",	"{name:S}: config: ",
		"{name:S}: { sample_period", "{name:S}: sample_type: ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++) {
		struct value *attr = value_new_line(&attrs->arena, "attr");
		struct span rest = line;
		size_t start;

		if (!scan(&rest, openings[i], &attrs->arena, attr))
			continue;
		start = attr->last->span.size + strlen(": ");
		rest = (struct span){ line.bytes + start, line.size - start };
		if (parse_attr(rest, ": ", &attrs->arena, attr))
			overlay(&attrs->arena, listing_add(attrs, "attr"), attr);
		return;
	}
}

void complete_attr(struct arena *arena, struct value *attr, const struct value *vocabulary)
{
	for_each_key(key, key_find("attr")) {
		const struct value *known = value_member(vocabulary, key->name);
		const struct value *printed = value_member(attr, key->name);

		if (known && find_mask(key->name))
			set_bits(arena, attr, key->name, value_number_of(attr, key->name),
				 known->number);
		else if (!printed)
			value_add(arena, attr, key->name, known ? VALUE_NUMBER : VALUE_NULL);
	}
}

struct common_bits common_bits_of(const struct listing *attrs, const char *key)
{
	struct common_bits common = { UINT64_MAX, 0 };

	if (!attrs->count)
		return (struct common_bits){ 0, UINT64_MAX };
	for (size_t i = 0; i < attrs->count; i++) {
		const struct value *member = value_member(attrs->lines[i], key);
		uint64_t bits = value_is(member, VALUE_OBJECT) ?
					value_number_of(member, "bits") :
					value_number_of(attrs->lines[i], key);

		common.all &= bits;
		common.any |= bits;
	}
	return common;
}
