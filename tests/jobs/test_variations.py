"""Faults that no branch shows, found by varying a run that does real work."""

import pytest

from ptoverify.engine.equivalence.trials import Trials
from ptoverify.engine.seeds import watcher_of
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, units

from support import program_of

# The count stands in three places, which must agree. Without its option it is one.
BLOCK = """
var _HasCount: boolean;
var _HasOffset: boolean;
var _Count: integer {0..64};
var _Columns: integer {0..64};
var _Bytes: integer {0..256};
var _Offset: bits(64);
var _Source: array [[64]] of bits(32);
var _Result: array [[64]] of bits(32);

func Fits(bytes: integer, columns: integer) => boolean begin return bytes == 4 * columns; end;

func Commit() => boolean
begin
    if _HasCount && _Count == 0 then return FALSE; end;
    let count = if _HasCount then _Count else 1;
    if _Columns != count || !Fits(_Bytes, _Columns) then return FALSE; end;
    let offset = if _HasOffset && _Offset != Ones{64} then _Offset[63:32] else Zeros{32};
    for n = 0 to _Columns - 1 do _Result[[n]] = _Source[[n]] + offset; end;
    return TRUE;
end;
"""
LEGAL = Witness(state={"_Columns": "1", "_Bytes": "4", "_Count": "9"})


def varied(old, new, block=BLOCK, kinds=()):
    assert old in block
    functions = (program_of(text).function("Commit") for text in (block, block.replace(old, new)))
    trials = Trials(*functions)
    trials.vary(kinds or [[Witness(), LEGAL]], Budget(units(3)), 0)
    return trials.found


def test_a_fault_in_a_late_iteration_needs_an_option_and_three_sizes_that_agree():
    (run,) = varied("_Source[[n]] +", "_Source[[n MOD 8]] +")
    sizes = {name: run.state[name] for name in ("_HasCount", "_Count", "_Columns", "_Bytes")}
    assert sizes == {"_HasCount": "TRUE", "_Count": "16", "_Columns": "16", "_Bytes": "64"}
    assert len(run.state) == 5


@pytest.mark.parametrize(
    ("old", "new", "needed"),
    [
        ("_Source[[n]] +", "(_Source[[n]] AND 0xffff[31:0]) +", "_Source[[0]]"),
        ("_Offset[63:32]", "_Offset[62:31]", "_Offset"),
    ],
)
def test_a_fault_in_arithmetic_needs_data(old, new, needed):
    (run,) = varied(old, new)
    assert int(run.state[needed], 0) and run.outcomes["old"].state != run.outcomes["new"].state


def test_a_fault_past_the_sixteenth_iteration_is_found():
    legal = Witness(state=LEGAL.state | {"_HasCount": "TRUE", "_Count": "1"})
    (run,) = varied("_Source[[n]] +", "_Source[[n MOD 16]] +", kinds=[[legal]])
    assert run.state["_Columns"] == "32"


# A size's code must give room for the product, and a second mode does other work.
PRODUCT = """
var _Rows: integer {0..256};
var _Columns: integer {0..256};
var _Code: integer {0..7};
var _Copies: boolean;
var _Source: array [[256]] of bits(32);
var _Result: array [[256]] of bits(32);

func Room() => integer
begin
    case _Code of
        when 1 => return 8; when 2 => return 16; when 3 => return 32; when 4 => return 64;
        otherwise => return 0;
    end;
end;

func Commit() => boolean
begin
    if 4 * _Columns > Room() then return FALSE; end;
    for n = 0 to _Columns - 1 do
        for row = 0 to _Rows - 1 do
            for unused = 1 to 50 do assert _Code != 0; end;
        end;
        _Result[[n]] = if _Copies then _Source[[n]] else NOT _Source[[n]];
    end;
    return TRUE;
end;
"""


def product(rows, **state):
    return [Witness(state={"_Rows": str(rows), "_Columns": "2", "_Code": "1"} | state)]


@pytest.mark.parametrize("rows", [1, 256], ids=["cheap", "too costly until its rows are cut"])
def test_a_longer_loop_gets_the_code_of_a_size_that_holds_it(rows):
    (run,) = varied("NOT _Source[[n]]", "NOT _Source[[n MOD 8]]", PRODUCT, [product(rows)])
    assert (run.state["_Columns"], run.state["_Code"]) == ("16", "4")


def test_each_kind_of_legal_run_is_varied():
    kinds = [product(2), product(1, _Copies="TRUE")]
    (run,) = varied("then _Source[[n]]", "then _Source[[n MOD 8]]", PRODUCT, kinds)
    assert run.state["_Copies"] == "TRUE"


def test_a_respelling_is_not_told_apart():
    assert varied("_Source[[n]] + offset", "offset + _Source[[n]]") == []


def test_a_comparison_has_the_same_site_in_a_first_run_as_in_later_ones():
    watcher = watcher_of(program_of(BLOCK).function("Commit"))
    first, second = (watcher.run(watcher.point(LEGAL), units(1)).branches for _ in range(2))
    assert any(branch.left.lead == "_Bytes" for branch in first)
    assert [branch.site for branch in first] == [branch.site for branch in second]
