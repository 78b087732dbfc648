/*
 * The tools that turn branch stacks into profiles. They write sums and no samples, so each
 * adapter gives the judge one "profile" line (see decoder.h), and only on recordings of the
 * program "loops" of suite/programs/code.h.
 */
#ifndef HARNESS_DECODERS_PROFILE_PROFILE_H
#define HARNESS_DECODERS_PROFILE_PROFILE_H

#include "harness/decoders/translation.h"

extern const struct decoder_type llvm_profgen_decoder;
extern const struct decoder_type perf2bolt_decoder;
extern const struct decoder_type sample_merger_decoder;

/* Reads the whole of a tool's output file into the line. False after translation_fail(). */
typedef bool profile_parser(struct translation *translation, struct span text, struct value *line);

profile_parser parse_llvm_profgen, parse_perf2bolt, parse_sample_merger;

/* Whether the case is an intact recording of that program, whose sums are beyond dispute. */
bool records_loops(const struct loaded_case *loaded);

#endif
