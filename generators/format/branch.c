/*
 * A branch stack: nr, hw_idx if the event asks for it, nr entries, and then nr
 * counter words if any member of the event's group counts.
 */
#include "generators/format/branch.h"

#include <inttypes.h>

#include "generators/format/branch_entry.h"
#include "generators/format/layouts.h"

enum {
	COUNTER_WORD_SIZE = 8
};

const char *branch_flag_name(enum branch_flag flag)
{
	return branch_flag_fields[flag].key;
}

unsigned branch_flag_width(enum branch_flag flag)
{
	return branch_flag_fields[flag].width;
}

/* Not a C bitfield: slot 0 is the word's lowest bits in either byte order. */
uint64_t branch_counter(uint64_t counter_word, struct counter_geometry geometry, unsigned slot)
{
	return counter_word >> slot * geometry.width & low_bits(geometry.width);
}

void branch_stack_get(const struct branch_stack *stack, size_t index, struct branch *branch)
{
	const uint8_t *entry = stack->entries + index * BRANCH_ENTRY_SIZE;
	enum byte_order order = stack->order;

	if (order == ORDER_BE)
		branch_unpack(entry, ORDER_BE, branch);
	else
		branch_unpack(entry, ORDER_LE, branch);
	branch->counter_word = 0;
	if (stack->counter_words)
		branch->counter_word =
			load_u64(stack->counter_words + index * COUNTER_WORD_SIZE, order);
}

struct value branch_widen_reserved(const struct value *branch)
{
	const struct value *flag = value_member(branch, "not_taken");
	struct value wide = *value_member(branch, "reserved");

	if (flag->place.shift < wide.place.shift) {
		wide.number = wide.number << 1 | flag->number;
		wide.place.shift--;
	} else {
		wide.number |= flag->number << wide.place.width;
	}
	wide.place.width++;
	return wide;
}

/*
 * A listing from before not_taken was a key gives little-endian bits 33 to 63 as `reserved`.
 * So the word is made as little-endian has it, and then its fields are moved.
 */
static uint64_t code_earlier_flag_word(struct codec *codec)
{
	uint64_t word = 0;
	unsigned before = 0;

	for (enum branch_flag flag = 0; flag < BRANCH_NOT_TAKEN; flag++) {
		word |= given_number(codec, branch_flag_name(flag), branch_flag_width(flag))
			<< before;
		before += branch_flag_width(flag);
	}
	word |= given_number(codec, "reserved", 64 - before) << before;
	return code_derived(
		codec, "reserved", 8,
		move_bitfields(&branch_flag_word, word, ORDER_LE, codec->encoding.order));
}

static void code_flags(struct codec *codec)
{
	uint32_t offset = (uint32_t)codec->at;

	list_bitfields(codec, &branch_flag_word, offset,
		       reading(codec) || given_peek(codec, "not_taken") ?
			       code_packed_word(codec, &branch_flag_word) :
			       code_earlier_flag_word(codec));
}

static const struct field *const entry_fields =
	FIELDS(U64("from"), U64("to"), FUNCTION(code_flags));

/* Inline, so that each direction gets a loop with no test of the order in it. */
static inline void reorder_entries(const uint8_t *in, uint8_t *out, size_t count,
				   enum byte_order from, enum byte_order to)
{
	for (; count--; in += BRANCH_ENTRY_SIZE, out += BRANCH_ENTRY_SIZE) {
		uint64_t flags = load_u64(in + BRANCH_FLAGS_OFFSET, from);

		store_u64(out, load_u64(in, from), to);
		store_u64(out + BRANCH_TO_OFFSET, load_u64(in + BRANCH_TO_OFFSET, from), to);
		store_u64(out + BRANCH_FLAGS_OFFSET,
			  move_bitfields(&branch_flag_word, flags, from, to), to);
	}
}

/* Entries are most of a large recording, so without a tree they get a loop of their own. */
static void pass_entries(struct codec *codec, size_t count)
{
	size_t start = codec->at;
	const uint8_t *in =
		code_raw(codec, "branches", count * BRANCH_ENTRY_SIZE, (struct span){ 0 });

	if (!in || !codec->copy || codec->encoding.order == codec->target.order)
		return;
	if (codec->target.order == ORDER_BE)
		reorder_entries(in, codec->copy + start, count, ORDER_LE, ORDER_BE);
	else
		reorder_entries(in, codec->copy + start, count, ORDER_BE, ORDER_LE);
}

static uint64_t given_counter_word(struct codec *codec, struct counter_geometry geometry)
{
	bool raw = given_peek(codec, "counter_word");
	uint64_t word = given_number(codec, "counter_word", 64), packed = 0;
	struct value *made = codec->frame->made;

	if (!given_peek(codec, "counters"))
		return word;
	if (!geometry.count)
		codec_fail(codec, CODEC_IMPOSSIBLE, "counters",
			   "no capabilities give their number and width; use counter_word");
	/* They are listed later, from the word. */
	codec->frame->made = NULL;
	codec_enter_array(codec, "counters", geometry.count);
	for (unsigned slot = 0; slot < geometry.count; slot++)
		packed |= given_number(codec, NULL, geometry.width) << slot * geometry.width;
	codec_leave(codec);
	codec->frame->made = made;
	if (raw && packed != (word & low_bits(geometry.count * geometry.width)))
		codec_fail(codec, CODEC_IMPOSSIBLE, "counters",
			   "they make 0x%" PRIx64 ", but counter_word is 0x%" PRIx64, packed, word);
	return raw ? word : packed;
}

static void code_counters(struct codec *codec)
{
	struct counter_geometry geometry = codec->recording->geometry;
	struct place place = { .offset = (uint32_t)codec->at,
			       .size = COUNTER_WORD_SIZE,
			       .width = 64 };
	uint64_t word = code_derived(codec, "counter_word", COUNTER_WORD_SIZE,
				     given_counter_word(codec, geometry));

	list_number(codec, "counter_word", word, place);
	if (!geometry.count || !codec->frame->made)
		return;
	codec_enter_array(codec, "counters", geometry.count);
	place.width = (uint8_t)geometry.width;
	for (unsigned slot = 0; slot < geometry.count; slot++) {
		place.shift = (uint8_t)(slot * geometry.width);
		list_number(codec, NULL, branch_counter(word, geometry, slot), place);
	}
	codec_leave(codec);
}

static void code_counter_words(struct codec *codec, size_t count)
{
	codec_reenter_array(codec, "branches", count);
	for (size_t i = 0; i < count && !codec->status; i++) {
		codec_enter_object(codec, NULL);
		code_counters(codec);
		codec_leave(codec);
	}
	codec_leave(codec);
}

void code_branch_stack(struct codec *codec)
{
	const struct event *event = codec->event;
	size_t count = code_count(codec, "branches", 8, BRANCH_ENTRY_SIZE);
	bool indexed = applies(codec, event->branch_sample_type & SAMPLE_BRANCH_HW_INDEX);
	bool bare = indexed && !count &&
		    (codec->bare_empty_stack || given_number(codec, "hw_idx_absent", 1));

	if (indexed && !bare)
		code_number(codec, "hw_idx", 8);
	codec->stack = (struct stack_place){ .offset = codec->at, .count = count };
	if (codec->frame->made)
		code_array(codec, "branches", count, entry_fields, 0);
	else
		pass_entries(codec, count);
	if (applies(codec, bare))
		list_number(codec, "hw_idx_absent", 1,
			    (struct place){ .width = 1, .gathered = true });
	if (applies(codec, event->counter_words)) {
		codec->stack.counters_offset = codec->at;
		code_counter_words(codec, count);
	}
}
