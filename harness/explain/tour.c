#include "harness/explain/tour.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/listing/print.h"

enum {
	LABEL_WIDTH = 10
};

struct visits {
	uint64_t seen, drawn;
};

void add_paragraph(struct buffer *out, const char *label, const char *text)
{
	struct buffer shown = { 0 }, broken = { 0 };
	size_t word = 0;

	buffer_add_printable(&shown, span_of_string(text));
	for (size_t i = 0; i < shown.size; i++) {
		bool continues_character = (shown.bytes[i] & 0xc0) == 0x80;

		word = shown.bytes[i] == ' ' ? 0 : word + !continues_character;
		if (word > EXPLANATION_WIDTH - LABEL_WIDTH) {
			buffer_add_char(&broken, ' ');
			word = 1;
		}
		buffer_add(&broken, shown.bytes + i, 1);
	}
	buffer_add_string(out, label);
	buffer_add_wrapped(out, buffer_string(&broken), LABEL_WIDTH, EXPLANATION_WIDTH);
	buffer_release(&broken);
	buffer_release(&shown);
}

static void show_form(struct buffer *out, const struct value *file_line)
{
	const struct value *form = value_member(file_line, "form");
	struct buffer text = { 0 };

	for_each_value(member, form) {
		buffer_printf(&text, "%s%s ", text.size ? ", " : "", member->key);
		print_value(&text, member);
	}
	if (text.size)
		add_paragraph(out, "form:", buffer_string(&text));
	buffer_release(&text);
}

static bool has_field_in(const struct selection *focus, const struct key *key,
			 const struct value *value)
{
	if (!key || selection_of(focus, key) == UNSELECTED)
		return false;
	for_each_value(child, value)
		if (has_field_in(focus, child->key ? key_child(key, child->key) : key, child))
			return true;
	return !value_first(value);
}

static bool is_wanted(const struct tour *tour, const struct key *key, const struct value *value)
{
	const struct visits *visits = &tour->visits[key->index];
	const struct selection *fields = &tour->choice->fields;

	return value && choice_has_item(tour->choice, key, value, visits->seen, visits->drawn) &&
	       (!fields->marks || has_field_in(fields, key, value)) &&
	       (!tour->only_focus || has_field_in(tour->focus, key, value));
}

void tour_visit(struct tour *tour, struct buffer *out, const struct pair *pair)
{
	const struct value *value = pair->lines[pair->main]->value;
	const struct key *key = value ? key_of_line(value) : key_find("sample");
	struct visits *visits;

	if (value && value_has_kind(value, "file"))
		show_form(out, value);
	if (!key)
		return;
	if (!tour->visits)
		tour->visits = xcalloc(key_count(), sizeof(struct visits));
	visits = &tour->visits[key->index];
	if (is_wanted(tour, key, value)) {
		char *title = key->parent == key_root() || visits->seen ?
				      xasprintf("%s[%" PRIu64 "]", key->path, visits->seen) :
				      xstrdup(key->path);

		tour->any_cut |= annotate_line(out, title, pair, tour->choice, tour->focus);
		tour->any_drawn = true;
		visits->drawn++;
		free(title);
	}
	visits->seen++;
}

bool tour_wants_samples(const struct tour *tour)
{
	const struct choice *choice = tour->choice;
	const struct key *key = key_find("sample");
	struct visits visits = tour->visits ? tour->visits[key->index] : (struct visits){ 0 };

	for (size_t i = 0; i < choice->pin_count; i++)
		if (choice->pins[i].key == key && choice->pins[i].index >= visits.seen)
			return true;
	return choice_has_key(choice, key) && !choice_has_pins(choice, key) &&
	       (!choice->limit || visits.drawn < choice->limit);
}

static void list_undrawn(const struct tour *tour, struct buffer *text)
{
	for (size_t i = 0; tour->visits && i < key_count(); i++) {
		const struct visits *visits = &tour->visits[i];

		if (visits->seen == visits->drawn || !choice_has_key(tour->choice, key_at(i)))
			continue;
		buffer_printf(text, "%s%s", text->size ? ", " : "", key_at(i)->path);
		if (visits->seen > 1)
			buffer_printf(text, " (%" PRIu64 " of %" PRIu64 ")",
				      visits->seen - visits->drawn, visits->seen);
	}
}

void tour_end(struct tour *tour, struct buffer *out)
{
	struct buffer text = { 0 };

	list_undrawn(tour, &text);
	if (!tour->any_drawn)
		buffer_add_string(out, "\nNo line here has what was asked for.\n");
	if (text.size || tour->any_cut)
		buffer_add_char(out, '\n');
	if (text.size)
		add_paragraph(out, "left out:", buffer_string(&text));
	if (tour->choice->limit && !tour->choice->pin_count && (text.size || tour->any_cut)) {
		text.size = 0;
		buffer_printf(&text,
			      "%" PRIu64 " of each kind of line and of each array. Change it with "
			      "--limit N or --all, or pick a place, as in --field "
			      "'sample[2].branches[17]'.",
			      tour->choice->limit);
		add_paragraph(out, "limit:", buffer_string(&text));
	}
	buffer_release(&text);
	free(tour->visits);
	tour->visits = NULL;
}
