#include "harness/cli/option.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#include "generators/base/suggest.h"
#include "generators/format/bytes.h"
#include "generators/listing/number.h"

enum {
	LONGEST_DURATION = 7 * 24 * 60 * 60
};

const char *order_choices(size_t index)
{
	return index < ORDER_COUNT ? order_name((enum byte_order)index) : NULL;
}

const char *word_choices(size_t index)
{
	static const char *const names[] = { "32", "64" };

	return index < ARRAY_SIZE(names) ? names[index] : NULL;
}

bool find_choice(name_source *choices, const char *text, unsigned *index, struct error *error)
{
	struct suggestion suggestion = { .typed = text };
	SCOPED(buffer) all = { 0 };

	for (unsigned i = 0; choices(i); i++) {
		if (!strcasecmp(choices(i), text)) {
			*index = i;
			return true;
		}
		suggestion_offer(&suggestion, choices(i));
	}
	/* Among very short names, each is near every other. */
	if (suggestion.best && strlen(suggestion.best) > 2)
		return fail_unknown(error, "value", &suggestion);
	for (size_t i = 0; choices(i); i++)
		buffer_printf(&all, "%s%s", !i ? "" : choices(i + 1) ? ", " : " or ", choices(i));
	return fail(error, EX_USAGE, "unknown value '%.200s'; it takes %s", text,
		    buffer_string(&all));
}

bool parse_bounded(const char *text, uint64_t least, uint64_t most, uint64_t *number,
		   struct error *error)
{
	struct integer integer;
	enum number_reading reading = parse_integer(span_of_string(text), &integer);

	if (reading == NUMBER_INVALID)
		return fail(error, EX_USAGE, "'%.200s' is not a whole number", text);
	if (reading == NUMBER_TOO_WIDE || (integer.negative && integer.magnitude) ||
	    integer.magnitude < least || integer.magnitude > most)
		return fail(error, EX_USAGE, "%.200s is not between %" PRIu64 " and %" PRIu64, text,
			    least, most);
	*number = integer.magnitude;
	return true;
}

bool option_flag(const struct cli_option *option, const char *text, void *field,
		 struct error *error)
{
	(void)option, (void)text, (void)error;
	*(bool *)field = true;
	return true;
}

/* An empty value is nearly always a shell variable that was never set. */
static bool check_not_empty(const char *text, struct error *error)
{
	return *text || fail(error, EX_USAGE, "the value is empty");
}

bool option_string(const struct cli_option *option, const char *text, void *field,
		   struct error *error)
{
	(void)option;
	*(const char **)field = text;
	return check_not_empty(text, error);
}

bool option_strings(const struct cli_option *option, const char *text, void *field,
		    struct error *error)
{
	(void)option;
	words_add(field, text);
	return check_not_empty(text, error);
}

bool option_choice(const struct cli_option *option, const char *text, void *field,
		   struct error *error)
{
	return find_choice(option->choices, text, field, error);
}

bool option_word(const struct cli_option *option, const char *text, void *field,
		 struct error *error)
{
	unsigned index = 0;

	(void)option;
	if (!find_choice(word_choices, text, &index, error))
		return false;
	*(unsigned *)field = index ? 64 : 32;
	return true;
}

bool option_unsigned(const struct cli_option *option, const char *text, void *field,
		     struct error *error)
{
	uint64_t most = option->most ? option->most : UINT_MAX;
	uint64_t number = 0;

	if (!parse_bounded(text, option->least, most, &number, error))
		return false;
	*(unsigned *)field = (unsigned)number;
	return true;
}

bool option_number(const struct cli_option *option, const char *text, void *field,
		   struct error *error)
{
	uint64_t most = option->most ? option->most : UINT64_MAX;

	return parse_bounded(text, option->least, most, field, error);
}

bool option_duration(const struct cli_option *option, const char *text, void *field,
		     struct error *error)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "", 1 }, { "s", 1 }, { "ms", 0.001 }, { "m", 60 }, { "h", 3600 } };
	char *unit;
	double amount = strtod(text, &unit);

	(void)option;
	for (size_t i = 0; unit != text && i < ARRAY_SIZE(units); i++) {
		double seconds = amount * units[i].seconds;

		if (strcmp(unit, units[i].name) != 0)
			continue;
		if (!(seconds >= 0.001 && seconds <= (double)LONGEST_DURATION))
			return fail(error, EX_USAGE, "%.200s is not between 1ms and a week", text);
		*(double *)field = seconds;
		return true;
	}
	return fail(error, EX_USAGE, "'%.200s' is not a duration such as 10, 2.5s, 500ms or 2m",
		    text);
}
