/* Learns which fields a command prints, for --list-shown. */
#ifndef HARNESS_RUN_SHOWN_H
#define HARNESS_RUN_SHOWN_H

#include "harness/decoders/decoder.h"

/* Runs it on this twin of each case of the core. A field that was ever null may be null. */
bool ask_for_fields(const struct decoder *decoder, enum byte_order order, struct selection *printed,
		    struct error *error);

#endif
