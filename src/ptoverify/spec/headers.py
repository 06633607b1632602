"""The one-line JSON headers over proofs, contracts, axioms, loop annotations and invariants."""

from __future__ import annotations

import difflib
import json
import re
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from ptoverify.asl.errors import AslError
from ptoverify.asl.outline import Outline, Subprogram
from ptoverify.asl.source import Span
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
    """Stands over a Boolean function of the state, which the procedure `reset` establishes."""

    id: Id
    summary: str = ""
    reset: str | None = None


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
_UPSTREAM_TAGS = ("PTO-UNIT", "PTO-TEST", "PTO-STATE", "PTO-INSTRUCTION")
# A comment that starts with a word or two and then a colon or brace: a header, or meant as one.
_CANDIDATE = re.compile(
    r"(/[/*][/*!]*+)[^\S\n]*+([\w\-\u2010-\u2015]++(?: \w++)?)[^\S\n]*+([:;\uff1a]|(?=\{)|$)(.*)",
    re.MULTILINE,
)
_GAP = re.compile(r"(?:\s++|//[^\n]*+)*+")


def decode_json(text: str, type_: type[T], span: Span, what: str) -> T:
    """A header's JSON as its type, refusing a key that stands twice."""

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a key stands twice")
        return found

    try:
        return msgspec.convert(json.loads(text, object_pairs_hook=distinct), type_)
    except json.JSONDecodeError as error:
        raise AslError(span, f"the {what} is not one line of JSON: {error.msg}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise AslError(span, f"in the {what}: {error}") from None


def read_headers(file: Outline) -> list[Headed]:
    """Anything that looks like a header must be a right one, so that no proof is lost to a typo."""
    source, found = file.source, []
    starts = {subprogram.span.start: subprogram for subprogram in file.subprograms}
    for match in _CANDIDATE.finditer(source.text):
        opening, tag, separator, rest = match.groups()
        span = Span(source, *match.span())
        if tag in _UPSTREAM_TAGS or not (meant := _meant(tag, rest)):
            continue
        if (opening, tag, separator) != ("//", meant, ":"):
            raise AslError(span, f"this looks like a header, which must start with `// {meant}:`")
        header = decode_json(rest, _TAGS[tag], span, f"{tag} header")
        gap = _GAP.match(source.text, match.end())
        subprogram = starts.pop(gap.end() if gap else -1, None)
        if subprogram is None:
            raise AslError(span, f"a {tag} header must stand directly over a function of its own")
        found.append(Headed(header, span, subprogram))
    return found


def _meant(tag: str, rest: str) -> str | None:
    word = re.sub(r"[\W_]+", "-", tag.upper())
    # Prose may well start with the word "contract", and did before it was a header.
    if word in _TAGS and (word != "PTO-CONTRACT" or rest.lstrip().startswith("{")):
        return word
    if rest.lstrip().startswith("{"):
        cutoff = 0.0 if re.match(r'\s*\{\s*"id"', rest) else 0.7
        return next(iter(difflib.get_close_matches(word, list(_TAGS), 1, cutoff)), None)
    return None
