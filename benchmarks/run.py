"""Measures ptoverify, and ASLRef beside it. Prints tables in Markdown.

python benchmarks/run.py [--spec CHECKOUT] [--aslref BINARY] [PART...]
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import PTOVERIFY, Cost, aslref_command, cost_of, cube_test, deepen_stack, suite_of

from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.spec.tests import SpecTest, Suite


def measure(label: str, *command: object) -> Cost:
    """Runs a command and prints its row."""
    cost = cost_of(command)
    if label:
        print("| {} | {:.2f} | {:.2f} | {:.0f} | {} |".format(label, *cost), flush=True)
    return cost


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.spec, self.scratch = options, options.spec, scratch

    def cold_and_warm(self, label: str, *arguments: object) -> Cost:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        cold = measure(f"{label}, cold", *PTOVERIFY, *arguments)
        measure(f"{label}, nothing changed", *PTOVERIFY, *arguments)
        return cold

    def bundled(self) -> None:
        measure("`--help`", *PTOVERIFY, "--help")
        self.cold_and_warm("`prove all`", "prove", "all")

    def cube(self) -> None:
        cold = self.cold_and_warm("`prove cube --spec`", "prove", "cube", "--spec", self.spec)
        if self.options.aslref:
            suite = suite_of(self.spec, generate=True)
            test = cube_test(suite)
            reference = self._aslref(suite, test, f"ASLRef, {test.id}")
            print(
                f"| The cold proofs over that one test | {cold.wall / reference.wall:.2f} | | | |"
            )

    def tests(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        report = self.scratch / "tests.json"
        command = (*PTOVERIFY, "test", "--spec", self.spec, "--generate")
        whole = measure("`test all --generate`, cold", *command, "all", "--json", report)
        seconds = {r["id"]: r["seconds"] for r in json.loads(report.read_text())["results"]}
        suite = suite_of(self.spec, generate=True)
        sample = random.Random(self.options.seed).sample(suite.tests, self.options.sample)
        measure("One test, warm", *command, sample[0].id)
        if self.options.aslref:
            theirs = [self._aslref(suite, test) for test in sample]
            each = sum(cost.cpu for cost in theirs) / len(sample)
            # Each test bears its share of what the run spends outside the tests.
            scale = whole.cpu / sum(seconds.values())
            ours = scale * sum(seconds[test.id] for test in sample) / len(sample)
            worst = max(cost.status for cost in theirs)
            print(f"| ASLRef, mean of {len(sample)} sampled tests | | {each:.2f} | | {worst} |")
            print(f"| The same tests within the run above | | {ours:.3f} | | |")
            print(f"| ASLRef's CPU time over ours | | {each / ours:.0f} | | |")

    def scale(self) -> None:
        """Nine more copies of the units, in which every name has a suffix."""
        subject = Workspace(Settings(spec=self.spec)).subject
        large = self.scratch / "large"
        shutil.copytree(self.spec / "asl", large / "asl")
        shutil.copy(self.spec / "specification.toml", large)
        declares = subject.program.declares
        for copy in range(9):
            for number, source in enumerate(subject.sources):
                text = re.sub(r"(NDF-\w+: |\[\[)PTO-", rf"\1PTO-C{copy}-", source.text)
                text = re.sub(r"\w+", lambda m, n=copy: m[0] + f"_{n}" * declares(m[0]), text)
                (large / "asl" / f"copy-{copy}-{number}.asl").write_text(text, encoding="utf-8")
        for label, spec in (("The spec", self.spec), ("Ten times the spec", large)):
            report = self.scratch / "proof.json"
            measure(f"{label}: `list`", *PTOVERIFY, "list", "--spec", spec)
            command = ("prove", "cube.index.injective", "--no-cache", "--json", report)
            measure("", *PTOVERIFY, *command, "--spec", spec)
            seconds = json.loads(report.read_text())["results"][0]["seconds"]
            print(f"| {label}: solving `cube.index.injective` | {seconds:.2f} | | | |")

    def _aslref(self, suite: Suite, test: SpecTest, label: str = "") -> Cost:
        return measure(label, *aslref_command(self.options.aslref, suite, test, self.scratch))


PARTS: dict[str, Callable[[Bench], None]] = {
    "bundled": Bench.bundled,
    "cube": Bench.cube,
    "scale": Bench.scale,
    "tests": Bench.tests,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--spec", type=Path, help="a pto-spec checkout; all but `bundled` need it")
    parser.add_argument("--aslref", type=Path, help="an ASLRef binary to measure beside")
    parser.add_argument("--sample", type=int, default=10, help="how many tests ASLRef runs")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    possible = list(PARTS) if options.spec else ["bundled"]
    if unknown := set(options.parts) - set(possible):
        parser.error(f"no such part, or it needs --spec: {', '.join(unknown)}")
    deepen_stack()
    print("| Work | Wall s | CPU s | MB | Exit |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PTOVERIFY_CACHE"] = f"{scratch}/cache"
        bench = Bench(options, Path(scratch))
        for name in options.parts or possible:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
