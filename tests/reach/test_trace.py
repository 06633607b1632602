"""`trace`."""

import pytest
from reach.toys import MENDED, run

from support import write

FAULTING = """type Fault of enumeration {Fine, Bad};
var _Fault: Fault; var _Size: integer;
func Raise() begin _Fault = Bad; end;
readonly func Fits(size: integer) => boolean begin return size > 0 && _Size + size <= 9; end;
func Grow(size: integer) begin if !Fits(size) then Raise(); return; end; _Size = _Size + size; end;
func Step(word: bits(16), length: integer {8, 16}) => boolean
begin _Fault = Fine; Grow(UInt(word) + length DIVRM 16); return _Fault == Fine; end;
"""


def trace(words, **keys):
    return run("trace", write("words.txt", words), **keys)


def test_each_word_shows_what_it_changed():
    ran = trace("# a push\n0x10000005\n\n2000_0000 // and a pop\n")
    assert (ran.status, ran.verdicts) == (0, {"1": "executed", "2": "executed"})
    assert ran.results["1"]["details"]["changes"] == {
        "_Depth": ["0", "1"],
        "_Stack[[0]]": ["0x00", "0x05"],
    }


def test_a_rejection_shows_its_check_and_clause():
    ran = trace("10000000\n" * 7, spec=MENDED)
    result = ran.results["7"]
    assert (ran.status, result["verdict"]) == (1, "rejected")
    check = result["details"]["checks"][0]
    assert (check["function"], check["values"]) == ("HasRoom", {"_Depth": "6"})
    assert result["requirements"] == ["PTO-ROOM-001"]
    assert "the stack is full" in ran.out


def test_a_fault_in_a_variable_is_followed_back_to_its_cause():
    ran = trace("04\n0003\n4/16\n", spec=FAULTING, names=("--step", "Step"))
    assert [*ran.verdicts.values()] == ["executed", "executed", "rejected"]
    check = ran.results["3"]["details"]["checks"][0]
    assert (check["function"], check["values"]) == ("Fits", {"_Size + size": "13", "size": "5"})


def test_the_trace_ends_at_a_failure():
    ran = trace("3000acdb\n40000000\n10000000\n")
    assert ran.verdicts == {"1": "executed", "2": "failed"}
    assert ran.results["2"]["counterexamples"][0]["values"]["_Key"] == "0xbeef"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("1\nnop\n", "words.txt:2:1: `nop` is not a word"),
        ("100000000\n", "words.txt:1:1: `100000000` has more than the 32 bits"),
        ("1/7\n", "words.txt:1:1: 7 is not a length"),
        ("# nothing\n", "no word"),
    ],
)
def test_a_bad_file_is_refused(words, complaint):
    ran = trace(words)
    assert ran.status == 2
    assert complaint in ran.err
