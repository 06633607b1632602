"""The exit status tells of the right function, and of the worst that happened."""

import json
from pathlib import Path

import pytest
from cli.samples import expect, write

from support import cli

OVERLOADS = {
    "count": """
func F(x: integer {0..3}) => integer begin return x; end;
func F(x: integer {0..3}, y: boolean) => integer begin return 6 DIVRM x; end;
""",
    "type": """
func F(x: bits(2)) => integer begin return 1; end;
func F(x: integer {0..3}) => integer begin return 6 DIVRM x; end;
""",
    "accessor": """
accessor F(x: integer {0..3}) <=> v: integer {0..3}
begin getter return x; end; setter - = 6 DIVRM x; end; end;
""",
}


@pytest.mark.parametrize("kind", OVERLOADS)
def test_an_alarm_is_replayed_on_its_own_overload(kind):
    write("s.asl", OVERLOADS[kind])
    expect(1, "check all --spec s.asl --jobs 1 --json r.json")
    assert cli("replay", "r.json").verdicts == {"F#2": "refuted"}
    write("s.asl", OVERLOADS[kind].replace("DIVRM", "+"))
    assert cli("replay", "r.json").verdicts == {"F#2": "passed"}


def test_a_shard_keeps_the_known_alarm_of_an_overload_in_another():
    line = "check all --spec s.asl --jobs 1"
    write("s.asl", OVERLOADS["count"])
    expect(0, f"{line} --write-baseline known.json")
    expect(0, f"{line} --write-baseline known.json --shard 1/2")
    expect(0, f"{line} --baseline known.json")
    write("s.asl", OVERLOADS["count"].replace("DIVRM", "+"))
    expect(0, "check F --spec s.asl --jobs 1 --write-baseline known.json")
    assert json.loads(Path("known.json").read_text())["alarms"] == []
