#include "harness/explain/annotate.h"

#include <inttypes.h>

#include "generators/base/text.h"
#include "generators/listing/print.h"
#include "harness/explain/bits.h"

enum {
	ROW_BYTES = 8,
	HEX_WIDTH = 3 * ROW_BYTES + 1,
	OFFSET_WIDTH = 11,
	NOTE_COLUMN = OFFSET_WIDTH + 2 + ORDER_COUNT * HEX_WIDTH,
	NOTE_WIDTH = EXPLANATION_WIDTH - NOTE_COLUMN,
};

struct drawing {
	struct buffer *out;
	const struct pair *pair;
	const struct choice *choice;
	const struct selection *focus;
	struct buffer note;	       /* for the next bytes */
	const struct key *last_packed; /* the first field of the word that was drawn last */
	bool left_out;
};

/* The same stretch of a line in each order. It is empty in an order that lacks it. */
struct stretch {
	size_t offsets[ORDER_COUNT], sizes[ORDER_COUNT];
};

static const struct line *main_line(const struct drawing *drawing)
{
	return drawing->pair->lines[drawing->pair->main];
}

static void end_row(struct buffer *out)
{
	while (out->size && out->bytes[out->size - 1] == ' ')
		out->size--;
	buffer_add_char(out, '\n');
}

/* As much of the note as a row holds, breaking after a space or a dot if it can. */
static void move_note(struct buffer *out, struct buffer *note)
{
	size_t size = MIN(note->size, (size_t)NOTE_WIDTH);

	if (size < note->size) {
		size_t gentle = size;

		while (gentle > NOTE_WIDTH / 3 && !strchr(" .", note->bytes[gentle - 1]))
			gentle--;
		if (gentle > NOTE_WIDTH / 3)
			size = gentle;
		while ((note->bytes[size] & 0xc0) == 0x80)
			size--;
	}
	buffer_add(out, note->bytes, size);
	buffer_drop_front(note, size);
}

static void draw_row(struct drawing *drawing, const struct stretch *stretch, size_t at, char mark)
{
	const enum byte_order main = drawing->pair->main;
	const struct value first = { .place.offset = (uint32_t)(stretch->offsets[main] + at) };
	struct buffer *out = drawing->out;
	uint8_t offset[NUMBER_TEXT_MAX + 1] = { 0 };

	if (at < stretch->sizes[main])
		*put_hex(offset, line_offset_of(main_line(drawing), &first)) = 0;
	buffer_printf(out, "%c%*s  ", mark, OFFSET_WIDTH - 1, (char *)offset);
	for_each_order(order) {
		size_t end = out->size + HEX_WIDTH;

		for (size_t i = at; i < MIN(at + ROW_BYTES, stretch->sizes[order]); i++)
			buffer_printf(out, "%02x ",
				      drawing->pair->lines[order]
					      ->bytes.bytes[stretch->offsets[order] + i]);
		buffer_fill(out, ' ', end - out->size);
	}
	move_note(out, &drawing->note);
	end_row(out);
}

static void draw_stretch(struct drawing *drawing, struct stretch stretch, char mark)
{
	size_t size = MAX(stretch.sizes[ORDER_LE], stretch.sizes[ORDER_BE]), shown = size;
	uint64_t limit = drawing->choice->limit;

	/* A last row costs no more than saying that it is left out. */
	if (limit && (size - 1) / ROW_BYTES > limit)
		shown = (size_t)limit * ROW_BYTES;
	for_each_order(order)
		stretch.sizes[order] = MIN(stretch.sizes[order], shown);
	for (size_t at = 0; at < shown || drawing->note.size; at += ROW_BYTES)
		draw_row(drawing, &stretch, at, (char)(at ? ' ' : mark));
	if (shown < size)
		buffer_printf(drawing->out, "%*s  %zu more bytes\n", OFFSET_WIDTH, "...",
			      size - shown);
	drawing->left_out |= shown < size;
}

static struct stretch stretch_of(const struct leaf *leaf)
{
	struct stretch stretch = { 0 };

	for_each_order(order) {
		const struct value *value = leaf->values[order];

		if (!value)
			continue;
		stretch.offsets[order] = value->place.offset;
		stretch.sizes[order] =
			value->type == VALUE_NUMBER ? value->place.size : value->span.size;
	}
	return stretch;
}

