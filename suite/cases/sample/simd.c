/* What Linux 7.4 adds for SIMD registers: members of the attr, and a block after the registers. */
#include "suite/cases/events.h"

enum {
	WITH_REGISTERS = USUAL_SAMPLE | SAMPLE_REGS_USER | SAMPLE_WEIGHT | SAMPLE_REGS_INTR |
			 SAMPLE_SENTINEL,
	ZMM_QWORDS = 8,
};

static void build_members(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(
		listing, "attr.size,attr.sample_simd_*",
		"The members for SIMD registers have 16, 32 and 64 bits, and take the attr to 176 bytes");
	for (unsigned round = 0; round < 2; round++) {
		struct node attr = add_event(listing, USUAL_SAMPLE);
		unsigned tag = 0;

		for_each_key(key, key_find("attr"))
			if (strstr(key->name, "_simd_"))
				set(attr, key->name, alternating(tag++, key->width, round));
		set(attr, "size", ATTR_SIZE_LATEST);
	}
	add_sample_of(listing, 0);
	add_sample_of(listing, 1);
}

/* Two ZMM registers of the task; one of the interrupt, with three mask registers. */
static struct node add_simd_event(struct listing *listing)
{
	struct node attr = add_event(listing, WITH_REGISTERS);

	set(attr, "sample_regs_user", BIT(0));
	set(attr, "sample_regs_intr", BIT(1));
	set(attr, "sample_simd_regs_enabled", 1);
	set(attr, "sample_simd_vec_reg_qwords", ZMM_QWORDS);
	set(attr, "sample_simd_pred_reg_qwords", 1);
	set(attr, "sample_simd_vec_reg_user", BIT(0) | BIT(17));
	set(attr, "sample_simd_vec_reg_intr", BIT(31));
	set(attr, "sample_simd_pred_reg_intr", BIT(0) | BIT(2) | BIT(7));
	return attr;
}

static struct node add_registers(struct node sample, const char *key, uint64_t abi, unsigned round)
{
	struct node registers = object_in(sample, key);

	set(registers, "abi", abi | REGS_ABI_SIMD);
	append(array_in(registers, "regs"), alternating((unsigned char)key[5], 64, round));
	return object_in(registers, "simd");
}

static void set_words(struct node simd, unsigned vectors, unsigned predicates, unsigned round)
{
	set(simd, "nr_vectors", vectors);
	set(simd, "vector_qwords", ZMM_QWORDS);
	set(simd, "nr_pred", predicates);
	set(simd, "pred_qwords", 1);
	for (unsigned i = 0; i < vectors * ZMM_QWORDS + predicates; i++)
		append(array_in(simd, "data"), alternating(32 * vectors + i, 64, round));
}

static void build_registers(struct listing *listing, uint64_t unused)
{
	(void)unused;
	begin_case(
		listing, "sample.regs_user.simd,sample.regs_intr.simd",
		"After registers whose ABI has bit 2 come four counts and the words of the SIMD registers");
	add_simd_event(listing);
	/* A 64-bit task, a 32-bit one, and a kernel thread, which has no user registers. */
	for (unsigned round = 0; round < 3; round++) {
		struct node sample = add_line(listing, "sample");

		if (round < 2)
			set_words(add_registers(sample, "regs_user",
						round ? REGS_ABI_32 : REGISTERS_ABI_64, round),
				  2, 0, round);
		set(sample, "weight", 777 + round);
		set_words(add_registers(sample, "regs_intr", REGISTERS_ABI_64, round), 1, 3, round);
		set_sentinel(sample, round);
	}
}

/* A count can have any value if the one that it is multiplied by is 0. */
static void build_extremes(struct listing *listing, uint64_t unused)
{
	static const char *const keys[] = { "regs_user", "regs_intr" };
	static const char *const counts[][2] = { { "nr_vectors", "pred_qwords" },
						 { "vector_qwords", "nr_pred" } };

	(void)unused;
	begin_case(
		listing, "attr.__reserved_4,attr.tail,sample.regs_*.simd.*_*",
		"Counts of SIMD registers with both values in every bit, and an attr that goes on after its members for them");
	set_invalid(listing);
	for (unsigned round = 0; round < 2; round++) {
		struct node attr = add_simd_event(listing);

		set(attr, "__reserved_4", alternating(0, 16, round));
		set_counting_bytes(attr, "tail", 8, 0xb1);
	}
	for (unsigned round = 0; round < 4; round++) {
		struct node sample = add_sample_of(listing, round % 2);

		for (unsigned i = 0; i < ARRAY_SIZE(keys); i++) {
			struct node simd = add_registers(sample, keys[i], REGISTERS_ABI_64, round);

			set(simd, counts[round / 2][0], alternating(2 * i, 64, round));
			set(simd, counts[round / 2][1], alternating(2 * i + 1, 64, round));
		}
		set_sentinel(sample, round);
	}
}

void register_sample_simd(struct registry *registry)
{
	add_case(registry, build_members, 0, "attr/simd-members");
	add_case(registry, build_registers, 0, "sample/regs-simd");
	add_case(registry, build_extremes, 0, "damaged/extreme-simd");
}
