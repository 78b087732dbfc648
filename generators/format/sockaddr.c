#include "generators/format/sockaddr.h"

#include <arpa/inet.h>

/* The families are those of Linux, on every architecture. */
enum {
	FAMILY_NONE = 0,
	FAMILY_UNIX = 1,
	FAMILY_IPV4 = 2,
	FAMILY_IPV6 = 10,

	FAMILY_SIZE = 2,
	PORT_AT = 2,
	IPV4_AT = 4,
	IPV4_SIZE = 16,
	IPV6_AT = 8,
	SCOPE_AT = 24,
	IPV6_SIZE = 28,
};

static uint64_t family_of(struct span address, enum byte_order order)
{
	return address.size < FAMILY_SIZE ? FAMILY_NONE :
					    load_integer(address.bytes, FAMILY_SIZE, order);
}

enum byte_order sockaddr_order(struct span address)
{
	return family_of(address, ORDER_BE) <= UINT8_MAX && family_of(address, ORDER_BE) ?
		       ORDER_BE :
		       ORDER_LE;
}

bool sockaddr_swap(struct span address, enum byte_order order, uint8_t *copy)
{
	uint64_t family = family_of(address, order);

	if (family == FAMILY_NONE)
		return true;
	swap_integer(copy, address.bytes, FAMILY_SIZE);
	if (family == FAMILY_IPV6 && address.size >= IPV6_SIZE)
		swap_integer(copy + SCOPE_AT, address.bytes + SCOPE_AT, 4);
	return family == FAMILY_UNIX || family == FAMILY_IPV4 || family == FAMILY_IPV6;
}

/* The kernel ends an ISATAP address in dotted numbers, and the C library an IPv4-compatible one. */
static bool has_one_spelling(const uint8_t *ipv6)
{
	bool isatap = (load_u32(ipv6 + 8, ORDER_BE) & ~UINT32_C(0x02000000)) == 0x5efe;
	bool compatible = span_is_zero((struct span){ ipv6, 12 }) && (ipv6[12] || ipv6[13]);

	return !isatap && !compatible;
}

bool sockaddr_print(struct buffer *out, struct span address, enum byte_order order)
{
	uint64_t family = family_of(address, order);
	char text[INET6_ADDRSTRLEN];

	if (family == FAMILY_IPV4 && address.size >= IPV4_SIZE)
		buffer_add_string(out,
				  inet_ntop(AF_INET, address.bytes + IPV4_AT, text, sizeof(text)));
	else if (family == FAMILY_IPV6 && address.size >= IPV6_SIZE &&
		 has_one_spelling(address.bytes + IPV6_AT))
		buffer_printf(out, "[%s]",
			      inet_ntop(AF_INET6, address.bytes + IPV6_AT, text, sizeof(text)));
	else
		return false;
	buffer_printf(out, ":%u", (unsigned)load_integer(address.bytes + PORT_AT, 2, ORDER_BE));
	return true;
}
