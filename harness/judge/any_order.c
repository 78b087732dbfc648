#include "harness/judge/any_order.h"

#include <stdlib.h>

#include "harness/judge/fingerprint.h"

enum {
	/* How many records may wait while we look for another of one time, which may not exist. */
	TIE_SEARCH_LIMIT = 1 << 16,
	/* After a search through more records of one time than this, fingerprints pay. */
	FEW_TIES = 16,
};

struct reordered_kind {
	struct line_source *source;
	const char *name;
	uint64_t read; /* lines, from the source */
	struct backlog backlog;
	const struct line *latest;
	uint64_t ordinal; /* of the latest */
	/* The latest line's, if it waited. It keeps its place until the next line is asked for. */
	struct ticket *ticket;
	bool *left_out;		 /* of fingerprints; NULL until those are needed */
	bool fingerprints_stale; /* in the backlog */
};

static struct reordered_kind *kind_of(struct line_source *source, const char *name)
{
	const struct key *key = key_child(key_root(), name);
	struct reordered_kind *kind = &source->kinds[key->index];

	kind->source = source;
	kind->name = key->name;
	kind->backlog.in_memory = !source->restore;
	return kind;
}

static const struct line *read_on(struct reordered_kind *kind)
{
	kind->ticket = NULL;
	kind->ordinal = kind->read++;
	return kind->latest = kind->source->read(kind->source, kind->name);
}

static const struct line *reload(struct reordered_kind *kind, struct ticket *ticket)
{
	struct line_source *source = kind->source;
	struct waiting record;

	kind->ticket = ticket;
	if (!backlog_load(&kind->backlog, ticket, &record, &source->error))
		return kind->latest = NULL;
	kind->ordinal = record.ordinal;
	return kind->latest =
		       source->restore ? source->restore(source, kind->name, &record) : record.line;
}

static const struct line *oldest_line(struct reordered_kind *kind)
{
	struct ticket *oldest = backlog_oldest(&kind->backlog);

	return oldest ? reload(kind, oldest) : read_on(kind);
}

static const struct line *next_line(void *source, const char *name)
{
	struct reordered_kind *kind = kind_of(source, name);

	if (kind->ticket)
		backlog_remove(&kind->backlog, kind->ticket);
	return oldest_line(kind);
}

static uint32_t fingerprint_of(const struct reordered_kind *kind, const struct value *line)
{
	return kind->left_out ? (uint32_t)fingerprint(line, kind->left_out) : 0;
}

static uint32_t fingerprint_anew(void *kind, struct ticket *ticket)
{
	const struct line *line = reload(kind, ticket);

	return line ? fingerprint_of(kind, line->value) : 0;
}

static void let_latest_wait(struct reordered_kind *kind)
{
	const struct line *line = kind->latest;
	struct waiting record = { .ordinal = kind->ordinal,
				  .origin = line->origin,
				  .fingerprint = fingerprint_of(kind, line->value) };

	if (kind->source->restore)
		record.bytes = line->bytes;
	else
		record.line = line;
	time_of_line(line->value, &record.time);
	backlog_add(&kind->backlog, &record, &kind->source->error);
}

/* The search among the records of one time for the one that a decoder means. */
struct tie_search {
	struct reordered_kind *kind;
	uint64_t time;
	line_distance *distance;
	void *context;
	size_t tried;
	size_t least;	  /* distance so far */
	uint64_t ordinal; /* of the record at that distance */
};

/* Returns true if the latest line is near enough to end the search. */
static bool consider_latest(struct tie_search *search)
{
	size_t distance = search->distance(search->context, search->kind->latest);

	if (!search->tried++ || distance < search->least ||
	    (distance == search->least && search->kind->ordinal < search->ordinal)) {
		search->least = distance;
		search->ordinal = search->kind->ordinal;
	}
	return !distance;
}

static bool search_backlog(struct tie_search *search, enum backlog_index index,
			   uint32_t fingerprint)
{
	struct reordered_kind *kind = search->kind;
	struct ticket *ticket = NULL;

	while ((ticket = backlog_find(&kind->backlog, index, search->time, fingerprint, ticket)))
		if (reload(kind, ticket) && consider_latest(search))
			return true;
	return false;
}

static bool search_unread(struct tie_search *search)
{
	struct reordered_kind *kind = search->kind;

	while (read_on(kind)) {
		uint64_t own = 0;

		if (time_of_line(kind->latest->value, &own) && own == search->time &&
		    consider_latest(search))
			return true;
		let_latest_wait(kind);
		if (kind->backlog.live > TIE_SEARCH_LIMIT && own != search->time &&
		    backlog_find(&kind->backlog, BACKLOG_BY_TIME, search->time, 0, NULL))
			break;
	}
	return false;
}

static bool search_everywhere(struct tie_search *search, const struct value *got)
{
	struct reordered_kind *kind = search->kind;

	if (!kind->left_out)
		return search_backlog(search, BACKLOG_BY_TIME, 0) || search_unread(search);
	if (kind->fingerprints_stale)
		backlog_set_fingerprints(&kind->backlog, fingerprint_anew, kind);
	kind->fingerprints_stale = false;
	return search_backlog(search, BACKLOG_BY_FINGERPRINT, fingerprint_of(kind, got)) ||
	       search_unread(search) || search_backlog(search, BACKLOG_BY_TIME, 0);
}

static void reload_nearest(const struct tie_search *search)
{
	struct reordered_kind *kind = search->kind;
	struct ticket *ticket = NULL;

	while ((ticket = backlog_find(&kind->backlog, BACKLOG_BY_TIME, search->time, 0, ticket)))
		if (reload(kind, ticket) && kind->ordinal == search->ordinal)
			return;
}

/* A long search has paired these two, so fingerprints cannot rest on what differs between them. */
static void learn_from_pair(struct reordered_kind *kind, const struct value *got)
{
	if (!kind->left_out) {
		kind->left_out = xcalloc(key_count(), sizeof(bool));
		kind->fingerprints_stale = true;
	}
	if (fingerprint_leave_out_differences(kind->latest->value, got, kind->left_out))
		kind->fingerprints_stale = true;
}

static const struct line *exchange_line(void *source, const char *name, const struct value *got,
					line_distance *distance, void *context)
{
	struct reordered_kind *kind = kind_of(source, name);
	struct tie_search search = { kind, .distance = distance, .context = context };

	time_of_line(got, &search.time);
	if (!kind->ticket)
		let_latest_wait(kind);
	if (!search_everywhere(&search, got)) {
		if (!search.tried)
			return oldest_line(kind);
		reload_nearest(&search);
	}
	if (kind->latest && search.tried > FEW_TIES)
		learn_from_pair(kind, got);
	return kind->latest;
}

static uint64_t ordinal_of_latest(void *source, const char *name)
{
	return kind_of(source, name)->ordinal;
}

struct expected expected_in_any_order(struct line_source *source)
{
	source->kinds = xcalloc(key_count(), sizeof(*source->kinds));
	return (struct expected){ next_line, source, exchange_line, ordinal_of_latest };
}

void line_source_release(struct line_source *source)
{
	for (size_t i = 0; source->kinds && i < key_count(); i++) {
		if (!source->kinds[i].source)
			continue;
		backlog_release(&source->kinds[i].backlog);
		free(source->kinds[i].left_out);
	}
	free(source->kinds);
}
