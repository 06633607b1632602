"""What a change did to the text of a proof, where each revision has proofs of its own."""

from __future__ import annotations

from collections import Counter

from ptoverify.asl import ir
from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.graph import closure
from ptoverify.asl.lexer import tokenize
from ptoverify.asl.source import Span
from ptoverify.engine.harness import Harness
from ptoverify.spec.catalogue import NAME
from ptoverify.spec.families import Members
from ptoverify.spec.proofs import Proof

# The keys of a header that narrow what it claims.
_LIMITS = ("bounds", "when", "unless", "expect", "partial")


def own_code(harness: Harness) -> list[Declaration]:
    """What a proof reaches without going through the specification."""
    return closure(harness.roots, lambda d: (used for used in d.uses if used.program.proofs))


def _words(span: Span) -> str:
    return " ".join(tokenize(*span).texts).strip()


def _is_written(declaration: Declaration) -> bool:
    """The catalogue and a family's members are made from the specification's records."""
    source = declaration.span.source
    return source.name != NAME and not isinstance(source, Members)


def has_other_text(old: Harness, new: Harness) -> bool:
    was, now = ([d.text for d in own_code(harness)] for harness in (old, new))
    return was != now or old.proof.header != new.proof.header


def is_rewritten(old: Harness, new: Harness) -> bool:
    """Whether its author changed more than its layout, its comments or its summary."""
    was, now = ({d.text: d for d in own_code(h) if _is_written(d)} for h in (old, new))
    before = sorted(_words(d.span) for text, d in was.items() if text not in now)
    after = sorted(_words(d.span) for text, d in now.items() if text not in was)
    return before != after or bool(_new_limit(old.proof, new.proof))


def weakening(old: Harness, new: Harness) -> str | None:
    """A sign in its text that the new proof claims less. It may claim less without one."""
    if key := _new_limit(old.proof, new.proof):
        return f"its header has a new `{key}`"
    if added := [
        text for text in new.assumptions if _bare(text) not in map(_bare, old.assumptions)
    ]:
        return f"it now assumes `{' '.join(added[0].split())}`"
    if gone := list(_assertions(old) - _assertions(new)):
        return f"it no longer has `{gone[0]}`"
    was, now = (
        [repr(formal.type) for formal in h.proof.book.function(h.proof.written).signature.inputs]
        for h in (old, new)
    )
    heads = (h.proof.written.span._replace(end=h.proof.written.body_start) for h in (old, new))
    if was != now and len({*map(_words, heads)}) > 1:
        return "it takes other inputs"
    return None


def _bare(text: str) -> str:
    return "".join(text.split())


def _new_limit(old: Proof, new: Proof) -> str | None:
    limits = ((key, getattr(old.header, key), getattr(new.header, key)) for key in _LIMITS)
    return next((key for key, was, now in limits if now and now != was), None)


def _assertions(harness: Harness) -> Counter[str]:
    functions = (d for d in own_code(harness) if isinstance(d, Function) and _is_written(d))
    return Counter(
        _words(statement.span)
        for function in functions
        for statement in function.body.flat
        if isinstance(statement, ir.Unchanged)
        or (isinstance(statement, ir.Check) and statement.kind == "assert")
    )


def was_removed(proof: Proof, families: dict[str, Members]) -> bool:
    """Of a proof that the new revision lacks. A family's member may just have lost its form."""
    if not proof.family or proof.family.id not in families:
        return True
    return proof.family.head.header != families[proof.family.id].head.header
