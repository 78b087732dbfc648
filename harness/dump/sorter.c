#include "harness/dump/sorter.h"

#include <stdlib.h>
#include <unistd.h>

#include "generators/base/interrupt.h"

/* In the temporary file, each piece's data follows its struct piece. */
struct piece {
	uint64_t time;
	uint32_t start, size;
};

struct sorted_run {
	struct piece head;
	uint64_t offset, end; /* of the head's data, and of the run */
};

static int compare_starts(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static int compare_pieces(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: compare_starts(a, b);
}

static void sort_pieces(struct sorter *sorter)
{
	SORT(sorter->pieces, sorter->piece_count, compare_pieces);
}

static bool write_pieces(struct sorter *sorter, size_t count, struct output *output,
			 struct error *error)
{
	for (size_t i = 0; i < count; i++) {
		const struct piece *piece = &sorter->pieces[i];
		struct span data = { piece->size ? sorter->data.bytes + piece->start : NULL,
				     piece->size };

		if (output == &sorter->spill) {
			buffer_add(&output->pending, piece, sizeof(*piece));
			buffer_add(&output->pending, data.bytes, data.size);
		} else {
			sorter->print(sorter->context, data, &output->pending);
		}
		if (!output_drain(output, error))
			return false;
	}
	return true;
}

static bool spill_run(struct sorter *sorter, struct error *error)
{
	struct sorted_run run;

	if (!sorter->piece_count)
		return true;
	if (!sorter->run_count && !output_open_nameless(&sorter->spill, error))
		return false;
	sort_pieces(sorter);
	run.head = sorter->pieces[0];
	run.offset = output_offset(&sorter->spill) + sizeof(run.head);
	if (!write_pieces(sorter, sorter->piece_count, &sorter->spill, error))
		return false;
	run.end = output_offset(&sorter->spill);
	APPEND(sorter->runs, sorter->run_count) = run;
	free(sorter->pieces);
	sorter->pieces = NULL;
	sorter->piece_count = sorter->data.size = 0;
	return true;
}

static size_t memory_used(const struct sorter *sorter)
{
	return sorter->data.size + sorter->piece_count * sizeof(struct piece);
}

/* Closes the gaps that the first pieces leave in the data. */
static void drop_pieces(struct sorter *sorter, size_t count)
{
	struct piece *pieces = sorter->pieces;
	uint32_t size = 0;

	sorter->piece_count -= count;
	memmove(pieces, pieces + count, sorter->piece_count * sizeof(*pieces));
	SORT(pieces, sorter->piece_count, compare_starts);
	for (struct piece *piece = pieces; piece < pieces + sorter->piece_count; piece++) {
		memmove(sorter->data.bytes + size, sorter->data.bytes + piece->start, piece->size);
		piece->start = size;
		size += piece->size;
	}
	sorter->data.size = size;
}

static bool write_settled(struct sorter *sorter, struct error *error)
{
	size_t count = 0;

	if (!sorter->floor || sorter->run_count)
		return true;
	sort_pieces(sorter);
	while (count < sorter->piece_count && sorter->pieces[count].time <= sorter->floor)
		count++;
	if (!write_pieces(sorter, count, sorter->output, error))
		return false;
	drop_pieces(sorter, count);
	return true;
}

bool sorter_add(struct sorter *sorter, uint64_t time, struct span data, struct error *error)
{
	/* Often a whole round of the CPUs' buffers is settled, and still in the cache. */
	if (sorter->piece_count && sorter->latest <= sorter->floor && !write_settled(sorter, error))
		return false;
	sorter->latest = MAX(sorter->latest, time);
	APPEND(sorter->pieces, sorter->piece_count) =
		(struct piece){ time, (uint32_t)sorter->data.size, (uint32_t)data.size };
	buffer_add(&sorter->data, data.bytes, data.size);
	if (memory_used(sorter) < sorter->memory_limit)
		return true;
	if (!write_settled(sorter, error))
		return false;
	/* To go on with little room would mean sorting the same pieces again and again. */
	return memory_used(sorter) < sorter->memory_limit / 4 * 3 || spill_run(sorter, error) ||
	       fail_within(error, "cannot sort the samples by time");
}

static bool comes_before(const struct sorted_run *a, const struct sorted_run *b)
{
	return a->head.time != b->head.time ? a->head.time < b->head.time : a->offset < b->offset;
}

/* The runs form a heap, with the earliest head on top. */
static void sift_down(struct sorted_run *runs, size_t count, size_t at)
{
	struct sorted_run sinking = runs[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count && comes_before(&runs[child + 1], &runs[child]))
			child++;
		if (!comes_before(&runs[child], &sinking))
			break;
		runs[at] = runs[child];
	}
	runs[at] = sinking;
}

/* One read brings the head's data and the next head, so a run needs no buffer. */
static bool print_head(struct sorter *sorter, struct sorted_run *run, struct error *error)
{
	size_t data_size = run->head.size;
	size_t size = (size_t)MIN(data_size + sizeof(run->head), run->end - run->offset);
	uint8_t *to = buffer_room(&sorter->data, size);

	if (interrupted())
		return fail(error, EX_TEMPFAIL, "interrupted");
	if (pread(sorter->spill.fd, to, size, (off_t)run->offset) != (ssize_t)size)
		return fail_errno(error, EX_IOERR, "%s", sorter->spill.name);
	memcpy(&run->head, to + data_size, size - data_size);
	run->offset += size;
	sorter->print(sorter->context, (struct span){ to, data_size }, &sorter->output->pending);
	return true;
}

static bool merge_runs(struct sorter *sorter, struct error *error)
{
	struct sorted_run *runs = sorter->runs;
	size_t count = sorter->run_count;

	for (size_t i = count; i--;)
		sift_down(runs, count, i);
	while (count) {
		bool last = runs->offset + runs->head.size == runs->end;

		if (!print_head(sorter, runs, error) || !output_drain(sorter->output, error))
			return false;
		if (last)
			runs[0] = runs[--count];
		sift_down(runs, count, 0);
	}
	return true;
}

bool sorter_finish(struct sorter *sorter, struct error *error)
{
	if (sorter->run_count)
		return spill_run(sorter, error) && output_flush(&sorter->spill, error) &&
		       merge_runs(sorter, error);
	sort_pieces(sorter);
	return write_pieces(sorter, sorter->piece_count, sorter->output, error);
}

void sorter_release(struct sorter *sorter)
{
	buffer_release(&sorter->data);
	output_abandon(&sorter->spill);
	free(sorter->pieces);
	free(sorter->runs);
	*sorter = (struct sorter){ 0 };
}
