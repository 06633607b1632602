"""What the tests share: running the command line, and small programs."""

import contextlib
import io
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from ptoverify.asl.outline import outline
from ptoverify.asl.program import Program, library
from ptoverify.asl.source import Source
from ptoverify.cli.main import run
from ptoverify.execute.machine import evaluate_constant

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Ran:
    status: int
    out: str
    err: str
    report: dict | None

    @property
    def results(self):
        return {result["id"]: result for result in self.report["results"]}

    @property
    def verdicts(self):
        return {id_: result["verdict"] for id_, result in self.results.items()}


def cli(*arguments, report=True):
    """Runs a command in this process. With `report`, it also writes and reads `report.json`."""
    path = Path("report.json")
    if report:
        path.unlink(missing_ok=True)
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([*map(str, arguments), *(["--json", str(path)] if report else [])])
    written = json.loads(path.read_text()) if report and path.exists() else None
    return Ran(status, out.getvalue(), err.getvalue(), written)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def header(id_, **keys):
    return f"// PTO-PROOF: {json.dumps({'id': id_, **keys})}\n"


def contract(function, formals, body, **keys):
    """The contract `on.FUNCTION`."""
    stated = json.dumps({"id": f"on.{function}", "function": function, **keys})
    return f"// PTO-CONTRACT: {stated}\nfunc On{function}({formals}) begin {body} end;\n"


def failures(result):
    return [(c["failure"]["kind"], c["failure"]["function"]) for c in result["counterexamples"]]


def prove_text(text, *options):
    """Proves everything in one file that is the whole program."""
    return cli("prove", "all", "--proofs", write("proofs.asl", text), *options)


def program_of(text, proofs=False):
    parent = Program([], library(evaluate_constant), evaluate_constant)
    return Program([outline(Source("test.asl", text))], parent, evaluate_constant, proofs=proofs)


def edited_models(file, old, new):
    """A copy of the bundled models, for --spec, with one piece of text replaced in one file."""
    copy = Path(shutil.copytree(ROOT / "models", "edited", dirs_exist_ok=True))
    text = (copy / file).read_text()
    assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {file}"
    (copy / file).write_text(text.replace(old, new))
    return copy


def from_environment(name, what):
    if not os.environ.get(name):
        pytest.skip(f"set {name} to {what}")
    return Path(os.environ[name])


def assert_replays(ran, proof):
    """Executes the reported counterexamples of a proof, which must fail just as reported."""
    again = cli("replay", write("stored.json", json.dumps(ran.report)), proof)
    assert again.verdicts == {proof: "refuted"}
    reported, executed = (
        [example["failure"] for example in each.results[proof]["counterexamples"]]
        for each in (ran, again)
    )
    assert executed == reported


def assert_refuted_after_edit(file, old, new, proof):
    ran = cli("prove", proof, "--spec", edited_models(file, old, new))
    assert (ran.status, ran.verdicts[proof]) == (1, "refuted")
    assert_replays(ran, proof)


def witnesses_of_the_false_claims(suite):
    """Proves a suite, which must pass and cite clauses throughout. Gives what is refuted."""
    ran = cli("prove", suite)
    assert ran.status == 0
    assert set(ran.verdicts.values()) == {"proved", "refuted"}
    assert all(result["requirements"] for result in ran.results.values())
    return {
        id_: example["inputs"] | example["state"]
        for id_, result in ran.results.items()
        for example in result["counterexamples"]
    }
