"""Measures this ptoverify and an earlier release side by side, each with a cache of its own.

python benchmarks/compare.py [--old PROGRAM] [--release DIR] [--mended DIR] [--history DIR]
                             [--aslref BINARY] [PART...]

It fetches and builds nothing: the checkouts must already have build/decoders.asl.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from growing import SHAPES
from measuring import PTOVERIFY, Cost, aslref_command, cost_of, cube_test, deepen_stack, suite_of

DECODER = "build/decoders.asl"
REVISIONS = ("bc369ec6", "1e91bf98")
# An edit to a function that every tile operation reaches, which changes nothing that it does.
EDITED = "asl/tile/model/definedness/elements.asl"
BEFORE = "index = row * tile.columns + column;"
AFTER = "let row_start = tile.columns * row;\n        index = column + row_start;"


class Run(NamedTuple):
    """`report` is None if the command was stopped, or wrote none."""

    cost: Cost
    report: dict[str, Any] | None
    output: str

    def verdicts(self, key: str = "results") -> dict[str, str]:
        return {result["id"]: result["verdict"] for result in (self.report or {}).get(key, ())}


def tally(run: Run, key: str = "results") -> str:
    counts = Counter(run.verdicts(key).values()).most_common()
    return ", ".join(f"{count} {verdict}" for verdict, count in counts)


def ratio(run: Cost, base: Cost) -> str:
    if base.stopped:
        return "an unknown ratio to"
    return f"{'over ' * run.stopped}{run.wall / base.wall:.2f} times"


def decided(run: Run) -> str:
    verdicts = [verdict for verdict in run.verdicts().values() if verdict != "trivial"]
    count = sum(verdict not in ("unknown", "error") for verdict in verdicts)
    if not verdicts:
        return ""
    return f"{count} of {len(verdicts)} that are not trivial decided ({count / len(verdicts):.1%})"


def examined(run: Run) -> str:
    """The first release has the number only in its lines of progress."""
    totals = re.findall(r"(?m)^\[ *\d+/(\d+)\]", run.output) or ["?"]
    return f"{(run.report or {}).get('details', {}).get('examined', totals[-1])} examined"


@contextmanager
def busy_core() -> Iterator[None]:
    process = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        yield
    finally:
        process.kill()
        process.wait()


class Comparison:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.programs: dict[str, Sequence[object]] = {"old": [options.old]} if options.old else {}
        self.programs["new"] = PTOVERIFY

    def run(self, side: str, name: str, *arguments: object, cold: bool = True) -> Run:
        """Unless it is `cold`, it has the cache of the side's last run."""
        cache, folder = self.scratch / f"cache-{side}", self.options.keep or self.scratch
        report, output = (folder / f"{name}-{side}.{kind}" for kind in ("json", "txt"))
        report.unlink(missing_ok=True)
        if cold:
            shutil.rmtree(cache, ignore_errors=True)
        # With no protocol allowed, a partial clone that lacks a file fails and does not fetch it.
        environment = os.environ | {"PTOVERIFY_CACHE": str(cache), "GIT_ALLOW_PROTOCOL": "none"}
        if side == "old":
            # It would make the old program import the new code.
            environment.pop("PYTHONPATH", None)
        command = [*self.programs[side], *arguments, "--json", report]
        cost = cost_of(command, environment, output, self.options.patience)
        whole = report.exists() and not cost.stopped
        text = output.read_text(encoding="utf-8", errors="replace")
        if not whole and not cost.stopped:
            print(f"{name}, {side}: no report:", *text.splitlines()[-3:], file=sys.stderr)
        return Run(cost, json.loads(report.read_bytes()) if whole else None, text)

    def row(self, work: str, side: str, cost: Cost, *counts: str) -> None:
        wall = f"over {self.options.patience:g} s" if cost.stopped else f"{cost.wall:.2f}"
        cells = (wall, f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}", cost.status)
        print(f"| {work}", side, *cells, "; ".join(filter(None, counts)), sep=" | ", end=" |\n")
        sys.stdout.flush()

    def cube(self) -> None:
        spec, reference = self.options.mended, None
        runs = {s: self.run(s, "cube", "prove", "cube", "--spec", spec) for s in self.programs}
        if self.options.aslref:
            suite = suite_of(spec, generate=False)
            command = aslref_command(
                self.options.aslref, suite, test := cube_test(suite), self.scratch
            )
            reference = cost_of(command, patience=self.options.patience)
            self.row(test.id, "ASLRef", reference)
        for side, run in runs.items():
            over = f"{ratio(run.cost, reference)} ASLRef's test" if reference else ""
            self.row("`prove cube`, cold", side, run.cost, tally(run), over)

    def check(self) -> None:
        spec = self.scratch / "spec"
        shutil.copytree(self.options.release, spec, ignore=shutil.ignore_patterns(".git"))
        original = (spec / EDITED).read_text(encoding="utf-8")
        head, name, rest = original.partition("func TileLinearIndex(")
        if BEFORE not in rest.partition("\nend;")[0]:
            sys.exit(f"TileLinearIndex in {EDITED} has no `{BEFORE}` to edit")

        def check_with(side: str, label: str, text: str, cold: bool) -> Run:
            (spec / EDITED).write_text(text, encoding="utf-8")
            # A decoder that is older than a unit is not used.
            (spec / DECODER).touch()
            return self.run(side, label, "check", "all", "--spec", spec, cold=cold)

        for side in self.programs:
            first = check_with(side, "check", original, cold=True)
            self.row("`check all`, cold", side, first.cost, decided(first), tally(first))
            if first.report is None:
                continue
            edited = head + name + rest.replace(BEFORE, AFTER, 1)
            again = check_with(side, "check-edited", edited, cold=False)
            share = f"{ratio(again.cost, first.cost)} the cold run"
            work = "`check all`, after an edit to `TileLinearIndex`"
            self.row(work, side, again.cost, share, decided(again), _differing(first, again))

    def one(self) -> None:
        selector = self.options.function
        for side in self.programs:
            run = self.run(side, "one", "check", selector, "--spec", self.options.release)
            selected = f"{len(run.verdicts())} selected" if run.report else ""
            self.row(f"`check {selector}`", side, run.cost, selected, examined(run), tally(run))

    def diff(self) -> None:
        """A later release has more proofs, so it is also run on the earlier one's alone."""
        work = f"`diff {' '.join(REVISIONS)}`"
        runs = {side: self.diff_with(side, "diff", work) for side in self.programs}
        if "old" in runs:
            selection = [f"--select={id_}" for id_ in runs["old"].verdicts()]
            self.diff_with("new", "diff-alike", f"{work}, the old proofs alone", *selection)

    def diff_with(self, side: str, name: str, work: str, *options: str) -> Run:
        run = self.run(side, name, "diff", *REVISIONS, "--spec", self.options.history, *options)
        counts = []
        if run.report:
            functions = [*run.verdicts("functions").values()]
            broken = sum(r["change"] == "newly broken" for r in run.report["results"])
            unknown = f"{functions.count('unknown')} of {len(functions)} functions unknown"
            counts = [unknown, tally(run, "functions"), f"{broken} proofs newly broken"]
        self.row(work, side, run.cost, *counts)
        return run

    def scale(self) -> None:
        spec, proofs = self.scratch / "scale.asl", self.scratch / "claims.asl"
        for number, shape in enumerate(SHAPES, 1):
            small = max(round(shape.size * self.options.size), 1)
            for side in self.programs:
                first = None
                for size in (small, 10 * small):
                    for path, text in zip((spec, proofs), shape.texts(size), strict=True):
                        path.write_text(text, encoding="utf-8")
                    arguments = (*shape.command, "--spec", spec, "--proofs", proofs)
                    run = self.run(side, f"scale-{number}-{size}", *arguments)
                    growth = f"{ratio(run.cost, first)} the smaller" if first else ""
                    work = f"`{shape.command[0]}`, {shape.name}: {size}"
                    self.row(work, side, run.cost, tally(run), growth)
                    first = run.cost

    def repeat(self) -> None:
        """`prove all` has the bundled suites; with --release, both commands have that too."""
        release = self.options.release
        works = [("prove", ()), *([("prove", ("--spec", release))] if release else [])]
        works.append(("check", ("--spec", release) if release else ()))
        for verb, spec in works:
            subject = "release" if spec else "bundled"
            name, work = f"repeat-{verb}-{subject}", f"`{verb} all`, {subject}"
            for side in self.programs:
                alone = self.run(side, f"{name}-1", verb, "all", *spec, "--jobs", 1)
                self.row(f"{work}, `--jobs 1`", side, alone.cost, tally(alone))
                with busy_core():
                    busy = self.run(side, f"{name}-2", verb, "all", *spec, "--jobs", 2)
                label = f"{work}, `--jobs 2` beside a busy core"
                self.row(label, side, busy.cost, tally(busy), _differing(alone, busy))