static void note_value(struct drawing *drawing, const struct leaf *leaf)
{
	const struct value *value = leaf->values[drawing->pair->main];
	struct buffer *note = &drawing->note;

	buffer_add_string(note, leaf->path);
	if (value->type == VALUE_BYTES) {
		buffer_printf(note, ", %zu opaque bytes", value->span.size);
	} else if (value->type == VALUE_TEXT) {
		AUTO_FREE char *excerpt = value_excerpt(value);

		buffer_printf(note, " = %s", excerpt);
	} else {
		buffer_printf(note, value->place.width == 64 ? " = 0x%" PRIx64 : " = %" PRIu64,
			      value->number);
	}
}

/* The bytes of a bitmap change places, and the offset column cannot show both. */
static void note_other_place(struct drawing *drawing, const struct leaf *leaf)
{
	enum byte_order other = other_order(drawing->pair->main);
	const struct value *value = leaf->values[other];

	if (value && value->place.offset != leaf->offset)
		buffer_printf(&drawing->note, " (%s at 0x%" PRIx64 ")", order_name(other),
			      line_offset_of(drawing->pair->lines[other], value));
}

/* The leaves start at one offset: a plain value, packed fields, or a word and its parts. */
static void draw_word(struct drawing *drawing, const struct leaf *leaves, size_t count)
{
	size_t whole = is_part_of_word(leaves->values[drawing->pair->main]) ? 0 : 1;
	const char *dot = strrchr(leaves->path, '.');

	if (whole)
		note_value(drawing, leaves);
	else if (dot)
		buffer_printf(&drawing->note, "%.*s: packed fields", (int)(dot - leaves->path),
			      leaves->path);
	else
		buffer_add_string(&drawing->note, "packed fields");
	note_other_place(drawing, leaves);
	draw_stretch(drawing, stretch_of(leaves),
		     (char)(whole ? focus_mark(drawing->focus, leaves) : ' '));
	if (count == whole)
		return;
	draw_bits(drawing->out, drawing->pair, leaves + whole, count - whole, drawing->focus,
		  leaves->key == drawing->last_packed);
	drawing->last_packed = leaves->key;
}

/* Bytes of the line that no value covers. */
static void draw_plain(struct drawing *drawing, size_t offset, size_t size)
{
	struct stretch stretch = { 0 };

	for_each_order(order) {
		const struct line *line = drawing->pair->lines[order];

		if (line && line->bytes.size == main_line(drawing)->bytes.size) {
			stretch.offsets[order] = offset;
			stretch.sizes[order] = size;
		}
	}
	draw_stretch(drawing, stretch, ' ');
}

static void draw_filler(struct drawing *drawing, size_t offset, size_t size)
{
	if (!size)
		return;
	if (span_is_zero((struct span){ main_line(drawing)->bytes.bytes + offset, size })) {
		buffer_printf(&drawing->note, "(%zu zero byte%s)", size, size == 1 ? "" : "s");
		size = MIN(size, (size_t)ROW_BYTES);
	} else {
		buffer_add_string(&drawing->note, "(no key)");
	}
	draw_plain(drawing, offset, size);
}

/* The size of a number other than 0 that both orders hold at `offset`; 0 if there is none. */
static size_t swapped_size(const struct pair *pair, size_t offset, size_t most, uint64_t *number)
{
	const struct line *le = pair->lines[ORDER_LE], *be = pair->lines[ORDER_BE];

	if (!le || !be || le->bytes.size != be->bytes.size)
		return 0;
	for (size_t size = 2; size <= MIN(most, sizeof(*number)); size *= 2) {
		*number = load_integer(le->bytes.bytes + offset, size, ORDER_LE);
		if (*number == load_integer(be->bytes.bytes + offset, size, ORDER_BE) &&
		    memcmp(le->bytes.bytes + offset, be->bytes.bytes + offset, size))
			return size;
	}
	return 0;
}

