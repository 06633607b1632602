"""Every operator and library function, on every input of a few small types."""

import itertools
import re

import pytest
from differential.compare import check_with_solver, evaluated, every_value, executed, started

from ptoverify.engine.pinned import OpenEncoding, encode_pinned

from support import cli, program_of, write

# An expression's inputs are those of these names that it mentions.
INPUTS = {
    "i": "integer {-4..4}",
    "j": "integer {-2..5}",
    "h": "integer {-7, 0..1, 6, 8}",
    "x": "bits(3)",
    "y": "bits(3)",
    "w": "bits(4)",
    "b": "bit",
    "z": "bits(0)",
    "p": "boolean",
    "q": "boolean",
    "e": "Colour",
    "f": "Colour",
}
PRELUDE = """
type Colour of enumeration { Red, Green, Blue };
type Flags of bits(4) { [3, 0] ends, [2:1] middle { [1] top } };
func Spliced(whole: bits(4), at: integer, part: bits(2)) => bits(4)
begin var copy = whole; copy[at +: 2] = part; return copy; end;
func Scattered(whole: bits(4), at: integer, part: bits(2)) => bits(4)
begin var copy = whole; copy[at, 1] = part; return copy; end;
func Flagged(whole: bits(4), part: bits(3)) => bits(4)
begin var copy = whole as Flags; copy.ends = part[2:1];
copy.middle.top = part[0]; return copy; end;
func Ratio(top: integer) => real begin return Real(top) / 3.0; end;
"""
_ORDER = ("==", "!=", "<", "<=", ">", ">=")
EXPRESSIONS = {
    "integer": [
        *(f"i {op} j" for op in ("+", "-", "*", "DIV", "DIVRM", "MOD", "^", "<<", ">>")),
        *(f"h {op} 4" for op in ("*", "DIV", "DIVRM", "MOD", "^", "<<", ">>")),
        *(f"6 {op} h" for op in ("DIV", "DIVRM", "MOD", "^", "<<", ">>")),
        *(f"{name}(i, h)" for name in ("Min", "Max")),
        *(f"{name}(h)" for name in ("-", "Abs", "FloorLog2", "CeilLog2", "FloorPow2", "CeilPow2")),
        *(f"Align{to}(h, j)" for to in ("DownSize", "UpSize", "DownP2", "UpP2")),
        *(f"{name}(Ratio(i))" for name in ("RoundDown", "RoundUp", "RoundTowardsZero", "ILog2")),
        *(f"{name}(w)" for name in ("UInt", "SInt", "Len", "BitCount")),
        *(f"{end}estSetBit{nz}(w)" for end in ("High", "Low") for nz in ("", "NZ")),
        *(f"CountLeading{what}Bits(w)" for what in ("Zero", "Sign")),
        "UInt(z) + SInt(z)",
        "SInt(b)",
        "SInt(x) * UInt(y)",
        "SInt(w) DIVRM UInt(x)",
        "SInt(w) MOD SInt(x)",
        "(i + j) as integer {-1..2, 5}",
        "if p then i else h",
    ],
    "boolean": [
        *(f"i {op} h" for op in _ORDER),
        *(f"Ratio(i) {op} Real(j)" for op in _ORDER),
        *(f"p {op} q" for op in ("&&", "||", "==>", "<=>", "==", "!=")),
        *(f"p {op} (4 DIV i > 1)" for op in ("&&", "||", "==>")),
        *(f"{a} {op} {b}" for a, b in ("xy", "ef") for op in ("==", "!=")),
        *(f"{name}(h)" for name in ("IsEven", "IsOdd", "IsPow2")),
        *(f"{name}(x)" for name in ("IsZero", "IsOnes")),
        *(f"IsAligned{to}(h, j)" for to in ("Size", "P2")),
        "IsAlignedSize(x, j as integer {1..8})",
        "IsAlignedP2(x, j as integer {0..3})",
        "!p",
        "UInt(x) <= UInt(y)",
        "SInt(x) < SInt(y)",
        "h IN {-7, 1..6}",
        "i IN !{<= -2, >= 3, 0}",
        "w IN {'1xx0', '0(10)1'}",
        "w != 'x1x1'",
        "e IN {Red, Blue}",
    ],
    "bits(3)": [
        *(f"x {op} y" for op in ("AND", "OR", "XOR", "+", "-")),
        *(f"x {op} h" for op in ("+", "-")),
        *(f"{name}(x, j)" for name in ("LSL", "LSR", "ASR", "ROR", "ROL")),
        *(f"Align{to}Size(x, j as integer {{1..8}})" for to in ("Down", "Up")),
        *(f"Align{to}P2(x, j as integer {{0..3}})" for to in ("Down", "Up")),
        *(f"Align{to}(x, j as integer {{1..3}})" for to in ("Down", "Up")),
        "NOT x",
        "h[2:0]",
        "h[j +: 3]",
        "(i * j)[4:2]",
        "w[j +: 3]",
        "w[3, 1:0]",
        "(w as Flags).[ends] :: (w as Flags).middle.top",
        "Replicate{3}(b)",
        "ReplicateBit{3}(p)",
        "z :: x",
    ],
    "bits(4)": [
        *(f"{name}{{4}}(x)" for name in ("ZeroExtend", "SignExtend")),
        "Extend{4}(x, p)",
        "b :: x",
        "Replicate{4}(x[1:0])",
        "Spliced(w, j, b :: '1')",
        "Scattered(w, j, b :: '0')",
        "Flagged(w, x)",
        "w XOR Ones{4}",
    ],
    "(bits(3), bit)": [f"{name}_C(x, j)" for name in ("LSL", "LSR", "ASR", "ROR", "ROL")],
    "real": [
        *(f"Ratio(i) {op} Real(j)" for op in "+-*/"),
        *(f"{name}(Ratio(i), Real(j))" for name in ("Min", "Max")),
        "Abs(-Ratio(i))",
        "Ratio(i) ^ j",
        "Ratio(i) * j",
    ],
    "string": ['"" ++ h', '"" ++ x', "p ++ e"],
}
# Text from an unknown real cannot be encoded, and the root of one is slow to solve.
ONLY_PINNED = [("string", '"" ++ Ratio(i)'), ("real", "SqrtRounded(Real(h), j)")]
CASES = [
    pytest.param(type_, expression, id=expression)
    for type_, expressions in EXPRESSIONS.items()
    for expression in expressions
]


