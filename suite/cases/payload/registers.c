/* Registers, whose names follow from the recorded machine and not from the reader's. */
#include "suite/cases/traces.h"

static const struct named_registers {
	const char *name, *arch, *key, *what;
	uint64_t mask;
} cases[] = {
	{ "power", "ppc64", "regs_user", "POWER's registers, from r0 to dsisr", BIT(43) - 1 },
	{ "power-extended", "ppc64", "regs_intr",
	  "POWER's registers at an interrupt, from nip to the PMU's sier3", BIT(51) - BIT(32) },
	{ "s390", "s390x", "regs_user", "The registers of s390, from r0 to pc", BIT(34) - 1 },
};

static void build_registers(struct listing *listing, uint64_t index)
{
	const struct named_registers *each = &cases[index];
	bool user = !strcmp(each->key, "regs_user");

	begin_case(listing, "", "%s, by name, of a 64-bit and a 32-bit task", each->what);
	add_focus(listing, "sample.%s.names,sample.%s.regs", each->key, each->key);
	set(add_pmu_event(listing, "cycles", TYPE_HARDWARE, 0,
			  USUAL_SAMPLE | (user ? SAMPLE_REGS_USER : SAMPLE_REGS_INTR)),
	    user ? "sample_regs_user" : "sample_regs_intr", each->mask);
	add_machine(listing, each->arch, NULL);
	for (unsigned width = 64; width >= 32; width /= 2) {
		struct node registers = object_in(add_line(listing, "sample"), each->key);

		set(registers, "abi", width == 64 ? REGISTERS_ABI_64 : REGS_ABI_32);
		for (unsigned bit = 0; bit < 64; bit++)
			if (each->mask & BIT(bit))
				append(array_in(registers, "regs"), marker(bit, user ? width : 64));
	}
}

void register_payload_registers(struct registry *registry)
{
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		add_case(registry, build_registers, i, "payload/registers-%s", cases[i].name);
}
