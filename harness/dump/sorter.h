/*
 * Prints pieces of data in order of time, keeping the order of equals. What does not
 * fit in memory waits in a temporary file, as sorted runs that are merged at the end.
 */
#ifndef HARNESS_DUMP_SORTER_H
#define HARNESS_DUMP_SORTER_H

#include "generators/base/output.h"

/* Adds the text of a piece. A piece waits as data, which is smaller and so is moved faster. */
typedef void piece_printer(void *context, struct span data, struct buffer *out);

/* Set the first four, and zero the rest. */
struct sorter {
	struct output *output;
	piece_printer *print;
	void *context;
	size_t memory_limit;
	/* No piece that is still to come is earlier. Raising it can spare the temporary file. */
	uint64_t floor;
	uint64_t latest; /* of all pieces so far */
	struct buffer data;
	struct piece *pieces;
	size_t piece_count;
	struct output spill;
	struct sorted_run *runs;
	size_t run_count;
};

bool sorter_add(struct sorter *sorter, uint64_t time, struct span data, struct error *error);
bool sorter_finish(struct sorter *sorter, struct error *error);
void sorter_release(struct sorter *sorter);

#endif
