"""SARIF 2.1.0: one result for each finding, at its line of ASL."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any
from urllib.parse import quote

from ptoverify.asl.visible import inert
from ptoverify.jobs.exhibits.material import Material
from ptoverify.report import instructions
from ptoverify.report.findings import Finding, Replay, account, findings, some
from ptoverify.report.formats.paths import from_repository
from ptoverify.results import Location, Report
from ptoverify.spec.files import digest
from ptoverify.spec.subject import MANIFEST

_LEVELS = {"failure": "error", "doubt": "warning", "warning": "warning", "known": "note"}
_REPLAY = "The message has the run's inputs. `ptoverify replay` executes it from the JSON report."
_REASON = "The message gives the reason. For a proof, `ptoverify explain` says what to try."
_COMPARED = "See that the change is meant, and that the instruction's clauses and proofs agree."
_Json = dict[str, Any]


def render(report: Report, material: Material, replay: Replay | None) -> str:
    # Where all that is known is that something is undecided, there is nothing to annotate.
    found = [f for f in findings(report) if f.level != "known" or f.runs]
    found += instructions.as_findings(report)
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
    advice = _REPLAY if executed else _REASON
    if name == "instruction":
        text, advice = "An instruction's behaviour or encoding changed", _COMPARED
    return {
        "id": name,
        "shortDescription": {"text": text},
        "fullDescription": {"text": f"{text}."},
        "help": {"text": advice},
    }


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
    # A pull request shows an alert only at a line that it changed.
    blamed = finding.blamed
    place = blamed[0] if blamed else finding.place or _whole_subject(material)
    result["locations"] = [_location(place, material)]
    related = [(place, f"{place.function} changed") for place in blamed]
    if blamed and finding.place:
        related.insert(0, (finding.place, finding.title))
        lines.append(f"at: {finding.place.file}:{finding.place.line}")
    if finding.rule == "instruction":
        told = instructions.described(material.report, finding.results[0])
        lines += [f"{name}: {', '.join(texts)}" for name, texts in told]
    elif finding.runs:
        example = finding.runs[0].example
        groups = (group for group in account(example) if group[0] != "stack")
        lines += [f"{name}: {', '.join(texts)}" for name, texts in groups]
        if steps := [{"location": _location(f, material, f.function)} for f in example.stack]:
            result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if related:
        result["relatedLocations"] = [
            {"id": number, **_location(place, material, note)}
            for number, (place, note) in enumerate(related, 1)
        ]
    properties = {
        "results": [*map(inert, ids)],
        "requirements": [*map(inert, finding.requirements)],
    }
    return {**result, "message": _message(*lines), "properties": properties}


def _whole_subject(material: Material) -> Location:
    """Code scanning refuses a file in which any result has no location."""
    sources = material.workspace.subject.sources if material.workspace else []
    return Location(function="", file=sources[0].name if sources else MANIFEST, line=1)


def _location(place: Location, material: Material, note: str = "") -> _Json:
    line, end = max(place.line, 1), place.column + max(place.length, 0)
    region = {"startLine": line, "startColumn": place.column, "endLine": line, "endColumn": end}
    physical = {"artifactLocation": {"uri": _uri(place, material)}, "region": region}
    return {"physicalLocation": physical, **({"message": _message(note)} if note else {})}


def _uri(place: Location, material: Material) -> str:
    named = from_repository(place.file, material)
    if named.is_absolute():
        return named.as_uri()
    return quote(named.as_posix(), errors="surrogateescape")
