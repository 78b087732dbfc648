#include "generators/container/form.h"

#include <inttypes.h>
#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/container/header.h"
#include "generators/listing/names.h"
#include "generators/listing/print.h"

static const uint64_t data_offset_limit = UINT64_C(1) << 40;

const char *const form_keys[] = { "word",   "order",  "mode",	"compress",    "frame",
				  "split",  "magic",  "header", "data_offset", "attr_entry",
				  "habits", "damage", NULL };

static const char *const *const mode_names = NAMES("file", "pipe", "dir");
static const char *const *const compression_names = NAMES("none", "compressed", "compressed2");
static const char *const *const magic_names = NAMES("current", "legacy");
static const char *const *const damage_kind_names = NAMES("cut", "zero", "set", "append");
static const char *const *const section_names =
	NAMES("header", "attrs", "data", "feature_table", "features", "end");

static bool refuse(const struct value *value, const char *complaint, struct error *error)
{
	AUTO_FREE char *excerpt = value_excerpt(value);

	return fail(error, EX_DATAERR, "%s: %s %s", value->key, excerpt, complaint);
}

static bool refuse_choice(const struct value *value, const char *lead, const char *const *names,
			  struct error *error)
{
	AUTO_FREE char *complaint = list_names(lead, names);

	return refuse(value, complaint, error);
}

/* An absent key is the first choice. */
static bool parse_choice(const struct value *object, const char *key, const char *const *names,
			 int *choice, struct error *error)
{
	const struct value *value = value_member(object, key);

	*choice = value ? find_name(names, value_string_of(object, key)) : 0;
	return *choice >= 0 || refuse_choice(value, "is none of ", names, error);
}

static bool parse_number(const struct value *object, const char *key, uint64_t limit,
			 uint64_t *number, struct error *error)
{
	const struct value *value = value_member(object, key);
	AUTO_FREE char *complaint = NULL;

	*number = 0;
	if (!value || (value_to_number(value, 64, number) == NUMBER_OK && *number <= limit))
		return true;
	complaint = xasprintf("is no integer from 0 to %" PRIu64, limit);
	return refuse(value, complaint, error);
}

/* A key that is one of two numbers. */
static bool parse_either(const struct value *object, const char *key, unsigned usual,
			 unsigned other, bool *is_other, struct error *error)
{
	uint64_t number = value_member(object, key) ? value_number_of(object, key) : usual;

	*is_other = number == other;
	return number == usual || number == other ||
	       fail(error, EX_DATAERR, "%s: must be %u or %u", key, usual, other);
}

static bool parse_damage(struct damage *damage, const struct value *object, struct arena *arena,
			 struct error *error)
{
	const struct value *bytes = value_member(object, "bytes");
	int kind, section;

	*damage = (struct damage){ 0 };
	if (!check_keys(object, NAMES("do", "in", "at", "size", "value", "bytes"), error) ||
	    !parse_choice(object, "do", damage_kind_names, &kind, error) ||
	    !parse_choice(object, "in", section_names, &section, error) ||
	    !parse_number(object, "at", UINT64_MAX, &damage->at, error) ||
	    !parse_number(object, "size", kind == DAMAGE_SET ? 8 : INT64_MAX, &damage->size,
			  error) ||
	    !parse_number(object, "value", UINT64_MAX, &damage->value, error))
		return false;
	if (!value_member(object, "do"))
		return fail(error, EX_DATAERR, "do: missing");
	if (bytes && !value_to_bytes(bytes, arena, &damage->bytes))
		return refuse(bytes, "is not a string of hex digits, two for each byte", error);
	if (damage->size && kind == DAMAGE_SET && value_member(object, "value") &&
	    value_to_number(value_member(object, "value"), 8 * (unsigned)damage->size,
			    &damage->value) != NUMBER_OK)
		return refuse(value_member(object, "value"), "does not fit in its size", error);
	damage->kind = (enum damage_kind)kind;
	damage->section = (enum section)section;
	damage->from_end = damage->at > INT64_MAX;
	if (damage->from_end)
		damage->at = -damage->at;
	return true;
}

static bool parse_all_damage(struct form *form, const struct value *list, struct arena *arena,
			     struct error *error)
{
	if (list && list->type != VALUE_ARRAY)
		return refuse(list, "is not an array", error);
	form->damage = arena_take(arena, value_count(list) * sizeof(*form->damage));
	for_each_value(step, list) {
		if (!parse_damage(&form->damage[form->damage_count], step, arena, error))
			return fail_within(error, "damage[%zu]", form->damage_count);
		form->damage_count++;
	}
	return true;
}

static bool parse_habits(struct form *form, const struct value *list, struct error *error)
{
	if (list && list->type != VALUE_ARRAY)
		return refuse(list, "is not an array", error);
	for_each_value(name, list) {
		int habit = value_is(name, VALUE_TEXT) ?
				    find_name(habit_names, (const char *)name->span.bytes) :
				    -1;

		if (habit < 0)
			return refuse_choice(list, "has one that is none of ", habit_names, error);
		form->habits |= habit_bit((enum habit)habit);
	}
	return true;
}

