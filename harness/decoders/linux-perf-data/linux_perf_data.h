/* The Rust crate behind samply, through the program in driver/. */
#ifndef HARNESS_DECODERS_LINUX_PERF_DATA_LINUX_PERF_DATA_H
#define HARNESS_DECODERS_LINUX_PERF_DATA_LINUX_PERF_DATA_H

#include "harness/decoders/decoder.h"

extern const struct decoder_type linux_perf_data_decoder;

#endif
