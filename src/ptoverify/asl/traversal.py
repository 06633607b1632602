"""The one traversal of the resolved program, and what it tells of some code by itself.

A width, a length, a constraint or a limit is an expression like any other: it can call, read and
fail. So `expressions` gives those too, wherever a back end may evaluate them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from ptoverify.asl import ir, types
from ptoverify.asl.types import hull, size_hull

# The operators that fail for some operands of any type.
_PARTIAL = frozenset(("div", "real_div", "real_pow", "FloorLog2", "ILog2", "Zeros"))


def blocks(statement: ir.Stmt) -> list[ir.Block]:
    """The blocks directly inside a statement."""
    match statement:
        case ir.If():
            return [*(body for _, body in statement.branches), statement.otherwise]
        case ir.Loop():
            return [statement.body]
        case ir.Try():
            return [statement.body, *(catcher.body for catcher in statement.catchers)]
    return []


def statements(block: ir.Block) -> list[ir.Stmt]:
    """Every statement of a block, at any depth, in the order of the text."""
    found: list[ir.Stmt] = []
    for statement in block:
        found.append(statement)
        for inner in blocks(statement):
            found += statements(inner)
    return found


def operands(statement: ir.Stmt) -> list[ir.Expr]:
    """The expressions of a statement, without those of its blocks."""
    match statement:
        case ir.Assign():
            return [statement.value, statement.place]
        case ir.Evaluate() | ir.Throw() | ir.Directive():
            return [statement.value]
        case ir.Return():
            return [statement.value] if statement.value else []
        case ir.Check():
            return [statement.condition]
        case ir.If():
            return [condition for condition, _ in statement.branches]
        case ir.For():
            return [statement.first, statement.last, *_open(statement.limit)]
        case ir.While():
            return [*_open(statement.limit), statement.condition]
        case ir.Print():
            return statement.values
        case ir.Unchanged():
            return [statement.snapshot, *statement.places]
    assert isinstance(statement, ir.Try)
    return []


def children(expression: ir.Expr) -> list[ir.Expr]:
    """The operands of an expression, without the sizes in its type."""
    match expression:
        case ir.Op() | ir.Logic():
            return expression.operands
        case ir.Call():
            return expression.arguments
        case ir.Build():
            return expression.items
        case ir.Choice():
            return [expression.condition, expression.then, expression.otherwise]
        case ir.Let():
            return [expression.value, expression.body]
        case ir.Item():
            return [expression.base]
        case ir.Index():
            return [expression.base, expression.index]
        case ir.Fill() | ir.Narrow() | ir.Retype():
            return [expression.value]
    return []


def _open(size: ir.Size | None) -> list[ir.Expr]:
    return [size] if isinstance(size, ir.Expr) else []


def _sizes(expression: ir.Expr) -> list[ir.Expr]:
    if isinstance(expression, ir.Narrow | ir.Arbitrary):
        return types.open_sizes(expression.type)
    match expression.type:
        case ir.Bits(size) | ir.Array(size):
            return _open(size)
    return []


def expressions(roots: Iterable[ir.Expr]) -> Iterator[ir.Expr]:
    """The roots and every expression that evaluating them may evaluate, each once."""
    pending = list(roots)[::-1]
    seen: set[ir.Expr] = set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            if not isinstance(node, ir.Const):
                pending += _sizes(node)
                pending += reversed(children(node))


def footprint(code: Iterable[ir.Stmt], roots: Iterable[ir.Expr] = ()) -> ir.Footprint:
    """What these statements and expressions do, without the statements' blocks."""
    found, evaluated = ir.Footprint(), list(roots)
    for statement in code:
        evaluated += operands(statement)
        match statement:
            case ir.Assign():
                root, selectors = ir.steps(statement.place)
                assert isinstance(root, ir.Local | ir.Read)
                path = tuple(step.position for step in selectors if isinstance(step, ir.Item))
                found.writes.add((root.variable if isinstance(root, ir.Read) else root, path))
            case ir.Throw():
                found.traits.add("throw")
            case ir.Print():
                found.traits.add("print")
            case ir.Directive(name="Restore"):
                found.traits.add("restore")
            case ir.Directive() | ir.Unchanged():
                found.traits.add("directive")
    for node in expressions(evaluated):
        match node:
            case ir.Call():
                found.calls[node.function] = None
            case ir.Read():
                found.reads.add(node.variable)
            case ir.Arbitrary():
                found.traits.add("arbitrary")
            case ir.Snapshot():
                found.traits.add("snapshot")
    return found


def carried(loop: ir.Loop) -> ir.Footprint:
    """What a loop does that a later iteration may see.

    That leaves out a block that ends in `return`, unless an exception from it may be caught.
    """

    def continuing(block: ir.Block) -> Iterator[ir.Stmt]:
        if block and isinstance(block[-1], ir.Return):
            return
        for statement in block:
            if isinstance(statement, ir.Try):
                yield from statements([statement])
            else:
                yield statement
                yield from chain.from_iterable(map(continuing, blocks(statement)))

    return footprint(continuing([loop]))


def can_fail(code: Iterable[ir.Stmt]) -> bool:
    """Whether these statements have a place that can fail, apart from those in their callees."""
    code = list(code)
    return any(
        isinstance(statement, ir.Check | ir.Throw | ir.Unchanged)
        or (isinstance(statement, ir.Loop) and statement.limit is not None)
        for statement in code
    ) or any(map(is_partial, expressions(chain.from_iterable(map(operands, code)))))


def may_fail(expression: ir.Expr) -> bool:
    """Whether evaluating it can fail, taking any call to be able to."""
    return any(isinstance(node, ir.Call) or is_partial(node) for node in expressions([expression]))


def is_partial(node: ir.Expr) -> bool:
    """Whether one node can fail, going by the types of its operands."""
    match node:
        case ir.Narrow():
            return True
        case ir.Arbitrary() | ir.Fill():
            return bool(types.open_sizes(node.type)) or types.is_empty(node.type)
        case ir.Index(base=ir.Expr(type=ir.Array(length))):
            low, high = hull(node.index.type)
            return low < 0 or high >= size_hull(length)[0]
        case ir.Op(name="divrm" | "mod"):
            return hull(node.operands[1].type)[0] < 1
        case ir.Op(name="pow" | "shl" | "shr" | "LSL" | "LSR" | "ASR"):
            empty = node.name == "ASR" and size_hull(types.width(node.type))[0] < 1
            return empty or hull(node.operands[1].type)[0] < 0
        case ir.Op(name="ZeroExtend" | "SignExtend"):
            low, high = size_hull(types.width(node.operands[0].type))
            return low < 1 or high > size_hull(types.width(node.type))[0]
        case ir.Op(name="slice" | "splice", operands=[whole, start, *new]):
            low, high = hull(start.type)
            part = new[0] if new else node
            least, most = size_hull(types.width(part.type))
            bounded = isinstance(whole.type, ir.Bits)
            room = size_hull(types.width(whole.type))[0] if bounded else high + most
            return low < 0 or least < 1 or high + most > room
    return isinstance(node, ir.Op) and node.name in _PARTIAL
