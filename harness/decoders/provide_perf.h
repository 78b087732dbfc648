/* For a tool that starts whichever perf its PATH leads to, so that the perf is judged with it. */
#ifndef HARNESS_DECODERS_PROVIDE_PERF_H
#define HARNESS_DECODERS_PROVIDE_PERF_H

#include "harness/decoders/decoder.h"

struct provided_perf {
	struct decoder found; /* it has a program and a version, but is not open */
	struct decoder_options options;
	char *launcher; /* the path of a script that starts it */
	bool lacks_zstd;
};

/*
 * For open(): makes the perf that the user chose the one that the tool finds in its PATH. The
 * decoder then claims to know that perf's release. Release `provided` after a failure too.
 */
bool provide_perf(struct decoder *decoder, struct provided_perf *provided, struct error *error);
void provided_perf_release(struct provided_perf *provided);

#endif
