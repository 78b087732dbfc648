#include "harness/decoders/decoder.h"
#include "harness/decoders/perf/perf.h"

const struct decoder_type *const decoder_types[] = {
	&reference_decoder, &perf_decoder, &perf_inject_decoder, &faulty_decoder, NULL,
};
