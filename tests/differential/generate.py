"""Seeded, well-typed ASL programs that use the whole language, side effects included."""

import random
from contextlib import contextmanager

from differential.compare import every_value

from ptoverify.asl import ir
from ptoverify.execute.values import Array

PRELUDE = """type Colour of enumeration { Red, Green, Blue };
type Small of integer {0..3};
type Signed of integer {-8..7};
type Flags of bits(8) { [7:4] high, [3, 0] ends };
type Row of array [[4]] of integer;
type Cell of record { count: Small, word: bits(4), row: Row };
type Cells of array [[3]] of Cell;
type Pair of (integer, bits(4));
type Fault of exception { code: integer };
type Other of exception {-};
var total: integer;
var level: Signed;
var flags: Flags;
var cells: Cells;
var mode: Colour;
accessor Slot(at: Small) <=> value: bits(4)
begin
    getter return cells[[at MOD 3]].word; end;
    setter cells[[at MOD 3]].word = value; total = total + 1; end;
end;
func Reversed{N}(x: bits(N)) => bits(N)
begin
    var y: bits(N);
    for k = 0 to N - 1 do y[k] = x[(N - 1) - k]; end;
    return y;
end;
func Triangle(n: integer) => integer recurselimit 4
begin return if n <= 0 then 0 else n + Triangle(n - 1); end;
func Next() => integer
begin total = total + 1; return total; end;
"""
_GLOBALS = {
    "total": "integer",
    "level": "Signed",
    "flags": "Flags",
    "cells": "Cells",
    "mode": "Colour",
}
_SCALARS = ["integer", "Small", "Signed", "boolean", "bits(4)", "bits(8)", "Colour"]
_TYPES = [*_SCALARS, "Cell", "Row", "Pair", "Cells"]
# In a form, <T> stands for an expression of type T.
_FORMS = {
    "integer": [
        *("(<integer> + <integer>)", "(<integer> - <integer>)", "(<integer> * <Signed>)"),
        *("(<integer> DIVRM 3)", "(<integer> MOD 5)", "(<integer> MOD (<Small> + 1))"),
        *("(<integer> DIVRM (<Small> + 1))", "(<integer> << <Small>)", "(<integer> >> <Small>)"),
        *("(-<integer>)", "(2 ^ <Small>)", "UInt(<bits(8)>)", "SInt(<bits(4)>)", "<Small>"),
        *("Min(<integer>, <integer>)", "Abs(<integer>)", "<Signed>", "BitCount(<bits(4)>)"),
        *("<Row>[[<Small>]]", "<Pair>.item0", "Next()", "Triangle(<Small>)"),
        "RoundDown(Real(<integer>) / 2.5)",
    ],
    "Small": ["((<integer> MOD 4) as Small)", "UInt(<bits(4)>[2:1])", "<Cell>.count"],
    "Signed": ["SInt(<bits(4)>)", "(<Small> - <Small>)", "(<Small> * 2)"],
    "boolean": [
        *(f"(<integer> {op} <integer>)" for op in ("==", "!=", "<", ">=")),
        *(f"(<boolean> {op} <boolean>)" for op in ("&&", "||", "==>", "<=>")),
        *("(!<boolean>)", "(<Colour> == <Colour>)", "(<bits(4)> != <bits(4)>)"),
        *("(<integer> IN {0, 2..5})", "(<bits(4)> IN {'1x0x', '0011'})", "(<Small> <= <Signed>)"),
        "(<bits(8)>[<Small>] == '1')",
    ],
    "bits(4)": [
        *(f"(<bits(4)> {op} <bits(4)>)" for op in ("AND", "OR", "XOR", "+", "-")),
        *(f"{name}(<bits(4)>, <Small>)" for name in ("LSL", "LSR", "ASR", "ROR")),
        *("(NOT <bits(4)>)", "<bits(8)>[<Small> +: 4]", "<bits(8)>[7, 4:2]", "<integer>[3:0]"),
        *("<integer>[5:2]", "<Cell>.word", "<Pair>.item1", "flags.high", "Slot(<Small>)"),
        "Reversed{4}(<bits(4)>)",
    ],
    "bits(8)": [
        *("(<bits(4)> :: <bits(4)>)", "ZeroExtend{8}(<bits(4)>)", "SignExtend{8}(<bits(4)>)"),
        *("(<bits(8)> + <integer>)", "(<bits(8)> AND <bits(8)>)", "flags"),
    ],
    "Cell": ["Cell { word = <bits(4)>, count = <Small>, row = <Row> }", "<Cells>[[<Small> MOD 3]]"],
    "Row": ["<Cell>.row"],
    "Pair": ["(<integer>, <bits(4)>)"],
}
_RISKY = {
    "integer": [
        *("(<integer> DIV 2)", "(<integer> DIVRM <Signed>)", "(1 << <Signed>)"),
        *("<Row>[[<integer>]]", "Triangle(<Signed>)", "FloorLog2(<Signed>)"),
    ],
    "Small": ["(<Signed> as Small)"],
    "Signed": ["(<integer> as Signed)"],
    "bits(4)": ["<bits(8)>[<Signed> +: 4]"],
    "Cell": ["<Cells>[[<Small>]]"],
}
_LITERALS = {
    "integer": ["0", "1", "2", "7", "(-3)", "256"],
    "Small": ["0", "1", "2", "3"],
    "Signed": ["(-8)", "0", "5"],
    "boolean": ["TRUE", "FALSE"],
    "bits(4)": ["'0000'", "'1111'", "'1010'"],
    "bits(8)": ["Zeros{8}", "'1000 0001'"],
    "Colour": ["Red", "Green", "Blue"],
    "Cell": ["cells[[1]]"],
    "Row": ["cells[[2]].row"],
    "Pair": ["(1, '0110')"],
}
# The parts of a variable that can be assigned, with their types.
_PARTS = {
    "Cells": [("[[<Small> MOD 3]]", "Cell"), ("[[0]]", "Cell"), ("[[<Small>]]", "Cell")],
    "Cell": [(".count", "Small"), (".word", "bits(4)"), (".row", "Row")],
    "Row": [("[[<Small>]]", "integer"), ("[[2]]", "integer")],
    "Flags": [(".high", "bits(4)"), ("[<Small> +: 4]", "bits(4)")],
    "bits(8)": [("[<Small> +: 4]", "bits(4)"), ("[7:6, 2:1]", "bits(4)")],
}


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.lines = [PRELUDE]
        self.calls = {}
        self.scope = []
        self.result = None
        self.count = 0

    def chance(self, share):
        return self.random.random() < share

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def fill(self, form, depth=2):
        for type_ in _TYPES:
            while f"<{type_}>" in form:
                form = form.replace(f"<{type_}>", self.expression(type_, depth), 1)
        return form

    def expression(self, type_, depth):
        names = [name for name, kind, _ in self.scope if kind == type_]
        if depth == 0 or self.chance(0.25):
            literal = type_ in _LITERALS and (not names or self.chance(0.2))
            return self.pick(_LITERALS[type_] if literal else names)
        if type_ in _RISKY and self.chance(0.04):
            return self.fill(self.pick(_RISKY[type_]), depth - 1)
        if type_ in self.calls and self.chance(0.2):
            return self.fill(self.pick(self.calls[type_]), depth - 1)
        choice = f"(if <boolean> then <{type_}> else <{type_}>)"
        return self.fill(self.pick([*_FORMS.get(type_, ()), choice]), depth - 1)

    def emit(self, form):
        self.lines.append(self.fill(form))

    @contextmanager
    def nested(self, *declared):
        outer = self.scope
        self.scope = [*outer, *declared]
        yield
        self.scope = outer

    def block(self, depth, *declared, length=2):
        with self.nested(*declared):
            for _ in range(self.random.randint(length // 2, length)):
                simple = [self.assign] * 5 + [self.declare] * 2 + [self.other]
                compound = [self.if_, self.if_, self.case, self.loop, self.loop, self.try_]
                self.pick(simple + compound * bool(depth))(depth - 1)

    def place(self):
        place, type_ = self.pick([(name, kind) for name, kind, mutable in self.scope if mutable])
        while type_ in _PARTS and (type_ == "Flags" or self.chance(0.7)):
            selector, type_ = self.pick(_PARTS[type_])
            place += self.fill(selector, 1)
        return place, type_

    def assign(self, _):
        place, type_ = self.place()
        self.emit(f"{place} = <{type_}>;")

    def declare(self, _):
        name, type_, mutable = self.name(), self.pick(_TYPES), self.chance(0.7)
        self.emit(f"{'var' if mutable else 'let'} {name}: {type_} = <{type_}>;")
        self.scope.append((name, type_, mutable))

    def other(self, _):
        forms = [
            "Slot(<Small>) = <bits(4)>;",
            "Slot(<Small>)[2:1] = <bits(4)>[1:0];",
            "(total, flags.high) = <Pair>;",
            "assert <boolean> || <boolean> || <boolean>;",
            "level = <integer>;",
            "if <boolean> && <boolean> then throw Fault { code = <integer> }; end;",
            "if <boolean> && <boolean> then throw Other {-}; end;",
            *[f"if <boolean> then return <{self.result}>; end;"] * 3,
        ]
        self.emit(self.pick(forms))

    def if_(self, depth):
        for head in self.pick([["if"], ["if", "else"], ["if", "elsif"], ["if", "elsif", "else"]]):
            self.emit("else" if head == "else" else f"{head} <boolean> then")
            self.block(depth)
        self.emit("end;")

    def case(self, depth):
        subject, *patterns = self.pick(
            [
                ("<Colour>", "Red", "Green where <boolean>", "Green, Blue"),
                ("<integer>", "0..2", "<= 0", "3, 7"),
                ("<bits(4)>", "'1xxx'", "'xx00'", "'0011'"),
            ]
        )
        self.emit(f"case {subject} of")
        arms = [f"when {pattern}" for pattern in patterns] + ["otherwise"] * self.chance(0.85)
        for arm in arms:
            self.emit(f"{arm} =>")
            self.block(depth)
        self.emit("end;")

    def loop(self, depth):
        name, limit = self.name(), self.pick(["", "", " looplimit 2", " looplimit 3"])
        if self.chance(0.6):
            bounds = self.pick(["0 to 2", "<Small> to 2", "1 to <Small>", "<Small> downto <Small>"])
            self.emit(f"for {name} = {bounds}{limit} do")
            self.block(depth, (name, "Small", False))
            self.emit("end;")
            return
        self.emit(f"var {name}: integer = <Small>;")
        test, repeat = f"{name} > 0 && <boolean>", self.chance(0.4)
        self.emit("repeat" if repeat else f"while {test}{limit} do")
        self.block(depth, (name, "integer", False))
        self.emit(f"{name} = {name} - 1;")
        self.emit(f"until !({test}){limit};" if repeat else "end;")

    def try_(self, depth):
        name = self.name()
        self.emit("try")
        self.block(depth)
        self.emit("if <boolean> then throw Fault { code = <integer> }; end;")
        self.block(0)
        self.emit(f"catch when {name}: Fault =>")
        self.block(depth, (f"{name}.code", "integer", False))
        if self.chance(0.6):
            self.emit(self.pick(["when Other =>", "otherwise =>"]))
            self.block(0)
        self.emit("end;")

    def function(self, name, count, depth, length):
        inputs = [(self.name(), self.pick(_SCALARS if n else _TYPES), False) for n in range(count)]
        self.result = self.pick(_TYPES)
        formals = ", ".join(f"{formal}: {type_}" for formal, type_, _ in inputs)
        self.emit(f"func {name}({formals}) => {self.result}\nbegin")
        self.scope = [*inputs, *((variable, type_, True) for variable, type_ in _GLOBALS.items())]
        self.declare(0)
        self.block(depth, length=length)
        self.emit(f"return <{self.result}>;\nend;")
        call = f"{name}({', '.join(f'<{type_}>' for _, type_, _ in inputs)})"
        self.calls.setdefault(self.result, []).append(call)


def program_text(seed):
    """A program whose entry is `F`."""
    writer = _Writer(seed)
    for number in range(3):
        writer.function(f"Helper{number}", 2, depth=2, length=2)
    writer.function("F", 4, depth=3, length=6)
    return "\n".join(writer.lines)


def any_value(type_, rng):
    match type_:
        case ir.Record() | ir.Tuple():
            return tuple(any_value(item, rng) for item in type_.items)
        case ir.Array():
            array = Array.filled(type_.length, None)
            for index in range(type_.length):
                array = array.updated(index, any_value(type_.element, rng))
            return array
        case ir.Integer(None):
            return rng.choice([rng.randint(-3, 8), rng.randint(-300, 300)])
    return rng.choice(every_value(type_))
