import pytest

from support import cli, header, write

ALARM = '  {\n   "function": "F",\n   "kind": %s,\n   "code": "x"\n  }'


def alarms(*kinds, version=1):
    listed = ",\n".join(ALARM % kind for kind in kinds)
    return f'{{\n "alarms": [\n{listed}\n ],\n "version": {version}\n}}\n'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (alarms('"cast"', "7"), 10),
        (alarms("7", '"cast"'), 5),
        (alarms('"cast"', "cast"), 10),
        (alarms('"cast"', '"cast",\n   "line": 3'), 11),
        (alarms('"cast"', version=9), 9),
        (alarms('"cast"')[:-4], 9),
    ],
    ids=["second entry", "first entry", "malformed", "unknown key", "version", "cut short"],
)
def test_a_bad_baseline_is_refused_by_its_line(text, line):
    write("spec.asl", "func F() begin pass; end;")
    ran = cli("check", "all", "--spec", "spec.asl", "--baseline", write("known.json", text))
    assert (ran.status, f"known.json:{line}: " in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('# version\nlabelled_by = "model"\nversion = 9\n', 3),
        ("version = 2\n\nlabelled_by = 4\n", 3),
        ('version = 2\nlabelled_by = "model"\nlabel = 4\n', 3),
        ("version = 2\nlabelled_by = model\n", 2),
    ],
    ids=["version", "type", "unknown key", "malformed"],
)
def test_a_bad_coverage_file_is_refused_by_its_line(text, line):
    write("p/p.asl", header("p") + "func P() begin assert TRUE; end;")
    write("p/coverage.toml", text)
    ran = cli("audit", "--proofs", "p")
    assert (ran.status, f"coverage.toml:{line}: " in ran.err) == (2, True), ran.err
