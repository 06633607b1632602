"""What `explain` says of one proof: its open goals, where the effort went, and what to write."""

from __future__ import annotations

import msgspec

from ptoverify.report.terminal import Terminal, verdict_style
from ptoverify.results import Cost, OpenGoal, Result


def show_explanation(terminal: Terminal, result: Result) -> None:
    terminal.line()
    terminal.line((f"{result.id} is {result.verdict}", verdict_style(result)), ".")
    if result.counterexamples or not result.open_goals:
        terminal.details([result])
    for number, goal in enumerate(result.open_goals, 1):
        _goal(terminal, number, goal)
    _effort(terminal, result)
    for advice in dict.fromkeys(goal.advice for goal in result.open_goals if goal.advice):
        terminal.line()
        for text in advice.split("\n"):
            terminal.line(text)


def _goal(terminal: Terminal, number: int, goal: OpenGoal) -> None:
    terminal.line()
    terminal.line((f"Open goal {number}: ", "bold yellow"), goal.message)
    terminal.source(goal.stack[-1])
    terminal.field("stack", [f"{at.function}  {at.file}:{at.line}" for at in reversed(goal.stack)])
    for name, values in (("before", goal.before), ("after", goal.after)):
        terminal.field(name, [f"{path} = {text}" for path, text in values.items()])


def _effort(terminal: Terminal, result: Result) -> None:
    if not (whole := result.details.get("units")):
        return
    costs = msgspec.convert(result.details["costs"], list[Cost])
    encoding = min(max((cost.units for cost in costs), default=0) / whole, 1)
    terminal.line()
    terminal.line(
        ("Effort: ", "bold"),
        f"{whole:,} resource units, {encoding:.0%} to encode and {1 - encoding:.0%} to solve. "
        "Of the encoding, with what each calls:",
    )
    for cost in costs:
        at = cost.location
        what = f"loop {cost.loop} of {at.function}" if cost.loop else at.function
        share = cost.units / max(costs[0].units, 1)
        terminal.line(f"  {share:>4.0%}  {what}  ", (f"{at.file}:{at.line}", "cyan"))
