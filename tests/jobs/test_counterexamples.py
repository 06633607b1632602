"""What a counterexample tells beyond its inputs."""

from support import header, prove_text


def refuted(body, formals="", before=""):
    ran = prove_text(f"{before}\n{header('p')}func P({formals}) begin {body} end;")
    (example,) = ran.results["p"]["counterexamples"]
    return example, ran.out


def test_a_failed_assertion_shows_its_operands_and_variables():
    example, out = refuted("let twice = 2 * n; assert twice + 1 != n + 8;", "n: integer")
    assert example["values"] == {"twice": "14", "n": "7", "twice + 1": "15", "n + 8": "15"}
    assert "twice + 1 = 15" in out


def test_showing_the_operands_evaluates_none_twice_or_out_of_turn():
    before = "var G: integer; func Next() => integer begin G = G + 1; return G; end;"
    example, _ = refuted("G = 0; assert Next() == 2 && 1 DIVRM (G - 1) == 0;", before=before)
    assert example["failure"]["kind"] == "assert"
    assert example["values"].get("Next()", "1") == "1"


def test_a_choice_is_shown_under_the_variable_that_took_it():
    body = (
        "let a = ARBITRARY: integer; var b: boolean; b = ARBITRARY: boolean; assert a != 5 || !b;"
    )
    example, out = refuted(body)
    assert example["chosen"] == ["a", "b"]
    assert example["arbitrary"] == [{"value": "5"}, {"value": "TRUE"}]
    assert "a = 5" in out


def test_a_field_that_the_failure_read_is_shown_even_at_its_base_value():
    before = "type R of record {read: integer, idle: integer}; var G: array [[4]] of R;"
    example, _ = refuted("assert r.read != 0 || G[[2]].read != 0;", "r: R", before)
    assert (example["inputs"]["r.read"], example["state"]) == ("0", {"G[[2]].read": "0"})
    assert "r.idle" not in example["inputs"]
