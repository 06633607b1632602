"""An open goal as a report has it: the way there, the values around it, and what to write."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

from ptoverify.asl import ir, traversal, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects, with_callees
from ptoverify.encode.events import Cause
from ptoverify.encode.plan import Kind
from ptoverify.encode.values import Value
from ptoverify.engine.harness import Harness
from ptoverify.engine.obligation import Open
from ptoverify.execute import notation
from ptoverify.results import Cost, OpenGoal, location
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import Term

Profile: TypeAlias = Counter[Function | ir.Loop]
_MOST_VALUES, _MOST_COSTS, _MOST_FRAMES = 16, 12, 24


def described(goal: Open, harness: Harness, profile: Profile) -> OpenGoal:
    frames = goal.stack or [(harness.function, goal.place.span)]
    frames = frames[:1] + frames[1:][-_MOST_FRAMES:]
    before, after = (_values(goal, moment) for moment in ("before", "after"))
    # Of a large state, what changed says most.
    if len(after) > _MOST_VALUES:
        after = {path: text for path, text in after.items() if before.get(path) != text}
    # The fields that are not shown afterwards come last, and so are the first to be left out.
    before = dict(sorted(before.items(), key=lambda item: "." in item[0] and item[0] not in after))
    return OpenGoal(
        cause=goal.cause.name.lower().replace("_", "-"),
        message=goal.message,
        stack=[location(function.name if function else "", span) for function, span in frames],
        before=dict(islice(before.items(), _MOST_VALUES)),
        after=dict(islice(after.items(), _MOST_VALUES)),
        advice=_advice(goal, harness, profile),
    )


def costs(profile: Profile) -> list[Cost]:
    """The functions and loops that took most, outside the library."""
    owners = _owners(profile)
    found: list[Cost] = []
    for what, spent in profile.most_common():
        owner = owners.get(what) if isinstance(what, ir.Loop) else what
        if owner and not owner.in_library and len(found) < _MOST_COSTS:
            number = what.number if isinstance(what, ir.Loop) else None
            found.append(Cost(location=location(owner.name, what.span), loop=number, units=spent))
    return found


def _owners(profile: Profile) -> dict[ir.Stmt, Function]:
    functions = (what for what in profile if isinstance(what, Function))
    return {s: f for f in functions for s in f.body.flat if isinstance(s, ir.Loop)}


def _values(goal: Open, moment: str) -> dict[str, str]:
    if goal.about is None or goal.model is None:
        return {}
    shown = (item for item in goal.about.shown if item.moment == moment and item.name)
    return {
        path: text
        for item in shown
        for path, text in _scalars(item.name, item.value, item.type, goal.model)
    }


def _scalars(name: str, value: Value, type_: ir.Type, model: Model) -> Iterator[tuple[str, str]]:
    """Arrays are left out: a model says nothing of most of their elements."""
    if isinstance(type_, ir.Record | ir.Tuple):
        for field, item, kind in zip(type_.names, value, type_.items, strict=True):
            yield from _scalars(f"{name}.{field}", item, kind, model)
    elif isinstance(value, Term) and type_ is not ir.STRING:
        yield name, notation.write(model.value(value), type_)


def _advice(goal: Open, harness: Harness, profile: Profile) -> str:
    about = goal.about
    fact = about.fact if about else None
    if fact and fact.kind is Kind.CONTRACT:
        place = f"{fact.id} ({fact.statements[0].span})"
        if goal.cause is Cause.PRECONDITION:
            return f"Assume what {place} requires before this call, or weaken its precondition."
        return (
            f"Strengthen {place}: add an `assert` after its call that rules out these values, "
            "or an `AssertUnchanged` for what the call leaves alone."
        )
    if fact and fact.kind is Kind.ABSTRACTION:
        return f"List a lemma under `abstract` that says more of `{fact.function.name}` here."
    if fact and fact.kind is Kind.LOOP:
        place = f"`{fact.statements[0].name}` ({fact.statements[0].span})"
        return f"Change {place} so that it holds on entry, and rules out these values."
    if about and about.loop and about.owner and not about.owner.in_library:
        return _annotation(about.owner, about.loop, harness)
    if goal.cause in (Cause.EFFORT, Cause.MEMORY, Cause.LOOP_SUMMARY, Cause.UNROLLING):
        return _for_effort(goal, harness, profile)
    if goal.cause is Cause.UNSUPPORTED:
        return "Make the value a constant with `Split`, or bound it with `Assume` and `bounds`."
    return ""


def _for_effort(goal: Open, harness: Harness, profile: Profile) -> str:
    """A contract on the costliest function that is no more than half of the whole, if any is."""
    whole = profile[harness.function]
    candidates = [
        (what, spent)
        for what, spent in profile.most_common()
        if isinstance(what, Function) and _may_have_contract(what, harness)
    ]
    if not candidates:
        return "Prove a step of the claim as a lemma, and call it; or `Split` on a small value."
    on_the_way = {function for function, _ in goal.stack}
    parts = [f for f, spent in candidates if whole / 10 <= spent <= whole / 2]
    chosen = [f for f in parts if f in on_the_way] or parts or [candidates[0][0]]
    return _contract(chosen[0])


def _may_have_contract(function: Function, harness: Harness) -> bool:
    return not (
        function.in_library
        or function.subprogram in harness.proof.book.headed
        or function.signature.parameters
        or len(function.program.functions(function.name)) > 1
        or effects(function).traits & {"throw", "directive", "restore"}
    )


def _written(type_: ir.Type) -> str:
    return types.describe(types.with_fixed_bounds(type_))


def _contract(function: Function) -> str:
    name, signature = function.name, function.signature
    header = json.dumps({"id": f"contract.{name}", "function": name}, separators=(",", ":"))
    formals = ", ".join(f"{formal.name}: {_written(formal.type)}" for formal in signature.inputs)
    call = f"{name}({', '.join(formal.name for formal in signature.inputs)});"
    written = sorted({variable.name for variable, _ in effects(function).writes})
    lines = ["Assume(TRUE);  // What a caller must see to."]
    if written:
        lines.append("let before = Snapshot();")
    lines.append(call if signature.result is ir.NOTHING else f"let result = {call}")
    lines.append("assert TRUE;  // What a caller needs to know afterwards.")
    if written:
        lines.append(f"AssertUnchanged(before, {', '.join(written)});")
    return _template(
        f"Prove a contract on `{name}`, which then stands for its body:",
        f"// PTO-CONTRACT: {header}",
        f"func {name}Contract({formals})",
        lines,
    )


def _annotation(owner: Function, loop: ir.Loop, harness: Harness) -> str:
    name = f"{owner.name}Loop{loop.number}"
    header = json.dumps({"function": owner.name, "loop": loop.number}, separators=(",", ":"))
    inside = traversal.statements([loop])
    roots = (root for statement in inside for root in traversal.operands(statement))
    mentioned = set(traversal.expressions(roots))
    variables = {
        text: types.widened(variable.type)
        for text, variable in loop.scope.items()
        if variable in mentioned or variable is getattr(loop, "variable", None)
    }
    formals = ", ".join(f"{text}: {_written(type_)}" for text, type_ in variables.items())
    carried = with_callees(traversal.carried(loop)).writes
    changed = sorted({v.name for v, _ in carried if isinstance(v, Global) or v.name in loop.scope})
    lines = [f"Invariant(TRUE);  // What holds of {', '.join(changed) or 'the iterations so far'}."]
    if isinstance(loop, ir.While):
        lines.append("Decreases(0);  // What is positive before each iteration, and falls in it.")
    return _template(
        f'Annotate the loop at {loop.span}, and add "{name}" to the `invariants` of '
        f"{harness.proof.id}:",
        f"// PTO-LOOP: {header}",
        f"func {name}({formals})",
        lines,
    )


def _template(sentence: str, header: str, signature: str, lines: list[str]) -> str:
    body = (f"    {line}" for line in lines)
    return "\n".join([sentence, "", header, signature, "begin", *body, "end;"])
