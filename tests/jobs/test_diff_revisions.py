import subprocess
from pathlib import Path

import pytest

from support import cli, header, write

UNIT = "func F(x: integer {{0..9}}) => integer begin return x + {}; end;\n"
PROOF = header("p.small") + "func Small(x: integer {0..9}) begin assert F(x) < 11; end;\n"
GENERATOR = """import pathlib
pathlib.Path(__file__).with_name("ran").touch()
step = pathlib.Path("spec/catalog/step").read_text()
print(f"func Decode(x: integer {{0..9}}) => integer begin return F(x) + {step}; end;")
"""


def git(*arguments, folder="my spec"):
    command = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    return subprocess.run([*command, *arguments], check=True, capture_output=True, text=True).stdout


def commit(files):
    for name, text in files.items():
        write(f"my spec/{name}", text)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "A change")
    return git("rev-parse", "HEAD").strip()


def diff(*arguments, spec="my spec", proof=PROOF):
    return cli("diff", *arguments, "--spec", spec, "--proofs", write("proof.asl", proof))


@pytest.fixture
def history():
    first = commit({"units/ü f.asl": UNIT.format(1), "notes.txt": "Long."})
    return first, commit({"units/ü f.asl": UNIT.format(2)})


@pytest.mark.parametrize("spec", ["my spec", "my spec/units", "my spec/units/ü f.asl"])
def test_two_revisions_are_read_without_touching_the_checkout(history, spec):
    write("my spec/units/ü f.asl", "not ASL at all")
    before = git("status", "--porcelain"), git("rev-parse", "HEAD")
    ran = diff(history[0][:8], "HEAD", spec=spec)
    assert ran.status == 1
    assert (ran.report["old_subject"]["commit"], ran.report["subject"]["commit"]) == history
    assert (git("status", "--porcelain"), git("rev-parse", "HEAD")) == before
    assert "ptoverify replay" not in ran.out


def test_without_new_it_is_the_working_tree(history):
    assert diff("HEAD").verdicts == {"p.small": "unaffected"}
    write("my spec/units/ü f.asl", UNIT.format(0))
    assert diff("HEAD").results["p.small"]["change"] == "fixed"


def test_proofs_inside_the_spec_are_part_of_neither_revision():
    commit({"f.asl": UNIT.format(1), "proofs/p.asl": PROOF})
    write("my spec/f.asl", UNIT.format(2))
    assert cli("diff", "HEAD", "--spec", "my spec", "--proofs", "my spec/proofs").status == 1


def test_a_partial_clone_fetches_only_the_units(history):
    git("config", "uploadpack.allowFilter", "true")
    git("config", "uploadpack.allowAnySHA1InWant", "true")
    origin = Path("my spec").resolve().as_uri()
    git("clone", "-q", "--filter=blob:none", "--no-checkout", origin, "partial", folder=".")
    assert diff(*history, spec="partial").status == 1
    listed = git("rev-list", "--objects", "--missing=print", "HEAD", folder="partial").split("\n")
    notes = git("rev-parse", "HEAD:notes.txt").strip()
    assert [line for line in listed if line.startswith("?")] == [f"?{notes}"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "HEAD", "--spec", "my spec"], "neither a directory nor a revision"),
        (["--spec", "my spec", "--", "--output=x"], "neither a directory nor a revision"),
        (["HEAD"], "--spec must name"),
        (["my spec"], "NEW is left out"),
        (["HEAD", "--spec", "missing"], "no such file"),
    ],
)
def test_a_revision_that_cannot_be_found_is_explained(history, arguments, message):
    ran = cli("diff", *arguments, report=False)
    assert ran.status == 2 and message in ran.err


def test_a_syntax_error_names_its_revision(history):
    broken = commit({"units/ü f.asl": "func ("})
    ran = diff(history[0], broken)
    assert ran.status == 2 and broken[:8] in ran.err and "f.asl:1" in ran.err


@pytest.fixture
def checkout():
    top = "func Top(x: integer {0..9}) => integer begin return Decode(x) + 0 * F(x); end;\n"
    commit(
        {
            "specification.toml": "",
            "asl/f.asl": UNIT.format(1),
            "asl/top.asl": top,
            "scripts/generate-asl-decoders": GENERATOR,
            "spec/catalog/step": "0",
        }
    )

    def run(*options):
        return diff("HEAD", "--select", "p", *options, proof=PROOF.replace("F(x)", "Top(x)"))

    return run


def test_a_proof_that_needs_the_decoder_runs_only_under_generate(checkout):
    write("my spec/spec/catalog/step", "1")
    ran = checkout()
    assert (ran.status, ran.results["p.small"]["change"]) == (0, "not run")
    assert checkout("--strict").status == 3
    assert not Path("my spec/scripts/ran").exists()
    ran = checkout("--generate")
    assert (ran.status, ran.results["p.small"]["change"]) == (1, "newly broken")


def test_nothing_that_calls_a_missing_decoder_is_equivalent(checkout):
    write("my spec/asl/f.asl", UNIT.format("2 - 1"))
    for options, verdict in (((), "unknown"), (["--generate"], "equivalent")):
        functions = {f["id"]: f["verdict"] for f in checkout(*options).report["functions"]}
        assert (functions["F"], functions["Top"]) == ("equivalent", verdict)


def test_upstream_raised_a_constant_past_a_cast_in_another_file(pto_spec):
    arguments = "bc369ec6", "1e91bf98", "--spec", pto_spec
    ran = cli("diff", *arguments, "--select", "cube.shape.total", "--budget", 0)
    (example,) = ran.results["cube.shape.total"]["counterexamples"]
    assert (ran.status, example["failure"]["kind"]) == (1, "cast")
    assert example["failure"]["file"].endswith("cube-cell.asl")
    assert example["blamed"][0]["function"] == "PTO_MODEL_TILE_ELEMENTS"
