"""The one-line JSON headers over proofs, contracts, axioms, loop annotations and invariants."""

from __future__ import annotations

import json
import re
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from ptoverify.asl.errors import AslError
from ptoverify.asl.outline import Outline, Subprogram
from ptoverify.asl.source import Span
from ptoverify.spec.comments import Mark, marks
from ptoverify.spec.pictures import PictureRequest

T = TypeVar("T")
Id = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.:/+-]*\Z", max_length=200)]
Kind = Literal[
    "assert", "case", "cast", "constraint", "division", "exception", "exponent", "index", "lemma",
    "loop-limit", "recursion-limit", "shift", "slice", "unreachable", "width",
]  # fmt: skip


class Expectation(Struct, forbid_unknown_fields=True):
    kind: Kind
    function: str


class ProofHeader(Struct, forbid_unknown_fields=True):
    """`docs/proofs.md` describes each key."""

    id: Id
    summary: str = ""
    requirements: list[str] = []
    bounds: list[str] = []
    when: str | None = None
    unless: str | None = None
    expect: Expectation | None = None
    witness: dict[str, str] | None = None
    invariants: list[str] = []
    abstract: dict[str, list[str]] = {}
    picture: PictureRequest | None = None
    contracts: list[str] | None = None
    instructions: list[str] = []
    partial: bool = False
    hidden: list[str] = []
    forms: str | None = None
    covers: bool = False
    fallback: bool = False


class ContractHeader(ProofHeader, forbid_unknown_fields=True, kw_only=True):
    """A proof that, once it is proved, stands for the body of `function`."""

    function: str


class AxiomHeader(Struct, forbid_unknown_fields=True):
    id: Id
    summary: str


class LoopHeader(Struct, forbid_unknown_fields=True):
    function: str
    loop: Annotated[int, Meta(ge=1)] = 1


class InvariantHeader(Struct, forbid_unknown_fields=True):
    """Stands over a Boolean function of the state, which `reset` establishes and `step` keeps."""

    id: Id
    summary: str = ""
    reset: str | None = None
    step: str | None = None


Header: TypeAlias = ProofHeader | AxiomHeader | LoopHeader | InvariantHeader


class Headed(NamedTuple):
    header: Header
    span: Span
    subprogram: Subprogram


_TAGS: dict[str, type[Header]] = {
    "PTO-PROOF": ProofHeader,
    "PTO-CONTRACT": ContractHeader,
    "PTO-AXIOM": AxiomHeader,
    "PTO-LOOP": LoopHeader,
    "PTO-INVARIANT": InvariantHeader,
}
_COMMENTED_OUT = re.compile(r"\bfunc\s+\w+\s*\(")
_GAP = re.compile(r"(?>(?:\s++|//[^\n]*+)*)")


def decode_json(text: str, type_: type[T], span: Span, what: str) -> T:
    """A header's JSON as its type, refusing a key that stands twice."""

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a key stands twice")
        return found

    try:
        value = json.loads(text, object_pairs_hook=distinct)
        if "\\u" in text:
            # Half of a surrogate pair is valid JSON, but cannot be written out again.
            json.dumps(value, ensure_ascii=False).encode()
        return msgspec.convert(value, type_)
    except UnicodeEncodeError:
        raise AslError(span, f"the {what} has half of a surrogate pair") from None
    except json.JSONDecodeError as error:
        raise AslError(span, f"the {what} is not one line of JSON: {error.msg}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise AslError(span, f"in the {what}: {error}") from None


def read_headers(file: Outline) -> list[Headed]:
    """Anything that looks like a header must be a right one, so that no proof is lost to a typo."""
    starts = {subprogram.span.start: subprogram for subprogram in file.subprograms}
    found: dict[Subprogram, Headed] = {}

    def read(mark: Mark) -> None:
        if mark.json is None:
            mark.refuse()
        header = decode_json(mark.json, _TAGS[mark.tag], mark.span, f"{mark.tag} header")
        gap = _GAP.match(file.source.text, mark.span.end)
        subprogram = starts.pop(gap.end() if gap else -1, None)
        if subprogram is None:
            message = f"a {mark.tag} header must stand directly over a function of its own"
            raise AslError(mark.span, message)
        found[subprogram] = Headed(header, mark.span, subprogram)

    ours = [mark for mark in marks(file.source) if mark.tag in _TAGS or mark.json is None]
    for mark in ours:
        if mark.opens:
            read(mark)
    # Deeper in a comment it is only an example, unless a function would go unproved for it.
    for mark in ours:
        if mark.opens:
            continue
        below = next((p for p in file.subprograms if p.span.end > mark.span.start), None)
        if below and below not in found:
            if not _COMMENTED_OUT.search(file.source.text, mark.span.end, below.span.start):
                read(mark)
    return sorted(found.values(), key=lambda headed: headed.span.start)
