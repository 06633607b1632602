"""Damaged text, and the readers of ASL, headers, clauses and test headers that must refuse it."""

import contextlib
import re

from ptoverify.asl.errors import InputError
from ptoverify.asl.outline import outline
from ptoverify.asl.program import Program, library
from ptoverify.asl.source import Source
from ptoverify.execute.machine import evaluate_constant
from ptoverify.spec.clauses import read_clauses
from ptoverify.spec.headers import read_headers
from ptoverify.spec.tests import read_test

RICH = """// PTO-TEST: {"id":"t","requirements":["PTO-A"]}
type Flags of bits(8) { [0] low, [7:4] high { [1] inner } };
type Oops of exception { code: integer };
type Pair of record { left: real, right: array [[3]] of (boolean, string) };
var store: collection { a: bits(2), b: bits(3) };
constant N = 4;
accessor Slot(i: integer) <=> value: bits(2)
begin getter return store.a; end; setter store.a = value; end; end;
func Twice{W}(x: bits(W)) => bits(2 * W) recurselimit 3 begin return x :: x; end;
// PTO-PROOF: {"id":"p","bounds":["none"],"picture":{"kind":"bytes","size":"4"}}
func F(n: integer {0..N}, f: Flags) => integer
begin
    var p: Pair; let (a, -) = p.right[[n MOD 3]];
    try throw Oops { code = 0x1f }; catch when e: Oops => println e.code, "\\n", 1.5; end;
    case f of when '1x0x (10)11' where a => Slot(1) = f[n +: 2]; otherwise => pass; end;
    repeat p.left = p.left / 2.0; until p.left IN {<= 1.0} looplimit 9;
    for i = N downto 0 do store.[a, b] = ARBITRARY: bits(5); end;
    return if a ==> f.high.inner == '1' then UInt(Twice{8}(f)) else -n ^ 2;
end;
"""
PIECES = re.compile(r"\w+|\s+|.")
ODD = ["\0", "'", '"', "/*", "//", "\\", "é", "9" * 5000, "(" * 200, "[[", "{-}", "\n", "-1", "()"]


def read(text):
    source = Source("test.asl", text)
    read_clauses([source])
    for reader in (read_test, lambda source: read_headers(outline(source))):
        with contextlib.suppress(InputError):
            reader(source)
    Program([outline(source)], library(evaluate_constant), evaluate_constant).check()


def damaged(text, rng):
    pieces = PIECES.findall(text)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at, word = rng.randrange(len(pieces)), rng.choice(pieces)
        new = rng.choice([[], [word], [word], [word, " ", word], [rng.choice(ODD)]])
        pieces[at : at + rng.choice([0, 1, 1, 3])] = new
    return "".join(pieces)
