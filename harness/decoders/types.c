#include "harness/decoders/decoder.h"
#include "harness/decoders/go-perf/go_perf.h"
#include "harness/decoders/perf/tool.h"
#include "harness/decoders/profile/profile.h"
#include "harness/decoders/quipper/quipper.h"

extern const struct decoder_type linux_perf_data_decoder;

/* clang-format off */
const struct decoder_type *const decoder_types[] = {
	&reference_decoder,
	&perf_decoder,
	&perf_inject_decoder,
	&faulty_decoder,
	&linux_perf_data_decoder,
	&quipper_decoder,
	&go_perf_decoder,
	&llvm_profgen_decoder,
	&perf2bolt_decoder,
	&sample_merger_decoder,
	NULL,
};
/* clang-format on */
