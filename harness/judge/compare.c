#include "harness/judge/compare.h"

#include "generators/format/abi.h"
#include "generators/format/item.h"
#include "generators/format/payload_layout.h"

/* The comparison of one line. */
struct line_walk {
	struct comparison *comparison;
	const struct line *line;
	uint64_t ordinal;
	bool trying; /* only the counts are wanted */
	size_t differences, new_differences;
};

static void compare_value(struct line_walk *walk, const struct key_step *at,
			  const struct value *expected, const struct value *got);

static bool same_name(const char *a, const char *b)
{
	return a == b || !strcmp(a, b);
}

/* Members mostly come in the order of their keys, so each search starts after the last find. */
static const struct key *find_key(const struct key *parent, const char *name,
				  const struct key **hint)
{
	const struct key *key =
		*hint && same_name((*hint)->name, name) ? *hint : key_child(parent, name);

	if (key)
		*hint = key->next;
	return key;
}

static const struct value *find_member(const struct value *object, const char *name,
				       const struct value **hint)
{
	const struct value *member =
		*hint && same_name((*hint)->key, name) ? *hint : value_member(object, name);

	if (member)
		*hint = member->next;
	return member;
}

static void note_difference(struct line_walk *walk, const struct key_step *at,
			    const struct value *expected, const struct value *got)
{
	walk->differences++;
	walk->new_differences += !misses_have(&walk->comparison->misses, at->key);
	if (!walk->trying)
		misses_add(&walk->comparison->misses,
			   &(struct difference){ at, walk->line, expected, got });
}

void count_compared(struct comparison *comparison, const struct key *key)
{
	comparison->compared++;
	comparison->focus_compared += selection_of(comparison->focus, key) != UNSELECTED;
	sight_of_key(&comparison->sight, key)->compared = true;
}

static void note_compared(struct line_walk *walk, const struct key *key)
{
	if (!walk->trying)
		count_compared(walk->comparison, key);
}

bool is_watched(const struct comparison *comparison, const struct key *key)
{
	return selection_of(comparison->focus, key) || selection_of(comparison->declared, key);
}

/* `why` is for a declared field. */
static void note_unseen(struct comparison *comparison, const struct key *key,
			const struct value *value, enum unshown why)
{
	if (!key || !is_watched(comparison, key))
		return;
	for_each_value(child, value)
		note_unseen(comparison, child->key ? key_child(key, child->key) : key, child, why);
	if (why == UNSHOWN_PARTLY_PRINTED)
		sight_of_key(&comparison->sight, key)->partly_printed = true;
	else
		sight_of_key(&comparison->sight, key)->unprinted++;
	if (value_first(value))
		return;
	if (!selection_of(&comparison->sight.unseen, key))
		selection_mark(&comparison->sight.unseen, key, SELECTED);
	if (!comparison->unseen_because && selection_of(comparison->focus, key))
		comparison->unseen_because =
			selection_of(comparison->shows, key) ? why : UNSHOWN_UNDECLARED;
}

static void pass_over(const struct line_walk *walk, const struct key_step *at,
		      const struct value *expected, enum unshown why)
{
	struct comparison *comparison = walk->comparison;
	bool is_empty = expected->type == VALUE_ARRAY && !expected->first;

	if (walk->trying || comparison->may_omit)
		return;
	note_unseen(comparison, at->key, expected, why);
	if (selection_of(comparison->shows, at->key) && !is_empty &&
	    !feature_is_irregular(walk->line))
		misses_add(&comparison->sight.omissions,
			   &(struct difference){ at, walk->line, expected, NULL });
}

/*
 * Respells a loose value as the expected one is spelled, so that neither a report
 * nor a digest depends on how a decoder writes numbers.
 */
static bool respell(const struct key *key, const struct value *expected, const struct value *got,
		    struct arena *scratch, struct value *exact)
{
	*exact = (struct value){ .type = expected->type, .place = expected->place };
	if (expected->type == VALUE_TEXT)
		return value_to_text(got, scratch, &exact->span);
	if (expected->type == VALUE_BYTES)
		return value_to_bytes(got, scratch, &exact->span);
	return value_to_number(got, key->width, &exact->number) == NUMBER_OK ||
	       value_to_number(got, 64, &exact->number) == NUMBER_OK;
}

static size_t innermost_index(const struct key_step *at)
{
	while (at->outer && !at->indexed)
		at = at->outer;
	return at->outer ? (size_t)at->index : 0;
}

