/* Integers in every spelling that people and JSON printers use, read exactly. */
#ifndef GENERATORS_LISTING_NUMBER_H
#define GENERATORS_LISTING_NUMBER_H

#include "generators/listing/value.h"

struct integer {
	uint64_t magnitude;
	bool negative;
};

/* Takes 255, +255, 0255, 0xFF, 255.0 and 2.55e2 alike, with blanks around. 2.5 is invalid. */
enum number_reading parse_integer(struct span text, struct integer *integer);

#endif
