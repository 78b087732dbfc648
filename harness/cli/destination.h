/* Where and how the commands that write a recording are to put it. */
#ifndef HARNESS_CLI_DESTINATION_H
#define HARNESS_CLI_DESTINATION_H

#include "generators/format/bytes.h"
#include "harness/cli/option.h"

struct destination {
	const char *path; /* "-" is standard output */
	enum byte_order order;
	unsigned word; /* 0 if it was not given */
};

extern const struct cli_option destination_options[];

/* Refuses an output that is the input or part of it, under any name. */
bool destination_spares(const char *output, const char *input, struct error *error);
/* The same, and it refuses a terminal. */
bool destination_check(const struct destination *destination, const char *input,
		       struct error *error);
/* For messages. */
const char *destination_name(const struct destination *destination);

#endif
