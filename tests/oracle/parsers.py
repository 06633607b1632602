"""Damaged input for each of our parsers. It is read or refused, and never ends in a traceback."""

import contextlib
import json
import traceback
from functools import cache

from oracle import product
from oracle.damage import RICH, damaged, read
from oracle.trial import Tally, Wrong
from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source
from ptoverify.spec.coverage import read_coverage

_CLAUSE = """// NDF-BEGIN: PTO-A
// ndf: kind=contract level=L1 layer=state status=accepted
// A push onto a full stack MUST be refused.
// NDF-END: PTO-A
"""
_COVERAGE = """version = 1
labelled_by = "model"

[[clause]]
id = "PTO-A"
hash = "0123456789abcdef"
status = "partial"
proofs = ["p"]
lacks = "The empty stack."
"""
_SPEC = """type Pair of record {on: boolean, row: array [[2]] of bits(4)};
var Both: Pair;
func Half(n: integer {0..3}, r: real) => integer begin return n DIV 2; end;
"""
_PROOF = """// PTO-PROOF: {"id":"p","witness":WITNESS}
func Claim(n: integer {0..3}, r: real) begin assert Half(n, r) == 0 || Both.on; end;
"""
_WITNESS = '{"n":"1","r":"1/2","Both.on":"TRUE","Both.row[[1]]":"0xf"}'
_BASELINE = """{"version": 1,
"alarms": [{"function": "Half", "kind": "division", "code": "n DIV 2", "occurrence": 1}]}"""
_SETTINGS = """spec = "spec.asl"
proofs = ["proof.asl"]
jobs = 1
timeout = 2.5
cache = false
seed = 7
config = {}
"""
_SUBJECT = ["--spec", "spec.asl", "--no-cache", "--jobs", "1"]
_PROVE = ["prove", "all", "--proofs", "proof.asl", *_SUBJECT]


def _files(witness=_WITNESS):
    return {"spec.asl": _SPEC, "proof.asl": _PROOF.replace("WITNESS", witness)}


@cache
def _report():
    report = product.ptoverify(_PROVE, _files()).report
    for result in report["results"]:
        result["seconds"] = 0.5
    return json.dumps(report)


def _commands(spoil):
    """A command line for each parser that only a command reaches, with its files."""
    check = ["check", "all", "--baseline", "known.json", *_SUBJECT]
    replay = ["replay", "report.json", "--proofs", "proof.asl", "--spec", "spec.asl"]
    return [
        (_PROVE, _files(spoil(_WITNESS))),
        (check, _files() | {"known.json": spoil(_BASELINE)}),
        (["list"], _files() | {"ptoverify.toml": spoil(_SETTINGS)}),
        (replay, _files() | {"report.json": spoil(_report())}),
    ]


def _read_coverage(text):
    read_coverage(Source("coverage.toml", text))


def fuzz(spoil, readings=4):
    """One round: every parser is given its text as `spoil` leaves it."""
    tally = Tally()
    for reader, sound in [(read, _CLAUSE + RICH), (_read_coverage, _COVERAGE)] * readings:
        text, verdict = spoil(sound), "rejected"
        try:
            with contextlib.suppress(InputError):
                reader(text)
                verdict = "read"
        except Exception:
            verdict = "error"
            tally.wrong.append(Wrong(traceback.format_exc(), [], {"damaged.txt": text}))
        tally.verdicts[verdict] += 1
    for arguments, files in _commands(spoil):
        answer = product.ptoverify(arguments, files)
        tally.verdicts[{2: "rejected", 4: "error"}.get(answer.status, "read")] += 1
        if answer.status == 4:
            tally.wrong.append(Wrong(f"exit 4: {answer.complaint}", arguments, files))
    tally.programs = tally.verdicts.total()
    return tally


def fuzz_with_damage(rng):
    return fuzz(lambda text: damaged(text, rng))
