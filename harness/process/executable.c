#include "harness/process/executable.h"

#include <elf.h>

#include "generators/base/input.h"

/* Linkers put the program headers, the loader's name and the dynamic symbols first. */
enum {
	START_SIZE = 1 << 20
};

struct elf {
	struct span bytes;
	struct encoding encoding;
	bool cut;
};

static uint64_t load_member(struct elf *elf, uint64_t base, size_t offset, size_t size)
{
	if (base > elf->bytes.size || offset + size > elf->bytes.size - base) {
		elf->cut = true;
		return 0;
	}
	return load_integer(elf->bytes.bytes + base + offset, size, elf->encoding.order);
}

#define LOAD_AS(elf, base, type, member) \
	load_member(elf, base, offsetof(type, member), sizeof(((type *)0)->member))
#define LOAD(elf, base, type, member)                                            \
	((elf)->encoding.word == 64 ? LOAD_AS(elf, base, Elf64_##type, member) : \
				      LOAD_AS(elf, base, Elf32_##type, member))

static char *read_loader_name(struct elf *elf, const char *path, uint64_t offset)
{
	struct span name = { 0 };
	SCOPED_BY(input_close) struct input input = { 0 };
	char *copy = NULL;

	/* patchelf moves the name to the end of the file. */
	if (input_open(&input, path, IGNORED_ERROR) && input_seek(&input, offset, IGNORED_ERROR) &&
	    input_peek(&input, 4096, &name, IGNORED_ERROR) && name.size)
		copy = xasprintf("%.*s", (int)MIN(name.size, 4096), (const char *)name.bytes);
	elf->cut |= !copy;
	return copy;
}

static bool names_a_sanitizer(struct span bytes)
{
	static const char kinds[] = "amt"; /* address, memory, thread */
	/* Not spelled out, lest our own file seem to name one. */
	char symbol[] = "__?san_init";

	for (const char *kind = kinds; *kind; kind++) {
		symbol[2] = *kind;
		if (memmem(bytes.bytes, bytes.size, symbol, sizeof(symbol)))
			return true;
	}
	return false;
}

static bool read_elf(struct executable *executable, struct span bytes, const struct input *file,
		     struct error *error)
{
	const char *path = file->name;
	struct elf elf = { .bytes = bytes };
	uint64_t type, segment, segment_size, segments;

	elf.encoding.order = bytes.bytes[EI_DATA] == ELFDATA2MSB ? ORDER_BE : ORDER_LE;
	elf.encoding.word = bytes.bytes[EI_CLASS] == ELFCLASS64 ? 64 : 32;
	executable->encoding = elf.encoding;
	executable->machine = (uint16_t)LOAD(&elf, 0, Ehdr, e_machine);
	executable->sanitized = names_a_sanitizer(bytes);
	type = LOAD(&elf, 0, Ehdr, e_type);
	segment = LOAD(&elf, 0, Ehdr, e_phoff);
	segment_size = LOAD(&elf, 0, Ehdr, e_phentsize);
	segments = LOAD(&elf, 0, Ehdr, e_phnum);
	for (; segments; segments--, segment += segment_size) {
		uint64_t kind = LOAD(&elf, segment, Phdr, p_type);
		uint64_t offset = LOAD(&elf, segment, Phdr, p_offset);
		uint64_t size = LOAD(&elf, segment, Phdr, p_filesz);

		if (kind == PT_LOAD && size && offset + size > file->size)
			elf.cut = true;
		if (kind == PT_INTERP && !executable->interpreter)
			executable->interpreter = read_loader_name(&elf, path, offset);
	}
	if (elf.cut)
		return fail(error, EX_UNAVAILABLE, "%s: the ELF file is cut short", path);
	if (type != ET_EXEC && type != ET_DYN)
		return fail(error, EX_UNAVAILABLE, "%s: an ELF file, but not a program", path);
	return true;
}

static void read_script(struct executable *executable, struct span bytes)
{
	struct span line = { bytes.bytes + strlen("#!"), MIN(bytes.size, 256) - strlen("#!") };

	line = next_piece(&line, "\n");
	executable->script = true;
	executable->interpreter = xasprintf("%.*s", (int)line.size, (const char *)line.bytes);
}

static bool read_start(struct executable *executable, struct span bytes, const struct input *file,
		       struct error *error)
{
	if (bytes.size >= EI_NIDENT && !memcmp(bytes.bytes, ELFMAG, SELFMAG))
		return read_elf(executable, bytes, file, error);
	if (bytes.size < 2 || memcmp(bytes.bytes, "#!", 2))
		return fail(error, EX_UNAVAILABLE,
			    "%s: neither an ELF program nor a script that starts with #!",
			    file->name);
	read_script(executable, bytes);
	return true;
}

bool executable_read(struct executable *executable, const char *path, struct error *error)
{
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span bytes;

	*executable = (struct executable){ 0 };
	return input_open(&input, path, error) && input_peek(&input, START_SIZE, &bytes, error) &&
	       read_start(executable, bytes, &input, error);
}
