/* The text that a sample of a tracepoint prints. */
#include <inttypes.h>

#include "generators/base/text.h"
#include "generators/format/print_format.h"
#include "generators/format/sockaddr.h"
#include "generators/listing/value.h"

enum {
	/* The kernel cuts a line that is longer than a page. */
	TEXT_LIMIT = 4000,
	BITMASK_GROUP = 32,
};

struct datum {
	const struct trace_field *field;
	struct span bytes;
	enum byte_order order;
};

static uint64_t element_of(const struct datum *datum, size_t index)
{
	return load_integer(datum->bytes.bytes + index * datum->field->unit, datum->field->unit,
			    datum->order);
}

static uint64_t extended(uint64_t number, unsigned width, bool is_signed)
{
	number &= low_bits(width);
	return is_signed && number > low_bits(width) / 2 ? number | ~low_bits(width) : number;
}

static void print_number(struct buffer *out, const struct print_piece *piece,
			 const struct datum *datum)
{
	bool is_signed = piece->letter == 'd' || piece->letter == 'i';
	uint64_t passed = extended(element_of(datum, piece->element), 8U * datum->field->unit,
				   datum->field->is_signed);
	uint64_t number = extended(passed, piece->bits, is_signed);
	int width = piece->zeros && !piece->left ? (int)piece->width : 0;

	if (!width && piece->letter != 'o' && piece->letter != 'x' && piece->letter != 'X' &&
	    number <= INT64_MAX)
		buffer_add_decimal(out, number);
	else if (is_signed)
		buffer_printf(out, "%0*" PRId64, width, (int64_t)number);
	else if (piece->letter == 'u')
		buffer_printf(out, "%0*" PRIu64, width, number);
	else if (piece->letter == 'o')
		buffer_printf(out, "%0*" PRIo64, width, number);
	else
		buffer_printf(out, piece->letter == 'x' ? "%0*" PRIx64 : "%0*" PRIX64, width,
			      number);
}

/* A mask is an array of longs, whose first holds the lowest bits in either byte order. */
static uint64_t bits_from(const struct datum *mask, size_t bit)
{
	size_t width = (size_t)8 * mask->field->unit;

	return element_of(mask, bit / width) >> bit % width;
}

static size_t bit_count(const struct datum *mask)
{
	return 8 * (mask->bytes.size - mask->bytes.size % mask->field->unit);
}

static void print_bitmask(struct buffer *out, const struct datum *mask)
{
	for (size_t end = bit_count(mask); end >= BITMASK_GROUP; end -= BITMASK_GROUP)
		buffer_printf(out, "%08" PRIx32 "%s",
			      (uint32_t)bits_from(mask, end - BITMASK_GROUP),
			      end > BITMASK_GROUP ? "," : "");
}

/* As a list, which is how libtraceevent shows one. The kernel prints it as any other mask. */
static void print_cpumask(struct buffer *out, const struct datum *mask)
{
	size_t count = bit_count(mask), start = out->size;

	for (size_t cpu = 0; cpu < count; cpu++) {
		size_t first = cpu;

		if (!(bits_from(mask, cpu) & 1))
			continue;
		while (cpu + 1 < count && bits_from(mask, cpu + 1) & 1)
			cpu++;
		buffer_printf(out, "%s%zu", out->size > start ? "," : "", first);
		if (cpu > first)
			buffer_printf(out, "-%zu", cpu);
	}
}

/* The table spells a newline, a tab, a quote and a backslash with a backslash. */
static bool print_pointed_text(struct buffer *out, const struct tracing_data *tracing,
			       uint64_t address)
{
	const char *text = tracing_data_string_at(tracing, address);

	if (!text || strchr(text, '\\'))
		return false;
	buffer_add_string(out, text);
	return true;
}

static bool print_value(struct buffer *out, const struct tracing_data *tracing,
			const struct print_piece *piece, const struct datum *datum)
{
	const struct span bytes = datum->bytes;

	if (!bytes.size)
		return false;
	switch (piece->style) {
	case PRINT_NUMBER:
		print_number(out, piece, datum);
		return true;
	case PRINT_CHARACTER:
		buffer_add_char(out, (char)element_of(datum, piece->element));
		return out->bytes[out->size - 1];
	case PRINT_TEXT:
		buffer_add(out, bytes.bytes, strnlen((const char *)bytes.bytes, bytes.size));
		/* Without a NUL, the kernel would run on into the next field. */
		return memchr(bytes.bytes, 0, bytes.size);
	case PRINT_POINTED_TEXT:
		return print_pointed_text(out, tracing, element_of(datum, 0));
	case PRINT_BITMASK:
		print_bitmask(out, datum);
		return true;
	case PRINT_CPUMASK:
		print_cpumask(out, datum);
		return true;
	default:
		return sockaddr_print(out, bytes, datum->order);
	}
}

/* Widens what was printed from `start` on. */
static void pad(struct buffer *out, size_t start, const struct print_piece *piece)
{
	size_t size = out->size - start, missing = piece->width - MIN(piece->width, size);

	if (!missing)
		return;
	buffer_fill(out, ' ', missing);
	if (!piece->left) {
		memmove(out->bytes + start + missing, out->bytes + start, size);
		memset(out->bytes + start, ' ', missing);
	}
}

bool print_sample_text(struct buffer *out, const struct tracing_data *tracing,
		       const struct tracepoint *tracepoint, const struct span *data)
{
	for (const struct print_piece *piece = tracepoint->pieces; piece; piece = piece->next) {
		const struct datum datum = { &tracepoint->stored[piece->field], data[piece->field],
					     tracing->order };
		size_t start = out->size + piece->literal.size;

		buffer_add(out, piece->literal.bytes, piece->literal.size);
		if ((piece->style && !print_value(out, tracing, piece, &datum)) ||
		    out->size > TEXT_LIMIT)
			return false;
		pad(out, start, piece);
	}
	return out->size && !memchr(out->bytes, '\n', out->size) &&
	       !memchr(out->bytes, '\r', out->size);
}
