"""Fills `written/` by running a release on `project/`: python record.py PATH/TO/ptoverify

What is there now is from f371741, with cvc5 installed. It is the contract with that release's
users, so a test that fails on it is never mended by recording again with later code.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
# Each report's name, and the line that writes it. A line may read what an earlier one wrote.
LINES = {
    "list": "list --spec old --proofs proofs",
    "prove": "prove all --spec new --proofs proofs",
    "shard-1": "prove all --spec new --proofs proofs --shard 1/2",
    "shard-2": "prove all --spec new --proofs proofs --shard 2/2",
    "merge": "merge written/shard-1.json written/shard-2.json",
    "replay": "replay written/prove.json",
    "check": "check all --spec old --write-baseline written/baseline.json",
    "diff": "diff old new --proofs proofs",
    "eval": "eval Half(7)+STEP --spec old --config STEP=2",
    "run": "run program.asl --spec old",
    "test": "test program.asl --spec new",
    "mutate": "mutate demo.half --spec old --proofs proofs",
    "audit": "audit --spec old --proofs proofs --check --mutants written/mutate.json"
    " --evidence written/evidence",
    "recheck": "recheck written/evidence --spec old",
    "crosscheck": "crosscheck Row0StripBytes --examples 5",
}


def flags_in(help_text):
    """The flags that a --help describes, and `--flag=choice` for each choice."""
    flags, options = [], help_text.partition("Options:")[2]
    for flag, choices in re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)(?: \[(\S+)\])?", options):
        flags += [flag, *(f"{flag}={choice}" for choice in choices.split("|") if choice)]
    return flags


def record(binary, folder):
    def run(line):
        environment = os.environ | {"PTOVERIFY_CACHE": str(folder / "cache")}
        command = [binary, *line.split()]
        return subprocess.run(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=False
        )

    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    (folder / "ptoverify.toml").write_text("jobs = 1\ncache = false\n")
    statuses = {
        name: run(f"{line} --json written/{name}.json").returncode for name, line in LINES.items()
    }
    commands = re.findall(r"(?m)^  (\w+)  ", run("--help").stdout.partition("Commands:")[2])
    proofs = [line for suite in ("all", "pto") for line in run(f"list {suite}").stdout.splitlines()]
    interface = {
        "statuses": statuses,
        "flags": {word: " ".join(flags_in(run(f"{word} --help").stdout)) for word in commands},
        "proofs": [line.split()[0] for line in proofs if not line.startswith("Subject:")],
    }
    (folder / "written/interface.json").write_text(json.dumps(interface, indent=1) + "\n")
    shutil.copytree(folder / "written", HERE / "written")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).absolute(), Path(scratch))
