/*
 * Payloads whose layout a vendor or perf has fixed: a sample's raw data, or an AUX trace. A listing
 * states their values beside their bytes. Bytes that fit no layout are listed alone.
 */
#ifndef GENERATORS_FORMAT_PAYLOAD_LAYOUT_H
#define GENERATORS_FORMAT_PAYLOAD_LAYOUT_H

#include "generators/format/codec.h"

/* The `type` of an auxtrace_info record. Only those that have a layout. */
enum trace_type {
	TRACE_ARM_SPE = 4,
	TRACE_S390_SAMPLING = 5,
	TRACE_DISPATCH_LOG = 7,
};

/* Of the events that have these payloads. */
enum payload_config {
	CONFIG_BPF_OUTPUT = 10,
	CONFIG_S390_PAI_CRYPTO = 0x1000,
	CONFIG_S390_PAI_NNPA = 0x1800,
	CONFIG_S390_COUNTER_SETS = 0xbc000,
	CONFIG_S390_SAMPLING = 0xbd000,
};

enum {
	PAYLOAD_ELEMENT_LIMIT = 4096 /* in bytes */
};

struct payload_layout {
	const char *key;       /* of its values */
	const char *bytes_key; /* "raw" in a sample, or "data" in an auxtrace record */
	const char *needs;     /* what makes a recording have it, for a message */
	/* Codes the members of an object. If `least` is set, it codes one element of an array. */
	void (*code)(struct codec *codec);
	size_t least;	     /* the fewest bytes of an element */
	bool has_file_order; /* some of it is in the byte order of the file */
};

extern const struct payload_layout s390_sampling_layout, s390_counters_layout, s390_pai_layout,
	dispatch_log_layout, spe_layout, off_cpu_layout;

/* These return NULL if the bytes are opaque. */
const struct payload_layout *trace_layout(const struct recording *recording);
/* That of the values which a line has, if any. */
const struct payload_layout *payload_layout_of_line(const struct value *line);

/* A sample's raw data: a payload, or what code_raw_data() makes of it. */
void code_raw_payload(struct codec *codec);
/* The bytes of a trace, which the listing gives as such, or as values, or as both. */
struct span given_trace(struct codec *codec);
/* Lists or reorders the trace that was coded from `start` up to here. */
void describe_trace(struct codec *codec, size_t start);

/* A payload outside its record, or the next part of one. */
struct payload_piece {
	const struct payload_layout *layout;
	enum byte_order order; /* of its file */
	struct span bytes;
	bool more;	     /* bytes follow, so an element that may be cut is left for them */
	uint8_t *copy;	     /* of the bytes, to be put into the other order; may be NULL */
	struct arena *arena; /* for the values; NULL if they are not wanted */

	/* These are set by the reading. */
	size_t used;
	struct value *values;
};

/* False if it does not fit. The copy may be half reordered then. */
bool payload_read(struct payload_piece *piece);

#endif
