#include "suite/registry.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "generators/listing/names.h"
#include "generators/listing/parse.h"
#include "suite/moved.h"

enum {
	NAME_SIZE = 96
};

struct registry {
	struct test_case *cases;
	size_t count;
	struct arena arena;
};

/* C does not let `source` point at a function. */
struct computed {
	case_builder *build;
};

static const char *const areas[] = {
	"branch/",    "counters/",   "attr/",	 "sample/",	"record/",    "feature/",
	"container/", "tracepoint/", "real/",	 "session/",	"profile/",   "damaged/",
	"payload/",   "pipe/",	     "word-32/", "compressed/", "directory/", "event-desc/",
};

static struct registry suite;

static bool build_embedded(const struct test_case *test_case, struct listing *listing,
			   struct error *error)
{
	const struct embedded_listing *embedded = test_case->source;

	return parse_lines_of_text(embedded->text, "listing", listing_keep, listing, error);
}

static bool build_computed(const struct test_case *test_case, struct listing *listing,
			   struct error *error)
{
	const struct computed *computed = test_case->source;

	(void)error;
	computed->build(listing, test_case->parameter);
	return true;
}

static PRINTF_LIKE(5, 0) void add_computed(struct registry *registry, bool committed,
					   case_builder *build, uint64_t parameter,
					   const char *format, va_list arguments)
{
	struct computed computed = { build };
	char name[NAME_SIZE];

	vsnprintf(name, sizeof(name), format, arguments);
	APPEND(registry->cases, registry->count) = (struct test_case){
		.name = arena_copy(&registry->arena, name, strlen(name)),
		.committed = committed,
		.build = build_computed,
		.source = arena_copy(&registry->arena, &computed, sizeof(computed)),
		.parameter = parameter,
	};
}

void add_case(struct registry *registry, case_builder *build, uint64_t parameter, const char *name,
	      ...)
{
	va_list arguments;

	va_start(arguments, name);
	add_computed(registry, true, build, parameter, name, arguments);
	va_end(arguments);
}

void add_sweep(struct registry *registry, case_builder *build, uint64_t parameter, const char *name,
	       ...)
{
	va_list arguments;

	va_start(arguments, name);
	add_computed(registry, false, build, parameter, name, arguments);
	va_end(arguments);
}

static void add_moved(struct registry *registry, const char *plain, enum container container)
{
	AUTO_FREE char *name = xasprintf("%s/%s", container_area(container), plain);

	*strrchr(name, '/') = '-';
	APPEND(registry->cases, registry->count) = (struct test_case){
		.name = arena_copy(&registry->arena, name, strlen(name)),
		.build = build_moved_case,
		.source = plain,
		.parameter = container,
	};
}

static void register_moved(struct registry *registry)
{
	enum {
		PIPE = 1 << CONTAINER_PIPE,
		WORD_32 = 1 << CONTAINER_WORD_32,
		COMPRESSED = 1 << CONTAINER_COMPRESSED,
		DIRECTORY = 1 << CONTAINER_DIRECTORY,
		EVENT_DESC = 1 << CONTAINER_EVENT_DESC,
	};
	static const struct {
		const char *name;
		unsigned containers;
	} rows[] = {
#define MOVED(name, containers) { name, containers },
#include "suite/history/moved.def"
#undef MOVED
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		for (enum container container = 0; container < CONTAINER_COUNT; container++)
			if (rows[i].containers >> container & 1)
				add_moved(registry, rows[i].name, container);
}

static size_t area_rank(const char *name)
{
	size_t rank = 0;

	while (rank < ARRAY_SIZE(areas) && strncmp(name, areas[rank], strlen(areas[rank])) != 0)
		rank++;
	return rank;
}

/* Within an area committed cases come first, and depth-32 before depth-128. */
static int compare_cases(const void *left, const void *right)
{
	const struct test_case *a = left, *b = right;
	size_t area_a = area_rank(a->name), area_b = area_rank(b->name);

	if (area_a != area_b)
		return area_a < area_b ? -1 : 1;
	if (a->committed != b->committed)
		return a->committed ? -1 : 1;
	return strverscmp(a->name, b->name);
}

static unsigned edition_of(const char *name)
{
	static const struct {
		unsigned edition;
		const char *name;
	} released[] = {
#define RELEASED(edition, name, checksum) { edition, name },
#define CORRECTED(name, checksum, reason)
#include "suite/history/released_cases.def"
#undef RELEASED
#undef CORRECTED
	};

	for (size_t i = 0; i < ARRAY_SIZE(released); i++)
		if (!strcmp(released[i].name, name))
			return released[i].edition;
	return EDITION_LATEST;
}

static bool is_core(const char *name)
{
	static const char *const core[] = {
#define CORE(name) name,
#include "suite/history/core.def"
#undef CORE
		NULL,
	};

	return find_name(core, name) >= 0;
}

static void register_all(void)
{
	for (const struct embedded_listing *each = embedded_listings; each->name; each++)
		APPEND(suite.cases, suite.count) = (struct test_case){
			.name = each->name,
			.committed = true,
			.build = build_embedded,
			.source = each,
		};
	for (case_family *const *family = case_families; *family; family++)
		(*family)(&suite);
	register_moved(&suite);
	for (size_t i = 0; i < suite.count; i++) {
		suite.cases[i].edition = edition_of(suite.cases[i].name);
		suite.cases[i].core = is_core(suite.cases[i].name);
	}
	qsort(suite.cases, suite.count, sizeof(*suite.cases), compare_cases);
}

const struct test_case *suite_cases(size_t *count)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, register_all);
	*count = suite.count;
	return suite.cases;
}

const struct test_case *suite_find(const char *name)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);

	for (size_t i = 0; i < count; i++)
		if (!strcmp(cases[i].name, name))
			return &cases[i];
	return NULL;
}

unsigned suite_edition(void)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	unsigned edition = EDITION_RELEASED;

	for (size_t i = 0; i < count; i++)
		edition = MAX(edition, cases[i].edition);
	for_each_field(field)
		edition = MAX(edition, field->edition);
	return edition;
}

const char *suite_version(void)
{
	return case_sources_digest;
}
