#include "harness/report/bit_map_text.h"

enum {
	ROWS_SHOWN = 10,
	RIGHT_COLUMN = 8,
};

static int bit_of(const struct wire *wire, bool used)
{
	return used ? wire->used : wire->right;
}

/* How many wires go on from the first in equal steps: up, down, or from no bit at all. */
static size_t run_length(const struct wire *wires, size_t count, bool used)
{
	int first = bit_of(wires, used), step = count > 1 ? bit_of(wires + 1, used) - first : 0;
	size_t length = 1;

	if (first == NO_BIT ? step != 0 : step != 1 && step != -1)
		return 1;
	while (length < count && bit_of(wires + length, used) == first + step * (int)length &&
	       (first == NO_BIT || bit_of(wires + length, used) != NO_BIT))
		length++;
	return length;
}

/* "44-59", "48-47", "7-4 none*2" */
static void add_bits(struct buffer *out, const struct wire *wires, size_t count, bool used)
{
	for (size_t at = 0, length; at < count; at += length) {
		length = run_length(wires + at, count - at, used);
		buffer_add_string(out, at ? " " : "");
		if (bit_of(wires + at, used) == NO_BIT)
			buffer_printf(out, length > 1 && length < count ? "none*%zu" : "none",
				      length);
		else if (length == 1)
			buffer_printf(out, "%d", bit_of(wires + at, used));
		else
			buffer_printf(out, "%d-%d", bit_of(wires + at, used),
				      bit_of(wires + at + length - 1, used));
	}
}

static const char *name_of(const struct wire *wire)
{
	const char *dot = strrchr(wire->field, '.');

	return dot ? dot + 1 : wire->field;
}

static void add_row(struct buffer *out, const struct wire *wires, size_t count, int name_width)
{
	SCOPED(buffer) right = { 0 };

	add_bits(&right, wires, count, false);
	buffer_printf(out, "  %-*s  %-*s  ", name_width, name_of(wires), RIGHT_COLUMN,
		      buffer_string(&right));
	add_bits(out, wires, count, true);
	buffer_add_char(out, '\n');
}

void bit_map_add_text(struct buffer *out, const struct bit_map *map, bool whole)
{
	const struct wire *wires = map->wires;
	size_t name_width = strlen("field"), rows = 0;

	for (size_t i = 0; i < map->wire_count; i++)
		if (wires[i].used != wires[i].right)
			name_width = MAX(name_width, strlen(name_of(&wires[i])));
	buffer_printf(out, "BIT MAP %s  %s.data  (each field's lowest bit first)\n", map->word,
		      order_name(map->order));
	buffer_printf(out, "  %-*s  %-*s  came from\n", (int)name_width, "field", RIGHT_COLUMN,
		      "is in");
	for (size_t start = 0, end = 0; start < map->wire_count; start = end) {
		bool misread = false;

		for (; end < map->wire_count && !strcmp(wires[end].field, wires[start].field);
		     end++)
			misread |= wires[end].used != wires[end].right;
		if (misread && (++rows <= ROWS_SHOWN || whole))
			add_row(out, wires + start, end - start, (int)name_width);
	}
	if (rows > ROWS_SHOWN && !whole)
		buffer_printf(out, "  and %zu more, which --verbose shows\n", rows - ROWS_SHOWN);
	buffer_add_char(out, '\n');
}
