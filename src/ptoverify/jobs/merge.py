"""`merge`: the reports of a run's shards, as the report of the whole run."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from ptoverify.asl.errors import InputError
from ptoverify.jobs.check.alarms import ranked, records_of
from ptoverify.results import Report, Result, exit_status, read_report


def merge(paths: Sequence[Path]) -> Report:
    """Refuses reports that are not, each once, all the shards of one run."""
    shards: dict[int, tuple[Path, Report]] = {}
    first = read_report(paths[0])
    for path in paths:
        report = read_report(path)
        if report.details.get("interrupted"):
            raise InputError(f"{path}: this run was interrupted, so results are missing")
        if report.shard is None:
            raise InputError(f"{path}: this report was not written with --shard")
        if not 1 <= report.shard.number <= report.shard.count or not _has_its_alarms(report):
            raise InputError(f"{path}: this shard is damaged")
        for what, value in _identity(report).items():
            if value != (expected := _identity(first)[what]):
                raise InputError(
                    f"{path}: its {what} is {value}, but that of {paths[0]} is {expected}"
                )
        if report.shard.number in shards:
            raise InputError(
                f"{path}: shard {report.shard.number} is also in {shards[report.shard.number][0]}"
            )
        shards[report.shard.number] = path, report
    count = first.shard.count if first.shard else 0
    absent = (f"{number}/{count}" for number in range(1, count + 1) if number not in shards)
    if missing := list(islice(absent, 20)):
        raise InputError(f"these shards are missing: {', '.join(missing)}")
    # A lemma is proved by each shard that uses it. If they differ, the worse result stands.
    results: dict[str, Result] = {}
    for number in sorted(shards):
        for result in shards[number][1].results:
            if result.id not in results or _severity(result) > _severity(results[result.id]):
                results[result.id] = result
    merged = list(results.values())
    notes = {note: None for _, part in shards.values() for note in part.details.get("notes", ())}
    if notes:
        first.details["notes"] = list(notes)
    return replace(
        first, results=ranked(merged) if first.command == "check" else merged, shard=None
    )


def _severity(result: Result) -> int:
    """In the order in which the exit statuses win over one another."""
    return 0 if result.ok else (0, 3, 1, 4).index(exit_status([result]))


def _has_its_alarms(report: Report) -> bool:
    return report.command != "check" or all(records_of(r) is not None for r in report.results)


def _identity(report: Report) -> dict[str, object]:
    shard = report.shard
    return {
        "command": report.command,
        "commit": report.subject.commit,
        "config": report.subject.config,
        "version of ptoverify": report.subject.ptoverify,
        "number of shards": shard.count if shard else None,
        "hash of the spec, the proofs and the selection": shard.work[:16] if shard else None,
    }
