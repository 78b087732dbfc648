#include <elf.h>
#include <libgen.h>
#include <stdlib.h>

#include "harness/process/distribution.h"
#include "harness/process/program.h"

static const struct target targets[] = {
#define TARGET(name, triple, debian, machine, order, word) \
	{ name, triple, debian, machine, { order, word } },
#include "harness/process/targets.def"
#undef TARGET
};

/* The linker's name for our own ELF header. */
extern const Elf32_Ehdr __ehdr_start;

const struct target *target_at(size_t index)
{
	return index < ARRAY_SIZE(targets) ? &targets[index] : NULL;
}

const struct target *target_unknown(enum byte_order order)
{
	static const struct target unknown[ORDER_COUNT] = {
		[ORDER_LE] = { "unknown", "", "", EM_NONE, { ORDER_LE, 64 } },
		[ORDER_BE] = { "unknown", "", "", EM_NONE, { ORDER_BE, 64 } },
	};

	return &unknown[order];
}

const struct target *target_of_machine(uint16_t elf_machine, struct encoding encoding)
{
	for (const struct target *row = targets; row < targets + ARRAY_SIZE(targets); row++)
		if (row->elf_machine == elf_machine && row->encoding.order == encoding.order &&
		    row->encoding.word == encoding.word)
			return row;
	return NULL;
}

uint16_t host_elf_machine(void)
{
	return __ehdr_start.e_machine;
}

const struct target *target_host(void)
{
	static const struct target unlisted = {
		.name = "host",
		.triple = "",
		.debian = "",
		.encoding = { __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ORDER_BE : ORDER_LE,
			      8 * sizeof(long) },
	};
	const struct target *listed = target_of_machine(host_elf_machine(), unlisted.encoding);

	return listed ? listed : &unlisted;
}

const struct target *target_find(const char *name, struct error *error)
{
	SCOPED(buffer) known = { 0 };

	if (!strcasecmp(name, "host"))
		return target_host();
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		if (!strcasecmp(name, targets[i].name) || !strcasecmp(name, targets[i].debian))
			return &targets[i];
		buffer_printf(&known, ", %s", targets[i].name);
	}
	fail(error, EX_USAGE, "unknown target '%s'; the targets are host%s", name,
	     buffer_string(&known));
	return NULL;
}

static void fail_unbuilt(const struct target *target, const char *name, struct error *error)
{
	if (target == target_host())
		fail(error, EX_UNAVAILABLE, "%s was not built or not installed: run make", name);
	else if (target == target_unknown(target->encoding.order))
		fail(error, EX_UNAVAILABLE,
		     "no build of %s is known to suit this wrapper: give --target", name);
	else if (!host_distribution())
		fail(error, EX_UNAVAILABLE,
		     "%s was not built for %s: install a cross compiler with its C library, "
		     "then run make TARGETS=%s CROSS_COMPILE_%s=PREFIX",
		     name, target->name, target->name, target->name);
	else
		fail(error, EX_UNAVAILABLE,
		     "%s was not built for %s: install the packages gcc-%s and "
		     "libc6-dev-%s-cross, then run make TARGETS=%s",
		     name, target->name, target->triple, target->debian, target->name);
}

char *find_target_file(const struct target *target, const char *name, struct error *error)
{
	/* From build/perfconform, PREFIX/bin/perfconform and build/tests/TEST. */
	static const char *const places[] = { "targets", "../lib/perfconform", "../targets" };
	AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
	const char *directory;

	if (!self) {
		fail_errno(error, EX_OSFILE, "cannot look for %s: /proc/self/exe", name);
		return NULL;
	}
	directory = dirname(self);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *path =
			xasprintf("%s/%s/%s/%s", directory, places[i], target->name, name);
		char *found = realpath(path, NULL);

		if (found)
			return found;
	}
	fail_unbuilt(target, name, error);
	return NULL;
}
