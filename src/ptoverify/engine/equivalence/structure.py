"""Two versions of a function that take the same steps, and so agree wherever their callees do.

It needs no solver and no bound on loops. A value whose type has changed may only be handed on,
or have a part selected that both types have.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields

from ptoverify.asl import ir, traversal, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import component
from ptoverify.engine.equivalence.counterparts import alike

# These hand a value on, and never look at all of it.
_CARRIERS = (ir.Local, ir.Read, ir.Item, ir.Index, ir.Call, ir.Choice, ir.Let, ir.Retype)
# What does not bear on a run, or is compared apart.
_IGNORED = ("span", "type", "scope", "taker")


def same_steps(old: Function, new: Function, agree: Callable[[Function, Function], bool]) -> bool:
    """`agree` tells whether two callees are proved alike on the values that both have."""
    if any(len(component(f).members) > 1 or f.node.recursion_limit for f in (old, new)):
        return False
    was, now = old.signature, new.signature
    if len(was.inputs) != len(now.inputs) or not _same_values(was.result, now.result):
        return False
    for a, b in zip(was.inputs, now.inputs, strict=True):
        are_records = isinstance(a.type, ir.Record) and isinstance(b.type, ir.Record)
        if not are_records and not alike(a.type, b.type):
            return False
    same = _Matching(agree).same
    return same(was.inputs, now.inputs) and same(old.body.statements, new.body.statements)


def _same_values(a: ir.Type, b: ir.Type) -> bool:
    """Whether equal values of the two types are held alike, with no part that only one has."""
    if isinstance(a, ir.Tuple) and isinstance(b, ir.Tuple):
        return len(a.items) == len(b.items) and all(map(_same_values, a.items, b.items))
    return (isinstance(a, ir.Integer) and isinstance(b, ir.Integer)) or _fixed_alike(a, b)


def _fixed_alike(a: ir.Type, b: ir.Type) -> bool:
    named = not isinstance(a, ir.Record) or a.name == getattr(b, "name", None)
    return not types.open_sizes(a) and not types.open_sizes(b) and named and alike(a, b)


class _Matching:
    def __init__(self, agree: Callable[[Function, Function], bool]) -> None:
        self.agree = agree
        self._new_of: dict[ir.Local, ir.Local] = {}
        self._old_of: dict[ir.Local, ir.Local] = {}

    def same(self, a: object, b: object) -> bool:
        if type(a) is not type(b):
            return False
        if isinstance(a, list | tuple) and isinstance(b, list | tuple):
            return len(a) == len(b) and all(map(self.same, a, b))
        if isinstance(a, Function) and isinstance(b, Function):
            return a is b or self.agree(a, b)
        if isinstance(a, Global) and isinstance(b, Global):
            same_variable = (a.name, a.mutable) == (b.name, b.mutable)
            return same_variable and (a.mutable or self._same_constant(a, b))
        if isinstance(a, ir.Expr) and isinstance(b, ir.Expr):
            return self._same_expression(a, b)
        if isinstance(a, ir.Assign) and isinstance(b, ir.Assign):
            # A whole value that is stored changes the parts that only one revision has.
            stored = isinstance(ir.steps(a.place)[0], ir.Read)
            if stored and not _same_values(a.value.type, b.value.type):
                return False
        if isinstance(a, ir.Throw) and isinstance(b, ir.Throw):
            return _fixed_alike(a.value.type, b.value.type) and self.same(a.value, b.value)
        if isinstance(a, ir.Catcher) and isinstance(b, ir.Catcher):
            caught = [catcher.type or ir.NOTHING for catcher in (a, b)]
            return _fixed_alike(*caught) and self._same_fields(a, b)
        return self._same_fields(a, b) if isinstance(a, ir.Stmt) else a == b

    def _same_constant(self, a: Global, b: Global) -> bool:
        plain = not any(
            v.footprint.traits or v.footprint.reads or v.footprint.calls for v in (a, b)
        )
        return plain and self.same(a.initial, b.initial)

    def _same_expression(self, a: ir.Expr, b: ir.Expr) -> bool:
        if isinstance(a, ir.Narrow | ir.Arbitrary):
            typed = _fixed_alike(a.type, b.type)
        else:
            typed = _same_values(a.type, b.type) or isinstance(a, _CARRIERS)
        if isinstance(a, ir.Local) and isinstance(b, ir.Local):
            return self._new_of.setdefault(a, b) is b and self._old_of.setdefault(b, a) is a
        if isinstance(a, ir.Item) and isinstance(b, ir.Item):
            return _field(a) == _field(b) and self.same(a.base, b.base)
        if isinstance(a, ir.Index) and isinstance(b, ir.Index):
            was, now = (getattr(node.base.type, "length", None) for node in (a, b))
            typed = isinstance(was, int) and was == now
        if isinstance(a, ir.Op | ir.Narrow | ir.Build | ir.Fill):
            operands = zip(traversal.children(a), traversal.children(b), strict=False)
            typed = typed and all(_same_values(x.type, y.type) for x, y in operands)
        return typed and self._same_fields(a, b)

    def _same_fields(self, a: ir.Expr | ir.Stmt | ir.Catcher, b: object) -> bool:
        names = (field.name for field in fields(a) if field.name not in _IGNORED)
        return all(self.same(getattr(a, name), getattr(b, name)) for name in names)


def _field(item: ir.Item) -> str:
    assert isinstance(item.base.type, ir.Record | ir.Tuple)
    return item.base.type.names[item.position]
