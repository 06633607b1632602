from pathlib import Path

import pytest

from support import cli, write


@pytest.fixture(autouse=True)
def _spec(_isolated):
    write("isa/spec.asl", "config N: integer {0..9} = 1; config ON: boolean = FALSE;")


def value(*options):
    return cli("eval", "(N, ON)", *options).out.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "table"), [("ptoverify.toml", ""), ("pyproject.toml", "[tool.ptoverify]")]
)
def test_settings_apply_from_a_folder_below_and_options_win(name, table, monkeypatch):
    write(name, f'{table}\nspec = "isa"\nconfig = {{ N = 2, ON = true }}')
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert (value(), value("--config", "N=3")) == ("(2, TRUE)", "(3, TRUE)")


@pytest.mark.parametrize(
    "line", ["jobs = 0", "job = 2", "timeout = 'x'", "spec =", "generate = true"]
)
def test_a_wrong_setting_is_refused_with_its_line(line):
    write("ptoverify.toml", f"# Ours.\nseed = 1\n{line}\n")
    ran = cli("list")
    assert ran.status == 2
    assert "ptoverify.toml:3" in ran.err


def test_a_project_file_whose_tools_are_no_table_is_refused():
    write("pyproject.toml", '# Ours.\ntool = "ptoverify"\n')
    ran = cli("list")
    assert (ran.status, "pyproject.toml:2" in ran.err) == (2, True)


@pytest.mark.parametrize("override", ["N", "M=1", "N=10", "N=TRUE", "N=1 +"])
def test_a_wrong_config_is_refused(override):
    assert cli("eval", "1", "--spec", "isa", "--config", override).status == 2


def test_the_enclosing_checkout_is_the_default_subject(monkeypatch):
    write("pto/specification.toml", "")
    write("pto/asl/unit.asl", "constant N = 5; constant ON = TRUE;")
    monkeypatch.chdir("pto/asl")
    assert value() == "(5, TRUE)"
