#include "harness/judge/backlog.h"

#include <stdlib.h>
#include <unistd.h>

enum {
	FEWEST_CHAINS = 64
};

/* Links are 1 + an index into the tickets, and 0 for none. */
struct ticket {
	uint64_t time;
	uint64_t offset; /* in the spill, of a struct waiting and then the bytes */
	uint32_t size;	 /* of both; 0 once it is removed */
	uint32_t fingerprint;
	uint32_t next[BACKLOG_INDEX_COUNT];
};

struct chain {
	uint32_t first, last;
};

static struct chain *chain_of(const struct backlog *backlog, enum backlog_index index,
			      uint64_t time, uint32_t fingerprint)
{
	uint64_t key = index == BACKLOG_BY_TIME ? time : time + fingerprint;

	return &backlog->chains[index]
			       [(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % backlog->chain_count];
}

static void link_ticket(struct backlog *backlog, struct ticket ticket)
{
	struct ticket *added = &backlog->tickets[backlog->count++];

	*added = ticket;
	for (enum backlog_index i = 0; i < BACKLOG_INDEX_COUNT && backlog->chains[i]; i++) {
		struct chain *chain = chain_of(backlog, i, ticket.time, ticket.fingerprint);

		added->next[i] = 0;
		*(chain->first ? &backlog->tickets[chain->last - 1].next[i] : &chain->first) =
			(uint32_t)backlog->count;
		chain->last = (uint32_t)backlog->count;
	}
}

/* There is room for as many tickets as there are chains. */
static void make_room(struct backlog *backlog)
{
	AUTO_FREE struct ticket *old = backlog->tickets;
	size_t count = backlog->count;

	backlog->chain_count = MAX(backlog->live + backlog->live / 2, FEWEST_CHAINS);
	for (size_t i = 0; i < (backlog->fingerprinted ? BACKLOG_INDEX_COUNT : 1); i++) {
		free(backlog->chains[i]);
		backlog->chains[i] = xcalloc(backlog->chain_count, sizeof(struct chain));
	}
	backlog->tickets = xcalloc(backlog->chain_count, sizeof(*old));
	backlog->count = backlog->oldest = 0;
	for (size_t i = 0; i < count; i++)
		if (old[i].size)
			link_ticket(backlog, old[i]);
}

bool backlog_add(struct backlog *backlog, const struct waiting *record, struct error *error)
{
	struct output *spill = &backlog->spill;

	if (!backlog->in_memory && !spill->name && !output_open_nameless(spill, error))
		return false;
	if (!backlog->live)
		spill->pending.size = 0;
	if (backlog->count == backlog->chain_count)
		make_room(backlog);
	link_ticket(backlog, (struct ticket){ record->time,
					      output_offset(spill),
					      (uint32_t)(sizeof(*record) + record->bytes.size),
					      record->fingerprint,
					      { 0 } });
	backlog->live++;
	buffer_add(&spill->pending, record, sizeof(*record));
	buffer_add(&spill->pending, record->bytes.bytes, record->bytes.size);
	return backlog->in_memory || output_drain(spill, error);
}

struct ticket *backlog_oldest(struct backlog *backlog)
{
	if (!backlog->live)
		return NULL;
	while (!backlog->tickets[backlog->oldest].size)
		backlog->oldest++;
	return &backlog->tickets[backlog->oldest];
}

struct ticket *backlog_find(struct backlog *backlog, enum backlog_index index, uint64_t time,
			    uint32_t fingerprint, struct ticket *after)
{
	struct chain *chain;

	if (!backlog->live)
		return NULL;
	chain = chain_of(backlog, index, time, fingerprint);
	for (uint32_t *link = after ? &after->next[index] : &chain->first; *link;) {
		struct ticket *ticket = &backlog->tickets[*link - 1];

		/* A removed ticket leaves its chain when a search meets it. The last must stay. */
		if (!ticket->size && ticket->next[index])
			*link = ticket->next[index];
		else if (ticket->size && ticket->time == time &&
			 (index == BACKLOG_BY_TIME || ticket->fingerprint == fingerprint))
			return ticket;
		else
			link = &ticket->next[index];
	}
	return NULL;
}

void backlog_set_fingerprints(struct backlog *backlog, fingerprinter *fingerprint_of, void *context)
{
	for (struct ticket *each = backlog->tickets; each < backlog->tickets + backlog->count;
	     each++)
		if (each->size)
			each->fingerprint = fingerprint_of(context, each);
	backlog->fingerprinted = true;
	make_room(backlog);
}

bool backlog_load(struct backlog *backlog, const struct ticket *ticket, struct waiting *record,
		  struct error *error)
{
	const struct output *spill = &backlog->spill;
	uint8_t *bytes = buffer_room(&backlog->loaded, ticket->size);

	if (ticket->offset >= spill->written)
		memcpy(bytes, spill->pending.bytes + (ticket->offset - spill->written),
		       ticket->size);
	else if (pread(spill->fd, bytes, ticket->size, (off_t)ticket->offset) !=
		 (ssize_t)ticket->size)
		return fail_errno(error, EX_IOERR, "%s", spill->name);
	memcpy(record, bytes, sizeof(*record));
	record->bytes.bytes = bytes + sizeof(*record);
	return true;
}

void backlog_remove(struct backlog *backlog, struct ticket *ticket)
{
	ticket->size = 0;
	backlog->live--;
}

void backlog_release(struct backlog *backlog)
{
	free(backlog->tickets);
	for (size_t i = 0; i < BACKLOG_INDEX_COUNT; i++)
		free(backlog->chains[i]);
	output_abandon(&backlog->spill);
	buffer_release(&backlog->loaded);
	*backlog = (struct backlog){ 0 };
}
