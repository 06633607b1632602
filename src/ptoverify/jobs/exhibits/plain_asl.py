"""Proof code respelled in plain ASL, for one run, so that ASLRef can execute it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Function, Global
from ptoverify.asl.graph import effects
from ptoverify.asl.outline import without_prose
from ptoverify.asl.source import Span
from ptoverify.asl.visible import inert_asl
from ptoverify.execute import notation
from ptoverify.execute.values import Value, base_value, differences, part

_CLAUSE = re.compile(r'\bHasClause\s*\(\s*"([^"\\]*)"\s*\)')
_QUALIFIER = re.compile(r"\b(?:pure|readonly)\s+(?=func\b)")
_CALL = re.compile(r"\b(\w+)\s*[({]")
OUTSIDE = "OutsideAssumptions"
ASSUME = f"""type {OUTSIDE} of exception {{-}};

func Assume(condition: boolean)
begin
    if !condition then throw {OUTSIDE} {{-}}; end;
end;"""
_REQUIRE = """func LemmaRequires(condition: boolean)
begin
    assert condition;
end;"""


def literal(value: Value, type_: ir.Type) -> str:
    if isinstance(type_, ir.Bits):
        width = types.size_hull(type_.width)[0]
        return f"'{value:0{width}b}'" if 0 < width <= 8 else f"Zeros{{{width}}} + {value:#x}"
    if type_ is ir.REAL:
        return f"{value.numerator}.0 / {value.denominator}.0"
    if type_ is ir.STRING:
        return inert_asl('"' + re.sub(r'["\\]', r"\\\g<0>", value).replace("\n", "\\n") + '"')
    return notation.write(value, type_)


def declared(name: str, written: str, value: Value, type_: ir.Type) -> list[str]:
    """Statements that declare a local of the type so written, and give it the value."""
    if types.is_scalar(type_):
        return [f"let {name}: {inert_asl(written)} = {literal(value, type_)};"]
    return [f"var {name}: {inert_asl(written)};", *assignments(name, value, type_)]


def assignments(name: str, value: Value, type_: ir.Type) -> Iterator[str]:
    """Statements that take a variable from its base value to this one."""
    tuples = set()
    for path in differences(value, base_value(type_)):
        # Down to the scalar, or to the first tuple on the way.
        for depth in range(len(path) + 1):
            place, inner = notation.spell(name, type_, path[:depth])
            if isinstance(inner, ir.Tuple):
                break
        if not isinstance(inner, ir.Tuple):
            yield f"{place} = {literal(part(value, path), inner)};"
        elif place not in tuples:
            # ASL assigns a tuple only as a whole.
            tuples.add(place)
            names = [re.sub(r"\W+", "_", f"{place}_{item}") for item in inner.names]
            for local, item, kind in zip(
                names, part(value, path[:depth]), inner.items, strict=True
            ):
                yield from declared(local, types.describe(kind), item, kind)
            yield f"{place} = ({', '.join(names)});"


def written_type(variable: Global) -> str:
    node = variable.node.type
    written = Span(variable.span.source, node.start, node.end).text if node else ""
    return inert_asl(written) if written else types.describe(variable.type)


def parts(variable: Global) -> dict[str, str]:
    """What can be assigned of a global, with its type: a collection only field by field."""
    type_ = variable.type
    if isinstance(type_, ir.Record) and type_.keyword == "collection":
        fields = zip(type_.names, type_.items, strict=True)
        return {f"{variable.name}.{name}": types.describe(item) for name, item in fields}
    return {variable.name: written_type(variable)}


class PlainAsl:
    """`watched` has the scalar that an AssertUnchanged finds changed, under the statement's start.

    `choices` has the values that each ARBITRARY took, and `lemmas` the functions in which a false
    assumption is a failure.
    """

    def __init__(
        self,
        entry: Function,
        declarations: Sequence[Declaration],
        lemmas: Sequence[Function],
        watched: Mapping[Span, str],
        choices: Mapping[Span, list[tuple[Value, ir.Type]]],
    ) -> None:
        self.lemmas, self.watched, self.choices = lemmas, watched, choices
        self.helpers: dict[str, None] = {}
        written = sorted({v for v, _ in effects(entry).writes}, key=lambda variable: variable.name)
        self._state = {p: t for v in written if isinstance(v, Global) for p, t in parts(v).items()}
        functions = [d for d in declarations if isinstance(d, Function) and not d.in_library]
        # ASLRef checks the qualifiers, and allows no call without one in an assertion.
        self._impure = {
            f.name
            for f in functions
            if not f.node.qualifiers & {"pure", "readonly"}
            or (f.program.proofs and (effects(f).traits or effects(f).writes))
        }

    def text(self, declaration: Declaration) -> str:
        start = declaration.span.start
        text = declaration.text
        code = without_prose(text)
        clauses = declaration.program.clauses
        edits = [
            (*match.span(), str(match[1] in clauses).upper())
            for match in _CLAUSE.finditer(text)
            if code[match.start()] != " "
        ]
        if isinstance(declaration, Function):
            found = [*self._statements(declaration), *self._choices(declaration)]
            edits += [(a - start, b - start, new) for a, b, new in found]
            if declaration.name in self._impure:
                edits += [(*match.span(), "") for match in _QUALIFIER.finditer(code)]
            if re.search(r"\bSnapshot\s*\(", code):
                self.helpers[self._snapshot()] = None
        done, pieces = 0, []
        for first, last, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if first >= done:
                pieces += [text[done:first], new]
                done = last
        return inert_asl("".join([*pieces, text[done:]]))

    def _statements(self, function: Function) -> Iterator[tuple[int, int, str]]:
        source, count = function.span.source, 0
        for statement in function.body.flat:
            _, start, end = span = statement.span
            code = without_prose(source.text[start:end])
            match statement:
                case ir.Directive(name="Assume") if function in self.lemmas:
                    self.helpers[_REQUIRE] = None
                    yield start, start + len("Assume"), "LemmaRequires"
                case ir.Directive(name="Assume"):
                    self.helpers[ASSUME] = None
                case ir.Directive(name="Cover" | "Split"):
                    yield start, start + len(statement.name), "- = "
                case ir.Unchanged():
                    yield start, end, self._unchanged(span, statement.snapshot)
                case ir.Check(kind="assert") if self._impure.intersection(_CALL.findall(code)):
                    count += 1
                    name = f"claim_{count}"
                    indent = re.sub(r"\S", " ", source.line_text(span.line)[: span.column - 1])
                    yield start, start + len("assert"), f"let {name} ="
                    yield end - 1, end, f";\n{indent}assert {name};"

    def _unchanged(self, span: Span, snapshot: ir.Expr) -> str:
        """Comparing the whole state would take ASLRef hours."""
        path = self.watched.get(span, "")
        for place in self._state:
            if re.match(rf"{re.escape(place)}\b", path) and isinstance(snapshot, ir.Local):
                return f"assert {path} == {snapshot.name}.{_field(place)}{path[len(place) :]};"
        return "pass; /* The state is not compared here. */"

    def _snapshot(self) -> str:
        fields = ", ".join(f"{_field(place)}: {type_}" for place, type_ in self._state.items())
        values = ", ".join(f"{_field(place)} = {place}" for place in self._state)
        back = "".join(f"    {place} = saved.{_field(place)};\n" for place in self._state)
        back = back or "    pass;\n"
        return (
            f"type SavedState of record {{{fields or '-'}}};\n\n"
            f"readonly func Snapshot() => SavedState\nbegin\n"
            f"    return SavedState {{{values or '-'}}};\nend;\n\n"
            f"func Restore(saved: SavedState)\nbegin\n{back}end;"
        )

    def _choices(self, function: Function) -> Iterator[tuple[int, int, str]]:
        """Each ARBITRARY becomes a function that gives the run's values in turn."""
        source, start, end = function.span
        for number, (span, values) in enumerate(self.choices.items(), 1):
            if span.source is not source or not start <= span.start < end:
                continue
            name, written = f"Choice{number}", inert_asl(span.text.partition(":")[2].strip())
            lines = [f"{name}Count = {name}Count + 1;"]
            for turn, (value, type_) in enumerate(values, 1):
                body = [*declared("chosen", written, value, type_), "return chosen;"]
                if turn < len(values):
                    body = [f"if {name}Count == {turn} then", *indented(body), "end;"]
                lines += body
            head = [f"var {name}Count: integer = 0;", "", f"func {name}() => {written}", "begin"]
            self.helpers["\n".join([*head, *indented(lines), "end;"])] = None
            yield span.start, span.end, f"{name}()"


def indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _field(place: str) -> str:
    return f"was_{place.replace('.', '_').lstrip('_')}"