def _differing(first: Run, second: Run) -> str:
    if not first.report or not second.report:
        return ""
    was, now = first.verdicts(), second.verdicts()
    ids = [id_ for id_ in was | now if was.get(id_) != now.get(id_)]
    return f"{len(ids)} verdicts differ" + (f", such as {', '.join(ids[:3])}" if ids else "")


# Each part, and the option that it cannot do without.
PARTS: dict[str, tuple[Callable[[Comparison], None], str | None]] = {
    "cube": (Comparison.cube, "mended"),
    "check": (Comparison.check, "release"),
    "one": (Comparison.one, "release"),
    "diff": (Comparison.diff, "history"),
    "scale": (Comparison.scale, None),
    "repeat": (Comparison.repeat, None),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} [all that the options allow]")
    add("--old", type=Path, metavar="PROGRAM", help="the earlier release's executable")
    add("--release", type=Path, metavar="DIR", help="pto-spec at e599a3d3")
    add("--mended", type=Path, metavar="DIR", help="the same, with the stale cast widened")
    add("--history", type=Path, metavar="DIR", help="a git clone of pto-spec")
    add("--aslref", type=Path, metavar="BINARY", help="to measure `cube` against")
    add("--function", default="TileCube*", metavar="GLOB", help="what `one` checks [%(default)s]")
    add("--size", type=float, default=1, metavar="FACTOR", help="multiplies the sizes in `scale`")
    add("--patience", type=float, metavar="SECONDS", help="stops any one run after this long")
    add("--keep", type=Path, metavar="DIR", help="keeps each run's JSON report and output")
    options = parser.parse_args()
    possible = [name for name, (_, needs) in PARTS.items() if not needs or getattr(options, needs)]
    for name in options.parts:
        if name not in possible:
            parser.error(
                f"`{name}` needs --{PARTS[name][1]}" if name in PARTS else f"no part `{name}`"
            )
    for spec in filter(None, (options.release, options.mended)):
        if not (spec / DECODER).is_file():
            parser.error(f"{spec} has no {DECODER}")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    deepen_stack()
    print("| Work | Program | Wall s | CPU s | MB | Exit | Counts |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PTOVERIFY_CACHE"] = f"{scratch}/cache"
        for name in dict.fromkeys(options.parts or possible):
            PARTS[name][0](Comparison(options, Path(scratch)))


if __name__ == "__main__":
    main()
