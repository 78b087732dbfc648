#include "suite/code.h"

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
static const char strings[32] = "\0.text\0.symtab\0.strtab\0blocks";

enum {
	NAME_TEXT = 1,
	NAME_SYMBOLS = NAME_TEXT + sizeof(".text"),
	NAME_STRINGS = NAME_SYMBOLS + sizeof(".symtab"),
	NAME_FUNCTION = NAME_STRINGS + sizeof(".strtab"),

	X86_NOP = 0x90,
	X86_JUMP_SHORT = 0xeb,
	X86_JUMP_NEAR = 0xe9,
	X86_JUMP_SHORT_SIZE = 2,
	X86_JUMP_NEAR_SIZE = 5,
	NOPS = 2, /* in a long block */

	TEXT_AT = 0x80,
	/* The jump that closes the ring is longer than the others. */
	TEXT_SIZE = CODE_LONG_BLOCKS * NOPS + CODE_BLOCKS * X86_JUMP_SHORT_SIZE + 8,
	SYMBOLS_AT = TEXT_AT + TEXT_SIZE,
	SYMBOLS_SIZE = 2 * sizeof(Elf64_Sym),
	STRINGS_AT = SYMBOLS_AT + SYMBOLS_SIZE,
	SECTIONS_AT = STRINGS_AT + sizeof(strings),
	FILE_SIZE = SECTIONS_AT + SECTION_COUNT * sizeof(Elf64_Shdr),
};

/* Stores a member of an ELF structure, whatever the host's byte order is. */
#define PUT(to, type, member, number)                                                       \
	store_integer((to) + offsetof(type, member), sizeof(((type *)0)->member), (number), \
		      ORDER_LE)

uint64_t code_block_start(unsigned block)
{
	block %= CODE_BLOCKS;
	return CODE_BASE + TEXT_AT + block * X86_JUMP_SHORT_SIZE +
	       MIN(block, CODE_LONG_BLOCKS) * NOPS;
}

uint64_t code_block_branch(unsigned block)
{
	return code_block_start(block) + (block % CODE_BLOCKS < CODE_LONG_BLOCKS ? NOPS : 0);
}

static void put_file_header(uint8_t *to)
{
	static const uint8_t identity[] = { ELFMAG0,	ELFMAG1,     ELFMAG2,	ELFMAG3,
					    ELFCLASS64, ELFDATA2LSB, EV_CURRENT };

	memcpy(to, identity, sizeof(identity));
	PUT(to, Elf64_Ehdr, e_type, ET_EXEC);
	PUT(to, Elf64_Ehdr, e_machine, EM_X86_64);
	PUT(to, Elf64_Ehdr, e_version, EV_CURRENT);
	PUT(to, Elf64_Ehdr, e_entry, code_block_start(0));
	PUT(to, Elf64_Ehdr, e_phoff, sizeof(Elf64_Ehdr));
	PUT(to, Elf64_Ehdr, e_shoff, SECTIONS_AT);
	PUT(to, Elf64_Ehdr, e_ehsize, sizeof(Elf64_Ehdr));
	PUT(to, Elf64_Ehdr, e_phentsize, sizeof(Elf64_Phdr));
	PUT(to, Elf64_Ehdr, e_phnum, 1);
	PUT(to, Elf64_Ehdr, e_shentsize, sizeof(Elf64_Shdr));
	PUT(to, Elf64_Ehdr, e_shnum, SECTION_COUNT);
	PUT(to, Elf64_Ehdr, e_shstrndx, SECTION_STRINGS);
}

static void put_segment(uint8_t *to)
{
	PUT(to, Elf64_Phdr, p_type, PT_LOAD);
	PUT(to, Elf64_Phdr, p_flags, PF_R | PF_X);
	PUT(to, Elf64_Phdr, p_vaddr, CODE_BASE);
	PUT(to, Elf64_Phdr, p_paddr, CODE_BASE);
	PUT(to, Elf64_Phdr, p_filesz, SYMBOLS_AT);
	PUT(to, Elf64_Phdr, p_memsz, SYMBOLS_AT);
	PUT(to, Elf64_Phdr, p_align, CODE_MAP_SIZE);
}

static void put_text(uint8_t *to)
{
	size_t last = code_block_branch(CODE_BLOCKS - 1) - code_block_start(0);

	memset(to, X86_NOP, TEXT_SIZE);
	for (unsigned block = 0; block < CODE_BLOCKS - 1; block++) {
		size_t at = code_block_branch(block) - code_block_start(0);

		to[at] = X86_JUMP_SHORT;
		to[at + 1] = 0;
	}
	to[last] = X86_JUMP_NEAR;
	store_integer(to + last + 1, 4, -(uint64_t)(last + X86_JUMP_NEAR_SIZE), ORDER_LE);
}

static void put_function(uint8_t *to)
{
	PUT(to, Elf64_Sym, st_name, NAME_FUNCTION);
	PUT(to, Elf64_Sym, st_info, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC));
	PUT(to, Elf64_Sym, st_shndx, SECTION_TEXT);
	PUT(to, Elf64_Sym, st_value, code_block_start(0));
	PUT(to, Elf64_Sym, st_size, TEXT_SIZE);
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

static const Elf64_Shdr sections[SECTION_COUNT] = {
	[SECTION_TEXT] = { .sh_name = NAME_TEXT,
			   .sh_type = SHT_PROGBITS,
			   .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			   .sh_addr = CODE_BASE + TEXT_AT,
			   .sh_offset = TEXT_AT,
			   .sh_size = TEXT_SIZE },
	[SECTION_SYMBOLS] = { .sh_name = NAME_SYMBOLS,
			      .sh_type = SHT_SYMTAB,
			      .sh_offset = SYMBOLS_AT,
			      .sh_size = SYMBOLS_SIZE,
			      .sh_link = SECTION_STRINGS,
			      .sh_info = 1,
			      .sh_entsize = sizeof(Elf64_Sym) },
	[SECTION_STRINGS] = { .sh_name = NAME_STRINGS,
			      .sh_type = SHT_STRTAB,
			      .sh_offset = STRINGS_AT,
			      .sh_size = sizeof(strings) },
};

void code_write(struct buffer *out)
{
	uint8_t *file = memset(buffer_extend(out, FILE_SIZE), 0, FILE_SIZE);

	put_file_header(file);
	put_segment(file + sizeof(Elf64_Ehdr));
	put_text(file + TEXT_AT);
	put_function(file + SYMBOLS_AT + sizeof(Elf64_Sym));
	memcpy(file + STRINGS_AT, strings, sizeof(strings));
	for (size_t i = 0; i < SECTION_COUNT; i++)
		put_section(file + SECTIONS_AT + i * sizeof(Elf64_Shdr), &sections[i]);
}
