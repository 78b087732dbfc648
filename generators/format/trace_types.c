/*
 * What the C type of a tracepoint's field says about its bytes. A description gives the size of a
 * whole field, so the size of an element has to come from the count or from the type's name.
 */
#include <stdlib.h>

#include "generators/format/tracepoint.h"

enum {
	LONG = 0, /* as the size of a type: that of the kernel's long */
};

struct c_type {
	const char *name;
	uint8_t size;
	bool is_signed;
};

/* clang-format off */
static const struct c_type c_types[] = {
	{ "char", 1, false },		{ "unsigned char", 1, false },	{ "signed char", 1, true },
	{ "short", 2, true },		{ "unsigned short", 2, false },
	{ "int", 4, true },		{ "unsigned int", 4, false },	{ "unsigned", 4, false },
	{ "long", LONG, true },		{ "unsigned long", LONG, false },
	{ "long long", 8, true },	{ "unsigned long long", 8, false },
	{ "s8", 1, true },		{ "u8", 1, false },		{ "uint8_t", 1, false },
	{ "s16", 2, true },		{ "u16", 2, false },		{ "uint16_t", 2, false },
	{ "s32", 4, true },		{ "u32", 4, false },		{ "uint32_t", 4, false },
	{ "s64", 8, true },		{ "u64", 8, false },		{ "uint64_t", 8, false },
	{ "be16", 2, false },		{ "be32", 4, false },		{ "be64", 8, false },
	{ "le16", 2, false },		{ "le32", 4, false },		{ "le64", 8, false },
	{ "bool", 1, false },		{ "pid_t", 4, true },
	{ "size_t", LONG, false },	{ "ssize_t", LONG, true },	{ "cpumask_t", LONG, false },
};
/* clang-format on */

/* A type, taken apart. */
struct declarator {
	enum trace_location location; /* fixed, unless the type says otherwise */
	const struct c_type *element; /* NULL if we do not know it */
	bool array, aggregate, fixed_order;
	unsigned long count;   /* 0 unless the brackets hold just a number */
	unsigned long strings; /* the N of "__data_loc char[][N]" */
};

static bool take_prefix(const char **type, const char *prefix)
{
	if (strncmp(*type, prefix, strlen(prefix)) != 0)
		return false;
	*type += strlen(prefix);
	return true;
}

static const struct c_type *find_c_type(const char *name, size_t length)
{
	static const struct c_type pointer = { "void *", LONG, false };

	if (memchr(name, '*', length))
		return &pointer;
	for (size_t i = 0; i < ARRAY_SIZE(c_types); i++)
		if (strlen(c_types[i].name) == length && !strncmp(c_types[i].name, name, length))
			return &c_types[i];
	return NULL;
}

static unsigned long count_in(const char *brackets)
{
	char *end;
	unsigned long count = strtoul(brackets + 1, &end, 10);

	return strcmp(end, "]") != 0 || count > UINT16_MAX ? 0 : count;
}

static struct declarator take_apart(const char *type)
{
	struct declarator parts = { .location = LOCATION_FIXED };
	const char *brackets, *rest;

	if (take_prefix(&type, "__data_loc "))
		parts.location = LOCATION_ABSOLUTE;
	else if (take_prefix(&type, "__rel_loc "))
		parts.location = LOCATION_RELATIVE;
	take_prefix(&type, "const ");
	take_prefix(&type, "__");
	brackets = strchrnul(type, '[');
	parts.element = find_c_type(type, (size_t)(brackets - type));
	parts.array = *brackets || parts.location != LOCATION_FIXED;
	rest = type;
	parts.aggregate =
		!parts.element && (take_prefix(&rest, "struct ") || take_prefix(&rest, "union "));
	parts.fixed_order = parts.element && !strchr(type, '*') &&
			    (take_prefix(&rest, "be") || take_prefix(&rest, "le"));
	if (parts.location != LOCATION_FIXED && take_prefix(&type, "char[]") && *type == '[')
		parts.strings = count_in(type);
	else if (*brackets)
		parts.count = count_in(brackets);
	return parts;
}

static size_t element_size(const struct declarator *parts, size_t long_size)
{
	if (!parts->element)
		return 0;
	return parts->element->size == LONG ? long_size : parts->element->size;
}

/* 0 if nothing tells. */
static size_t unit_of(const struct trace_field *field, const struct declarator *parts,
		      size_t long_size)
{
	size_t unit = element_size(parts, long_size);

	if (parts->aggregate)
		return 0;
	if (field->location != LOCATION_FIXED)
		return unit;
	if (!parts->array)
		return field->size;
	if (parts->count)
		return field->size % parts->count ? 0 : field->size / parts->count;
	return unit && field->size % unit ? 0 : unit;
}

/*
 * A synthetic event gives each field 8 bytes, and keeps a location in the first 4 in either byte
 * order. Early kernels kept one in 2 bytes, without its size.
 */
static bool holds_locations(const struct trace_field *field, const struct declarator *parts)
{
	if (parts->strings)
		return field->size == parts->strings * LOCATION_SIZE;
	return field->size == LOCATION_SIZE || field->size == 8;
}

void trace_field_classify(struct trace_field *field, size_t long_size)
{
	struct declarator parts = take_apart(field->type);
	size_t unit;

	field->location = field->size ? parts.location : LOCATION_REST;
	if (field->location > LOCATION_REST && !holds_locations(field, &parts)) {
		field->location = LOCATION_FIXED;
		parts.aggregate = true;
	}
	field->strings = field->location > LOCATION_REST ? (uint16_t)parts.strings : 0;
	unit = unit_of(field, &parts, long_size);
	if (unit != 1 && unit != 2 && unit != 4 && unit != 8)
		field->shape = TRACE_UNKNOWN;
	else if (parts.fixed_order)
		field->shape = TRACE_FIXED_ORDER;
	else if (!parts.array && field->size)
		field->shape = TRACE_NUMBER;
	else if (parts.element && unit == 1 && !strcmp(parts.element->name, "char"))
		field->shape = TRACE_TEXT;
	else
		field->shape = TRACE_ARRAY;
	field->unit = field->shape <= TRACE_ARRAY ? (uint8_t)unit : 1;
}

bool trace_field_measure(struct trace_field *field, size_t long_size)
{
	struct declarator parts = take_apart(field->type);
	size_t size = element_size(&parts, long_size) * (parts.array ? parts.count : 1);

	field->is_signed = parts.element && parts.element->is_signed;
	if (parts.location != LOCATION_FIXED)
		size = LOCATION_SIZE * MAX(parts.strings, 1);
	field->size = (uint16_t)size;
	return size && size <= UINT16_MAX;
}
