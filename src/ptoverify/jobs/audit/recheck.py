"""`recheck`: the hashes of an evidence folder, and its queries put to cvc5."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import read_text
from ptoverify.execute.machine import evaluate_constant
from ptoverify.jobs.audit import evidence
from ptoverify.jobs.audit.evidence import MANIFEST, SUMS, Manifest
from ptoverify.jobs.workspace import Progress, Settings, quiet, unfinished
from ptoverify.results import Location, Report, Result, SubjectInfo
from ptoverify.smt import second
from ptoverify.spec.generated import DECODER
from ptoverify.spec.subject import load_subject
from ptoverify.stored import read_json
from ptoverify.tasks.scheduler import run_tasks

_UNDECIDED = "cvc5 did not decide it in the time"


class Recheck:
    """Creating one verifies the hashes. Nothing is read from a folder that has changed."""

    def __init__(
        self, folder: Path, spec: Path | None = None, fingerprint: str | None = None
    ) -> None:
        if not (folder / SUMS).is_file():
            raise InputError(f"{folder}: there is no {SUMS} in it; `audit --evidence` writes one")
        self.folder, self.fingerprint = folder, evidence.hash_of(folder / SUMS)
        sums, names = evidence.read_sums(folder), evidence.files_in(folder) - {SUMS}
        found = {n: evidence.hash_of(folder / n) for n in names if (folder / n).is_file()}
        self.changed = list(_differences({MANIFEST: "", **sums}, found, SUMS))
        if fingerprint is not None and fingerprint.strip().lower() != self.fingerprint:
            self.changed.append(_changed(SUMS, "its hash is not the fingerprint that was given"))
        self.manifest = None if self.changed else _read_manifest(folder / MANIFEST)
        self.subject = self.manifest.subject if self.manifest else SubjectInfo(spec=str(folder))
        if self.manifest:
            queries = (name for proof in self.manifest.proofs for name in proof.queries)
            self.changed += [
                _changed(name, "it is missing") for name in queries if name not in sums
            ]
            if spec:
                self.changed += _changed_spec(self.manifest, spec)

    def run(self, settings: Settings, progress: Progress = quiet) -> Report:
        """A result for each file that is `changed`, or else for each query."""
        if self.changed or not self.manifest:
            results, notes = self.changed, ["No query was solved, since the hashes do not match."]
        else:
            results, notes = self._solve(self.manifest, settings, progress), _notes(self.manifest)
        for result in results:
            result.location = result.location or _whole_file(self.folder / result.id)
        details = {"fingerprint": self.fingerprint, "cvc5": second.version(), "notes": notes}
        return Report(command="recheck", subject=self.subject, results=results, details=details)

    def _solve(self, manifest: Manifest, settings: Settings, progress: Progress) -> list[Result]:
        owners = {name: proof for proof in manifest.proofs for name in proof.queries}
        if not second.version():
            reason = "the hashes match, but cvc5 is not installed: install `ptoverify[cvc5]`"
            return [Result(id=name, verdict="unknown", ok=False, reason=reason) for name in owners]

        def work(task: tuple[str, dict[str, str]], _: Callable[[Result], None]) -> Result:
            name, options = task
            try:
                answer = second.satisfiable(read_text(self.folder / name), options)
            except ValueError as error:
                raise InputError(f"{self.folder / name}: {error}") from None
            verdict, reason = {
                False: ("confirmed", None),
                True: ("contradicted", "cvc5 finds a model of a query that should have none"),
                None: ("unknown", _UNDECIDED),
            }[answer]
            return Result(id=name, verdict=verdict, ok=answer is False, reason=reason)

        results: dict[str, Result] = {}
        spent, left = defaultdict[str, float](float), settings.timeout
        for number, (options, share) in enumerate(second.ATTEMPTS, 1):
            tasks = [(name, options) for name in owners if name not in results]
            for finished in run_tasks(tasks, work, settings.jobs, left * share):
                name = finished.task[0]
                result = finished.value or unfinished(name, finished)
                spent[name] += finished.seconds
                if result.verdict == "unknown" and number < len(second.ATTEMPTS):
                    continue
                if finished.status == "timeout":
                    result.reason = _UNDECIDED
                result.seconds = round(spent[name], 3)
                result.requirements = owners[name].requirements
                result.details["proof"] = owners[name].id
                results[name] = result
                progress(result, len(owners))
            left -= left * share
        return [results[name] for name in owners]


def _notes(manifest: Manifest) -> list[str]:
    unchecked = defaultdict(list)
    for proof in manifest.proofs:
        if not proof.queries and proof.verdict != "skipped":
            unchecked[f"{proof.verdict}; {proof.note}"].append(proof.id)
    lines = [f"Not rechecked ({why}): {', '.join(ids)}" for why, ids in unchecked.items()]
    return ["The hashes match.", *lines, evidence.TRUSTED]


def _whole_file(path: Path) -> Location:
    return Location(function="", file=path.absolute().as_posix(), line=1)


def _changed(name: str, reason: str) -> Result:
    return Result(id=name, verdict="changed", ok=False, reason=reason)


def _differences(
    recorded: Mapping[str, str], found: Mapping[str, str | None], where: str
) -> Iterator[Result]:
    for name in sorted({*recorded, *found}):
        if name not in found:
            yield _changed(name, "it is missing")
        elif name not in recorded:
            yield _changed(name, f"it is not listed in {where}")
        elif found[name] != recorded[name]:
            yield _changed(name, f"its hash is not the one in {where}")


def _changed_spec(manifest: Manifest, spec: Path) -> Iterator[Result]:
    """The decoder is compared only where both sides have one."""
    recorded = dict(manifest.spec_files)
    found = evidence.hashes(load_subject(spec, evaluate_constant).sources)
    if DECODER not in recorded.keys() & found.keys():
        recorded.pop(DECODER, None)
        found.pop(DECODER, None)
    # Proofs that lie among the spec's files were not part of it.
    proofs = set(manifest.proof_files.values())
    found = {name: h for name, h in found.items() if name in recorded or h not in proofs}
    for result in _differences(recorded, found, MANIFEST):
        result.location = _whole_file(spec / result.id if spec.is_dir() else spec)
        yield result


def _read_manifest(path: Path) -> Manifest:
    return read_json(path, Manifest, "a manifest of evidence", evidence.VERSION)
