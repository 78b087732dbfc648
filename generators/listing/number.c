#include "generators/listing/number.h"

#include "generators/base/text.h"

enum {
	LARGEST_EXPONENT = 1000
};

static bool accept(struct span *text, const char *any_of)
{
	if (!text->size || !text->bytes[0] || !strchr(any_of, text->bytes[0]))
		return false;
	text->bytes++;
	text->size--;
	return true;
}

static bool accept_sign(struct span *text)
{
	return !accept(text, "+") && accept(text, "-");
}

static struct span accept_digits(struct span *text, int base)
{
	struct span digits = { text->bytes, 0 };

	while (digits.size < text->size) {
		int digit = hex_digit_value(text->bytes[digits.size]);

		if (digit < 0 || digit >= base)
			break;
		digits.size++;
	}
	text->bytes += digits.size;
	text->size -= digits.size;
	return digits;
}

static bool push_digit(uint64_t *number, unsigned base, int digit)
{
	return !__builtin_mul_overflow(*number, base, number) &&
	       !__builtin_add_overflow(*number, digit, number);
}

static enum number_reading read_digits(struct span digits, unsigned base, uint64_t *number)
{
	*number = 0;
	for (size_t i = 0; i < digits.size; i++)
		if (!push_digit(number, base, hex_digit_value(digits.bytes[i])))
			return NUMBER_TOO_WIDE;
	return digits.size ? NUMBER_OK : NUMBER_INVALID;
}

/* Never through a double, which would hide the rounding that the judge must see. */
static enum number_reading read_decimal(struct span *text, uint64_t *number)
{
	struct span whole = accept_digits(text, 10);
	struct span fraction = accept(text, ".") ? accept_digits(text, 10) : (struct span){ 0 };
	int64_t digits = (int64_t)(whole.size + fraction.size);
	int64_t point = (int64_t)whole.size;

	if (!whole.size)
		return NUMBER_INVALID;
	if (accept(text, "eE")) {
		bool down = accept_sign(text);
		uint64_t exponent;

		if (read_digits(accept_digits(text, 10), 10, &exponent) != NUMBER_OK ||
		    exponent > LARGEST_EXPONENT)
			return NUMBER_INVALID;
		point += down ? -(int64_t)exponent : (int64_t)exponent;
	}
	for (int64_t i = 0; i < MAX(digits, point); i++) {
		size_t at = (size_t)i;
		int digit = 0;

		if (i < digits)
			digit = (at < whole.size ? whole.bytes[at] :
						   fraction.bytes[at - whole.size]) -
				'0';
		if (i >= point && digit)
			return NUMBER_INVALID;
		if (i < point && !push_digit(number, 10, digit))
			return NUMBER_TOO_WIDE;
	}
	return NUMBER_OK;
}

static void skip_blanks(struct span *text)
{
	while (accept(text, " \t"))
		continue;
}

/* The spelling that we write ourselves, which has too few digits to overflow. */
static bool read_plain_hex(struct span text, uint64_t *number)
{
	uint64_t sum = 0;
	int seen = 0;

	if (text.size < 3 || text.size > 18 || memcmp(text.bytes, "0x", 2) != 0)
		return false;
	for (size_t i = 2; i < text.size; i++) {
		int digit = hex_digit_value(text.bytes[i]);

		seen |= digit;
		sum = sum << 4 | (uint8_t)digit;
	}
	*number = sum;
	return seen >= 0;
}

enum number_reading parse_integer(struct span text, struct integer *integer)
{
	enum number_reading reading;
	struct span hex;

	integer->negative = false;
	if (read_plain_hex(text, &integer->magnitude))
		return NUMBER_OK;
	skip_blanks(&text);
	*integer = (struct integer){ .negative = accept_sign(&text) };
	hex = text;
	if (accept(&hex, "0") && accept(&hex, "xX")) {
		text = hex;
		reading = read_digits(accept_digits(&text, 16), 16, &integer->magnitude);
	} else {
		reading = read_decimal(&text, &integer->magnitude);
	}
	skip_blanks(&text);
	return text.size ? NUMBER_INVALID : reading;
}
