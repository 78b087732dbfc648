#!/usr/bin/python3
"""Breaks each byte-order site of perf in two ways, and counts the mutants that the suite catches.

The exit status is 0 if the survivors are those of survivors.txt, 1 if they are not, and more if
the measurement could not be made. docs/trust.md has the method.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from scratch import HERE, make_scratch_tree
from sites import Site
from survivors import MISSED, HARMLESS, UNREAL, Reason, read_survivors
from trials import NATIVE, Mutant, Suite, Unmutated, candidates_for

BUILD_PERF = HERE.parent.parent / "scripts/build-perf"
# Without one of these, perf shows less than Debian's does, and more mutants survive.
NEEDED_OPTIONS = {"libtraceevent": "libtraceevent-dev", "libelf": "libelf-dev",
                  "libpython": "python3-dev", "zstd": "libzstd-dev"}

Listed = dict[tuple[str, str], Reason]


class Result(NamedTuple):
    fault: str
    site: Site
    caught_by: str | None
    reached: bool
    changed: int  # The number of cases in which the mutant changes a value.

    def fate(self) -> str:
        if self.caught_by:
            return f"caught by {self.caught_by}"
        if self.changed:
            return f"survives, though it changes a value in {self.changed} cases"
        return "survives: " + ("it changes no value of any case" if self.reached
                               else "no case reaches it")

    def describe(self) -> str:
        return f"{self.fault} {self.site.name}  ({self.site.path}:{self.site.line}) {self.fate()}"


def progress(text: str) -> None:
    print(f"perf-mutants: {text}", file=sys.stderr)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout.strip()


def build_switchable_perf(tree: str | None, directory: Path) -> tuple[str, list[Site]]:
    source = output_of(BUILD_PERF, "--source", *([tree] if tree else []))
    copy = directory / hashlib.sha256(os.fsencode(source)).hexdigest()[:8]
    sites = make_scratch_tree(Path(source), copy)
    if not sites:
        raise ValueError(f"{source}: found no byte-order site in tools/perf")
    progress(f"building perf from {source}, with {len(sites)} switchable sites")
    perf = output_of(BUILD_PERF, "host", copy)
    options = output_of(perf, "version", "--build-options").replace(" ", "")
    missing = [package for name, package in NEEDED_OPTIONS.items() if f"{name}:[OFF" in options]
    if missing:
        raise ValueError(f"perf was built without a library: install {' '.join(missing)}")
    return perf, sites


def try_mutant(suite: Suite, mutant: Mutant, site: Site, cases: list[Unmutated]) -> Result:
    candidates = candidates_for(mutant, site.name, cases)
    reached = any(f"reach {mutant.site}" in case.notes for case in cases)
    return Result(mutant.fault, site, suite.catch(mutant, candidates), reached, len(candidates))


def measure(suite: Suite, sites: dict[int, Site], names: list[str]) -> list[Result]:
    mutants = [Mutant(fault, number) for number in sites for fault in sites[number].faults]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        progress(f"noting which sites each of {len(names)} cases reaches")
        cases = list(pool.map(suite.run_unmutated, names))
        progress(f"trying {len(mutants)} mutants")
        return list(pool.map(lambda one: try_mutant(suite, one, sites[one.site], cases), mutants))


def measure_each_kind(suite: Suite, sites: dict[int, Site], names: list[str]) -> list[Result]:
    """A payload is converted in either twin, and perf gets further in the native one."""
    of_payloads = {number: site for number, site in sites.items() if site.is_of_payload()}
    others = {number: site for number, site in sites.items() if number not in of_payloads}
    results = measure(suite, others, names) if others else []
    if of_payloads:
        results += measure(suite._replace(order=NATIVE), of_payloads,
                           [name for name in names if name.startswith("payload/")])
    return results


def print_score(results: list[Result], listed: Listed) -> None:
    """A survivor that is not listed counts as missed."""
    print(f"{'':8}{'mutants':>8}{HARMLESS:>11}{UNREAL:>8}{MISSED:>8}{'caught':>8}   score")
    for fault in ("drop", "halve"):
        chosen = [result for result in results if result.fault == fault]
        kinds = [listed.get((fault, result.site.name), Reason(MISSED, "")).kind
                 for result in chosen if not result.caught_by]
        caught, missed = len(chosen) - len(kinds), kinds.count(MISSED)
        score = f"{1000 * caught // (caught + missed) / 10}%" if caught + missed else "-"
        print(f"{fault:8}{len(chosen):8}{kinds.count(HARMLESS):11}{kinds.count(UNREAL):8}"
              f"{missed:8}{caught:8}{score:>8}")


def differences(results: list[Result], listed: Listed) -> list[str]:
    return [
        ("LISTED, BUT " if result.caught_by else "NOT LISTED ") + result.describe()
        for result in results
        if bool(result.caught_by) == ((result.fault, result.site.name) in listed)
    ]


def missed_by_matrix(suite: Suite, sites: dict[int, Site], listed: Listed) -> list[str]:
    """Tries each survivor on the row of the matrix that its reason names."""
    numbers = {site.name: number for number, site in sites.items()}
    return [f"LISTED, BUT {reason.matrix_row} MISSES {fault} {name}"
            for (fault, name), reason in listed.items()
            if reason.matrix_row and name in numbers
            and not suite.matrix_row_catches(reason.matrix_row, Mutant(fault, numbers[name]))]


def absent_sites(sites: list[Site], listed: Listed) -> list[str]:
    mutants = {(fault, site.name) for site in sites for fault in site.faults}
    return [f"LISTED, BUT NOT IN THIS TREE {fault} {name}"
            for fault, name in listed if (fault, name) not in mutants]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"),
                        help="the directory that holds perfconform (default: build)")
    parser.add_argument("--tree", help="a kernel tree or its tarball (default: Debian's 6.12)")
    parser.add_argument("--sites", default="*", metavar="GLOB", help="try only these sites")
    parser.add_argument("--cases", default="*", metavar="GLOB", help="use only these cases")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    listed = read_survivors(HERE / "survivors.txt")
    directory = options.build / "perf-mutants"
    perf, sites = build_switchable_perf(options.tree, directory)
    chosen = {n: site for n, site in enumerate(sites) if fnmatchcase(site.name, options.sites)}
    if not chosen:
        raise ValueError(f"no site matches '{options.sites}'")
    suite = Suite(str(options.build.resolve() / "perfconform"), perf)
    results = measure_each_kind(suite, chosen, suite.cases([options.cases]))
    (directory / "results.tmp").write_text("".join(f"{each.describe()}\n" for each in results))
    (directory / "results.tmp").replace(directory / "results.txt")
    unexpected = differences(results, listed) + missed_by_matrix(suite, chosen, listed)
    # The list is of Debian's tree. Another tree need not have all of its sites.
    if not options.tree:
        unexpected += absent_sites(sites, listed)
    for line in unexpected:
        print(line)
    print_score(results, listed)
    print(f"The fate of each mutant is in {directory / 'results.txt'}.")
    return 1 if unexpected else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as failure:
        sys.exit(max(failure.returncode, 2))  # The command has said what went wrong.
    except (OSError, ValueError) as failure:
        progress(str(failure))
        sys.exit(os.EX_SOFTWARE)
