/* What an item is, from its header alone. */
#include "generators/format/item_layout.h"

const char *feature_name(uint64_t number)
{
	const struct layout *layout = feature_layout(number);

	return layout ? layout->name : NULL;
}

bool is_end_mark_line(const struct value *line)
{
	const char *name = value_string_of(line, "name");

	return value_has_kind(line, "feature") && name && !strcmp(name, end_mark_layout.name);
}

bool feature_is_irregular(const struct line *line)
{
	return line->habits & HABITS_OF_OTHER_LAYOUTS || is_end_mark_line(line->value);
}

bool is_swapped_record_type(uint32_t type)
{
	uint32_t swapped = __builtin_bswap32(type);

	return record_layout(swapped) || swapped == RECORD_HEADER_ATTR ||
	       swapped == RECORD_HEADER_FEATURE;
}

static bool is_record(const struct item *item, uint32_t type)
{
	return item->kind == ITEM_RECORD && item->number == type;
}

int64_t item_feature_number(const struct item *item, enum byte_order order)
{
	uint64_t number;

	if (item->kind == ITEM_FEATURE)
		return item->number;
	if (!is_record(item, RECORD_HEADER_FEATURE) || item->bytes.size < FEATURE_RECORD_SIZE)
		return -1;
	number = load_u64(item->bytes.bytes + RECORD_HEADER_SIZE, order);
	return number < FEATURE_BITS ? (int64_t)number : -1;
}

struct item item_unwrap_feature(const struct item *item, enum byte_order order)
{
	int64_t number = item_feature_number(item, order);

	if (number < 0 || item->kind != ITEM_RECORD)
		return *item;
	return (struct item){ ITEM_FEATURE,
			      (uint32_t)number,
			      { item->bytes.bytes + FEATURE_RECORD_SIZE,
				item->bytes.size - FEATURE_RECORD_SIZE },
			      item->origin };
}

const char *item_kind_name(const struct item *item)
{
	const struct layout *layout;

	if (item->kind == ITEM_ATTR || is_record(item, RECORD_HEADER_ATTR))
		return "attr";
	if (item->kind == ITEM_FEATURE || is_record(item, RECORD_HEADER_FEATURE))
		return "feature";
	layout = record_layout(item->number);
	return layout ? layout->name : UNKNOWN_NAME;
}

bool item_teaches(const struct item *item)
{
	return item->kind != ITEM_RECORD || item->number == RECORD_HEADER_ATTR ||
	       item->number == RECORD_HEADER_FEATURE || item->number == RECORD_EVENT_UPDATE ||
	       item->number == RECORD_HEADER_TRACING_DATA || item->number == RECORD_AUXTRACE_INFO;
}

const char *next_unordered_warning(unsigned found, unsigned *warned)
{
	static const struct {
		enum unordered what;
		const char *warning;
	} warnings[] = {
		{ UNORDERED_TRACING_DATA, "it keeps its byte order, since it cannot be parsed" },
		{ UNORDERED_RAW,
		  "raw data without a description keeps its byte order, here and from here on" },
		{ UNORDERED_FIELD,
		  "a field whose type or place is not known keeps its byte order, here and from here on" },
		{ UNORDERED_AUX, "AUX data keeps its byte order, here and from here on" },
		{ UNORDERED_TAIL,
		  "bytes after the last field keep their byte order, here and from here on" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(warnings); i++)
		if (found & ~*warned & warnings[i].what) {
			*warned |= warnings[i].what;
			return warnings[i].warning;
		}
	return NULL;
}