static void observe(const struct line_walk *walk, const struct key_step *at,
		    const struct value *expected, const struct value *answer, bool right,
		    uint64_t hidden)
{
	static const struct value silence = { .span = { 0 } };
	const struct value *got = answer ? answer : &silence;
	bool number = expected->type == VALUE_NUMBER;
	/* With a member left out, gcc clears it all first: a fifth of a large file's time. */
	const struct observation seen = {
		.field = at->key,
		.right = right,
		.line = walk->line->bytes,
		.ordinal = walk->ordinal,
		.line_serial = walk->comparison->lines,
		.element = innermost_index(at),
		.place = expected->place,
		.expected = number ? expected->number : 0,
		.got = number ? got->number : 0,
		.hidden = hidden,
		.expected_bytes = number ? (struct span){ 0 } : expected->span,
		.got_bytes = number ? (struct span){ 0 } : got->span,
		.answered = answer != NULL,
	};

	walk->comparison->observe(walk->comparison->observer_context, &seen);
}

/* The ABI says that an attr's size of 0 stands for 64, so a decoder may show either. */
static bool means_the_same(const struct key *key, uint64_t expected, uint64_t got)
{
	return got == expected ||
	       (!expected && got == ATTR_SIZE_FIRST && !strcmp(key->name, "size") &&
		!strcmp(key->parent->name, "attr"));
}

static void compare_leaf(struct line_walk *walk, const struct key_step *at,
			 const struct value *expected, const struct value *got)
{
	const struct value *answer = expected;
	struct value exact;
	bool right = true;

	if (got != expected) {
		answer = respell(at->key, expected, got, walk->comparison->scratch, &exact) ?
				 &exact :
				 NULL;
		right = answer &&
			(expected->type == VALUE_NUMBER ?
				 means_the_same(at->key, expected->number, answer->number) :
				 span_equal(answer->span, expected->span));
	}
	note_compared(walk, at->key);
	if (!right)
		note_difference(walk, at, expected, answer ? answer : got);
	if (walk->comparison->observe && !walk->trying)
		observe(walk, at, expected, answer, right, 0);
}

/* A tool that prints only some bits of a number, or rounds it: see decoder.h. */
static void compare_partial(struct line_walk *walk, const struct key_step *at,
			    const struct value *expected, const struct value *got)
{
	uint64_t number = expected->number, mask = value_number_of(got, "mask");
	uint64_t bits = value_number_of(got, "bits");
	bool masked = mask != 0;

	if (masked ? (number & mask) != bits :
		     number < value_number_of(got, "least") ||
			     number > value_number_of(got, "most")) {
		struct value answer = { .type = VALUE_NUMBER, .place = expected->place };

		answer.number = value_number_of(got, masked ? "bits" : "least");
		note_compared(walk, at->key);
		note_difference(walk, at, expected, &answer);
	} else if (masked && !(number & ~mask)) {
		note_compared(walk, at->key);
	} else {
		bool is_any = !masked && !value_number_of(got, "least") &&
			      value_number_of(got, "most") == UINT64_MAX;

		pass_over(walk, at, expected,
			  is_any ? UNSHOWN_NOT_PRINTED : UNSHOWN_PARTLY_PRINTED);
	}
	if (masked && walk->comparison->observe && !walk->trying)
		observe(walk, at, expected, &(struct value){ .number = bits },
			(number & mask) == bits, ~mask);
}

static void compare_array(struct line_walk *walk, const struct key_step *at,
			  const struct value *expected, const struct value *got)
{
	const struct value *wanted = expected->first, *given = value_first(got);
	struct key_step element = { at->outer, at->key, true, 0 };

	/* That it is empty is the one thing to be known about an empty array. */
	if (!wanted)
		note_compared(walk, at->key);
	if (got != expected && value_count(got) != value_count(expected))
		note_difference(walk, at, expected, got);
	else if (!walk->trying)
		sight_of_key(&walk->comparison->sight, at->key)->partly_printed = true;
	for (; wanted && given; wanted = wanted->next, given = given->next, element.index++)
		compare_value(walk, &element, wanted, given);
}

static bool is_nonzero(const struct key *key, const struct value *got)
{
	uint64_t number;

	return key->type == VALUE_NUMBER && value_to_number(got, 64, &number) == NUMBER_OK &&
	       number;
}

/* A decoder may know a layout for a payload that we list only as bytes. */
static bool is_payload(const struct value *line, const struct value *member)
{
	const struct payload_layout *layout = payload_layout_of_line(line);

	return layout && !strcmp(layout->key, member->key);
}

/*
 * A surplus scalar is harmless, since many decoders print a default, but surplus elements are not.
 * Nor is a member past an attr's size: the ABI makes it zero, so any other value was read from
 * what follows the attr. An adapter reports a tool's whole struct, which the tool may never use.
 * The bytes of a tail may be members that only the decoder knows.
 */
