#include "harness/decoders/decoder.h"

const struct decoder_type *const decoder_types[] = {
	&reference_decoder,
	NULL,
};
