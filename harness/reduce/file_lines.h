/* The commands of template.sh that write both twins: one for each value, with its field's name. */
#ifndef HARNESS_REDUCE_FILE_LINES_H
#define HARNESS_REDUCE_FILE_LINES_H

#include "generators/base/buffer.h"
#include "generators/base/error.h"
#include "generators/base/words.h"

/* All zero is empty. */
struct file_lines {
	struct buffer text;
	struct words helpers; /* the template's blocks that the text needs */
};

/*
 * `directory` holds "le" and "be", each with a "perf.data" and its companions. Each command is
 * chosen from the bytes of both, so the files come out the same even where they cannot be read.
 */
bool file_lines_make(struct file_lines *lines, const char *directory, struct error *error);
void file_lines_release(struct file_lines *lines);

#endif
