#!/usr/bin/env python3
"""Checks the listing of a real recording against sources other than our reader.

For a recording's DIRECTORY, the listing is DIRECTORY.jsonl, and the sources are in the directory:

  given.jsonl      the values that the workload gave to the test PMU, or knows of itself
  printed.txt      what the guest's own perf printed
  disassembly.txt  the workload's code, of which each branch must be an edge
  format.txt       the kernel's description of a tracepoint
  recorded.json    the command, and what uname said

If the listing is a case, every value in its focus must have a source.
"""

import argparse
import collections
import fnmatch
import json
import re
import sys
from pathlib import Path
from typing import Any, Iterator

from printed import Line, read_printed

# Where a value is: the index of its line, then keys and indexes.
Place = tuple[str | int, ...]
# The lines of these kinds are all known to a workload that knows of any.
GIVEN_WHOLE = {"sample"}


class Mismatch(Exception):
    pass


def kind_of(line: Line) -> str:
    return f"feature.{line['name']}" if line["kind"] == "feature" else str(line["kind"])


def time_of(line: Line) -> int:
    time = line.get("sample_id", line).get("time", 0)
    return time if isinstance(time, int) else int(time, 0)


def leaves(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, (dict, list)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, (*place, key))
    else:
        yield place, value


def match(known: Any, listed: Any, place: Place) -> list[Place]:
    """Gives the places that agree. A source may know values that the recording leaves out."""
    if isinstance(known, dict):
        return [each for key in known if key in listed
                for each in match(known[key], listed[key], (*place, key))]
    if isinstance(known, list) and len(known) == len(listed):
        return [each for index, pair in enumerate(zip(known, listed))
                for each in match(pair[0], pair[1], (*place, index))]
    if known == (int(listed, 0) if isinstance(known, int) and isinstance(listed, str) else listed):
        return [place]
    if isinstance(known, list):
        known, listed = f"{len(known)} elements", len(listed)
    elif isinstance(known, int) and isinstance(listed, str):
        known = hex(known)
    raise Mismatch(f"line {int(place[0]) + 1}: {'.'.join(map(str, place[1:]))} "
                   f"should be {known}, not {listed}")


def read_lines(path: Path) -> list[Line]:
    return [json.loads(text) for text in path.read_text().splitlines()]


def edges_of(disassembly: str) -> set[tuple[int, int]]:
    """A PowerPC branch names its target, or returns to just after a call of its function."""
    edges, returns, calls, function = set(), [], collections.defaultdict(list), 0
    for row in disassembly.splitlines():
        if found := re.match(r"(\w+) <.*>:", row):
            function = int(found[1], 16)
        elif found := re.match(r" *(\w+):\s+(b\S*) +(?:\S+,)?(\w+) <", row):
            edges.add((int(found[1], 16), int(found[3], 16)))
            if found[2] == "bl":
                calls[int(found[3], 16)].append(int(found[1], 16))
        elif found := re.match(r" *(\w+):\s+b\w*lr\b", row):
            returns.append((int(found[1], 16), function))
    return edges | {(at, call + 4) for at, function in returns for call in calls[function]}


def event_of(description: str) -> Line:
    def value_of(name: str) -> str:
        return description.split(f"{name}: ", 1)[1].split("\n", 1)[0]

    fields = re.findall(r"field:(.*) (\w+)(\[\w*\])?;\toffset:(\d+);\tsize:(\d+);\tsigned:(\d)",
                        description)
    return {"system": value_of("system"), "name": value_of("name"), "id": int(value_of("ID")),
            "print_fmt": value_of("print fmt"),
            "fields": [{"type": base + length, "name": name, "offset": int(offset),
                        "size": int(size), "signed": int(signed)}
                       for base, name, length, offset, size, signed in fields]}