static bool check_combination(const struct form *form, struct error *error)
{
	if (form->frame && !form->compression)
		return fail(error, EX_DATAERR, "frame: needs \"compress\"");
	if (form->split && form->mode != MODE_DIR)
		return fail(error, EX_DATAERR, "split: needs \"mode\":\"dir\"");
	if (form->mode == MODE_PIPE && (form->short_header || form->data_offset))
		return fail(error, EX_DATAERR, "a pipe stream has neither header nor data_offset");
	if (form->mode == MODE_PIPE && form->attr_entry)
		return fail(error, EX_DATAERR, "attr_entry: a pipe stream has no such entries");
	return true;
}

bool form_parse(struct form *form, const struct value *object, struct arena *arena,
		struct error *error)
{
	int order, mode, compression, magic;

	*form = (struct form){ 0 };
	if (!check_keys(object, form_keys, error) ||
	    !parse_either(object, "word", 64, 32, &form->word_32, error) ||
	    !parse_choice(object, "order", NAMES("le", "be"), &order, error) ||
	    !parse_choice(object, "mode", mode_names, &mode, error) ||
	    !parse_choice(object, "compress", compression_names, &compression, error) ||
	    !parse_number(object, "frame", FRAME_SIZE_LIMIT, &form->frame, error) ||
	    !parse_number(object, "split", UINT32_MAX, &form->split, error) ||
	    !parse_choice(object, "magic", magic_names, &magic, error) ||
	    !parse_either(object, "header", FILE_HEADER_SIZE, SHORT_HEADER_SIZE,
			  &form->short_header, error) ||
	    !parse_number(object, "data_offset", data_offset_limit, &form->data_offset, error) ||
	    !parse_number(object, "attr_entry", ATTR_SIZE_LIMIT + EXTENT_SIZE, &form->attr_entry,
			  error) ||
	    !parse_habits(form, value_member(object, "habits"), error) ||
	    !parse_all_damage(form, value_member(object, "damage"), arena, error))
		return fail_within(error, "form");
	form->has_order = value_member(object, "order");
	form->order = (enum byte_order)order;
	form->mode = (enum mode)mode;
	form->compression = (enum compression)compression;
	form->legacy_magic = magic;
	return check_combination(form, error) || fail_within(error, "form");
}

static void add_unless_zero(struct arena *arena, struct value *object, const char *key,
			    uint64_t number)
{
	if (number)
		value_add_number(arena, object, key, number);
}

static void add_damage(struct arena *arena, struct value *list, const struct damage *damage)
{
	struct value *step = value_add(arena, list, NULL, VALUE_OBJECT);

	value_add_string(arena, step, "do", damage_kind_names[damage->kind]);
	if (damage->kind == DAMAGE_APPEND) {
		value_add_span(arena, step, "bytes", VALUE_BYTES, damage->bytes);
		return;
	}
	value_add_string(arena, step, "in", section_names[damage->section]);
	value_add_number(arena, step, "at", damage->at)->negative = damage->from_end;
	add_unless_zero(arena, step, "size", damage->size);
	if (damage->kind == DAMAGE_SET)
		value_add_number(arena, step, "value", damage->value)->place.width = 64;
}

struct value *form_line(const struct form *form, struct arena *arena)
{
	struct value *line = value_new_line(arena, "file");
	struct value *object = value_add(arena, NULL, NULL, VALUE_OBJECT);

	add_unless_zero(arena, object, "word", form->word_32 ? 32 : 0);
	if (form->has_order)
		value_add_string(arena, object, "order", order_name(form->order));
	if (form->mode)
		value_add_string(arena, object, "mode", mode_names[form->mode]);
	if (form->compression)
		value_add_string(arena, object, "compress", compression_names[form->compression]);
	add_unless_zero(arena, object, "frame", form->frame);
	add_unless_zero(arena, object, "split", form->split);
	if (form->legacy_magic)
		value_add_string(arena, object, "magic", magic_names[1]);
	add_unless_zero(arena, object, "header", form->short_header ? SHORT_HEADER_SIZE : 0);
	add_unless_zero(arena, object, "data_offset", form->data_offset);
	add_unless_zero(arena, object, "attr_entry", form->attr_entry);
	if (form->habits)
		value_add(arena, object, "habits", VALUE_ARRAY);
	for (enum habit habit = 0; habit < HABIT_COUNT; habit++)
		if (form_has_habit(form, habit))
			value_add_string(arena, object->last, NULL, habit_names[habit]);
	if (form->damage_count)
		value_add(arena, object, "damage", VALUE_ARRAY);
	for (size_t i = 0; i < form->damage_count; i++)
		add_damage(arena, object->last, &form->damage[i]);
	value_add_number(arena, line, "listing", LISTING_VERSION);
	if (object->first)
		value_add_copy(arena, line, "form", object);
	return line;
}
