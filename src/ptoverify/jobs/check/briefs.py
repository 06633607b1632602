"""What a worker is told about one function, and the engine's task and findings on its side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import closure
from ptoverify.encode.events import Cause, Place
from ptoverify.encode.plan import Fact, Kind
from ptoverify.engine.examining import Findings, Task
from ptoverify.engine.obligation import Obligation
from ptoverify.jobs.check.summaries import Coverage, Spot, Spots, Stored
from ptoverify.results import Witness


class Hide(Struct, frozen=True, array_like=True):
    """A callee to replace by its summary."""

    function: str
    result: tuple[int | None, int | None]
    may_fail: bool


class Brief(Struct, omit_defaults=True):
    """`asked` has the places that its callees leave open. With `reopened`, every place in these
    functions and below them is in question too, and so is every place of its own recursion.

    With `focused`, its own places are not, and those that are not in question may fail too.
    """

    asked: list[Spot]
    hard: list[Spot]
    reopened: list[str]
    stages: list[list[Hide]]
    invariants: list[int]
    seeds: list[tuple[str, Witness]]
    focused: bool
    wanted: list[list[Spot]] = []


def task_of(
    function: Function,
    brief: Brief,
    spots: Spots,
    invariants: Sequence[Fact],
    contracts: Mapping[Function, Fact],
) -> Task:
    functions, asked = spots.functions, set(map(spots.place, brief.asked))
    below = closure(map(spots.by_name.__getitem__, brief.reopened), functions.callees.__getitem__)
    whole = {
        other.subprogram
        for other in (*below, *([] if brief.focused else functions.cycle[function]))
    }

    def in_question(place: Place) -> bool:
        if place in asked or (brief.focused and not whole):
            return place in asked
        owner = functions.owner(place.span)
        # A size in a signature is evaluated by the callers, so its function cannot answer for it.
        in_body = owner is not None and place.span.start >= owner.subprogram.body_start
        return owner is None or not in_body or owner.subprogram in whole

    stages = [{fact.function: fact for fact in _facts(stage, spots)} for stage in brief.stages]
    usable = {f: fact for f, fact in contracts.items() if f not in functions.cycle[function]}
    if usable:
        stages.insert(0, stages[0] | usable)
    assumed = [invariants[number] for number in brief.invariants]
    return Task(
        Obligation(function, assumed, in_question, not brief.focused, framed=True),
        stages,
        [(spots.by_name[name], run) for name, run in brief.seeds],
        set(map(spots.place, brief.hard)),
        [set(map(spots.place, group)) for group in brief.wanted],
    )


def _facts(stage: list[Hide], spots: Spots) -> Iterator[Fact]:
    for hide in stage:
        function = spots.by_name[hide.function]
        yield Fact(Kind.SUMMARY, function, result=hide.result, may_fail=hide.may_fail)


def stored_of(findings: Findings, spots: Spots, contracts: Mapping[Function, Fact]) -> Stored:
    names, gap = spots.functions.names, findings.gap
    coverage = [
        Coverage(
            [
                (spots.spot(p), goal.message, goal.cause is Cause.EFFORT)
                for p, goal in c.open.items()
            ],
            [names[function] for function in c.passed_over],
            c.contracts,
        )
        for c in findings.coverage
    ]
    last = findings.coverage[-1] if findings.coverage else None
    safe = last is not None and not (last.open or last.passed_over or findings.witnesses)
    behaviour, places = findings.behaviour or (None, [])
    return Stored(
        [(spots.spot(place), witness) for place, witness in findings.witnesses.items()],
        coverage,
        f"{gap.place.span}: {gap.message}" if gap else None,
        [fact.id for fact in findings.needed],
        findings.result,
        findings.cost,
        behaviour,
        [*map(spots.spot, places)],
        safe and len(coverage) == 1 and contracts.keys().isdisjoint(findings.coverage[0].opened),
    )