def _text(type_, expression):
    names = [name for name in INPUTS if re.search(rf"(?<![\w']){name}(?![\w'])", expression)]
    inputs = ", ".join(f"{name}: {INPUTS[name]}" for name in names)
    return f"{PRELUDE}func F({inputs}) => {type_}\nbegin\n return {expression};\nend;\n"


def _table(text):
    program = program_of(text)
    function, machine = program.function("F"), started(program)
    inputs = itertools.product(*(every_value(v.type) for v in function.signature.inputs))
    return function, machine, [(row, {}, executed(machine, function, row)) for row in inputs]


@pytest.mark.parametrize(("type_", "expression"), CASES)
def test_the_encoding_agrees_with_execution(type_, expression):
    function, machine, runs = _table(_text(type_, expression))
    encoding = OpenEncoding(function)
    for arguments, _, outcome in runs:
        for encoded in (encoding.at(arguments), encode_pinned(function, arguments)):
            assert evaluated(encoded, machine, function) == outcome, arguments
    check_with_solver(function, runs)


@pytest.mark.parametrize(("type_", "expression"), ONLY_PINNED)
def test_the_pinned_encoding_agrees_with_execution(type_, expression):
    function, machine, runs = _table(_text(type_, expression))
    for arguments, _, outcome in runs:
        assert evaluated(encode_pinned(function, arguments), machine, function) == outcome


def _literal(value, type_):
    if hasattr(type_, "labels"):
        return type_.labels[value]
    if hasattr(type_, "width"):
        return f"'{f'{value:0{type_.width}b}'[: type_.width]}'"
    return str(value).upper()


@pytest.mark.parametrize(("type_", "expression"), CASES + ONLY_PINNED)
def test_execution_agrees_with_aslref(type_, expression, ask_aslref):
    text = _text(type_, expression)
    function, _, runs = _table(text)
    formals = [formal.type for formal in function.signature.inputs]

    def program(rows):
        calls = (f"F({', '.join(map(_literal, arguments, formals))})" for arguments, *_ in rows)
        shown = "{0}.item0, {0}.item1" if type_.startswith("(") else "{0}"
        body = "".join(f"println {shown.format(call)};\n" for call in calls)
        return f"{text}func main() => integer begin\n{body}return 0; end;"

    passing = program(run for run in runs if not run[2].failure)
    assert ask_aslref(passing) == (0, cli("run", write("main.asl", passing)).out, "")
    failing = [run for run in runs if run[2].failure]
    for run in failing[:: len(failing) // 3 + 1]:
        assert "Dynamic error" in ask_aslref(program([run])).error, run
