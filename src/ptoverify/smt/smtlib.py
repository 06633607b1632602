"""Terms as standalone SMT-LIB. Every name is a number, in the order of the term's structure."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ptoverify.smt.terms import BOOL, INT, REAL, Symbol, Term, walk

_SORTS = {BOOL: "Bool", INT: "Int", REAL: "Real"}
# `bv2nat` and `int2bv` are the older names. Z3 4.12 skips an assertion with the newer ones.
_NAMES = {"eq": "=", "le": "<=", "mul": "*", "floor": "to_int", "uint": "bv2nat"}


class Query(NamedTuple):
    """`text` asserts the goal. Each of its unknowns has the value of a constant, named here."""

    text: str
    names: dict[Term, str]


def _sort(sort: int) -> str:
    return _SORTS.get(sort) or f"(_ BitVec {sort})"


def _literal(sort: int, value: int | Fraction) -> str:
    if sort == BOOL:
        return "true" if value else "false"
    if sort > 0:
        return f"(_ bv{value} {sort})"
    if value < 0:
        return f"(- {_literal(sort, -value)})"
    if sort == INT:
        return str(value)
    top, bottom = value.as_integer_ratio()
    return f"{top}.0" if bottom == 1 else f"(/ {top}.0 {bottom}.0)"


def _application(term: Term, args: list[str]) -> str:
    match term.op:
        case "sum":
            constant, *factors = term.data
            parts = [
                arg if factor == 1 else f"(* {_literal(term.sort, factor)} {arg})"
                for factor, arg in zip(factors, args, strict=True)
            ]
            if constant:
                parts.append(_literal(term.sort, constant))
            return parts[0] if len(parts) == 1 else f"(+ {' '.join(parts)})"
        case "div" | "mod" if term.args[1].low < 1:
            return f"(ite (> {args[1]} 0) ({term.op} {args[0]} {args[1]}) 0)"
        case "real_div":
            return f"(ite (= {args[1]} 0.0) 0.0 (/ {args[0]} {args[1]}))"
        case "extract":
            return f"((_ extract {term.data + term.sort - 1} {term.data}) {args[0]})"
        case "from_int":
            return f"((_ int2bv {term.sort}) {args[0]})"
    return f"({_NAMES.get(term.op, term.op)} {' '.join(args)})"


def _equates_two(term: Term) -> bool:
    if term.op != "eq" or term.args[0].op != "sum":
        return False
    return term.args[1].data == 0 and term.args[0].data in ((0, 1, -1), (0, -1, 1))


def query(goal: Term) -> Query:
    order = walk([goal])
    # An unknown that is only read at known indices is a set of constants, not a function.
    leaves = [term for term in order if term.op == "leaf"]
    open_ = {leaf.data for leaf in leaves if any(arg.op != "const" for arg in leaf.args)}
    functions: dict[Symbol, str] = {}
    names: dict[Term, str] = {}
    declarations = ["(set-logic ALL)"]
    bindings: list[str] = []
    conditions: list[str] = []
    for term in order:
        args = [names[arg] for arg in term.args]
        if term.op == "const":
            names[term] = _literal(term.sort, term.data)
        elif term.op != "leaf":
            names[term] = name = f"t{len(bindings)}"
            if _equates_two(term):
                # Z3 learns that functions agree on the two from `x = y`, but not from `x - y = 0`.
                args = [names[side] for side in term.args[0].args]
            bindings.append(f"(let (({name} {_application(term, args)}))")
        else:
            names[term] = name = f"x{len(declarations)}"
            declarations.append(f"(declare-const {name} {_sort(term.sort)})")
            if term.data in open_:
                if term.data not in functions:
                    functions[term.data] = f"f{len(functions)}"
                    domain = " ".join(_sort(arg.sort) for arg in term.args)
                    declarations.append(
                        f"(declare-fun {functions[term.data]} ({domain}) {_sort(term.sort)})"
                    )
                conditions.append(f"(= {name} ({functions[term.data]} {' '.join(args)}))")
            if ranges := term.data.ranges:
                tests = [f"(<= {_literal(INT, a)} {name} {_literal(INT, b)})" for a, b in ranges]
                conditions.append(tests[0] if len(tests) == 1 else f"(or {' '.join(tests)})")
    body = "\n ".join(["(and true", *conditions, names[goal]]) + ")" * (len(bindings) + 2)
    text = "\n".join([*declarations, "(assert", *bindings, body, ""])
    return Query(text, {leaf: names[leaf] for leaf in leaves})
