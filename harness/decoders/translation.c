#include "harness/decoders/translation.h"

#include <ctype.h>
#include <stdio.h>

#include "generators/base/text.h"
#include "harness/decoders/scan.h"

enum {
	LONGEST_EXCERPT = 30
};

static const struct rule plain_rule;

bool translation_fail(struct translation *translation, const char *cause, struct span text)
{
	AUTO_FREE char *excerpt = printable_excerpt(text, LONGEST_EXCERPT);

	if (!*translation->fault)
		snprintf(translation->fault, sizeof(translation->fault), "%s: '%s'", cause,
			 excerpt);
	return false;
}

void translation_emit(struct translation *translation, const struct value *line)
{
	translation->take_line(translation->context, line);
}

static bool find_word(const char *words, struct span word, uint64_t *index)
{
	struct span rest = span_of_string(words ? words : "");

	for (*index = 0; rest.size; ++*index)
		if (span_equal(next_piece(&rest, " "), word))
			return true;
	return false;
}

static bool read_term(struct span term, const struct rule *rule, uint64_t *number)
{
	bool negative;

	if (find_word(rule->values, term, number) || find_word("false true", term, number))
		return true;
	if (find_word(rule->bits, term, number)) {
		*number = UINT64_C(1) << *number;
		return true;
	}
	if (term.size && term.bytes[term.size - 1] == ')') {
		term.size--;
		next_piece(&term, "(");
	}
	negative = consume(&term, "-");
	if (!scan_number(&term, starts_with(term, "0x") ? 16 : 10, number))
		return false;
	*number = negative ? -*number : *number;
	return !term.size;
}

bool translate_number(struct translation *translation, const struct value *source,
		      const struct rule *rule, uint64_t *number)
{
	struct span rest;

	*number = 0;
	if (!value_is(source, VALUE_TEXT))
		return translation_fail(translation, "no number for",
					span_of_string(rule->from ? rule->from : "a field"));
	rest = source->span;
	do {
		uint64_t term;

		if (!read_term(next_piece(&rest, "|"), rule, &term))
			return translation_fail(translation, "not a number", source->span);
		*number |= term;
	} while (rest.size);
	return true;
}

static bool same_but_for_style(const char *theirs, const char *ours)
{
	for (;; theirs++, ours++) {
		theirs += strspn(theirs, "_");
		ours += strspn(ours, "_");
		if (tolower((unsigned char)*theirs) != *ours)
			return false;
		if (!*ours)
			return true;
	}
}

static const struct key *key_below(const struct key *key, const char *path)
{
	struct span rest = span_of_string(path);

	while (key && rest.size) {
		struct span name = next_piece(&rest, ".");

		for (key = key->first; key && !span_is(name, key->name);)
			key = key->next;
	}
	return key;
}

static const struct key *find_target(const struct rule *rules, const char *name,
				     const struct key *parent, const struct rule **rule)
{
	for (*rule = rules; (*rule)->from; ++*rule) {
		const struct key *key =
			strcmp((*rule)->from, name) ? NULL : key_below(parent, (*rule)->to);

		if (key)
			return key;
	}
	*rule = &plain_rule;
	for_each_key(key, parent)
		if (same_but_for_style(name, key->name))
			return key;
	return NULL;
}

static void add_bits(struct arena *arena, struct value *object, const char *key,
		     const struct rule *rule, uint64_t number)
{
	const struct value *known = value_member(object, key);
	uint64_t mask = low_bits(rule->width) << rule->shift;

	set_bits(arena, object, key,
		 value_number_of(known, "bits") | (number << rule->shift & mask),
		 value_number_of(known, "mask") | mask);
}

/* An array's elements may come one member at a time, as in a protobuf. */
static struct value *add_slot(struct arena *arena, struct value *object, const struct key *key,
			      enum value_type type)
{
	if (!key->array)
		return set_member(arena, object, key->name, type);
	return value_add(arena, member_of(arena, object, key->name, VALUE_ARRAY), NULL, type);
}

