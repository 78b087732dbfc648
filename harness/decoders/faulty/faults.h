/*
 * Decoders that are wrong on purpose, to test the suite. The reader finds each value's
 * bytes, and a fault reads them again as careless C would: with the machine's own loads,
 * swaps and bitfields. None of this is shared with the hypotheses that must recognise it.
 */
#ifndef HARNESS_DECODERS_FAULTY_FAULTS_H
#define HARNESS_DECODERS_FAULTY_FAULTS_H

#include "generators/format/line.h"

#define HOST_IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct record {
	struct value *line; /* right, until a fault changes it */
	struct span bytes;
	bool big, foreign; /* the file's byte order */
	struct arena *arena;
	unsigned parameter; /* of the fault */
};

#define FAULT(name, function, parameter) void function(const struct record *record);
#include "harness/decoders/faulty/faults.def"
#undef FAULT

/* Zeros beyond the record's ends. */
void copy_out(const struct record *record, size_t offset, void *to, size_t size);
/* An integer of 1, 2, 4 or 8 bytes, as this machine loads it. */
uint64_t load_native(const struct record *record, size_t offset, size_t size);
uint64_t swap_bytes(uint64_t number, size_t size);
/* The same, and swapped if the file is foreign: the right way. */
uint64_t load_swapped(const struct record *record, size_t offset, size_t size);

typedef void number_visitor(const struct record *record, struct value *number);
void visit_numbers(const struct record *record, struct value *parent, number_visitor *visit);

/* Harmless if the object has no such member. */
void set_member(struct value *object, const char *key, uint64_t number);

static inline struct value *branches_of(const struct record *record)
{
	return value_has_kind(record->line, "sample") ? value_member(record->line, "branches") :
							NULL;
}

#endif
