"""Inputs that execution finds by itself. The solver gets no effort here, so it cannot help."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ptoverify.asl import ir
from ptoverify.engine.equivalence import compare
from ptoverify.engine.steering import Watcher
from ptoverify.engine.steering.turns import turns
from ptoverify.engine.steering.watched import Source, noting, plain, watched
from ptoverify.results import Witness
from ptoverify.smt.effort import units

from support import program_of

OPERATORS = ("add", "sub", "mul", "floordiv", "mod", "and_", "or_", "xor", "lshift", "rshift")
TESTS = ("eq", "ne", "lt", "le", "gt", "ge")
X, Y = Source("x", ir.INTEGER), Source("y", ir.INTEGER)


def noted(compute, x, y):
    branches = []
    with noting(branches, {}, most=100):
        outcome = compute(watched(x, X), watched(y, Y))
    return outcome, branches


@given(
    st.sampled_from(OPERATORS),
    st.sampled_from(TESTS),
    st.integers(-300, 300),
    st.integers(1, 12),
    st.integers(-300, 300),
)
def test_watched_values_compute_as_plain_ones_and_each_turn_turns(operate, test, x, y, other):
    operate, test = getattr(operator, operate), getattr(operator, test)

    def compute(x, y):
        return test(operate(x, y), other)

    assert plain(noted(operate, x, y)[0]) == operate(x, y)
    assert plain(noted(lambda _, y: operate(x, y), x, y)[0]) == operate(x, y)
    outcome, branches = noted(compute, x, y)
    assert outcome is compute(x, y) is branches[-1].outcome
    for turn in turns(branches[-1]):
        assert compute(**{"x": x, "y": y, turn.source.path: turn.value}) != outcome


@pytest.mark.parametrize(
    "holds",
    [
        lambda x, y: x + y == 1000,
        lambda x, y: 5000 - x == 77,
        lambda x, y: x * y > 4000,
        lambda x, y: x * 8 // 64 == 321,
        lambda x, y: x % 128 == 5,
        lambda x, y: x >> 8 & 15 == 9,
        lambda x, y: (x << 4 | y) ^ 0x50 == 0x773,
    ],
)
def test_a_comparison_is_turned_through_arithmetic(holds):
    outcome, branches = noted(holds, 1, 3)
    turn = next(turns(branches[-1]))
    assert not outcome and holds(**{"x": 1, "y": 3, turn.source.path: turn.value})


def steered(old, new, seeds=(), steering=0.5):
    was, now = (program_of(text).functions("F")[0] for text in (old, new))
    return compare(was, now, 0, seeds=seeds, steering=units(steering))


# A larger capacity is legal only with the number of rows that follows from it, and enough room.
TILES = """
type Tile of record {used: boolean, bytes: integer {0..99999}, rows: integer {0..9999},
                     columns: integer {0..9999}};
var Tiles: array [[8]] of Tile;
var Room: bits(32);
var Unread: integer;
func IsLegal(t: Tile) => boolean
begin
    return t.used && t.bytes >= 128 && t.bytes MOD 128 == 0 && t.bytes <= MOST &&
           t.bytes <= UInt(Room) && t.columns > 0 && t.rows == t.bytes DIVRM (8 * t.columns);
end;
func F(a: integer {0..7}, b: integer {0..7}) => boolean
begin
    return a != b && IsLegal(Tiles[[a]]) && IsLegal(Tiles[[b]]);
end;
"""


def test_a_difference_behind_many_conditions_is_found_and_executed():
    old, new = (TILES.replace("MOST", most) for most in ("8192", "65536"))
    assert steered(old, new, steering=0).verdict == "unknown"
    (example,) = steered(old, new).counterexamples
    assert [ending.result for ending in example.outcomes.values()] == ["FALSE", "TRUE"]
    assert "8320" in example.state.values()


def test_execution_never_shows_that_two_versions_are_equivalent():
    old, new = TILES.replace("MOST", "8192"), TILES.replace("<= MOST", "< 8320")
    assert steered(old, new).verdict == "unknown"


def function(body, heading="F(x: integer {0..1000}) => integer"):
    return f"func {heading} begin {body} end;\n"


def test_a_loop_that_does_not_run_from_the_base_values_is_entered():
    old, new = (
        function(f"var n = 0; for i = 1 to x - 0 do n = n + {step}; end; return n;")
        for step in (1, 2)
    )
    assert [example.inputs for example in steered(old, new).counterexamples] == [{"x": "1"}]


def test_a_table_is_watched_on_every_call():
    arms = "".join(f"when {n} => return {n % 7};" for n in range(60))
    old = function(f"case x of {arms} otherwise => return 0; end;", "Table(x: integer) => integer")
    old += function("return Table(x);")
    new = old.replace("when 41 => return 6", "when 41 => return 5")
    for _ in range(2):
        assert [example.inputs for example in steered(old, new).counterexamples] == [{"x": "41"}]


def test_a_seed_is_a_start_and_loses_what_it_does_not_need():
    head = "var Key: integer; var Other: integer;"
    old = head + function("return if Key ^ 3 == 1030301 then Other else Other;")
    new = head + function("return if Key ^ 3 == 1030301 && x == 55 then -1 else Other;")
    assert steered(old, new).verdict == "unknown"
    seed = Witness(state={"Key": "101", "Other": "9", "Gone": "1"})
    (example,) = steered(old, new, [seed]).counterexamples
    assert (example.inputs, example.state) == ({"x": "55"}, {"Key": "101"})


def test_a_run_that_is_only_long_is_no_difference():
    old = function("assert x != 0; return 0;")
    new = function("for i = 1 to 20000 do pass; end; assert x != 0; return 0;")
    assert steered(old, new).verdict == "unknown"
    assert steered(old, new.replace("assert x != 0;", "")).verdict == "different"


def test_a_value_that_only_the_new_type_has_is_no_witness():
    rest = function("return if Count > 9 then 1 else 0;")
    old, new = (f"var Count: integer {{0..{most}}};" + rest for most in (9, 99))
    assert steered(old, new, [Witness(state={"Count": "50"})]).verdict != "different"


def test_a_run_that_was_given_up_leaves_the_next_function_its_steps():
    program = program_of(
        function("for i = 1 to 9999 do pass; end; return 7;", "Long() => integer")
        + "var Seven: integer = Long();"
        + function("return Seven;", "Reads() => integer")
    )
    (long,), (reads,) = program.functions("Long"), program.functions("Reads")
    assert not Watcher(long, [], {}).run({}, 100).ended
    variables = {variable.name: variable for variable in program.globals()}
    assert Watcher(reads, [], variables).run({"Seven": "3"}, 100).result == 3
