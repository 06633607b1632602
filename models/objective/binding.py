"""Which call of the ASL is which question to the Python model."""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from . import model

# Above this the Python model, which lists every site and plan, is not asked.
_MOST_LISTED = 100_000


class _UncoveredError(Exception):
    """The ASL's arguments have no counterpart in the Python model."""


def binary64(x: float) -> SimpleNamespace:
    kind = "Finite" if math.isfinite(x) else "NaN" if math.isnan(x) else "Infinite"
    return SimpleNamespace(
        kind=f"Binary64_{kind}",
        negative=kind != "NaN" and math.copysign(1, x) < 0,
        magnitude=Fraction(abs(x) if kind == "Finite" else 0),
    )


def _nearest(negative: bool, magnitude: Fraction | int) -> float:
    try:
        rounded = float(abs(magnitude))
    except OverflowError:
        rounded = math.inf
    return -rounded if negative else rounded


def _float(x: Any) -> float:
    if x.kind != "Binary64_Finite":
        return math.nan if x.kind == "Binary64_NaN" else -math.inf if x.negative else math.inf
    if _nearest(False, x.magnitude) != abs(x.magnitude):
        raise _UncoveredError
    return _nearest(x.negative, x.magnitude)


def _round(magnitude: Fraction) -> Fraction:
    if not 0 <= magnitude <= sys.float_info.max:
        raise _UncoveredError
    return Fraction(float(magnitude))


def _operation(operate: Callable[[float, float], float]) -> Callable[..., Any]:
    return lambda a, b: binary64(operate(_float(a), _float(b)))


def _work(work: Any) -> model.Work:
    return model.Work(**vars(work))


def _weighted(weights: Any) -> model.Weighted:
    return model.Weighted(**{name: _float(weight) for name, weight in vars(weights).items()})


def _roofline(rates: Any) -> model.Roofline:
    given = vars(rates).items()
    return model.Roofline(
        **{n: _float(rate.per_cycle) if rate.known else None for n, rate in given}
    )


def _key(objective: Any, work: Any) -> tuple[int, ...]:
    name = objective.kind.removeprefix("Objective_")
    if name == "Weighted":
        return model.key(_weighted(objective.weights), _work(work))
    return model.key(_roofline(objective.rates) if name == "Roofline" else name, _work(work))


def _matmul_bytes(matmul: Any, down: int, across: int) -> int:
    if down * across > _MOST_LISTED:
        raise _UncoveredError
    return model.matmul_bytes(**vars(matmul), down=down, across=across)


def _admit(plans: Any, plan: Any) -> SimpleNamespace:
    if plans.count > _MOST_LISTED:
        raise _UncoveredError
    listed = (plan, *(plans.plan[n] for n in range(plans.count)))
    own, *others = (model.Plan(each.ragged, _work(each.work)) for each in listed)
    rivals = model.rivals(others, own)
    return SimpleNamespace(admissible=not rivals, rival=min(rivals, default=plans.count))


def _stateless(question: Callable[..., Any]) -> Callable[..., Any]:
    def ask(_: Any, *arguments: Any) -> Any:
        try:
            return question(*arguments)
        except _UncoveredError:
            return NotImplemented

    return ask


_QUESTIONS: dict[str, Callable[..., Any]] = {
    "Binary64NearestWhole": round,
    "Binary64Round": _round,
    "Binary64Nearest": lambda negative, magnitude: binary64(_nearest(negative, magnitude)),
    "Binary64FromInteger": lambda n: binary64(_nearest(n < 0, n)),
    "Binary64Add": _operation(operator.add),
    "Binary64Multiply": _operation(operator.mul),
    "Binary64Divide": _operation(model.divide),
    "Binary64ToSlot": lambda x, up: model.to_slot(_float(x), up),
    "ObjectiveAll": lambda: tuple(f"Objective_{name}" for name in model.ALL),
    "ObjectiveScore": lambda weights, work: model.score(_weighted(weights), _work(work)),
    "ObjectiveCycles": lambda rates, work: model.cycles(_roofline(rates), _work(work)),
    "ObjectiveKey": _key,
    "ObjectiveCompare": lambda a, b: (tuple(a) > tuple(b)) - (tuple(a) < tuple(b)),
    "ObjectiveMatmulBytes": _matmul_bytes,
    "ObjectiveBeats": lambda a, b: model.beats(_work(a), _work(b)),
    "ObjectiveAdmit": _admit,
}
CALLS = {name: _stateless(question) for name, question in _QUESTIONS.items()}
