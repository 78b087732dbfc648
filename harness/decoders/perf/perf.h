/* The adapters for perf itself: docs/adapters.md says what they show. */
#ifndef HARNESS_DECODERS_PERF_PERF_H
#define HARNESS_DECODERS_PERF_PERF_H

#include "harness/decoders/decoder.h"

/* perf as a reader. The variant "text" does without the plug-in. */
extern const struct decoder_type perf_decoder;
/* `perf inject` as a writer, whose output our own reader lists. */
extern const struct decoder_type perf_inject_decoder;

/* The setting by which a sysroot's perf finds its Python's library, to be freed; NULL if none is
 * needed. */
char *perf_python_home(const struct decoder_options *options);

#endif
