"""Past each limit the refusal is clear, in a process that may use 2 GB."""

import os
import resource
import subprocess
import sys

import pytest

from ptoverify.asl import limits

from support import cli, header, prove_text, write


def main(body, before=""):
    return f"{before}\nfunc main() => integer begin {body} return 0; end;"


def grows(start, step):
    return main(f"var x{start}; for i = 1 to 99 do x = {step}; end;")


DOUBLING_TYPES = "type T0 of integer;" + "".join(
    f"type T{n + 1} of (T{n}, T{n});" for n in range(40)
)
PAST = {
    "parentheses": main(f"let x = {'(' * 5000}1{')' * 5000};"),
    "blocks": main("if TRUE then " * 500 + "pass;" + " end;" * 500),
    "operands": main(f"let x = {' + '.join(['1'] * 50_000)};"),
    "recursion": main("- = F(0);", "func F(n: integer) => integer begin return F(n + 1); end;"),
    "width": main("var x: bits(2 ^ 40); x = NOT x;"),
    "array": main("var x: array [[2 ^ 70]] of integer;"),
    "power": main("let x = 7 ^ (2 ^ 40);"),
    "shift": main("let x = 1 << (2 ^ 40);"),
    "integer": grows(": integer = 3", "x * x"),
    "real": grows(" = 1.5", "x * x"),
    "string": grows(' = "ab"', "x ++ x"),
    "type": main("var x: T40;", DOUBLING_TYPES),
    "constant": main(
        "var x: bits(N);",
        "pure func F() => integer begin while TRUE do pass; end; return 1; end; constant N = F();",
    ),
}


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    command = [sys.executable, "-m", "ptoverify", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=False)


@pytest.mark.parametrize("name", PAST)
def test_running_past_a_limit(name):
    done = capped("run", write("big.asl", PAST[name]))
    assert done.returncode in (2, 3)
    assert "big.asl:" in done.stderr
    assert "limit" in done.stderr


@pytest.mark.parametrize("name", [name for name in PAST if name != "constant"])
def test_proving_past_a_limit(name):
    text = PAST[name].replace("func main() => integer", f"{header('p')}func P()")
    done = capped("prove", "all", "--proofs", write("big.asl", text.replace("return 0;", "")))
    assert done.returncode in (2, 3)
    assert "big.asl:" in done.stdout + done.stderr


def test_a_file_past_the_limit():
    os.truncate(write("big.asl", ""), limits.MAX_FILE_BYTES + 1)
    assert "big.asl: larger than the limit" in cli("run", "big.asl").err


def test_large_values_inside_the_limits_work():
    body = """var wide: bits(2 ^ 20); wide[999999] = '1'; var long: array [[2 ^ 60]] of integer;
    long[[2 ^ 59]] = UInt(wide) >> 999999; println long[[2 ^ 59]], Down(20000);"""
    down = "func Down(n: integer) => integer begin return if n > 0 then Down(n - 1) else 0; end;"
    assert cli("run", write("big.asl", main(body, down))).out == "10\n"


def test_an_endless_loop_meets_the_timeout():
    endless = "while TRUE do pass; end;"
    assert cli("run", write("spin.asl", main(endless)), "--timeout", 0.3).status == 3
    assert prove_text(f"{header('p')}func P() begin {endless} end;", "--timeout", 0.3).status == 3


@pytest.mark.parametrize("use", ["var x: bits(A);", "assert A == 0;"])
def test_a_constant_that_a_function_defines_in_terms_of_itself(use):
    circle = "constant A: integer = F(); func F() => integer begin return A; end;\n"
    done = capped("run", write("circle.asl", main(use, circle)))
    assert done.returncode == 2
    assert "`A` is defined in terms of itself" in done.stderr
    proof = f"{circle}{header('p')}func P() begin {use} end;"
    assert capped("prove", "all", "--proofs", write("circle.asl", proof)).returncode in (2, 3)
