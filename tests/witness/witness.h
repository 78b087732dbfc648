/* What the files of the compiler witness share: see witness.c. */
#ifndef TESTS_WITNESS_WITNESS_H
#define TESTS_WITNESS_WITNESS_H

#include <stdio.h>
#include <string.h>

#ifdef PERF_EVENT_H
#include PERF_EVENT_H
#else
#include <linux/perf_event.h>
#endif

/* A member's width is found by letting the compiler cut a value short. */
#pragma GCC diagnostic ignored "-Wconversion"

extern FILE *data, *listing, *keys, *absent;

/* One stream and its listing. */
struct part {
	const char *name;
	void (*witness)(void);
};

/* Up to one without a name. */
extern const struct part payload_parts[];

void put_record(__u32 type, __u16 misc, const void *body, size_t size);
/* Writes the attr that the records after it belong to. */
void begin_samples(__u64 sample_type);

void witness_perf_records(void);

#endif
