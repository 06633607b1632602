"""cvc5, the optional second solver. It sees only the text of a query."""

from __future__ import annotations

from importlib import metadata

# Nothing else is run, since other commands can write files or take assertions back.
_STATEMENTS = ("set-logic", "declare-const", "declare-fun", "assert")
# Options to try in turn, each with its share of the CPU time that is left.
ATTEMPTS: tuple[tuple[dict[str, str], float], ...] = (
    ({}, 0.3),
    ({"solve-bv-as-int": "sum"}, 0.3),
    ({"decision": "internal"}, 1.0),
)


def version() -> str | None:
    try:
        return metadata.version("cvc5")
    except metadata.PackageNotFoundError:
        return None


def satisfiable(text: str, options: dict[str, str]) -> bool | None:
    """None if cvc5 gives up. Raises ValueError for text that is not one query.

    cvc5's own limit is by the clock, so it gets none: run this in a worker, which counts CPU time.
    """
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in options.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
    try:
        while not (command := parser.nextCommand()).isNull():
            if command.getCommandName() not in _STATEMENTS:
                break
            if complaint := command.invoke(solver, symbols).strip():
                raise ValueError(f"cvc5 refuses it: {complaint[:200]}")
        last = not command.isNull() and command.getCommandName() == "check-sat"
        if not last or not parser.nextCommand().isNull():
            raise ValueError("a query is declarations and assertions, and then one `(check-sat)`")
    except RuntimeError as error:
        raise ValueError(f"cvc5 cannot read it: {str(error)[:200]}") from None
    try:
        answer = solver.checkSat()
    except RuntimeError:
        return None
    return None if answer.isUnknown() else bool(answer.isSat())