static void look_for_surplus(struct line_walk *walk, const struct key_step *at,
			     const struct value *expected, const struct value *got)
{
	bool in_attr = !walk->comparison->adapted && !strcmp(at->key->name, "attr") &&
		       !value_member(expected, "tail");

	for_each_value(member, got) {
		struct key_step step = { .outer = at };

		if ((!in_attr && !value_first(member)) || value_member(expected, member->key))
			continue;
		step.key = key_child(at->key, member->key);
		if (!step.key || !selection_of(walk->comparison->shows, step.key) ||
		    is_payload(got, member))
			continue;
		if (step.key->array ? member->type == VALUE_ARRAY && member->first :
				      in_attr && is_nonzero(step.key, member))
			note_difference(walk, &step, NULL, member);
		else if (!step.key->array && member->type == VALUE_OBJECT)
			look_for_surplus(walk, &step, NULL, member);
	}
}

/* A decoder that does not know not_taken has that bit in `reserved`, like the kernel's header. */
static bool means_kernel_reserved(const struct value *member, const struct value *given,
				  const struct value *branch)
{
	return given && given != member &&
	       member->place.width == branch_flag_width(BRANCH_RESERVED) &&
	       !strcmp(member->key, "reserved") && !value_member(branch, "not_taken");
}

static void compare_object(struct line_walk *walk, const struct key_step *at,
			   const struct value *expected, const struct value *got)
{
	const struct value *next_member = value_first(got);
	const struct key *next_key = at->key->first;

	for_each_value(member, expected) {
		struct key_step step = { at, find_key(at->key, member->key, &next_key), false, 0 };
		const struct value *given = find_member(got, member->key, &next_member);

		/* "kind" and a feature's "name" have no key: they chose the line. */
		if (step.key && means_kernel_reserved(member, given, got)) {
			struct value wide = branch_widen_reserved(expected);

			compare_value(walk, &step, &wide, given);
		} else if (step.key) {
			compare_value(walk, &step, member, given);
		}
	}
	if (got != expected)
		look_for_surplus(walk, at, expected, got);
}

/* A tool that shows a value in several ways is held to the first that is wrong: see decoder.h. */
static const struct value *worst_view(const struct line_walk *walk, const struct key_step *at,
				      const struct value *expected, const struct value *views)
{
	for_each_value(view, views) {
		struct line_walk trial = { walk->comparison, walk->line, .trying = true };

		compare_value(&trial, at, expected, view);
		if (trial.differences)
			return view;
	}
	return value_first(views);
}

static void compare_value(struct line_walk *walk, const struct key_step *at,
			  const struct value *expected, const struct value *got)
{
	struct comparison *comparison = walk->comparison;
	enum selected shown = selection_of(comparison->shows, at->key);

	if (expected->type < VALUE_ARRAY && value_is(got, VALUE_OBJECT) && comparison->adapted &&
	    value_member(got, "views"))
		got = worst_view(walk, at, expected, value_member(got, "views"));
	if (!shown || (shown < SELECTED && value_is(got, VALUE_NULL)) ||
	    (!got && (comparison->may_omit || shown == SELECTED_IF_PRINTED))) {
		pass_over(walk, at, expected, UNSHOWN_NOT_PRINTED);
	} else if (comparison->adapted && expected->type == VALUE_NUMBER &&
		   (value_member(got, "mask") || value_member(got, "most"))) {
		compare_partial(walk, at, expected, got);
	} else if (expected->type != VALUE_ARRAY && expected->type != VALUE_OBJECT) {
		compare_leaf(walk, at, expected, got);
	} else if (got && got->type != expected->type) {
		note_difference(walk, at, expected, got);
	} else if (expected->type == VALUE_ARRAY) {
		compare_array(walk, at, expected, got);
	} else {
		compare_object(walk, at, expected, got);
	}
}

void compare_line(struct comparison *comparison, const struct key_step *at,
		  const struct line *expected, const struct value *got)
{
	struct line_walk walk = { .comparison = comparison,
				  .line = expected,
				  .ordinal = at->index };

	comparison->lines++;
	compare_object(&walk, at, expected->value, got);
}

static struct line_walk try_line(struct comparison *comparison, const struct key_step *at,
				 const struct line *expected, const struct value *got)
{
	struct line_walk walk = { .comparison = comparison, .line = expected, .trying = true };

	compare_object(&walk, at, expected->value, got);
	return walk;
}

bool line_agrees(struct comparison *comparison, const struct key_step *at,
		 const struct line *expected, const struct value *got)
{
	return !try_line(comparison, at, expected, got).differences;
}

size_t count_new_differences(struct comparison *comparison, const struct key_step *at,
			     const struct line *expected, const struct value *got)
{
	return try_line(comparison, at, expected, got).new_differences;
}

void pass_over_line(struct comparison *comparison, const struct key_step *at,
		    const struct line *expected)
{
	pass_over(&(struct line_walk){ .comparison = comparison, .line = expected }, at,
		  expected->value, UNSHOWN_NOT_PRINTED);
}
