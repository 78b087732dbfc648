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
	uint32_t next;
};

struct chain {
	uint32_t first, last;
};

static struct chain *chain_of(const struct backlog *backlog, uint64_t time)
{
	return &backlog->chains[(time * UINT64_C(0x9e3779b97f4a7c15) >> 32) % backlog->chain_count];
}

static void link_ticket(struct backlog *backlog, struct ticket ticket)
{
	struct chain *chain = chain_of(backlog, ticket.time);

	ticket.next = 0;
	backlog->tickets[backlog->count++] = ticket;
	*(chain->last ? &backlog->tickets[chain->last - 1].next : &chain->first) =
		(uint32_t)backlog->count;
	chain->last = (uint32_t)backlog->count;
}

/* There is room for as many tickets as there are chains. */
static void make_room(struct backlog *backlog)
{
	struct ticket *old = backlog->tickets;
	size_t count = backlog->count;

	free(backlog->chains);
	backlog->chain_count = MAX(backlog->live + backlog->live / 2, FEWEST_CHAINS);
	backlog->chains = xcalloc(backlog->chain_count, sizeof(*backlog->chains));
	backlog->tickets = xcalloc(backlog->chain_count, sizeof(*old));
	backlog->count = backlog->oldest = 0;
	for (size_t i = 0; i < count; i++)
		if (old[i].size)
			link_ticket(backlog, old[i]);
	free(old);
}

bool backlog_add(struct backlog *backlog, const struct waiting *record, struct error *error)
{
	struct output *spill = &backlog->spill;

	if (!spill->name && !output_open_nameless(spill, error))
		return false;
	if (!backlog->live)
		spill->pending.size = 0;
	if (backlog->count == backlog->chain_count)
		make_room(backlog);
	link_ticket(backlog,
		    (struct ticket){ record->time, output_offset(spill),
				     (uint32_t)(sizeof(*record) + record->bytes.size), 0 });
	backlog->live++;
	buffer_add(&spill->pending, record, sizeof(*record));
	buffer_add(&spill->pending, record->bytes.bytes, record->bytes.size);
	return output_drain(spill, error);
}

struct ticket *backlog_oldest(struct backlog *backlog)
{
	if (!backlog->live)
		return NULL;
	while (!backlog->tickets[backlog->oldest].size)
		backlog->oldest++;
	return &backlog->tickets[backlog->oldest];
}

struct ticket *backlog_with_time(const struct backlog *backlog, uint64_t time,
				 const struct ticket *after)
{
	uint32_t link = 0;

	if (backlog->live)
		link = after ? after->next : chain_of(backlog, time)->first;
	while (link && backlog->tickets[link - 1].time != time)
		link = backlog->tickets[link - 1].next;
	return link ? &backlog->tickets[link - 1] : NULL;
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
	struct chain *chain = chain_of(backlog, ticket->time);
	uint32_t own = (uint32_t)(ticket - backlog->tickets) + 1, before = 0;

	for (uint32_t link = chain->first; link != own; link = backlog->tickets[link - 1].next)
		before = link;
	*(before ? &backlog->tickets[before - 1].next : &chain->first) = ticket->next;
	if (chain->last == own)
		chain->last = before;
	ticket->size = 0;
	backlog->live--;
}

void backlog_release(struct backlog *backlog)
{
	free(backlog->tickets);
	free(backlog->chains);
	output_abandon(&backlog->spill);
	buffer_release(&backlog->loaded);
	*backlog = (struct backlog){ 0 };
}