class Recording:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.lines = read_lines(directory.with_name(directory.name + ".jsonl"))
        self.checked: set[Place] = set()

    def indexes_of(self, kind: str) -> list[int]:
        """In the order of time, in which the sources have them."""
        return sorted((index for index, line in enumerate(self.lines) if kind_of(line) == kind),
                      key=lambda index: time_of(self.lines[index]))

    def check_all(self, kind: str, known: list[Line]) -> None:
        indexes = self.indexes_of(kind)
        if len(indexes) != len(known):
            raise Mismatch(f"there should be {len(known)} {kind} lines, not {len(indexes)}")
        for line, index in zip(known, indexes):
            self.checked.update(match(line, self.lines[index], (index,)))

    def check_some(self, kind: str, known: list[Line]) -> None:
        """The known lines come in order, but others may be between them."""
        indexes = iter(self.indexes_of(kind))
        for line in known:
            for index in indexes:
                try:
                    self.checked.update(match(line, self.lines[index], (index,)))
                    break
                except Mismatch:
                    continue
            else:
                raise Mismatch(f"no line matches {json.dumps(line)}")

    def check_lines(self, known: list[Line], whole: bool) -> None:
        for kind in dict.fromkeys(map(kind_of, known)):
            check = self.check_all if whole or kind in GIVEN_WHOLE else self.check_some
            check(kind, [line for line in known if kind_of(line) == kind])

    def check_given(self, path: Path) -> None:
        known = read_lines(path)
        # The test PMU fills the kernel's `reserved`, whose top bit is perf's not_taken on PowerPC.
        for branch in (each for line in known for each in line.get("branches", [])):
            branch["not_taken"], branch["reserved"] = divmod(branch["reserved"], 1 << 30)
        # `perf stat record` keeps no records of tasks.
        if not self.indexes_of("stat"):
            self.check_lines(known, whole=False)

    def check_printed(self, path: Path) -> None:
        self.check_lines(sorted(read_printed(path.read_text()), key=time_of), whole=True)

    def check_disassembly(self, path: Path) -> None:
        edges = edges_of(path.read_text())
        branches = [(index, number, branch) for index in self.indexes_of("sample")
                    for number, branch in enumerate(self.lines[index]["branches"])]
        if not branches:
            raise Mismatch("no branch was recorded")
        # The kernel gives 0 as the source of a return whose record the BHRB has half overwritten.
        edges |= {(0, to) for _, to in edges}
        for index, number, branch in branches:
            if (int(branch["from"], 0), int(branch["to"], 0)) not in edges:
                raise Mismatch(f"line {index + 1}: {branch['from']} -> {branch['to']} is no edge")
            self.checked.update((index, "branches", number, end) for end in ("from", "to"))

    def check_format(self, path: Path) -> None:
        kind = "header_tracing_data"
        self.check_all(kind if self.indexes_of(kind) else "feature.tracing_data",
                       [{"events": [event_of(path.read_text())]}])

    def check_recorded(self, path: Path) -> None:
        recorded = json.loads(path.read_text())
        words = [word for word in recorded["command"].split() if not word.startswith(">")]
        if words[0].startswith("perf"):
            argv = ["/usr/bin/" + words[0], *words[1:]]
            # perf 7.2 leaves out its arguments, as its own `script --header` shows.
            if f"# cmdline : {argv[0]} \n" in (self.directory / "printed.txt").read_text():
                del argv[1:]
            self.check_lines([
                {"kind": "feature", "name": "cmdline", "argv": argv},
                {"kind": "feature", "name": "osrelease", "value": recorded["kernel"]},
                {"kind": "feature", "name": "arch", "value": recorded["machine"]},
            ], whole=True)

    def field_at(self, place: Place) -> str:
        keys = [key for key in place[1:] if isinstance(key, str)]
        return ".".join([kind_of(self.lines[int(place[0])]), *keys])

    def values(self) -> Iterator[tuple[Place, Any]]:
        for index, line in enumerate(self.lines):
            if line["kind"] not in ("case", "file"):
                yield from (leaf for leaf in leaves(line, (index,)) if leaf[0][1] != "kind")

    def check_focus(self) -> None:
        patterns = [each for pattern in self.lines[0].get("focus", [])
                    for each in (pattern, pattern + ".*")]
        for place, _ in self.values():
            field = self.field_at(place)
            if place not in self.checked and any(fnmatch.fnmatch(field, p) for p in patterns):
                raise Mismatch(f"line {int(place[0]) + 1}: {field} is in focus, "
                               "but only our reader vouches for it")

    def check(self) -> None:
        if (self.directory / "failed").exists():
            raise Mismatch("a command failed:\n" + (self.directory / "log").read_text().rstrip())
        sources = {"given.jsonl": self.check_given, "printed.txt": self.check_printed,
                   "disassembly.txt": self.check_disassembly, "format.txt": self.check_format,
                   "recorded.json": self.check_recorded}
        for name, check in sources.items():
            try:
                if (self.directory / name).exists():
                    check(self.directory / name)
            except Mismatch as mismatch:
                raise Mismatch(f"by {name}, {mismatch}") from None
        if not self.checked:
            raise Mismatch("nothing vouches for any value")
        self.check_focus()

    def vouched_fields(self) -> set[str]:
        """Agreeing on zero proves nothing, since padding is zero too."""
        return {self.field_at(place) for place, value in self.values()
                if place in self.checked and str(value).strip("0x")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keys", action="store_true", help="list the fields that are vouched for")
    parser.add_argument("directories", metavar="DIRECTORY", nargs="+", type=Path)
    arguments = parser.parse_args()
    fields: set[str] = set()
    failures = values = 0
    for directory in arguments.directories:
        try:
            recording = Recording(directory)
            recording.check()
        except (Mismatch, OSError, ValueError) as error:
            print(f"{directory}: {error}", file=sys.stderr)
            failures += 1
            continue
        fields |= recording.vouched_fields()
        values += sum(place in recording.checked for place, _ in recording.values())
    print(f"{values} values agree in {len(arguments.directories) - failures} recordings"
          + (f"; {failures} failed" if failures else ""))
    if arguments.keys:
        print("\n".join(sorted(fields)))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
