"""Finds the byte-order sites in perf's source, and makes each switchable as switch.h describes.

It reads C by its layout, which the kernel's coding style fixes: a function's braces stand in the
first column.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterator, NamedTuple

# These convert a value themselves. switch.h has a stand-in for each.
CONVERSIONS = re.compile(
    r"bswap_(16|32|64|##\w+)|revbyte|bitfield_swap|tep_read_number(_field)?|tep_set_file_bigendian"
)
# These convert what is big-endian in any file. They are sites in the code for payloads of s390 and
# POWER, some of which is in perf script.
PAYLOAD_CONVERSIONS = re.compile(r"be(16|32|64)(toh|_to_cpu)")
PAYLOAD_FILES = re.compile(r"util/(s390-|powerpc-)|builtin-script\.c")
# A call of one of these is a site too, if its definition leads to a conversion.
HELPERS = re.compile(r"\w*swap\w*|do_read_u(32|64)|perf_header__getbuffer64|read[48]")
# These convert ELF files, JIT dumps and the traces of x86, whose order is not the recording's, or
# are perf's own tests and its module for Python.
LEFT_OUT = re.compile(r"util/(symbol|jitdump|intel-bts|intel-pt-decoder/|python\.c)|tests/")

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'""", re.S)
FUNCTION = re.compile(r"(?P<name>\w+)\((?:[^(){};#]|\([^(){};]*\))*\)\s*\n(?P<body>\{.*?^\})",
                      re.S | re.M)
MACRO = re.compile(r"^#\s*define\s+(?P<name>\w+)\([^)]*\)(?P<body>(?:.*\\\n)*.*)", re.M)
CALL = re.compile(r"(?<![\w#])(\w+(?:##\w+)?)\s*\(")
FLAG = re.compile(r"((?:\w+(?:->|\.))+needs_swap) = ([^;]+);")
TABLE = re.compile(r"^static [^\n]*\b(\w*swap_ops)\[\] = \{.*?^\};", re.S | re.M)
ROW = re.compile(r"\[(\w+)\]\s*= (\w*swap\w*)")


class Site(NamedTuple):
    name: str  # It has no line number, so that it outlasts edits elsewhere in the file.
    path: str
    line: int
    faults: tuple[str, ...]

    def is_of_payload(self) -> bool:
        return bool(PAYLOAD_CONVERSIONS.match(self.name.partition(":")[2]))


class Definition(NamedTuple):
    name: str
    start: int
    end: int


class Candidate(NamedTuple):
    position: int
    name: str
    has_halves: bool
    insertions: list[tuple[int, str]]  # "@" in the text stands for the site's number.


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
        # Macros come first, since one may be defined within a function.
        self.definitions = [
            Definition(match["name"], *match.span("body"))
            for pattern in (MACRO, FUNCTION)
            for match in pattern.finditer(self.code)
        ]

    def owner(self, position: int) -> str | None:
        return next((d.name for d in self.definitions if d.start <= position < d.end), None)

    def callees(self, definition: Definition) -> list[str]:
        """To look into the table of swap functions is to call them."""
        body = self.code[definition.start:definition.end]
        tables = [table[0] for table in TABLE.finditer(self.code) if f"{table[1]}[" in body]
        return CALL.findall(body) + [row[2] for table in tables for row in ROW.finditer(table)]

    def end_of_call(self, opening: int) -> int:
        depth = 0
        for position in range(opening, len(self.code)):
            depth += {"(": 1, ")": -1}.get(self.code[position], 0)
            if not depth:
                return position + 1
        raise ValueError(f"{self.path}: a parenthesis is not closed")


def converting_helpers(sources: list[Source]) -> set[str]:
    callees = [
        (definition.name, source.callees(definition))
        for source in sources
        for definition in source.definitions
        if HELPERS.fullmatch(definition.name)
    ]
    helpers: set[str] = set()
    while True:
        found = {
            name
            for name, called in callees
            if any(callee in helpers or CONVERSIONS.fullmatch(callee) for callee in called)
        }
        if found == helpers:
            return helpers
        helpers = found


def calls(source: Source, helpers: set[str]) -> Iterator[Candidate]:
    for match in CALL.finditer(source.code):
        callee, start = match[1], match.start()
        converts = CONVERSIONS.fullmatch(callee) or (
            PAYLOAD_FILES.match(source.path) and PAYLOAD_CONVERSIONS.fullmatch(callee))
        if not (converts or callee in helpers):
            continue
        owner = source.owner(start)
        if not owner or re.search(r"#\s*define\s+$", source.code[max(start - 20, 0):start]):
            continue
        end = source.end_of_call(match.end() - 1)
        call = re.sub(r"[\s\\]", "", source.code[start:end])
        one_bit = re.fullmatch(r"bitfield_swap\(.*,1\)|tep_set_file_bigendian.*", call)
        opening = "MUTANT_SITE(@, " + ("mutant_" if converts else "")
        yield Candidate(start, f"{owner}:{call}", not one_bit, [(start, opening), (end, ")")])


def flags(source: Source) -> Iterator[Candidate]:
    for match in FLAG.finditer(source.code):
        if match[2] != "false" and not match[2].startswith("DSO_"):
            insertions = [(match.start(2), "MUTANT_SITE(@, mutant_needs_swap("),
                          (match.end(2), "))")]
            name = f"{source.owner(match.start())}:{match[1]}"
            yield Candidate(match.start(), name, False, insertions)


def table_rows(source: Source, helpers: set[str]) -> Iterator[Candidate]:
    """A record type's row can be lost, although other types still reach its function."""
    for table in TABLE.finditer(source.code):
        for row in ROW.finditer(source.code, *table.span()):
            if row[2] not in helpers:
                continue
            call = f"{row[2]}(event, all)"
            wrapper = (
                f"static __typeof__({row[2]}(0, 0)) mutant_@_{row[2]}"
                f"(union perf_event *event, bool all) {{ return MUTANT_SITE(@, {call}); }} "
            )
            insertions = [(table.start(), wrapper), (row.start(2), "mutant_@_")]
            yield Candidate(row.start(), f"{table[1]}:{row[1]}", True, insertions)


def insert(text: str, insertions: list[tuple[int, str]]) -> str:
    for position, addition in sorted(insertions, reverse=True):
        text = text[:position] + addition + text[position:]
    return text


def instrument(texts: dict[str, str]) -> tuple[list[Site], dict[str, str]]:
    """Takes the C files of tools/perf by path. Gives the sites, and the files that changed."""
    sources = [
        Source(path, text)
        for path, text in sorted(texts.items())
        if (re.search("swap|tep_read_number|bigendian", text) and not LEFT_OUT.match(path))
        or PAYLOAD_FILES.match(path)
    ]
    helpers = converting_helpers(sources)
    sites: list[Site] = []
    changed = {}
    uses: Counter[str] = Counter()
    for source in sources:
        insertions = []
        for found in sorted([*calls(source, helpers), *flags(source),
                             *table_rows(source, helpers)]):
            number = str(len(sites))
            insertions += [(at, text.replace("@", number)) for at, text in found.insertions]
            uses[found.name] += 1
            name = found.name + (f"#{uses[found.name]}" if uses[found.name] > 1 else "")
            line = source.text.count("\n", 0, found.position) + 1
            faults = ("drop", "halve") if found.has_halves else ("drop",)
            sites.append(Site(name, source.path, line, faults))
        if insertions:
            changed[source.path] = insert(source.text, insertions)
    return sites, changed
