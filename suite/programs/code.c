#include "suite/programs/code.h"

#include <elf.h>

#include "generators/format/bytes.h"

enum section {
	SECTION_NONE,
	SECTION_TEXT,
	SECTION_SYMBOLS,
	SECTION_STRINGS,
	SECTION_COUNT,
};

/* One table names the sections and the symbol. */
static const char strings[32] = "\0.text\0.symtab\0.strtab\0" CODE_FUNCTION;

enum {
	NAME_TEXT = 1,
	NAME_SYMBOLS = NAME_TEXT + sizeof(".text"),
	NAME_STRINGS = NAME_SYMBOLS + sizeof(".symtab"),
	NAME_FUNCTION = NAME_STRINGS + sizeof(".strtab"),

	X86_NOP = 0x90,
	X86_JUMP_IF_EQUAL = 0x74,
	X86_JUMP_SHORT = 0xeb,
	X86_JUMP_NEAR = 0xe9,
	X86_JUMP_SHORT_SIZE = 2,
	X86_JUMP_NEAR_SIZE = 5,
	NOPS = 2, /* in a long block of the ring */

	/* The jump that closes the ring is longer than the others. */
	RING_SIZE = CODE_LONG_BLOCKS * NOPS + CODE_BLOCKS * X86_JUMP_SHORT_SIZE + 8,

	TEXT_AT = CODE_START - CODE_BASE,
	SYMBOLS_SIZE = 2 * sizeof(Elf64_Sym),
};

/* Where the parts of a file are, which follows from the size of its text. */
struct layout {
	size_t text_size, symbols_at, strings_at, sections_at, file_size;
};

/* No jump goes to the next block, so an edge tells whether its jump was taken. */
static const struct {
	unsigned nops, target;
	bool conditional;
} loops[LOOPS_BLOCKS] = {
	{ 3, 2, true }, { 5, 3, false }, { 2, 5, true },
	{ 7, 3, true }, { 4, 0, true },	 { 6, 0, false },
};

/* Stores a member of an ELF structure, whatever the host's byte order is. */
#define PUT(to, type, member, number)                                                       \
	store_integer((to) + offsetof(type, member), sizeof(((type *)0)->member), (number), \
		      ORDER_LE)

uint64_t code_block_start(unsigned block)
{
	block %= CODE_BLOCKS;
	return CODE_START + block * X86_JUMP_SHORT_SIZE + MIN(block, CODE_LONG_BLOCKS) * NOPS;
}

uint64_t code_block_branch(unsigned block)
{
	return code_block_start(block) + (block % CODE_BLOCKS < CODE_LONG_BLOCKS ? NOPS : 0);
}

static void add_ring(struct buffer *text)
{
	size_t last = code_block_branch(CODE_BLOCKS - 1) - CODE_START;
	uint8_t *to = memset(buffer_extend(text, RING_SIZE), X86_NOP, RING_SIZE);

	for (unsigned block = 0; block < CODE_BLOCKS - 1; block++) {
		size_t at = code_block_branch(block) - CODE_START;

		to[at] = X86_JUMP_SHORT;
		to[at + 1] = 0;
	}
	to[last] = X86_JUMP_NEAR;
	store_integer(to + last + 1, 4, -(uint64_t)(last + X86_JUMP_NEAR_SIZE), ORDER_LE);
}

struct loops_block loops_block(unsigned block)
{
	uint64_t start = block ? loops_block(block - 1).end : CODE_START;
	uint64_t jump = start + loops[block].nops;

	return (struct loops_block){ start, jump, jump + X86_JUMP_SHORT_SIZE, loops[block].target,
				     loops[block].conditional };
}

static void add_loops(struct buffer *text)
{
	for (unsigned i = 0; i < LOOPS_BLOCKS; i++) {
		struct loops_block block = loops_block(i);
		const uint8_t jump[X86_JUMP_SHORT_SIZE] = {
			block.conditional ? X86_JUMP_IF_EQUAL : X86_JUMP_SHORT,
			(uint8_t)(loops_block(block.target).start - block.end),
		};

		buffer_fill(text, (char)X86_NOP, loops[i].nops);
		buffer_add(text, jump, sizeof(jump));
	}
}

static struct layout layout_for(size_t text_size)
{
	struct layout layout = { .text_size = text_size };

	layout.symbols_at = align_up(TEXT_AT + text_size, sizeof(uint64_t));
	layout.strings_at = layout.symbols_at + SYMBOLS_SIZE;
	layout.sections_at = layout.strings_at + sizeof(strings);
	layout.file_size = layout.sections_at + SECTION_COUNT * sizeof(Elf64_Shdr);
	return layout;
}

