#include "harness/explain/line_filter.h"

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
	SCOPED(buffer) shown = { 0 }, broken = { 0 };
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
}

static void show_form(struct buffer *out, const struct value *file_line)
{
	const struct value *form = value_member(file_line, "form");
	SCOPED(buffer) text = { 0 };

	for_each_value(member, form) {
		buffer_printf(&text, "%s%s ", text.size ? ", " : "", member->key);
		print_value(&text, member);
	}
	if (text.size)
		add_paragraph(out, "form:", buffer_string(&text));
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

static bool is_wanted(const struct line_filter *filter, const struct key *key,
		      const struct value *value)
{
	const struct visits *visits = &filter->visits[key->index];
	const struct selection *fields = &filter->choice->fields;

	return value && choice_has_item(filter->choice, key, value, visits->seen, visits->drawn) &&
	       (!fields->marks || has_field_in(fields, key, value)) &&
	       (!filter->only_focus || has_field_in(filter->focus, key, value));
}

void line_filter_visit(struct line_filter *filter, struct buffer *out, const struct pair *pair)
{
	const struct value *value = pair->lines[pair->main]->value;
	const struct key *key = value ? key_of_line(value) : key_find("sample");
	struct visits *visits;

	if (value && value_has_kind(value, "file"))
		show_form(out, value);
	if (!key)
		return;
	if (!filter->visits)
		filter->visits = xcalloc(key_count(), sizeof(struct visits));
	visits = &filter->visits[key->index];
	if (is_wanted(filter, key, value)) {
		AUTO_FREE char *title =
			key->parent == key_root() || visits->seen ?
				xasprintf("%s[%" PRIu64 "]", key->path, visits->seen) :
				xstrdup(key->path);

		filter->any_cut |= annotate_line(out, title, pair, filter->choice, filter->focus);
		filter->any_drawn = true;
		visits->drawn++;
	}
	visits->seen++;
}

bool line_filter_wants_samples(const struct line_filter *filter)
{
	const struct choice *choice = filter->choice;
	const struct key *key = key_find("sample");
	struct visits visits = filter->visits ? filter->visits[key->index] : (struct visits){ 0 };

	for (size_t i = 0; i < choice->pin_count; i++)
		if (choice->pins[i].key == key && choice->pins[i].index >= visits.seen)
			return true;
	return choice_has_key(choice, key) && !choice_has_pins(choice, key) &&
	       (!choice->limit || visits.drawn < choice->limit);
}

static void list_undrawn(const struct line_filter *filter, struct buffer *text)
{
	for (size_t i = 0; filter->visits && i < key_count(); i++) {
		const struct visits *visits = &filter->visits[i];

		if (visits->seen == visits->drawn || !choice_has_key(filter->choice, key_at(i)))
			continue;
		buffer_printf(text, "%s%s", text->size ? ", " : "", key_at(i)->path);
		if (visits->seen > 1)
			buffer_printf(text, " (%" PRIu64 " of %" PRIu64 ")",
				      visits->seen - visits->drawn, visits->seen);
	}
}

void line_filter_end(struct line_filter *filter, struct buffer *out)
{
	SCOPED(buffer) text = { 0 };

	list_undrawn(filter, &text);
	if (!filter->any_drawn)
		buffer_add_string(out, "\nNo line here has what was asked for.\n");
	if (text.size || filter->any_cut)
		buffer_add_char(out, '\n');
	if (text.size)
		add_paragraph(out, "left out:", buffer_string(&text));
	if (filter->choice->limit && !filter->choice->pin_count && (text.size || filter->any_cut)) {
		text.size = 0;
		buffer_printf(&text,
			      "%" PRIu64 " of each kind of line and of each array. Change it with "
			      "--limit N or --all, or pick a place, as in --field "
			      "'sample[2].branches[17]'.",
			      filter->choice->limit);
		add_paragraph(out, "limit:", buffer_string(&text));
	}
	free(filter->visits);
	filter->visits = NULL;
}
