"""JUnit XML: one test case for each result."""

from __future__ import annotations

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ptoverify.asl.visible import inert
from ptoverify.jobs.exhibits.material import Material
from ptoverify.report.findings import (
    Replay,
    account,
    in_columns,
    level_of,
    limits,
    standing,
    subject_name,
)
from ptoverify.report.formats.paths import from_repository
from ptoverify.results import Report, Result


def render(report: Report, material: Material, replay: Replay | None) -> bytes:
    root = Element("testsuites", name=f"ptoverify {report.command}")
    groups = {
        report.command: report.results,
        "instructions": report.instructions if report.old_subject else [],
        "functions": report.functions,
        "alarms": report.alarms,
    }
    for group, results in groups.items():
        if not results and group != report.command:
            continue
        suite = SubElement(root, "testsuite", name=f"ptoverify.{group}")
        properties = SubElement(suite, "properties")
        for name, info in (("subject", report.subject), ("against", report.old_subject)):
            if info:
                SubElement(properties, "property", name=name, value=inert(subject_name(info)))
        suite.extend(_case(group, result, material, replay) for result in results)
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return text + b"\n"


def _count(element: Element) -> None:
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in counted.items():
        element.set(name, str(len(element.findall(f".//{tag}"))))
    seconds = sum(float(case.attrib["time"]) for case in element.iter("testcase"))
    element.set("time", f"{seconds:.3f}")


def _outcome(group: str, result: Result) -> str | None:
    """A case fails or errs exactly where its result would keep the command from exiting 0."""
    level = level_of(result)
    if result.verdict == "error" or level == "doubt":
        return "error"
    if group == "instructions":
        return None if result.ok else "error"
    if group == "alarms" or level == "warning":
        return "skipped"
    if level == "failure":
        return "failure"
    expected = result.ok and result.verdict == "refuted" and not result.details.get("baseline")
    return "skipped" if (level and not expected) or result.verdict == "skipped" else None


def _case(group: str, result: Result, material: Material, replay: Replay | None) -> Element:
    case = Element("testcase", name=inert(result.id), classname=f"ptoverify.{group}")
    case.set("time", f"{result.seconds:.3f}")
    if result.location:
        file = from_repository(result.location.file, material).as_posix()
        case.attrib |= {"file": inert(file), "line": str(result.location.line)}
    lines = [*filter(None, [result.reason, result.summary]), *limits([result])]
    if group == "instructions" and not result.ok:
        lines.insert(0, "no proof covers this change")
    failures = [example.failure for example in result.counterexamples]
    for failure, example in zip(failures, result.counterexamples, strict=True):
        lines += [f"{failure.file}:{failure.line}: {failure.title}", *in_columns(account(example))]
    tag = _outcome(group, result)
    if tag == "failure" and failures and replay:
        lines += in_columns([("replay", [replay(result)])])
    if tag or lines:
        element = SubElement(case, tag or "system-out")
        element.text = "\n".join(map(inert, [standing(result), *(f"| {line}" for line in lines)]))
    if tag:
        news = [c.failure for c in result.counterexamples if c.new_place] or failures
        why = news[0].title if news else result.reason or result.summary
        element.set("message", inert(": ".join(filter(None, [standing(result), why]))))
        if tag != "skipped":
            element.set("type", result.verdict)
    return case
