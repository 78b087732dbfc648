/*
 * A kernel's print fmt may show a field in any way or not at all, so fields are read only from
 * gen's own. Any other is judged by its whole text.
 *
 *	1234.567891123: demo:exec: common_type=1241<tab>...<tab>comm='sh'<tab>args={1,2}<tab>
 *	1234.567891123: demo:send: dest=127.0.0.1:80 len=5
 *	1234.567891 [0003]  :7[7]  migrated: :4926525 cpu 1 => 9
 */
#include <stdlib.h>

#include "harness/decoders/perf/fields.h"
#include "harness/decoders/scan.h"

enum {
	MICROSECOND = 1000,
	/* More than any listing has. Later samples show no fields. */
	HIT_LIMIT = 1 << 16,
};

struct hit {
	uint64_t time;
	struct value *shown;
};

/* libtraceevent may add the elements of a dynamic array again, as text. */
static void add_elements(struct span text, struct arena *arena, struct value *field)
{
	struct value *values = value_add(arena, field, "values", VALUE_ARRAY);

	for (text = next_piece(&text, "}"); text.size;)
		value_add_span(arena, values, NULL, VALUE_TEXT, next_piece(&text, ","));
}

static bool add_field(struct span text, struct arena *arena, struct value *fields)
{
	struct value *field = value_add(arena, fields, NULL, VALUE_OBJECT);

	if (!scan(&text, "{name:s}=", arena, field))
		return false;
	if (starts_with(text, "'"))
		return scan(&text, "'{text:S}'$", arena, field);
	if (consume(&text, "{")) {
		add_elements(text, arena, field);
		return true;
	}
	set_null(arena, field, "values");
	if (!text.size) {
		set_null(arena, field, "value");
		set_null(arena, field, "text");
	}
	return !text.size || scan(&text, "{value:d}$", arena, field);
}

static void add_fields(struct span text, struct arena *arena, struct value *shown)
{
	struct value *fields = value_add(arena, shown, "fields", VALUE_ARRAY);

	while (text.size)
		if (!add_field(next_piece(&text, "\t"), arena, fields)) {
			value_remove(shown, "fields");
			return;
		}
}

/*
 * libtraceevent has plug-ins that print some events of these systems in their own words. For a
 * print fmt that it cannot parse, it says so and lists the fields. A perf without it prints no
 * text.
 */
static bool follows_print_fmt(struct span event, struct span text)
{
	static const char *const systems[] = { "ftrace", "kmem",     "kvm",   "kvmmmu", "mac80211",
					       "sched",	 "syscalls", "timer", "tlb" };

	return text.size && index_of(next_piece(&event, ":"), systems, ARRAY_SIZE(systems)) < 0 &&
	       !starts_with(text, "[FAILED TO PARSE]");
}

bool hits_take_script_line(void *context, struct span line)
{
	struct hits *hits = context;
	struct span event;
	struct hit hit;

	if (hits->count == HIT_LIMIT || !scan_time(&line, 1, &hit.time) || !consume(&line, ":~"))
		return true;
	event = next_piece(&line, ": ");
	hit.shown = value_add(&hits->arena, NULL, NULL, VALUE_OBJECT);
	if (starts_with(line, "common_type={:d}\t"))
		add_fields(line, &hits->arena, hit.shown);
	else if (follows_print_fmt(event, line))
		value_add_span(&hits->arena, hit.shown, "printed", VALUE_TEXT, line);
	hits->have_fields |= value_member(hit.shown, "fields") != NULL;
	APPEND(hits->all, hits->count) = hit;
	return true;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return COMPARE(a->time, b->time);
}

void hits_sort(struct hits *hits)
{
	SORT(hits->all, hits->count, compare_hits);
}

static struct value *only_hit_within(const struct hits *hits, uint64_t time, uint64_t length)
{
	size_t low = lower_bound(&(struct hit){ .time = time }, hits->all, hits->count,
				 sizeof(struct hit), compare_hits);

	if (low == hits->count || hits->all[low].time - time >= length ||
	    (low + 1 < hits->count && hits->all[low + 1].time - time < length))
		return NULL;
	return hits->all[low].shown;
}

struct value *hits_at(const struct hits *hits, uint64_t time)
{
	return only_hit_within(hits, time, 1);
}

struct value *hits_take_time(const struct hits *hits, struct span *line)
{
	uint64_t time;

	return scan_time(line, 1, &time) ? value_member(hits_at(hits, time), "fields") : NULL;
}

static struct value *field_named(const struct value *fields, const char *name)
{
	for_each_value(field, fields)
		if (span_is(value_member(field, "name")->span, name))
			return field;
	return NULL;
}

bool hits_have_migrations(const struct hits *hits)
{
	for (size_t i = 0; i < hits->count; i++)
		if (field_named(value_member(hits->all[i].shown, "fields"), "orig_cpu"))
			return true;
	return false;
}

/* perf keeps 32 bits of each, and does not extend the sign of a narrower field. */
static void replace_value(struct arena *arena, struct value *field, const struct value *shown)
{
	uint64_t number;

	if (value_to_number(value_member(field, "value"), 64, &number) == NUMBER_OK &&
	    number <= INT64_MAX && value_to_number(shown, 32, &number) == NUMBER_OK)
		set_bits(arena, field, "value", number, UINT32_MAX);
}

bool hits_take_migration(void *context, struct span line)
{
	struct hits *hits = context;
	SCOPED(arena) scratch = { 0 };
	struct value *shown = value_add(&scratch, NULL, NULL, VALUE_OBJECT), *fields;
	uint64_t time;

	if (scan_time(&line, MICROSECOND, &time) && consume(&line, " [{:s}migrated: ")) {
		/* A thread that perf has no name for is named after its pid. */
		scan(&line, ":{pid:d}", &scratch, shown);
		scan(&line, "{:S} cpu {orig_cpu:d} => {dest_cpu:d}$", &scratch, shown);
		fields = value_member(only_hit_within(hits, time, MICROSECOND), "fields");
		for_each_value(value, shown)
			replace_value(&hits->arena, field_named(fields, value->key), value);
	}
	return true;
}

void hits_release(struct hits *hits)
{
	free(hits->all);
	arena_release(&hits->arena);
	*hits = (struct hits){ 0 };
}
