#include "harness/explain/bits.h"

#include <stdio.h>

#include "generators/listing/print.h"

enum {
	WORD_BITS = 64,
	INDENT = 13,
	FEW_FIELDS = 16, /* in a word with more, those that are zero go unlabelled */
};

static const char letters[WORD_BITS + 1] =
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ23456789@#%&";

struct labelled {
	const struct leaf *fields[WORD_BITS];
	size_t count;
};

char focus_mark(const struct selection *focus, const struct leaf *leaf)
{
	return focus && leaf->key && selection_of(focus, leaf->key) != UNSELECTED ? '*' : ' ';
}

static char letter_of_bit(const struct labelled *labelled, enum byte_order order, unsigned bit)
{
	for (size_t i = 0; i < labelled->count; i++) {
		struct place place = labelled->fields[i]->values[order]->place;

		if (bit >= place.shift && bit - place.shift < place.width)
			return letters[i];
	}
	return '.';
}

/* The bytes as they are in the file, each with its highest bit first, like the hex above. */
static void draw_order(struct buffer *out, const struct line *line, enum byte_order order,
		       const struct labelled *labelled)
{
	struct place place = labelled->fields[0]->values[order]->place;
	const uint8_t *bytes = line->bytes.bytes + place.offset;

	buffer_printf(out, "%*s%s", INDENT, "", order_name(order));
	for (unsigned byte = 0; byte < place.size; byte++) {
		buffer_add_char(out, ' ');
		for (unsigned bit = 8; bit--;)
			buffer_add_char(out, bytes[byte] >> bit & 1 ? '1' : '0');
	}
	buffer_printf(out, "\n%*s", INDENT + 2, "");
	for (unsigned byte = 0; byte < place.size; byte++) {
		bool lowest_first = (order == ORDER_LE) != place.reversed;
		unsigned lowest = 8 * (lowest_first ? byte : place.size - 1 - byte);

		buffer_add_char(out, ' ');
		for (unsigned bit = 8; bit--;)
			buffer_add_char(out, letter_of_bit(labelled, order, lowest + bit));
	}
	buffer_add_char(out, '\n');
}

static void add_bit_range(struct buffer *out, const struct value *value, enum byte_order order)
{
	char range[32] = "";

	if (value && value->place.width == 1)
		snprintf(range, sizeof(range), "%s bit %d", order_name(order), value->place.shift);
	else if (value)
		snprintf(range, sizeof(range), "%s bits %d-%d", order_name(order),
			 value->place.shift, value->place.shift + value->place.width - 1);
	buffer_printf(out, "%-15s", range);
}

static void draw_legend(struct buffer *out, const struct pair *pair,
			const struct labelled *labelled, const struct selection *focus, bool repeat)
{
	for (size_t i = 0; i < labelled->count; i++) {
		const struct leaf *field = labelled->fields[i];
		const char *dot = strrchr(field->path, '.');

		if (repeat && !field->values[pair->main]->number && focus_mark(focus, field) == ' ')
			continue;
		buffer_printf(out, "%-*c%c  ", INDENT, focus_mark(focus, field), letters[i]);
		for_each_order(order)
			add_bit_range(out, field->values[order], order);
		buffer_printf(out, "%s = ", dot ? dot + 1 : field->path);
		print_value(out, field->values[pair->main]);
		buffer_add_char(out, '\n');
	}
}

static void pick_labelled(struct labelled *labelled, const struct leaf *fields, size_t count,
			  enum byte_order main, const struct selection *focus)
{
	size_t chosen_count = 0, focus_count = 0;

	for (size_t i = 0; i < count; i++) {
		chosen_count += fields[i].chosen;
		focus_count += focus_mark(focus, &fields[i]) == '*';
	}
	for (size_t i = 0; i < count && labelled->count < WORD_BITS; i++) {
		const struct leaf *field = &fields[i];

		if (!field->skipped &&
		    (count <= FEW_FIELDS || field->values[main]->number ||
		     (chosen_count <= FEW_FIELDS && field->chosen) ||
		     (focus_count <= FEW_FIELDS && focus_mark(focus, field) == '*')))
			labelled->fields[labelled->count++] = field;
	}
}

void draw_bits(struct buffer *out, const struct pair *pair, const struct leaf *fields, size_t count,
	       const struct selection *focus, bool repeat)
{
	struct labelled labelled = { .count = 0 };
	size_t shown = 0;

	pick_labelled(&labelled, fields, count, pair->main, focus);
	for_each_order(order)
		if (labelled.count && pair->lines[order])
			draw_order(out, pair->lines[order], order, &labelled);
	draw_legend(out, pair, &labelled, focus, repeat && count <= FEW_FIELDS);
	for (size_t i = 0; i < count; i++)
		shown += !fields[i].skipped;
	if (labelled.count < shown)
		buffer_printf(out, "%*s.  %zu fields that are 0\n", INDENT, "",
			      shown - labelled.count);
}