/* Types, sizes and counts have no key, but their swap tells them from padding. */
static void draw_gap(struct drawing *drawing, size_t start, size_t end)
{
	for (size_t at = start; at < end; at++) {
		uint64_t number = 0;
		size_t size = swapped_size(drawing->pair, at, end - at, &number);

		/* Amid zeros, a wider window round a small number reads the same in both orders. */
		if (!size || (!(number & UINT8_MAX) && end - start != size))
			continue;
		draw_filler(drawing, start, at - start);
		buffer_printf(&drawing->note, "(type, size or count: %" PRIu64 ")", number);
		draw_plain(drawing, at, size);
		start = at + size;
		at = start - 1;
	}
	draw_filler(drawing, start, end - start);
}

static void draw_skipped(struct drawing *drawing, size_t *count)
{
	if (*count)
		buffer_printf(drawing->out, "%*s  %zu more value%s\n", OFFSET_WIDTH, "...", *count,
			      *count == 1 ? "" : "s");
	drawing->left_out |= *count > 0;
	*count = 0;
}

/* How many leaves, from the first on, are numbers in the same word. */
static size_t word_length(const struct leaf *first, const struct leaf *end, enum byte_order main)
{
	const struct leaf *leaf = first + 1;

	while (leaf < end && leaf->offset == first->offset && leaf->size == first->size &&
	       is_part_of_word(leaf->values[main]))
		leaf++;
	return (size_t)(leaf - first);
}

static void draw_leaves(struct drawing *drawing, const struct leaves *leaves)
{
	const bool with_gaps = !drawing->choice->fields.marks;
	const size_t line_size = main_line(drawing)->bytes.size;
	size_t covered = 0, skipped = 0;

	for (size_t at = 0, length; at < leaves->count; at += length) {
		const struct leaf *word = leaves->items + at;
		size_t chosen = 0, wanted = 0;

		length = word_length(word, leaves->items + leaves->count, drawing->pair->main);
		for (size_t i = 0; i < length; i++) {
			chosen += word[i].chosen;
			wanted += word[i].chosen && !word[i].skipped;
		}
		if (wanted && !word->skipped) {
			draw_skipped(drawing, &skipped);
			if (with_gaps && word->offset > covered)
				draw_gap(drawing, covered, word->offset);
			draw_word(drawing, word, length);
			chosen -= wanted;
		}
		skipped += chosen;
		covered = MAX(covered, (size_t)word->offset + word->size);
	}
	draw_skipped(drawing, &skipped);
	if (with_gaps && line_size > covered)
		draw_gap(drawing, covered, line_size);
}

static void draw_heading(struct buffer *out, const char *title, const struct pair *pair)
{
	const struct line *line = pair->lines[pair->main];
	const struct line *other = pair->lines[other_order(pair->main)];

	buffer_printf(out, "\n%s: %zu bytes", title, line->bytes.size);
	if (line->origin.part)
		buffer_printf(out, " in data.%" PRIu32, line->origin.part - 1);
	buffer_printf(out, " at 0x%" PRIx64 "%s", line->origin.offset,
		      line->origin.packed ? " once unpacked" : "");
	if (other && other->origin.offset != line->origin.offset)
		buffer_printf(out, " (%s: 0x%" PRIx64 ")", order_name(other_order(pair->main)),
			      other->origin.offset);
	if (line->bytes.size)
		buffer_printf(out, "\n%*s  %-*s%s", OFFSET_WIDTH, "offset", HEX_WIDTH,
			      pair->lines[ORDER_LE] ? "little-endian" : "",
			      pair->lines[ORDER_BE] ? "big-endian" : "");
	end_row(out);
}

bool annotate_line(struct buffer *out, const char *title, const struct pair *pair,
		   const struct choice *choice, const struct selection *focus)
{
	struct drawing drawing = { .out = out, .pair = pair, .choice = choice, .focus = focus };
	SCOPED(leaves) leaves = { 0 };
	size_t rows_start;

	leaves_collect(&leaves, pair, choice);
	draw_heading(out, title, pair);
	rows_start = out->size;
	draw_leaves(&drawing, &leaves);
	if (out->size == rows_start && main_line(&drawing)->bytes.size)
		buffer_printf(out, "%*s  (no bytes of the chosen fields)\n", OFFSET_WIDTH, "");
	buffer_release(&drawing.note);
	return drawing.left_out;
}
