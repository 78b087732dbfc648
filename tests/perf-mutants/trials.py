"""Tries the mutants of one switchable perf, through `perfconform run --perf`."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MATRIX = Path(__file__).resolve().parent.parent.parent / "scripts/matrix"
FAILURES = ("wrong", "refused", "crash", "timeout", "garbled")
NATIVE, FOREIGN = ("le", "be") if sys.byteorder == "little" else ("be", "le")
# A run starts by probing perf, which costs as much as a few cases do.
FIRST_BATCH, BATCH_GROWTH = 3, 4


class Mutant(NamedTuple):
    fault: str
    site: int

    def __str__(self) -> str:
        return f"{self.fault} {self.site}"


class Outcome(NamedTuple):
    verdict: str
    wrong_values: tuple[tuple[str, str], ...]  # The field, and a digest of its values.


class Unmutated(NamedTuple):
    """What perf does with one case when no mutant is chosen."""

    case: str
    outcome: Outcome
    notes: frozenset[str]  # The lines of the log that switch.c describes.


def outcomes_in(report: str, order: str) -> dict[str, Outcome]:
    outcomes = {}
    for case in json.loads(report)["runs"][0]["cases"]:
        file = case["files"][order]
        misses = tuple((miss["field"], miss["digest"]) for miss in file.get("misses", []))
        outcomes[case["name"]] = Outcome(file["verdict"], misses)
    return outcomes


class Suite(NamedTuple):
    program: str
    perf: str
    order: str = FOREIGN  # The twin that is tried.

    def cases(self, globs: list[str]) -> list[str]:
        """The sweeps are slow, and have the same shapes as other cases."""
        listed = subprocess.run([self.program, "list", *globs], check=True, text=True,
                                stdout=subprocess.PIPE)
        return [case for case in listed.stdout.split() if "/sweep-" not in case]

    def run(self, cases: list[str], setting: str | None = None) -> dict[str, Outcome]:
        command = [self.program, "run", "--perf", self.perf, "--order", self.order, "--jobs", "1",
                   "--timeout", "120", "--format", "json"]
        command += ["--env", setting] if setting else []
        command += [word for case in cases for word in ("--only", case)]
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        if ended.returncode not in (0, 1):
            raise ChildProcessError(f"the run of {cases[0]} failed: {ended.stderr.strip()}")
        return outcomes_in(ended.stdout, self.order)

    def run_matrix_row(self, row: str, mutant: Mutant | None = None) -> dict[str, Outcome]:
        """The row's baseline is of another perf, so only its results are used."""
        build = Path(self.program).parent
        setting = f"PERF_MUTANT='{mutant}' " if mutant else ""
        with tempfile.TemporaryDirectory(prefix="perf-mutants-") as directory:
            perf = Path(directory, "perf")
            perf.write_text(f'#!/bin/sh\n{setting}exec {shlex.quote(self.perf)} "$@"\n')
            perf.chmod(0o700)
            ended = subprocess.run([MATRIX, "--perf", perf, row], capture_output=True, text=True,
                                   env={**os.environ, "BUILD": str(build)}, check=False)
        if ended.returncode not in (0, 1):
            raise ChildProcessError(f"the run of {row} failed: {ended.stderr.strip()}")
        return outcomes_in((build / "matrix/partial" / f"{row}.json").read_text(), self.order)

    def matrix_row_catches(self, row: str, mutant: Mutant) -> bool:
        before = self.run_matrix_row(row)
        return any(after.verdict in FAILURES and after != before[case]
                   for case, after in self.run_matrix_row(row, mutant).items())

    def run_unmutated(self, case: str) -> Unmutated:
        with tempfile.NamedTemporaryFile("r", prefix="perf-mutants-") as log:
            outcome = self.run([case], f"PERF_MUTANT_LOG={log.name}")[case]
            return Unmutated(case, outcome, frozenset(log.read().splitlines()))

    def is_caught(self, mutant: Mutant, before: Unmutated, after: Outcome) -> bool:
        """A mutant that only hides a value, or that looks like a fix, is not caught."""
        if after.verdict not in FAILURES or after == before.outcome:
            return False
        if before.outcome.verdict not in FAILURES:
            return True
        # Some of perf's own failures vary from run to run, so both results must come again.
        return all(
            self.run([before.case], setting)[before.case] == outcome
            for setting, outcome in 2 * [(None, before.outcome), (f"PERF_MUTANT={mutant}", after)]
        )

    def catch(self, mutant: Mutant, candidates: list[Unmutated]) -> str | None:
        """Gives the first case that catches it."""
        size = FIRST_BATCH
        while candidates:
            batch, candidates = candidates[:size], candidates[size:]
            outcomes = self.run([before.case for before in batch], f"PERF_MUTANT={mutant}")
            for before in batch:
                if self.is_caught(mutant, before, outcomes[before.case]):
                    return before.case
            size *= BATCH_GROWTH
        return None


def words_of(name: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", name.lower()))


def candidates_for(mutant: Mutant, site_name: str, cases: list[Unmutated]) -> list[Unmutated]:
    """The cases in which the mutant changes a value, with the likeliest to show it first."""
    words = words_of(site_name)
    changed = [case for case in cases if str(mutant) in case.notes]
    return sorted(changed, key=lambda case: (
        case.outcome.verdict in FAILURES, -len(words & words_of(case.case)), -len(case.notes)))
