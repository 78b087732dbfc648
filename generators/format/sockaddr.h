/*
 * A socket address in a payload. Its description calls it an array of bytes, but its family, and
 * the scope of an IPv6 address, are numbers in the kernel's order.
 */
#ifndef GENERATORS_FORMAT_SOCKADDR_H
#define GENERATORS_FORMAT_SOCKADDR_H

#include "generators/base/buffer.h"
#include "generators/format/bytes.h"

/* Every family is below 256, so an address tells which order it is in. */
enum byte_order sockaddr_order(struct span address);
/*
 * Rewrites `copy`, which holds the same bytes, in the other order than `order`. False if the
 * family is one whose other members we do not know.
 */
bool sockaddr_swap(struct span address, enum byte_order order, uint8_t *copy);
/* Adds what the kernel's %pISpc prints. False if it is no IP address, or has several spellings. */
bool sockaddr_print(struct buffer *out, struct span address, enum byte_order order);

#endif