static void put_file_header(uint8_t *to, const struct layout *layout)
{
	static const uint8_t identity[] = { ELFMAG0,	ELFMAG1,     ELFMAG2,	ELFMAG3,
					    ELFCLASS64, ELFDATA2LSB, EV_CURRENT };

	memcpy(to, identity, sizeof(identity));
	PUT(to, Elf64_Ehdr, e_type, ET_EXEC);
	PUT(to, Elf64_Ehdr, e_machine, EM_X86_64);
	PUT(to, Elf64_Ehdr, e_version, EV_CURRENT);
	PUT(to, Elf64_Ehdr, e_entry, CODE_START);
	PUT(to, Elf64_Ehdr, e_phoff, sizeof(Elf64_Ehdr));
	PUT(to, Elf64_Ehdr, e_shoff, layout->sections_at);
	PUT(to, Elf64_Ehdr, e_ehsize, sizeof(Elf64_Ehdr));
	PUT(to, Elf64_Ehdr, e_phentsize, sizeof(Elf64_Phdr));
	PUT(to, Elf64_Ehdr, e_phnum, 1);
	PUT(to, Elf64_Ehdr, e_shentsize, sizeof(Elf64_Shdr));
	PUT(to, Elf64_Ehdr, e_shnum, SECTION_COUNT);
	PUT(to, Elf64_Ehdr, e_shstrndx, SECTION_STRINGS);
}

static void put_segment(uint8_t *to, const struct layout *layout)
{
	PUT(to, Elf64_Phdr, p_type, PT_LOAD);
	PUT(to, Elf64_Phdr, p_flags, PF_R | PF_X);
	PUT(to, Elf64_Phdr, p_vaddr, CODE_BASE);
	PUT(to, Elf64_Phdr, p_paddr, CODE_BASE);
	PUT(to, Elf64_Phdr, p_filesz, layout->symbols_at);
	PUT(to, Elf64_Phdr, p_memsz, layout->symbols_at);
	PUT(to, Elf64_Phdr, p_align, CODE_MAP_SIZE);
}

static void put_function(uint8_t *to, const struct layout *layout)
{
	PUT(to, Elf64_Sym, st_name, NAME_FUNCTION);
	PUT(to, Elf64_Sym, st_info, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC));
	PUT(to, Elf64_Sym, st_shndx, SECTION_TEXT);
	PUT(to, Elf64_Sym, st_value, CODE_START);
	PUT(to, Elf64_Sym, st_size, layout->text_size);
}

static void put_section(uint8_t *to, const Elf64_Shdr *section)
{
	PUT(to, Elf64_Shdr, sh_name, section->sh_name);
	PUT(to, Elf64_Shdr, sh_type, section->sh_type);
	PUT(to, Elf64_Shdr, sh_flags, section->sh_flags);
	PUT(to, Elf64_Shdr, sh_addr, section->sh_addr);
	PUT(to, Elf64_Shdr, sh_offset, section->sh_offset);
	PUT(to, Elf64_Shdr, sh_size, section->sh_size);
	PUT(to, Elf64_Shdr, sh_link, section->sh_link);
	PUT(to, Elf64_Shdr, sh_info, section->sh_info);
	PUT(to, Elf64_Shdr, sh_entsize, section->sh_entsize);
}

static void put_sections(uint8_t *to, const struct layout *layout)
{
	const Elf64_Shdr sections[SECTION_COUNT] = {
		[SECTION_TEXT] = { .sh_name = NAME_TEXT,
				   .sh_type = SHT_PROGBITS,
				   .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				   .sh_addr = CODE_START,
				   .sh_offset = TEXT_AT,
				   .sh_size = layout->text_size },
		[SECTION_SYMBOLS] = { .sh_name = NAME_SYMBOLS,
				      .sh_type = SHT_SYMTAB,
				      .sh_offset = layout->symbols_at,
				      .sh_size = SYMBOLS_SIZE,
				      .sh_link = SECTION_STRINGS,
				      .sh_info = 1,
				      .sh_entsize = sizeof(Elf64_Sym) },
		[SECTION_STRINGS] = { .sh_name = NAME_STRINGS,
				      .sh_type = SHT_STRTAB,
				      .sh_offset = layout->strings_at,
				      .sh_size = sizeof(strings) },
	};

	for (size_t i = 0; i < SECTION_COUNT; i++)
		put_section(to + i * sizeof(Elf64_Shdr), &sections[i]);
}

static void add_executable(struct buffer *out, struct span text)
{
	const struct layout layout = layout_for(text.size);
	uint8_t *file = memset(buffer_extend(out, layout.file_size), 0, layout.file_size);

	put_file_header(file, &layout);
	put_segment(file + sizeof(Elf64_Ehdr), &layout);
	memcpy(file + TEXT_AT, text.bytes, text.size);
	put_function(file + layout.symbols_at + sizeof(Elf64_Sym), &layout);
	memcpy(file + layout.strings_at, strings, sizeof(strings));
	put_sections(file + layout.sections_at, &layout);
}

bool code_write(struct buffer *out, const char *path)
{
	struct buffer text = { 0 };

	if (!strcmp(path, CODE_PATH))
		add_ring(&text);
	else if (!strcmp(path, LOOPS_PATH))
		add_loops(&text);
	else
		return false;
	add_executable(out, span_of_buffer(&text));
	buffer_release(&text);
	return true;
}
