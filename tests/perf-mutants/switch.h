/*
 * What sites.py puts into a scratch copy of perf, so that one build holds every mutant.
 *
 * A site is a call. While the chosen site's call lasts, every conversion under it goes wrong in
 * the chosen way. This comes first in perf's files, so it includes nothing.
 */
#ifndef TESTS_PERF_MUTANTS_SWITCH_H
#define TESTS_PERF_MUTANTS_SWITCH_H

typedef unsigned long long mutant_word;

unsigned mutant_enter(unsigned site);
void mutant_leave(const unsigned *outer_depth);
/* Chooses among the right result of a conversion and those of the two mutants. */
mutant_word mutant_choose(mutant_word right, mutant_word dropped, mutant_word halved);
/* For a number of `size` bytes that has been converted already, if `foreign`. */
mutant_word mutant_number(mutant_word right, int size, int foreign);
mutant_word mutant_swap(mutant_word stored, int size);
/* `moved` is the field of `width` bits that starts at bit `from` of `word`, in its new place. */
mutant_word mutant_field(mutant_word moved, mutant_word word, int from, int width);

#define MUTANT_SITE(site, ...)                                                                     \
	({                                                                                         \
		unsigned mutant_depth __attribute__((cleanup(mutant_leave))) = mutant_enter(site); \
		__VA_ARGS__;                                                                       \
	})

/* Each of these stands in for the conversion whose name follows "mutant_". */

#define mutant_bswap_16(value) ((unsigned short)mutant_swap(value, 2))
#define mutant_bswap_32(value) ((unsigned)mutant_swap(value, 4))
#define mutant_bswap_64(value) mutant_swap(value, 8)
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define MUTANT_FROM_BIG(value, size) mutant_swap(value, size)
#else
#define MUTANT_FROM_BIG(value, size) mutant_number(value, size, 0)
#endif
#define mutant_be16toh(value) ((unsigned short)MUTANT_FROM_BIG(value, 2))
#define mutant_be32toh(value) ((unsigned)MUTANT_FROM_BIG(value, 4))
#define mutant_be64toh(value) ((unsigned long)MUTANT_FROM_BIG(value, 8))
#define mutant_be16_to_cpu mutant_be16toh
#define mutant_be32_to_cpu mutant_be32toh
#define mutant_be64_to_cpu mutant_be64toh
#define mutant_revbyte(byte) mutant_choose(revbyte(byte), byte, revbyte(byte) & 0xf)
#define mutant_bitfield_swap(word, from, width) \
	mutant_field(bitfield_swap(word, from, width), word, from, width)
#define mutant_needs_swap(flag) mutant_choose(flag, 0, flag)

#define MUTANT_FOREIGN(tep) (tep_is_file_bigendian(tep) != tep_is_local_bigendian(tep))
#define mutant_tep_read_number(tep, bytes, size) \
	mutant_number(tep_read_number(tep, bytes, size), size, MUTANT_FOREIGN(tep))
#define mutant_tep_read_number_field(field, data, value)                         \
	(tep_read_number_field(field, data, value) ?:                            \
		 (*(value) = mutant_number(*(value), (field)->size,              \
					   MUTANT_FOREIGN((field)->event->tep)), \
		  0))
#define mutant_tep_set_file_bigendian(tep, big) \
	tep_set_file_bigendian(tep, mutant_choose(big, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, big))

#endif
