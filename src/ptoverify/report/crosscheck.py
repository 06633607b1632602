"""How far a cross-check went, on a terminal."""

from __future__ import annotations

from ptoverify.report.findings import counting
from ptoverify.report.terminal import Terminal
from ptoverify.results import Report

_CONTRACTS = {
    "confirmed": "confirmed over all paths",
    "not refuted": "not refuted, which is no proof",
}


def show_extent(terminal: Terminal, report: Report) -> None:
    results = report.results
    for system in dict.fromkeys(result.id.partition(".")[0] for result in results):
        own = [result for result in results if result.id.startswith(f"{system}.")]
        terminal.line()
        terminal.line((system, "bold"))
        if agreed := [result.details for result in own if result.verdict == "agreed"]:
            total = {key: sum(details[key] for details in agreed) for key in agreed[0]}
            terminal.line(
                f"  agreed: {counting(len(agreed), 'function')}, {total['exhaustive']} of them"
                f" exhaustively, on {total['inputs']} inputs; Python covers {total['modelled']}"
                f" and the encoding {total['encoded']}"
            )
        for verdict, words in _CONTRACTS.items():
            if names := [r.id.rpartition(".")[2] for r in own if r.verdict == verdict]:
                terminal.line(f"  {words}: {', '.join(names)}")
