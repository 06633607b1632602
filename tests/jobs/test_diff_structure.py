"""An unedited function with a loop that no solver follows, under a change of what it names."""

import pytest

from support import cli, write

SPEC = """type Tile of record {rows: integer {0..9}, mask: bits(8), kind: Kind};
type Kind of enumeration {Dense, Sparse};
type Flags of bits(8) {[0] ready};
type Small of integer {0..9};
type Trap of exception {code: integer};
constant STEP = 1;
constant TWICE = 2 * STEP;
let LATE: integer = Seed();
config MOST: integer = 20;
var Tiles: array [[4]] of Tile;
var Spare: Tile;
var Bank: array [[8]] of integer;
var Status: Flags;
var Level: Small;
pure func Seed() => integer begin return 5; end;
func Rows(t: Tile) => integer begin return t.rows; end;
func Blank() => Tile begin var t: Tile; return t; end;
func Keep(t: Tile) begin Spare = t; end;
func Deep(n: integer) => integer recurselimit 3
begin return if n > 0 then Deep(n - 1) else 0; end;
func Raise() begin throw Trap {code = 1}; end;
"""
GAINED = ("kind: Kind}", "kind: Kind, extra: boolean}")


def compared(body, edit, result="integer", returned="total"):
    walk = f"""func Walk(t: Tile, n: integer) => {result}
    begin
        var total: integer = 0;
        var left: integer = n;
        while left > 0 do left = left - 1; total = total + t.rows; {body} end;
        return {returned};
    end;"""
    old = SPEC + walk
    assert old.count(edit[0]) == 1
    write("old/spec.asl", old)
    write("new/spec.asl", old.replace(*edit))
    ran = cli("diff", "old", "new", "--jobs", 1, "--timeout", 1)
    return next(result for result in ran.report["functions"] if result["id"] == "Walk")


@pytest.mark.parametrize(
    "body",
    [
        "total = total + Tiles[[left MOD 4]].rows * STEP;",
        "Tiles[[0]].mask = t.mask; Bank[[left MOD 8]] = total;",
        "let copy = if left > 3 then t else Spare; total = total + Rows(copy);",
    ],
)
def test_a_gained_field_that_is_never_touched_changes_nothing(body):
    assert compared(body, GAINED)["verdict"] == "equivalent"


def test_a_field_with_other_values_is_compared_on_the_shared_ones_and_says_so():
    result = compared("", ("rows: integer {0..9}", "rows: integer {0..19}"))
    assert result["verdict"] != "equivalent" or result["bounds"]


# What the loop does, and the change that it then shows.
DIFFERENT = {
    "a resized array": ("total = Bank[[left]];", ("[[8]]", "[[2]]")),
    "a resized array, written": ("Bank[[left]] = 1;", ("[[8]]", "[[2]]")),
    "a resized array of records": ("total = Tiles[[left]].rows;", ("[[4]]", "[[2]]")),
    "a copy of a resized array": ("let b = Bank; total = b[[left]];", ("[[8]]", "[[2]]")),
    "a constant": ("total = total + STEP;", ("STEP = 1", "STEP = 2")),
    "a constant's constant": ("total = total + TWICE;", ("STEP = 1", "STEP = 2")),
    "a computed global": ("total = LATE;", ("return 5", "return 6")),
    "a config": ("total = MOST;", ("= 20", "= 21")),
    "a moved bit-field": ("total = UInt(Status.ready);", ("[0] ready", "[1] ready")),
    "a wider field": ("total = Len(t.mask);", ("mask: bits(8)", "mask: bits(9)")),
    "a cast": ("total = left as Small;", ("Small of integer {0..9}", "Small of integer {0..1}")),
    "a store": ("Level = t.rows;", ("Small of integer {0..9}", "Small of integer {0..1}")),
    "a base value": ("var s: Small; total = s;", ("of integer {0..9}", "of integer {1..9}")),
    "a base label": (
        "var k: Kind; if k == t.kind then total = 0; end;",
        ("Dense, Sparse", "Sparse, Dense"),
    ),
    "a callee": ("total = Rows(t);", ("return t.rows;", "return t.rows + 1;")),
    "a callee's base value": ("Spare.kind = Blank().kind;", ("Dense, Sparse", "Sparse, Dense")),
    "a callee's argument": (
        "total = Deep(left MOD 3);",
        ("Deep(n: integer)", "Deep(n: integer {0..1})"),
    ),
    "a recursion limit": ("total = Deep(2);", ("recurselimit 3", "recurselimit 2")),
    "a loop limit": ("for i = 1 to 2 looplimit TWICE do pass; end;", ("2 * STEP", "STEP")),
    "an exception": (
        "try Raise(); catch when e: Trap => total = e.code; end;",
        ("code = 1", "code = 2"),
    ),
    "the direction": ("for i = 1 to 2 do total = i; end;", ("1 to 2", "1 downto 2")),
    "another variable": ("total = total + left;", ("total + left;", "total + total;")),
    "another field": (
        "let p = (left, n); total = p.item0;",
        ("p.item0", "p.item1"),
    ),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_change_that_the_loop_shows_is_a_difference(name):
    assert compared(*DIFFERENT[name])["verdict"] == "different"


def test_a_choice_from_other_values_is_not_equivalent():
    result = compared("total = ARBITRARY: Small;", ("of integer {0..9}", "of integer {0..10}"))
    assert result["verdict"] in ("different", "unknown")


@pytest.mark.parametrize("body", ["Spare = t;", "Tiles[[0]] = t;", "Keep(t);", "Spare = Blank();"])
def test_storing_the_whole_record_is_not_equivalent(body):
    assert compared(body, GAINED)["verdict"] in ("different", "unknown")


@pytest.mark.parametrize(("result", "returned"), [("Tile", "t"), ("(integer, Tile)", "(total, t)")])
def test_returning_the_whole_record_is_not_equivalent(result, returned):
    assert compared("", GAINED, result, returned)["verdict"] in ("different", "unknown")
