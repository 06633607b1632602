"""SARIF 2.1.0: one result for each finding, at its line of ASL."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ptoverify.jobs.exhibits.material import Material
from ptoverify.report.findings import Finding, Replay, account, findings, some
from ptoverify.report.terminal import inert
from ptoverify.results import Location, Report
from ptoverify.spec.files import digest

_LEVELS = {"failure": "error", "doubt": "warning", "warning": "warning", "known": "note"}
_Json = dict[str, Any]


def render(report: Report, material: Material, replay: Replay | None) -> str:
    # Where all that is known is that something is undecided, there is nothing to annotate.
    found = [f for f in findings(report) if f.level != "known" or f.runs]
    rules = {finding.rule: bool(finding.runs) for finding in found}
    results, seen = [], Counter[str]()
    for finding in found:
        result = _result(finding, material)
        mark = _fingerprint(finding)
        seen[mark] += 1
        result["ruleIndex"] = list(rules).index(finding.rule)
        result["partialFingerprints"] = {"ptoverifyPlace/v1": f"{mark}:{seen[mark]}"}
        if report.command == "diff":
            result["baselineState"] = "unchanged" if finding.level == "known" else "new"
        results.append(result)
    driver = {
        "name": "ptoverify",
        "version": report.subject.ptoverify,
        "rules": [_rule(name, executed) for name, executed in rules.items()],
    }
    crashed = any(finding.rule == "error" or finding.label == "error" for finding in found)
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not crashed}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"command": report.command, "commit": report.subject.commit},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(name: str, executed: bool) -> _Json:
    text = f"An executed run shows this: {name}" if executed else f"The verdict is {name}"
    return {"id": name, "shortDescription": {"text": text}}


def _message(*lines: str) -> _Json:
    """In SARIF, square brackets make a link and braces a placeholder, unless they are escaped."""
    escapes = str.maketrans({"[": r"\[", "]": r"\]", "\\": r"\\", "{": "{{", "}": "}}"})
    return {"text": "\n".join(inert(line).translate(escapes) for line in lines)}


def _fingerprint(finding: Finding) -> str:
    """Stays the same when lines move."""
    place = finding.place
    where = [place.file, place.function, *place.source.split()] if place else [finding.title]
    return digest([finding.rule, *where])[:16]


def _result(finding: Finding, material: Material) -> _Json:
    ids = [result.id for result in finding.results]
    lines = [f"{finding.label}: {finding.title}", f"for: {', '.join(some(ids))}"]
    result: _Json = {"ruleId": finding.rule, "level": _LEVELS[finding.level]}
    if finding.place:
        result["locations"] = [_location(finding.place, material)]
    for _, example in finding.runs[:1]:
        groups = (group for group in account(example) if group[0] != "stack")
        lines += [f"{name}: {', '.join(texts)}" for name, texts in groups]
        if steps := [{"location": _location(f, material, f.function)} for f in example.stack]:
            result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if blamed := finding.blamed:
        result["relatedLocations"] = [
            {"id": number, **_location(place, material, f"{place.function} changed")}
            for number, place in enumerate(blamed, 1)
        ]
    properties = {
        "results": [*map(inert, ids)],
        "requirements": [*map(inert, finding.requirements)],
    }
    return {**result, "message": _message(*lines), "properties": properties}


def _location(place: Location, material: Material, note: str = "") -> _Json:
    region: _Json = {"startLine": max(place.line, 1), "startColumn": place.column}
    region |= {"endColumn": place.column + place.length} if place.length > 0 else {}
    physical = {"artifactLocation": {"uri": _uri(place, material)}, "region": region}
    return {"physicalLocation": physical, **({"message": _message(note)} if note else {})}


def _uri(place: Location, material: Material) -> str:
    """From the working directory, which in CI is the repository; else as the report names it."""
    path, here = material.path(place.file).resolve(), Path.cwd().resolve()
    named = path.relative_to(here) if path.is_relative_to(here) else Path(place.file)
    if named.is_absolute():
        return named.as_uri()
    return quote(named.as_posix(), errors="surrogateescape")
