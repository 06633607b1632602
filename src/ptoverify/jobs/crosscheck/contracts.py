"""CrossHair on the contracts of a Python model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ptoverify.results import Result

_MOST_PATHS = 40


def check_contract(id_: str, contract: Callable[..., Any], seconds: float) -> Result:
    # Importing it registers its models of the standard library, which only a worker should have.
    from crosshair.core_and_libs import analyze_function, run_checkables
    from crosshair.options import AnalysisOptionSet
    from crosshair.statespace import MessageType

    options = AnalysisOptionSet(
        per_condition_timeout=seconds,
        per_path_timeout=seconds / 2,
        max_iterations=_MOST_PATHS,
        max_uninteresting_iterations=_MOST_PATHS,
    )
    messages = run_checkables(analyze_function(contract, options))
    states = {message.state: message.message for message in messages}
    summary = (contract.__doc__ or "").strip().partition("\n")[0]

    def result(verdict: str, ok: bool, reason: str | None = None) -> Result:
        return Result(id=id_, verdict=verdict, ok=ok, summary=summary, reason=reason)

    for state in (MessageType.POST_FAIL, MessageType.POST_ERR, MessageType.EXEC_ERR):
        if state in states:
            return result("refuted", False, states[state])
    if MessageType.PRE_UNSAT in states:
        return result("vacuous", False, "CrossHair found no input that meets the preconditions")
    if set(states) == {MessageType.CONFIRMED}:
        return result("confirmed", True)
    if states and set(states) <= {MessageType.CONFIRMED, MessageType.CANNOT_CONFIRM}:
        return result("not refuted", True)
    return result("error", False, f"CrossHair cannot read it: {'; '.join(states.values())}")
