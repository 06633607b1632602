"""An evidence folder: what was proved about which text, and the queries behind it."""

from __future__ import annotations

import hashlib
import platform
import re
import shutil
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec import Struct

from ptoverify import __version__
from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source, read_text
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Report, Result, SubjectInfo
from ptoverify.spec.files import save
from ptoverify.stored import json_bytes

VERSION = 1
MANIFEST = "manifest.json"
SUMS = "SHA256SUMS"
# Holds new evidence until all of it is written. It is left behind only if the process is killed.
_STAGE = ".unfinished"
_OWN = re.compile(rf"{_STAGE}/.*|queries/[^/]*\.smt2|(?:manifest|audit|proofs)\.json|{SUMS}")
_SUM = re.compile(r"([0-9a-f]{64}) [ *]((?:\w[\w.-]*/)*\w[\w.-]*)", re.ASCII)
TRUSTED = (
    "Each query must be unsatisfiable. That the queries together mean what the ASL says, and the"
    " goals that the simplifier closes without a query, rest on ptoverify alone."
)


class ProofEvidence(Struct, kw_only=True):
    id: str
    verdict: str
    requirements: list[str]
    assumptions: list[str]
    bounds: list[str]
    lemmas: list[str]
    queries: list[str]
    note: str = ""


class Manifest(Struct, kw_only=True):
    """`spec_files` and `proof_files` give each file's SHA-256."""

    version: int
    subject: SubjectInfo
    tools: dict[str, str]
    seed: int
    trusted: str
    spec_files: dict[str, str]
    proof_files: dict[str, str]
    proofs: list[ProofEvidence]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hash_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def hashes(sources: Iterable[Source]) -> dict[str, str]:
    """Of each file as it is on disk, or else of its text."""
    found = {}
    for source in sources:
        on_disk = hash_of(source.path) if source.path else None
        found[source.name] = on_disk or sha256(source.text.encode())
    return found


def read_sums(folder: Path) -> dict[str, str]:
    """Each file's hash. No name leads out of the folder."""
    sums = {}
    for number, line in enumerate(read_text(folder / SUMS).splitlines(), 1):
        if not (match := _SUM.fullmatch(line)):
            raise InputError(f"{folder / SUMS}:{number}: not a hash and a file of the evidence")
        sums[match[2]] = match[1]
    return sums


def files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def replaceable(folder: Path) -> set[str]:
    """The files of the earlier evidence in a folder. Refuses one that holds anything else."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: not a directory")
    present = files_in(folder)
    if (folder / _STAGE).is_dir():
        ours = set(filter(_OWN.fullmatch, present))
    else:
        ours = {SUMS, *read_sums(folder)} if {SUMS, MANIFEST} <= present else set()
    if others := sorted(present - ours):
        raise InputError(
            f"{folder}: evidence needs a directory of its own, and {others[0]} is there"
        )
    return present


def write_evidence(
    folder: Path,
    workspace: Workspace,
    report: Report,
    proofs: Sequence[Result],
    sources: Iterable[Source],
) -> str:
    """Gives the hash of the list of hashes, which stands for the whole folder."""
    files: dict[str, bytes] = {}
    records = []
    for number, result in enumerate(proofs, 1):
        stem = f"queries/{number:03}-{re.sub(r'[^A-Za-z0-9.-]', '_', result.id)[:100]}"
        queries = {
            f"{stem}-{count}.smt2": f"{text}(check-sat)\n".encode()
            for count, text in enumerate(result.details.get("queries", ()), 1)
        }
        files |= queries
        records.append(_record(result, list(queries)))
    manifest = Manifest(
        version=VERSION,
        subject=report.subject,
        tools={
            "ptoverify": __version__,
            "z3": version("z3-solver"),
            "python": platform.python_version(),
        },
        seed=workspace.settings.seed,
        trusted=TRUSTED,
        spec_files=hashes(workspace.subject.sources),
        proof_files=hashes(sources),
        proofs=records,
    )
    plain = [msgspec.structs.replace(result, details={}) for result in proofs]
    files[MANIFEST] = json_bytes(manifest)
    files["audit.json"] = report.to_json()
    files["proofs.json"] = workspace.report("prove", plain).to_json()
    files[SUMS] = "".join(f"{sha256(files[name])}  {name}\n" for name in sorted(files)).encode()
    _replace(folder, files)
    return sha256(files[SUMS])


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    """The earlier evidence stays whole unless all of the new can be written."""
    old, stage = replaceable(folder), folder / _STAGE
    was_unfinished = stage.is_dir()
    try:
        for name, data in files.items():
            save(stage / name, data)
    except BaseException:
        if not was_unfinished:
            shutil.rmtree(stage, ignore_errors=True)
        raise
    for name in old - files.keys():
        if not name.startswith(_STAGE):
            (folder / name).unlink()
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (stage / name).replace(folder / name)
    shutil.rmtree(stage)


def _record(result: Result, queries: list[str]) -> ProofEvidence:
    if result.verdict == "refuted":
        note = "its evidence is a counterexample, which `ptoverify replay proofs.json` executes"
    elif result.verdict != "proved":
        note = result.reason or ""
    elif not queries:
        note = "the simplifier closed every goal, so there is no query to recheck"
    else:
        note = ""
    return ProofEvidence(
        id=result.id,
        verdict=result.verdict,
        requirements=result.requirements,
        assumptions=result.assumptions,
        bounds=result.bounds,
        lemmas=result.lemmas,
        queries=queries,
        note=note,
    )
