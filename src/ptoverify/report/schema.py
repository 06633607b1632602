"""The JSON Schema of --json, from the result model. Run as a module, this prints it."""

from __future__ import annotations

import json
from typing import Any

import msgspec

from ptoverify.results import SCHEMA, Report

_PROOFS = ["proved", "skipped", "refuted", "unknown", "vacuous", "stale", "error"]
_RUNS = ["passed", "failed", "unknown", "error"]
_VERDICTS = {
    "prove": _PROOFS,
    "init": _PROOFS,
    "explain": _PROOFS,
    "replay": ["passed", "skipped", "refuted", "unknown", "stale", "error"],
    "diff": [*_PROOFS, "unaffected"],
    "list": ["listed"],
    "test": _RUNS,
    "run": _RUNS,
    "eval": _RUNS,
    "audit": ["proved", "partial", "refuted", "tested", "uncovered"],
    "mutate": ["killed", "equivalent", "survived", "unknown", "error"],
    "crosscheck": ["agreed", "disagreed", "confirmed", "not refuted", *_PROOFS[1:]],
    "reach": ["reached", "unreachable", "unknown", "error"],
    "trace": ["executed", "rejected", "failed", "unknown", "error"],
    "check": ["trivial", "safe", "guarded", "alarm", "unknown", "error"],
}
_FUNCTIONS = ["equivalent", "different", "added", "removed", "unknown", "error"]
_INSTRUCTIONS = ["proved", "partial", "refuted", "uncovered"]
# Keys that the model can do without when it reads a report, and that every report has.
_ALWAYS = {
    "Report": ["schema"],
    "SubjectInfo": ["commit", "config", "ptoverify"],
    "Result": ["seconds", "requirements", "assumptions", "bounds", "counterexamples"],
    "Counterexample": ["inputs", "state", "arbitrary", "replayed"],
}


def schema() -> dict[str, Any]:
    def verdicts(allowed: list[str]) -> dict[str, Any]:
        return {"items": {"properties": {"verdict": {"enum": allowed}}}}

    whole = msgspec.json.schema(Report)
    types = whole["$defs"]
    for name, keys in _ALWAYS.items():
        types[name]["required"] += keys
    for definition in types.values():
        definition["description"] = " ".join(definition["description"].split())
    properties = types["Report"]["properties"]
    properties["schema"] = {"const": SCHEMA}
    properties["functions"]["allOf"] = [verdicts(_FUNCTIONS)]
    types["Report"]["allOf"] = [
        {
            "if": {"properties": {"command": {"const": command}}},
            "then": {"properties": {"results": verdicts(allowed)}},
        }
        for command, allowed in _VERDICTS.items()
    ]
    types["Report"]["allOf"].append(
        {
            "if": {"properties": {"command": {"const": "diff"}}},
            "then": {"properties": {"instructions": verdicts(_FUNCTIONS)}},
            "else": {"properties": {"instructions": verdicts(_INSTRUCTIONS)}},
        }
    )
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **whole}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