static bool add_number(struct translation *translation, const struct rule *rule,
		       const struct value *source, const struct key *key, struct value *object)
{
	uint64_t number;

	if (!translate_number(translation, source, rule, &number))
		return false;
	if (rule->width) {
		add_bits(&translation->arena, object, key->name, rule, number);
		return true;
	}
	/* As in any listing, a pid of -1 is 4294967295. */
	if (starts_with(source->span, "-"))
		number &= low_bits(key->width);
	add_slot(&translation->arena, object, key, VALUE_NUMBER)->number = number;
	return true;
}

/* From text in hex, from the bytes themselves, or from a list of numbers. */
static bool add_bytes(struct translation *translation, const struct value *source,
		      const struct key *key, struct value *object)
{
	struct value *slot = add_slot(&translation->arena, object, key, VALUE_BYTES);
	uint8_t *bytes = arena_take(&translation->arena, value_count(source));

	if (source->type < VALUE_ARRAY) {
		slot->type = source->type;
		slot->span = source->span;
		return true;
	}
	slot->span.bytes = bytes;
	for_each_value(element, source) {
		uint64_t number;

		if (!translate_number(translation, element, &plain_rule, &number))
			return false;
		if (number > UINT8_MAX)
			return translation_fail(translation, "not a byte", element->span);
		bytes[slot->span.size++] = (uint8_t)number;
	}
	return true;
}

static bool add_one(struct translation *translation, const struct rule *rules,
		    const struct rule *rule, const struct value *source, const struct key *key,
		    struct value *object)
{
	struct arena *arena = &translation->arena;

	if (key->type == VALUE_NUMBER)
		return add_number(translation, rule, source, key, object);
	if (key->type == VALUE_BYTES)
		return add_bytes(translation, source, key, object);
	if (key->type == VALUE_OBJECT && source->type == VALUE_OBJECT)
		return translate(translation, rules, source, key,
				 add_slot(arena, object, key, VALUE_OBJECT));
	if (key->type == VALUE_OBJECT || source->type >= VALUE_ARRAY)
		return translation_fail(translation, "the wrong shape for",
					span_of_string(key->path));
	add_slot(arena, object, key, VALUE_TEXT)->span = source->span;
	return true;
}

bool translate(struct translation *translation, const struct rule *rules,
	       const struct value *source, const struct key *key, struct value *object)
{
	for_each_value(member, source) {
		const struct rule *rule;
		const struct key *target =
			member->key ? find_target(rules, member->key, key, &rule) : NULL;
		struct value *owner = object;

		if (!target)
			continue;
		if (target->parent != key)
			owner = member_of(&translation->arena, object, target->parent->name,
					  VALUE_OBJECT);
		if (target->array && member->type == VALUE_ARRAY) {
			for_each_value(element, member)
				if (!add_one(translation, rules, rule, element, target, owner))
					return false;
		} else if (!add_one(translation, rules, rule, member, target, owner)) {
			return false;
		}
		/* These tools keep one id, from whichever of the two fields the event has. */
		if (!strcmp(target->name, "id") && key_child(target->parent, "identifier"))
			set_number(&translation->arena, owner, "identifier",
				   value_number_of(owner, "id"));
	}
	return true;
}

struct value *new_feature_line(struct arena *arena, const char *name)
{
	struct value *line = value_new_line(arena, "feature");

	value_add_string(arena, line, "name", name);
	return line;
}

bool find_named_tool(struct decoder *decoder, const char *usual_name, struct error *error)
{
	const struct decoder_options *options = decoder->options;
	const char *name = decoder->type->name;

	if (options->variant)
		return fail(error, EX_USAGE, "%s has no variant '%s'", name, options->variant);
	if (!options->command || !options->command[0] || options->command[1])
		return fail(error, EX_USAGE,
			    "name the tool, without arguments: --decoder %s -- PATH/%s", name,
			    usual_name);
	if (options->perf)
		return program_find(&decoder->program, options->command[0], NULL, NULL, error);
	return program_find(&decoder->program, options->command[0], options->target,
			    options->sysroot, error);
}

void conclude_translation(const struct translation *translation, struct decoder_status *status)
{
	if (!*translation->fault ||
	    (status->kind != DECODER_FINISHED && status->kind != DECODER_GARBLED))
		return;
	status->kind = DECODER_GARBLED;
	snprintf(status->detail, sizeof(status->detail), "%s", translation->fault);
}
