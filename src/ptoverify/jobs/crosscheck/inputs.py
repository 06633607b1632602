"""Trying one function on all its inputs, or on those that are listed and drawn."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from ptoverify.asl.declarations import reach
from ptoverify.engine.plain import numbers_in
from ptoverify.execute.values import base_value
from ptoverify.jobs.crosscheck import domains
from ptoverify.jobs.crosscheck.calls import Caller, Point
from ptoverify.spec.files import cache_folder

_SMALL_DOMAIN = 4096


def try_inputs(caller: Caller, examples: int, seed: int) -> bool:
    """True if it was every input. Raises DifferenceError, with a small input where it was drawn."""
    types = caller.types
    if math.prod(map(domains.size, types.values())) <= _SMALL_DOMAIN:
        for values in product(*map(domains.every, types.values())):
            caller.compare(dict(zip(types, values, strict=True)))
        return True
    base = {name: base_value(type_) for name, type_ in types.items()}
    for source in caller.system.inputs.get(caller.function.name, [st.just({})]):
        if isinstance(source, st.SearchStrategy):
            _draw(caller, source, examples, seed)
        else:
            for given in source:
                caller.compare(caller.overlaid(base, given))
    return False


def _draw(
    caller: Caller, overlays: st.SearchStrategy[Mapping[str, Any]], examples: int, seed: int
) -> None:
    numbers = numbers_in(reach([caller.function]))
    by_type = {name: domains.some(type_, numbers) for name, type_ in caller.types.items()}

    @st.composite
    def points(draw: st.DrawFn) -> Point:
        given = draw(overlays)
        point = {
            name: base_value(caller.types[name]) if name in given else draw(values)
            for name, values in by_type.items()
        }
        return caller.overlaid(point, given)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(points())
    def compare(point: Point) -> None:
        caller.compare(point)

    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    compare()
