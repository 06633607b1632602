"""What code may do through all its callees. Derived from the code, never from its qualifiers."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global

_known: WeakKeyDictionary[Function, ir.Footprint] = WeakKeyDictionary()


def effects(function: Function) -> ir.Footprint:
    """The footprint of a function and its callees. It writes only globals."""
    if (total := _known.get(function)) is None:
        total = with_callees(function.body.footprint)
        total.writes = {write for write in total.writes if isinstance(write[0], Global)}
        _known[function] = total
    return total


def with_callees(own: ir.Footprint) -> ir.Footprint:
    total = ir.Footprint()
    total.include(own)
    pending = list(own.calls)
    while pending:
        callee = pending.pop()
        known = _known.get(callee)
        part = known or callee.body.footprint
        if known is None:
            pending += [call for call in part.calls if call not in total.calls]
        total.reads |= part.reads
        total.writes.update(write for write in part.writes if isinstance(write[0], Global))
        total.calls |= part.calls
        total.traits |= part.traits
    return total


def is_constant(own: ir.Footprint) -> bool:
    """Whether the code gives the same value whenever it runs, and does nothing else."""
    total = with_callees(own)
    return (
        not total.traits
        and not any(isinstance(variable, Global) for variable, _ in total.writes)
        and all(not read.mutable and is_constant(read.footprint) for read in total.reads)
    )
