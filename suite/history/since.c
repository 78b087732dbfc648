#include "suite/history/since.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>

#include "generators/container/form.h"
#include "generators/format/abi.h"
#include "generators/format/keys.h"

#define BITS_FROM(bit) (UINT64_MAX << (bit))

enum {
	MINORS = RELEASE(1, 0)
};

/* A row matches a value whose masked number is from `least` to `most`. */
static const struct row {
	const char *path;
	uint64_t mask, least, most;
	unsigned release;
	const char *prefix; /* of a text; NULL for any value */
} rows[] = {
#define PRESENT(path, release) { path, 0, 0, 0, release, NULL },
#define NONZERO(path, release) { path, UINT64_MAX, 1, UINT64_MAX, release, NULL },
#define BITS(path, mask, release) { path, mask, 1, UINT64_MAX, release, NULL },
#define RANGE(path, least, most, release) { path, UINT64_MAX, least, most, release, NULL },
#define PREFIX(path, prefix, release) { path, 0, 0, 0, release, prefix },
#include "suite/history/since.def"
};

/* The rows of one key. A sweep has a million values, so they are not searched for each. */
struct key_rows {
	const struct row **rows;
	size_t count;
};

static struct key_rows *rows_by_key;
static const struct key *attr_key, *described_attr_key;

static void index_rows(void)
{
	rows_by_key = xcalloc(key_count(), sizeof(*rows_by_key));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct key_rows *own = &rows_by_key[key_find(rows[i].path)->index];

		own->rows = grow_array(own->rows, own->count, sizeof(const struct row *));
		own->rows[own->count++] = &rows[i];
	}
	attr_key = key_find("attr");
	described_attr_key = key_find("feature.event_desc.events.attr");
}

static unsigned later(unsigned a, unsigned b)
{
	return a > b ? a : b;
}

static unsigned release_of_value(const struct key *key, const struct value *value)
{
	uint64_t number = value->type == VALUE_NUMBER ? value->number : 0;
	unsigned release = RELEASE_FIRST;
	const struct key_rows *own;

	if (!key)
		return release;
	if (key == described_attr_key)
		key = attr_key;
	own = &rows_by_key[key->index];
	for (size_t i = 0; i < own->count; i++) {
		const struct row *row = own->rows[i];

		if (row->prefix &&
		    strncmp((const char *)value->span.bytes, row->prefix, strlen(row->prefix)) != 0)
			continue;
		if ((number & row->mask) >= row->least && (number & row->mask) <= row->most)
			release = later(release, row->release);
	}
	for_each_value(child, value) {
		const struct key *child_key = child->key ? key_child(key, child->key) : key;

		release = later(release, release_of_value(child_key, child));
	}
	return release;
}

static unsigned take_form(struct dating *dating, const struct value *object)
{
	static const unsigned by_compression[] = {
		[COMPRESS_NONE] = RELEASE_FIRST,
		[COMPRESS_FIRST] = RELEASE(5, 2),
		[COMPRESS_SECOND] = RELEASE(6, 16),
	};
	unsigned release = RELEASE_FIRST;
	struct arena arena = { 0 };
	struct error error = { 0 };
	struct form form;

	/*
	 * The magic "PERFILE2" came with 3.4, and the directory of `perf record
	 * --kcore` with 5.5.
	 */
	if (form_parse(&form, object, &arena, &error)) {
		release = later(by_compression[form.compression],
				form.legacy_magic ? RELEASE_FIRST : RELEASE(3, 4));
		if (form.mode == MODE_DIR)
			release = later(release, RELEASE(5, 5));
		dating->piped = form.mode == MODE_PIPE;
		dating->short_tracing_record = form_has_habit(&form, HABIT_SHORT_TRACING_RECORD);
	}
	arena_release(&arena);
	return release;
}

void dating_take_line(struct dating *dating, const struct value *line)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	unsigned release;

	pthread_once(&once, index_rows);
	if (value_has_kind(line, "file"))
		release = take_form(dating, value_member(line, "form"));
	else
		release = release_of_value(key_of_line(line), line);
	/* 6.18 padded this record to 16 bytes. Late updates of 6.12 do so too. */
	if (!dating->short_tracing_record && value_has_kind(line, "header_tracing_data"))
		release = later(release, RELEASE(6, 18));
	/* A pipe stream has had features only since 4.14. */
	if (dating->piped && value_has_kind(line, "feature"))
		release = later(release, RELEASE(4, 14));
	dating->release = later(dating->release, release);
}

/* Returns the end of a number below MINORS, or NULL. */
static const char *parse_part(const char *text, unsigned *part)
{
	char *end;
	unsigned long number = strtoul(text, &end, 10);

	*part = (unsigned)number;
	return isdigit((unsigned char)*text) && number < MINORS ? end : NULL;
}

bool release_parse(const char *text, unsigned *release)
{
	unsigned major, minor;

	if (!strcmp(text, "future")) {
		*release = RELEASE_FUTURE;
		return true;
	}
	text = parse_part(text + (*text == 'v'), &major);
	text = text && *text == '.' ? parse_part(text + 1, &minor) : NULL;
	if (!text || (*text && !strchr(".-+~", *text)) || RELEASE(major, minor) < RELEASE_FIRST)
		return false;
	*release = RELEASE(major, minor);
	return true;
}

void release_print(struct buffer *out, unsigned release)
{
	if (release == RELEASE_FUTURE)
		buffer_add_string(out, "future");
	else
		buffer_printf(out, "%u.%u", release / MINORS, release % MINORS);
}
